//! `pythia instances`.

use std::io::Write;
use std::ops::ControlFlow;
use std::time::Duration;

use super::arguments::{Format, Instances};
use super::emit::Emitter;
use super::{Console, Fatal, Status, input, pictures};
use crate::budget::Meter;
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::report::{json, text};
use crate::search::list_instances;
use crate::source::printable;

/// Without `--scope` the list may have no end.
const OPEN_ENDED_TIME: Duration = Duration::from_secs(5);

/// The stem of the files that are emitted.
const NAME: &str = "INSTANCE";

pub fn run(arguments: &Instances, console: &mut Console) -> Result<(), Fatal> {
    let (extent, output) = (arguments.extent.settings(), &arguments.output);
    pictures::refuse_drawing_in_json(output)?;
    let Some(mut loader) = input::loader(&arguments.loading, console) else { return Ok(()) };
    let Some(_) = input::load(&mut loader, &arguments.file, console) else { return Ok(()) };
    let Ok(condition) =
        loader.condition(&arguments.of).map_err(|e| input::refuse(&e, &loader, console))
    else {
        return Ok(());
    };
    let conjecture =
        Conjecture::that_nothing_satisfies(loader.world().clone(), loader.package(), condition);
    if let Some(name) = extent.stray_variable(&conjecture.variables) {
        return Err(Fatal::Usage(format!(
            "`--scope` names {name}, which is no variable of the term"
        )));
    }
    let goal = extent.goal(conjecture, extent.seed);
    let mut emitter = Emitter::new(output);
    emitter.check([NAME].into_iter())?;
    emitter.model(NAME, &goal, console)?;

    let time = goal.target().is_none().then_some(OPEN_ENDED_TIME);
    let meter = Meter::new(extent.limits(time, console.watched_interrupt()));
    let mut deliver = |values: &[Object]| {
        match output.format {
            Format::Json => {
                console.json(&serde_json::json!(json::assignment(&goal.conjecture, values)))?
            }
            Format::Text => {
                console.result(&printable(&text::bindings(&goal.conjecture, values).join(", ")))?
            }
        }
        if output.draw {
            write!(std::io::stdout(), "{}", text::drawing(&goal.conjecture, values))?;
        }
        emitter.instance(NAME, &goal, values)
    };
    let (mut listed, mut delivered) = (0, Ok(()));
    let ending = list_instances(&goal, &meter, &mut |values| {
        (listed, delivered) = (listed + 1, deliver(values));
        let is_done = delivered.is_err() || listed == arguments.count;
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    match ending {
        Err(stuck) => {
            let cause = printable(&stuck.describe(loader.world()));
            console
                .remark(&format_args!("warning: there may be more than these {listed}: {cause}"));
            console.note_status(Status::Incomplete);
        }
        Ok(()) if listed == 0 => console.remark(&"nothing in scope satisfies the term"),
        Ok(()) => {}
    }
    delivered
}
