//! The facts that make each assignment just one instance of the heap, and the values of its nodes.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::guard::Guard;
use super::heap::{Heap, Kind, Layout, Slot, Tree};
use super::integer::{Int, Operation};
use super::value::{Case, Cases, Value, Values, holds};
use crate::relational::{Atom, Expr, Formula, Relation, TupleSet, Variable};

/// The heap, as the translator sees it.
pub struct Structure {
    pub facts: Vec<Formula>,
    /// The value of each variable.
    pub roots: Vec<Value>,
}

impl Structure {
    pub fn of(heap: &Heap, values: &mut Values) -> Structure {
        let mut builder = Builder { heap, values, facts: facts(heap), leaves: Default::default() };
        builder.add_leaves();
        let roots = heap.trees.iter().map(|tree| builder.tree(tree)).collect();
        Structure { facts: builder.facts, roots }
    }
}

fn set(atoms: impl IntoIterator<Item = Atom>) -> Expr {
    Expr::constant(TupleSet::of_atoms(atoms))
}

/// Each variable has a tree, its conses come first, and whatever is in no tree is blank.
fn facts(heap: &Heap) -> Vec<Formula> {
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
    let each = Variable::new("each");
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
        owners(&value).subset_of(&of_kind(Kind::Integer)),
        owners(&name).subset_of(&of_kind(Kind::Fresh)),
    ]
}

struct Builder<'a> {
    heap: &'a Heap,
    values: &'a mut Values,
    facts: Vec<Formula>,
    /// No guard of a leaf holds unless it is in a tree.
    leaves: FxHashMap<Atom, Cases>,
}

impl Builder<'_> {
    fn tuple(&mut self, relation: &Relation, from: Atom, to: Atom) -> Guard {
        self.values.guards.add(holds(&relation.expr(), &[from, to]))
    }

    fn require(&mut self, guard: Guard) {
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
                    Kind::Constant(object) => self.values.case_of(object),
                    Kind::Integer => {
                        let half = BigInt::one() << (heap.value_bits.len() - 1);
                        Case::Integer(self.numeral(&heap.value, leaf, -&half, half - 1))
                    }
                    Kind::Fresh => Case::Fresh(self.name(leaf, guard, &mut names_used)),
                };
                cases.push((guard, case));
            }
            self.leaves.insert(leaf, cases);
        }
    }

    fn numeral(&mut self, bits: &Relation, leaf: Atom, lo: BigInt, hi: BigInt) -> Int {
        self.values.integers.add(Expr::atom(leaf).join(&bits.expr()).sum(), lo, hi)
    }

    /// A fresh symbol is one that an earlier leaf has or else the next unused one, which leaves
    /// one assignment of all that differ by renaming.
    fn name(&mut self, leaf: Atom, is_fresh: Guard, used: &mut Int) -> Int {
        let most = (BigInt::one() << self.heap.name_bits.len()) - 1;
        let name = self.numeral(&self.heap.name, leaf, BigInt::zero(), most);
        let Values { guards, integers, .. } = self.values;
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
    fn tree(&mut self, tree: &Tree) -> Value {
        let heap = self.heap;
        let mut subtrees = Vec::new();
        for leaf in tree.openings() {
            let guard = self.tuple(&heap.kind, leaf, heap.subtree);
            let case = Case::Pair(self.values.unknown_value(), self.values.unknown_value());
            self.leaves.entry(leaf).or_default().push((guard, case));
            subtrees.push(guard);
        }
        if let (Layout::Outline(_), Some(last)) = (tree.layout, tree.conses.last()) {
            let full = self.tuple(&heap.left, last.atom, last.left.leaf);
            let branches = self.values.guards.any(subtrees);
            let too_large = self.values.guards.and(full, branches);
            self.require(!too_large);
        }
        let mut nodes = vec![Case::NIL; tree.conses.len()];
        let mut rights = vec![Vec::new(); tree.conses.len()];
        for (index, cons) in tree.conses.iter().enumerate().rev() {
            let (car, _) = self.slot(tree, &cons.left, &nodes);
            let (cdr, edges) = self.slot(tree, &cons.right, &nodes);
            (nodes[index], rights[index]) = (Case::Node(car, cdr), edges);
        }
        if let Layout::Tree(_) = tree.layout {
            self.forbid_crossing(&rights);
        }
        self.slot(tree, &tree.root, &nodes).0
    }

    /// The slot's value, and the guards of the conses that it may hold.
    fn slot(&mut self, tree: &Tree, slot: &Slot, nodes: &[Case]) -> (Value, Vec<Guard>) {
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
    fn forbid_crossing(&mut self, rights: &[Vec<Guard>]) {
        let mut awaited = vec![Guard::FALSE; rights.len()];
        for (index, edges) in rights.iter().enumerate() {
            let mut reaches_past = Guard::FALSE;
            for (awaited, &edge) in awaited[index + 1..].iter_mut().zip(edges).rev() {
                let crosses = self.values.guards.and(*awaited, reaches_past);
                self.require(!crosses);
                reaches_past = self.values.guards.or(reaches_past, edge);
                *awaited = self.values.guards.or(*awaited, edge);
            }
        }
    }
}
