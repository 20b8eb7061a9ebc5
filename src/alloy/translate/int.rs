//! Integers.

use super::AlloyFailure;
use super::translator::CommandTranslator;
use crate::alloy::model::{self, AlloyIntOp, TypedIntKind};
use crate::relational::{Formula, IntExpr};

impl CommandTranslator<'_> {
    pub fn int(&mut self, int: &model::TypedInt) -> Result<IntExpr, AlloyFailure> {
        self.step(int.place, |this| this.int_by_kind(&int.kind))
    }

    fn int_by_kind(&mut self, kind: &TypedIntKind) -> Result<IntExpr, AlloyFailure> {
        let half = (1i64 << self.frame.sizes.bitwidth) / 2;
        Ok(match kind {
            TypedIntKind::Literal(value) => IntExpr::constant(*value),
            TypedIntKind::Min => IntExpr::constant(-half),
            TypedIntKind::Max => IntExpr::constant(half - 1),
            TypedIntKind::Variable(variable) => self.value(*variable).int(),
            TypedIntKind::Count(set) => self.expr(set)?.count(),
            TypedIntKind::FromSet(set) => {
                let set = self.expr(set)?;
                match set.as_integer() {
                    Some(int) => int.clone(),
                    None if self.is_scalar(&set) => set.bitwise_or(),
                    None => set.sum(),
                }
            }
            TypedIntKind::Binary(op, left, right) => {
                let (a, b) = (self.int(left)?, self.int(right)?);
                match op {
                    AlloyIntOp::Add => a.add(&b),
                    AlloyIntOp::Subtract => a.sub(&b),
                    AlloyIntOp::Multiply => a.mul(&b),
                    AlloyIntOp::Divide => a.div(&b),
                    AlloyIntOp::Remainder => a.rem(&b),
                    AlloyIntOp::ShiftLeft => a.shl(&b),
                    AlloyIntOp::ShiftRightSigned => a.sha(&b),
                    AlloyIntOp::ShiftRightUnsigned => a.shr(&b),
                }
            }
            TypedIntKind::If(test, then, otherwise) => {
                self.formula(test)?.ite_int(&self.int(then)?, &self.int(otherwise)?)
            }
            TypedIntKind::Sum(decls, body) => {
                let (decls, guards) = self.declare(decls)?;
                let term =
                    Formula::and_all(guards).ite_int(&self.int(body)?, &IntExpr::constant(0));
                IntExpr::sum_over(decls, &term)
            }
            TypedIntKind::Let(binding) => self.enter(binding).and_then(|body| self.int(body))?,
        })
    }
}
