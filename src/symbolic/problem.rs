//! One conjecture within one extent, as one incremental SAT problem.
//!
//! One solver answers all the questions of a round. The next round builds a new circuit rather than
//! extending this one: a longer input changes nearly every gate that depends on it, untyped results
//! leave no placeholder to extend, and geometric growth bounds the work that is repeated.

use super::call::Calls;
use super::executor::Executor;
use super::input::SymbolicInputs;
use super::instantiate::ValueOrigin;
use super::laws::Laws;
use super::leaf::InputLeaves;
use super::node::{GraphNode, NodeGraph};
use super::{Cuts, InputExtent, Palette};
use crate::budget::Stop;
use crate::circuit::{Bit, Circuit};
use crate::lisp::Object;
use crate::logic::Conjecture;
use crate::shape::{Alphabet, Bounds, Shapes};
use crate::word::WordGraph;

/// How an assignment is sought. Only a solver that finds none shows that there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Solve,
    /// The same, with all that helps on arithmetic. On lists that costs more than it gains.
    SolveWords,
    Simulate,
    Propagate,
}

pub struct SymbolicProblem<'a> {
    executor: Executor<'a>,
    variables: usize,
    /// The conclusion is false or unknown.
    may_fail: Bit,
    /// A hypothesis or the conclusion is unknown.
    is_doubtful: Bit,
}

impl<'a> SymbolicProblem<'a> {
    pub fn new(
        conjecture: &Conjecture,
        shapes: &'a Shapes,
        alphabet: &'a Alphabet,
        bounds: &'a Bounds,
        extent: &'a InputExtent,
        circuit: Circuit,
    ) -> Result<SymbolicProblem<'a>, Stop> {
        let variables = conjecture.variables.len();
        let most_leaves = extent.conses.iter().flatten().map(|conses| conses + 1).sum();
        let leaves = InputLeaves::new(
            alphabet,
            bounds,
            (extent.palette == Palette::Scope).then_some(most_leaves),
        );
        let mut executor = Executor {
            world: conjecture.world.clone(),
            calls: Calls::new(conjecture.world.clone(), circuit.meter(), extent.unrolling),
            laws: Laws::new(conjecture, extent.may_guess),
            circuit: WordGraph::new(circuit, extent.longest_shift),
            graph: NodeGraph::new(),
            inputs: SymbolicInputs::new(shapes, extent, leaves),
            cuts: Cuts {
                size: vec![false; variables],
                opened: vec![0; variables],
                ..Cuts::default()
            },
            equalities: Default::default(),
            selections: Default::default(),
            charged: 0,
        };
        let input = |(index, name)| {
            (name, (executor.graph.share(GraphNode::Input(index)), ValueOrigin::Other))
        };
        let mut bindings = conjecture.variables.iter().copied().enumerate().map(input).collect();
        let (mut may_fail, mut is_doubtful) = (Bit::FALSE, Bit::FALSE);
        let hypotheses = conjecture.hypotheses.iter().map(|term| (term, true));
        for (term, is_hypothesis) in hypotheses.chain([(&conjecture.conclusion, false)]) {
            let (node, _) = executor.instantiate(term, &mut bindings, None);
            let view = executor.open(node)?;
            let may_be_as_wanted =
                executor.circuit.or(view.truth.negate_if(!is_hypothesis), view.unknown);
            is_doubtful = executor.circuit.or(is_doubtful, view.unknown);
            match is_hypothesis {
                true => executor.circuit.assert(may_be_as_wanted),
                false => may_fail = may_be_as_wanted,
            }
            if may_be_as_wanted == Bit::FALSE {
                break;
            }
        }
        executor.limit_conses();
        executor.charge(0)?;
        executor.cuts.shifts = executor.circuit.has_limited_a_shift();
        Ok(SymbolicProblem { executor, variables, may_fail, is_doubtful })
    }

    pub fn cuts(&self) -> &Cuts {
        &self.executor.cuts
    }

    /// An assignment that may satisfy the hypotheses. Ask before any other question.
    pub fn example(&mut self) -> Result<Option<Vec<Object>>, Stop> {
        let is_satisfiable = self.executor.circuit.solve(&[])?;
        Ok(is_satisfiable.then(|| self.decode().0))
    }

    /// A new assignment that the encoding says is a counterexample.
    pub fn refutation(&mut self, method: Method) -> Result<Option<Vec<Object>>, Stop> {
        self.next(!self.is_doubtful, method)
    }

    /// A new assignment on which the encoding cannot tell.
    pub fn doubt(&mut self, method: Method) -> Result<Option<Vec<Object>>, Stop> {
        self.next(self.is_doubtful, method)
    }

    fn next(&mut self, condition: Bit, method: Method) -> Result<Option<Vec<Object>>, Stop> {
        let circuit = &mut self.executor.circuit;
        let goal = self.may_fail;
        let is_found = match method {
            _ if circuit.and(condition, goal) == Bit::FALSE => false,
            Method::Solve => {
                circuit.assert(goal);
                circuit.solve(&[condition])?
            }
            Method::SolveWords => circuit.satisfy(condition, goal)?,
            Method::Simulate => circuit.simulate(condition, goal)?,
            Method::Propagate => circuit.propagate(condition, goal)?,
        };
        if !is_found {
            return Ok(None);
        }
        let (values, is_the_same) = self.decode();
        self.executor.circuit.assert(!is_the_same);
        Ok(Some(values))
    }

    fn decode(&mut self) -> (Vec<Object>, Bit) {
        let mut facts = Vec::new();
        let values =
            (0..self.variables).map(|index| self.executor.decode(index, &mut facts)).collect();
        (values, self.executor.circuit.and_all(facts))
    }
}
