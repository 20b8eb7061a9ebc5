//! What the inputs of a conjecture can be.

mod alphabet;
mod atoms;
mod condition;
mod derivative;
mod derive;
mod equalities;
mod expression;
mod functions;
mod grammar;
mod minimise;
mod primitives;
mod scope;
mod sizes;
#[cfg(test)]
mod tests;
mod unfold;

pub use alphabet::{Alphabet, AtomKind};
pub use atoms::{Atoms, IntRange};
pub use grammar::{Shape, ShapeId, Shapes};
pub use scope::{Bounds, Scope};
