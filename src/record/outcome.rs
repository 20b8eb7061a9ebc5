//! The few words in which any record can be summed up.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What a record is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RecordKind {
    /// A `defthm`, a `property` or their kin.
    Conjecture,
    /// A `check=`, an `assert-event` or their kin.
    Test,
    /// The contracts, guards or termination of a function, or the contracts of a property.
    Audit,
    /// A `run` or a `check` of an Alloy model.
    Command,
    /// Input that could not be used.
    Error,
    /// The end of a file's records.
    File,
    /// The end of the run.
    End,
}

/// What became of a record's subject. Of two outcomes for one subject, the earlier says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// A conjecture has a counterexample.
    False,
    /// The answer to an Alloy command contradicts its `expect`.
    Unexpected,
    /// An Alloy `check` has the counterexample that it expects.
    FalseAsExpected,
    /// An Alloy `run` has an instance.
    Instance,
    /// It has none in its scope.
    NoInstance,
    /// A conjecture has no counterexample in a scope.
    NoneInScope,
    /// Nothing in that scope, nor any input that was tested, meets its hypotheses.
    Vacuous,
    /// It has none in a scope that is smaller than the one asked for.
    Uncovered,
    /// A test fails.
    TestFailed,
    /// A test passes.
    TestPassed,
    /// An audit found a fault.
    Fault,
    /// An audit found none, which is no proof.
    NoFault,
    /// Audits do not follow a function of this kind.
    PassedOver,
    /// The work came to no answer.
    Unknown,
    /// It needs something that Pythia cannot follow.
    Unsupported,
    /// A form cannot be read.
    SyntaxError,
    /// A file cannot be read.
    Unreadable,
    /// A file, or the run, cannot be checked as was asked.
    Refused,
    /// Every task of the file or the run was reached.
    Complete,
    /// Some were not.
    CutShort,
}

/// How a run, or a part of it, went. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Status {
    /// Nothing was found: exit status 0.
    #[default]
    Clean,
    /// Something was unsupported, or left open where an answer was asked for: 3.
    Incomplete,
    /// There is a counterexample or another finding: 1.
    Found,
    /// Some input could not be used: 2.
    BadInput,
}

impl Outcome {
    /// The status, unless the run demands more.
    pub(crate) fn status(self) -> Status {
        use Outcome::*;
        match self {
            False | Unexpected | TestFailed | Fault => Status::Found,
            Uncovered | Unsupported | CutShort => Status::Incomplete,
            SyntaxError | Unreadable | Refused => Status::BadInput,
            FalseAsExpected | Instance | NoInstance | NoneInScope | Vacuous | TestPassed
            | NoFault | PassedOver | Unknown | Complete => Status::Clean,
        }
    }
}

impl From<Status> for u8 {
    fn from(status: Status) -> u8 {
        match status {
            Status::Clean => 0,
            Status::Found => 1,
            Status::BadInput => 2,
            Status::Incomplete => 3,
        }
    }
}

impl TryFrom<u8> for Status {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Status, Self::Error> {
        let all = [Status::Clean, Status::Found, Status::BadInput, Status::Incomplete];
        all.get(usize::from(number)).copied().ok_or("a status is from 0 to 3")
    }
}

/// How often each outcome occurred.
pub type Counts = BTreeMap<Outcome, usize>;
