//! Reads an instance of the heap as ACL2 objects.

use indexmap::IndexSet;
use num_bigint::BigInt;

use super::heap::{Heap, Kind, Slot, Tree};
use crate::budget::deep;
use crate::lisp::Object;
use crate::relational::{Atom, Instance, Relation};

/// The value of each variable. Fresh symbols are named in the order in which they are printed.
///
/// Requires that no leaf stands for a subtree.
pub fn decode(heap: &Heap, instance: &Instance) -> Vec<Object> {
    let mut decoder = Decoder { heap, instance, names: IndexSet::new() };
    heap.trees.iter().map(|tree| decoder.slot(tree, &tree.root)).collect()
}

struct Decoder<'a> {
    heap: &'a Heap,
    instance: &'a Instance,
    names: IndexSet<BigInt>,
}

impl Decoder<'_> {
    fn slot(&mut self, tree: &Tree, slot: &Slot) -> Object {
        let node = self.follow(&slot.relation, slot.owner);
        match tree.conses[slot.conses.clone()].iter().find(|cons| cons.atom == node) {
            Some(cons) => {
                deep(|| Object::cons(self.slot(tree, &cons.left), self.slot(tree, &cons.right)))
            }
            None => self.leaf(node),
        }
    }

    fn leaf(&mut self, leaf: Atom) -> Object {
        let heap = self.heap;
        match heap.kind_at(self.follow(&heap.kind, leaf)) {
            Kind::Constant(object) => object.clone(),
            Kind::Integer => self.numeral(&heap.value, leaf).into(),
            Kind::Fresh => {
                let name = self.numeral(&heap.name, leaf);
                heap.fresh_symbols[self.names.insert_full(name).0].into()
            }
        }
    }

    fn follow(&self, relation: &Relation, from: Atom) -> Atom {
        self.instance.tuples(relation).image(from).next().expect("a node has its fields")[0]
    }

    fn numeral(&self, bits: &Relation, leaf: Atom) -> BigInt {
        let bits = self.instance.tuples(bits).image(leaf);
        bits.filter_map(|bit| self.instance.universe().value(bit[0])).sum()
    }
}
