//! Core forms that bind variables.

use super::{FormTranslator, operators};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::syntax::{self, Body, show};
use crate::logic::{Term, TermKind};

pub fn bind(bindings: Vec<(Symbol, Term)>, body: Term) -> Term {
    if bindings.is_empty() { body } else { Term::new(TermKind::Let(bindings, body)) }
}

impl FormTranslator<'_> {
    pub(super) fn parallel_let(&mut self, rest: &Object) -> Result<Term> {
        self.require_binding_list(rest.car())?;
        let bindings: Vec<_> =
            rest.car().tails().map(|it| self.binding(it)).collect::<Result<_>>()?;
        let names: Vec<Symbol> = bindings.iter().map(|(name, _)| *name).collect();
        syntax::require_distinct(&names, self.context.place)?;
        self.body_under(bindings, rest.cdr())
    }

    pub(super) fn sequential_let(&mut self, rest: &Object) -> Result<Term> {
        self.require_binding_list(rest.car())?;
        let (outer, mut bindings) = (self.context.bound.len(), Vec::new());
        for tail in rest.car().tails() {
            let binding = self.binding(tail)?;
            self.context.bound.push(binding.0);
            bindings.push(binding);
        }
        let body = self.body_under(Vec::new(), rest.cdr())?;
        self.context.bound.truncate(outer);
        Ok(bindings.into_iter().rfold(body, |body, binding| bind(vec![binding], body)))
    }

    pub(super) fn mv_let(&mut self, rest: &Object) -> Result<Term> {
        let names = syntax::variables(rest.car(), self.context.place)?;
        let values = self.first(rest.cdr())?;
        self.sharing(values, |this, values| {
            let binding = |(index, name)| (name, operators::element(index, values.clone()));
            this.body_under(names.into_iter().enumerate().map(binding).collect(), rest.cdr().cdr())
        })
    }

    pub(super) fn lambda(&mut self, lambda: &Object, arguments: &Object) -> Result<Term> {
        let names = syntax::variables(lambda.nth(1), self.context.place)?;
        self.check_arity(Symbol::acl2("LAMBDA"), names.len(), names.len(), arguments)?;
        let bindings = names.into_iter().zip(self.terms(arguments)?).collect();
        self.body_under(bindings, lambda.cdr().cdr())
    }

    /// Lets `build` use `value` many times while it is computed once.
    pub(super) fn sharing(
        &mut self,
        value: Term,
        build: impl FnOnce(&mut Self, Term) -> Result<Term>,
    ) -> Result<Term> {
        if matches!(value.kind(), TermKind::Var(_) | TermKind::Quote(_)) {
            return build(self, value);
        }
        // No file can name this symbol, since package names are upper case.
        let name = Symbol::with_home("pythia", "VALUE");
        Ok(bind(vec![(name, value)], build(self, Term::var(name))?))
    }

    fn require_binding_list(&self, list: &Object) -> Result<()> {
        if list.is_true_list() {
            return Ok(());
        }
        Err(self.fault_in(list, format!("a list of bindings was expected, not {}", show(list))))
    }

    /// The binding at the start of `tail`.
    fn binding(&mut self, tail: &Object) -> Result<(Symbol, Term)> {
        let pair = tail.car();
        if !pair.is_true_list() || pair.iter().count() != 2 {
            let message = format!("a binding is (variable term), not {}", show(pair));
            return Err(self.fault_in(tail, message).with_help("write (let ((x 1) (y 2)) ...)"));
        }
        let name = syntax::variable(pair.car(), pair.place().unwrap_or(self.context.place))?;
        Ok((name, self.first(pair.cdr())?))
    }

    pub(super) fn body_under(
        &mut self,
        bindings: Vec<(Symbol, Term)>,
        forms: &Object,
    ) -> Result<Term> {
        let Body { declarations, .. } = Body::parse(forms, self.context.place)?;
        let outer = self.context.bound.len();
        self.context.bound.extend(bindings.iter().map(|(name, _)| *name));
        let body = self.first(forms.tails().last().unwrap_or(forms))?;
        let body = self.under_types(&declarations, body)?;
        self.context.bound.truncate(outer);
        Ok(bind(bindings, body))
    }
}
