//! Steers the solver towards a random assignment, so that successive instances differ widely.
//!
//! Neighbours in the order of the sweep are alike. So this draws an assignment from the seed and
//! assumes its size, shape, kinds of leaves and digits. It drops the assumptions that the solver
//! blames, the least important first, until the rest can be met. [`super::instances`] says which
//! instances are steered; the sweep passes over them later.

use fastrand::Rng;
use itertools::Itertools;

use super::heap::{HeapSlot, HeapTree, LeafKind, NodeHeap, TreeLayout};
use super::problem::{HeapProblem, stop};
use crate::budget::Stop;
use crate::relational::{Assumption, Finder, Instance, Relation, UniverseAtom};

/// After this many refusals, each further one also costs half of the wishes.
const PATIENCE: usize = 4;

pub struct Variety {
    rng: Rng,
    /// Wishes that no instance grants.
    hopeless: Vec<Assumption>,
}

impl Variety {
    pub fn new(seed: u64) -> Variety {
        Variety { rng: Rng::with_seed(seed), hopeless: Vec::new() }
    }

    /// Drops wishes until the rest can be granted, so `None` means that there is no instance.
    pub fn solve(&mut self, problem: &mut HeapProblem) -> Result<Option<Instance>, Stop> {
        let HeapProblem { heap, finder } = problem;
        let mut wishes = Wishes { heap, finder, variety: self, tiers: Default::default() }.draw();
        let mut refusals = 0;
        loop {
            if let Some(instance) = finder.solve_assuming(&wishes).map_err(stop)? {
                return Ok(Some(instance));
            }
            let blamed = finder.failed_assumptions();
            let Some(least) = wishes.iter().rposition(|wish| blamed.contains(wish)) else {
                return Ok(None);
            };
            let dropped = wishes.remove(least);
            if blamed.len() == 1 {
                self.hopeless.push(dropped);
            }
            refusals += 1;
            if refusals > PATIENCE {
                wishes.truncate(wishes.len() / 2);
            }
        }
    }
}

/// How much a wish matters, most first.
#[derive(Clone, Copy)]
enum Tier {
    Size,
    Shape,
    Kind,
    Digit,
}

struct Wishes<'a> {
    heap: &'a NodeHeap,
    finder: &'a Finder,
    variety: &'a mut Variety,
    tiers: [Vec<Assumption>; 4],
}

impl Wishes<'_> {
    fn draw(mut self) -> Vec<Assumption> {
        self.heap.trees.iter().for_each(|tree| self.tree(tree));
        let Variety { rng, hopeless } = self.variety;
        self.tiers.iter_mut().for_each(|tier| rng.shuffle(tier));
        self.tiers.into_iter().flatten().filter(|wish| !hopeless.contains(wish)).unique().collect()
    }

    fn wish(&mut self, tier: Tier, relation: &Relation, tuple: [UniverseAtom; 2], present: bool) {
        let membership = self.finder.membership(relation, &tuple);
        self.tiers[tier as usize].push(if present { membership } else { !membership });
    }

    fn tree(&mut self, tree: &HeapTree) {
        let size = self.variety.rng.usize(..=tree.conses.len());
        // The last cons in preorder has two leaves, and a cons after it would have a parent.
        match size.checked_sub(1).map(|last| &tree.conses[last]) {
            Some(last) => {
                for slot in [&last.left, &last.right] {
                    self.wish(Tier::Size, &slot.relation, [slot.owner, slot.leaf], true);
                }
            }
            None => self.wish(Tier::Size, &self.heap.root, [tree.root.owner, tree.root.leaf], true),
        }
        let branching = match tree.layout {
            TreeLayout::Tree(_) => self.variety.rng.f64(),
            _ => 0.0,
        };
        let mut pending: Vec<(&HeapSlot, usize, usize)> = vec![(&tree.root, 0, size)];
        while let Some((slot, first, size)) = pending.pop() {
            let Some(below) = size.checked_sub(1) else {
                self.wish(Tier::Shape, &slot.relation, [slot.owner, slot.leaf], true);
                self.leaf(slot.leaf);
                continue;
            };
            let (cons, rng) = (&tree.conses[first], &mut self.variety.rng);
            let left = if rng.f64() < branching { rng.usize(..=below) } else { 0 };
            self.wish(Tier::Shape, &slot.relation, [slot.owner, cons.atom], true);
            pending.push((&cons.left, first + 1, left));
            pending.push((&cons.right, first + 1 + left, below - left));
        }
    }

    fn leaf(&mut self, leaf: UniverseAtom) {
        let heap = self.heap;
        let Variety { rng, hopeless } = self.variety;
        let is_open = |atom| !hopeless.contains(&self.finder.membership(&heap.kind, &[leaf, atom]));
        // Integers and fresh symbols are many, so they weigh more than any one constant.
        let weight = |kind: &LeafKind| match kind {
            LeafKind::Constant(_) => 1,
            _ => heap.kinds.len() / 2,
        };
        let open = heap.kinds.iter().filter(|(atom, _)| is_open(*atom));
        let weighted = open.flat_map(|entry| std::iter::repeat_n(entry, weight(&entry.1)));
        let Some((atom, kind)) = rng.choice(weighted.collect_vec()) else { return };
        let (relation, bits) = heap.digits(kind);
        // Half of the numbers are short: their higher digits repeat the sign.
        let random = if rng.bool() { bits.len() } else { rng.usize(..=bits.len()) };
        let sign = *kind == LeafKind::Integer && rng.bool();
        self.wish(Tier::Kind, &heap.kind, [leaf, *atom], true);
        for (place, &bit) in bits.iter().enumerate() {
            let digit = if place < random { self.variety.rng.bool() } else { sign };
            self.wish(Tier::Digit, relation, [leaf, bit], digit);
        }
    }
}
