//! Exact integer expressions with known ranges, built once, so that they can serve as keys.

use itertools::{Itertools, iproduct};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use rustc_hash::FxHashMap;

use super::guard::{GuardId, Guards};
use crate::lisp::number::integer_length;
use crate::relational::IntExpr;

/// An expression in [`IntTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IntId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Multiply,
    /// Rounds towards zero. Meaningless for a divisor of 0.
    Quotient,
    /// Has the sign of the dividend, and is the dividend for a divisor of 0.
    Remainder,
    Choose(GuardId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum IntComparison {
    Less,
    Equal,
}

struct Ranged {
    expr: IntExpr,
    lo: BigInt,
    hi: BigInt,
}

#[derive(Default)]
pub struct IntTable {
    entries: Vec<Ranged>,
    constants: FxHashMap<BigInt, IntId>,
    results: FxHashMap<(Operation, IntId, IntId), IntId>,
    comparisons: FxHashMap<(IntComparison, IntId, IntId), GuardId>,
}

impl IntTable {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Requires that `expr` is always in `lo..=hi`.
    pub fn add(&mut self, expr: IntExpr, lo: BigInt, hi: BigInt) -> IntId {
        if lo == hi { self.constant(lo) } else { self.push(Ranged { expr, lo, hi }) }
    }

    fn push(&mut self, ranged: Ranged) -> IntId {
        self.entries.push(ranged);
        IntId(self.entries.len() as u32 - 1)
    }

    fn get(&self, int: IntId) -> &Ranged {
        &self.entries[int.0 as usize]
    }

    pub fn constant(&mut self, value: impl Into<BigInt>) -> IntId {
        let value = value.into();
        self.constants.get(&value).copied().unwrap_or_else(|| {
            let expr = IntExpr::constant(value.clone());
            let int = self.push(Ranged { expr, lo: value.clone(), hi: value.clone() });
            self.constants.insert(value, int);
            int
        })
    }

    pub fn as_constant(&self, int: IntId) -> Option<&BigInt> {
        let Ranged { lo, hi, .. } = self.get(int);
        (lo == hi).then_some(lo)
    }

    /// The bits that its values may take, without the sign.
    pub fn width(&self, int: IntId) -> u64 {
        integer_length(&self.get(int).lo).max(integer_length(&self.get(int).hi))
    }

    pub fn choose(
        &mut self,
        guards: &Guards,
        test: GuardId,
        then: IntId,
        otherwise: IntId,
    ) -> IntId {
        self.apply(guards, Operation::Choose(test), then, otherwise)
    }

    pub fn apply(&mut self, guards: &Guards, operation: Operation, a: IntId, b: IntId) -> IntId {
        if let Some(&known) = self.results.get(&(operation, a, b)) {
            return known;
        }
        let is = |int, test: fn(&BigInt) -> bool| self.as_constant(int).is_some_and(test);
        let (x, y) = (self.get(a), self.get(b));
        let largest = |ranged: &Ranged| ranged.lo.abs().max(ranged.hi.abs());
        let (expr, lo, hi) = match operation {
            Operation::Choose(test) if test == GuardId::TRUE || a == b => return a,
            Operation::Choose(GuardId::FALSE) => return b,
            Operation::Choose(test) => (
                guards.formula(test).ite_int(&x.expr, &y.expr),
                (&x.lo).min(&y.lo).clone(),
                (&x.hi).max(&y.hi).clone(),
            ),
            Operation::Add if is(a, BigInt::is_zero) => return b,
            Operation::Add if is(b, BigInt::is_zero) => return a,
            Operation::Add => (x.expr.add(&y.expr), &x.lo + &y.lo, &x.hi + &y.hi),
            Operation::Multiply if is(a, BigInt::is_one) => return b,
            Operation::Multiply if is(b, BigInt::is_one) => return a,
            Operation::Multiply => {
                let corners = iproduct!([&x.lo, &x.hi], [&y.lo, &y.hi]).map(|(x, y)| x * y);
                let (lo, hi) = corners.minmax().into_option().expect("four corners");
                (x.expr.mul(&y.expr), lo, hi)
            }
            Operation::Quotient if y.lo.is_positive() => {
                let corners = iproduct!([&x.lo, &x.hi], [&y.lo, &y.hi]).map(|(x, y)| x / y);
                let (lo, hi) = corners.minmax().into_option().expect("four corners");
                (x.expr.div(&y.expr), lo, hi)
            }
            Operation::Quotient => (x.expr.div(&y.expr), -largest(x), largest(x)),
            Operation::Remainder => (x.expr.rem(&y.expr), -largest(x), largest(x)),
        };
        let result = self.add(expr, lo, hi);
        self.results.insert((operation, a, b), result);
        result
    }

    pub fn less(&mut self, guards: &mut Guards, a: IntId, b: IntId) -> GuardId {
        match (self.get(a), self.get(b)) {
            (x, y) if x.hi < y.lo => GuardId::TRUE,
            (x, y) if a == b || x.lo >= y.hi => GuardId::FALSE,
            _ => self.compare(guards, IntComparison::Less, a, b),
        }
    }

    pub fn equal(&mut self, guards: &mut Guards, a: IntId, b: IntId) -> GuardId {
        match (self.get(a), self.get(b)) {
            _ if a == b => GuardId::TRUE,
            (x, y) if x.hi < y.lo || y.hi < x.lo => GuardId::FALSE,
            _ => self.compare(guards, IntComparison::Equal, a.min(b), a.max(b)),
        }
    }

    fn compare(
        &mut self,
        guards: &mut Guards,
        comparison: IntComparison,
        a: IntId,
        b: IntId,
    ) -> GuardId {
        let [x, y] = [a, b].map(|int| &self.entries[int.0 as usize].expr);
        *self.comparisons.entry((comparison, a, b)).or_insert_with(|| match comparison {
            IntComparison::Less => guards.add(x.lt(y)),
            IntComparison::Equal => guards.add(x.equals(y)),
        })
    }
}
