//! The finder against brute force on random problems.

mod examples;
mod oracle;
mod random;

use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;
use crate::budget::Meter;
use oracle::PlainInterpreter;
use random::Generator;

const MODES: [IntSemantics; 3] = [
    IntSemantics::Exact,
    IntSemantics::Wrapping { bits: 3, overflow: Overflow::Allow },
    IntSemantics::Wrapping { bits: 3, overflow: Overflow::Forbid },
];

/// The values of the bound relations.
type RelationValues = Vec<TupleSet>;

fn values(instance: &Instance, bounds: &RelationBounds) -> RelationValues {
    bounds.iter().map(|(relation, ..)| instance.tuples(relation).clone()).collect()
}

fn candidates(bounds: &RelationBounds) -> impl Iterator<Item = Instance> {
    let choices = bounds.iter().map(|(_, lower, upper)| {
        let open = upper.iter().filter(|tuple| !lower.contains(tuple));
        open.powerset()
            .map(|some| TupleSet::of_tuples(lower.arity(), some).union(lower))
            .collect_vec()
    });
    choices.multi_cartesian_product().map(|values| {
        let mut instance = Instance::new(bounds.universe().clone());
        bounds.iter().zip(values).for_each(|((relation, ..), set)| instance.insert(relation, set));
        instance
    })
}

fn enumerate(
    formula: &Formula,
    bounds: &RelationBounds,
    options: &FinderOptions,
) -> Vec<RelationValues> {
    let mut finder = Finder::new(formula, bounds, options, &Meter::unlimited()).unwrap();
    let found = std::iter::from_fn(|| finder.next_instance().unwrap());
    found.map(|instance| values(&instance, bounds)).sorted().collect()
}

/// The least renaming of the three plain atoms.
fn canonical(values: &RelationValues) -> RelationValues {
    let renamings = (0..3).map(UniverseAtom).permutations(3).map(|names| {
        let rename = |atom: &UniverseAtom| *names.get(atom.index()).unwrap_or(atom);
        let renamed = |tuple: &[UniverseAtom]| tuple.iter().map(rename).collect_vec();
        values.iter().map(|set| TupleSet::of_tuples(set.arity(), set.iter().map(renamed))).collect()
    });
    renamings.min().unwrap()
}

/// Without symmetry breaking the instances are exactly the oracle's; with it, no family is lost.
fn check(formula: &Formula, bounds: &RelationBounds, integers: IntSemantics, seed: u64) {
    let holds = |instance: &Instance| {
        PlainInterpreter { instance, integers, scope: Vec::new() }.formula(formula) == Some(true)
    };
    let expected =
        candidates(bounds).filter(holds).map(|i| values(&i, bounds)).sorted().collect_vec();
    let options = FinderOptions {
        integers,
        seed: seed % 5,
        skolemise: !seed.is_multiple_of(4),
        ..FinderOptions::default()
    };
    let all =
        enumerate(formula, bounds, &FinderOptions { symmetry_breaking: 0, ..options.clone() });
    assert!(all == expected, "seed {seed}: {} of {}, {formula:?}", all.len(), expected.len());
    let leaders = enumerate(formula, bounds, &options);
    assert!(leaders.iter().all(|found| expected.binary_search(found).is_ok()), "seed {seed}");
    let families = |some: &[RelationValues]| some.iter().map(canonical).collect::<BTreeSet<_>>();
    assert!(families(&leaders) == families(&expected), "seed {seed}: {formula:?}");
}

#[test]
fn first_order_instances_agree_with_brute_force() {
    for seed in 0..450 {
        let mut random = Generator::new(seed);
        let mut formula = random.formula(3).and(&random.formula(2));
        if seed % 7 == 0 {
            formula = formula.and(&random.relation(2).expr().at_most(seed as usize % 4));
        }
        check(&formula, &random.bounds, MODES[seed as usize % 3], seed);
    }
}

#[test]
fn higher_order_instances_agree_with_brute_force() {
    for seed in 0..100 {
        let mut random = Generator::new(seed);
        let formula = random.higher_order().and(&random.formula(1));
        check(&formula, &random.bounds, MODES[seed as usize % 2], seed);
    }
}

#[test]
fn the_evaluator_agrees_with_the_oracle() -> Result<(), FinderError> {
    for seed in 0..3000 {
        let mut random = Generator::new(seed);
        let (formula, expr, int) = (random.formula(3), random.expr(2, 3), random.int(2));
        let integers = MODES[seed as usize % 3];
        let instance = &candidates(&random.bounds).take(1 + seed as usize % 256).last().unwrap();
        let oracle = PlainInterpreter { instance, integers, scope: Vec::new() };
        let mut evaluator = InstanceEvaluator::new(instance, integers, &Meter::unlimited())?;
        assert_eq!(evaluator.holds(&formula)?, oracle.formula(&formula) == Some(true), "{seed}");
        if let Some(tuples) = oracle.expr(&expr) {
            assert_eq!(evaluator.tuples(&expr)?, tuples, "seed {seed}");
        }
        if let Some(value) = oracle.int(&int) {
            assert_eq!(evaluator.integer(&int)?, value.into(), "seed {seed}");
        }
    }
    Ok(())
}
