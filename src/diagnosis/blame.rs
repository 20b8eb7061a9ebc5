//! Definition or statement? Each reading has a cost, that of its most plausible mend.

use itertools::Itertools;

use super::evidence::{Evidence, Specification, Statement};
use super::inquiry::{Conclusion, Inquiry};
use super::runner::Runner;
use super::subject::{Inspected, InspectedSet};
use super::{Edit, Suspect};
use crate::concrete::Example;
use crate::load::OwnFunction;
use crate::logic::{Conjecture, Term, TermKind};
use crate::repair::{Repairer, Suggestion, VariationSearch, is_predicate};

/// One reading wins if it costs this much less than the other.
const MARGIN: f64 = 0.7;

/// The cost of a reading that has no mend, unless a branch gives the definition away.
const UNMENDED_COST: f64 = 3.6;
const BRANCH_COST: f64 = 2.6;
const TELLING_ASSOCIATION: f64 = 0.75;

/// The cost of the reading that a test expects the wrong value, or a contract promises too much.
const EXPECTATION_COST: f64 = 1.9;

/// Added to the cost of an edit, for a function that is so.
const IN_HYPOTHESES_TRUST: f64 = 1.5;
const PREDICATE_TRUST: f64 = 0.6;
const OBSERVER_TRUST: f64 = 0.2;
const OTHER_FILE_TRUST: f64 = 0.8;

/// The shares of the budget for the definitions, and of that for sampling the other statements.
const DEFINITION_SHARE: f64 = 0.7;
const CONSULTING_UNITS: u64 = 500_000;

const LEAST_CHECK_UNITS: u64 = 120_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blame {
    Definition,
    Statement,
    Unclear,
}

/// Each list has its best first.
pub struct Diagnosis {
    pub blame: Blame,
    /// Empty where the statement is to blame.
    pub suspects: Vec<Suspect>,
    pub edits: Vec<Edit>,
    /// Repairs of the statement. Empty where a definition is to blame.
    pub suggestions: Vec<Suggestion>,
}

impl Diagnosis {
    pub fn without_advice(blame: Blame) -> Diagnosis {
        Diagnosis { blame, suspects: Vec::new(), edits: Vec::new(), suggestions: Vec::new() }
    }
}

/// `examples` start with the counterexample, which took `units` to find. Only a conjecture
/// `is_repairable`: a test or a contract gets no suggestions.
pub fn diagnose(
    search: &mut VariationSearch,
    specification: &mut Specification,
    statement: Statement,
    mut examples: Vec<Example>,
    units: u64,
    is_repairable: bool,
) -> Diagnosis {
    let functions = suspected_functions(search, specification);
    let mut repairer = is_repairable.then(|| Repairer::new(search, examples.clone(), units));
    let (mut suggestions, is_written) = (None, !functions.is_empty());
    // A statement that fails only on junk lacks a type, whatever could be done to the definitions.
    if let Some(repairer) =
        repairer.as_mut().filter(|it| functions.is_empty() || it.expects_typing())
    {
        let found = repairer
            .suggest(&mut search.part(if functions.is_empty() { 1.0 } else { 0.5 }), f64::MAX);
        let is_typing = found.first().is_some_and(|it| it.is_typing);
        if functions.is_empty() || is_typing {
            let Conjecture { world, formula, .. } = &search.original.conjecture;
            let is_unseen =
                world.reachable(formula).into_iter().any(|id| search.loader.is_exported(id));
            let blame = if is_unseen && !is_typing { Blame::Unclear } else { Blame::Statement };
            return Diagnosis { suggestions: found, ..Diagnosis::without_advice(blame) };
        }
        suggestions = Some(found);
    }
    let failures = repairer.iter().flat_map(|it| it.failures());
    examples.extend(failures.map(|it| Example { values: it.to_vec(), refutes: true }));
    let examples = examples.into_iter().unique_by(|it| it.values.clone()).collect_vec();
    let share = if suggestions.is_none() && is_repairable { DEFINITION_SHARE } else { 1.0 };
    let Conclusion { suspects, edits, association } =
        inquire(&mut search.part(share), specification, statement, functions, &examples, units)
            .unwrap_or_default();
    let unmended = if association > TELLING_ASSOCIATION { BRANCH_COST } else { UNMENDED_COST };
    let of_definition = edits.first().map_or(unmended, |it| it.cost.min(unmended));
    let (suggestions, of_statement) = match &mut repairer {
        Some(repairer) => {
            let rivals = || repairer.suggest(search, of_definition + MARGIN);
            let suggestions = suggestions.unwrap_or_else(rivals);
            let cost = suggestions.iter().map(|it| it.cost).fold(UNMENDED_COST, f64::min);
            (suggestions, cost)
        }
        None => (Vec::new(), if is_written { EXPECTATION_COST } else { f64::MIN }),
    };
    // A statement whose repairs there was no time to search is not cleared by that.
    let is_weighed = !search.has_stopped() || edits.first().is_some_and(|it| !it.mended.is_empty());
    if of_definition + MARGIN < of_statement && !suspects.is_empty() && is_weighed {
        Diagnosis { blame: Blame::Definition, suspects, edits, suggestions: Vec::new() }
    } else if of_statement + MARGIN < of_definition && !(suggestions.is_empty() && is_written) {
        Diagnosis { blame: Blame::Statement, suspects: Vec::new(), edits: Vec::new(), suggestions }
    } else {
        Diagnosis { blame: Blame::Unclear, suspects, edits, suggestions }
    }
}

fn inquire(
    search: &mut VariationSearch,
    specification: &mut Specification,
    statement: Statement,
    functions: Vec<(OwnFunction, f64)>,
    examples: &[Example],
    units: u64,
) -> Option<Conclusion> {
    let (conjecture, meter) = (&search.original.conjecture, search.meter.clone());
    let end = search.mark(0.2);
    let mut subjects = Vec::new();
    for (function, trust) in functions {
        if !search.is_past(&end) {
            subjects.extend(Inspected::new(function, trust, search.loader, &meter));
        }
    }
    let runner = Runner::new(&conjecture.world, &subjects, &meter);
    let mut evidence = Evidence::new(runner, statement, conjecture, examples)?;
    evidence.consult(specification, search, CONSULTING_UNITS);
    let (audits, vocabularies) = Default::default();
    let check_units = LEAST_CHECK_UNITS.max(units + units / 2);
    Some(
        Inquiry { search, subjects: &subjects, evidence, audits, check_units, vocabularies }
            .conclude(),
    )
}

/// The user's functions that the statement reaches, the least trusted first. An implementation is
/// trusted less than what specifies it.
fn suspected_functions(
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
    let suspected = |id| {
        let function = search.loader.editable(id, &specification.functions)?;
        let is_own = specification.functions.iter().any(|it| it.place == function.place);
        let is_test = is_predicate(&Term::call(id, []), world);
        let reasons = [
            (assumed.contains(&id) && (is_test || !concluded.contains(&id)), IN_HYPOTHESES_TRUST),
            (is_test, PREDICATE_TRUST),
            (observes(id), OBSERVER_TRUST),
            (!is_own, OTHER_FILE_TRUST),
        ];
        Some((function, reasons.into_iter().filter(|it| it.0).map(|it| it.1).sum::<f64>()))
    };
    let all = world.reachable(formula).into_iter().filter_map(suspected);
    all.sorted_by(|a, b| a.1.total_cmp(&b.1)).take(InspectedSet::BITS as usize).collect()
}
