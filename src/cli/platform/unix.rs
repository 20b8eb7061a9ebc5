//! Linux and macOS.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, fchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;

use rustix::process::{Pid, Resource, Signal, WaitId, WaitIdOptions};
use rustix::process::{getrlimit, kill_process_group, waitid};
use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

pub fn prepare_process() {
    // Caught, a limit on the size of files is an error from `write` rather than death.
    _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// The most bytes of it that the process may have.
pub(super) fn address_space() -> Option<u64> {
    getrlimit(Resource::As).current
}

/// Whether it is a terminal, a pipe or the like, which stores nothing.
pub fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.file_type().is_char_device() || it.file_type().is_fifo())
}

/// A new file. One that is to replace another is private until it [inherits](inherit) from that.
pub fn create_draft(path: &Path, replaces: bool) -> io::Result<File> {
    File::options()
        .write(true)
        .create_new(true)
        .mode(if replaces { 0o600 } else { 0o666 })
        .open(path)
}

pub fn inherit(draft: &File, old: &Metadata) -> io::Result<()> {
    // Only a member of the group may do this.
    _ = fchown(draft, None, Some(old.gid()));
    draft.set_permissions(old.permissions())
}

/// The words of a command line.
pub fn words(command: &str) -> Option<Vec<String>> {
    shlex::split(command)
}

/// Has `exit` called with the status for any signal but Ctrl-C's that would end the process.
pub fn watch_signals(exit: fn(i32) -> !) {
    let hang_up = (!ignores_hang_up()).then_some(SIGHUP);
    if let Ok(mut signals) = Signals::new([SIGTERM, SIGQUIT].into_iter().chain(hang_up)) {
        std::thread::spawn(move || signals.forever().next().map(|it| exit(128 + it)));
    }
}

/// Under `nohup` a hang-up must stay ignored. Safe Rust cannot ask, but a child inherits that.
fn ignores_hang_up() -> bool {
    Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status().is_ok_and(|it| it.success())
}

/// Starts a child so that [`kill_group`] also reaches all that it starts.
pub fn spawn_group(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// Does not reap the child, so that no other process can take the group's number.
pub fn has_ended(child: &mut Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
}

/// Returns once the child with the number `leader` has ended, and leaves it to be reaped.
pub fn kill_group(leader: u32) {
    if let Some(leader) = leader.try_into().ok().and_then(Pid::from_raw) {
        _ = kill_process_group(leader, Signal::KILL);
        _ = waitid(WaitId::Pid(leader), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
    }
}
