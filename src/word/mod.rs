//! Exact integers as a graph of terms, in which equal terms are one, above the gates.
//!
//! **Invariant.** On inputs within their ranges, every word has the value of what was asked for, and
//! that value agrees with the word's [facts]. It knows no Lisp.
//!
//! A term is rewritten as it is made, and sums are kept in a normal form. Gates are made only when a
//! test needs them: a comparison, or one bit. Each test remembers what it means, so that ranges can
//! follow from branches, and so that [propagate] can work on words where a solver would see bits.

mod algebra;
mod arithmetic;
mod bitwise;
mod blast;
mod choice;
mod compare;
mod congruence;
mod facts;
mod linear;
mod operation;
mod polynomial;
mod propagate;
#[cfg(test)]
mod tests;

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::Signed;
use rustc_hash::FxHashMap;

use self::algebra::Polynomials;
use self::bitwise::ShiftLimit;
use self::compare::Test;
use self::facts::Facts;
use self::linear::Linear;
use self::operation::Operation;
use crate::budget::Stop;
use crate::circuit::{Bit, Bus, Circuit, width_between};

/// Roughly what a word takes, with its entry in the table, besides a few bytes for each bit.
const WORD_BYTES: usize = 600;
const BYTES_PER_BIT: usize = 2;
const BYTES_PER_UNIT: usize = 75;

/// Constants have no entry.
const CONSTANT: usize = usize::MAX;

/// An integer that depends on the inputs. Cloning is cheap, and equal words have equal values.
#[derive(Clone, Debug)]
pub struct Word(Rc<(usize, Facts)>);

struct WordEntry {
    operation: Operation,
    /// For a sum, what it comes to in words that are no sums.
    normal: Option<Rc<Linear>>,
    bus: Option<Bus>,
    /// The latest gate that it reads, directly or through its operands.
    latest_gate: Bit,
}

/// Has all the connectives of its circuit.
pub struct WordGraph {
    circuit: Circuit,
    entries: Vec<WordEntry>,
    table: FxHashMap<Operation, Word>,
    /// For gates that are later than all that their operands read: a test, and the bit that it is.
    meanings: FxHashMap<Bit, (Test, Bit)>,
    /// For any gate that is a comparison: the lesser, the greater, and the bit that says so.
    orders: FxHashMap<Bit, ([Word; 2], Bit)>,
    polynomials: Polynomials,
    congruences: FxHashMap<[Word; 2], Bit>,
    shifts: ShiftLimit,
    /// What went wrong while gates were made. Those since are meaningless.
    stop: Option<Stop>,
    bytes: usize,
    /// The bytes at the last charge.
    charged: usize,
}

impl Word {
    pub fn constant(value: impl Into<BigInt>) -> Word {
        Word(Rc::new((CONSTANT, Facts::of_value(value.into()))))
    }

    fn index(&self) -> usize {
        self.0.0
    }

    fn facts(&self) -> &Facts {
        &self.0.1
    }

    pub fn lo(&self) -> &BigInt {
        &self.facts().lo
    }

    pub fn hi(&self) -> &BigInt {
        &self.facts().hi
    }

    pub fn as_constant(&self) -> Option<&BigInt> {
        (self.index() == CONSTANT).then(|| self.lo())
    }

    pub fn is(&self, value: i32) -> bool {
        self.as_constant().is_some_and(|it| i32::try_from(it) == Ok(value))
    }

    pub fn is_natural(&self) -> bool {
        !self.lo().is_negative()
    }

    /// The number of bits, with the sign.
    pub fn width(&self) -> usize {
        width_between(self.lo(), self.hi())
    }
}

impl PartialEq for Word {
    fn eq(&self, other: &Word) -> bool {
        self.index() == other.index() && self.as_constant() == other.as_constant()
    }
}

impl Eq for Word {}

impl std::hash::Hash for Word {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.index(), self.as_constant()).hash(state);
    }
}

impl Deref for WordGraph {
    type Target = Circuit;

    fn deref(&self) -> &Circuit {
        &self.circuit
    }
}

impl DerefMut for WordGraph {
    fn deref_mut(&mut self) -> &mut Circuit {
        &mut self.circuit
    }
}

impl WordGraph {
    /// A longer shift to the left is [in doubt](WordGraph::take_doubt).
    pub fn new(circuit: Circuit, longest_shift: usize) -> WordGraph {
        WordGraph {
            circuit,
            entries: Vec::new(),
            table: FxHashMap::default(),
            meanings: FxHashMap::default(),
            orders: FxHashMap::default(),
            polynomials: Polynomials::default(),
            congruences: FxHashMap::default(),
            shifts: ShiftLimit { longest: longest_shift, doubt: Bit::FALSE, was_felt: false },
            stop: None,
            bytes: 0,
            charged: 0,
        }
    }

    /// As [`Circuit::charge`]. No bit may be trusted until this has succeeded after it was made.
    pub fn charge(&mut self, units: u64) -> Result<(), Stop> {
        let made = self.bytes - std::mem::replace(&mut self.charged, self.bytes);
        self.stop.map_or(Ok(()), Err)?;
        self.circuit.charge(units + (made / BYTES_PER_UNIT) as u64)
    }

    /// An estimate for the words alone.
    pub fn word_bytes(&self) -> usize {
        self.bytes
    }

    /// A fresh word in `lo..=hi`, a range that is asserted and must not be empty.
    pub fn input_word(&mut self, lo: &BigInt, hi: &BigInt) -> Word {
        let bus = self.circuit.input_bus(lo, hi);
        self.of_bus(bus)
    }

    pub fn of_bus(&mut self, bus: Bus) -> Word {
        let facts = Facts::of_range(bus.lo().clone(), bus.hi().clone());
        self.intern(Operation::Wires(bus), facts)
    }

    /// The word's value in the last model found.
    pub fn word_value(&mut self, word: &Word) -> BigInt {
        let bus = self.bus(word);
        self.circuit.bus_value(&bus)
    }

    fn operation(&self, word: &Word) -> Option<&Operation> {
        self.entries.get(word.index()).map(|it| &it.operation)
    }

    fn latest_gate(&self, word: &Word) -> Bit {
        self.entries.get(word.index()).map_or(Bit::FALSE, |it| it.latest_gate)
    }

    fn intern(&mut self, operation: Operation, facts: Facts) -> Word {
        self.intern_as(operation.clone(), operation, facts)
    }

    /// Requires that `key` and `operation` have the same value.
    fn intern_as(&mut self, key: Operation, operation: Operation, facts: Facts) -> Word {
        if facts.lo == facts.hi {
            return Word(Rc::new((CONSTANT, facts)));
        }
        if let Some(known) = self.table.get(&key) {
            return known.clone();
        }
        let below = operation.operands().map(|it| self.latest_gate(it));
        let latest_gate = operation.gates().iter().copied().chain(below).fold(Bit::FALSE, Bit::max);
        let normal = if let Operation::Sum(normal) = &key { Some(normal.clone()) } else { None };
        let word = Word(Rc::new((self.entries.len(), facts)));
        self.bytes += WORD_BYTES + word.width() / 64 * 64 * BYTES_PER_BIT;
        self.entries.push(WordEntry { operation, normal, bus: None, latest_gate });
        self.table.insert(key, word.clone());
        word
    }
}

/// One order for the operands of what commutes. A constant comes last.
fn ordered(a: &Word, b: &Word) -> [Word; 2] {
    if a.index() <= b.index() { [a, b] } else { [b, a] }.map(Word::clone)
}

fn power_of_two(exponent: usize) -> BigInt {
    BigInt::from(1) << exponent
}

/// The lowest `count` bits.
fn low_mask(count: usize) -> BigInt {
    power_of_two(count) - 1
}

fn as_power_of_two(value: &BigInt) -> Option<usize> {
    (value.is_positive() && value.magnitude().count_ones() == 1).then(|| value.bits() as usize - 1)
}
