//! Shapes: a tree grammar that holds every value that satisfies the hypotheses.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::Atoms;
use super::derive::derive;
use super::equalities::equalities;
use super::minimise::{cycles, minimise};
use crate::budget::{Meter, deep};
use crate::lisp::Object;
use crate::logic::{Conjecture, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeId(pub(super) u32);

impl ShapeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of objects. Only a variable's shape can be empty.
#[derive(Clone, Debug)]
pub struct Shape {
    pub atoms: Atoms,
    /// The shapes of `car` and `cdr`. Alternatives are inhabited, and may overlap.
    pub conses: Vec<(ShapeId, ShapeId)>,
    /// The conses of its smallest object; 0 if it is empty.
    pub min_conses: usize,
    /// Whether it reaches itself by `cdr` steps alone.
    pub is_list_like: bool,
}

/// In any assignment that satisfies all hypotheses, each variable's value is in its shape.
#[derive(Clone, Debug)]
pub struct Shapes {
    /// In the order of the conjecture's variables.
    pub variables: Vec<ShapeId>,
    /// Variables that a hypothesis equates to a term, each after those that its term needs.
    pub equalities: Vec<(usize, Term)>,
    shapes: Vec<Shape>,
    /// For each shape that reaches itself, a name for its strongly connected component.
    cycles: Vec<Option<ShapeId>>,
}

impl Shapes {
    /// Every object.
    pub const ANY: ShapeId = ShapeId(0);

    /// The work is bounded. What is left when it ends, or when `meter` stops, allows everything.
    pub fn of(conjecture: &Conjecture, meter: &Meter) -> Shapes {
        let (states, roots) = derive(conjecture, meter);
        let (shapes, variables) = minimise(states, &roots);
        Shapes { variables, equalities: equalities(conjecture), cycles: cycles(&shapes), shapes }
    }

    /// The shapes of the variables and of all their parts.
    pub fn reachable(&self) -> impl Iterator<Item = ShapeId> {
        self.below(self.variables.clone())
    }

    /// These, and the shapes of all their parts.
    pub fn below(&self, roots: impl Into<Vec<ShapeId>>) -> impl Iterator<Item = ShapeId> {
        let (mut pending, mut seen) = (roots.into(), vec![false; self.len()]);
        std::iter::from_fn(move || {
            let next = std::iter::from_fn(|| pending.pop()).find(|id| !seen[id.index()])?;
            seen[next.index()] = true;
            pending.extend(self[next].conses.iter().flat_map(|(car, cdr)| [*car, *cdr]));
            Some(next)
        })
    }

    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    pub fn contains(&self, id: ShapeId, object: &Object) -> bool {
        self.admits(id, object, &mut FxHashMap::default())
    }

    /// Remembering each cons keeps overlapping alternatives from taking exponential time.
    fn admits(
        &self,
        id: ShapeId,
        object: &Object,
        known: &mut FxHashMap<(ShapeId, *const Object), bool>,
    ) -> bool {
        let Object::Cons(pair) = object else { return self[id].atoms.contains(object) };
        let key = (id, &raw const pair.car);
        if id == Shapes::ANY {
            return true;
        }
        if let Some(&answer) = known.get(&key) {
            return answer;
        }
        let answer = self[id].conses.iter().any(|&(car, cdr)| {
            deep(|| self.admits(car, &pair.car, known) && self.admits(cdr, &pair.cdr, known))
        });
        known.insert(key, answer);
        answer
    }

    /// Whether each reaches the other by one or more `car` and `cdr` steps.
    pub fn same_cycle(&self, a: ShapeId, b: ShapeId) -> bool {
        self.cycles[a.index()].is_some() && self.cycles[a.index()] == self.cycles[b.index()]
    }
}

impl Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.index()]
    }
}
