//! The facts that make each assignment just one instance of the heap, and the values of its nodes.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::guard::GuardId;
use super::heap::{HeapSlot, HeapTree, LeafKind, NodeHeap, TreeLayout};
use super::integer::{IntId, Operation};
use super::value::{Cases, GuardedValue, ValueCase, ValueTable, holds};
use crate::relational::{BoundVariable, Expr, Formula, Relation, TupleSet, UniverseAtom};

/// The heap, as the translator sees it.
pub struct Structure {
    pub facts: Vec<Formula>,
    /// The value of each variable.
    pub roots: Vec<GuardedValue>,
}

impl Structure {
    pub fn of(heap: &NodeHeap, values: &mut ValueTable) -> Structure {
        let mut builder =
            StructureBuilder { heap, values, facts: facts(heap), leaves: Default::default() };
        builder.add_leaves();
        let roots = heap.trees.iter().map(|tree| builder.tree(tree)).collect();
        Structure { facts: builder.facts, roots }
    }
}

fn set(atoms: impl IntoIterator<Item = UniverseAtom>) -> Expr {
    Expr::constant(TupleSet::of_atoms(atoms))
}

/// Each variable has a tree, its conses come first, and whatever is in no tree is blank.
fn facts(heap: &NodeHeap) -> Vec<Formula> {
    let [root, left, right, kind, value, name] = heap.relations().map(|relation| relation.expr());
    let variables = set(heap.trees.iter().map(|tree| tree.root.owner));
    let conses = set(heap.trees.iter().flat_map(|tree| &tree.conses).map(|cons| cons.atom));
    let leaves = set(heap.leaves());
    let neighbours = heap.trees.iter().flat_map(|tree| tree.conses.iter().tuple_windows());
    let previous = TupleSet::of_tuples(2, neighbours.map(|(a, b)| [b.atom, a.atom]));
    let children = left.union(&right);
    let nodes = variables.join(&root).union(&conses.join(&children));
    let owners = |relation: &Expr| relation.join(&Expr::univ());
    let of_kind = |wanted| kind.join(&set(heap.atom_of(&wanted)));
    let each = BoundVariable::new("each");
    let for_all = |domain, body: &dyn Fn(Expr) -> Formula| {
        Formula::for_all([each.one_of(domain)], &body(each.expr()))
    };
    vec![
        for_all(&variables, &|variable| variable.join(&root).one()),
        for_all(&conses, &|cons| cons.join(&left).lone().and(&cons.join(&right).lone())),
        for_all(&conses, &|cons| children.join(&cons).lone()),
        for_all(&leaves, &|leaf| leaf.join(&kind).lone()),
        left.intersection(&right).no(),
        owners(&left).equals(&nodes.intersection(&conses)),
        owners(&right).equals(&nodes.intersection(&conses)),
        owners(&kind).equals(&nodes.intersection(&leaves)),
        nodes.join(&Expr::constant(previous)).subset_of(&nodes),
        owners(&value).subset_of(&of_kind(LeafKind::Integer)),
        owners(&name).subset_of(&of_kind(LeafKind::Fresh)),
    ]
}

struct StructureBuilder<'a> {
    heap: &'a NodeHeap,
    values: &'a mut ValueTable,
    facts: Vec<Formula>,
    /// No guard of a leaf holds unless it is in a tree.
    leaves: FxHashMap<UniverseAtom, Cases>,
}

impl StructureBuilder<'_> {
    fn tuple(&mut self, relation: &Relation, from: UniverseAtom, to: UniverseAtom) -> GuardId {
        self.values.guards.add(holds(&relation.expr(), &[from, to]))
    }

    fn require(&mut self, guard: GuardId) {
        self.facts.push(self.values.guards.formula(guard));
    }

    fn add_leaves(&mut self) {
        let heap = self.heap;
        let mut names_used = self.values.integers.constant(0);
        for leaf in heap.leaves() {
            let mut cases = Cases::new();
            for (atom, kind) in &heap.kinds {
                let guard = self.tuple(&heap.kind, leaf, *atom);
                let case = match kind {
                    LeafKind::Constant(object) => self.values.case_of(object),
                    LeafKind::Integer => {
                        let half = BigInt::one() << (heap.value_bits.len() - 1);
                        ValueCase::Integer(self.numeral(&heap.value, leaf, -&half, half - 1))
                    }
                    LeafKind::Fresh => ValueCase::Fresh(self.name(leaf, guard, &mut names_used)),
                };
                cases.push((guard, case));
            }
            self.leaves.insert(leaf, cases);
        }
    }

    fn numeral(&mut self, bits: &Relation, leaf: UniverseAtom, lo: BigInt, hi: BigInt) -> IntId {
        self.values.integers.add(Expr::atom(leaf).join(&bits.expr()).sum(), lo, hi)
    }

    /// A fresh symbol is one that an earlier leaf has or else the next unused one, which leaves
    /// one assignment of all that differ by renaming.
    fn name(&mut self, leaf: UniverseAtom, is_fresh: GuardId, used: &mut IntId) -> IntId {
        let most = (BigInt::one() << self.heap.name_bits.len()) - 1;
        let name = self.numeral(&self.heap.name, leaf, BigInt::zero(), most);
        let ValueTable { guards, integers, .. } = self.values;
        let skips = integers.less(guards, *used, name);
        let is_next = integers.equal(guards, *used, name);
        let is_new = guards.and(is_fresh, is_next);
        let [zero, one] = [0, 1].map(|number| integers.constant(number));
        let step = integers.choose(guards, is_new, one, zero);
        *used = integers.apply(guards, Operation::Add, *used, step);
        self.require(!skips);
        name
    }

    /// Returns the value of the root.
    fn tree(&mut self, tree: &HeapTree) -> GuardedValue {
        let heap = self.heap;
        let mut subtrees = Vec::new();
        for leaf in tree.openings() {
            let guard = self.tuple(&heap.kind, leaf, heap.subtree);
            let case = ValueCase::Pair(self.values.unknown_value(), self.values.unknown_value());
            self.leaves.entry(leaf).or_default().push((guard, case));
            subtrees.push(guard);
        }
        if let (TreeLayout::Outline(_), Some(last)) = (tree.layout, tree.conses.last()) {
            let full = self.tuple(&heap.left, last.atom, last.left.leaf);
            let branches = self.values.guards.any(subtrees);
            let too_large = self.values.guards.and(full, branches);
            self.require(!too_large);
        }
        let mut nodes = vec![ValueCase::NIL; tree.conses.len()];
        let mut rights = vec![Vec::new(); tree.conses.len()];
        for (index, cons) in tree.conses.iter().enumerate().rev() {
            let (car, _) = self.slot(tree, &cons.left, &nodes);
            let (cdr, edges) = self.slot(tree, &cons.right, &nodes);
            (nodes[index], rights[index]) = (ValueCase::Node(car, cdr), edges);
        }
        if let TreeLayout::Tree(_) = tree.layout {
            self.forbid_crossing(&rights);
        }
        self.slot(tree, &tree.root, &nodes).0
    }

    /// The slot's value, and the guards of the conses that it may hold.
    fn slot(
        &mut self,
        tree: &HeapTree,
        slot: &HeapSlot,
        nodes: &[ValueCase],
    ) -> (GuardedValue, Vec<GuardId>) {
        let edge = |index: usize| self.tuple(&slot.relation, slot.owner, tree.conses[index].atom);
        let edges = slot.conses.clone().map(edge).collect_vec();
        let mut cases = self.leaves[&slot.leaf].clone();
        if slot.leaf == tree.root.leaf {
            let ends_here = self.tuple(&slot.relation, slot.owner, slot.leaf);
            for (guard, _) in &mut cases {
                *guard = self.values.guards.and(*guard, ends_here);
            }
        }
        let conses = edges.iter().copied().zip(nodes[slot.conses.clone()].iter().copied());
        (self.values.of_cases(conses.chain(cases)), edges)
    }

    /// While an earlier cons waits for cons `j` as its `right`, no `right` may reach past `j`. The
    /// conses in between are then exactly its `left` subtree, which is what preorder means.
    ///
    /// `rights[i][d]` says that the `right` of cons `i` is cons `i + 1 + d`.
    fn forbid_crossing(&mut self, rights: &[Vec<GuardId>]) {
        let mut awaited = vec![GuardId::FALSE; rights.len()];
        for (index, edges) in rights.iter().enumerate() {
            let mut reaches_past = GuardId::FALSE;
            for (awaited, &edge) in awaited[index + 1..].iter_mut().zip(edges).rev() {
                let crosses = self.values.guards.and(*awaited, reaches_past);
                self.require(!crosses);
                reaches_past = self.values.guards.or(reaches_past, edge);
                *awaited = self.values.guards.or(*awaited, edge);
            }
        }
    }
}
