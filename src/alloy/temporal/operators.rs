//! The temporal operators, as foreign nodes of four kinds and their duals.

use crate::alloy::model::TemporalOp;
use crate::relational::{Expr, Formula, FormulaKind};

/// With just one operand, `Until` is `eventually` and `Since` is `once`.
#[derive(Clone, Copy, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Primitive {
    After,
    Before,
    Until,
    Since,
}

impl Primitive {
    pub fn of(formula: &Formula) -> Option<(Primitive, &[Formula])> {
        let FormulaKind::Foreign(number, operands) = formula.node().kind() else { return None };
        Some((Primitive::from_repr(*number)?, operands))
    }
}

pub fn apply(op: TemporalOp, operands: &[Formula]) -> Formula {
    let plain = |kind: Primitive| Formula::foreign(kind as u8, operands.iter().cloned());
    let dual =
        |kind: Primitive| Formula::foreign(kind as u8, operands.iter().map(Formula::not)).not();
    match op {
        TemporalOp::After => plain(Primitive::After),
        TemporalOp::Before => plain(Primitive::Before),
        TemporalOp::Until | TemporalOp::Eventually => plain(Primitive::Until),
        TemporalOp::Releases | TemporalOp::Always => dual(Primitive::Until),
        TemporalOp::Since | TemporalOp::Once => plain(Primitive::Since),
        TemporalOp::Triggered | TemporalOp::Historically => dual(Primitive::Since),
    }
}

pub fn always(formula: Formula) -> Formula {
    apply(TemporalOp::Always, &[formula])
}

pub fn prime(expr: &Expr) -> Expr {
    expr.foreign()
}
