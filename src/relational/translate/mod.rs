//! Translates formulas to bits, expressions to matrices and integer expressions to words.
//!
//! Quantifiers are expanded tuple by tuple. Work stops at the first constant that settles a result.
//!
//! A subterm is translated once for each binding of its own free variables. A product that is only
//! looked up, as in `r in A -> B`, is never built.

mod cache;
mod expr;
mod formula;
mod int;
mod scope;
mod witness;

use std::ops::RangeInclusive;
use std::rc::Rc;

use indexmap::IndexMap;
use num_bigint::BigInt;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::matrix::{Matrix, Packing};
use super::{
    FinderError, FinderOptions, Formula, IntSemantics, Overflow, Relation, RelationBounds,
    TupleSet, Universe,
};
use crate::budget::Meter;
use crate::circuit::{Bit, Circuit};
use cache::Cache;
use scope::VariableBinding;

/// A value that means nothing when `undefined` is true, as it can be only if overflow is forbidden.
#[derive(Clone, Copy)]
pub struct Partial<T> {
    pub value: T,
    pub undefined: Bit,
}

impl<T> Partial<T> {
    fn defined(value: T) -> Self {
        Partial { value, undefined: Bit::FALSE }
    }

    fn map<U>(self, change: impl FnOnce(T) -> U) -> Partial<U> {
        Partial { value: change(self.value), undefined: self.undefined }
    }
}

pub struct MatrixTranslator {
    pub circuit: Circuit,
    pub universe: Rc<Universe>,
    pub packing: Packing,
    pub relations: IndexMap<Relation, Matrix, FxBuildHasher>,
    /// The witnesses of the existentials that lie under no expanded quantifier.
    pub witnesses: Vec<(Relation, Matrix)>,
    /// Whether some integer so far might not fit, or be divided by zero.
    pub may_overflow: bool,
    /// By label, the most tuples that a count so far might have.
    pub largest_counts: FxHashMap<usize, usize>,
    /// By address. Each holds its node, so that no address is reused.
    unknowns: FxHashMap<usize, (Bit, Formula)>,
    options: FinderOptions,
    /// The integers that atoms carry, if they form a range without gaps or repeats.
    dense_integers: Option<RangeInclusive<BigInt>>,
    scope: Vec<VariableBinding>,
    witness_count: u64,
    cache: Cache,
}

impl MatrixTranslator {
    /// Gives each tuple between the bounds an input.
    pub fn new(
        bounds: &RelationBounds,
        options: &FinderOptions,
        meter: &Meter,
    ) -> Result<Self, FinderError> {
        let universe = bounds.universe().clone();
        let packing = Packing::of(&universe);
        let circuit = Circuit::on(options.backend, meter, options.seed, options.memory);
        let mut translator = MatrixTranslator {
            circuit,
            dense_integers: int::dense_integers(&universe),
            universe,
            packing,
            relations: IndexMap::default(),
            witnesses: Vec::new(),
            may_overflow: false,
            largest_counts: FxHashMap::default(),
            unknowns: FxHashMap::default(),
            options: options.clone(),
            scope: Vec::new(),
            witness_count: 0,
            cache: Cache::new(options.memory / 4),
        };
        for (relation, lower, upper) in bounds.iter() {
            translator.add_relation(relation, lower, upper)?;
        }
        Ok(translator)
    }

    pub fn add_relation(
        &mut self,
        relation: &Relation,
        lower: &TupleSet,
        upper: &TupleSet,
    ) -> Result<(), FinderError> {
        self.packing.admit(relation.arity(), &self.universe)?;
        self.options.admit(relation.arity(), upper.len() as u128)?;
        let mut fixed = lower.iter().peekable();
        let matrix = Matrix::over(self.packing, upper, |tuple| match fixed.next_if_eq(&tuple) {
            Some(_) => Bit::TRUE,
            None => self.circuit.input(),
        });
        self.relations.insert(relation.clone(), matrix);
        Ok(self.circuit.charge(upper.len() as u64 / 8)?)
    }

    pub fn relation(&self, relation: &Relation) -> Result<&Matrix, FinderError> {
        self.relations
            .get(relation)
            .ok_or_else(|| FinderError::Unbound { name: relation.name().into() })
    }

    /// Whether every value is defined, so that an operand may be skipped if its value cannot matter.
    fn is_total(&self) -> bool {
        !matches!(self.options.integers, IntSemantics::Wrapping { overflow: Overflow::Forbid, .. })
    }

    /// A value computed from two others, and undefined if either is.
    fn of_both<T, A, B>(&mut self, value: T, a: &Partial<A>, b: &Partial<B>) -> Partial<T> {
        Partial { value, undefined: self.circuit.or(a.undefined, b.undefined) }
    }

    /// If-then-else for any sort. A branch that a constant test rules out is not translated.
    fn branch<N, T>(
        &mut self,
        test: &Formula,
        [then, otherwise]: [&N; 2],
        translate: fn(&mut Self, &N) -> Result<Partial<T>, FinderError>,
        merge: fn(&mut Circuit, Bit, &T, &T) -> T,
    ) -> Result<Partial<T>, FinderError> {
        let test = self.formula(test)?;
        let chosen = match test.value.as_constant() {
            Some(holds) => translate(self, if holds { then } else { otherwise })?,
            None => {
                let (a, b) = (translate(self, then)?, translate(self, otherwise)?);
                let value = merge(&mut self.circuit, test.value, &a.value, &b.value);
                Partial { value, undefined: self.circuit.ite(test.value, a.undefined, b.undefined) }
            }
        };
        Ok(Partial { undefined: self.circuit.or(test.undefined, chosen.undefined), ..chosen })
    }
}
