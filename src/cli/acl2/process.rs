//! Runs the installed ACL2 on a script.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use super::leftovers::Group;
use crate::budget::Cancel;

const POLL: Duration = Duration::from_millis(10);
/// A child that prints more than this is taken to loop, before it fills the disk.
const MOST_OUTPUT: u64 = 1 << 28;
/// How much of the end of the output is kept.
const KEPT_OUTPUT: u64 = 1 << 20;

/// What ACL2 printed on both of its streams. Its status says little: errors leave it 0.
#[derive(Debug)]
pub struct Transcript {
    pub output: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot run ACL2 as `{}`: {cause}; put `acl2` on the PATH, or set ACL2 to its path", program.display())]
    Missing { program: PathBuf, cause: io::Error },
    #[error(transparent)]
    Unsupported(io::Error),
    #[error("ACL2 did not finish within {} s", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("ACL2 was interrupted")]
    Interrupted,
    #[error("ACL2 was stopped after it printed {} MB", MOST_OUTPUT >> 20)]
    Flooded,
    #[error("ACL2 died ({status}){}", transcript.last_words())]
    Died { status: ExitStatus, transcript: Transcript },
    #[error("cannot exchange files with ACL2: {0}")]
    Exchange(#[from] io::Error),
}

impl Transcript {
    /// The end of the output, as a clause to append to a message.
    pub fn last_words(&self) -> String {
        const WORDS: usize = 60;
        let words: Vec<_> = self.output.split_whitespace().collect();
        match &words[words.len().saturating_sub(WORDS)..] {
            [] => String::new(),
            last => format!("; its last words: {}", last.join(" ")),
        }
    }

    fn read(mut file: &File) -> io::Result<Transcript> {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(KEPT_OUTPUT)))?;
        file.read_to_end(&mut bytes)?;
        Ok(Transcript { output: String::from_utf8_lossy(&bytes).into_owned() })
    }
}

/// `$ACL2`, else `acl2`. A relative path means what it does here, not in the child's folder.
fn program() -> io::Result<PathBuf> {
    let named = std::env::var_os("ACL2").filter(|name| !name.is_empty());
    let name = PathBuf::from(named.unwrap_or_else(|| OsString::from("acl2")));
    if name.components().count() > 1 { path::absolute(name) } else { Ok(name) }
}

/// Runs ACL2 in `folder` with `script` as its standard input. No process outlives the call.
pub fn run(
    script: impl AsRef<[u8]>,
    folder: &Path,
    limit: Option<Duration>,
    interrupt: &Cancel,
) -> Result<Transcript, Fault> {
    // Files without names cannot be left behind, and unlike pipes they never block.
    let output = tempfile::tempfile()?;
    run_into(&output, script.as_ref(), folder, limit, interrupt)
}

/// Like `run`, and `output` keeps all that ACL2 printed, however it ended.
pub fn run_into(
    output: &File,
    script: &[u8],
    folder: &Path,
    limit: Option<Duration>,
    interrupt: &Cancel,
) -> Result<Transcript, Fault> {
    let mut input = tempfile::tempfile()?;
    input.write_all(script)?;
    input.rewind()?;
    let program = program()?;
    let mut command = Command::new(&program);
    command.current_dir(folder).env("ACL2_CUSTOMIZATION", "NONE");
    command.stdin(input).stdout(output.try_clone()?).stderr(output.try_clone()?);
    let mut group = Group::spawn(&mut command).map_err(|cause| match cause.kind() {
        io::ErrorKind::Unsupported => Fault::Unsupported(cause),
        _ => Fault::Missing { program, cause },
    })?;
    let started = Instant::now();
    while !group.has_ended() {
        if interrupt.is_raised() {
            return Err(Fault::Interrupted);
        }
        if let Some(limit) = limit.filter(|limit| started.elapsed() > *limit) {
            return Err(Fault::TimedOut(limit));
        }
        if output.metadata()?.len() > MOST_OUTPUT {
            return Err(Fault::Flooded);
        }
        std::thread::sleep(POLL);
    }
    let (status, transcript) = (group.end()?, Transcript::read(output)?);
    if status.success() { Ok(transcript) } else { Err(Fault::Died { status, transcript }) }
}
