//! Pythia finds the smallest counterexample to an ACL2 conjecture.
//!
//! `docs/architecture.md` says what each module does, and which may use which.

mod alloy;
mod audit;
mod budget;
mod circuit;
mod cli;
mod concrete;
mod constree;
mod eval;
mod explain;
mod lisp;
mod load;
mod logic;
mod relational;
mod repair;
mod report;
mod search;
mod shape;
mod spread;
mod symbolic;

#[cfg(fuzzing)]
pub use cli::fuzzing;
pub use cli::run;
