//! Source files, and places in them.

use std::fmt;
use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use super::files::MAX_BYTES;

/// A byte of some file in a [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(NonZeroU32);

/// A stretch of one file. `end` is just past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: Place,
    pub end: Place,
}

impl Span {
    pub fn contains(&self, place: Place) -> bool {
        (self.start..self.end).contains(&place)
    }
}

#[derive(Debug)]
pub struct SourceFile {
    /// The path as the user would write it.
    pub name: String,
    pub bytes: Vec<u8>,
    start: NonZeroU32,
    /// The length up to which no other file has its places.
    room: usize,
    line_starts: OnceLock<Vec<usize>>,
}

/// Whether the text was written by a running ACL2, so that its lines mean nothing to anyone.
pub fn is_export(text: &[u8]) -> bool {
    const START: &[u8] = b"(:PYTHIA-EXPORT";
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii_start();
    text.get(..START.len()).is_some_and(|start| start.eq_ignore_ascii_case(START))
}

impl SourceFile {
    pub fn place(&self, offset: usize) -> Place {
        Place(self.start.saturating_add(offset as u32))
    }

    /// `None` if the place is in another file.
    pub fn offset_of(&self, place: Place) -> Option<usize> {
        self.span().contains(place).then(|| (place.0.get() - self.start.get()) as usize)
    }

    pub fn span(&self) -> Span {
        Span { start: self.place(0), end: self.place(self.bytes.len()) }
    }

    /// Counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The offset at which the line of `offset` starts.
    pub fn line_start(&self, offset: usize) -> usize {
        self.line_starts()[self.line_of(offset) - 1]
    }

    /// A line ends at LF, at CRLF or at a lone CR.
    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends_line = |&at: &usize| match self.bytes[at] {
                b'\r' => self.bytes.get(at + 1) != Some(&b'\n'),
                byte => byte == b'\n',
            };
            let later = (0..self.bytes.len()).filter(ends_line).map(|at| at + 1);
            std::iter::once(0).chain(later).collect()
        })
    }
}

/// A place, worked out for people.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: Arc<SourceFile>,
    pub offset: usize,
    /// Counted from 1.
    pub line: usize,
    /// Bytes before it on its line.
    pub column: usize,
}

impl Location {
    /// The whole line, without its end.
    pub fn line_bytes(&self) -> &[u8] {
        let from_start = &self.file.bytes[self.offset - self.column..];
        from_start.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.name, self.line)
    }
}

/// The files of one world, laid end to end so that a place is one number.
#[derive(Debug, Default)]
pub struct Sources(RwLock<Vec<Arc<SourceFile>>>);

impl Clone for Sources {
    fn clone(&self) -> Sources {
        Sources(self.0.read().unwrap_or_else(PoisonError::into_inner).clone().into())
    }
}

impl Sources {
    pub fn add(&self, name: &str, bytes: Vec<u8>) -> Arc<SourceFile> {
        self.add_within(bytes.len(), name, bytes)
    }

    /// Leaves room for any later text of the file.
    pub fn add_revisable(&self, name: &str, bytes: Vec<u8>) -> Arc<SourceFile> {
        self.add_within(MAX_BYTES as usize, name, bytes)
    }

    fn add_within(&self, room: usize, name: &str, bytes: Vec<u8>) -> Arc<SourceFile> {
        let mut files = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let start = files.last().map_or(NonZeroU32::MIN, |last| last.place(last.room + 1).0);
        let (name, line_starts) = (name.to_owned(), OnceLock::new());
        files.push_mut(Arc::new(SourceFile { name, bytes, start, room, line_starts })).clone()
    }

    /// Gives the revisable file `old` another text. Places keep their offsets.
    pub fn revise(&self, old: &SourceFile, bytes: Vec<u8>) -> Arc<SourceFile> {
        let mut files = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let at = files.partition_point(|file| file.start < old.start);
        let (name, line_starts) = (old.name.clone(), OnceLock::new());
        files[at] = Arc::new(SourceFile { name, bytes, line_starts, ..*old });
        files[at].clone()
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        let files = self.0.read().unwrap_or_else(PoisonError::into_inner).clone();
        files.into_iter().map(|file| file.name.clone())
    }

    /// Requires a place from one of these files.
    pub fn locate(&self, place: Place) -> Location {
        let files = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let file = files[files.partition_point(|file| file.start <= place.0) - 1].clone();
        let offset = (place.0.get() - file.start.get()) as usize;
        let (line, column) = (file.line_of(offset), offset - file.line_start(offset));
        Location { file, offset, line, column }
    }
}
