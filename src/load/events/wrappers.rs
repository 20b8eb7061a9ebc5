//! Forms that run other events in turn, such as `er-progn`, and the settings that they bind.

use std::mem;

use super::Events;
use crate::lisp::{Object, Symbol};
use crate::load::redefinition::Permission;
use crate::load::syntax::name_of;
use crate::load::{Result, syntax};

/// The events that `event`, whose head is called `name`, runs in order.
pub fn wrapped(name: &str, event: &Object) -> Option<Object> {
    let one = |inner: Option<&Object>| Object::list(inner.cloned());
    Some(match name {
        "PROGN" | "ER-PROGN" | "PPROGN" | "PROG2$" | "PROGN$" => event.cdr().clone(),
        "TIME$" => one(event.iter().nth(1)),
        "WITH-OUTPUT"
        | "WITH-OUTPUT!"
        | "WITH-PROVER-TIME-LIMIT"
        | "WITH-PROVER-STEP-LIMIT"
        | "WITH-PROVER-STEP-LIMIT!"
        | "WITH-GUARD-CHECKING-EVENT"
        | "WITH-GUARD-CHECKING-ERROR-TRIPLE" => one(event.cdr().iter().last()),
        "ER-LET*" => {
            let bound = event.nth(1).iter().map(|binding| binding.nth(1));
            Object::list(bound.chain(event.iter().skip(2).last()).cloned())
        }
        _ => return None,
    })
}

pub fn sets_raw_mode(event: &Object) -> bool {
    syntax::head(event).starts_with("SET-RAW-MODE")
}

impl Events<'_> {
    /// Carries out the command `name` if it changes how later events are taken.
    pub(super) fn change_setting(&mut self, name: &str, argument: &Object) -> bool {
        match Permission::set_by(name, argument) {
            Some(permission) => self.loader.redefinitions.permission = permission,
            None if name == "SET-LD-SKIP-PROOFSP" || name == "SET-LD-SKIP-PROOFS" => {
                self.loader.open.skips_proofs = !argument.is_nil()
            }
            None => return false,
        }
        true
    }

    /// Does `work` while the state's globals are bound by `(name form)` pairs.
    pub(super) fn with_globals<'b, T>(
        &mut self,
        bindings: impl Iterator<Item = (&'b Object, &'b Object)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (mut permission, mut skips_proofs) = (None, None);
        for (name, form) in bindings {
            match name_of(name) {
                "LD-REDEFINITION-ACTION" => {
                    let own = &mut self.loader.redefinitions.permission;
                    permission.get_or_insert(mem::replace(own, Permission::of_action(form)));
                }
                "LD-SKIP-PROOFSP" => {
                    let own = &mut self.loader.open.skips_proofs;
                    skips_proofs.get_or_insert(mem::replace(own, !form.is_nil()));
                }
                _ => {}
            }
        }
        let outcome = work(self);
        let loader = &mut *self.loader;
        loader.redefinitions.permission = permission.unwrap_or(loader.redefinitions.permission);
        loader.open.skips_proofs = skips_proofs.unwrap_or(loader.open.skips_proofs);
        outcome
    }

    /// Runs `events` under the bindings of a `state-global-let*`.
    pub(super) fn run_under(&mut self, bindings: &Object, events: &Object) -> Result<()> {
        self.with_globals(bindings.iter().map(|it| (it.car(), it.nth(1))), |it| it.run_all(events))
    }

    /// `(ld "file" option...)`, or `(ld '(event...) option...)`. Its settings end with it.
    pub(super) fn ld(&mut self, event: &Object) -> Result<()> {
        let options: Vec<&Object> = event.iter().skip(2).collect();
        let before = (self.loader.redefinitions.permission, self.loader.open.skips_proofs);
        let outcome = self.with_globals(options.chunks_exact(2).map(|it| (it[0], it[1])), |it| {
            match event.nth(1) {
                input if syntax::head(input) == "QUOTE" && input.nth(1).is_cons() => {
                    it.run_all(input.nth(1))
                }
                _ => it.loader.ld(event, it.place, it.loaded),
            }
        });
        (self.loader.redefinitions.permission, self.loader.open.skips_proofs) = before;
        outcome
    }

    /// Runs the events of a `progn!` up to where it enters raw Lisp.
    pub(super) fn progn_bang(&mut self, event: &Object) -> Result<()> {
        let has_bindings = event.nth(1).as_symbol().is_some_and(Symbol::is_keyword);
        let bindings = if has_bindings { event.nth(2) } else { &Object::NIL };
        let mut events = event.iter().skip(if has_bindings { 3 } else { 1 });
        let logical = Object::list(events.by_ref().take_while(|it| !sets_raw_mode(it)).cloned());
        let outcome = self.run_under(bindings, &logical);
        let raw = Object::cons(event.car().clone(), Object::list(events.cloned()));
        if self.may_run_event(&raw) {
            let fault = self.fault("the events after SET-RAW-MODE are skipped");
            self.leave_unread(&raw, fault);
        }
        outcome
    }
}
