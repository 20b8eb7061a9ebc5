//! Structural equality of symbolic objects.

use itertools::{EitherOrBoth, Itertools};

use super::executor::Executor;
use super::node::{Alternatives, GraphNode, NodeId};
use super::view::NodeView;
use crate::budget::{Stop, deep};
use crate::circuit::Bit;
use crate::lisp::Object;

/// A truth value, which means nothing where `unknown` holds.
#[derive(Clone, Copy, Debug)]
pub struct Equality {
    pub holds: Bit,
    pub unknown: Bit,
}

impl Equality {
    fn known(holds: bool) -> Equality {
        Equality { holds: Bit::constant(holds), unknown: Bit::FALSE }
    }
}

impl Executor<'_> {
    pub fn equal(&mut self, a: NodeId, b: NodeId) -> Result<Equality, Stop> {
        let (a, b) = (self.graph.canonical(a), self.graph.canonical(b));
        if a == b || self.graph.as_constant(a).is_some() && self.graph.as_constant(b).is_some() {
            return Ok(Equality::known(a == b));
        }
        let key = (a.min(b), a.max(b));
        if let Some(known) = self.equalities.get(&key) {
            return Ok(*known);
        }
        // A cyclic object can only come from a function that never returns.
        self.equalities.insert(key, Equality { holds: Bit::FALSE, unknown: Bit::TRUE });
        let (x, y) = (self.open(a)?, self.open(b)?);
        let verdict = match self.graph.canonical(a) == self.graph.canonical(b) {
            true => Equality::known(true),
            false => deep(|| {
                match self
                    .selection(a, &x)
                    .zip(Some(b))
                    .or_else(|| self.selection(b, &y).zip(Some(a)))
                {
                    Some((alternatives, other)) => self.equal_by_cases(&alternatives, other),
                    None => self.equal_views(&x, &y),
                }
            })?,
        };
        self.equalities.insert(key, verdict);
        Ok(verdict)
    }

    /// The alternatives of an open node that only picks among untyped parts of the inputs. Such
    /// parts are mostly compared with themselves, which needs no look inside them.
    fn selection(&mut self, id: NodeId, view: &NodeView) -> Option<Alternatives> {
        match self.graph.node(self.graph.canonical(id)).clone() {
            GraphNode::Choice(alternatives) if view.cons != Bit::FALSE && self.is_selection(id) => {
                Some(alternatives)
            }
            _ => None,
        }
    }

    fn is_selection(&mut self, id: NodeId) -> bool {
        let id = self.graph.canonical(id);
        if let Some(known) = self.selections.get(&id) {
            return *known;
        }
        // A choice can lead back to itself, through a recursive call on the same arguments.
        self.selections.insert(id, false);
        let is_one = match self.graph.node(id).clone() {
            GraphNode::Constant(constant) => !constant.is_cons(),
            GraphNode::Input(position) => self.inputs.is_untyped(position),
            GraphNode::Choice(alternatives) => {
                alternatives.iter().all(|(_, id)| deep(|| self.is_selection(*id)))
            }
            _ => false,
        };
        self.selections.insert(id, is_one);
        is_one
    }

    fn equal_by_cases(
        &mut self,
        alternatives: &Alternatives,
        other: NodeId,
    ) -> Result<Equality, Stop> {
        self.charge(alternatives.len() as u64)?;
        let (mut holds, mut unknown) = (Vec::new(), Vec::new());
        for (guard, id) in alternatives {
            let case = self.equal(*id, other)?;
            holds.push(self.circuit.and(*guard, case.holds));
            unknown.push(self.circuit.and(*guard, case.unknown));
        }
        Ok(Equality { holds: self.circuit.or_all(holds), unknown: self.circuit.or_all(unknown) })
    }

    fn equal_views(&mut self, x: &NodeView, y: &NodeView) -> Result<Equality, Stop> {
        self.charge(2 + (x.atoms.len() + y.atoms.len()) as u64 / 8)?;
        let mut holds = vec![self.circuit.and(!x.truth, !y.truth)];
        let mut unknown = vec![x.unknown, y.unknown];
        for pair in x.atoms.iter().merge_join_by(&y.atoms, |a, b| a.1.cmp(&b.1)) {
            if let EitherOrBoth::Both((a, _), (b, _)) = pair {
                holds.push(self.circuit.and(*a, *b));
            }
        }
        if x.number.is_some() || y.number.is_some() {
            let both = [x, y].map(|view| self.is_of_kind(view, &view.number, Object::is_number));
            if !both.contains(&Bit::FALSE) {
                let (a, b) = (self.number_of(x), self.number_of(y));
                let both = self.circuit.and(both[0], both[1]);
                match self.circuit.equal_numbers(&a, &b) {
                    Some(same) => holds.push(self.circuit.and(both, same)),
                    None => unknown.push(both),
                }
            }
        }
        if x.character.is_some() || y.character.is_some() {
            let both = [x, y].map(|view| self.is_character(view));
            let (a, b) = (self.code_of(x), self.code_of(y));
            let same = self.circuit.equal(&a, &b);
            holds.push(self.circuit.and_all([both[0], both[1], same]));
        }
        let mut parts = Vec::new();
        if x.string.is_some() || y.string.is_some() {
            let [a, b] = [x, y].map(|view| self.is_string(view));
            parts.push((self.circuit.and(a, b), vec![(self.list_of(x), self.list_of(y))]));
        }
        parts.push((self.circuit.and(x.cons, y.cons), vec![(x.car, y.car), (x.cdr, y.cdr)]));
        for (mut so_far, pairs) in parts {
            for (a, b) in pairs {
                if so_far != Bit::FALSE {
                    let part = self.equal(a, b)?;
                    unknown.push(self.circuit.and(so_far, part.unknown));
                    so_far = self.circuit.and(so_far, part.holds);
                }
            }
            holds.push(so_far);
        }
        Ok(Equality { holds: self.circuit.or_all(holds), unknown: self.circuit.or_all(unknown) })
    }
}
