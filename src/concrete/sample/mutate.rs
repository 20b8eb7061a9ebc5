//! Keeps the inputs that did something new, and tests their mutants.
//!
//! A [`Probe`] watches each run, on a second copy of the evaluator's loop. An input is kept if it
//! took a branch a new number of times, or if an outermost call gave a new result. Extending inputs
//! with new results explores a protocol state by state.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::atoms::pick;
use super::fields::LEARNING_DELAY;
use super::{InputNode, InputRunner, Sampler};
use crate::budget::Stop;
use crate::concrete::{ConcreteProblem, TestResult, TestSink};
use crate::eval::{Heap, Probe};
use crate::lisp::Object;

const MAX_INPUT_NODES: usize = 1_000;

/// About 50 MB. A corpus that outgrows this starts again.
const MAX_CORPUS_NODES: usize = 2_000_000;

/// The mutants of one input in a row.
const LITTER: usize = 6;

struct Seed {
    input: Vec<InputNode>,
    /// Atoms that its run compared.
    hints: Vec<(Object, Object)>,
}

/// Inputs that were new in one respect.
#[derive(Default)]
struct SeedPool {
    seeds: Vec<Rc<Seed>>,
    /// Those from here on were never mutated.
    untried: usize,
    /// The units spent on mutants, which decides whose turn it is.
    spent: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Novelty {
    /// A branch taken a new number of times, on an input that did or did not meet the hypotheses.
    Edge { satisfying: bool },
    /// A new value from the call at this site.
    Result(u32),
}

#[derive(Default)]
struct Corpus {
    pools: IndexMap<Novelty, SeedPool, FxBuildHasher>,
    /// For each edge, and failing or satisfying, a bit for each bucket of counts seen.
    buckets: Vec<[u32; 2]>,
    results: FxHashSet<(u32, u64)>,
    nodes: usize,
}

impl Corpus {
    /// Keeps `input` if its run was new. Returns the units that finding out took.
    fn consider(
        &mut self,
        input: &[InputNode],
        satisfying: bool,
        probe: &Probe,
        heap: &Heap,
    ) -> u64 {
        let (mut novelties, mut work) =
            (smallvec::SmallVec::<[Novelty; 4]>::new(), probe.edges().len());
        for (edge, count) in probe.edges() {
            if edge >= self.buckets.len() {
                self.buckets.resize(edge + 1, [0; 2]);
            }
            let seen = &mut self.buckets[edge][usize::from(satisfying)];
            let bucket = 1 << if count < 8 { count } else { (5 + count.ilog2()).min(12) };
            if *seen & bucket == 0 && novelties.is_empty() {
                novelties.push(Novelty::Edge { satisfying });
            }
            *seen |= bucket;
        }
        for (site, hash, parts) in probe.results(heap).take(if satisfying { usize::MAX } else { 0 })
        {
            work += parts;
            // Where nearly every run gives a new value, novelty says nothing and costs much.
            let kept = self.pools.get(&Novelty::Result(site));
            let is_swamped = kept.is_some_and(|pool| pool.seeds.len() - pool.untried > 2_000);
            if !is_swamped && self.results.insert((site, hash)) {
                novelties.push(Novelty::Result(site));
            }
        }
        if !novelties.is_empty() {
            let atoms = probe.comparisons().filter(|(a, b)| !a.is_cons() && !b.is_cons());
            let hints: Vec<_> = atoms.map(|(a, b)| (heap.atom(a), heap.atom(b))).collect();
            let size = input.len() + 2 * hints.len() + 4 * novelties.len() + 4;
            (self.nodes, work) = (self.nodes + size, work + 2 * size);
            let seed = Rc::new(Seed { input: input.to_vec(), hints });
            let spent = self.pools.values().map(|pool| pool.spent).min().unwrap_or(0);
            for novelty in novelties {
                let pool =
                    self.pools.entry(novelty).or_insert(SeedPool { spent, ..SeedPool::default() });
                pool.seeds.push(seed.clone());
            }
        }
        1 + work as u64 / 16
    }
}

pub fn mutate(problem: &ConcreteProblem, sink: &mut dyn TestSink) -> Result<(), Stop> {
    let (mut runner, mut sampler) = (InputRunner::new(problem), Sampler::new(problem)?);
    let (mut corpus, mut probe, mut input) = (Corpus::default(), Probe::default(), Vec::new());
    let mut rng = fastrand::Rng::with_seed(!problem.seed);
    sampler.atoms.rng = rng.fork();
    let mut learning = Some(problem.meter.spent() + LEARNING_DELAY);
    while sampler.is_fertile && !problem.conjecture.variables.is_empty() {
        if learning.take_if(|start| problem.meter.spent() > *start).is_some() {
            sampler.learn_fields(problem, &mut runner)?;
        }
        if corpus.nodes > MAX_CORPUS_NODES {
            corpus = Corpus::default();
        }
        let before = problem.meter.spent();
        let turn = corpus.pools.iter_mut().min_by_key(|(_, pool)| pool.spent);
        let parents = turn.filter(|_| rng.u8(..16) > 0).map(|(novelty, pool)| {
            let count = pool.seeds.len();
            let at = match rng.u8(..4) {
                0..3 if pool.untried < count => pool.untried,
                0 | 1 => rng.usize(count - count.div_ceil(8)..count),
                _ => rng.usize(..count),
            };
            pool.untried += usize::from(at == pool.untried);
            (*novelty, pool.seeds[at].clone(), pick(&mut rng, &pool.seeds))
        });
        for _ in 0..LITTER {
            sampler.restyle(pick(&mut rng, &[1, 2, 4, 8]), rng.u8(..32) == 0);
            match &parents {
                None => sampler.sample(&mut input),
                Some((novelty, seed, donor)) => {
                    input.clone_from(&seed.input);
                    if rng.bool() {
                        sampler.atoms.recall(input.iter().filter_map(|node| node.atom.as_ref()));
                    }
                    let extends = matches!(novelty, Novelty::Result(_)) && rng.u8(..4) > 0;
                    if !extends || sampler.extend(&mut input).is_none() {
                        for _ in 0..pick(&mut rng, &[1, 1, 1, 2, 2, 4]) {
                            sampler.edit(&mut input, &donor.input, &seed.hints);
                        }
                    }
                }
            }
            probe.clear();
            let start = problem.meter.spent();
            let outcome = runner.test(&input, &mut probe, sink)?;
            // Watching slows the run by about a third.
            problem.meter.spend(4 + (problem.meter.spent() - start) / 3)?;
            if matches!(outcome, TestResult::Holds | TestResult::FailsHypotheses)
                && input.len() <= MAX_INPUT_NODES
            {
                let satisfying = outcome == TestResult::Holds;
                problem.meter.spend(corpus.consider(
                    &input,
                    satisfying,
                    &probe,
                    &runner.machine.heap,
                ))?;
            }
        }
        let sites = corpus.pools.len().saturating_sub(1).max(1) as u64;
        if let Some((novelty, ..)) = parents {
            // Results share about as much time as edges have, and failing inputs get least.
            let price = match novelty {
                Novelty::Edge { satisfying: true } => 1,
                Novelty::Edge { satisfying: false } => 4,
                Novelty::Result(_) => sites.div_ceil(2),
            };
            corpus.pools[&novelty].spent += price * (problem.meter.spent() - before);
        }
    }
    Ok(())
}
