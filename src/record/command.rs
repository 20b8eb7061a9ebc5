//! What became of one command of an Alloy model.

use std::time::Duration;

use super::{Outcome, Status};
use crate::alloy::Explanation;
use crate::alloy::model::{AlloyCommand, CommandKind, Model};
use crate::alloy::translate::{AlloyFailure, Misfit, UsedScope};
use crate::source::Place;

/// Which command a result is about.
#[derive(Clone, Debug)]
pub struct CommandHeading {
    pub file: String,
    pub index: usize,
    /// How many earlier commands have the same label.
    pub repeat: usize,
    pub label: String,
    pub kind: CommandKind,
    /// `None` for the default command.
    pub place: Option<Place>,
}

impl CommandHeading {
    /// `command` is the one at `index`, or an earlier link of its chain.
    pub fn new(file: &str, model: &Model, index: usize, command: &AlloyCommand) -> CommandHeading {
        let repeat = model.commands[..index].iter().filter(|it| it.label == command.label).count();
        let (file, label) = (file.to_owned(), command.label.clone());
        CommandHeading { file, index, repeat, label, kind: command.kind, place: command.place }
    }
}

pub struct RanCommand {
    pub heading: CommandHeading,
    /// Whether `expect` says that there is a solution.
    pub expect: Option<bool>,
    pub solutions: usize,
    /// Whether more than one solution was asked for.
    pub is_counted: bool,
    /// Whether some solution depends on overflow.
    pub has_overflowed: bool,
    pub failure: Option<AlloyFailure>,
    pub scope: Option<UsedScope>,
    /// Traces of at most this many states were searched in vain.
    pub cleared_steps: Option<usize>,
    pub misfits: Vec<Misfit>,
    /// The depth at which its recursive calls were cut off.
    pub recursion: Option<usize>,
    /// The `run` that was to extend its instance, and could not in this scope.
    pub unextended: Option<(String, UsedScope)>,
    /// Only if there is no solution.
    pub explanation: Option<Explanation>,
    /// Whether the run demands instances of the facts, and of each `run` without an `expect`.
    pub is_strict: bool,
    /// Without the explanation.
    pub time: Duration,
    pub units: u64,
}

impl RanCommand {
    pub fn satisfiable(&self) -> Option<bool> {
        (self.solutions > 0 || self.failure.is_none()).then_some(self.solutions > 0)
    }

    /// Whether `expect` says otherwise. `None` if it says nothing, or there is no answer.
    pub fn is_unexpected(&self) -> Option<bool> {
        Some(self.expect? != self.satisfiable()?)
    }

    pub fn is_vacuous(&self) -> Option<bool> {
        self.explanation.as_ref()?.is_vacuous
    }

    pub fn outcome(&self) -> Outcome {
        match (self.satisfiable(), self.heading.kind) {
            (None, _) if matches!(self.failure, Some(AlloyFailure::Refused(_))) => {
                Outcome::Unsupported
            }
            (None, _) => Outcome::Unknown,
            _ if self.is_unexpected() == Some(true) => Outcome::Unexpected,
            (Some(true), CommandKind::Check) if self.expect.is_some() => Outcome::FalseAsExpected,
            (Some(true), CommandKind::Check) => Outcome::False,
            (Some(false), CommandKind::Check) if self.is_vacuous() == Some(true) => {
                Outcome::Vacuous
            }
            (Some(false), CommandKind::Check) => Outcome::NoneInScope,
            (Some(true), CommandKind::Run) => Outcome::Instance,
            (Some(false), CommandKind::Run) => Outcome::NoInstance,
        }
    }

    pub fn status(&self) -> Status {
        let outcome = self.outcome();
        let is_hollow = self.is_vacuous() == Some(true)
            || outcome == Outcome::NoInstance && self.expect.is_none();
        let falls_short = self.failure.is_some() || self.is_strict && is_hollow;
        outcome.status().max(if falls_short { Status::Incomplete } else { Status::Clean })
    }
}
