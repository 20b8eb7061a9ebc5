//! Runs a whole conjecture on symbolic objects, and asks a SAT solver for inputs on which the
//! hypotheses hold and the conclusion does not.
//!
//! **Invariant.** Whatever is cut off or cannot be encoded sets an `unknown` bit, which spreads to
//! all that depends on it. Inputs that make the verdict unknown go to the evaluator, and no scope
//! that holds one is claimed.
//!
//! It finds what needs a precise shape or a magic number, and it covers most scopes. A result is
//! `complete` if nothing is unknown and no position that was opened lacks a value that the
//! hypotheses allow.
//!
//! A term becomes a graph of shared nodes. Nothing is computed until it is *opened*, which gives a
//! [`view::NodeView`] of its top level. So inputs and calls unfold only as far as the verdict
//! depends on them. That is sound because ACL2's functions are total, so the order of evaluation
//! cannot change a value.
//!
//! These are unknown:
//!
//! - a recursion that takes more steps without descending than the round allows; the allowance
//!   grows;
//! - a product or quotient of operands over 600 bits, a shift left by a symbolic distance over 255,
//!   or a power over 16 of a base other than 2;
//! - `numerator` or `denominator` where the denominator may pass 12 bits;
//! - interning a symbolic string.

mod call;
mod choice;
mod equal;
mod executor;
mod extent;
mod input;
mod instantiate;
mod leaf;
mod native;
mod node;
mod number;
mod primitive;
mod problem;
mod view;

pub use extent::{Cuts, InputExtent, Palette};
pub use problem::SymbolicProblem;
