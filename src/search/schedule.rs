//! The fixed schedule: rounds in which each tactic has its share. And the lengths of slices.

use std::sync::Arc;

use super::{Episode, Findings, Goal, Options, Plan, Policy, Tactic, search_by};

/// A find waits for the slices before it, so slices stay short.
const QUOTA_PER_SHARE: u64 = 8_000;

pub struct Rounds;

impl Policy for Rounds {
    fn plan(&mut self, episode: &Episode) -> Result<Plan, String> {
        let next = episode.available().min_by_key(|tactic| episode.slices(*tactic));
        let quota = |tactic, slices| match tactic {
            Tactic::OPENING => 3_000,
            _ => doubling(2_000, slices).min(QUOTA_PER_SHARE * tactic.share()),
        };
        Ok(Plan {
            tactic: next.unwrap_or(Tactic::OPENING),
            quota: Box::new(quota),
            urgency: Box::new(|_, slices| -f64::from(slices)),
        })
    }
}

/// A search in rounds. It suits repairs and audits, whose small budgets go mostly on true formulas,
/// of which the learned policy has seen none.
pub fn search(goal: &Arc<Goal>, options: &Options) -> Findings {
    search_by(&mut Rounds, goal, options, &mut |_| {}).unwrap_or_default()
}

/// The units of a tactic's next slice, where a policy shares the work out.
pub fn even_quota(tactic: Tactic, slices: u32) -> u64 {
    match tactic {
        Tactic::OPENING => 600,
        _ => doubling(125, slices).min(4 * QUOTA_PER_SHARE),
    }
}

/// Slices start short, so that each tactic gets its easy finds in early.
fn doubling(first: u64, slices: u32) -> u64 {
    first << slices.min(16)
}
