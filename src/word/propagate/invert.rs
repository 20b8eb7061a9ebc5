//! Values to wish for.

use fastrand::Rng;
use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::word::facts::Facts;
use crate::word::{Word, low_mask, power_of_two};

pub fn random_bits(count: u64, rng: &mut Rng) -> BigInt {
    let digits = (0..count.div_ceil(32)).map(|_| rng.u32(..)).collect();
    BigInt::new(Sign::Plus, digits) & low_mask(count as usize)
}

/// From `near` to `far`, and often at or close to `near`.
pub fn near(near: &BigInt, far: &BigInt, rng: &mut Rng) -> BigInt {
    let span = far - near;
    let bits = [0, 0, rng.u64(..=span.bits()), span.bits() + 2][rng.usize(..4)];
    near + span.signum() * (random_bits(bits, rng) % (span.abs() + 1))
}

/// A value at which something may carry, tie or overflow.
pub fn edge(word: &Word, now: &BigInt, rng: &mut Rng) -> BigInt {
    let place = rng.usize(..word.width());
    match rng.u8(..10) {
        0 => near(word.lo(), word.hi(), rng),
        1 | 2 => near(word.hi(), word.lo(), rng),
        3 => rng.i32(-1..=1).into(),
        4 => power_of_two(place) - rng.u8(..2),
        5 => now | low_mask(place),
        6 => now >> place << place,
        7 => now + if rng.bool() { 1 } else { -1 },
        8 => now ^ power_of_two(place),
        _ => word.lo() + random_bits(word.width() as u64 + 2, rng) % (word.hi() - word.lo() + 1),
    }
}

/// One that is congruent to `value` and in the range, else `value`.
pub fn congruent_within(value: BigInt, modulus: &BigInt, facts: &Facts) -> BigInt {
    let moved = match () {
        () if value < facts.lo => &facts.lo + (&value - &facts.lo).mod_floor(modulus),
        () if value > facts.hi => &facts.hi - (&facts.hi - &value).mod_floor(modulus),
        () => return value,
    };
    if (&facts.lo..=&facts.hi).contains(&&moved) { moved } else { value }
}

/// A step whose multiple by `factor` is `gap`, and the modulus up to which that fixes it.
pub fn exact_step(
    factor: &BigInt,
    gap: &BigInt,
    modulus: Option<&BigInt>,
) -> Option<(BigInt, Option<BigInt>)> {
    let common = modulus.map_or(factor.clone(), |it| factor.gcd(it));
    (!factor.is_zero() && gap.is_multiple_of(&common)).then_some(())?;
    let Some(modulus) = modulus.map(|it| it / &common) else { return Some((gap / factor, None)) };
    let inverse = (factor / &common).mod_floor(&modulus).modinv(&modulus)?;
    let half = &modulus / 2;
    let step: BigInt = gap / common * inverse + &half;
    Some((step.mod_floor(&modulus) - half, Some(modulus)))
}
