//! Small edits of a statement: another comparison or operator, arguments swapped, a number off by one.

use itertools::Itertools;

use super::{is_pointless, slips};
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Conjecture, Term, TermKind};

/// Only this many calls of the conclusion are edited, outermost first, and as many of the hypotheses.
const MAX_SITES: usize = 24;

/// And only this many arguments of a call, since each edit copies them all.
const MAX_ARGUMENTS: usize = 32;

/// How odd each kind looks beside a new hypothesis, as a logarithm.
const NUDGE_COST: f64 = 1.3;
const SLIP_COST: f64 = 1.6;
const WEAKENING_COST: f64 = 2.8;
const REWORDING_COST: f64 = 2.4;

pub struct StatementEdit {
    pub old: Object,
    pub new: Object,
    pub cost: f64,
    pub is_of_hypothesis: bool,
}

/// The cheapest first.
pub fn edits(conjecture: &Conjecture) -> Vec<StatementEdit> {
    let of_conclusion = sites([&conjecture.conclusion]).flat_map(|old| {
        let all = nudges(&old, &[("<", "<="), (">", ">=")]).into_iter().chain(slips(&old));
        all.map(|(cost, new)| StatementEdit {
            old: old.clone(),
            new,
            cost,
            is_of_hypothesis: false,
        })
        .collect_vec()
    });
    let of_hypotheses = sites(&conjecture.hypotheses).flat_map(|old| {
        let all = nudges(&old, &[("<=", "<"), (">=", ">")]).into_iter();
        all.map(|(cost, new)| StatementEdit { old: old.clone(), new, cost, is_of_hypothesis: true })
            .collect_vec()
    });
    let all = of_conclusion.chain(of_hypotheses).sorted_by(|a, b| a.cost.total_cmp(&b.cost));
    all.filter(|it| it.old != it.new && !is_pointless(&it.new))
        .unique_by(|it| (it.old.place(), it.new.clone()))
        .collect()
}

fn sites<'a>(terms: impl IntoIterator<Item = &'a Term>) -> impl Iterator<Item = Object> {
    let calls = terms.into_iter().flat_map(Term::subterms);
    let calls = calls.filter(|term| !matches!(term.kind(), TermKind::Let(..) | TermKind::Quote(_)));
    let written = calls.filter_map(Term::source).filter(|form| form.place().is_some());
    written.unique_by(|form| form.place()).take(MAX_SITES).cloned()
}

fn name(call: &Object) -> &'static str {
    call.car().as_symbol().map_or("", Symbol::name)
}

fn with_head(name: &str, call: &Object) -> Object {
    Object::cons(Symbol::acl2(name).into(), call.cdr().clone())
}

fn with_argument(call: &Object, at: usize, new: Object) -> Object {
    let mut items = call.iter().cloned().collect_vec();
    items[at + 1] = new;
    Object::list(items)
}

/// Moves a boundary by one: by one of the `comparisons`, or in a number.
fn nudges(call: &Object, comparisons: &[(&str, &str)]) -> Vec<(f64, Object)> {
    let compared =
        comparisons.iter().filter(|it| it.0 == name(call)).map(|it| with_head(it.1, call));
    let numbers = call.cdr().iter().enumerate().take(MAX_ARGUMENTS).filter(|it| it.1.is_integer());
    let moved = numbers.flat_map(|(at, old)| {
        slips::of_constant(old).into_iter().take(2).map(move |new| with_argument(call, at, new))
    });
    compared.chain(moved).map(|it| (NUDGE_COST, it)).collect()
}

fn slips(call: &Object) -> Vec<(f64, Object)> {
    let is_equation = matches!(name(call), "EQUAL" | "=" | "==");
    let is_comparison = is_equation || matches!(name(call), "<" | "<=" | ">" | ">=");
    let cost = |new: &Object| match name(new) {
        "<=" | ">=" if is_equation => Some(WEAKENING_COST),
        // The opposite claim, or a much weaker one, is no repair of this one.
        _ if is_comparison
            || matches!(name(call), "AND" | "OR" | "^" | "V" | "ENDP" | "CONSP" | "ATOM") =>
        {
            None
        }
        _ if new.car() == call.car()
            || matches!(name(call), "FLOOR" | "CEILING" | "MIN" | "MAX") =>
        {
            Some(SLIP_COST)
        }
        _ => Some(REWORDING_COST),
    };
    let mut found =
        slips::of_call(call).into_iter().filter_map(|it| Some((cost(&it)?, it))).collect_vec();
    // Between terms that are never `nil`, `iff` says nothing; the judge sees to that.
    found.extend(is_equation.then(|| (SLIP_COST, with_head("IFF", call))));
    if is_comparison && call.cdr().cdr().is_cons() && !call.nth(2).is_integer() {
        let stepped = [sym!("+"), sym!("-")]
            .map(|step| Object::form(step, [call.nth(2).clone(), Object::Int(1)]));
        found.extend(stepped.map(|it| (SLIP_COST, with_argument(call, 1, it))));
    }
    found
}
