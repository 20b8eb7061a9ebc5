//! Lazy narrowing: runs the conjecture on an input with holes, and divides a hole only as far as
//! the run asks about it. One run so settles every input that agrees on the answers.
//!
//! When the run needs a hole, the evaluator stops and says what it asks: is this a cons, an
//! integer, equal to that atom, below that number? The hole's domain (an interval of integers, a
//! list of other atoms, the conses of its shape) is divided by the answer, and each part resumes
//! from a snapshot of the run. So `(natp n)` does not choose an `n`, and `(equal n 1369)` finds its
//! constant at once. Only arithmetic and the like, or a comparison of two holes, needs values.

mod cover;
mod deepen;
mod domain;
mod wander;

pub use cover::{CoverClaim, Coverer};
pub use deepen::deepen;
pub use wander::Wanderer;

use super::interval::Interval;
use super::order::lazy_verdict;
use super::{ConcreteProblem, TestResult, TestSink};
use crate::budget::{Stop, deep};
use crate::eval::{EntryPoint, HoleQuestion, InputHole, Machine, MachineValue, Snapshot, Stuck};
use crate::lisp::Object;
use crate::logic::Primitive;
use crate::shape::ShapeId;
use domain::{Domain, Domains};

/// The most that the snapshots on one path may hold, in words; each counts for some.
const MAX_SAVED_WORDS: usize = 4 << 20;
const WORDS_PER_SNAPSHOT: usize = 1024;

/// The most conses of a variable when only looking for a counterexample.
const MAX_CONSES: usize = 2_000;

/// A shape may force many conses at once.
const SKETCHED_PER_UNIT: usize = 32;

#[derive(Clone, Debug)]
enum HoleChoice {
    Atom(MachineValue),
    Cons(ShapeId, ShapeId),
    /// The hole keeps this part of its domain, and the run gets this answer, if any.
    Part(Domain, Option<bool>),
}

/// Which choices are tried, in what order, and at what cost.
trait Strategy {
    /// Adds choices for `domain`'s integers. Returns whether they leave none out.
    fn integers(
        &mut self,
        domain: &Domain,
        budget: u32,
        choices: &mut Vec<(HoleChoice, u32)>,
    ) -> bool;

    /// `choices` come plainest first, with costs that rise from 0.
    fn arrange(&mut self, _domain: &Domain, _choices: &mut [(HoleChoice, u32)]) {}

    /// How many atoms at one hole do not count if they end the run without a further choice.
    fn forgiveness(&self) -> usize {
        0
    }

    /// Whether to go on after a path that ended so.
    fn proceed(&mut self, outcome: TestResult) -> bool;
}

enum NarrowingEnd {
    /// The strategy has had enough.
    Enough,
    Stopped(Stop),
}

impl From<Stop> for NarrowingEnd {
    fn from(stop: Stop) -> NarrowingEnd {
        NarrowingEnd::Stopped(stop)
    }
}

struct Narrower<'a> {
    problem: &'a ConcreteProblem<'a>,
    machine: Machine,
    domains: Domains,
    holes: Vec<Domain>,
    roots: Vec<MachineValue>,
    /// For each variable, the conses that it may have beyond those that it is sure to.
    room: Vec<isize>,
    /// Fresh symbols from this one on are in no hole yet, so any serves as well as the first.
    fresh_used: usize,
    /// Holes with their earlier domains, and the room that they took.
    trail: Vec<(InputHole, Domain, isize)>,
    choices: Vec<(HoleChoice, u32)>,
    spare_snapshots: Vec<Snapshot>,
    saved_words: usize,
    /// How often some input was left out for a bound of size or kind.
    cuts: u64,
    /// How often a choice was too dear.
    unaffordable: u64,
    /// How many paths ended other than by failing the hypotheses.
    survivors: u64,
    branchings: u64,
}

impl<'a> Narrower<'a> {
    fn new(
        problem: &'a ConcreteProblem,
        mut machine: Machine,
        leaves: &[Object],
        fresh: usize,
    ) -> Self {
        Narrower {
            domains: Domains::new(problem, leaves, fresh, &mut machine),
            problem,
            machine,
            holes: Vec::new(),
            roots: Vec::new(),
            room: Vec::new(),
            fresh_used: 0,
            trail: Vec::new(),
            choices: Vec::new(),
            spare_snapshots: Vec::new(),
            saved_words: 0,
            cuts: 0,
            unaffordable: 0,
            survivors: 0,
            branchings: 0,
        }
    }

    /// Explores what `strategy` chooses within `budget`. Returns whether it got to the end.
    fn search(
        &mut self,
        (entry, fuel): (EntryPoint, u64),
        conses: &[usize],
        budget: u32,
        strategy: &mut impl Strategy,
        sink: &mut dyn TestSink,
    ) -> Result<bool, Stop> {
        self.problem.meter.spend(2)?;
        let (shapes, mark, atoms) =
            (self.problem.shapes, self.machine.heap.mark(), self.domains.atoms.len());
        let spare = |(most, id): (&usize, &ShapeId)| {
            isize::try_from(most.checked_sub(shapes[*id].min_conses)?).ok()
        };
        let Some(room) = conses.iter().zip(&shapes.variables).map(spare).collect() else {
            self.cuts += 1;
            return Ok(true);
        };
        let forced: usize = shapes.variables.iter().map(|id| 1 + shapes[*id].min_conses).sum();
        self.problem.meter.spend((forced / SKETCHED_PER_UNIT) as u64)?;
        let interchangeable = self.problem.alphabet.fresh_symbols_are_interchangeable();
        self.fresh_used = if interchangeable { 0 } else { self.domains.fresh.len() };
        (self.room, self.saved_words) = (room, 0);
        self.roots = (0..conses.len()).map(|at| self.sketch(shapes.variables[at], at, 0)).collect();
        self.machine.start(entry, &self.roots, fuel);
        let ended = self.explore(budget, strategy, sink);
        self.machine.heap.release(mark);
        self.domains.atoms.truncate(atoms);
        self.holes.clear();
        self.trail.clear();
        self.choices.clear();
        match ended {
            Err(NarrowingEnd::Stopped(stop)) => Err(stop),
            ended => Ok(ended.is_ok()),
        }
    }

    /// What all objects of `shape` share, with holes for the rest.
    fn sketch(&mut self, shape: ShapeId, variable: usize, depth: u32) -> MachineValue {
        let domain = Domain { variable, depth, ..self.domains.of(shape).clone() };
        self.cuts += u64::from(domain.is_clamped);
        if let Some(atom) = self.domains.single(&domain, &mut self.machine) {
            return atom;
        }
        if let [(car, cdr)] = self.problem.shapes[shape].conses[..]
            && self.problem.shapes[shape].min_conses > 0
        {
            return deep(|| self.sketch_cons(car, cdr, variable, depth));
        }
        self.holes.push(domain);
        MachineValue::hole(self.machine.heap.new_hole())
    }

    fn sketch_cons(
        &mut self,
        car: ShapeId,
        cdr: ShapeId,
        variable: usize,
        depth: u32,
    ) -> MachineValue {
        let (car, cdr) = (self.sketch(car, variable, depth), self.sketch(cdr, variable, depth));
        self.machine.heap.cons(car, cdr)
    }

    fn explore(
        &mut self,
        budget: u32,
        strategy: &mut impl Strategy,
        sink: &mut dyn TestSink,
    ) -> Result<(), NarrowingEnd> {
        let outcome = loop {
            let (hole, question) = match self.machine.resume() {
                Err(Stuck::Demands(hole)) => (hole, self.machine.question(hole)),
                ended => match TestResult::of(ended)? {
                    TestResult::Refutes => match self.input() {
                        // The finished run ends again at once, however the hole is filled.
                        Err(Stuck::Demands(hole)) => (hole, None),
                        Err(stuck) => break TestResult::Undecided(stuck),
                        Ok(values) => {
                            self.survivors += 1;
                            let outcome = sink.suspect(&values)?;
                            return strategy
                                .proceed(outcome)
                                .then_some(())
                                .ok_or(NarrowingEnd::Enough);
                        }
                    },
                    outcome => break outcome,
                },
            };
            let (domain, start) = (self.holes[hole.0 as usize].clone(), self.choices.len());
            // Each atom is looked for among the fresh symbols, of which a large scope has many.
            let (atoms, fresh) = (domain.atoms.len() as u64, self.domains.fresh.len() as u64);
            self.problem.meter.spend(atoms / 6 + atoms * fresh / 4096)?;
            let is_divided = question.is_some_and(|question| self.offer_parts(&domain, question));
            if !is_divided {
                self.offer_values(&domain, budget, strategy);
            }
            self.problem.meter.spend((self.choices.len() - start) as u64 / 6)?;
            match self.choices.len() - start {
                0 => return Ok(()),
                1 => _ = self.choices.pop().map(|(choice, _)| self.take(hole, choice)),
                _ if self.saved_words > MAX_SAVED_WORDS => {
                    self.choices.truncate(start);
                    break TestResult::Undecided(Stuck::TooLarge);
                }
                _ => {
                    strategy.arrange(&domain, &mut self.choices[start..]);
                    return deep(|| self.branch(hole, start, budget, strategy, sink));
                }
            }
        };
        self.survivors += u64::from(outcome != TestResult::FailsHypotheses);
        sink.count(outcome);
        strategy.proceed(outcome).then_some(()).ok_or(NarrowingEnd::Enough)
    }

    /// Tries the choices from `start` on.
    fn branch(
        &mut self,
        hole: InputHole,
        start: usize,
        budget: u32,
        strategy: &mut impl Strategy,
        sink: &mut dyn TestSink,
    ) -> Result<(), NarrowingEnd> {
        let before = (self.survivors, self.unaffordable);
        let mut snapshot = self.spare_snapshots.pop().unwrap_or_default();
        self.machine.save(&mut snapshot);
        let words = snapshot.words();
        self.saved_words += words + WORDS_PER_SNAPSHOT;
        let (trail, holes, atoms) = (self.trail.len(), self.holes.len(), self.domains.atoms.len());
        let (end, fresh_used) = (self.choices.len(), self.fresh_used);
        let mut forgiven = 0;
        self.branchings += 1;
        for at in start..end {
            let (choice, mut cost) = self.choices[at].clone();
            if !matches!(choice, HoleChoice::Cons(..)) {
                cost = self.choices[at - forgiven].1;
            }
            // An answer is no choice if the plainer ones all failed the hypotheses.
            if matches!(choice, HoleChoice::Part(..))
                && before == (self.survivors, self.unaffordable)
            {
                cost = 0;
            }
            let Some(left) = budget.checked_sub(cost) else {
                self.unaffordable += 1;
                continue;
            };
            self.problem.meter.spend(1 + words as u64 / 128)?;
            self.take(hole, choice);
            let branchings = self.branchings;
            self.explore(left, strategy, sink)?;
            if self.branchings == branchings && forgiven < strategy.forgiveness() {
                forgiven += 1;
            }
            for (hole, domain, taken) in self.trail.drain(trail..).rev() {
                self.machine.heap.fill(hole, None);
                self.room[domain.variable] += taken;
                self.holes[hole.0 as usize] = domain;
            }
            self.machine.restore(&snapshot);
            self.holes.truncate(holes);
            self.domains.atoms.truncate(atoms);
            self.fresh_used = fresh_used;
        }
        self.choices.truncate(start);
        self.saved_words -= words + WORDS_PER_SNAPSHOT;
        self.spare_snapshots.extend((words < 4 * WORDS_PER_SNAPSHOT).then_some(snapshot));
        Ok(())
    }

    /// Offers the answers to `question`, unless the domain cannot be divided by it.
    fn offer_parts(&mut self, domain: &Domain, question: HoleQuestion) -> bool {
        let Some(parts) = self.domains.divide(domain, question, &self.machine) else {
            return false;
        };
        let start = self.choices.len();
        let mut parts: smallvec::SmallVec<[_; 3]> = (parts.into_iter().zip([false, false, true]))
            .filter(|(part, _)| {
                self.cuts += u64::from(part.is_empty() && part.is_open);
                !part.is_empty()
            })
            .collect();
        if parts.len() > 1 {
            parts.sort_by_key(|(part, _)| self.domains.oddity(part));
        }
        for (part, answer) in parts {
            if answer && question == HoleQuestion::Is(Primitive::Consp) {
                self.offer_conses(&part, start);
            } else {
                let cost = u32::from(self.choices.len() > start);
                self.choices.push((HoleChoice::Part(part, Some(answer)), cost));
            }
        }
        true
    }

    fn offer_values(&mut self, domain: &Domain, budget: u32, strategy: &mut impl Strategy) {
        let start = self.choices.len();
        let has_all = strategy.integers(domain, budget, &mut self.choices);
        self.cuts += u64::from(domain.is_open || !has_all);
        let unused = self.domains.fresh.get(self.fresh_used + 1..).unwrap_or_default();
        let atoms = self.domains.atoms[domain.atoms.clone()].iter();
        let atoms = atoms.filter(|atom| !unused.contains(atom));
        let first_rank = if domain.integers.is_empty() { 0 } else { 1 };
        let ranked = atoms.zip(first_rank..);
        self.choices
            .extend(ranked.map(|(atom, rank)| (HoleChoice::Atom(*atom), cost_of_rank(rank))));
        if domain.conses {
            self.offer_conses(domain, start);
        }
    }

    /// Offers the alternatives that there is room for, smallest first. Only the first of all the
    /// choices, which begin at `start`, is free.
    fn offer_conses(&mut self, domain: &Domain, start: usize) {
        let first = self.choices.len();
        for &(car, cdr) in &self.problem.shapes[domain.shape].conses {
            if growth(self.problem, domain, car, cdr) > self.room[domain.variable] {
                self.cuts += 1;
            } else {
                self.choices.push((HoleChoice::Cons(car, cdr), 1));
            }
        }
        self.choices[first..].sort_by_key(|(choice, _)| match choice {
            HoleChoice::Cons(car, cdr) => growth(self.problem, domain, *car, *cdr),
            _ => 0,
        });
        if let Some((_, cost)) = self.choices.get_mut(start) {
            *cost = 0;
        }
    }

    fn take(&mut self, hole: InputHole, choice: HoleChoice) {
        let (old, mut taken) = (self.holes[hole.0 as usize].clone(), 0);
        let value = match choice {
            HoleChoice::Atom(atom) => Some(atom),
            HoleChoice::Cons(car, cdr) => {
                taken = growth(self.problem, &old, car, cdr);
                let least = |id: ShapeId| self.problem.shapes[id].min_conses;
                // A stop shows at the next charge.
                _ = self
                    .problem
                    .meter
                    .spend(((least(car) + least(cdr)) / SKETCHED_PER_UNIT) as u64);
                Some(self.sketch_cons(car, cdr, old.variable, old.depth + 1))
            }
            HoleChoice::Part(part, answer) => {
                let value = self.domains.single(&part, &mut self.machine);
                if let (None, Some(answer)) = (value, answer) {
                    self.machine.answer(answer);
                    if part == old {
                        return;
                    }
                }
                self.holes[hole.0 as usize] = part;
                value
            }
        };
        if let Some(at) = self.domains.fresh.iter().position(|fresh| Some(*fresh) == value) {
            self.fresh_used = self.fresh_used.max(at + 1);
        }
        self.machine.heap.fill(hole, value);
        self.room[old.variable] -= taken;
        self.trail.push((hole, old, taken));
    }

    fn input(&self) -> Result<Vec<Object>, Stuck> {
        self.roots.iter().map(|root| self.machine.heap.export(*root)).collect()
    }
}

/// The conses that this alternative needs beyond the least of its shape.
fn growth(problem: &ConcreteProblem, domain: &Domain, car: ShapeId, cdr: ShapeId) -> isize {
    let least = |id: ShapeId| problem.shapes[id].min_conses.min(1 << 30) as isize;
    1 + least(car) + least(cdr) - least(domain.shape)
}

/// 0, 1, 2, 2, 3, 3, 3, 3, ...
fn cost_of_rank(rank: usize) -> u32 {
    usize::BITS - rank.leading_zeros()
}

fn integer_choice(domain: &Domain, n: i128) -> HoleChoice {
    match i64::try_from(n).ok().and_then(MachineValue::int) {
        Some(value) => HoleChoice::Atom(value),
        None => HoleChoice::Part(domain.only(Interval { lo: n, hi: n }), None),
    }
}

/// A narrower for finding, whose leaves go beyond those of a scope.
fn finder<'a>(problem: &'a ConcreteProblem) -> Result<(Narrower<'a>, EntryPoint), Stop> {
    let mut machine = problem.machine();
    let entry = machine.compile(&lazy_verdict(problem)?, &problem.conjecture.variables);
    let mut leaves = problem.alphabet.leaves(problem.bounds);
    leaves.truncate(200);
    leaves.extend(problem.alphabet.built_in.iter().take(8).cloned());
    Ok((Narrower::new(problem, machine, &leaves, 4), entry))
}
