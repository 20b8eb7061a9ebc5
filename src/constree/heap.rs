//! The atoms, relations and bounds that hold one cons tree for each variable.
//!
//! The conses of a tree are numbered in preorder. So `left` leads to the next cons and `right` to a
//! later one, the bounds alone make the heap acyclic, and a tree is just one instance.

use itertools::{Itertools, chain, iproduct};
use num_bigint::BigInt;
use num_traits::One;

use crate::lisp::{Object, Symbol};
use crate::relational::{Relation, RelationBounds, TupleSet, Universe, UniverseAtom};
use crate::shape::{self, Alphabet, Scope};

/// Which trees a variable's bounds allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeLayout {
    /// Every tree of at most this many conses.
    Tree(usize),
    /// At most this many conses, whose `car`s are atoms.
    Spine(usize),
    /// A spine whose `car`s may also be [`NodeHeap::subtree`]. It approximates every tree.
    Outline(usize),
}

impl TreeLayout {
    pub fn conses(self) -> usize {
        let (TreeLayout::Tree(conses) | TreeLayout::Spine(conses) | TreeLayout::Outline(conses)) =
            self;
        conses
    }
}

/// What a leaf is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LeafKind {
    Constant(Object),
    /// The integer that its `value` bits spell.
    Integer,
    /// The fresh symbol that its `name` bits number.
    Fresh,
}

/// A place that holds either one of `conses` or `leaf`.
pub struct HeapSlot {
    /// The tuple `owner -> node` is in this relation.
    pub relation: Relation,
    pub owner: UniverseAtom,
    /// Indices into the tree's conses.
    pub conses: std::ops::Range<usize>,
    pub leaf: UniverseAtom,
}

pub struct HeapCons {
    pub atom: UniverseAtom,
    pub left: HeapSlot,
    pub right: HeapSlot,
}

pub struct HeapTree {
    pub layout: TreeLayout,
    pub root: HeapSlot,
    pub conses: Vec<HeapCons>,
}

impl HeapTree {
    pub fn slots(&self) -> impl Iterator<Item = &HeapSlot> {
        chain([&self.root], self.conses.iter().flat_map(|cons| [&cons.left, &cons.right]))
    }

    pub fn leaves(&self) -> impl Iterator<Item = UniverseAtom> {
        self.slots().map(|slot| slot.leaf).unique()
    }

    /// The leaves that may be a [`NodeHeap::subtree`]. The last cons would leave no room for one.
    pub fn openings(&self) -> impl Iterator<Item = UniverseAtom> {
        let count = if let TreeLayout::Outline(conses) = self.layout { conses } else { 0 };
        self.conses[..count.saturating_sub(1)].iter().map(|cons| cons.left.leaf)
    }
}

pub struct NodeHeap {
    pub root: Relation,
    pub left: Relation,
    pub right: Relation,
    pub kind: Relation,
    pub value: Relation,
    pub name: Relation,
    pub trees: Vec<HeapTree>,
    /// The kinds that any leaf may have.
    pub kinds: Vec<(UniverseAtom, LeafKind)>,
    /// The kind of a leaf that stands for some cons that the heap leaves out.
    pub subtree: UniverseAtom,
    /// The digits of two's complement, from the lowest up to the sign.
    pub value_bits: Vec<UniverseAtom>,
    pub name_bits: Vec<UniverseAtom>,
    pub fresh_symbols: Vec<Symbol>,
}

impl NodeHeap {
    pub fn new(
        universe: &mut Universe,
        layouts: &[TreeLayout],
        alphabet: &Alphabet,
        bounds: &shape::Bounds,
        scope: &Scope,
    ) -> NodeHeap {
        let fresh_symbols = alphabet.fresh_symbols().take(scope.leaves()).collect_vec();
        let mut constants = alphabet.leaves(bounds);
        constants.retain(|leaf| !scope.has_integer(leaf));
        let interchangeable = alphabet.fresh_symbols_are_interchangeable();
        if !interchangeable {
            constants.extend(fresh_symbols.iter().copied().map(Object::from));
        }
        let kinds = chain!(
            constants.into_iter().unique().map(LeafKind::Constant),
            (scope.bitwidth > 0).then_some(LeafKind::Integer),
            interchangeable.then_some(LeafKind::Fresh),
        );
        let name_width =
            if interchangeable { scope.leaves().next_power_of_two().ilog2() } else { 0 };
        let mut bits = |width: u32, signed: bool| {
            let bit = |place: u32| {
                let weight = BigInt::one() << place;
                let weight = if signed && place + 1 == width { -weight } else { weight };
                universe.add_integer(format!("Bit{place}"), weight)
            };
            (0..width).map(bit).collect_vec()
        };
        let mut heap = NodeHeap {
            root: Relation::new("root", 2),
            left: Relation::new("left", 2),
            right: Relation::new("right", 2),
            kind: Relation::new("kind", 2),
            value: Relation::new("value", 2),
            name: Relation::new("name", 2),
            trees: Vec::new(),
            value_bits: bits(scope.bitwidth, true),
            name_bits: bits(name_width, false),
            kinds: kinds.map(|kind| (universe.add("Kind"), kind)).collect(),
            subtree: universe.add("Subtree"),
            fresh_symbols,
        };
        heap.trees = layouts.iter().map(|&layout| heap.tree(universe, layout)).collect();
        heap
    }

    fn tree(&self, universe: &mut Universe, layout: TreeLayout) -> HeapTree {
        let count = layout.conses();
        let branches = matches!(layout, TreeLayout::Tree(_));
        let slot = |relation: &Relation, owner, first: usize, choices: usize, leaf| HeapSlot {
            relation: relation.clone(),
            owner,
            conses: first..(first + choices).min(count),
            leaf,
        };
        // A spine has one end, so all its `right`s share a leaf.
        let end = universe.add("Leaf");
        let root = slot(&self.root, universe.add("Variable"), 0, 1, end);
        let conses = (1..=count).map(|next| {
            let (atom, car) = (universe.add("Cons"), universe.add("Leaf"));
            let (choices, cdr) = if branches { (count, universe.add("Leaf")) } else { (1, end) };
            let left = slot(&self.left, atom, next, usize::from(branches), car);
            HeapCons { atom, left, right: slot(&self.right, atom, next, choices, cdr) }
        });
        HeapTree { layout, root, conses: conses.collect() }
    }

    pub fn relations(&self) -> [Relation; 6] {
        [&self.root, &self.left, &self.right, &self.kind, &self.value, &self.name].map(Clone::clone)
    }

    pub fn leaves(&self) -> impl Iterator<Item = UniverseAtom> {
        self.trees.iter().flat_map(HeapTree::leaves)
    }

    pub fn atom_of(&self, wanted: &LeafKind) -> Option<UniverseAtom> {
        self.kinds.iter().find(|(_, kind)| kind == wanted).map(|(atom, _)| *atom)
    }

    /// Requires one of the atoms of [`NodeHeap::kinds`].
    pub fn kind_at(&self, atom: UniverseAtom) -> &LeafKind {
        &self.kinds[atom.index() - self.kinds[0].0.index()].1
    }

    /// The relation that gives a leaf of this kind its digits, and their atoms.
    pub fn digits(&self, kind: &LeafKind) -> (&Relation, &[UniverseAtom]) {
        match kind {
            LeafKind::Constant(_) => (&self.value, &[]),
            LeafKind::Integer => (&self.value, &self.value_bits),
            LeafKind::Fresh => (&self.name, &self.name_bits),
        }
    }

    pub fn bound(&self, bounds: &mut RelationBounds) {
        for relation in [&self.root, &self.left, &self.right] {
            let mut edges = Vec::new();
            for tree in &self.trees {
                for slot in tree.slots().filter(|slot| slot.relation == *relation) {
                    let conses = tree.conses[slot.conses.clone()].iter().map(|cons| cons.atom);
                    edges.extend(conses.chain([slot.leaf]).map(|node| [slot.owner, node]));
                }
            }
            bounds.bound_above(relation, TupleSet::of_tuples(2, edges));
        }
        let from_leaves = |atoms: Vec<UniverseAtom>| {
            iproduct!(self.leaves(), atoms).map(<[UniverseAtom; 2]>::from)
        };
        let kinds = from_leaves(self.kinds.iter().map(|(atom, _)| *atom).collect());
        let subtrees =
            self.trees.iter().flat_map(HeapTree::openings).map(|leaf| [leaf, self.subtree]);
        bounds.bound_above(&self.kind, TupleSet::of_tuples(2, kinds.chain(subtrees)));
        for (relation, bits) in [(&self.value, &self.value_bits), (&self.name, &self.name_bits)] {
            bounds.bound_above(relation, TupleSet::of_tuples(2, from_leaves(bits.clone())));
        }
    }
}
