//! The one way to write an output file. It never replaces an input of the run, nor a file that
//! Pythia did not write.

mod kind;

pub use kind::Kind;

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{Fatal, platform};
use crate::source::files;

/// What stands where a file is to go.
enum Present {
    Nothing,
    /// A terminal, a pipe or the like, which stores nothing.
    Stream,
    Replaceable(Metadata),
}

/// Fails if [`write()`] would refuse, so that no work is done in vain.
pub fn check(path: &Path, kind: Kind) -> Result<(), Fatal> {
    examine(path, kind).map(drop).map_err(|cause| Fatal::File(path.to_owned(), cause))
}

/// The file appears whole or not at all.
pub fn write(path: &Path, kind: Kind, text: impl AsRef<[u8]>) -> Result<(), Fatal> {
    let text = kind.sealed(text.as_ref());
    let written = examine(path, kind).and_then(|present| match present {
        Present::Nothing => replace(path, None, &text),
        Present::Stream => File::options().write(true).open(path)?.write_all(&text),
        Present::Replaceable(old) => replace(path, Some(&old), &text),
    });
    written.map_err(|cause| Fatal::File(path.to_owned(), cause))
}

/// Whether the file has just this text already, and so need not be written.
pub fn holds(path: &Path, text: &str) -> bool {
    let start = || start_of(path, text.len() as u64 + 1);
    path.is_file() && start().is_ok_and(|bytes| bytes == text.as_bytes())
}

fn start_of(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn examine(path: &Path, kind: Kind) -> io::Result<Present> {
    if platform::is_stream(&std::path::absolute(path)?) {
        return Ok(Present::Stream);
    }
    // Folders that are yet to be made may lead back to a file that exists, as in `new/../old`.
    let path = &resolved(path)?;
    let old = match path.metadata() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Present::Nothing),
        old => old?,
    };
    if !old.is_file() {
        Err(io::Error::other("it is not a regular file"))
    } else if files::is_input(path) {
        Err(io::Error::other("it is an input of this run; write elsewhere"))
    } else if old.len() == 0 || kind.is_own(&start_of(path, kind.telling_bytes())?) {
        Ok(Present::Replaceable(old))
    } else {
        let noun = kind.noun();
        Err(io::Error::other(format!(
            "it exists, and is not {noun} as Pythia wrote it; remove it, or write elsewhere"
        )))
    }
}

/// Where `path` leads once its missing folders are made. Unlike `canonicalize`, this follows a link
/// to a file that is yet to be written.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (path.metadata(), path.parent()) {
        (Ok(found), _) if found.is_file() || found.is_dir() => path.canonicalize(),
        (Ok(_), _) => Ok(path),
        (Err(cause), Some(folder)) if cause.kind() == io::ErrorKind::NotFound => {
            match (path.read_link(), path.file_name()) {
                (Ok(target), _) => resolved(&folder.join(target)),
                (_, Some(name)) => {
                    let direct = resolved(folder)?.join(name);
                    Ok(direct.canonicalize().unwrap_or(direct))
                }
                (_, None) => Ok(resolved(folder)?.parent().unwrap_or(folder).to_owned()),
            }
        }
        (Err(cause), _) => Err(cause),
    }
}

/// A link stays a link.
fn replace(path: &Path, old: Option<&Metadata>, text: &[u8]) -> io::Result<()> {
    let path = resolved(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let create = |draft: &Path| platform::create_draft(draft, old.is_some());
    let mut draft = tempfile::Builder::new().make_in(folder, create)?;
    draft.write_all(text)?;
    old.iter().try_for_each(|old| platform::inherit(draft.as_file(), old))?;
    draft.persist(&path).map(drop).map_err(|failed| failed.error)
}
