//! `make-event` without a certificate.

use super::Events;
use crate::lisp::{Object, sym};
use crate::load::definition::{Constant, Definition, Kind};
use crate::load::{Result, syntax};

impl Events<'_> {
    pub(super) fn make_event(&mut self, event: &Object) -> Result<()> {
        // A certificate keeps the expansion here if ACL2 is to check it again.
        let recorded = syntax::keyword_value(event.cdr().cdr(), "CHECK-EXPANSION");
        if let Some(expansion) = recorded.filter(|it| it.is_cons()) {
            return self.run(expansion);
        }
        self.loader.names.tick();
        let (place, time) = (self.place, self.loader.names.now());
        let owner = Definition { name: sym!("MAKE-EVENT"), place, time, kind: Kind::Constrained };
        let constant = Constant { form: event.nth(1).clone(), value: Default::default() };
        let expansion = self.loader.value_of(&owner, &constant)?;
        self.effort.charge(0, &expansion, owner.name, place)?;
        self.effort.depth += 1;
        let outcome = self.run(&expansion);
        self.effort.depth -= 1;
        outcome
    }
}
