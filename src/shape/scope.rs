//! Sizes of inputs: the hard bounds that the user set, and scopes to cover.

use crate::lisp::{Object, number};

/// The user's limits. Nothing past them is reported.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// For each variable of the conjecture, the most conses.
    pub conses: Vec<Option<usize>>,
    pub bitwidth: Option<u32>,
}

/// A finite set of assignments: each variable has at most its number of conses, and the leaves
/// are those of [`super::Alphabet::leaves`], the integers of `bitwidth` bits and fresh symbols.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    pub conses: Vec<usize>,
    pub bitwidth: u32,
}

impl Bounds {
    pub fn none(variables: usize) -> Bounds {
        Bounds { conses: vec![None; variables], bitwidth: None }
    }

    pub fn admit(&self, values: &[Object]) -> bool {
        values.iter().zip(&self.conses).all(|(value, most)| {
            most.is_none_or(|most| value.conses() <= most)
                && (self.bitwidth.is_none() || value.leaves().all(|leaf| self.admit_atom(leaf)))
        })
    }

    pub fn admit_atom(&self, atom: &Object) -> bool {
        self.bitwidth.is_none_or(|bitwidth| fits(atom, bitwidth))
    }

    /// The scope of this size, cut down to the bounds.
    pub fn clamp(&self, conses: usize, bitwidth: u32) -> Scope {
        Scope {
            conses: self.conses.iter().map(|most| most.unwrap_or(conses).min(conses)).collect(),
            bitwidth: self.bitwidth.unwrap_or(bitwidth).min(bitwidth),
        }
    }
}

impl Scope {
    pub fn includes(&self, other: &Scope) -> bool {
        self.bitwidth >= other.bitwidth
            && self.conses.iter().zip(&other.conses).all(|(a, b)| a >= b)
    }

    pub fn has_integer(&self, atom: &Object) -> bool {
        atom.is_integer() && fits(atom, self.bitwidth)
    }

    /// The most leaves that an assignment has, which is how many fresh symbols it may need.
    pub fn leaves(&self) -> usize {
        self.conses.iter().map(|conses| conses + 1).sum()
    }
}

/// False only of an integer that needs more bits of two's complement.
fn fits(atom: &Object, bitwidth: u32) -> bool {
    atom.as_integer().is_none_or(|n| number::integer_length(&n) < u64::from(bitwidth))
}
