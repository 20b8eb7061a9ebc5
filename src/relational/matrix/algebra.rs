//! Operations that treat each tuple on its own.

use itertools::{EitherOrBoth, Itertools};

use super::{Matrix, TupleKey};
use crate::budget::Stop;
use crate::circuit::{Bit, Circuit};
use crate::relational::Multiplicity;

impl Matrix {
    /// Each key of either matrix, with its bit in both.
    fn align(&self, other: &Matrix) -> impl Iterator<Item = (TupleKey, Bit, Bit)> {
        let merged = self.entries.iter().merge_join_by(other.entries.iter(), |a, b| a.0.cmp(&b.0));
        merged.map(|pair| match pair {
            EitherOrBoth::Both(a, b) => (a.0, a.1, b.1),
            EitherOrBoth::Left(a) => (a.0, a.1, Bit::FALSE),
            EitherOrBoth::Right(b) => (b.0, Bit::FALSE, b.1),
        })
    }

    fn zip(&self, other: &Matrix, mut gate: impl FnMut(Bit, Bit) -> Bit) -> Matrix {
        self.like(self.align(other).map(|(key, a, b)| (key, gate(a, b))).collect())
    }

    pub fn union(&self, other: &Matrix, circuit: &mut Circuit) -> Matrix {
        self.zip(other, |a, b| circuit.or(a, b))
    }

    pub fn ite(test: Bit, then: &Matrix, otherwise: &Matrix, circuit: &mut Circuit) -> Matrix {
        then.zip(otherwise, |a, b| circuit.ite(test, a, b))
    }

    pub fn override_with(&self, other: &Matrix, circuit: &mut Circuit) -> Matrix {
        let mut overridden = (TupleKey::MAX, Bit::FALSE);
        let kept = self.map(|key, bit| {
            let first = self.packing.split(key, self.arity - 1).0;
            if overridden.0 != first {
                overridden = (first, circuit.or_all(other.row(first).iter().map(|entry| entry.1)));
            }
            circuit.and(bit, !overridden.1)
        });
        kept.union(other, circuit)
    }

    pub fn product(&self, other: &Matrix, circuit: &mut Circuit) -> Matrix {
        let pairs = self.entries.iter().cartesian_product(other.entries.iter());
        let entries =
            pairs.map(|(a, b)| (self.packing.concat(a.0, b.0, other.arity), circuit.and(a.1, b.1)));
        Matrix::new(self.packing, self.arity + other.arity, entries.collect())
    }

    /// Whether a tuple is in the product of `factors`, which is not built.
    pub fn product_has(factors: &[Matrix], mut key: TupleKey, circuit: &mut Circuit) -> Bit {
        if let [only] = factors {
            return only.get(key);
        }
        circuit.and_all(factors.iter().rev().map(|factor| {
            let part;
            (key, part) = factor.packing.split(key, factor.arity);
            factor.get(part)
        }))
    }

    pub fn transpose(&self) -> Matrix {
        let flip = |key| self.packing.pack(self.packing.unpack(key, 2).rev());
        let entries = self.entries.iter().map(|&(key, bit)| (flip(key), bit));
        self.like(entries.sorted_unstable().collect())
    }

    /// Whether this is within the product of `factors`.
    pub fn subset_of(&self, factors: &[Matrix], circuit: &mut Circuit) -> Bit {
        let mut inside = Vec::with_capacity(self.len());
        for &(key, bit) in self.entries() {
            let has = Matrix::product_has(factors, key, circuit);
            inside.push(circuit.implies(bit, has));
        }
        circuit.and_all(inside)
    }

    /// Bits that are all true when the two are equal.
    pub fn agreements(&self, other: &Matrix, circuit: &mut Circuit) -> Vec<Bit> {
        let same = self.align(other).map(|(_, a, b)| circuit.iff(a, b));
        same.take_while_inclusive(|&bit| bit != Bit::FALSE).collect()
    }

    pub fn equals(&self, other: &Matrix, circuit: &mut Circuit) -> Bit {
        let same = self.agreements(other, circuit);
        circuit.and_all(same)
    }

    /// Counts in unary, so that the solver sees at once when the limit is reached.
    pub fn at_most(&self, limit: usize, circuit: &mut Circuit) -> Result<Bit, Stop> {
        if self.len() <= limit {
            return Ok(Bit::TRUE);
        }
        let mut more_than = vec![Bit::FALSE; limit + 1];
        for bit in self.bits() {
            let mut reached = Bit::TRUE;
            for more in &mut more_than {
                let passes = circuit.and(reached, bit);
                reached = std::mem::replace(more, circuit.or(*more, passes));
            }
            circuit.charge(1 + limit as u64 / 16)?;
        }
        Ok(!more_than[limit])
    }

    pub fn has(&self, multiplicity: Multiplicity, circuit: &mut Circuit) -> Bit {
        match multiplicity {
            Multiplicity::Set => Bit::TRUE,
            Multiplicity::Some => circuit.or_all(self.bits()),
            Multiplicity::Lone => circuit.at_most_one(&self.bits().collect_vec()),
            Multiplicity::One => {
                let both = [Multiplicity::Some, Multiplicity::Lone].map(|m| self.has(m, circuit));
                circuit.and_all(both)
            }
        }
    }
}
