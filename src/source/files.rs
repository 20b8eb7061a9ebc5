//! Reads input whole, up to a limit, so that a device or a wrong file cannot fill the memory, and
//! remembers which files are input, so that no output replaces one.

use std::collections::BTreeSet;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The community books' largest source has 13 MB, and their largest certificate 22 MB.
const MAX_MEGABYTES: u64 = 64;
const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

/// A file under any of its names. The date tells it from a later file that gets the same inode.
type Identity = (u64, u64, i64, i64);

fn identity(file: &Metadata) -> Identity {
    (file.dev(), file.ino(), file.mtime(), file.mtime_nsec())
}

fn inputs() -> MutexGuard<'static, BTreeSet<Identity>> {
    static INPUTS: Mutex<BTreeSet<Identity>> = Mutex::new(BTreeSet::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a file an input before it is read. `-` is standard input.
pub fn note_argument(path: &Path) {
    let path = if path == Path::new("-") { Path::new("/dev/stdin") } else { path };
    inputs().extend(path.metadata().ok().as_ref().map(identity));
}

/// Whether this process has read or noted the file.
pub fn is_input(file: &Metadata) -> bool {
    inputs().contains(&identity(file))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    inputs().insert(identity(&metadata));
    read_from(file, metadata.len())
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
    let cause = format!("it is larger than the limit of {MAX_MEGABYTES} MB");
    Err(io::Error::new(io::ErrorKind::FileTooLarge, cause))
}
