//! Problems whose answers are known from combinatorics, and problems that must be refused.

use super::*;
use crate::budget::{Limits, Stop};

/// `size` atoms, and a relation of each of these arities that may hold any tuple.
fn unbounded<const N: usize>(size: usize, arities: [usize; N]) -> (RelationBounds, [Relation; N]) {
    let mut universe = Universe::new();
    let atoms = TupleSet::of_atoms((0..size).map(|index| universe.add(format!("a{index}"))));
    let mut bounds = RelationBounds::new(universe);
    let relations = arities.map(|arity| {
        let relation = Relation::new("r", arity);
        bounds.bound_above(&relation, (1..arity).fold(atoms.clone(), |all, _| all.product(&atoms)));
        relation
    });
    (bounds, relations)
}

fn counts(formula: &Formula, bounds: &RelationBounds) -> [usize; 2] {
    [0, 20].map(|symmetry_breaking| {
        enumerate(formula, bounds, &FinderOptions { symmetry_breaking, ..FinderOptions::default() })
            .len()
    })
}

fn finder(formula: &Formula, bounds: &RelationBounds) -> Result<Finder, FinderError> {
    Finder::new(formula, bounds, &FinderOptions::default(), &Meter::unlimited())
}

#[test]
fn a_set_is_known_by_its_size_up_to_renaming() {
    let (bounds, _) = unbounded(6, [1]);
    assert_eq!(counts(&Formula::constant(true), &bounds), [64, 7]);
}

#[test]
fn assumptions_and_requirements_steer_the_search() -> Result<(), FinderError> {
    let (bounds, [set, other]) = unbounded(3, [1, 1]);
    let options = FinderOptions { symmetry_breaking: 0, ..FinderOptions::default() };
    let mut finder = Finder::new(&set.expr().lone(), &bounds, &options, &Meter::unlimited())?;
    let [a, b] = [0, 1].map(|atom| finder.membership(&set, &[UniverseAtom(atom)]));
    let full = finder.assumption(&other.expr().equals(&Expr::univ()))?;
    assert!(finder.solve_assuming(&[a, full, b])?.is_none());
    assert_eq!(finder.failed_assumptions(), [a, b]);
    assert_eq!(finder.solve_assuming(&[!a, full])?.unwrap().tuples(&other).len(), 3);
    finder.require(&set.expr().some())?;
    for _ in 0..3 {
        let instance = finder.solve()?.unwrap();
        finder.exclude(&instance, std::slice::from_ref(&set))?;
    }
    assert!(finder.solve()?.is_none());
    Ok(())
}

#[test]
fn an_instance_shows_its_witness() -> Result<(), FinderError> {
    let (bounds, [set]) = unbounded(3, [1]);
    let x = BoundVariable::new("x");
    let formula = Formula::exists([x.one_of(&Expr::univ())], &x.expr().equals(&set.expr()));
    let instance = finder(&formula, &bounds)?.solve()?.unwrap();
    let (witness, tuples) = instance.iter().last().unwrap();
    assert_eq!((witness.name(), tuples), ("$x", instance.tuples(&set)));
    Ok(())
}

#[test]
fn atoms_can_be_the_bits_of_a_wide_integer() -> Result<(), FinderError> {
    let mut universe = Universe::new();
    let bits = TupleSet::of_atoms((0..80).map(|place| universe.add_integer("bit", 1i128 << place)));
    let (mut bounds, x) = (RelationBounds::new(universe), Relation::new("x", 1));
    bounds.bound_above(&x, bits);
    let formula = x.expr().sum().add(&IntExpr::constant(1)).equals(&IntExpr::constant(1i128 << 70));
    assert_eq!(finder(&formula, &bounds)?.solve()?.unwrap().tuples(&x).len(), 70);
    Ok(())
}

#[test]
fn a_universal_over_sets_is_refused() {
    let (bounds, [set]) = unbounded(3, [1]);
    let s = BoundVariable::new("s");
    let formula = Formula::for_all([s.declare(Multiplicity::Set, &set.expr())], &s.expr().lone());
    assert_eq!(
        finder(&formula, &bounds).err(),
        Some(FinderError::HigherOrder { variable: "s".into() })
    );
}

#[test]
fn a_huge_product_is_refused_with_its_size() {
    let (bounds, [edges]) = unbounded(100, [2]);
    let formula = edges.expr().product(&edges.expr()).some();
    let refusal = FinderError::TooLarge { arity: 4, tuples: 100_000_000 };
    assert_eq!(finder(&formula, &bounds).err(), Some(refusal));
}

#[test]
fn a_relation_without_bounds_is_refused() {
    let formula = Relation::new("stray", 1).expr().some();
    let refusal = FinderError::Unbound { name: "stray".into() };
    assert_eq!(finder(&formula, &unbounded(1, []).0).err(), Some(refusal));
}

#[test]
fn the_meter_stops_a_translation() {
    let (bounds, [edges]) = unbounded(100, [2]);
    let meter = Meter::new(Limits::of_units(50_000));
    let result =
        Finder::new(&edges.expr().closure().some(), &bounds, &FinderOptions::default(), &meter);
    assert_eq!(result.err(), Some(FinderError::Stopped(Stop::Units)));
}

#[test]
fn deep_and_heavily_shared_formulas_are_cheap() {
    let (bounds, [set]) = unbounded(2, [1]);
    let formula = (0..30_000).fold(set.expr().one(), |formula, _| formula.or(&formula).not());
    assert_eq!(counts(&formula, &bounds), [2, 1]);
}
