//! Makes a tactic resumable: it runs on a thread of its own and sleeps between quotas.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use super::output::{Log, TacticOutput};
use super::{Goal, Tactic};
use crate::budget::{Limits, Meter, Stop, Supervisor};

/// Reserved, not committed. A deeper recursion grows it, at some cost.
const STACK_BYTES: usize = 16 << 20;

/// The account of one quota.
#[derive(Debug)]
pub struct Slice {
    pub tactic: Tactic,
    pub log: Log,
    /// The tactic's total of units so far.
    pub spent: u64,
    /// Whether the tactic will run no more.
    pub is_last: bool,
    /// Whether it ended in a panic.
    pub has_failed: bool,
}

/// Dropping it ends the tactic at its next pause.
pub struct Worker {
    quotas: Sender<u64>,
}

impl Worker {
    /// The tactic waits for its first quota. `None` if the system has no thread to give.
    pub fn spawn(
        tactic: Tactic,
        goal: Arc<Goal>,
        wanted: usize,
        clock: Limits,
        slices: Sender<Slice>,
    ) -> Option<Worker> {
        let (sender, quotas) = channel();
        let work = move || {
            let Ok(allowed) = quotas.recv() else { return };
            let log = Rc::new(RefCell::new(Log::default()));
            let pauser =
                Pauser { tactic, log: log.clone(), allowed, clock, quotas, slices: slices.clone() };
            let meter = Meter::new(pauser);
            // A fault in one tactic must not leave the schedule waiting for it.
            let ran = catch_unwind(AssertUnwindSafe(|| {
                let goal = if tactic.guesses() { &tactic.recast(&goal)?.goal } else { &goal };
                tactic
                    .run(goal, &mut TacticOutput::new(goal, meter.clone(), log.clone(), wanted))
                    .ok()
            }));
            if cfg!(debug_assertions) && ran.is_err() {
                std::process::abort();
            }
            let (log, spent, has_failed) = (log.take(), meter.spent(), ran.is_err());
            _ = slices.send(Slice { tactic, log, spent, is_last: true, has_failed });
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work).ok()?;
        Some(Worker { quotas: sender })
    }

    /// Lets the tactic spend `quota` more units, after which it sends a [`Slice`].
    pub fn resume(&self, quota: u64) {
        _ = self.quotas.send(quota);
    }
}

/// Runs a tactic on this thread for one quota. It cannot be resumed, but it starts at once.
pub fn run_briefly(tactic: Tactic, goal: &Goal, wanted: usize, limits: Limits) -> Slice {
    let (meter, log) = (Meter::new(limits), Rc::new(RefCell::new(Log::default())));
    _ = tactic.run(goal, &mut TacticOutput::new(goal, meter.clone(), log.clone(), wanted));
    Slice { tactic, log: log.take(), spent: meter.spent(), is_last: true, has_failed: false }
}

struct Pauser {
    tactic: Tactic,
    log: Rc<RefCell<Log>>,
    allowed: u64,
    clock: Limits,
    quotas: Receiver<u64>,
    slices: Sender<Slice>,
}

impl Supervisor for Pauser {
    fn grant(&mut self, spent: u64) -> Result<u64, Stop> {
        while spent > self.allowed {
            let slice = Slice {
                tactic: self.tactic,
                log: self.log.take(),
                spent,
                is_last: false,
                has_failed: false,
            };
            self.slices.send(slice).map_err(|_| Stop::Abandoned)?;
            self.allowed += self.quotas.recv().map_err(|_| Stop::Abandoned)?;
        }
        Ok(self.clock.grant(spent)?.min(self.allowed))
    }
}
