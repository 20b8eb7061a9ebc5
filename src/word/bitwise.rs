//! Slices, masks, shifts and counts of bits.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::arithmetic::corners;
use super::facts::Facts;
use super::operation::{Binary, Operation, Unary};
use super::{Word, WordGraph, as_power_of_two, ordered, power_of_two};
use crate::circuit::Bit;

/// A shift by a distance that may be 2,000 makes 2,000 bits, though most faults need few of them.
pub struct ShiftLimit {
    pub longest: usize,
    pub doubt: Bit,
    pub was_felt: bool,
}

impl WordGraph {
    /// A natural that equals `distance`, unless that is negative or too far past its least value.
    pub fn limited(&mut self, distance: &Word) -> Word {
        let distance = self.at_least(distance, 0);
        let most = Word::constant(distance.lo() + self.shifts.longest);
        let is_too_long = self.less(&most, &distance);
        self.shifts.doubt = self.circuit.or(self.shifts.doubt, is_too_long);
        self.shifts.was_felt |= is_too_long != Bit::FALSE;
        self.at_most(&distance, most.lo().clone())
    }

    /// Where some distance was [limited](WordGraph::limited), since this was last asked.
    pub fn take_doubt(&mut self) -> Bit {
        std::mem::replace(&mut self.shifts.doubt, Bit::FALSE)
    }

    pub fn has_limited_a_shift(&self) -> bool {
        self.shifts.was_felt
    }

    /// Rounds down.
    pub fn shifted_right(&mut self, word: &Word, distance: usize) -> Word {
        self.slice(word, distance, None)
    }

    /// The word modulo 2^`count`.
    pub fn low_bits(&mut self, word: &Word, count: usize) -> Word {
        self.slice(word, 0, Some(count))
    }

    fn slice(&mut self, word: &Word, low: usize, count: Option<usize>) -> Word {
        let low = low.min(word.width() - 1);
        let shifted = word.facts().shifted_right(low);
        let count = count.filter(|it| shifted.lo.is_negative() || shifted.hi.bits() > *it as u64);
        let facts = count.map(|it| shifted.low_bits(it)).unwrap_or(shifted);
        if low == 0 && count.is_none() {
            return word.clone();
        }
        if let Some(Operation::Unary(Unary::Slice(first, length), whole)) = self.operation(word) {
            let rest = length.map(|it| it.saturating_sub(low));
            let (whole, low) = (whole.clone(), first + low);
            return self.slice(&whole, low, count.into_iter().chain(rest).min());
        }
        if let Some((inner, factor)) = self.as_multiple(word)
            && let zeros @ 1.. = low.min(factor.trailing_zeros().unwrap_or(0) as usize)
        {
            let smaller = self.scale(&inner, factor >> zeros);
            return self.slice(&smaller, low - zeros, count);
        }
        self.intern(Operation::Unary(Unary::Slice(low, count), word.clone()), facts)
    }

    pub fn bit_and(&mut self, a: &Word, b: &Word) -> Word {
        let [a, b] = ordered(a, b);
        if let Some(count) = b.as_constant().and_then(|mask| as_power_of_two(&(mask + 1))) {
            return self.low_bits(&a, count);
        }
        if let Some(kept) = kept_by(&a, &b, |own, other| (&own.may & !&other.must).bits() == 0) {
            return kept;
        }
        let (x, y) = (a.facts(), b.facts());
        let mut facts =
            Facts::of_bits(&x.must & &y.must, &x.may & &y.may, a.width().max(b.width()));
        for mask in [&a, &b].into_iter().filter(|it| it.is_natural()) {
            facts = facts.meet(Facts::of_range(BigInt::ZERO, mask.hi().clone()));
        }
        self.intern(Operation::Binary(Binary::And, [a, b]), facts)
    }

    pub fn bit_or(&mut self, a: &Word, b: &Word) -> Word {
        let ([a, b], x, y) = (ordered(a, b), a.facts(), b.facts());
        if x.is_disjoint_from(y) {
            return self.add(&a, &b);
        }
        if let Some(kept) = kept_by(&a, &b, |own, other| (&other.may & !&own.must).bits() == 0) {
            return kept;
        }
        let facts = Facts::of_bits(&x.must | &y.must, &x.may | &y.may, a.width().max(b.width()));
        self.intern(Operation::Binary(Binary::Or, [a, b]), facts)
    }

    pub fn bit_xor(&mut self, a: &Word, b: &Word) -> Word {
        let ([a, b], x, y) = (ordered(a, b), a.facts(), b.facts());
        match () {
            () if a == b => return Word::constant(0),
            () if b.is(-1) => return self.complement(&a),
            () if x.is_disjoint_from(y) => return self.add(&a, &b),
            () => {}
        }
        for (pair, again) in [(&a, &b), (&b, &a)] {
            if let Some(Operation::Binary(Binary::Xor, [p, q])) = self.operation(pair)
                && let Some((_, other)) = [(p, q), (q, p)].into_iter().find(|it| it.0 == again)
            {
                return other.clone();
            }
        }
        let must = &x.must & !&y.may | &y.must & !&x.may;
        let may = (&x.may | &y.may) & !(&x.must & &y.must);
        let facts = Facts::of_bits(must, may, a.width().max(b.width()));
        self.intern(Operation::Binary(Binary::Xor, [a, b]), facts)
    }

    /// Requires a natural distance, and that the result would fit in memory.
    pub fn shift_left(&mut self, word: &Word, distance: &Word) -> Word {
        let least = distance.lo().to_usize().expect("the distance is a small natural");
        if distance.as_constant().is_some() {
            return self.scale(word, power_of_two(least));
        }
        let facts =
            corners(Binary::Left, word, distance).multiple_of(word.facts().low_zeros() + least);
        self.intern(Operation::Binary(Binary::Left, [word.clone(), distance.clone()]), facts)
    }

    /// Rounds down. Requires a natural distance.
    pub fn shift_right(&mut self, word: &Word, distance: &Word) -> Word {
        if let Some(distance) = distance.as_constant() {
            return self.shifted_right(word, distance.to_usize().unwrap_or(usize::MAX));
        }
        if let Some(Operation::Binary(Binary::Left, [inner, left])) = self.operation(word)
            && left == distance
        {
            return inner.clone();
        }
        let facts = corners(Binary::Right, word, distance);
        self.intern(Operation::Binary(Binary::Right, [word.clone(), distance.clone()]), facts)
    }

    /// The bits that differ from the sign.
    fn digits(&mut self, word: &Word) -> Word {
        let (is_negative, complement) = (self.is_negative(word), self.complement(word));
        let digits = self.ite_word(is_negative, &complement, word);
        self.known_within(digits, &BigInt::ZERO, word.hi().max(complement.hi()))
    }

    /// The bits that it takes, without the sign.
    pub fn length(&mut self, word: &Word) -> Word {
        let digits = self.digits(word);
        let facts = Facts::of_range(digits.lo().bits().into(), digits.hi().bits().into());
        self.intern(Operation::Unary(Unary::Length, digits), facts)
    }

    /// How many bits differ from the sign.
    pub fn ones(&mut self, word: &Word) -> Word {
        let digits = self.digits(word);
        let [least, most] =
            [&digits.facts().must, &digits.facts().may].map(|it| Unary::Ones.apply(it));
        self.intern(Operation::Unary(Unary::Ones, digits), Facts::of_range(least, most))
    }
}

/// The operand that the other leaves as it is.
fn kept_by(a: &Word, b: &Word, is_kept: impl Fn(&Facts, &Facts) -> bool) -> Option<Word> {
    let pairs = [(a, b), (b, a)].into_iter();
    pairs
        .filter(|(own, other)| own == other || is_kept(own.facts(), other.facts()))
        .map(|it| it.0.clone())
        .next()
}
