//! Bit operations, shifts and wrapping.

use std::iter::repeat_n;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Bit, Circuit, Word};
use crate::budget::Stop;

impl Word {
    pub fn shifted_left(&self, distance: usize) -> Word {
        let bits = repeat_n(Bit::FALSE, distance).chain(self.0.bits.iter().copied());
        Word::ranged(bits.collect(), self.lo() << distance, self.hi() << distance)
    }

    /// Rounds down.
    pub fn shifted_right(&self, distance: usize) -> Word {
        let distance = distance.min(self.width() - 1);
        Word::ranged(self.0.bits[distance..].to_vec(), self.lo() >> distance, self.hi() >> distance)
    }

    /// The low `width` bits, the highest being the sign. Requires at least one.
    pub fn wrap_signed(&self, width: usize) -> Word {
        if self.width() <= width { self.clone() } else { Word::signed(self.low_bits(width)) }
    }

    /// The word modulo 2^`width`.
    pub fn wrap_unsigned(&self, width: usize) -> Word {
        let fits = !self.lo().is_negative() && self.width() - 1 <= width;
        if fits { self.clone() } else { Word::unsigned(self.low_bits(width)) }
    }
}

impl Circuit {
    fn zip_bits(&mut self, a: &Word, b: &Word, gate: fn(&mut Self, Bit, Bit) -> Bit) -> Word {
        let places = 0..a.width().max(b.width());
        Word::signed(places.map(|place| gate(self, a.bit(place), b.bit(place))).collect())
    }

    pub fn bit_and(&mut self, a: &Word, b: &Word) -> Word {
        let masks = [a, b].into_iter().filter(|word| !word.lo().is_negative());
        masks.fold(self.zip_bits(a, b, Self::and), |word, mask| {
            word.narrowed(&BigInt::zero(), mask.hi())
        })
    }

    pub fn bit_or(&mut self, a: &Word, b: &Word) -> Word {
        self.zip_bits(a, b, Self::or)
    }

    pub fn bit_xor(&mut self, a: &Word, b: &Word) -> Word {
        self.zip_bits(a, b, Self::xor)
    }

    /// Whether wrapping to `width` signed bits would keep the value.
    pub fn fits_signed(&mut self, word: &Word, width: usize) -> Bit {
        let high = width..word.width();
        let copies: Vec<Bit> = high.map(|at| self.iff(word.bit(at), word.bit(at - 1))).collect();
        self.and_all(copies)
    }

    /// Multiplies by 2^`distance`; a negative distance counts as 0. The result is as wide as the
    /// longest distance needs, and is refused if that could not fit in memory.
    pub fn shift_left(&mut self, word: &Word, distance: &Word) -> Result<Word, Stop> {
        let distance = self.at_least_zero(distance);
        let longest = distance.hi().to_usize().filter(|&bits| bits < self.memory / 1024);
        let longest = longest.ok_or(Stop::Memory)?;
        let mut shifted = word.clone();
        for place in 0..distance.width() - 1 {
            shifted =
                self.ite_word(distance.bit(place), &shifted.shifted_left(1 << place), &shifted);
            self.charge(shifted.width() as u64 / 8)?;
        }
        let (lo, hi) = (word.lo() << longest, word.hi() << longest);
        Ok(shifted.narrowed(word.lo().min(&lo), word.hi().max(&hi)))
    }

    /// Divides by 2^`distance`, rounding down; a negative distance counts as 0.
    pub fn shift_right(&mut self, word: &Word, distance: &Word) -> Word {
        let distance = self.at_least_zero(distance);
        (0..distance.width() - 1).fold(word.clone(), |word, place| {
            let step = 2usize.saturating_pow(place as u32);
            self.ite_word(distance.bit(place), &word.shifted_right(step), &word)
        })
    }

    fn at_least_zero(&mut self, word: &Word) -> Word {
        let zero = BigInt::zero();
        self.ite_word(word.sign(), &Word::constant(0), word).narrowed(&zero, word.hi().max(&zero))
    }
}
