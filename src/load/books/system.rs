//! Finds the system books and the installed release without running ACL2. Nothing else in
//! `load` reads the environment.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::lisp::Version;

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

pub fn home() -> PathBuf {
    env::home_dir().unwrap_or_default()
}

fn installed_acl2() -> Option<PathBuf> {
    let name = PathBuf::from(env::var_os("ACL2").unwrap_or_else(|| "acl2".into()));
    let search_path = env::var_os("PATH").unwrap_or_default();
    let mut on_path = env::split_paths(&search_path).map(|folder| folder.join(&name));
    let is_path = name.components().count() > 1;
    let found = if is_path { name.clone() } else { on_path.find(|it| it.is_file())? };
    found.canonicalize().ok()
}

/// The folder that the launcher exports, or else `books` beside it or beside a file that it names.
///
/// Debian has two such folders. Sources and certificates are under `share`, which its launcher
/// exports, and only compiled files are under `lib`, beside the image.
pub(super) fn folders_of(launcher: &Path) -> Vec<PathBuf> {
    let words = words_of(launcher);
    let exported = words
        .iter()
        .filter_map(|word| word.strip_prefix(VARIABLE)?.strip_prefix('=').map(PathBuf::from));
    let beside = paths_of(launcher, &words).map(|it| it.with_file_name("books"));
    exported.chain(beside).filter(|folder| folder.is_dir()).unique().collect()
}

/// The release of the installed ACL2.
pub fn version() -> Option<Version> {
    version_of(&installed_acl2()?)
}

/// By the banner of the sources beside the launcher or beside a file that it names, or else by the
/// names of those files.
fn version_of(launcher: &Path) -> Option<Version> {
    let paths = paths_of(launcher, &words_of(launcher)).collect_vec();
    let banner = |path: &PathBuf| Version::named_in(&start_of(&path.with_file_name("acl2.lisp")));
    let by_name = || paths.iter().find_map(|it| Version::named_in(&it.to_string_lossy()));
    paths.iter().find_map(banner).or_else(by_name)
}

/// Empty if the file cannot be read: such a launcher still has a folder.
fn start_of(path: &Path) -> String {
    let mut bytes = Vec::new();
    _ = File::open(path).and_then(|file| file.take(LAUNCHER_BYTES).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Those of its commands, if it is a script.
fn words_of(launcher: &Path) -> Vec<String> {
    let script = Some(start_of(launcher)).filter(|it| it.starts_with("#!")).unwrap_or_default();
    let lines = script.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).map(|word| word.replace(['"', '\''], "")).collect()
}

/// The launcher, and the files that it names.
fn paths_of(launcher: &Path, words: &[String]) -> impl Iterator<Item = PathBuf> {
    let named = words.iter().map(PathBuf::from).filter(|path| path.is_absolute());
    [launcher.to_owned()].into_iter().chain(named)
}
