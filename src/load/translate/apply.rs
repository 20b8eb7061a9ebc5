//! `apply$`, `lambda$`, and the loops that map over a list.
//!
//! ACL2 fixes the value of `apply$` on its primitives, on well-formed lambda objects over them, and
//! on a user's function under that function's warrant. So the application of a constant becomes a
//! plain call, marked with the warrants that it rests on, or is refused. Any other application is
//! left to `load/applications`, which also checks that what is marked is tame.

use std::iter;
use std::sync::OnceLock;

use itertools::Itertools;

use super::binding::bind;
use super::{FormTranslator, operators};
use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};
use crate::load::names::Time;
use crate::load::syntax::{self, show};
use crate::load::template::PRIVATE;
use crate::load::{Loader, Result, meaning, prelude};
use crate::logic::Primitive::{self, Car, Cdr, Cons, Consp};
use crate::logic::{Function, FunctionId, Term};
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

/// The functions that apply their first argument, apart from `apply$`. Each has a warrant.
pub const SCIONS: [&str; 15] = [
    "DO$",
    "COLLECT$",
    "COLLECT$+",
    "SUM$",
    "SUM$+",
    "ALWAYS$",
    "ALWAYS$+",
    "THEREIS$",
    "THEREIS$+",
    "APPEND$",
    "APPEND$+",
    "UNTIL$",
    "UNTIL$+",
    "WHEN$",
    "WHEN$+",
];

/// The prelude's functions in logic mode that are no primitives of `apply$`.
const NOT_PRIMITIVE: [&str; 6] = ["SYNP", "NFIX-LIST", "D<", "L<", "LEXP", "LEX-FIX"];

/// Whether `object` stands for what ACL2 makes of a `lambda$`. It acts alike, but is not that object.
pub fn is_written_lambda(object: &Object) -> bool {
    object
        .car()
        .as_symbol()
        .is_some_and(|it| (it.package_name(), it.name()) == (PRIVATE, "LAMBDA$"))
}

impl Loader {
    /// None for a macro, and for a helper that ACL2 lacks.
    pub(in crate::load) fn arity(&mut self, name: Symbol, time: Time) -> Option<usize> {
        let text = name.acl2_name();
        let core = CORE_FUNCTIONS.iter().find(|it| it.0 == text).map(|it| it.1);
        core.or(Primitive::from_name(text).map(|it| it.arity())).or_else(|| {
            let definition = self.lookup(name, time)?;
            let is_helper = definition.time == Time::PRELUDE && !prelude::is_built_in(name);
            definition.defun().filter(|_| !is_helper).map(|it| it.formals.len())
        })
    }
}

impl FormTranslator<'_> {
    /// `(apply$ function arguments)`. Missing arguments are `nil`, and extra ones are ignored.
    pub(super) fn apply(&mut self, rest: &Object) -> Result<Term> {
        let parts = if syntax::head(rest.car()) == "LAMBDA$" {
            rest.car().cdr().clone()
        } else {
            let function = self.first(rest)?;
            let Some(object) = function.as_constant() else {
                let arguments = self.first(rest.cdr())?;
                return Ok(self.call_built_in(sym!("%APPLY"), [function, arguments]));
            };
            self.parts_of(object)?
        };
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

    /// A `lambda$` that is passed on. Its body is translated where it is applied.
    pub(super) fn written_lambda(&self, rest: &Object) -> Term {
        Term::quote(Object::cons(Symbol::with_home(PRIVATE, "LAMBDA$").into(), rest.clone()))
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
        let shared = value.free_variables().into_iter().filter(|it| *it != name).collect_vec();
        let formals = iter::once(name).chain(shared.iter().copied()).collect();
        let id = self.loop_function(sym!("COLLECT$"), formals);
        let call = |list| {
            let shared = shared.iter().copied().map(Term::var);
            Term::call(id, iter::once(list).chain(shared).collect_vec())
        };
        let values = Term::primitive(Cons, [value, call(Term::primitive(Cdr, items()))]);
        let body = Term::branch(Term::primitive(Consp, items()), values, Term::quote(false));
        self.loader.world.define(id, body);
        Ok(call(list))
    }

    /// It is yet to be defined.
    pub(super) fn loop_function(&mut self, name: Symbol, formals: Vec<Symbol>) -> FunctionId {
        let function = meaning::internal(name, Some(self.context.place), OnceLock::new());
        self.loader.world.add(Function { formals, ..function })
    }

    /// `term` as a body that is applied.
    pub(super) fn warranted(&mut self, term: Term) -> Result<Term> {
        Ok(Term::and([self.warrant_marks(&term)?, vec![term]].concat()))
    }

    /// One for each function that `term` calls and that is no primitive of `apply$`.
    pub(super) fn warrant_marks(&mut self, term: &Term) -> Result<Vec<Term>> {
        let (world, mut marks) = (self.loader.world.clone(), Vec::new());
        for id in term.callees().unique() {
            let Function { name, built_in, .. } = *world.function(id);
            let text = name.acl2_name();
            let is_users = !built_in && !self.loader.spellings.is_primitive(name);
            if is_users || SCIONS.contains(&text) {
                marks.push(name);
            } else if text == "%APPLY" {
                marks.push(sym!("APPLY$"));
            } else if NOT_PRIMITIVE.contains(&text) {
                return Err(self.undetermined(&name.into()));
            }
        }
        Ok(marks.into_iter().map(|name| self.warrant_mark(name)).collect())
    }

    fn warrant_mark(&mut self, name: Symbol) -> Term {
        self.call_built_in(sym!("%WARRANTED"), [Term::quote(name)])
    }

    /// The call, if `name` is the warrant of one of ACL2's loops.
    pub(super) fn scion_warrant(&mut self, name: &str) -> Option<Term> {
        let scion = name.strip_prefix("APPLY$-WARRANT-").filter(|it| SCIONS.contains(it))?;
        let (id, mark) =
            (self.loader.world.declare(name, &[]), self.warrant_mark(Symbol::acl2(scion)));
        self.loader.world.define(id, mark);
        Some(Term::call(id, []))
    }

    /// The formals and body, as forms, of a function object.
    fn parts_of(&mut self, object: &Object) -> Result<Object> {
        if is_written_lambda(object) || self.is_lambda_object(object) {
            return Ok(object.cdr().clone());
        }
        let arity = object.as_symbol().and_then(|name| self.arity(name));
        let arity = arity.ok_or_else(|| self.undetermined(object))?;
        let formals = Object::list((0..arity).map(|n| Symbol::acl2(&format!("X{n}")).into()));
        Ok(Object::list([formals.clone(), Object::cons(object.clone(), formals)]))
    }

    fn undetermined(&self, function: &Object) -> Diagnostic {
        self.fault(format!("the value of APPLY$ on {} is not known", show(function)))
    }

    pub(super) fn arity(&mut self, name: Symbol) -> Option<usize> {
        self.loader.arity(name, self.context.time)
    }

    /// Whether `object` is `(lambda formals term)`, perhaps with a declaration, and with the term
    /// closed and already translated.
    fn is_lambda_object(&mut self, object: &Object) -> bool {
        let last = if syntax::head(object.nth(2)) == "DECLARE" { 3 } else { 2 };
        syntax::head(object) == "LAMBDA"
            && object.is_true_list()
            && object.iter().count() == last + 1
            && self.is_translated(object.nth(last), object.nth(1))
    }

    fn is_translated(&mut self, term: &Object, formals: &Object) -> bool {
        if !term.is_cons() {
            return formals.iter().contains(term);
        }
        let is_function = deep(|| match (syntax::head(term), term.car().as_symbol()) {
            (name, _) if name == "APPLY$" || SCIONS.contains(&name) => true,
            (_, Some(name)) => self.arity(name).is_some(),
            (_, None) => self.is_lambda_object(term.car()),
        });
        match syntax::head(term) {
            "QUOTE" => true,
            "RETURN-LAST" => deep(|| self.is_translated(term.nth(3), formals)),
            _ => {
                is_function && term.cdr().iter().all(|it| deep(|| self.is_translated(it, formals)))
            }
        }
    }
}
