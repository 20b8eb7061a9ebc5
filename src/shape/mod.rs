//! What the inputs of a conjecture can be.

mod alphabet;
mod atoms;
mod grammar;
mod scope;

pub use alphabet::{Alphabet, AtomKind};
pub use atoms::{Atoms, Range};
pub use grammar::{Shape, ShapeId, Shapes};
pub use scope::{Bounds, Scope};
