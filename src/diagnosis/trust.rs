//! Which functions to suspect first. An implementation is trusted less than what specifies it, and
//! the file under check less than another.

use itertools::Itertools;

use super::evidence::Specification;
use super::subject::{Inspected, InspectedSet};
use crate::load::OwnFunction;
use crate::logic::{Conjecture, Primitive, Term, TermKind};
use crate::repair::{VariationSearch, is_predicate};

/// Added to the cost of an edit, for a function that is so.
const IN_HYPOTHESES_TRUST: f64 = 1.5;
const PREDICATE_TRUST: f64 = 0.4;
const OBSERVER_TRUST: f64 = 0.2;
const BOTH_SIDES_TRUST: f64 = 0.9;
const PLAINER_SIDE_TRUST: f64 = 0.3;
const OTHER_FILE_TRUST: f64 = 0.8;

/// The user's functions that the statement reaches, each with its trust, the least trusted first.
pub fn suspected_functions(
    search: &VariationSearch,
    specification: &Specification,
) -> Vec<(OwnFunction, f64)> {
    let Conjecture { world, formula, hypotheses, conclusion, .. } = &search.original.conjecture;
    let assumed = world.reachable(&Term::and(hypotheses.iter().cloned()));
    let concluded = world.reachable(conclusion);
    let is_users = |id| !world.function(id).built_in;
    // What is only applied to the results of other functions most likely just looks at them.
    let observes = |id| {
        let mut calls = conclusion
            .subterms()
            .filter(|it| matches!(it.kind(), TermKind::Call(own, _) if *own == id));
        calls.any(|call| call.children().any(|it| it.callees().any(is_users)))
    };
    // Of an equation's sides, the one that reaches less code most likely specifies the other.
    let reached = |side: &Term| world.reachable(side).into_iter().filter(|id| is_users(*id));
    let mut sides = match conclusion.kind() {
        TermKind::Primitive(Primitive::Equal, sides) => {
            [&sides[0], &sides[1]].map(|it| reached(it).collect_vec())
        }
        _ => Default::default(),
    };
    sides.sort_by_key(Vec::len);
    let suspected = |id| {
        let function = search.loader.editable(id, &specification.functions)?;
        let is_own = specification.functions.iter().any(|it| it.place == function.place);
        let is_test = is_predicate(&Term::call(id, []), world);
        let is_plainer = sides[0].len() < sides[1].len() && sides[0].contains(&id);
        let reasons = [
            (assumed.contains(&id) && (is_test || !concluded.contains(&id)), IN_HYPOTHESES_TRUST),
            (is_test, PREDICATE_TRUST),
            (observes(id), OBSERVER_TRUST),
            (is_plainer && sides[1].contains(&id), BOTH_SIDES_TRUST),
            (is_plainer && !sides[1].contains(&id), PLAINER_SIDE_TRUST),
            (!is_own, OTHER_FILE_TRUST),
        ];
        Some((function, reasons.into_iter().filter(|it| it.0).map(|it| it.1).sum::<f64>()))
    };
    let all = world.reachable(formula).into_iter().filter_map(suspected);
    let all =
        all.sorted_by(|a, b| a.1.total_cmp(&b.1)).take(InspectedSet::BITS as usize).collect_vec();
    // Where all are trusted, as in a book about recognisers, that says less.
    let least = all.first().map_or(0.0, |it| it.1);
    all.into_iter().map(|(function, trust)| (function, trust - 0.6 * least)).collect()
}

/// As many as a fifth of the budget allows.
pub fn inspected(
    functions: Vec<(OwnFunction, f64)>,
    search: &mut VariationSearch,
) -> Vec<Inspected> {
    let (end, meter, mut subjects) = (search.mark(0.2), search.meter.clone(), Vec::new());
    for (function, trust) in functions {
        if !search.is_past(&end) {
            subjects.extend(Inspected::new(function, trust, search.loader, &meter));
        }
    }
    subjects
}
