//! `apply$` of a function that is not known at translation.
//!
//! That is a call without a value, until the whole term is known. It then gets a body that tells
//! apart the tame function objects which the term may apply. On any other it still has no value.

mod flow;
mod menu;

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use self::flow::{Flow, Use};
use super::names::Time;
use super::template::{PRIVATE, form};
use super::translate::{Context, is_written_lambda};
use super::{Loader, Result, syntax, warrants};
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Conjecture, FunctionId, Hints, Outline, Primitive, Rewiring, Term, TermKind};
use crate::source::{Diagnostic, Place};

/// A larger constant is not searched for the functions that it holds.
const MAX_HOLDER_CONSES: usize = 1_000;

/// A term in which functions can be applied.
pub struct Dispatched {
    pub term: Term,
    /// What it reaches, as that was before any was copied.
    pub reached: Vec<FunctionId>,
    /// The variables that are applied, each with the functions to try.
    pub menus: Vec<(Symbol, Vec<Object>)>,
}

/// The function objects found so far.
struct Dispatcher<'a> {
    loader: &'a mut Loader,
    time: Time,
    place: Place,
    /// The prelude's stand-ins for `apply$`, `tamep-functionp` and `badge`.
    takers: [FunctionId; 3],
    /// The warrants that hold, unless all do.
    assumed: Option<Vec<Object>>,
    /// Each with its value on the [`arguments`].
    known: IndexMap<Object, Term>,
}

fn arguments() -> Symbol {
    Symbol::with_home(PRIVATE, "ARGUMENTS")
}

impl Loader {
    /// Translates all that `term` reaches. Without `assumed`, all warrants hold, as when ACL2 runs it.
    pub(super) fn dispatched(
        &mut self,
        term: Term,
        assumed: Option<Vec<Object>>,
        time: Time,
        place: Place,
    ) -> Result<Dispatched> {
        let reached = self.complete(&term)?;
        let names = [sym!("%APPLY"), sym!("%TAME"), sym!("%BADGE")];
        let has_objects = |it: &Outline| it.constants.iter().any(is_written_lambda);
        let is_concerned = |id: &FunctionId| {
            let function = self.world.function(*id);
            function.built_in && names.contains(&function.name)
                || has_objects(self.world.outline(*id))
        };
        if !reached.iter().any(is_concerned) && !has_objects(&Outline::of(&term)) {
            return Ok(Dispatched { term, reached, menus: Vec::new() });
        }
        let takers = names.map(|name| {
            let definition = self.built_in(name).expect("the prelude defines it");
            self.function_id(&definition, definition.defun().expect("it is a function"))
        });
        Dispatcher { loader: self, time, place, takers, assumed, known: IndexMap::new() }.run(term)
    }
}

/// The conjecture, to be searched with its variables drawn from their `menus`.
pub fn over_menus(conjecture: Conjecture, menus: Vec<(Symbol, Vec<Object>)>) -> Conjecture {
    if menus.is_empty() {
        return conjecture;
    }
    let replacement = Some(Arc::new(menu::recast(&conjecture, menus)));
    Conjecture { hints: Some(Hints { replacement, ..Hints::default() }.into()), ..conjecture }
}

impl Dispatcher<'_> {
    fn run(mut self, term: Term) -> Result<Dispatched> {
        let (world, takers) = (self.loader.world.clone(), self.takers);
        let reached = self.loader.complete(&term)?;
        let variables = Flow::of(&term, &reached, &takers, &world).variables;
        let mut menus = Vec::new();
        for name in term.free_variables() {
            let Some(usage) = variables.get(&name).filter(|it| it.is_applied()) else { continue };
            let menu = self.menu(name, usage, &term);
            menus.extend((usage.is_function && !menu.is_empty()).then_some((name, menu)));
        }
        // A function that is applied may apply others.
        let reached = loop {
            let (count, all) = (self.known.len(), self.known.values().cloned());
            let whole = Term::and(all.chain([term.clone()]).collect_vec());
            let reached = self.loader.complete(&whole)?;
            let flow = Flow::of(&whole, &reached, &takers, &world);
            self.require_tame(&flow)?;
            flow.constants
                .iter()
                .try_for_each(|(object, usage)| self.learn_constant(object, usage))?;
            if self.known.len() == count {
                break reached;
            }
        };
        Ok(Dispatched { term: self.rewired(&term)?, reached, menus })
    }

    fn require_tame(&self, flow: &Flow) -> Result<()> {
        let message = "a function that is applied, or a LOOP$, is not tame: it applies a variable";
        if flow.is_untame { Err(Diagnostic::new(message, self.place)) } else { Ok(()) }
    }

    /// The functions named beside the variable in a test, the stock, and the warranted ones.
    fn menu(&mut self, name: Symbol, usage: &Use, term: &Term) -> Vec<Object> {
        let arities = menu::or_usual(&usage.arities);
        let is_test = |it: &&Term| usage.is_data && it.children().contains(&Term::var(name));
        let beside = term.subterms().filter(is_test).flat_map(Term::children);
        let named = beside.filter_map(Term::as_constant).flat_map(held).cloned().collect_vec();
        let mut own = self.assumed.clone().unwrap_or_default();
        own.retain(|it| self.arity(it).is_some_and(|it| arities.contains(&it)));
        let all = own.into_iter().chain(arities.into_iter().flat_map(menu::stock)).chain(named);
        all.unique().filter(|it| !is_written_lambda(it) && self.learn(it).is_ok()).collect()
    }

    fn arity(&mut self, name: &Object) -> Option<usize> {
        self.loader.arity(name.as_symbol()?, self.time)
    }

    fn learn_constant(&mut self, object: &Object, usage: &Use) -> Result<()> {
        if is_written_lambda(object) && usage.is_data {
            let message = "a LAMBDA$ may only be applied, and this one is used as data";
            return Err(Diagnostic::new(message, object.cdr().place().unwrap_or(self.place)));
        }
        if usage.holds_functions {
            held(object).into_iter().for_each(|it| _ = self.learn(it));
        }
        // What is plainly no function may stand for none, in a branch that is never applied.
        let is_meant = object.is_cons() || self.arity(object).is_some();
        if usage.is_function && is_meant { self.learn(object) } else { Ok(()) }
    }

    /// Fails unless the logic fixes what `object` does.
    fn learn(&mut self, object: &Object) -> Result<()> {
        if self.known.contains_key(object) {
            return Ok(());
        }
        let call = form!("(apply$ '$object $arguments)", object, arguments = arguments());
        let term = self.loader.translate(&call, Context::open(self.time, self.place))?;
        let (reached, world) = (self.loader.complete(&term)?, &self.loader.world);
        self.require_tame(&Flow::of(&term, &reached, &self.takers, world))?;
        if let Some(assumed) = &self.assumed {
            self.loader.require_logic_mode(&reached)?;
            warrants::require_warrants(world, assumed, &term, &reached, self.place)?;
        }
        self.known.insert(object.clone(), term);
        Ok(())
    }

    fn rewired(&mut self, term: &Term) -> Result<Term> {
        let world = self.loader.world.clone();
        let mut rewiring = Rewiring::new(&world, Vec::new());
        let copies = self.takers.map(|id| rewiring.divert(id));
        let known = std::mem::take(&mut self.known);
        let given = Term::var(world.function(self.takers[0]).formals[1]);
        let applied = |value: &Term| value.clone().under(&[(arguments(), given.clone())]);
        let cases: [Vec<_>; 3] = [
            known.iter().map(|(it, value)| (it, applied(value))).collect(),
            known.keys().map(|it| (it, Term::quote(true))).collect(),
            known.iter().filter_map(|(it, value)| Some((it, self.badge(it, value)?))).collect(),
        ];
        for ((id, copy), cases) in self.takers.into_iter().zip(copies).zip(cases) {
            self.loader.complete(&Term::call(id, []))?;
            let function = world.function(id);
            let unknown = function.body().expect("it was translated").clone();
            let is = |it: &Object| Term::var(function.formals[0]).equal(Term::quote(it.clone()));
            let case = |rest, (object, value)| Term::branch(is(object), value, rest);
            world.define(copy, rewiring.apply(&cases.into_iter().rfold(unknown, case)));
        }
        let term = rewiring.apply(term);
        for (original, copy) in rewiring.copies() {
            let names = &mut self.loader.names;
            names
                .of_function(original)
                .cloned()
                .into_iter()
                .for_each(|it| names.record_function(copy, it));
        }
        Ok(term)
    }

    /// That of a tame function, if it plainly has one value. A term does not tell `mv` from `list`.
    fn badge(&mut self, name: &Object, value: &Term) -> Option<Term> {
        let arity = self.arity(name)?;
        let (mut pending, mut seen) = (vec![value], Vec::new());
        while let Some(term) = pending.pop() {
            match term.kind() {
                TermKind::If([test, then, _])
                    if warrants::warranted(&self.loader.world, test).is_some() =>
                {
                    pending.push(then)
                }
                TermKind::If([_, a, b]) | TermKind::Or([a, b]) => pending.extend([a, b]),
                TermKind::Let(_, body) => pending.push(body),
                TermKind::Call(id, _) if !seen.contains(id) => {
                    seen.push(*id);
                    pending.extend(self.loader.world.function(*id).body());
                }
                TermKind::Call(..) => {}
                TermKind::Primitive(Primitive::Cons, parts)
                    if matches!(parts[1].kind(), TermKind::Primitive(Primitive::Cons, _)) => {}
                _ => return Some(Term::quote(form!("(apply$-badge $arity 1 . t)", arity))),
            }
        }
        None
    }
}

/// The parts of a constant that may be functions.
fn held(constant: &Object) -> Vec<&Object> {
    let mut pending = Vec::from_iter((constant.conses() <= MAX_HOLDER_CONSES).then_some(constant));
    let mut found = Vec::new();
    while let Some(part) = pending.pop() {
        if part.is_cons() && syntax::head(part) != "LAMBDA" {
            pending.extend([part.cdr(), part.car()]);
        } else if part.is_cons()
            || part.as_symbol().is_some_and(|it| !syntax::is_self_evaluating(it))
        {
            found.push(part);
        }
    }
    found
}
