//! Ranges of integers in machine words.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use crate::lisp::Object;
use crate::shape::{Bounds, IntRange};

/// Finite ends lie within this, which leaves room for arithmetic on them.
pub const HORIZON: i128 = 1 << 120;

/// An end at this, or at its negation, is no bound.
const ENDLESS: i128 = 1 << 124;

/// The integers from `lo` to `hi`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub lo: i128,
    pub hi: i128,
}

impl Interval {
    pub const EMPTY: Interval = Interval { lo: 0, hi: -1 };
    pub const ALL: Interval = Interval { lo: -ENDLESS, hi: ENDLESS };

    /// An interval that includes `range`.
    pub fn around(range: Option<&IntRange>) -> Interval {
        range.map_or(Interval::EMPTY, |range| Interval {
            lo: range.lo.as_ref().map_or(-ENDLESS, |lo| saturated(lo).min(HORIZON)),
            hi: range.hi.as_ref().map_or(ENDLESS, |hi| saturated(hi).max(-HORIZON)),
        })
    }

    pub fn of_width(bits: u32) -> Interval {
        match bits {
            0 => Interval::EMPTY,
            1..=120 => Interval { lo: -(1 << (bits - 1)), hi: (1 << (bits - 1)) - 1 },
            _ => Interval::ALL,
        }
    }

    pub fn within(self, bounds: &Bounds) -> Interval {
        bounds.bitwidth.map_or(self, |bits| self.meet(Interval::of_width(bits)))
    }

    pub fn meet(self, other: Interval) -> Interval {
        Interval { lo: self.lo.max(other.lo), hi: self.hi.min(other.hi) }
    }

    pub fn below(self, bound: i128) -> Interval {
        Interval { hi: self.hi.min(bound - 1), ..self }
    }

    pub fn above(self, bound: i128) -> Interval {
        Interval { lo: self.lo.max(bound + 1), ..self }
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn len(self) -> i128 {
        (self.hi - self.lo + 1).max(0)
    }

    pub fn contains(self, n: i128) -> bool {
        self.lo <= n && n <= self.hi
    }

    /// Its members, nearest to 0 first.
    pub fn outwards(self) -> impl Iterator<Item = i128> {
        let start = self.hi.min(0).max(self.lo);
        itertools::interleave((self.lo..=start.min(self.hi)).rev(), start + 1..=self.hi)
    }

    /// `n` if it is a member, else one as far from the nearer end as `n` is from 0.
    pub fn fold(self, n: i128) -> i128 {
        match n {
            _ if n < self.lo => self.lo + n.abs() % self.len(),
            _ if n > self.hi => self.hi - n.abs() % self.len(),
            _ => n,
        }
    }
}

/// An integer past the horizon becomes an open end.
pub fn saturated(n: &BigInt) -> i128 {
    let endless = if n.is_negative() { -ENDLESS } else { ENDLESS };
    n.to_i128().filter(|n| n.unsigned_abs() <= HORIZON as u128).unwrap_or(endless)
}

/// The integer that `object` is, if within the horizon.
pub fn word(object: &Object) -> Option<i128> {
    match object {
        Object::Int(n) => Some((*n).into()),
        Object::BigInt(n) => Some(saturated(n)).filter(|n| n.abs() <= HORIZON),
        _ => None,
    }
}

pub fn integer(n: i128) -> Object {
    i64::try_from(n).map_or_else(|_| BigInt::from(n).into(), Object::Int)
}
