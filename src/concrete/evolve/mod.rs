//! Grows large valid inputs from small ones, a step at a time.
//!
//! Few random inputs meet hypotheses such as "well typed" or "balanced", but many mutants of one that
//! does. So the smallest input with each [trait](traits) is kept, and [edited](edit). Inputs stay on
//! the machine's heap and share their parts, so a mutant costs only the way down to its edit.
//!
//! The weights and odds in this module come from regressing the cost of finding on random settings.

mod corpus;
mod edit;
mod grammar;
mod numbering;
mod sites;
mod sprout;
mod traits;

use fastrand::Rng;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub use self::corpus::Taste;
use self::corpus::{Candidate, Corpus};
use self::edit::Editor;
use self::grammar::Grammar;
use self::sites::{Sites, Spares};
use self::traits::{Watcher, mix};
use super::equated::EquatedVariables;
use super::order::lazy_verdict;
use super::tester::FuelAllowance;
use super::{ConcreteProblem, TestResult, TestSink};
use crate::budget::Stop;
use crate::eval::{EntryPoint, Heap, HeapMark, Machine, MachineValue};

/// Beyond those that the shapes force.
const MAX_CONSES: usize = 200;
const MAX_FORCED_CONSES: usize = 400;

/// About 32 MB. A corpus that outgrows this starts again.
const MAX_CELLS: usize = 2 << 20;

/// The mutants of one input in a row.
const LITTER: usize = 32;

/// Inputs that are remembered, so as not to be tested again.
const MAX_SEEN: usize = 100_000;

/// Hypotheses are sparse if they reject most of so many inputs of so many constructors.
const PROBES: usize = 32;
const PROBE_SIZE: usize = 8;

pub fn evolve(
    problem: &ConcreteProblem,
    taste: Taste,
    sink: &mut dyn TestSink,
) -> Result<(), Stop> {
    let (shapes, variables) = (problem.shapes, &problem.conjecture.variables);
    let forced = shapes.variables.iter().map(|id| shapes[*id].min_conses);
    let forced = forced.fold(0, usize::saturating_add);
    if forced > MAX_FORCED_CONSES {
        return Ok(());
    }
    let mut machine = problem.machine();
    let verdict = machine.compile(&lazy_verdict(problem)?, variables);
    let equated = EquatedVariables::compile(problem, &mut machine);
    let grammar = Grammar::new(problem, &mut machine.heap);
    problem.meter.spend(4 * shapes.len() as u64)?;
    let empty = machine.heap.mark();
    let mut breeder = Breeder {
        problem,
        grammar: &grammar,
        watcher: Watcher::new(&machine, &problem.conjecture.world, grammar.names),
        corpus: Corpus::new(taste),
        kept: empty,
        machine,
        verdict,
        equated,
        most_conses: forced + MAX_CONSES,
        allowance: FuelAllowance::default(),
        rng: Rng::with_seed(mix(problem.seed, taste as u64)),
        sites: Sites::default(),
        spares: Spares::default(),
        seen: FxHashSet::default(),
    };
    if taste == Taste::Large && !breeder.has_sparse_hypotheses(sink)? {
        return Ok(());
    }
    while !breeder.corpus.is_spent() {
        if breeder.machine.heap.cells() > MAX_CELLS {
            (breeder.corpus, breeder.spares) = (Corpus::new(taste), Spares::default());
            breeder.kept = empty;
        }
        breeder.litter(sink)?;
    }
    Ok(())
}

struct Breeder<'a> {
    problem: &'a ConcreteProblem<'a>,
    grammar: &'a Grammar<'a>,
    machine: Machine,
    verdict: EntryPoint,
    equated: EquatedVariables,
    watcher: Watcher,
    corpus: Corpus,
    /// The heap that the corpus needs.
    kept: HeapMark,
    most_conses: usize,
    allowance: FuelAllowance,
    rng: Rng,
    /// Of the input whose mutants are being tested.
    sites: Sites,
    spares: Spares,
    seen: FxHashSet<u64>,
}

type Values = SmallVec<[MachineValue; 8]>;

impl Breeder<'_> {
    fn editor(&mut self) -> Editor<'_> {
        let Breeder { grammar, sites, spares, machine, rng, .. } = self;
        Editor::new(grammar, sites, spares, &mut machine.heap, rng)
    }

    fn has_sparse_hypotheses(&mut self, sink: &mut dyn TestSink) -> Result<bool, Stop> {
        let mut rejected = 0;
        for _ in 0..PROBES {
            let input = self.editor().sprout_input(PROBE_SIZE, false);
            rejected += usize::from(self.test(&input, sink)? == Some(TestResult::FailsHypotheses));
        }
        Ok(4 * rejected > 3 * PROBES)
    }

    /// Some litters drift: they go on from a mutant that has the trait for which its parent was chosen.
    fn litter(&mut self, sink: &mut dyn TestSink) -> Result<(), Stop> {
        self.machine.heap.release(self.kept);
        let chosen = self.corpus.choose().filter(|_| self.rng.u8(..64) > 0);
        let (as_twins, drifts) = (self.rng.u8(..8) > 0, self.rng.u8(..5) < 2);
        let mut parent = chosen.as_deref().map(Values::from).unwrap_or_default();
        self.read(&parent, as_twins)?;
        self.spares.learn(&self.sites, self.grammar, &mut self.rng);
        for _ in 0..LITTER {
            let (before, size) = (self.machine.heap.mark(), self.rng.usize(..6));
            let input = match self.sites.all.is_empty() {
                true => self.editor().sprout_input(size, as_twins),
                false => self.editor().mutant(&parent),
            };
            let made = self.machine.heap.mark();
            let is_valid = self.test(&input, sink)? == Some(TestResult::Holds);
            if is_valid && drifts && self.corpus.has_chosen_trait() && self.rng.bool() {
                self.read(&input, as_twins)?;
                parent = input;
                self.machine.heap.release(made);
            } else {
                self.machine.heap.release(if self.kept == made { made } else { before });
            }
        }
        Ok(())
    }

    fn read(&mut self, input: &[MachineValue], as_twins: bool) -> Result<(), Stop> {
        self.sites.read(input, as_twins, self.grammar, &self.machine.heap);
        self.problem.meter.spend(self.sites.conses as u64 / 4)
    }

    /// Requires that `input` is the last thing made. `None` if it is too large, or was tested before.
    fn test(
        &mut self,
        input: &[MachineValue],
        sink: &mut dyn TestSink,
    ) -> Result<Option<TestResult>, Stop> {
        let (mut size, mut hash, made) = (0, 1, self.machine.heap.mark());
        for value in input {
            measure(*value, &self.machine.heap, (&mut size, self.most_conses), &mut hash);
        }
        self.problem.meter.spend(3 + (size + input.len()) as u64 / 16)?;
        self.corpus.begin_run();
        if self.seen.len() == MAX_SEEN {
            self.seen.clear();
        }
        if size > self.most_conses || !self.seen.insert(hash) {
            return Ok(None);
        }
        let outcome = self.run(input, sink)?;
        let (mut candidate, calls) = (Candidate::new(input, size), self.watcher.calls() as u64);
        let note = |family, hash| self.corpus.note(family, hash, &mut candidate);
        match outcome {
            TestResult::Holds => self.watcher.traits(&self.machine.heap, note),
            TestResult::FailsHypotheses => self.watcher.failing_traits(note),
            _ => {}
        }
        if candidate.is_kept() {
            self.kept = made;
        }
        self.problem.meter.spend(if outcome == TestResult::Holds { calls } else { calls / 4 })?;
        Ok(Some(outcome))
    }

    fn run(&mut self, input: &[MachineValue], sink: &mut dyn TestSink) -> Result<TestResult, Stop> {
        let (machine, mut values, fuel) =
            (&mut self.machine, Values::from(input), self.allowance.fuel());
        self.equated.compute(machine, &mut values, fuel)?;
        self.watcher.begin(&machine.heap);
        machine.start(self.verdict, &values, fuel);
        let outcome = TestResult::of(machine.resume_watched(&mut self.watcher))?;
        self.allowance.note(outcome, machine);
        match outcome {
            TestResult::Refutes => _ = self.problem.report(&values, &machine.heap, sink)?,
            _ => sink.count(outcome),
        }
        Ok(outcome)
    }
}

/// Adds its conses to `size`, until that is past `most`.
fn measure(
    mut value: MachineValue,
    heap: &Heap,
    (size, most): (&mut usize, usize),
    hash: &mut u64,
) {
    while let Some([car, cdr]) = heap.parts(value).filter(|_| *size <= most) {
        (*size, *hash) = (*size + 1, mix(*hash, 4));
        measure(car, heap, (size, most), hash);
        value = cdr;
    }
    *hash = mix(*hash, value.bits());
}
