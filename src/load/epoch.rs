//! What a call means at one point of the load, once attachments and redefinitions are counted.

use super::model::LayerId;
use super::names::{Names, Time};
use super::open::OpenFunctions;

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
    /// Which of the bodies that were tried is in force; 0 for none.
    pub trial: u32,
    pub layer: LayerId,
}

/// The events so far, to be read but not changed.
#[derive(Clone, Copy)]
pub struct Timeline<'a> {
    pub names: &'a Names,
    pub open: &'a OpenFunctions,
    pub epoch: Epoch,
}
