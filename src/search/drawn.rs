//! The original Pythia's search: some variables come from the instances of Alloy predicates.
//!
//! It covers nothing, since a predicate may leave out inputs that satisfy the hypotheses. Nor does
//! it shrink, since a smaller input need not be an instance.

use std::iter::repeat_n;

use itertools::Itertools;

use super::{Counterexample, Engine, Findings, Goal, Options};
use crate::alloy::model::Model;
use crate::alloy::translate::{AlloyFailure, AlloySettings};
use crate::bridge::drawn::{Predicate, Stream, Surroundings};
use crate::budget::{Meter, Stop};
use crate::concrete::{TestResult, Tester, enumerate};
use crate::lisp::Object;
use crate::relational::{self, Overflow};
use crate::shape::Bounds;
use crate::source::Diagnostic;

/// How many values each of the other variables takes.
const SMALL_VALUES: usize = 256;

/// They cost far less than an instance.
const SMALL_VALUES_PER_TURN: usize = 16;

/// `predicates` has an entry for each variable. The search may end at a fault of the model.
pub fn search_drawn(
    goal: &Goal,
    model: &Model,
    predicates: &[Option<&Predicate>],
    options: &Options,
) -> (Findings, Option<Diagnostic>) {
    let meter = Meter::new(options.limits.clone());
    let mut findings = Findings { is_drawn: true, ..Findings::default() };
    let ended = test_combinations(goal, model, predicates, options.count, &meter, &mut findings);
    findings.units = meter.spent();
    match ended {
        Ok(()) => (findings, None),
        Err(AlloyFailure::Stopped(stop)) => (Findings { stop: Some(stop), ..findings }, None),
        Err(AlloyFailure::Refused(fault)) => (findings, Some(fault)),
    }
}

type Values<'a> = Box<dyn FnMut() -> Result<Option<Object>, AlloyFailure> + 'a>;

/// The variables get new values in turn, and each is tried with all that the others have had.
fn test_combinations(
    goal: &Goal,
    model: &Model,
    predicates: &[Option<&Predicate>],
    count: usize,
    meter: &Meter,
    findings: &mut Findings,
) -> Result<(), AlloyFailure> {
    let sources = predicates.iter().zip(&goal.bounds.conses);
    let mut sources = sources
        .map(|(predicate, &most)| values(goal, model, *predicate, most, meter))
        .collect_vec();
    let mut had: Vec<Vec<Object>> = vec![Vec::new(); sources.len()];
    let mut tester = Tester::new(&goal.conjecture, meter);
    let turns_of =
        |variable: usize| if predicates[variable].is_some() { 1 } else { SMALL_VALUES_PER_TURN };
    let turns =
        (0..had.len()).flat_map(|variable| repeat_n(variable, turns_of(variable))).collect_vec();
    let mut is_growing = true;
    while std::mem::take(&mut is_growing) {
        for &variable in &turns {
            let Some(new) = sources[variable]()? else { continue };
            is_growing = true;
            had[variable].push(new);
            let choices = had.iter().enumerate().map(|(other, values)| {
                values[if other == variable { values.len() - 1 } else { 0 }..].iter().cloned()
            });
            for values in choices.multi_cartesian_product() {
                meter.spend(1)?;
                if !goal.bounds.admit(&values) {
                    continue;
                }
                let outcome = tester.test(&values)?;
                findings.tally.record(outcome);
                if outcome == TestResult::Refutes {
                    findings.counterexamples.push(Counterexample::new(values, Engine::Relational));
                    if findings.counterexamples.len() >= count {
                        return Ok(());
                    }
                }
            }
        }
    }
    Ok(())
}

fn values<'a>(
    goal: &'a Goal,
    model: &'a Model,
    predicate: Option<&'a Predicate>,
    most_conses: Option<usize>,
    meter: &Meter,
) -> Values<'a> {
    let Goal { conjecture, alphabet, seed, backend, .. } = goal;
    if let Some(predicate) = predicate {
        let symmetry_breaking = relational::FinderOptions::default().symmetry_breaking;
        let settings = AlloySettings {
            overflow: Overflow::Allow,
            symmetry_breaking,
            seed: *seed,
            backend: *backend,
            recursion: None,
        };
        let surroundings = Surroundings {
            model,
            conjecture,
            alphabet,
            most_conses,
            bitwidth: goal.bitwidth(),
            settings,
        };
        let mut stream = Stream::new(predicate, surroundings, meter);
        return Box::new(move || stream.next());
    }
    let (bounds, mut small) = (Bounds { conses: vec![most_conses], ..goal.bounds }, Vec::new());
    _ = enumerate(alphabet, &bounds, &mut |value| {
        small.extend_from_slice(value);
        if small.len() < SMALL_VALUES { Ok(()) } else { Err(Stop::Satisfied) }
    });
    let mut small = small.into_iter();
    Box::new(move || Ok(small.next()))
}
