//! Sets and relations.

use std::iter::repeat_n;

use super::AlloyFailure;
use super::fixed::Fixed;
use super::translator::{CommandTranslator, Recipe};
use crate::alloy::model::{self, AlloySetOp, TypedExprKind};
use crate::alloy::temporal;
use crate::relational::{Expr, Formula, Relation};
use crate::source::Diagnostic;

impl CommandTranslator<'_> {
    pub fn expr(&mut self, expr: &model::TypedExpr) -> Result<Expr, AlloyFailure> {
        self.step(expr.place, |this| this.expr_by_kind(expr))
    }

    fn expr_by_kind(&mut self, expr: &model::TypedExpr) -> Result<Expr, AlloyFailure> {
        Ok(match &*expr.kind {
            TypedExprKind::None => Expr::none(expr.arity),
            TypedExprKind::Iden => self.iden.clone(),
            TypedExprKind::Sig(sig) => self.sigs[sig.0].clone(),
            TypedExprKind::Field(field) => self.fields[field.0].clone(),
            TypedExprKind::Variable(variable) => self.value(*variable).set(),
            TypedExprKind::String(text) => self.frame.string(text).expr(),
            TypedExprKind::Successor => self.successor(),
            TypedExprKind::FromInt(int) => self.int(int)?.to_atom(),
            TypedExprKind::Binary(op, left, right) => self.binary(*op, left, right)?,
            TypedExprKind::Transpose(inner) => {
                let inner = self.expr(inner)?;
                self.shared(Recipe::Transpose(inner.identity()), &[&inner], |this| {
                    let transposed = inner.transpose();
                    this.note_fixed(&transposed, this.fixed(&inner).transposed());
                    transposed
                })
            }
            TypedExprKind::Prime(inner) => {
                let inner = self.expr(inner)?;
                self.shared(Recipe::Prime(inner.identity()), &[&inner], |this| {
                    let primed = temporal::prime(&inner);
                    this.note_fixed(&primed, this.fixed(&inner));
                    primed
                })
            }
            TypedExprKind::OfInstance(name) => {
                let found = self.of_instance.get(name).filter(|it| it.arity() == expr.arity);
                let absent = || Diagnostic::new(format!("this instance has no `{name}`"), None);
                found.cloned().ok_or_else(absent)?
            }
            TypedExprKind::Closure(inner) => self.closure_of(inner)?,
            TypedExprKind::ReflexiveClosure(inner) => {
                let (closure, iden) = (self.closure_of(inner)?, self.iden.clone());
                self.combine(AlloySetOp::Union, &closure, &iden)
            }
            TypedExprKind::If(test, then, otherwise) => {
                let (test, a, b) = (self.formula(test)?, self.expr(then)?, self.expr(otherwise)?);
                match (a.as_integer(), b.as_integer()) {
                    (Some(a), Some(b)) => test.ite_int(a, b).to_atom(),
                    _ => test.ite_expr(&a, &b),
                }
            }
            TypedExprKind::Comprehension(decls, body) => {
                let (decls, guards) = self.declare(decls)?;
                Expr::comprehension(decls, &conjoin(guards, self.formula(body)?))
            }
            TypedExprKind::Let(binding) => self.enter(binding).and_then(|body| self.expr(body))?,
            TypedExprKind::Call(function, arguments) => {
                self.call(*function, arguments, expr.place)?.set()
            }
        })
    }

    fn binary(
        &mut self,
        op: AlloySetOp,
        left: &model::TypedExpr,
        right: &model::TypedExpr,
    ) -> Result<Expr, AlloyFailure> {
        // `a.*r` is `a + a.^r`, which needs no `iden`.
        let (start, reached) = match (op, &*left.kind, &*right.kind) {
            (AlloySetOp::Join, _, TypedExprKind::ReflexiveClosure(step)) => {
                let (start, closure) = (self.expr(left)?, self.closure_of(step)?);
                (start.clone(), self.combine(op, &start, &closure))
            }
            (AlloySetOp::Join, TypedExprKind::ReflexiveClosure(step), _) => {
                let (closure, end) = (self.closure_of(step)?, self.expr(right)?);
                (end.clone(), self.combine(op, &closure, &end))
            }
            _ => {
                let (left, right) = (self.expr(left)?, self.expr(right)?);
                return Ok(self.combine(op, &left, &right));
            }
        };
        Ok(self.combine(AlloySetOp::Union, &start, &reached))
    }

    pub fn combine(&mut self, op: AlloySetOp, a: &Expr, b: &Expr) -> Expr {
        self.shared(Recipe::Binary(op, a.identity(), b.identity()), &[a, b], |this| {
            let combined = match op {
                AlloySetOp::Union => a.union(b),
                AlloySetOp::Intersection => a.intersection(b),
                AlloySetOp::Difference => a.difference(b),
                AlloySetOp::Override => a.override_with(b),
                AlloySetOp::Product => a.product(b),
                AlloySetOp::Join => a.join(b),
                AlloySetOp::Domain => b.intersection(&this.padded(a, b.arity())),
                AlloySetOp::Range => {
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

    fn closure_of(&mut self, step: &model::TypedExpr) -> Result<Expr, AlloyFailure> {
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
