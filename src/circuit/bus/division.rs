//! Quotients and remainders. As in ACL2, dividing `x` by zero gives 0 and leaves `x`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::{Bit, Bus, Circuit};
use crate::budget::Stop;

impl Circuit {
    /// The quotient rounded towards zero, and the remainder, which has the sign of `a`.
    pub fn div_truncate(&mut self, a: &Bus, b: &Bus) -> Result<(Bus, Bus), Stop> {
        if b.is(0) {
            return Ok((Bus::constant(0), a.clone()));
        }
        if let (Some(a), Some(b)) = (a.as_constant(), b.as_constant()) {
            let (quotient, remainder) = a.div_rem(b);
            return Ok((Bus::constant(quotient), Bus::constant(remainder)));
        }
        let (dividend, divisor) = (self.abs(a), self.abs(b));
        let (quotient, remainder) = self.long_division(&dividend, &divisor)?;
        let opposite = self.xor(a.sign(), b.sign());
        let quotient = self.neg_if(opposite, &quotient);
        let remainder = self.neg_if(a.sign(), &remainder);
        let by_zero = self.equal(b, &Bus::constant(0));
        let quotient = self.ite_bus(by_zero, &Bus::constant(0), &quotient);
        Ok((quotient, self.ite_bus(by_zero, a, &remainder)))
    }

    /// The quotient rounded down, and the remainder, which has the sign of `b`.
    pub fn div_floor(&mut self, a: &Bus, b: &Bus) -> Result<(Bus, Bus), Stop> {
        if let Some(exponent) = b.as_power_of_two() {
            return Ok((a.shifted_right(exponent), a.wrap_unsigned(exponent)));
        }
        let (quotient, remainder) = self.div_truncate(a, b)?;
        let zero = Bus::constant(0);
        let conditions =
            [self.xor(a.sign(), b.sign()), !self.equal(&remainder, &zero), !self.equal(b, &zero)];
        let rounded_up = self.and_all(conditions);
        let quotient = self.sub(&quotient, &Bus::unsigned([rounded_up]));
        let correction = self.ite_bus(rounded_up, b, &zero);
        let mut remainder = self.add(&remainder, &correction);
        if b.lo().is_positive() {
            remainder = remainder.narrowed(&BigInt::zero(), &(b.hi() - 1));
        } else if b.hi().is_negative() {
            remainder = remainder.narrowed(&(b.lo() + 1), &BigInt::zero());
        }
        Ok((quotient, remainder))
    }

    /// Divides naturals. The results are meaningless if `b` is zero.
    fn long_division(&mut self, a: &Bus, b: &Bus) -> Result<(Bus, Bus), Stop> {
        let (start, mut quotient) = (self.gates.len(), vec![Bit::FALSE; a.width()]);
        let mut remainder: Vec<Bit> = Vec::new();
        for place in (0..a.width() - 1).rev() {
            remainder.insert(0, a.bit(place));
            let mut no_borrow = Bit::TRUE;
            let mut difference = Vec::with_capacity(remainder.len());
            for digit in 0..b.width() {
                let minuend = remainder.get(digit).copied().unwrap_or(Bit::FALSE);
                let sum;
                (sum, no_borrow) = self.full_adder(minuend, !b.bit(digit), no_borrow);
                difference.push(sum);
            }
            quotient[place] = no_borrow;
            // What is left is below `b`, so it needs no more digits than `b` has.
            remainder.truncate(b.width() - 1);
            for (bit, reduced) in remainder.iter_mut().zip(difference) {
                *bit = self.ite(no_borrow, reduced, *bit);
            }
            self.charge(b.width() as u64 / 8)?;
        }
        self.note_array(start, &[&quotient[..], &remainder].concat());
        remainder.push(Bit::FALSE);
        let one = BigInt::one();
        let (least, most) = (b.lo().max(&one), b.hi().max(&one));
        Ok((
            Bus::ranged(quotient, a.lo() / most, a.hi() / least),
            Bus::ranged(remainder, BigInt::zero(), a.hi().clone().min(most - 1)),
        ))
    }
}
