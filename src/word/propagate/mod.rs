//! Local search on words: wants another value of a test, and pushes that down to the inputs.
//!
//! A multiplier, a divider or a round of a hash is one step backwards here, and thousands of gates to
//! a solver. The method is that of Niemetz, Preiner and Biere (2016), with two additions. A move may
//! change several operands, so that what was sliced and joined again is met whole. And a move may
//! steer any word to an edge of its range, since a design and its specification seldom differ on
//! any one path down.

mod gates;
mod invert;
mod values;
mod words;

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigInt;

use self::values::{Cell, Valuation};
use super::operation::Operation;
use super::{Word, WordGraph};
use crate::budget::Stop;
use crate::circuit::{Bit, GateKind};

/// The moves of one try are up to 2 to this power.
const LONGEST_TRY: u32 = 8;

/// A value that a word should get, perhaps only up to multiples of a modulus.
#[derive(Clone)]
struct Want {
    value: BigInt,
    modulus: Option<BigInt>,
}

enum Wish {
    Truth(Bit),
    Value(Word, Want),
}

struct Walk<'a> {
    graph: &'a WordGraph,
    now: Valuation<'a>,
    /// By place in the order, so that a cell hears all wishes before it passes them on.
    wishes: BTreeMap<usize, Wish>,
    rng: Rng,
}

impl WordGraph {
    /// Goes on until the model satisfies the asserted bits, `condition` and `goal`. False if that is plainly vain.
    pub fn propagate(&mut self, condition: Bit, goal: Bit) -> Result<bool, Stop> {
        let assertions = self.assertions_with(condition);
        let whole = self.and(assertions, goal);
        let now = Valuation::new(self, [assertions, goal]);
        self.meter().spend(now.cells().len() as u64)?;
        if whole == Bit::FALSE || now.words().is_empty() {
            return Ok(false);
        }
        let mut walk = Walk { graph: self, now, wishes: BTreeMap::new(), rng: self.rng() };
        let inputs = walk.run(assertions, goal)?;
        self.adopt(inputs);
        Ok(self.value(whole))
    }
}

impl Walk<'_> {
    fn run(&mut self, assertions: Bit, goal: Bit) -> Result<Vec<(Bit, bool)>, Stop> {
        let is_input = |it: &&Word| matches!(self.graph.operation(it), Some(Operation::Wires(_)));
        let inputs = self.now.words().iter().filter(is_input).cloned().collect_vec();
        loop {
            for cell in self.now.cells().to_vec() {
                if let Cell::Gate(bit) = cell
                    && self.graph.gate(bit).0 == GateKind::Input
                {
                    self.now.set_input(bit.negate_if(self.rng.bool()));
                }
            }
            self.now.settle()?;
            inputs.iter().for_each(|it| self.steer(it, 2));
            for _ in 0..2 << self.rng.u32(..LONGEST_TRY) {
                self.grant_wishes()?;
                match (self.now.truth(assertions), self.now.truth(goal)) {
                    (true, true) => return Ok(self.now.inputs()),
                    (false, _) => self.wish_truth(assertions),
                    _ if self.rng.bool() => self.wish_truth(goal),
                    _ => {
                        let words = self.now.words();
                        let word = words[self.rng.usize(..words.len())].clone();
                        self.steer(&word, 1)
                    }
                }
            }
        }
    }

    fn grant_wishes(&mut self) -> Result<(), Stop> {
        while let Some((_, wish)) = self.wishes.pop_last() {
            self.graph.meter().spend(match &wish {
                Wish::Truth(_) => 1,
                Wish::Value(word, _) => 4 + word.width() as u64 / 32,
            })?;
            match wish {
                Wish::Truth(bit) => self.make_true(bit),
                Wish::Value(word, want) => self.make_value(&word, want),
            }
        }
        self.now.settle()
    }

    fn wish_truth(&mut self, bit: Bit) {
        if bit.as_constant().is_none() && !self.now.truth(bit) {
            self.wishes.insert(self.now.place_of_gate(bit), Wish::Truth(bit));
        }
    }

    /// What the word cannot be becomes something near that it can.
    fn wish(&mut self, word: &Word, value: BigInt, modulus: Option<BigInt>) {
        let facts = word.facts();
        let value = match &modulus {
            Some(modulus) => invert::congruent_within(value, modulus, facts),
            None => value,
        };
        let value = (value & &facts.may | &facts.must).clamp(facts.lo.clone(), facts.hi.clone());
        if value != *self.value(word) {
            let wish = Wish::Value(word.clone(), Want { value, modulus });
            self.wishes.insert(self.now.place_of_word(word), wish);
        }
    }

    /// What was wished for the word in this move, else what it is.
    fn value<'w>(&'w self, word: &'w Word) -> &'w BigInt {
        match word.as_constant().is_none().then(|| self.wishes.get(&self.now.place_of_word(word))) {
            Some(Some(Wish::Value(_, want))) => &want.value,
            _ => self.now.value(word),
        }
    }

    /// Towards an edge, once in `odds`.
    fn steer(&mut self, word: &Word, odds: u8) {
        if self.rng.u8(..odds) == 0 {
            let value = invert::edge(word, self.now.value(word), &mut self.rng);
            self.wish(word, value, None);
        }
    }
}
