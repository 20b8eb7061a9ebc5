//! A conjecture, with all that tactics need to know about it.

use std::sync::OnceLock;

use super::recast::{Guess, RecastGoal};
use crate::budget::Meter;
use crate::circuit::{Backend, Circuit};
use crate::lisp::{Object, number};
use crate::logic::Conjecture;
use crate::shape::{Alphabet, Bounds, Scope, Shapes};

/// The narrowest width chosen for the user: it holds -8 to 7.
const MIN_CHOSEN_BITWIDTH: u32 = 4;

/// One tactic's share of memory for gates and clauses.
const CIRCUIT_BYTES: usize = 200 << 20;

/// The ladder of scopes ends here, at 64 bits, or with the target.
const LAST_STEP: usize = 125;

/// A variable that needs so many conses to meet the hypotheses at all has them in every scope.
const FORCED_CONSES: std::ops::RangeInclusive<usize> = 5..=2_000;

/// About as many tactics share the cost of the shapes.
const SHAPE_PAYERS: u64 = 8;

#[derive(Debug)]
pub struct Goal {
    pub conjecture: Conjecture,
    pub alphabet: Alphabet,
    pub bounds: Bounds,
    pub seed: u64,
    pub backend: Backend,
    shapes: OnceLock<(Shapes, u64)>,
    pub(super) is_on_words: OnceLock<bool>,
    trusting: OnceLock<Option<Box<Goal>>>,
    guesses: [OnceLock<Option<RecastGoal>>; 2],
}

impl Goal {
    pub fn new(conjecture: Conjecture, bounds: Bounds, seed: u64) -> Goal {
        Goal {
            alphabet: Alphabet::of(&conjecture),
            conjecture,
            bounds,
            seed,
            backend: Backend::default(),
            shapes: OnceLock::new(),
            is_on_words: OnceLock::new(),
            trusting: OnceLock::new(),
            guesses: Default::default(),
        }
    }

    pub fn on(self, backend: Backend) -> Goal {
        Goal { backend, ..self }
    }

    /// Derived once. Every caller pays a part of that, so units do not depend on who came first.
    pub fn shapes(&self, meter: &Meter) -> &Shapes {
        let (shapes, cost) = self.shapes.get_or_init(|| {
            let own = Meter::unlimited();
            (Shapes::of(&self.conjecture, &own), own.spent())
        });
        // A stop shows at the caller's next charge.
        _ = meter.spend(cost / SHAPE_PAYERS);
        shapes
    }

    /// The goal without the tests of contracts, if it has any.
    pub(super) fn trusting(&self) -> Option<&Goal> {
        let goal =
            |conjecture| Goal::new(conjecture, self.bounds.clone(), self.seed).on(self.backend);
        let derive = || self.conjecture.trusting_contracts().map(goal).map(Box::new);
        self.trusting.get_or_init(derive).as_deref()
    }

    /// `None` if there is nothing of that kind to guess.
    pub(super) fn guess(&self, guess: Guess) -> Option<&RecastGoal> {
        self.guesses[guess as usize].get_or_init(|| self.guessed(guess)).as_ref()
    }

    pub fn circuit(&self, meter: &Meter, attempt: u64) -> Circuit {
        Circuit::on(self.backend, meter, self.seed ^ attempt << 48, CIRCUIT_BYTES)
    }

    /// The user's width, else one that holds the conjecture's integers and their neighbours.
    pub fn bitwidth(&self) -> u32 {
        self.bounds.bitwidth.unwrap_or_else(|| {
            let integers = self.alphabet.mentioned.iter().filter_map(Object::as_integer);
            let widths = integers.map(|n| number::integer_length(&n) as u32 + 2);
            widths.fold(MIN_CHOSEN_BITWIDTH, u32::max)
        })
    }

    /// The scope whose coverage ends the search, if the user bounded every variable.
    pub fn target(&self) -> Option<Scope> {
        let conses = self.bounds.conses.iter().copied().collect::<Option<_>>()?;
        Some(Scope { conses, bitwidth: self.bitwidth() })
    }

    /// The scope of this size, cut down to the bounds and the target.
    pub fn scope(&self, conses: usize, bitwidth: u32) -> Scope {
        let widest = self.target().map_or(bitwidth, |target| target.bitwidth);
        self.bounds.clamp(conses, bitwidth.min(widest))
    }

    /// Ever larger scopes to cover, up to the target if there is one.
    pub fn ladder(&self) -> impl Iterator<Item = Scope> {
        let shapes = self.shapes(&Meter::unlimited());
        let rung = |step: usize| {
            let mut scope = self.scope(step, step.min(2 + step / 2).clamp(1, 64) as u32);
            for ((conses, id), most) in
                scope.conses.iter_mut().zip(&shapes.variables).zip(&self.bounds.conses)
            {
                let forced = Some(shapes[*id].min_conses).filter(|it| FORCED_CONSES.contains(it));
                *conses = (step + forced.unwrap_or(0)).min(most.unwrap_or(usize::MAX));
            }
            scope
        };
        let target = self.target();
        let steps = std::iter::successors(Some(0), |step| {
            Some(step + 1 + step / 6).filter(|s| *s <= LAST_STEP)
        });
        let rungs = steps.map(rung).take_while(move |scope| Some(scope) != target.as_ref());
        itertools::Itertools::dedup(rungs).chain(self.target())
    }
}
