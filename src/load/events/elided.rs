//! A certificate drops local events, so the witnesses of constrained functions are sought in the
//! form that it replaces.

use super::{Events, evaluator, inert, open};
use crate::budget::deep;
use crate::lisp::{Object, Reader};
use crate::load::Result;
use crate::load::definition::Kind;
use crate::load::macros::Effort;

/// Events within events and expansions. This bounds a search that may find nothing.
const MAX_DEPTH: usize = 12;

impl Events<'_> {
    /// `(record-expansion written expansion)`.
    pub(super) fn recorded_expansion(&mut self, event: &Object) -> Result<()> {
        if inert::is_elided(event.nth(2)) {
            // A macro made this local event, and ACL2 took it. A name that it fails to define
            // here is reported where it is needed.
            let warnings = self.loaded.warnings.len();
            let outcome = self.run(event.nth(1));
            self.loaded.warnings.truncate(warnings);
            return outcome;
        }
        let outer = self.written.replace(event.nth(1).clone());
        let outcome = self.run(event.nth(2));
        self.written = outer;
        outcome
    }

    /// The events of an `encapsulate`, with its witnesses if they can be found.
    pub(super) fn encapsulated(&mut self, event: &Object) -> Object {
        let events = event.cdr().cdr();
        if !event.nth(1).is_cons() || !events.iter().any(inert::is_elided) {
            return events.clone();
        }
        let written = self.written.clone().or_else(|| {
            let location = self.loader.world.sources.locate(self.place);
            Some(Reader::at(location).read(&self.loader.package(), self.loader).ok()??.0)
        });
        written.and_then(|form| self.restored(&form, event, 0)).unwrap_or_else(|| events.clone())
    }

    /// Finds what `kept` was made from, in `form` or its expansions.
    fn restored(&mut self, form: &Object, kept: &Object, depth: usize) -> Option<Object> {
        self.loader.evaluator.require_running(None).ok()?;
        let events = kept.cdr().cdr();
        if evaluator::is_evaluator(form) && form.nth(1) == open::signature_name(kept.nth(1).car()) {
            let witnesses = evaluator::expand(form);
            return Some(Object::dotted(witnesses.iter().skip(2).cloned(), events.clone()));
        }
        if form.car() == kept.car() && form.nth(1) == kept.nth(1) {
            let pairs = events.iter().zip(form.cdr().cdr().iter());
            let merged =
                pairs.map(|(kept, written)| if inert::is_elided(kept) { written } else { kept });
            return (form.iter().count() == kept.iter().count())
                .then(|| Object::list(merged.cloned()));
        }
        let head = form.car().as_symbol().filter(|_| depth < MAX_DEPTH)?;
        if head.name().starts_with("DEFUN") || inert::defines_nothing(head.name().as_bytes()) {
            return None;
        }
        if head.name() == "MAKE-EVENT" {
            // A failure here must not count against the event that is being loaded.
            let effort = std::mem::take(&mut self.effort);
            let made = self.made_event(form);
            self.effort = effort;
            return self.restored(&made.ok()?, kept, depth + 1);
        }
        let mut parts = form.cdr().iter();
        parts.find_map(|part| deep(|| self.restored(part, kept, depth + 1))).or_else(|| {
            let definition = self.loader.names.current(head)?.clone();
            let Kind::Macro(it) = &definition.kind else { return None };
            let expansion =
                self.loader.expand(&definition, it, form, self.place, &mut Effort::default());
            self.restored(&expansion.ok()?, kept, depth + 1)
        })
    }
}
