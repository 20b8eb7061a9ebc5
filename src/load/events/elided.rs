//! A certificate drops local events, so the witnesses of constrained functions are sought in the
//! form that it replaces.

use super::{Events, evaluator, inert, open};
use crate::budget::deep;
use crate::lisp::{Object, Reader};
use crate::load::Result;
use crate::load::definition::Kind;
use crate::load::macros::Effort;
use crate::load::syntax::head;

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
        if !event.nth(1).is_cons() || !events.iter().any(hides_local) {
            return events.clone();
        }
        let written = self.written.clone().or_else(|| {
            let location = self.loader.world.sources.locate(self.place);
            Some(Reader::at(location).read(&self.loader.package(), self.loader).ok()??.0)
        });
        let restored = written.and_then(|form| self.restored(&form, event, 0));
        let recognised = |this: &mut Self| this.restored(&evaluator::recognise(event)?, event, 0);
        restored.or_else(|| recognised(self)).unwrap_or_else(|| events.clone())
    }

    /// `kept`, with the local events of the form that it was made from.
    fn merged(&mut self, kept: &Object, written: &Object, depth: usize) -> Option<Object> {
        if inert::is_elided(kept) {
            return Some(written.clone());
        }
        if !hides_local(kept) || depth >= MAX_DEPTH {
            return None;
        }
        match (head(kept), head(written)) {
            ("RECORD-EXPANSION", _) => self.merged(kept.nth(2), kept.nth(1), depth + 1),
            (_, "PROGN") => {
                let events = self.merged_all(kept.cdr(), written.cdr(), depth + 1)?;
                Some(Object::cons(kept.car().clone(), events))
            }
            _ => {
                let expansion = self.expanded(written)?;
                self.merged(kept, &expansion, depth + 1)
            }
        }
    }

    fn merged_all(&mut self, kept: &Object, written: &Object, depth: usize) -> Option<Object> {
        (kept.iter().count() == written.iter().count()).then(|| {
            let merge = |(kept, written)| self.merged(kept, written, depth).unwrap_or(kept.clone());
            Object::list(kept.iter().zip(written.iter()).map(merge).collect::<Vec<_>>())
        })
    }

    fn expanded(&mut self, form: &Object) -> Option<Object> {
        let definition = self.loader.names.current(form.car().as_symbol()?)?.clone();
        let Kind::Macro(it) = &definition.kind else { return None };
        self.loader.expand(&definition, it, form, self.place, &mut Effort::default()).ok()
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
            return self.merged_all(events, form.cdr().cdr(), 0);
        }
        let name = form.car().as_symbol().filter(|_| depth < MAX_DEPTH)?;
        if name.name().starts_with("DEFUN") || inert::defines_nothing(name.name().as_bytes()) {
            return None;
        }
        if name.name() == "MAKE-EVENT" {
            // A failure here must not count against the event that is being loaded.
            let effort = std::mem::take(&mut self.effort);
            let made = self.made_event(form);
            self.effort = effort;
            return self.restored(&made.ok()?, kept, depth + 1);
        }
        let mut parts = form.cdr().iter();
        parts.find_map(|part| deep(|| self.restored(part, kept, depth + 1))).or_else(|| {
            let expansion = self.expanded(form)?;
            self.restored(&expansion, kept, depth + 1)
        })
    }
}

/// Whether `event` is a dropped local event, or stands for a `progn` that has one.
fn hides_local(event: &Object) -> bool {
    match head(event) {
        "RECORD-EXPANSION" => head(event.nth(2)) == "PROGN" && hides_local(event.nth(2)),
        "PROGN" => event.cdr().iter().any(|it| deep(|| hides_local(it))),
        _ => inert::is_elided(event),
    }
}
