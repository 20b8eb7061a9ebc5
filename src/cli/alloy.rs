//! `pythia alloy`, and the model of `pythia check --model`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use itertools::Itertools;

use super::arguments::{Format, seconds, solver};
use super::emit::{FileNames, INSTANCE};
use super::pictures::PictureFiles;
use super::{Console, Fatal, Status};
use crate::alloy::model::{CommandKind, Model};
use crate::alloy::translate::{AlloyFailure, AlloySettings};
use crate::alloy::{self, Solution};
use crate::budget::Meter;
use crate::checking::Extent;
use crate::circuit::Backend;
use crate::relational::{FinderOptions, Overflow};
use crate::report::Severity;
use crate::report::alloy::{Outcome, solution_json, solution_text};
use crate::report::picture::Graph;
use crate::source::{Sources, files};

#[derive(Debug, Args)]
pub struct Alloy {
    /// An Alloy model; `-` is standard input
    #[arg(value_name = "FILE.als")]
    file: PathBuf,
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
    /// Accept calls written `p(x)`
    #[arg(long)]
    legacy: bool,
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

pub fn run(arguments: &Alloy, console: &mut Console) -> Result<(), Fatal> {
    let Some(loaded) = load(&arguments.file, arguments.legacy, console) else { return Ok(()) };
    let commands = &loaded.model.commands;
    let is_chosen = |&index: &usize| {
        let is_named = |name: &String| name.parse() == Ok(index) || commands[index].label == *name;
        arguments.command.as_ref().is_none_or(is_named)
    };
    let chosen = (0..commands.len()).filter(is_chosen).collect_vec();
    if let (Some(name), []) = (&arguments.command, &chosen[..]) {
        let all = commands.iter().enumerate().map(|(index, c)| format!("{index} {}", c.label));
        let all = all.format(", ");
        return Err(Fatal::Usage(format!("`--command {name}` matches none of: {all}")));
    }
    let mut files = FileNames::default();
    let ([dot, svg], xml) = (arguments.pictures.wanted(), (&arguments.emit_instances, INSTANCE));
    files.check(chosen.iter().map(|index| &*commands[*index].label), &[xml, dot, svg])?;
    for index in chosen {
        run_command(arguments, &loaded, index, &mut files, console)?;
        if console.interrupt().is_raised() {
            break;
        }
    }
    Ok(())
}

fn run_command(
    arguments: &Alloy,
    LoadedModel { model, sources }: &LoadedModel,
    index: usize,
    files: &mut FileNames,
    console: &mut Console,
) -> Result<(), Fatal> {
    let &Alloy { count, symmetry: symmetry_breaking, seed, solver: backend, format, .. } =
        arguments;
    let overflow = if arguments.forbid_overflow { Overflow::Forbid } else { Overflow::Allow };
    let settings = AlloySettings { overflow, symmetry_breaking, seed, backend };
    let (command, is_counted, mut found) = (&model.commands[index], count != 1, Vec::new());
    let mut deliver = |number: usize, solution: Solution| {
        match format {
            Format::Json => found.push(solution_json(&solution)),
            Format::Text => {
                let number = is_counted.then_some(number);
                console.result(&solution_text(command, number, &solution, sources))?;
            }
        }
        arguments
            .pictures
            .write(files, &command.label, || Graph::of_instance(&solution.instance))?;
        let Some(folder) = &arguments.emit_instances else { return Ok(()) };
        files.write(folder, &command.label, INSTANCE, &solution.instance.xml()).map(drop)
    };
    let extent =
        Extent { timeout: Some(arguments.timeout), rlimit: arguments.rlimit, ..Extent::default() };
    let (started, meter) =
        (Instant::now(), Meter::new(extent.limits(None, console.watched_interrupt())));
    let (mut solutions, mut delivered) = (0, Ok(()));
    let ran = alloy::run(model, command, settings, &meter, &mut |solution| {
        solutions += 1;
        delivered = deliver(solutions, solution);
        let is_done = delivered.is_err() || solutions == count;
        if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    delivered?;
    let (failure, time) = (ran.err(), started.elapsed());
    let outcome =
        Outcome { index, command, solutions, is_counted, failure, time, units: meter.spent() };
    if let Some(AlloyFailure::Refused(fault)) = &outcome.failure {
        console.diagnostic(fault, Severity::Error, sources);
    }
    match format {
        Format::Json => console.json(&outcome.json(&found, sources))?,
        Format::Text => outcome.text(sources).map_or(Ok(()), |text| console.result(&text))?,
    }
    let is_refuted = command.kind == CommandKind::Check && solutions > 0;
    if outcome.is_unexpected().unwrap_or(is_refuted) {
        console.note_status(Status::Found);
    } else if outcome.failure.is_some() {
        console.note_status(Status::Incomplete);
    }
    Ok(())
}
