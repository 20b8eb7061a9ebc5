//! Runs one command of a model: at each scope of its range, and after those that it is chained to.

use std::iter::{once, successors};
use std::ops::ControlFlow;

use super::instance::Solution;
use super::model::{AlloyCommand, CommandKind, Model, Scopes};
use super::temporal::Trace;
use super::translate::{AlloyFailure, AlloySettings, CommandProblem, Misfit, Question, UsedScope};
use crate::budget::Meter;
use crate::source::Diagnostic;

/// How a command ended, apart from its solutions.
pub struct Answer<'a> {
    /// The one that the answer is about, which in a chain may be an earlier one.
    pub command: &'a AlloyCommand,
    /// Likewise, in a range.
    pub scopes: Scopes,
    /// `None` if there was no problem to solve.
    pub used: Option<UsedScope>,
    pub misfits: Vec<Misfit>,
    pub may_overflow: bool,
    /// Traces of at most this many states were searched in vain.
    pub cleared_steps: Option<usize>,
    /// The `run` that was to extend the instance, and could not in this scope.
    pub unextended: Option<(String, UsedScope)>,
    pub failure: Option<AlloyFailure>,
}

/// Passes each solution to `deliver`, until that has had enough or there are no more. Solutions
/// differ in some signature or field.
pub fn run<'a>(
    model: &'a Model,
    command: &'a AlloyCommand,
    settings: AlloySettings,
    meter: &Meter,
    deliver: &mut dyn FnMut(&AlloyCommand, Solution) -> ControlFlow<()>,
) -> Answer<'a> {
    let mut answer = Answer {
        command,
        scopes: command.scopes.clone(),
        used: None,
        misfits: Vec::new(),
        may_overflow: false,
        cleared_steps: None,
        unextended: None,
        failure: None,
    };
    let ran = answer.decide(model, settings, meter).and_then(|found| {
        let Some((mut problem, first)) = found else { return Ok(()) };
        let mut next = Some(first);
        while let Some(trace) = next
            && deliver(answer.command, solution(model, answer.command, &problem, &trace)?)
                .is_continue()
        {
            next = problem.next_trace()?;
        }
        Ok(())
    });
    Answer { failure: ran.err(), ..answer }
}

impl<'a> Answer<'a> {
    /// As in the Analyzer, a `check` goes on until it is refuted, and a `run` for as long as it
    /// can extend its last instance.
    fn decide(
        &mut self,
        model: &'a Model,
        settings: AlloySettings,
        meter: &Meter,
    ) -> Result<Option<(CommandProblem<'a>, Trace)>, AlloyFailure> {
        let (whole, mut best) = (self.command, None::<(CommandProblem, Trace)>);
        for command in whole.earlier.iter().chain(once(whole)) {
            for scopes in growing(&command.scopes)? {
                let is_run = command.kind == CommandKind::Run;
                let question = Question { command, scopes: &scopes, has_goal: true, sources: None };
                let earlier = best.as_ref().filter(|_| is_run).map(|it| (&it.0, &it.1.states[0]));
                let mut problem =
                    CommandProblem::of_command(model, question, earlier, settings, meter)
                        .inspect_err(|_| {
                            (self.command, self.used, self.cleared_steps) = (command, None, None)
                        })?;
                let found = problem.next_trace();
                if matches!(found, Ok(None)) && earlier.is_some() {
                    self.unextended = Some((command.label.clone(), problem.scope()));
                    return Ok(best);
                }
                (self.command, self.scopes, self.used) = (command, scopes, Some(problem.scope()));
                (self.misfits, self.may_overflow) =
                    (problem.misfits(), problem.finder.may_overflow());
                self.cleared_steps = problem.cleared_steps();
                best = found?.map(|trace| (problem, trace));
                if best.is_some() != is_run {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }
}

/// All ranges grow together, until one of them ends.
fn growing(scopes: &Scopes) -> Result<impl Iterator<Item = Scopes>, Diagnostic> {
    let ranges = scopes.sigs.iter().enumerate().filter(|(_, it)| it.end != Some(it.count));
    let ranges: Vec<_> = ranges.map(|(at, _)| at).collect();
    if let Some(&first) = ranges.first()
        && ranges.iter().all(|at| scopes.sigs[*at].end.is_none())
    {
        let error = Diagnostic::new(
            "a range of scopes with no end is not supported",
            scopes.sigs[first].place,
        );
        return Err(error.with_help("give it one, as in `2..8`"));
    }
    Ok(successors(Some(scopes.clone()), move |last| {
        let mut next = Some(last.clone()).filter(|_| !ranges.is_empty())?;
        for &at in &ranges {
            let scope = &mut next.sigs[at];
            scope.count += scope.increment;
            scope.end.is_none_or(|end| scope.count <= end).then_some(())?;
        }
        Some(next)
    }))
}

fn solution(
    model: &Model,
    command: &AlloyCommand,
    problem: &CommandProblem,
    trace: &Trace,
) -> Result<Solution, AlloyFailure> {
    let title = match command.kind {
        CommandKind::Run => format!("Run {}", command.label),
        CommandKind::Check => format!("Check {}", command.label),
    };
    let values = model.queries.iter().map(|it| Ok((it.text.clone(), problem.evaluate(it, trace)?)));
    Ok(Solution {
        states: problem.present(&title, trace),
        loop_start: trace.loop_start,
        values: values.collect::<Result<_, AlloyFailure>>()?,
        depends_on_overflow: problem
            .depends_on_overflow(trace)
            .map_err(|it| problem.explain(it))?,
    })
}
