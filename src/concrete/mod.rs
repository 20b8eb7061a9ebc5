//! Enumerates, narrows, samples, mutates and shrinks concrete objects.

mod enumerate;
mod examples;
mod interval;
mod narrow;
mod problem;
mod sample;
mod shrink;
mod simplicity;
mod tester;
#[cfg(test)]
mod tests;

pub use enumerate::enumerate;
pub use examples::{Example, examples};
pub use narrow::{CoverClaim, Coverer, deepen};
pub use problem::{ConcreteProblem, TestSink};
pub use sample::{breed, mutate, sample};
pub use shrink::shrink;
pub use simplicity::Size;
pub use tester::{Tally, TestResult, Tester};
