//! Loads a file again after an edit, without the books that it includes being read again.
//!
//! A bookmark is a copy of the loader from between two forms. It serves a later text that is the same
//! up to there, while no file that had been asked for has changed. Each load from it has a world of
//! its own, so nothing grows from one edit to the next, and the result is that of a load from scratch.

use std::path::Path;
use std::rc::Rc;

use super::certificate::MadeEvents;
use super::reading::Cursor;
use super::stamp::Stamp;
use crate::budget::Limits;
use crate::lisp::{Package, Reader, after_blank, form_length};
use crate::load::definition::{Definition, Kind};
use crate::load::dialects::acl2s::prose::Prose;
use crate::load::{LoadError, Loaded, Loader};
use crate::source::{Files, Sightings, is_export};

/// Each costs as much memory as the names that were defined before it.
const MAX_BOOKMARKS: usize = 4;

/// Amid includes, only so many bytes of books earn a bookmark.
const HEAVY: usize = 1 << 20;

/// What is kept of the loads of one file.
pub struct Shelf {
    /// From before the file.
    start: Snapshot,
    /// The package that the file began in when the bookmarks were made.
    package: Package,
    marks: Bookmarks,
}

#[derive(Default)]
pub(super) struct Bookmarks(Vec<Bookmark>);

struct Bookmark {
    snapshot: Snapshot,
    cursor: Cursor,
    loaded: Loaded,
    /// Whether nothing in it points into the file, whose comments are then free to change.
    is_placeless: bool,
}

/// A loader that is only ever copied.
struct Snapshot {
    loader: Loader,
    sightings: Sightings,
    /// The definitions in which a load that goes on from here may leave a trace.
    changeable: Vec<Rc<Definition>>,
}

impl Snapshot {
    fn of(loader: &Loader, sightings: Sightings) -> Snapshot {
        let is_changeable = |it: &&Rc<Definition>| match &it.kind {
            Kind::Function(defun) => defun.is_program.get(),
            Kind::Macro(_) => true,
            Kind::Constant(constant) => !matches!(constant.value.get(), Some(Ok(_))),
            _ => false,
        };
        let built_in = loader.release.parsed.borrow();
        let changeable = loader.names.all().chain(built_in.values()).filter(is_changeable);
        let changeable = changeable.cloned().collect();
        Snapshot { loader: loader.fork(Files::default(), Limits::default()), sightings, changeable }
    }

    /// No earlier copy, and no later snapshot, may be used after this.
    fn resume(&self, files: &Files, limits: Limits) -> Loader {
        for definition in &self.changeable {
            match &definition.kind {
                Kind::Function(defun) => defun.is_program.set(true),
                Kind::Macro(the_macro) => the_macro.entry.forget(),
                Kind::Constant(constant) => constant.value.forget(),
                _ => {}
            }
        }
        files.rely_on(&self.sightings);
        self.loader.fork(files.clone(), limits)
    }
}

impl Shelf {
    /// For a file that follows what `loader` has loaded, through files that are noting.
    pub fn after(loader: &Loader) -> Shelf {
        let start = Snapshot::of(loader, loader.books.files.sightings());
        Shelf { start, package: loader.package(), marks: Bookmarks::default() }
    }

    /// Whether what comes before the file is unchanged.
    pub fn fits(&self, files: &Files) -> bool {
        files.agree_with(&self.start.sightings)
    }

    /// The bytes of books that it saves reading.
    pub fn weight(&self) -> usize {
        self.marks.0.last().map_or(&self.start, |it| &it.snapshot).loader.books.bytes_read
    }

    /// Puts in the place of `loader`, with its files and limits, one that has loaded the file at
    /// `path`. That of the last call may not be used after this.
    pub fn load(&mut self, loader: &mut Loader, path: &Path) -> Result<Loaded, LoadError> {
        let (files, limits) = (loader.books.files.clone(), loader.evaluator.limits.clone());
        let (bytes, start) = (loader.bytes_of(path)?, &self.start.loader);
        let package =
            start.dialects.acl2s.package_for(&bytes, Prose { limits: &limits, ..start.prose() });
        let is_alike = package.name() == self.package.name()
            && !is_export(&bytes)
            && !may_be_certified(&files, path);
        let usable = self.marks.0.iter().enumerate().rev().find_map(|(index, mark)| {
            let offset = mark.offset_in(&bytes).filter(|_| is_alike)?;
            files.agree_with(&mark.snapshot.sightings).then_some((index, offset))
        });
        self.package = package;
        self.marks.0.truncate(usable.map_or(0, |(index, _)| index + 1));
        let Some((mark, offset)) = usable.map(|(index, offset)| (&self.marks.0[index], offset))
        else {
            *loader = self.start.resume(&files, limits);
            return Ok(loader.read_marking(path, bytes, true, Some(&mut self.marks)));
        };
        *loader = mark.snapshot.resume(&files, limits);
        let (mut cursor, mut loaded) = (mark.cursor.clone(), mark.loaded.clone());
        if !bytes.starts_with(mark.text()) {
            loaded.forms.clear();
        }
        let file = loader.world.sources.revise(cursor.reader.file(), bytes);
        (loader.books.file_mut().text, loader.books.named_text) = (file.span(), Some(file.span()));
        cursor.reader = cursor.reader.moved_to(file, offset);
        Ok(loader.read_rest(cursor, &MadeEvents::default(), loaded, Some(&mut self.marks)))
    }
}

impl Bookmarks {
    /// One is due after books have been read, unless more follow at once.
    pub fn is_due(&self, loader: &Loader, reader: &Reader, loaded: &Loaded) -> bool {
        let (books, marked) = (&loader.books, self.0.last().map_or(0, Bookmark::weight));
        let (gain, text) = (books.bytes_read - marked, &reader.file().bytes);
        // How reading went on after a fault depends on the text after it, and so does a certificate.
        gain > 0
            && loaded.syntax_errors.is_empty()
            && !books.is_certified()
            && books.identity_at(books.file().text.start).is_none()
            && (gain >= marked.max(HEAVY)
                || !forms(&text[reader.offset()..]).next().is_some_and(|it| is_preamble(it.0)))
    }

    pub fn add(&mut self, loader: &Loader, cursor: Cursor, loaded: &Loaded) {
        let (file, text) = (loader.books.file(), loader.books.file().text);
        let sightings = loader.books.files.sightings().without(&[&file.path, &file.canonical]);
        let faults = loader.gaps.skipped.iter().map(|it| &it.1).chain(&loaded.warnings);
        let mut places =
            loader.names.all().map(|it| it.place).chain(faults.filter_map(|it| it.place));
        let before = &cursor.reader.file().bytes[..cursor.reader.offset()];
        let is_placeless =
            forms(before).all(|it| is_preamble(it.0)) && !places.any(|it| text.contains(it));
        if self.0.len() == MAX_BOOKMARKS {
            let gain = |at: &usize| self.0[*at].weight() - self.0[at - 1].weight();
            (1..MAX_BOOKMARKS).min_by_key(gain).inspect(|at| _ = self.0.remove(*at));
        }
        let snapshot = Snapshot::of(loader, sightings);
        self.0.push(Bookmark { snapshot, cursor, loaded: loaded.clone(), is_placeless });
    }
}

impl Bookmark {
    fn weight(&self) -> usize {
        self.snapshot.loader.books.bytes_read
    }

    fn text(&self) -> &[u8] {
        &self.cursor.reader.file().bytes[..self.cursor.reader.offset()]
    }

    /// Where it stands in a later text, if it serves for that.
    fn offset_in(&self, later: &[u8]) -> Option<usize> {
        if later.starts_with(self.text()) {
            return Some(self.text().len());
        }
        let mut new = forms(later);
        let same = |_, (old, _): (&[u8], _)| new.next().filter(|it| it.0 == old).map(|it| it.1);
        self.is_placeless.then(|| forms(self.text()).try_fold(0, same))?
    }
}

/// An editor's buffer that is the saved text again has its certificate back.
fn may_be_certified(files: &Files, book: &Path) -> bool {
    let stamps = Stamp::of(files, book).zip(Stamp::of(files, &book.with_extension("cert")));
    stamps.is_some_and(|(text, certificate)| !text.is_well_after(&certificate))
}

/// The text of each form, and where it ends. One that is not closed takes all the rest.
fn forms(text: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = Some(after_blank(text, end)).filter(|it| *it < text.len())?;
        end = form_length(&text[start..]).map_or(text.len(), |length| start + length.max(1));
        Some((&text[start..end], end))
    })
}

/// Whether the form only names a package or a book.
fn is_preamble(form: &[u8]) -> bool {
    let words = form.split(|it| it.is_ascii_whitespace() || *it == b'(');
    let mut words = words.filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case(b"LOCAL"));
    let is = |word: &[u8], name: &str| word.eq_ignore_ascii_case(name.as_bytes());
    form.starts_with(b"(")
        && words.next().is_some_and(|it| is(it, "INCLUDE-BOOK") || is(it, "IN-PACKAGE"))
}
