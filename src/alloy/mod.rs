//! The Alloy language and its instance files. Knows no Lisp.

pub mod instance;
pub mod library;
pub mod model;
mod resolve;
mod syntax;
mod xml;

pub use resolve::load;
