//! One command of a model, from its search to its record.

use std::ops::ControlFlow;
use std::sync::mpsc::SyncSender;
use std::time::Instant;

use super::{ModelFile, ModelSettings};
use crate::alloy::{self, Solution};
use crate::budget::{Cancel, Meter};
use crate::record::{CommandHeading, RanCommand};

pub enum CommandEvent {
    Found(CommandHeading, Solution),
    Ended(Box<RanCommand>),
}

pub struct Task<'a> {
    pub file: &'a ModelFile,
    pub index: usize,
    pub events: SyncSender<CommandEvent>,
}

impl Task<'_> {
    /// It sends nothing if the run was cancelled before.
    pub fn run(self, settings: &ModelSettings, cancel: &Cancel) {
        let Task { file, index, events } = self;
        let (Ok(model), false) = (&file.model, cancel.is_raised()) else { return };
        let heading = |command: &_| CommandHeading::new(&file.name, model, index, command);
        let (started, meter) = (Instant::now(), Meter::new(settings.extent.limits(None, cancel)));
        let (command, mut solutions, mut has_overflowed) = (&model.commands[index], 0, false);
        let answer = alloy::run(model, command, settings.solving, &meter, &mut |link, solution| {
            solutions += 1;
            has_overflowed |= solution.depends_on_overflow;
            let is_heard = events.send(CommandEvent::Found(heading(link), solution)).is_ok();
            if is_heard && solutions != settings.count {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        let (time, units) = (started.elapsed(), meter.spent());
        let explanation =
            (settings.explains && solutions == 0 && answer.failure.is_none()).then(|| {
                alloy::explain(
                    model,
                    &answer,
                    settings.command.is_some(),
                    &file.sources,
                    settings.solving,
                    &meter,
                )
            });
        _ = events.send(CommandEvent::Ended(Box::new(RanCommand {
            heading: heading(answer.command),
            expect: command.expect,
            solutions,
            is_counted: settings.count != 1,
            has_overflowed,
            recursion: settings.solving.recursion.filter(|_| answer.command.recursion.is_some()),
            failure: answer.failure,
            scope: answer.used,
            cleared_steps: answer.cleared_steps,
            misfits: answer.misfits,
            unextended: answer.unextended,
            explanation,
            is_strict: settings.strict,
            time,
            units,
        })));
    }
}
