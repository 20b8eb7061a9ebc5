//! Integers, and where they may not fit.

use indexmap::IndexSet;

use super::AlloyFailure;
use super::translator::CommandTranslator;
use crate::alloy::model::{self, AlloyIntOp, TypedIntKind};
use crate::relational::{Finder, Formula, IntExpr};
use crate::source::Place;

/// A number that is more than the bit width can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Misfit {
    pub kind: MisfitKind,
    pub value: i64,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MisfitKind {
    Constant,
    /// The value is only a bound, from the scopes.
    Count,
}

impl Misfit {
    /// The least bit width that holds it.
    pub fn width(&self) -> u32 {
        i64::BITS + 1 - self.value.max(!self.value).leading_zeros()
    }
}

/// The constants and counts that a command reaches.
#[derive(Default)]
pub struct IntegerUses {
    constants: IndexSet<(Place, i64)>,
    /// By label.
    counts: IndexSet<Place>,
}

impl IntegerUses {
    pub fn misfits(&self, finder: &Finder, bitwidth: u32) -> Vec<Misfit> {
        let constant = |&(place, value)| Misfit { kind: MisfitKind::Constant, value, place };
        let count = |(label, &place)| Misfit {
            kind: MisfitKind::Count,
            value: finder.largest_count(label) as i64,
            place,
        };
        let all =
            self.constants.iter().map(constant).chain(self.counts.iter().enumerate().map(count));
        all.filter(|it| bitwidth > 0 && it.width() > bitwidth).collect()
    }
}

impl CommandTranslator<'_> {
    pub fn int(&mut self, int: &model::TypedInt) -> Result<IntExpr, AlloyFailure> {
        self.step(int.place, |this| this.int_by_kind(int))
    }

    fn int_by_kind(&mut self, int: &model::TypedInt) -> Result<IntExpr, AlloyFailure> {
        let half = (1i64 << self.frame.sizes.bitwidth) / 2;
        Ok(match &*int.kind {
            TypedIntKind::Literal(value) => {
                self.integers.constants.insert((int.place, *value));
                IntExpr::constant(*value)
            }
            TypedIntKind::Min => IntExpr::constant(-half),
            TypedIntKind::Max => IntExpr::constant(half - 1),
            TypedIntKind::Variable(variable) => self.value(*variable).int(),
            TypedIntKind::Count(set) => {
                self.expr(set)?.labelled_count(self.integers.counts.insert_full(int.place).0)
            }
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
