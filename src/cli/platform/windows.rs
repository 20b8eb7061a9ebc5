//! Windows. What each function is for is told in `unix.rs`.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Component, Path, Prefix};
use std::process::{Child, Command};

pub fn prepare_process() {}

pub(super) fn address_space() -> Option<u64> {
    None
}

/// `NUL`, `CON` and pipes, as absolute paths.
pub fn is_stream(path: &Path) -> bool {
    let first = path.components().next();
    matches!(first, Some(Component::Prefix(it)) if matches!(it.kind(), Prefix::DeviceNS(_)))
}

/// It has the access rights of its folder.
pub fn create_draft(path: &Path, _replaces: bool) -> io::Result<File> {
    File::create_new(path)
}

/// All that there is to hand on is that a file is read-only, and such a file cannot be replaced.
pub fn inherit(_draft: &File, _old: &Metadata) -> io::Result<()> {
    Ok(())
}

/// A backslash is a part of a path here, and no escape.
pub fn words(command: &str) -> Option<Vec<String>> {
    shlex::split(&command.replace('\\', "/"))
}

pub fn watch_signals(_exit: fn(i32) -> !) {}

/// The scripts that drive ACL2 are written for Unix.
pub fn spawn_group(_command: &mut Command) -> io::Result<Child> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "Pythia runs ACL2 only on Linux and macOS"))
}

pub fn has_ended(child: &mut Child) -> bool {
    !matches!(child.try_wait(), Ok(None))
}

/// No group is ever started.
pub fn kill_group(_leader: u32) {}
