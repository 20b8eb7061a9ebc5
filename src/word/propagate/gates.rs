//! Passes a wish for a bit down to the operands of its gate, or to the words that it tests.

use itertools::Itertools;
use num_bigint::BigInt;

use super::{Walk, invert};
use crate::circuit::{Bit, GateKind};
use crate::word::Word;
use crate::word::compare::Test;

impl Walk<'_> {
    /// Requires that it is false.
    pub(super) fn make_true(&mut self, bit: Bit) {
        if let Some((test, holds)) = self.now.meaning(bit) {
            return self.decide(test, *holds == bit);
        }
        let flipped = |this: &Self, operand: Bit| operand.negate_if(this.now.truth(operand));
        match self.graph.gate(bit) {
            (GateKind::And, operands) if !bit.is_negated() => {
                let failing = operands.iter().filter(|it| !self.now.truth(**it)).collect_vec();
                match self.rng.choice(&failing).filter(|_| self.rng.bool()) {
                    Some(one) => self.wish_truth(**one),
                    None => failing.into_iter().for_each(|it| self.wish_truth(*it)),
                }
            }
            (GateKind::And | GateKind::Xor, operands) => {
                let operand = operands[self.rng.usize(..operands.len())];
                self.wish_truth(flipped(self, operand))
            }
            (GateKind::Ite, &[test, then, otherwise]) => {
                let switches = self.rng.bool();
                let taken = test.negate_if(self.now.truth(test) == switches);
                let arm = if taken == test { then } else { otherwise };
                self.wish_truth(taken);
                self.wish_truth(arm.negate_if(bit.is_negated()));
            }
            _ => self.now.set_input(bit),
        }
    }

    fn decide(&mut self, test: &Test, holds: bool) {
        let operands = test.operands();
        let side = self.changeable(operands);
        let (own, other) = (&operands[side], &operands[operands.len() - 1 - side]);
        let theirs = self.value(other).clone();
        match test {
            Test::Odd(_) => self.wish(own, theirs ^ BigInt::from(1), Some(2.into())),
            Test::Equal(_) if holds => {
                self.wish(own, theirs, None);
                self.wish(other, self.value(own).clone(), None);
            }
            Test::Equal(_) => self.steer(own, 1),
            Test::Less(_) => {
                let (is_lesser, gap) = ((side == 0) == holds, i32::from(holds));
                let (near, far) = match is_lesser {
                    true => (theirs - gap, own.lo()),
                    false => (theirs + gap, own.hi()),
                };
                let value = invert::near(&near, far, &mut self.rng);
                self.wish(own, value, None)
            }
        }
    }

    /// One that is no constant. Requires that there is one.
    pub(super) fn changeable(&mut self, words: &[Word]) -> usize {
        let at = self.rng.usize(..words.len());
        if words[at].as_constant().is_some() { words.len() - 1 - at } else { at }
    }
}
