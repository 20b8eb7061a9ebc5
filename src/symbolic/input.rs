//! Unfolds the variables' values from their shapes, one position at a time.
//!
//! A position stands for one place in a value, whatever the alternatives above it, so constructors
//! share their fields. The hypotheses still run, and rule out the combinations that this adds.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::InputExtent;
use super::executor::{Executor, Opened};
use super::leaf::{InputLeaf, InputLeaves};
use super::node::{Alternatives, GraphNode, NodeId};
use super::view::NodeView;
use crate::budget::{Stop, deep};
use crate::circuit::{Bit, Bus};
use crate::lisp::Object;
use crate::shape::{ShapeId, Shapes};

pub struct SymbolicInputs<'a> {
    pub shapes: &'a Shapes,
    pub extent: &'a InputExtent,
    pub leaves: InputLeaves<'a>,
    /// The variables come first.
    positions: Vec<InputPosition>,
}

#[derive(Clone)]
struct InputPosition {
    variable: usize,
    shapes: SmallVec<[ShapeId; 2]>,
    /// Whether everything above is a cons. If not, the value here is `nil`, as `car` would give.
    is_present: Bit,
    /// Whether it is reached from its variable by `cdr` alone.
    is_on_spine: bool,
    most_conses: usize,
    depth: Depth,
    atoms: Vec<(Bit, InputLeaf)>,
    /// The guard, and the positions of the `car` and the `cdr`.
    cons: Option<(Bit, [usize; 2])>,
}

/// How much more a recursive shape may repeat below a position.
#[derive(Clone, Copy)]
struct Depth {
    left: usize,
    /// What was left at the start of this list.
    at_head: usize,
    /// Whether a repetition starts here, so that ending here cuts no record in two.
    may_end: bool,
}

impl<'a> SymbolicInputs<'a> {
    pub fn new(
        shapes: &'a Shapes,
        extent: &'a InputExtent,
        leaves: InputLeaves<'a>,
    ) -> SymbolicInputs<'a> {
        let position = |(variable, shape): (usize, &ShapeId)| {
            let left = extent.depths.as_ref().map_or(usize::MAX, |depths| depths[variable]);
            InputPosition {
                variable,
                shapes: smallvec![*shape],
                is_present: Bit::TRUE,
                is_on_spine: true,
                most_conses: extent.conses[variable].unwrap_or(usize::MAX),
                depth: Depth { left, at_head: left, may_end: false },
                atoms: Vec::new(),
                cons: None,
            }
        };
        SymbolicInputs {
            shapes,
            extent,
            leaves,
            positions: shapes.variables.iter().enumerate().map(position).collect(),
        }
    }

    pub fn is_untyped(&self, position: usize) -> bool {
        self.positions[position].shapes.contains(&Shapes::ANY)
    }

    /// The depths of the `car` and the `cdr`. Lists get shorter elements the longer they are, and
    /// trees lose a level, so that a problem grows evenly.
    fn depths_below(
        &self,
        at: &InputPosition,
        pairs: &[(ShapeId, ShapeId)],
        is_ending: bool,
    ) -> [Depth; 2] {
        let Depth { left, at_head, .. } = at.depth;
        if self.extent.depths.is_none() {
            return [at.depth; 2];
        }
        let is_list = at.shapes.iter().any(|id| self.shapes[*id].is_list_like);
        let mut links = at.shapes.iter().cartesian_product(pairs);
        let car_recurs = links.any(|(own, (car, _))| self.shapes.same_cycle(*own, *car));
        let for_car = match (is_list, car_recurs) {
            _ if is_ending => 0,
            (true, true) => at_head / 3,
            (true, false) => at_head.isqrt() + 1,
            (false, true) => left.saturating_sub(1),
            (false, false) => left,
        };
        [
            Depth { left: for_car, at_head: for_car, may_end: car_recurs || is_ending },
            Depth { left: left.saturating_sub(usize::from(is_list)), at_head, may_end: is_ending },
        ]
    }
}

impl Executor<'_> {
    pub fn unfold_input(&mut self, index: usize) -> Result<Opened, Stop> {
        let (at, shapes) = (self.inputs.positions[index].clone(), self.inputs.shapes);
        let mut leaves = self.leaves_of(&at.shapes, at.variable, at.depth.left);
        self.charge(4 + 2 * leaves.len() as u64)?;
        let size = |(car, cdr): &(ShapeId, ShapeId)| {
            shapes[*car].min_conses.saturating_add(shapes[*cdr].min_conses).saturating_add(1)
        };
        let mut pairs = at.shapes.iter().flat_map(|id| &shapes[*id].conses).copied().collect_vec();
        let is_ending = at.depth.left == 0
            && (at.depth.may_end || at.shapes.iter().any(|id| shapes[*id].is_list_like));
        let least = if leaves.is_empty() { pairs.iter().map(size).min().unwrap_or(0) } else { 0 };
        let most = if is_ending { least.min(at.most_conses) } else { at.most_conses };
        self.cuts.size[at.variable] |= pairs.iter().any(|pair| size(pair) > most);
        self.cuts.opened[at.variable] += 1;
        pairs.retain(|pair| size(pair) <= most);
        let is_filled = self.inputs.extent.fills_lists && at.is_on_spine && !is_ending;
        if is_filled && !pairs.is_empty() && at.shapes.iter().any(|id| shapes[*id].is_list_like) {
            self.cuts.size[at.variable] = true;
            leaves.clear();
        }

        let mut guards = self.one_of(leaves.len() + usize::from(!pairs.is_empty()), at.is_present);
        let mut parts = None;
        if let Some(guard) = guards.pop_if(|_| !pairs.is_empty()) {
            let depths = self.inputs.depths_below(&at, &pairs, is_ending);
            let sides: [SmallVec<[ShapeId; 2]>; 2] = [
                pairs.iter().map(|p| p.0).unique().collect(),
                pairs.iter().map(|p| p.1).unique().collect(),
            ];
            let children = [0, 1].map(|side| {
                let sibling =
                    sides[1 - side].iter().map(|id| shapes[*id].min_conses).min().unwrap_or(0);
                let (shapes, depth) = (sides[side].clone(), depths[side]);
                let most_conses = (at.most_conses - 1).saturating_sub(sibling);
                self.inputs.positions.push(InputPosition {
                    shapes,
                    is_present: guard,
                    is_on_spine: at.is_on_spine && side == 1,
                    most_conses,
                    depth,
                    ..at.clone()
                });
                self.inputs.positions.len() - 1
            });
            parts = Some((guard, children.map(|child| self.graph.share(GraphNode::Input(child)))));
            self.inputs.positions[index].cons = Some((guard, children));
        }
        let atoms = guards.into_iter().zip(leaves).collect_vec();
        let is_atom = self.circuit.or_all(atoms.iter().map(|(guard, _)| *guard));
        let alternatives = atoms.iter().map(|(guard, leaf)| (*guard, self.leaf_node(leaf)));
        let alternatives: Alternatives = alternatives.chain([(!is_atom, NodeId::NIL)]).collect();
        let nil = atoms
            .iter()
            .find(|(_, leaf)| matches!(leaf, InputLeaf::Constant(atom) if atom.is_nil()));
        let truth = self.circuit.and(at.is_present, nil.map_or(Bit::TRUE, |(guard, _)| !*guard));
        self.inputs.positions[index].atoms = atoms;
        let atom = self.choice(alternatives);
        let (cons, [car, cdr]) = parts.unwrap_or((Bit::FALSE, [NodeId::NIL; 2]));
        let view = NodeView { truth, cons, car, cdr, ..NodeView::clone(&*self.open(atom)?) };
        Ok(self.folded(view))
    }

    /// Guards of which exactly one holds if `is_present`, and none otherwise. The first is the default.
    fn one_of(&mut self, count: usize, is_present: Bit) -> Vec<Bit> {
        let (mut guards, mut remaining) = (vec![Bit::FALSE; count], is_present);
        for guard in guards.iter_mut().skip(1).rev() {
            let is_chosen = self.circuit.input();
            *guard = self.circuit.and(remaining, is_chosen);
            remaining = self.circuit.and(remaining, !is_chosen);
        }
        match guards.first_mut() {
            Some(first) => *first = remaining,
            None => self.circuit.assert(!is_present),
        }
        guards
    }

    /// Asserts the limits on conses. Requires that all that will be opened has been.
    pub fn limit_conses(&mut self) {
        let extent = self.inputs.extent;
        let each = extent.conses.iter().enumerate().map(|(variable, most)| (Some(variable), *most));
        for (variable, most) in each.chain([(None, extent.total_conses)]) {
            let counted =
                self.inputs.positions.iter().filter(|at| variable.is_none_or(|v| v == at.variable));
            let guards = counted.filter_map(|at| Some(at.cons?.0)).collect_vec();
            if let Some(most) = most.filter(|most| guards.len() > *most) {
                self.cuts.size[variable.unwrap_or(0)] = true;
                let count = self.circuit.count(guards);
                let is_within = self.circuit.less_or_equal(&count, &Bus::constant(most));
                self.circuit.assert(is_within);
            }
        }
    }

    /// The value at a position in the last model. `facts` gets bits that pin it down. What was
    /// never opened plays no part, and is `nil`.
    pub fn decode(&mut self, index: usize, facts: &mut Vec<Bit>) -> Object {
        let at = &self.inputs.positions[index];
        if let Some((guard, children)) = at.cons.filter(|(guard, _)| self.circuit.value(*guard)) {
            facts.push(guard);
            let [car, cdr] = children.map(|child| deep(|| self.decode(child, facts)));
            return Object::cons(car, cdr);
        }
        let chosen = at.atoms.iter().find(|(guard, _)| self.circuit.value(*guard));
        chosen.map_or(Object::NIL, |(guard, leaf)| {
            facts.push(*guard);
            leaf.decode(&mut self.circuit, facts)
        })
    }
}
