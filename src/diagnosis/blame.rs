//! Definition or statement? Each reading has a cost, that of its most plausible mend.

use itertools::Itertools;

use super::evidence::{Evidence, Specification, Statement};
use super::inquiry::{Conclusion, Inquiry};
use super::runner::Runner;
use super::subject::Inspected;
use super::trust::{inspected, suspected_functions};
use super::{Edit, Suspect};
use crate::concrete::Example;
use crate::logic::Conjecture;
use crate::repair::{Repairer, Suggestion, VariationSearch};

/// One reading wins if it costs this much less than the other.
const MARGIN: f64 = 0.7;

/// A mend needs less, since most mistakes are in definitions; but more if nothing else tests it.
const MEND_MARGIN: f64 = 0.45;
const LONE_MEND_MARGIN: f64 = 1.7;

/// Against repairs that may all hide a fault, a tested definition needs none: silence is better.
const HIDING_MARGIN: f64 = -0.4;

/// A mend that costs less is shown, however cheap a repair of the statement.
const PLAUSIBLE_COST: f64 = 2.0;

/// The cost of blaming a definition that has no mend, unless a branch gives it away.
const UNMENDED_COST: f64 = 2.9;
const BRANCH_COST: f64 = 2.4;
const TELLING_ASSOCIATION: f64 = 0.75;

/// That of blaming a statement that has no repair. Most such are false because a function is wrong.
const UNREPAIRED_COST: f64 = 3.7;

/// Taken off that of blaming the statement, where most of the author's others are false too.
const GUESSING_GAIN: f64 = 0.8;

/// That of the reading that a test expects the wrong value, or a contract promises too much.
const EXPECTATION_COST: f64 = 1.9;

/// A type that costs less throws nothing away that the author had in mind.
const PLAIN_TYPING_COST: f64 = 0.6;

/// The shares of the budget for the definitions, and of that for sampling the other statements.
const DEFINITION_SHARE: f64 = 0.65;
const CONSULTING_UNITS: u64 = 500_000;

/// For finding passing runs through the rarer branches.
const WIDER_SAMPLES: usize = 400;
const WIDENING_UNITS: u64 = 30_000;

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
    /// Whether the first mend is too plain a slip to be an accident.
    pub fn has_plausible_mend(&self) -> bool {
        self.edits.first().is_some_and(|it| it.cost <= PLAUSIBLE_COST)
    }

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
    let mut suggestions = None;
    // A statement that fails only on junk lacks a type, whatever could be done to the definitions.
    if let Some(repairer) = &mut repairer
        && (functions.is_empty() || repairer.expects_typing(PLAIN_TYPING_COST))
    {
        let share = if functions.is_empty() { 1.0 } else { 0.5 };
        let found = repairer.suggest(&mut search.part(share), f64::MAX);
        let is_typing = found.first().is_some_and(|it| it.is_typing && it.cost < PLAIN_TYPING_COST);
        if functions.is_empty() || is_typing {
            let is_unclear = !is_typing && reaches_unseen_code(search);
            let blame = if is_unclear { Blame::Unclear } else { Blame::Statement };
            return Diagnosis { suggestions: found, ..Diagnosis::without_advice(blame) };
        }
        suggestions = Some(found);
    }
    if functions.is_empty() {
        return Diagnosis::without_advice(Blame::Unclear);
    }
    let failures = repairer.iter().flat_map(|it| it.failures());
    examples.extend(failures.map(|it| Example { values: it.to_vec(), refutes: true }));
    let examples = examples.into_iter().unique_by(|it| it.values.clone()).collect_vec();
    let subjects = inspected(functions, search);
    let conjecture = &search.original.conjecture;
    let runner = Runner::new(&conjecture.world, &subjects, &search.meter);
    let Some(mut evidence) = Evidence::new(runner, statement, conjecture, &examples) else {
        let rivals = || Some(repairer?.suggest(search, UNMENDED_COST));
        let suggestions = suggestions.or_else(rivals).unwrap_or_default();
        return Diagnosis { suggestions, ..Diagnosis::without_advice(Blame::Unclear) };
    };
    let share = if suggestions.is_none() && is_repairable { DEFINITION_SHARE } else { 1.0 };
    let conclusion = {
        let search = &mut search.part(share);
        evidence.widen(&search.examples(search.original, WIDER_SAMPLES, WIDENING_UNITS));
        evidence.consult(specification, search, CONSULTING_UNITS);
        let (audits, vocabularies, calls) = Default::default();
        let (subjects, check_units) = (&subjects, LEAST_CHECK_UNITS.max(units + units / 2));
        let evidence = &mut evidence;
        Inquiry { search, subjects, evidence, audits, check_units, vocabularies, calls }.conclude()
    };
    let rivals = |search: &mut VariationSearch, limit| {
        suggestions.or_else(|| Some(repairer?.suggest(search, limit)))
    };
    weigh(conclusion, rivals, &mut evidence, &subjects, search)
}

/// `rivals` seeks repairs of the statement below some cost, if it is one that has any.
fn weigh(
    Conclusion { suspects, edits, association }: Conclusion,
    rivals: impl FnOnce(&mut VariationSearch, f64) -> Option<Vec<Suggestion>>,
    evidence: &mut Evidence,
    subjects: &[Inspected],
    search: &mut VariationSearch,
) -> Diagnosis {
    let unmended = if association > TELLING_ASSOCIATION { BRANCH_COST } else { UNMENDED_COST };
    let of_definition = edits.first().map_or(unmended, |it| it.cost.min(unmended));
    let (failing, holding) = evidence.others();
    let unexplained = failing.saturating_sub(edits.first().map_or(0, |it| it.mended.len()));
    let gain = if unexplained > holding.max(1) { GUESSING_GAIN } else { 0.0 };
    let margin = match edits.first() {
        Some(it) if it.mended.is_empty() && it.kept == 0 => LONE_MEND_MARGIN,
        Some(_) => MEND_MARGIN,
        None => MARGIN,
    };
    let limit = of_definition + margin + gain;
    let suggestions = rivals(search, limit);
    let unrepaired = if suggestions.is_some() { UNREPAIRED_COST } else { EXPECTATION_COST };
    let mut suggestions = suggestions.unwrap_or_default();
    let mut all_hide = true;
    for suggestion in &mut suggestions {
        let effects = evidence.side_effects(suggestion, subjects, search);
        suggestion.cost += effects.cost();
        all_hide &= effects.may_hide_a_fault();
    }
    suggestions.retain(|it| it.cost < limit);
    let least = suggestions.iter().map(|it| it.cost).fold(f64::MAX, f64::min);
    suggestions.sort_by_key(|it| it.cost > least + MARGIN);
    let of_statement = suggestions.iter().map(|it| it.cost).fold(unrepaired, f64::min) - gain;
    let margin = match suggestions.is_empty() {
        true => margin.min(MARGIN),
        false if all_hide && holding + failing > 0 && margin <= MARGIN => HIDING_MARGIN,
        false => margin,
    };
    // A statement whose repairs there was no time to search is not cleared by that.
    let is_weighed = !search.has_stopped() || edits.first().is_some_and(|it| !it.mended.is_empty());
    let are_cleared = of_definition > PLAUSIBLE_COST && !all_hide;
    if of_definition + margin < of_statement && !suspects.is_empty() && is_weighed {
        Diagnosis { blame: Blame::Definition, suspects, edits, suggestions: Vec::new() }
    } else if of_statement + MARGIN < of_definition && are_cleared && !suggestions.is_empty() {
        Diagnosis { suggestions, ..Diagnosis::without_advice(Blame::Statement) }
    } else {
        Diagnosis { blame: Blame::Unclear, suspects, edits, suggestions }
    }
}

/// Whether the statement calls a function that came from a running ACL2, without its text.
fn reaches_unseen_code(search: &VariationSearch) -> bool {
    let Conjecture { world, formula, .. } = &search.original.conjecture;
    world.reachable(formula).into_iter().any(|id| search.loader.is_exported(id))
}
