//! How a problem is read and searched.

use super::FinderError;
use crate::circuit::Backend;

/// About what one tuple takes, with its gate.
const TUPLE_BYTES: usize = 64;

/// What integer expressions mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntSemantics {
    /// Words widen as needed and never wrap.
    Exact,
    /// Every result is cut to a two's-complement word of `bits` bits, as in Alloy.
    Wrapping { bits: u32, overflow: Overflow },
}

/// What becomes of a result that does not fit, or of a division by zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    Allow,
    /// It is undefined, and so is whatever depends on it. Connectives and quantifiers follow
    /// Kleene's logic, unless a declaration is lenient. An instance must make the formula defined
    /// and true.
    Forbid,
}

#[derive(Clone, Debug)]
pub struct FinderOptions {
    pub integers: IntSemantics,
    /// The most pairs of tuples compared to break one symmetry; 0 turns breaking off.
    pub symmetry_breaking: usize,
    /// Whether outer first-order existentials get a witness instead of being expanded.
    /// Higher-order ones always do.
    pub skolemise: bool,
    /// Varies the search. With 0, instances lean towards few tuples.
    pub seed: u64,
    pub backend: Backend,
    /// Roughly the most bytes to use.
    pub memory: usize,
}

impl Default for FinderOptions {
    fn default() -> Self {
        FinderOptions {
            integers: IntSemantics::Exact,
            symmetry_breaking: 20,
            skolemise: true,
            seed: 0,
            backend: Backend::default(),
            memory: 1 << 30,
        }
    }
}

impl FinderOptions {
    /// Refuses a relation that would not fit in memory. A front end asks before it builds a bound.
    pub fn admit(&self, arity: usize, tuples: u128) -> Result<(), FinderError> {
        let fits = tuples <= (self.memory / TUPLE_BYTES) as u128;
        if fits { Ok(()) } else { Err(FinderError::TooLarge { arity, tuples }) }
    }
}
