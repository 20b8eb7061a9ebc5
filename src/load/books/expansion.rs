//! Chooses between a form and the expansion that a fitting certificate holds for it.

use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::load::events::inert;
use crate::load::{Loaded, Loader, syntax};
use crate::source::Place;

/// The definitions that stand in `events` in so many words, outside any other form than a list of events.
fn plain_definitions(events: &Object) -> Vec<&Object> {
    match syntax::head(events) {
        "DEFUN" | "DEFUND" | "DEFMACRO" | "DEFCONST" => vec![events],
        "QUOTE" | "LOCAL" | "MAKE-EVENT" => Vec::new(),
        _ => events
            .iter()
            .filter(|it| it.is_cons())
            .flat_map(|it| deep(|| plain_definitions(it)))
            .collect(),
    }
}

/// Whether `expansion` defines a name otherwise than `form` plainly does.
fn contradicts(expansion: &Object, form: &Object) -> bool {
    let written = plain_definitions(form);
    let differs = |made: &&Object| {
        let is_rival = |own: &&&Object| own.car() == made.car() && own.nth(1) == made.nth(1);
        written.iter().find(is_rival).is_some_and(|own| own.iter().last() != made.iter().last())
    };
    !written.is_empty() && plain_definitions(expansion).iter().any(differs)
}

/// Whether `form` gives a badge or a warrant. ACL2's expansion states what that means by quantifiers
/// over `apply$`, in which no warrant can be recognised.
fn badges(form: &Object) -> bool {
    matches!(syntax::head(form), "DEFWARRANT" | "DEFBADGE" | "DEFUN$")
}

/// `expansion`, with the events within it that give badges as they were written.
fn keeping_badges(expansion: &Object) -> Object {
    match syntax::head(expansion) {
        "RECORD-EXPANSION" if badges(expansion.nth(1)) => expansion.nth(1).clone(),
        "RECORD-EXPANSION" | "ENCAPSULATE" | "PROGN" | "WITH-OUTPUT" | "LOCAL" => {
            let parts: Vec<_> = expansion.iter().map(|it| deep(|| keeping_badges(it))).collect();
            if expansion.iter().eq(&parts) { expansion.clone() } else { Object::list(parts) }
        }
        _ => expansion.clone(),
    }
}

impl Loader {
    /// Whether the open book's expansions are used without a look at its forms. Those of the system
    /// books are, since that is quicker and they are not where users work.
    pub(super) fn prefers_expansions(&self) -> bool {
        self.books.system_name(&self.books.file().canonical).is_some()
    }

    /// Gives up the certificates that rest on the open book if `expansion` is not that of `form`.
    pub(super) fn compare_with_record(&mut self, form: &Object, expansion: &Object) {
        let written = expansion.nth(1);
        let is_recorded = syntax::head(expansion) == "RECORD-EXPANSION";
        let may_contradict = !is_recorded && !self.prefers_expansions();
        if (is_recorded && written != form) || (may_contradict && contradicts(expansion, form)) {
            let book = self.books.file().canonical.clone();
            self.books.findings.note_edited(&book);
            self.books.open.iter_mut().for_each(|file| file.certified_with = None);
        }
    }

    /// Loads `form`, unless only ACL2's `expansion` of it gives all that it defines.
    pub(super) fn load_expandable(
        &mut self,
        form: &Object,
        expansion: &Object,
        place: Place,
        loaded: &mut Loaded,
    ) {
        if badges(form) || syntax::head(form) == "LOCAL" && badges(form.nth(1)) {
            return self.load_event(form, place, loaded);
        }
        let expansion = &keeping_badges(expansion);
        if !self.prefers_expansions() {
            let before = self.landmark(place, loaded);
            let (skipped, warnings) = (self.gaps.skipped.len(), loaded.warnings.len());
            self.load_event(form, place, loaded);
            let has_failed = self.gaps.skipped.len() > skipped || loaded.warnings.len() > warnings;
            if !has_failed && self.has_definitions_of(expansion) {
                return;
            }
            self.gaps.skipped.truncate(skipped);
            loaded.warnings.truncate(warnings);
            self.return_to(&before, loaded);
        }
        self.load_event(expansion, place, loaded);
    }

    /// Whether every function, macro and constant that `event` exports is defined.
    fn has_definitions_of(&self, event: &Object) -> bool {
        let has = |name: Symbol| self.names.current(name).is_some();
        let all = |events: &Object| events.iter().all(|it| deep(|| self.has_definitions_of(it)));
        match syntax::head(event) {
            "DEFUN" | "DEFUND" | "DEFMACRO" | "DEFCONST" | "DEFUN-INLINE" | "DEFUND-INLINE" => {
                event.nth(1).as_symbol().is_none_or(has)
            }
            "RECORD-EXPANSION" | "ENCAPSULATE" => all(event.cdr().cdr()),
            "LOCAL" | "TABLE" | "QUOTE" => true,
            head => inert::defines_nothing(head.as_bytes()) || all(event.cdr()),
        }
    }
}
