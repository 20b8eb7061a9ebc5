//! Direct versions of the prelude's integer functions.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use super::Stuck;
use super::primitive::{MAX_BITS, is_too_large};
use crate::lisp::{Object, number};
use crate::logic::Native;

/// `None` if only the definition can tell, as for most arguments that are no integers.
pub fn apply_native(native: Native, arguments: &[Object]) -> Option<Result<Object, Stuck>> {
    if let (Native::Floor | Native::Mod, [x, y]) = (native, arguments)
        && x.is_rational()
        && y.is_rational()
        && *y != Object::Int(0)
        && (native == Native::Floor || !x.is_integer() || !y.is_integer())
        && !is_too_large(x, y)
    {
        let quotient = number::floor(x, y);
        return Some(Ok(match native {
            Native::Floor => quotient.into(),
            _ => number::add(x, &number::multiply(&(-quotient).into(), y)),
        }));
    }
    let a = arguments.first()?.as_integer()?;
    let b = arguments.get(1).map_or(Some(BigInt::ZERO), Object::as_integer)?;
    Some(on_integers(native, a, b))
}

fn on_integers(native: Native, a: BigInt, b: BigInt) -> Result<Object, Stuck> {
    let growth = |steps: &BigInt, bits_each: u64| {
        let fits = |n: &u64| n.saturating_mul(bits_each).saturating_add(a.bits()) <= MAX_BITS;
        steps.abs().to_u64().filter(fits).ok_or(Stuck::TooLarge)
    };
    let zero = Object::Int(0);
    Ok(match native {
        Native::Floor | Native::Ceiling | Native::Truncate if b.is_zero() => zero,
        Native::Mod | Native::Rem if b.is_zero() => a.into(),
        Native::Quotient if !b.is_positive() || a.is_negative() => zero,
        Native::Floor => a.div_floor(&b).into(),
        Native::Ceiling => Integer::div_ceil(&a, &b).into(),
        Native::Truncate | Native::Quotient => (a / b).into(),
        Native::Mod => a.mod_floor(&b).into(),
        Native::Rem => (a % b).into(),
        Native::Ash if a.is_zero() => zero,
        Native::Ash if b.is_negative() => {
            (&a >> (-b).to_u64().map_or(a.bits(), |count| count.min(a.bits()))).into()
        }
        Native::Ash => (&a << growth(&b, 1)?).into(),
        Native::Expt if b.is_zero() => Object::Int(1),
        Native::Expt if a.abs() <= BigInt::one() => (if b.is_even() { a.abs() } else { a }).into(),
        Native::Expt => {
            let power = Object::from(match a == 2.into() {
                true => BigInt::one() << growth(&b, 1)?,
                false => Pow::pow(&a, growth(&b, a.bits())?),
            });
            if b.is_negative() { number::reciprocal(&power) } else { power }
        }
        Native::Logand => (a & b).into(),
        Native::Logior => (a | b).into(),
        Native::Logxor => (a ^ b).into(),
        // A negative index counts as 0.
        Native::Logbitp => b.bit(a.max(BigInt::ZERO).to_u64().unwrap_or(b.bits() + 1)).into(),
        Native::Logcount => {
            Object::Int((if a.is_negative() { !a } else { a }).magnitude().count_ones() as i64)
        }
        Native::IntegerLength => Object::Int(number::integer_length(&a) as i64),
        Native::Evenp => a.is_even().into(),
    })
}

/// The common cases without allocation, for integers of 63 bits. `None` leaves it to the above.
#[inline]
pub(super) fn on_words(native: Native, a: i64, b: i64) -> Option<i64> {
    let non_negative = if a < 0 { !a } else { a };
    match native {
        Native::Floor if b != 0 => Some(Integer::div_floor(&a, &b)),
        Native::Mod if b != 0 => Some(a.mod_floor(&b)),
        Native::Truncate => a.checked_div(b),
        Native::Rem => a.checked_rem(b),
        Native::Quotient if a >= 0 && b > 0 => Some(a / b),
        Native::Ash if b <= 0 => Some(a >> (-b).min(63)),
        Native::Ash if b < 63 => a.checked_mul(1 << b),
        Native::Expt => a.checked_pow(u32::try_from(b).ok()?),
        Native::Logand => Some(a & b),
        Native::Logior => Some(a | b),
        Native::Logxor => Some(a ^ b),
        Native::Logcount => Some(non_negative.count_ones().into()),
        Native::IntegerLength => Some((i64::BITS - non_negative.leading_zeros()).into()),
        _ => None,
    }
}

/// As [`on_words`], for the predicates.
#[inline]
pub(super) fn test_words(native: Native, a: i64, b: i64) -> Option<bool> {
    match native {
        Native::Evenp => Some(a & 1 == 0),
        Native::Logbitp => Some(b >> a.clamp(0, 63) & 1 == 1),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn words_agree_with_big_integers() {
        let samples = || (-5..6).chain([61, 62, 63, 64, -64, (1 << 62) - 1, -(1 << 62)]);
        for (&native, a, b) in iproduct!(Native::ALL, samples(), samples()) {
            let quick = on_words(native, a, b).map(Object::Int);
            if let Some(quick) = quick.or(test_words(native, a, b).map(Object::from)) {
                assert_eq!(
                    Ok(quick),
                    on_integers(native, a.into(), b.into()),
                    "{native:?} {a} {b}"
                );
            }
        }
    }

    #[test]
    fn huge_results_are_refused() {
        for native in [Native::Expt, Native::Ash] {
            assert_eq!(on_integers(native, 10.into(), (1i64 << 40).into()), Err(Stuck::TooLarge));
        }
    }
}
