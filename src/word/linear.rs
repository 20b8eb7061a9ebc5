//! Sums of multiples of words. They stand for negation, complement and constant shifts left too.

use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{One, Zero};
use smallvec::SmallVec;

use super::facts::Facts;
use super::operation::Operation;
use super::{Word, WordGraph};
use crate::circuit::signed_digits;

/// A longer sum is one term of the sums that it is part of, so that a chain costs linear time.
const MAX_TERMS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// By rising word. No word is a constant, and no factor is 0.
    pub terms: SmallVec<[(Word, BigInt); 2]>,
    pub constant: BigInt,
}

impl Linear {
    pub fn of<'a>(terms: impl IntoIterator<Item = (&'a Word, BigInt)>) -> Linear {
        let mut sum = Linear::default();
        terms.into_iter().for_each(|(word, factor)| sum.add_term(word, factor));
        sum
    }

    pub fn add_term(&mut self, word: &Word, factor: BigInt) {
        if let Some(value) = word.as_constant() {
            self.constant += value * factor;
            return;
        }
        match self.terms.binary_search_by_key(&word.index(), |it| it.0.index()) {
            _ if factor.is_zero() => {}
            Ok(at) => {
                self.terms[at].1 += factor;
                if self.terms[at].1.is_zero() {
                    self.terms.remove(at);
                }
            }
            Err(at) => self.terms.insert(at, (word.clone(), factor)),
        }
    }

    pub fn add(&mut self, other: &Linear, factor: &BigInt) {
        self.constant += &other.constant * factor;
        other.terms.iter().for_each(|(word, own)| self.add_term(word, own * factor));
    }

    pub fn facts(&self) -> Facts {
        let terms = self.terms.iter().map(|(word, factor)| word.facts().scaled(factor));
        terms.fold(Facts::of_value(self.constant.clone()), Facts::plus)
    }

    /// About how many adders it takes.
    fn rows(&self) -> usize {
        let factors = self.terms.iter().map(|(_, factor)| signed_digits(factor).len());
        factors.sum::<usize>() + usize::from(!self.constant.is_zero())
    }
}

impl WordGraph {
    /// The sum with the sums in it multiplied out, and how many of their words have cancelled.
    pub(super) fn normalised(&self, written: &Linear) -> (Linear, usize) {
        let mut normal = Linear { constant: written.constant.clone(), ..Linear::default() };
        let mut cancelled = 0;
        for (word, factor) in &written.terms {
            let own = self.entries[word.index()].normal.as_deref();
            let own = own.filter(|it| it.terms.len() <= MAX_TERMS);
            normal.constant += own.map_or(BigInt::ZERO, |it| &it.constant * factor);
            let whole = [(word.clone(), BigInt::one())];
            for (word, by) in own.map_or(&whole[..], |it| &it.terms) {
                let before = normal.terms.len();
                normal.add_term(word, by * factor);
                cancelled += usize::from(normal.terms.len() < before);
            }
        }
        (normal, cancelled)
    }

    pub(super) fn normal_form(&self, word: &Word) -> Linear {
        self.normalised(&Linear::of([(word, BigInt::one())])).0
    }

    pub(super) fn difference(&self, a: &Word, b: &Word) -> (Linear, usize) {
        self.normalised(&Linear::of([(a, 1.into()), (b, (-1).into())]))
    }

    /// The normal form says which word it is. Its gates follow what was written unless that is
    /// dearer, since a design and its specification then share them.
    pub(super) fn total(&mut self, mut written: Linear) -> Word {
        // No multiple is of a multiple, so rules that look through one end at once.
        if let [(word, factor)] = &mut written.terms[..]
            && written.constant.is_zero()
            && let Some((inner, by)) = self.as_multiple(word)
        {
            (*word, *factor) = (inner, by * &*factor);
        }
        let (normal, cancelled) = self.normalised(&written);
        match &normal.terms[..] {
            [] => return Word::constant(normal.constant),
            [(word, factor)] if factor.is_one() && normal.constant.is_zero() => {
                return word.clone();
            }
            _ => {}
        }
        let normal = Rc::new(normal);
        let key = Operation::Sum(normal.clone());
        if let Some(known) = self.table.get(&key) {
            return known.clone();
        }
        if *normal == written {
            return self.intern(key, written.facts());
        }
        let facts = written.facts().meet(normal.facts());
        let is_simpler = cancelled > 0 || normal.rows() <= written.rows();
        self.intern_as(key, Operation::Sum(if is_simpler { normal } else { written.into() }), facts)
    }

    pub fn add(&mut self, a: &Word, b: &Word) -> Word {
        self.total(Linear::of([(a, 1.into()), (b, 1.into())]))
    }

    pub fn sub(&mut self, a: &Word, b: &Word) -> Word {
        self.total(Linear::of([(a, 1.into()), (b, (-1).into())]))
    }

    pub fn scale(&mut self, word: &Word, factor: BigInt) -> Word {
        self.total(Linear::of([(word, factor)]))
    }

    pub fn neg(&mut self, word: &Word) -> Word {
        self.scale(word, (-1).into())
    }

    pub(super) fn complement(&mut self, word: &Word) -> Word {
        self.sub(&Word::constant(-1), word)
    }

    pub(super) fn are_opposite(&self, a: &Word, b: &Word) -> bool {
        let is_sum = |word| matches!(self.operation(word), Some(Operation::Sum(_)));
        (is_sum(a) || is_sum(b))
            && self.normalised(&Linear::of([(a, 1.into()), (b, 1.into())])).0 == Linear::default()
    }

    /// The word as a multiple of another, if it is one.
    pub(super) fn as_multiple(&self, word: &Word) -> Option<(Word, BigInt)> {
        let Operation::Sum(sum) = self.operation(word)? else { return None };
        let [term] = &sum.terms[..] else { return None };
        sum.constant.is_zero().then(|| term.clone())
    }
}
