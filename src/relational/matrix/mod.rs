//! Sparse matrices: for each tuple that may be in a relation, the bit that says whether it is.

mod algebra;
mod closure;
mod join;

use std::rc::Rc;

use super::{FinderError, Tuple, TupleSet, Universe, UniverseAtom};
use crate::circuit::Bit;

/// A tuple's atoms packed into one word, the first highest, so that keys sort as tuples do.
pub type TupleKey = u64;

pub type MatrixEntry = (TupleKey, Bit);

/// How the tuples of one universe are packed.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    atom_bits: u32,
}

impl Packing {
    pub fn of(universe: &Universe) -> Self {
        Packing { atom_bits: universe.size().max(2).next_power_of_two().ilog2() }
    }

    /// Refuses an arity whose tuples do not fit in a key. The top bit of a key is kept clear.
    pub fn admit(self, arity: usize, universe: &Universe) -> Result<(), FinderError> {
        if self.bits(arity) < TupleKey::BITS as usize {
            return Ok(());
        }
        Err(FinderError::TooLarge {
            arity,
            tuples: (universe.size() as u128).saturating_pow(arity as u32),
        })
    }

    fn bits(self, arity: usize) -> usize {
        self.atom_bits as usize * arity
    }

    pub fn pack(self, atoms: impl IntoIterator<Item = UniverseAtom>) -> TupleKey {
        atoms.into_iter().fold(0, |key, atom| self.concat(key, atom.0.into(), 1))
    }

    pub fn unpack(
        self,
        key: TupleKey,
        arity: usize,
    ) -> impl DoubleEndedIterator<Item = UniverseAtom> + Clone {
        (0..arity)
            .rev()
            .map(move |rest| UniverseAtom(self.split(self.split(key, rest).0, 1).1 as u32))
    }

    /// `head` followed by the `arity` atoms of `tail`.
    pub fn concat(self, head: TupleKey, tail: TupleKey, arity: usize) -> TupleKey {
        head << self.bits(arity) | tail
    }

    /// All but the last `arity` atoms, and those.
    pub fn split(self, key: TupleKey, arity: usize) -> (TupleKey, TupleKey) {
        (key >> self.bits(arity), key & ((1 << self.bits(arity)) - 1))
    }
}

/// Entries sorted by key, none of them false. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Matrix {
    entries: Rc<[MatrixEntry]>,
    arity: usize,
    packing: Packing,
}

impl Matrix {
    /// Requires entries in increasing order of their keys.
    pub fn new(packing: Packing, arity: usize, mut entries: Vec<MatrixEntry>) -> Self {
        entries.retain(|entry| entry.1 != Bit::FALSE);
        debug_assert!(entries.is_sorted_by(|a, b| a.0 < b.0));
        Matrix { entries: entries.into(), arity, packing }
    }

    /// The matrix that has `bit(tuple)` for each of `tuples`.
    pub fn over(
        packing: Packing,
        tuples: &TupleSet,
        mut bit: impl FnMut(&[UniverseAtom]) -> Bit,
    ) -> Self {
        let entries = tuples.iter().map(|tuple| (packing.pack(tuple.iter().copied()), bit(tuple)));
        Matrix::new(packing, tuples.arity(), entries.collect())
    }

    /// A matrix of this one's shape that holds just this tuple.
    pub fn singleton(&self, key: TupleKey) -> Self {
        Matrix { entries: Rc::new([(key, Bit::TRUE)]), ..*self }
    }

    /// A matrix of this one's shape with a new bit for each of its entries.
    pub fn map(&self, mut bit: impl FnMut(TupleKey, Bit) -> Bit) -> Self {
        self.like(self.entries.iter().map(|&(key, old)| (key, bit(key, old))).collect())
    }

    fn like(&self, entries: Vec<MatrixEntry>) -> Self {
        Matrix::new(self.packing, self.arity, entries)
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn entries(&self) -> &[MatrixEntry] {
        &self.entries
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn bits(&self) -> impl Iterator<Item = Bit> {
        self.entries.iter().map(|entry| entry.1)
    }

    pub fn get(&self, key: TupleKey) -> Bit {
        let place = self.entries.binary_search_by_key(&key, |entry| entry.0);
        place.map_or(Bit::FALSE, |place| self.entries[place].1)
    }

    /// The entries whose first atom is `atom`.
    fn row(&self, atom: TupleKey) -> &[MatrixEntry] {
        let first = |entry: &MatrixEntry| self.packing.split(entry.0, self.arity - 1).0;
        let from = &self.entries[self.entries.partition_point(|entry| first(entry) < atom)..];
        &from[..from.partition_point(|entry| first(entry) == atom)]
    }

    /// The tuples whose bit is `chosen`.
    pub fn tuples(&self, mut chosen: impl FnMut(Bit) -> bool) -> TupleSet {
        let keys = self.entries.iter().filter(|entry| chosen(entry.1));
        let tuples = keys.map(|entry| self.packing.unpack(entry.0, self.arity).collect::<Tuple>());
        TupleSet::of_tuples(self.arity, tuples)
    }
}
