//! The flags of `pythia check`, and the settings that they make.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::checking::{Advising, Settings};
use crate::cli::acl2::Through;
use crate::cli::arguments::{ExtentFlags, Format, LoadingFlags, MemoryFlag, Output};
use crate::cli::pictures::page_path;
use crate::cli::summary::junit_path;
use crate::record::Shard;
use crate::search::Engine;

#[derive(Debug, Args)]
pub struct Check {
    /// Files of ACL2 or ACL2s events, or folders of them; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Check just this conjecture, or the one on this line; repeatable
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Find up to N different counterexamples; 0 for all
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub count: usize,
    /// Draw VAR from TERM, whose own variables are searched in its place; repeatable
    #[arg(long, value_name = "VAR=TERM", value_parser = drawing, conflicts_with_all = ["model", "isolate", "acl2"])]
    with: Vec<(String, String)>,
    /// Also look for inputs on which guard verification must fail
    #[arg(long)]
    pub guards: bool,
    /// Also look for inputs on which a function loops, or its measure does not decrease
    #[arg(long)]
    pub termination: bool,
    /// Check this file's conjectures and tests on each FILE's definitions, in place of its own
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    /// Check again whenever a file is saved
    #[arg(long)]
    pub watch: bool,
    /// Exit with status 3 on `unknown` as well
    #[arg(long)]
    pub strict: bool,
    /// Also show the calls that lead to the mistake, and a form that replays the failure in ACL2
    #[arg(long)]
    pub explain: bool,
    /// Also say which conjuncts and cases of each conjecture are false
    #[arg(long, conflicts_with = "model")]
    pub isolate: bool,
    /// Do not look for the mistake, or for repairs
    #[arg(long)]
    pub no_repair: bool,
    /// Print the first mends of definitions as a patch for `git apply`, and the results on standard error
    #[arg(long, conflicts_with_all = ["no_repair", "format", "watch", "acl2"])]
    pub fix: bool,
    /// Write the results as one self-contained web page
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    pub report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml", value_parser = junit_path)]
    pub junit: Option<PathBuf>,
    /// Write the marks of one submission as Gradescope's results file
    #[arg(long, value_name = "FILE.json", requires = "against", conflicts_with_all = ["shard", "only"])]
    pub gradescope: Option<PathBuf>,
    /// Do only the Ith of N disjoint parts of the work, counting from 1
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Answer the ACL2 book in this file, up to the first false conjecture, and print no results
    #[arg(long, value_name = "FILE", hide = true)]
    pub answer: Option<PathBuf>,
    /// Which tactics to use
    #[arg(long, default_value = "auto")]
    pub engine: Engine,
    /// What chooses the tactics: `learned` (the default), `rounds`, `random`, a saved FILE.json, or
    /// a command with its arguments
    #[arg(long, value_name = "POLICY", conflicts_with = "model")]
    pub policy: Option<String>,
    /// Cores to use [default: all]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    memory: MemoryFlag,
    /// An Alloy model of cons trees, for `--pred`
    #[arg(long, value_name = "FILE.als", requires = "pred")]
    pub model: Option<PathBuf>,
    /// Draw VAR from the instances of this predicate of the model; repeatable
    #[arg(long, value_name = "VAR=PRED", value_parser = assignment, requires = "model")]
    pub pred: Vec<(String, String)>,
    #[command(flatten)]
    pub through: Through,
    #[command(flatten)]
    pub loading: LoadingFlags,
    #[command(flatten)]
    pub extent: ExtentFlags,
    #[command(flatten)]
    pub output: Output,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let parts =
        text.rsplit_once('=').filter(|(variable, name)| !variable.is_empty() && !name.is_empty());
    parts.map(|(variable, name)| (variable.into(), name.into())).ok_or("expected VAR=PRED")
}

fn drawing(text: &str) -> Result<(String, String), &'static str> {
    let parts =
        text.split_once('=').map(|(variable, term)| (variable.trim().to_owned(), term.to_owned()));
    parts
        .filter(|(variable, term)| !variable.is_empty() && !term.trim().is_empty())
        .ok_or("expected VAR=TERM")
}

impl Check {
    pub fn settings(&self) -> Settings {
        let Check { shard, guards, termination, strict, isolate, engine, jobs, .. } = *self;
        // Of the advice on a counterexample, a JSON line holds only the repairs.
        let is_read = self.output.format == Format::Text || self.report.is_some();
        Settings {
            only: self.only.clone(),
            with: self.with.clone(),
            against: self.against.clone(),
            only_conjectures: false,
            has_checkpoints: self.answer.is_some(),
            further_counterexamples: self.count.wrapping_sub(1),
            advising: match (self.no_repair, is_read) {
                (false, _) => Advising::Repairs,
                (true, true) => Advising::Explanations,
                (true, false) => Advising::Nothing,
            },
            megabytes: Some(self.memory.megabytes()),
            loading: self.loading.settings(),
            extent: self.extent.settings(),
            shard,
            guards,
            termination,
            strict,
            isolate,
            engine,
            jobs,
        }
    }
}
