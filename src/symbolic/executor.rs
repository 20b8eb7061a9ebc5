//! Opens nodes: the one place where symbolic work is set off.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cuts;
use super::call::Calls;
use super::equal::Equality;
use super::input::SymbolicInputs;
use super::laws::Laws;
use super::node::{GraphNode, NodeGraph, NodeId, NodeState};
use super::view::NodeView;
use crate::budget::{Stop, deep};
use crate::circuit::Bit;
use crate::lisp::Object;
use crate::logic::World;
use crate::word::WordGraph;

/// What a tactic's graph may take, beside its circuit.
const GRAPH_BYTES: usize = 100 << 20;

pub struct Executor<'a> {
    pub world: Arc<World>,
    pub circuit: WordGraph,
    pub graph: NodeGraph,
    pub inputs: SymbolicInputs<'a>,
    pub calls: Calls,
    pub laws: Laws,
    pub cuts: Cuts,
    pub equalities: FxHashMap<(NodeId, NodeId), Equality>,
    pub selections: FxHashMap<NodeId, bool>,
    /// The size of the graph when work was last charged.
    pub charged: usize,
}

/// What opening a node comes to.
pub enum Opened {
    View(NodeView),
    Same(NodeId),
}

impl Executor<'_> {
    pub fn charge(&mut self, units: u64) -> Result<(), Stop> {
        if self.graph.bytes() + self.circuit.word_bytes() > GRAPH_BYTES {
            return Err(Stop::Memory);
        }
        let built = self.graph.len() - std::mem::replace(&mut self.charged, self.graph.len());
        self.circuit.charge(units + built as u64)
    }

    /// Where the arithmetic just done is unknown, given where its operands are. Requires that nothing
    /// was opened since it began.
    pub fn doubt_with(&mut self, [a, b]: [Bit; 2]) -> Bit {
        let (operands, own) = (self.circuit.or(a, b), self.circuit.take_doubt());
        self.circuit.or(operands, own)
    }

    pub fn open(&mut self, id: NodeId) -> Result<Rc<NodeView>, Stop> {
        let mut id = self.graph.canonical(id);
        loop {
            match self.graph.state(id) {
                NodeState::Open(view) => return Ok(view.clone()),
                NodeState::Busy => {
                    // The value depends on itself, which only a branch that is never taken, or a
                    // function that never returns, can bring about.
                    id = self.graph.unknown();
                }
                _ => id = self.advance(id)?,
            }
        }
    }

    /// Opens a closed node, or finds another that is the same object. Returns the one to go on with.
    pub fn advance(&mut self, id: NodeId) -> Result<NodeId, Stop> {
        self.charge(1)?;
        self.graph.set_state(id, NodeState::Busy);
        let state = match deep(|| self.step(id))? {
            Opened::View(view) => NodeState::Open(Rc::new(view)),
            Opened::Same(other) if self.graph.canonical(other) == id => {
                NodeState::Alias(self.graph.unknown())
            }
            Opened::Same(other) => NodeState::Alias(other),
        };
        self.graph.set_state(id, state);
        Ok(self.graph.canonical(id))
    }

    fn step(&mut self, id: NodeId) -> Result<Opened, Stop> {
        Ok(match self.graph.node(id).clone() {
            GraphNode::Constant(Object::Cons(pair)) => {
                let [car, cdr] =
                    [&pair.car, &pair.cdr].map(|part| self.graph.constant(part.clone()));
                Opened::View(NodeView::cons(car, cdr))
            }
            GraphNode::Constant(_) => Opened::View(NodeView::atom(Bit::TRUE, id)),
            GraphNode::Input(position) => self.unfold_input(position)?,
            GraphNode::If(parts) => Opened::Same(self.branch(parts)?),
            GraphNode::Choice(alternatives) => self.merge(&alternatives)?,
            GraphNode::Primitive(primitive, arguments) => self.apply(primitive, arguments)?,
            GraphNode::Call(function, arguments) => {
                Opened::Same(self.call(id, function, arguments)?)
            }
            GraphNode::Characters(list) => Opened::Same(self.characters(list)?),
            GraphNode::Tainted(unknown, inner) => {
                let mut view = NodeView::clone(&*self.open(inner)?);
                view.unknown = self.circuit.or(view.unknown, unknown);
                Opened::View(view)
            }
            GraphNode::Ready => unreachable!("it is made open"),
        })
    }
}
