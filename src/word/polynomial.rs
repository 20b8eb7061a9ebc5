//! Polynomials with integer factors, in words and in inputs.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use num_bigint::BigInt;
use num_traits::Zero;
use smallvec::SmallVec;

use super::power_of_two;
use crate::circuit::Bit;

pub const MAX_MONOMIALS: usize = 10_000;
const MAX_DEGREE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    /// 0 or 1, and so its own square.
    Input(Bit),
    Word(usize),
}

/// Sorted.
pub type Monomial = SmallVec<[Atom; 2]>;

#[derive(Clone, Debug, Default)]
pub struct Polynomial(pub BTreeMap<Monomial, BigInt>);

impl Polynomial {
    pub fn term(monomial: Monomial, factor: BigInt) -> Polynomial {
        Polynomial((!factor.is_zero()).then_some((monomial, factor)).into_iter().collect())
    }

    pub fn constant(value: impl Into<BigInt>) -> Polynomial {
        Polynomial::term(Monomial::new(), value.into())
    }

    pub fn add_term(&mut self, monomial: &Monomial, factor: BigInt) {
        let total = self.0.remove(monomial).unwrap_or_default() + factor;
        self.0.extend((!total.is_zero()).then(|| (monomial.clone(), total)));
    }

    pub fn plus(mut self, other: &Polynomial, factor: impl Into<BigInt>) -> Polynomial {
        let factor = factor.into();
        other.0.iter().for_each(|(monomial, own)| self.add_term(monomial, own * &factor));
        self
    }

    /// `None` if it would be too large.
    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        let is_small = self.0.len() * other.0.len() <= MAX_MONOMIALS
            && self.degree() + other.degree() <= MAX_DEGREE;
        let mut product = is_small.then(Polynomial::default)?;
        for ((a, x), (b, y)) in iproduct!(&self.0, &other.0) {
            let mut monomial: Monomial = a.iter().merge(b).copied().collect();
            monomial.dedup_by(|a, b| a == b && matches!(a, Atom::Input(_)));
            product.add_term(&monomial, x * y);
        }
        Some(product)
    }

    pub fn degree(&self) -> usize {
        self.0.keys().map(Monomial::len).max().unwrap_or(0)
    }

    pub fn inputs(&self) -> impl Iterator<Item = Bit> {
        self.0
            .keys()
            .flatten()
            .filter_map(|it| if let Atom::Input(bit) = it { Some(*bit) } else { None })
    }

    /// Each factor becomes the least in magnitude that is congruent to it.
    pub fn modulo_power(mut self, exponent: usize) -> Polynomial {
        let half = power_of_two(exponent) / 2;
        self.0.retain(|_, factor| {
            *factor -= (&*factor + &half) >> exponent << exponent;
            !factor.is_zero()
        });
        self
    }
}
