//! Visits every instance depth first, by assumptions alone.
//!
//! A clause to block each instance would make every later solve slower. Here the instances still to
//! come are, for each open step of the path, those that take the steps before it and not that one.
//! These sets are disjoint, and the steps of an instance leave no other, so each comes just once.
//!
//! The steps are an instance's edges, kinds and digits.

use rustc_hash::FxHashSet;

use super::heap::NodeHeap;
use super::problem::{HeapProblem, stop};
use crate::budget::Stop;
use crate::relational::{Assumption, Finder, Instance};

#[derive(Default)]
pub struct Sweep {
    started: bool,
    /// What is true of the latest instance.
    path: Vec<Assumption>,
    /// The places in `path` whose opposite has not been tried, in order.
    open: Vec<usize>,
}

impl Sweep {
    pub fn next(&mut self, problem: &mut HeapProblem) -> Result<Option<Instance>, Stop> {
        loop {
            if std::mem::replace(&mut self.started, true) {
                let Some(place) = self.open.pop() else { return Ok(None) };
                self.path.truncate(place + 1);
                self.path[place] = !self.path[place];
            }
            if let Some(instance) = problem.finder.solve_assuming(&self.path).map_err(stop)? {
                let taken: FxHashSet<Assumption> = self.path.iter().copied().collect();
                let first = self.path.len();
                let steps = steps(&problem.heap, &problem.finder, &instance);
                self.path.extend(steps.into_iter().filter(|step| !taken.contains(step)));
                self.open.extend(first..self.path.len());
                return Ok(Some(instance));
            }
        }
    }

    /// Whether `instance` is still to come.
    pub fn will_reach(&self, problem: &HeapProblem, instance: &Instance) -> bool {
        let HeapProblem { heap, finder } = problem;
        let steps: FxHashSet<Assumption> = steps(heap, finder, instance).into_iter().collect();
        // A closed step may deny an edge or a kind, which an instance does by not listing it.
        let is_open = |place| self.open.binary_search(&place).is_ok();
        let departs = |&(place, &step): &(usize, &Assumption)| match is_open(place) {
            true => !steps.contains(&step),
            false => steps.contains(&!step),
        };
        self.path.iter().enumerate().find(departs).is_some_and(|(place, _)| is_open(place))
    }
}

/// Facts that hold of this instance and together of no other: its edges, kinds and digits.
fn steps(heap: &NodeHeap, finder: &Finder, instance: &Instance) -> Vec<Assumption> {
    let mut steps = Vec::new();
    for relation in [&heap.root, &heap.left, &heap.right, &heap.kind] {
        steps.extend(instance.tuples(relation).iter().map(|t| finder.membership(relation, t)));
    }
    for tuple in instance.tuples(&heap.kind).iter() {
        let (relation, bits) = heap.digits(heap.kind_at(tuple[1]));
        let ones = instance.tuples(relation);
        for digit in bits.iter().rev().map(|&bit| [tuple[0], bit]) {
            let is_one = finder.membership(relation, &digit);
            steps.push(if ones.contains(&digit) { is_one } else { !is_one });
        }
    }
    steps
}
