//! What chooses the tactics of a search.

use std::sync::Arc;
use std::time::Duration;

use super::schedule::even_quota;
use super::{Episode, Findings, Goal, Network, Options, Plan, Tactic};
use crate::budget::Limits;

pub trait Policy {
    /// Requires that the episode is not over. The plan's tactic is available.
    fn plan(&mut self, episode: &Episode) -> Result<Plan, String>;

    /// Time that went on starting up since the last call, and is not the search's.
    fn take_start_up_time(&mut self) -> Duration {
        Duration::ZERO
    }
}

impl Policy for Network {
    fn plan(&mut self, episode: &Episode) -> Result<Plan, String> {
        // The opening costs less than working out the features.
        if episode.is_available(Tactic::OPENING) {
            return Ok(Plan::only(Tactic::OPENING, even_quota));
        }
        let scores = self.scores(&episode.features());
        let score = |it: Tactic| scores[it.index()].unwrap_or_else(|| by_share(episode, it));
        Ok(by_scores(episode, Tactic::ALL.map(score)))
    }
}

/// For seeking a counterexample that is easier to read.
const NEARER_UNITS: u64 = 400_000;

/// The units that the tactics which a policy names have to themselves.
const HEAD_START: u64 = 30_000;

/// A tactic that a policy does not name comes first while it is behind its share of the units.
fn by_share(episode: &Episode, tactic: Tactic) -> f64 {
    let shares: u64 = Tactic::ALL.into_iter().map(Tactic::share).sum();
    let due = episode.findings().units.saturating_sub(HEAD_START) / shares * tactic.share();
    if episode.spent(tactic) < due { f64::MAX } else { f64::MIN }
}

/// Chooses evenly among the tactics, as the goal's seed has it.
pub struct RandomPolicy;

impl Policy for RandomPolicy {
    fn plan(&mut self, episode: &Episode) -> Result<Plan, String> {
        let steps: u32 = Tactic::ALL.into_iter().map(|it| episode.slices(it)).sum();
        let mut rng =
            fastrand::Rng::with_seed(episode.goal().seed.rotate_left(32) ^ u64::from(steps));
        Ok(by_scores(episode, Tactic::ALL.map(|_| rng.f64())))
    }
}

/// The available tactic with the highest score runs next. For spare cores, a score is taken to fall
/// with the logarithm of the tactic's units, as a trained policy's does.
fn by_scores(episode: &Episode, scores: [f64; Tactic::ALL.len()]) -> Plan {
    let order = |a: &Tactic, b: &Tactic| scores[b.index()].total_cmp(&scores[a.index()]);
    let tactic = episode.available().min_by(order).unwrap_or(Tactic::OPENING);
    let progress = Tactic::ALL.map(|it| (episode.slices(it), episode.spent(it)));
    let urgency = move |tactic: Tactic, started: u32| {
        let (absorbed, spent) = progress[tactic.index()];
        let ahead = u64::from(started - absorbed) * even_quota(tactic, started);
        scores[tactic.index()] - (ahead as f64 / (spent + even_quota(tactic, 0)) as f64).ln_1p()
    };
    Plan { tactic, quota: Box::new(even_quota), urgency: Box::new(urgency) }
}

/// `progress` is called now and then with what is known so far. An error is the policy's.
pub fn search_by(
    policy: &mut dyn Policy,
    goal: &Arc<Goal>,
    options: &Options,
    progress: &mut dyn FnMut(&Findings),
) -> Result<Findings, String> {
    if let Some(other) = goal.replacement() {
        let mut findings = search_by(policy, &other.goal, options, progress)?;
        if let [found] = &mut findings.counterexamples[..]
            && let Some(nearer) = other.nearer_initial(found)
        {
            let limits = Limits { units: Some(NEARER_UNITS), ..options.limits.clone() };
            let brief = Options { limits, count: 1, ..options.clone() };
            let better =
                search_by(policy, &nearer.into(), &brief, &mut |_| {})?.counterexamples.pop();
            better.into_iter().for_each(|it| *found = it);
        }
        return Ok(other.translate(findings, goal, &options.limits));
    }
    let mut episode = Episode::new(goal.clone(), options.clone());
    while !episode.is_over() {
        let plan = policy.plan(&episode)?;
        episode.postpone_deadline(policy.take_start_up_time());
        episode.advance(&plan, progress);
    }
    Ok(episode.conclude())
}
