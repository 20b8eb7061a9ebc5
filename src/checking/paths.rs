//! The files that are named, directly or by their folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Settings;
use crate::load::{Loaded, Loader};
use crate::record::{InputError, Outcome};
use crate::source::{Diagnostic, OffLimits, files};

const EXTENSIONS: [&str; 3] = ["lisp", "lsp", "acl2s"];

pub struct Input {
    /// `-` is standard input.
    pub path: PathBuf,
    /// If there is one, the path only names it.
    pub text: Option<Vec<u8>>,
    /// Whether it may hold definitions alone, as a file in a folder well may.
    pub may_be_idle: bool,
}

impl Input {
    pub fn named(path: &Path) -> Input {
        Input { path: path.to_owned(), text: None, may_be_idle: false }
    }

    /// With `off_limits`, it is a submission.
    pub fn load(
        &self,
        loader: &mut Loader,
        off_limits: Option<&OffLimits>,
    ) -> Result<Loaded, String> {
        let text = match &self.text {
            None if self.path == Path::new("-") => Some(
                files::read_argument(&self.path)
                    .map_err(|cause| format!("cannot read standard input: {cause}"))?,
            ),
            text => text.clone(),
        };
        let loaded = match (text, off_limits) {
            (text, Some(others)) => loader.load_submission(&self.path, text, others),
            (Some(text), None) => Ok(loader.load_text(&self.path.to_string_lossy(), text)),
            (None, None) => loader.load_file(&self.path),
        };
        loaded.map_err(|fault| fault.to_string())
    }
}

/// In the order given, and by name within a folder; with what went wrong in listing them.
pub fn expand(paths: &[PathBuf], settings: &Settings) -> (Vec<Input>, Vec<InputError>) {
    let helpers = settings.loading.load.iter().chain(&settings.against);
    let helpers: Vec<_> = helpers.filter_map(|path| path.canonicalize().ok()).collect();
    let is_helper = |path: &Path| path.canonicalize().is_ok_and(|it| helpers.contains(&it));
    let (mut inputs, mut faults) = (Vec::new(), Vec::new());
    let mut note = |path: &Path, outcome, cause: String| {
        let (file, fault) = (path.to_string_lossy().into_owned(), Diagnostic::new(cause, None));
        faults.push(InputError { file, fault, outcome });
    };
    for folder in paths {
        if folder == Path::new("-") || !folder.is_dir() {
            inputs.push(Input::named(folder));
            continue;
        }
        let before = inputs.len();
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
            match entry {
                Err(it) => note(it.path().unwrap_or(folder), Outcome::Unreadable, it.to_string()),
                Ok(it) if let Some(why) = why_unfollowed(&it, folder, settings) => {
                    let cause = format!("the link {} is not followed: {why}", it.path().display());
                    note(it.path(), Outcome::Unsupported, cause);
                }
                // A link that leads nowhere is a file that cannot be read.
                Ok(it) if is_source(it.path()) && (it.path().is_file() || !it.path().exists()) => {
                    let input = Input { may_be_idle: true, ..Input::named(it.path()) };
                    inputs.extend((!is_helper(it.path())).then_some(input));
                }
                Ok(_) => {}
            }
        }
        if inputs.len() == before {
            let cause = format!("the folder {} has no .lisp file", folder.display());
            note(folder, Outcome::Refused, cause);
        }
    }
    (inputs, faults)
}

/// A link to a folder within `folder` hides nothing, since the walk comes there anyway.
fn why_unfollowed(entry: &DirEntry, folder: &Path, settings: &Settings) -> Option<&'static str> {
    let path = Some(entry.path()).filter(|_| entry.depth() > 0 && entry.path_is_symlink())?;
    if path.is_dir() {
        let is_inside = path.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?);
        return (!is_inside).then_some("it leads to another folder; name that one too");
    }
    (settings.against.is_some() && is_source(path))
        .then_some("a submission must be a file of its own")
}

/// Editors and archivers leave their own files under such names.
pub(super) fn is_visible(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || name == "__MACOSX")
}

fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it))
}
