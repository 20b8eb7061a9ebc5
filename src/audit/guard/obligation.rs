//! Formulas that say that every requirement on the path through a term is met.

use crate::budget::deep;
use crate::load::{Mark, MarkedTerm, Marks};
use crate::logic::{Term, TermKind};

/// The obligations of the hypotheses, and those of the conclusion under the hypotheses. They are
/// apart so that the search for the second can draw its inputs from all the hypotheses.
pub fn formulas(MarkedTerm { term, marks, .. }: &MarkedTerm) -> [Term; 2] {
    let (mut hypotheses, mut conclusion) = (Vec::new(), term);
    while let TermKind::If([test, then, otherwise]) = conclusion.kind() {
        match (then.is_t() && otherwise.is_nil(), otherwise.is_t()) {
            (true, _) => conclusion = test,
            (_, true) => {
                hypotheses.push(test.clone());
                conclusion = then;
            }
            _ => break,
        }
    }
    let hypotheses = Term::and(hypotheses);
    let (given, rest) = (marks.value(&hypotheses), obligation(marks, conclusion));
    [obligation(marks, &hypotheses), if rest.is_t() { rest } else { Term::implies(given, rest) }]
}

/// It is the constant `t` if there is nothing to check.
fn obligation(marks: &Marks, term: &Term) -> Term {
    let of = |term: &Term| deep(|| obligation(marks, term));
    let branches = |test: &Term, then: Term, otherwise: Term| match then.is_t() && otherwise.is_t()
    {
        true => of(test),
        false => all([of(test), Term::branch(marks.value(test), then, otherwise)]),
    };
    match (marks.of(term), term.kind()) {
        (Some(Mark::Require(_, _, conjuncts)), _) => all(conjuncts.iter().cloned()),
        (_, TermKind::If([test, then, otherwise])) => branches(test, of(then), of(otherwise)),
        (_, TermKind::Or([first, second])) => branches(first, Term::quote(true), of(second)),
        (_, TermKind::Let(bindings, body)) => {
            let values: Vec<_> = bindings.iter().map(|(x, it)| (*x, marks.value(it))).collect();
            all(bindings.iter().map(|(_, value)| of(value)).chain([of(body).under(&values)]))
        }
        _ => all(term.children().map(of)),
    }
}

fn all(terms: impl IntoIterator<Item = Term>) -> Term {
    Term::and(terms.into_iter().filter(|term| !term.is_t()).collect::<Vec<_>>())
}
