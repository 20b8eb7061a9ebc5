//! Exact symbolic numbers: a [`Fraction`], or two for a complex number. `None` is as it is there.

use num_traits::Zero;

use super::fraction::Fraction;
use crate::circuit::Bit;
use crate::lisp::{Complex, Object, number};
use crate::word::{Word, WordGraph};

/// The imaginary part is absent when it is 0.
#[derive(Clone, Debug)]
pub struct Number {
    pub real: Fraction,
    pub imaginary: Option<Box<Fraction>>,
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

impl Number {
    /// 0 for an object that is no number.
    pub fn constant(object: &Object) -> Number {
        if let Some(integer) = object.as_integer() {
            return Word::constant(integer).into();
        }
        let Complex { re, im } = number::complex(object);
        let imaginary = (!im.is_zero()).then(|| Box::new(Fraction::constant(im)));
        Number { real: Fraction::constant(re), imaginary }
    }

    pub fn complex(real: Fraction, imaginary: Fraction) -> Number {
        Number { real, imaginary: (!imaginary.top.is(0)).then(|| Box::new(imaginary)) }
    }

    /// The word, if the number is nothing more.
    pub fn as_word(&self) -> Option<&Word> {
        self.real.as_word().filter(|_| self.imaginary.is_none())
    }

    pub fn is_whole(&self) -> bool {
        self.real.is_whole() && self.imaginary.is_none()
    }

    pub fn imaginary(&self) -> Fraction {
        self.imaginary.as_deref().cloned().unwrap_or_else(|| Word::constant(0).into())
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        let parts = [&self.real].into_iter().chain(self.imaginary.as_deref());
        parts.flat_map(|part| [&part.top].into_iter().chain(&part.bottom).chain(&part.exponent))
    }

    /// The bits of its widest word.
    pub fn width(&self) -> usize {
        self.words().map(Word::width).max().unwrap_or(0)
    }
}

impl WordGraph {
    pub fn ite_number(&mut self, test: Bit, a: &Number, b: &Number) -> Number {
        let real = self.ite_fraction(test, &a.real, &b.real);
        if are_real(a, b) {
            return real.into();
        }
        Number::complex(real, self.ite_fraction(test, &a.imaginary(), &b.imaginary()))
    }

    pub fn add_numbers(&mut self, a: &Number, b: &Number) -> Option<Number> {
        let real = self.add_fractions(&a.real, &b.real)?;
        if are_real(a, b) {
            return Some(real.into());
        }
        Some(Number::complex(real, self.add_fractions(&a.imaginary(), &b.imaginary())?))
    }

    pub fn multiply_numbers(&mut self, a: &Number, b: &Number) -> Option<Number> {
        let reals = self.multiply_fractions(&a.real, &b.real)?;
        if are_real(a, b) {
            return Some(reals.into());
        }
        let (i, j) = (a.imaginary(), b.imaginary());
        let imaginaries = self.multiply_fractions(&i, &j)?;
        let imaginaries = self.negate_fraction(&imaginaries);
        let (left, right) =
            (self.multiply_fractions(&a.real, &j)?, self.multiply_fractions(&i, &b.real)?);
        Some(Number::complex(
            self.add_fractions(&reals, &imaginaries)?,
            self.add_fractions(&left, &right)?,
        ))
    }

    pub fn negate_number(&mut self, a: &Number) -> Number {
        let imaginary = a.imaginary.as_ref().map(|part| Box::new(self.negate_fraction(part)));
        Number { real: self.negate_fraction(&a.real), imaginary }
    }

    /// The reciprocal of 0 is 0.
    pub fn invert_number(&mut self, a: &Number) -> Option<Number> {
        let Some(imaginary) = &a.imaginary else {
            return Some(self.invert_fraction(&a.real).into());
        };
        let conjugate = Number::complex(a.real.clone(), self.negate_fraction(imaginary));
        let norm = self.multiply_numbers(a, &conjugate)?.real;
        let scale = self.invert_fraction(&norm);
        self.multiply_numbers(&conjugate, &scale.into())
    }

    pub fn equal_numbers(&mut self, a: &Number, b: &Number) -> Option<Bit> {
        let (x, y) = self.comparable(&a.real, &b.real)?;
        let reals = self.equal(&x, &y);
        if are_real(a, b) {
            return Some(reals);
        }
        let (i, j) = self.comparable(&a.imaginary(), &b.imaginary())?;
        let imaginaries = self.equal(&i, &j);
        Some(self.and(reals, imaginaries))
    }

    /// By real part, then by imaginary part.
    pub fn less_numbers(&mut self, a: &Number, b: &Number) -> Option<Bit> {
        let (x, y) = self.comparable(&a.real, &b.real)?;
        let reals = self.less(&x, &y);
        if are_real(a, b) {
            return Some(reals);
        }
        let (i, j) = self.comparable(&a.imaginary(), &b.imaginary())?;
        let (tie, imaginaries) = (self.equal(&x, &y), self.less(&i, &j));
        Some(self.ite(tie, imaginaries, reals))
    }

    pub fn is_rational(&mut self, a: &Number) -> Bit {
        a.imaginary.as_ref().map_or(Bit::TRUE, |part| self.is_zero(&part.top))
    }

    /// Whether the number is an integer, and its value, which is whole, and 0 if it is none.
    pub fn as_whole(&mut self, a: &Number) -> Option<(Bit, Fraction)> {
        if a.is_whole() {
            return Some((Bit::TRUE, a.real.clone()));
        }
        let (is_rational, (value, is_exact)) = (self.is_rational(a), self.rounded_down(&a.real)?);
        let is_integer = self.and(is_rational, is_exact);
        Some((is_integer, self.ite_fraction(is_integer, &value, &Word::constant(0).into())))
    }

    /// The number if it is an integer, else 0.
    pub fn as_integer(&mut self, a: &Number) -> Option<Word> {
        let (_, whole) = self.as_whole(a)?;
        self.whole_word(&whole)
    }

    /// The real part if the number is rational, else 0.
    pub fn as_rational(&mut self, a: &Number) -> Fraction {
        match self.is_rational(a) {
            Bit::TRUE => a.real.clone(),
            is_rational => self.ite_fraction(is_rational, &a.real, &Word::constant(0).into()),
        }
    }

    /// The number's value in the last model.
    pub fn number_value(&mut self, a: &Number) -> Object {
        Complex::new(self.fraction_value(&a.real), self.fraction_value(&a.imaginary())).into()
    }
}

fn are_real(a: &Number, b: &Number) -> bool {
    a.imaginary.is_none() && b.imaginary.is_none()
}
