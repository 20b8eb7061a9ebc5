//! Events that are computed: `make-event` and its kin.

use super::{Events, inert, wrappers};
use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};
use crate::load::translate::tables;
use crate::load::{Result, syntax};

/// Whether `expansion` is `(:or event...)`, and none of these defines anything.
fn only_tries_lemmas(expansion: &Object) -> bool {
    fn is_lemma(event: &Object) -> bool {
        let head = syntax::head(event);
        wrappers::wrapped(head, event).map_or_else(
            || inert::defines_nothing(head.as_bytes()),
            |events| events.iter().all(|it| deep(|| is_lemma(it))),
        )
    }
    *expansion.car() == Symbol::keyword("OR").into() && expansion.cdr().iter().all(is_lemma)
}

impl Events<'_> {
    /// Without a certificate, the form is run as a term.
    pub(super) fn make_event(&mut self, event: &Object) -> Result<()> {
        // A certificate keeps the expansion here if ACL2 is to check it again.
        let recorded = syntax::keyword_value(event.cdr().cdr(), "CHECK-EXPANSION");
        if let Some(expansion) = recorded.filter(|it| it.is_cons()) {
            return self.run(expansion);
        }
        let expansion = self.made_event(event)?;
        // The local lemmas of a macro are not checked in a certified book.
        let is_generated = event.place().is_none() && self.loader.books.is_certified();
        if is_generated && self.is_local && only_tries_lemmas(&expansion) {
            return Ok(());
        }
        if expansion.car().as_symbol().is_some_and(Symbol::is_keyword) {
            return Err(
                self.fault(format!("only ACL2 can tell what {} gives", syntax::show(&expansion)))
            );
        }
        self.effort.depth += 1;
        let outcome = self.run(&expansion);
        self.effort.depth -= 1;
        outcome
    }

    pub(super) fn made_event(&mut self, event: &Object) -> Result<Object> {
        let (name, spent_before) = (sym!("MAKE-EVENT"), self.loader.evaluator.spent());
        let expansion = self.loader.value_now(name, event.nth(1), self.place)?;
        let units = self.loader.evaluator.spent() - spent_before;
        self.effort.charge(units, &expansion, name, self.place)?;
        Ok(expansion)
    }

    pub(super) fn table(&mut self, event: &Object) {
        self.loader.dialects.note_table(event);
        if let Some((name, kind)) = tables::change(event) {
            self.bind_next(name, kind);
        }
    }
}
