//! Makes the best of a file whose parentheses or definitions are wrong.

use std::rc::Rc;

use super::definition::{Definition, Kind};
use super::dialects::acl2s::prose::{CONJECTURES, DEFINITIONS};
use super::epoch::Purpose;
use super::syntax::name_of;
use super::unread::{self, Reach, Unread};
use super::{Loaded, Loader};
use crate::lisp::{Object, latin1};
use crate::logic::Term;
use crate::source::{Diagnostic, Place};

/// Whether `form` is an event that never holds another.
fn is_leaf_event(form: &Object) -> bool {
    let is_leaf = |name| CONJECTURES.contains(&name) || DEFINITIONS.contains(&name);
    form.car().as_symbol().is_some_and(|head| is_leaf(head.name()))
}

impl Loader {
    /// Notes that `what`, at `place`, was not read.
    pub(super) fn note_unread(&mut self, what: &str, place: Place, reach: Reach, is_local: bool) {
        self.names.tick();
        let what = format!("{what} at {}", self.world.sources.locate(place));
        let (time, kind) = (self.names.now(), Kind::Unread(Unread { what, reach }));
        let binding =
            self.names.bind(Rc::new(Definition { name: unread::key(), place, time, kind }));
        self.scope.locals.extend(is_local.then_some(binding));
    }

    /// If the unreadable form at `start` is a definition, its users get `fault` as their cause.
    pub(super) fn note_unreadable(&mut self, start: Place, fault: &Diagnostic) {
        let location = self.world.sources.locate(start);
        let line = latin1::or_utf8(&location.line_bytes()[location.column..]).to_ascii_uppercase();
        let mut words =
            line.split(|c: char| c.is_whitespace() || c == '(').filter(|w| !w.is_empty());
        let (Some(head), Some(name)) = (words.next(), words.next()) else { return };
        if !CONJECTURES.contains(&head) && !DEFINITIONS.contains(&head) && head != "LOCAL" {
            self.note_unread("the form", start, Reach::Anything, false);
        }
        let name =
            self.package.intern(&format!("{name}{}", if head == "DEFDATA" { "P" } else { "" }));
        if head.starts_with("DEF") && self.lookup(name, self.names.now()).is_none() {
            self.names.tick();
            let kind = Kind::Faulty(fault.clone());
            self.names.bind(Rc::new(Definition {
                name,
                place: start,
                time: self.names.now(),
                kind,
            }));
        }
    }

    /// Loads a top-level form. If a misplaced `)` made it swallow later events, that is a syntax
    /// error, and they are loaded on their own.
    pub(super) fn load_top_level(&mut self, form: &Object, place: Place, loaded: &mut Loaded) {
        let starts_line = |part: &Object| {
            part.place().is_some_and(|at| self.world.sources.locate(at).column == 0)
        };
        let is_swallowed = |tail: &&Object| is_leaf_event(tail.car()) && starts_line(tail.car());
        let Some(swallowed) = form.tails().find(is_swallowed).filter(|_| is_leaf_event(form))
        else {
            return self.load_event(form, place, loaded);
        };
        let head = name_of(form.car()).to_lowercase();
        let fault = Diagnostic::new(format!("this `{head}` is closed too late"), place)
            .with_related(swallowed.place(), "a `)` is probably missing before this");
        self.note_unreadable(place, &fault);
        loaded.syntax_errors.push(fault);
        for event in swallowed.iter() {
            self.load_event(event, event.place().unwrap_or(place), loaded);
        }
    }

    /// The faults in the bodies of the last file's own functions, whether or not anything needs them.
    pub fn faults_in_bodies(&mut self) -> Vec<Diagnostic> {
        self.move_to(self.names.now(), Purpose::Refute);
        let is_own = |it: &&Rc<Definition>| {
            self.books.named_text.as_ref().is_some_and(|text| text.contains(it.place))
        };
        let own: Vec<_> = self.names.visible(self.names.now()).filter(is_own).cloned().collect();
        let fault = |definition: &Rc<Definition>| match &definition.kind {
            Kind::Function(defun) if !defun.is_program.get() => {
                let call = Term::call(self.function_id(definition, defun), []);
                self.complete(&call).err()
            }
            _ => None,
        };
        let faults = own.iter().filter_map(fault).collect();
        if self.evaluator.stop().is_some() { Vec::new() } else { faults }
    }
}
