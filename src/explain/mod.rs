//! Why a conjecture fails on a counterexample, and what about it matters.
//!
//! **Invariant.** Every value shown comes from the evaluator. All the work is charged to the
//! caller's meter, and what that cuts off is left unsaid. No value that shares its parts is walked
//! in full.

mod advice;
mod blame;
mod completion;
mod difference;
mod generalise;
mod replay;
mod suspect;
#[cfg(test)]
mod tests;
mod trace;
mod vacuity;

pub use advice::{Advice, advise};
pub use blame::{Blame, blame};
pub use completion::completions;
pub use difference::first_difference;
pub use generalise::FailingValues;
pub use replay::{failing_test, replay};
pub use suspect::Suspect;
