//! Sets and relations.

use std::iter::repeat_n;

use super::Failure;
use super::fixed::Fixed;
use super::translator::{Recipe, Translator};
use crate::alloy::model::{self, ExprKind, SetOp};
use crate::relational::{Expr, Formula, Relation};

impl Translator<'_> {
    pub fn expr(&mut self, expr: &model::Expr) -> Result<Expr, Failure> {
        self.step(expr.place, |this| this.expr_by_kind(expr))
    }

    fn expr_by_kind(&mut self, expr: &model::Expr) -> Result<Expr, Failure> {
        Ok(match &*expr.kind {
            ExprKind::None => Expr::none(expr.arity),
            ExprKind::Iden => self.iden.clone(),
            ExprKind::Sig(sig) => self.sigs[sig.0].clone(),
            ExprKind::Field(field) => self.fields[field.0].clone(),
            ExprKind::Variable(variable) => self.value(*variable).set(),
            ExprKind::String(text) => self.frame.string(text).expr(),
            ExprKind::Successor => self.successor(),
            ExprKind::FromInt(int) => self.int(int)?.to_atom(),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right)?,
            ExprKind::Transpose(inner) => {
                let inner = self.expr(inner)?;
                self.shared(Recipe::Transpose(inner.identity()), &[&inner], |this| {
                    let transposed = inner.transpose();
                    this.note_fixed(&transposed, this.fixed(&inner).transposed());
                    transposed
                })
            }
            ExprKind::Closure(inner) => self.closure_of(inner)?,
            ExprKind::ReflexiveClosure(inner) => {
                let (closure, iden) = (self.closure_of(inner)?, self.iden.clone());
                self.combine(SetOp::Union, &closure, &iden)
            }
            ExprKind::If(test, then, otherwise) => {
                let (test, a, b) = (self.formula(test)?, self.expr(then)?, self.expr(otherwise)?);
                match (a.as_integer(), b.as_integer()) {
                    (Some(a), Some(b)) => test.ite_int(a, b).to_atom(),
                    _ => test.ite_expr(&a, &b),
                }
            }
            ExprKind::Comprehension(decls, body) => {
                let (decls, guards) = self.declare(decls)?;
                Expr::comprehension(decls, &conjoin(guards, self.formula(body)?))
            }
            ExprKind::Let(binding) => self.enter(binding).and_then(|body| self.expr(body))?,
            ExprKind::Call(function, arguments) => {
                self.call(*function, arguments, expr.place)?.set()
            }
        })
    }

    fn binary(
        &mut self,
        op: SetOp,
        left: &model::Expr,
        right: &model::Expr,
    ) -> Result<Expr, Failure> {
        // `a.*r` is `a + a.^r`, which needs no `iden`.
        let (start, reached) = match (op, &*left.kind, &*right.kind) {
            (SetOp::Join, _, ExprKind::ReflexiveClosure(step)) => {
                let (start, closure) = (self.expr(left)?, self.closure_of(step)?);
                (start.clone(), self.combine(op, &start, &closure))
            }
            (SetOp::Join, ExprKind::ReflexiveClosure(step), _) => {
                let (closure, end) = (self.closure_of(step)?, self.expr(right)?);
                (end.clone(), self.combine(op, &closure, &end))
            }
            _ => {
                let (left, right) = (self.expr(left)?, self.expr(right)?);
                return Ok(self.combine(op, &left, &right));
            }
        };
        Ok(self.combine(SetOp::Union, &start, &reached))
    }

    pub fn combine(&mut self, op: SetOp, a: &Expr, b: &Expr) -> Expr {
        self.shared(Recipe::Binary(op, a.identity(), b.identity()), &[a, b], |this| {
            let combined = match op {
                SetOp::Union => a.union(b),
                SetOp::Intersection => a.intersection(b),
                SetOp::Difference => a.difference(b),
                SetOp::Override => a.override_with(b),
                SetOp::Product => a.product(b),
                SetOp::Join => a.join(b),
                SetOp::Domain => b.intersection(&this.padded(a, b.arity())),
                SetOp::Range => {
                    let others = repeat_n(&this.anything, a.arity() - 1);
                    a.intersection(&others.fold(b.clone(), |columns, any| any.product(&columns)))
                }
            };
            this.note_fixed(
                &combined,
                Fixed::of_binary(op, this.fixed(a), this.fixed(b), a.arity()),
            );
            combined
        })
    }

    /// The tuples of this arity that start in `set`.
    pub fn padded(&self, set: &Expr, arity: usize) -> Expr {
        repeat_n(&self.anything, arity - 1).fold(set.clone(), |columns, any| columns.product(any))
    }

    /// The first column.
    pub fn domain(&self, relation: &Expr) -> Expr {
        let others = repeat_n(&self.anything, relation.arity() - 1);
        others.fold(relation.clone(), |rest, any| rest.join(any))
    }

    fn closure_of(&mut self, step: &model::Expr) -> Result<Expr, Failure> {
        self.expr(step).map(|step| self.closure(&step))
    }

    pub fn closure(&mut self, step: &Expr) -> Expr {
        self.shared(Recipe::Closure(step.identity()), &[step], |_| step.closure())
    }

    pub fn successor(&mut self) -> Expr {
        let make = || Relation::new("Int/next", 2);
        let relation = self.frame.successor.get_or_insert_with(make).clone();
        self.shared(Recipe::Successor, &[], |_| relation.expr())
    }
}

pub fn conjoin(guards: Vec<Formula>, body: Formula) -> Formula {
    if guards.is_empty() { body } else { Formula::and_all(guards.into_iter().chain([body])) }
}
