//! Runs one command of a model.

use std::ops::ControlFlow;

use super::instance::AlloyInstance;
use super::model::{AlloyCommand, CommandKind, Model};
use super::translate::{AlloyFailure, AlloySettings, CommandProblem};
use crate::budget::Meter;
use crate::relational::Overflow;

/// An instance of a `run`, or a counterexample to a `check`.
pub struct Solution {
    pub instance: AlloyInstance,
    /// It would be none if overflow were forbidden.
    pub depends_on_overflow: bool,
}

/// Passes each solution to `deliver`, until that has had enough or there are no more. Solutions
/// differ in some signature or field.
pub fn run(
    model: &Model,
    command: &AlloyCommand,
    settings: AlloySettings,
    meter: &Meter,
    deliver: &mut dyn FnMut(Solution) -> ControlFlow<()>,
) -> Result<(), AlloyFailure> {
    let mut problem = CommandProblem::of_command(model, command, settings, meter)?;
    let title = match command.kind {
        CommandKind::Run => format!("Run {}", command.label),
        CommandKind::Check => format!("Check {}", command.label),
    };
    while let Some(found) = problem.finder.solve().map_err(|error| problem.explain(error))? {
        let depends_on_overflow = settings.overflow == Overflow::Allow
            && problem.depends_on_overflow(&found).map_err(|error| problem.explain(error))?;
        let instance = problem.present(&title, &found);
        if deliver(Solution { instance, depends_on_overflow }).is_break() {
            break;
        }
        problem.finder.exclude_all_of(&found).map_err(|error| problem.explain(error))?;
    }
    Ok(())
}
