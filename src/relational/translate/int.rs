//! Integer expressions to words. Each result is computed exactly and then, if need be, wrapped.

use std::ops::RangeInclusive;

use itertools::Itertools;
use num_bigint::BigInt;

use super::{MatrixTranslator, Partial};
use crate::circuit::{Bit, Bus, Circuit};
use crate::relational::ast::{ExprKind, IntKind, IntOp};
use crate::relational::{Decl, Expr, FinderError, IntExpr, IntSemantics, Universe, UniverseAtom};

pub fn dense_integers(universe: &Universe) -> Option<RangeInclusive<BigInt>> {
    let values = universe.integers().map(|(_, value)| value).sorted_unstable().collect_vec();
    let range = (*values.first()?).clone()..=(*values.last()?).clone();
    values.windows(2).all(|pair| pair[0] + 1 == *pair[1]).then_some(range)
}

impl MatrixTranslator {
    pub fn int(&mut self, int: &IntExpr) -> Result<Partial<Bus>, FinderError> {
        self.cached(
            int.node(),
            |tables| &mut tables.ints,
            |this| this.exact(int).map(|exact| this.wrap(exact)),
        )
    }

    fn wrap(&mut self, exact: Partial<Bus>) -> Partial<Bus> {
        let IntSemantics::Wrapping { bits, .. } = self.options.integers else { return exact };
        let width = bits.max(1) as usize;
        self.may_overflow |= exact.value.width() > width;
        let fits =
            if self.is_total() { Bit::TRUE } else { self.circuit.fits_signed(&exact.value, width) };
        let undefined = self.circuit.or(exact.undefined, !fits);
        Partial { value: exact.value.wrap_signed(width), undefined }
    }

    fn exact(&mut self, int: &IntExpr) -> Result<Partial<Bus>, FinderError> {
        match int.node().kind() {
            IntKind::Constant(value) => Ok(Partial::defined(Bus::constant(value.clone()))),
            IntKind::Count(set, label) => Ok(self.expr(set)?.map(|set| {
                if let Some(label) = label {
                    let largest = self.largest_counts.entry(*label).or_default();
                    *largest = set.len().max(*largest);
                }
                self.circuit.count(set.bits())
            })),
            IntKind::Sum(set) => self.sum(set),
            IntKind::BitwiseOr(set) => self.bitwise_or(set),
            IntKind::SumOver(decls, body) => self.sum_over(decls, body),
            IntKind::Binary(op, left, right) => {
                let (a, b) = (self.int(left)?, self.int(right)?);
                let value = self.arithmetic(*op, &a.value, &b.value)?;
                let mut result = self.of_both(value, &a, &b);
                let divides = matches!(op, IntOp::Div | IntOp::Rem);
                self.may_overflow |= divides;
                if divides && !self.is_total() {
                    let by_zero = self.circuit.equal(&b.value, &Bus::constant(0));
                    result.undefined = self.circuit.or(result.undefined, by_zero);
                }
                Ok(result)
            }
            IntKind::If(test, then, otherwise) => {
                self.branch(test, [then, otherwise], Self::int, Circuit::ite_bus)
            }
        }
    }

    fn sum(&mut self, set: &Expr) -> Result<Partial<Bus>, FinderError> {
        // Alloy's arithmetic goes through atoms at every step; the round trip changes nothing.
        if let ExprKind::AtomsOf(int) = set.node().kind() {
            let word = self.int(int)?;
            let carried = |end| self.dense_integers.as_ref().is_some_and(|all| all.contains(end));
            if carried(word.value.lo()) && carried(word.value.hi()) {
                return Ok(word);
            }
        }
        Ok(self.expr(set)?.map(|set| {
            let weight = |key| self.universe.value(UniverseAtom(key as u32));
            let terms = set.entries().iter().filter_map(|&(key, bit)| Some((bit, weight(key)?)));
            self.circuit.weighted_sum(terms)
        }))
    }

    fn bitwise_or(&mut self, set: &Expr) -> Result<Partial<Bus>, FinderError> {
        Ok(self.expr(set)?.map(|set| {
            let value = |key| self.universe.value(UniverseAtom(key as u32));
            let terms = set.entries().iter().filter_map(|&(key, bit)| Some((bit, value(key)?)));
            let width = 1 + terms.clone().map(|term| term.1.bits()).max().unwrap_or(0);
            let bits = (0..width).map(|place| {
                self.circuit
                    .or_all(terms.clone().filter(|term| term.1.bit(place)).map(|term| term.0))
            });
            Bus::signed(bits.collect())
        }))
    }

    fn sum_over(&mut self, decls: &[Decl], body: &IntExpr) -> Result<Partial<Bus>, FinderError> {
        let (mut terms, zero) = (Vec::new(), Bus::constant(0));
        let undefined = self.each_choice(decls, &mut |this, choice| {
            let term = this.int(body)?;
            terms.push(this.circuit.ite_bus(choice.possible, &term.value, &zero));
            Ok(term.undefined)
        })?;
        Ok(Partial { value: self.circuit.sum(terms), undefined })
    }

    fn arithmetic(&mut self, op: IntOp, a: &Bus, b: &Bus) -> Result<Bus, FinderError> {
        let circuit = &mut self.circuit;
        let width = match self.options.integers {
            IntSemantics::Exact => None,
            IntSemantics::Wrapping { bits, .. } => Some(bits.max(1) as usize),
        };
        let distance = || match width {
            None => b.clone(),
            Some(width) => b.wrap_unsigned(width.next_power_of_two().ilog2() as usize),
        };
        Ok(match (op, width) {
            (IntOp::Add, _) => circuit.add(a, b),
            (IntOp::Sub, _) => circuit.sub(a, b),
            (IntOp::Mul, _) => circuit.mul(a, b)?,
            (IntOp::Div, _) => {
                let zero = Bus::constant(0);
                let minus_sign =
                    Bus::signed(vec![!circuit.equal(a, &zero), circuit.less(&zero, a)]);
                let (by_zero, quotient) = (circuit.equal(b, &zero), circuit.div_truncate(a, b)?.0);
                circuit.ite_bus(by_zero, &minus_sign, &quotient)
            }
            (IntOp::Rem, _) => circuit.div_truncate(a, b)?.1,
            (IntOp::Shl, _) => circuit.shift_left(a, &distance())?,
            (IntOp::Shr, Some(width)) => {
                circuit.shift_right(&a.wrap_unsigned(width), &distance()).wrap_signed(width)
            }
            (IntOp::Shr | IntOp::Sha, _) => circuit.shift_right(a, &distance()),
        })
    }
}
