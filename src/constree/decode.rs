//! Reads an instance of the heap as ACL2 objects.

use indexmap::IndexSet;
use num_bigint::BigInt;

use super::heap::{HeapSlot, HeapTree, LeafKind, NodeHeap};
use crate::budget::deep;
use crate::lisp::Object;
use crate::relational::{Instance, Relation, UniverseAtom};

/// The value of each variable. Fresh symbols are named in the order in which they are printed.
///
/// Requires that no leaf stands for a subtree.
pub fn decode(heap: &NodeHeap, instance: &Instance) -> Vec<Object> {
    let mut decoder = HeapDecoder { heap, instance, names: IndexSet::new() };
    heap.trees.iter().map(|tree| decoder.slot(tree, &tree.root)).collect()
}

struct HeapDecoder<'a> {
    heap: &'a NodeHeap,
    instance: &'a Instance,
    names: IndexSet<BigInt>,
}

impl HeapDecoder<'_> {
    fn slot(&mut self, tree: &HeapTree, slot: &HeapSlot) -> Object {
        let node = self.follow(&slot.relation, slot.owner);
        match tree.conses[slot.conses.clone()].iter().find(|cons| cons.atom == node) {
            Some(cons) => {
                deep(|| Object::cons(self.slot(tree, &cons.left), self.slot(tree, &cons.right)))
            }
            None => self.leaf(node),
        }
    }

    fn leaf(&mut self, leaf: UniverseAtom) -> Object {
        let heap = self.heap;
        match heap.kind_at(self.follow(&heap.kind, leaf)) {
            LeafKind::Constant(object) => object.clone(),
            LeafKind::Integer => self.numeral(&heap.value, leaf).into(),
            LeafKind::Fresh => {
                let name = self.numeral(&heap.name, leaf);
                heap.fresh_symbols[self.names.insert_full(name).0].into()
            }
        }
    }

    fn follow(&self, relation: &Relation, from: UniverseAtom) -> UniverseAtom {
        self.instance.tuples(relation).image(from).next().expect("a node has its fields")[0]
    }

    fn numeral(&self, bits: &Relation, leaf: UniverseAtom) -> BigInt {
        let bits = self.instance.tuples(bits).image(leaf);
        bits.filter_map(|bit| self.instance.universe().value(bit[0])).sum()
    }
}
