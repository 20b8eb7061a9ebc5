//! The tactics that draw inputs from the hypotheses' relational model.

use super::output::TacticOutput;
use super::{Coverage, Goal};
use crate::budget::{Meter, Stop};
use crate::concrete::TestResult;
use crate::constree::HeapInstances;
use crate::shape::Scope;

const MAX_SAMPLED_CONSES: usize = 256;

/// Later instances of one scope look alike, so a new seed does better than going on.
const DIVERSE_INSTANCES: usize = 256;

/// What one scope may cost on the first visit; it doubles with each.
const FIRST_VISIT_UNITS: u64 = 100_000;

/// Takes a few diverse instances from each of many scopes, and more on each later visit.
pub fn sample(goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
    let mut exhausted: Vec<Scope> = Vec::new();
    for visit in 0u32.. {
        // Scopes grow by one step a visit, but at once while no input meets the hypotheses.
        let (mut conses, mut steps_left, mut sampled) = (1, visit + 2, false);
        while steps_left > 0 && conses <= MAX_SAMPLED_CONSES {
            let (mut met_hypotheses, mut is_too_hard) = (false, false);
            for bitwidth in [3, goal.bitwidth() + 2 * visit.min(32)] {
                let scope = goal.scope(conses, bitwidth);
                if exhausted.iter().any(|done| done.includes(&scope)) {
                    continue;
                }
                sampled = true;
                let seed = goal.seed.wrapping_add(u64::from(visit) + 1);
                let portion = output.meter.portion(FIRST_VISIT_UNITS << visit.min(20));
                let drawn = instances_in(goal, &scope, seed, &portion).and_then(|mut instances| {
                    for _ in 0..(32 << visit.min(8)).min(DIVERSE_INSTANCES) {
                        let Some(values) = instances.next()? else { return Ok(true) };
                        met_hypotheses |= output.propose(&values)? != TestResult::FailsHypotheses;
                    }
                    Ok(false)
                });
                match drawn {
                    Ok(true) => exhausted.push(scope),
                    Ok(false) => {}
                    Err(Stop::Units | Stop::Memory) => is_too_hard = true,
                    Err(stop) => return Err(stop),
                }
                output.meter.spend(1)?;
            }
            if is_too_hard {
                break;
            }
            steps_left -= u32::from(met_hypotheses);
            conses *= 2;
        }
        if !sampled && visit > 32 {
            break;
        }
    }
    Ok(())
}

/// Covers ever larger scopes by testing all of their instances.
pub fn exhaust(goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
    for scope in goal.ladder() {
        let mut instances = instances_in(goal, &scope, goal.seed, &output.meter)?;
        let mut vacuous = true;
        while let Some(values) = instances.next()? {
            match output.propose_thoroughly(&values)? {
                // Every larger scope holds this input too.
                TestResult::Undecided(_) => return Ok(()),
                outcome => vacuous &= outcome == TestResult::FailsHypotheses,
            }
        }
        output.covered(Coverage { complete: scope.conses.is_empty(), scope, vacuous });
    }
    Ok(())
}

pub fn instances_in(
    goal: &Goal,
    scope: &Scope,
    seed: u64,
    meter: &Meter,
) -> Result<HeapInstances, Stop> {
    HeapInstances::new(
        &goal.conjecture,
        &goal.alphabet,
        &goal.bounds,
        scope,
        seed,
        goal.backend,
        meter,
    )
}
