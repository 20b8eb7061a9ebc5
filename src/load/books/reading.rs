//! Reads a file from its portcullis to its last form, with its certificate's help.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::OpenFile;
use super::certificate::MadeEvents;
use super::shelf::Bookmarks;
use crate::lisp::{Object, Package, Reader, Symbol};
use crate::load::events::{LocalScope, command, inert};
use crate::load::history::{self, History};
use crate::load::{Loaded, Loader};
use crate::source::{Diagnostic, Place, SourceFile, is_export, wide_encoding};

/// Why a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The user named it, so every event counts.
    Named,
    /// Only what it exports counts.
    Included,
}

/// How far the reading of a file has come.
#[derive(Clone)]
pub(super) struct Cursor {
    pub reader: Reader,
    history: History,
    /// The number of forms so far.
    index: usize,
}

impl Cursor {
    fn new(file: Arc<SourceFile>) -> Cursor {
        Cursor { reader: Reader::new(file), history: History::default(), index: 0 }
    }
}

impl Loader {
    /// Reads a file that the user named. Only a book has a portcullis.
    pub(in crate::load) fn read_named(
        &mut self,
        path: &Path,
        bytes: Vec<u8>,
        is_file: bool,
    ) -> Loaded {
        self.read_marking(path, bytes, is_file, None)
    }

    /// Likewise, and leaves `marks` in it for a later text of it to be read from.
    pub(super) fn read_marking(
        &mut self,
        path: &Path,
        bytes: Vec<u8>,
        is_file: bool,
        marks: Option<&mut Bookmarks>,
    ) -> Loaded {
        if let Some(cause) = wide_encoding(&bytes) {
            let fault = Diagnostic::new(format!("cannot read {}: {cause}", path.display()), None);
            return Loaded { syntax_errors: vec![fault], ..Loaded::default() };
        }
        if is_export(&bytes) {
            return self.load_export(&path.to_string_lossy(), bytes, None);
        }
        // The last file's scope stays open until now, so that `term` sees its local events.
        self.end_scope(LocalScope::default());
        self.enter_dialect_of(&bytes);
        let (mut loaded, name) = (Loaded::default(), path.to_string_lossy());
        let file = match marks {
            Some(_) => self.world.sources.add_revisable(&name, bytes),
            None => self.world.sources.add(&name, bytes),
        };
        self.begin(path, &file, Role::Named);
        self.books.named_text = Some(file.span());
        let expansions = match is_file && path.extension().is_some_and(|it| it == "lisp") {
            true => self.enter_book(&file, &mut loaded),
            false => MadeEvents::default(),
        };
        self.read_rest(Cursor::new(file), &expansions, loaded, marks)
    }

    /// Reads the named file from `cursor` to its end.
    pub(super) fn read_rest(
        &mut self,
        cursor: Cursor,
        expansions: &MadeEvents,
        mut loaded: Loaded,
        marks: Option<&mut Bookmarks>,
    ) -> Loaded {
        self.read_forms(cursor, expansions, &mut loaded, marks);
        self.books.open.pop();
        self.run_uninvoked_modules(&mut loaded);
        let refusals = mem::take(&mut self.books.refusals);
        let refused: FxHashSet<_> = refusals.iter().map(|it| (it.place, &it.message)).collect();
        loaded.warnings.retain(|it| !refused.contains(&(it.place, &it.message)));
        loaded.syntax_errors.extend(refusals);
        loaded.stop = self.evaluator.stop();
        loaded
    }

    /// Returns the books that it includes.
    pub(super) fn read_included(&mut self, path: &Path, bytes: Vec<u8>) -> Vec<PathBuf> {
        let (file, loaded) = (self.open(path, bytes, Role::Included), &mut Loaded::default());
        self.package = Package::acl2();
        let expansions = self.enter_book(&file, loaded);
        self.read_forms(Cursor::new(file), &expansions, loaded, None);
        self.books.open.pop().map_or_else(Vec::new, |file| file.includes)
    }

    /// Does all that comes before the open book's first form, and returns the expansions that fit it.
    fn enter_book(&mut self, file: &Arc<SourceFile>, loaded: &mut Loaded) -> MadeEvents {
        let outer = mem::replace(&mut self.package, Package::acl2());
        let expansions = self.raise_portcullis(Reader::new(file.clone()).next_place(), loaded);
        if self.books.is_trusted() {
            self.books.texts.insert(file.span().start, file.span().end);
        }
        self.package = outer;
        expansions
    }

    /// Reads a file of commands for its definitions alone.
    pub(super) fn read_script(&mut self, path: &Path, bytes: Vec<u8>, loaded: &mut Loaded) {
        let (file, claims) = (self.open(path, bytes, self.books.role()), loaded.claims.len());
        let (functions, tests) = (loaded.functions.len(), loaded.tests.len());
        let forms = loaded.forms.len();
        self.read_forms(Cursor::new(file), &MadeEvents::default(), loaded, None);
        loaded.forms.truncate(forms);
        loaded.claims.truncate(claims);
        loaded.functions.truncate(functions);
        loaded.tests.truncate(tests);
        if let (Some(script), Some(outer)) = (self.books.open.pop(), self.books.open.last_mut()) {
            outer.includes.extend(script.includes);
        }
    }

    pub(super) fn open(&mut self, path: &Path, bytes: Vec<u8>, role: Role) -> Arc<SourceFile> {
        let file = self.world.sources.add(&path.to_string_lossy(), bytes);
        self.books.bytes_read += file.bytes.len();
        self.begin(path, &file, role);
        file
    }

    fn begin(&mut self, path: &Path, file: &SourceFile, role: Role) {
        let (canonical, path, text) = (self.books.canonical(path), path.to_owned(), file.span());
        let (certified_with, passed_locals, includes) = Default::default();
        let open =
            OpenFile { path, canonical, text, role, certified_with, passed_locals, includes };
        self.books.open.push(open);
    }

    /// Passes over the editor's header, and in an ACL2s file over headings and prose.
    fn skip_to_code(&mut self, reader: &mut Reader, loaded: &mut Loaded) {
        loop {
            if let Some(mut at_package) = reader.skip_header()
                && let Ok(Some((in_package, place))) = at_package.read(&self.package(), self)
            {
                self.load_event(&in_package, place, loaded);
            }
            match self.package.is_acl2s().then(|| self.prose().skip(reader)) {
                None | Some(Ok(false)) => return,
                Some(Ok(true)) => {}
                Some(Err(fault)) => loaded.syntax_errors.push(fault),
            }
        }
    }

    fn load_command(
        &mut self,
        form: &Object,
        place: Place,
        history: &mut History,
        loaded: &mut Loaded,
    ) {
        let head = if form.is_cons() { form.car() } else { form }.as_symbol();
        let is_own = head.is_some_and(|it| self.names.current(it).is_some());
        let head = head.map_or("", Symbol::name);
        // Neither `(u)` as a call nor `(u v)` in a proof undoes anything.
        let is_undo =
            form.is_cons() && history::undoes(head) && (head != "U" || form.cdr().is_nil());
        if is_undo && !(is_own && form.place().is_some()) {
            let outcome = self.undo(form, place, history, loaded);
            return loaded.warnings.extend(outcome.err());
        }
        let before = self.landmark(place, loaded);
        match self.prose().is_aside(place, &self.world.sources) {
            // It may yet be an event, so it is loaded, but in silence.
            true => {
                let (warnings, skipped) = (loaded.warnings.len(), self.gaps.skipped.len());
                self.load_form(form, place, true, loaded);
                loaded.warnings.truncate(warnings);
                self.gaps.skipped.truncate(skipped);
            }
            false => self.load_top_level(form, place, loaded),
        }
        history.record(before, head, &self.names, loaded);
    }

    fn read_forms(
        &mut self,
        cursor: Cursor,
        expansions: &MadeEvents,
        loaded: &mut Loaded,
        mut marks: Option<&mut Bookmarks>,
    ) {
        let (Cursor { mut reader, mut history, index: first }, role) = (cursor, self.books.role());
        let sizes = |it: &Loaded| (it.claims.len(), it.syntax_errors.len(), it.warnings.len());
        let mut before = sizes(loaded);
        for index in first.. {
            if self.evaluator.stop().is_some() {
                // What the last form gave may come of its being cut short.
                loaded.claims.truncate(before.0);
                loaded.syntax_errors.truncate(before.1);
                return loaded.warnings.truncate(before.2);
            }
            before = sizes(loaded);
            if role == Role::Named {
                loaded.warnings.append(&mut self.books.notices);
            }
            if let Some(marks) = marks.as_mut().filter(|it| it.is_due(self, &reader, loaded)) {
                let cursor = Cursor { reader: reader.clone(), history: history.clone(), index };
                marks.add(self, cursor, loaded);
            }
            // A certificate counts every form.
            if !self.books.is_within_certified() {
                self.skip_to_code(&mut reader, loaded);
            }
            let start = reader.next_place();
            let expansion = expansions.get(&index).filter(|_| self.books.file().is_certified());
            if role == Role::Included
                && let Some(head) = reader.next_head()
            {
                let is_local = head.eq_ignore_ascii_case(b"LOCAL");
                let is_idle = is_local || inert::defines_nothing(head);
                if (is_idle || (expansion.is_some() && self.prefers_expansions())) && reader.skip()
                {
                    is_local.then(|| self.books.pass_over_local(start));
                    expansion.inspect(|it| self.load_event(it, start, loaded));
                    continue;
                }
            }
            let read = reader.read(&self.package(), self);
            loaded.forms.extend(matches!(read, Ok(Some(_))).then_some(start));
            if let (Ok(Some((form, _))), Some(expansion)) = (&read, expansion) {
                self.compare_with_record(form, expansion);
            }
            match (read, expansion.filter(|_| self.books.file().is_certified())) {
                (Ok(None), _) => return,
                (Ok(Some((form, place))), Some(expansion)) if !inert::is_elided(expansion) => {
                    self.load_expandable(&form, expansion, place, loaded)
                }
                // What follows is raw Lisp.
                (Ok(Some((form, _))), _)
                    if form == Symbol::keyword("Q").into() && role == Role::Included =>
                {
                    return;
                }
                (Ok(Some((form, place))), _) => {
                    let keyword = form.as_symbol().filter(|it| it.is_keyword());
                    let form =
                        keyword.map_or(form, |it| command::read_command(self, it, &mut reader));
                    self.load_command(&form, place, &mut history, loaded);
                }
                (Err(_), _) if self.prose().is_aside(start, &self.world.sources) => {}
                (Err(fault), _) => {
                    self.note_unreadable(start, &fault);
                    if role == Role::Included && !self.books.is_within_certified() {
                        self.books.notices.push(fault.clone());
                    }
                    loaded.syntax_errors.push(fault);
                }
            }
        }
    }
}
