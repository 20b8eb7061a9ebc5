//! Products and quotients.

use itertools::iproduct;
use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::facts::Facts;
use super::operation::{Binary, Operation};
use super::{Word, WordGraph, as_power_of_two, ordered};

/// A factor that chooses among constants, at most so deep, makes a choice of multiples.
const MAX_CHOICE_DEPTH: u32 = 2;

/// The values at the ends of both ranges, which bound an operation that is monotonic in each operand.
pub fn corners(binary: Binary, a: &Word, b: &Word) -> Facts {
    let ends = iproduct!([a.lo(), a.hi()], [b.lo(), b.hi()]);
    Facts::around(ends.map(|(x, y)| binary.apply(x, y)))
}

impl WordGraph {
    pub fn mul(&mut self, a: &Word, b: &Word) -> Word {
        let [a, b] = ordered(a, b);
        if let Some(factor) = b.as_constant() {
            return self.scale(&a, factor.clone());
        }
        for (one, other) in [(&a, &b), (&b, &a)] {
            if let Some((inner, factor)) = self.as_multiple(one) {
                let product = self.mul(&inner, other);
                return self.scale(&product, factor);
            }
            if let Some(distance) = self.as_exponent(one) {
                return self.shift_left(other, &distance);
            }
            if let Some(Operation::Ite(test, arms)) = self.operation(one).cloned()
                && self.chooses_constants(one, MAX_CHOICE_DEPTH)
            {
                let [then, otherwise] = arms.map(|arm| self.mul(&arm, other));
                return self.ite_word(test, &then, &otherwise);
            }
        }
        let mut facts = corners(Binary::Product, &a, &b)
            .multiple_of(a.facts().low_zeros() + b.facts().low_zeros());
        if a == b {
            facts = Facts::of_range(BigInt::ZERO, facts.hi.clone()).meet(facts);
        }
        self.intern(Operation::Binary(Binary::Product, [a, b]), facts)
    }

    fn chooses_constants(&self, word: &Word, depth: u32) -> bool {
        match self.operation(word) {
            Some(Operation::Ite(_, arms)) if depth > 0 => {
                arms.iter().all(|arm| self.chooses_constants(arm, depth - 1))
            }
            other => other.is_none(),
        }
    }

    /// The exponent, if the word is a power of two by its form.
    pub fn as_exponent(&self, word: &Word) -> Option<Word> {
        match self.operation(word) {
            Some(Operation::Binary(Binary::Left, [one, distance])) if one.is(1) => {
                Some(distance.clone())
            }
            _ => word.as_constant().and_then(as_power_of_two).map(Word::constant),
        }
    }

    /// The quotient rounded down, and the remainder, which has the sign of `b`. Dividing `a` by zero
    /// gives 0 and leaves `a`.
    pub fn div_floor(&mut self, a: &Word, b: &Word) -> (Word, Word) {
        if let Some(distance) = self.as_exponent(b) {
            let mask = self.sub(b, &Word::constant(1));
            return (self.shift_right(a, &distance), self.bit_and(a, &mask));
        }
        let quotients = quotient_facts(a, b);
        if quotients.lo == quotients.hi {
            let taken = self.scale(b, quotients.lo.clone());
            return (Word::constant(quotients.lo), self.sub(a, &taken));
        }
        let mut make =
            |binary, facts| self.intern(Operation::Binary(binary, [a.clone(), b.clone()]), facts);
        (make(Binary::Quotient, quotients), make(Binary::Remainder, remainder_facts(a, b)))
    }

    /// The quotient rounded towards zero, and the remainder, which has the sign of `a`.
    pub fn div_truncate(&mut self, a: &Word, b: &Word) -> (Word, Word) {
        let (dividend, divisor) = (self.abs(a), self.abs(b));
        let (quotient, remainder) = self.div_floor(&dividend, &divisor);
        let [is_negative, by_negative] = [a, b].map(|it| self.is_negative(it));
        let are_opposite = self.xor(is_negative, by_negative);
        (self.neg_if(are_opposite, &quotient), self.neg_if(is_negative, &remainder))
    }
}

fn quotient_facts(a: &Word, b: &Word) -> Facts {
    let one = BigInt::one();
    // The ends of the divisor's positive and negative parts, and 0.
    let divisors = [b.lo(), b.hi(), &one, &-&one, &BigInt::ZERO].map(BigInt::clone);
    let divisors = divisors.iter().filter(|it| (b.lo()..=b.hi()).contains(it));
    Facts::around(iproduct!(divisors, [a.lo(), a.hi()]).map(|(y, x)| Binary::Quotient.apply(x, y)))
}

fn remainder_facts(a: &Word, b: &Word) -> Facts {
    let mut facts =
        Facts::around([BigInt::ZERO, b.lo() - b.lo().signum(), b.hi() - b.hi().signum()]);
    if !b.lo().is_positive() && !b.hi().is_negative() {
        facts = facts.join(a.facts().clone());
    }
    match a.is_natural() && b.is_natural() {
        true => facts.meet(Facts::of_range(BigInt::ZERO, a.hi().clone())),
        false => facts,
    }
}
