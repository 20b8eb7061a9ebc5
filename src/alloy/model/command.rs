//! `run` and `check`.

use super::{SigId, TypedFormula};
use crate::source::{Diagnostic, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandKind {
    Run,
    Check,
}

#[derive(Debug)]
pub struct AlloyCommand {
    /// As the Analyzer gives it: `show`, `run$2`, `Default`.
    pub label: String,
    pub kind: CommandKind,
    /// What an instance satisfies besides the facts: the negated assertion, or the predicate's
    /// body with its parameters under `some`.
    pub goal: TypedFormula,
    pub scopes: Scopes,
    /// Whether `expect` says that there is an instance.
    pub expect: Option<bool>,
    /// The string literals that the goal, facts and fields reach, sorted and without quotes.
    pub strings: Vec<String>,
    /// Set if the goal, facts or fields reach a recursive call. Such a command must not be
    /// translated; the model's other commands may.
    pub refusal: Option<Diagnostic>,
    /// `None` for the default command.
    pub place: Option<Place>,
}

/// As written: nothing is derived or defaulted, and only repeats are refused.
#[derive(Clone, Debug, Default)]
pub struct Scopes {
    /// `for 3`
    pub overall: Option<usize>,
    /// `5 Int`
    pub bitwidth: Option<usize>,
    /// `4 seq`
    pub seq: Option<usize>,
    /// May include `String`, but no other built-in.
    pub sigs: Vec<SigScope>,
}

#[derive(Clone, Copy, Debug)]
pub struct SigScope {
    pub sig: SigId,
    pub count: usize,
    pub exactly: bool,
    pub place: Place,
}
