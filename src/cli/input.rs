//! Loads the files that the command line names, and reports their faults.

use std::path::Path;

use super::acl2;
use super::arguments::{Check, Loading};
use super::{Console, Status};
use crate::load::{Loaded, Loader};
use crate::report::Severity;
use crate::source::{Diagnostic, files};

/// A loader that has the `--load` files, or `None` if one cannot be read.
pub fn loader(loading: &Loading, console: &mut Console) -> Option<Loader> {
    let mut loader = Loader::new();
    if let Some(folder) = &loading.system_books {
        loader.set_system_books(folder.clone());
    }
    if let Some(dialect) = loading.dialect {
        loader.set_dialect(dialect);
    }
    for path in &loading.load {
        load(&mut loader, path, console)?;
    }
    Some(loader)
}

/// What the file holds, or `None` if it cannot be read.
pub fn load(loader: &mut Loader, path: &Path, console: &mut Console) -> Option<Loaded> {
    console.begin_loading();
    let loaded = if path == Path::new("-") {
        files::read_argument(path)
            .map(|bytes| loader.load_text("-", bytes))
            .map_err(|e| format!("cannot read standard input: {e}"))
    } else {
        loader.load_file(path).map_err(|fault| fault.to_string())
    };
    let loaded = loaded.inspect_err(|cause| console.error(cause)).ok()?;
    report_faults(&loaded, loader, console);
    Some(loaded)
}

/// What ACL2 finds in the file, or `None` if it cannot be asked.
pub fn load_through_acl2(
    arguments: &Check,
    path: &Path,
    console: &mut Console,
) -> Option<(Loader, Loaded)> {
    console.begin_loading();
    let mut loader = Loader::new();
    let loaded = acl2::load(&mut loader, path, arguments, console)?;
    report_faults(&loaded, &loader, console);
    Some((loader, loaded))
}

pub fn report_faults(loaded: &Loaded, loader: &Loader, console: &mut Console) {
    loaded.syntax_errors.iter().for_each(|fault| refuse(fault, loader, console));
    for warning in &loaded.warnings {
        console.diagnostic(warning, Severity::Warning, &loader.world().sources);
    }
}

/// Reports input that cannot be used.
pub fn refuse(fault: &Diagnostic, loader: &Loader, console: &mut Console) {
    console.note_status(Status::BadInput);
    console.diagnostic(fault, Severity::Error, &loader.world().sources);
}
