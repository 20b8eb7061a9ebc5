//! Comparisons of buses, settled by their ranges where possible.

use num_bigint::BigInt;

use super::{Bit, Bus, Circuit};

impl Circuit {
    pub fn equal(&mut self, a: &Bus, b: &Bus) -> Bit {
        if a.hi() < b.lo() || b.hi() < a.lo() {
            return Bit::FALSE;
        }
        let places = 0..a.width().max(b.width());
        let same: Vec<Bit> = places.map(|place| self.iff(a.bit(place), b.bit(place))).collect();
        self.and_all(same)
    }

    pub fn less(&mut self, a: &Bus, b: &Bus) -> Bit {
        if a.hi() < b.lo() {
            return Bit::TRUE;
        }
        if a.lo() >= b.hi() {
            return Bit::FALSE;
        }
        let top = a.width().max(b.width()) - 1;
        (0..=top).fold(Bit::FALSE, |less, place| {
            let (x, y) = (a.bit(place), b.bit(place));
            self.majority((!x).negate_if(place == top), y.negate_if(place == top), less)
        })
    }

    pub fn less_or_equal(&mut self, a: &Bus, b: &Bus) -> Bit {
        !self.less(b, a)
    }

    /// Whether `bus` is in `lo..=hi`.
    pub fn between(&mut self, bus: &Bus, lo: &BigInt, hi: &BigInt) -> Bit {
        let above = self.less_or_equal(&Bus::constant(lo.clone()), bus);
        let below = self.less_or_equal(bus, &Bus::constant(hi.clone()));
        self.and(above, below)
    }
}
