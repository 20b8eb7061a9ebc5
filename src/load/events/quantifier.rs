//! `defun-sk` and `defchoose`. Each gets a function for its body, and one that seeks values for it.

use super::Events;
use super::open::defun;
use crate::lisp::{Object, Symbol};
use crate::load::definition::Kind;
use crate::load::dialects::acl2s::Host;
use crate::load::open::{Constraints, OpenGroup, StandIn};
use crate::load::template::{PRIVATE, form};
use crate::load::theory::Quantifier;
use crate::load::{Result, syntax};
use crate::logic::Role;

/// Forms over the free variables.
struct Binder {
    bound: Vec<Symbol>,
    free: Vec<Symbol>,
    /// The body, over the bound variables too.
    matrix: Object,
    /// It, or its negation for a `forall`.
    sought: Object,
    /// Likewise, in the user's words.
    written: Object,
    /// The list of the first values that meet `sought`, if any do.
    search: Object,
}

impl Binder {
    /// `body` with the bound variables as the elements of `list`.
    fn at(&self, list: &Object, body: &Object) -> Object {
        form!("(mv-let $bound $list $body)", bound = self.bound, list, body)
    }
}

fn option<'a>(event: &'a Object, name: &str) -> Option<&'a Object> {
    let keyword = Object::from(Symbol::keyword(name));
    event
        .tails()
        .find(|tail| *tail.car() == keyword)
        .map(|tail| tail.nth(1))
        .filter(|it| !it.is_nil())
}

impl Events<'_> {
    /// `(defchoose name bound free body)`.
    pub(super) fn defchoose(&mut self, event: &Object) -> Result<()> {
        let name = syntax::variable(event.nth(1), self.place)?;
        let parts = event.iter().skip(4);
        let parts = parts.take_while(|part| !part.as_symbol().is_some_and(Symbol::is_keyword));
        let body = parts.last().ok_or_else(|| self.fault("DEFCHOOSE needs a body"))?;
        if option(event, "STRENGTHEN").is_some() {
            self.define(event, Ok(Kind::Constrained));
        } else if !self.is_open_already(event.nth(1)) {
            let binder = self.binder(name, event.nth(2), event.nth(3), body, false)?;
            self.define_choice(event, name, &binder, name);
        }
        Ok(())
    }

    /// `(defun-sk name formals (quantifier bound body))`.
    pub(super) fn defun_sk(&mut self, event: &Object) -> Result<()> {
        let name = syntax::variable(event.nth(1), self.place)?;
        let quantifier = |part: &Object| part.car().as_symbol().map(Symbol::name);
        let formula =
            event.iter().skip(3).find(|part| matches!(quantifier(part), Some("FORALL" | "EXISTS")));
        let formula = formula.ok_or_else(|| self.fault("DEFUN-SK needs a FORALL or an EXISTS"))?;
        if self.is_open_already(event.nth(1)) {
            return Ok(());
        }
        let is_universal = quantifier(formula) == Some("FORALL");
        let binder =
            self.binder(name, formula.nth(1), event.nth(2), formula.nth(2), is_universal)?;
        let named = |key, suffix| {
            let usual = || self.loader.naming().affixed("", name, suffix);
            option(event, key).and_then(Object::as_symbol).unwrap_or_else(usual)
        };
        let theorem = named("THM-NAME", if is_universal { "-NECC" } else { "-SUFF" });
        let witness = named("SKOLEM-NAME", "-WITNESS");
        let definition = match option(event, "CONSTRAIN").and_then(Object::as_symbol) {
            None => name,
            Some(Symbol::T) => self.loader.naming().affixed("", name, "-DEFINITION"),
            Some(rule) => rule,
        };
        // A strengthened choice is a particular one.
        if option(event, "STRENGTHEN").is_none() {
            self.define_choice(event, witness, &binder, theorem);
        }
        // Where it holds, its value is its body's at the choice.
        let (search, value) = (&binder.search, binder.at(&form!("%found"), &binder.matrix));
        let test = match is_universal {
            true => form!("(not %found)"),
            false => form!("%found"),
        };
        let body =
            form!("(let ((%found $search)) (and $test (%true-value $value)))", search, test, value);
        self.define_functions([&defun(name, &binder.free, body)]);
        let quantifier = Some(Quantifier { bound: binder.bound, witness, definition, theorem });
        let group = OpenGroup { quantifier, ..self.group_of(StandIn::Quantifier, event, name) };
        self.loader.open.add(group);
        Ok(())
    }

    fn binder(
        &mut self,
        name: Symbol,
        bound: &Object,
        free: &Object,
        body: &Object,
        is_negated: bool,
    ) -> Result<Binder> {
        let bound = if bound.is_cons() { bound.clone() } else { Object::list([bound.clone()]) };
        let (bound, free) =
            (syntax::variables(&bound, self.place)?, syntax::variables(free, self.place)?);
        let all = [&bound[..], &free].concat();
        syntax::require_distinct(&all, self.place)?;
        let mut define = |part: &str, role, formals: &[Symbol], body| {
            let own = Symbol::with_home(
                PRIVATE,
                &format!("{}::{} {part}", name.package_name(), name.name()),
            );
            self.define_functions([&defun(own, formals, body)]);
            self.current(own).iter().filter_map(|it| it.defun()).for_each(|it| it.role.set(role));
            form!("($own @formals)", own, formals)
        };
        let matrix = define("body", Role::Matrix(name), &all, body.clone());
        let [sought, written] =
            [&matrix, body].map(|it| if is_negated { form!("(not $it)", it) } else { it.clone() });
        let search = form!("(%seek $name $bound $sought)", name, bound, sought);
        let search = define("search", Role::Search(name), &free, search);
        Ok(Binder { bound, free, matrix, sought, written, search })
    }

    /// A choice gives its one value, or a list of them. Where nothing will do, it may give anything.
    fn define_choice(&mut self, event: &Object, name: Symbol, binder: &Binder, theorem: Symbol) {
        let Binder { bound, free, sought, search, .. } = binder;
        let call = form!("($name @free)", name, free);
        let (value, list, is_shaped) = match &bound[..] {
            [only] => (Object::from(*only), form!("(list $call)", call), Object::T),
            _ => {
                let values = form!("(list @bound)", bound);
                let is_shaped = form!("(equal $call $values)", call, values);
                (values, call, is_shaped)
            }
        };
        self.define_functions([&defun(name, free, binder.at(search, &value))]);
        let meets = form!("(and $is_shaped (or $sought (not $search)))", is_shaped, sought, search);
        let claims = vec![self.new_claim(Some(theorem), &binder.at(&list, &meets), None)];
        let constraints = Some(Constraints { claims, functions: Vec::new() });
        let choice = Some((bound.clone(), binder.written.clone()));
        let group =
            OpenGroup { constraints, choice, ..self.group_of(StandIn::Search, event, name) };
        self.loader.open.add(group);
    }
}
