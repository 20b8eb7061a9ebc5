//! The verdicts on the parts of a conjecture.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{json, scope, text};
use crate::lisp::{Object, sym};
use crate::logic::{ConjecturePart, Term, TermKind};
use crate::record::SearchedPart;
use crate::search::Verdict;

/// Its claim and case, without what it shares with the whole or takes from earlier parts.
pub fn term(ConjecturePart { case, claim, conjecture }: &ConjecturePart) -> String {
    let form = |term| conjecture.world.form_of(without_bindings(term));
    let under = |case| Object::form(sym!("IMPLIES"), [case, form(claim)]);
    text::printer(conjecture).print(&match &case[..] {
        [] => form(claim),
        [only] => under(form(only)),
        all => under(Object::form(sym!("AND"), all.iter().map(form))),
    })
}

/// Splitting copies the bindings around each part, where the user wrote them once.
fn without_bindings(mut term: &Term) -> &Term {
    while let (TermKind::Let(_, body), None) = (term.kind(), term.source()) {
        term = body;
    }
    term
}

pub fn lines(parts: &[SearchedPart]) -> Vec<String> {
    let of_part = |(number, SearchedPart { part, searched }): (usize, &SearchedPart)| {
        let (verdict, values) = match searched.verdict() {
            Verdict::False(found) => {
                ("is false".to_owned(), text::bindings(&part.conjecture, &found[0].values))
            }
            Verdict::NoneInScope(coverage) => {
                let what = if coverage.vacuous { "no input" } else { "no counterexample" };
                (format!("has {what} {}", scope::words(&searched.goal, coverage)), Vec::new())
            }
            Verdict::Unknown(_) => ("is unknown".to_owned(), Vec::new()),
        };
        let heading = format!("  part {number} of {} {verdict}: {}", parts.len(), term(part));
        [heading].into_iter().chain(values.into_iter().map(|line| format!("      {line}")))
    };
    let note = (!parts.is_empty()).then(|| "  Each part assumes the earlier ones.".to_owned());
    note.into_iter().chain((1..).zip(parts).flat_map(of_part)).collect_vec()
}

pub fn json(parts: &[SearchedPart]) -> Value {
    let each = parts.iter().map(|SearchedPart { part, searched }| {
        let mut keys = json!({"term": term(part)});
        json::merge(&mut keys, json::findings(searched));
        keys
    });
    each.collect()
}
