//! The functions and tests of a named file, which audits look at.

use std::rc::Rc;

use super::definition::{Definition, Kind};
use super::names::Time;
use super::translate::Context;
use super::{Claim, Loader, Result, syntax};
use crate::lisp::{Diagnostic, Object, Package, Place, Symbol};
use crate::logic::Term;

/// A function that the file itself defines.
#[derive(Clone)]
pub struct OwnFunction {
    pub name: Symbol,
    pub place: Place,
    pub package: Package,
    pub(super) definition: Rc<Definition>,
}

impl OwnFunction {
    pub fn has_contract(&self) -> bool {
        matches!(&self.definition.kind, Kind::Function(defun) if defun.contract.is_some())
    }
}

/// A `check=` or a `check`.
#[derive(Clone, Debug)]
pub struct Test {
    pub place: Place,
    pub package: Package,
    /// Two forms whose values must be equal, or one whose value must be `t`.
    pub sides: Vec<Object>,
    pub(super) time: Time,
}

impl Claim {
    /// A test that stands where this claim does.
    pub fn test_of(&self, sides: Vec<Object>) -> Test {
        Test { place: self.place, package: self.package.clone(), sides, time: self.time }
    }
}

impl Loader {
    /// Translates a form that has no variables, and all that it reaches, in the test's place.
    pub fn ground_term(&mut self, form: &Object, test: &Test) -> Result<Term> {
        if let Some(hole) = self.hole(form, test.place) {
            return Err(hole.fault("this test"));
        }
        self.open.move_to(test.time);
        let term = self.translate(form, Context::open(test.time, test.place))?;
        if let Some(name) = term.free_variables().first() {
            let message =
                format!("{} is a variable, and has no value", syntax::show(&(*name).into()));
            let fault = Diagnostic::new(message, form.place().unwrap_or(test.place));
            return Err(fault.with_help("quote a symbol to mean the symbol itself"));
        }
        self.complete(&term)?;
        Ok(term)
    }
}
