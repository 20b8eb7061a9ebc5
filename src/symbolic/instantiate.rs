//! Turns a term into nodes, folding what is constant and leaving calls closed.

use smallvec::SmallVec;

use super::call::{CallProgress, CallSite};
use super::executor::Executor;
use super::node::{GraphNode, NodeArguments, NodeId};
use crate::budget::deep;
use crate::eval::{apply_primitive, surcharge};
use crate::lisp::{Object, number};
use crate::logic::{Bindings, FunctionId, Primitive, Term, TermKind};

/// How a value in a function's body derives from the function's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueOrigin {
    Other,
    Argument,
    /// A `car` or `cdr` of an argument that may be a cons, or of such a part.
    Part,
    /// An argument plus a constant.
    Counter {
        is_falling: bool,
    },
}

pub type Traced = (NodeId, ValueOrigin);

impl Executor<'_> {
    pub fn instantiate(
        &mut self,
        term: &Term,
        bindings: &mut Bindings<Traced>,
        site: Option<CallSite>,
    ) -> Traced {
        deep(|| match term.kind() {
            TermKind::Var(name) => *bindings.get(*name).expect("the loader refuses free variables"),
            TermKind::Quote(object) => (self.graph.constant(object.clone()), ValueOrigin::Other),
            TermKind::If([test, then, otherwise]) => {
                let (test, _) = self.instantiate(test, bindings, site);
                if let Some(constant) = self.graph.as_constant(test) {
                    let taken = if constant.is_nil() { otherwise } else { then };
                    return self.instantiate(taken, bindings, site);
                }
                let site = self.under(test, site);
                let [then, otherwise] =
                    [then, otherwise].map(|arm| self.instantiate(arm, bindings, site));
                let origin = if then.1 == otherwise.1 { then.1 } else { ValueOrigin::Other };
                (self.conditional(test, then.0, otherwise.0), origin)
            }
            TermKind::Or([first, second]) => {
                let (first, origin) = self.instantiate(first, bindings, site);
                match self.graph.as_constant(first).map(Object::is_nil) {
                    Some(false) => (first, origin),
                    Some(true) => self.instantiate(second, bindings, site),
                    None => {
                        let (second, _) =
                            self.instantiate(second, bindings, self.under(first, site));
                        (self.conditional(first, first, second), ValueOrigin::Other)
                    }
                }
            }
            TermKind::Let(pairs, body) => {
                let bound = pairs
                    .iter()
                    .map(|(name, value)| (*name, self.instantiate(value, bindings, site)));
                let bound: SmallVec<[_; 4]> = bound.collect();
                let outer = bindings.enter(bound);
                let value = self.instantiate(body, bindings, site);
                bindings.leave(outer);
                value
            }
            TermKind::Primitive(primitive, arguments) => {
                let a = self.instantiate(&arguments[0], bindings, site);
                let b =
                    arguments.get(1).map_or(a, |second| self.instantiate(second, bindings, site));
                (self.primitive(*primitive, a.0, b.0), self.origin(*primitive, a, b))
            }
            TermKind::Call(function, arguments) => {
                let arguments = arguments.iter().map(|term| self.instantiate(term, bindings, site));
                let arguments: SmallVec<[Traced; 4]> = arguments.collect();
                self.instantiate_call(*function, &arguments, site)
            }
        })
    }

    /// A recursion that no input steers ends as it does in the evaluator, so it needs no limit.
    fn under(&self, test: NodeId, mut site: Option<CallSite>) -> Option<CallSite> {
        site.iter_mut().for_each(|it| it.is_conditional |= !self.graph.is_ground(test));
        site
    }

    fn conditional(&mut self, test: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        if then == otherwise {
            then
        } else {
            self.graph.share(GraphNode::If([test, then, otherwise]))
        }
    }

    fn origin(&self, primitive: Primitive, a: Traced, b: Traced) -> ValueOrigin {
        let is_atom = self.graph.as_constant(a.0).is_some_and(|constant| !constant.is_cons());
        match (primitive, a.1, b.1) {
            (Primitive::Car | Primitive::Cdr, ValueOrigin::Argument | ValueOrigin::Part, _)
                if !is_atom =>
            {
                ValueOrigin::Part
            }
            (Primitive::Add, ValueOrigin::Argument, _)
            | (Primitive::Add, _, ValueOrigin::Argument) => {
                let step = if a.1 == ValueOrigin::Argument { b.0 } else { a.0 };
                match self.graph.as_constant(step) {
                    Some(Object::Int(step)) => ValueOrigin::Counter { is_falling: *step < 0 },
                    _ => ValueOrigin::Other,
                }
            }
            _ => ValueOrigin::Other,
        }
    }

    fn instantiate_call(
        &mut self,
        id: FunctionId,
        arguments: &[Traced],
        site: Option<CallSite>,
    ) -> Traced {
        let world = self.world.clone();
        let function = world.function(id);
        if let Some(body) =
            function.body().filter(|_| self.calls.is_inlined(id) && !self.is_accessor(id))
        {
            let mut bindings =
                function.formals.iter().copied().zip(arguments.iter().copied()).collect();
            return self.instantiate(body, &mut bindings, site);
        }
        let mut progress = CallProgress::default();
        for (position, (argument, origin)) in arguments.iter().enumerate() {
            let is_natural = matches!(self.graph.as_constant(*argument), Some(Object::Int(0..)));
            match origin {
                ValueOrigin::Part => progress.note(position, true),
                ValueOrigin::Counter { is_falling } => {
                    progress.note(position, *is_falling && is_natural)
                }
                _ => {}
            }
        }
        let arguments: NodeArguments = arguments.iter().map(|(argument, _)| *argument).collect();
        let call = self.graph.share(GraphNode::Call(id, arguments));
        self.calls.record(call, id, site, progress);
        (call, ValueOrigin::Other)
    }

    /// The node for a primitive's value. A unary one takes its argument twice.
    pub fn primitive(&mut self, primitive: Primitive, a: NodeId, b: NodeId) -> NodeId {
        let (a, b) = (self.graph.canonical(a), self.graph.canonical(b));
        if let (Some(x), Some(y)) = (self.graph.as_constant(a), self.graph.as_constant(b))
            && let operands = [x.clone(), y.clone()]
            && self.circuit.meter().spend(surcharge::for_applying(primitive, &operands)).is_ok()
            && let Ok(value) = apply_primitive(primitive, &operands, &self.world.packages)
        {
            return self.graph.constant(value);
        }
        match (primitive, self.graph.node(a), self.graph.node(b)) {
            (Primitive::Car, GraphNode::Primitive(Primitive::Cons, [car, _]), _) => {
                self.graph.canonical(*car)
            }
            (Primitive::Cdr, GraphNode::Primitive(Primitive::Cons, [_, cdr]), _) => {
                self.graph.canonical(*cdr)
            }
            (Primitive::Consp, GraphNode::Primitive(Primitive::Cons, _), _) => NodeId::T,
            (Primitive::Equal, ..) if a == b => NodeId::T,
            (Primitive::Add | Primitive::Multiply, _, GraphNode::Constant(_))
                if self.graph.as_constant(a).is_none() =>
            {
                self.primitive(primitive, b, a)
            }
            // Counters that take different steps to one value then share their calls.
            (
                Primitive::Add,
                GraphNode::Constant(x),
                GraphNode::Primitive(Primitive::Add, [inner, rest]),
            ) if let Some(y @ Object::Int(_)) = self.graph.as_constant(*inner) => {
                let (sum, rest) = (number::add(x, y), *rest);
                let sum = self.graph.constant(sum);
                self.graph.share(GraphNode::Primitive(primitive, [sum, rest]))
            }
            _ => self.graph.share(GraphNode::Primitive(primitive, [a, b])),
        }
    }
}
