//! Warnings that types give: a part of an expression is always empty, or cannot affect the whole.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Resolver;
use super::modules::ModuleId;
use super::node::{Draft, DraftOp, DraftValue};
use super::types::AlloyType;
use crate::alloy::model::{AlloySetOp, TypedExprKind, TypedIntKind};
use crate::alloy::syntax::AlloyOperator;
use crate::budget::deep;
use crate::source::Diagnostic;

impl Resolver<'_> {
    /// Requires a settled node that is part of no other.
    pub(super) fn inspect(&mut self, node: &Draft, module: ModuleId) {
        if !self.modules[module].is_built_in {
            self.inspect_within(node, &node.ty, &mut FxHashSet::default());
        }
    }

    /// The argument of a macro is shared, and is looked at only where it first stands.
    fn inspect_within(&mut self, node: &Draft, relevant: &AlloyType, seen: &mut FxHashSet<usize>) {
        let Some(parts) = node.parts.as_ref().filter(|it| seen.insert(Rc::as_ptr(it).addr()))
        else {
            return;
        };
        // Where nothing is relevant, the cause has a warning of its own.
        let relevant = if relevant.is_inhabited() { relevant } else { &node.ty };
        let (op, operands) = &**parts;
        let wanted = match op {
            DraftOp::Let(_) => vec![operands[0].ty.clone(), relevant.clone()],
            DraftOp::Bind(..) => operands.iter().map(|operand| operand.ty.clone()).collect(),
            _ => self.relevant_to_operands(op, operands, relevant),
        };
        let warned = self.model.warnings.len();
        for (operand, wanted) in operands.iter().zip(&wanted) {
            deep(|| self.inspect_within(operand, wanted, seen));
        }
        let is_explained = self.model.warnings.len() > warned
            && operands.iter().any(|operand| operand.ty.is_set() && !operand.ty.is_inhabited());
        if let (DraftOp::Plain(operator), false) = (op, is_explained) {
            let cause = self.idleness(*operator, node, operands, relevant);
            // A macro moves its arguments to where it uses them, but not their terms.
            let place = match node.value() {
                Some(DraftValue::Set(set)) => set.place,
                Some(DraftValue::Formula(formula)) => formula.as_written().place,
                _ => node.place,
            };
            self.model.warnings.extend(cause.map(|cause| Diagnostic::new(cause, place)));
        }
    }

    fn idleness(
        &self,
        operator: AlloyOperator,
        node: &Draft,
        operands: &[Draft],
        relevant: &AlloyType,
    ) -> Option<String> {
        use AlloyOperator::{
            Arrow, Closure, Equal, If, In, ReflexiveClosure, Sequence, Set, ToInt,
        };
        let (hierarchy, ty) = (&self.hierarchy, |at: usize| &operands[at].ty);
        let is_empty = |at: usize| !ty(at).is_inhabited();
        let is_idle = |at: usize| self.are_disjoint(ty(at), relevant);
        let of = |at: usize| self.describe(ty(at));
        let sides = || format!("the left is {}, and the right is {}", of(0), of(1));
        let beside_what_matters = |at: usize| {
            format!("it is {}, and what matters here is {}", of(at), self.describe(relevant))
        };
        let always_empty = |what: &str| format!("this {what} is always empty: {}", sides());
        let is_void = !node.ty.is_inhabited();
        Some(match operator {
            Equal | In if self.are_disjoint(ty(0), ty(1)) => {
                format!("the two sides of this comparison are always disjoint: {}", sides())
            }
            Equal | In if is_same(&operands[0], &operands[1]) => {
                "the two sides of this comparison are the same expression".into()
            }
            In if is_empty(0) => "the left side of `in` is always empty".into(),
            In if is_empty(1) => "the right side of `in` is always empty".into(),
            Set(AlloySetOp::Join) if is_void => always_empty("join"),
            Set(AlloySetOp::Intersection) if is_void => always_empty("intersection"),
            Set(AlloySetOp::Domain | AlloySetOp::Range) if is_void => always_empty("restriction"),
            Arrow(..) | Sequence if is_empty(0) != is_empty(1) => always_empty("product"),
            Set(AlloySetOp::Difference) if is_void => always_empty("difference"),
            Set(AlloySetOp::Difference) if is_empty(1) || is_idle(1) => {
                format!(
                    "the right side of `-` takes away nothing that matters: {}",
                    beside_what_matters(1)
                )
            }
            Set(AlloySetOp::Override) if !self.can_override(ty(0), ty(1)) => {
                format!("this `++` overrides nothing, and so is just `+`: {}", sides())
            }
            Closure if !hierarchy.binary(AlloySetOp::Join, ty(0), ty(0)).is_inhabited() => {
                format!(
                    "this closure adds nothing: its relation is {}, so no step can follow another",
                    of(0)
                )
            }
            Closure | ReflexiveClosure
                if !is_empty(0) && !self.relevant_steps(ty(0), relevant).is_set() =>
            {
                format!(
                    "the relation of this closure makes no difference: {}",
                    beside_what_matters(0)
                )
            }
            If if is_idle(1) => {
                format!("the first branch yields nothing that matters: {}", beside_what_matters(1))
            }
            If if is_idle(2) => {
                format!("the `else` branch yields nothing that matters: {}", beside_what_matters(2))
            }
            ToInt if !hierarchy.intersects(ty(0), &AlloyType::int()) => {
                format!("this sum is always 0: its set is {}, and holds no integer", of(0))
            }
            _ => return None,
        })
    }

    fn can_override(&self, old: &AlloyType, new: &AlloyType) -> bool {
        let starts = |ty: &AlloyType| ty.columns().into_iter().map(|columns| columns[0]);
        starts(old).any(|a| starts(new).any(|b| self.hierarchy.overlap(a, b)))
    }
}

/// Whether the two are written alike. Those that bind variables never are.
fn is_same(a: &Draft, b: &Draft) -> bool {
    if let Some(((op, own), (other, others))) = a.parts.as_deref().zip(b.parts.as_deref()) {
        let is_same_op = match (op, other) {
            (DraftOp::Plain(a), DraftOp::Plain(b)) => a == b,
            (DraftOp::Call(a), DraftOp::Call(b)) => a == b,
            _ => false,
        };
        return is_same_op
            && own.len() == others.len()
            && own.iter().zip(others).all(|(a, b)| deep(|| is_same(a, b)));
    }
    match (a.value(), b.value()) {
        _ if a.as_variable().is_some() => a.as_variable() == b.as_variable(),
        (Some(DraftValue::Set(a)), Some(DraftValue::Set(b))) => match (&*a.kind, &*b.kind) {
            (TypedExprKind::Sig(a), TypedExprKind::Sig(b)) => a == b,
            (TypedExprKind::Field(a), TypedExprKind::Field(b)) => a == b,
            (TypedExprKind::String(a), TypedExprKind::String(b)) => a == b,
            (TypedExprKind::None, TypedExprKind::None)
            | (TypedExprKind::Iden, TypedExprKind::Iden) => true,
            _ => false,
        },
        (Some(DraftValue::Int(a)), Some(DraftValue::Int(b))) => {
            matches!((&*a.kind, &*b.kind), (TypedIntKind::Literal(a), TypedIntKind::Literal(b)) if a == b)
        }
        _ => false,
    }
}
