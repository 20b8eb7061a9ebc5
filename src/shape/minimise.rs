//! Tidies a grammar: drops what is uninhabited, merges what is alike, and finds the cycles.

use std::hash::Hash;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Atoms, Shape, ShapeId};

pub struct GrammarState {
    pub atoms: Atoms,
    pub conses: Vec<(usize, usize)>,
}

impl GrammarState {
    /// Allows everything, given that state 0 does.
    pub fn any() -> GrammarState {
        GrammarState { atoms: Atoms::all(), conses: vec![(0, 0)] }
    }
}

/// The shapes that `roots` reach, and the shape of each root. State 0 stays first.
pub fn minimise(mut states: Vec<GrammarState>, roots: &[usize]) -> (Vec<Shape>, Vec<ShapeId>) {
    let sizes = smallest_sizes(&states);
    for state in &mut states {
        state.conses.retain(|&(car, cdr)| sizes[car].is_some() && sizes[cdr].is_some());
        state.atoms.constants.sort_by_cached_key(|c| (!c.is_nil(), c.as_integer(), c.to_string()));
    }
    let classes = classes(&states);
    let members = (0..states.len()).unique_by(|&state| classes[state]).collect_vec();
    let mut reached = IndexSet::<_, FxBuildHasher>::from_iter([0]);
    let roots = roots.iter().map(|&root| ShapeId(reached.insert_full(classes[root]).0 as u32));
    let roots = roots.collect();
    let mut shapes = Vec::new();
    while let Some(&class) = reached.get_index(shapes.len()) {
        let state = &states[members[class]];
        let mut id = |class| ShapeId(reached.insert_full(class).0 as u32);
        let conses = alternatives(state, &classes).into_iter();
        shapes.push(Shape {
            atoms: state.atoms.clone(),
            conses: conses.map(|(car, cdr)| (id(car), id(cdr))).collect(),
            min_conses: sizes[members[class]].unwrap_or(0),
            is_list_like: false,
        });
    }
    for i in 0..shapes.len() {
        shapes[i].is_list_like = reach(&shapes, i, |(_, cdr)| [cdr])[i];
    }
    (shapes, roots)
}

/// For each shape that reaches itself, the first shape of its strongly connected component.
pub fn cycles(shapes: &[Shape]) -> Vec<Option<ShapeId>> {
    let all = || 0..shapes.len();
    let reaches = all().map(|i| reach(shapes, i, |(car, cdr)| [car, cdr])).collect_vec();
    let first = |i: usize| all().find(|&j| reaches[i][j] && reaches[j][i]);
    all().map(|i| first(i).map(|j| ShapeId(j as u32))).collect()
}

/// Which shapes lie one or more steps from `start`.
fn reach<const N: usize>(
    shapes: &[Shape],
    start: usize,
    steps: impl Fn((ShapeId, ShapeId)) -> [ShapeId; N],
) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; shapes.len()], vec![start]);
    while let Some(next) = pending.pop() {
        let children = shapes[next].conses.iter().copied().flat_map(&steps).map(ShapeId::index);
        pending.extend(children.filter(|&child| !std::mem::replace(&mut seen[child], true)));
    }
    seen
}

/// The fewest conses of an object of each state, if it has one.
fn smallest_sizes(states: &[GrammarState]) -> Vec<Option<usize>> {
    let mut sizes = states.iter().map(|s| (!s.atoms.is_empty()).then_some(0usize)).collect_vec();
    loop {
        let before = sizes.clone();
        for (i, state) in states.iter().enumerate().rev() {
            let size = |&(car, cdr): &(usize, usize)| {
                Some(sizes[car]?.saturating_add(sizes[cdr]?).saturating_add(1))
            };
            sizes[i] = state.conses.iter().filter_map(size).chain(sizes[i]).min();
        }
        if sizes == before {
            return sizes;
        }
    }
}

/// Partition refinement. States of one class have the same objects, by induction on the object.
fn classes(states: &[GrammarState]) -> Vec<usize> {
    let mut classes = numbered(states.iter().map(|state| &state.atoms));
    loop {
        let signatures = states.iter().map(|state| alternatives(state, &classes));
        let finer = numbered(classes.iter().zip(signatures));
        if finer == classes {
            return classes;
        }
        classes = finer;
    }
}

/// As classes, without those that an alternative with "anything" (class 0) in it covers.
fn alternatives(state: &GrammarState, classes: &[usize]) -> Vec<(usize, usize)> {
    let pairs = state.conses.iter().map(|&(car, cdr)| (classes[car], classes[cdr]));
    let pairs = pairs.sorted_unstable().dedup().collect_vec();
    let is_covered = |pair: (usize, usize)| {
        let wider = [(0, 0), (pair.0, 0), (0, pair.1)];
        wider.iter().any(|wider| *wider != pair && pairs.binary_search(wider).is_ok())
    };
    pairs.iter().copied().filter(|&pair| !is_covered(pair)).collect()
}

/// Numbers equal keys alike, in the order of their first occurrence.
fn numbered<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut seen = IndexSet::<_, FxBuildHasher>::default();
    keys.map(|key| seen.insert_full(key).0).collect()
}
