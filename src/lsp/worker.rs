//! The thread that checks documents, the last edited first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use indexmap::IndexMap;
use lsp_types::{DiagnosticSeverity, Range, Uri};

use super::analysis::{Analysis, Note, Revision, Stage};
use super::analyst::{Analyst, Depth, POLL, Surroundings};
use super::interrupt::Interrupt;
use super::notes;
use super::position::{BYTE_ORDER_MARK, Home};
use crate::checking::{Cache, Input, Run, Settings};
use crate::lisp::latin1;
use crate::source::{Files, Sightings};

pub enum News {
    Text(Uri, Revision, Arc<str>),
    Closed(Uri),
}

pub type Update = (Uri, Revision, Analysis);

struct Buffer {
    home: Home,
    path: PathBuf,
    revision: Revision,
    /// As they would be saved.
    bytes: Arc<[u8]>,
    text: Arc<str>,
    is_saved: bool,
    /// The offset of the last edit.
    focus: usize,
    depth: Depth,
    /// The other files that its last check asked for.
    sightings: Sightings,
}

pub struct Worker {
    settings: Settings,
    interrupt: Interrupt,
    updates: Sender<Update>,
    cache: Cache,
    /// In the order of their last edits.
    buffers: IndexMap<Uri, Buffer>,
}

impl Worker {
    pub fn new(settings: Settings, interrupt: Interrupt, updates: Sender<Update>) -> Worker {
        Worker { settings, interrupt, updates, cache: Cache::default(), buffers: IndexMap::new() }
    }

    /// Returns once no more news can come.
    pub fn run(mut self, news: &Receiver<News>) {
        let mut patience = POLL;
        loop {
            match news.recv_timeout(patience) {
                Ok(first) => self.hear(first),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            self.interrupt.reset();
            news.try_iter().for_each(|it| self.hear(it));
            self.compare_with_disk();
            let next = self.latest_of(Depth::None).or_else(|| {
                self.find_stale();
                self.latest_of(Depth::None).or(self.latest_of(Depth::Shallow))
            });
            next.into_iter().for_each(|index| self.check(index));
            patience = if next.is_some() { Duration::ZERO } else { POLL };
        }
    }

    fn hear(&mut self, news: News) {
        let (uri, revision, text) = match news {
            News::Text(uri, revision, text) => (uri, revision, text),
            News::Closed(uri) => {
                return self
                    .buffers
                    .shift_remove(&uri)
                    .iter()
                    .for_each(|it| self.cache.forget(&it.path));
            }
        };
        // One that was never saved finds its books from the current folder.
        let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
        let path = path.unwrap_or_else(|| {
            format!("untitled-{}", uri.path().replace(['/', '\\', ':'], "-")).into()
        });
        let (bytes, is_saved) = as_saved(&path, &text);
        let focus =
            self.buffers.shift_remove(&uri).map_or(0, |old| end_of_change(&old.bytes, &bytes));
        let (name, shows_mark) =
            (path.to_string_lossy().into_owned(), text.starts_with(BYTE_ORDER_MARK));
        let home = Home { uri: uri.clone(), name, shows_mark };
        let (depth, sightings) = (Depth::None, Sightings::default());
        self.buffers.insert(
            uri,
            Buffer { home, path, revision, bytes, text, is_saved, focus, depth, sightings },
        );
    }

    fn latest_of(&self, depth: Depth) -> Option<usize> {
        self.buffers.values().rposition(|it| it.depth == depth)
    }

    /// A saved file is read from the disk, where its certificate can vouch for it.
    fn files(&self) -> Files {
        let unsaved = self.buffers.values().filter(|it| !it.is_saved);
        unsaved.fold(Files::default(), |files, it| files.with_buffer(&it.path, it.bytes.clone()))
    }

    fn compare_with_disk(&mut self) {
        for buffer in self.buffers.values_mut() {
            (buffer.bytes, buffer.is_saved) = as_saved(&buffer.path, &buffer.text);
        }
    }

    fn find_stale(&mut self) {
        let files = self.files();
        let stale = self.buffers.values_mut().filter(|it| !files.agree_with(&it.sightings));
        stale.for_each(|it| it.depth = Depth::None);
    }

    fn check(&mut self, index: usize) {
        let (files, buffer) = (self.files().noting(), &self.buffers[index]);
        let send =
            |analysis| _ = self.updates.send((buffer.home.uri.clone(), buffer.revision, analysis));
        let others_wait = || {
            let mut others = self.buffers.values().filter(|it| it.revision != buffer.revision);
            others.any(|it| it.depth == Depth::None || !files.agree_with(&it.sightings))
        };
        let is_stale = || !files.agree_with(&files.sightings());
        let surroundings = Surroundings { is_stale: &is_stale, others_wait: &others_wait };
        let checked = catch_unwind(AssertUnwindSafe(|| {
            let mut analyst = Analyst::new(&buffer.home, &self.interrupt, &send, surroundings);
            let input = Input { may_be_idle: true, ..Input::named(&buffer.path) };
            let run = Run::new(&self.settings, self.interrupt.cancel.clone(), &mut analyst);
            // Only a sink can make a run fail.
            _ = run
                .editing(&mut self.cache, files.clone(), buffer.focus)
                .check(&[input], Vec::new());
            analyst.finish()
        }));
        let depth = checked.unwrap_or_else(|_| {
            self.cache = Cache::default();
            send(crash());
            Depth::Full
        });
        let buffer = &mut self.buffers[index];
        (buffer.depth, buffer.sightings) = (depth, files.sightings());
    }
}

/// The bytes of `text` in the encoding of the file at `path`, and whether the file has just these.
fn as_saved(path: &Path, text: &str) -> (Arc<[u8]>, bool) {
    let Some(saved) = path.is_file().then(|| crate::source::files::read(path).ok()).flatten()
    else {
        return (text.as_bytes().into(), false);
    };
    let is_latin1 =
        str::from_utf8(&saved).is_err() && text.chars().all(|it| u8::try_from(it).is_ok());
    let bytes = if is_latin1 { latin1::encode(text) } else { text.into() };
    match saved == bytes || saved.strip_prefix(BYTE_ORDER_MARK.as_bytes()) == Some(&bytes) {
        true => (saved.into(), true),
        false => (bytes.into(), false),
    }
}

/// The offset of the last byte of `new` that differs from `old`, or of the gap where some are gone.
fn end_of_change(old: &[u8], new: &[u8]) -> usize {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    (new.len() - ends.take_while(|(a, b)| a == b).count()).saturating_sub(1).max(start)
}

fn crash() -> Analysis {
    let message = "this text was not checked, which is a bug in Pythia; please report it";
    let diagnostic =
        Some(notes::plain(Range::default(), DiagnosticSeverity::Warning, message.into()));
    let notes = vec![Note { diagnostic, ..Note::default() }.into()];
    Analysis { notes, stage: Stage::Searched, definitions: Some(Arc::default()) }
}
