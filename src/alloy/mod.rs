//! The Alloy language to and from [`crate::relational`], and its instance files.
//!
//! **Invariant.** A model means what it does in the Alloy Analyzer, or is refused with a place and
//! a cause. It knows no Lisp.

mod explain;
pub mod instance;
pub mod library;
pub mod model;
mod resolve;
mod run;
mod syntax;
mod temporal;
pub mod translate;
mod xml;

pub use explain::{Conflict, Explanation, explain};
pub use instance::Solution;
pub use resolve::{load, load_with_queries};
pub use run::run;
pub use syntax::is_literate_model;
