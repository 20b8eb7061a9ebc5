//! Books: finding them, and including each once. All that is read of them comes through `Files`.

pub mod certificate;
mod checksum;
mod expansion;
mod fit;
mod identity;
mod portcullis;
mod reading;
pub(super) mod shelf;
mod stamp;
pub(super) mod system;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::events::LocalScope;
use super::names::{BindingId, Time};
use super::unread::Reach;
use super::{Loaded, Loader, Result, syntax};
use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::source::{Confinement, Diagnostic, Files, Place, Span, wide_encoding};
pub use reading::Role;

const CONFINED: &str =
    "a submission may load only the system's books and what is in its own folder";
const OWN_FOLDER: &str =
    "a folder is not its own if another submission or the course's file lies in or below it";

#[derive(Clone, Default)]
pub struct Books {
    pub files: Files,
    system: OnceCell<Vec<PathBuf>>,
    canonical_system: OnceCell<Vec<PathBuf>>,
    /// From `add-include-book-dir`.
    folders: FxHashMap<Symbol, PathBuf>,
    /// The files being read, outermost first.
    open: Vec<OpenFile>,
    /// By canonical path.
    included: FxHashMap<PathBuf, Rc<Book>>,
    /// The inclusions in force, each with whether it is local.
    present: FxHashMap<PathBuf, bool>,
    /// Whether a local `include-book` is under way, and the books that it has brought so far.
    is_local: bool,
    local_books: Vec<PathBuf>,
    /// Where each included or certified book starts and ends.
    texts: BTreeMap<Place, Place>,
    /// Faults that the user hears of however deep they lie.
    notices: Vec<Diagnostic>,
    /// The files that may not be read, or are no text of ours. Each is an error of the named file.
    refusals: Vec<Diagnostic>,
    findings: fit::KnownFits,
    /// Where each of the community's books starts and ends, and its path among them.
    identities: BTreeMap<Place, (Place, PathBuf)>,
    /// That of the last file that was named.
    pub named_text: Option<Span>,
    /// The length of all the files that have been opened.
    bytes_read: usize,
}

#[derive(Clone)]
struct OpenFile {
    path: PathBuf,
    canonical: PathBuf,
    text: Span,
    role: Role,
    /// The books that went into its certificate, for as long as that is found to fit.
    certified_with: Option<fit::BookSet>,
    /// Where the local events stand that were passed over.
    passed_locals: Vec<Place>,
    includes: Vec<PathBuf>,
}

impl OpenFile {
    fn is_certified(&self) -> bool {
        self.certified_with.is_some()
    }
}

/// What including a book did, so that it can be done again once a local inclusion has ended.
struct Book {
    bindings: Range<BindingId>,
    finished: Time,
    includes: Vec<PathBuf>,
}

impl Books {
    pub fn new(files: Files) -> Books {
        Books { files, ..Books::default() }
    }

    /// Returns what [`Books::restore`] needs in order to forget what is included from now on.
    pub fn confine(&mut self, confinement: Confinement) -> Books {
        let confined = self.files.confined(confinement);
        Books {
            files: std::mem::replace(&mut self.files, confined),
            findings: std::mem::take(&mut self.findings),
            folders: self.folders.clone(),
            included: self.included.clone(),
            present: self.present.clone(),
            ..Books::default()
        }
    }

    pub fn restore(&mut self, before: Books) {
        Books {
            files: self.files,
            findings: self.findings,
            folders: self.folders,
            included: self.included,
            present: self.present,
            ..
        } = before;
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.files.refuses(path) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, CONFINED));
        }
        let bytes = self.files.read(path)?;
        wide_encoding(&bytes)
            .map_or(Ok(bytes), |it| Err(io::Error::new(io::ErrorKind::InvalidData, it)))
    }

    /// Reads a file that the one at `place` asks for.
    fn read_for(&mut self, path: &Path, place: Place) -> Result<Vec<u8>> {
        self.read(path).map_err(|cause| {
            let fault = Diagnostic::new(format!("cannot read {}: {cause}", path.display()), place);
            let is_confined = self.files.refuses(path);
            let fault = if is_confined { fault.with_help(OWN_FOLDER) } else { fault };
            if is_confined || cause.kind() == io::ErrorKind::InvalidData {
                self.refusals.push(fault.clone());
            }
            fault
        })
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.files.canonical(path).unwrap_or_else(|| path.to_owned())
    }

    pub fn role(&self) -> Role {
        self.open.last().map_or(Role::Named, |file| file.role)
    }

    /// Whether ACL2 is known to accept the current event, or it is not the user's own.
    pub fn is_trusted(&self) -> bool {
        self.open.last().is_some_and(|file| file.is_certified() || file.role == Role::Included)
    }

    fn is_within_certified(&self) -> bool {
        self.open.iter().any(OpenFile::is_certified)
    }

    fn file(&self) -> &OpenFile {
        self.open.last().expect("a file is being read")
    }

    fn file_mut(&mut self) -> &mut OpenFile {
        self.open.last_mut().expect("a file is being read")
    }

    /// Whether ACL2 is known to accept the current event.
    pub fn is_certified(&self) -> bool {
        self.open.last().is_some_and(OpenFile::is_certified)
    }

    /// Whether `place` is in an included or certified book.
    pub fn holds(&self, place: Place) -> bool {
        self.texts.range(..=place).next_back().is_some_and(|(_, end)| place <= *end)
    }

    pub fn pass_over_local(&mut self, place: Place) {
        self.open.last_mut().into_iter().for_each(|file| file.passed_locals.push(place));
    }

    pub fn passed_locals(&self) -> Vec<Place> {
        self.open.last().map_or_else(Vec::new, |file| file.passed_locals.clone())
    }

    pub fn end_inclusions(&mut self, books: &[PathBuf]) {
        for book in books {
            if self.present.get(book) == Some(&true) {
                self.present.remove(book);
            }
        }
    }

    /// After an undo, which may have ended any of them: a book included again is bound again.
    pub fn forget_inclusions(&mut self) {
        self.present.clear();
    }

    fn make_present(&mut self, canonical: &Path) {
        self.present.insert(canonical.to_owned(), self.is_local);
        self.local_books.extend(self.is_local.then(|| canonical.to_owned()));
    }

    fn current_folder(&self) -> &Path {
        self.open.last().and_then(|file| file.path.parent()).unwrap_or(Path::new(""))
    }

    /// The file that `(include-book "name" :dir dir)` or `ld` means. If it is refused, it may not exist.
    pub(super) fn find(&self, event: &Object, suffix: &str, place: Place) -> Result<PathBuf> {
        let fault = |message| Diagnostic::new(message, place);
        let name = event.nth(1).as_text();
        let name = name.ok_or_else(|| fault(format!("{} needs a file's name", event.car())))?;
        let dir = syntax::keyword_value(event.cdr().cdr(), "DIR").filter(|dir| !dir.is_nil());
        let is_system = dir.is_some_and(|dir| *dir == Symbol::keyword("SYSTEM").into());
        let folders = match dir {
            None => vec![self.current_folder().to_owned()],
            Some(_) if is_system => self.system.get_or_init(system::folders).clone(),
            Some(dir) => match dir.as_symbol().and_then(|dir| self.folders.get(&dir)) {
                Some(folder) => vec![folder.clone()],
                None => {
                    let fault = fault(format!("there is no book directory {dir}"));
                    return Err(fault.with_help("name it with add-include-book-dir"));
                }
            },
        };
        let file = format!("{name}{suffix}");
        let mut candidates = folders.iter().map(|folder| in_folder(&self.files, folder, &file));
        candidates.find(|it| self.files.refuses(it) || self.files.is_file(it)).ok_or_else(|| {
            let shown = |it: &PathBuf| Path::new(".").join(it).components().collect::<PathBuf>();
            let searched = folders.iter().map(|it| shown(it).display().to_string()).join(" or ");
            let fault = fault(match searched.as_str() {
                "" => format!("cannot find {file}: no system books were found"),
                _ => format!("cannot find {file} in {searched}"),
            });
            match name.ends_with(".lisp") && !suffix.is_empty() {
                true => fault.with_help("leave out `.lisp`"),
                false if is_system => {
                    fault.with_help("give --system-books, or set ACL2_SYSTEM_BOOKS")
                }
                false => fault,
            }
        })
    }

    /// The canonical path of a file that is about to be read.
    fn require_no_cycle(&self, path: &Path, place: Place) -> Result<PathBuf> {
        let canonical = self.canonical(path);
        let Some(start) = self.open.iter().position(|file| file.canonical == canonical) else {
            return Ok(canonical);
        };
        let chain = self.open[start..].iter().map(|file| file.path.as_path()).chain([path]);
        let chain = chain.map(Path::display).join(" -> ");
        Err(Diagnostic::new(format!("these files include each other: {chain}"), place))
    }
}

/// Joins the two, dropping a folder for each leading `..` as ACL2 does.
fn in_folder(files: &Files, folder: &Path, name: &str) -> PathBuf {
    match (name.split_once('/'), folder.file_name().and(folder.parent())) {
        (Some(("~", rest)), _) => system::home().join(rest),
        (Some((".", rest)), _) => deep(|| in_folder(files, folder, rest)),
        (Some(("..", rest)), Some(parent)) if !files.is_link(folder) => {
            in_folder(files, parent, rest)
        }
        _ => folder.join(name),
    }
}

impl Loader {
    /// Overrides `ACL2_SYSTEM_BOOKS` and the installed ACL2.
    pub fn set_system_books(&mut self, folder: PathBuf) {
        self.books.system = vec![folder].into();
        self.books.canonical_system.take();
    }

    pub(super) fn add_book_folder(&mut self, event: &Object, place: Place) -> Result<()> {
        let fault =
            || Diagnostic::new(format!("{} takes a keyword and a folder", event.car()), place);
        let (keyword, name) =
            event.nth(1).as_symbol().zip(event.nth(2).as_text()).ok_or_else(fault)?;
        let folder = in_folder(&self.books.files, self.books.current_folder(), &name);
        self.books.folders.insert(keyword, folder);
        Ok(())
    }

    pub(super) fn include_book(&mut self, event: &Object, place: Place, is_local: bool) {
        let (first, was_local) = (self.names.mark(), self.books.is_local);
        self.books.is_local |= is_local;
        let first_book = self.books.local_books.len();
        if let Err(fault) = deep(|| self.include(event, place)) {
            self.note_unread("the book that is included", place, Reach::Anything, false);
            self.gaps.missing_book.get_or_insert_with(|| fault.clone());
            self.books.notices.push(fault);
        }
        self.books.is_local = was_local;
        if is_local {
            self.scope.locals.extend(self.names.bound_since(first));
            self.scope.local_books.extend(self.books.local_books.drain(first_book..));
        }
    }

    fn include(&mut self, event: &Object, place: Place) -> Result<()> {
        let path = self.books.find(event, ".lisp", place)?;
        let canonical = self.books.require_no_cycle(&path, place)?;
        // The name may lead to another book than it did when a certificate was written.
        for file in &mut self.books.open {
            file.certified_with.take_if(|books| !books.contains(&canonical));
        }
        if self.books.included.contains_key(&canonical) && !self.books.files.refuses(&path) {
            self.include_again(&canonical);
        } else {
            let (first, bytes) = (self.names.mark(), self.books.read_for(&path, place)?);
            let outer = std::mem::replace(&mut self.scope, LocalScope::of_included_book());
            let package = self.package();
            let includes = self.read_included(&path, bytes);
            self.end_scope(outer);
            self.package = package;
            let book =
                Book { bindings: first..self.names.mark(), finished: self.names.now(), includes };
            self.books.included.insert(canonical.clone(), book.into());
            self.books.make_present(&canonical);
        }
        if let Some(file) = self.books.open.last_mut() {
            file.includes.push(canonical);
        }
        Ok(())
    }

    /// Gives the book's names their meanings again, unless they will last long enough as it is.
    fn include_again(&mut self, canonical: &Path) {
        if self
            .books
            .present
            .get(canonical)
            .is_some_and(|is_local| self.books.is_local || !is_local)
        {
            return;
        }
        let book = self.books.included[canonical].clone();
        book.includes.iter().for_each(|inner| deep(|| self.include_again(inner)));
        self.names.bind_again(book.bindings.clone(), book.finished);
        self.books.make_present(canonical);
    }

    /// `(ld "file")` reads the file as if it stood here, but its conjectures are not claims.
    pub(super) fn ld(&mut self, event: &Object, place: Place, loaded: &mut Loaded) -> Result<()> {
        let path = self.books.find(event, "", place)?;
        self.books.require_no_cycle(&path, place)?;
        let (bytes, package) = (self.books.read_for(&path, place)?, self.package());
        deep(|| self.read_script(&path, bytes, loaded));
        self.package = package;
        Ok(())
    }
}
