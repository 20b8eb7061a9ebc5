//! The first pass: what each operator asks of its operands, and its bounding type.

use itertools::Itertools;

use super::build::Builder;
use super::node::{Node, Op, State};
use super::reach::Use;
use super::types::Type;
use super::{Resolver, Result};
use crate::alloy::model::{Multiplicity, SetOp, SigId};
use crate::alloy::syntax::{Binder, MAX_HEIGHT, Operator, too_deep};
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
pub fn sort_of_operand(op: &Op, at: usize) -> Sort {
    use Operator::{And, Arithmetic, Compare, If, Iff, Implies, Not, Or};
    match op {
        Op::Plain(Not | And | Or | Implies | Iff) => Sort::Formula,
        Op::Plain(If) if at == 0 => Sort::Formula,
        Op::Plain(If) | Op::Let(_) => Sort::Any,
        Op::Plain(Compare(_) | Arithmetic(_)) => Sort::Int,
        Op::Bind(Binder::Sum, groups) if at == groups.len() => Sort::Int,
        Op::Bind(_, groups) if at == groups.len() => Sort::Formula,
        _ => Sort::Set,
    }
}

impl Resolver<'_> {
    pub(super) fn require(&self, node: &Node, sort: Sort) -> Result<()> {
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

    pub(super) fn describe(&self, ty: &Type) -> String {
        ty.describe(&self.model.sigs)
    }

    /// The result is settled if the operands are.
    pub(super) fn apply(&self, op: Op, operands: Vec<Node>, place: Place) -> Result<Node> {
        for (at, operand) in operands.iter().enumerate() {
            self.require(operand, sort_of_operand(&op, at))?;
        }
        let ty = match &op {
            Op::Plain(operator) => {
                let ty = self.operator_type(*operator, &operands);
                if !ty.is_valid() {
                    return Err(self.misuse(*operator, &operands, place));
                }
                ty
            }
            Op::Call(function) => self.call_type(*function, &operands)?,
            Op::Let(_) => operands[1].ty.clone(),
            Op::Bind(Binder::Quantifier(_), _) => Type::formula(),
            Op::Bind(Binder::Sum, _) => Type::int(),
            Op::Bind(Binder::Comprehension, groups) => {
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
        let state = if operands.iter().all(|operand| operand.value().is_some()) {
            let own = if let Op::Call(function) = op { Some(Use::Call(function)) } else { None };
            let uses = operands.iter().flat_map(Node::uses).cloned().chain(own).sorted().dedup();
            State::Settled(Builder { ty: &ty, place }.build(&op, &operands)?, uses.collect())
        } else {
            State::Pending(op, operands.into())
        };
        Ok(Node { state, ty, place, weight, height, size })
    }

    pub(super) fn product(&self, types: impl Iterator<Item = Type>) -> Type {
        types.reduce(|a, b| self.hierarchy.binary(SetOp::Product, &a, &b)).unwrap_or_default()
    }

    /// Not valid if the arities are wrong.
    fn operator_type(&self, operator: Operator, operands: &[Node]) -> Type {
        let ty = |at: usize| &operands[at].ty;
        let provided = |holds: bool, ty: Type| if holds { ty } else { Type::default() };
        let hierarchy = &self.hierarchy;
        match operator {
            Operator::Not | Operator::And | Operator::Or | Operator::Implies | Operator::Iff => {
                Type::formula()
            }
            Operator::Has(_) | Operator::Compare(_) => Type::formula(),
            Operator::If => {
                let mut either = hierarchy.binary(SetOp::Union, ty(1), ty(2));
                either.is_formula = ty(1).is_formula && ty(2).is_formula;
                either
            }
            Operator::In | Operator::Equal => provided(ty(0).shares_arity(ty(1)), Type::formula()),
            Operator::Disjoint => {
                provided(operands.len() > 1 && common_arities(operands).is_set(), Type::formula())
            }
            Operator::TotalOrder => {
                let fits = |(operand, arity): (&Node, usize)| operand.ty.has_arity(arity);
                provided(
                    operands.len() == 3 && operands.iter().zip([1, 1, 2]).all(fits),
                    Type::formula(),
                )
            }
            Operator::Set(op) => hierarchy.binary(op, ty(0), ty(1)),
            Operator::Arrow(..) | Operator::Sequence => {
                hierarchy.binary(SetOp::Product, ty(0), ty(1))
            }
            Operator::Within(Multiplicity::Set) => ty(0).sets(),
            Operator::Within(_) => ty(0).of_arity(1),
            Operator::Transpose => ty(0).transpose(),
            Operator::Closure => hierarchy.closure(ty(0)),
            Operator::ReflexiveClosure => provided(ty(0).has_arity(2), Type::of(&[SigId::UNIV; 2])),
            Operator::ToInt => provided(ty(0).has_arity(1), Type::int()),
            Operator::Count | Operator::Arithmetic(_) => Type::int(),
        }
    }

    fn misuse(&self, operator: Operator, operands: &[Node], place: Place) -> Diagnostic {
        let same_arity = |symbol| format!("the two sides of `{symbol}` must have the same arity");
        let binary = |symbol| format!("`{symbol}` needs a binary relation");
        let rule = match operator {
            Operator::If => "both branches must be formulas, or have the same arity".into(),
            Operator::In => same_arity("in"),
            Operator::Equal => same_arity("="),
            Operator::Set(SetOp::Union) => same_arity("+"),
            Operator::Set(SetOp::Difference) => same_arity("-"),
            Operator::Set(SetOp::Intersection) => same_arity("&"),
            Operator::Set(SetOp::Override) => same_arity("++"),
            Operator::Set(SetOp::Domain) => "the left side of `<:` must have arity 1".into(),
            Operator::Set(SetOp::Range) => "the right side of `:>` must have arity 1".into(),
            Operator::Set(_) => "one side of a join must have arity 2 or more".into(),
            Operator::Disjoint => "`disj` needs two or more arguments of the same arity".into(),
            Operator::TotalOrder => "`pred/totalOrder` needs two sets and a binary relation".into(),
            Operator::Transpose => binary("~"),
            Operator::Closure => binary("^"),
            Operator::ReflexiveClosure => binary("*"),
            Operator::ToInt => "`int` and `sum` need a set of arity 1".into(),
            _ => "`one`, `lone` and `some` can bound only a set of arity 1".into(),
        };
        let shown = &operands[usize::from(operator == Operator::If)..];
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
pub fn common_arities(operands: &[Node]) -> Type {
    operands[0].ty.filter(|product| operands.iter().all(|other| other.ty.has_arity(product.len())))
}
