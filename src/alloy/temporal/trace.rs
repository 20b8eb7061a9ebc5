//! A trace that was found, and the values of terms in it.

use num_bigint::BigInt;

use super::unroll::Unroller;
use crate::budget::Meter;
use crate::relational::{
    Expr, FinderError, Formula, Instance, InstanceEvaluator, IntExpr, IntSemantics, Relation,
    Rewriter, TupleSet,
};

pub struct Trace {
    /// Never empty. Each has every relation, and the witnesses.
    pub states: Vec<Instance>,
    /// The state that follows the last. `None` if there is just one, of a static problem.
    pub loop_start: Option<usize>,
}

/// Evaluates terms in a trace. They must outlive it.
pub struct Replay {
    unroller: Unroller,
    evaluator: InstanceEvaluator,
}

impl Replay {
    pub fn new(
        trace: &Trace,
        mutable: &[Relation],
        integers: IntSemantics,
        meter: &Meter,
    ) -> Result<Replay, FinderError> {
        let mut unroller = Unroller::new(mutable, trace.loop_start.or(Some(0)), meter);
        unroller.set_length(trace.states.len())?;
        let mut all = trace.states[0].clone();
        for (copies, state) in unroller.lasso.states().iter().zip(&trace.states) {
            for (copy, original) in copies.iter().zip(mutable) {
                all.insert(copy, state.tuples(original).clone());
            }
        }
        Ok(Replay { unroller, evaluator: InstanceEvaluator::new(&all, integers, meter)? })
    }

    pub fn holds(&mut self, formula: &Formula, time: usize) -> Result<bool, FinderError> {
        self.evaluator.holds(&self.unroller.at(time, |it| it.formula(formula))?)
    }

    pub fn tuples(&mut self, expr: &Expr, time: usize) -> Result<TupleSet, FinderError> {
        self.evaluator.tuples(&self.unroller.at(time, |it| it.expr(expr))?)
    }

    pub fn integer(&mut self, int: &IntExpr, time: usize) -> Result<BigInt, FinderError> {
        self.evaluator.integer(&self.unroller.at(time, |it| it.int(int))?)
    }
}
