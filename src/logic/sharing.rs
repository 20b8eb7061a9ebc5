//! Computes once the calls that several parts of a conjecture repeat.

use super::{Term, TermKind};
use crate::budget::deep;
use crate::lisp::Symbol;

/// Finding repeats is quadratic.
const MAX_SUBTERMS: usize = 600;

/// Names for calls, to be bound one after the other.
pub type SharedCalls = Vec<(Symbol, Term)>;

/// For terms that are evaluated in turn: each, after the calls that it makes whatever happens and that
/// come again. Later terms use those names.
pub fn share_calls(mut terms: Vec<Term>) -> Vec<(SharedCalls, Term)> {
    let is_small = terms.iter().flat_map(Term::subterms).nth(MAX_SUBTERMS).is_none();
    let (mut shared, mut names) = (Vec::new(), 0);
    for at in 0..terms.len() {
        let mut calls = SharedCalls::new();
        while is_small && let Some(call) = first_repeated(&terms[at], &terms[at..]) {
            let name = Symbol::with_home("pythia", &format!("SHARED{names}"));
            terms[at..].iter_mut().for_each(|it| *it = naming(it, &call, name));
            calls.push((name, call));
            names += 1;
        }
        shared.push((calls, terms[at].clone()));
    }
    shared
}

/// The children in which variables mean what they do in `term`.
fn children_in_scope(term: &Term) -> impl Iterator<Item = &Term> {
    let count =
        if let TermKind::Let(bindings, _) = term.kind() { bindings.len() } else { usize::MAX };
    term.children().take(count)
}

fn first_repeated(term: &Term, all: &[Term]) -> Option<Term> {
    let is_lazy = matches!(term.kind(), TermKind::If(_) | TermKind::Or(_));
    let mut strict = children_in_scope(term).take(if is_lazy { 1 } else { usize::MAX });
    strict.find_map(|it| deep(|| first_repeated(it, all))).or_else(|| {
        let is_repeated = matches!(term.kind(), TermKind::Call(..))
            && all.iter().map(|it| occurrences(term, it)).sum::<usize>() > 1;
        is_repeated.then(|| term.clone())
    })
}

fn occurrences(call: &Term, term: &Term) -> usize {
    let within = children_in_scope(term).map(|it| deep(|| occurrences(call, it)));
    if call == term { 1 } else { within.sum() }
}

fn naming(term: &Term, call: &Term, name: Symbol) -> Term {
    if term == call {
        return Term::var(name);
    }
    let mut in_scope = 0..children_in_scope(term).count();
    term.map_children(
        |it| if in_scope.next().is_some() { naming(it, call, name) } else { it.clone() },
    )
}
