//! Requires a conjecture to assume the warrant of every function that it applies.
//!
//! A warrant is translated as true. That is exact once it is a hypothesis: the conjecture holds
//! wherever it is false, and ACL2 has a model in which all warrants are true together.

use super::Result;
use crate::lisp::{Object, sym};
use crate::logic::{FunctionId, Term, TermKind, World};
use crate::source::{Diagnostic, Place};

/// `reached` are the functions that `formula` reaches.
pub fn require_warrants(
    world: &World,
    formula: &Term,
    reached: &[FunctionId],
    place: Place,
) -> Result<()> {
    let body = |id: &FunctionId| world.function(*id).body();
    let definition = |hypothesis: &Term| match hypothesis.kind() {
        TermKind::Call(id, arguments) if arguments.is_empty() => body(id),
        _ => None,
    };
    let assumed = hypotheses(formula).into_iter().filter_map(definition);
    let assumed: Vec<&Object> = assumed.filter_map(|it| warranted(world, it)).collect();
    let terms = reached.iter().filter_map(body).chain([formula]).flat_map(Term::subterms);
    match terms.filter_map(|it| warranted(world, it)).find(|it| !assumed.contains(it)) {
        Some(name) => {
            let message = format!("APPLY$ of {name} is determined only under its warrant");
            let help = format!("add the hypothesis (warrant {name})");
            Err(Diagnostic::new(message, place).with_help(help))
        }
        None => Ok(()),
    }
}

/// The name of the function whose warrant `term` stands for.
fn warranted<'a>(world: &World, term: &'a Term) -> Option<&'a Object> {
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
