//! Events that state a conjecture.

use super::Events;
use crate::lisp::{Diagnostic, Object, Symbol};
use crate::load::{Claim, syntax};

impl Events<'_> {
    /// `(defthm name formula option...)`.
    pub(super) fn named_claim(&mut self, event: &Object) {
        match event.nth(1).as_symbol().filter(|name| !name.is_keyword() && *name != Symbol::NIL) {
            Some(name) => self.claim(Some(name), event.cdr().cdr()).event = Some(event.clone()),
            None => {
                let fault = self.fault(format!("{} needs a name before its formula", event.car()));
                self.record(None, event.nth(1), Some(fault));
            }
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
        let (package, time) = (self.loader.package(), self.loader.names.now());
        let form = form.clone();
        self.loaded.claims.push_mut(Claim {
            name,
            place: self.place,
            package,
            form,
            event: None,
            checks_contracts: false,
            is_only_tested: false,
            time,
            fault,
        })
    }
}
