//! ACL2's arithmetic on cases that are not all constant.
//!
//! Integers never wrap.

use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::guard::GuardId;
use super::integer::{IntId, Operation};
use super::translate::HeapTranslator;
use super::value::{ConstantId, GuardedValue, ValueCase};
use crate::lisp::number;
use crate::logic::{Native, Primitive};

impl HeapTranslator<'_> {
    /// The value with 0 for whatever is no number, as arithmetic reads it.
    pub fn fix(&mut self, value: GuardedValue) -> GuardedValue {
        let zero = ValueCase::Integer(self.values.integers.constant(0));
        let mut cases = self.values.cases(value);
        // The last case of a family needs no test, so the zeros go last and cost one choice.
        let is_number = |case| match case {
            ValueCase::Constant(constant) => self.values.object(constant).is_number(),
            _ => matches!(case, ValueCase::Integer(_) | ValueCase::Unknown(_)),
        };
        cases.sort_by_key(|&(_, case)| !is_number(case));
        let numbers = cases.partition_point(|&(_, case)| is_number(case));
        cases[numbers..].iter_mut().for_each(|(_, case)| *case = zero);
        self.values.of_cases(cases)
    }

    /// `None` if the result is unknown.
    pub fn arithmetic(
        &mut self,
        primitive: Primitive,
        cases: &[ValueCase],
    ) -> Option<GuardedValue> {
        use Primitive::*;
        use ValueCase::Integer;
        let integer = match (primitive, cases) {
            (Less, &[a, b]) => {
                let less = match (a, b) {
                    (Integer(a), Integer(b)) => self.less(a, b),
                    (Integer(a), ValueCase::Constant(b)) => self.below(a, b),
                    (ValueCase::Constant(a), Integer(b)) => !self.below(b, a),
                    _ => return None,
                };
                return Some(self.values.boolean(less));
            }
            (Add, &[Integer(a), Integer(b)]) => self.operate(Operation::Add, a, b)?,
            (Multiply, &[Integer(a), Integer(b)]) => self.operate(Operation::Multiply, a, b)?,
            (Negate, &[Integer(a)]) => self.negate(a)?,
            (Realpart | Numerator, &[Integer(a)]) => a,
            (Imagpart, [Integer(_)]) => self.values.integers.constant(0),
            (Denominator, [Integer(_)]) => self.values.integers.constant(1),
            _ => return None,
        };
        Some(self.values.only(Integer(integer)))
    }

    /// Exact for the divisions, shifts and parity of integers, and otherwise unknown.
    pub fn native(&mut self, native: Native, arguments: &[GuardedValue]) -> GuardedValue {
        let (mut guards, mut integers) = (Vec::new(), Vec::new());
        for (guard, case) in arguments.iter().flat_map(|&value| self.values.cases(value)) {
            if let ValueCase::Integer(int) = case {
                guards.push(guard);
                integers.push(int);
            }
        }
        let unknown = self.values.unknown_value();
        let complete = integers.len() == arguments.len();
        let Some(result) = complete.then(|| self.native_on(native, &integers)).flatten() else {
            return unknown;
        };
        let applies = self.values.guards.all(guards);
        self.values.merge(vec![(applies, result), (!applies, unknown)])
    }

    fn native_on(&mut self, native: Native, integers: &[IntId]) -> Option<GuardedValue> {
        let zero = self.values.integers.constant(0);
        let result = match (native, integers) {
            (Native::Evenp, &[a]) => {
                let two = self.values.integers.constant(2);
                let remainder = self.operate(Operation::Remainder, a, two)?;
                let even = self.same(remainder, zero);
                return Some(self.values.boolean(even));
            }
            (Native::Rem, &[a, b]) => self.operate(Operation::Remainder, a, b)?,
            (Native::Truncate, &[a, b]) => self.truncate(a, b)?,
            (Native::Floor, &[a, b]) => self.floor(a, b)?,
            (Native::Ceiling, &[a, b]) => {
                let negated = self.negate(a)?;
                let floor = self.floor(negated, b)?;
                self.negate(floor)?
            }
            (Native::Mod, &[a, b]) => {
                let remainder = self.operate(Operation::Remainder, a, b)?;
                self.add_if_rounded_up(remainder, b, a, b)?
            }
            (Native::Ash, &[a, distance]) => {
                let distance = i16::try_from(self.values.integers.as_constant(distance)?).ok()?;
                let power = self.values.integers.constant(BigInt::one() << distance.unsigned_abs());
                match distance {
                    0.. => self.operate(Operation::Multiply, a, power)?,
                    _ => self.floor(a, power)?,
                }
            }
            _ => return None,
        };
        Some(self.values.only(ValueCase::Integer(result)))
    }

    /// 0 for a divisor of 0, as in ACL2.
    fn truncate(&mut self, a: IntId, b: IntId) -> Option<IntId> {
        let zero = self.values.integers.constant(0);
        let (by_zero, quotient) = (self.same(b, zero), self.operate(Operation::Quotient, a, b)?);
        self.operate(Operation::Choose(by_zero), zero, quotient)
    }

    fn floor(&mut self, a: IntId, b: IntId) -> Option<IntId> {
        let (quotient, minus_one) = (self.truncate(a, b)?, self.values.integers.constant(-1));
        self.add_if_rounded_up(quotient, minus_one, a, b)
    }

    /// `base`, plus `step` if truncating `a / b` rounds it up: the remainder opposes the divisor.
    fn add_if_rounded_up(&mut self, base: IntId, step: IntId, a: IntId, b: IntId) -> Option<IntId> {
        let zero = self.values.integers.constant(0);
        let remainder = self.operate(Operation::Remainder, a, b)?;
        let ways = [(remainder, b), (b, remainder)].map(|(negative, positive)| {
            let signs = [self.less(negative, zero), self.less(zero, positive)];
            self.values.guards.all(signs)
        });
        let rounded_up = self.values.guards.any(ways);
        let step = self.operate(Operation::Choose(rounded_up), step, zero)?;
        self.operate(Operation::Add, base, step)
    }

    /// Whether `integer` is less than a number that is no integer, and so never equals it.
    fn below(&mut self, integer: IntId, bound: ConstantId) -> GuardId {
        let bound = number::complex(self.values.object(bound));
        let just_above = bound.re.is_integer() && bound.im.is_positive();
        let least_above = bound.re.ceil().to_integer() + u8::from(just_above);
        let least_above = self.values.integers.constant(least_above);
        self.less(integer, least_above)
    }

    fn negate(&mut self, a: IntId) -> Option<IntId> {
        let minus_one = self.values.integers.constant(-1);
        self.operate(Operation::Multiply, a, minus_one)
    }

    /// `None` if the result may be too wide to be worth a circuit.
    fn operate(&mut self, operation: Operation, a: IntId, b: IntId) -> Option<IntId> {
        let result = self.values.integers.apply(&self.values.guards, operation, a, b);
        (self.values.integers.width(result) <= self.widest).then_some(result)
    }

    fn less(&mut self, a: IntId, b: IntId) -> GuardId {
        self.values.integers.less(&mut self.values.guards, a, b)
    }

    fn same(&mut self, a: IntId, b: IntId) -> GuardId {
        self.values.integers.equal(&mut self.values.guards, a, b)
    }
}
