//! One search, advanced a slice at a time by whoever chooses the tactics.
//!
//! Tactics share nothing, so spare cores may run slices ahead. A slice takes effect only when it is
//! chosen, and so the result does not depend on the number of cores.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::worker::{Slice, Worker, run_briefly};
use super::{Engine, Features, Findings, Goal, Tactic};
use crate::budget::{Limits, Stop};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Debug)]
pub struct Options {
    pub engine: Engine,
    /// The most counterexamples to find; at least 1.
    pub count: usize,
    pub jobs: usize,
    pub limits: Limits,
}

/// What to do next.
pub struct Plan {
    pub tactic: Tactic,
    /// The units of a tactic's slice, given how many it has had.
    pub quota: Box<dyn Fn(Tactic, u32) -> u64>,
    /// For spare cores: how soon a tactic's slice will be wanted, given how many it has had.
    pub urgency: Box<dyn Fn(Tactic, u32) -> f64>,
}

impl Plan {
    /// A plan with no view on what comes later.
    pub fn only(tactic: Tactic, quota: impl Fn(Tactic, u32) -> u64 + 'static) -> Plan {
        Plan { tactic, quota: Box::new(quota), urgency: Box::new(|_, _| 0.0) }
    }
}

#[derive(Default)]
struct Lane {
    worker: Option<Worker>,
    slices_started: u32,
    slices_absorbed: u32,
    /// The tactic's units when the last absorbed slice ended.
    spent: u64,
    waiting: VecDeque<Slice>,
    is_running: bool,
    has_ended: bool,
}

pub struct Episode {
    goal: Arc<Goal>,
    options: Options,
    findings: Findings,
    features: OnceCell<Features>,
    lanes: [Lane; Tactic::ALL.len()],
    /// The workers' clock; its flag is raised when the search is over.
    clock: Limits,
    channel: (Sender<Slice>, Receiver<Slice>),
}

impl Episode {
    pub fn new(goal: Arc<Goal>, options: Options) -> Episode {
        let is_left_out = |tactic: Tactic| {
            !options.engine.has(tactic) || tactic.guesses() && goal.conjecture.hints.is_none()
        };
        let lanes = Tactic::ALL.map(|it| Lane { has_ended: is_left_out(it), ..Lane::default() });
        let (findings, features, clock) = Default::default();
        Episode { goal, options, findings, features, lanes, clock, channel: channel() }
    }

    pub fn goal(&self) -> &Arc<Goal> {
        &self.goal
    }

    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// In the order of [`Features::names`].
    pub fn features(&self) -> Vec<f64> {
        self.features.get_or_init(|| Features::of(&self.goal)).at(self)
    }

    /// Whether it has found what was asked for: the counterexamples, or the scope covered.
    pub fn is_solved(&self) -> bool {
        self.findings.counterexamples.len() >= self.options.count
            || self.findings.prove_target(&self.goal)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.options.limits.deadline
    }

    pub fn postpone_deadline(&mut self, delay: Duration) {
        self.options.limits.deadline = self.deadline().and_then(|end| end.checked_add(delay));
    }

    pub fn is_over(&self) -> bool {
        self.findings.are_final(&self.goal, &self.options) || self.available().next().is_none()
    }

    /// The tactics that have something left to try.
    pub fn available(&self) -> impl Iterator<Item = Tactic> + Clone {
        Tactic::ALL.into_iter().filter(|tactic| self.is_available(*tactic))
    }

    pub fn is_available(&self, tactic: Tactic) -> bool {
        let lane = &self.lanes[tactic.index()];
        !lane.has_ended || !lane.waiting.is_empty()
    }

    /// Requires that the tactic has not run.
    pub fn leave_out(&mut self, tactic: Tactic) {
        self.lanes[tactic.index()].has_ended = true;
    }

    pub fn spent(&self, tactic: Tactic) -> u64 {
        self.lanes[tactic.index()].spent
    }

    pub fn slices(&self, tactic: Tactic) -> u32 {
        self.lanes[tactic.index()].slices_absorbed
    }

    /// Takes in one slice of the plan's tactic, if it is available, unless the clock comes first.
    /// `progress` is called now and then with what is known so far.
    pub fn advance(&mut self, plan: &Plan, progress: &mut dyn FnMut(&Findings)) {
        if plan.tactic == Tactic::OPENING && self.is_available(plan.tactic) {
            self.open((plan.quota)(Tactic::OPENING, 0));
        }
        while self.is_available(plan.tactic) && !self.absorb(plan.tactic) {
            if let Err(stop) = self.options.limits.check_clock() {
                // A run that the clock ends cannot be repeated anyway, so use all that is known.
                for tactic in Tactic::ALL {
                    while !self.is_solved() && self.absorb(tactic) {}
                }
                self.findings.stop =
                    self.findings.stop.or(Some(stop)).filter(|_| !self.is_solved());
                return;
            }
            self.fill_cores(plan);
            let deadline = self.options.limits.deadline;
            let left = deadline.map(|end| end.saturating_duration_since(Instant::now()));
            let patience = left.unwrap_or(PROGRESS_INTERVAL).min(PROGRESS_INTERVAL);
            if let Ok(slice) = self.channel.1.recv_timeout(patience) {
                let lane = &mut self.lanes[slice.tactic.index()];
                (lane.is_running, lane.has_ended) = (false, slice.is_last);
                lane.waiting.push_back(slice);
            }
            progress(&self.findings);
        }
    }

    pub fn conclude(mut self) -> Findings {
        std::mem::take(&mut self.findings).conclude(&self.options)
    }

    /// Most false conjectures fall to enumeration sooner than a thread would start. So it runs on
    /// this one, and only once.
    fn open(&mut self, quota: u64) {
        let quota = if self.goal.conjecture.variables.is_empty() { u64::MAX } else { quota };
        let quota = self.options.limits.units.map_or(quota, |all| all.min(quota));
        let limits = Limits { units: Some(quota), ..self.options.limits.clone() };
        let slice = run_briefly(Tactic::OPENING, &self.goal, self.wanted(), limits);
        // Once spare cores have begun, which tactics are under way depends on their number.
        if slice.log.events.is_empty() && self.lanes.iter().all(|it| it.slices_started == 0) {
            for (tactic, lane) in Tactic::ALL.into_iter().zip(&mut self.lanes) {
                lane.has_ended |= !tactic.suits(&self.goal);
            }
        }
        let lane = &mut self.lanes[Tactic::OPENING.index()];
        lane.waiting.push_back(slice);
        lane.has_ended = true;
    }

    /// Whether the tactic had a slice waiting.
    fn absorb(&mut self, tactic: Tactic) -> bool {
        let lane = &mut self.lanes[tactic.index()];
        let Some(slice) = lane.waiting.pop_front() else { return false };
        let before = std::mem::replace(&mut lane.spent, slice.spent);
        lane.slices_absorbed += 1;
        self.findings.absorb(slice, before, &self.goal, &self.options);
        true
    }

    /// When to stop a tactic for having found enough. If several are asked for, some may be repeats.
    fn wanted(&self) -> usize {
        if self.options.count == 1 { 1 } else { usize::MAX }
    }

    fn fill_cores(&mut self, plan: &Plan) {
        self.start(plan.tactic, plan);
        while self.lanes.iter().filter(|lane| lane.is_running).count() < self.options.jobs {
            let lanes = Tactic::ALL.into_iter().zip(&self.lanes).skip(1);
            let idle = lanes.filter(|(_, lane)| !lane.is_running && !lane.has_ended);
            let ranked = idle.map(|(it, lane)| (it, -(plan.urgency)(it, lane.slices_started)));
            let Some((tactic, _)) = ranked.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
            self.start(tactic, plan);
        }
    }

    fn start(&mut self, tactic: Tactic, plan: &Plan) {
        let wanted = self.wanted();
        let lane = &mut self.lanes[tactic.index()];
        if lane.is_running || lane.has_ended {
            return;
        }
        if lane.worker.is_none() {
            let (goal, slices) = (self.goal.clone(), self.channel.0.clone());
            lane.worker = Worker::spawn(tactic, goal, wanted, self.clock.clone(), slices);
        }
        (lane.is_running, lane.has_ended) = (lane.worker.is_some(), lane.worker.is_none());
        if let Some(worker) = &lane.worker {
            let quota = (plan.quota)(tactic, lane.slices_started);
            worker.resume(quota.min(self.options.limits.units.unwrap_or(quota)));
            lane.slices_started += 1;
        }
    }
}

impl Drop for Episode {
    fn drop(&mut self) {
        self.clock.cancel.raise_for(Stop::Abandoned);
    }
}
