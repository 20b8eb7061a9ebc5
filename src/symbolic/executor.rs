//! Opens nodes: the one place where symbolic work is set off.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cuts;
use super::call::Calls;
use super::equal::Verdict;
use super::input::Inputs;
use super::node::{Graph, Node, NodeId, State};
use super::view::View;
use crate::budget::{Stop, deep};
use crate::circuit::{Bit, Circuit};
use crate::lisp::Object;
use crate::logic::World;

/// What a tactic's graph may take, beside its circuit.
const GRAPH_BYTES: usize = 100 << 20;

pub struct Executor<'a> {
    pub world: Arc<World>,
    pub circuit: Circuit,
    pub graph: Graph,
    pub inputs: Inputs<'a>,
    pub calls: Calls,
    pub cuts: Cuts,
    pub equalities: FxHashMap<(NodeId, NodeId), Verdict>,
    pub selections: FxHashMap<NodeId, bool>,
    /// The size of the graph when work was last charged.
    pub charged: usize,
}

/// What opening a node comes to.
pub enum Step {
    View(View),
    Same(NodeId),
}

impl Executor<'_> {
    pub fn charge(&mut self, units: u64) -> Result<(), Stop> {
        if self.graph.bytes() > GRAPH_BYTES {
            return Err(Stop::Memory);
        }
        let built = self.graph.len() - std::mem::replace(&mut self.charged, self.graph.len());
        self.circuit.charge(units + built as u64)
    }

    pub fn open(&mut self, id: NodeId) -> Result<Rc<View>, Stop> {
        let mut id = self.graph.canonical(id);
        loop {
            match self.graph.state(id) {
                State::Open(view) => return Ok(view.clone()),
                State::Busy => {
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
        self.graph.set_state(id, State::Busy);
        let state = match deep(|| self.step(id))? {
            Step::View(view) => State::Open(Rc::new(view)),
            Step::Same(other) if self.graph.canonical(other) == id => {
                State::Alias(self.graph.unknown())
            }
            Step::Same(other) => State::Alias(other),
        };
        self.graph.set_state(id, state);
        Ok(self.graph.canonical(id))
    }

    fn step(&mut self, id: NodeId) -> Result<Step, Stop> {
        Ok(match self.graph.node(id).clone() {
            Node::Constant(Object::Cons(pair)) => {
                let [car, cdr] =
                    [&pair.car, &pair.cdr].map(|part| self.graph.constant(part.clone()));
                Step::View(View::cons(car, cdr))
            }
            Node::Constant(_) => Step::View(View::atom(Bit::TRUE, id)),
            Node::Input(position) => self.unfold_input(position)?,
            Node::If(parts) => Step::Same(self.branch(parts)?),
            Node::Choice(alternatives) => self.merge(&alternatives)?,
            Node::Primitive(primitive, arguments) => self.apply(primitive, arguments)?,
            Node::Call(function, arguments) => Step::Same(self.call(id, function, arguments)?),
            Node::Characters(list) => Step::Same(self.characters(list)?),
            Node::Tainted(unknown, inner) => {
                let mut view = View::clone(&*self.open(inner)?);
                view.unknown = self.circuit.or(view.unknown, unknown);
                Step::View(view)
            }
            Node::Ready => unreachable!("it is made open"),
        })
    }
}
