//! In a chain or a range of `run`s, each instance extends the one before it.

use rustc_hash::FxHashMap;

use super::frame::SigFrame;
use crate::alloy::model::Model;
use crate::relational::{Instance, RelationBounds, Tuple, TupleSet, UniverseAtom};
use crate::source::{Diagnostic, Place};

/// Among the atoms of the `earlier` instance, static fields keep just the tuples that they had.
pub fn keep_fields(
    model: &Model,
    [old, new]: [&SigFrame; 2],
    earlier: &Instance,
    bounds: &mut RelationBounds,
    place: Option<Place>,
) -> Result<(), Diagnostic> {
    let universe = bounds.universe().clone();
    let by_name: FxHashMap<_, _> = universe.atoms().map(|it| (universe.name(it), it)).collect();
    let moved = |atom: UniverseAtom| by_name.get(earlier.universe().name(atom)).copied();
    let live = old.sigs.iter().skip(1).flat_map(|sig| earlier.tuples(sig).atoms());
    let live = TupleSet::of_atoms(live.filter_map(moved));
    for (at, field) in model.fields.iter().enumerate().filter(|(_, it)| !it.is_variable) {
        let Some((_, upper)) = bounds.get(&new.fields[at]).filter(|(lower, upper)| lower != upper)
        else {
            continue;
        };
        let kept = earlier.tuples(&old.fields[at]).iter();
        let kept = kept.map(|tuple| tuple.iter().copied().map(moved).collect::<Option<Tuple>>());
        let kept = kept.collect::<Option<Vec<_>>>().map(|it| TupleSet::of_tuples(field.arity, it));
        let Some(kept) = kept.filter(|kept| kept.is_subset(upper)) else {
            let cause =
                format!("this scope has no room for the `{}` of the instance before", field.name);
            return Err(Diagnostic::new(cause, place));
        };
        let fresh = upper.iter().filter(|tuple| !tuple.iter().all(|atom| live.contains(&[*atom])));
        let upper = TupleSet::of_tuples(field.arity, fresh).union(&kept);
        bounds.bound(&new.fields[at], kept, upper);
    }
    Ok(())
}
