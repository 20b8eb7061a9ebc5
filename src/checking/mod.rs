//! What it means to check files: the settings, the agenda and the budgets.
//!
//! It prints nothing and decides no format. Each task ends in a record, which goes to a [`Sink`].

mod advice;
pub mod agenda;
pub mod alloy;
mod audit;
mod cache;
mod conjecture;
mod deepening;
mod doublecheck;
mod drawing;
mod file;
mod isolate;
pub mod paths;
mod run;
mod settings;
pub mod weights;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use cache::Cache;
pub use deepening::Round;
pub use drawing::Drawer;
pub use paths::Input;
pub use run::Run;
pub use settings::{Advising, DEFAULT_MEGABYTES, Extent, Loading, Settings, is_named};

use crate::load::{Loaded, Loader};
use crate::record::{CheckedConjecture, Record};
use crate::search::{Findings, Goal};
use crate::source::{Diagnostic, Sources};

/// A fault that ends the run.
#[derive(Debug, thiserror::Error)]
pub enum Fatal {
    #[error("{0}")]
    Usage(String),
    #[error("cannot write {path}: {1}", path = .0.display())]
    File(PathBuf, #[source] io::Error),
    #[error("cannot write the results: {0}")]
    Output(#[from] io::Error),
}

/// Receives a run's records, in order. The other calls only tell of work in progress.
pub trait Sink {
    fn record(&mut self, record: &Record, sources: &Sources) -> Result<(), Fatal>;

    /// Something that the user should know, and that changes no outcome.
    fn warning(&mut self, _fault: &Diagnostic, _sources: &Sources) {}

    /// The conjectures of a file, before the first is searched.
    fn agenda(&mut self, _names: &[&str]) -> Result<(), Fatal> {
        Ok(())
    }

    fn progress(&mut self, _name: &str, _goal: &Goal, _so_far: &Findings, _time: Duration) {}

    /// The file has been loaded, so that from now on cancelling loses no book.
    fn loaded(&mut self, _loader: &Loader, _own: &Loaded) {}

    /// Only a run with a focus has rounds. One that is cancelled has no end.
    fn begin_round(&mut self, _round: Round) {}

    fn end_round(&mut self, _loader: &Loader, _own: &Loaded) {}

    /// A conjecture's record, before its advice is worked out.
    fn verdict(&mut self, _record: &CheckedConjecture, _sources: &Sources) -> Result<(), Fatal> {
        Ok(())
    }
}

/// Loads a file by other means than Pythia's own loader. The warnings of what it returns stand
/// for events that failed. `Ok(None)` if it was interrupted.
pub type Door<'a> = &'a dyn Fn(&mut Loader, &Path) -> Result<Option<Loaded>, String>;
