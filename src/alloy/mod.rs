//! The Alloy language and its instance files. Knows no Lisp.

pub mod instance;
pub mod library;
mod xml;
