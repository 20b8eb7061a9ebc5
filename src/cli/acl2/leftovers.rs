//! Child processes and temporary folders, which must go even if a signal ends this process.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crate::cli::platform;

struct Leftovers {
    groups: Vec<u32>,
    folders: Vec<PathBuf>,
}

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { groups: Vec::new(), folders: Vec::new() });

fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process once nothing is left. The lock keeps anything new out.
pub fn exit_with(status: i32) -> ! {
    let leftovers = leftovers();
    leftovers.groups.iter().for_each(|group| platform::kill_group(*group));
    leftovers.folders.iter().for_each(|folder| _ = std::fs::remove_dir_all(folder));
    std::process::exit(status)
}

/// The console watches for Ctrl-C.
fn watch_signals() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| platform::watch_signals(exit_with));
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
        let child = platform::spawn_group(command)?;
        leftovers.groups.push(child.id());
        Ok(Group(child))
    }

    pub fn has_ended(&mut self) -> bool {
        platform::has_ended(&mut self.0)
    }

    /// Kills what still runs, and says how the child ended.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        let (mut leftovers, own) = (leftovers(), self.0.id());
        if leftovers.groups.extract_if(.., |group| *group == own).count() > 0 {
            platform::kill_group(own);
        }
        self.0.wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.end();
    }
}
