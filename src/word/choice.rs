//! Choices between words, whose ranges follow from their tests: `min`, `abs`, a wrap at a modulus.

use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::facts::Facts;
use super::linear::Linear;
use super::operation::Operation;
use super::{Word, WordGraph};
use crate::budget::deep;
use crate::circuit::{Bit, GateKind};

/// Of a test that is a conjunction, so many parts are looked at.
const MAX_CONJUNCTS: usize = 4;

impl WordGraph {
    pub fn ite_word(&mut self, test: Bit, then: &Word, otherwise: &Word) -> Word {
        if test.is_negated() {
            return self.ite_word(!test, otherwise, then);
        }
        let arms = [self.arm(test, then), self.arm(!test, otherwise)];
        if test == Bit::FALSE || arms[0] == arms[1] {
            return arms[1].clone();
        }
        if let Some(plainer) = self.as_magnitude(test, then, otherwise) {
            return deep(|| self.abs(&plainer));
        }
        match (self.facts_where(test, then), self.facts_where(!test, otherwise)) {
            (Some(a), Some(b)) => self.intern(Operation::Ite(test, arms), a.join(b)),
            (Some(_), None) => arms[0].clone(),
            (None, _) => arms[1].clone(),
        }
    }

    /// A word that equals `word` wherever `fact` holds.
    pub(super) fn arm(&self, fact: Bit, word: &Word) -> Word {
        match self.operation(word) {
            Some(Operation::Ite(test, arms)) if *test == fact.positive() => {
                arms[usize::from(fact.is_negated())].clone()
            }
            _ => word.clone(),
        }
    }

    /// If this choice is the magnitude of a word that was given a sign, the word before that.
    fn as_magnitude(&self, test: Bit, then: &Word, otherwise: &Word) -> Option<Word> {
        let ([signed, zero], is_negative) = self.orders.get(&test)?;
        let (negated, kept) =
            if *is_negative == test { (then, otherwise) } else { (otherwise, then) };
        (zero.is(0) && kept == signed && self.are_opposite(negated, kept)).then_some(())?;
        self.without_sign(signed)
    }

    /// An earlier word with the same magnitude.
    fn without_sign(&self, word: &Word) -> Option<Word> {
        match self.operation(word)? {
            Operation::Ite(_, [a, b]) if self.are_opposite(a, b) => {
                Some(std::cmp::min_by_key(a, b, |it| it.index()).clone())
            }
            _ => self.as_multiple(word).filter(|it| it.1 == (-1).into()).map(|it| it.0),
        }
    }

    /// `None` if `fact` never holds.
    fn facts_where(&self, fact: Bit, word: &Word) -> Option<Facts> {
        let parts = match self.circuit.gate(fact) {
            (GateKind::And, parts) if !fact.is_negated() => {
                &parts[..parts.len().min(MAX_CONJUNCTS)]
            }
            _ => &[],
        };
        let mut facts = word.facts().clone();
        for fact in parts.iter().chain([&fact]).filter(|_| word.as_constant().is_none()) {
            let Some(([x, y], is_less)) = self.orders.get(&fact.positive()) else { continue };
            // What the test says is that `slack` is a natural.
            let (lesser, greater) = if fact == is_less { (x, y) } else { (y, x) };
            let mut slack = self.difference(greater, lesser).0;
            slack.constant -= u8::from(fact == is_less);
            for sign in [BigInt::one(), -BigInt::one()] {
                // `word` is `rest`, plus or minus `slack`.
                let mut rest: Linear = self.normal_form(word);
                rest.add(&slack, &-&sign);
                if rest.terms.len() <= slack.terms.len() {
                    let bound = rest.facts();
                    match sign.is_one() {
                        true => facts.lo = facts.lo.max(bound.lo),
                        false => facts.hi = facts.hi.min(bound.hi),
                    }
                }
            }
        }
        (facts.lo <= facts.hi).then_some(facts)
    }

    pub fn neg_if(&mut self, test: Bit, word: &Word) -> Word {
        if test == Bit::FALSE {
            return word.clone();
        }
        let negated = self.neg(word);
        self.ite_word(test, &negated, word)
    }

    pub fn abs(&mut self, word: &Word) -> Word {
        let is_negative = self.is_negative(word);
        let magnitude = self.neg_if(is_negative, word);
        self.known_within(magnitude, &BigInt::ZERO, &word.lo().abs().max(word.hi().abs()))
    }

    pub fn at_least(&mut self, word: &Word, least: impl Into<BigInt>) -> Word {
        let least = Word::constant(least);
        let is_below = self.less(word, &least);
        let chosen = self.ite_word(is_below, &least, word);
        self.known_within(chosen, least.lo(), word.hi().max(least.lo()))
    }

    pub fn at_most(&mut self, word: &Word, most: impl Into<BigInt>) -> Word {
        let most = Word::constant(most);
        let is_above = self.less(&most, word);
        let chosen = self.ite_word(is_above, &most, word);
        self.known_within(chosen, word.lo().min(most.lo()), most.lo())
    }

    /// Requires that the word lies in the range. Now and then only its gates show that.
    pub(super) fn known_within(&mut self, word: Word, lo: &BigInt, hi: &BigInt) -> Word {
        if lo <= word.lo() && word.hi() <= hi {
            return word;
        }
        let bus = self.bus(&word).narrowed(lo, hi);
        match lo <= bus.lo() && bus.hi() <= hi {
            true => self.of_bus(bus),
            // Work was stopped, or no input in range leads here.
            false => Word::constant(lo.clone()),
        }
    }
}
