//! Counts the units that one thread of work spends.
//!
//! Work is written as straight-line code that calls [`Meter::spend`]. Its supervisor may block in
//! that call, which is how a tactic is paused and resumed, even inside a SAT solver.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Limits, Stop};

/// Units between two looks at the clock: about a millisecond at most.
const CLOCK_INTERVAL: u64 = 1_000;

/// Decides whether work may go on.
pub trait Supervisor {
    /// Called when `spent` has passed the last grant. Returns the total that may be spent before
    /// the next call. May block.
    fn grant(&mut self, spent: u64) -> Result<u64, Stop>;
}

impl Supervisor for Limits {
    fn grant(&mut self, spent: u64) -> Result<u64, Stop> {
        let limit = self.units.unwrap_or(u64::MAX);
        if spent > limit {
            return Err(Stop::Units);
        }
        self.check_clock()?;
        Ok(limit.min(spent.saturating_add(CLOCK_INTERVAL)))
    }
}

/// A handle on one account of units. Clones share the account.
#[derive(Clone)]
pub struct Meter(Rc<Account>);

struct Account {
    spent: Cell<u64>,
    granted: Cell<u64>,
    stopped: Cell<Option<Stop>>,
    parent: Option<Meter>,
    supervisor: RefCell<Box<dyn Supervisor>>,
}

impl Meter {
    pub fn new(supervisor: impl Supervisor + 'static) -> Self {
        Meter::with_parent(Box::new(supervisor), None)
    }

    pub fn unlimited() -> Self {
        Meter::new(Limits::default())
    }

    /// An account of at most `units`, all of which are also charged to this one.
    pub fn portion(&self, units: u64) -> Self {
        Meter::with_parent(Box::new(Limits::of_units(units)), Some(self.clone()))
    }

    /// Lets a portion that has not ended go on for `units` from now, whatever it was given.
    pub fn allow(&self, units: u64) {
        self.0.supervisor.replace(Box::new(Limits::of_units(self.spent().saturating_add(units))));
        self.0.granted.set(self.spent());
    }

    fn with_parent(supervisor: Box<dyn Supervisor>, parent: Option<Meter>) -> Self {
        Meter(Rc::new(Account {
            spent: Cell::new(0),
            granted: Cell::new(0),
            stopped: Cell::new(None),
            parent,
            supervisor: RefCell::new(supervisor),
        }))
    }

    /// Charges `units`. Once this has failed it always fails, so `spend(0)` asks whether to stop.
    #[inline]
    pub fn spend(&self, units: u64) -> Result<(), Stop> {
        let account = &*self.0;
        if let Some(stop) = account.stopped.get() {
            return Err(stop);
        }
        let spent = account.spent.get().saturating_add(units);
        account.spent.set(spent);
        if let Some(parent) = &account.parent {
            parent.spend(units)?;
        }
        if spent > account.granted.get() { self.renew(spent) } else { Ok(()) }
    }

    #[cold]
    fn renew(&self, spent: u64) -> Result<(), Stop> {
        let grant = self.0.supervisor.borrow_mut().grant(spent);
        self.0.stopped.set(grant.err());
        grant.map(|total| self.0.granted.set(total))
    }

    pub fn spent(&self) -> u64 {
        self.0.spent.get()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stops_just_past_the_limit_and_stays_stopped() {
        let meter = Meter::new(Limits::of_units(10));
        assert_eq!(meter.spend(10), Ok(()));
        assert_eq!(meter.spend(1), Err(Stop::Units));
        assert_eq!(meter.spend(0), Err(Stop::Units));
    }

    #[test]
    fn a_portion_charges_its_parent_and_ends_alone() {
        let meter = Meter::unlimited();
        assert_eq!(meter.portion(5).spend(6), Err(Stop::Units));
        assert_eq!(meter.spend(1), Ok(()));
        assert_eq!(meter.spent(), 7);
    }

    #[test]
    fn cancelling_stops_the_work() {
        let limits = Limits::default();
        limits.cancel.raise();
        assert_eq!(Meter::new(limits).spend(1), Err(Stop::Interrupted));
    }
}
