//! Reads a function with another body, so that a mend can be tried without loading anything again.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::definition::{Definition, Defun};
use super::dialects::acl2s::Host;
use super::epoch::Purpose;
use super::names::Time;
use super::syntax::head;
use super::template::{all, form};
use super::translate::Context;
use super::{Claim, Loader, OwnFunction, Test, Truth};
use crate::budget::deep;
use crate::lisp::{Object, Package, Symbol};
use crate::logic::{FunctionId, Term};
use crate::source::{Place, is_export};

/// The body that is being tried.
#[derive(Default)]
pub struct BodyTrial {
    /// Counts the trials so far, so that each has functions of its own.
    count: u32,
    body: Option<(Rc<Definition>, Object)>,
    /// Functions that reach none without a meaning.
    complete: FxHashSet<FunctionId>,
}

impl BodyTrial {
    /// The trial that changes what a function defined at `time` means; 0 if none does.
    pub fn affecting(&self, time: Time) -> u32 {
        if self.body.as_ref().is_some_and(|(edited, _)| edited.time <= time) {
            self.count
        } else {
            0
        }
    }

    /// What stands for `form`, if that is the whole body of the function `owner`.
    pub fn replacement(&self, form: &Object, owner: Option<Symbol>) -> Option<Object> {
        let (definition, new) = self.body.as_ref().filter(|it| Some(it.0.name) == owner)?;
        std::ptr::eq(form, &definition.defun()?.body.form).then(|| new.clone())
    }
}

impl OwnFunction {
    /// As written, with the formals.
    pub fn body(&self) -> Option<(Object, Vec<Symbol>)> {
        self.definition.defun().map(|it| (it.body.form.clone(), it.formals.clone()))
    }

    /// The variables that it declares to be ignored, anywhere.
    pub fn ignored(&self) -> Vec<Symbol> {
        let Some(Defun { body, .. }) = self.definition.defun() else { return Vec::new() };
        let mut pending: Vec<&Object> = body.declarations.iter().chain([&body.form]).collect();
        let mut found = Vec::new();
        while let Some(form) = pending.pop() {
            match head(form) {
                "IGNORE" => found.extend(form.cdr().iter().filter_map(Object::as_symbol)),
                "QUOTE" => {}
                _ => pending.extend(form.iter()),
            }
        }
        found
    }

    /// That the function keeps its output contract.
    pub fn promise(&self) -> Option<Claim> {
        let contract =
            self.definition.defun()?.contract.as_ref().filter(|it| !it.output.is_empty())?;
        let (input, output) =
            (all(contract.input.iter().cloned()), all(contract.output.iter().cloned()));
        let form = form!("(implies $input $output)", input = input, output = output);
        Some(Claim::tested(form, self.place, self.package.clone(), self.definition.time))
    }
}

impl Test {
    /// That it passes.
    pub fn claim(&self) -> Option<Claim> {
        let form = match (&self.sides[..], self.truth) {
            ([a, b], _) => form!("(equal $a $b)", a = a, b = b),
            ([only], Truth::T) => form!("(equal $only t)", only = only),
            ([only], Truth::NotNil) => only.clone(),
            _ => return None,
        };
        self.fault
            .is_none()
            .then(|| Claim::tested(form, self.place, self.package.clone(), self.time))
    }
}

impl Claim {
    fn tested(form: Object, place: Place, package: Package, time: Time) -> Claim {
        let (name, event, fault) = (None, None, None);
        Claim {
            name,
            place,
            package,
            form,
            event,
            checks_contracts: false,
            is_unread: false,
            is_only_tested: true,
            time,
            fault,
        }
    }
}

fn is_written_after(form: &Object, start: Place) -> bool {
    form.tails().any(|tail| {
        tail.place().is_some_and(|it| it > start) || deep(|| is_written_after(tail.car(), start))
    })
}

impl Loader {
    /// The function, if its text is the user's to change. `own` are those of the file under check.
    pub fn editable(&self, id: FunctionId, own: &[OwnFunction]) -> Option<OwnFunction> {
        let definition = self.names.of_function(id).filter(|it| it.time != Time::PRELUDE)?;
        let Definition { name, place, .. } = **definition;
        is_written_after(&definition.defun()?.body.form, place).then_some(())?;
        if let Some(own) = own.iter().find(|it| Rc::ptr_eq(&it.definition, definition)) {
            return Some(own.clone());
        }
        let file = self.world.sources.locate(place).file;
        (self.submission.is_none()
            && !is_export(&file.bytes)
            && self.books.is_users(file.name.as_ref()))
        .then_some(())?;
        let package = self.world.packages.get(name.package_name())?;
        Some(OwnFunction { name, place, package, definition: definition.clone() })
    }

    /// Whether the function came from a running ACL2, without its text.
    pub fn is_exported(&self, id: FunctionId) -> bool {
        self.world
            .function(id)
            .place
            .is_some_and(|it| is_export(&self.world.sources.locate(it).file.bytes))
    }

    pub fn is_stobj_in(&self, function: &OwnFunction, name: Symbol) -> bool {
        let creator = self.naming().affixed("", name, " creator");
        name.acl2_name() == "STATE" || self.names.get(creator, function.definition.time).is_some()
    }

    /// What `b*` would bind to `x.field`, for each field of the record that `accessor` reads.
    pub fn fields_beside(&self, function: &OwnFunction, accessor: Symbol) -> Vec<(Symbol, &str)> {
        let Some((record, _)) = accessor.name().split_once("->") else { return Vec::new() };
        let field = |it: Symbol| Some((it, it.name().strip_prefix(record)?.strip_prefix("->")?));
        let functions =
            self.names.visible(function.definition.time).filter(|it| it.defun().is_some());
        functions.filter_map(|it| field(it.name)).collect()
    }

    /// The functions of its own file that it may call, with their arities, latest first.
    pub fn callable_from(&self, function: &OwnFunction) -> Vec<(Symbol, usize)> {
        let text = self.world.sources.locate(function.place).file.span();
        let near =
            self.names.visible(function.definition.time).filter(|it| text.contains(it.place));
        let written =
            near.filter_map(|it| Some((it, it.defun().filter(|it| !it.is_program.get())?)));
        let written = written.filter(|(it, _)| it.name.package_name() != "pythia");
        let mut found: Vec<_> = written.map(|(it, defun)| (it.name, defun.formals.len())).collect();
        found.reverse();
        found
    }

    /// `form` as the function's body, with the test of its contract.
    pub fn body_term(&mut self, function: &OwnFunction, form: &Object) -> Option<Term> {
        let definition = &function.definition;
        self.move_to(definition.time, Purpose::Refute);
        let term = self.translate_body(definition, definition.defun()?, form, false).ok()?;
        self.completed(term)
    }

    /// `form`, where it stands in the function's body under these variables.
    pub fn term_within(
        &mut self,
        function: &OwnFunction,
        scope: &[Symbol],
        form: &Object,
    ) -> Option<Term> {
        self.move_to(function.definition.time, Purpose::Refute);
        let context = Context::function(&function.definition, function.place, scope.to_vec());
        let term = self.translate(form, context.strict()).ok()?;
        self.completed(term)
    }

    fn completed(&mut self, term: Term) -> Option<Term> {
        if !term.callees().all(|id| self.trial.complete.contains(&id)) {
            let reached = self.complete(&term).ok()?;
            self.trial.complete.extend(reached);
        }
        Some(term)
    }

    /// From now on the function has this body; or each has its own again.
    pub fn try_body(&mut self, body: Option<(&OwnFunction, Object)>) {
        self.trial.count += 1;
        self.trial.body = body.map(|(function, form)| (function.definition.clone(), form));
    }
}
