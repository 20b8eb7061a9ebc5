//! Lists assignments of objects of every kind, smallest first.

use itertools::Itertools;

use crate::budget::{Stop, deep};
use crate::lisp::Object;
use crate::shape::{Alphabet, Bounds};

/// Enumeration ends when it would have to keep more objects than this.
const MAX_OBJECTS: usize = 200_000;

/// Visits every assignment within `bounds` by rising weight, until they grow too many to keep.
/// A cons weighs 1, and an atom more the later it comes in the alphabet.
pub fn enumerate(
    alphabet: &Alphabet,
    bounds: &Bounds,
    visit: &mut dyn FnMut(&[Object]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut atoms = atoms_by_simplicity(alphabet).filter(|atom| bounds.admit_atom(atom));
    let most_conses = bounds.conses.iter().map(|most| most.unwrap_or(usize::MAX)).max();
    let mut levels: Vec<Vec<Object>> = Vec::new();
    for weight in 0usize.. {
        let pairs = || levels.iter().zip(levels.iter().rev());
        if pairs().map(|(cars, cdrs)| cars.len() * cdrs.len()).sum::<usize>() > MAX_OBJECTS {
            break;
        }
        let conses = pairs().rev().flat_map(|(cars, cdrs)| cars.iter().cartesian_product(cdrs));
        let conses = conses.map(|(car, cdr)| Object::cons(car.clone(), cdr.clone()));
        let level = atoms.by_ref().take(1 << weight.min(6));
        levels
            .push(level.chain(conses.filter(|pair| Some(pair.conses()) <= most_conses)).collect());
        assignments(&levels, &bounds.conses, weight, &mut Vec::new(), visit)?;
        if weight > 64 || most_conses.is_none() {
            break;
        }
    }
    Ok(())
}

fn atoms_by_simplicity(alphabet: &Alphabet) -> impl Iterator<Item = Object> {
    let mut fresh = alphabet.fresh_symbols().take(4).map(Object::from);
    let first = [Object::NIL, Object::Int(0), Object::Int(1), Object::Int(-1)];
    let first = first.into_iter().chain(fresh.next());
    // One of each kind comes before a second of any.
    let samples = alphabet.kinds.iter().flat_map(|kind| kind.samples().into_iter().enumerate());
    let samples = samples.sorted_by_key(|(rank, _)| *rank).map(|(_, atom)| atom);
    let integers = (2..1000).flat_map(|n| [n, -n]).map(Object::Int);
    let others = alphabet.mentioned.iter().cloned().interleave(fresh.chain([Object::T]));
    first.chain(samples.interleave(others).interleave(integers)).unique()
}

/// Extends `chosen` in every way that weighs exactly `weight` more.
fn assignments(
    levels: &[Vec<Object>],
    most_conses: &[Option<usize>],
    weight: usize,
    chosen: &mut Vec<Object>,
    visit: &mut dyn FnMut(&[Object]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let Some((most, later)) = most_conses.split_first() else { return visit(chosen) };
    let least = if later.is_empty() { weight } else { 0 };
    for own in least..=weight {
        for object in levels[own].iter().filter(|o| most.is_none_or(|most| o.conses() <= most)) {
            chosen.push(object.clone());
            deep(|| assignments(levels, later, weight - own, chosen, visit))?;
            chosen.pop();
        }
    }
    Ok(())
}
