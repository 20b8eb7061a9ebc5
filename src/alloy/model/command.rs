//! `run` and `check`.

use super::{AlloyFunctionId, SigId, TypedFormula};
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
    /// The predicate or function that a `run` names.
    pub subject: Option<AlloyFunctionId>,
    pub scopes: Scopes,
    /// Whether `expect` says that there is an instance.
    pub expect: Option<bool>,
    /// The string literals that the goal, facts and fields reach, sorted and without quotes.
    pub strings: Vec<String>,
    /// Set if the goal, facts or fields reach a form that has no meaning. Such a command must not
    /// be translated; the model's other commands may.
    pub refusal: Option<Diagnostic>,
    /// Likewise if they reach a recursive call, unless a depth is given.
    pub recursion: Option<Diagnostic>,
    /// In `run a => run b`, which is the command `b`, those that come first.
    pub earlier: Vec<AlloyCommand>,
    /// `None` for the default command.
    pub place: Option<Place>,
}

/// As written: nothing is derived or defaulted.
#[derive(Clone, Debug, Default)]
pub struct Scopes {
    /// `for 3`
    pub overall: Option<usize>,
    /// `5 Int`
    pub bitwidth: Option<usize>,
    /// `4 seq`
    pub seq: Option<usize>,
    pub steps: Option<Steps>,
    /// May include `String`, but no other built-in.
    pub sigs: Vec<SigScope>,
}

#[derive(Clone, Copy, Debug)]
pub struct SigScope {
    pub sig: SigId,
    pub count: usize,
    pub exactly: bool,
    /// `2..8:3 A` grows from `count` by 3 at a time, to at most 8. `None` for no end.
    pub end: Option<usize>,
    pub increment: usize,
    pub place: Place,
}

impl SigScope {
    pub fn fixed(sig: SigId, count: usize, exactly: bool, place: Place) -> SigScope {
        SigScope { sig, count, exactly, end: Some(count), increment: 1, place }
    }
}

/// How many states a trace may have before it repeats itself.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    pub least: usize,
    /// `None` for `1.. steps`.
    pub most: Option<usize>,
    pub place: Place,
}
