//! A value for each relation.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Relation, TupleSet, Universe};

/// The tuples of each bound relation, in the order of the bounds, then those of each witness.
#[derive(Clone, Debug)]
pub struct Instance {
    universe: Rc<Universe>,
    relations: IndexMap<Relation, TupleSet, FxBuildHasher>,
}

impl Instance {
    pub fn new(universe: impl Into<Rc<Universe>>) -> Self {
        Instance { universe: universe.into(), relations: IndexMap::default() }
    }

    pub fn insert(&mut self, relation: &Relation, tuples: TupleSet) {
        assert_eq!(relation.arity(), tuples.arity(), "the arity of {relation:?}");
        self.relations.insert(relation.clone(), tuples);
    }

    pub fn universe(&self) -> &Rc<Universe> {
        &self.universe
    }

    /// Requires that the relation was bound.
    pub fn tuples(&self, relation: &Relation) -> &TupleSet {
        &self.relations[relation]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Relation, &TupleSet)> {
        self.relations.iter()
    }
}
