//! The conjectures of some files, translated ahead of any search.

use std::path::PathBuf;

use super::arguments::{Extent, Loading};
use super::check::agenda::{Selection, Subject, tasks};
use super::{Console, Fatal, Status, input};
use crate::logic::Conjecture;
use crate::report::Label;

pub struct Problem {
    pub label: Label,
    pub conjecture: Conjecture,
}

/// Those that `only` picks. One that is unsupported is reported, and left out.
pub fn gather(
    files: &[PathBuf],
    only: &[String],
    loading: &Loading,
    extent: &Extent,
    console: &mut Console,
) -> Result<Vec<Problem>, Fatal> {
    let (mut problems, mut selection) = (Vec::new(), Selection::new(only));
    for path in files {
        let Some(mut loader) = input::loader(loading, console) else { continue };
        let Some(loaded) = input::load(&mut loader, path, console) else { continue };
        let world = loader.world().clone();
        for task in tasks(&loaded, Vec::new(), &world.sources) {
            let Subject::Claim(claim) = task.subject else { continue };
            if !selection.picks(&task) {
                continue;
            }
            let label = Label {
                name: task.name,
                location: task.location,
                repeat: task.repeat,
                submission: None,
            };
            match loader.conjecture(claim) {
                Ok(conjecture) => problems.push(Problem { label, conjecture }),
                Err(fault) => {
                    console.remark(&format_args!(
                        "warning: {}",
                        label.unsupported(&fault, &world.sources)
                    ));
                    console.note_status(Status::Incomplete);
                }
            }
        }
    }
    let variables: Vec<_> =
        problems.iter().flat_map(|it| it.conjecture.variables.clone()).collect();
    match selection.unmatched() {
        Some(name) => Err(Fatal::Usage(format!("`--only {name}` matches no conjecture"))),
        None if problems.is_empty() => {
            Err(Fatal::Usage("there is no conjecture to search".to_owned()))
        }
        None if let Some(name) = extent.stray_variable(&variables) => Err(Fatal::Usage(format!(
            "`--scope` names {name}, which no conjecture has as a variable"
        ))),
        None => Ok(problems),
    }
}
