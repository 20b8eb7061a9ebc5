//! A limit on the memory of the whole process. An allocation that fails would abort it, so work is
//! cancelled well before that.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::{Cancel, Stop};

const POLL: Duration = Duration::from_millis(10);

/// The allocator may keep what earlier work has freed, so work may always add this fraction of the limit.
const SLACK_PARTS: u64 = 16;

/// While it lives, it cancels work once the process holds more than the limit.
pub struct MemoryWatch(Option<(Sender<()>, JoinHandle<()>)>);

impl MemoryWatch {
    pub fn start(bytes: u64, cancel: Cancel) -> MemoryWatch {
        let (alive, ended) = channel::<()>();
        let watch = move || {
            let mut most = None;
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                let held = memory_stats::memory_stats().map_or(0, |it| it.physical_mem as u64);
                if held > *most.get_or_insert(bytes.max(held + bytes / SLACK_PARTS)) {
                    return cancel.raise_for(Stop::Memory);
                }
            }
        };
        let watcher = thread::Builder::new().stack_size(128 << 10).spawn(watch);
        MemoryWatch(watcher.ok().map(|watcher| (alive, watcher)))
    }
}

impl Drop for MemoryWatch {
    /// It raises nothing once this has returned.
    fn drop(&mut self) {
        if let Some((alive, watcher)) = self.0.take() {
            drop(alive);
            _ = watcher.join();
        }
    }
}
