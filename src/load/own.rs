//! The functions and tests of a named file, which audits look at.

use std::rc::Rc;

use super::applications::Dispatched;
use super::definition::{Definition, Kind};
use super::epoch::Purpose;
use super::events::unfinished::Placeholder;
use super::names::Time;
use super::translate::Context;
use super::{Claim, Loader, Result, syntax};
use crate::lisp::{Object, Package, Symbol};
use crate::logic::{FunctionId, Term};
use crate::source::{Diagnostic, Place};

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
        match &self.definition.kind {
            Kind::Function(defun) => defun.contract.is_some(),
            // Of malformed definitions, only those with contracts are listed.
            _ => true,
        }
    }
}

/// What a test asks of its values, unless it has two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    T,
    NotNil,
    /// The first two are alike, but for numbers that differ by at most the third.
    Within,
}

/// A `check=`, an `assert-event` or their kin.
#[derive(Clone, Debug)]
pub struct Test {
    pub place: Place,
    pub package: Package,
    /// Two forms whose values must be equal, or as many as `truth` speaks of.
    pub sides: Vec<Object>,
    pub truth: Truth,
    /// What is wrong with the event around them.
    pub fault: Option<Diagnostic>,
    pub(super) time: Time,
}

impl Claim {
    /// A test that stands where this claim does.
    pub fn test_of(&self, sides: Vec<Object>) -> Test {
        let Claim { place, time, .. } = *self;
        Test { place, package: self.package.clone(), sides, truth: Truth::T, fault: None, time }
    }
}

impl Loader {
    /// Whether audits can follow the function, or are meant to pass over it. An error says what
    /// is wrong with it.
    pub fn is_auditable(&mut self, function: &OwnFunction) -> Result<bool> {
        let definition = &function.definition;
        let Kind::Function(defun) = &definition.kind else {
            return Err(self.gaps.unusable(definition, function.place, &self.world.sources));
        };
        let takes_state = defun.formals.iter().any(|it| it.name() == "STATE");
        if takes_state || (defun.is_program.get() && defun.contract.is_none()) {
            return Ok(false);
        }
        self.move_to(definition.time, Purpose::Refute);
        let call = Term::call(self.function_id(definition, defun), []);
        self.complete(&call)?;
        for promise in defun.contract.iter().flat_map(|it| &it.output) {
            let context = Context::function(definition, function.place, defun.formals.clone());
            let term = self.translate(promise, context)?;
            self.complete(&term)?;
        }
        Ok(true)
    }

    /// Translates a form that has no variables, and all that it reaches, in the test's place.
    pub fn ground_term(&mut self, form: &Object, test: &Test) -> Result<Term> {
        if let Some(hole) = Placeholder::find(form, test.place, &self.world.sources, &self.package)
        {
            return Err(hole.fault("this test"));
        }
        self.move_to(test.time, Purpose::Run);
        let term = self.translate(form, Context::open(test.time, test.place))?;
        if let Some(name) = term.free_variables().first() {
            let message =
                format!("{} is a variable, and has no value", syntax::show(&(*name).into()));
            let fault = Diagnostic::new(message, form.place().unwrap_or(test.place));
            return Err(fault.with_help("quote a symbol to mean the symbol itself"));
        }
        let Dispatched { term, reached, .. } =
            self.dispatched(term, None, test.time, test.place)?;
        self.timeline().require_known_attachments(&reached, test.time)?;
        if let Some(stub) = reached.iter().find(|it| self.is_stub_for_raw_lisp(**it)) {
            let name = self.world.function(*stub).name;
            let message = format!("ACL2 may run raw Lisp for {name}, so only it can run this test");
            return Err(Diagnostic::new(message, test.place));
        }
        Ok(term)
    }

    /// Whether the function starts by signalling an error, and its file goes on to load raw Lisp.
    fn is_stub_for_raw_lisp(&self, id: FunctionId) -> bool {
        let Some(definition) = self.names.of_function(id) else { return false };
        let Some(defun) = definition.defun() else { return false };
        let starts = std::iter::successors(Some(&defun.body.form), |it| {
            matches!(syntax::head(it), "PROG2$" | "PROGN$").then(|| it.nth(1))
        });
        let follows = |raw: &Place| {
            definition.place < *raw
                && self.world.sources.locate(*raw).file.span().contains(definition.place)
        };
        starts.last().is_some_and(|it| matches!(syntax::head(it), "ER" | "RAISE"))
            && self.gaps.raw_lisp.iter().any(follows)
    }
}
