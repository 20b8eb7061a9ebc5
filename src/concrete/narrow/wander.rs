//! Random narrowing with bounded backtracking, which generates inputs through sparse hypotheses.

use super::{Domain, HoleChoice, MAX_CONSES, Narrower, Strategy, finder, integer_choice};
use crate::budget::Stop;
use crate::concrete::{ConcreteProblem, TestResult, TestSink};
use crate::eval::EntryPoint;

const FUEL: u64 = 20_000;

/// The tastes of one descent.
struct Whim {
    rng: fastrand::Rng,
    /// Conses are preferred, with this chance, down to `depth` and until `conses` were chosen.
    cons_chance: f32,
    depth: u32,
    conses: u32,
    /// The chance that an answer is the plainest.
    plain_chance: f32,
    /// Integers are among this many of the plainest.
    span: usize,
    /// How many more paths may fail the hypotheses, and how many may not.
    failures: u32,
    tests: u32,
}

impl Whim {
    fn new(mut rng: fastrand::Rng) -> Whim {
        let is_deep = rng.u8(..4) == 0;
        Whim {
            cons_chance: 1.0 - 0.5 * rng.f32().powi(if is_deep { 4 } else { 1 }),
            depth: rng.u32(2..if is_deep { 32 } else { 8 }),
            conses: 8 << rng.u32(..4),
            plain_chance: rng.f32() * rng.f32(),
            span: 2 << rng.u32(..4),
            failures: 32 << rng.u32(..4),
            tests: 4 << rng.u32(..4),
            rng,
        }
    }
}

impl Strategy for Whim {
    fn integers(&mut self, domain: &Domain, _: u32, choices: &mut Vec<(HoleChoice, u32)>) -> bool {
        let nearest: smallvec::SmallVec<[i128; 16]> =
            domain.integers.outwards().take(self.span).collect();
        let first = self.rng.usize(..nearest.len().max(1));
        let some = nearest.iter().cycle().skip(first).take(nearest.len().min(3));
        choices.extend(some.map(|n| (integer_choice(domain, *n), 0)));
        false
    }

    fn arrange(&mut self, domain: &Domain, choices: &mut [(HoleChoice, u32)]) {
        let is_cons = |choice: &HoleChoice| matches!(choice, HoleChoice::Cons(..));
        let atoms = choices.partition_point(|(choice, _)| !is_cons(choice));
        if self.rng.f32() >= self.plain_chance {
            self.rng.shuffle(&mut choices[..atoms]);
        }
        if atoms < choices.len() && domain.depth < self.depth && self.conses > 0 {
            self.rng.shuffle(&mut choices[atoms..]);
            if self.rng.f32() < self.cons_chance {
                self.conses -= 1;
                choices.rotate_left(atoms);
            }
        }
        // Past the depth a cons must be paid for, so that backtracking cannot dig without end.
        let is_dear = domain.depth >= self.depth || self.conses == 0;
        for (at, (choice, cost)) in choices.iter_mut().enumerate() {
            *cost = u32::from(is_dear && at > 0 && is_cons(choice));
        }
    }

    fn proceed(&mut self, outcome: TestResult) -> bool {
        match outcome {
            TestResult::FailsHypotheses => self.failures -= 1,
            TestResult::Undecided(_) => return false,
            _ => self.tests -= 1,
        }
        self.failures > 0 && self.tests > 0
    }
}

pub struct Wanderer<'a> {
    narrower: Narrower<'a>,
    entry: EntryPoint,
    conses: Vec<usize>,
    rng: fastrand::Rng,
}

impl<'a> Wanderer<'a> {
    pub fn new(problem: &'a ConcreteProblem) -> Result<Self, Stop> {
        let (narrower, entry) = finder(problem)?;
        let rng = fastrand::Rng::with_seed(problem.seed);
        Ok(Wanderer { narrower, entry, conses: problem.most_conses(MAX_CONSES), rng })
    }

    /// One descent from an empty input.
    pub fn step(&mut self, sink: &mut dyn TestSink) -> Result<(), Stop> {
        let (mut whim, budget) = (Whim::new(self.rng.fork()), self.rng.u32(..4));
        self.narrower.search((self.entry, FUEL), &self.conses, budget, &mut whim, sink).map(drop)
    }
}
