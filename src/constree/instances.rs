//! Enumerates the assignments in a scope that satisfy a conjecture's hypotheses.
#![allow(unused_variables)]

use crate::budget::{Meter, Stop};
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::shape::{Alphabet, Bounds, Scope};

pub struct Instances;

impl Instances {
    pub fn new(
        conjecture: &Conjecture,
        alphabet: &Alphabet,
        bounds: &Bounds,
        scope: &Scope,
        seed: u64,
        meter: &Meter,
    ) -> Result<Instances, Stop> {
        Ok(Instances)
    }

    pub fn next(&mut self) -> Result<Option<Vec<Object>>, Stop> {
        Err(Stop::Units)
    }
}
