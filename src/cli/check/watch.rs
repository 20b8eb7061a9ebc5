//! `--watch`: checks again whenever a file that was read, or could be, is saved.
//!
//! Files are polled by name, which also works on network drives and with editors that save by
//! renaming.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, SystemTime};

use super::{Check, run_once};
use crate::checking::{Cache, paths};
use crate::cli::{Console, Fatal};

const POLL: Duration = Duration::from_millis(100);

/// Each file's date and length, or `None` if it is missing.
type Stamps = BTreeMap<PathBuf, Option<(SystemTime, u64)>>;

pub fn run(arguments: &Check, console: &mut Console) -> Result<(), Fatal> {
    if arguments.files.iter().any(|path| path == Path::new("-")) {
        return Err(Fatal::Usage("`--watch` needs files, not standard input".to_owned()));
    }
    let (mut sources, mut cache) = (BTreeSet::new(), Cache::default());
    loop {
        let known = sources.clone();
        let before = settled(|| stamps(arguments, &known));
        console.start_afresh();
        let has_changed = || stamps(arguments, &known) != before;
        let (ran, was_saved) = until(has_changed, console, |console| {
            run_once(arguments, console, &mut sources, Some(&mut cache))
        });
        match ran {
            Err(Fatal::Usage(cause)) => console.error(&cause),
            ran => ran?,
        }
        if was_saved {
            continue;
        }
        if console.interrupt().is_raised() {
            return Ok(());
        }
        let mut seen = stamps(arguments, &sources);
        seen.extend(before);
        console.begin_loading();
        console.remark(&"watching for changes; Ctrl-C ends");
        while stamps(arguments, &sources) == seen {
            thread::sleep(POLL);
        }
    }
}

/// Does `work`, and interrupts it once `has_changed`. Also returns whether that happened.
fn until<T>(
    has_changed: impl Fn() -> bool + Send,
    console: &mut Console,
    work: impl FnOnce(&mut Console) -> T,
) -> (T, bool) {
    let ((working, ended), interrupt) = (channel::<()>(), console.interrupt().clone());
    thread::scope(|scope| {
        let watcher = scope.spawn(move || {
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if !interrupt.is_raised() && has_changed() {
                    interrupt.raise();
                    return true;
                }
            }
            false
        });
        let result = work(console);
        drop(working);
        (result, watcher.join().unwrap_or(false))
    })
}

/// An editor may write a file in several steps.
fn settled(look: impl Fn() -> Stamps) -> Stamps {
    let mut last = look();
    loop {
        thread::sleep(POLL / 4);
        let next = look();
        if next == last {
            return next;
        }
        last = next;
    }
}

fn stamps(arguments: &Check, sources: &BTreeSet<PathBuf>) -> Stamps {
    let named =
        paths::expand(&arguments.files, &arguments.settings()).0.into_iter().map(|file| file.path);
    let others = arguments.loading.load.iter().chain(&arguments.against).chain(sources);
    let stamp = |path: &Path| path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
    named.chain(others.cloned()).map(|path| (path.clone(), stamp(&path))).collect()
}
