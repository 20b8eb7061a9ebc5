//! When two words are equal for the plain reason that they are the same term, once their choices
//! are made. That is a question about control alone, so a solver that is told of it need not look
//! inside an adder to see that a pipeline and its specification add the same operands.

use itertools::Itertools;

use super::operation::{Binary, Operation};
use super::{Word, WordGraph, ordered};
use crate::budget::deep;
use crate::circuit::Bit;

/// Narrower words are easy for a solver.
const MIN_WIDTH: usize = 12;

/// The pairs that one graph may look at in all.
const MAX_PAIRS: usize = 40_000;

/// The terms of longer sums are paired in their order only.
const MAX_PERMUTED: usize = 3;

impl WordGraph {
    /// A bit that implies that they are equal.
    pub(super) fn are_one_term(&mut self, [a, b]: &[Word; 2]) -> Bit {
        let is_worth_it = |it: &Word| it.width() >= MIN_WIDTH && it.as_constant().is_none();
        if is_worth_it(a) && is_worth_it(b) { self.congruent(a, b) } else { Bit::FALSE }
    }

    fn congruent(&mut self, a: &Word, b: &Word) -> Bit {
        if a == b || a.hi() < b.lo() || b.hi() < a.lo() {
            return Bit::constant(a == b);
        }
        let pair = ordered(a, b);
        if let Some(known) = self.congruences.get(&pair) {
            return *known;
        }
        if self.congruences.len() >= MAX_PAIRS {
            return Bit::FALSE;
        }
        let bit = deep(|| self.congruent_anew(&pair));
        _ = self.meter().spend(2);
        self.congruences.insert(pair, bit);
        bit
    }

    fn congruent_anew(&mut self, [a, b]: &[Word; 2]) -> Bit {
        use Binary::{And, Or, Product, Xor};
        use Operation as Op;
        let (own, other) = (self.operation(a).cloned(), self.operation(b).cloned());
        let ways: Vec<Vec<(&Word, &Word)>> = match (&own, &other) {
            (_, Some(Op::Ite(test, arms))) => return self.by_cases(*test, arms, a),
            (Some(Op::Ite(test, arms)), _) => return self.by_cases(*test, arms, b),
            (Some(Op::Unary(f, x)), Some(Op::Unary(g, y))) if f == g => vec![vec![(x, y)]],
            (Some(Op::Binary(f, [p, q])), Some(Op::Binary(g, [x, y]))) if f == g => {
                let swapped = matches!(f, And | Or | Xor | Product).then(|| vec![(p, y), (q, x)]);
                swapped.into_iter().chain([vec![(p, x), (q, y)]]).collect()
            }
            (Some(Op::Sum(s)), Some(Op::Sum(t)))
                if s.constant == t.constant && s.terms.len() == t.terms.len() =>
            {
                let count = s.terms.len();
                let orders = t.terms.iter().permutations(count);
                let orders = orders.take(if count <= MAX_PERMUTED { usize::MAX } else { 1 });
                let paired = |order: Vec<_>| {
                    let pairs = s.terms.iter().zip(order);
                    pairs.map(|((x, f), (y, g)): (_, &(_, _))| (f == g).then_some((x, y))).collect()
                };
                orders.filter_map(paired).collect()
            }
            _ => Vec::new(),
        };
        ways.into_iter().fold(Bit::FALSE, |any, pairs| {
            let all = pairs.into_iter().fold(Bit::TRUE, |all, (x, y)| {
                let same = if all == Bit::FALSE { all } else { self.congruent(x, y) };
                self.and(all, same)
            });
            self.or(any, all)
        })
    }

    fn by_cases(&mut self, test: Bit, [then, otherwise]: &[Word; 2], other: &Word) -> Bit {
        let [then, otherwise] = [(test, then), (!test, otherwise)].map(|(fact, arm)| {
            let other = self.arm(fact, other);
            self.congruent(arm, &other)
        });
        self.ite(test, then, otherwise)
    }
}
