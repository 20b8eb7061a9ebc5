//! The library's face: checks files from Rust, as a thin client of `checking`.

mod results;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use results::{Checked, Record, Report, Verdict};

use crate::budget::Cancel;
use crate::checking::{Advising, Extent, Input, Run, Settings, paths};
use crate::record::{InputError, RunKey, Status};
use crate::report::prose::Prose;
use results::{Collector, Verdicts};

/// Checks ACL2 or ACL2s source, as `pythia check` does, and prints nothing.
///
/// By default each conjecture has one second on all cores, and no bound on its inputs.
#[derive(Clone, Debug)]
#[must_use]
pub struct Checker {
    settings: Settings,
    explains: bool,
}

/// Source that cannot be read or parsed. The message has the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Default for Checker {
    fn default() -> Checker {
        let extent = Extent { timeout: Some(Duration::from_secs(1)), ..Extent::default() };
        let settings = Settings { extent, advising: Advising::Repairs, ..Settings::default() };
        Checker { settings, explains: false }
    }
}

impl Checker {
    /// One with the default settings.
    pub fn new() -> Checker {
        Checker::default()
    }

    /// Limits each conjecture to this time, and lifts the limit on units.
    pub fn timeout(mut self, time: Duration) -> Checker {
        // In the settings, zero means no limit.
        self.settings.extent.timeout = Some(time.max(Duration::from_nanos(1)));
        self.settings.extent.rlimit = None;
        self
    }

    /// Limits each conjecture to these resource units, and turns the clock off. The verdict is then
    /// the same on every machine.
    pub fn rlimit(mut self, units: u64) -> Checker {
        (self.settings.extent.timeout, self.settings.extent.rlimit) = (None, Some(units));
        self
    }

    /// Allows at most this many conses in each variable's value, and ends once that is covered.
    pub fn scope(mut self, conses: u16) -> Checker {
        self.settings.extent.scope = vec![(None, conses.into())];
        self
    }

    /// Allows only integers of this many bits in the inputs; at least 1.
    pub fn bitwidth(mut self, bits: u8) -> Checker {
        self.settings.extent.bitwidth = Some(bits.max(1).into());
        self
    }

    /// Seeds the search's random choices.
    pub fn seed(mut self, seed: u64) -> Checker {
        self.settings.extent.seed = seed;
        self
    }

    /// Uses this many cores; 0 for all.
    pub fn jobs(mut self, cores: usize) -> Checker {
        self.settings.jobs = NonZeroUsize::new(cores);
        self
    }

    /// Finds up to this many different counterexamples; 0 for all.
    pub fn count(mut self, most: usize) -> Checker {
        self.settings.further_counterexamples = most.wrapping_sub(1);
        self
    }

    /// Checks just this conjecture, or the one on this line. Repeatable.
    pub fn only(mut self, name: &str) -> Checker {
        self.settings.only.push(name.to_owned());
        self
    }

    /// Loads this file's definitions first. Repeatable.
    pub fn load(mut self, path: impl Into<PathBuf>) -> Checker {
        self.settings.loading.load.push(path.into());
        self
    }

    /// Sets the folder of `:dir :system`.
    pub fn system_books(mut self, folder: impl Into<PathBuf>) -> Checker {
        self.settings.loading.system_books = Some(folder.into());
        self
    }

    /// Checks this file's conjectures and tests on each file's definitions, in place of its own.
    pub fn against(mut self, course: impl Into<PathBuf>) -> Checker {
        self.settings.against = Some(course.into());
        self
    }

    /// Whether to look for inputs on which guard verification must fail.
    pub fn guards(mut self, audits: bool) -> Checker {
        self.settings.guards = audits;
        self
    }

    /// Whether to look for inputs on which a function loops, or its measure does not decrease.
    pub fn termination(mut self, audits: bool) -> Checker {
        self.settings.termination = audits;
        self
    }

    /// Whether to say which conjuncts and cases of each conjecture are false.
    pub fn isolate(mut self, isolates: bool) -> Checker {
        self.settings.isolate = isolates;
        self
    }

    /// Whether an unknown conjecture makes the status incomplete.
    pub fn strict(mut self, is_strict: bool) -> Checker {
        self.settings.strict = is_strict;
        self
    }

    /// Whether a [`Report`] suggests repairs, as it does by default.
    pub fn repairs(mut self, suggests: bool) -> Checker {
        self.settings.advising = if suggests { Advising::Repairs } else { Advising::Explanations };
        self
    }

    /// Whether a record's text has all that `--explain` shows.
    pub fn explain(mut self, in_full: bool) -> Checker {
        self.explains = in_full;
        self
    }

    /// The verdict on each conjecture of `source`, in order.
    pub fn check_str(&self, source: &str) -> Result<Vec<Checked>, Error> {
        self.verdicts(text_input(source))
    }

    /// The verdict on each conjecture of a file, in order. It may include books.
    pub fn check_file(&self, path: impl AsRef<Path>) -> Result<Vec<Checked>, Error> {
        self.verdicts(Input::named(path.as_ref()))
    }

    /// All that becomes of `source`: its conjectures with their advice, its tests, audits and errors.
    pub fn report_str(&self, source: &str) -> Report {
        self.report(&[], &[text_input(source)], Vec::new())
    }

    /// Likewise for a file, or for the files in a folder.
    pub fn report_file(&self, path: impl AsRef<Path>) -> Report {
        let named = [path.as_ref().to_owned()];
        let (inputs, faults) = paths::expand(&named, &self.settings);
        self.report(&named, &inputs, faults)
    }

    fn verdicts(&self, input: Input) -> Result<Vec<Checked>, Error> {
        let settings = Settings {
            only_conjectures: true,
            advising: Advising::Nothing,
            ..self.settings.clone()
        };
        let (mut sink, inputs) = (Verdicts::default(), [Input { may_be_idle: true, ..input }]);
        // The sink keeps the fault that ended the run.
        _ = Run::new(&settings, Cancel::default(), &mut sink).check(&inputs, Vec::new());
        sink.fault.map_or(Ok(sink.checked), |fault| Err(Error(fault)))
    }

    fn report(&self, named: &[PathBuf], inputs: &[Input], faults: Vec<InputError>) -> Report {
        let (prose, origin) =
            (Prose::new(Vec::new(), self.explains, false), RunKey::of(&self.settings, named));
        let mut sink = Collector { records: Vec::new(), prose, origin };
        let checked = Run::new(&self.settings, Cancel::default(), &mut sink).check(inputs, faults);
        Report { status: checked.unwrap_or(Status::BadInput), records: sink.records }
    }
}

fn text_input(source: &str) -> Input {
    Input { text: Some(source.into()), ..Input::named("<source>".as_ref()) }
}
