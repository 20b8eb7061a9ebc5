//! Integers.

use super::Failure;
use super::translator::Translator;
use crate::alloy::model::{self, IntKind, IntOp};
use crate::relational::{Formula, IntExpr};

impl Translator<'_> {
    pub fn int(&mut self, int: &model::IntExpr) -> Result<IntExpr, Failure> {
        self.step(int.place, |this| this.int_by_kind(&int.kind))
    }

    fn int_by_kind(&mut self, kind: &IntKind) -> Result<IntExpr, Failure> {
        let half = (1i64 << self.frame.sizes.bitwidth) / 2;
        Ok(match kind {
            IntKind::Literal(value) => IntExpr::constant(*value),
            IntKind::Min => IntExpr::constant(-half),
            IntKind::Max => IntExpr::constant(half - 1),
            IntKind::Variable(variable) => self.value(*variable).int(),
            IntKind::Count(set) => self.expr(set)?.count(),
            IntKind::FromSet(set) => {
                let set = self.expr(set)?;
                match set.as_integer() {
                    Some(int) => int.clone(),
                    None if self.is_scalar(&set) => set.bitwise_or(),
                    None => set.sum(),
                }
            }
            IntKind::Binary(op, left, right) => {
                let (a, b) = (self.int(left)?, self.int(right)?);
                match op {
                    IntOp::Add => a.add(&b),
                    IntOp::Subtract => a.sub(&b),
                    IntOp::Multiply => a.mul(&b),
                    IntOp::Divide => a.div(&b),
                    IntOp::Remainder => a.rem(&b),
                    IntOp::ShiftLeft => a.shl(&b),
                    IntOp::ShiftRightSigned => a.sha(&b),
                    IntOp::ShiftRightUnsigned => a.shr(&b),
                }
            }
            IntKind::If(test, then, otherwise) => {
                self.formula(test)?.ite_int(&self.int(then)?, &self.int(otherwise)?)
            }
            IntKind::Sum(decls, body) => {
                let (decls, guards) = self.declare(decls)?;
                let term =
                    Formula::and_all(guards).ite_int(&self.int(body)?, &IntExpr::constant(0));
                IntExpr::sum_over(decls, &term)
            }
            IntKind::Let(binding) => self.enter(binding).and_then(|body| self.int(body))?,
        })
    }
}
