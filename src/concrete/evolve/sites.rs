//! The places of an input at which its shape leaves a choice.
//!
//! Two variables of one shape may be read as twins. A site then has a value in each, and an edit is
//! made in both, so that they stay alike.

use std::ops::Range;

use fastrand::Rng;
use smallvec::SmallVec;

use super::grammar::Grammar;
use crate::budget::deep;
use crate::eval::{Heap, MachineValue};
use crate::shape::ShapeId;

/// The parts that are remembered for each shape.
const SPARES: usize = 256;

const MAX_CONTEXT_STEPS: usize = 12;

/// A value in a variable, and the one at the same place in its twin. Without a twin they are the same.
pub type Pair = [MachineValue; 2];

/// Steps from a value down to one of its parts: 0 is `car`, and 1 is `cdr`.
pub type Path<'a> = &'a [u8];

pub struct Site {
    pub shape: ShapeId,
    pub values: Pair,
    /// The variable and its twin.
    pub variables: [usize; 2],
    /// The sites up to this one lie below it.
    pub end: usize,
    /// How many sites of its shape lie above it, as an index in a list does.
    pub rank: usize,
    path: Range<usize>,
}

/// In preorder.
#[derive(Default)]
pub struct Sites {
    pub all: Vec<Site>,
    /// Those whose shape holds itself.
    pub recursive: Vec<usize>,
    /// Those that hold an atom that could be another.
    pub atoms: Vec<usize>,
    /// The conses that were read.
    pub conses: usize,
    paths: Vec<u8>,
    path: Vec<u8>,
    ranks: Vec<usize>,
}

impl Site {
    pub fn has_twin(&self) -> bool {
        self.variables[0] != self.variables[1]
    }
}

impl Sites {
    /// An empty input has none.
    pub fn read(&mut self, input: &[MachineValue], as_twins: bool, grammar: &Grammar, heap: &Heap) {
        self.all.clear();
        self.recursive.clear();
        self.atoms.clear();
        self.paths.clear();
        self.ranks.resize(grammar.shapes.len(), 0);
        self.conses = 0;
        for &variables in grammar.roots(as_twins).iter().filter(|_| !input.is_empty()) {
            let shape = grammar.shapes.variables[variables[0]];
            self.add(shape, variables.map(|it| input[it]), variables, grammar, heap);
        }
    }

    pub fn path(&self, site: &Site) -> Path<'_> {
        &self.paths[site.path.clone()]
    }

    /// Requires that `inner` lies in `outer`.
    pub fn between(&self, outer: &Site, inner: &Site) -> Path<'_> {
        &self.path(inner)[outer.path.len()..]
    }

    /// One in `range` that has this shape.
    pub fn like(&self, shape: ShapeId, range: Range<usize>, rng: &mut Rng) -> Option<&Site> {
        let mut fitting = self.all[range].iter().filter(|it| it.shape == shape);
        fitting.nth(rng.usize(..fitting.clone().count().max(1)))
    }

    fn add(
        &mut self,
        shape: ShapeId,
        values: Pair,
        variables: [usize; 2],
        grammar: &Grammar,
        heap: &Heap,
    ) {
        let (rule, at) = (&grammar[shape], self.all.len());
        if rule.has_choice {
            let path = self.paths.len()..self.paths.len() + self.path.len();
            self.paths.extend_from_slice(&self.path);
            let rank = self.ranks[shape.index()];
            self.all.push(Site { shape, values, variables, end: at + 1, rank, path });
            self.recursive.extend(rule.is_recursive.then_some(at));
            self.atoms.extend((rule.has_several_atoms && !values[0].is_cons()).then_some(at));
        }
        let Some((own, other)) = heap.parts(values[0]).zip(heap.parts(values[1])) else { return };
        let Some(parts) = grammar.alternative_of(shape, own, heap) else { return };
        if values[0] != values[1] && grammar.alternative_of(shape, other, heap) != Some(parts) {
            return;
        }
        self.conses += 1;
        self.ranks[shape.index()] += 1;
        for (step, part) in [parts.0, parts.1].into_iter().enumerate() {
            self.path.push(step as u8);
            let is_deep = self.path.len().is_multiple_of(32);
            let mut add = || self.add(part, [own[step], other[step]], variables, grammar, heap);
            if is_deep {
                deep(add)
            } else {
                add()
            }
            self.path.pop();
        }
        self.ranks[shape.index()] -= 1;
        if rule.has_choice {
            self.all[at].end = self.all.len();
        }
    }
}

/// A part of an earlier input. If there is a path, it leads to a smaller part of the same shape.
pub struct Spare {
    pub values: Pair,
    pub path: SmallVec<[u8; MAX_CONTEXT_STEPS]>,
}

/// By shape, those without a path and those with one.
#[derive(Default)]
pub struct Spares(Vec<[Vec<Spare>; 2]>);

impl Spares {
    pub fn pieces(&self, shape: ShapeId) -> &[Spare] {
        &self.0[shape.index()][0]
    }

    pub fn contexts(&self, shape: ShapeId) -> &[Spare] {
        &self.0[shape.index()][1]
    }

    /// Requires that the input stays on the heap.
    pub fn learn(&mut self, sites: &Sites, grammar: &Grammar, rng: &mut Rng) {
        self.0.resize_with(grammar.shapes.len(), Default::default);
        for _ in 0..sites.all.len().min(3) {
            let at = rng.usize(..sites.all.len());
            let site = &sites.all[at];
            let inner = sites.like(site.shape, at + 1..site.end, rng);
            let path = inner.map(|it| sites.between(site, it));
            let paths = [
                site.values[0].is_cons().then_some(&[][..]),
                path.filter(|it| it.len() <= MAX_CONTEXT_STEPS),
            ];
            for (spares, path) in self.0[site.shape.index()].iter_mut().zip(paths) {
                spares.extend(path.map(|it| Spare { values: site.values, path: it.into() }));
                if spares.len() > SPARES {
                    spares.swap_remove(rng.usize(..SPARES));
                }
            }
        }
    }
}

pub fn follow(value: MachineValue, path: Path, heap: &Heap) -> Option<MachineValue> {
    path.iter().try_fold(value, |it, step| Some(heap.parts(it)?[usize::from(*step)]))
}

/// `whole` with `part` at the end of `path`. It shares all the rest.
pub fn replace(
    whole: MachineValue,
    path: Path,
    part: MachineValue,
    heap: &mut Heap,
) -> Option<MachineValue> {
    let (mut above, mut value) = (SmallVec::<[Pair; 32]>::new(), whole);
    for step in path {
        let parts = heap.parts(value)?;
        above.push(parts);
        value = parts[usize::from(*step)];
    }
    let rebuilt = above.into_iter().zip(path).rev().fold(part, |part, (mut parts, step)| {
        parts[usize::from(*step)] = part;
        heap.cons(parts[0], parts[1])
    });
    Some(rebuilt)
}
