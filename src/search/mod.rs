//! Tactics, the schedule that runs them under a budget, and the verdict.
//!
//! A tactic is straight-line code that charges a meter. It runs on a thread of its own, and the meter
//! blocks when its quota is spent, which makes it resumable even inside a SAT call. A policy chooses each
//! slice of work from the slices before it. Spare cores work ahead, but a slice takes effect only when it
//! is chosen, so the result does not depend on the number of cores. A short enumeration runs first on
//! the calling thread, since most false conjectures fall to it sooner than a thread would start.
//!
//! A function with a contract tests it at every call, and has no value where it fails. The tests read
//! whole arguments, which undoes laziness, so tactics that only find run a copy of the conjecture
//! without them. Their candidates are judged on the original, and one that breaks a contract sends its
//! tactic back to the original. Scopes are covered on the original alone.
//!
//! Some tactics run on a [recast](crate::logic::Recast) of the conjecture that guesses more about its inputs. What
//! they find is shrunk there, and then judged on the original.
//!
//! Every loop charges the meter or has a fixed bound. The machine charges for its own steps; code that
//! copies objects into it, or computes on them outside it, adds what `eval/surcharge.rs` asks, which is
//! nothing for small objects.
//!
//! Each tactic has a fixed share of memory. One that outgrows its memory is dropped, and
//! the others go on. A counterexample is shrunk by greedy edits; then narrowing and the solver are
//! asked, on a small budget, for one with fewer conses.
//!
//! Tactics share nothing, so the trainer measures what each needs alone. A tactic that needs c units and
//! has the share s ends the search after c / s, so the best shares are each tactic's chance of winning.
//! scikit-learn's logistic regression estimates them from the goal's features. The saved network scores
//! a tactic by the logarithm of its share, less that of its units so far. In a long search it drifts back
//! towards the shares of `rounds`, so that a wrong guess cannot starve a tactic.

mod cache;
mod concrete;
mod constree;
mod coverage;
mod drawn;
mod episode;
mod features;
mod findings;
mod goal;
mod instances;
mod network;
mod output;
mod policy;
mod recast;
mod schedule;
mod symbolic;
mod tactic;
#[cfg(test)]
mod tests;
mod verdict;
mod words;
mod worker;

pub use cache::SearchCache;
pub use coverage::{Coverage, ModelScope};
pub use drawn::search_drawn;
pub use episode::{Episode, Options, Plan};
pub use features::Features;
pub use findings::{Counterexample, Findings};
pub use goal::Goal;
pub use instances::list_instances;
pub use network::Network;
pub use policy::{Policy, RandomPolicy, search_by};
pub use schedule::{Rounds, even_quota, search};
pub use tactic::{Engine, Tactic};
pub use verdict::{Doubt, Searched, Verdict};
