//! What ACL2 would have to prove in order to admit a recursive function.

use std::rc::Rc;

use super::definition::{Constant, Definition, Defun, Kind};
use super::epoch::Purpose;
use super::names::{Names, Time};
use super::syntax::name_of;
use super::translate::Context;
use super::{Loader, OwnFunction, syntax};
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{FunctionId, Term};

const SETTINGS: &[&str] = &[
    "WELL-FOUNDED-RELATION",
    "MEASURE-FUNCTION",
    "TERMINATION-METHOD",
    "DEFUN-MODE",
    "GUARD-CHECKING",
];

/// These can turn into calls that ACL2 does not count as recursive.
const INDIRECT_CALLS: &[&str] = &["APPLY$", "LOOP$", "DO$", "LAMBDA$"];

/// Outside the logic these act, or end the run, in ways that translation drops.
const EFFECTS: &[&str] = &[
    "ER",
    "HARD-ERROR",
    "ILLEGAL",
    "ASSERT$",
    "ASSERT*",
    "MBE",
    "PROG2$",
    "PROGN$",
    "THE",
    "STATE",
];

/// Functions that call one another, or one that calls itself.
#[derive(Clone)]
pub struct Clique {
    /// In the order of their definitions.
    pub members: Vec<Member>,
    /// Measures fall in one of these. It is empty if the file's choice is not known.
    pub orders: Vec<Order>,
    pub is_acl2s: bool,
    pub count: FunctionId,
}

#[derive(Clone)]
pub struct Member {
    pub id: FunctionId,
    pub formals: Vec<Symbol>,
    pub body: Term,
    pub measure: Measure,
    /// The inputs that it must end on: all, but in `:program` mode those within its guard.
    pub domain: Term,
}

#[derive(Clone)]
pub enum Measure {
    Declared(Term),
    /// ACL2 takes the `acl2-count` of one formal.
    Guessed,
    Unknown,
}

/// A well-founded relation, and the recogniser of its domain.
#[derive(Clone, Copy)]
pub struct Order {
    pub less: FunctionId,
    pub domain: FunctionId,
}

/// The name under which a setting is bound. No file can spell it.
fn key(setting: &str) -> Symbol {
    Symbol::with_home("setting", setting)
}

/// What to bind for an event that changes how termination is proved, or whether guards are checked.
pub fn setting(event: &Object) -> Option<(Symbol, Kind)> {
    let (name, value) = match name_of(event.car()) {
        "TABLE" if name_of(event.nth(1)) == "ACL2-DEFAULTS-TABLE" => {
            let value = event.nth(3);
            (name_of(event.nth(2)), if value.is_cons() { value.nth(1) } else { value })
        }
        head => (head.strip_prefix("SET-")?, event.nth(1)),
    };
    let constant = Constant::from(value.clone());
    SETTINGS.contains(&name).then(|| (key(name), Kind::Constant(constant)))
}

pub fn setting_at(names: &Names, name: &str, time: Time) -> Option<Object> {
    let Kind::Constant(constant) = &names.get(key(name), time)?.kind else { return None };
    Some(constant.form.clone())
}

fn mentions(form: &Object, names: &[&str]) -> bool {
    form.leaves().filter_map(Object::as_symbol).any(|it| names.contains(&it.name()))
}

impl Loader {
    /// The function's clique and its index there, if it is recursive and all of it is understood.
    pub fn clique(&mut self, function: &OwnFunction) -> Option<(Clique, usize)> {
        let (own, time) = (&function.definition, function.definition.time);
        self.move_to(time, Purpose::Refute);
        let id = self.function_id(own, own.defun()?);
        let call = Term::call(id, []);
        let reached = self.complete(&call).ok()?;
        self.open_reached((&call, &reached), time, false).ok()?;
        self.world.recursion_of(id)?;
        let mut together: Vec<Rc<Definition>> = self.names.defined_at(time).cloned().collect();
        together.retain(|it| it.defun().is_some());
        let defuns = || together.iter().filter_map(|it| it.defun());
        let xarg = |name| defuns().find_map(|it| it.body.xarg(name)).cloned();
        // Default modes agree within a clique, and one member's `:mode` holds for all.
        let is_program = defuns().any(|it| it.was_program)
            || setting_at(&self.names, "DEFUN-MODE", time).is_some();
        let mut run = reached.iter().filter_map(|id| self.names.of_function(*id));
        // A user's macro may hide any of them.
        let is_macro = |leaf: &Object| {
            let definition = leaf.as_symbol().and_then(|name| self.names.get(name, time));
            definition.is_some_and(|it| matches!(it.kind, Kind::Macro(_)))
        };
        let may_act = |form: &Object| mentions(form, EFFECTS) || form.leaves().any(is_macro);
        let acts = |it: &Rc<Definition>| {
            it.time != Time::PRELUDE && it.defun().is_some_and(|it| may_act(&it.body.form))
        };
        if is_program && run.any(acts) {
            return None;
        }
        let is_acl2s = function.has_contract() || function.package.name().starts_with("ACL2S");
        let is = |value: Option<Object>, usual: &str| {
            value.is_none_or(|it| it.as_symbol().is_some_and(|it| it.name() == usual))
        };
        let method =
            xarg("TERMINATION-METHOD").or(setting_at(&self.names, "TERMINATION-METHOD", time));
        let guesses = !is_acl2s
            && is(method, "MEASURE")
            && is(setting_at(&self.names, "MEASURE-FUNCTION", time), "ACL2-COUNT");
        let mut members = Vec::new();
        for definition in &together {
            let member = self.function_id(definition, definition.defun()?);
            if reached.contains(&member) && self.world.recur_together(id, member) {
                members.push(self.member(definition, guesses, is_program)?);
            }
        }
        let index = members.iter().position(|member| member.id == id)?;
        let names = match xarg("WELL-FOUNDED-RELATION").or(setting_at(
            &self.names,
            "WELL-FOUNDED-RELATION",
            time,
        )) {
            Some(relation) => vec![relation.as_symbol()?.name()],
            // It depends on the session's mode, which the file may not say.
            None if is_acl2s => vec!["O<", "L<"],
            None => vec!["O<"],
        };
        let orders = names.into_iter().filter_map(|name| self.order(name)).collect();
        let count = self.prelude_function(sym!("ACL2-COUNT"))?;
        Some((Clique { members, orders, is_acl2s, count }, index))
    }

    /// Translates a form over the formals of the function `id`, and all that it reaches.
    pub fn term_over_formals(&mut self, id: FunctionId, form: &Object) -> Option<Term> {
        let definition = self.names.of_function(id)?.clone();
        let formals = definition.defun()?.formals.clone();
        let context = Context::function(&definition, definition.place, formals);
        let term = self.translate(form, context).ok()?;
        let reached = self.complete(&term).ok()?;
        self.open_reached((&term, &reached), definition.time, false).ok().map(|_| term)
    }

    fn member(&mut self, own: &Rc<Definition>, guesses: bool, is_program: bool) -> Option<Member> {
        let defun @ Defun { formals, body, .. } = own.defun()?;
        if mentions(&body.form, INDIRECT_CALLS) {
            return None;
        }
        let id = self.function_id(own, defun);
        let measure = match body.xarg("MEASURE") {
            _ if is_program => Measure::Unknown,
            None if guesses => Measure::Guessed,
            Some(form) if !form.is_nil() && *form.car() != Symbol::keyword("?").into() => {
                self.term_over_formals(id, form).map_or(Measure::Unknown, Measure::Declared)
            }
            _ => Measure::Unknown,
        };
        let mut guards = Vec::new();
        for declaration in body.declarations.iter().filter(|_| is_program) {
            if syntax::head(declaration) == "TYPE" || body.xarg("STOBJS").is_some() {
                return None;
            }
            if let Some(guard) = syntax::keyword_value(declaration.cdr(), "GUARD") {
                guards.push(self.term_over_formals(id, guard)?);
            }
        }
        let body = self.world.function(id).body()?.clone();
        Some(Member { id, formals: formals.clone(), body, measure, domain: Term::and(guards) })
    }

    fn order(&mut self, name: &str) -> Option<Order> {
        let (less, domain) = match name {
            "O<" => (sym!("O<"), sym!("O-P")),
            "L<" => (sym!("L<"), sym!("LEXP")),
            _ => return None,
        };
        Some(Order { less: self.prelude_function(less)?, domain: self.prelude_function(domain)? })
    }

    pub(super) fn prelude_function(&mut self, name: Symbol) -> Option<FunctionId> {
        let definition = self.built_in(name)?;
        let id = self.function_id(&definition, definition.defun()?);
        self.complete(&Term::call(id, [])).ok().map(|_| id)
    }
}
