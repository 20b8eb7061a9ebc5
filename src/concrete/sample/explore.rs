//! Tests a step on the states that steps reach, and on states that differ from those in one atom.
//!
//! Each state is kept once, so a new one costs one step. Half the work goes breadth first, which finds
//! short traces. The rest goes to random walks, each over a few of the moves.

use std::cmp::Ordering;
use std::collections::VecDeque;

use fastrand::Rng;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::atoms::pick;
use super::{Sampler, values_of};
use crate::budget::{Stop, deep};
use crate::concrete::{ConcreteProblem, Size, TestResult, TestSink, Tester};
use crate::eval::{EntryPoint, Machine, Stuck};
use crate::lisp::{Object, number};
use crate::logic::Steps;

const SAMPLES: usize = 400;
const MAX_MOVES: usize = 64;
const MAX_DRAWN_STARTS: usize = 2;
const MAX_WALK: usize = 24;
const STRAYS: usize = 8;
const FUEL: u64 = 500_000;

/// About 60 MB. When the states outgrow this, the search starts again on other moves.
const MAX_CONSES: usize = 1_000_000;

/// A value for each variable of the original conjecture. That of the state is ignored.
type Move = Vec<Object>;

enum Origin {
    /// What the state's variable is in the recast conjecture.
    Start(Object),
    Step(usize, Move),
}

struct Explorer<'a> {
    problem: &'a ConcreteProblem<'a>,
    steps: &'a Steps,
    /// The place of the state among the variables.
    slot: usize,
    machine: Machine,
    next: EntryPoint,
    tester: Tester,
    /// With whether each has joined the breadth-first queue.
    states: IndexMap<Object, (Origin, bool), FxBuildHasher>,
    conses: usize,
}

/// `problem` has the variables of the original conjecture. `sink` gets those, and then the trace.
pub fn explore(
    problem: &ConcreteProblem,
    steps: &Steps,
    sink: &mut dyn TestSink,
) -> Result<(), Stop> {
    let (variables, mut machine) = (&problem.conjecture.variables, problem.machine());
    let Some(slot) = variables.iter().position(|it| *it == steps.state) else { return Ok(()) };
    let (next, tester) =
        (machine.compile(&steps.next, variables), Tester::new(&steps.original, &problem.meter));
    let states = IndexMap::default();
    let mut explorer = Explorer { problem, steps, slot, machine, next, tester, states, conses: 0 };
    let mut sampler = Sampler::new(problem)?;
    while sampler.is_fertile {
        let moves = explorer.begin(&mut sampler)?;
        if moves.is_empty() {
            break;
        }
        explorer.search(&moves, &mut sampler, sink)?;
    }
    Ok(())
}

fn draw(sampler: &mut Sampler, size: usize) -> Move {
    let mut input = Vec::new();
    sampler.restyle(size, false);
    sampler.sample(&mut input);
    values_of(&input)
}

fn simplest_first<T: AsRef<[Object]>>(all: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let sized = all.map(|it| (Size::of(it.as_ref()), it));
    sized.sorted_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal)).map(|it| it.1)
}

impl Explorer<'_> {
    /// Keeps only the starts, and gives the simplest moves that can be made from one of them.
    fn begin(&mut self, sampler: &mut Sampler) -> Result<Vec<Move>, Stop> {
        let mut drawn = (0..SAMPLES).map(|at| draw(sampler, at % 3)).collect_vec();
        drawn.retain(|it| it.len() == self.problem.conjecture.variables.len());
        self.problem.meter.spend(drawn.iter().map(|it| 4 + Size::of(it).conses as u64).sum())?;
        (self.states, self.conses) = Default::default();
        for ((_, value), at) in self.steps.starts.iter().zip(0..) {
            self.keep(value.clone(), Origin::Start(Object::Int(at)));
        }
        if self.states.is_empty() {
            let invariant = self.machine.compile(&self.steps.invariant, &[self.steps.state]);
            let states = drawn.iter().map(|it| [it[self.slot].clone()]).collect_vec();
            for state in simplest_first(states.into_iter().unique()) {
                if self.states.len() < MAX_DRAWN_STARTS
                    && self.value(invariant, &state)?.is_some_and(|it| !it.is_nil())
                {
                    self.keep(state[0].clone(), Origin::Start(state[0].clone()));
                }
            }
        }
        drawn.iter_mut().for_each(|it| it[self.slot] = Object::NIL);
        let moves = simplest_first(drawn.into_iter().unique());
        Ok(moves.take(if self.states.is_empty() { 0 } else { MAX_MOVES }).collect())
    }

    fn search(
        &mut self,
        moves: &[Move],
        sampler: &mut Sampler,
        sink: &mut dyn TestSink,
    ) -> Result<(), Stop> {
        let (starts, mut rng) = (self.states.len(), sampler.atoms.rng.fork());
        let (mut queue, mut ends, mut lead) = (VecDeque::from_iter(0..starts), Vec::new(), 0);
        while self.conses < MAX_CONSES {
            let (before, turn) = (self.problem.meter.spent(), queue.pop_front_if(|_| lead <= 0));
            if let Some(from) = turn {
                for chosen in moves {
                    if let Some(to) = self.advance(from, chosen, sink)?
                        && !std::mem::replace(&mut self.states[to].1, true)
                    {
                        queue.push_back(to);
                    }
                }
            } else {
                let count = pick(&mut rng, &[2, 2, 3, 4, 8, MAX_MOVES]);
                let mut few = rng.choose_multiple(moves.iter().cloned(), count);
                let fresh = draw(sampler, 4);
                few.extend((rng.u8(..4) == 0 && fresh.len() == moves[0].len()).then_some(fresh));
                let among = pick(&mut rng, &[starts, self.states.len()]);
                let from = rng.usize(..among);
                match rng.u8(..4) {
                    0 => ends.push(self.walk(from, &few, &mut rng, sink)?),
                    _ => {
                        let near = rng.choice(&ends).copied().unwrap_or(from);
                        (0..STRAYS).try_for_each(|_| self.stray(near, &few, &mut rng, sink))?
                    }
                }
            }
            self.problem.meter.spend(8)?;
            let spent = (self.problem.meter.spent() - before) as i64;
            lead += if turn.is_some() { spent } else { -spent };
        }
        Ok(())
    }

    /// Gives the state where it ends.
    fn walk(
        &mut self,
        mut at: usize,
        moves: &[Move],
        rng: &mut Rng,
        sink: &mut dyn TestSink,
    ) -> Result<usize, Stop> {
        let (mut chosen, stickiness) = (&moves[0], rng.u8(..4));
        for _ in 0..rng.usize(1..=MAX_WALK) {
            if rng.u8(..4) >= stickiness {
                chosen = &moves[rng.usize(..moves.len())];
            }
            at = self.advance(at, chosen, sink)?.unwrap_or(at);
        }
        Ok(at)
    }

    /// An invariant that is too weak admits such states, and a step from one may leave it.
    fn stray(
        &mut self,
        near: usize,
        moves: &[Move],
        rng: &mut Rng,
        sink: &mut dyn TestSink,
    ) -> Result<(), Stop> {
        let known = self.states.keys()[near].clone();
        // What has just moved is likeliest to look at what it left behind.
        let last = match &self.states[near].0 {
            Origin::Step(_, last) => Some(last.clone()),
            Origin::Start(_) => None,
        };
        let leaves = known.leaves().cloned().collect_vec();
        let mut place = rng.usize(..leaves.len());
        let nudged = number::add(&leaves[place], &Object::Int(pick(rng, &[1, -1])));
        let others = [nudged, Object::NIL, pick(rng, &leaves), pick(rng, &leaves)];
        let state = with_leaf(&known, &mut place, &pick(rng, &others));
        self.problem.meter.spend(leaves.len() as u64)?;
        for chosen in last.iter().chain(moves).take(if state == known { 0 } else { 3 }) {
            let mut values = chosen.clone();
            values[self.slot] = state.clone();
            match self.tester.test(&values)? {
                TestResult::Refutes => _ = sink.suspect(&[values, vec![Object::NIL]].concat())?,
                TestResult::Holds => sink.count(TestResult::Holds),
                _ => break,
            }
        }
        Ok(())
    }

    /// The state after the move, unless the conjecture fails to vouch for it.
    fn advance(
        &mut self,
        from: usize,
        chosen: &Move,
        sink: &mut dyn TestSink,
    ) -> Result<Option<usize>, Stop> {
        let mut values = chosen.clone();
        values[self.slot] = self.states.keys()[from].clone();
        let Some(state) = self.value(self.next, &values)? else { return Ok(None) };
        self.problem.meter.spend(1 + state.conses() as u64 / 2)?;
        if let Some(known) = self.states.get_index_of(&state) {
            return Ok(Some(known));
        }
        let outcome = self.tester.test(&values)?;
        match outcome {
            TestResult::Refutes => _ = sink.suspect(&self.traced(from, values))?,
            _ => sink.count(outcome),
        }
        Ok((outcome == TestResult::Holds)
            .then(|| self.keep(state, Origin::Step(from, chosen.clone()))))
    }

    fn keep(&mut self, state: Object, origin: Origin) -> usize {
        self.conses += 8 + state.conses();
        let is_start = matches!(origin, Origin::Start(_));
        self.states.insert_full(state, (origin, is_start)).0
    }

    /// `values` with the start in place of the state at `at`, and then the trace that leads there.
    fn traced(&self, mut at: usize, mut values: Vec<Object>) -> Vec<Object> {
        let (variables, mut trace) = (&self.problem.conjecture.variables, Object::NIL);
        loop {
            match &self.states[at].0 {
                Origin::Start(start) => {
                    values[self.slot] = start.clone();
                    return [values, vec![trace]].concat();
                }
                Origin::Step(before, chosen) => {
                    let place = |name| variables.iter().position(|it| it == name);
                    let inputs = self.steps.inputs.iter().filter_map(place);
                    let step = match inputs.map(|it| chosen[it].clone()).collect_vec() {
                        only if only.len() == 1 => only[0].clone(),
                        all => Object::list(all),
                    };
                    (at, trace) = (*before, Object::cons(step, trace));
                }
            }
        }
    }

    fn value(&mut self, entry: EntryPoint, values: &[Object]) -> Result<Option<Object>, Stop> {
        match self.machine.run(entry, values, FUEL) {
            Err(Stuck::Stopped(stop)) => Err(stop),
            result => Ok(result.ok()),
        }
    }
}

/// `tree` with `atom` for its leaf after `before` others.
fn with_leaf(tree: &Object, before: &mut usize, atom: &Object) -> Object {
    if tree.is_cons() {
        let [car, cdr] = [tree.car(), tree.cdr()].map(|it| deep(|| with_leaf(it, before, atom)));
        return Object::cons(car, cdr);
    }
    *before = before.wrapping_sub(1);
    if *before == usize::MAX { atom.clone() } else { tree.clone() }
}
