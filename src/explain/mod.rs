//! Why a conjecture fails on a counterexample, and what about it matters.
//!
//! **Invariant.** Every value shown comes from the evaluator. All the work is charged to the
//! caller's meter, and what that cuts off is left unsaid. No value that shares its parts is walked
//! in full.

mod completion;
mod difference;
mod false_part;
mod generalise;
mod replay;
#[cfg(test)]
mod tests;
mod trace;
mod vacuity;

pub use completion::{completions, is_completed};
pub use difference::first_difference;
pub use false_part::{FalsePart, false_parts};
pub use generalise::{FailingValues, generalise};
pub use replay::{failing_test, replay};
pub use vacuity::conflict;
