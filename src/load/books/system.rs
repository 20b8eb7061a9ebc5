//! Finds the system books without running ACL2.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;

const VARIABLE: &str = "ACL2_SYSTEM_BOOKS";
/// A launcher script is a few lines, but a saved image is huge.
const LAUNCHER_BYTES: u64 = 8192;

/// The folders that may hold the system books, best first.
pub fn folders() -> Vec<PathBuf> {
    match env::var_os(VARIABLE).filter(|folder| !folder.is_empty()) {
        Some(folder) => vec![folder.into()],
        None => installed_acl2().map_or_else(Vec::new, |launcher| folders_of(&launcher)),
    }
}

fn installed_acl2() -> Option<PathBuf> {
    let name = PathBuf::from(env::var_os("ACL2").unwrap_or_else(|| "acl2".into()));
    let search_path = env::var_os("PATH").unwrap_or_default();
    let on_path = env::split_paths(&search_path).map(|folder| folder.join(&name));
    let given = (name.components().count() > 1).then(|| name.clone());
    given.into_iter().chain(on_path).find(|it| it.is_file())?.canonicalize().ok()
}

/// The folder that the launcher exports, or else `books` beside it or beside a file that it names.
///
/// Debian has two such folders. Sources and certificates are under `share`, which its launcher
/// exports, and only compiled files are under `lib`, beside the image.
pub(super) fn folders_of(launcher: &Path) -> Vec<PathBuf> {
    let mut bytes = Vec::new();
    // A launcher that cannot be read still has a folder.
    _ = File::open(launcher).and_then(|file| file.take(LAUNCHER_BYTES).read_to_end(&mut bytes));
    let script = String::from_utf8_lossy(if bytes.starts_with(b"#!") { &bytes } else { &[] });
    let lines = script.lines().filter(|line| !line.starts_with('#'));
    let words = lines.flat_map(str::split_whitespace).map(|word| word.replace(['"', '\''], ""));
    let exported = words
        .clone()
        .filter_map(|word| word.strip_prefix(VARIABLE)?.strip_prefix('=').map(PathBuf::from));
    let named = words.map(PathBuf::from).filter(|path| path.is_absolute());
    let beside =
        [launcher.to_owned()].into_iter().chain(named).map(|it| it.with_file_name("books"));
    exported.chain(beside).filter(|folder| folder.is_dir()).unique().collect()
}
