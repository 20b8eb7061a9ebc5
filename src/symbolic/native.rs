//! Words for the prelude's integer functions. Each follows its definition on all arguments.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::executor::Executor;
use super::fraction::{Fraction, MAX_PLAIN_SHIFT};
use super::node::{Alternatives, NodeId};
use super::number::Number;
use super::view::NodeView;
use crate::budget::Stop;
use crate::circuit::Bit;
use crate::logic::Native;
use crate::word::{Word, WordGraph};

/// Twice the span of binary64's exponents. A shift whose range ends here is known throughout.
const MAX_WHOLE_SHIFT: usize = 4_400;

/// Any other is unknown beyond this.
const MAX_SHIFT: usize = 255;

/// So is a power of any other base than 2 beyond this, or of more bits than this.
const MAX_EXPONENT: i32 = 16;
const MAX_POWER_BITS: usize = 150;

impl Executor<'_> {
    pub fn native(&mut self, native: Native, arguments: &[NodeId]) -> Result<NodeId, Stop> {
        use Native::*;
        let ids = [arguments[0], arguments[arguments.len() - 1]];
        let (x, y) = (self.open(ids[0])?, self.open(ids[1])?);
        let (a, b) = (self.number_of(&x), self.number_of(&y));
        let words = &mut self.circuit;
        let view = match native {
            Floor | Ceiling | Truncate | Mod | Rem => {
                divide(words, native, &a, &b).map(NodeView::number)
            }
            Expt if let Some(twos) = twos_in(&a) => power_of_two(words, twos, &b),
            Expt => None,
            Ash => shift(words, &a, &b),
            _ => on_integers(words, native, &a, &b),
        };
        let value = view.map(|it| self.graph.ready(it));
        let value = value.or_else(|| (native == Expt).then(|| self.power(&a, &b))?);
        let value = value.unwrap_or_else(|| self.graph.unknown());
        let unknown = self.doubt_with([x.unknown, y.unknown]);
        Ok(self.graph.tainted(unknown, value))
    }

    fn power(&mut self, base: &Number, exponent: &Number) -> Option<NodeId> {
        let exponent = self.circuit.as_integer(exponent)?;
        let (mut alternatives, mut power) = (Alternatives::new(), Number::from(Word::constant(1)));
        let most =
            exponent.hi().max(&-exponent.lo()).to_i32().unwrap_or(i32::MAX).min(MAX_EXPONENT);
        for count in 0..=most {
            for signed in [count, -count].into_iter().take(1 + usize::from(count > 0)) {
                let guard = self.circuit.equal(&exponent, &Word::constant(signed));
                if guard != Bit::FALSE {
                    let value = if signed < 0 {
                        self.circuit.invert_number(&power)?
                    } else {
                        power.clone()
                    };
                    alternatives.push((guard, self.graph.ready(NodeView::number(value))));
                }
            }
            if count == most || power.width() + base.width() > MAX_POWER_BITS {
                break;
            }
            power = self.circuit.multiply_numbers(&power, base)?;
        }
        let is_covered = self.circuit.or_all(alternatives.iter().map(|(guard, _)| *guard));
        alternatives.push((!is_covered, self.graph.unknown()));
        Some(self.choice(alternatives))
    }
}

/// The exponent, if the number is a constant power of two.
fn twos_in(base: &Number) -> Option<BigInt> {
    let top = base.real.top.as_constant().filter(|it| it.is_positive())?;
    let is_one = top.magnitude().count_ones() == 1 && base.real.bottom.is_none();
    (is_one && base.imaginary.is_none()).then_some(())?;
    Some(base.real.exponent().as_constant()? + top.bits() - 1)
}

/// Whether the distance is too long to know, and one that is the same where it is not.
fn bounded(words: &mut WordGraph, distance: &Word) -> (Bit, Word) {
    if *distance.hi() <= MAX_WHOLE_SHIFT.into() {
        return (Bit::FALSE, distance.clone());
    }
    (words.less(&Word::constant(MAX_SHIFT), distance), words.at_most(distance, MAX_SHIFT))
}

fn power_of_two(words: &mut WordGraph, twos: BigInt, exponent: &Number) -> Option<NodeView> {
    let exponent = words.as_integer(exponent)?;
    let exponent = words.scale(&exponent, twos);
    let (is_too_large, exponent) = bounded(words, &exponent);
    let inverse = words.neg(&exponent);
    let (is_too_small, inverse) = bounded(words, &inverse);
    let power = Fraction::new(Word::constant(1), None, words.neg(&inverse));
    let unknown = words.or(is_too_large, is_too_small);
    Some(NodeView { unknown, ..NodeView::number(power.into()) })
}

fn shift(words: &mut WordGraph, value: &Number, distance: &Number) -> Option<NodeView> {
    let ((_, value), distance) = (words.as_whole(value)?, words.as_integer(distance)?);
    let (unknown, distance) = bounded(words, &distance);
    let exponent = words.add(&value.exponent(), &distance);
    let (mut shifted, _) = words.rounded_down(&Fraction::new(value.top, None, exponent))?;
    if *shifted.exponent().hi() <= MAX_PLAIN_SHIFT.into()
        || distance.as_constant().is_some() && value.exponent.is_none()
    {
        shifted = words.whole_word(&shifted)?.into();
    }
    Some(NodeView { unknown, ..NodeView::number(shifted.into()) })
}

/// A quotient that is not rational, or a division by 0, rounds to 0.
fn divide(words: &mut WordGraph, native: Native, a: &Number, b: &Number) -> Option<Number> {
    let leaves_remainder = matches!(native, Native::Mod | Native::Rem);
    if a.is_whole() && b.is_whole() && (leaves_remainder || a.as_word().is_some()) {
        let (a, b) = (words.whole_word(&a.real)?, words.whole_word(&b.real)?);
        return divide_words(words, native, &a, &b).map(Number::from);
    }
    let inverse = words.invert_number(b)?;
    let exact = words.multiply_numbers(a, &inverse)?;
    let exact = words.as_rational(&exact);
    let rounds_up = match native {
        Native::Floor | Native::Mod => Bit::FALSE,
        Native::Ceiling => Bit::TRUE,
        _ => words.is_negative(&exact.top),
    };
    let mirrored = Fraction { top: words.neg_if(rounds_up, &exact.top), ..exact };
    let (below, _) = words.rounded_down(&mirrored)?;
    let quotient = Fraction { top: words.neg_if(rounds_up, &below.top), ..below }.into();
    if !leaves_remainder {
        return Some(quotient);
    }
    let negated = words.negate_number(&quotient);
    let taken = words.multiply_numbers(&negated, b)?;
    words.add_numbers(a, &taken)
}

fn divide_words(words: &mut WordGraph, native: Native, a: &Word, b: &Word) -> Option<Word> {
    words.can_divide(a, b).then(|| match native {
        Native::Floor => words.div_floor(a, b).0,
        Native::Mod => words.div_floor(a, b).1,
        Native::Ceiling => {
            let negated = words.neg(a);
            let (quotient, _) = words.div_floor(&negated, b);
            words.neg(&quotient)
        }
        Native::Rem => words.div_truncate(a, b).1,
        _ => words.div_truncate(a, b).0,
    })
}

/// To these functions, an argument that is no integer is 0.
fn on_integers(words: &mut WordGraph, native: Native, a: &Number, b: &Number) -> Option<NodeView> {
    let (is_integer, whole) = words.as_whole(a)?;
    if native == Native::IntegerLength {
        let (length, is_zero) = (words.length(&whole.top), words.is_zero(&whole.top));
        let more = words.ite_word(is_zero, &Word::constant(0), &whole.exponent());
        return Some(NodeView::number(words.add(&length, &more).into()));
    }
    if native == Native::Evenp {
        let (is_odd, is_unshifted) = (words.is_odd(&whole.top), words.is_zero(&whole.exponent()));
        let is_odd = words.and(is_odd, is_unshifted);
        return Some(NodeView::boolean(words.and(is_integer, !is_odd)));
    }
    let (x, y) = (words.whole_word(&whole)?, words.as_integer(b)?);
    let word = match native {
        Native::Logand => words.bit_and(&x, &y),
        Native::Logior => words.bit_or(&x, &y),
        Native::Logxor => words.bit_xor(&x, &y),
        Native::Logcount => words.ones(&x),
        Native::Logbitp => {
            let place = words.at_least(&x, 0);
            let shifted = words.shift_right(&y, &place);
            return Some(NodeView::boolean(words.is_odd(&shifted)));
        }
        _ => {
            let [x, y] = [x, y].map(|it| words.at_least(&it, 0));
            divide_words(words, Native::Floor, &x, &y)?
        }
    };
    Some(NodeView::number(word.into()))
}
