//! The relational problem for a conjecture's hypotheses, under the tightest bounds that can be had.
//!
//! The engine first solves for *outlines*: lists in which an element that is a cons is unknown. If
//! there is none, the scope is empty. If no outline of a variable has such an element, its bounds
//! become a spine, whose size is linear in the scope rather than quadratic. If none is a cons, it
//! becomes one leaf.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::heap::{HeapTree, NodeHeap, TreeLayout};
use super::structure::Structure;
use super::translate::{HeapTranslator, MOST_FORMULAS, UNITS_PER_FORMULA};
use super::value::{ValueTable, holds};
use crate::budget::{Meter, Stop};
use crate::circuit::Backend;
use crate::logic::{Conjecture, Term};
use crate::relational::{Finder, FinderError, FinderOptions, Formula, RelationBounds, TupleSet};
use crate::shape::{self, Alphabet, Scope};

pub struct HeapProblem {
    pub heap: NodeHeap,
    pub finder: Finder,
}

/// What a problem is made from.
pub struct HeapQuestion<'a> {
    pub conjecture: &'a Conjecture,
    pub alphabet: &'a Alphabet,
    pub bounds: &'a shape::Bounds,
    pub scope: &'a Scope,
    pub backend: Backend,
    pub meter: &'a Meter,
}

impl HeapQuestion<'_> {
    /// `None` if nothing in the scope satisfies the hypotheses.
    ///
    /// Every assignment has an outline, in which the `car`s that are conses are unknown. So what
    /// no outline of the hypotheses does, no assignment does, and the bounds can leave it out.
    pub fn problem(&self) -> Result<Option<HeapProblem>, Stop> {
        let Conjecture { hypotheses, variables, .. } = self.conjecture;
        let constrained =
            hypotheses.iter().flat_map(Term::free_variables).collect::<FxHashSet<_>>();
        let mut layouts = self.scope.conses.iter().copied().map(TreeLayout::Tree).collect_vec();
        let worth_outlining =
            |place: usize| constrained.contains(&variables[place]) && layouts[place].conses() > 1;
        if (0..layouts.len()).any(worth_outlining) {
            let outlines =
                layouts.iter().map(|tree| TreeLayout::Outline(tree.conses())).collect_vec();
            let HeapProblem { heap, mut finder } = self.translate(&outlines)?;
            if finder.solve().map_err(stop)?.is_none() {
                return Ok(None);
            }
            layouts =
                heap.trees.iter().map(|tree| tightest(&heap, tree, &mut finder)).try_collect()?;
            if layouts.iter().zip(&outlines).all(|(a, b)| *a == TreeLayout::Spine(b.conses())) {
                return Ok(Some(HeapProblem { heap, finder }));
            }
        }
        self.translate(&layouts).map(Some)
    }

    fn translate(&self, layouts: &[TreeLayout]) -> Result<HeapProblem, Stop> {
        self.afford(layouts)?;
        let mut values = ValueTable::new();
        let heap =
            NodeHeap::new(&mut values.universe, layouts, self.alphabet, self.bounds, self.scope);
        let Structure { mut facts, roots } = Structure::of(&heap, &mut values);
        let mut variables = self.conjecture.variables.iter().copied().zip(roots).collect();
        let mut translator = HeapTranslator::new(values, self.conjecture, self.scope, self.meter);
        for hypothesis in &self.conjecture.hypotheses {
            let truth = translator.truth(hypothesis, &mut variables)?;
            facts.push(translator.values.guards.formula(truth));
        }
        let ValueTable { universe, guesses: (guess, questions), .. } = translator.values;
        let mut bounds = RelationBounds::new(universe);
        heap.bound(&mut bounds);
        bounds.bound_above(&guess, TupleSet::of_atoms(questions));
        // Preorder has left no symmetry to break.
        let options = FinderOptions {
            symmetry_breaking: 0,
            backend: self.backend,
            ..FinderOptions::default()
        };
        let finder = Finder::new(&Formula::and_all(facts), &bounds, &options, self.meter);
        Ok(HeapProblem { heap, finder: finder.map_err(stop)? })
    }

    /// Pays for a heap before it is built.
    fn afford(&self, layouts: &[TreeLayout]) -> Result<(), Stop> {
        let mut leaf = self.alphabet.mentioned.len() + self.scope.bitwidth as usize + 16;
        if !self.alphabet.fresh_symbols_are_interchangeable() {
            leaf = leaf.saturating_add(self.scope.leaves());
        }
        let size = |layout: &TreeLayout| {
            let edges = if let TreeLayout::Tree(conses) = *layout { conses } else { 0 };
            layout.conses().saturating_add(1).saturating_mul(leaf.saturating_add(edges))
        };
        match layouts.iter().map(size).fold(0, usize::saturating_add) {
            size if size > MOST_FORMULAS / 4 => Err(Stop::Memory),
            size => self.meter.spend(2 * UNITS_PER_FORMULA * size as u64),
        }
    }
}

/// The smallest layout that the outlines of `tree` allow.
fn tightest(heap: &NodeHeap, tree: &HeapTree, finder: &mut Finder) -> Result<TreeLayout, Stop> {
    let mut is_possible = |formula: Formula| {
        let assumption = finder.assumption(&formula).map_err(stop)?;
        finder.solve_assuming(&[assumption]).map(|found| found.is_some()).map_err(stop)
    };
    let kind = heap.kind.expr();
    let branches = tree.openings().map(|leaf| holds(&kind, &[leaf, heap.subtree]));
    let is_atom = holds(&heap.root.expr(), &[tree.root.owner, tree.root.leaf]);
    Ok(if is_possible(Formula::or_all(branches))? {
        TreeLayout::Tree(tree.conses.len())
    } else if is_possible(is_atom.not())? {
        TreeLayout::Spine(tree.conses.len())
    } else {
        TreeLayout::Spine(0)
    })
}

/// Our problems are first order and bind every relation, so only their size can be at fault.
pub fn stop(error: FinderError) -> Stop {
    if let FinderError::Stopped(stop) = error { stop } else { Stop::Memory }
}
