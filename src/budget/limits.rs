//! The outer limits on a piece of work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Why work had to end early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("the time limit was reached")]
    Time,
    #[error("the resource limit was reached")]
    Units,
    #[error("the memory limit was reached")]
    Memory,
    #[error("interrupted")]
    Cancelled,
}

/// A flag that any thread may raise to end the work that watches it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn lower(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Limits on units and time. The default sets none.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub units: Option<u64>,
    pub deadline: Option<Instant>,
    pub cancel: Cancel,
}

impl Limits {
    pub fn of_units(units: u64) -> Self {
        Limits { units: Some(units), ..Limits::default() }
    }

    /// One of `parts` equal parts of what is left now, after `spent` units.
    pub fn part(&self, spent: u64, parts: u32) -> Limits {
        let (now, parts) = (Instant::now(), parts.max(1));
        Limits {
            units: self.units.map(|all| all.saturating_sub(spent) / u64::from(parts)),
            deadline: self.deadline.map(|end| now + end.saturating_duration_since(now) / parts),
            cancel: self.cancel.clone(),
        }
    }

    /// No limit but the same cancellation.
    pub fn only_cancel(&self) -> Limits {
        Limits { cancel: self.cancel.clone(), ..Limits::default() }
    }

    /// Fails once the deadline has passed or the work was cancelled.
    pub fn check_clock(&self) -> Result<(), Stop> {
        if self.cancel.is_raised() {
            Err(Stop::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }
}
