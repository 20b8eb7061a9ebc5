//! What a `defproperty` says of its inputs besides its hypotheses, and the tests that a dialect has.

use std::rc::Rc;

use super::dialects::dracula::generators::{self, Definitions};
use super::dialects::dracula::property::{Clause, Property};
use super::names::Time;
use super::syntax::{is_among, name_of};
use super::template::form;
use super::{Claim, Loader};
use crate::lisp::{Object, Symbol};

/// Of the names that advice may use.
const NOT_IN_DRACULA: &str = "NAT-LISTP POS-LISTP BOOLEAN-LISTP ACL2-NUMBER-LISTP LOOP$";

/// What the generator of a variable can give.
pub struct Generated {
    pub variable: Symbol,
    pub generator: Object,
    /// Each of its values passes them.
    pub tests: Vec<Object>,
    /// Whether they say all that there is to say, apart from how likely a value is.
    pub is_exact: bool,
}

impl Generated {
    /// The tests that a typical value passes. The empty list is of every type, and so tells nothing.
    pub(super) fn typical(mut self) -> Vec<Object> {
        let is_list = self.tests.contains(&form!("(true-listp $x)", x = self.variable));
        self.tests.extend(is_list.then(|| form!("(consp $x)", x = self.variable)));
        self.tests
    }

    /// Whether `test` is the call of a recogniser on the variable.
    pub fn is_type(&self, test: &Object) -> bool {
        *test.cdr() == Object::list([self.variable.into()])
    }
}

impl Definitions for (&Loader, Time) {
    fn is_random(&self, form: &Object) -> bool {
        let found = self.0.timeline().mentions(form, self.1);
        found.has_gap || found.names_any(generators::BUILT_IN) || found.names_any("STATE")
    }

    fn is_own(&self, name: Symbol) -> bool {
        self.0.names.get(name, self.1).is_some()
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
        let event = claim.event.as_ref().filter(|it| Property::is_head(name_of(it.car())));
        let property = event.and_then(|it| Property::parse(it, claim.place).ok());
        property.map_or_else(Vec::new, |it| self.generated_by(&it, claim.time))
    }

    pub(super) fn generated_by(&self, property: &Property, time: Time) -> Vec<Generated> {
        let of_clause = |clause: &Clause| {
            let generator = clause.values("VALUE").next()?.clone();
            let (tests, is_exact) = generators::tests(&generator, clause.variable, &(self, time));
            Some(Generated { variable: clause.variable.as_symbol()?, generator, tests, is_exact })
        };
        property.clauses.iter().filter_map(of_clause).collect()
    }

    /// The macro that compares two values in a test, if the claim's file has one.
    pub fn test_macro(&self, claim: &Claim) -> Option<Symbol> {
        match claim.package.is_acl2s() {
            true => Some(claim.package.intern("CHECK=")),
            false => self
                .dialects_at(claim.time)
                .dracula
                .has("testing", claim.time)
                .then(|| Symbol::acl2("CHECK-EXPECT")),
        }
    }

    /// Whether the claim's file can use ACL2's `name` wherever it is run.
    pub fn may_call(&self, claim: &Claim, name: &str) -> bool {
        !(is_among(NOT_IN_DRACULA, name) && self.dialects_at(claim.time).dracula.is_used())
    }
}
