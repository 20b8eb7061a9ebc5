//! A user's folder with an awkward name, in which nothing may be left behind.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;

use tempfile::TempDir;

use super::Run;

/// A script that starts a process, names it in the file `$PID_FILE`, and waits for ever.
pub const HANGS: &str =
    r#"sleep 600 & echo $! > "$PID_FILE.new"; mv "$PID_FILE.new" "$PID_FILE"; wait"#;

pub struct Site(TempDir);

impl Site {
    pub fn new() -> Site {
        Site::named("a \"b' é$")
    }

    /// For a program that is not ours, and cannot take the usual name.
    pub fn named(start: &str) -> Site {
        let site = Site(tempfile::Builder::new().prefix(start).tempdir().unwrap());
        fs::create_dir(site.path("tmp")).unwrap();
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Another process writes it, since a file that a thread of ours has open may be busy when it
    /// is run.
    pub fn write_program(&self, name: &str, script: &str) {
        self.write("script", &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path("script"), fs::Permissions::from_mode(0o755)).unwrap();
        let copy = Command::new("cp").arg(self.path("script")).arg(self.path(name)).status();
        assert!(copy.unwrap().success());
    }

    /// Runs here, with its temporary files here too.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("TMPDIR", self.path("tmp"));
        command.env("PID_FILE", self.path("pid"));
        command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped());
        command
    }

    /// Also requires that no temporary file is left, nor the process named in `pid`.
    pub fn finish(&self, child: Child) -> Run {
        let run = Run::of(&child.wait_with_output().unwrap());
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 0, "{run}");
        if let Ok(pid) = fs::read_to_string(self.path("pid")) {
            wait_until(|| {
                let listed = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output();
                matches!(listed.unwrap().stdout.trim_ascii(), [] | [b'Z', ..])
            });
        }
        run
    }
}

pub fn wait_until(holds: impl Fn() -> bool) {
    let pause = || std::thread::sleep(Duration::from_millis(10));
    assert!((0..6000).any(|_| holds() || (pause(), false).1));
}
