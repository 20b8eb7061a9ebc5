//! The Alloy language to and from [`crate::relational`], and its instance files.
//!
//! **Invariant.** A model means what it does in the Alloy Analyzer, or is refused with a place and
//! a cause. It knows no Lisp.

pub mod instance;
pub mod library;
pub mod model;
mod resolve;
mod run;
mod syntax;
pub mod translate;
mod xml;

pub use resolve::load;
pub use run::{Solution, run};
