//! Sums and products of words.
//!
//! Each operation finds the range of its result and then computes modulo a power of two that is
//! wide enough for that range, which is exact.

use std::collections::VecDeque;

use itertools::iproduct;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::{Bit, Circuit, Word, width_between};
use crate::budget::Stop;

impl Circuit {
    pub(super) fn majority(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        // A constant comes first, and an order makes the gates the same for `a + b` and `b + a`.
        let mut bits = [a, b, c];
        bits.sort_unstable();
        match bits {
            [Bit::FALSE, x, y] => self.and(x, y),
            [Bit::TRUE, x, y] => self.or(x, y),
            _ => {
                let differ = self.xor(a, b);
                self.ite(differ, c, a.min(b))
            }
        }
    }

    /// The sum and the carry.
    pub(super) fn full_adder(&mut self, a: Bit, b: Bit, carry: Bit) -> (Bit, Bit) {
        let differ = self.xor(a, b);
        (self.xor(differ, carry), self.majority(a, b, carry))
    }

    fn ripple(&mut self, a: &Word, b: &Word, subtract: bool, lo: BigInt, hi: BigInt) -> Word {
        if lo == hi {
            return Word::constant(lo);
        }
        let mut carry = Bit::constant(subtract);
        let bits = (0..width_between(&lo, &hi)).map(|place| {
            let sum;
            (sum, carry) = self.full_adder(a.bit(place), b.bit(place).negate_if(subtract), carry);
            sum
        });
        Word::ranged(bits.collect(), lo, hi)
    }

    pub fn add(&mut self, a: &Word, b: &Word) -> Word {
        self.ripple(a, b, false, a.lo() + b.lo(), a.hi() + b.hi())
    }

    pub fn sub(&mut self, a: &Word, b: &Word) -> Word {
        self.ripple(a, b, true, a.lo() - b.hi(), a.hi() - b.lo())
    }

    pub fn neg(&mut self, word: &Word) -> Word {
        self.sub(&Word::constant(0), word)
    }

    pub(super) fn neg_if(&mut self, test: Bit, word: &Word) -> Word {
        if test == Bit::FALSE {
            return word.clone();
        }
        let negated = self.neg(word);
        self.ite_word(test, &negated, word)
    }

    pub fn abs(&mut self, word: &Word) -> Word {
        self.neg_if(word.sign(), word)
            .narrowed(&BigInt::zero(), &word.lo().abs().max(word.hi().abs()))
    }

    pub fn mul(&mut self, a: &Word, b: &Word) -> Result<Word, Stop> {
        let mut corners: Vec<BigInt> =
            iproduct!([a.lo(), a.hi()], [b.lo(), b.hi()]).map(|(x, y)| x * y).collect();
        corners.sort_unstable();
        let (hi, lo) = (corners.swap_remove(3), corners.swap_remove(0));
        if lo == hi {
            return Ok(Word::constant(lo));
        }
        // Rows come from a constant, else from the narrower word; the order makes `mul` commute.
        let rank = |word: &Word| (word.as_constant().is_none(), word.width());
        let swap = rank(a).cmp(&rank(b)).then_with(|| a.0.bits.cmp(&b.0.bits)).is_gt();
        let (rows, other) = if swap { (b, a) } else { (a, b) };
        let mut bits = vec![Bit::FALSE; width_between(&lo, &hi)];
        for row in (0..rows.width().min(bits.len())).filter(|&row| rows.bit(row) != Bit::FALSE) {
            let subtract = row + 1 == rows.width();
            let mut carry = Bit::constant(subtract);
            for (place, bit) in bits[row..].iter_mut().enumerate() {
                let term = self.and(rows.bit(row), other.bit(place)).negate_if(subtract);
                (*bit, carry) = self.full_adder(*bit, term, carry);
            }
            self.charge(bits.len() as u64 / 8)?;
        }
        Ok(Word::ranged(bits, lo, hi))
    }

    /// The sum of many words, as a balanced tree.
    pub fn sum(&mut self, words: impl IntoIterator<Item = Word>) -> Word {
        let mut queue: VecDeque<Word> = words.into_iter().filter(|word| !word.is(0)).collect();
        while let Some(first) = queue.pop_front() {
            let Some(second) = queue.pop_front() else { return first };
            queue.push_back(self.add(&first, &second));
        }
        Word::constant(0)
    }

    /// How many of `bits` are true.
    pub fn count(&mut self, bits: impl IntoIterator<Item = Bit>) -> Word {
        let one = BigInt::from(1);
        self.weighted_sum(bits.into_iter().map(|bit| (bit, &one)))
    }

    /// The sum of the weights whose bit is true. Distinct powers of two cost no gates.
    pub fn weighted_sum<'a>(&mut self, terms: impl IntoIterator<Item = (Bit, &'a BigInt)>) -> Word {
        let (fixed, mut open): (Vec<_>, Vec<_>) = terms
            .into_iter()
            .filter(|term| term.0 != Bit::FALSE)
            .partition(|term| term.0 == Bit::TRUE);
        let base: BigInt = fixed.iter().map(|term| term.1).sum();
        let (mut lo, mut hi) = (base.clone(), base.clone());
        for &(_, weight) in &open {
            *(if weight.is_negative() { &mut lo } else { &mut hi }) += weight;
        }
        open.push((Bit::TRUE, &base));
        let mut carries = VecDeque::new();
        let bits = (0..width_between(&lo, &hi) as u64).map(|place| {
            let mut column = std::mem::take(&mut carries);
            column.extend(open.iter().filter(|term| term.1.bit(place)).map(|term| term.0));
            while column.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(Bit::FALSE));
                let (sum, carry) = self.full_adder(a, b, c);
                column.push_back(sum);
                carries.push_back(carry);
            }
            column.pop_front().unwrap_or(Bit::FALSE)
        });
        Word::ranged(bits.collect(), lo, hi)
    }
}
