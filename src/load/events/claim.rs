//! Events that state a conjecture.

use itertools::Itertools;

use super::Events;
use crate::lisp::{Object, Symbol};
use crate::load::Loader;
use crate::load::dialects::acl2s::Host;
use crate::load::{Claim, syntax};
use crate::source::Diagnostic;
use crate::source::Place;

impl Events<'_> {
    /// `(defthm name formula option...)`.
    pub(super) fn named_claim(&mut self, event: &Object) {
        match event.nth(1).as_symbol().filter(|name| !name.is_keyword() && *name != Symbol::NIL) {
            Some(name) => {
                self.claim(Some(name), event.cdr().cdr()).event = Some(event.clone());
                self.corollaries(name, event);
            }
            None => {
                let fault = self.fault(format!("{} needs a name before its formula", event.car()));
                self.record(None, event.nth(1), Some(fault));
            }
        }
    }

    /// A rule's `:corollary` must follow from its theorem, and so be true itself.
    fn corollaries(&mut self, name: Symbol, event: &Object) {
        let classes = syntax::keyword_value(event.cdr().cdr().cdr(), "RULE-CLASSES");
        let classes = classes.into_iter().flat_map(Object::iter);
        let formulas = classes.filter_map(|it| syntax::keyword_value(it.cdr(), "COROLLARY"));
        let formulas: Vec<&Object> = formulas.filter(|it| *it != event.nth(2)).unique().collect();
        for (index, formula) in formulas.iter().enumerate() {
            let number = if formulas.len() > 1 { format!("-{}", index + 1) } else { String::new() };
            let name = self.loader.naming().affixed("", name, &format!("-COROLLARY{number}"));
            let claim = self.record(Some(name), formula, None);
            claim.place = formula.place().unwrap_or(claim.place);
        }
    }

    pub(super) fn non_standard_claim(&mut self, event: &Object) {
        let fault = self.fault(format!("{} belongs to ACL2(r), whose numbers differ", event.car()));
        self.record(event.nth(1).as_symbol(), event.nth(2), Some(fault));
    }

    /// `rest` is the formula, followed by keyword options.
    pub(super) fn claim(&mut self, name: Option<Symbol>, rest: &Object) -> &mut Claim {
        let options = rest.cdr();
        let fault = if !rest.is_cons() {
            Some(self.fault("the formula is missing"))
        } else if !syntax::is_keyword_list(options) {
            let extra = syntax::show(options.car());
            let message = format!("only keywords with values may follow the formula, not {extra}");
            let fault = Diagnostic::new(message, options.place().unwrap_or(self.place));
            Some(fault.with_help("check the parentheses before it"))
        } else {
            None
        };
        self.record(name, rest.car(), fault)
    }

    pub(super) fn record(
        &mut self,
        name: Option<Symbol>,
        form: &Object,
        fault: Option<Diagnostic>,
    ) -> &mut Claim {
        let claim = self.new_claim(name, form, fault);
        match self.gathered() {
            Some(_) if claim.fault.is_some() => self.lose_constraints(),
            Some(constraints) if name.is_some() => constraints.claims.push(claim.clone()),
            _ => {}
        }
        self.loaded.claims.push_mut(claim)
    }

    pub(super) fn new_claim(
        &self,
        name: Option<Symbol>,
        form: &Object,
        fault: Option<Diagnostic>,
    ) -> Claim {
        Claim { fault, ..self.loader.new_claim(name, form, self.place) }
    }
}

impl Loader {
    /// It is stated now, and in the current package.
    pub(in crate::load) fn new_claim(
        &self,
        name: Option<Symbol>,
        form: &Object,
        place: Place,
    ) -> Claim {
        Claim {
            name,
            place,
            package: self.package(),
            form: form.clone(),
            event: None,
            checks_contracts: false,
            is_unread: false,
            is_only_tested: false,
            time: self.names.now(),
            fault: None,
        }
    }
}
