//! Tactics, and the schedule that runs them under a budget.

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
mod schedule;
mod symbolic;
mod tactic;
#[cfg(test)]
mod tests;
mod verdict;
mod worker;

pub use coverage::Coverage;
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
