//! The Alloy language and its instance files. Knows no Lisp.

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
