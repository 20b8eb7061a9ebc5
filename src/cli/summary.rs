//! `pythia summary`: combines the JSON lines of several runs.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::arguments::Format;
use super::output::{self, Kind};
use super::{Console, Fatal, Status};
use crate::record::{Entry, Ledger, Outcome, RecordKind};
use crate::report::{junit, summary};
use crate::source::{files, printable};

#[derive(Debug, Args)]
pub struct Summarise {
    /// Files written by `pythia check` or `pythia alloy` with `--format json`; `-` is standard input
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
        if let Err(cause) = read(path, arguments.strict, &mut ledger, console) {
            console.error(&format_args!("cannot read {}: {cause}", path.display()));
        }
    }
    ledger.sort_files();
    for reason in ledger.gaps().iter().filter_map(|it| it.reason.as_ref()) {
        console.remark(&format_args!("warning: {}", printable(reason)));
    }
    console.note_status(ledger.status());
    let is_listed = |it: &&Entry| it.status == Status::Found || it.record == RecordKind::Error;
    let found =
        ledger.entries().filter(is_listed).map(|it| printable(&summary::gist(it)) + "\n").join("");
    let gap = if found.is_empty() { "" } else { "\n" };
    let shown = match arguments.format {
        Format::Text => console.result(&format_args!("{found}{gap}{}", summary::table(&ledger))),
        Format::Json => console.json(&summary::json(&ledger)),
    };
    // The file is wanted even if the reader of the table is gone.
    if let Some(path) = &arguments.junit {
        output::write(path, Kind::Junit, junit::document(&ledger))?;
    }
    Ok(shown?)
}

/// Stops at the first line that is no result, since the file is then most likely something else.
fn read(path: &Path, strict: bool, ledger: &mut Ledger, console: &mut Console) -> io::Result<()> {
    let mut reader: Box<dyn BufRead> = match path == Path::new("-") {
        true => Box::new(io::stdin().lock()),
        false => Box::new(BufReader::new(File::open(path)?)),
    };
    let (mut bytes, mut is_empty) = (Vec::new(), true);
    for number in 1.. {
        bytes.clear();
        if reader.read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        let place = format!("{}:{number}", path.display());
        is_empty &= line.is_empty();
        match Entry::read(line) {
            _ if line.is_empty() => {}
            Ok(mut entry) => {
                if strict && entry.outcome == Outcome::Unknown {
                    entry.status = Status::Incomplete;
                }
                ledger.add(entry);
            }
            // A run that is killed may stop within a line.
            Err(fault) if fault.is_eof() && !bytes.ends_with(b"\n") => {
                ledger.add_gap(format!("{place}: the last line is cut off"));
            }
            Err(fault) => {
                let cause = fault.to_string().replace(" at line 1 ", " at ");
                console.error(&format_args!(
                    "{place}: this is no line of `pythia check --format json`: {cause}"
                ));
                break;
            }
        }
    }
    if is_empty {
        ledger.add_gap(format!("{} is empty: its run wrote no result", path.display()));
    }
    Ok(())
}
