//! Finds and enumerates instances.
#![allow(unused_variables)]

use num_bigint::BigInt;

use super::*;
use crate::budget::{Meter, Stop};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("the higher-order quantifier over `{variable}` cannot be skolemised")]
    HigherOrder { variable: String },
    #[error("a relation of arity {arity} with up to {tuples} tuples is too large")]
    TooLarge { arity: usize, tuples: u128 },
    #[error("`{name}` is not bound")]
    Unbound { name: String },
}

/// A condition that holds for one call of [`Finder::solve_assuming`]. `!` negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assumption(u32);

impl std::ops::Not for Assumption {
    type Output = Assumption;
    fn not(self) -> Assumption {
        Assumption(self.0 ^ 1)
    }
}

pub struct Finder;

impl Finder {
    pub fn new(
        formula: &Formula,
        bounds: &Bounds,
        options: &Options,
        meter: &Meter,
    ) -> Result<Finder, Error> {
        todo!()
    }
    /// An instance that has not been excluded, if there is one.
    pub fn solve(&mut self) -> Result<Option<Instance>, Error> {
        todo!()
    }
    pub fn solve_assuming(
        &mut self,
        assumptions: &[Assumption],
    ) -> Result<Option<Instance>, Error> {
        todo!()
    }
    /// The assumptions to blame for the last `None`; empty if there is no instance at all.
    pub fn failed_assumptions(&self) -> Vec<Assumption> {
        todo!()
    }
    /// Solves, and excludes the instance found.
    pub fn next_instance(&mut self) -> Result<Option<Instance>, Error> {
        todo!()
    }
    /// Excludes every instance that agrees with `instance` on `relations`.
    pub fn exclude(&mut self, instance: &Instance, relations: &[Relation]) -> Result<(), Error> {
        todo!()
    }
    /// Adds a formula for good.
    pub fn require(&mut self, formula: &Formula) -> Result<(), Error> {
        todo!()
    }
    pub fn assumption(&mut self, formula: &Formula) -> Result<Assumption, Error> {
        todo!()
    }
    /// The assumption that `relation` holds `tuple`.
    pub fn membership(&self, relation: &Relation, tuple: &[Atom]) -> Assumption {
        todo!()
    }
}

/// Computes values in one instance.
pub struct Evaluator;

impl Evaluator {
    pub fn new(instance: &Instance, integers: Integers, meter: &Meter) -> Result<Evaluator, Error> {
        todo!()
    }
    pub fn holds(&mut self, formula: &Formula) -> Result<bool, Error> {
        todo!()
    }
    pub fn tuples(&mut self, expr: &Expr) -> Result<TupleSet, Error> {
        todo!()
    }
    pub fn integer(&mut self, int: &IntExpr) -> Result<BigInt, Error> {
        todo!()
    }
}
