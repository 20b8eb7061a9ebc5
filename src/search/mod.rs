//! Tactics, and the schedule that runs them under a budget.

mod concrete;
mod coverage;
mod drawn;
mod findings;
mod goal;
mod instances;
mod relational;
mod schedule;
mod symbolic;
mod tactic;
#[cfg(test)]
mod tests;
mod worker;

pub use coverage::Coverage;
pub use drawn::search_drawn;
pub use findings::{Counterexample, Findings};
pub use goal::Goal;
pub use instances::list_instances;
pub use schedule::{Options, search};
pub use tactic::Engine;
