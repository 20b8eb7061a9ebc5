//! The conjectures of some files, translated ahead of any search.

use std::path::PathBuf;

use super::arguments::LoadingFlags;
use super::{Console, Fatal, Status, input};
use crate::checking::Extent;
use crate::checking::agenda::{Selection, Work, tasks};
use crate::logic::Conjecture;
use crate::record::Label;
use crate::source::printable;

pub struct Problem {
    pub label: Label,
    pub conjecture: Conjecture,
}

/// Those that `only` picks. One that is unsupported is reported, and left out.
pub fn gather(
    files: &[PathBuf],
    only: &[String],
    loading: &LoadingFlags,
    extent: &Extent,
    console: &mut Console,
) -> Result<Vec<Problem>, Fatal> {
    let (mut problems, mut selection) = (Vec::new(), Selection::new(only));
    for path in files {
        let Some(mut loader) = input::loader(loading, console) else { continue };
        let Some(loaded) = input::load(&mut loader, path, console) else { continue };
        let (world, seeds) = (loader.world().clone(), loader.seeds(&loaded));
        for task in tasks(&loaded, Vec::new(), &world.sources) {
            let Work::Claim(claim) = task.work else { continue };
            if !selection.picks(&task) {
                continue;
            }
            let label = task.label(None);
            match loader.conjecture(claim).and_then(|it| loader.hinted(it, claim, &seeds, &[])) {
                Ok(conjecture) => problems.push(Problem { label, conjecture }),
                Err(fault) => {
                    let cause =
                        format!("{label} is unsupported: {}", fault.summary(&world.sources));
                    console.remark(&format_args!("warning: {}", printable(&cause)));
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
