//! Partial evaluation of terms and calls.
//!
//! Every step either keeps the value or replaces it by an unknown that may have that value. So
//! giving up is always sound, and is what happens when the meter stops.

use rustc_hash::FxHashMap;

use super::expression::{Expressions, HoleArguments, HoleExpr, HoleNode};
use super::functions::KnownFunctions;
use crate::budget::{Meter, deep};
use crate::eval::{Machine, apply_native, surcharge};
use crate::lisp::Object;
use crate::logic::{Bindings, Conjecture, FunctionId, Primitive, Term, TermKind, World};

const GROUND_FUEL: u64 = 10_000;

/// The largest counter that is followed down to zero.
const MAX_COUNTER: u64 = 64;

/// Unfolding costs the square of what is visible, so a larger table would take all the units.
const MAX_VISIBLE: u64 = 512;

/// A recursive function that is being unfolded.
struct OpenCall {
    function: FunctionId,
    arguments: HoleArguments,
    visible: u64,
}

pub struct Unfolder<'a> {
    pub exprs: Expressions,
    pub meter: Meter,
    /// Of the term that is being unfolded. At first each variable of the conjecture is unknown.
    pub bindings: Bindings<HoleExpr>,
    pub(super) world: &'a World,
    pub(super) summaries: KnownFunctions<'a>,
    pub(super) applied: FxHashMap<(Primitive, HoleArguments), HoleExpr>,
    /// Functions whose folded calls are unknown.
    ignored: Vec<FunctionId>,
    machine: Machine,
    frames: Vec<OpenCall>,
    called: FxHashMap<(FunctionId, HoleArguments), HoleExpr>,
    substituted: FxHashMap<[HoleExpr; 3], HoleExpr>,
}

impl<'a> Unfolder<'a> {
    pub fn new(conjecture: &'a Conjecture, ignored: Vec<FunctionId>, meter: Meter) -> Self {
        Unfolder {
            exprs: Expressions::new(),
            world: &conjecture.world,
            summaries: KnownFunctions::new(&conjecture.world, meter.clone()),
            machine: Machine::new(conjecture.world.clone(), meter.clone()),
            meter,
            bindings: conjecture.variables.iter().map(|name| (*name, HoleExpr::ANY)).collect(),
            ignored,
            applied: FxHashMap::default(),
            frames: Vec::new(),
            called: FxHashMap::default(),
            substituted: FxHashMap::default(),
        }
    }

    pub fn term(&mut self, term: &Term) -> HoleExpr {
        if self.meter.spend(1).is_err() {
            return HoleExpr::ANY;
        }
        let part = |term| move |this: &mut Self| this.term(term);
        deep(|| match term.kind() {
            TermKind::Var(name) => self.bindings.get(*name).copied().unwrap_or(HoleExpr::ANY),
            TermKind::Quote(value) => self.exprs.quote(value.clone()),
            TermKind::If([test, then, otherwise]) => {
                let test = self.term(test);
                self.branch(test, part(then), part(otherwise))
            }
            TermKind::Or([first, second]) => {
                let first = self.term(first);
                self.branch(first, |_| first, part(second))
            }
            TermKind::Let(pairs, body) => {
                let values = pairs.iter().map(|(name, value)| (*name, self.term(value)));
                let values: Vec<_> = values.collect();
                let outer = self.bindings.enter(values);
                let value = self.term(body);
                self.bindings.leave(outer);
                value
            }
            TermKind::Primitive(primitive, terms) => {
                let arguments: HoleArguments = terms.iter().map(|t| self.term(t)).collect();
                self.apply(*primitive, &arguments)
            }
            TermKind::Call(function, terms) => {
                let arguments = terms.iter().map(|t| self.term(t)).collect();
                self.call(*function, arguments)
            }
        })
    }

    /// `expr` with other expressions for the hole and the head.
    pub fn substitute(&mut self, expr: HoleExpr, hole: HoleExpr, head: HoleExpr) -> HoleExpr {
        if self.exprs.is_closed(expr) {
            return expr;
        }
        if let Some(&known) = self.substituted.get(&[expr, hole, head]) {
            return known;
        }
        let part = |expr| move |this: &mut Self| this.substitute(expr, hole, head);
        let result = deep(|| match self.exprs[expr].clone() {
            HoleNode::Hole => hole,
            HoleNode::Head => head,
            HoleNode::If([test, then, otherwise]) => {
                let test = part(test)(self);
                self.branch(test, part(then), part(otherwise))
            }
            HoleNode::Primitive(primitive, old) => {
                let arguments: HoleArguments = old.iter().map(|&e| part(e)(self)).collect();
                self.apply(primitive, &arguments)
            }
            HoleNode::Call(function, old) => {
                let arguments = old.iter().map(|&e| part(e)(self)).collect();
                self.call(function, arguments)
            }
            _ => expr,
        });
        self.substituted.insert([expr, hole, head], result);
        result
    }

    pub(super) fn branch(
        &mut self,
        test: HoleExpr,
        then: impl FnOnce(&mut Self) -> HoleExpr,
        otherwise: impl FnOnce(&mut Self) -> HoleExpr,
    ) -> HoleExpr {
        match self.truth(test) {
            Some(true) => then(self),
            Some(false) => otherwise(self),
            None => match (then(self), otherwise(self)) {
                (then, otherwise) if then == otherwise => then,
                (then, otherwise) => self.exprs.add(HoleNode::If([test, then, otherwise])),
            },
        }
    }

    /// Whether `expr` is other than `nil`, if that is evident.
    pub fn truth(&self, expr: HoleExpr) -> Option<bool> {
        match self.exprs[expr] {
            HoleNode::Constant(_) => Some(expr != HoleExpr::NIL),
            HoleNode::Number | HoleNode::Integer(_) | HoleNode::Atom(_) => Some(true),
            HoleNode::Primitive(Primitive::Cons | Primitive::Add | Primitive::Negate, _) => {
                Some(true)
            }
            _ => None,
        }
    }

    pub(super) fn constants(&self, arguments: &[HoleExpr]) -> Option<Vec<Object>> {
        arguments.iter().map(|&argument| self.exprs.constant(argument).cloned()).collect()
    }

    fn call(&mut self, function: FunctionId, arguments: HoleArguments) -> HoleExpr {
        let key = (function, arguments);
        if let Some(&known) = self.called.get(&key) {
            return known;
        }
        let arguments = &key.1;
        let summary = self.summaries.of(function);
        let result = if self.world.function(function).native.is_none() && !summary.is_recursive {
            self.inline(function, arguments)
        } else if let Some(values) = self.constants(arguments) {
            self.evaluate(function, values)
        } else if self.world.function(function).native.is_some() {
            HoleExpr::ANY
        } else {
            let opens_none = !summary.takes_apart.contains(&true);
            let drives = |i: usize| opens_none || summary.takes_apart[i];
            let driving = (0..arguments.len()).filter(|&i| drives(i));
            let visible: u64 = driving.map(|i| self.visible_size(arguments[i])).sum();
            if visible > MAX_VISIBLE {
                return HoleExpr::ANY;
            }
            let caller = self.frames.iter().rfind(|frame| frame.function == function);
            // Unfolding ends because what is visible of the arguments shrinks.
            if visible == 0 || caller.is_some_and(|caller| caller.visible <= visible) {
                let before = caller.map(|caller| caller.arguments.clone());
                return self.postpone(function, arguments, before, drives);
            }
            self.frames.push(OpenCall { function, arguments: arguments.clone(), visible });
            let result = self.inline(function, arguments);
            self.frames.pop();
            result
        };
        self.called.insert(key, result);
        result
    }

    fn inline(&mut self, id: FunctionId, arguments: &[HoleExpr]) -> HoleExpr {
        let function = self.world.function(id);
        let formals = function.formals.iter().copied();
        let inner = formals.zip(arguments.iter().copied()).collect();
        let outer = std::mem::replace(&mut self.bindings, inner);
        let value = function.body().map_or(HoleExpr::ANY, |body| self.term(body));
        self.bindings = outer;
        value
    }

    fn evaluate(&mut self, id: FunctionId, values: Vec<Object>) -> HoleExpr {
        let units = surcharge::for_copying(&values) + surcharge::for_computing(&values);
        if self.meter.spend(units).is_err() {
            return HoleExpr::ANY;
        }
        let native = self.world.function(id).native;
        let value = native.and_then(|native| apply_native(native, &values)).unwrap_or_else(|| {
            let call = Term::call(id, values.into_iter().map(Term::quote).collect::<Vec<_>>());
            self.machine.evaluate(&call, &[], &[], GROUND_FUEL)
        });
        value.map_or(HoleExpr::ANY, |value| self.exprs.quote(value))
    }

    /// How much of `expr` a recursion can consume without opening the hole.
    fn visible_size(&self, expr: HoleExpr) -> u64 {
        match &self.exprs[expr] {
            HoleNode::Constant(Object::Int(n)) => 1 + n.unsigned_abs().min(MAX_COUNTER),
            HoleNode::Constant(value) => 1 + value.conses() as u64,
            HoleNode::Atom(_) => 1,
            HoleNode::Primitive(Primitive::Cons, _) => self.exprs.size(expr).into(),
            _ => 0,
        }
    }

    /// A call left folded. It forgets the arguments that would differ at every level of the
    /// recursion (accumulators, bounds taken from the object), since each would be a new state.
    fn postpone(
        &mut self,
        function: FunctionId,
        arguments: &[HoleExpr],
        before: Option<HoleArguments>,
        drives: impl Fn(usize) -> bool,
    ) -> HoleExpr {
        if self.ignored.contains(&function) {
            return HoleExpr::ANY;
        }
        let keep = |(i, &argument): (usize, &HoleExpr)| {
            let is_kept = if self.exprs.is_closed(argument) {
                before.as_ref().is_none_or(|before| self.settles(before[i], argument))
            } else {
                drives(i)
                    && self.visible_size(argument) == 0
                    && !self.is_vague_call(argument)
                    && self.forget(argument) == HoleExpr::ANY
            };
            if is_kept { argument } else { HoleExpr::ANY }
        };
        let kept: HoleArguments = arguments.iter().enumerate().map(keep).collect();
        let call = self.exprs.add(HoleNode::Call(function, kept));
        if self.exprs.is_closed(call) { self.forget(call) } else { call }
    }

    /// Whether an argument that changes like this takes few values.
    fn settles(&self, before: HoleExpr, after: HoleExpr) -> bool {
        before == after
            || match (self.exprs.constant(before), self.exprs.constant(after)) {
                (Some(Object::Int(old)), Some(Object::Int(new))) => {
                    (0..*old).contains(new) && new.unsigned_abs() < MAX_COUNTER
                }
                (Some(old), Some(new)) => !new.is_number() && new.conses() <= old.conses(),
                _ => false,
            }
    }

    fn is_vague_call(&self, expr: HoleExpr) -> bool {
        matches!(&self.exprs[expr], HoleNode::Call(_, arguments) if arguments.contains(&HoleExpr::ANY))
    }
}
