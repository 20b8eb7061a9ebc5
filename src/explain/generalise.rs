//! Widens a counterexample, one variable at a time, to the largest class on which tests still fail.

use std::sync::Arc;

use itertools::Itertools;

use crate::concrete::{Example, TestResult, Tester};
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Conjecture, Hints, Term};
use crate::repair::VariationSearch;
use crate::shape::Bounds;

const UNITS_EACH: u64 = 25_000;

/// Each takes searches of its own, over all the others.
const MAX_VARIABLES: usize = 32;

/// A class must be borne out by this many different values.
const LEAST_VALUES: usize = 3;

/// A description, the recognisers that hold of its members, and those that do not. Widest first.
const CLASSES: [(&str, &[&str], &[&str]); 13] = [
    ("other than nil", &[], &["NULL"]),
    ("no true list", &[], &["TRUE-LISTP"]),
    ("no natural number", &[], &["NATP"]),
    ("no integer", &[], &["INTEGERP"]),
    ("no number", &[], &["ACL2-NUMBERP"]),
    ("a cons", &["CONSP"], &[]),
    ("an atom", &[], &["CONSP"]),
    ("an atom other than nil", &[], &["CONSP", "NULL"]),
    ("an integer", &["INTEGERP"], &[]),
    ("a natural number", &["NATP"], &[]),
    ("a positive integer", &["POSP"], &[]),
    ("a negative integer", &["INTEGERP"], &["NATP"]),
    ("a symbol", &["SYMBOLP"], &[]),
];

/// The values of one variable for which the conjecture fails, of those that meet the hypotheses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FailingValues {
    Any,
    /// As in "an atom other than nil".
    Class(String),
    Only(Object),
}

/// Empty if no variable can be varied.
pub fn generalise(
    variations: &mut VariationSearch,
    values: &[Object],
    examples: &[Example],
) -> Vec<FailingValues> {
    if values.len() > MAX_VARIABLES {
        return Vec::new();
    }
    let original = &variations.original.conjecture;
    let equation = |(name, value): (&Symbol, &Object)| {
        Object::form(sym!("EQUAL"), [(*name).into(), value.as_constant_form()])
    };
    let mut conditions = original.variables.iter().zip(values).map(equation).collect_vec();
    let mut extents = values.iter().cloned().map(FailingValues::Only).collect_vec();
    for (at, name) in original.variables.iter().enumerate() {
        if variations.has_stopped() {
            break;
        }
        let others =
            examples.iter().map(|example| &example.values[at]).chain([&values[at]]).unique();
        let trials = others
            .map(|other| [&values[..at], std::slice::from_ref(other), &values[at + 1..]].concat());
        let trials = trials.collect_vec();
        for (extent, condition) in classes(*name, &values[at]) {
            let wider = [&conditions[..at], &[condition], &conditions[at + 1..]].concat();
            if always_fails(variations, &wider, values, &trials).is_some() {
                (conditions, extents[at]) = (wider, extent);
                break;
            }
        }
    }
    if extents.iter().all(|extent| matches!(extent, FailingValues::Only(_))) {
        Vec::new()
    } else {
        extents
    }
}

fn classes(name: Symbol, value: &Object) -> Vec<(FailingValues, Object)> {
    let test = |recogniser: &&str| Object::form(Symbol::acl2(recogniser), [name.into()]);
    let named = CLASSES.iter().map(|(description, holding, failing)| {
        let negated = failing.iter().map(|it| Object::form(sym!("NOT"), [test(it)]));
        (
            FailingValues::Class((*description).to_owned()),
            Object::form(sym!("AND"), holding.iter().map(test).chain(negated)),
        )
    });
    let bounded = [("at least", sym!(">=")), ("at most", sym!("<="))]
        .into_iter()
        .filter(|_| value.is_integer());
    let bounded = bounded.map(|(words, comparison)| {
        let bound = Object::form(comparison, [name.into(), value.clone()]);
        (
            FailingValues::Class(format!("an integer of {words} {value}")),
            Object::form(sym!("AND"), [test(&"INTEGERP"), bound]),
        )
    });
    [(FailingValues::Any, Object::T)].into_iter().chain(named).chain(bounded).collect()
}

/// `Some` if `values` meet the conditions, and no input was found that meets them and passes.
fn always_fails(
    variations: &mut VariationSearch,
    conditions: &[Object],
    values: &[Object],
    trials: &[Vec<Object>],
) -> Option<()> {
    let original = &variations.original.conjecture;
    let condition = variations.translate(&Object::form(sym!("AND"), conditions.to_vec()))?.formula;
    let hypotheses = Term::and([condition].into_iter().chain(original.hypotheses.clone()));
    let formula = Term::implies(hypotheses, Term::negation(original.conclusion.clone()));
    let opposite = Conjecture::new(original.world.clone(), original.package.clone(), formula);
    // The inputs that pass may be just those of the declared types, which only a guess can build.
    let guards = original.hints.iter().flat_map(|it| it.guards.clone()).collect();
    let hints = Some(Arc::new(Hints { guards, ..Hints::default() }));
    let opposite = Conjecture { variables: original.variables.clone(), hints, ..opposite };
    let mut tester = Tester::new(&opposite, &variations.meter);
    (tester.test(values) == Ok(TestResult::Holds)).then_some(())?;
    let mut borne_out = 0;
    for trial in trials {
        match tester.test(trial).ok()? {
            TestResult::Refutes => return None,
            outcome => borne_out += usize::from(outcome == TestResult::Holds),
        }
    }
    (borne_out >= LEAST_VALUES).then_some(())?;
    let findings = variations
        .search(&variations.goal_within(opposite, Bounds::none(values.len())), UNITS_EACH);
    (findings.counterexamples.is_empty() && !variations.has_stopped()).then_some(())
}
