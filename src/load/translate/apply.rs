//! `apply$` and the loops built on it, where the function is known at translation.
//!
//! ACL2 fixes the value of `apply$` on its primitives, on well-formed lambda objects over them, and
//! on a user's function under that function's warrant. So an application becomes a plain call,
//! marked with the warrants that it rests on; anything else is refused. A function that applies
//! one of its parameters is refused too, so all that get through are tame.

use std::iter;
use std::sync::OnceLock;

use itertools::Itertools;

use super::binding::bind;
use super::{FormTranslator, operators};
use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};
use crate::load::names::Time;
use crate::load::syntax::{self, show};
use crate::load::{Result, meaning, prelude};
use crate::logic::Primitive::{self, Car, Cdr, Cons, Consp};
use crate::logic::{Function, Meaning, Term};
use crate::source::Diagnostic;

/// The core forms that are functions in ACL2, not macros, with their arities.
pub const CORE_FUNCTIONS: [(&str, usize); 11] = [
    ("IF", 3),
    ("NOT", 1),
    ("NULL", 1),
    ("IMPLIES", 2),
    ("ATOM", 1),
    ("ENDP", 1),
    ("EQ", 2),
    ("EQL", 2),
    ("=", 2),
    ("/=", 2),
    ("MV-NTH", 2),
];

/// The prelude's functions in logic mode that are no primitives of `apply$`.
const NOT_PRIMITIVE: [&str; 6] = ["SYNP", "NFIX-LIST", "D<", "L<", "LEXP", "LEX-FIX"];

impl FormTranslator<'_> {
    /// `(apply$ function arguments)`. Missing arguments are `nil`, and extra ones are ignored.
    pub(super) fn apply(&mut self, rest: &Object) -> Result<Term> {
        let parts = self.function_object(rest.car())?;
        // A quoted name never means a local function.
        let flets = std::mem::take(&mut self.flets);
        let function = self.closed_function(&parts);
        self.flets = flets;
        let (formals, body) = function?;
        let body = self.warranted(body)?;
        let arguments = self.first(rest.cdr())?;
        self.sharing(arguments, |_, arguments| {
            let binding = |(index, name)| (name, operators::element(index, arguments.clone()));
            Ok(bind(formals.into_iter().enumerate().map(binding).collect(), body))
        })
    }

    /// `(%map variable list form)`: a new function, recursive on the list, that also takes the
    /// form's other variables.
    pub(super) fn map(&mut self, rest: &Object) -> Result<Term> {
        let variable = syntax::variable(rest.car(), self.context.place)?;
        let list = self.first(rest.cdr())?;
        let name = Symbol::with_home("pythia", "ITEMS");
        let items = || [Term::var(name)];
        let item = vec![(variable, Term::primitive(Car, items()))];
        let value = self.body_under(item, rest.cdr().cdr())?;
        let value = self.warranted(value)?;
        let shared = value.free_variables().into_iter().filter(|it| *it != name).collect_vec();
        let formals = iter::once(name).chain(shared.iter().copied()).collect();
        let function =
            meaning::internal(sym!("COLLECT$"), Some(self.context.place), OnceLock::new());
        let id = self.loader.world.add(Function { formals, ..function });
        let call = |list| {
            let shared = shared.iter().copied().map(Term::var);
            Term::call(id, iter::once(list).chain(shared).collect_vec())
        };
        let values = Term::primitive(Cons, [value, call(Term::primitive(Cdr, items()))]);
        let body = Term::branch(Term::primitive(Consp, items()), values, Term::quote(false));
        self.loader.world.function(id).meaning.get_or_init(|| Meaning::Defined(body));
        Ok(call(list))
    }

    /// `term`, marked with the warrant of each of the user's functions that it calls.
    fn warranted(&mut self, term: Term) -> Result<Term> {
        let world = self.loader.world.clone();
        let (abort, mut marks) = (self.loader.evaluator.abort, Vec::new());
        for id in term.callees().unique().filter(|id| *id != abort) {
            let Function { name, built_in, .. } = *world.function(id);
            if !built_in && !self.loader.spellings.is_primitive(name) {
                marks.push(self.call_built_in(sym!("%WARRANTED"), [Term::quote(name)]));
            } else if NOT_PRIMITIVE.contains(&name.acl2_name()) {
                return Err(self.undetermined(&name.into()));
            }
        }
        marks.push(term);
        Ok(Term::and(marks))
    }

    /// The formals and body, as forms, of the function that `form` stands for.
    fn function_object(&mut self, form: &Object) -> Result<Object> {
        if syntax::head(form) == "LAMBDA$" {
            return Ok(form.cdr().clone());
        }
        let Some(object) = self.term(form)?.as_constant().cloned() else {
            let message = format!("the function {} that is applied is no constant", show(form));
            return Err(self.fault(message).with_help("give a quoted name or a lambda$"));
        };
        if self.is_lambda_object(&object) {
            return Ok(object.cdr().clone());
        }
        let arity = object.as_symbol().and_then(|name| self.arity(name));
        let arity = arity.ok_or_else(|| self.undetermined(&object))?;
        let formals = Object::list((0..arity).map(|n| Symbol::acl2(&format!("X{n}")).into()));
        Ok(Object::list([formals.clone(), Object::cons(object, formals)]))
    }

    fn undetermined(&self, function: &Object) -> Diagnostic {
        self.fault(format!("the value of APPLY$ on {} is not known", show(function)))
    }

    /// None for a macro, and for a helper that ACL2 lacks.
    pub(super) fn arity(&mut self, name: Symbol) -> Option<usize> {
        let text = name.acl2_name();
        let core = CORE_FUNCTIONS.iter().find(|it| it.0 == text).map(|it| it.1);
        core.or(Primitive::from_name(text).map(|it| it.arity())).or_else(|| {
            let definition = self.loader.lookup(name, self.context.time)?;
            let is_helper = definition.time == Time::PRELUDE && !prelude::is_built_in(name);
            definition.defun().filter(|_| !is_helper).map(|it| it.formals.len())
        })
    }

    /// Whether `object` is `(lambda formals term)`, with the term closed and already translated.
    fn is_lambda_object(&mut self, object: &Object) -> bool {
        syntax::head(object) == "LAMBDA"
            && object.is_true_list()
            && object.iter().count() == 3
            && self.is_translated(object.nth(2), object.nth(1))
    }

    fn is_translated(&mut self, term: &Object, formals: &Object) -> bool {
        if !term.is_cons() {
            return formals.iter().contains(term);
        }
        let is_function = deep(|| match term.car().as_symbol() {
            Some(name) => self.arity(name).is_some(),
            None => self.is_lambda_object(term.car()),
        });
        syntax::head(term) == "QUOTE"
            || is_function && term.cdr().iter().all(|it| deep(|| self.is_translated(it, formals)))
    }
}
