//! The events that ACL2s adds.

use super::Events;
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::acl2s::property::Property;
use crate::load::acl2s::{self, contract};

impl Events<'_> {
    /// Carries out `event` if it is one of ACL2s's.
    pub(super) fn acl2s_event(&mut self, head: Symbol, event: &Object) -> Option<Result<()>> {
        let loader = &mut *self.loader;
        match head.name() {
            name if contract::is_definer(name) => {
                loader.acl2s.is_on = true;
                let (package, is_program) = (loader.package(), loader.scope.is_program_mode);
                let kind = loader.contracted_function(event, self.place, &package, is_program);
                self.define(event, kind);
                self.list_if_faulty(event.nth(1));
            }
            "PROPERTY" => self.property(event),
            "TEST?" => self.claim(None, event.cdr()).is_only_tested = true,
            "CHECK=" => self.check(head, event, 2),
            "CHECK"
                if loader.knows_acl2s(head)
                    || loader.names.get(head, loader.names.now()).is_none() =>
            {
                self.check(head, event, 1)
            }
            "INCLUDE-BOOK" if loader.is_embedded_book(event, self.place) => {
                loader.acl2s.is_on = true
            }
            "INCLUDE-BOOK" if loader.includes_part_for_acl2(event, self.place) => {
                loader.acl2s.is_on = true;
                return None;
            }
            "MODELING-START" | "MODELING-VALIDATE-DEFS" => loader.acl2s.waives_contracts = true,
            "MODELING-ADMIT-DEFS" | "MODELING-ADMIT-ALL" => loader.acl2s.waives_contracts = false,
            "SET-ACL2S-PROPERTY-TABLE-CHECK-CONTRACTS?" => {
                loader.acl2s.waives_contracts = event.nth(1).is_nil()
            }
            _ => match acl2s::shorthand(event) {
                Some(plain) => return Some(self.run(&plain)),
                // A call at the top level only shows its value.
                None if matches!(head.name(), "MATCH" | "B*") && loader.knows_acl2s(head) => {}
                None => _ = loader.embedded(head).filter(|_| !head.name().starts_with("DEF"))?,
            },
        }
        Some(Ok(()))
    }

    fn property(&mut self, event: &Object) {
        self.loader.acl2s.is_on = true;
        let property = Property::parse(event);
        let checks_contracts =
            property.checks_contracts().unwrap_or(!self.loader.acl2s.waives_contracts);
        let claim = match self.loader.formula_of(&property, self.place) {
            Ok(formula) => self.record(property.name, &formula, None),
            Err(fault) => self.record(property.name, event, Some(fault)),
        };
        claim.event = Some(event.clone());
        claim.checks_contracts = checks_contracts;
        claim.is_only_tested = true;
    }
}
