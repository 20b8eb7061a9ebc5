//! Why a conjecture fails on a counterexample, and what about it matters.

mod advice;
mod blame;
mod completion;
mod difference;
mod generalise;
mod replay;
mod suspect;
mod trace;
mod vacuity;

pub use advice::{Advice, advise};
pub use blame::{Blame, blame};
pub use completion::completions;
pub use difference::first_difference;
pub use generalise::FailingValues;
pub use replay::{failing_test, replay};
pub use suspect::Suspect;
