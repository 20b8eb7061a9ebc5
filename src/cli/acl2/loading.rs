//! `--acl2`: has ACL2 load a file and export its conjectures, and reads the export.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::leftovers::Folder;
use super::log::{Log, Mishap, Position};
use super::process::{self, Fault, Transcript};
use super::script::{self, Input};
use crate::budget::Cancel;
use crate::cli::Console;
use crate::cli::arguments::seconds;
use crate::cli::check::Check;
use crate::cli::output::{self, Kind};
use crate::load::{Loaded, Loader};
use crate::source::{Diagnostic, is_export};

#[derive(Debug, Args)]
pub struct Through {
    /// Have the installed ACL2 load each file, with proofs skipped; this executes the file
    #[arg(long, conflicts_with_all = ["against", "guards", "termination", "dialect"])]
    pub acl2: bool,
    /// Seconds for ACL2 to load each file; 0 for no limit
    #[arg(long, value_name = "S", value_parser = seconds, default_value = "600", requires = "acl2")]
    acl2_timeout: Duration,
    /// Keep what ACL2 exported, which `pythia check` reads without ACL2
    #[arg(long, value_name = "FILE", requires = "acl2")]
    pub save_export: Option<PathBuf>,
}

/// What a run of ACL2 left, however it ended.
struct Session {
    export: Vec<u8>,
    log: Log,
    ending: Result<Transcript, Fault>,
}

/// `None` if it was interrupted.
pub fn load(
    loader: &mut Loader,
    path: &Path,
    arguments: &Check,
    console: &Console,
) -> Result<Option<Loaded>, String> {
    let Through { acl2_timeout, save_export, .. } = &arguments.through;
    if save_export.is_some() && arguments.files != [path] {
        return Err("`--save-export` needs exactly one file to check".to_owned());
    }
    console.begin_loading();
    let inputs = script::inputs(&arguments.loading.load, path, &loader.world().sources);
    let (inputs, interrupt) = (inputs.map_err(|it| it.to_string())?, console.watched_interrupt());
    let source = &inputs.last().expect("the checked file is among them").text;
    if is_export(&source.bytes) {
        return Ok(Some(loader.load_export(&source.name, source.bytes.clone(), None)));
    }
    let limit = Some(*acl2_timeout).filter(|limit| !limit.is_zero());
    let session = Session::run(&inputs, limit, interrupt).map_err(|it| it.to_string())?;
    if interrupt.is_raised() {
        console.remark(&format_args!("interrupted while ACL2 was loading {}", source.name));
        return Ok(None);
    }
    if session.log.reached.is_none() {
        return Err(session.early_end().message);
    }
    let (name, text) = (format!("the export of {}", source.name), source.bytes.clone());
    let mut loaded = loader.load_export(&name, session.export.clone(), Some((&source.name, text)));
    session.add_faults(&inputs, &mut loaded);
    let unsaved =
        save_export.iter().filter_map(|it| output::write(it, Kind::Export, &session.export).err());
    loaded.syntax_errors.extend(unsaved.map(|cause| Diagnostic::new(cause.to_string(), None)));
    Ok(Some(loaded))
}

impl Session {
    fn run(inputs: &[Input], limit: Option<Duration>, interrupt: &Cancel) -> Result<Self, Fault> {
        let temporary = Folder::new()?;
        let temporary = &std::path::absolute(temporary.path())?;
        let (script, log) = (script::prepare(inputs, temporary)?, temporary.join("log"));
        let output = File::options().create(true).read(true).append(true).open(&log)?;
        let folder = inputs.last().map_or(temporary, |checked| &checked.folder);
        let ending = process::run_into(&output, &script, folder, limit, interrupt);
        let log = Log::of(&String::from_utf8_lossy(&std::fs::read(log)?));
        let mut export = Vec::new();
        if log.reached.is_some() {
            export = std::fs::read(temporary.join(script::EXPORT))?;
            export.truncate(log.exported);
        }
        Ok(Session { export, log, ending })
    }

    /// Why ACL2 did not reach the end of the last file.
    fn early_end(&self) -> Diagnostic {
        let fault = |message: String| Diagnostic::new(message, None);
        let words = Transcript { output: self.log.rest.clone() }.last_words();
        match &self.ending {
            Ok(_) => fault(format!("ACL2 stopped before the file's end{words}")),
            Err(Fault::Died { status, .. }) => fault(format!("ACL2 died ({status}){words}")),
            Err(late @ Fault::TimedOut(_)) => {
                fault(format!("{late}; `--acl2-timeout` gives it longer"))
            }
            Err(other) => fault(other.to_string()),
        }
    }

    fn add_faults(&self, inputs: &[Input], loaded: &mut Loaded) {
        let place = |at: Position| Some(inputs.get(at.input)?.place_of_form(at.form));
        for (at, mishap, said) in &self.log.mishaps {
            let (what, faults) = match mishap {
                Mishap::Failed => ("an event here failed in ACL2", &mut loaded.warnings),
                Mishap::Unreadable => ("ACL2 cannot read this form", &mut loaded.syntax_errors),
                Mishap::Left => ("ACL2 left the file at this form", &mut loaded.syntax_errors),
            };
            let message = if said.is_empty() { what.to_owned() } else { format!("{what}: {said}") };
            faults.push(Diagnostic::new(message, place(*at)));
        }
        if !self.log.is_complete {
            let fault = Diagnostic { place: self.log.reached.and_then(place), ..self.early_end() };
            loaded.syntax_errors.push(fault.with_help("no conjecture after this is checked"));
        }
    }
}
