//! What became of a test, or of the audit of a function or a property.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Label, Outcome};
use crate::audit::{guard, termination, test};
use crate::budget::Stop;
use crate::diagnosis::Diagnosis;
use crate::lisp::Package;
use crate::load::Demand;
use crate::logic::World;
use crate::source::{Diagnostic, Place};

/// An audit that finds several faults leaves one of these for each.
pub struct Examined {
    pub label: Label,
    pub subject: Subject,
    pub world: Arc<World>,
    pub package: Package,
    pub result: Examination,
    /// For a test with a wrong value, and for a broken output contract.
    pub diagnosis: Option<Diagnosis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Test,
    Function,
    /// Its contracts, not its truth.
    Property,
}

pub enum Examination {
    Passed,
    Failed(Finding),
    /// Of a kind that audits are not meant to follow.
    PassedOver,
    Stopped(Stop),
    Unsupported(Diagnostic),
}

#[derive(strum::EnumDiscriminants)]
#[strum_discriminants(name(FindingKind), derive(Serialize, Deserialize, strum::Display))]
#[strum_discriminants(serde(rename_all = "kebab-case"), strum(serialize_all = "kebab-case"))]
pub enum Finding {
    /// Of an ACL2s function or property.
    Contract(guard::Fault),
    Guard(guard::Fault),
    Termination(termination::Fault),
    Check(test::Fault),
}

impl Finding {
    /// The place of the call that breaks a guard or a contract, if that is what was found.
    pub fn call(&self) -> Option<Place> {
        match self {
            Finding::Contract(fault)
            | Finding::Guard(fault)
            | Finding::Check(test::Fault::Breach(fault)) => {
                (fault.site.demand != Demand::Output).then_some(fault.site.place)
            }
            Finding::Termination(_) | Finding::Check(_) => None,
        }
    }
}

impl Examined {
    pub fn outcome(&self) -> Outcome {
        match (&self.result, self.subject) {
            (Examination::Passed, Subject::Test) => Outcome::TestPassed,
            (Examination::Passed, _) => Outcome::NoFault,
            (Examination::Failed(_), Subject::Test) => Outcome::TestFailed,
            (Examination::Failed(_), _) => Outcome::Fault,
            (Examination::PassedOver, _) => Outcome::PassedOver,
            (Examination::Stopped(_), _) => Outcome::Unknown,
            (Examination::Unsupported(_), _) => Outcome::Unsupported,
        }
    }
}
