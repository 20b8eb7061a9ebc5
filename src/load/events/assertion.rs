//! Events that run a term and demand a value of it.

use super::Events;
use crate::lisp::{Object, Symbol};
use crate::load::own::Truth;
use crate::load::{Claim, Test, syntax};
use crate::source::Diagnostic;

const NEEDS_STATE: &str = "this test needs ACL2's state or a live stobj";

fn mentions_state(term: &Object) -> bool {
    term.leaves().any(|leaf| leaf.as_symbol().is_some_and(|it| it.name() == "STATE"))
}

impl Test {
    /// The demand that the formula of `claim` not be `nil`.
    pub(in crate::load) fn asserting(claim: &Claim) -> Test {
        let fault = mentions_state(&claim.form).then(|| Diagnostic::new(NEEDS_STATE, claim.place));
        Test { truth: Truth::NotNil, fault, ..claim.test_of(Test::sides_of(&claim.form)) }
    }

    fn sides_of(term: &Object) -> Vec<Object> {
        match term.iter().collect::<Vec<_>>()[..] {
            [_, a, b] if syntax::head(term) == "EQUAL" => vec![a.clone(), b.clone()],
            _ => vec![term.clone()],
        }
    }
}

impl Events<'_> {
    /// Carries out `event` if it is an assertion. `name` is its head's.
    pub(super) fn assertion(&mut self, name: &str, event: &Object) -> bool {
        let option = |key| syntax::keyword_value(event.cdr().cdr(), key).filter(|it| !it.is_nil());
        let term = event.nth(1);
        let sides = match name {
            "VALUE-TRIPLE" if option("CHECK").is_none() => return true,
            "ASSERT-EVENT" | "VALUE-TRIPLE" => Test::sides_of(term),
            _ => return false,
        };
        let needs_state = mentions_state(term) || option("STOBJS-OUT").is_some();
        let fault = match event.cdr().is_cons() {
            true if needs_state => Some(NEEDS_STATE.to_owned()),
            true => None,
            false => Some(format!("{name} needs a term")),
        };
        self.record_test(sides, Truth::NotNil, fault.map(|it| self.fault(it)));
        true
    }

    /// `check=`, `check-expect` and their kin, whose arguments are the sides.
    pub(super) fn check(&mut self, head: Symbol, event: &Object, arity: usize, truth: Truth) {
        let sides: Vec<Object> = event.cdr().iter().cloned().collect();
        let fault = (sides.len() != arity)
            .then(|| self.fault(syntax::wrong_arity(head, arity, arity, sides.len())));
        // Not a skipped event, which would be suspected of defining the names in it.
        self.loaded.warnings.extend(fault.clone());
        let needs_state = || sides.iter().any(mentions_state).then(|| self.fault(NEEDS_STATE));
        let fault = fault.or_else(|| needs_state().filter(|_| truth != Truth::T));
        self.record_test(sides, truth, fault);
    }

    pub(super) fn record_test(
        &mut self,
        sides: Vec<Object>,
        truth: Truth,
        fault: Option<Diagnostic>,
    ) {
        let (package, time) = (self.loader.package(), self.loader.names.now());
        self.loaded.tests.push(Test { place: self.place, package, sides, truth, fault, time });
    }
}
