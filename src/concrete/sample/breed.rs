//! Breeds inputs that meet some of the hypotheses into ones that meet them all.
//!
//! A run stops at the first hypothesis that fails, so the other tactics never learn that an input
//! meets the later ones. Here each is tried by itself, and so is the conclusion's failure. Inputs
//! are kept by the set of these demands that they meet, and parents are crossed for their union.
//!
//! Each set keeps a few small inputs. A child takes a variable from each parent, or joins their
//! trees under a new constructor, or their lists end to end. The tactic ends at once where fewer
//! than [`LEAST_DEMANDS`] ever fail.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::atoms::pick;
use super::{InputNode, InputRunner, Sampler};
use crate::budget::Stop;
use crate::concrete::{ConcreteProblem, TestResult, TestSink};
use crate::eval::EntryPoint;
use crate::logic::Term;

/// A bit for each demand that an input meets.
type Profile = u64;

const MAX_INPUT_NODES: usize = 300;
const MAX_NICHES: usize = 2_000;
const NICHE_SIZE: usize = 8;

/// The samples that show which hypotheses the shapes do not already ensure.
const TRIAL_SAMPLES: usize = 100;

/// With fewer demands that can fail, the branches that a run takes tell as much.
const LEAST_DEMANDS: u32 = 3;

/// The inputs of each profile.
#[derive(Default)]
struct Population(IndexMap<Profile, Vec<Vec<InputNode>>, FxBuildHasher>);

impl Population {
    /// A niche leans to small inputs, but never closes to new ones.
    fn admit(&mut self, profile: Profile, input: &[InputNode], rng: &mut fastrand::Rng) {
        if input.len() > MAX_INPUT_NODES
            || self.0.len() >= MAX_NICHES && !self.0.contains_key(&profile)
        {
            return;
        }
        let niche = self.0.entry(profile).or_default();
        let rival = rng.usize(..NICHE_SIZE);
        match niche.get_mut(rival) {
            Some(old) if input.len() <= old.len() || rng.u8(..16) == 0 => *old = input.to_vec(),
            Some(_) => {}
            None => niche.push(input.to_vec()),
        }
    }

    /// The best of a few at adding to `met`.
    fn parent(&self, met: Profile, rng: &mut fastrand::Rng) -> Option<(Profile, &[InputNode])> {
        let count = self.0.len().max(1);
        let entrants = (0..rng.usize(1..=2 + count.ilog2() as usize)).map(|_| rng.usize(..count));
        let entrants = entrants.filter_map(|at| self.0.get_index(at));
        let (profile, niche) = entrants.max_by_key(|(profile, _)| (*profile | met).count_ones())?;
        Some((*profile, &niche[rng.usize(..niche.len())]))
    }
}

pub fn breed(problem: &ConcreteProblem, sink: &mut dyn TestSink) -> Result<(), Stop> {
    let conjecture = problem.conjecture;
    let failure = Term::negation(conjecture.conclusion.clone());
    let demands = [&failure].into_iter().chain(&conjecture.hypotheses).take(Profile::BITS as usize);
    let demands: Vec<_> = demands.collect();
    if demands.len() < LEAST_DEMANDS as usize || conjecture.variables.is_empty() {
        return Ok(());
    }
    let (mut runner, mut sampler) = (InputRunner::new(problem), Sampler::new(problem)?);
    let demands: Vec<EntryPoint> = demands.iter().map(|demand| runner.compile(demand)).collect();
    let all = Profile::MAX >> (Profile::BITS as usize - demands.len());
    let (mut population, mut input) = (Population::default(), Vec::new());
    let mut rng = fastrand::Rng::with_seed(problem.seed.rotate_left(32) ^ 1);
    sampler.atoms.rng = rng.fork();
    // The demands that have been seen to fail. After the trial, the others are taken to hold.
    let mut doubtful: Profile = 0;
    for round in 0.. {
        let is_trial = round < TRIAL_SAMPLES;
        if !sampler.is_fertile || !is_trial && doubtful.count_ones() < LEAST_DEMANDS {
            break;
        }
        sampler.restyle(pick(&mut rng, &[1, 1, 2, 4]), false);
        let first = population.parent(0, &mut rng).filter(|_| !is_trial && rng.u8(..8) > 0);
        match first.and_then(|(met, first)| Some((first, population.parent(met, &mut rng)?.1))) {
            None => sampler.sample(&mut input),
            Some((first, second)) => {
                first.clone_into(&mut input);
                if rng.bool() {
                    sampler.atoms.recall(input.iter().filter_map(|node| node.atom.as_ref()));
                }
                if rng.bool() || sampler.cross(&mut input, second).is_none() {
                    (0..pick(&mut rng, &[1, 1, 2]))
                        .for_each(|_| sampler.edit(&mut input, second, &[]));
                }
            }
        }
        let tried = if is_trial { all } else { doubtful };
        let mut unmet = unmet_by(&input, &demands, tried, &mut runner)?;
        // Once the hypotheses seem met, the whole conjecture decides.
        if unmet >> 1 == 0 && runner.test(&input, &mut (), sink)? == TestResult::FailsHypotheses {
            unmet = unmet_by(&input, &demands, all, &mut runner)?;
        }
        doubtful |= unmet;
        population.admit(all & !unmet, &input, &mut rng);
    }
    Ok(())
}

/// Those of the demands in `tried` that `input` does not meet.
fn unmet_by(
    input: &[InputNode],
    demands: &[EntryPoint],
    tried: Profile,
    runner: &mut InputRunner,
) -> Result<Profile, Stop> {
    runner.prepare(input)?;
    let mut unmet = 0;
    for (bit, demand) in demands.iter().enumerate().filter(|(bit, _)| tried >> bit & 1 == 1) {
        unmet |= Profile::from(!runner.meets(*demand)?) << bit;
    }
    Ok(unmet)
}
