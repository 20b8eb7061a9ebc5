//! Settled, well-typed operands to a term of the model, with the coercions between its sorts.

use std::rc::Rc;

use super::Result;
use super::node::{Group, Node, Op, Value};
use super::types::Type;
use crate::alloy::model::{
    Bound, Decl, Expr, ExprKind, Formula, FormulaKind, IntExpr, IntKind, Let, Multiplicity, SetOp,
    Shape, Term,
};
use crate::alloy::syntax::{Binder, Operator};
use crate::source::{Diagnostic, Place};

impl Node {
    pub fn to_formula(&self) -> Result<Formula> {
        match self.value() {
            Some(Value::Formula(formula)) => Ok(formula.clone()),
            _ => Err(Diagnostic::new("this must be a formula", self.place)),
        }
    }

    pub fn to_set(&self) -> Result<Expr> {
        match self.value() {
            Some(Value::Set(expr)) => Ok(expr.clone()),
            Some(Value::Int(int)) => Ok(Expr {
                kind: Rc::new(ExprKind::FromInt(int.clone())),
                arity: 1,
                place: int.place,
            }),
            Some(Value::Bound(_)) => Err(Diagnostic::new(
                "a multiplicity is allowed only in a declaration or after `in`",
                self.place,
            )),
            _ => Err(Diagnostic::new("this must be a set or a relation", self.place)),
        }
    }

    fn to_int(&self) -> Result<IntExpr> {
        if let Some(Value::Int(int)) = self.value() {
            return Ok(int.clone());
        }
        Ok(IntExpr { kind: Rc::new(IntKind::FromSet(self.to_set()?)), place: self.place })
    }

    pub fn to_term(&self) -> Result<Term> {
        Ok(match self.value() {
            Some(Value::Formula(formula)) => Term::Formula(formula.clone()),
            Some(Value::Int(int)) => Term::Int(int.clone()),
            _ => Term::Set(self.to_set()?),
        })
    }

    /// As after `in`.
    fn to_bound(&self) -> Result<Bound> {
        if let Some(Value::Bound(bound)) = self.value() {
            return Ok(bound.clone());
        }
        Ok(Bound { multiplicity: Multiplicity::Set, shape: Shape::Within(self.to_set()?) })
    }

    /// As after `:`, where a bare set means one of its atoms.
    pub fn to_declared_bound(&self) -> Result<Bound> {
        let bound = self.to_bound()?;
        let is_bare_set = bound.arity() == 1 && !self.has_multiplicity();
        Ok(if is_bare_set { Bound { multiplicity: Multiplicity::One, ..bound } } else { bound })
    }

    fn has_multiplicity(&self) -> bool {
        matches!(self.value(), Some(Value::Bound(_)))
    }
}

/// Where the new term stands, and its type.
pub struct Builder<'a> {
    pub ty: &'a Type,
    pub place: Place,
}

impl Builder<'_> {
    fn formula(&self, kind: FormulaKind) -> Value {
        Value::Formula(Formula { kind: Rc::new(kind), place: self.place })
    }

    fn set(&self, kind: ExprKind) -> Value {
        Value::Set(Expr { kind: Rc::new(kind), arity: self.ty.arity(), place: self.place })
    }

    fn int(&self, kind: IntKind) -> Value {
        Value::Int(IntExpr { kind: Rc::new(kind), place: self.place })
    }

    pub fn build(&self, op: &Op, operands: &[Node]) -> Result<Value> {
        Ok(match *op {
            Op::Plain(operator) => self.operator(operator, operands)?,
            Op::Bind(binder, ref groups) => self.binder(binder, groups, operands)?,
            Op::Call(function) => {
                let arguments = operands.iter().map(Node::to_set).collect::<Result<_>>()?;
                if self.ty.is_formula {
                    self.formula(FormulaKind::Call(function, arguments))
                } else {
                    self.set(ExprKind::Call(function, arguments))
                }
            }
            Op::Let(variable) => {
                let value = operands[0].to_term()?;
                match operands[1].to_term()? {
                    Term::Formula(body) => {
                        self.formula(FormulaKind::Let(Let { variable, value, body }))
                    }
                    Term::Set(body) => self.set(ExprKind::Let(Let { variable, value, body })),
                    Term::Int(body) => self.int(IntKind::Let(Let { variable, value, body })),
                }
            }
        })
    }

    fn binder(&self, binder: Binder, groups: &[Group], operands: &[Node]) -> Result<Value> {
        let decl = |(group, node): (&Group, &Node)| {
            let bound = node.to_declared_bound()?;
            if bound.multiplicity != Multiplicity::One && !matches!(binder, Binder::Quantifier(_)) {
                let cause = "a variable of a comprehension or a `sum` must be one atom of a set";
                return Err(Diagnostic::new(cause, node.place));
            }
            Ok(Decl { variables: group.variables.clone(), disjoint: group.disjoint, bound })
        };
        let decls = groups.iter().zip(operands).map(decl).collect::<Result<_>>()?;
        let body = &operands[groups.len()];
        Ok(match binder {
            Binder::Quantifier(quantifier) => {
                self.formula(FormulaKind::Quantified(quantifier, decls, body.to_formula()?))
            }
            Binder::Comprehension => self.set(ExprKind::Comprehension(decls, body.to_formula()?)),
            Binder::Sum => self.int(IntKind::Sum(decls, body.to_int()?)),
        })
    }

    fn operator(&self, operator: Operator, operands: &[Node]) -> Result<Value> {
        let formula = |at: usize| operands[at].to_formula();
        let set = |at: usize| operands[at].to_set();
        let int = |at: usize| operands[at].to_int();
        let formulas = || operands.iter().map(Node::to_formula).collect::<Result<_>>();
        let side = |at: usize, multiplicity| {
            operands[at].to_bound().map(|bound| Rc::new(Bound { multiplicity, ..bound }))
        };
        let any = |shape| Value::Bound(Bound { multiplicity: Multiplicity::Set, shape });
        Ok(match operator {
            Operator::Not => self.formula(FormulaKind::Not(formula(0)?)),
            Operator::And => self.formula(FormulaKind::And(formulas()?)),
            Operator::Or => self.formula(FormulaKind::Or(formulas()?)),
            Operator::Implies => self.formula(FormulaKind::Implies(formula(0)?, formula(1)?)),
            Operator::Iff => self.formula(FormulaKind::Iff(formula(0)?, formula(1)?)),
            Operator::If => match (operands[1].to_term()?, operands[2].to_term()?) {
                (Term::Formula(a), Term::Formula(b)) => {
                    self.formula(FormulaKind::If(formula(0)?, a, b))
                }
                (Term::Int(a), Term::Int(b)) => self.int(IntKind::If(formula(0)?, a, b)),
                _ => self.set(ExprKind::If(formula(0)?, set(1)?, set(2)?)),
            },
            Operator::Has(quantifier) => self.formula(FormulaKind::Has(quantifier, set(0)?)),
            Operator::In => self.formula(FormulaKind::In(set(0)?, operands[1].to_bound()?)),
            Operator::Equal => self.formula(FormulaKind::Equal(set(0)?, set(1)?)),
            Operator::Compare(how) => self.formula(FormulaKind::Compare(how, int(0)?, int(1)?)),
            Operator::Disjoint => self.formula(FormulaKind::Disjoint(
                operands.iter().map(Node::to_set).collect::<Result<_>>()?,
            )),
            Operator::TotalOrder => {
                self.formula(FormulaKind::TotalOrder(set(0)?, set(1)?, set(2)?))
            }
            Operator::Set(op) => self.set(ExprKind::Binary(op, set(0)?, set(1)?)),
            Operator::Arrow(Multiplicity::Set, Multiplicity::Set)
                if !operands.iter().any(Node::has_multiplicity) =>
            {
                self.set(ExprKind::Binary(SetOp::Product, set(0)?, set(1)?))
            }
            Operator::Arrow(left, right) => any(Shape::Arrow(side(0, left)?, side(1, right)?)),
            Operator::Sequence => {
                any(Shape::Sequence(side(0, Multiplicity::Set)?, side(1, Multiplicity::Lone)?))
            }
            Operator::Within(multiplicity) => {
                Value::Bound(Bound { multiplicity, ..operands[0].to_bound()? })
            }
            Operator::Transpose => self.set(ExprKind::Transpose(set(0)?)),
            Operator::Closure => self.set(ExprKind::Closure(set(0)?)),
            Operator::ReflexiveClosure => self.set(ExprKind::ReflexiveClosure(set(0)?)),
            Operator::Count => self.int(IntKind::Count(set(0)?)),
            Operator::ToInt => Value::Int(int(0)?),
            Operator::Arithmetic(op) => self.int(IntKind::Binary(op, int(0)?, int(1)?)),
        })
    }
}
