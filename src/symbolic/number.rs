//! Exact symbolic numbers: integers are words, ratios pairs of words, complex numbers pairs of those.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::budget::Stop;
use crate::circuit::{Bit, Circuit, Word};
use crate::lisp::{Complex, Object, number};

const MAX_REDUCED_BITS: usize = 12;

/// Not in lowest terms. The bottom is positive, and absent when it is 1.
#[derive(Clone, Debug)]
pub struct Fraction {
    pub top: Word,
    pub bottom: Option<Word>,
}

/// The imaginary part is absent when it is 0.
#[derive(Clone, Debug)]
pub struct Number {
    pub real: Fraction,
    pub imaginary: Option<Box<Fraction>>,
}

impl From<Word> for Fraction {
    fn from(top: Word) -> Fraction {
        Fraction { top, bottom: None }
    }
}

impl From<Fraction> for Number {
    fn from(real: Fraction) -> Number {
        Number { real, imaginary: None }
    }
}

impl From<Word> for Number {
    fn from(word: Word) -> Number {
        Fraction::from(word).into()
    }
}

impl Fraction {
    fn constant(value: BigRational) -> Fraction {
        let (top, bottom) = value.into_raw();
        Fraction {
            top: Word::constant(top),
            bottom: (!bottom.is_one()).then(|| Word::constant(bottom)),
        }
    }

    pub fn bottom(&self) -> Word {
        self.bottom.clone().unwrap_or_else(|| Word::constant(1))
    }
}

impl Number {
    /// 0 for an object that is no number.
    pub fn constant(object: &Object) -> Number {
        let Complex { re, im } = number::complex(object);
        let imaginary = (!im.is_zero()).then(|| Box::new(Fraction::constant(im)));
        Number { real: Fraction::constant(re), imaginary }
    }

    pub fn complex(real: Fraction, imaginary: Fraction) -> Number {
        let is_zero = imaginary.top.as_constant().is_some_and(Zero::is_zero);
        Number { real, imaginary: (!is_zero).then(|| Box::new(imaginary)) }
    }

    /// The word, if the number is an integer by its form.
    pub fn as_word(&self) -> Option<&Word> {
        (self.real.bottom.is_none() && self.imaginary.is_none()).then_some(&self.real.top)
    }

    pub fn imaginary(&self) -> Fraction {
        self.imaginary.as_deref().cloned().unwrap_or_else(|| Word::constant(0).into())
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        let parts = [&self.real].into_iter().chain(self.imaginary.as_deref());
        parts.flat_map(|part| [&part.top].into_iter().chain(&part.bottom))
    }

    /// The bits of its widest word.
    pub fn width(&self) -> usize {
        self.words().map(Word::width).max().unwrap_or(0)
    }
}

impl Circuit {
    fn scaled(&mut self, word: &Word, factor: &Option<Word>) -> Result<Word, Stop> {
        factor.as_ref().map_or_else(|| Ok(word.clone()), |factor| self.mul(word, factor))
    }

    fn bottoms_product(&mut self, a: &Fraction, b: &Fraction) -> Result<Option<Word>, Stop> {
        a.bottom
            .as_ref()
            .map_or(Ok(b.bottom.clone()), |bottom| self.scaled(bottom, &b.bottom).map(Some))
    }

    /// The tops over a common bottom.
    fn common_tops(&mut self, a: &Fraction, b: &Fraction) -> Result<(Word, Word), Stop> {
        if a.bottom == b.bottom {
            return Ok((a.top.clone(), b.top.clone()));
        }
        Ok((self.scaled(&a.top, &b.bottom)?, self.scaled(&b.top, &a.bottom)?))
    }

    fn add_fractions(&mut self, a: &Fraction, b: &Fraction) -> Result<Fraction, Stop> {
        let (x, y) = self.common_tops(a, b)?;
        let bottom =
            if a.bottom == b.bottom { a.bottom.clone() } else { self.bottoms_product(a, b)? };
        Ok(Fraction { top: self.add(&x, &y), bottom })
    }

    fn multiply_fractions(&mut self, a: &Fraction, b: &Fraction) -> Result<Fraction, Stop> {
        Ok(Fraction { top: self.mul(&a.top, &b.top)?, bottom: self.bottoms_product(a, b)? })
    }

    fn negate_fraction(&mut self, a: &Fraction) -> Fraction {
        Fraction { top: self.neg(&a.top), bottom: a.bottom.clone() }
    }

    fn invert_fraction(&mut self, a: &Fraction) -> Fraction {
        let (is_zero, bottom, one) = (self.is_zero(&a.top), a.bottom(), BigInt::one());
        let negated = self.neg(&bottom);
        let top = self.ite_word(a.top.sign(), &negated, &bottom);
        let magnitude = self.abs(&a.top);
        let bottom = self.ite_word(is_zero, &Word::constant(1), &magnitude);
        let bottom = bottom.narrowed(&one, bottom.hi().max(&one));
        Fraction { top: self.ite_word(is_zero, &Word::constant(0), &top), bottom: Some(bottom) }
    }

    pub fn ite_fraction(&mut self, test: Bit, a: &Fraction, b: &Fraction) -> Fraction {
        let has_bottom = a.bottom.is_some() || b.bottom.is_some();
        let bottom = has_bottom.then(|| self.ite_word(test, &a.bottom(), &b.bottom()));
        Fraction { top: self.ite_word(test, &a.top, &b.top), bottom }
    }

    pub fn is_zero(&mut self, word: &Word) -> Bit {
        self.equal(word, &Word::constant(0))
    }

    pub fn ite_number(&mut self, test: Bit, a: &Number, b: &Number) -> Number {
        let real = self.ite_fraction(test, &a.real, &b.real);
        if are_real(a, b) {
            return real.into();
        }
        Number::complex(real, self.ite_fraction(test, &a.imaginary(), &b.imaginary()))
    }

    pub fn add_numbers(&mut self, a: &Number, b: &Number) -> Result<Number, Stop> {
        let real = self.add_fractions(&a.real, &b.real)?;
        if are_real(a, b) {
            return Ok(real.into());
        }
        Ok(Number::complex(real, self.add_fractions(&a.imaginary(), &b.imaginary())?))
    }

    pub fn multiply_numbers(&mut self, a: &Number, b: &Number) -> Result<Number, Stop> {
        let reals = self.multiply_fractions(&a.real, &b.real)?;
        if are_real(a, b) {
            return Ok(reals.into());
        }
        let (i, j) = (a.imaginary(), b.imaginary());
        let imaginaries = self.multiply_fractions(&i, &j)?;
        let imaginaries = self.negate_fraction(&imaginaries);
        let (left, right) =
            (self.multiply_fractions(&a.real, &j)?, self.multiply_fractions(&i, &b.real)?);
        Ok(Number::complex(
            self.add_fractions(&reals, &imaginaries)?,
            self.add_fractions(&left, &right)?,
        ))
    }

    pub fn negate_number(&mut self, a: &Number) -> Number {
        let imaginary = a.imaginary.as_ref().map(|part| Box::new(self.negate_fraction(part)));
        Number { real: self.negate_fraction(&a.real), imaginary }
    }

    /// The reciprocal of 0 is 0.
    pub fn invert_number(&mut self, a: &Number) -> Result<Number, Stop> {
        let Some(imaginary) = &a.imaginary else { return Ok(self.invert_fraction(&a.real).into()) };
        let conjugate = Number::complex(a.real.clone(), self.negate_fraction(imaginary));
        let norm = self.multiply_numbers(a, &conjugate)?.real;
        let scale = self.invert_fraction(&norm);
        self.multiply_numbers(&conjugate, &scale.into())
    }

    pub fn equal_numbers(&mut self, a: &Number, b: &Number) -> Result<Bit, Stop> {
        let (x, y) = self.common_tops(&a.real, &b.real)?;
        let reals = self.equal(&x, &y);
        if are_real(a, b) {
            return Ok(reals);
        }
        let (i, j) = self.common_tops(&a.imaginary(), &b.imaginary())?;
        let imaginaries = self.equal(&i, &j);
        Ok(self.and(reals, imaginaries))
    }

    /// By real part, then by imaginary part.
    pub fn less_numbers(&mut self, a: &Number, b: &Number) -> Result<Bit, Stop> {
        let (x, y) = self.common_tops(&a.real, &b.real)?;
        let reals = self.less(&x, &y);
        if are_real(a, b) {
            return Ok(reals);
        }
        let (i, j) = self.common_tops(&a.imaginary(), &b.imaginary())?;
        let (tie, imaginaries) = (self.equal(&x, &y), self.less(&i, &j));
        Ok(self.ite(tie, imaginaries, reals))
    }

    pub fn is_rational(&mut self, a: &Number) -> Bit {
        a.imaginary.as_ref().map_or(Bit::TRUE, |part| self.is_zero(&part.top))
    }

    /// Whether the number is an integer, and its value, which is 0 if it is none.
    pub fn as_integer(&mut self, a: &Number) -> Result<(Bit, Word), Stop> {
        let (mut is_integer, mut value) = (self.is_rational(a), a.real.top.clone());
        if let Some(bottom) = &a.real.bottom {
            let (quotient, remainder) = self.div_truncate(&a.real.top, bottom)?;
            let divides = self.is_zero(&remainder);
            (is_integer, value) = (self.and(is_integer, divides), quotient);
        }
        Ok((is_integer, self.ite_word(is_integer, &value, &Word::constant(0))))
    }

    /// The real part if the number is rational, else 0.
    pub fn as_rational(&mut self, a: &Number) -> Fraction {
        let is_rational = self.is_rational(a);
        self.ite_fraction(is_rational, &a.real, &Word::constant(0).into())
    }

    /// Whether it is unknown, the numerator and the denominator. Euclid's algorithm runs for enough
    /// steps on any bottom of up to [`MAX_REDUCED_BITS`] bits, and for none on a wider one.
    pub fn lowest_terms(&mut self, a: &Fraction) -> Result<(Bit, Word, Word), Stop> {
        let Some(bottom) = &a.bottom else {
            return Ok((Bit::FALSE, a.top.clone(), Word::constant(1)));
        };
        let (mut divisor, mut rest) = (bottom.clone(), self.div_floor(&a.top, bottom)?.1);
        let steps = if bottom.width() <= MAX_REDUCED_BITS { 3 * bottom.width() / 2 } else { 0 };
        for _ in 0..steps {
            let is_done = self.is_zero(&rest);
            let larger = self.ite_word(is_done, &divisor, &rest);
            (rest, divisor) = (self.div_floor(&divisor, &larger)?.1, larger);
        }
        let (top, bottom) =
            (self.div_floor(&a.top, &divisor)?.0, self.div_floor(bottom, &divisor)?.0);
        Ok((!self.is_zero(&rest), top, bottom))
    }

    /// The number's value in the last model.
    pub fn number_value(&mut self, a: &Number) -> Object {
        let mut value = |part: &Fraction| {
            BigRational::new(self.word_value(&part.top), self.word_value(&part.bottom()))
        };
        Complex::new(value(&a.real), value(&a.imaginary())).into()
    }
}

fn are_real(a: &Number, b: &Number) -> bool {
    a.imaginary.is_none() && b.imaginary.is_none()
}
