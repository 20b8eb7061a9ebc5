//! What a `defproperty` says of its inputs besides its hypotheses, and the tests that a dialect has.

use std::rc::Rc;

use super::dialects::dracula::generators::{self, Definitions};
use super::dialects::dracula::property::Property;
use super::names::Time;
use super::syntax::name_of;
use super::{Claim, Loader};
use crate::lisp::{Object, Symbol};

/// A test that every value passes which a variable's generator gives.
pub struct Generated {
    pub variable: Object,
    pub generator: Object,
    pub test: Object,
}

impl Definitions for (&Loader, Time) {
    fn is_random(&self, form: &Object) -> bool {
        let found = self.0.timeline().mentions(form, self.1);
        found.has_gap || found.names_any(generators::BUILT_IN)
    }

    fn function(&self, name: Symbol) -> Option<(&[Symbol], &Object)> {
        let definition = self.0.names.get(name, self.1)?;
        let defun = definition.defun()?;
        // One from another module may call functions that are unknown here, or others by now.
        let meaning = |name, time| self.0.names.get(name, time).map(Rc::as_ptr);
        let mut names = defun.body.form.leaves().filter_map(Object::as_symbol);
        let is_alike = names.all(|it| {
            meaning(it, definition.time).is_none_or(|old| meaning(it, self.1) == Some(old))
        });
        is_alike.then_some((&defun.formals, &defun.body.form))
    }
}

impl Loader {
    /// What the `:value` clauses of the claim tell, if it has any.
    pub fn generated(&self, claim: &Claim) -> Vec<Generated> {
        let event = claim.event.as_ref().filter(|it| name_of(it.car()) == "DEFPROPERTY");
        let property = event.and_then(|it| Property::parse(it, claim.place).ok());
        let mut all = Vec::new();
        for clause in property.iter().flat_map(|it| &it.clauses) {
            let (variable, Some(generator)) = (clause.variable, clause.values("VALUE").next())
            else {
                continue;
            };
            for test in generators::tests(generator, variable, &(self, claim.time)) {
                all.push(Generated {
                    variable: variable.clone(),
                    generator: generator.clone(),
                    test,
                });
            }
        }
        all
    }

    /// The macro that compares two values in a test, if the claim's file has one.
    pub fn test_macro(&self, claim: &Claim) -> Option<Symbol> {
        match claim.package.is_acl2s() {
            true => Some(claim.package.intern("CHECK=")),
            false => self
                .dialects_at(claim.time)
                .dracula
                .has("testing")
                .then(|| Symbol::acl2("CHECK-EXPECT")),
        }
    }

    /// Whether the claim's file can call ACL2's function `name` wherever it is run.
    pub fn may_call(&self, claim: &Claim, name: &str) -> bool {
        !(name == "NAT-LISTP" && self.dialects_at(claim.time).dracula.is_used())
    }
}
