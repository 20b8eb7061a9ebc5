//! Reads input whole, up to a limit, so that a device or a wrong file cannot fill the memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The community books' largest source has 13 MB, and their largest certificate 22 MB.
const MAX_MEGABYTES: u64 = 64;
const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    read_from(file, length)
}

/// `-` is standard input.
pub fn read_argument(path: &Path) -> io::Result<Vec<u8>> {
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
