//! `pythia alloy`, and the model of `pythia check --model`.

mod outputs;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::arguments::{Format, seconds, solver};
use super::pictures::PictureFiles;
use super::summary::junit_path;
use super::{Console, Fatal, Status};
use crate::alloy;
use crate::alloy::model::Model;
use crate::alloy::translate::AlloySettings;
use crate::checking::alloy::{ModelSettings, load_all};
use crate::checking::{self, Extent, Settings};
use crate::circuit::Backend;
use crate::relational::{FinderOptions, Overflow};
use crate::report::Severity;
use crate::source::{Sources, files};
use outputs::ModelOutputs;

#[derive(Debug, Args)]
pub struct Alloy {
    /// Alloy models, as .als or in Markdown, or folders of them; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run just the command with this index, counted from 0, or this label
    #[arg(long, value_name = "INDEX-OR-LABEL")]
    command: Option<String>,
    /// Find up to N instances of each command; 0 for all
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: usize,
    /// Whether to skip most instances that only rename another's atoms: on or off
    #[arg(long, value_name = "on|off", default_value = "on", value_parser = symmetry)]
    symmetry: usize,
    /// Accept no instance that depends on integer overflow
    #[arg(long)]
    forbid_overflow: bool,
    /// Accept older Alloy: calls written `p(x)`, and names such as `s'` and `after`
    #[arg(long)]
    legacy: bool,
    /// Let a function call itself this deep; a deeper call is false, 0 or empty
    #[arg(long, value_name = "DEPTH")]
    recursion: Option<u8>,
    /// Show the value of an expression in each instance, and in each state of a trace; repeatable
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    eval: Vec<String>,
    /// Do not look for the reason when nothing is found
    #[arg(long, conflicts_with = "strict")]
    no_explain: bool,
    /// Exit with status 3 if the facts have no instance, or a `run` without `expect` has none
    #[arg(long)]
    strict: bool,
    /// Cores to use [default: all]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Seconds for each command; 0 for no limit
    #[arg(long, value_name = "S", default_value = "0", value_parser = seconds)]
    timeout: Duration,
    /// Resource units for each command
    #[arg(long, value_name = "N")]
    rlimit: Option<u64>,
    /// Seed of the solver's choices; with 0, instances lean towards few tuples
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The SAT solver: varisat, or cadical if built with that feature
    #[arg(long, value_name = "NAME", default_value = "varisat", value_parser = solver)]
    solver: Backend,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml", value_parser = junit_path)]
    junit: Option<PathBuf>,
    /// Write each instance as LABEL.xml, which the Alloy Analyzer's visualiser opens
    #[arg(long, value_name = "DIR")]
    emit_instances: Option<PathBuf>,
    #[command(flatten)]
    pictures: PictureFiles,
}

fn symmetry(text: &str) -> Result<usize, &'static str> {
    match text {
        "on" => Ok(FinderOptions::default().symmetry_breaking),
        "off" => Ok(0),
        _ => text.parse().map_err(|_| "expected on or off"),
    }
}

/// A model with the files that its places are in.
pub struct LoadedModel {
    pub model: Model,
    pub sources: Sources,
}

/// `None` if the model cannot be used, which is then reported.
pub fn load(path: &Path, legacy: bool, console: &mut Console) -> Option<LoadedModel> {
    let bytes = files::read_argument(path);
    let name = path.display().to_string();
    let bytes = bytes.map_err(|e| console.error(&format_args!("cannot read {name}: {e}"))).ok()?;
    let sources = Sources::default();
    match alloy::load(sources.add(&name, bytes), path.parent(), &sources, legacy) {
        Ok(model) => Some(LoadedModel { model, sources }),
        Err(fault) => {
            console.diagnostic(&fault, Severity::Error, &sources);
            console.note_status(Status::BadInput);
            None
        }
    }
}

impl Alloy {
    fn settings(&self) -> ModelSettings {
        let Alloy {
            count, symmetry: symmetry_breaking, seed, solver: backend, legacy, strict, ..
        } = *self;
        let overflow = if self.forbid_overflow { Overflow::Forbid } else { Overflow::Allow };
        let recursion = self.recursion.map(usize::from);
        ModelSettings {
            command: self.command.clone(),
            count,
            legacy,
            queries: self.eval.clone(),
            explains: !self.no_explain,
            strict,
            cores: Settings { jobs: self.jobs, ..Settings::default() }.cores(),
            extent: Extent {
                timeout: Some(self.timeout),
                rlimit: self.rlimit,
                ..Extent::default()
            },
            solving: AlloySettings { overflow, symmetry_breaking, seed, backend, recursion },
        }
    }
}

pub fn run(arguments: &Alloy, console: &mut Console) -> Result<(), Fatal> {
    let settings = arguments.settings();
    let models = load_all(&arguments.files, &settings)?;
    let mut outputs = ModelOutputs::new(arguments, console, settings.run_key(&arguments.files));
    outputs.check(&models)?;
    let status =
        checking::alloy::run(&models, &settings, console.watched_interrupt(), &mut outputs)?;
    console.note_status(status);
    Ok(())
}
