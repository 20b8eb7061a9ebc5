//! The atoms that relations range over.
//!
//! Any atom may carry an integer, and the sum of a set adds those. With one atom for each power of
//! two, a set is a binary numeral, so wide integers need few atoms.

use num_bigint::BigInt;

/// An atom's place in its universe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UniverseAtom(pub u32);

impl UniverseAtom {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A finite sequence of named atoms, some of which carry an integer.
#[derive(Clone, Debug, Default)]
pub struct Universe {
    atoms: Vec<(String, Option<BigInt>)>,
}

impl Universe {
    pub fn new() -> Self {
        Universe::default()
    }

    pub fn add(&mut self, name: impl Into<String>) -> UniverseAtom {
        self.push(name.into(), None)
    }

    /// Adds an atom that counts as `value` in a sum. Values need not be distinct or dense: with one
    /// atom for each power of two, a set of atoms is a binary numeral.
    pub fn add_integer(
        &mut self,
        name: impl Into<String>,
        value: impl Into<BigInt>,
    ) -> UniverseAtom {
        self.push(name.into(), Some(value.into()))
    }

    fn push(&mut self, name: String, value: Option<BigInt>) -> UniverseAtom {
        self.atoms.push((name, value));
        UniverseAtom(self.atoms.len() as u32 - 1)
    }

    pub fn size(&self) -> usize {
        self.atoms.len()
    }

    pub fn atoms(&self) -> impl Iterator<Item = UniverseAtom> + Clone + use<> {
        (0..self.size() as u32).map(UniverseAtom)
    }

    pub fn name(&self, atom: UniverseAtom) -> &str {
        &self.atoms[atom.index()].0
    }

    pub fn value(&self, atom: UniverseAtom) -> Option<&BigInt> {
        self.atoms[atom.index()].1.as_ref()
    }

    /// The atoms that carry an integer, with it.
    pub fn integers(&self) -> impl Iterator<Item = (UniverseAtom, &BigInt)> {
        self.atoms().filter_map(|atom| Some((atom, self.value(atom)?)))
    }
}
