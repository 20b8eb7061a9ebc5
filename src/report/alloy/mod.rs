//! The results of an Alloy model's commands, as text and as JSON.

mod command;
mod json;
mod solution;
mod trace;

pub use command::command_text;
pub use json::{add_result, details, solution_json};
pub use solution::solution_text;
pub(super) use trace::arrivals;

use crate::alloy::model::CommandKind;
use crate::record::CommandHeading;
use crate::source::Sources;

/// The command's keyword, and what it finds.
fn words(kind: CommandKind) -> (&'static str, &'static str) {
    match kind {
        CommandKind::Run => ("run", "instance"),
        CommandKind::Check => ("check", "counterexample"),
    }
}

fn name(heading: &CommandHeading) -> String {
    format!("{} {}", words(heading.kind).0, heading.label)
}

fn place_and_name(heading: &CommandHeading, sources: &Sources) -> String {
    let place = heading.place.map_or(heading.file.clone(), |it| sources.locate(it).to_string());
    format!("{place}: {}", name(heading))
}
