//! Requires a conjecture to assume the warrant of every function that it applies.
//!
//! A warrant is translated as true. That is exact once it is a hypothesis: the conjecture holds
//! wherever it is false, and ACL2 has a model in which all warrants are true together.

use itertools::Itertools;

use super::Result;
use super::syntax::name_of;
use super::translate::SCIONS;
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Conjecture, FunctionId, Term, TermKind, World};
use crate::source::{Diagnostic, Place};

/// The functions whose warrants are hypotheses of `formula`.
pub fn assumed(world: &World, formula: &Term) -> Vec<Object> {
    let definition = |hypothesis: &Term| match hypothesis.kind() {
        TermKind::Call(id, arguments) if arguments.is_empty() => world.function(*id).body(),
        _ => None,
    };
    let bodies = hypotheses(formula).into_iter().rev().filter_map(definition);
    bodies.filter_map(|it| warranted(world, it)).cloned().collect()
}

/// The functions whose warrants ACL2 needs, to evaluate `conjecture` in a proof.
pub fn needed_warrants(conjecture: &Conjecture) -> Vec<Object> {
    let Conjecture { world, formula, .. } = conjecture;
    let reached = world.reachable(formula);
    let names = marks(world, formula, &reached).flat_map(|name| match name_of(name) {
        "APPLY$" => Vec::new(),
        // Every loop with FOR is translated as this one.
        "COLLECT$" => SCIONS[1..].iter().map(|it| Symbol::acl2(it).into()).collect(),
        _ => vec![name.clone()],
    });
    names.unique().collect()
}

fn marks<'a>(
    world: &'a World,
    formula: &'a Term,
    reached: &[FunctionId],
) -> impl Iterator<Item = &'a Object> {
    let bodies = reached.iter().filter_map(|id| world.function(*id).body());
    bodies.chain([formula]).flat_map(Term::subterms).filter_map(|it| warranted(world, it))
}

/// `reached` are the functions that `formula` reaches. The warrants of ACL2's loops are taken to hold.
pub fn require_warrants(
    world: &World,
    assumed: &[Object],
    formula: &Term,
    reached: &[FunctionId],
    place: Place,
) -> Result<()> {
    let is_built_in = |name: &Object| name_of(name) == "APPLY$" || SCIONS.contains(&name_of(name));
    match marks(world, formula, reached).find(|it| !assumed.contains(it) && !is_built_in(it)) {
        Some(name) => {
            let message = format!("APPLY$ of {name} is determined only under its warrant");
            let help = format!("add the hypothesis (warrant {name})");
            Err(Diagnostic::new(message, place).with_help(help))
        }
        None => Ok(()),
    }
}

/// The name of the function whose warrant `term` stands for.
pub fn warranted<'a>(world: &World, term: &'a Term) -> Option<&'a Object> {
    let TermKind::Call(id, arguments) = term.kind() else { return None };
    let function = world.function(*id);
    let is_mark = function.built_in && function.name == sym!("%WARRANTED");
    arguments.first().filter(|_| is_mark)?.as_constant()
}

/// Terms that make `formula` true if any of them is false.
fn hypotheses(mut formula: &Term) -> Vec<&Term> {
    let (mut pending, mut found) = (Vec::new(), Vec::new());
    while let TermKind::If([test, then, otherwise]) = formula.kind() {
        if otherwise.is_t() {
            pending.push(test);
            formula = then;
        } else if then.is_t() {
            formula = test;
        } else {
            break;
        }
    }
    while let Some(term) = pending.pop() {
        match term.kind() {
            TermKind::If([test, then, otherwise]) if otherwise.is_nil() => {
                pending.extend([test, then])
            }
            _ => found.push(term),
        }
    }
    found
}
