//! Spends symmetries on tighter bounds for relations that must be acyclic or total orders.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Class;
use crate::relational::ast::{FormulaKind, Predicate};
use crate::relational::{Bounds, Formula, Relation, TupleSet};

/// Tightens `bounds` by the predicates among the conjuncts of `formula`, and removes the classes
/// that this uses up. The new bounds single out no atom of any other class.
pub fn tighten(formula: &Formula, bounds: &mut Bounds, classes: &mut Vec<Class>) {
    // Total orders come first, since they gain more from a class.
    let is_acyclic = |predicate: &&Predicate| matches!(predicate, Predicate::Acyclic(_));
    for predicate in conjoined_predicates(formula).into_iter().sorted_by_key(is_acyclic) {
        match predicate {
            Predicate::Acyclic(relation) => point_forwards(relation, bounds, classes),
            Predicate::TotalOrder { next, set, first, last } => {
                fix_order(set, [next, first, last], bounds, classes)
            }
        };
    }
}

fn conjoined_predicates(formula: &Formula) -> Vec<&Predicate> {
    let (mut pending, mut seen, mut found) = (vec![formula], FxHashSet::default(), Vec::new());
    while let Some(formula) = pending.pop() {
        match formula.node().kind() {
            FormulaKind::And(parts) if seen.insert(std::rc::Rc::as_ptr(formula.node())) => {
                pending.extend(parts.iter().rev());
            }
            FormulaKind::Predicate(predicate, _) => found.push(predicate),
            _ => {}
        }
    }
    found
}

/// Any total order of a whole class is a renaming of the order of its atoms.
fn fix_order(
    set: &Relation,
    parts: [&Relation; 3],
    bounds: &mut Bounds,
    classes: &mut Vec<Class>,
) -> Option<()> {
    let (members, _) = bounds.get(set).filter(|(lower, upper)| lower.len() == upper.len())?;
    let place = classes.iter().position(|class| members.atoms().eq(class.iter().copied()))?;
    let class = &classes[place];
    let values = [
        TupleSet::of_tuples(2, class.windows(2)),
        TupleSet::of_atoms(class.first().copied()),
        TupleSet::of_atoms(class.last().copied()),
    ];
    for (relation, value) in parts.iter().zip(&values) {
        bounds
            .get(relation)
            .filter(|(lower, upper)| lower.is_subset(value) && value.is_subset(upper))?;
    }
    for (relation, value) in parts.into_iter().zip(values) {
        bounds.bound_exactly(relation, value);
    }
    classes.remove(place);
    Some(())
}

/// Renaming each class in topological order makes the edges inside it point forwards.
fn point_forwards(
    relation: &Relation,
    bounds: &mut Bounds,
    classes: &mut Vec<Class>,
) -> Option<()> {
    let (lower, upper) = bounds.get(relation)?;
    let (used, unused): (Vec<Class>, Vec<Class>) =
        classes.iter().cloned().partition(|class| upper.contains(&class[..2]));
    let pairs = used.iter().flat_map(|class| class.iter().cartesian_product(class));
    let backwards = pairs.filter(|(from, to)| from >= to).map(|(&from, &to)| [from, to]);
    let upper = upper.difference(&TupleSet::of_tuples(2, backwards));
    let lower = lower.is_subset(&upper).then(|| lower.clone())?;
    bounds.bound(relation, lower, upper);
    *classes = unused;
    Some(())
}
