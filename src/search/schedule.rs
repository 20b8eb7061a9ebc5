//! The built-in schedule: rounds in which each tactic has a fixed share.

use std::sync::Arc;

use super::{Episode, Findings, Goal, Options, Plan, Policy, Tactic, search_by};

const FIRST_QUOTA: u64 = 2_000;

/// A find waits for the slices before it, so slices stay short.
const QUOTA_PER_SHARE: u64 = 8_000;

/// The length of a full slice where a policy shares the work out.
const EVEN_SHARE: u64 = 4;

pub struct Rounds;

impl Policy for Rounds {
    fn plan(&mut self, episode: &Episode) -> Result<Plan, String> {
        let next = episode.available().min_by_key(|tactic| episode.slices(*tactic));
        Ok(Plan {
            tactic: next.unwrap_or(Tactic::Enumerate),
            quota: Box::new(|tactic, slices| quota(slices, tactic.share())),
            urgency: Box::new(|_, slices| -f64::from(slices)),
        })
    }
}

/// A search on the built-in schedule.
pub fn search(goal: &Arc<Goal>, options: &Options) -> Findings {
    search_by(&mut Rounds, goal, options, &mut |_| {}).unwrap_or_default()
}

/// The units of a tactic's next slice under a policy.
pub fn even_quota(_: Tactic, slices: u32) -> u64 {
    quota(slices, EVEN_SHARE)
}

/// Slices start short, so that each tactic gets its easy finds in early.
fn quota(slices: u32, share: u64) -> u64 {
    (FIRST_QUOTA << slices.min(16)).min(QUOTA_PER_SHARE * share)
}
