//! Joins that turn out to be calls, and the types of calls.

use std::rc::Rc;

use itertools::Itertools;

use super::node::{Draft, DraftOp, DraftState, DraftValue, NameMeaning};
use super::types::AlloyType;
use super::typing::Sort;
use super::{Resolved, Resolver};
use crate::alloy::model::{
    AlloyFunctionId, AlloySetOp, BoundShape, DeclBound, SigId, TypedExpr, TypedExprKind, VariableId,
};
use crate::alloy::syntax::AlloyOperator;
use crate::budget::deep;
use crate::source::{Diagnostic, Place};

/// The types of one call's arguments.
type ArgumentTypes = [(VariableId, AlloyType)];

impl Resolver<'_> {
    /// `left.right`, where `right` is no macro.
    pub(super) fn join(&self, left: Draft, right: &Draft, place: Place) -> Resolved<Draft> {
        self.require(&left, Sort::Set)?;
        match &right.state {
            DraftState::Settled(DraftValue::Set(set), _)
                if matches!(*set.kind, TypedExprKind::Sig(SigId::INT))
                    && left.ty.is_int()
                    && left.ty.products().iter().all(|product| product.len() == 1) =>
            {
                Ok(left) // `Int[i]`
            }
            DraftState::Choice(name, meanings) => {
                let joined = meanings.iter().map(|(meaning, node)| {
                    self.join(left.clone(), node, place).map(|node| (*meaning, node))
                });
                let (joined, errors): (Vec<_>, Vec<_>) = joined.partition_result();
                match errors.into_iter().next() {
                    Some(error) if joined.is_empty() => Err(error),
                    _ => Ok(self.choice(name, joined, right.place)),
                }
            }
            DraftState::Partial(function, given)
                if given.len() < self.parameters(*function).len() =>
            {
                let arguments = given.iter().cloned().chain([left]).collect();
                let call = self.call(*function, arguments, right.place)?;
                Ok(Draft { weight: call.weight + right.weight, ..call })
            }
            _ => self.apply(
                DraftOp::Plain(AlloyOperator::Set(AlloySetOp::Join)),
                vec![left, right.clone()],
                place,
            ),
        }
    }

    /// Requires at least one meaning.
    pub(super) fn choice(
        &self,
        name: &Rc<str>,
        mut meanings: Vec<(NameMeaning, Draft)>,
        place: Place,
    ) -> Draft {
        if meanings.len() == 1 {
            return meanings.remove(0).1;
        }
        let nodes = || meanings.iter().map(|(_, node)| node);
        Draft {
            ty: nodes().fold(AlloyType::default(), |ty, node| self.hierarchy.union(&ty, &node.ty)),
            weight: nodes().filter(|node| node.ty.is_valid()).map(|n| n.weight).min().unwrap_or(0),
            height: nodes().map(|node| node.height).max().unwrap_or(1),
            size: nodes().map(|node| node.size).max().unwrap_or(1),
            place,
            parts: None,
            state: DraftState::Choice(name.clone(), meanings.into()),
        }
    }

    fn parameters(&self, function: AlloyFunctionId) -> &[VariableId] {
        &self.signatures[function.0].parameters
    }

    /// It stays partial unless the arguments are all there and fit.
    pub(super) fn call(
        &self,
        function: AlloyFunctionId,
        arguments: Vec<Draft>,
        place: Place,
    ) -> Resolved<Draft> {
        if arguments.len() == self.parameters(function).len()
            && self.misfit(function, &arguments).is_none()
        {
            return self.apply(DraftOp::Call(function), arguments, place);
        }
        let height = 1 + arguments.iter().map(|node| node.height).max().unwrap_or(0);
        let state = DraftState::Partial(function, arguments.into());
        Ok(Draft { height, ..Draft::new(state, AlloyType::default(), place) })
    }

    /// The first argument that cannot overlap its parameter.
    fn misfit(&self, function: AlloyFunctionId, arguments: &[Draft]) -> Option<usize> {
        arguments.iter().zip(self.parameters(function)).position(|(argument, parameter)| {
            let (given, wanted) = (&argument.ty, &self.variable_types[parameter.0]);
            let are_inhabited = given.is_inhabited() && wanted.is_inhabited();
            !given.shares_arity(wanted)
                || are_inhabited && !self.hierarchy.intersects(given, wanted)
        })
    }

    fn wrong_argument(&self, function: AlloyFunctionId, at: usize, argument: &Draft) -> Diagnostic {
        let parameter = self.parameters(function)[at];
        let cause = format!(
            "the parameter `{}` of {} is {}, but this argument is {}",
            self.model[parameter].name,
            self.name_of(NameMeaning::Function(function)),
            self.describe(&self.variable_types[parameter.0]),
            self.describe(&argument.ty),
        );
        Diagnostic::new(cause, argument.place)
    }

    /// Why a node has no type.
    pub(super) fn explain_meaningless(&self, node: &Draft) -> Diagnostic {
        let too_few = |callee: String, wanted: usize, given: usize| {
            let plural = if wanted == 1 { "" } else { "s" };
            let cause = format!("{callee} takes {wanted} argument{plural}, but is given {given}");
            Diagnostic::new(cause, node.place)
        };
        match &node.state {
            DraftState::Partial(function, arguments) => match self.misfit(*function, arguments) {
                Some(at) => self.wrong_argument(*function, at, &arguments[at]),
                None => {
                    let callee = self.name_of(NameMeaning::Function(*function));
                    too_few(callee, self.parameters(*function).len(), arguments.len())
                }
            },
            DraftState::Macro(id, arguments) => {
                let definition = self.modules.macro_definition(*id);
                let callee = format!("the macro `{}`", definition.name.text);
                too_few(callee, definition.parameters.len(), arguments.len())
            }
            DraftState::Choice(name, meanings) => {
                let reasons =
                    meanings.iter().map(|(_, node)| self.explain_meaningless(node).message);
                let cause = format!("no meaning of `{name}` fits: {}", reasons.unique().join("; "));
                Diagnostic::new(cause, node.place)
            }
            DraftState::Settled(..) | DraftState::Pending(..) => {
                Diagnostic::new("this expression has no type", node.place)
            }
        }
    }

    /// The declared result, narrowed where it names parameters: `dom[r]: set r.univ` has the type
    /// of its argument's first column.
    pub(super) fn call_type(
        &self,
        function: AlloyFunctionId,
        arguments: &[Draft],
    ) -> Resolved<AlloyType> {
        let mut given = Vec::new();
        for (at, (argument, &id)) in arguments.iter().zip(self.parameters(function)).enumerate() {
            let ty = argument.ty.of_arity(self.model[id].arity);
            if !ty.is_set() {
                return Err(self.wrong_argument(function, at, argument));
            }
            given.push((id, ty));
        }
        let Some(result) = &self.signatures[function.0].result else {
            return Ok(AlloyType::formula());
        };
        let narrowed = match result.value() {
            Some(DraftValue::Set(expr)) => self.retype(expr, &given),
            Some(DraftValue::Bound(bound)) => self.retype_bound(bound, &given),
            _ => None,
        };
        Ok(narrowed.unwrap_or_else(|| result.ty.clone()))
    }

    fn retype_bound(&self, bound: &DeclBound, given: &ArgumentTypes) -> Option<AlloyType> {
        match &bound.shape {
            BoundShape::Within(expr) => self.retype(expr, given),
            BoundShape::Arrow(left, right) | BoundShape::Sequence(left, right) => deep(|| {
                let sides = [self.retype_bound(left, given)?, self.retype_bound(right, given)?];
                Some(self.product(sides.into_iter()))
            }),
        }
    }

    /// `None` for the forms that a declared result hardly ever has.
    fn retype(&self, expr: &TypedExpr, given: &ArgumentTypes) -> Option<AlloyType> {
        let retype = |expr| deep(|| self.retype(expr, given));
        Some(match &*expr.kind {
            TypedExprKind::Sig(sig) => self.sig_types[sig.0].clone(),
            TypedExprKind::Field(field) => self.field_types[field.0].clone(),
            TypedExprKind::Variable(variable) => {
                given.iter().find(|(id, _)| id == variable)?.1.clone()
            }
            TypedExprKind::Binary(op, a, b) => self.hierarchy.binary(*op, &retype(a)?, &retype(b)?),
            TypedExprKind::Transpose(relation) => retype(relation)?.transpose(),
            TypedExprKind::Prime(relation) => retype(relation)?,
            TypedExprKind::Closure(relation) => self.hierarchy.closure(&retype(relation)?),
            TypedExprKind::Iden | TypedExprKind::ReflexiveClosure(_) => {
                AlloyType::of(&[SigId::UNIV; 2])
            }
            _ => return None,
        })
    }
}
