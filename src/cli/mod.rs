//! The command line. Nothing else in the crate prints or exits.

mod acl2;
mod alloy;
mod arguments;
mod check;
mod console;
mod emit;
mod env;
mod eval;
#[cfg(any(test, fuzzing))]
#[allow(missing_docs)]
pub mod fuzzing;
mod input;
mod instances;
mod lsp;
mod manual;
mod measure;
mod output;
mod pictures;
mod platform;
mod policy;
mod problems;
mod summary;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use crate::budget::MAIN_STACK;
use crate::checking::Fatal;
use crate::record::Status;
use arguments::{Arguments, Command};
use console::Console;

/// Runs the `pythia` program on this process's arguments.
pub fn run() -> ExitCode {
    // Windows gives a program an eighth of the stack that the others do.
    stacker::maybe_grow(MAIN_STACK / 2, MAIN_STACK, dispatch)
}

fn dispatch() -> ExitCode {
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
        Command::Lsp(arguments) => lsp::run(arguments, &mut console),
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
    if console.interrupt().is_raised() {
        console.note_status(Status::Incomplete);
    }
    u8::from(console.status()).into()
}
