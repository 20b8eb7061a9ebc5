//! The graph of symbolic objects. Equal nodes are one node, which is what memoises calls.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::view::NodeView;
use crate::circuit::Bit;
use crate::lisp::Object;
use crate::logic::{FunctionId, Primitive};

/// Roughly what a node takes, with its entry in the table and its view.
const NODE_BYTES: usize = 280;

/// Stands for one object, which depends on the inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    pub const NIL: NodeId = NodeId(0);
    pub const T: NodeId = NodeId(1);
}

pub type NodeArguments = SmallVec<[NodeId; 4]>;

/// Guards that exclude each other, and of which one always holds.
pub type Alternatives = SmallVec<[(Bit, NodeId); 2]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GraphNode {
    Constant(Object),
    /// An index into the table of input positions.
    Input(usize),
    If([NodeId; 3]),
    Choice(Alternatives),
    /// A unary primitive has its argument twice.
    Primitive(Primitive, [NodeId; 2]),
    Call(FunctionId, NodeArguments),
    /// The list with each element that is no character replaced, as `coerce` does.
    Characters(NodeId),
    /// The node where the bit is false, and unknown elsewhere. Never shared, since two unknown
    /// objects need not be equal.
    Tainted(Bit, NodeId),
    /// Made with its view. Never shared.
    Ready,
}

#[derive(Clone, Default)]
pub enum NodeState {
    #[default]
    Closed,
    /// Being opened now; to need it again is to loop.
    Busy,
    Open(Rc<NodeView>),
    /// Known to be the same object as another node.
    Alias(NodeId),
}

struct GraphEntry {
    node: GraphNode,
    state: NodeState,
    /// Whether it depends on no input.
    is_ground: bool,
}

pub struct NodeGraph {
    entries: Vec<GraphEntry>,
    shared: FxHashMap<GraphNode, NodeId>,
}

impl NodeGraph {
    pub fn new() -> NodeGraph {
        let mut graph = NodeGraph { entries: Vec::new(), shared: FxHashMap::default() };
        graph.constant(Object::NIL);
        graph.constant(Object::T);
        graph
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn bytes(&self) -> usize {
        self.len() * NODE_BYTES
    }

    pub fn node(&self, id: NodeId) -> &GraphNode {
        &self.entries[id.0 as usize].node
    }

    pub fn state(&self, id: NodeId) -> &NodeState {
        &self.entries[id.0 as usize].state
    }

    pub fn set_state(&mut self, id: NodeId, state: NodeState) {
        self.entries[id.0 as usize].state = state;
    }

    pub fn is_closed(&self, id: NodeId) -> bool {
        matches!(self.state(id), NodeState::Closed)
    }

    pub fn is_ground(&self, id: NodeId) -> bool {
        self.entries[id.0 as usize].is_ground
    }

    /// The node at the end of the aliases.
    pub fn canonical(&self, mut id: NodeId) -> NodeId {
        while let NodeState::Alias(next) = self.state(id) {
            id = *next;
        }
        id
    }

    pub fn as_constant(&self, id: NodeId) -> Option<&Object> {
        if let GraphNode::Constant(object) = self.node(self.canonical(id)) {
            Some(object)
        } else {
            None
        }
    }

    pub fn unshared(&mut self, node: GraphNode) -> NodeId {
        let is_ground = match &node {
            GraphNode::Constant(_) => true,
            GraphNode::If(parts) => parts.iter().all(|part| self.is_ground(*part)),
            GraphNode::Primitive(_, parts) => parts.iter().all(|part| self.is_ground(*part)),
            GraphNode::Call(_, parts) => parts.iter().all(|part| self.is_ground(*part)),
            _ => false,
        };
        self.entries.push(GraphEntry { node, state: NodeState::Closed, is_ground });
        NodeId(self.len() as u32 - 1)
    }

    pub fn share(&mut self, node: GraphNode) -> NodeId {
        if let Some(id) = self.shared.get(&node) {
            return self.canonical(*id);
        }
        let id = self.unshared(node.clone());
        self.shared.insert(node, id);
        id
    }

    pub fn constant(&mut self, object: Object) -> NodeId {
        self.share(GraphNode::Constant(object))
    }

    pub fn ready(&mut self, view: NodeView) -> NodeId {
        let id = self.unshared(GraphNode::Ready);
        self.set_state(id, NodeState::Open(Rc::new(view)));
        id
    }

    pub fn tainted(&mut self, unknown: Bit, id: NodeId) -> NodeId {
        if unknown == Bit::FALSE { id } else { self.unshared(GraphNode::Tainted(unknown, id)) }
    }

    pub fn unknown(&mut self) -> NodeId {
        self.tainted(Bit::TRUE, NodeId::NIL)
    }
}
