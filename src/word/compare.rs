//! Tests of words. This is where they become gates.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::linear::Linear;
use super::{Word, WordGraph};
use crate::circuit::Bit;

#[derive(Clone, Debug)]
pub enum Test {
    Equal([Word; 2]),
    Less([Word; 2]),
    Odd(Word),
}

impl Test {
    pub fn operands(&self) -> &[Word] {
        match self {
            Test::Equal(pair) | Test::Less(pair) => pair,
            Test::Odd(word) => std::slice::from_ref(word),
        }
    }

    pub fn holds<'a>(&'a self, of: impl Fn(&'a Word) -> &'a BigInt) -> bool {
        match self {
            Test::Equal([a, b]) => of(a) == of(b),
            Test::Less([a, b]) => of(a) < of(b),
            Test::Odd(word) => of(word).is_odd(),
        }
    }
}

impl WordGraph {
    pub fn equal(&mut self, a: &Word, b: &Word) -> Bit {
        let (x, y) = (a.facts(), b.facts());
        if a == b || x.hi < y.lo || y.hi < x.lo {
            return Bit::constant(a == b);
        }
        let (difference, cancelled) = self.difference(a, b);
        let [a, b] = match &difference.terms[..] {
            [] => return Bit::constant(difference.constant.is_zero()),
            [(word, factor)] => match (-difference.constant).div_rem(factor) {
                (value, rest) if rest.is_zero() && word.facts().admit(&value) => {
                    [word.clone(), Word::constant(value)]
                }
                _ => return Bit::FALSE,
            },
            _ if cancelled > 0 => self.sides(&difference),
            _ => self.by_algebra(a, b).unwrap_or_else(|| [a.clone(), b.clone()]),
        };
        self.gate_for(Test::Equal([a, b]))
    }

    pub fn is_zero(&mut self, word: &Word) -> Bit {
        self.equal(word, &Word::constant(0))
    }

    pub fn less(&mut self, a: &Word, b: &Word) -> Bit {
        if a.hi() < b.lo() || a.lo() >= b.hi() {
            return Bit::constant(a.hi() < b.lo());
        }
        let (difference, cancelled) = self.difference(a, b);
        let sides = match &difference.terms[..] {
            [] => return Bit::constant(difference.constant.is_negative()),
            [(word, factor)] if factor.is_positive() => {
                [word.clone(), Word::constant(Integer::div_ceil(&-difference.constant, factor))]
            }
            [(word, factor)] => {
                [Word::constant(difference.constant.div_floor(&-factor)), word.clone()]
            }
            _ if cancelled > 0 => self.sides(&difference),
            _ => [a.clone(), b.clone()],
        };
        let is_less = self.gate_for(Test::Less(sides));
        if is_less.as_constant().is_none() {
            self.orders.insert(is_less.positive(), ([a.clone(), b.clone()], is_less));
        }
        is_less
    }

    pub fn is_negative(&mut self, word: &Word) -> Bit {
        self.less(word, &Word::constant(0))
    }

    /// Whether `word` is in `lo..=hi`.
    pub fn between(&mut self, word: &Word, lo: i64, hi: i64) -> Bit {
        let (below, above) =
            (self.less(word, &Word::constant(lo)), self.less(&Word::constant(hi), word));
        self.and(!below, !above)
    }

    pub fn is_odd(&mut self, word: &Word) -> Bit {
        self.gate_for(Test::Odd(word.clone()))
    }

    /// Two sums without a negative term, of which the first less the second is `difference`.
    pub(super) fn sides(&mut self, difference: &Linear) -> [Word; 2] {
        [1, -1].map(|sign| {
            let terms = difference.terms.iter().map(|(word, factor)| (word, factor * sign));
            let mut side = Linear::of(terms.filter(|it: &(_, BigInt)| it.1.is_positive()));
            side.constant = BigInt::max(&difference.constant * sign, BigInt::ZERO);
            self.total(side)
        })
    }

    fn gate_for(&mut self, test: Test) -> Bit {
        let mut buses = test.operands().iter().map(|it| self.bus(it));
        let (a, b) = (buses.next().expect("a test has an operand"), buses.next());
        let bit = match (&test, b) {
            (Test::Equal(pair), Some(b)) => {
                let same = self.circuit.equal(&a, &b);
                let plainly =
                    if same.as_constant().is_some() { same } else { self.are_one_term(pair) };
                self.or(same, plainly)
            }
            (Test::Less(_), Some(b)) => self.circuit.less(&a, &b),
            _ => a.bit(0),
        };
        if test.operands().iter().all(|it| self.latest_gate(it).gate() < bit.gate()) {
            self.meanings.entry(bit.positive()).or_insert((test, bit));
        }
        bit
    }
}
