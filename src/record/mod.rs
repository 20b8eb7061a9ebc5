//! What became of a conjecture, a test, an audit, an Alloy command, a file or a run.
//!
//! Every task ends in a record, and every format and the exit status are folds over records.

mod command;
mod conjecture;
mod entry;
mod examined;
mod ledger;
mod outcome;
mod shard;

use std::fmt;

pub use command::{CommandHeading, RanCommand};
pub use conjecture::{Advice, CheckedConjecture, Heading, SearchedPart, Stray};
pub use entry::{Assignment, Entry, RunKey, VerdictName};
pub use examined::{Examination, Examined, Finding, FindingKind, Subject};
pub use ledger::Ledger;
pub use outcome::{Counts, Outcome, RecordKind, Status};
pub use shard::Shard;

use crate::diagnosis::Diagnosis;
use crate::load::Borrowed;
use crate::source::{Diagnostic, Location};

pub enum Record {
    Conjecture(Box<CheckedConjecture>),
    Examined(Box<Examined>),
    Command(Box<RanCommand>),
    Error(InputError),
    /// Follows the other records of its file.
    File(FileEnd),
    /// The last of a run that did not die.
    End(RunEnd),
}

/// What a result is about: a conjecture, a function or a test.
#[derive(Clone, Debug)]
pub struct Label {
    pub name: String,
    pub location: Location,
    /// How many earlier subjects have the same name and line.
    pub repeat: usize,
    /// The file whose definitions were checked, if another file states what should hold of them.
    pub submission: Option<String>,
}

/// Input that could not be used.
pub struct InputError {
    /// The file that was being checked; empty if the fault is the run's.
    pub file: String,
    pub fault: Diagnostic,
    pub outcome: Outcome,
}

pub struct FileEnd {
    pub name: String,
    /// Whether every task was reached.
    pub is_whole: bool,
    /// The greatest of its records.
    pub status: Status,
    pub borrowed: Vec<Borrowed>,
}

pub struct RunEnd {
    /// Whether every file was reached, and none was interrupted.
    pub is_whole: bool,
    /// The exit status.
    pub status: Status,
}

impl Record {
    pub fn kind(&self) -> RecordKind {
        match self {
            Record::Conjecture(_) => RecordKind::Conjecture,
            Record::Examined(it) if it.subject == Subject::Test => RecordKind::Test,
            Record::Examined(_) => RecordKind::Audit,
            Record::Command(_) => RecordKind::Command,
            Record::Error(_) => RecordKind::Error,
            Record::File(_) => RecordKind::File,
            Record::End(_) => RecordKind::End,
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            Record::Conjecture(it) => it.outcome(),
            Record::Examined(it) => it.outcome(),
            Record::Command(it) => it.outcome(),
            Record::Error(it) => it.outcome,
            Record::File(FileEnd { is_whole, .. }) | Record::End(RunEnd { is_whole, .. }) => {
                if *is_whole {
                    Outcome::Complete
                } else {
                    Outcome::CutShort
                }
            }
        }
    }

    pub fn diagnosis(&self) -> Option<(&Label, &Diagnosis)> {
        match self {
            Record::Conjecture(it) => Some((&it.heading.label, it.advice.diagnosis.as_ref()?)),
            Record::Examined(it) => Some((&it.label, it.diagnosis.as_ref()?)),
            _ => None,
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Record::Conjecture(it) if it.falls_short => Status::Incomplete,
            Record::Examined(it) if it.outcome() == Outcome::Unknown => Status::Incomplete,
            Record::Command(it) => it.status(),
            Record::File(FileEnd { status, .. }) | Record::End(RunEnd { status, .. }) => *status,
            _ => self.outcome().status(),
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.name)?;
        match self.submission.as_ref().filter(|it| **it != self.location.file.name) {
            Some(submission) => write!(f, " (for {submission})"),
            None => Ok(()),
        }
    }
}
