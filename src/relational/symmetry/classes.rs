//! Partitions the universe: two atoms are alike if exchanging them keeps every bound.

use itertools::Itertools;

use super::{AtomClass, swapped};
use crate::budget::Meter;
use crate::relational::matrix::{Packing, TupleKey};
use crate::relational::{FinderError, RelationBounds, UniverseAtom};

pub fn detect(bounds: &RelationBounds, meter: &Meter) -> Result<Vec<AtomClass>, FinderError> {
    let universe = bounds.universe();
    let packing = Packing::of(universe);
    let mut sets: Vec<(usize, Vec<TupleKey>)> = Vec::new();
    for (relation, lower, upper) in bounds.iter() {
        packing.admit(relation.arity(), universe)?;
        for tuples in [lower, upper] {
            let keys = tuples.iter().map(|tuple| packing.pack(tuple.iter().copied()));
            sets.push((tuples.arity(), keys.collect()));
        }
    }
    sets.sort_unstable();
    sets.dedup();

    // For each atom, the sets and tuples that it occurs in, once for each occurrence.
    let mut places: Vec<Vec<(usize, TupleKey)>> = vec![Vec::new(); universe.size()];
    for (set, (arity, keys)) in sets.iter().enumerate() {
        for &key in keys {
            packing.unpack(key, *arity).for_each(|atom| places[atom.index()].push((set, key)));
        }
        meter.spend(keys.len() as u64 / 4)?;
    }
    // If both occur equally often, mapping the tuples of one into the bounds maps the other's too.
    let alike = |a: UniverseAtom, b: UniverseAtom| {
        places[a.index()].len() == places[b.index()].len()
            && places[a.index()].iter().all(|&(set, key)| {
                let (arity, keys) = &sets[set];
                let image = packing.pack(swapped(packing.unpack(key, *arity), [a, b]));
                keys.binary_search(&image).is_ok()
            })
    };

    let mut classes: Vec<AtomClass> = Vec::new();
    for atom in universe.atoms().filter(|&atom| universe.value(atom).is_none()) {
        meter.spend(1 + classes.len() as u64 / 8)?;
        match classes.iter_mut().rev().find(|class| alike(atom, class[0])) {
            Some(class) => class.push(atom),
            None => classes.push(vec![atom]),
        }
    }
    Ok(classes.into_iter().filter(|class| class.len() > 1).collect_vec())
}
