//! What a call means at one point of the load, once attachments and redefinitions are counted.

use super::Loader;
use super::names::Time;

/// What a term is translated for. Each reads an open function in its own way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Any legal interpretation will do.
    #[default]
    Refute,
    /// As ACL2 runs a test or a `make-event`: only an attachment gives a value.
    Run,
    /// As ACL2 runs a macro or a constant: nothing gives a value.
    Define,
}

/// Functions are translated anew for each epoch, so that no term mixes two meanings of a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Epoch {
    pub purpose: Purpose,
    /// The time of the last attachment or redefinition that is in force.
    pub since: Time,
}

impl Loader {
    /// Reads calls as of `time` from now on, and returns the epoch that this replaces.
    pub(super) fn move_to(&mut self, time: Time, purpose: Purpose) -> Epoch {
        let attached = self.open.last_attached(time).filter(|_| purpose != Purpose::Define);
        let since = attached.max(self.redefinitions.last(time)).unwrap_or_default();
        std::mem::replace(&mut self.epoch, Epoch { purpose, since })
    }
}
