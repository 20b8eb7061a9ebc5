//! Branches, and the merging of their values kind by kind.

use std::rc::Rc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::executor::{Executor, Opened};
use super::node::{Alternatives, GraphNode, NodeId};
use super::view::{NodeView, guard_of};
use crate::budget::{Stop, deep};
use crate::circuit::{Bit, Circuit};
use crate::lisp::Object;
use crate::logic::Primitive;
use crate::word::WordGraph;

/// More constant numbers than this become one word.
const MAX_NUMBER_CASES: usize = 40;

/// Nested conditionals are flattened into at most about this many alternatives.
const MAX_FLATTENED: usize = 48;

type Views = SmallVec<[(Bit, Rc<NodeView>); 2]>;

/// The leaves of nested conditionals.
struct ChoiceLeaves {
    alternatives: Alternatives,
    unknown: Bit,
    /// The tests that hold on the way to the present arm.
    facts: SmallVec<[Bit; 8]>,
}

impl Executor<'_> {
    /// Flattening puts the calls of all arms side by side, where they can be merged.
    pub fn branch(&mut self, parts: [NodeId; 3]) -> Result<NodeId, Stop> {
        let mut leaves = ChoiceLeaves {
            alternatives: Alternatives::new(),
            unknown: Bit::FALSE,
            facts: SmallVec::new(),
        };
        self.collect_leaves(parts, Bit::TRUE, &mut leaves)?;
        let value = self.choice(leaves.alternatives);
        Ok(self.graph.tainted(leaves.unknown, value))
    }

    fn collect_leaves(
        &mut self,
        [test, then, otherwise]: [NodeId; 3],
        path: Bit,
        leaves: &mut ChoiceLeaves,
    ) -> Result<(), Stop> {
        let test = self.open(test)?;
        let unknown = self.circuit.and(path, test.unknown);
        leaves.unknown = self.circuit.or(leaves.unknown, unknown);
        if test.unknown == Bit::TRUE {
            leaves.alternatives.push((path, NodeId::NIL));
            return Ok(());
        }
        for (fact, arm) in [(test.truth, then), (!test.truth, otherwise)] {
            let guard = match leaves.facts.iter().find(|known| **known == fact || **known == !fact)
            {
                Some(known) if *known == fact => path,
                Some(_) => continue,
                None => self.circuit.and(path, fact),
            };
            let arm = self.graph.canonical(arm);
            match *self.graph.node(arm) {
                _ if guard == Bit::FALSE => {}
                GraphNode::If(parts)
                    if self.graph.is_closed(arm) && leaves.alternatives.len() < MAX_FLATTENED =>
                {
                    leaves.facts.push(fact);
                    deep(|| self.collect_leaves(parts, guard, leaves))?;
                    leaves.facts.pop();
                }
                _ => leaves.alternatives.push((guard, arm)),
            }
        }
        Ok(())
    }

    /// A closed node for the alternative whose guard holds.
    pub fn choice(&mut self, alternatives: Alternatives) -> NodeId {
        let alternatives =
            alternatives.into_iter().map(|(guard, id)| (guard, self.graph.canonical(id))).collect();
        let mut merged = Alternatives::new();
        for (guard, id) in by_node(&mut self.circuit, alternatives) {
            match merged.iter_mut().find(|(_, earlier)| self.are_mergeable(*earlier, id)) {
                Some(earlier) => {
                    *earlier = (
                        self.circuit.or(earlier.0, guard),
                        deep(|| self.merge_applications(guard, id, earlier.1)),
                    );
                }
                None => merged.push((guard, id)),
            }
        }
        match merged[..] {
            [] => NodeId::NIL,
            [(_, only)] => only,
            _ => self.graph.share(GraphNode::Choice(merged)),
        }
    }

    fn are_mergeable(&self, a: NodeId, b: NodeId) -> bool {
        self.graph.is_closed(a)
            && self.graph.is_closed(b)
            && match (self.graph.node(a), self.graph.node(b)) {
                (GraphNode::Call(f, xs), GraphNode::Call(g, ys)) => {
                    f == g && self.calls.should_merge((a, xs), (b, ys))
                }
                // This brings the calls in their operands together.
                (
                    GraphNode::Primitive(Primitive::Add, [_, x]),
                    GraphNode::Primitive(Primitive::Add, [_, y]),
                ) => {
                    x != y
                        && matches!(self.graph.node(*x), GraphNode::Call(..))
                        && self.are_mergeable(*x, *y)
                }
                _ => false,
            }
    }

    /// One application, to the arguments of `a` where `guard` holds and to those of `b` elsewhere.
    fn merge_applications(&mut self, guard: Bit, a: NodeId, b: NodeId) -> NodeId {
        match (self.graph.node(a).clone(), self.graph.node(b).clone()) {
            (GraphNode::Call(function, xs), GraphNode::Call(_, ys)) => {
                let arguments =
                    xs.into_iter().zip(ys).map(|(x, y)| self.either(guard, x, y)).collect();
                let merged = self.graph.share(GraphNode::Call(function, arguments));
                self.calls.inherit(merged, a);
                merged
            }
            (GraphNode::Primitive(primitive, xs), GraphNode::Primitive(_, ys)) => {
                let [x, y] = [0, 1].map(|at| self.either(guard, xs[at], ys[at]));
                self.primitive(primitive, x, y)
            }
            _ => self.either(guard, a, b),
        }
    }

    pub fn either(&mut self, guard: Bit, a: NodeId, b: NodeId) -> NodeId {
        self.choice(Alternatives::from([(guard, a), (!guard, b)]))
    }

    /// Opens a choice. Each kind's payloads merge into one, so values stay small as paths multiply.
    pub fn merge(&mut self, alternatives: &Alternatives) -> Result<Opened, Stop> {
        let views = alternatives.iter().map(|(guard, id)| Ok((*guard, self.open(*id)?)));
        let views: Views = views.collect::<Result<_, Stop>>()?;
        self.charge(views.iter().map(|(_, view)| 1 + view.atoms.len() as u64).sum())?;
        let views = self.pool_beside_words(views);
        let circuit = &mut self.circuit;
        let atoms = views
            .iter()
            .flat_map(|(guard, view)| view.atoms.iter().map(move |atom| (*guard, atom)));
        let atoms = atoms.map(|(guard, (own, atom))| (circuit.and(guard, *own), *atom)).collect();
        let mut merged = NodeView {
            unknown: select(circuit, &views, |view| view.unknown),
            truth: select(circuit, &views, |view| view.truth),
            cons: select(circuit, &views, |view| view.cons),
            atoms: by_node(circuit, atoms),
            number: payload(circuit, &views, |view| &view.number, WordGraph::ite_number),
            character: payload(circuit, &views, |view| &view.character, WordGraph::ite_word),
            ..NodeView::nil()
        };
        if merged.cons != Bit::FALSE {
            merged.car =
                self.choice(views.iter().map(|(guard, view)| (*guard, view.car)).collect());
            merged.cdr =
                self.choice(views.iter().map(|(guard, view)| (*guard, view.cdr)).collect());
        }
        let is_string = select(&mut self.circuit, &views, |view| guard_of(&view.string));
        if is_string != Bit::FALSE {
            let list = |view: &NodeView| view.string.map_or(NodeId::NIL, |(_, list)| list);
            merged.string =
                Some((is_string, self.choice(views.iter().map(|(g, v)| (*g, list(v))).collect())));
        }
        // Only now are all of its kinds known.
        if let [(_, only)] = merged.atoms[..]
            && merged.is_enumerated()
        {
            merged.atoms[0] = (merged.truth, only);
        }
        if merged.atoms.len() > MAX_NUMBER_CASES
            && self.constant_numbers(&merged) > MAX_NUMBER_CASES
        {
            self.pool_numbers(&mut merged);
        }
        Ok(self.folded(merged))
    }

    /// The constant, if the view is one.
    pub fn folded(&self, view: NodeView) -> Opened {
        match view.atoms[..] {
            _ if view.unknown != Bit::FALSE => Opened::View(view),
            _ if view.truth == Bit::FALSE => Opened::Same(NodeId::NIL),
            [(Bit::TRUE, atom)] => Opened::Same(atom),
            _ => Opened::View(view),
        }
    }

    fn is_number(&self, atom: NodeId) -> bool {
        self.graph.as_constant(atom).is_some_and(Object::is_number)
    }

    fn constant_numbers(&self, view: &NodeView) -> usize {
        view.atoms.iter().filter(|(_, atom)| self.is_number(*atom)).count()
    }

    /// Where one arm is a word, the constants of the others join it at once. Then the choice is
    /// between the very words that its test compared, as in `min`, and their ranges carry over.
    fn pool_beside_words(&mut self, mut views: Views) -> Views {
        if views.iter().any(|(_, view)| view.number.is_some()) {
            for (_, view) in &mut views {
                if self.constant_numbers(view) > 0 {
                    self.pool_numbers(Rc::make_mut(view));
                }
            }
        }
        views
    }

    fn pool_numbers(&mut self, view: &mut NodeView) {
        let guard = self.is_of_kind(view, &view.number, Object::is_number);
        let guard = if self.is_always_a_number(view) { Bit::TRUE } else { guard };
        view.number = Some((guard, self.number_of(view)));
        view.atoms.retain(|(_, atom)| !self.is_number(*atom));
    }

    pub fn is_always_a_number(&self, view: &NodeView) -> bool {
        let others = [view.cons, guard_of(&view.character), guard_of(&view.string)];
        view.truth == Bit::TRUE
            && others == [Bit::FALSE; 3]
            && self.constant_numbers(view) == view.atoms.len()
    }
}

/// The alternatives that can hold, with one for each node, by rising node.
fn by_node(circuit: &mut Circuit, mut alternatives: Alternatives) -> Alternatives {
    alternatives.retain(|(guard, _)| *guard != Bit::FALSE);
    alternatives.sort_by_key(|(_, id)| *id);
    let same = alternatives.chunk_by(|a, b| a.1 == b.1);
    same.map(|same| (circuit.or_all(same.iter().map(|(guard, _)| *guard)), same[0].1)).collect()
}

/// The bit of the view whose guard holds.
fn select(
    circuit: &mut Circuit,
    views: &[(Bit, Rc<NodeView>)],
    bit: impl Fn(&NodeView) -> Bit,
) -> Bit {
    match views {
        _ if views.iter().map(|(_, view)| bit(view)).all_equal() => bit(&views[0].1),
        [(guard, a), (_, b)] => circuit.ite(*guard, bit(a), bit(b)),
        _ => {
            let terms = views.iter().map(|(guard, view)| circuit.and(*guard, bit(view)));
            let terms: SmallVec<[Bit; 8]> = terms.collect();
            circuit.or_all(terms)
        }
    }
}

fn payload<T: Clone>(
    circuit: &mut WordGraph,
    views: &[(Bit, Rc<NodeView>)],
    kind: impl Fn(&NodeView) -> &Option<(Bit, T)>,
    ite: impl Fn(&mut WordGraph, Bit, &T, &T) -> T,
) -> Option<(Bit, T)> {
    let guard = select(circuit, views, |view| guard_of(kind(view)));
    let mut present =
        views.iter().filter_map(|(guard, view)| Some((*guard, &kind(view).as_ref()?.1)));
    let (_, first) = present.next().filter(|_| guard != Bit::FALSE)?;
    Some((
        guard,
        present.fold(first.clone(), |rest, (guard, value)| ite(circuit, guard, value, &rest)),
    ))
}
