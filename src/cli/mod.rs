//! The command line. Nothing else in the crate prints or exits.

mod acl2;
mod alloy;
mod arguments;
mod check;
mod console;
mod drawing;
mod emit;
mod env;
mod eval;
#[cfg(any(test, fuzzing))]
#[allow(missing_docs)]
pub mod fuzzing;
mod input;
mod instances;
mod manual;
mod measure;
mod output;
mod pictures;
mod policy;
mod problems;
mod summary;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};
use console::Console;

/// How a run went. Of several, the greatest is the exit status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Clean,
    /// Something was unsupported, or left open where the user asked for an answer.
    Incomplete,
    Found,
    BadInput,
}

/// A fault that ends the run.
#[derive(Debug, thiserror::Error)]
enum Fatal {
    #[error("{0}")]
    Usage(String),
    #[error("cannot write {path}: {1}", path = .0.display())]
    File(PathBuf, #[source] io::Error),
    #[error("cannot write the results: {0}")]
    Output(#[from] io::Error),
}

/// Runs the `pythia` program on this process's arguments.
pub fn run() -> ExitCode {
    let mut console = Console::new();
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(answer) => {
            if answer.use_stderr() {
                console.note_status(Status::BadInput);
            }
            return conclude(answer.print().map_err(Fatal::Output), &mut console);
        }
    };
    let ran = match &arguments.command {
        Command::Check(arguments) => check::run(arguments, &mut console),
        Command::Alloy(arguments) => alloy::run(arguments, &mut console),
        Command::Summary(arguments) => summary::run(arguments, &mut console),
        Command::InstallBook(arguments) => acl2::install::run(arguments, &mut console),
        Command::Completions { shell } => manual::completions(*shell),
        Command::Man => manual::man(),
        Command::Measure(arguments) => measure::run(arguments, &mut console),
        Command::Env(arguments) => env::run(arguments, &mut console),
        Command::Eval(arguments) => eval::run(arguments, &mut console),
        Command::Instances(arguments) => instances::run(arguments, &mut console),
    };
    conclude(ran, &mut console)
}

fn conclude(ran: Result<(), Fatal>, console: &mut Console) -> ExitCode {
    match ran {
        // The reader has had enough, as `head` does. A shell gives this status for SIGPIPE.
        Err(Fatal::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::from(141);
        }
        Err(fatal) => console.error(&fatal),
        Ok(()) => {}
    }
    ExitCode::from(match console.status() {
        Status::Clean if !console.interrupt().is_raised() => 0,
        Status::Clean | Status::Incomplete => 3,
        Status::Found => 1,
        Status::BadInput => 2,
    })
}
