//! Runs the `pythia` binary as a user would.

pub mod editor;
pub mod site;

use std::fmt;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs in the project's folder, with `input` on standard input.
pub fn run(program: &str, arguments: &[&str], input: &[u8]) -> Run {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|e| panic!("cannot start {program}: {e}"));
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // A program that refuses its arguments never reads this.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Run::of(&output)
}

pub fn pythia_with(arguments: &[&str], input: &str) -> Run {
    run(env!("CARGO_BIN_EXE_pythia"), arguments, input.as_bytes())
}

/// `arguments` are split at spaces.
pub fn pythia(arguments: &str) -> Run {
    pythia_with(&arguments.split_whitespace().collect::<Vec<_>>(), "")
}

/// Checks `text` with the clock off, so that the result is the same on every machine. It looks
/// for no repairs unless `flags` say `--repair`.
pub fn check(text: &str, flags: &str) -> Run {
    let limit = if flags.contains("--rlimit") { "" } else { "--rlimit 500000" };
    let repair = if flags.contains("--repair") { "" } else { "--no-repair" };
    let flags = flags.replace("--repair", "");
    let arguments = format!("check - {limit} {repair} {flags}");
    pythia_with(&arguments.split_whitespace().collect::<Vec<_>>(), text)
}

/// The blocks of `language` in the guide.
pub fn guide_blocks(language: &str) -> Vec<&'static str> {
    let blocks = include_str!("../../docs/guide.md").split("```").skip(1).step_by(2);
    blocks.filter_map(|it| it.strip_prefix(language)?.strip_prefix('\n')).collect()
}

impl Run {
    pub fn of(output: &Output) -> Run {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().expect("killed by a signal");
        Run { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// The lines, but of records only verdicts, findings and Alloy commands.
    pub fn json(&self) -> Vec<Value> {
        let is_kept = |it: &Value| {
            it.get("record").is_none_or(|kind| kind == "command")
                || it.get("verdict").or(it.get("finding")).is_some()
        };
        self.records().into_iter().filter(is_kept).collect()
    }

    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.stdout)?;
        if !self.stderr.is_empty() {
            write!(f, "--- stderr\n{}", self.stderr)?;
        }
        write!(f, "--- exit {}", self.status)
    }
}
