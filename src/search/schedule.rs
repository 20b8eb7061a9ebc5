//! Runs tactics in rounds of fixed quotas, on any number of cores, with the same result.
//!
//! The slices of work form one fixed sequence: round by round, and in a round tactic by tactic.
//! Cores work ahead on it, but slices take effect strictly in that order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::tactic::Tactic;
use super::worker::{Slice, Worker, run_briefly};
use super::{Engine, Findings, Goal};
use crate::budget::Limits;

/// Most false conjectures fall to this much enumeration, sooner than a thread would start.
const OPENING_QUOTA: u64 = 3_000;

const FIRST_QUOTA: u64 = 2_000;

/// A find waits for the slices before it, so slices stay short.
const QUOTA_PER_SHARE: u64 = 8_000;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Debug)]
pub struct Options {
    pub engine: Engine,
    /// The most counterexamples to find; at least 1.
    pub count: usize,
    pub jobs: usize,
    pub limits: Limits,
}

/// `progress` is called now and then with what is known so far.
pub fn search(
    goal: &Arc<Goal>,
    options: &Options,
    progress: &mut dyn FnMut(&Findings),
) -> Findings {
    let mut findings = Findings::default();
    if options.engine.tactics().any(|tactic| tactic == Tactic::Enumerate) {
        let quota = options.limits.units.map_or(OPENING_QUOTA, |units| units.min(OPENING_QUOTA));
        let limits = Limits { units: Some(quota), ..options.limits.clone() };
        let opening = run_briefly(Tactic::Enumerate, goal, wanted(options), limits);
        findings.absorb(opening, 0, goal, options);
    }
    if !findings.are_final(goal, options) {
        Schedule::new(goal, options).run(&mut findings, progress);
    }
    findings.conclude(options)
}

/// When to stop a tactic for having found enough. If several are asked for, some may be repeats.
fn wanted(options: &Options) -> usize {
    if options.count == 1 { 1 } else { usize::MAX }
}

struct Lane {
    tactic: Tactic,
    worker: Option<Worker>,
    rounds_started: u32,
    rounds_absorbed: u32,
    /// The tactic's units when the last absorbed slice ended.
    spent: u64,
    waiting: VecDeque<Slice>,
    is_running: bool,
    has_ended: bool,
}

struct Schedule<'a> {
    goal: &'a Arc<Goal>,
    options: &'a Options,
    lanes: Vec<Lane>,
    /// The workers' clock; its flag is raised when the search is over.
    clock: Limits,
    channel: (Sender<Slice>, Receiver<Slice>),
}

impl<'a> Schedule<'a> {
    fn new(goal: &'a Arc<Goal>, options: &'a Options) -> Self {
        let lane = |tactic| Lane {
            tactic,
            worker: None,
            rounds_started: 0,
            rounds_absorbed: 0,
            spent: 0,
            waiting: VecDeque::new(),
            is_running: false,
            has_ended: false,
        };
        let tactics = options.engine.tactics().filter(|tactic| *tactic != Tactic::Enumerate);
        let lanes = tactics.map(lane).collect();
        Schedule { goal, options, lanes, clock: Limits::default(), channel: channel() }
    }

    fn run(mut self, findings: &mut Findings, progress: &mut dyn FnMut(&Findings)) {
        let limits = &self.options.limits;
        while self.absorb_ready(findings, false) {
            if let Err(stop) = limits.check_clock() {
                // A run that the clock ends cannot be repeated anyway, so use all that is known.
                self.absorb_ready(findings, true);
                findings.stop = Some(stop).filter(|_| !findings.are_final(self.goal, self.options));
                break;
            }
            self.fill_cores();
            let left = limits.deadline.map(|end| end.saturating_duration_since(Instant::now()));
            let patience = left.unwrap_or(PROGRESS_INTERVAL).min(PROGRESS_INTERVAL);
            if let Ok(slice) = self.channel.1.recv_timeout(patience)
                && let Some(lane) = self.lanes.iter_mut().find(|lane| lane.tactic == slice.tactic)
            {
                (lane.is_running, lane.has_ended) = (false, slice.is_last);
                lane.waiting.push_back(slice);
            }
            progress(findings);
        }
        self.clock.cancel.raise();
    }

    /// Absorbs the slices whose turn has come, or all that have ended if `out_of_turn`. Returns
    /// whether the search should go on.
    fn absorb_ready(&mut self, findings: &mut Findings, out_of_turn: bool) -> bool {
        while !findings.are_final(self.goal, self.options) {
            let is_due =
                |lane: &&mut Lane| !lane.waiting.is_empty() || !(lane.has_ended || out_of_turn);
            let next = self.lanes.iter_mut().filter(is_due).min_by_key(|lane| lane.rounds_absorbed);
            let Some(lane) = next else { break };
            let Some(slice) = lane.waiting.pop_front() else { return true };
            let before = std::mem::replace(&mut lane.spent, slice.spent);
            lane.rounds_absorbed += 1;
            findings.absorb(slice, before, self.goal, self.options);
        }
        false
    }

    fn fill_cores(&mut self) {
        while self.lanes.iter().filter(|lane| lane.is_running).count() < self.options.jobs {
            let idle = self.lanes.iter_mut().filter(|lane| !lane.is_running && !lane.has_ended);
            let Some(lane) = idle.min_by_key(|lane| lane.rounds_started) else { return };
            if lane.worker.is_none() {
                let (goal, slices) = (self.goal.clone(), self.channel.0.clone());
                let wanted = wanted(self.options);
                lane.worker = Worker::spawn(lane.tactic, goal, wanted, self.clock.clone(), slices);
            }
            (lane.is_running, lane.has_ended) = (lane.worker.is_some(), lane.worker.is_none());
            if let Some(worker) = &lane.worker {
                worker.resume(
                    (FIRST_QUOTA << lane.rounds_started.min(16))
                        .min(QUOTA_PER_SHARE * lane.tactic.share()),
                );
                lane.rounds_started += 1;
            }
        }
    }
}
