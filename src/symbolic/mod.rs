//! Runs a whole conjecture on symbolic objects, and hands the result to a SAT solver.
//!
//! A term becomes a graph of shared nodes. Nothing is computed until it is *opened*, which gives a
//! [`view::NodeView`] of its top level: a guard for each kind of object that it may be, and a payload
//! for each kind. So inputs and calls unfold only as far as the verdict depends on them. That is
//! sound because ACL2's functions are total, so the order of evaluation cannot change a value.
//!
//! Whatever is cut off or cannot be encoded sets a view's `unknown` bit, which spreads to all that
//! depends on it. A scope is covered only if no input in it makes the verdict unknown.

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
