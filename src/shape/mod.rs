//! What the inputs of a conjecture can be.

mod alphabet;
mod scope;

pub use alphabet::{Alphabet, AtomKind};
pub use scope::{Bounds, Scope};
