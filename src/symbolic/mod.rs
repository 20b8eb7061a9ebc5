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
//! - a product or quotient of operands over about 500 bits each, or a word over 10,000;
//! - a shift left by more than the round allows, which grows to 4,400 if its range ends there, and
//!   to 255 otherwise; a power over 16 of a base that is no power of 2;
//! - `numerator` or `denominator` where the denominator may pass 12 bits, and is no power of 2;
//! - interning a symbolic string.

mod call;
mod choice;
mod equal;
mod executor;
mod extent;
mod fraction;
mod input;
mod instantiate;
mod laws;
mod leaf;
mod log;
mod native;
mod node;
mod number;
mod primitive;
mod problem;
mod view;

pub use extent::{Cuts, InputExtent, Palette};
pub use problem::{Method, SymbolicProblem};
