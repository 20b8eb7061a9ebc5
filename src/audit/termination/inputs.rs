//! Small inputs to run a function on, in search of a loop.

use std::iter;

use itertools::Itertools;

use crate::lisp::{Object, number};
use crate::load::Clique;
use crate::logic::Term;

const MAX_TUPLES: usize = 400;
const MAX_CONSTANTS: usize = 8;

/// Everyday objects, then the clique's own constants and their neighbours.
pub fn pool(clique: &Clique) -> Vec<Object> {
    let [zero, one, minus_one, two] = [0, 1, -1, 2].map(Object::Int);
    let list = |items: &[i64]| Object::list(items.iter().copied().map(Object::Int));
    let half = number::reciprocal(&two);
    let everyday = [zero, minus_one.clone(), one.clone(), Object::NIL, list(&[0]), two, half];
    let terms = clique.members.iter().flat_map(|member| member.body.subterms());
    let constants = terms.filter_map(Term::as_constant).unique().take(MAX_CONSTANTS);
    let near =
        constants.flat_map(|it| [it.clone(), number::add(it, &one), number::add(it, &minus_one)]);
    let more = [list(&[1]), list(&[0, 1]), list(&[1, 0]), Object::Int(3)];
    everyday.into_iter().chain(more).chain(near).unique().collect()
}

/// Tuples from `pool`, by the sum of their indices.
pub fn tuples(pool: &[Object], arity: usize) -> Vec<Vec<Object>> {
    let mut level = vec![vec![0; arity]];
    let mut all = Vec::new();
    while !level.is_empty() && all.len() < MAX_TUPLES {
        let raised = |indices: &Vec<usize>, at: usize| {
            let mut next = indices.clone();
            next[at] += 1;
            (next[at] < pool.len()).then_some(next)
        };
        let pairs = level.iter().cartesian_product(0..arity);
        let next = pairs.filter_map(|(it, at)| raised(it, at)).unique().take(MAX_TUPLES).collect();
        all.append(&mut level);
        level = next;
    }
    all.iter().map(|indices| indices.iter().map(|at| pool[*at].clone()).collect()).collect()
}

/// `inputs`, and then with each one in turn replaced from `pool`.
pub fn around(inputs: &[Object], pool: &[Object]) -> impl Iterator<Item = Vec<Object>> {
    let changed = pool.iter().cartesian_product(0..inputs.len()).map(|(object, at)| {
        let mut inputs = inputs.to_vec();
        inputs[at] = object.clone();
        inputs
    });
    iter::once(inputs.to_vec()).chain(changed)
}
