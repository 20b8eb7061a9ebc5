//! Gathers what tactics report into the result of a search.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::output::Event;
use super::recast::RecastGoal;
use super::worker::Slice;
use super::{Coverage, Engine, Goal, ModelScope, Options, Tactic, concrete, symbolic};
use crate::budget::{Limits, Meter, Stop};
use crate::concrete::{Size, Tally, TestResult, Tester, shrink};
use crate::eval::{FUEL_PER_UNIT, Stuck, surcharge};
use crate::lisp::{Object, Symbol};
use crate::logic::RecastKind;

const SHRINKING_UNITS: u64 = 500_000;

/// The parts of that for seeking a counterexample with fewer conses.
const NARROWING_UNITS: u64 = 150_000;
const SOLVER_UNITS: u64 = 150_000;

/// Enumeration by size would have met a smaller counterexample before one of this many conses.
const SURELY_SMALLEST: usize = 2;

/// Shrinking may overrun the deadline by this much, so that a late find is still readable.
const SHRINKING_GRACE: Duration = Duration::from_millis(20);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// One for each variable of the conjecture.
    pub values: Vec<Object>,
    pub engine: Engine,
    /// For some variables, a form that says more than the value.
    pub forms: Vec<(Symbol, Object)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    pub counterexamples: Vec<Counterexample>,
    /// The best claim of any tactic.
    pub coverage: Option<Coverage>,
    /// If open functions had more readings than one.
    pub models: Option<ModelScope>,
    pub tally: Tally,
    /// Why an input had no value, where that kept a tactic from going through a scope.
    pub obstacle: Option<Stuck>,
    pub units: u64,
    /// The part of `units` that went on shrinking.
    pub shrinking: u64,
    /// The limit that ended the search, if one did.
    pub stop: Option<Stop>,
    /// A tactic that ended in a panic, as one does whose proof is rejected.
    pub failed: Option<Tactic>,
    /// Inputs came from a user's terms or Alloy predicates, so nothing could be covered.
    pub is_drawn: bool,
    /// Counterexamples as they were before shrinking. They make up the number if it falls short.
    pub unshrunk: Vec<Counterexample>,
}

impl Counterexample {
    pub fn new(values: Vec<Object>, engine: Engine) -> Counterexample {
        Counterexample { values, engine, forms: Vec::new() }
    }
}

impl Findings {
    /// Requires values that refute the goal, within its bounds.
    pub fn shrunk(values: Vec<Object>, engine: Engine, goal: &Goal, options: &Options) -> Findings {
        let mut findings = Findings::default();
        findings.shrink_and_add(values, (engine, false), goal, options);
        findings.conclude(options)
    }

    /// Whether more searching could add nothing that was asked for.
    pub(super) fn are_final(&self, goal: &Goal, options: &Options) -> bool {
        self.counterexamples.len() >= options.count
            || self.stop.is_some()
            || self.cover_target(goal)
    }

    /// Whether it covered the target, and did not have to choose a reading of some function.
    pub fn prove_target(&self, goal: &Goal) -> bool {
        self.cover_target(goal) && goal.conjecture.interpretations.is_empty()
    }

    /// Whether it covered the scope that ends the search, or all inputs.
    fn cover_target(&self, goal: &Goal) -> bool {
        self.coverage.as_ref().is_some_and(|coverage| {
            coverage.complete
                || goal.target().is_some_and(|target| coverage.scope.includes(&target))
        })
    }

    /// Whether the search covered all that `--scope` asked for.
    pub fn cover_bounds(&self, goal: &Goal) -> bool {
        match goal.target() {
            Some(_) => self.cover_target(goal),
            None => self.coverage.as_ref().is_some_and(|coverage| coverage.reaches(&goal.bounds)),
        }
    }

    /// Takes in a slice that began when its tactic had spent `before`. Events past the resource
    /// limit are ignored, as is the work after the one that settles the search.
    pub(super) fn absorb(&mut self, slice: Slice, before: u64, goal: &Goal, options: &Options) {
        let (limit, mut counted) = (options.limits.units.unwrap_or(u64::MAX), before);
        // A large sample that was cut off says nothing about small inputs.
        let is_cut_off = matches!(
            slice.log.tally.stuck,
            Some(Stuck::OutOfFuel(_) | Stuck::TooLarge | Stuck::Unsettled(_))
        );
        let covers = slice.tactic.is_systematic() && slice.tactic != Tactic::OPENING;
        let obstacle = slice.log.tally.stuck.filter(|_| covers || !is_cut_off);
        self.obstacle = self.obstacle.or(obstacle);
        self.tally.absorb(slice.log.tally);
        self.failed = self.failed.or(slice.has_failed.then_some(slice.tactic));
        for (spent, event) in slice.log.events {
            if self.units + (spent - counted) > limit {
                break;
            }
            self.units += spent - counted;
            counted = spent;
            match event {
                Event::Refuted(values) if let Some(recast) = slice.tactic.recast(goal) => {
                    self.add_guessed(values, slice.tactic, recast, goal, options)
                }
                Event::Refuted(values) => self.add(values, slice.tactic, goal, options),
                Event::Covered(new) if self.coverage.as_ref().is_none_or(|old| new.beats(old)) => {
                    self.coverage = Some(new);
                }
                Event::Covered(_) => {}
            }
            if self.are_final(goal, options) {
                return;
            }
        }
        self.units += slice.spent - counted;
        if self.units >= limit {
            (self.units, self.stop) = (limit, Some(Stop::Units));
        }
    }

    /// Ends the search.
    pub(super) fn conclude(mut self, options: &Options) -> Findings {
        for spare in std::mem::take(&mut self.unshrunk) {
            if self.counterexamples.len() < options.count && !self.has(&spare.values) {
                self.counterexamples.push(spare);
            }
        }
        self
    }

    fn has(&self, values: &[Object]) -> bool {
        self.counterexamples.iter().any(|known| known.values == values)
    }

    fn add_guessed(
        &mut self,
        values: Vec<Object>,
        tactic: Tactic,
        guessed: &RecastGoal,
        goal: &Goal,
        options: &Options,
    ) {
        let mut own = Findings::default();
        own.add(values, tactic, &guessed.goal, options);
        (self.units, self.shrinking) = (self.units + own.units, self.shrinking + own.shrinking);
        let meter = Meter::new(options.limits.only_cancel());
        match own.counterexamples.first().and_then(|it| guessed.original(it, goal, &meter).ok()) {
            // Nobody asked for those types, so a smaller input without them is better.
            Some(found)
                if matches!(guessed.recast.kind, RecastKind::Typed { is_declared: false }) =>
            {
                self.add(found.values, tactic, goal, options)
            }
            Some(found) if !self.has(&found.values) && goal.bounds.admit(&found.values) => {
                self.counterexamples.push(found)
            }
            _ => {}
        }
    }

    fn add(&mut self, values: Vec<Object>, tactic: Tactic, goal: &Goal, options: &Options) {
        self.shrink_and_add(values, (tactic.engine(), tactic == Tactic::OPENING), goal, options)
    }

    fn shrink_and_add(
        &mut self,
        values: Vec<Object>,
        (engine, came_by_size): (Engine, bool),
        goal: &Goal,
        options: &Options,
    ) {
        if self.has(&values) || !goal.bounds.admit(&values) {
            return;
        }
        let units = options
            .limits
            .units
            .map_or(SHRINKING_UNITS, |all| (all / 4).clamp(20_000, SHRINKING_UNITS));
        let deadline = options.limits.deadline.map(|end| end.max(Instant::now()) + SHRINKING_GRACE);
        let meter = Meter::new(Limits { units: Some(units), deadline, ..options.limits.clone() });
        let mut tester = Tester::new(&goal.conjecture, &meter);
        // A smaller input that takes much more fuel than this one is most likely diverging.
        _ = tester.test_thoroughly(&values);
        let fuel = (4 * meter.spent() + 200) * FUEL_PER_UNIT;
        let fresh = goal.alphabet.fresh_symbols().take(3).collect_vec();
        self.unshrunk.push(Counterexample::new(values.clone(), engine));
        let mut fails = |values: &[Object]| {
            meter.spend(1 + values.iter().map(Object::conses).sum::<usize>() as u64 / 4)?;
            meter.spend(surcharge::for_computing(values.iter().flat_map(Object::leaves)) / 16)?;
            let is_new = goal.bounds.admit(values) && !self.has(values);
            Ok(is_new && tester.test_on(values, fuel)? == TestResult::Refutes)
        };
        let mut values = shrink(values, &fresh, &goal.alphabet.mentioned, &mut fails);
        // Greedy edits can end far from the smallest, which narrowing or the solver may still reach.
        let (narrowing, solving) = (meter.portion(NARROWING_UNITS), meter.portion(SOLVER_UNITS));
        let uses = |engine| [engine, Engine::Auto].contains(&options.engine);
        let smaller = |values: &[Object]| {
            let narrowed =
                uses(Engine::Concrete).then(|| concrete::smaller(goal, values, &narrowing));
            let solve = || {
                uses(Engine::Symbolic).then(|| symbolic::smaller(goal, values, &solving))?.ok()?
            };
            narrowed.flatten().or_else(solve)
        };
        while (!came_by_size || Size::of(&values).conses > SURELY_SMALLEST)
            && let Some(fewer) = smaller(&values)
            && fails(&fewer) == Ok(true)
        {
            values = shrink(fewer, &fresh, &goal.alphabet.mentioned, &mut fails);
        }
        self.units += meter.spent();
        self.shrinking += meter.spent();
        self.counterexamples.push(Counterexample::new(values, engine));
    }
}
