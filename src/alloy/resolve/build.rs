//! Settled, well-typed operands to a term of the model, with the coercions between its sorts.

use std::sync::Arc;

use super::Resolved;
use super::node::{DeclGroup, Draft, DraftOp, DraftValue};
use super::types::AlloyType;
use crate::alloy::model::{
    AlloyMultiplicity, AlloySetOp, BoundShape, DeclBound, Let, TypedDecl, TypedExpr, TypedExprKind,
    TypedFormula, TypedFormulaKind, TypedInt, TypedIntKind, TypedTerm,
};
use crate::alloy::syntax::{AlloyOperator, Binder};
use crate::source::{Diagnostic, Place};

impl Draft {
    pub fn to_formula(&self) -> Resolved<TypedFormula> {
        match self.value() {
            Some(DraftValue::Formula(formula)) => Ok(formula.clone()),
            _ => Err(Diagnostic::new("this must be a formula", self.place)),
        }
    }

    pub fn to_set(&self) -> Resolved<TypedExpr> {
        match self.value() {
            Some(DraftValue::Set(expr)) => Ok(expr.clone()),
            Some(DraftValue::Int(int)) => Ok(TypedExpr {
                kind: Arc::new(TypedExprKind::FromInt(int.clone())),
                arity: 1,
                place: int.place,
            }),
            Some(DraftValue::Bound(_)) => Err(Diagnostic::new(
                "a multiplicity is allowed only in a declaration or after `in`",
                self.place,
            )),
            _ => Err(Diagnostic::new("this must be a set or a relation", self.place)),
        }
    }

    fn to_int(&self) -> Resolved<TypedInt> {
        if let Some(DraftValue::Int(int)) = self.value() {
            return Ok(int.clone());
        }
        Ok(TypedInt { kind: Arc::new(TypedIntKind::FromSet(self.to_set()?)), place: self.place })
    }

    pub fn to_term(&self) -> Resolved<TypedTerm> {
        Ok(match self.value() {
            Some(DraftValue::Formula(formula)) => TypedTerm::Formula(formula.clone()),
            Some(DraftValue::Int(int)) => TypedTerm::Int(int.clone()),
            _ => TypedTerm::Set(self.to_set()?),
        })
    }

    /// As after `in`.
    fn to_bound(&self) -> Resolved<DeclBound> {
        if let Some(DraftValue::Bound(bound)) = self.value() {
            return Ok(bound.clone());
        }
        Ok(DeclBound {
            multiplicity: AlloyMultiplicity::Set,
            shape: BoundShape::Within(self.to_set()?),
        })
    }

    /// As after `:`, where a bare set means one of its atoms.
    pub fn to_declared_bound(&self) -> Resolved<DeclBound> {
        let bound = self.to_bound()?;
        let is_bare_set = bound.arity() == 1 && !self.has_multiplicity();
        Ok(if is_bare_set {
            DeclBound { multiplicity: AlloyMultiplicity::One, ..bound }
        } else {
            bound
        })
    }

    fn has_multiplicity(&self) -> bool {
        matches!(self.value(), Some(DraftValue::Bound(_)))
    }
}

/// Where the new term stands, and its type.
pub struct TermBuilder<'a> {
    pub ty: &'a AlloyType,
    pub place: Place,
}

impl TermBuilder<'_> {
    fn formula(&self, kind: TypedFormulaKind) -> DraftValue {
        DraftValue::Formula(TypedFormula { kind: Arc::new(kind), place: self.place })
    }

    fn set(&self, kind: TypedExprKind) -> DraftValue {
        DraftValue::Set(TypedExpr {
            kind: Arc::new(kind),
            arity: self.ty.arity(),
            place: self.place,
        })
    }

    fn int(&self, kind: TypedIntKind) -> DraftValue {
        DraftValue::Int(TypedInt { kind: Arc::new(kind), place: self.place })
    }

    pub fn build(&self, op: &DraftOp, operands: &[Draft]) -> Resolved<DraftValue> {
        Ok(match *op {
            DraftOp::Plain(operator) => self.operator(operator, operands)?,
            DraftOp::Bind(binder, ref groups) => self.binder(binder, groups, operands)?,
            DraftOp::Call(function) => {
                let arguments = operands.iter().map(Draft::to_set).collect::<Resolved<_>>()?;
                if self.ty.is_formula {
                    self.formula(TypedFormulaKind::Call(function, arguments))
                } else {
                    self.set(TypedExprKind::Call(function, arguments))
                }
            }
            DraftOp::Let(variable) => {
                let value = operands[0].to_term()?;
                match operands[1].to_term()? {
                    TypedTerm::Formula(body) => {
                        self.formula(TypedFormulaKind::Let(Let { variable, value, body }))
                    }
                    TypedTerm::Set(body) => {
                        self.set(TypedExprKind::Let(Let { variable, value, body }))
                    }
                    TypedTerm::Int(body) => {
                        self.int(TypedIntKind::Let(Let { variable, value, body }))
                    }
                }
            }
        })
    }

    fn binder(
        &self,
        binder: Binder,
        groups: &[DeclGroup],
        operands: &[Draft],
    ) -> Resolved<DraftValue> {
        let decl = |(group, node): (&DeclGroup, &Draft)| {
            let bound = node.to_declared_bound()?;
            if bound.multiplicity != AlloyMultiplicity::One
                && !matches!(binder, Binder::Quantifier(_))
            {
                let cause = "a variable of a comprehension or a `sum` must be one atom of a set";
                return Err(Diagnostic::new(cause, node.place));
            }
            Ok(TypedDecl { variables: group.variables.clone(), disjoint: group.disjoint, bound })
        };
        let decls = groups.iter().zip(operands).map(decl).collect::<Resolved<_>>()?;
        let body = &operands[groups.len()];
        Ok(match binder {
            Binder::Quantifier(quantifier) => {
                self.formula(TypedFormulaKind::Quantified(quantifier, decls, body.to_formula()?))
            }
            Binder::Comprehension => {
                self.set(TypedExprKind::Comprehension(decls, body.to_formula()?))
            }
            Binder::Sum => self.int(TypedIntKind::Sum(decls, body.to_int()?)),
        })
    }

    fn operator(&self, operator: AlloyOperator, operands: &[Draft]) -> Resolved<DraftValue> {
        let formula = |at: usize| operands[at].to_formula();
        let set = |at: usize| operands[at].to_set();
        let int = |at: usize| operands[at].to_int();
        let formulas = || operands.iter().map(Draft::to_formula).collect::<Resolved<_>>();
        let side = |at: usize, multiplicity| {
            operands[at].to_bound().map(|bound| Arc::new(DeclBound { multiplicity, ..bound }))
        };
        let any =
            |shape| DraftValue::Bound(DeclBound { multiplicity: AlloyMultiplicity::Set, shape });
        Ok(match operator {
            AlloyOperator::Not => self.formula(TypedFormulaKind::Not(formula(0)?)),
            AlloyOperator::And => self.formula(TypedFormulaKind::And(formulas()?)),
            AlloyOperator::Or => self.formula(TypedFormulaKind::Or(formulas()?)),
            AlloyOperator::Implies => {
                self.formula(TypedFormulaKind::Implies(formula(0)?, formula(1)?))
            }
            AlloyOperator::Iff => self.formula(TypedFormulaKind::Iff(formula(0)?, formula(1)?)),
            AlloyOperator::If => match (operands[1].to_term()?, operands[2].to_term()?) {
                (TypedTerm::Formula(a), TypedTerm::Formula(b)) => {
                    self.formula(TypedFormulaKind::If(formula(0)?, a, b))
                }
                (TypedTerm::Int(a), TypedTerm::Int(b)) => {
                    self.int(TypedIntKind::If(formula(0)?, a, b))
                }
                _ => self.set(TypedExprKind::If(formula(0)?, set(1)?, set(2)?)),
            },
            AlloyOperator::Has(quantifier) => {
                self.formula(TypedFormulaKind::Has(quantifier, set(0)?))
            }
            AlloyOperator::In => {
                self.formula(TypedFormulaKind::In(set(0)?, operands[1].to_bound()?))
            }
            AlloyOperator::Equal => self.formula(TypedFormulaKind::Equal(set(0)?, set(1)?)),
            AlloyOperator::Compare(how) => {
                self.formula(TypedFormulaKind::Compare(how, int(0)?, int(1)?))
            }
            AlloyOperator::Disjoint => self.formula(TypedFormulaKind::Disjoint(
                operands.iter().map(Draft::to_set).collect::<Resolved<_>>()?,
            )),
            AlloyOperator::TotalOrder => {
                self.formula(TypedFormulaKind::TotalOrder(set(0)?, set(1)?, set(2)?))
            }
            AlloyOperator::Set(op) => self.set(TypedExprKind::Binary(op, set(0)?, set(1)?)),
            AlloyOperator::Arrow(AlloyMultiplicity::Set, AlloyMultiplicity::Set)
                if !operands.iter().any(Draft::has_multiplicity) =>
            {
                self.set(TypedExprKind::Binary(AlloySetOp::Product, set(0)?, set(1)?))
            }
            AlloyOperator::Arrow(left, right) => {
                any(BoundShape::Arrow(side(0, left)?, side(1, right)?))
            }
            AlloyOperator::Sequence => any(BoundShape::Sequence(
                side(0, AlloyMultiplicity::Set)?,
                side(1, AlloyMultiplicity::Lone)?,
            )),
            AlloyOperator::Within(multiplicity) => {
                DraftValue::Bound(DeclBound { multiplicity, ..operands[0].to_bound()? })
            }
            AlloyOperator::Temporal(op) => {
                self.formula(TypedFormulaKind::Temporal(op, formulas()?))
            }
            AlloyOperator::Prime => self.set(TypedExprKind::Prime(set(0)?)),
            AlloyOperator::Transpose => self.set(TypedExprKind::Transpose(set(0)?)),
            AlloyOperator::Closure => self.set(TypedExprKind::Closure(set(0)?)),
            AlloyOperator::ReflexiveClosure => self.set(TypedExprKind::ReflexiveClosure(set(0)?)),
            AlloyOperator::Count => self.int(TypedIntKind::Count(set(0)?)),
            AlloyOperator::ToInt => DraftValue::Int(int(0)?),
            AlloyOperator::Arithmetic(op) => self.int(TypedIntKind::Binary(op, int(0)?, int(1)?)),
        })
    }
}
