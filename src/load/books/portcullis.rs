//! The commands that come before a book: those of its certificate if that fits, else those of its
//! `.acl2` file.

use std::mem;
use std::path::{Path, PathBuf};

use super::certificate::{BookName, Certificate, MadeEvents};
use super::stamp::Stamp;
use super::{Role, in_folder};
use crate::budget::deep;
use crate::lisp::{Object, Package, Packages, Reader, Symbol};
use crate::load::{Loaded, Loader, syntax};
use crate::source::{Diagnostic, Files, Place, Sources, Span};

/// The file of commands with which `book` is certified.
pub fn script_of(files: &Files, book: &Path) -> Option<PathBuf> {
    scripts_for(book).into_iter().find(|it| files.is_file(it))
}

fn scripts_for(book: &Path) -> [PathBuf; 2] {
    [book.with_extension("acl2"), book.with_file_name("cert.acl2")]
}

/// A file of commands together with those that it loads, read but not run.
#[derive(Default)]
pub struct Script {
    /// `None` for one that is not saved.
    pub files: Vec<Option<Stamp>>,
    definitions: Vec<Object>,
}

impl Script {
    pub fn read(files: &Files, path: &Path) -> Script {
        let mut script = Script::default();
        script.add(files, path, &mut Vec::new());
        script
    }

    /// A file that is missing is passed over, since Debian ships none of its files of packages.
    fn add(&mut self, files: &Files, path: &Path, seen: &mut Vec<PathBuf>) -> Option<()> {
        let path = files.canonical(path).filter(|it| files.is_file(it) && !seen.contains(it))?;
        seen.push(path.clone());
        self.files.push(Stamp::of(files, &path));
        let mut reader = Reader::new(Sources::default().add("", files.read(&path).ok()?));
        let packages = Packages::all_without_imports();
        while let Some(read) = reader.read(&Package::acl2(), &mut &packages).transpose() {
            let Ok((form, _)) = read else { continue };
            match (syntax::head(&form), form.nth(1).as_text()) {
                ("LD", Some(name)) => {
                    _ = deep(|| self.add(files, &in_folder(files, path.parent()?, &name), seen))
                }
                ("DEFPKG" | "DEFCONST" | "DEFMACRO" | "DEFUN", _) => self.definitions.push(form),
                _ => {}
            }
        }
        Some(())
    }

    /// Whether it defines nothing otherwise than `portcullis` does.
    pub fn agrees_with(&self, portcullis: &[Object]) -> bool {
        self.definitions.iter().all(|own| {
            let is_rival = |it: &&Object| it.car() == own.car() && is_alike(it.nth(1), own.nth(1));
            // ACL2 adds arguments to a `defpkg`.
            let agrees = |it: &Object| it.iter().zip(own.iter()).all(|(a, b)| is_alike(a, b));
            portcullis.iter().find(is_rival).is_none_or(agrees)
        })
    }
}

/// Equal but for packages, whose imports are not known before the commands are run.
fn is_alike(a: &Object, b: &Object) -> bool {
    let is_same = |(a, b): (&Object, &Object)| match a.as_symbol().zip(b.as_symbol()) {
        Some((a, b)) => a.name() == b.name(),
        None => a == b,
    };
    a.conses() == b.conses() && a.leaves().zip(b.leaves()).all(is_same)
}

/// Whether the command only repeats, with the imports that it had then, a package of another book.
fn is_repeated_package(command: &Object) -> bool {
    syntax::head(command) == "DEFPKG" && !command.nth(4).is_nil()
}

/// The commands that no `make-event` can have computed, and that give the book its packages.
fn setting_of(portcullis: &[Object]) -> impl Iterator<Item = &Object> {
    const HEADS: [&str; 4] =
        ["DEFPKG", "INCLUDE-BOOK", "ADD-INCLUDE-BOOK-DIR", "ADD-INCLUDE-BOOK-DIR!"];
    portcullis.iter().filter(|it| HEADS.contains(&syntax::head(it)) && !is_repeated_package(it))
}

impl Loader {
    /// Runs the commands before the open book at `start`, and returns the expansions that fit it.
    pub(super) fn raise_portcullis(&mut self, start: Place, loaded: &mut Loaded) -> MadeEvents {
        let (path, book) = (self.books.file().path.clone(), self.books.file().canonical.clone());
        for companion in scripts_for(&path).into_iter().chain([path.with_extension("cert")]) {
            if self.books.files.refuses(&companion) && self.books.files.is_link(&companion) {
                _ = self.books.read_for(&companion, start);
            }
        }
        let certificate = Certificate::of(&self.books.files, &path, &self.world.sources)
            .unwrap_or_else(|damage| {
                let name = path.with_extension("cert");
                let message =
                    format!("the certificate {} cannot be used: {damage}", name.display());
                let fault = Diagnostic::new(message, start);
                self.books.notices.push(fault.with_help("certify the book again, or remove it"));
                None
            });
        if self.submission.as_ref().is_none_or(|it| !it.is_loading()) {
            self.release
                .follow_certificate(certificate.as_ref().and_then(|it| it.version.as_deref()));
        }
        let fitting = certificate.as_ref().and_then(|it| self.fitting_books(&book, it));
        self.identify(&book, certificate.as_ref(), fitting.is_some());
        let Some(certificate) = certificate else {
            self.run_script_of(&path, loaded);
            return MadeEvents::default();
        };
        if fitting.is_none() {
            self.raise_outdated(&path, &certificate.portcullis, start);
            return MadeEvents::default();
        }
        self.books.file_mut().certified_with = fitting;
        let commands = certificate.portcullis.iter();
        commands.for_each(|it| self.load_event(it, start, &mut Loaded::default()));
        certificate.expansions
    }

    /// Notes which of the community's books the open one is, if it is one and was not edited.
    fn identify(&mut self, book: &Path, certificate: Option<&Certificate>, fits: bool) {
        let recorded = certificate.map(|it| &it.own.name).filter(|it| BookName::is_system(it));
        let recorded = recorded.map(|it| it.path.as_path()).filter(|it| book.ends_with(it));
        let name = self.books.system_name(book).or(recorded).map(Path::to_owned);
        let is_genuine = name.is_some()
            && match certificate {
                Some(it) => fits || !self.is_edited(book, it),
                None => self.books.role() == Role::Included && !self.books.files.is_buffer(book),
            };
        let Span { start, end } = self.books.file().text;
        self.books.identities.extend(name.filter(|_| is_genuine).map(|it| (start, (end, it))));
    }

    fn raise_outdated(&mut self, book: &Path, portcullis: &[Object], start: Place) {
        // It may well load a file of packages that was not shipped.
        if !self.run_script_of(book, &mut Loaded::default()) {
            let commands = setting_of(portcullis);
            commands.for_each(|it| self.load_event(it, start, &mut Loaded::default()));
        }
        let lacks = |name: String| self.world.packages.fixed(&name).is_none();
        let mut packages = setting_of(portcullis).filter(|it| syntax::head(it) == "DEFPKG");
        if packages.any(|it| it.nth(1).as_text().is_some_and(lacks)) {
            self.after_commands(portcullis, start, |_| ());
        }
    }

    /// Says whether there is one.
    fn run_script_of(&mut self, book: &Path, loaded: &mut Loaded) -> bool {
        let script = script_of(&self.books.files, book);
        let start = self.books.file().text.start;
        let script = script.and_then(|it| Some((self.books.read_for(&it, start).ok()?, it)));
        script.map(|(bytes, path)| self.read_script(&path, bytes, loaded)).is_some()
    }

    /// Does `work` after the commands. Their packages outlast it, and nothing else does.
    fn after_commands<T>(
        &mut self,
        portcullis: &[Object],
        start: Place,
        work: impl FnOnce(&mut Loader) -> T,
    ) -> T {
        let outer = mem::take(&mut self.scope);
        let includes = self.books.file().includes.len();
        let commands = portcullis.iter().filter(|it| !is_repeated_package(it)).cloned();
        let role = mem::replace(&mut self.books.file_mut().role, Role::Named);
        let locally = Object::form(Symbol::acl2("LOCAL"), commands);
        self.load_event(&locally, start, &mut Loaded::default());
        let outcome = work(self);
        self.books.file_mut().role = role;
        self.books.file_mut().includes.truncate(includes);
        self.end_scope(outer);
        outcome
    }

    /// The book's present forms as `certify-book` reads them: all at once, after the commands.
    pub(super) fn forms_as_certified(&mut self, book: &Path, it: &Certificate) -> Option<Object> {
        // The books that are being read do not include what this one does.
        let open = mem::take(&mut self.books.open);
        let forms = self.books.files.read(book).ok().and_then(|bytes| {
            let mut reader = Reader::new(self.open(book, bytes, Role::Included));
            self.after_commands(&it.portcullis, reader.next_place(), |loader| {
                let (first, _) = reader.read(&Package::acl2(), loader).ok()??;
                let package = loader.world.packages.get(&first.nth(1).as_text()?)?;
                let rest = std::iter::from_fn(|| reader.read(&package, loader).transpose());
                let rest: Option<Vec<_>> = rest.map(|read| Some(read.ok()?.0)).collect();
                Some(Object::cons(first, Object::list(rest?)))
            })
        });
        self.books.open = open;
        forms
    }
}
