//! Judges what an event that is not carried out might have done, and reports it if it may hold a claim.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Events;
use crate::budget::deep;
use crate::lisp::{Object, Package, Symbol, Version};
use crate::load::books::Role;
use crate::load::definition::Kind;
use crate::load::dialects::acl2s::prose::{self, CONJECTURES, DEFINITIONS};
use crate::load::mentions::Mentions;
use crate::load::prelude;
use crate::load::syntax::{head, is_among};
use crate::load::unread::{Effect, Reach, TRY_ACL2};
use crate::source::Diagnostic;

/// Events that hold no other, so that their first words tell all that they can do.
const PLAIN: &str = "DEFUN DEFUND DEFN DEFCONST DEFMACRO MUTUAL-RECURSION DEFSTOBJ VALUE-TRIPLE
    IN-THEORY DEFTHEORY VERIFY-GUARDS DEFXDOC";

/// Their last argument gives their value.
const BINDERS: &str = "LET LET* MV-LET ER-LET* VALUE PROG2$ PROGN$ PPROGN ER-PROGN";

fn is_acl2s_own(name: Symbol) -> bool {
    static OWN: LazyLock<FxHashSet<Symbol>> =
        LazyLock::new(|| Version::ALL.into_iter().flat_map(Package::acl2_exports).collect());
    OWN.contains(&name) || name.package_name() == "COMMON-LISP" || prelude::is_built_in(name)
}

/// If `form` can only give plain events or changes to named tables, adds those tables to `tables`.
fn gives_plain_event(form: &Object, tables: &mut Vec<Symbol>) -> bool {
    let quoted = |form: &Object| Some(form.nth(1).clone()).filter(|_| head(form) == "QUOTE");
    let mut is_plain = |first: Option<Object>, second: Option<Object>| {
        let name = first.and_then(|it| it.as_symbol()).map_or("", Symbol::name);
        let table = second.and_then(|it| it.as_symbol()).filter(|_| name == "TABLE");
        tables.extend(table);
        table.is_some() || is_among(PLAIN, name)
    };
    match head(form) {
        "QUOTE" => is_plain(Some(form.nth(1).car().clone()), Some(form.nth(1).nth(1).clone())),
        "CONS" => is_plain(quoted(form.nth(1)), None),
        "LIST" | "LIST*" => is_plain(quoted(form.nth(1)), quoted(form.nth(2))),
        // It fails, and so makes no event.
        "ER" => true,
        "IF" => [2, 3].iter().all(|at| deep(|| gives_plain_event(form.nth(*at), tables))),
        "MV" => deep(|| gives_plain_event(form.nth(2), tables)),
        name if is_among(BINDERS, name) => {
            form.iter().last().is_some_and(|last| deep(|| gives_plain_event(last, tables)))
        }
        _ => false,
    }
}

impl Events<'_> {
    fn reach(&self, event: &Object) -> Reach {
        let Some(name) = event.car().as_symbol() else { return Reach::of(event) };
        let mut tables = Vec::new();
        let is_defined = self.current(name).is_some_and(|it| !matches!(it.kind, Kind::Faulty(_)));
        let spelling = prose::misspelt_event(name.name()).unwrap_or(name.name());
        match name.name() {
            "MAKE-EVENT" if gives_plain_event(event.nth(1), &mut tables) => {
                Reach::Named(Mentions::of_names(tables))
            }
            // It may read its event from anywhere. The books' own are too many to assume the worst.
            "MAKE-EVENT" if !self.loader.books.is_trusted() => Reach::Anything,
            _ if is_defined => Reach::of(event),
            _ if DEFINITIONS.contains(&spelling) || spelling.starts_with("DEFUN") => {
                Reach::Named(Mentions::default())
            }
            _ if is_acl2s_own(name) || self.is_aside => Reach::of(event),
            _ => Reach::Anything,
        }
    }

    /// Notes that `event` was not carried out, because of `fault`, and returns the fault to report.
    pub(super) fn leave_unread(&mut self, event: &Object, mut fault: Diagnostic) -> Diagnostic {
        let (reach, time) = (self.reach(event), self.loader.names.now());
        let name = event.car().as_symbol().map_or("form", Symbol::name);
        if self.loader.books.role() == Role::Named
            && self.loader.timeline().may(&reach, time, &Effect::Claim)
        {
            let is_open = !self.effort.is_exhausted && matches!(reach, Reach::Anything);
            if (is_open || name == "MAKE-EVENT") && !fault.message.ends_with(TRY_ACL2) {
                fault.help.get_or_insert_with(|| TRY_ACL2.to_owned());
            }
            // A macro that makes many such events is reported once.
            if !self.loaded.claims.last().is_some_and(|it| it.is_unread && it.place == self.place) {
                let is_theorem = prose::misspelt_event(name).is_some_and(|it| {
                    CONJECTURES.contains(&it) && (it.starts_with("DEF") || it == "PROPERTY")
                });
                let own_name = event.nth(1).as_symbol().filter(|it| is_theorem && !it.is_keyword());
                self.record(own_name, event, Some(fault.clone())).is_unread = true;
            }
        }
        self.loader.note_unread(&format!("the {name}"), self.place, reach, self.is_local);
        fault
    }

    /// Whether `form`, a term in an event's place, may run an event. That takes ACL2's state, which a
    /// macro may supply.
    pub(super) fn may_run_event(&self, form: &Object) -> bool {
        let time = self.loader.names.now();
        let effects = [Effect::Claim, Effect::Axiom(&[]), Effect::Attachment, Effect::Permission];
        self.may_use_state(form) && {
            let found = self.loader.timeline().mentions(form, time);
            found.names_any("TABLE TABLE-FN SKIP-PROOFS MAKE-EVENT") || {
                let reach = Reach::Named(found);
                effects.iter().any(|effect| self.loader.timeline().may(&reach, time, effect))
            }
        }
    }

    fn may_use_state(&self, form: &Object) -> bool {
        let is_macro = |name: Symbol| match self.current(name) {
            Some(definition) => !matches!(definition.kind, Kind::Function(_)),
            None => !prelude::is_built_in(name) && prose::is_event_name(name.name()),
        };
        match form {
            Object::Symbol(name) => name.name() == "STATE",
            _ if !form.is_cons() || head(form) == "QUOTE" => false,
            _ => {
                form.car().as_symbol().is_some_and(is_macro)
                    || form.iter().any(|part| deep(|| self.may_use_state(part)))
            }
        }
    }
}
