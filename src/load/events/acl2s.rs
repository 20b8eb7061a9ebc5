//! The events that ACL2s adds.

use super::Events;
use crate::lisp::{Object, Symbol};
use crate::load::dialects::acl2s::property::Property;
use crate::load::dialects::acl2s::{TypeSite, contract, embedded, property};
use crate::load::own::Truth;
use crate::load::template::PRIVATE;

impl Events<'_> {
    /// Carries out `event` if it is one of ACL2s's.
    pub(super) fn acl2s_event(&mut self, head: Symbol, event: &Object) -> Option<()> {
        let (place, now, loader) = (self.place, self.loader.names.now(), &mut *self.loader);
        match head.name() {
            name if contract::is_definer(name) => {
                loader.dialects.acl2s.is_on = true;
                let kind =
                    contract::function(event, self.site(), self.loader.scope.is_program_mode);
                self.define(event, kind);
                self.list_if_faulty(event.nth(1));
            }
            "PROPERTY" | "PROPERTYD" => self.property(event),
            "TEST?" => self.claim(None, event.cdr()).is_only_tested = true,
            "CHECK=" => self.check(head, event, 2, Truth::T),
            "CHECK" if loader.knows_acl2s(head, now) || loader.names.current(head).is_none() => {
                self.check(head, event, 1, Truth::T)
            }
            "INCLUDE-BOOK"
                if embedded::stands_in_for(event, place, &loader.package, &loader.books) =>
            {
                loader.dialects.acl2s.is_on = true
            }
            "INCLUDE-BOOK"
                if loader.package.is_acl2s()
                    && embedded::is_included_already(event)
                    && loader.books.find(event, ".lisp", place).is_err() => {}
            "INCLUDE-BOOK" if embedded::includes_part_for_acl2(event, place, &loader.books) => {
                loader.dialects.acl2s.is_on = true;
                return None;
            }
            "MODELING-START" | "MODELING-VALIDATE-DEFS" => {
                loader.dialects.acl2s.waives_contracts = true
            }
            "MODELING-ADMIT-DEFS" | "MODELING-ADMIT-ALL" => {
                loader.dialects.acl2s.waives_contracts = false
            }
            "SET-ACL2S-PROPERTY-TABLE-CHECK-CONTRACTS?" => {
                loader.dialects.acl2s.waives_contracts = event.nth(1).is_nil()
            }
            "IDLE-OPTION" if head.package_name() == PRIVATE => {
                let fault = self.fault(event.nth(1).as_text()?);
                self.warn(fault.with_help(event.nth(2).as_text()?))
            }
            // A call at the top level only shows its value.
            "MATCH" | "B*" if loader.knows_acl2s(head, now) => {}
            name => _ = loader.embedded(head, now).filter(|_| !name.starts_with("DEF"))?,
        }
        Some(())
    }

    fn site(&self) -> TypeSite<'_> {
        let (host, place) = (&*self.loader, self.place);
        TypeSite { host, package: &host.package, time: host.names.now(), place }
    }

    fn property(&mut self, event: &Object) {
        self.loader.dialects.acl2s.is_on = true;
        let property = Property::parse(event);
        let checks_contracts =
            property.checks_contracts().unwrap_or(!self.loader.dialects.acl2s.waives_contracts);
        let claim = match property::formula(&property, self.site()) {
            Ok(formula) => self.record(property.name, &formula, None),
            Err(fault) => self.record(property.name, event, Some(fault)),
        };
        claim.event = Some(event.clone());
        claim.checks_contracts = checks_contracts;
        claim.is_only_tested = true;
    }
}
