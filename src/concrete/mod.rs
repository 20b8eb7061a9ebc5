//! Enumerates, tests and shrinks concrete objects.

mod enumerate;
mod shrink;
mod simplicity;
mod tester;

pub use enumerate::enumerate;
pub use shrink::shrink;
pub use simplicity::Size;
pub use tester::{Outcome, Tally, Tester};
