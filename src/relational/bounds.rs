//! The tuples that each relation must and may hold.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Relation, TupleSet, Universe};

/// A lower and an upper bound for each relation, in the order in which they were first bound.
#[derive(Clone, Debug)]
pub struct RelationBounds {
    universe: Rc<Universe>,
    relations: IndexMap<Relation, (Rc<TupleSet>, Rc<TupleSet>), FxBuildHasher>,
}

impl RelationBounds {
    pub fn new(universe: impl Into<Rc<Universe>>) -> Self {
        RelationBounds { universe: universe.into(), relations: IndexMap::default() }
    }

    /// Requires that `lower` is within `upper`, and that both have the relation's arity.
    pub fn bound(&mut self, relation: &Relation, lower: TupleSet, upper: TupleSet) {
        assert!(lower.is_subset(&upper), "the bounds of {relation:?} cross");
        self.insert(relation, Rc::new(lower), Rc::new(upper));
    }

    pub fn bound_above(&mut self, relation: &Relation, upper: TupleSet) {
        self.bound(relation, TupleSet::empty(upper.arity()), upper);
    }

    pub fn bound_exactly(&mut self, relation: &Relation, tuples: TupleSet) {
        let tuples = Rc::new(tuples);
        self.insert(relation, tuples.clone(), tuples);
    }

    fn insert(&mut self, relation: &Relation, lower: Rc<TupleSet>, upper: Rc<TupleSet>) {
        assert_eq!(relation.arity(), upper.arity(), "the arity of {relation:?}");
        self.relations.insert(relation.clone(), (lower, upper));
    }

    pub fn universe(&self) -> &Rc<Universe> {
        &self.universe
    }

    /// The lower and the upper bound.
    pub fn get(&self, relation: &Relation) -> Option<(&TupleSet, &TupleSet)> {
        self.relations.get(relation).map(|(lower, upper)| (&**lower, &**upper))
    }

    /// Each relation with its lower and its upper bound.
    pub fn iter(&self) -> impl Iterator<Item = (&Relation, &TupleSet, &TupleSet)> {
        self.relations.iter().map(|(relation, (lower, upper))| (relation, &**lower, &**upper))
    }
}
