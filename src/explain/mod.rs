//! Why a conjecture fails on a counterexample.

mod blame;

pub use blame::{Blame, blame};
