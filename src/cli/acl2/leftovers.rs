//! Child processes and temporary folders, which must go even if a signal ends this process.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

struct Leftovers {
    groups: Vec<Pid>,
    folders: Vec<PathBuf>,
}

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { groups: Vec::new(), folders: Vec::new() });

fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process as `signal` would, once nothing is left. The lock keeps anything new out.
pub fn exit_on(signal: i32) -> ! {
    let leftovers = leftovers();
    for group in &leftovers.groups {
        _ = kill_process_group(*group, Signal::KILL);
        _ = waitid(WaitId::Pid(*group), WaitIdOptions::EXITED);
    }
    leftovers.folders.iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
    std::process::exit(128 + signal)
}

/// The console watches for Ctrl-C.
fn watch_signals() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        let hang_up = (!ignores_hang_up()).then_some(SIGHUP);
        if let Ok(mut signals) = Signals::new([SIGTERM, SIGQUIT].into_iter().chain(hang_up)) {
            std::thread::spawn(move || signals.forever().next().map(exit_on));
        }
    });
}

/// Under `nohup` a hang-up must stay ignored. Safe Rust cannot ask, but a child inherits that.
fn ignores_hang_up() -> bool {
    Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status().is_ok_and(|it| it.success())
}

/// A temporary folder, which goes when this is dropped.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new() -> io::Result<Folder> {
        watch_signals();
        let mut leftovers = leftovers();
        let path = tempfile::Builder::new().prefix("pythia-").tempdir()?.keep();
        leftovers.folders.push(path.clone());
        Ok(Folder(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let mut leftovers = leftovers();
        _ = std::fs::remove_dir_all(&self.0);
        leftovers.folders.retain(|folder| *folder != self.0);
    }
}

/// A child with all that it starts, which are killed when this is dropped.
pub struct Group(Child);

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Group> {
        watch_signals();
        let mut leftovers = leftovers();
        let child = command.process_group(0).spawn()?;
        leftovers.groups.push(Pid::from_child(&child));
        Ok(Group(child))
    }

    /// Does not reap the child, so that no other process can take the group's number.
    pub fn has_ended(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(&self.0)), options), Ok(None))
    }

    /// Kills what still runs, and says how the child ended.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        let (mut leftovers, own) = (leftovers(), Pid::from_child(&self.0));
        if leftovers.groups.extract_if(.., |group| *group == own).count() > 0 {
            _ = kill_process_group(own, Signal::KILL);
        }
        self.0.wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.end();
    }
}
