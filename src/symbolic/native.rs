//! Circuits for the prelude's integer functions. Each follows its definition on all arguments.

use num_traits::{ToPrimitive, Zero};

use super::executor::Executor;
use super::node::{Alternatives, NodeId};
use super::number::Number;
use super::primitive::MAX_PRODUCT_BITS;
use super::view::NodeView;
use crate::budget::Stop;
use crate::circuit::{Bit, Circuit, Word};
use crate::logic::Native;

/// A longer shift to the left is unknown.
const MAX_SHIFT: u32 = 255;

/// So is a power of a symbolic base beyond this.
const MAX_EXPONENT: i32 = 16;

impl Executor<'_> {
    pub fn native(&mut self, native: Native, arguments: &[NodeId]) -> Result<NodeId, Stop> {
        let ids = [arguments[0], arguments[arguments.len() - 1]];
        let (x, y) = (self.open(ids[0])?, self.open(ids[1])?);
        let (a, b) = (self.number_of(&x), self.number_of(&y));
        let circuit = &mut self.circuit;
        let divides = matches!(
            native,
            Native::Floor | Native::Ceiling | Native::Truncate | Native::Mod | Native::Rem
        );
        let value = match native {
            _ if divides && a.width() + b.width() > MAX_PRODUCT_BITS => self.graph.unknown(),
            _ if divides => self.graph.ready(NodeView::number(divide(circuit, native, &a, &b)?)),
            Native::Expt => self.power(&a, &b)?,
            _ => self.graph.ready(on_integers(circuit, native, &a, &b)?),
        };
        let unknown = self.circuit.or(x.unknown, y.unknown);
        Ok(self.graph.tainted(unknown, value))
    }

    fn power(&mut self, base: &Number, exponent: &Number) -> Result<NodeId, Stop> {
        let (_, exponent) = self.circuit.as_integer(exponent)?;
        if base.as_word().and_then(Word::as_constant) == Some(&2.into()) {
            let magnitude = self.circuit.abs(&exponent);
            let (unknown, power) = shift_left(&mut self.circuit, &Word::constant(1), &magnitude)?;
            let mut power = Number::from(power);
            if exponent.sign() != Bit::FALSE {
                let inverse = self.circuit.invert_number(&power)?;
                power = self.circuit.ite_number(exponent.sign(), &inverse, &power);
            }
            return Ok(self.graph.ready(NodeView { unknown, ..NodeView::number(power) }));
        }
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
            if count == most || power.width() + base.width() > MAX_PRODUCT_BITS / 4 {
                break;
            }
            power = self.circuit.multiply_numbers(&power, base)?;
        }
        let is_covered = self.circuit.or_all(alternatives.iter().map(|(guard, _)| *guard));
        alternatives.push((!is_covered, self.graph.unknown()));
        Ok(self.choice(alternatives))
    }
}

/// A quotient that is not rational, or a division by 0, rounds to 0.
fn divide(circuit: &mut Circuit, native: Native, a: &Number, b: &Number) -> Result<Number, Stop> {
    let words = a.as_word().zip(b.as_word());
    let (top, bottom) = match words {
        Some((a, b)) => (a.clone(), b.clone()),
        None => {
            let inverse = circuit.invert_number(b)?;
            let quotient = circuit.multiply_numbers(a, &inverse)?;
            let quotient = circuit.as_rational(&quotient);
            (quotient.top.clone(), quotient.bottom())
        }
    };
    let (quotient, remainder) = match native {
        Native::Floor | Native::Mod => circuit.div_floor(&top, &bottom)?,
        Native::Ceiling => {
            let negated = circuit.neg(&top);
            let (quotient, remainder) = circuit.div_floor(&negated, &bottom)?;
            (circuit.neg(&quotient), remainder)
        }
        _ => circuit.div_truncate(&top, &bottom)?,
    };
    Ok(match native {
        Native::Mod | Native::Rem if words.is_some() => remainder.into(),
        Native::Mod | Native::Rem => {
            let negated = circuit.neg(&quotient);
            let taken = circuit.multiply_numbers(&negated.into(), b)?;
            circuit.add_numbers(a, &taken)?
        }
        _ => quotient.into(),
    })
}

/// Whether the shift is too long to know, and its value. A negative distance counts as 0.
fn shift_left(circuit: &mut Circuit, word: &Word, distance: &Word) -> Result<(Bit, Word), Stop> {
    let (zero, most) = (Zero::zero(), distance.lo().clone().clamp(MAX_SHIFT.into(), 4096.into()));
    let is_too_long = circuit.less(&Word::constant(most.clone()), distance);
    let is_ignored = circuit.or(is_too_long, distance.sign());
    let distance =
        circuit.ite_word(is_ignored, &Word::constant(0), distance).narrowed(&zero, &most);
    Ok((is_too_long, circuit.shift_left(word, &distance)?))
}

/// To these functions, an argument that is no integer is 0.
fn on_integers(
    circuit: &mut Circuit,
    native: Native,
    a: &Number,
    b: &Number,
) -> Result<NodeView, Stop> {
    let ((is_integer, x), (_, y)) = (circuit.as_integer(a)?, circuit.as_integer(b)?);
    let digits = |circuit: &mut Circuit| {
        (0..x.width()).map(|at| circuit.xor(x.bit(at), x.sign())).collect::<Vec<_>>()
    };
    let word = match native {
        Native::Logand => circuit.bit_and(&x, &y),
        Native::Logior => circuit.bit_or(&x, &y),
        Native::Logxor => circuit.bit_xor(&x, &y),
        Native::Evenp => return Ok(NodeView::boolean(circuit.and(is_integer, !x.bit(0)))),
        Native::Logbitp => return Ok(NodeView::boolean(circuit.shift_right(&y, &x).bit(0))),
        Native::Logcount => {
            let digits = digits(circuit);
            circuit.count(digits)
        }
        Native::IntegerLength => digits(circuit)
            .into_iter()
            .zip(1..)
            .fold(Word::constant(0), |lower, (digit, length)| {
                circuit.ite_word(digit, &Word::constant(length), &lower)
            }),
        Native::Ash => {
            let negated = circuit.neg(&y);
            let right = circuit.shift_right(&x, &negated);
            let (unknown, shifted) = shift_left(circuit, &right, &y)?;
            return Ok(NodeView { unknown, ..NodeView::number(shifted.into()) });
        }
        _ => {
            let is_negative = circuit.or(x.sign(), y.sign());
            let (quotient, _) = circuit.div_truncate(&x, &y)?;
            circuit.ite_word(is_negative, &Word::constant(0), &quotient)
        }
    };
    Ok(NodeView::number(word.into()))
}
