//! Passes a wish for a word down to its operands.

use std::cmp::Reverse;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::invert::{self, exact_step};
use super::{Walk, Want};
use crate::circuit::{Bus, GateKind};
use crate::word::linear::Linear;
use crate::word::operation::{Binary, Operation, Unary};
use crate::word::{Word, as_power_of_two, low_mask, power_of_two};

/// How far an operand of an exclusive or is followed down, in search of the other.
const MAX_SHIFT_DEPTH: u32 = 3;

impl Walk<'_> {
    pub(super) fn make_value(&mut self, word: &Word, want: Want) {
        match &self.graph.entries[word.index()].operation {
            Operation::Wires(bus) => self.set_wires(bus, &want.value),
            Operation::Sum(sum) => self.set_sum(sum, want),
            Operation::Unary(unary, operand) => self.set_unary(*unary, operand, want),
            Operation::Binary(binary, operands) => self.set_binary(*binary, operands, want),
            Operation::Ite(test, arms) => {
                let taken = usize::from(!self.now.truth(*test));
                let can = |at: usize| arms[at].facts().admit(&want.value);
                let switches = !can(taken) || can(1 - taken) && self.rng.u8(..4) == 0;
                let arm = taken ^ usize::from(switches);
                self.wish_truth(test.negate_if(arm == 1));
                self.wish(&arms[arm], want.value, want.modulus);
            }
        }
    }

    fn set_wires(&mut self, bus: &Bus, value: &BigInt) {
        for (bit, place) in bus.bits().iter().zip(0..) {
            let bit = bit.negate_if(!value.bit(place));
            match self.graph.gate(bit).0 {
                GateKind::Input => self.now.set_input(bit),
                _ => self.wish_truth(bit),
            }
        }
    }

    fn set_sum(&mut self, sum: &Linear, want: Want) {
        let parts = sum.terms.iter().map(|(word, factor)| self.value(word) * factor);
        let mut gap = &want.value - &sum.constant - parts.sum::<BigInt>();
        let mut terms = sum.terms.iter().collect_vec();
        self.rng.shuffle(&mut terms);
        if terms.iter().any(|(word, factor)| self.close(word, factor, &gap, &want.modulus)) {
            return;
        }
        // From the largest factor down, each takes what the rest cannot.
        terms.sort_by_key(|(_, factor)| Reverse(factor.magnitude()));
        for (at, (word, factor)) in terms.iter().enumerate() {
            let reach = terms[at + 1..].iter().map(|(word, factor)| {
                let [a, b] = [word.lo(), word.hi()].map(|end| (end - self.value(word)) * factor);
                if a < b { (a, b) } else { (b, a) }
            });
            let (least, most) =
                reach.fold((BigInt::ZERO, BigInt::ZERO), |a, b| (a.0 + b.0, a.1 + b.1));
            let own = &gap - gap.clone().clamp(least, most);
            let step =
                Integer::div_ceil(&own.abs(), &factor.abs()) * own.signum() * factor.signum();
            let before = self.value(word).clone();
            self.wish(word, &before + step, None);
            gap -= (self.value(word) - before) * factor;
        }
    }

    /// Whether `word` alone can make its multiple grow by `gap`. Then that is wished.
    fn close(
        &mut self,
        word: &Word,
        factor: &BigInt,
        gap: &BigInt,
        modulus: &Option<BigInt>,
    ) -> bool {
        let Some((step, modulus)) = exact_step(factor, gap, modulus.as_ref()) else { return false };
        let mut value = self.value(word) + step;
        if let Some(modulus) = &modulus {
            value = invert::congruent_within(value, modulus, word.facts());
        }
        word.facts().admit(&value).then(|| self.wish(word, value, modulus)).is_some()
    }

    fn set_unary(&mut self, unary: Unary, operand: &Word, want: Want) {
        let now = self.value(operand).clone();
        let count = want.value.to_u64().unwrap_or(0);
        match unary {
            Unary::Slice(low, count) => {
                let field = count.map_or((-1).into(), low_mask) << low;
                let rest = match self.rng.u8(..8) {
                    0 => now >> low << low,
                    1 => now | low_mask(low),
                    _ => now,
                };
                let modulus = count.map(power_of_two).or(want.modulus).map(|it| it << low);
                // Others may read the bits above, and have wished for them.
                let is_alone = self.value(operand) == self.now.value(operand);
                let modulus = modulus.filter(|_| is_alone && self.rng.u8(..8) > 0);
                self.wish(operand, rest & !field | want.value << low, modulus)
            }
            Unary::Length => {
                let bits =
                    if self.rng.bool() { now } else { invert::random_bits(count, &mut self.rng) };
                let top = power_of_two(count as usize) / 2;
                self.wish(operand, bits & low_mask(count as usize) | top, None)
            }
            Unary::Ones => {
                let (ones, mut value) = (now.magnitude().count_ones(), now);
                let is_open =
                    |at: &u64| value.bit(*at) == (ones > count) && operand.facts().may.bit(*at);
                let mut places = (0..operand.width() as u64 - 1).filter(is_open).collect_vec();
                self.rng.shuffle(&mut places);
                places.truncate(ones.abs_diff(count) as usize);
                places.into_iter().for_each(|at| value.set_bit(at, ones < count));
                self.wish(operand, value, None)
            }
        }
    }

    fn set_binary(&mut self, binary: Binary, operands: &[Word; 2], want: Want) {
        let side = self.changeable(operands);
        let (own, other) = (&operands[side], &operands[1 - side]);
        let [mine, theirs] = [own, other].map(|it| self.value(it).clone());
        let Want { value, modulus } = want;
        let low_bits = modulus.clone().filter(|it| as_power_of_two(it).is_some());
        match (binary, side) {
            (Binary::Product, _) if own == other => self.wish(own, value.abs().sqrt(), None),
            (Binary::Product, _) if theirs.is_zero() => self.steer(other, 1),
            (Binary::Product, _) => {
                if !self.close(own, &theirs, &(&value - &mine * &theirs), &modulus) {
                    let rounded = value.div_floor(&theirs) + self.rng.u8(..2);
                    self.wish(own, rounded, None);
                    self.steer(other, 8);
                }
            }
            (Binary::Quotient, 0) => {
                let last = &theirs - theirs.signum();
                let ends =
                    if self.rng.bool() { [&BigInt::ZERO, &last] } else { [&last, &BigInt::ZERO] };
                let remainder = invert::near(ends[0], ends[1], &mut self.rng);
                self.wish(own, value * theirs + remainder, None)
            }
            (Binary::Quotient, _) if value.is_zero() => self.wish(own, theirs.abs() + 1, None),
            (Binary::Quotient, _) => self.wish(own, theirs / value, None),
            (Binary::Remainder, 0) => {
                let moved = &mine - binary.apply(&mine, &theirs) + value;
                self.wish(own, moved, (!theirs.is_zero()).then(|| theirs.abs()))
            }
            (Binary::Remainder, _) if self.rng.bool() => self.wish(own, theirs - value, None),
            (Binary::Remainder, _) => self.steer(own, 1),
            (Binary::And, _) => {
                let extra = &mine & &theirs & !&value;
                self.wish(own, (mine | &value) & !&extra, None);
                self.wish(other, (theirs | value) & !(extra & self.value(own)), None)
            }
            (Binary::Or, _) => {
                self.wish(own, mine & &value | &value & !&theirs, None);
                self.wish(other, theirs & &value | &value & !self.value(own), None)
            }
            (Binary::Xor, _) => match self.unmixed(operands, &value) {
                Some(unmixed) => self.wish(&operands[0], unmixed, None),
                None => {
                    self.wish(own, &value ^ theirs, low_bits);
                    self.wish(other, value ^ self.value(own), None)
                }
            },
            (Binary::Left, 0) => self.wish(own, Binary::Right.apply(&value, &theirs), None),
            (Binary::Right, 0) => {
                let distance = theirs.to_usize().unwrap_or(usize::MAX).min(own.width());
                self.set_unary(Unary::Slice(distance, None), own, Want { value, modulus })
            }
            (Binary::Left | Binary::Right, _) => {
                let distance = BigInt::from(value.bits().abs_diff(theirs.bits()));
                self.wish(own, distance, None);
                self.steer(own, 4)
            }
        }
    }

    /// The `x` for which `x` and a shift of it have this exclusive or, if that is what they are.
    fn unmixed(&self, [x, shifted]: &[Word; 2], value: &BigInt) -> Option<BigInt> {
        let mut guess = value.clone();
        for _ in 0..x.width() {
            let next = value ^ self.given(shifted, x, &guess, MAX_SHIFT_DEPTH)?;
            if std::mem::replace(&mut guess, next) == guess {
                return Some(guess);
            }
        }
        None
    }

    /// The value of a word that depends on `x` alone.
    fn given(&self, word: &Word, x: &Word, value: &BigInt, depth: u32) -> Option<BigInt> {
        if word == x {
            return Some(value.clone());
        }
        let operation =
            self.graph.operation(word).filter(|it| depth > 0 && it.gates().is_empty())?;
        // A slice of a slice is one slice, of what `x` is a slice of.
        if let (
            Operation::Unary(Unary::Slice(low, count), whole),
            Some(Operation::Unary(Unary::Slice(start, _), own)),
        ) = (operation, self.graph.operation(x))
            && whole == own
        {
            return Some(Unary::Slice(low.checked_sub(*start)?, *count).apply(value));
        }
        let operand =
            operation.operands().filter(|it| it.as_constant().is_none()).exactly_one().ok()?;
        let inner = self.given(operand, x, value, depth - 1)?;
        let is_bounded = !matches!(operation, Operation::Binary(Binary::Left | Binary::Right, _));
        is_bounded.then(|| operation.value(|it| it.as_constant().unwrap_or(&inner), |_| false))
    }
}
