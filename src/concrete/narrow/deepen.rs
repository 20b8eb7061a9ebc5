//! Narrowing by iterative deepening. Of the choices at a hole the plainest is free, so a budget
//! counts how far an input departs from the plainest one.
//!
//! The conses and tags that a shape forces are free too.

use super::{Domain, HoleChoice, MAX_CONSES, Strategy, cost_of_rank, finder, integer_choice};
use crate::budget::Stop;
use crate::concrete::{ConcreteProblem, TestResult, TestSink};

const FUEL_PER_BUDGET: u64 = 2_000;

/// Larger integers are left to sampling.
const MAX_INTEGER_COST: u32 = 12;

struct Weights {
    /// What an atom's cost is multiplied by. A cons costs 1.
    atoms: u32,
    forgiveness: usize,
    /// Its part of the time.
    share: u64,
    budget: u32,
    spent: u64,
    /// Whether a larger budget would try more.
    wants_more: bool,
}

impl Strategy for Weights {
    fn integers(
        &mut self,
        domain: &Domain,
        budget: u32,
        choices: &mut Vec<(HoleChoice, u32)>,
    ) -> bool {
        // One more than can be afforded tells the narrower that the budget mattered.
        let count = 1 + self.forgiveness + (1 << (budget / self.atoms).min(MAX_INTEGER_COST));
        let ranked = domain.integers.outwards().take(count).enumerate();
        choices.extend(ranked.map(|(rank, n)| (integer_choice(domain, n), cost_of_rank(rank))));
        domain.integers.len() <= count as i128
    }

    fn arrange(&mut self, _: &Domain, choices: &mut [(HoleChoice, u32)]) {
        for (choice, cost) in choices {
            *cost *= if matches!(choice, HoleChoice::Cons(..)) { 1 } else { self.atoms };
        }
    }

    fn forgiveness(&self) -> usize {
        self.forgiveness
    }

    fn proceed(&mut self, _: TestResult) -> bool {
        true
    }
}

/// Shares its time between odd atoms in small structures, plain atoms in large ones, and atoms that
/// keep the run going, as the valid steps of a protocol do.
pub fn deepen(problem: &ConcreteProblem, sink: &mut dyn TestSink) -> Result<(), Stop> {
    let (mut narrower, entry) = finder(problem)?;
    let conses = problem.most_conses(MAX_CONSES);
    let mut all = [(1, 0, 1), (4, 0, 1), (1, 8, 2)].map(|(atoms, forgiveness, share)| Weights {
        atoms,
        forgiveness,
        share,
        budget: 0,
        spent: 0,
        wants_more: true,
    });
    while let Some(weights) =
        all.iter_mut().filter(|w| w.wants_more).min_by_key(|w| w.spent / w.share)
    {
        let (before, unaffordable) = (problem.meter.spent(), narrower.unaffordable);
        weights.budget += 1;
        let fuel = FUEL_PER_BUDGET * u64::from(weights.budget);
        narrower.search((entry, fuel), &conses, weights.budget, weights, sink)?;
        weights.spent += problem.meter.spent() - before;
        weights.wants_more = narrower.unaffordable > unaffordable;
    }
    Ok(())
}
