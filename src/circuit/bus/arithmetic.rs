//! Sums and products of buses.
//!
//! Each operation finds the range of its result and then computes modulo a power of two that is
//! wide enough for that range, which is exact.

use std::collections::VecDeque;

use itertools::{Itertools, iproduct};
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, Zero};

use super::{Bit, Bus, Circuit, width_between};
use crate::budget::Stop;

impl Circuit {
    pub(super) fn majority(&mut self, a: Bit, b: Bit, c: Bit) -> Bit {
        // A constant comes first, and an order makes the gates the same for `a + b` and `b + a`.
        let mut bits = [a, b, c];
        bits.sort_unstable();
        match bits {
            [Bit::FALSE, x, y] => self.and(x, y),
            [Bit::TRUE, x, y] => self.or(x, y),
            _ => {
                let differ = self.xor(a, b);
                self.ite(differ, c, a.min(b))
            }
        }
    }

    /// The sum and the carry.
    pub(super) fn full_adder(&mut self, a: Bit, b: Bit, carry: Bit) -> (Bit, Bit) {
        let differ = self.xor(a, b);
        (self.xor(differ, carry), self.majority(a, b, carry))
    }

    fn ripple(&mut self, a: &Bus, b: &Bus, subtract: bool, lo: BigInt, hi: BigInt) -> Bus {
        if lo == hi {
            return Bus::constant(lo);
        }
        let mut carry = Bit::constant(subtract);
        let bits = (0..width_between(&lo, &hi)).map(|place| {
            let sum;
            (sum, carry) = self.full_adder(a.bit(place), b.bit(place).negate_if(subtract), carry);
            sum
        });
        Bus::ranged(bits.collect(), lo, hi)
    }

    pub fn add(&mut self, a: &Bus, b: &Bus) -> Bus {
        self.ripple(a, b, false, a.lo() + b.lo(), a.hi() + b.hi())
    }

    pub fn sub(&mut self, a: &Bus, b: &Bus) -> Bus {
        self.ripple(a, b, true, a.lo() - b.hi(), a.hi() - b.lo())
    }

    pub fn neg(&mut self, bus: &Bus) -> Bus {
        self.sub(&Bus::constant(0), bus)
    }

    pub(super) fn neg_if(&mut self, test: Bit, bus: &Bus) -> Bus {
        if test == Bit::FALSE {
            return bus.clone();
        }
        let negated = self.neg(bus);
        self.ite_bus(test, &negated, bus)
    }

    pub fn abs(&mut self, bus: &Bus) -> Bus {
        self.neg_if(bus.sign(), bus).narrowed(&BigInt::zero(), &bus.lo().abs().max(bus.hi().abs()))
    }

    pub fn mul(&mut self, a: &Bus, b: &Bus) -> Result<Bus, Stop> {
        let mut corners: Vec<BigInt> =
            iproduct!([a.lo(), a.hi()], [b.lo(), b.hi()]).map(|(x, y)| x * y).collect();
        corners.sort_unstable();
        let (hi, lo) = (corners.swap_remove(3), corners.swap_remove(0));
        if lo == hi {
            return Ok(Bus::constant(lo));
        }
        // Rows come from a constant, else from the narrower bus; the order makes `mul` commute.
        let rank = |bus: &Bus| (bus.as_constant().is_none(), bus.width());
        let swap = rank(a).cmp(&rank(b)).then_with(|| a.0.bits.cmp(&b.0.bits)).is_gt();
        let (rows, other) = if swap { (b, a) } else { (a, b) };
        let (start, mut bits) = (self.gates.len(), vec![Bit::FALSE; width_between(&lo, &hi)]);
        for row in (0..rows.width().min(bits.len())).filter(|&row| rows.bit(row) != Bit::FALSE) {
            self.add_row(&mut bits[row..], rows.bit(row), other, row + 1 == rows.width())?;
        }
        self.note_array(start, &bits);
        Ok(Bus::ranged(bits, lo, hi))
    }

    /// Adds `row` to `bits`, or subtracts it, where `guard` holds.
    fn add_row(
        &mut self,
        bits: &mut [Bit],
        guard: Bit,
        row: &Bus,
        subtract: bool,
    ) -> Result<(), Stop> {
        let mut carry = Bit::constant(subtract);
        for (place, bit) in bits.iter_mut().enumerate() {
            let term = self.and(guard, row.bit(place)).negate_if(subtract);
            (*bit, carry) = self.full_adder(*bit, term, carry);
        }
        self.charge(bits.len() as u64 / 8)
    }

    /// `constant` plus each bus times its factor. Requires that this lies in `lo..=hi`.
    pub fn linear(
        &mut self,
        terms: &[(Bus, &BigInt)],
        constant: &BigInt,
        (lo, hi): (&BigInt, &BigInt),
    ) -> Result<Bus, Stop> {
        let mut bits = Bus::constant(constant.clone()).low_bits(width_between(lo, hi));
        let rows = terms.iter().flat_map(|(bus, factor)| {
            signed_digits(factor).into_iter().map(move |(place, subtract)| (subtract, place, bus))
        });
        for (subtract, place, bus) in rows.sorted_by_key(|row| (row.0, row.1)) {
            self.add_row(bits.get_mut(place..).unwrap_or_default(), Bit::TRUE, bus, subtract)?;
        }
        Ok(Bus::ranged(bits, lo.clone(), hi.clone()))
    }

    /// The sum of many buses, as a balanced tree.
    pub fn sum(&mut self, buses: impl IntoIterator<Item = Bus>) -> Bus {
        let mut queue: VecDeque<Bus> = buses.into_iter().filter(|bus| !bus.is(0)).collect();
        while let Some(first) = queue.pop_front() {
            let Some(second) = queue.pop_front() else { return first };
            queue.push_back(self.add(&first, &second));
        }
        Bus::constant(0)
    }

    /// How many of `bits` are true.
    pub fn count(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bus {
        let one = BigInt::from(1);
        self.weighted_sum(bits.into_iter().map(|bit| (bit, &one)))
    }

    /// The sum of the weights whose bit is true. Distinct powers of two cost no gates.
    pub fn weighted_sum<'a>(&mut self, terms: impl IntoIterator<Item = (Bit, &'a BigInt)>) -> Bus {
        let (fixed, mut open): (Vec<_>, Vec<_>) = terms
            .into_iter()
            .filter(|term| term.0 != Bit::FALSE)
            .partition(|term| term.0 == Bit::TRUE);
        let base: BigInt = fixed.iter().map(|term| term.1).sum();
        let (mut lo, mut hi) = (base.clone(), base.clone());
        for &(_, weight) in &open {
            *(if weight.is_negative() { &mut lo } else { &mut hi }) += weight;
        }
        open.push((Bit::TRUE, &base));
        let mut carries = VecDeque::new();
        let bits = (0..width_between(&lo, &hi) as u64).map(|place| {
            let mut column = std::mem::take(&mut carries);
            column.extend(open.iter().filter(|term| term.1.bit(place)).map(|term| term.0));
            while column.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(Bit::FALSE));
                let (sum, carry) = self.full_adder(a, b, c);
                column.push_back(sum);
                carries.push_back(carry);
            }
            column.pop_front().unwrap_or(Bit::FALSE)
        });
        Bus::ranged(bits.collect(), lo, hi)
    }
}

/// Few powers of two whose sum is `factor`: each exponent, and whether it is subtracted.
pub fn signed_digits(factor: &BigInt) -> Vec<(usize, bool)> {
    let ones = |n: &BigUint, subtract: bool| {
        let places = (n.trailing_zeros().unwrap_or(0)..n.bits()).filter(|it| n.bit(*it));
        places.map(|it| (it as usize, subtract != factor.is_negative())).collect_vec()
    };
    let (once, plain) = (factor.magnitude(), ones(factor.magnitude(), false));
    if plain.len() < 3 {
        return plain;
    }
    // The form in which no two digits are neighbours.
    let thrice = once * 3u8;
    let differ = &thrice ^ once;
    let apart = [ones(&((thrice & &differ) >> 1), false), ones(&((once & differ) >> 1), true)];
    std::cmp::min_by_key(plain, apart.concat(), Vec::len)
}
