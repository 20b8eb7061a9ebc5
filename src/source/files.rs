//! Reads input whole, up to a limit, so that a device or a wrong file cannot fill the memory, and
//! remembers which files are input, so that no output replaces one.

use std::collections::BTreeSet;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use file_id::{FileId, get_file_id};

/// The community books' largest source has 13 MB, and their largest certificate 22 MB.
const MAX_MEGABYTES: u64 = 64;
pub(super) const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

/// A file under any of its names. The date tells it from a later file that gets the same inode.
type Identity = (FileId, Option<SystemTime>);

fn identity(path: &Path) -> Option<Identity> {
    Some((get_file_id(path).ok()?, path.metadata().ok()?.modified().ok()))
}

/// When anything last happened to the file, such as the setting of its date.
#[cfg(unix)]
pub fn touched(file: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let (seconds, nanoseconds) =
        (file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, nanoseconds))
}

/// Only its writing and its arrival are told here.
#[cfg(not(unix))]
pub fn touched(file: &Metadata) -> Option<SystemTime> {
    file.modified().ok().max(file.created().ok())
}

fn inputs() -> MutexGuard<'static, BTreeSet<Identity>> {
    static INPUTS: Mutex<BTreeSet<Identity>> = Mutex::new(BTreeSet::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a file an input before it is read. `-` is standard input.
pub fn note_argument(path: &Path) {
    let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    inputs().extend(identity(path));
}

/// Whether this process has read or noted the file.
pub fn is_input(path: &Path) -> bool {
    identity(path).is_some_and(|it| inputs().contains(&it))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    inputs().extend(identity(path));
    read_from(file, length)
}

/// `-` is standard input.
pub fn read_argument(path: &Path) -> io::Result<Vec<u8>> {
    note_argument(path);
    if path == Path::new("-") { read_from(io::stdin(), 0) } else { read(path) }
}

fn read_from(source: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    if expected <= MAX_BYTES {
        let mut bytes = Vec::with_capacity(expected as usize);
        if source.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MAX_BYTES {
            return Ok(bytes);
        }
    }
    Err(too_large())
}

pub(super) fn too_large() -> io::Error {
    let cause = format!("it is larger than the limit of {MAX_MEGABYTES} MB");
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}
