//! Unfolds calls, or hands them to the evaluator, and keeps recursion finite.
//!
//! Calls of one function in exclusive branches become one call if they agree on an argument that
//! moves, as the arms of an interpreter do. Otherwise, as in a merge of two lists, sharing keeps
//! them polynomial. A call on constants, or on arguments with few values, goes to the evaluator.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::executor::Executor;
use super::instantiate::ValueOrigin;
use super::node::{Alternatives, GraphNode, NodeArguments, NodeId, NodeState};
use crate::budget::{Meter, Stop, deep};
use crate::circuit::Bit;
use crate::eval::{Machine, Stuck, surcharge};
use crate::lisp::Object;
use crate::logic::{FunctionId, Native, Primitive, Term, World};

const MAX_INLINED_SIZE: usize = 24;

/// Even a recursion that descends is cut off here.
const MAX_NESTING: u32 = 20_000;

/// The fuel for one call on constants.
const FUEL: u64 = 2_000_000;

/// A recursive call whose arguments have at most this many combinations is run on each of them.
const MAX_TABLE: usize = 160;

/// Which arguments of a recursive call moved on from the caller's.
#[derive(Clone, Copy, Debug, Default)]
pub struct CallProgress {
    positions: u64,
    /// Whether one of them can move only finitely often.
    is_bounded: bool,
}

impl CallProgress {
    pub fn note(&mut self, position: usize, is_bounded: bool) {
        self.positions |= 1u64.checked_shl(position as u32).unwrap_or(0);
        self.is_bounded |= is_bounded;
    }
}

/// Where a call stands in its recursion.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    function: FunctionId,
    pub nesting: u32,
    /// The steps so far that nothing bounds.
    unrolled: u32,
    moved: u64,
    /// Whether the part of the body at hand lies under a test that depends on the inputs.
    pub is_conditional: bool,
}

pub struct Calls {
    world: Arc<World>,
    machine: Machine,
    inlined: FxHashMap<FunctionId, bool>,
    sites: FxHashMap<NodeId, CallSite>,
    unrolling: u32,
}

impl Calls {
    pub fn new(world: Arc<World>, meter: &Meter, unrolling: u32) -> Calls {
        let machine = Machine::new(world.clone(), meter.clone());
        let (inlined, sites) = Default::default();
        Calls { world, machine, inlined, sites, unrolling }
    }

    /// Small functions are part of their callers, so that a part of an argument is seen to be one.
    pub fn is_inlined(&mut self, id: FunctionId) -> bool {
        if let Some(known) = self.inlined.get(&id) {
            return *known;
        }
        let world = self.world.clone();
        let function = world.function(id);
        let is_small = |body: &Term| body.subterms().nth(MAX_INLINED_SIZE).is_none();
        let is_shallow = || world.reachable_from(id).len() <= MAX_INLINED_SIZE / 2;
        let is_inlined = function.native.is_none()
            && function.body().is_some_and(|body| is_small(body) && is_shallow())
            && world.recursion_of(id).is_none();
        self.inlined.insert(id, is_inlined);
        is_inlined
    }

    pub fn record(
        &mut self,
        call: NodeId,
        function: FunctionId,
        caller: Option<CallSite>,
        progress: CallProgress,
    ) {
        let site = match caller
            .filter(|caller| self.world.recur_together(function, caller.function))
        {
            Some(caller) => CallSite {
                function,
                nesting: caller.nesting + 1,
                unrolled: caller.unrolled
                    + u32::from(caller.is_conditional && !progress.is_bounded),
                moved: progress.positions,
                is_conditional: false,
            },
            None => CallSite { function, nesting: 0, unrolled: 0, moved: 0, is_conditional: false },
        };
        self.place(call, site);
    }

    /// A call that is shared stands where it is allowed to go furthest.
    pub fn place(&mut self, call: NodeId, site: CallSite) {
        let known = self.sites.entry(call).or_insert(site);
        (known.nesting, known.unrolled) =
            (known.nesting.min(site.nesting), known.unrolled.min(site.unrolled));
        known.moved |= site.moved;
    }

    /// Whether two calls of one function in exclusive branches should become one. They must agree
    /// on an argument that moves, or the merged recursion would no longer be seen to end.
    pub fn should_merge(&self, a: (NodeId, &NodeArguments), b: (NodeId, &NodeArguments)) -> bool {
        let moved = |call| self.sites.get(&call).map_or(0, |site| site.moved);
        let both = moved(a.0) & moved(b.0);
        a.1.iter().zip(b.1).take(64).enumerate().any(|(at, (x, y))| x == y && both >> at & 1 == 1)
    }

    pub fn inherit(&mut self, merged: NodeId, from: NodeId) {
        if let Some(site) = self.sites.get(&from) {
            self.place(merged, *site);
        }
    }

    /// `None` if the evaluator gives no value.
    pub fn evaluate(
        &mut self,
        id: FunctionId,
        arguments: &[Object],
        fuel: u64,
    ) -> Result<Option<Object>, Stop> {
        match self.machine.call(id, arguments, fuel) {
            Err(Stuck::Stopped(stop)) => Err(stop),
            result => Ok(result.ok()),
        }
    }
}

impl Executor<'_> {
    /// A node for the same object as the call `id`.
    pub fn call(
        &mut self,
        id: NodeId,
        function: FunctionId,
        arguments: NodeArguments,
    ) -> Result<NodeId, Stop> {
        let site = self.calls.sites[&id];
        let settled: NodeArguments =
            arguments.iter().map(|argument| self.settle(*argument)).try_collect()?;
        if settled != arguments {
            let same = self.graph.share(GraphNode::Call(function, settled));
            self.calls.place(same, site);
            return Ok(same);
        }
        let world = self.world.clone();
        let definition = world.function(function);
        let is_worth_a_table = definition.native.is_some()
            || site.nesting == 0 && world.recursion_of(function).is_some();
        if let Some(value) = self.tabulate(function, &arguments, is_worth_a_table)? {
            return Ok(value);
        }
        if let Some(native) = definition.native {
            return self.native(native, &arguments);
        }
        if let Some(value) = self.by_law(function, &arguments, site)? {
            return Ok(value);
        }
        let is_cut = site.unrolled > self.calls.unrolling || site.nesting > MAX_NESTING;
        self.cuts.unrolling |= is_cut;
        let Some(body) = definition.body().filter(|_| !is_cut) else {
            return Ok(self.graph.unknown());
        };
        let traced = arguments.iter().map(|argument| (*argument, ValueOrigin::Argument));
        let mut bindings = definition.formals.iter().copied().zip(traced).collect();
        Ok(self.instantiate(body, &mut bindings, Some(site)).0)
    }

    /// Does the cheap work that tells which object an argument is, so that equal calls are shared:
    /// takes the parts that it names, and computes it if it depends on no input.
    fn settle(&mut self, id: NodeId) -> Result<NodeId, Stop> {
        let mut id = self.graph.canonical(id);
        while self.graph.is_closed(id) {
            match *self.graph.node(id) {
                GraphNode::Constant(_) => break,
                GraphNode::Primitive(Primitive::Cons, [car, cdr]) if self.graph.is_ground(id) => {
                    let (car, cdr) =
                        deep(|| Ok::<_, Stop>((self.settle(car)?, self.settle(cdr)?)))?;
                    return Ok(self.primitive(Primitive::Cons, car, cdr));
                }
                GraphNode::Primitive(Primitive::Car | Primitive::Cdr, [whole, _])
                    if self.is_at_hand(whole, 8) => {}
                _ if self.graph.is_ground(id) => {}
                _ => break,
            }
            id = self.advance(id)?;
        }
        Ok(id)
    }

    /// Whether opening the node would unfold no call.
    fn is_at_hand(&self, id: NodeId, depth: u32) -> bool {
        let id = self.graph.canonical(id);
        match (self.graph.state(id), self.graph.node(id)) {
            (NodeState::Busy, _) => false,
            (NodeState::Open(_), _) | (_, GraphNode::Constant(_) | GraphNode::Input(_)) => true,
            (_, GraphNode::Primitive(_, [a, b])) if depth > 0 => {
                self.is_at_hand(*a, depth - 1) && (a == b || self.is_at_hand(*b, depth - 1))
            }
            _ => false,
        }
    }

    /// The call by cases, if its arguments are constants or, if `may_split`, have few values.
    fn tabulate(
        &mut self,
        function: FunctionId,
        arguments: &[NodeId],
        may_split: bool,
    ) -> Result<Option<NodeId>, Stop> {
        let native = self.world.function(function).native;
        let is_bitwise = matches!(native, Some(Native::Logand | Native::Logior | Native::Logxor));
        let is_native = native.is_some();
        let (mut columns, mut rows, mut unknown) = (Vec::new(), 1, Bit::FALSE);
        for &argument in arguments {
            let column = match self.graph.as_constant(argument) {
                Some(constant) => vec![(Bit::TRUE, constant.clone())],
                None if is_native || may_split && self.is_at_hand(argument, 4) => {
                    let view = self.open(argument)?;
                    unknown = self.circuit.or(unknown, view.unknown);
                    // A circuit for a native function is smaller than a table over a word.
                    let Some(column) =
                        self.values(&view, if is_native { 0 } else { MAX_TABLE / rows })
                    else {
                        return Ok(None);
                    };
                    column
                }
                None => return Ok(None),
            };
            // Cases of two operands would hide that each bit of the result depends on two bits.
            if is_bitwise && rows > 1 && column.len() > 1 {
                return Ok(None);
            }
            rows *= column.len();
            // An input that the hypotheses leave no value for has no rows.
            if rows == 0 || rows > MAX_TABLE {
                return Ok(None);
            }
            columns.push(column);
        }
        let mut alternatives = Alternatives::new();
        for row in columns.into_iter().multi_cartesian_product() {
            let (guards, values): (Vec<Bit>, Vec<Object>) = row.into_iter().unzip();
            self.circuit.meter().spend(surcharge::for_copying(&values))?;
            let value = match self.calls.evaluate(function, &values, FUEL)? {
                Some(value) => self.graph.constant(value),
                None => self.graph.unknown(),
            };
            alternatives.push((self.circuit.and_all(guards), value));
        }
        let value = self.choice(alternatives);
        Ok(Some(self.graph.tainted(unknown, value)))
    }
}
