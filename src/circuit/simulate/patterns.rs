//! Makes 64 inputs at a time, as one machine word for each input bit.
//!
//! Uniform bits seldom carry far, cancel or tie. Sparse ones, long runs and near copies do.

use std::cmp::Reverse;
use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::Signed;

use crate::circuit::{Circuit, Field};

const MAX_PARTS: usize = 64;

/// The values of all inputs in one lane.
pub type Pattern = [bool];

#[derive(Clone, Copy)]
enum Texture {
    Uniform,
    /// The background, and how many random words are joined by `and` for the bits that differ.
    Sparse(u64, u32),
    /// The same, for the places at which a run ends.
    Runs(u32),
}

pub struct Patterns {
    fields: Vec<Field>,
    /// Where each field lies among the inputs.
    places: Vec<Range<usize>>,
    /// For each, the stretches that seem to have a meaning of their own, such as an exponent.
    parts: Vec<Vec<Range<usize>>>,
    pub rng: Rng,
    pub bits: Vec<u64>,
}

fn spread(bit: bool) -> u64 {
    u64::from(bit).wrapping_neg()
}

impl Patterns {
    pub fn new(circuit: &Circuit) -> Patterns {
        let Circuit { fields, slices, .. } = circuit;
        let mut end = 0;
        let place = |field: &Field| {
            end += field.bits.len();
            end - field.bits.len()..end
        };
        let places: Vec<_> = fields.iter().map(place).collect();
        let parts_of = |field: &Range<usize>| {
            let own = slices.range([field.len(), 0, 0]..[field.len() + 1, 0, 0]).take(MAX_PARTS);
            let own = own.map(|[_, low, end]| field.start + low..field.start + end);
            own.sorted_by_key(|it| Reverse(it.len())).collect()
        };
        let parts = places.iter().map(parts_of).collect();
        Patterns { fields: fields.clone(), places, parts, rng: circuit.rng(), bits: vec![0; end] }
    }

    fn rare(&mut self, rarity: u32) -> u64 {
        (0..rarity).fold(!0, |all, _| all & self.rng.u64(..))
    }

    /// From one bit in four to about one in all.
    fn rarity(&mut self, bits: usize) -> u32 {
        let most = bits.max(4).ilog2() + 1;
        self.rng.u32(2..=most).max(self.rng.u32(2..=most))
    }

    fn texture(&mut self, bits: usize) -> Texture {
        match self.rng.u8(..8) {
            0..2 => Texture::Uniform,
            2..4 => Texture::Sparse(0, self.rarity(bits)),
            4 => Texture::Sparse(!0, self.rarity(bits)),
            _ => Texture::Runs(self.rarity(bits)),
        }
    }

    fn fill(&mut self, places: Range<usize>, texture: Texture) {
        let mut run = self.rng.u64(..);
        for at in places {
            self.bits[at] = match texture {
                Texture::Uniform => self.rng.u64(..),
                Texture::Sparse(background, rarity) => background ^ self.rare(rarity),
                Texture::Runs(rarity) => {
                    run ^= self.rare(rarity);
                    run
                }
            };
        }
    }

    fn refill(&mut self, places: Range<usize>) {
        let texture = self.texture(places.len());
        self.fill(places, texture);
    }

    /// Wide ones are chosen more often.
    fn field(&mut self) -> Range<usize> {
        let at = match self.rng.bool() {
            true => self.rng.usize(..self.places.len()),
            false => {
                let bit = self.rng.usize(..self.bits.len());
                self.places.partition_point(|it| it.end <= bit)
            }
        };
        self.places[at].clone()
    }

    fn part(&mut self, field: &Range<usize>) -> Option<Range<usize>> {
        let at = self.places.partition_point(|it| it.end <= field.start);
        self.rng.choice(&self.parts[at]).cloned()
    }

    /// Short ones are as likely as long ones, and those at an end are likelier.
    fn stretch(&mut self, within: &Range<usize>) -> Range<usize> {
        let longest = within.len().min(2 << self.rng.u32(..=within.len().ilog2()));
        let length = self.rng.usize(1..=longest);
        let start = match self.rng.u8(..6) {
            0 => within.start,
            1 => within.end - length,
            _ => self.rng.usize(within.start..=within.end - length),
        };
        start..start + length
    }

    /// Requires that there are inputs.
    pub fn draw(&mut self) {
        let is_many = self.places.len() > 4;
        let common = (self.rng.u8(..if is_many { 2 } else { 4 }) == 0).then(|| {
            let bits = if is_many { self.bits.len() } else { self.places[0].len() };
            self.texture(bits)
        });
        // The fields may be the cycles of a run, in which signals are held.
        let (stride, hold) = (self.rng.usize(1..=self.places.len().min(6)), self.rng.u8(..4) == 0);
        let change = self.rarity(self.bits.len());
        for at in 0..self.places.len() {
            let own = self.places[at].clone();
            match (at.checked_sub(stride).filter(|_| hold), common) {
                (Some(earlier), _) if self.places[earlier].len() == own.len() => {
                    let flip = spread(!is_many && self.rng.bool());
                    for (to, from) in own.zip(self.places[earlier].clone()) {
                        self.bits[to] = self.bits[from] ^ flip ^ self.rare(change);
                    }
                }
                (_, Some(texture)) => self.fill(own, texture),
                _ => self.refill(own),
            }
            if self.rng.u8(..3) == 0 {
                self.redraw_parts(at);
            }
        }
        for _ in 0..self.rng.u8(..4).saturating_sub(1) {
            self.edit();
        }
    }

    /// From the longest down. Each may be near its like in the field before, as exponents often are.
    fn redraw_parts(&mut self, at: usize) {
        let own = self.places[at].clone();
        let has_like = at > 0 && self.places[at - 1].len() == own.len();
        for index in 0..self.parts[at].len() {
            let part = self.parts[at][index].clone();
            match self.rng.u8(..4) {
                0 => {}
                1 | 2 if has_like && 2 * part.len() < own.len() => {
                    self.bits.copy_within(part.start - own.len()..part.end - own.len(), part.start);
                    self.nudge(part);
                }
                _ => self.refill(part),
            }
        }
    }

    /// In each lane.
    pub fn flip_a_bit(&mut self, within: Range<usize>, lanes: Range<u32>) {
        lanes.for_each(|lane| self.bits[self.rng.usize(within.clone())] ^= 1 << lane);
    }

    pub fn vary(&mut self, parent: &Pattern) {
        self.bits.iter_mut().zip(parent).for_each(|(bits, value)| *bits = spread(*value));
        for _ in 0..[1, 1, 2, 3][self.rng.usize(..4)] {
            self.edit();
        }
    }

    /// Each lane takes a field from a partner, or one part of every field: two rare things may
    /// depend on different inputs, as an overflow does on exponents and a carry on significands.
    pub fn cross(&mut self, parent: &Pattern, partners: &[&Pattern]) {
        self.bits.iter_mut().zip(parent).for_each(|(bits, value)| *bits = spread(*value));
        for (partner, lane) in partners.iter().zip(0..64) {
            let field = self.field();
            let taken = match self.part(&field).filter(|_| self.rng.u8(..3) > 0) {
                Some(part) => {
                    let likes = self.places.iter().filter(|it| it.len() == field.len());
                    let start = |it: &Range<usize>| it.start + part.start - field.start;
                    likes.map(|it| start(it)..start(it) + part.len()).collect()
                }
                None if field.len() > 1 && self.rng.bool() => vec![field],
                None => vec![self.stretch(&(0..self.bits.len()))],
            };
            taken
                .into_iter()
                .flatten()
                .for_each(|at| self.blend(at, spread(partner[at]), 1 << lane));
        }
    }

    fn edit(&mut self) {
        let all = 0..self.bits.len();
        let field = Some(self.field()).filter(|it| it.len() > 1).unwrap_or(all.clone());
        let meant = self.part(&field).filter(|_| self.rng.u8(..3) > 0);
        let part = meant.clone().unwrap_or_else(|| self.stretch(&field));
        match self.rng.u8(..19) {
            0..2 => self.flip_a_bit(all, 0..64),
            2..4 => self.flip_a_bit(field, 0..64),
            4 => self.flip_a_bit(part, 0..64),
            5 => self.refill(field),
            6..8 => self.nudge(part.start..meant.unwrap_or(field).end),
            8..10 => self.echo(&field, part),
            10 if self.places.len() > 4 => self.slide(),
            11..15 if meant.is_some() => self.take_like_parts(part),
            _ => self.refill(part),
        }
    }

    fn blend(&mut self, at: usize, value: u64, lanes: u64) {
        self.bits[at] ^= (self.bits[at] ^ value) & lanes;
    }

    /// Adds a small number of either sign.
    fn nudge(&mut self, places: Range<usize>) {
        let (sign, digits, mut carry) = (self.rng.u64(..), self.rng.usize(1..9), 0);
        for (step, bit) in self.bits[places].iter_mut().enumerate() {
            let term = if step < digits { self.rng.u64(..) } else { sign };
            (*bit, carry) = (*bit ^ term ^ carry, *bit & term | carry & (*bit ^ term));
        }
    }

    /// Makes `part` a copy of another field's, or its complement. In half the lanes, it stays.
    fn echo(&mut self, field: &Range<usize>, part: Range<usize>) {
        let (source, part) =
            (self.field(), if self.rng.u8(..4) == 0 { field.clone() } else { part });
        let flip = spread(self.rng.u8(..3) == 0);
        for quarter in 0..4 {
            let offset = match quarter < 2 && source != *field {
                true => part.start - field.start,
                false => self.rng.usize(..source.len()),
            };
            for (to, from) in part.clone().zip(source.clone().skip(offset)) {
                self.blend(to, self.bits[from] ^ flip, 0xffff << (16 * quarter));
            }
        }
        self.flip_a_bit(part, 4..16);
    }

    /// Makes `part` equal to others of its length, as a source register may be to a target.
    fn take_like_parts(&mut self, part: Range<usize>) {
        for eighth in 0..8 {
            let like = (0..8).find_map(|_| {
                let field = self.field();
                self.part(&field).filter(|it| it.len() == part.len() && *it != part)
            });
            for (to, from) in part.clone().zip(like.unwrap_or_default()) {
                self.blend(to, self.bits[from], 0xff << (8 * eighth));
            }
        }
        match self.rng.u8(..3) {
            0 => self.nudge(part),
            1 => self.rescale(part),
            _ => {}
        }
    }

    /// Lane by lane, doubles or not and negates or not. A copy then cancels in a sum or a product.
    fn rescale(&mut self, places: Range<usize>) {
        let (doubled, negated) = (self.rng.u64(..), self.rng.u64(..));
        let (mut lower, mut has_a_one) = (0, 0);
        for bit in &mut self.bits[places] {
            let own = *bit & !doubled | std::mem::replace(&mut lower, *bit) & doubled;
            *bit = own ^ has_a_one & negated;
            has_a_one |= own;
        }
    }

    /// Repeats or drops a few fields, and moves the rest along: a cycle more, or one less.
    fn slide(&mut self) {
        for eighth in 0..8 {
            let first = self.rng.usize(..self.places.len() - 1);
            let last = self.rng.usize(first + 1..self.places.len().min(first + 7));
            let (start, end) = (self.places[first].start, self.places[last].start);
            let (lanes, moved) = (0xff << (8 * eighth), 0..self.bits.len() - end);
            match self.rng.bool() {
                true => moved.for_each(|at| self.blend(start + at, self.bits[end + at], lanes)),
                false => {
                    moved.rev().for_each(|at| self.blend(end + at, self.bits[start + at], lanes))
                }
            }
        }
    }

    /// A field that lies outside its range gets another top bit, and failing that an end of it.
    pub fn confine(&mut self) {
        for (field, places) in self.fields.iter().zip(&self.places) {
            let Some(range) = &field.range else { continue };
            let bits = &mut self.bits[places.clone()];
            bits[bits.len() - 1] ^= outside(bits, range);
            let (lanes, high) = (outside(bits, range), self.rng.u64(..));
            for (bit, place) in bits.iter_mut().zip(0..) {
                let end = spread(range[0].bit(place)) & !high | spread(range[1].bit(place)) & high;
                *bit ^= (*bit ^ end) & lanes;
            }
        }
    }
}

fn outside(bits: &[u64], [lo, hi]: &[BigInt; 2]) -> u64 {
    let (mut below, mut above) = (0, 0);
    for (place, bit) in bits.iter().enumerate() {
        let sign = spread(place + 1 == bits.len() && lo.is_negative() != hi.is_negative());
        let [own, lo, hi] =
            [*bit, spread(lo.bit(place as u64)), spread(hi.bit(place as u64))].map(|it| it ^ sign);
        below = !own & lo | below & !(own ^ lo);
        above = own & !hi | above & !(own ^ hi);
    }
    below | above
}
