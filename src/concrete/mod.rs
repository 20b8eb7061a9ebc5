//! Runs a conjecture on objects: enumerates, narrows, samples, mutates and shrinks them.
//!
//! **Invariant.** Only [`Tester`] says "counterexample", and only a [`Coverer`] that left no input
//! undecided claims a scope.
//!
//! It needs no encoding, so it handles whatever the evaluator does. All tactics but `enumerate`
//! draw their inputs from the [shapes](crate::shape).
//!
//! | tactic | does | is for |
//! | --- | --- | --- |
//! | `enumerate` | lists the smallest objects of every kind, before any thread starts | missing hypotheses |
//! | `narrow` | deepens an input with holes | small, exact structures: terms, regular expressions |
//! | `sample` | draws random inputs, and narrows at random | boundary values, long lists, sparse invariants |
//! | `mutate` | edits inputs that did something new | protocols, interpreters |
//! | `evolve` | grows inputs that met the hypotheses and did something rare | typed terms, programs, pairs of like states |
//! | `breed` | crosses inputs that each meet some hypotheses | several independent hypotheses |
//! | `explore` | steps from states that were reached | invariants that random states seldom meet |
//! | `narrow-cover` | narrows through all of a scope | `none-in-scope` |

mod enumerate;
mod equated;
mod evolve;
mod examples;
mod interval;
mod narrow;
mod order;
mod problem;
mod sample;
mod shrink;
mod simplicity;
mod tester;
#[cfg(test)]
mod tests;

pub use enumerate::enumerate;
pub use evolve::{Taste, evolve};
pub use examples::{Example, examples};
pub use narrow::{CoverClaim, Coverer, deepen};
pub use problem::{ConcreteProblem, TestSink};
pub use sample::{breed, explore, mutate, sample};
pub use shrink::shrink;
pub use simplicity::Size;
pub use tester::{Tally, TestResult, Tester};
