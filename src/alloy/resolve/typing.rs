//! The first pass: what each operator asks of its operands, and its bounding type.

use itertools::Itertools;

use super::build::TermBuilder;
use super::node::{Draft, DraftOp, DraftState};
use super::reach::UsedItem;
use super::types::AlloyType;
use super::{Resolved, Resolver};
use crate::alloy::model::{AlloyMultiplicity, AlloySetOp, SigId};
use crate::alloy::syntax::{AlloyOperator, Binder, MAX_HEIGHT, too_deep};
use crate::source::{Diagnostic, Place};

/// Only macros, whose arguments are shared, make an expression this large.
const MAX_SIZE: usize = 10_000_000;

#[derive(Clone, Copy)]
pub enum Sort {
    Formula,
    Set,
    Int,
    Any,
}

/// What an operand must be.
pub fn sort_of_operand(op: &DraftOp, at: usize) -> Sort {
    use AlloyOperator::{And, Arithmetic, Compare, If, Iff, Implies, Not, Or, Temporal};
    match op {
        DraftOp::Plain(Not | And | Or | Implies | Iff | Temporal(_)) => Sort::Formula,
        DraftOp::Plain(If) if at == 0 => Sort::Formula,
        DraftOp::Plain(If) | DraftOp::Let(_) => Sort::Any,
        DraftOp::Plain(Compare(_) | Arithmetic(_)) => Sort::Int,
        DraftOp::Bind(Binder::Sum, groups) if at == groups.len() => Sort::Int,
        DraftOp::Bind(_, groups) if at == groups.len() => Sort::Formula,
        _ => Sort::Set,
    }
}

impl Resolver<'_> {
    pub(super) fn require(&self, node: &Draft, sort: Sort) -> Resolved<()> {
        let ty = &node.ty;
        let wanted = match sort {
            _ if !ty.is_valid() => return Err(self.explain_meaningless(node)),
            Sort::Formula if !ty.is_formula => "a formula",
            Sort::Set if !ty.is_set() => "a set or a relation",
            Sort::Int if !ty.is_int() => "an integer",
            _ => return Ok(()),
        };
        let cause = format!("this must be {wanted}, but it is {}", self.describe(ty));
        Err(Diagnostic::new(cause, node.place))
    }

    pub(super) fn describe(&self, ty: &AlloyType) -> String {
        ty.describe(&self.model.sigs)
    }

    /// The result is settled if the operands are.
    pub(super) fn apply(&self, op: DraftOp, operands: Vec<Draft>, place: Place) -> Resolved<Draft> {
        for (at, operand) in operands.iter().enumerate() {
            self.require(operand, sort_of_operand(&op, at))?;
        }
        let ty = match &op {
            DraftOp::Plain(operator) => {
                let ty = self.operator_type(*operator, &operands);
                if !ty.is_valid() {
                    return Err(self.misuse(*operator, &operands, place));
                }
                ty
            }
            DraftOp::Call(function) => self.call_type(*function, &operands)?,
            DraftOp::Let(_) => operands[1].ty.clone(),
            DraftOp::Bind(Binder::Quantifier(_), _) => AlloyType::formula(),
            DraftOp::Bind(Binder::Sum, _) => AlloyType::int(),
            DraftOp::Bind(Binder::Comprehension, groups) => {
                let variables = groups.iter().flat_map(|group| &group.variables);
                self.product(variables.map(|variable| self.variable_types[variable.0].clone()))
            }
        };
        let weight = operands.iter().map(|operand| operand.weight).sum();
        let height = 1 + operands.iter().map(|operand| operand.height).max().unwrap_or(0);
        let size = 1 + operands.iter().map(|operand| operand.size).sum::<usize>();
        if height > MAX_HEIGHT {
            return Err(too_deep(place));
        }
        if size > MAX_SIZE {
            let cause = format!("macros expand this expression to over {MAX_SIZE} parts");
            return Err(Diagnostic::new(cause, place).with_help("use `fun` or `pred` instead"));
        }
        let (state, parts) = if operands.iter().all(|operand| operand.value().is_some()) {
            let own = if let DraftOp::Call(function) = op {
                Some(UsedItem::Call(function))
            } else {
                None
            };
            let uses = operands.iter().flat_map(Draft::uses).cloned().chain(own).sorted().dedup();
            let value = TermBuilder { ty: &ty, place }.build(&op, &operands)?;
            (DraftState::Settled(value, uses.collect()), Some((op, operands).into()))
        } else {
            (DraftState::Pending(op, operands.into()), None)
        };
        Ok(Draft { state, ty, place, weight, height, size, parts })
    }

    pub(super) fn product(&self, types: impl Iterator<Item = AlloyType>) -> AlloyType {
        types.reduce(|a, b| self.hierarchy.binary(AlloySetOp::Product, &a, &b)).unwrap_or_default()
    }

    /// Not valid if the arities are wrong.
    fn operator_type(&self, operator: AlloyOperator, operands: &[Draft]) -> AlloyType {
        let ty = |at: usize| &operands[at].ty;
        let provided = |holds: bool, ty: AlloyType| if holds { ty } else { AlloyType::default() };
        let hierarchy = &self.hierarchy;
        match operator {
            AlloyOperator::Not
            | AlloyOperator::And
            | AlloyOperator::Or
            | AlloyOperator::Implies
            | AlloyOperator::Temporal(_)
            | AlloyOperator::Iff => AlloyType::formula(),
            AlloyOperator::Has(_) | AlloyOperator::Compare(_) => AlloyType::formula(),
            AlloyOperator::If => {
                let mut either = hierarchy.binary(AlloySetOp::Union, ty(1), ty(2));
                either.is_formula = ty(1).is_formula && ty(2).is_formula;
                either
            }
            AlloyOperator::In | AlloyOperator::Equal => {
                provided(ty(0).shares_arity(ty(1)), AlloyType::formula())
            }
            AlloyOperator::Disjoint => provided(
                operands.len() > 1 && common_arities(operands).is_set(),
                AlloyType::formula(),
            ),
            AlloyOperator::TotalOrder => {
                let fits = |(operand, arity): (&Draft, usize)| operand.ty.has_arity(arity);
                provided(
                    operands.len() == 3 && operands.iter().zip([1, 1, 2]).all(fits),
                    AlloyType::formula(),
                )
            }
            AlloyOperator::Set(op) => hierarchy.binary(op, ty(0), ty(1)),
            AlloyOperator::Arrow(..) | AlloyOperator::Sequence => {
                hierarchy.binary(AlloySetOp::Product, ty(0), ty(1))
            }
            AlloyOperator::Within(AlloyMultiplicity::Set) | AlloyOperator::Prime => ty(0).sets(),
            AlloyOperator::Within(_) => ty(0).of_arity(1),
            AlloyOperator::Transpose => ty(0).transpose(),
            AlloyOperator::Closure => hierarchy.closure(ty(0)),
            AlloyOperator::ReflexiveClosure => {
                provided(ty(0).has_arity(2), AlloyType::of(&[SigId::UNIV; 2]))
            }
            AlloyOperator::ToInt => provided(ty(0).has_arity(1), AlloyType::int()),
            AlloyOperator::Count | AlloyOperator::Arithmetic(_) => AlloyType::int(),
        }
    }

    fn misuse(&self, operator: AlloyOperator, operands: &[Draft], place: Place) -> Diagnostic {
        let same_arity = |symbol| format!("the two sides of `{symbol}` must have the same arity");
        let binary = |symbol| format!("`{symbol}` needs a binary relation");
        let rule = match operator {
            AlloyOperator::If => "both branches must be formulas, or have the same arity".into(),
            AlloyOperator::In => same_arity("in"),
            AlloyOperator::Equal => same_arity("="),
            AlloyOperator::Set(AlloySetOp::Union) => same_arity("+"),
            AlloyOperator::Set(AlloySetOp::Difference) => same_arity("-"),
            AlloyOperator::Set(AlloySetOp::Intersection) => same_arity("&"),
            AlloyOperator::Set(AlloySetOp::Override) => same_arity("++"),
            AlloyOperator::Set(AlloySetOp::Domain) => {
                "the left side of `<:` must have arity 1".into()
            }
            AlloyOperator::Set(AlloySetOp::Range) => {
                "the right side of `:>` must have arity 1".into()
            }
            AlloyOperator::Set(_) => "one side of a join must have arity 2 or more".into(),
            AlloyOperator::Disjoint => {
                "`disj` needs two or more arguments of the same arity".into()
            }
            AlloyOperator::TotalOrder => {
                "`pred/totalOrder` needs two sets and a binary relation".into()
            }
            AlloyOperator::Transpose => binary("~"),
            AlloyOperator::Closure => binary("^"),
            AlloyOperator::ReflexiveClosure => binary("*"),
            AlloyOperator::ToInt => "`int` and `sum` need a set of arity 1".into(),
            _ => "`one`, `lone` and `some` can bound only a set of arity 1".into(),
        };
        let shown = &operands[usize::from(operator == AlloyOperator::If)..];
        let found = match &shown.iter().map(|operand| self.describe(&operand.ty)).collect_vec()[..]
        {
            [only] => format!(", but this one is {only}"),
            [left, right] => format!(", but the first is {left} and the second is {right}"),
            _ => String::new(),
        };
        Diagnostic::new(rule + &found, place)
    }
}

/// The products of the first operand whose arity all the others can have.
pub fn common_arities(operands: &[Draft]) -> AlloyType {
    operands[0].ty.filter(|product| operands.iter().all(|other| other.ty.has_arity(product.len())))
}
