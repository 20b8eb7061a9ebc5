//! Exact two's-complement integers made of bits. A bus is as wide as its known range needs.

mod arithmetic;
mod bitwise;
mod compare;
mod division;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

pub use self::arithmetic::signed_digits;
use super::{Bit, Circuit, Field};

/// An integer that depends on the inputs. Cloning is cheap, and equal buses have equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bus(Rc<BusParts>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct BusParts {
    /// From the lowest up; the last is the sign, which repeats for ever.
    bits: Vec<Bit>,
    lo: BigInt,
    hi: BigInt,
}

/// The bits that a two's-complement `value` takes, with its sign.
fn width_of(value: &BigInt) -> usize {
    1 + if value.is_negative() { (!value).bits() } else { value.bits() } as usize
}

pub fn width_between(lo: &BigInt, hi: &BigInt) -> usize {
    width_of(lo).max(width_of(hi))
}

/// The value of two's-complement digits, given from the lowest up.
pub fn number(digits: impl DoubleEndedIterator<Item = bool> + Clone) -> BigInt {
    let negative = digits.clone().next_back() == Some(true);
    let mut magnitude = BigInt::zero();
    for (place, _) in digits.enumerate().filter(|&(_, digit)| digit != negative) {
        magnitude.set_bit(place as u64, true);
    }
    if negative { !magnitude } else { magnitude }
}

impl Bus {
    pub fn constant(value: impl Into<BigInt>) -> Bus {
        let value = value.into();
        let bits = (0..width_of(&value)).map(|place| Bit::constant(value.bit(place as u64)));
        Bus(Rc::new(BusParts { bits: bits.collect(), lo: value.clone(), hi: value }))
    }

    /// The bus of these bits, lowest first, of which the last is the sign.
    pub fn signed(mut bits: Vec<Bit>) -> Bus {
        assert!(!bits.is_empty(), "a signed bus has a sign");
        while matches!(bits[..], [.., a, b] if a == b) {
            bits.pop();
        }
        let extreme = |high: bool| {
            let free = |place: usize| high != (place + 1 == bits.len());
            number((0..bits.len()).map(|place| bits[place].as_constant().unwrap_or(free(place))))
        };
        let (lo, hi) = (extreme(false), extreme(true));
        Bus(Rc::new(BusParts { bits, lo, hi }))
    }

    pub fn unsigned(bits: impl IntoIterator<Item = Bit>) -> Bus {
        Bus::signed(bits.into_iter().chain([Bit::FALSE]).collect())
    }

    /// The bus in `lo..=hi` whose low bits these are; enough are given to tell it.
    fn ranged(mut bits: Vec<Bit>, lo: BigInt, hi: BigInt) -> Bus {
        if lo >= hi {
            return Bus::constant(lo);
        }
        let width = width_between(&lo, &hi);
        bits.resize(width, bits[bits.len() - 1]);
        if lo.is_negative() == hi.is_negative() {
            bits[width - 1] = Bit::constant(lo.is_negative());
        }
        if bits.iter().all(|bit| bit.as_constant().is_some()) {
            return Bus::signed(bits);
        }
        Bus(Rc::new(BusParts { bits, lo, hi }))
    }

    /// A bus that equals this one whenever this one is in `lo..=hi`. Otherwise it is meaningless,
    /// as is all that is computed from it, so use it only under a condition that implies the range.
    pub fn narrowed(&self, lo: &BigInt, hi: &BigInt) -> Bus {
        Bus::ranged(self.0.bits.clone(), self.lo().max(lo).clone(), self.hi().min(hi).clone())
    }

    pub fn lo(&self) -> &BigInt {
        &self.0.lo
    }

    pub fn hi(&self) -> &BigInt {
        &self.0.hi
    }

    pub fn as_constant(&self) -> Option<&BigInt> {
        (self.lo() == self.hi()).then(|| self.lo())
    }

    /// The number of bits, with the sign.
    pub fn width(&self) -> usize {
        self.0.bits.len()
    }

    /// The bit of weight 2^`place`, however high.
    pub fn bit(&self, place: usize) -> Bit {
        self.0.bits[place.min(self.width() - 1)]
    }

    /// From the lowest up to the sign.
    pub fn bits(&self) -> &[Bit] {
        &self.0.bits
    }

    /// True if the bus is negative.
    pub fn sign(&self) -> Bit {
        self.bit(usize::MAX)
    }

    fn low_bits(&self, count: usize) -> Vec<Bit> {
        (0..count).map(|place| self.bit(place)).collect()
    }

    fn is(&self, value: i32) -> bool {
        self.as_constant().is_some_and(|constant| *constant == value.into())
    }

    /// The exponent, if this is a constant power of two.
    fn as_power_of_two(&self) -> Option<usize> {
        let value = self.as_constant().filter(|value| value.is_positive())?;
        value.magnitude().count_ones().is_one().then(|| value.bits() as usize - 1)
    }
}

impl Circuit {
    /// A fresh bus in `lo..=hi`, a range that is asserted and must not be empty.
    pub fn input_bus(&mut self, lo: &BigInt, hi: &BigInt) -> Bus {
        assert!(lo <= hi, "an empty range");
        let one_sign = lo.is_negative() == hi.is_negative();
        let free = width_between(lo, hi) - usize::from(one_sign);
        let bits: Vec<Bit> = (0..free).map(|_| self.gates.input()).collect();
        let sign = one_sign.then_some(Bit::constant(lo.is_negative()));
        let bus = Bus::signed(bits.iter().copied().chain(sign).collect());
        let inside = self.between(&bus, lo, hi);
        let range = (inside != Bit::TRUE).then(|| [lo.clone(), hi.clone()].into());
        self.fields.extend((free > 0).then(|| Field { bits: bits.into(), range }));
        self.assert(inside);
        bus.narrowed(lo, hi)
    }

    pub fn ite_bus(&mut self, test: Bit, then: &Bus, otherwise: &Bus) -> Bus {
        match test.as_constant() {
            Some(true) => then.clone(),
            Some(false) => otherwise.clone(),
            None if then == otherwise => then.clone(),
            None => {
                let places = 0..then.width().max(otherwise.width());
                let bits =
                    places.map(|place| self.ite(test, then.bit(place), otherwise.bit(place)));
                let (lo, hi) = (then.lo().min(otherwise.lo()), then.hi().max(otherwise.hi()));
                Bus::ranged(bits.collect(), lo.clone(), hi.clone())
            }
        }
    }

    /// The bus's value in the last model found.
    pub fn bus_value(&mut self, bus: &Bus) -> BigInt {
        let digits: Vec<bool> = bus.0.bits.iter().map(|&bit| self.value(bit)).collect();
        number(digits.into_iter())
    }
}
