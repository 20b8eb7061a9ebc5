//! Objects drawn from the instances of a user's Alloy predicate.

mod atoms;
mod decode;
mod predicate;
mod stream;

pub use predicate::Predicate;
pub use stream::{Stream, Surroundings};
