//! Sets of tuples of atoms.

use std::collections::BTreeSet;

use itertools::iproduct;
use smallvec::SmallVec;

use super::UniverseAtom;

pub type Tuple = SmallVec<[UniverseAtom; 4]>;

/// Tuples of one arity, in lexicographic order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TupleSet {
    arity: usize,
    tuples: BTreeSet<Tuple>,
}

impl TupleSet {
    pub fn empty(arity: usize) -> Self {
        assert!(arity > 0, "a tuple has at least one atom");
        TupleSet { arity, tuples: BTreeSet::new() }
    }

    pub fn of_atoms(atoms: impl IntoIterator<Item = UniverseAtom>) -> Self {
        TupleSet::of_tuples(1, atoms.into_iter().map(|atom| [atom]))
    }

    /// Requires that every tuple has `arity` atoms.
    pub fn of_tuples<T: AsRef<[UniverseAtom]>>(
        arity: usize,
        tuples: impl IntoIterator<Item = T>,
    ) -> Self {
        let checked = tuples.into_iter().map(|tuple| {
            assert_eq!(tuple.as_ref().len(), arity, "a tuple of the wrong arity");
            Tuple::from_slice(tuple.as_ref())
        });
        TupleSet { arity, tuples: checked.collect() }
    }

    #[cfg(test)]
    pub fn insert(&mut self, tuple: &[UniverseAtom]) {
        assert_eq!(tuple.len(), self.arity, "a tuple of the wrong arity");
        self.tuples.insert(Tuple::from_slice(tuple));
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn len(&self) -> usize {
        self.tuples.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tuples.is_empty()
    }

    pub fn contains(&self, tuple: &[UniverseAtom]) -> bool {
        self.tuples.contains(tuple)
    }

    pub fn is_subset(&self, other: &TupleSet) -> bool {
        self.tuples.is_subset(&other.tuples)
    }

    pub fn iter(&self) -> impl Iterator<Item = &[UniverseAtom]> + Clone {
        self.tuples.iter().map(Tuple::as_slice)
    }

    /// The first atom of each tuple.
    pub fn atoms(&self) -> impl Iterator<Item = UniverseAtom> + Clone {
        self.iter().map(|tuple| tuple[0])
    }

    /// The remainders of the tuples that start with `atom`.
    pub fn image(&self, atom: UniverseAtom) -> impl Iterator<Item = &[UniverseAtom]> {
        let from = self.tuples.range(Tuple::from_slice(&[atom])..);
        from.take_while(move |tuple| tuple[0] == atom).map(|tuple| &tuple[1..])
    }

    pub fn union(&self, other: &TupleSet) -> Self {
        TupleSet::of_tuples(self.arity, self.tuples.union(&other.tuples))
    }

    #[cfg(test)]
    pub fn intersection(&self, other: &TupleSet) -> Self {
        TupleSet::of_tuples(self.arity, self.tuples.intersection(&other.tuples))
    }

    #[cfg(test)]
    pub fn difference(&self, other: &TupleSet) -> Self {
        TupleSet::of_tuples(self.arity, self.tuples.difference(&other.tuples))
    }

    pub fn product(&self, other: &TupleSet) -> Self {
        let pairs = iproduct!(self.iter(), other.iter());
        let tuples = pairs.map(|(left, right)| left.iter().chain(right).copied().collect());
        TupleSet { arity: self.arity + other.arity, tuples: tuples.collect() }
    }
}
