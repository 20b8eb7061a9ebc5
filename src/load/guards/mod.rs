//! Guards and contracts: what each function requires, and whose requirements are worth checking.
//! A requirement may leave out part of ACL2's, but never asks for more.

mod checked;
pub(super) mod table;
#[cfg(test)]
mod tests;
mod types;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::definition::{Definition, Defun, Kind};
use super::dialects::acl2s::Host;
use super::epoch::Purpose;
use super::syntax::{conjuncts, head, keyword_value};
use super::template::form;
use super::translate::Context;
use super::{Claim, Loader, OwnFunction, Test, measure};
use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::logic::FunctionId;
pub use checked::{Demand, Mark, MarkedTerm, Marks, Rules, Site};
pub(super) use types::type_test;

/// What a function requires of its arguments.
pub(super) struct Guard {
    pub formals: Vec<Symbol>,
    pub conjuncts: Vec<Object>,
}

impl Guard {
    pub fn new(formals: Vec<Symbol>, forms: Vec<Object>) -> Guard {
        let parts = forms.iter().flat_map(|form| conjuncts(form, |it| head(it) == "AND"));
        Guard { formals, conjuncts: parts.collect() }
    }

    /// What a caller must meet. It may leave out some of the real guard, but adds nothing.
    pub fn of(defun: &Defun) -> Guard {
        let forms = match &defun.contract {
            Some(contract) => contract.input.clone(),
            None => {
                let is_split = defun.body.xarg("SPLIT-TYPES").is_some_and(|it| !it.is_nil());
                let counts = |it: &&Object| !(is_split && head(it) == "TYPE");
                defun.body.declarations.iter().filter(counts).flat_map(declared).flatten().collect()
            }
        };
        Guard::new(defun.formals.clone(), forms)
    }
}

/// The terms that one declaration adds to a guard, with `None` for a type that we do not know.
pub(super) fn declared(declaration: &Object) -> Vec<Option<Object>> {
    match head(declaration) {
        "TYPE" => declaration.iter().skip(2).map(|x| type_test(declaration.nth(1), x)).collect(),
        "XARGS" => {
            let options = declaration.cdr().iter().tuples();
            let guards = options.filter(|(key, _)| **key == Symbol::keyword("GUARD").into());
            guards.map(|(_, guard)| Some(guard.clone())).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a run ignores guards under this argument of `set-guard-checking`.
pub(super) fn turns_checking_off(setting: &Object) -> bool {
    let value = if head(setting) == "QUOTE" { setting.nth(1) } else { setting };
    value.is_nil() || *value == Symbol::keyword("NONE").into()
}

/// `form` with other forms for its variables. It is for showing: it ignores binders.
pub fn instantiate(form: &Object, actual: &impl Fn(Symbol) -> Option<Object>) -> Object {
    match form {
        Object::Symbol(name) => actual(*name).unwrap_or_else(|| form.clone()),
        Object::Cons(_) if head(form) != "QUOTE" => {
            let part = |it| deep(|| instantiate(it, actual));
            let first = if form.car().is_cons() { part(form.car()) } else { form.car().clone() };
            Object::cons(first, Object::list(form.cdr().iter().map(part)))
        }
        _ => form.clone(),
    }
}

/// Whether the events say that a name's guards are to be verified, or that it has none to verify.
#[derive(Clone, Default)]
pub(super) struct GuardRequests(FxHashMap<Symbol, bool>);

impl GuardRequests {
    pub fn note(&mut self, head: Symbol, event: &Object) {
        let is_wanted = match head.name() {
            "VERIFY-GUARDS" | "VERIFY-GUARDS+" | "DEFN" | "DEFND" | "DEFINE" => true,
            // We keep these as functions, but ACL2 makes something else of them.
            "DEFABBREV" | "DEFEXEC" => false,
            _ => return,
        };
        if let Some(name) = event.nth(1).as_symbol() {
            self.0.entry(name).or_insert(is_wanted);
        }
    }
}

impl Loader {
    /// Whether a file holds `form`, as opposed to one of our own macros.
    pub(super) fn is_written(&self, form: &Object) -> bool {
        form.place().is_some_and(|it| self.world.sources.locate(it).file.name != "<prelude>")
    }

    /// Whether the function is one whose guards ACL2 could verify, with the body that we have.
    pub fn has_guard_obligations(&self, function: &OwnFunction) -> bool {
        let Kind::Function(defun) = &function.definition.kind else { return false };
        self.guard_requests.0.get(&function.name) != Some(&false)
            && !defun.is_program.get()
            && (!defun.body.form.is_cons() || self.is_written(&defun.body.form))
    }

    /// Whether the file gives the function a guard, or asks for its verification.
    pub fn is_guarded(&self, function: &OwnFunction) -> bool {
        let Kind::Function(Defun { body, .. }) = &function.definition.kind else { return false };
        self.guard_requests.0.get(&function.name) == Some(&true)
            || body.declarations.iter().any(|it| !declared(it).is_empty())
            || ["VERIFY-GUARDS", "STOBJS"]
                .iter()
                .any(|it| body.xarg(it).is_some_and(|it| !it.is_nil()))
    }

    /// `(implies guard body)`, followed by the output contract. `None` if we cannot tell what the
    /// guard or the body means.
    pub fn checked_function(&mut self, function: &OwnFunction) -> Option<MarkedTerm> {
        let definition = &function.definition;
        let defun = definition.defun()?;
        let (rules, guard) = match &defun.contract {
            Some(contract) => (Rules::Contracts, contract.input.clone()),
            None => (Rules::Guards, self.whole_guard(definition, defun)?),
        };
        self.move_to(definition.time, Purpose::Refute);
        let context = Context::function(definition, defun.body.place, defun.formals.clone());
        let promise = defun.contract.as_ref().map(|contract| {
            let call = Object::form(definition.name, defun.formals.iter().map(|it| (*it).into()));
            (call, Guard::new(Vec::new(), contract.output.clone()).conjuncts)
        });
        let guard = form!("(and @guard)", guard);
        self.translate_checked(&guard, &defun.body.form, promise, context, rules)
    }

    /// The body of a user's function, as a run would check it.
    pub fn checked_body(&mut self, function: FunctionId) -> Option<MarkedTerm> {
        let definition = self.names.of_function(function)?.clone();
        let defun = definition.defun()?;
        if !self.is_written(&defun.body.form) || self.open.group_of(&definition).is_some() {
            return None;
        }
        let context = Context::function(&definition, defun.body.place, defun.formals.clone());
        self.translate_checked(&Object::T, &defun.body.form, None, context, Rules::Run)
    }

    pub fn checked_claim(&mut self, claim: &Claim) -> Option<MarkedTerm> {
        let rules = if claim.checks_contracts { Rules::Contracts } else { Rules::Values };
        self.move_to(claim.time, Purpose::Refute);
        let context = Context::open(claim.time, claim.place);
        self.translate_checked(&Object::T, &claim.form, None, context, rules)
    }

    /// `None` if guard checking is off.
    pub fn checked_test(&mut self, form: &Object, test: &Test) -> Option<MarkedTerm> {
        if measure::setting_at(&self.names, "GUARD-CHECKING", test.time)
            .is_some_and(|it| turns_checking_off(&it))
        {
            return None;
        }
        self.move_to(test.time, Purpose::Run);
        let context = Context::open(test.time, test.place);
        self.translate_checked(&Object::T, form, None, context, Rules::Run)
    }

    /// All that a body may assume, in ACL2's order. `non-exec` exempts a part from being checked.
    fn whole_guard(&self, definition: &Definition, defun: &Defun) -> Option<Vec<Object>> {
        let declarations = &defun.body.declarations;
        // `define` gathers its guard from several places, in an order of its own.
        let sources = declarations.iter().filter(|it| !declared(it).is_empty()).collect_vec();
        let is_ordered = sources.len() < 2 || sources.iter().all(|it| self.is_written(it));
        let mut guard = self.stobj_tests(definition, defun)?;
        for declaration in sources {
            for term in declared(declaration) {
                guard.push(match is_ordered && head(declaration) == "XARGS" {
                    true => term?,
                    false => form!("(non-exec $term)", term = term?),
                });
            }
        }
        Some(guard)
    }

    /// The recognisers of the stobjs among the formals, if we know them all.
    fn stobj_tests(&self, definition: &Definition, defun: &Defun) -> Option<Vec<Object>> {
        let xargs = defun.body.declarations.iter().filter(|it| head(it) == "XARGS");
        let listed = xargs.filter_map(|it| keyword_value(it.cdr(), "STOBJS"));
        let listed = listed.flat_map(Object::leaves).filter_map(Object::as_symbol).collect_vec();
        let defined = |name| self.names.get(name, definition.time);
        let is_stobj = |name: &&Symbol| {
            name.name() == "STATE"
                || listed.contains(name)
                || defined(self.naming().affixed("CREATE-", **name, "")).is_some()
                || defined(**name).is_some_and(|it| matches!(it.kind, Kind::Skipped(_)))
        };
        let test = |name: &Symbol| {
            let recogniser = defined(self.naming().affixed("", *name, "P"))?.name;
            Some(form!("(non-exec ($recogniser $name))", recogniser, name))
        };
        defun.formals.iter().filter(is_stobj).map(test).collect()
    }
}
