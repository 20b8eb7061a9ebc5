//! Lets an edit end the check that is under way, but not the loading of its books, which the next
//! check would only have to begin again.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::budget::{Cancel, Stop};

#[derive(Clone, Default)]
pub struct Interrupt {
    pub cancel: Cancel,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    is_wanted: bool,
    is_allowed: bool,
}

impl Interrupt {
    /// Comes after the news that calls for it have been sent.
    pub fn request(&self) {
        self.change(|it| it.is_wanted = true);
    }

    pub fn allow(&self) {
        self.change(|it| it.is_allowed = true);
    }

    /// Comes before the news are read.
    pub fn reset(&self) {
        let mut state = self.state();
        *state = State::default();
        self.cancel.lower(Stop::Interrupted);
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state();
        change(&mut state);
        if state.is_wanted && state.is_allowed {
            self.cancel.raise();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
