//! What makes one assignment simpler to read than another.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use crate::budget::deep;
use crate::lisp::{Object, Symbol, number};

/// Fewer conses first, then plainer atoms.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Size {
    pub conses: usize,
    oddity: f64,
    /// Tells apart wide integers whose logarithms round alike.
    magnitude: BigInt,
}

impl Size {
    pub fn of(values: &[Object]) -> Size {
        Size {
            conses: values.iter().map(Object::conses).sum(),
            oddity: values.iter().map(|value| oddity(value, false)).sum(),
            magnitude: values.iter().flat_map(Object::leaves).filter_map(wide_magnitude).sum(),
        }
    }
}

fn wide_magnitude(atom: &Object) -> Option<BigInt> {
    (number::size_in_bits(atom) > 32).then(|| atom.as_integer().map(|n| n.abs()))?
}

/// `0` is the plainest element of a list, and `nil` the plainest anything else.
fn oddity(object: &Object, is_element: bool) -> f64 {
    match object {
        Object::Cons(_) => {
            let elements = object.iter().map(|element| deep(|| oddity(element, true)));
            elements.sum::<f64>() + 4.0 * oddity(object.final_cdr(), false)
        }
        Object::Symbol(Symbol::NIL) => 2.5 * f64::from(is_element),
        Object::Int(0) => 0.75 * f64::from(!is_element),
        Object::Symbol(Symbol::T) => 4.0,
        Object::Symbol(symbol) => {
            let prefix = f64::from(symbol.is_keyword());
            4.0 + prefix + symbol.name().to_ascii_lowercase().bytes().map(of_char).sum::<f64>()
        }
        Object::Char(code) => 10.0 + of_char(*code),
        Object::String(bytes) => 12.0 + bytes.iter().map(|code| 8.0 + of_char(*code)).sum::<f64>(),
        Object::Complex(n) => 24.0 + of_rational(&n.re) + of_rational(&n.im),
        Object::Int(n) => of_magnitude(n.unsigned_abs() as f64, *n < 0),
        _ => of_rational(&number::rational(object)),
    }
}

fn of_magnitude(magnitude: f64, is_negative: bool) -> f64 {
    2.0 * (1.0 + magnitude).log2() + if is_negative { 1.5 } else { 0.0 }
}

fn of_rational(n: &BigRational) -> f64 {
    let of_integer = |n: &BigInt| match n.magnitude().to_f64().filter(|size| size.is_finite()) {
        Some(magnitude) => of_magnitude(magnitude, n.is_negative()),
        None => 2.0 * n.bits() as f64,
    };
    of_integer(n.numer()) + if n.is_integer() { 0.0 } else { 12.0 + of_integer(n.denom()) }
}

fn of_char(code: u8) -> f64 {
    let class = match code {
        b'a'..=b'z' => 0.0,
        b'A'..=b'Z' | b'0'..=b'9' => 1.0,
        b' '..=b'~' => 2.0,
        _ => 3.0,
    };
    class + f64::from(code) / 256.0
}
