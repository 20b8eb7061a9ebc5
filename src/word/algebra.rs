//! Compares wide words as polynomials, where gates would be hopeless: limbs and their carries,
//! recoded digits, and the two ways to multiply out a product.
//!
//! The low `k` bits of `x` are `x - 2^k (x >> k)`, and a remainder is `x - d q`. So a carry that is
//! taken from one limb and added to the next cancels, whatever its value.

use std::rc::Rc;

use itertools::{Itertools, iproduct};
use num_bigint::BigInt;
use num_traits::{One, Signed};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::linear::Linear;
use super::operation::{Binary, Operation, Unary};
use super::polynomial::{Atom, MAX_MONOMIALS, Polynomial};
use super::{Word, WordGraph, power_of_two};
use crate::budget::deep;
use crate::circuit::{Bit, Bus, GateKind};

/// Narrower words are easy for a solver.
const MIN_WIDTH: usize = 12;

/// The monomials that one graph may work out in all.
const MAX_WORK: usize = 400_000;

#[derive(Default)]
pub struct Polynomials {
    of_words: FxHashMap<usize, Rc<Polynomial>>,
    atoms: FxHashMap<usize, Word>,
    work: usize,
}

impl WordGraph {
    /// Two words that are equal just if `a` and `b` are, if algebra finds much simpler ones.
    pub(super) fn by_algebra(&mut self, a: &Word, b: &Word) -> Option<[Word; 2]> {
        let is_wide = |it: &Word| it.width() >= MIN_WIDTH || it.as_constant().is_some();
        (is_wide(a) && is_wide(b) && self.polynomials.work < MAX_WORK).then_some(())?;
        let (before, [x, y]) = (self.polynomials.work, [a, b].map(|it| self.polynomial(it)));
        // No multiple of this power lies between them, but 0.
        let exponent = (a.hi() - b.lo()).abs().max((b.hi() - a.lo()).abs()).bits() as usize;
        let difference = Polynomial::clone(&x).plus(&y, -1).modulo_power(exponent);
        let difference = self.in_inputs(&difference).unwrap_or(difference).modulo_power(exponent);
        self.polynomials.work += x.0.len() + y.0.len();
        _ = self.meter().spend(2 * (self.polynomials.work - before) as u64);

        let has_lost_products = difference.degree() < 2 && x.degree().max(y.degree()) >= 2;
        (difference.degree() == 0 || has_lost_products).then_some(())?;
        let mut sum = Linear::default();
        for (monomial, factor) in difference.0 {
            let word = match monomial.first() {
                Some(Atom::Word(index)) => self.polynomials.atoms[index].clone(),
                Some(Atom::Input(bit)) => self.of_bus(Bus::unsigned([*bit])),
                None => Word::constant(1),
            };
            sum.add_term(&word, factor);
        }
        Some(self.sides(&sum).map(|side| self.low_bits(&side, exponent)))
    }

    fn polynomial(&mut self, word: &Word) -> Rc<Polynomial> {
        if let Some(value) = word.as_constant() {
            return Polynomial::constant(value.clone()).into();
        }
        if let Some(known) = self.polynomials.of_words.get(&word.index()) {
            return known.clone();
        }
        let expanded = (self.polynomials.work < MAX_WORK).then(|| deep(|| self.expanded(word)));
        let expanded = expanded.flatten().filter(|it| it.0.len() <= MAX_MONOMIALS);
        let polynomial = Rc::new(expanded.unwrap_or_else(|| self.atom(word)));
        self.polynomials.work += polynomial.0.len();
        self.polynomials.of_words.insert(word.index(), polynomial.clone());
        polynomial
    }

    fn atom(&mut self, word: &Word) -> Polynomial {
        self.polynomials.atoms.insert(word.index(), word.clone());
        Polynomial::term(smallvec![Atom::Word(word.index())], BigInt::one())
    }

    fn expanded(&mut self, word: &Word) -> Option<Polynomial> {
        Some(match self.operation(word)?.clone() {
            Operation::Sum(sum) => {
                let start = Polynomial::constant(sum.constant.clone());
                let terms = sum.terms.iter();
                terms.fold(start, |all, (word, by)| all.plus(&self.polynomial(word), by.clone()))
            }
            Operation::Binary(Binary::Product, [a, b]) => {
                self.polynomial(&a).times(&self.polynomial(&b))?
            }
            Operation::Binary(Binary::Remainder, [a, b]) => {
                let quotient = self.div_floor(&a, &b).0;
                let taken = self.polynomial(&quotient).times(&self.polynomial(&b))?;
                Polynomial::clone(&self.polynomial(&a)).plus(&taken, -1)
            }
            Operation::Unary(Unary::Slice(low, Some(count)), whole) => {
                let [own, above] = [low, low + count].map(|at| self.shifted_right(&whole, at));
                Polynomial::clone(&self.polynomial(&own))
                    .plus(&self.polynomial(&above), -power_of_two(count))
            }
            Operation::Ite(..) if let Some(table) = self.tabulated(word) => table,
            Operation::Ite(test, [then, otherwise]) => {
                let step = self.difference(&then, &otherwise).0;
                let truth = match self.truth(test) {
                    Some(truth) => truth,
                    None if step.terms.is_empty() => {
                        let bit = self.of_bus(Bus::unsigned([test]));
                        self.atom(&bit)
                    }
                    None => return None,
                };
                let otherwise = self.polynomial(&otherwise);
                let step = Polynomial::clone(&self.polynomial(&then)).plus(&otherwise, -1);
                truth.times(&step)?.plus(&otherwise, 1)
            }
            _ => return None,
        })
    }

    /// For a narrow word, such as a recoded digit, of which each bit depends on few inputs.
    fn tabulated(&mut self, word: &Word) -> Option<Polynomial> {
        let bus = (word.width() < MIN_WIDTH).then(|| self.bus(word))?;
        self.of_bits(&bus)
    }

    fn of_bits(&mut self, bus: &Bus) -> Option<Polynomial> {
        bus.bits().iter().enumerate().try_fold(Polynomial::default(), |all, (place, bit)| {
            let sign = if place + 1 == bus.width() { -1 } else { 1 };
            Some(all.plus(&self.truth(*bit)?, power_of_two(place) * sign))
        })
    }

    /// 1 where `bit` holds and 0 elsewhere, if it depends on few inputs.
    fn truth(&mut self, bit: Bit) -> Option<Polynomial> {
        let (inputs, table) = self.circuit.truth_table(bit)?;
        let mut factors = table.into_iter().map(i32::from).collect_vec();
        for (place, row) in iproduct!(0..inputs.len(), 0..factors.len()) {
            if row >> place & 1 == 1 {
                factors[row] -= factors[row ^ 1 << place];
            }
        }
        self.polynomials.work += factors.len();
        let monomial = |row: usize| {
            let present = inputs.iter().enumerate().filter(|(place, _)| row >> place & 1 == 1);
            present.map(|(_, input)| Atom::Input(*input)).collect()
        };
        let terms = factors.into_iter().enumerate().filter(|(_, factor)| *factor != 0);
        Some(Polynomial(terms.map(|(row, factor)| (monomial(row), factor.into())).collect()))
    }

    /// Spells out the words that are only inputs, if some of those occur by themselves too.
    fn in_inputs(&mut self, polynomial: &Polynomial) -> Option<Polynomial> {
        let inputs = polynomial.inputs().sorted().dedup().collect_vec();
        inputs.first()?;
        let mut result = Polynomial::default();
        for (monomial, factor) in &polynomial.0 {
            let mut product = Polynomial::constant(factor.clone());
            for atom in monomial {
                let spelt = self.spelt_out(*atom, &inputs);
                product = product
                    .times(&spelt.unwrap_or(Polynomial::term(smallvec![*atom], 1.into())))?;
            }
            self.polynomials.work += product.0.len();
            (self.polynomials.work < MAX_WORK).then_some(())?;
            result = result.plus(&product, 1);
        }
        Some(result)
    }

    fn spelt_out(&mut self, atom: Atom, inputs: &[Bit]) -> Option<Polynomial> {
        let Atom::Word(index) = atom else { return None };
        let bus = self.bus(&self.polynomials.atoms[&index].clone());
        let is_plain =
            |bit: &Bit| matches!(self.circuit.gate(*bit).0, GateKind::Input | GateKind::False);
        let is_met = |bit: &Bit| inputs.binary_search(&bit.positive()).is_ok();
        (bus.bits().iter().all(is_plain) && bus.bits().iter().any(is_met)).then_some(())?;
        self.of_bits(&bus)
    }
}
