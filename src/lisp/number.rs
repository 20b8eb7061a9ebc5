//! Exact arithmetic on objects. As in the logic, anything that is no number counts as 0.

use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Complex, Object};

impl From<BigInt> for Object {
    fn from(n: BigInt) -> Object {
        n.to_i64().map_or_else(|| Object::BigInt(Arc::new(n)), Object::Int)
    }
}

impl From<BigRational> for Object {
    fn from(n: BigRational) -> Object {
        if n.is_integer() { n.into_raw().0.into() } else { Object::Ratio(Arc::new(n)) }
    }
}

impl From<Complex> for Object {
    fn from(n: Complex) -> Object {
        if n.im.is_zero() { n.re.into() } else { Object::Complex(Arc::new(n)) }
    }
}

/// The value if it is rational, else 0.
pub fn rational(x: &Object) -> BigRational {
    match x {
        Object::Ratio(n) => BigRational::clone(n),
        _ => BigRational::from_integer(x.as_integer().unwrap_or_default()),
    }
}

pub fn complex(x: &Object) -> Complex {
    match x {
        Object::Complex(n) => Complex::clone(n),
        _ => Complex::new(rational(x), BigRational::zero()),
    }
}

/// Two operands in the narrowest type that holds both.
enum Operands {
    Integers(BigInt, BigInt),
    Rationals(BigRational, BigRational),
    Complexes(Box<(Complex, Complex)>),
}

fn operands(x: &Object, y: &Object) -> Operands {
    match (x, y) {
        (Object::Complex(_), _) | (_, Object::Complex(_)) => {
            Operands::Complexes(Box::new((complex(x), complex(y))))
        }
        (Object::Ratio(_), _) | (_, Object::Ratio(_)) => {
            Operands::Rationals(rational(x), rational(y))
        }
        _ => Operands::Integers(
            x.as_integer().unwrap_or_default(),
            y.as_integer().unwrap_or_default(),
        ),
    }
}

/// Top and bottom of each, if all four are so small that sums of their products fit a word.
fn small_fractions(x: &Object, y: &Object) -> Option<[i64; 4]> {
    let parts = |it: &Object| match it {
        Object::Int(n) => Some((i32::try_from(*n).ok()?, 1)),
        Object::Ratio(n) => n.numer().to_i32().zip(n.denom().to_i32()),
        _ => None,
    };
    let ((a, b), (c, d)) = parts(x).zip(parts(y))?;
    Some([a, b, c, d].map(i64::from))
}

/// Requires a positive `bottom`.
fn reduced(top: i64, bottom: i64) -> Object {
    let divisor = top.gcd(&bottom);
    match (top / divisor, bottom / divisor) {
        (top, 1) => Object::Int(top),
        (top, bottom) => Object::Ratio(Arc::new(BigRational::new_raw(top.into(), bottom.into()))),
    }
}

pub fn add(x: &Object, y: &Object) -> Object {
    if let Some([a, b, c, d]) = small_fractions(x, y) {
        return reduced(a * d + c * b, b * d);
    }
    match operands(x, y) {
        Operands::Integers(a, b) => (a + b).into(),
        Operands::Rationals(a, b) => (a + b).into(),
        Operands::Complexes(pair) => (pair.0 + pair.1).into(),
    }
}

pub fn multiply(x: &Object, y: &Object) -> Object {
    if let Some([a, b, c, d]) = small_fractions(x, y) {
        return reduced(a * c, b * d);
    }
    match operands(x, y) {
        Operands::Integers(a, b) => (a * b).into(),
        Operands::Rationals(a, b) => (a * b).into(),
        Operands::Complexes(pair) => (pair.0 * pair.1).into(),
    }
}

pub fn negate(x: &Object) -> Object {
    multiply(x, &Object::Int(-1))
}

/// `(/ 0)` is 0.
pub fn reciprocal(x: &Object) -> Object {
    match x {
        Object::Complex(n) => n.inv().into(),
        Object::Int(0) => Object::Int(0),
        _ if x.is_rational() => rational(x).recip().into(),
        _ => Object::Int(0),
    }
}

/// ACL2's `<`: by real part, then by imaginary part.
pub fn compare(x: &Object, y: &Object) -> Ordering {
    if let Some([a, b, c, d]) = small_fractions(x, y) {
        return (a * d).cmp(&(c * b));
    }
    match operands(x, y) {
        Operands::Integers(a, b) => a.cmp(&b),
        Operands::Rationals(a, b) => a.cmp(&b),
        Operands::Complexes(pair) => (pair.0.re, pair.0.im).cmp(&(pair.1.re, pair.1.im)),
    }
}

/// ACL2's `integer-length`: the bits of two's complement, without the sign.
pub fn integer_length(n: &BigInt) -> u64 {
    if n.is_negative() { (!n).bits() } else { n.bits() }
}

/// About how many bits it takes to write the number down.
pub fn size_in_bits(x: &Object) -> u64 {
    let of_ratio = |n: &BigRational| n.numer().bits() + n.denom().bits();
    match x {
        Object::Int(n) => u64::from(i64::BITS - n.unsigned_abs().leading_zeros()),
        Object::BigInt(n) => n.bits(),
        Object::Ratio(n) => of_ratio(n),
        Object::Complex(n) => of_ratio(&n.re) + of_ratio(&n.im),
        _ => 0,
    }
}
