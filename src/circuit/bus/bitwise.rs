//! Bit operations, shifts and wrapping.

use std::iter::repeat_n;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::{Bit, Bus, Circuit};
use crate::budget::Stop;

impl Bus {
    pub fn shifted_left(&self, distance: usize) -> Bus {
        let bits = repeat_n(Bit::FALSE, distance).chain(self.0.bits.iter().copied());
        Bus::ranged(bits.collect(), self.lo() << distance, self.hi() << distance)
    }

    /// Rounds down.
    pub fn shifted_right(&self, distance: usize) -> Bus {
        let distance = distance.min(self.width() - 1);
        Bus::ranged(self.0.bits[distance..].to_vec(), self.lo() >> distance, self.hi() >> distance)
    }

    /// The low `width` bits, the highest being the sign. Requires at least one.
    pub fn wrap_signed(&self, width: usize) -> Bus {
        if self.width() <= width { self.clone() } else { Bus::signed(self.low_bits(width)) }
    }

    /// The bus modulo 2^`width`.
    pub fn wrap_unsigned(&self, width: usize) -> Bus {
        let fits = !self.lo().is_negative() && self.width() - 1 <= width;
        if fits { self.clone() } else { Bus::unsigned(self.low_bits(width)) }
    }
}

impl Circuit {
    /// The bits from `low` up: so many, or all. Inputs as wide as `bus` may have a meaning there.
    pub fn slice(&mut self, bus: &Bus, low: usize, count: Option<usize>) -> Bus {
        let width = bus.width() - usize::from(bus.sign().as_constant().is_some());
        let end = count.map_or(width, |count| width.min(low + count));
        self.slices.extend((low + 1 < end).then_some([width, low, end]));
        let shifted = bus.shifted_right(low);
        count.map(|count| shifted.wrap_unsigned(count)).unwrap_or(shifted)
    }

    fn zip_bits(&mut self, a: &Bus, b: &Bus, gate: fn(&mut Self, Bit, Bit) -> Bit) -> Bus {
        let places = 0..a.width().max(b.width());
        Bus::signed(places.map(|place| gate(self, a.bit(place), b.bit(place))).collect())
    }

    pub fn bit_and(&mut self, a: &Bus, b: &Bus) -> Bus {
        let masks = [a, b].into_iter().filter(|bus| !bus.lo().is_negative());
        masks.fold(self.zip_bits(a, b, Self::and), |bus, mask| {
            bus.narrowed(&BigInt::zero(), mask.hi())
        })
    }

    pub fn bit_or(&mut self, a: &Bus, b: &Bus) -> Bus {
        self.zip_bits(a, b, Self::or)
    }

    pub fn bit_xor(&mut self, a: &Bus, b: &Bus) -> Bus {
        self.zip_bits(a, b, Self::xor)
    }

    /// Whether wrapping to `width` signed bits would keep the value.
    pub fn fits_signed(&mut self, bus: &Bus, width: usize) -> Bit {
        let high = width..bus.width();
        let copies: Vec<Bit> = high.map(|at| self.iff(bus.bit(at), bus.bit(at - 1))).collect();
        self.and_all(copies)
    }

    /// Multiplies by 2^`distance`; a negative distance counts as 0. The result is as wide as the
    /// longest distance needs, and is refused if that could not fit in memory.
    pub fn shift_left(&mut self, bus: &Bus, distance: &Bus) -> Result<Bus, Stop> {
        let distance = self.at_least_zero(distance);
        let longest = distance.hi().to_usize().filter(|&bits| bits < self.memory / 1024);
        let longest = longest.ok_or(Stop::Memory)?;
        let mut shifted = bus.clone();
        for place in 0..distance.width() - 1 {
            shifted =
                self.ite_bus(distance.bit(place), &shifted.shifted_left(1 << place), &shifted);
            self.charge(shifted.width() as u64 / 8)?;
        }
        let (lo, hi) = (bus.lo() << longest, bus.hi() << longest);
        Ok(shifted.narrowed(bus.lo().min(&lo), bus.hi().max(&hi)))
    }

    /// Divides by 2^`distance`, rounding down; a negative distance counts as 0.
    pub fn shift_right(&mut self, bus: &Bus, distance: &Bus) -> Bus {
        let distance = self.at_least_zero(distance);
        let useful = (bus.width().ilog2() as usize + 1).min(distance.width() - 1);
        let is_past_all = self.or_all(distance.bits()[useful..].iter().copied());
        let start = self.ite_bus(is_past_all, &bus.shifted_right(usize::MAX), bus);
        // Long steps come first, so that a few low bits depend on few gates.
        (0..useful).rev().fold(start, |bus, place| {
            self.ite_bus(distance.bit(place), &bus.shifted_right(1 << place), &bus)
        })
    }

    /// How many bits a natural has, up to its highest 1.
    pub fn length(&mut self, bus: &Bus) -> Bus {
        // For each stretch of places, whether it has a 1, and where in it the highest is.
        let places = [Bit::TRUE].into_iter().chain(bus.bits().iter().copied());
        let mut stretches: Vec<(Bit, Vec<Bit>)> = places.map(|it| (it, Vec::new())).collect();
        while stretches.len() > 1 {
            let joined = stretches.chunks(2).map(|pair| {
                let (low, high) = (&pair[0], pair.get(1).filter(|it| it.0 != Bit::FALSE));
                let Some(high) = high else { return (low.0, [&low.1[..], &[Bit::FALSE]].concat()) };
                let place = high.1.iter().zip(&low.1).map(|(a, b)| self.ite(high.0, *a, *b));
                let place = place.chain([high.0]).collect();
                (self.or(low.0, high.0), place)
            });
            stretches = joined.collect();
        }
        Bus::unsigned(stretches.remove(0).1)
    }

    fn at_least_zero(&mut self, bus: &Bus) -> Bus {
        let zero = BigInt::zero();
        self.ite_bus(bus.sign(), &Bus::constant(0), bus).narrowed(&zero, bus.hi().max(&zero))
    }
}
