//! What is known of a word whatever the inputs: its range, and some of its bits.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::{as_power_of_two, low_mask, power_of_two};

/// Masks are in two's complement, so a negative one goes on for ever.
#[derive(Clone, Debug)]
pub struct Facts {
    pub lo: BigInt,
    pub hi: BigInt,
    /// The bits that are surely 1.
    pub must: BigInt,
    /// The bits that may be 1.
    pub may: BigInt,
}

impl Facts {
    pub fn of_value(value: BigInt) -> Facts {
        Facts { lo: value.clone(), hi: value.clone(), must: value.clone(), may: value }
    }

    pub fn of_range(lo: BigInt, hi: BigInt) -> Facts {
        Facts::new(lo, hi, BigInt::ZERO, (-1).into())
    }

    /// Requires at least one value.
    pub fn around(values: impl IntoIterator<Item = BigInt>) -> Facts {
        let (lo, hi) = itertools::Itertools::minmax(values.into_iter())
            .into_option()
            .expect("there is a value");
        Facts::of_range(lo, hi)
    }

    /// Of a word of at most `width` bits with its sign.
    pub fn of_bits(must: BigInt, may: BigInt, width: usize) -> Facts {
        let (low, half) = (low_mask(width - 1), power_of_two(width - 1));
        let (lo, hi) = ((&must & &low) - half, &may & low);
        Facts::new(lo, hi, must, may)
    }

    /// The range and the bits each sharpen the other.
    pub fn new(mut lo: BigInt, mut hi: BigInt, mut must: BigInt, mut may: BigInt) -> Facts {
        if lo.is_negative() == hi.is_negative() {
            let differing = low_mask((&lo ^ &hi).bits() as usize);
            may &= &lo | &differing;
            must |= &lo & !differing;
        }
        if must.is_negative() == may.is_negative() {
            (lo, hi) = (lo.max(must.clone()), hi.min(may.clone()));
        }
        if lo == hi { Facts::of_value(lo) } else { Facts { lo, hi, must, may } }
    }

    pub fn admit(&self, value: &BigInt) -> bool {
        (&self.lo..=&self.hi).contains(&value) && (value & &self.may | &self.must) == *value
    }

    /// Both hold.
    pub fn meet(self, other: Facts) -> Facts {
        let (lo, hi) = (self.lo.max(other.lo), self.hi.min(other.hi));
        Facts::new(lo, hi, self.must | other.must, self.may & other.may)
    }

    /// One of them holds.
    pub fn join(self, other: Facts) -> Facts {
        let (lo, hi) = (self.lo.min(other.lo), self.hi.max(other.hi));
        Facts::new(lo, hi, self.must & other.must, self.may | other.may)
    }

    /// How many low bits are surely 0. Requires that the value may be other than 0.
    pub fn low_zeros(&self) -> usize {
        self.may.trailing_zeros().unwrap_or(0) as usize
    }

    pub fn multiple_of(self, exponent: usize) -> Facts {
        match exponent {
            0 => self,
            _ => Facts::new(self.lo, self.hi, self.must, self.may >> exponent << exponent),
        }
    }

    pub fn is_disjoint_from(&self, other: &Facts) -> bool {
        (&self.may & &other.may).is_zero()
    }

    /// Requires a factor other than 0.
    pub fn scaled(&self, factor: &BigInt) -> Facts {
        let Facts { lo, hi, must, may } = self;
        match as_power_of_two(factor) {
            Some(by) => Facts { lo: lo << by, hi: hi << by, must: must << by, may: may << by },
            None => Facts::around([lo * factor, hi * factor])
                .multiple_of(self.low_zeros() + factor.trailing_zeros().unwrap_or(0) as usize),
        }
    }

    pub fn plus(self, other: Facts) -> Facts {
        let (is_disjoint, zeros) =
            (self.is_disjoint_from(&other), self.low_zeros().min(other.low_zeros()));
        let (lo, hi) = (self.lo + other.lo, self.hi + other.hi);
        match is_disjoint {
            true => Facts::new(lo, hi, self.must | other.must, self.may | other.may),
            false => Facts::new(lo, hi, BigInt::ZERO, !low_mask(zeros)),
        }
    }

    pub fn shifted_right(&self, by: usize) -> Facts {
        Facts::new(&self.lo >> by, &self.hi >> by, &self.must >> by, &self.may >> by)
    }

    pub fn low_bits(&self, count: usize) -> Facts {
        let mask = low_mask(count);
        let (must, may) = (&self.must & &mask, &self.may & &mask);
        match &self.lo >> count == &self.hi >> count {
            true => Facts::new(&self.lo & &mask, &self.hi & mask, must, may),
            false => Facts::new(BigInt::ZERO, mask, must, may),
        }
    }
}
