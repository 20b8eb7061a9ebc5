//! Exact symbolic rationals, as a top over a bottom, times a power of two.
//!
//! The power is kept apart, as floating point keeps it. So a product of two doubles has 106 bits and
//! not 4,000, and only a sum shifts one top against the other. `None` means that a result would be
//! too wide to make. Whoever uses a result must also [take its doubt](WordGraph::take_doubt).

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use crate::circuit::{Bit, signed_digits};
use crate::word::{Word, WordGraph};

/// No word is made wider.
const MAX_WORD_BITS: usize = 10_000;

/// The adders in one multiplier or divider. Products of products would otherwise fill the memory.
const MAX_ARRAY: usize = 280_000;

/// A power of two up to this one is multiplied into the top of an integer.
pub const MAX_PLAIN_SHIFT: usize = 128;

const MAX_REDUCED_BITS: usize = 12;

/// Not in lowest terms. The bottom is positive, and absent when it is 1.
#[derive(Clone, Debug)]
pub struct Fraction {
    pub top: Word,
    pub bottom: Option<Word>,
    /// Absent when it is 0.
    pub exponent: Option<Word>,
}

impl From<Word> for Fraction {
    fn from(top: Word) -> Fraction {
        Fraction { top, bottom: None, exponent: None }
    }
}

impl Fraction {
    pub fn new(top: Word, bottom: Option<Word>, exponent: Word) -> Fraction {
        let bottom = bottom.filter(|it| !it.is(1) && !top.is(0));
        Fraction { exponent: (!exponent.is(0) && !top.is(0)).then_some(exponent), top, bottom }
    }

    pub fn constant(value: BigRational) -> Fraction {
        let (top, bottom) = value.into_raw();
        if bottom.is_one() {
            return Word::constant(top).into();
        }
        let twos = bottom.trailing_zeros().unwrap_or(0);
        let exponent = Word::constant(-BigInt::from(twos));
        Fraction::new(Word::constant(top), Some(Word::constant(bottom >> twos)), exponent)
    }

    pub fn bottom(&self) -> Word {
        self.bottom.clone().unwrap_or_else(|| Word::constant(1))
    }

    pub fn exponent(&self) -> Word {
        self.exponent.clone().unwrap_or_else(|| Word::constant(0))
    }

    pub fn as_word(&self) -> Option<&Word> {
        (self.bottom.is_none() && self.exponent.is_none()).then_some(&self.top)
    }

    /// Whether it is an integer by its form.
    pub fn is_whole(&self) -> bool {
        self.bottom.is_none() && self.exponent.as_ref().is_none_or(Word::is_natural)
    }

    /// With the twos of a constant integer in the exponent.
    fn with_odd_top(&self) -> Fraction {
        match self.as_word().and_then(Word::as_constant) {
            Some(top) if let Some(twos) = top.trailing_zeros() => {
                Fraction::new(Word::constant(top >> twos), None, Word::constant(twos))
            }
            _ => self.clone(),
        }
    }

    /// The same, if `other` has an exponent to meet them.
    fn beside(&self, other: &Fraction) -> Fraction {
        if other.exponent.is_some() { self.with_odd_top() } else { self.clone() }
    }
}

impl WordGraph {
    fn product(&mut self, a: &Word, b: &Word) -> Option<Word> {
        let rows = |it: &Word| it.as_constant().map_or(it.width(), |it| signed_digits(it).len());
        let array = (rows(a) * b.width()).min(rows(b) * a.width());
        (array <= MAX_ARRAY && a.width() + b.width() <= MAX_WORD_BITS).then(|| self.mul(a, b))
    }

    pub fn can_divide(&self, a: &Word, b: &Word) -> bool {
        self.as_exponent(b).is_some() || a.width() * b.width() <= MAX_ARRAY
    }

    /// A negative distance counts as 0.
    fn raised(&mut self, word: &Word, distance: &Word) -> Option<Word> {
        let distance = self.limited(distance);
        self.shifted(word, &distance)
    }

    fn shifted(&mut self, word: &Word, distance: &Word) -> Option<Word> {
        let fits = distance.hi().to_usize()?.saturating_add(word.width()) <= MAX_WORD_BITS;
        fits.then(|| self.shift_left(word, distance))
    }

    /// `word` times 2^-`exponent` where that is positive, but by no more than 2^`most`.
    fn lifted(&mut self, word: &Word, exponent: &Word, most: usize) -> Option<Word> {
        let distance = self.neg(exponent);
        let distance = self.at_most(&distance, most);
        let distance = self.at_least(&distance, 0);
        self.shifted(word, &distance)
    }

    fn times(&mut self, word: &Word, factor: &Option<Word>) -> Option<Word> {
        factor.as_ref().map_or_else(|| Some(word.clone()), |factor| self.product(word, factor))
    }

    fn bottoms_product(&mut self, a: &Fraction, b: &Fraction) -> Option<Option<Word>> {
        a.bottom.as_ref().map_or(Some(b.bottom.clone()), |it| self.times(it, &b.bottom).map(Some))
    }

    /// The tops over a common bottom.
    fn common_tops(&mut self, a: &Fraction, b: &Fraction) -> Option<(Word, Word)> {
        if a.bottom == b.bottom {
            return Some((a.top.clone(), b.top.clone()));
        }
        Some((self.times(&a.top, &b.bottom)?, self.times(&b.top, &a.bottom)?))
    }

    /// Two words that compare as the fractions do. A shift past the other's width changes nothing.
    pub fn comparable(&mut self, a: &Fraction, b: &Fraction) -> Option<(Word, Word)> {
        if a.top.is(0) || b.top.is(0) {
            return Some((a.top.clone(), b.top.clone()));
        }
        let (a, b) = (a.beside(b), b.beside(a));
        let (x, y) = self.common_tops(&a, &b)?;
        if a.exponent == b.exponent {
            return Some((x, y));
        }
        let lead = self.sub(&a.exponent(), &b.exponent());
        let lag = self.neg(&lead);
        Some((self.lifted(&x, &lag, y.width())?, self.lifted(&y, &lead, x.width())?))
    }

    pub fn add_fractions(&mut self, a: &Fraction, b: &Fraction) -> Option<Fraction> {
        if a.top.is(0) || b.top.is(0) {
            return Some(if a.top.is(0) { b } else { a }.clone());
        }
        let (a, b) = (a.beside(b), b.beside(a));
        let (x, y) = self.common_tops(&a, &b)?;
        let bottom =
            if a.bottom == b.bottom { a.bottom.clone() } else { self.bottoms_product(&a, &b)? };
        if a.exponent == b.exponent {
            return Some(Fraction { top: self.add(&x, &y), bottom, exponent: a.exponent });
        }
        let lead = self.sub(&a.exponent(), &b.exponent());
        let trails = if lead.hi().is_positive() { self.is_negative(&lead) } else { Bit::TRUE };
        let (high, low) = (self.ite_word(trails, &y, &x), self.ite_word(trails, &x, &y));
        let distance = self.abs(&lead);
        let high = self.raised(&high, &distance)?;
        let exponent = self.ite_word(trails, &a.exponent(), &b.exponent());
        Some(Fraction::new(self.add(&high, &low), bottom, exponent))
    }

    pub fn multiply_fractions(&mut self, a: &Fraction, b: &Fraction) -> Option<Fraction> {
        if let Some((a, b)) = a.as_word().zip(b.as_word()) {
            return self.product(a, b).map(Fraction::from);
        }
        let (a, b) = (a.beside(b), b.beside(a));
        let (top, bottom) = (self.product(&a.top, &b.top)?, self.bottoms_product(&a, &b)?);
        let exponent = self.add(&a.exponent(), &b.exponent());
        Some(match exponent.as_constant().and_then(BigInt::to_usize) {
            Some(0..=MAX_PLAIN_SHIFT) => {
                Fraction::new(self.shifted(&top, &exponent)?, bottom, Word::constant(0))
            }
            _ => Fraction::new(top, bottom, exponent),
        })
    }

    pub fn negate_fraction(&mut self, a: &Fraction) -> Fraction {
        Fraction { top: self.neg(&a.top), ..a.clone() }
    }

    /// The reciprocal of 0 is 0.
    pub fn invert_fraction(&mut self, a: &Fraction) -> Fraction {
        let a = a.with_odd_top();
        let (is_zero, is_negative) = (self.is_zero(&a.top), self.is_negative(&a.top));
        let top = self.neg_if(is_negative, &a.bottom());
        let magnitude = self.abs(&a.top);
        let top = self.ite_word(is_zero, &Word::constant(0), &top);
        Fraction::new(top, Some(self.at_least(&magnitude, 1)), self.neg(&a.exponent()))
    }

    pub fn ite_fraction(&mut self, test: Bit, a: &Fraction, b: &Fraction) -> Fraction {
        let top = self.ite_word(test, &a.top, &b.top);
        if a.as_word().is_some() && b.as_word().is_some() {
            return top.into();
        }
        // 0 may have any bottom and exponent.
        let (a, b) = (if a.top.is(0) { b } else { a }, if b.top.is(0) { a } else { b });
        let bottom = self.ite_word(test, &a.bottom(), &b.bottom());
        Fraction::new(top, Some(bottom), self.ite_word(test, &a.exponent(), &b.exponent()))
    }

    /// Requires a [whole](Fraction::is_whole) one.
    pub fn whole_word(&mut self, a: &Fraction) -> Option<Word> {
        a.exponent.as_ref().map_or(Some(a.top.clone()), |it| self.raised(&a.top, it))
    }

    /// The integer below it, which is whole, and whether that is the fraction itself.
    pub fn rounded_down(&mut self, a: &Fraction) -> Option<(Fraction, Bit)> {
        if a.is_whole() {
            return Some((a.clone(), Bit::TRUE));
        }
        let exponent = a.exponent();
        let Some(bottom) = &a.bottom else {
            let distance = self.neg(&exponent);
            let distance = self.at_least(&distance, 0);
            let distance = self.at_most(&distance, a.top.width());
            let unit = self.shift_left(&Word::constant(1), &distance);
            let (quotient, remainder) = self.div_floor(&a.top, &unit);
            let exponent = self.at_least(&exponent, 0);
            return Some((Fraction::new(quotient, None, exponent), self.is_zero(&remainder)));
        };
        let (top, bottom) =
            (self.raised(&a.top, &exponent)?, self.lifted(bottom, &exponent, a.top.width())?);
        let (quotient, remainder) =
            self.can_divide(&top, &bottom).then(|| self.div_floor(&top, &bottom))?;
        Some((quotient.into(), self.is_zero(&remainder)))
    }

    /// The exponent of the highest power of two that is not above its magnitude, unless it is 0.
    pub fn logarithm(&mut self, a: &Fraction) -> Option<Word> {
        let top = self.abs(&a.top);
        let [above, below] = [&top, &a.bottom()].map(|it| self.length(it));
        let mut estimate = self.sub(&above, &below);
        if let Some(bottom) = &a.bottom {
            let level = Fraction::new(bottom.clone(), None, estimate.clone());
            let (top, level) = self.comparable(&top.into(), &level)?;
            let is_short = self.less(&top, &level);
            let correction = self.ite_word(is_short, &Word::constant(1), &Word::constant(0));
            estimate = self.sub(&estimate, &correction);
        }
        Some(self.add(&estimate, &a.exponent()))
    }

    /// Whether it is unknown, the numerator and the denominator. Euclid's algorithm runs for enough
    /// steps on any bottom of up to [`MAX_REDUCED_BITS`] bits, and for none on a wider one.
    pub fn lowest_terms(&mut self, a: &Fraction) -> Option<(Bit, [Fraction; 2])> {
        if a.is_whole() {
            return Some((Bit::FALSE, [a.clone(), Word::constant(1).into()]));
        }
        let (exponent, Some(bottom)) = (a.exponent(), &a.bottom) else {
            return Some((Bit::FALSE, self.without_common_twos(a)));
        };
        let inverse = self.neg(&exponent);
        let (top, bottom) = (self.raised(&a.top, &exponent)?, self.raised(bottom, &inverse)?);
        self.can_divide(&top, &bottom).then_some(())?;
        let (mut divisor, mut rest) = (bottom.clone(), self.div_floor(&top, &bottom).1);
        let steps = if bottom.width() <= MAX_REDUCED_BITS { 3 * bottom.width() / 2 } else { 0 };
        for _ in 0..steps {
            let is_done = self.is_zero(&rest);
            let larger = self.ite_word(is_done, &divisor, &rest);
            (rest, divisor) = (self.div_floor(&divisor, &larger).1, larger);
        }
        let parts = [top, bottom].map(|it| self.div_floor(&it, &divisor).0.into());
        Some((!self.is_zero(&rest), parts))
    }

    /// Requires that it has no bottom.
    fn without_common_twos(&mut self, a: &Fraction) -> [Fraction; 2] {
        let (one, negated) = (Word::constant(1), self.neg(&a.top));
        let lowest = self.bit_and(&a.top, &negated);
        let place = self.length(&lowest);
        let place = self.sub(&place, &one);
        let twos = self.at_least(&place, 0);
        let (odd, exponent) = (self.shift_right(&a.top, &twos), self.add(&a.exponent(), &twos));
        let (inverse, is_zero) = (self.neg(&exponent), self.is_zero(&a.top));
        let inverse = self.ite_word(is_zero, &Word::constant(0), &inverse);
        [(odd, exponent), (one, inverse)]
            .map(|(top, it)| Fraction::new(top, None, self.at_least(&it, 0)))
    }

    /// Its value in the last model.
    pub fn fraction_value(&mut self, a: &Fraction) -> BigRational {
        let [top, bottom, exponent] =
            [&a.top, &a.bottom(), &a.exponent()].map(|it| self.word_value(it));
        let value = BigRational::new(top, bottom);
        if exponent.is_zero() {
            value
        } else {
            value * Pow::pow(BigRational::from(BigInt::from(2)), exponent)
        }
    }
}
