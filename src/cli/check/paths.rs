//! The files that the command line names, directly or by their folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::cli::arguments::Check;

const EXTENSIONS: [&str; 3] = ["lisp", "lsp", "acl2s"];

pub struct File {
    pub path: PathBuf,
    pub is_in_folder: bool,
}

/// In the order given, and by name within a folder; with what went wrong in listing them.
pub fn expand(arguments: &Check) -> (Vec<File>, Vec<String>) {
    let helpers = arguments.loading.load.iter().chain(&arguments.against);
    let helpers: Vec<_> = helpers.filter_map(|path| path.canonicalize().ok()).collect();
    let is_helper = |path: &Path| path.canonicalize().is_ok_and(|it| helpers.contains(&it));
    let (mut files, mut faults) = (Vec::new(), Vec::new());
    for path in &arguments.files {
        if path == Path::new("-") || !path.is_dir() {
            files.push(File { path: path.clone(), is_in_folder: false });
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible) {
            match entry {
                Ok(entry) if is_source(entry.path()) && !is_helper(entry.path()) => {
                    files.push(File { path: entry.into_path(), is_in_folder: true })
                }
                Ok(_) => {}
                Err(fault) => faults.push(fault.to_string()),
            }
        }
        if files.len() == before {
            faults.push(format!("the folder {} has no .lisp file", path.display()));
        }
    }
    (files, faults)
}

/// Editors and archivers leave their own files under such names.
fn is_visible(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || name == "__MACOSX")
}

fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)) && path.is_file()
}
