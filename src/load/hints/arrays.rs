//! Finds the lists to which hypotheses give a great length, as a stobj's recogniser does.

use itertools::Itertools;

use crate::budget::deep;
use crate::lisp::{Object, Symbol};
use crate::logic::{Bindings, FunctionId, Primitive, Term, TermKind, World};

/// Recognisers are opened this deep.
const MAX_DEPTH: usize = 6;
const MAX_INDEX: i64 = 1_000;

/// A part of a variable's value: the steps down to it, where `true` is `cdr`.
pub type InputPath = (Symbol, Vec<bool>);

pub enum ListFact {
    Length(InputPath, i64),
    /// This test of each element holds.
    Members(InputPath, FunctionId),
}

/// A conjunct of a hypothesis, as a term over the conjecture's variables.
pub struct Conjunct {
    pub term: Term,
    pub fact: Option<ListFact>,
}

pub fn built_in_name(id: FunctionId, world: &World) -> &'static str {
    Some(world.function(id)).filter(|it| it.built_in).map_or("", |it| it.name.name())
}

pub fn small_index(term: &Term) -> Option<usize> {
    match term.as_constant()? {
        Object::Int(n @ 0..=MAX_INDEX) => Some(*n as usize),
        _ => None,
    }
}

/// If the function only tests each element of a list, whether it also wants a true list.
pub fn tests_members(id: FunctionId, world: &World) -> Option<bool> {
    let function = world.function(id);
    let (&[formal], TermKind::If([test, then, otherwise])) =
        (&function.formals[..], function.body()?.kind())
    else {
        return None;
    };
    let list = Term::var(formal);
    let (mut step, end) = match test {
        _ if *test == list.to(Primitive::Consp) => (then, otherwise),
        _ if *test == Term::negation(list.to(Primitive::Consp)) => (otherwise, then),
        _ => return None,
    };
    fn is_about_car(term: &Term, list: &Term) -> bool {
        *term == list.to(Primitive::Car)
            || term != list && term.children().all(|it| deep(|| is_about_car(it, list)))
    }
    while let TermKind::If([test, rest, otherwise]) = step.kind() {
        (otherwise.is_nil() && is_about_car(test, &list) && !test.callees().contains(&id))
            .then_some(())?;
        step = rest;
    }
    (*step == Term::call(id, [list.to(Primitive::Cdr)])).then_some(())?;
    let is_null = [Term::negation(list.clone()), list.equal(Term::quote(false))].contains(end);
    (is_null || end.is_t()).then_some(is_null)
}

fn path(term: &Term, paths: &Bindings<Option<InputPath>>, world: &World) -> Option<InputPath> {
    let below = |whole: &Term, steps: Vec<bool>| {
        let (name, before) = deep(|| path(whole, paths, world))?;
        Some((name, [before, steps].concat()))
    };
    match term.kind() {
        TermKind::Var(name) => paths.get(*name)?.clone(),
        TermKind::Primitive(it @ (Primitive::Car | Primitive::Cdr), parts) => {
            below(&parts[0], vec![*it == Primitive::Cdr])
        }
        TermKind::Call(id, parts) if built_in_name(*id, world) == "NTH" => {
            below(&parts[1], [vec![true; small_index(&parts[0])?], vec![false]].concat())
        }
        TermKind::Call(id, parts) if parts.len() == 1 && world.recursion_of(*id).is_none() => {
            let function = world.function(*id);
            let inner =
                [(function.formals[0], path(&parts[0], paths, world))].into_iter().collect();
            path(function.body()?, &inner, world)
        }
        _ => None,
    }
}

/// The list of which `term` is the length.
fn measured(term: &Term, paths: &Bindings<Option<InputPath>>, world: &World) -> Option<InputPath> {
    let TermKind::Call(id, parts) = term.kind() else { return None };
    let whole = path(parts.iter().exactly_one().ok()?, paths, world);
    if built_in_name(*id, world) == "LEN" {
        return whole;
    }
    let function = Some(world.function(*id)).filter(|_| world.recursion_of(*id).is_none())?;
    measured(function.body()?, &[(function.formals[0], whole)].into_iter().collect(), world)
}

pub fn conjuncts(hypothesis: &Term, world: &World) -> Vec<Conjunct> {
    let paths = hypothesis.free_variables().into_iter().map(|it| (it, Some((it, Vec::new()))));
    within(hypothesis, &paths.collect(), MAX_DEPTH, world)
}

fn within(
    term: &Term,
    paths: &Bindings<Option<InputPath>>,
    depth: usize,
    world: &World,
) -> Vec<Conjunct> {
    let length = |call: &Term, length: &Term| match length.as_constant()? {
        Object::Int(n) => Some(ListFact::Length(measured(call, paths, world)?, *n)),
        _ => None,
    };
    let fact = match term.kind() {
        TermKind::If([first, rest, otherwise]) if otherwise.is_nil() => {
            return [first, rest]
                .into_iter()
                .flat_map(|it| deep(|| within(it, paths, depth, world)))
                .collect();
        }
        TermKind::Primitive(Primitive::Equal, sides) => {
            length(&sides[0], &sides[1]).or_else(|| length(&sides[1], &sides[0]))
        }
        TermKind::Call(id, parts) if tests_members(*id, world).is_some() => {
            path(&parts[0], paths, world).map(|it| ListFact::Members(it, *id))
        }
        TermKind::Call(id, parts)
            if depth > 0 && !world.function(*id).built_in && world.recursion_of(*id).is_none() =>
        {
            let function = world.function(*id);
            let bindings =
                function.formals.iter().copied().zip(parts.iter().cloned()).collect_vec();
            let inner = bindings.iter().map(|(name, it)| (*name, path(it, paths, world))).collect();
            let found =
                function.body().map(|it| within(it, &inner, depth - 1, world)).unwrap_or_default();
            if found.iter().any(|it| it.fact.is_some()) {
                return found
                    .into_iter()
                    .map(|it| Conjunct { term: it.term.under(&bindings), ..it })
                    .collect();
            }
            None
        }
        _ => None,
    };
    vec![Conjunct { term: term.clone(), fact }]
}
