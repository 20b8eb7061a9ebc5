//! Finds traces, the shortest first, by lengthening one lasso in one solver.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::outline::Outline;
use super::trace::Trace;
use super::unroll::Unroller;
use crate::budget::Meter;
use crate::relational::{
    Assumption, Finder, FinderError, Formula, Instance, Relation, RelationBounds, Rewriter,
    TupleSet,
};

/// Symmetries are broken on what is static, and then on this many states.
const STATES_COMPARED: usize = 4;

pub struct TraceSearch {
    unroller: Unroller,
    outline: Outline,
    /// Every state has those of the first.
    bounds: RelationBounds,
    /// Traces differ in these, or in some state.
    fixed: Vec<Relation>,
    witnesses: Vec<Relation>,
    lengths: RangeInclusive<usize>,
    cleared: Option<usize>,
    /// How many states the finder has, and at how many times the invariants are asserted.
    declared: usize,
    asserted: usize,
    /// Under it, the trace is a lasso of the present length that satisfies the formula.
    switch: Option<(Formula, Assumption)>,
    /// The last solution of the finder and the start of its loop, until it is excluded.
    last: Option<(Instance, usize)>,
    seen: FxHashSet<Behaviour>,
}

/// What lassos that spell the same trace have in common.
#[derive(PartialEq, Eq, Hash)]
struct Behaviour {
    fixed: Vec<TupleSet>,
    states: Vec<Vec<TupleSet>>,
    loop_start: usize,
}

impl Behaviour {
    /// With the shortest loop, started as early as can be.
    fn shortest(mut self) -> Behaviour {
        let cycle = &self.states[self.loop_start..];
        let is_period = |&period: &usize| {
            cycle.len().is_multiple_of(period) && cycle[period..] == cycle[..cycle.len() - period]
        };
        let period = (1..cycle.len()).find(is_period).unwrap_or(cycle.len());
        self.states.truncate(self.loop_start + period);
        while self.loop_start > 0 && self.states.last() == self.states.get(self.loop_start - 1) {
            self.states.pop();
            self.loop_start -= 1;
        }
        self
    }
}

impl TraceSearch {
    /// `finder` has the `bounds`, and nothing else. Of its relations, the `mutable` ones change.
    pub fn new(
        finder: &mut Finder,
        formula: &Formula,
        bounds: RelationBounds,
        [fixed, mutable]: [Vec<Relation>; 2],
        lengths: RangeInclusive<usize>,
        meter: &Meter,
    ) -> Result<TraceSearch, FinderError> {
        let mut unroller = Unroller::new(&mutable, None, meter);
        let mut search = TraceSearch {
            outline: Outline::of(formula, &mut unroller.tenses),
            unroller,
            bounds,
            fixed,
            witnesses: Vec::new(),
            lengths,
            cleared: None,
            declared: 1,
            asserted: 0,
            switch: None,
            last: None,
            seen: FxHashSet::default(),
        };
        for mut decl in search.outline.witnesses.clone() {
            decl.domain = search.unroller.at(0, |it| it.expr(&decl.domain))?;
            search.declare_states(finder)?;
            search.witnesses.push(finder.add_witness(&decl)?);
        }
        let initially = all_at(&search.outline.initially, 0, &mut search.unroller)?;
        search.require(finder, &initially)?;
        search.set_length(finder, *search.lengths.start())?;
        Ok(search)
    }

    /// `length` is as in [`crate::relational::FinderOptions::symmetry_breaking`], for each state.
    pub fn break_symmetries(
        &mut self,
        finder: &mut Finder,
        length: usize,
    ) -> Result<(), FinderError> {
        let compared = STATES_COMPARED.min(*self.lengths.end());
        self.unroller.lasso.make_states(compared);
        self.declare_states(finder)?;
        let by_arity = |all: &[Relation]| all.iter().cloned().sorted_by_key(Relation::arity);
        let states = self.unroller.lasso.states()[..compared].iter().flat_map(|it| by_arity(it));
        let order = by_arity(&[&self.fixed[..], &self.witnesses].concat()).chain(states);
        finder.break_symmetries(&self.bounds, &order.collect_vec(), length * compared)
    }

    /// A trace that is none of those before it, nor shorter.
    pub fn next(&mut self, finder: &mut Finder) -> Result<Option<Trace>, FinderError> {
        loop {
            self.exclude_last(finder)?;
            let length = self.unroller.lasso.length;
            let Some(found) = self.solve_assuming(finder, &[])? else {
                self.cleared = Some(length);
                if length == *self.lengths.end() {
                    return Ok(None);
                }
                self.set_length(finder, length + 1)?;
                continue;
            };
            let mut loop_start = length - 1;
            for time in (0..length).rev() {
                let is_in_loop = finder.assumption(&self.unroller.lasso.is_in_loop(time))?;
                loop_start = if finder.is_true(is_in_loop) { time } else { break };
            }
            let values = |all: &[Relation]| all.iter().map(|it| found.tuples(it).clone()).collect();
            let states = &self.unroller.lasso.states()[..length];
            let behaviour = Behaviour {
                fixed: values(&self.fixed),
                states: states.iter().map(|state| values(state)).collect(),
                loop_start,
            };
            let trace = self.seen.insert(behaviour.shortest()).then(|| Trace {
                states: states.iter().map(|state| self.view(&found, state)).collect(),
                loop_start: Some(loop_start),
            });
            self.last = Some((found, loop_start));
            if trace.is_some() {
                return Ok(trace);
            }
        }
    }

    /// The greatest length that was searched in vain.
    pub fn cleared(&self) -> Option<usize> {
        self.cleared
    }

    /// A solution of the present length.
    pub fn solve_assuming(
        &mut self,
        finder: &mut Finder,
        assumptions: &[Assumption],
    ) -> Result<Option<Instance>, FinderError> {
        let switch = self.switch.iter().map(|(_, assumption)| *assumption);
        finder.solve_assuming(&switch.chain(assumptions.iter().copied()).collect_vec())
    }

    /// One state, under the names of the first.
    fn view(&self, found: &Instance, state: &[Relation]) -> Instance {
        let mut view = Instance::new(found.universe().clone());
        for relation in self.bounds.iter().map(|bound| bound.0).chain(&self.witnesses) {
            let index = self.unroller.tenses.mutable.get_index_of(relation);
            view.insert(relation, found.tuples(index.map_or(relation, |at| &state[at])).clone());
        }
        view
    }

    fn exclude_last(&mut self, finder: &mut Finder) -> Result<(), FinderError> {
        let (Some((found, loop_start)), Some((_, switch))) = (self.last.take(), &self.switch)
        else {
            return Ok(());
        };
        let lasso = &self.unroller.lasso;
        let shape = [*switch, finder.assumption(&lasso.starts_loop(loop_start))?];
        let relations = [self.fixed.clone(), lasso.states()[..lasso.length].concat()].concat();
        finder.exclude_under(&shape, &found, &relations)
    }

    fn set_length(&mut self, finder: &mut Finder, length: usize) -> Result<(), FinderError> {
        if let Some((switch, _)) = self.switch.take() {
            finder.require(&switch.not())?;
        }
        self.unroller.set_length(length)?;
        for time in self.asserted..length {
            let invariants = all_at(&self.outline.invariants, time, &mut self.unroller)?;
            self.require(finder, &invariants)?;
        }
        self.asserted = self.asserted.max(length);
        let rest = all_at(&self.outline.rest, 0, &mut self.unroller)?;
        let switch = Formula::unknown();
        self.require(finder, &switch.implies(&rest.and(&self.unroller.lasso.ties())))?;
        self.switch = Some((switch.clone(), finder.assumption(&switch)?));
        Ok(())
    }

    fn require(&mut self, finder: &mut Finder, formula: &Formula) -> Result<(), FinderError> {
        self.declare_states(finder)?;
        finder.require(formula)
    }

    fn declare_states(&mut self, finder: &mut Finder) -> Result<(), FinderError> {
        let states = self.unroller.lasso.states();
        for state in &states[self.declared..] {
            for (copy, original) in state.iter().zip(&states[0]) {
                finder.add_relation(copy, self.bounds.get(original).expect("it is bound"))?;
            }
        }
        self.declared = states.len();
        Ok(())
    }
}

fn all_at(parts: &[Formula], time: usize, unroller: &mut Unroller) -> Result<Formula, FinderError> {
    Ok(unroller
        .at(time, |unroller| Formula::and_all(parts.iter().map(|it| unroller.formula(it))))?)
}
