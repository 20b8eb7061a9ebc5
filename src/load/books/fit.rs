//! Decides whether a certificate still fits its book, the commands before the book, and every
//! book that went into it. What cannot be shown to fit does not fit.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::certificate::{BookHash, BookName, Certificate};
use super::portcullis::{Script, script_of};
use super::stamp::Stamp;
use crate::budget::deep;
use crate::load::Loader;

/// Canonical paths.
pub type BookSet = FxHashSet<PathBuf>;

/// What has been found out so far, by canonical path.
#[derive(Clone, Default)]
pub struct KnownFits {
    /// `None` for a book that no certificate can fit.
    books: FxHashMap<PathBuf, Option<Rc<Certified>>>,
    checksums: FxHashMap<PathBuf, Option<u64>>,
    scripts: FxHashMap<PathBuf, Rc<Script>>,
}

impl KnownFits {
    pub fn note_edited(&mut self, book: &Path) {
        self.books.insert(book.to_owned(), None);
    }
}

/// A book that has a certificate, and whose commands are as they were then.
struct Certified {
    book: Stamp,
    certificate: Stamp,
    script: Option<Rc<Script>>,
    is_system: bool,
}

impl Certified {
    fn precedes(&self, certificate: &Stamp) -> bool {
        self.book.precedes(certificate, self.is_system) && self.script_precedes(certificate)
    }

    fn script_precedes(&self, certificate: &Stamp) -> bool {
        let mut files = self.script.iter().flat_map(|it| &it.files);
        files.all(|file| file.is_some_and(|it| it.precedes(certificate, self.is_system)))
    }
}

impl Loader {
    /// If the certificate of the book at the canonical path fits, the books that went into it.
    pub(super) fn fitting_books(&mut self, book: &Path, it: &Certificate) -> Option<BookSet> {
        let own = self.certified(book)?;
        let mut books = BookSet::default();
        for entry in &it.included {
            let path = self.present_path(&entry.name, &it.own.name, book)?;
            // Debian leaves out some books that others include only locally.
            let fits = self.has_hash(&path, entry.hash, &own.certificate)
                || (own.is_system && entry.is_local && !self.books.files.is_file(&path));
            fits.then(|| books.insert(path))?;
        }
        self.has_hash(book, it.own.hash, &own.certificate).then_some(books)
    }

    /// Whether the book is known to differ from the text that was certified, and not just copied.
    pub(super) fn is_edited(&mut self, book: &Path, it: &Certificate) -> bool {
        self.stamps(book).is_none_or(|(text, certificate)| match it.own.hash {
            BookHash::Dated { length, date } => {
                let has_date = text.has_date(date, &certificate);
                text.length != length
                    || text.is_well_after(&certificate)
                    || (has_date && !text.precedes(&certificate, true))
            }
            BookHash::Checksum(_) => {
                text.is_well_after(&certificate) && !self.has_hash(book, it.own.hash, &certificate)
            }
        })
    }

    /// Those of the book and of its certificate.
    fn stamps(&self, book: &Path) -> Option<(Stamp, Stamp)> {
        let files = &self.books.files;
        Stamp::of(files, book).zip(Stamp::of(files, &book.with_extension("cert")))
    }

    /// Whether the book is what the certificate with the stamp `relying` took it for.
    fn has_hash(&mut self, book: &Path, hash: BookHash, relying: &Stamp) -> bool {
        let Some(it) = self.certified(book) else { return false };
        // The book may have been certified again with other commands, which its date does not show.
        match hash {
            BookHash::Dated { length, date } => {
                it.book.length == length
                    && it.book.has_date(date, &it.certificate)
                    && it.precedes(&it.certificate)
                    && (it.is_system || it.precedes(relying))
            }
            BookHash::Checksum(sum) => self.confirmed_checksum(book, &it) == Some(sum),
        }
    }

    /// The checksum in the book's own certificate, if its text still gives that.
    fn confirmed_checksum(&mut self, book: &Path, it: &Certified) -> Option<u64> {
        if let Some(known) = self.books.findings.checksums.get(book) {
            return *known;
        }
        // Certificates that name each other must not send this round in a circle.
        self.books.findings.checksums.insert(book.to_owned(), None);
        let certificate = Certificate::of(&self.books.files, book, &self.world.sources).ok()??;
        let BookHash::Checksum(recorded) = certificate.own.hash else { return None };
        // To read all of every system book would double the time of loading.
        let is_confirmed = (it.is_system && it.precedes(&it.certificate))
            || deep(|| self.forms_as_certified(book, &certificate))
                .is_some_and(|forms| certificate.checksum_with(forms) == recorded);
        let confirmed = is_confirmed.then_some(recorded);
        self.books.findings.checksums.insert(book.to_owned(), confirmed);
        confirmed
    }

    fn certified(&mut self, book: &Path) -> Option<Rc<Certified>> {
        if let Some(known) = self.books.findings.books.get(book) {
            return known.clone();
        }
        let found = self.examine(book).map(Rc::new);
        self.books.findings.books.insert(book.to_owned(), found.clone());
        found
    }

    fn examine(&mut self, book: &Path) -> Option<Certified> {
        let script = script_of(&self.books.files, book).map(|path| {
            let known = self.books.findings.scripts.entry(path);
            known.or_insert_with_key(|path| Script::read(&self.books.files, path).into()).clone()
        });
        let (text, certificate) = self.stamps(book)?;
        let is_system = self.books.system_name(book).is_some();
        let it = Certified { book: text, certificate, script, is_system };
        // Copying may hide from the dates that a definition among the commands was edited.
        let agrees = |script: &Rc<Script>| {
            let certificate =
                Certificate::of(&self.books.files, book, &self.world.sources).ok().flatten();
            certificate.is_some_and(|it| script.agrees_with(&it.portcullis))
        };
        (it.script_precedes(&it.certificate) && (it.is_system || it.script.iter().all(agrees)))
            .then_some(it)
    }

    /// Where the book that was called `name` is now, given that the one called `own` is at `book`.
    fn present_path(&self, name: &BookName, own: &BookName, book: &Path) -> Option<PathBuf> {
        if name.is_system() && (!own.is_system() || self.books.system_name(book).is_some()) {
            return self.books.system_path(&name.path);
        }
        let moved = (name.root == own.root).then(|| moved_along(&name.path, &own.path, book));
        let unmoved = || match name.root {
            None => Some(name.path.clone()),
            Some(_) if name.is_system() => self.books.system_path(&name.path),
            Some(root) => Some(self.books.folders.get(&root)?.join(&name.path)),
        };
        let moved = moved.flatten().and_then(|path| self.books.files.canonical(&path));
        moved.or_else(|| self.books.files.canonical(&unmoved()?))
    }
}

/// Where `path` is if it has kept its position beside the file that went `from` one path `to` another.
fn moved_along(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    let from: Vec<Component<'_>> = from.parent()?.components().collect();
    let shared = from.iter().zip(path.components()).take_while(|(a, b)| *a == b).count();
    let folder = to.ancestors().nth(1 + from.len() - shared)?;
    Some(folder.join(path.components().skip(shared).collect::<PathBuf>()))
}
