//! `pythia measure`.

mod seeds;

use std::num::{NonZeroU16, NonZeroUsize};
use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::{ExtentFlags, Format, LoadingFlags};
use super::output::{self, Kind};
use super::pictures::page_path;
use super::{Console, Fatal, Status};
use crate::report::spread::Study;
use crate::search::Engine;
use crate::source::files;
use crate::spread::{Survey, Thresholds};

#[derive(Debug, Args)]
pub struct Measure {
    /// Files of ACL2 or ACL2s events, or one saved run, RUN.json, to show again
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Measure just this conjecture, or the one on this line; repeatable
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// How many seeds to run, from --seed on
    #[arg(long, value_name = "N", default_value = "10")]
    seeds: NonZeroU16,
    /// Also measure each conjunct and case, assuming the earlier ones
    #[arg(long)]
    isolate: bool,
    /// Warn if finding a counterexample has a wider span
    #[arg(long, value_name = "RATIO", default_value_t = 10.0, value_parser = ratio)]
    find_span: f64,
    /// Warn if covering the scope has a wider span
    #[arg(long, value_name = "RATIO", default_value_t = 1.1, value_parser = ratio)]
    cover_span: f64,
    /// Warn of no span whose runs all cost fewer units
    #[arg(long, value_name = "UNITS", default_value_t = 100_000)]
    floor: u64,
    /// Exit with status 1 if there is a warning about a conjecture
    #[arg(long)]
    strict: bool,
    /// Save the run, to show or compare it later
    #[arg(long, value_name = "RUN.json", value_parser = saved_path)]
    save: Option<PathBuf>,
    /// Compare with this saved run
    #[arg(long, value_name = "RUN.json")]
    compare: Option<PathBuf>,
    /// Plot each distribution on one self-contained web page
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    report: Option<PathBuf>,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Which tactics to use
    #[arg(long, default_value = "auto")]
    engine: Engine,
    /// What chooses the tactics, as for `check`
    #[arg(long, value_name = "POLICY")]
    policy: Option<String>,
    /// Runs at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    loading: LoadingFlags,
    #[command(flatten)]
    extent: ExtentFlags,
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| *it >= 1.0).ok_or("expected a ratio of 1 or more")
}

fn is_saved(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
}

/// Insists on the extension, so that `--save a.lisp b.lisp` is not taken to name an output.
fn saved_path(text: &str) -> Result<PathBuf, &'static str> {
    is_saved(text.as_ref()).then(|| text.into()).ok_or("expected a file name that ends in .json")
}

pub fn run(arguments: &Measure, console: &mut Console) -> Result<(), Fatal> {
    let inputs = arguments.files.iter().chain(&arguments.compare).chain(&arguments.loading.load);
    inputs.for_each(|path| files::note_argument(path));
    arguments.save.iter().try_for_each(|path| output::check(path, Kind::SavedRun))?;
    arguments.report.iter().try_for_each(|path| output::check(path, Kind::Page))?;
    let earlier = arguments.compare.as_deref().map(read).transpose()?;
    let survey = match &arguments.files[..] {
        [path] if is_saved(path) && arguments.only.is_empty() => read(path)?,
        [path] if is_saved(path) => {
            return Err(Fatal::Usage("`--only` does not apply to a saved run".to_owned()));
        }
        paths if paths.iter().any(|path| is_saved(path)) => {
            let cause = "a saved run must be the only FILE; name a second one with `--compare`";
            return Err(Fatal::Usage(cause.to_owned()));
        }
        _ => seeds::survey(arguments, console)?,
    };
    if let Some(earlier) = earlier.as_ref().filter(|it| it.settings.flags != survey.settings.flags)
    {
        let flags = crate::source::printable(&earlier.settings.flags);
        console.remark(&format_args!("warning: the earlier run had other flags: {flags}"));
    }
    let Measure { find_span, cover_span, floor, .. } = *arguments;
    let thresholds = Thresholds { finding: find_span, covering: cover_span, floor };
    let study = Study { survey: &survey, earlier: earlier.as_ref(), thresholds };
    // The files first: a run takes long, and the reader of the tables may be gone.
    let saved = arguments.save.iter().try_for_each(|path| {
        let json = serde_json::to_string(&survey).map_err(std::io::Error::from)?;
        output::write(path, Kind::SavedRun, json + "\n")
    });
    let plotted =
        arguments.report.iter().try_for_each(|path| output::write(path, Kind::Page, study.html()));
    let shown = match arguments.format {
        Format::Text => console.result(&study.text()),
        Format::Json => study.json().iter().try_for_each(|line| console.json(line)),
    };
    let mut all = survey.conjectures.iter();
    if arguments.strict && all.any(|it| !it.runs.warnings(&thresholds).is_empty()) {
        console.note_status(Status::Found);
    }
    saved.and(plotted)?;
    Ok(shown?)
}

fn read(path: &Path) -> Result<Survey, Fatal> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Fatal::Usage(format!("cannot read {}: {cause}", path.display()))
    };
    Survey::read(&files::read(path).map_err(|it| refuse(&it))?).map_err(|it| refuse(&it))
}
