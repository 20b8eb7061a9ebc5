//! Loads files for the commands that check nothing, and reports their faults.

use std::path::Path;

use super::arguments::LoadingFlags;
use super::{Console, Status};
use crate::checking::Input;
use crate::load::{Loaded, Loader};
use crate::report::Severity;
use crate::source::Diagnostic;

/// A loader that has the `--load` files, or `None` if one cannot be read.
pub fn loader(loading: &LoadingFlags, console: &mut Console) -> Option<Loader> {
    let mut loader = loading.settings().loader(&Default::default());
    for path in &loading.load {
        load(&mut loader, path, console)?;
    }
    Some(loader)
}

/// What the file holds, or `None` if it cannot be read.
pub fn load(loader: &mut Loader, path: &Path, console: &mut Console) -> Option<Loaded> {
    console.begin_loading();
    let loaded =
        Input::named(path).load(loader, None).inspect_err(|cause| console.error(cause)).ok()?;
    loaded.syntax_errors.iter().for_each(|fault| refuse(fault, loader, console));
    for warning in &loaded.warnings {
        console.diagnostic(warning, Severity::Warning, &loader.world().sources);
    }
    Some(loaded)
}

/// Reports input that cannot be used.
pub fn refuse(fault: &Diagnostic, loader: &Loader, console: &mut Console) {
    console.note_status(Status::BadInput);
    console.diagnostic(fault, Severity::Error, &loader.world().sources);
}
