//! The little that a `make-event` or `table` may do with ACL2's state: return a value, read a table.
//!
//! `state` and `world` themselves have no values here, so any other use fails if it is run, rather
//! than making up an event from a world that is not ACL2's.

use super::FormTranslator;
use crate::lisp::{Object, Symbol};
use crate::load::{Result, syntax};
use crate::logic::Term;

impl FormTranslator<'_> {
    pub(super) fn is_unbound_state(&self, form: &Object) -> bool {
        form.as_symbol().is_some_and(|it| {
            matches!(it.acl2_name(), "STATE" | "WORLD") && !self.context.bound.contains(&it)
        })
    }

    pub(super) fn state_form(&mut self, name: Symbol, arguments: &Object) -> Result<Option<Term>> {
        if !self.context.errors_abort {
            return Ok(None);
        }
        let is_world = |form: &Object| {
            self.is_unbound_state(if syntax::head(form) == "W" { form.nth(1) } else { form })
        };
        let makes_event = self.context.makes_event();
        match (name.acl2_name(), &arguments.iter().collect::<Vec<_>>()[..]) {
            ("TABLE-ALIST", [table, world])
                if syntax::head(table) == "QUOTE" && is_world(world) =>
            {
                let Some(table) = table.nth(1).as_symbol() else { return Ok(None) };
                Ok(Some(Term::quote(self.table(table, self.context.time)?)))
            }
            ("VALUE", [value]) if makes_event => self.term(value).map(Some),
            ("MV", [error, value, state])
                if makes_event && error.is_nil() && self.is_unbound_state(state) =>
            {
                self.term(value).map(Some)
            }
            _ => Ok(None),
        }
    }
}
