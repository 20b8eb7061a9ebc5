//! Small edits of a conclusion: a comparison loosened, arguments swapped, a number off by one.

use itertools::Itertools;

use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Term, TermKind};

/// Only this many calls of a conclusion are edited, outermost first.
const MAX_SITES: usize = 24;

/// And only this many arguments of a call, since each edit copies them all.
const MAX_ARGUMENTS: usize = 32;

/// Each with the call that it replaces.
pub fn edits(conclusion: &Term) -> Vec<(Object, Object)> {
    let calls = conclusion
        .subterms()
        .filter(|term| !matches!(term.kind(), TermKind::Let(..) | TermKind::Quote(_)));
    let written = calls.filter_map(Term::source).filter(|form| form.place().is_some());
    let sites = written.unique_by(|form| form.place()).take(MAX_SITES);
    let pairs =
        sites.flat_map(|old| variations(old).into_iter().map(move |new| (old.clone(), new)));
    pairs.filter(|(old, new)| old != new).collect()
}

fn variations(call: &Object) -> Vec<Object> {
    let Some(head) = call.car().as_symbol() else { return Vec::new() };
    let arguments = call.cdr().iter().cloned().collect_vec();
    let with = |at: usize, new: Object| {
        Object::form(
            head,
            arguments
                .iter()
                .enumerate()
                .map(|(i, old)| if i == at { new.clone() } else { old.clone() }),
        )
    };
    let looser = match head.acl2_name() {
        "<" => Some("<="),
        ">" => Some(">="),
        "EQUAL" => Some("IFF"),
        _ => None,
    };
    // Between terms that are never `nil`, `iff` says nothing; the judge sees to that.
    let mut found = looser
        .map(|name| Object::form(Symbol::acl2(name), arguments.clone()))
        .into_iter()
        .collect_vec();
    let is_symmetric = matches!(
        head.acl2_name(),
        "EQUAL" | "=" | "IFF" | "AND" | "OR" | "+" | "*" | "IMPLIES" | "IF"
    );
    for at in (1..arguments.len().min(MAX_ARGUMENTS)).filter(|_| !is_symmetric) {
        let mut swapped = arguments.clone();
        swapped.swap(at - 1, at);
        found.push(Object::form(head, swapped));
    }
    for (at, argument) in arguments.iter().enumerate().take(MAX_ARGUMENTS) {
        match argument {
            Object::Int(n) => found.extend(
                [1, -1]
                    .iter()
                    .filter_map(|step| Some(with(at, Object::Int(n.checked_add(*step)?)))),
            ),
            _ if at == 1 && matches!(head.acl2_name(), "EQUAL" | "=" | "<" | "<=" | ">" | ">=") => {
                found.extend(
                    [sym!("+"), sym!("-")].map(|step| {
                        with(at, Object::form(step, [argument.clone(), Object::Int(1)]))
                    }),
                );
            }
            _ => {}
        }
    }
    found
}
