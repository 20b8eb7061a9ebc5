//! The states of a trace, and where it loops.

use crate::relational::{Formula, Relation};

pub struct Lasso {
    pub length: usize,
    /// For each time, its copy of each relation that changes. The first holds the originals.
    states: Vec<Vec<Relation>>,
    /// One past the latest time that some formula names.
    pub horizon: usize,
    start: LoopStart,
}

enum LoopStart {
    Known(usize),
    /// For each time, whether the loop has started by then, if that is not the last time.
    Open(Vec<Formula>),
}

impl Lasso {
    /// Its loop is for the solver to choose, unless `loop_start` says where it is.
    pub fn new(mutable: &[Relation], loop_start: Option<usize>) -> Lasso {
        let start = loop_start.map_or(LoopStart::Open(Vec::new()), LoopStart::Known);
        Lasso { length: 1, states: vec![mutable.to_vec()], horizon: 1, start }
    }

    pub fn set_length(&mut self, length: usize) {
        self.length = length;
        self.make_states(length);
        while let LoopStart::Open(started) = &mut self.start
            && started.len() + 1 < length
        {
            let earlier = started.last().cloned();
            started.push(Formula::or_all(earlier.into_iter().chain([Formula::unknown()])));
        }
    }

    pub fn make_states(&mut self, count: usize) {
        while self.states.len() < count {
            let copies = self.states[0].iter().map(|it| Relation::new(it.name(), it.arity()));
            self.states.push(copies.collect());
        }
    }

    pub fn states(&self) -> &[Vec<Relation>] {
        &self.states
    }

    pub fn state(&mut self, time: usize) -> &[Relation] {
        let time = match self.start {
            LoopStart::Known(start) => self.fold(time, start).0,
            LoopStart::Open(_) => time,
        };
        self.horizon = self.horizon.max(time + 1);
        self.make_states(time + 1);
        &self.states[time]
    }

    /// The time within the lasso that `time` repeats if the loop begins at `start`, and how many
    /// rounds later it is.
    pub fn fold(&self, time: usize, start: usize) -> (usize, usize) {
        let (since, period) = (time.saturating_sub(start), self.length - start);
        (time.min(start) + since % period, since / period)
    }

    pub fn is_in_loop(&self, time: usize) -> Formula {
        match &self.start {
            LoopStart::Known(start) => Formula::constant(time >= *start),
            LoopStart::Open(_) if time + 1 >= self.length => Formula::constant(true),
            LoopStart::Open(started) => started[time].clone(),
        }
    }

    /// True of just one time.
    pub fn starts_loop(&self, time: usize) -> Formula {
        let is_early = time.checked_sub(1).map(|before| self.is_in_loop(before).not());
        Formula::and_all(is_early.into_iter().chain([self.is_in_loop(time)]))
    }

    /// That the states which are named beyond the lasso repeat its loop.
    pub fn ties(&self) -> Formula {
        Formula::and_all((0..self.length).map(|start| {
            let repeats = (self.length..self.horizon).flat_map(|time| {
                let pairs = self.states[time].iter().zip(&self.states[self.fold(time, start).0]);
                pairs.map(|(late, early)| late.expr().equals(&early.expr()))
            });
            self.starts_loop(start).implies(&Formula::and_all(repeats))
        }))
    }
}
