//! Local functions. Their bodies are closed and not recursive, so a call is a `let`.

use std::mem;

use super::FormTranslator;
use super::binding::bind;
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::syntax::{self, show};
use crate::logic::Term;

#[derive(Clone)]
pub struct LocalFunction {
    name: Symbol,
    formals: Vec<Symbol>,
    body: Term,
}

impl FormTranslator<'_> {
    /// `(flet ((name formals declaration... body)...) declaration... body)`.
    pub(super) fn flet(&mut self, rest: &Object) -> Result<Term> {
        let function = |definition: &Object| {
            let Some(name) = definition.car().as_symbol().filter(|_| definition.is_cons()) else {
                return Err(self.fault(format!("{} defines no local function", show(definition))));
            };
            let (formals, body) = self.closed_function(definition.cdr())?;
            Ok(LocalFunction { name, formals, body })
        };
        let functions: Vec<_> = rest.car().iter().map(function).collect::<Result<_>>()?;
        let outer = self.flets.len();
        self.flets.extend(functions);
        let body = self.body_under(Vec::new(), rest.cdr());
        self.flets.truncate(outer);
        body
    }

    pub(super) fn is_local(&self, name: Symbol) -> bool {
        self.flets.iter().any(|it| it.name == name)
    }

    /// The call, if `name` is a local function.
    pub(super) fn local_call(&mut self, name: Symbol, arguments: &Object) -> Result<Option<Term>> {
        let Some(function) = self.flets.iter().rfind(|it| it.name == name) else { return Ok(None) };
        let LocalFunction { formals, body, .. } = function.clone();
        self.check_arity(name, formals.len(), formals.len(), arguments)?;
        Ok(Some(bind(formals.into_iter().zip(self.terms(arguments)?).collect(), body)))
    }

    /// Translates `(formals declaration... body)`, where the body may use no other variable.
    pub(super) fn closed_function(&mut self, parts: &Object) -> Result<(Vec<Symbol>, Term)> {
        let formals = syntax::variables(parts.car(), self.context.place)?;
        let outer = mem::replace(&mut self.context.bound, formals.clone());
        let body = self.body_under(Vec::new(), parts.cdr());
        self.context.bound = outer;
        let body = body?;
        match body.free_variables().into_iter().find(|it| !formals.contains(it)) {
            Some(free) => {
                Err(self.fault(format!("the variable {free} is free in a local function")))
            }
            None => Ok((formals, body)),
        }
    }
}
