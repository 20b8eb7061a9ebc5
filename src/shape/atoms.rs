//! Sets of atoms.

use num_bigint::BigInt;

use crate::lisp::{Object, Symbol};

/// The integers from `lo` to `hi`, both included. Never empty; `None` is no bound.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct IntRange {
    pub lo: Option<BigInt>,
    pub hi: Option<BigInt>,
}

impl IntRange {
    pub(super) fn only(n: BigInt) -> IntRange {
        IntRange { lo: Some(n.clone()), hi: Some(n) }
    }

    pub(super) fn plus(&self, other: &IntRange) -> IntRange {
        let sum = |a: &Option<BigInt>, b: &Option<BigInt>| Some(a.as_ref()? + b.as_ref()?);
        IntRange { lo: sum(&self.lo, &other.lo), hi: sum(&self.hi, &other.hi) }
    }

    pub fn contains(&self, n: &BigInt) -> bool {
        self.lo.as_ref().is_none_or(|lo| lo <= n) && self.hi.as_ref().is_none_or(|hi| n <= hi)
    }
}

/// The atoms that a shape allows. The default allows none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Atoms {
    /// Single atoms that the other fields do not cover.
    pub constants: Vec<Object>,
    pub integers: Option<IntRange>,
    pub ratios: bool,
    /// The range that the floor of each of those ratios lies in.
    pub ratio_floors: IntRange,
    pub complexes: bool,
    pub characters: bool,
    pub strings: bool,
    /// Every symbol but `nil` and `t`, which are allowed only as `constants`.
    pub symbols: bool,
    /// Symbols that a test of their names rules out, among those that engines try.
    pub refused_symbols: Vec<Symbol>,
    /// ACL2's bad atoms: those that are no number, character, string or symbol.
    pub others: bool,
}

impl Atoms {
    pub fn all() -> Atoms {
        Atoms {
            constants: vec![Object::NIL, Object::T],
            integers: Some(IntRange::default()),
            ratios: true,
            complexes: true,
            characters: true,
            strings: true,
            symbols: true,
            others: true,
            ..Atoms::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Atoms::default()
    }

    pub fn contains(&self, object: &Object) -> bool {
        self.constants.contains(object)
            || match object {
                Object::Int(_) | Object::BigInt(_) => (self.integers.as_ref())
                    .zip(object.as_integer())
                    .is_some_and(|(range, n)| range.contains(&n)),
                Object::Ratio(n) => {
                    self.ratios && self.ratio_floors.contains(&n.floor().to_integer())
                }
                Object::Complex(_) => self.complexes,
                Object::Char(_) => self.characters,
                Object::String(_) => self.strings,
                Object::Symbol(Symbol::NIL | Symbol::T) | Object::Cons(_) => false,
                Object::Symbol(symbol) => self.symbols && !self.refused_symbols.contains(symbol),
            }
    }
}
