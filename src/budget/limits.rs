//! The outer limits on a piece of work.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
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
    Interrupted,
    #[error("enough was found")]
    Satisfied,
    #[error("nobody waits for the result")]
    Abandoned,
    #[error("the work must start again")]
    Restart,
}

/// A flag that any thread may raise to end the work that watches it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Mutex<Option<Stop>>>);

impl Cancel {
    fn flag(&self) -> MutexGuard<'_, Option<Stop>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// On the user's behalf, which outranks any other reason.
    pub fn raise(&self) {
        *self.flag() = Some(Stop::Interrupted);
    }

    pub fn raise_for(&self, reason: Stop) {
        self.flag().get_or_insert(reason);
    }

    /// Says whether it had been raised for `reason`. Otherwise it stays as it is.
    pub fn lower(&self, reason: Stop) -> bool {
        self.flag().take_if(|it| *it == reason).is_some()
    }

    pub fn reason(&self) -> Option<Stop> {
        *self.flag()
    }

    pub fn is_raised(&self) -> bool {
        self.reason().is_some()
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
        if let Some(reason) = self.cancel.reason() {
            Err(reason)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }
}
