//! Why a command found nothing: facts that conflict, or integers that are too narrow.
//!
//! Each question has a budget of its own, in proportion to what the answer cost.

use super::model::{CommandKind, Model, Scopes};
use super::run::Answer;
use super::translate::{AlloySettings, CommandProblem, GuardedLine, Misfit, Question};
use crate::budget::Meter;
use crate::relational::{Assumption, FinderError};
use crate::source::Sources;

/// The least budget for a question that is asked of every command, and for one whose answer is
/// wanted.
const ROUTINE_UNITS: u64 = 1_000_000;
const WANTED_UNITS: u64 = 10_000_000;

/// Each integer is an atom, so no more bits are tried.
const MAX_WIDTH: u32 = 12;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// Whether the facts alone have no instance in scope. `None` if that was not settled.
    pub is_vacuous: Option<bool>,
    pub conflict: Option<Conflict>,
    /// A greater bit width, and whether something is found with it.
    pub wider: Option<(u32, bool)>,
}

/// Lines that cannot all hold in scope, given the signatures and the types of the fields.
#[derive(Clone, Debug)]
pub struct Conflict {
    pub lines: Vec<GuardedLine>,
    /// Whether it was shown that none can be left out.
    pub is_minimal: bool,
}

struct Inquiry<'a> {
    model: &'a Model,
    settings: AlloySettings,
    meter: &'a Meter,
}

/// Requires an answer of no solution, and the meter that it was charged to. An answer that was to
/// be expected gets less effort, unless the command `is_singled_out`.
pub fn explain(
    model: &Model,
    answer: &Answer,
    is_singled_out: bool,
    sources: &Sources,
    settings: AlloySettings,
    meter: &Meter,
) -> Explanation {
    let (inquiry, command) = (Inquiry { model, settings, meter }, answer.command);
    let is_run = command.kind == CommandKind::Run;
    let (routine, wanted) = (ROUTINE_UNITS + meter.spent() / 8, WANTED_UNITS + 4 * meter.spent());
    let is_surprise = command.expect.unwrap_or(is_run);
    let units = if is_surprise || is_singled_out { wanted } else { routine };
    let whole = Question { command, scopes: &answer.scopes, has_goal: true, sources: None };

    let facts = Question { has_goal: false, ..whole };
    let is_vacuous = inquiry.is_satisfiable(facts, wanted).map(|it| !it);
    let conflict = match is_vacuous {
        Some(true) => inquiry.conflict(Question { sources: Some(sources), ..facts }, wanted),
        _ if is_run => inquiry.conflict(Question { sources: Some(sources), ..whole }, units),
        _ => None,
    };
    let bitwidth = answer.used.as_ref().map_or(0, |it| it.bitwidth);
    let is_suspect = answer.may_overflow && bitwidth > 0 && (is_run || is_vacuous == Some(true));
    let width =
        answer.misfits.iter().map(Misfit::width).max().or(is_suspect.then_some(bitwidth + 1));
    let wider = width.filter(|width| *width <= MAX_WIDTH).and_then(|width| {
        let scopes = &Scopes { bitwidth: Some(width as usize), ..answer.scopes.clone() };
        let mut problem = inquiry.problem(Question { scopes, ..whole }, units)?;
        let finds = problem.next_trace().ok()?.is_some();
        // That it finds nothing clears the width only if all fits there.
        (finds || problem.misfits().is_empty()).then_some((width, finds))
    });
    Explanation { is_vacuous, conflict, wider }
}

impl<'a> Inquiry<'a> {
    fn problem(&self, question: Question, units: u64) -> Option<CommandProblem<'a>> {
        let meter = self.meter.portion(units);
        CommandProblem::of_command(self.model, question, None, self.settings, &meter).ok()
    }

    fn is_satisfiable(&self, question: Question, units: u64) -> Option<bool> {
        self.problem(question, units)?.next_trace().ok().map(|found| found.is_some())
    }

    /// Leaves out one line after another, and with it all that the solver then does without.
    fn conflict(&self, question: Question, units: u64) -> Option<Conflict> {
        let mut problem = self.problem(question, units)?;
        let lines = problem.switches().ok()?;
        let mut core = narrowed(&mut problem, lines.iter().map(|it| it.1).collect()).ok()??;
        let mut needed = 0;
        while needed < core.len() {
            match narrowed(&mut problem, [&core[..needed], &core[needed + 1..]].concat()) {
                Ok(Some(smaller)) => core = smaller,
                Ok(None) => needed += 1,
                Err(_) => break,
            }
        }
        let lines = lines.into_iter().filter(|it| core.contains(&it.1)).map(|it| it.0).collect();
        Some(Conflict { lines, is_minimal: needed >= core.len() })
    }
}

/// Those of the switches that suffice to leave no instance. `None` if there is one.
fn narrowed(
    problem: &mut CommandProblem,
    mut switches: Vec<Assumption>,
) -> Result<Option<Vec<Assumption>>, FinderError> {
    if problem.is_satisfiable_with(&switches)? {
        return Ok(None);
    }
    let failed = problem.finder.failed_assumptions();
    switches.retain(|switch| failed.contains(switch));
    Ok(Some(switches))
}
