//! Exact arithmetic on objects. As in the logic, anything that is no number counts as 0.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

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

/// The top of a number whose bottom is a power of two, and the exponent of that. Hardware is specified
/// on such numbers, and they need no greatest common divisor.
fn dyadic(x: &Object) -> Option<(Cow<'_, BigInt>, u64)> {
    Some(match x {
        Object::Int(n) => (Cow::Owned((*n).into()), 0),
        Object::BigInt(n) => (Cow::Borrowed(&**n), 0),
        Object::Ratio(n) => {
            let shift = n.denom().trailing_zeros().filter(|it| it + 1 == n.denom().bits())?;
            (Cow::Borrowed(n.numer()), shift)
        }
        Object::Complex(_) => return None,
        _ => (Cow::Owned(BigInt::ZERO), 0),
    })
}

pub fn is_dyadic_ratio(x: &Object) -> bool {
    matches!(x, Object::Ratio(_)) && dyadic(x).is_some()
}

/// `top` divided by 2 to the `shift`.
fn from_dyadic(top: BigInt, shift: u64) -> Object {
    match top.trailing_zeros() {
        _ if shift == 0 => top.into(),
        Some(zeros) if zeros < shift => Object::Ratio(Arc::new(BigRational::new_raw(
            top >> zeros,
            BigInt::one() << (shift - zeros),
        ))),
        _ => (top >> shift).into(),
    }
}

/// The tops of two such numbers over one bottom, and the exponent of that.
fn aligned<'a>(x: &'a Object, y: &'a Object) -> Option<([Cow<'a, BigInt>; 2], u64)> {
    let both = [dyadic(x)?, dyadic(y)?];
    let most = both[0].1.max(both[1].1);
    let scaled = |(top, shift): (Cow<'a, BigInt>, u64)| match most - shift {
        0 => top,
        missing => Cow::Owned(&*top << missing),
    };
    Some((both.map(scaled), most))
}

fn is_complex(x: &Object, y: &Object) -> bool {
    matches!(x, Object::Complex(_)) || matches!(y, Object::Complex(_))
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
    match aligned(x, y) {
        Some(([a, b], shift)) => from_dyadic(&*a + &*b, shift),
        None if is_complex(x, y) => (complex(x) + complex(y)).into(),
        None => (rational(x) + rational(y)).into(),
    }
}

pub fn multiply(x: &Object, y: &Object) -> Object {
    if let Some([a, b, c, d]) = small_fractions(x, y) {
        return reduced(a * c, b * d);
    }
    match dyadic(x).zip(dyadic(y)) {
        Some(((a, first), (b, second))) => from_dyadic(&*a * &*b, first + second),
        None if is_complex(x, y) => (complex(x) * complex(y)).into(),
        None => (rational(x) * rational(y)).into(),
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
    match aligned(x, y) {
        Some(([a, b], _)) => a.cmp(&b),
        None => {
            let (a, b) = (complex(x), complex(y));
            let real = (a.re.numer() * b.re.denom()).cmp(&(b.re.numer() * a.re.denom()));
            real.then_with(|| a.im.cmp(&b.im))
        }
    }
}

/// The greatest integer that is at most `x` over `y`. Requires rationals, and that `y` is not 0.
pub fn floor(x: &Object, y: &Object) -> BigInt {
    match aligned(x, y) {
        Some(([a, b], _)) => {
            match b.trailing_zeros().filter(|it| it + 1 == b.bits() && b.is_positive()) {
                Some(shift) => &*a >> shift,
                None => a.div_floor(&b),
            }
        }
        None => {
            let (a, b) = (rational(x), rational(y));
            (a.numer() * b.denom()).div_floor(&(a.denom() * b.numer()))
        }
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

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn shortcuts_for_powers_of_two_agree_with_plain_ratios() {
        let powers = || [0, 1, 3, 62, 64, 200].map(|it| BigInt::from(1) << it);
        let parts = || powers().into_iter().flat_map(|it: BigInt| [&it * 3, &it + 1, -&it, it]);
        let all = iproduct!(parts(), parts().step_by(3))
            .map(|(top, bottom)| BigRational::new(top, bottom));
        let all: Vec<BigRational> = all.collect();
        for (a, b) in iproduct!(&all, all.iter().step_by(5)) {
            let [x, y] = [a, b].map(|it| Object::from(it.clone()));
            assert_eq!(add(&x, &y), Object::from(a + b), "{a} + {b}");
            assert_eq!(multiply(&x, &y), Object::from(a * b), "{a} * {b}");
            assert_eq!(floor(&x, &y), (a / b).floor().to_integer(), "{a} / {b}");
        }
    }
}
