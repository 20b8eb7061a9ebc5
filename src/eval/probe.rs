//! Watches a run: which branches it takes, what it compares, and what its outer calls return.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::code::Address;
use super::{Heap, MachineValue, ValueView};
use crate::logic::Native;

/// Results are noted of calls at most this deep.
const MAX_RESULT_DEPTH: usize = 3;

const MAX_RESULTS: usize = 12;
const MAX_COMPARISONS: usize = 32;

/// A result is known by this many of its parts.
const PARTS_HASHED: usize = 600;

/// The machine's loop is compiled once for each observer, so `()` costs nothing.
pub trait RunObserver {
    /// Whether `len`, `member` and the like must run by their definitions.
    fn watches_walks(&self) -> bool {
        false
    }

    fn branch(&mut self, _site: usize, _taken: bool) {}
    fn comparison(&mut self, _site: usize, _a: MachineValue, _b: MachineValue) {}
    fn native(&mut self, _native: Native, _a: MachineValue, _b: MachineValue) {}
    /// `frame` starts with the arguments. A tail call has the depth of its caller.
    fn call(&mut self, _target: Address, _depth: usize, _frame: &[MachineValue], _: &Heap) {}
    fn result(&mut self, _site: Address, _depth: usize, _value: MachineValue, _: &Heap) {}
}

impl RunObserver for () {}

#[derive(Default)]
pub struct Probe {
    counts: Vec<u32>,
    /// The edges whose count is not 0.
    taken: Vec<u32>,
    /// The latest unequal operands, in a slot chosen by their site.
    comparisons: [Option<(MachineValue, MachineValue)>; MAX_COMPARISONS],
    /// The latest cons or small integer returned to each site.
    results: Vec<(Address, MachineValue)>,
}

impl RunObserver for Probe {
    fn watches_walks(&self) -> bool {
        true
    }

    #[inline]
    fn branch(&mut self, site: usize, taken: bool) {
        let edge = 2 * site + usize::from(taken);
        if edge >= self.counts.len() {
            self.counts.resize(edge + 1, 0);
        }
        if self.counts[edge] == 0 {
            self.taken.push(edge as u32);
        }
        self.counts[edge] = self.counts[edge].saturating_add(1);
    }

    #[inline]
    fn comparison(&mut self, site: usize, a: MachineValue, b: MachineValue) {
        if a != b {
            self.comparisons[site % MAX_COMPARISONS] = Some((a, b));
        }
    }

    #[inline]
    fn result(&mut self, site: Address, depth: usize, value: MachineValue, _: &Heap) {
        if depth < MAX_RESULT_DEPTH && (value.as_cons().is_some() || value.as_int().is_some()) {
            match self.results.iter().position(|(other, _)| *other == site) {
                Some(at) => self.results[at].1 = value,
                None if self.results.len() < MAX_RESULTS => self.results.push((site, value)),
                None => {}
            }
        }
    }
}

impl Probe {
    pub fn clear(&mut self) {
        self.taken.drain(..).for_each(|edge| self.counts[edge as usize] = 0);
        self.comparisons = Default::default();
        self.results.clear();
    }

    /// Each edge that was taken, and how often.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (usize, u32)> {
        self.taken.iter().map(|edge| (*edge as usize, self.counts[*edge as usize]))
    }

    pub fn comparisons(&self) -> impl Iterator<Item = (MachineValue, MachineValue)> {
        self.comparisons.iter().flatten().copied()
    }

    /// The site of each result, a hash of it, and how many parts were read for that.
    pub fn results(&self, heap: &Heap) -> impl Iterator<Item = (Address, u64, usize)> {
        self.results.iter().map(|&(site, value)| {
            let (mut hasher, mut left) = (FxHasher::default(), PARTS_HASHED);
            hash(value, heap, &mut hasher, &mut left);
            (site, hasher.finish(), PARTS_HASHED - left)
        })
    }
}

fn hash(mut value: MachineValue, heap: &Heap, hasher: &mut FxHasher, left: &mut usize) {
    while *left > 0 {
        *left -= 1;
        match value.view() {
            ValueView::Cons(cell) => {
                hasher.write_u8(1);
                hash(heap.cells[cell][0], heap, hasher, left);
                value = heap.cells[cell][1];
            }
            // A symbol's index differs from run to run, and results must not.
            ValueView::Symbol(symbol) if value != MachineValue::NIL => {
                return symbol.name().hash(hasher);
            }
            ValueView::Boxed(_) => return hasher.write_u8(2),
            _ => return value.hash(hasher),
        }
    }
}
