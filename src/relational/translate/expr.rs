//! Expressions to matrices.

use smallvec::SmallVec;

use super::{MatrixTranslator, Partial};
use crate::circuit::{Bit, Bus};
use crate::relational::ast::{ExprKind, SetOp};
use crate::relational::matrix::Matrix;
use crate::relational::{Decl, Expr, FinderError, Formula, IntExpr};

type Factors = SmallVec<[Matrix; 3]>;

impl MatrixTranslator {
    pub fn expr(&mut self, expr: &Expr) -> Result<Partial<Matrix>, FinderError> {
        match expr.node().kind() {
            ExprKind::Relation(relation) => Ok(Partial::defined(self.relation(relation)?.clone())),
            ExprKind::Variable(name) => Ok(Partial::defined(self.binding(name)?.value.clone())),
            _ => self.cached(expr.node(), |tables| &mut tables.exprs, |this| this.compound(expr)),
        }
    }

    fn compound(&mut self, expr: &Expr) -> Result<Partial<Matrix>, FinderError> {
        let (packing, arity) = (self.packing, expr.arity());
        packing.admit(arity, &self.universe)?;
        match expr.node().kind() {
            ExprKind::Relation(_) | ExprKind::Variable(_) => self.expr(expr),
            ExprKind::Constant(tuples) => {
                Ok(Partial::defined(Matrix::over(packing, tuples, |_| Bit::TRUE)))
            }
            ExprKind::Univ | ExprKind::Iden => {
                let keys =
                    self.universe.atoms().map(|a| packing.pack(std::iter::repeat_n(a, arity)));
                let entries = keys.map(|key| (key, Bit::TRUE)).collect();
                Ok(Partial::defined(Matrix::new(packing, arity, entries)))
            }
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, arity),
            ExprKind::Transpose(inner) => Ok(self.expr(inner)?.map(|matrix| matrix.transpose())),
            ExprKind::Closure(inner) => {
                let inner = self.expr(inner)?;
                Ok(Partial {
                    value: inner.value.closure(&mut self.circuit, &self.options)?,
                    ..inner
                })
            }
            ExprKind::Comprehension(decls, body) => self.comprehension(decls, body, arity),
            ExprKind::If(test, then, otherwise) => {
                self.branch(test, [then, otherwise], Self::expr, |circuit, test, a, b| {
                    Matrix::ite(test, a, b, circuit)
                })
            }
            ExprKind::AtomsOf(int) => self.atoms_of(int),
            ExprKind::Foreign(_) => unreachable!("a front end rewrites its own operators"),
        }
    }

    fn binary(
        &mut self,
        op: SetOp,
        left: &Expr,
        right: &Expr,
        arity: usize,
    ) -> Result<Partial<Matrix>, FinderError> {
        let is_better_swapped =
            op == SetOp::Intersection && left.is_product() && !right.is_product();
        let (left, right) = if is_better_swapped { (right, left) } else { (left, right) };
        let a = self.expr(left)?;
        if a.value.is_empty() && self.is_total() && !matches!(op, SetOp::Union | SetOp::Override) {
            return Ok(Partial::defined(Matrix::new(self.packing, arity, Vec::new())));
        }
        if let SetOp::Intersection | SetOp::Difference = op {
            let b = self.factors(right)?;
            let value = a.value.map(|key, bit| {
                let has = Matrix::product_has(&b.value, key, &mut self.circuit);
                self.circuit.and(bit, has.negate_if(op == SetOp::Difference))
            });
            return Ok(self.of_both(value, &a, &b));
        }
        let b = self.expr(right)?;
        let value = match op {
            SetOp::Override => a.value.override_with(&b.value, &mut self.circuit),
            SetOp::Join => a.value.join(&b.value, &mut self.circuit, &self.options)?,
            SetOp::Product => {
                self.options.admit(arity, a.value.len() as u128 * b.value.len() as u128)?;
                a.value.product(&b.value, &mut self.circuit)
            }
            _ => a.value.union(&b.value, &mut self.circuit),
        };
        Ok(self.of_both(value, &a, &b))
    }

    /// Matrices whose product is `expr`, for a caller that only looks tuples up in it.
    pub(super) fn factors(&mut self, expr: &Expr) -> Result<Partial<Factors>, FinderError> {
        let mut factors = Partial::defined(Factors::new());
        let mut pending: SmallVec<[&Expr; 4]> = SmallVec::from_slice(&[expr]);
        while let Some(part) = pending.pop() {
            if let ExprKind::Binary(SetOp::Product, left, right) = part.node().kind() {
                pending.extend([right, left]);
            } else {
                let factor = self.expr(part)?;
                factors.undefined = self.circuit.or(factors.undefined, factor.undefined);
                factors.value.push(factor.value);
            }
        }
        Ok(factors)
    }

    fn comprehension(
        &mut self,
        decls: &[Decl],
        body: &Formula,
        arity: usize,
    ) -> Result<Partial<Matrix>, FinderError> {
        let mut entries = Vec::new();
        let undefined = self.each_choice(decls, &mut |this, choice| {
            let body = this.formula(body)?;
            let bit = this.circuit.and(choice.possible, body.value);
            entries.extend((bit != Bit::FALSE).then_some((choice.key, bit)));
            this.options.admit(arity, entries.len() as u128)?;
            Ok(body.undefined)
        })?;
        Ok(Partial { value: Matrix::new(self.packing, arity, entries), undefined })
    }

    fn atoms_of(&mut self, int: &IntExpr) -> Result<Partial<Matrix>, FinderError> {
        Ok(self.int(int)?.map(|word| {
            let near =
                self.universe.integers().filter(|(_, v)| (word.lo()..=word.hi()).contains(v));
            let entries = near.map(|(atom, value)| {
                (
                    self.packing.pack([atom]),
                    self.circuit.equal(&word, &Bus::constant(value.clone())),
                )
            });
            Matrix::new(self.packing, 1, entries.collect())
        }))
    }
}
