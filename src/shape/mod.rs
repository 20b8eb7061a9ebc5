//! Works out what the inputs of a conjecture can be: bounds, scopes, leaves and shapes.
//!
//! **Invariant.** A shape may hold too much, never too little: every value that satisfies the
//! hypotheses is in it. Engines still check the hypotheses, and a scope covered within the shapes
//! is covered outright.
//!
//! The shapes are a tree grammar of what the hypotheses say of each variable. It comes from the
//! definitions of the recognisers, so nothing needs declaring and no function is known by name.
//! [`mod@derive`] has the method.
//!
//! | hypotheses | shape |
//! | --- | --- |
//! | `(integer-listp x)` | `L = nil \| (integer . L)` |
//! | `(unsigned-byte-p 31 n)`, `(natp key)`, `(< key n)` | `n` in 1 to 2³¹ − 1, `key` in 0 to 2³¹ − 2 |
//! | a search tree of `(key left right)` lists | `T = nil \| (integer T T)` |
//! | an expression recogniser that uses `case` and `len` | `E = integer \| ({+ *} E E) \| (- E)` |
//!
//! These are left out, so that the grammar stays small:
//!
//! - relations between two parts of an object, such as order, balance or distinctness;
//! - counters that grow as a recogniser descends, and arithmetic other than adding a constant or
//!   negating;
//! - long bounds on a length and long exact lengths (see [`primitives`]);
//! - what is said of the contents of strings and characters.

mod alphabet;
mod atoms;
mod condition;
mod derivative;
mod derive;
mod equalities;
mod expression;
mod functions;
mod grammar;
mod minimise;
mod primitives;
mod scope;
mod sizes;
#[cfg(test)]
mod tests;
mod unfold;
mod usage;

pub use alphabet::{Alphabet, AtomKind};
pub use atoms::{Atoms, IntRange};
pub use grammar::{Shape, ShapeId, Shapes};
pub use scope::{Bounds, Scope};
pub use usage::types_by_use;
