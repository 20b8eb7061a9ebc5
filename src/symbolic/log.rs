//! Reads a register file or a memory from the log of its writes, latest first.
//!
//! A write at a symbolic address changes every element of a list. Read from the log, it costs one
//! comparison, and an element that nobody reads costs nothing.

use super::call::CallSite;
use super::executor::Executor;
use super::laws::Accessors;
use super::node::{Alternatives, GraphNode, NodeArguments, NodeId};
use crate::budget::Stop;
use crate::circuit::Bit;
use crate::logic::{FunctionId, Primitive};

/// How far down nested choices are searched for a write.
const MAX_CHOICE_DEPTH: u32 = 4;

impl Executor<'_> {
    /// `None` if the store is not known to be the result of a write.
    pub fn read_log(
        &mut self,
        reader: FunctionId,
        law: Accessors,
        arguments: &NodeArguments,
        site: CallSite,
    ) -> Result<Option<NodeId>, Stop> {
        let [key, store] = law.read.map(|at| arguments[at]);
        let store = self.up_to_a_write(store, law.writer)?;
        let read = |this: &mut Self, store: NodeId| {
            let mut arguments = arguments.clone();
            arguments[law.read[1]] = store;
            let call = this.graph.share(GraphNode::Call(reader, arguments));
            this.calls.place(call, site);
            call
        };
        if !self.is_written(store, law.writer, MAX_CHOICE_DEPTH) {
            return Ok(None);
        }
        Ok(Some(match self.graph.node(store).clone() {
            GraphNode::Call(_, written) => {
                self.cuts.has_guessed |= !law.is_proved;
                let [other, value, older] = law.write.map(|at| written[at]);
                let (is_same, unknown) = self.are_one_key([key, other], law)?;
                let older = read(self, older);
                let value = self.either(is_same, value, older);
                self.graph.tainted(unknown, value)
            }
            GraphNode::Choice(stores) => {
                let reads: Alternatives =
                    stores.iter().map(|it| (it.0, read(self, it.1))).collect();
                self.choice(reads)
            }
            GraphNode::Tainted(unknown, inner) => {
                let value = read(self, inner);
                self.graph.tainted(unknown, value)
            }
            _ => unreachable!("nothing else is written"),
        }))
    }

    /// Does the work that any read would, but leaves a write closed.
    fn up_to_a_write(&mut self, store: NodeId, writer: FunctionId) -> Result<NodeId, Stop> {
        let mut id = self.graph.canonical(store);
        while self.graph.is_closed(id) {
            id = match self.graph.node(id) {
                GraphNode::Call(function, _) if *function != writer => self.advance(id)?,
                GraphNode::If(_) | GraphNode::Primitive(Primitive::Car | Primitive::Cdr, _) => {
                    self.advance(id)?
                }
                _ => break,
            };
        }
        Ok(id)
    }

    fn is_written(&self, store: NodeId, writer: FunctionId, depth: u32) -> bool {
        let within = |id: &NodeId| depth > 0 && self.is_written(*id, writer, depth - 1);
        match self.graph.node(self.graph.canonical(store)) {
            GraphNode::Call(function, _) => *function == writer,
            GraphNode::Choice(stores) => stores.iter().any(|it| within(&it.1)),
            GraphNode::Tainted(_, inner) => within(inner),
            _ => false,
        }
    }

    /// Whether they are, and whether that is unknown.
    fn are_one_key(&mut self, keys: [NodeId; 2], law: Accessors) -> Result<(Bit, Bit), Stop> {
        if !law.is_proved {
            return self.equal(keys[0], keys[1]).map(|it| (it.holds, it.unknown));
        }
        let views = [self.open(keys[0])?, self.open(keys[1])?];
        let indices = views.each_ref().map(|view| {
            let number = self.number_of(view);
            self.circuit.as_integer(&number).map(|it| self.circuit.at_least(&it, 0))
        });
        let unknown = self.doubt_with(views.map(|it| it.unknown));
        let [Some(a), Some(b)] = indices else { return Ok((Bit::FALSE, Bit::TRUE)) };
        Ok((self.circuit.equal(&a, &b), unknown))
    }
}
