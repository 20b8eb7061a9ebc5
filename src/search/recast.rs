//! Goals whose counterexamples lead to those of another.

use std::sync::Arc;

use itertools::Itertools;

use super::{Counterexample, Coverage, Findings, Goal};
use crate::budget::{Limits, Meter};
use crate::concrete::{TestResult, Tester};
use crate::eval::{Machine, Stuck};
use crate::lisp::Symbol;
use crate::logic::{Conjecture, Recast, RecastKind, Term};
use crate::shape::{Bounds, Scope, ShapeId, Shapes, types_by_use};

const USE_UNITS: u64 = 100_000;
const BUILDING_FUEL: u64 = 500_000_000;

/// The scope that is claimed where only the choice of functions was bounded.
const AMPLE_CONSES: usize = 100;
const AMPLE_BITWIDTH: u32 = 64;

/// What a tactic supposes about the inputs, beyond the hypotheses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guess {
    /// That they have the types which the code expects.
    Typed,
    /// That the state is one which steps reach.
    Reached,
}

#[derive(Debug)]
pub struct RecastGoal {
    pub goal: Arc<Goal>,
    pub recast: Arc<Recast>,
}

impl Goal {
    /// The goal that is searched in its place.
    pub fn replacement(&self) -> Option<RecastGoal> {
        Some(self.over(self.conjecture.hints.as_ref()?.replacement.clone()?))
    }

    pub(super) fn guessed(&self, guess: Guess) -> Option<RecastGoal> {
        let (hints, meter) =
            (self.conjecture.hints.as_ref()?, Meter::new(Limits::of_units(USE_UNITS)));
        let recast = match guess {
            Guess::Reached => return Some(self.over(hints.reached.clone()?)),
            Guess::Typed => {
                let types = [hints.guards.clone(), by_use(self, &hints.guards, &meter)].concat();
                (!types.is_empty()).then_some(())?;
                let kind = RecastKind::Typed { is_declared: !hints.guards.is_empty() };
                Recast { conjecture: assuming(&self.conjecture, types), values: Vec::new(), kind }
            }
        };
        Some(self.over(recast.into()))
    }

    /// A new variable is bounded only if all the old ones are.
    fn over(&self, recast: Arc<Recast>) -> RecastGoal {
        let most = self.target().and_then(|it| it.conses.into_iter().max());
        let bound = |name| match self.conjecture.variables.iter().position(|it| it == name) {
            Some(at) => self.bounds.conses[at],
            None => most,
        };
        let bounds = Bounds {
            conses: recast.conjecture.variables.iter().map(bound).collect(),
            ..self.bounds
        };
        RecastGoal {
            goal: Goal::new(recast.conjecture.clone(), bounds, self.seed).on(self.backend).into(),
            recast,
        }
    }
}

fn assuming(conjecture: &Conjecture, types: Vec<Term>) -> Conjecture {
    let stated = conjecture
        .stating([types, conjecture.hypotheses.clone()].concat(), conjecture.conclusion.clone());
    Conjecture { variables: conjecture.variables.clone(), ..stated }
}

/// For the variables that may hold anything somewhere, and that no guard types.
fn by_use(goal: &Goal, guards: &[Term], meter: &Meter) -> Vec<Term> {
    let shapes = goal.shapes(&Meter::unlimited());
    let is_loose = |(name, shape): &(&Symbol, &ShapeId)| {
        shapes.below([**shape]).contains(&Shapes::ANY)
            && !guards.iter().any(|it| it.free_variables().contains(name))
    };
    let loose = goal.conjecture.variables.iter().zip(&shapes.variables).filter(is_loose);
    match loose.map(|it| *it.0).collect_vec() {
        none if none.is_empty() => Vec::new(),
        names => types_by_use(&goal.conjecture, &names, meter),
    }
}

impl RecastGoal {
    /// The counterexample of `original` that `found` stands for, as the evaluator confirms it.
    pub(super) fn original(
        &self,
        found: &Counterexample,
        original: &Goal,
        meter: &Meter,
    ) -> Result<Counterexample, Stuck> {
        let (own, variables) = (&self.recast.conjecture, &original.conjecture.variables);
        let mut machine = Machine::new(own.world.clone(), meter.clone());
        let list = machine.evaluate(
            &self.recast.originals(variables),
            &own.variables,
            &found.values,
            BUILDING_FUEL,
        )?;
        let values = list.iter().cloned().collect_vec();
        match Tester::new(&original.conjecture, meter).test_on(&values, BUILDING_FUEL)? {
            TestResult::Refutes => Ok(Counterexample {
                values,
                forms: self.recast.constructions(&found.values),
                ..*found
            }),
            TestResult::Undecided(stuck) => Err(stuck),
            outcome => {
                unreachable!("a recast conjecture fails where the original gives {outcome:?}")
            }
        }
    }

    /// A stobj is easiest to read as a few writes to a new one. This is the goal of such inputs, unless
    /// `found` is one.
    pub(super) fn nearer_initial(&self, found: &Counterexample) -> Option<Goal> {
        let RecastKind::Sparse { initial, .. } = &self.recast.kind else { return None };
        let conjecture = assuming(&self.goal.conjecture, initial.clone());
        let outcome = Tester::new(&conjecture, &Meter::unlimited()).test_thoroughly(&found.values);
        (outcome == Ok(TestResult::FailsHypotheses)).then(|| {
            Goal::new(conjecture, self.goal.bounds.clone(), self.goal.seed).on(self.goal.backend)
        })
    }

    /// What the search of this goal says about the one that it replaces.
    pub(super) fn translate(
        &self,
        mut findings: Findings,
        original: &Goal,
        limits: &Limits,
    ) -> Findings {
        let meter = Meter::new(limits.only_cancel());
        for found in std::mem::take(&mut findings.counterexamples) {
            match self.original(&found, original, &meter) {
                Ok(found)
                    if findings.counterexamples.iter().any(|it| it.values == found.values) => {}
                Ok(found) => findings.counterexamples.push(found),
                Err(stuck) => {
                    findings.tally.record(TestResult::Undecided(stuck));
                    findings.coverage = None;
                }
            }
        }
        findings.is_drawn = matches!(self.recast.kind, RecastKind::Drawn(_));
        findings.coverage = findings.coverage.take().and_then(|it| match self.recast.kind {
            RecastKind::Sparse { is_exact: true, .. } => Some(it),
            RecastKind::Functions(_) => Some(self.over_functions(it, original)),
            _ => None,
        });
        findings
    }

    /// Only some functions were tried, so it is never complete. They count as no larger than the
    /// other values.
    fn over_functions(&self, covered: Coverage, original: &Goal) -> Coverage {
        let (variables, bounds) = (&original.conjecture.variables, &original.bounds);
        let own = |name| self.goal.conjecture.variables.iter().position(|it| it == name);
        let conses =
            variables.iter().zip(&bounds.conses).map(|(name, most)| match covered.complete {
                true => Some(most.unwrap_or(AMPLE_CONSES)),
                false => covered.scope.conses.get(own(name)?).copied(),
            });
        let conses = conses.collect_vec();
        let least = conses.iter().flatten().min().or(covered.scope.conses.first()).copied();
        let conses = conses.into_iter().map(|it| it.or(least).unwrap_or(0)).collect();
        let bitwidth = match covered.complete {
            true => bounds.bitwidth.unwrap_or(AMPLE_BITWIDTH),
            false => covered.scope.bitwidth,
        };
        Coverage { scope: Scope { conses, bitwidth }, complete: false, ..covered }
    }
}
