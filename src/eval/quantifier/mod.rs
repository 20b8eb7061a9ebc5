//! Decides whether some objects, of any size, meet a condition.
//!
//! **Invariant.** "None" holds of all objects, and values are given only once the machine has run
//! the condition on them. Otherwise there is no answer.
//!
//! The condition runs on unknowns, which are divided as far as it asks: by kind, by equality, by
//! order. What cannot be followed, such as a product of two unknowns or a recursion past the round's
//! limit, becomes a new unknown. So the paths stand for every assignment, and perhaps for more.
//! If the condition fails on all, nothing meets it. At the end of any other path, values are tried.
//!
//! A recursion without end, as over the paths of a graph with cycles, is closed by induction: see
//! [`lemma`].

mod arithmetic;
mod domain;
mod lemma;
mod partial;
mod path;
#[cfg(test)]
mod tests;
mod witness;

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

pub use self::lemma::CallPattern;
use self::partial::Partial;
use self::path::{Path, PathEnd};
use super::{Machine, Stuck};
use crate::budget::{Meter, Stop};
use crate::lisp::{Object, Symbol};
use crate::logic::{Bindings, FunctionId, Term, World};

/// How far each round may divide unknowns before it stops following recursions.
const LIMITS: [u32; 9] = [3, 5, 7, 10, 14, 20, 32, 64, 256];

const STEPS_PER_UNIT: u64 = 3;

pub type GroundCall = (FunctionId, Vec<Object>);

pub struct Decider {
    world: Arc<World>,
    pub(super) machine: Machine,
    steps_left: u64,
    /// The calls that the last decision left to the machine.
    calls: IndexMap<GroundCall, Object, FxBuildHasher>,
    /// Whether all calls of each form give `nil`.
    lemmas: IndexMap<(FunctionId, Vec<CallPattern>), bool, FxBuildHasher>,
    open_lemmas: usize,
    /// The integers just below the ratios that an equation asked of one.
    floors: Vec<Object>,
}

/// What the paths of one round left open.
#[derive(Default)]
struct Gaps {
    /// Some assignments were not settled.
    has_any: bool,
    /// A higher limit would try more.
    felt_limit: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    Met(Vec<Object>),
    Never,
    Unsettled,
}

impl Decider {
    pub fn new(world: Arc<World>, meter: Meter) -> Decider {
        let machine = Machine::new(world.clone(), meter);
        let (calls, lemmas, floors) = Default::default();
        Decider { world, machine, steps_left: 0, calls, lemmas, open_lemmas: 0, floors }
    }

    /// Seeks values of `bound` at which `condition` holds; its other variables are `given`.
    /// More `steps` may turn `Unsettled` into an answer, but never one answer into another.
    pub fn decide(
        &mut self,
        bound: &[Symbol],
        condition: &Term,
        given: &[(Symbol, Object)],
        steps: u64,
    ) -> Result<Decision, Stop> {
        self.calls.clear();
        self.lemmas.clear();
        self.floors.clear();
        (self.steps_left, self.open_lemmas) = (steps, 0);
        let holds = |path: &mut Path, values: &[Partial]| {
            let known = given.iter().map(|(name, it)| (*name, Partial::Known(it.clone())));
            let mut scope: Bindings<_> =
                known.chain(bound.iter().copied().zip(values.iter().cloned())).collect();
            let value = path.evaluate(condition, &mut scope)?;
            path.truth(&value)
        };
        for limit in LIMITS {
            let mut gaps = Gaps::default();
            let found = Path::explore(self, limit, &mut gaps, |path| {
                let unknowns = bound.iter().map(|_| path.unknown(domain::ANY)).collect_vec();
                path.require(|path| holds(path, &unknowns))?;
                let values = path.witness(&unknowns)?;
                let known = values.iter().cloned().map(Partial::Known).collect_vec();
                path.require(|path| holds(path, &known))?;
                Ok(values)
            });
            match found {
                Ok(Some(values)) => return Ok(Decision::Met(values)),
                Ok(None) if !gaps.has_any => return Ok(Decision::Never),
                Ok(None) if gaps.felt_limit => {}
                Err(PathEnd::Stopped(stop)) => return Err(stop),
                _ => break,
            }
        }
        Ok(Decision::Unsettled)
    }

    /// The calls on whole objects that the last decision rests on.
    pub fn ground_calls(&self) -> impl Iterator<Item = &GroundCall> {
        self.calls.keys()
    }

    /// The forms of call that it showed to give `nil`, by one induction.
    pub fn lemmas(&self) -> impl Iterator<Item = &(FunctionId, Vec<CallPattern>)> {
        self.lemmas.iter().filter(|(_, holds)| **holds).map(|(call, _)| call)
    }

    /// Where to divide the integers, to see that an equation has no solution among them.
    pub fn floors(&self) -> impl Iterator<Item = &Object> {
        self.floors.iter().unique()
    }

    fn step(&mut self) -> Result<(), PathEnd> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or(PathEnd::OutOfSteps)?;
        let units = u64::from(self.steps_left.is_multiple_of(STEPS_PER_UNIT));
        self.machine.meter().spend(units).map_err(PathEnd::Stopped)
    }

    fn call(&mut self, id: FunctionId, arguments: Vec<Object>) -> Result<Object, PathEnd> {
        let call = (id, arguments);
        if let Some(known) = self.calls.get(&call) {
            return Ok(known.clone());
        }
        let value = self.machine.call(id, &call.1, self.steps_left);
        self.steps_left = self.machine.fuel_left();
        match value {
            Ok(value) => Ok(self.calls.entry(call).or_insert(value).clone()),
            Err(Stuck::Stopped(stop)) => Err(PathEnd::Stopped(stop)),
            // With more steps this path might give the first witness, so no later one may.
            Err(Stuck::OutOfFuel(_) | Stuck::Unsettled(_)) => Err(PathEnd::OutOfSteps),
            Err(_) => Err(PathEnd::NoValue),
        }
    }
}
