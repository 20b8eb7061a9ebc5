//! `pythia summary`: combines the JSON lines of several runs.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::arguments::Format;
use super::output::{self, Kind};
use super::{Console, Fatal, Status};
use crate::report::ledger::{Entry, Ledger};
use crate::report::summary::Outcome;
use crate::report::{junit, printable};
use crate::source::files;

const MAX_SHARDS_NAMED: usize = 20;

#[derive(Debug, Args)]
pub struct Summarise {
    /// Files written by `pythia check --format json`; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml", value_parser = junit_path)]
    junit: Option<PathBuf>,
    /// Exit with status 3 on `unknown` as well
    #[arg(long)]
    strict: bool,
    #[arg(long, default_value = "text")]
    format: Format,
}

/// Insists on the extension, so that `--junit a.lisp b.lisp` is not taken to name an output.
pub fn junit_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_xml = Path::new(text).extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"));
    is_xml.then(|| text.into()).ok_or("expected a file name that ends in .xml")
}

pub fn run(arguments: &Summarise, console: &mut Console) -> Result<(), Fatal> {
    arguments.files.iter().for_each(|path| files::note_argument(path));
    arguments.junit.iter().try_for_each(|path| output::check(path, Kind::Junit))?;
    let mut ledger = Ledger::default();
    for path in &arguments.files {
        if let Err(cause) = read(path, &mut ledger, console) {
            console.error(&format_args!("cannot read {}: {cause}", path.display()));
        }
    }
    let silent = ledger.silent_shards().take(MAX_SHARDS_NAMED).join(", ");
    if !silent.is_empty() {
        console.remark(&format_args!("warning: no line comes from shard {silent}"));
    }
    if ledger.entries().next().is_none() {
        return Err(Fatal::Usage("there are no results to summarise".to_owned()));
    }
    let mut found = Vec::new();
    for entry in ledger.entries() {
        let status = match entry.outcome() {
            Outcome::False | Outcome::FailedTest | Outcome::Fault => Status::Found,
            Outcome::Unknown if arguments.strict || entry.was_interrupted() => Status::Incomplete,
            Outcome::Unsupported => Status::Incomplete,
            _ => Status::Clean,
        };
        console.note_status(status);
        found.extend((status == Status::Found).then(|| printable(&entry.gist()) + "\n"));
    }
    let (summary, gap) = (ledger.summary(), if found.is_empty() { "" } else { "\n" });
    let shown = match arguments.format {
        Format::Text => console.result(&format_args!("{}{gap}{}", found.concat(), summary.table())),
        Format::Json => console.json(&summary.json()),
    };
    // The file is wanted even if the reader of the table is gone.
    if let Some(path) = &arguments.junit {
        output::write(path, Kind::Junit, junit::document(&ledger))?;
    }
    Ok(shown?)
}

/// Stops at the first line that is no result, since the file is then most likely something else.
fn read(path: &Path, ledger: &mut Ledger, console: &mut Console) -> io::Result<()> {
    let mut reader: Box<dyn BufRead> = match path == Path::new("-") {
        true => Box::new(io::stdin().lock()),
        false => Box::new(BufReader::new(File::open(path)?)),
    };
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        if reader.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        let place = format!("{}:{number}", path.display());
        let cause = match serde_json::from_slice::<Entry>(line) {
            _ if line.is_empty() => continue,
            Ok(entry) if entry.verdict.is_some() || entry.finding.is_some() => {
                ledger.add(entry);
                continue;
            }
            // A run that is killed may stop within a line.
            Err(fault) if fault.is_eof() && !bytes.ends_with(b"\n") => {
                console.remark(&format_args!("warning: {place}: the last line is cut off"));
                console.note_status(Status::Incomplete);
                break;
            }
            Ok(_) => "it has neither `verdict` nor `finding`".to_owned(),
            Err(fault) => fault.to_string().replace(" at line 1 ", " at "),
        };
        console.error(&format_args!(
            "{place}: this is no line of `pythia check --format json`: {cause}"
        ));
        break;
    }
    Ok(())
}
