//! Tests inputs straight on the machine's heap.

use super::InputNode;
use crate::budget::Stop;
use crate::concrete::equated::EquatedVariables;
use crate::concrete::tester::{FuelAllowance, strict_verdict};
use crate::concrete::{ConcreteProblem, TestResult, TestSink};
use crate::eval::{EntryPoint, HeapMark, Machine, MachineValue, RunObserver, Stuck};
use crate::logic::Term;

pub struct InputRunner<'a> {
    problem: &'a ConcreteProblem<'a>,
    pub machine: Machine,
    /// The variables' values in the latest input.
    pub values: Vec<MachineValue>,
    verdict: EntryPoint,
    equated: EquatedVariables,
    allowance: FuelAllowance,
    /// The heap without an input.
    empty: HeapMark,
}

impl<'a> InputRunner<'a> {
    pub fn new(problem: &'a ConcreteProblem) -> Self {
        let (mut machine, variables) = (problem.machine(), &problem.conjecture.variables);
        InputRunner {
            problem,
            values: Vec::new(),
            verdict: machine.compile(&strict_verdict(problem.conjecture), variables),
            equated: EquatedVariables::compile(problem, &mut machine),
            allowance: FuelAllowance::default(),
            empty: machine.heap.mark(),
            machine,
        }
    }

    /// Makes a term over the conjecture's variables ready for [`InputRunner::meets`].
    pub fn compile(&mut self, term: &Term) -> EntryPoint {
        self.machine.heap.release(self.empty);
        let entry = self.machine.compile(term, &self.problem.conjecture.variables);
        self.empty = self.machine.heap.mark();
        entry
    }

    /// Puts `input` on the heap. The charge pays for making the input too.
    pub fn build(&mut self, input: &[InputNode]) -> Result<(), Stop> {
        let (heap, values) = (&mut self.machine.heap, &mut self.values);
        let mut boxes = 0;
        values.clear();
        for node in input.iter().rev() {
            let value = match &node.atom {
                Some(atom) => heap.import(atom),
                None => {
                    let mut part = || values.pop().unwrap_or(MachineValue::NIL);
                    heap.cons(part(), part())
                }
            };
            boxes += u64::from(node.atom.is_some() && !value.is_immediate());
            values.push(value);
        }
        values.reverse();
        self.problem.meter.spend(2 + input.len() as u64 / 4 + 2 * boxes)
    }

    /// Makes `input` the latest, with the values that hypotheses equate its variables to.
    pub fn prepare(&mut self, input: &[InputNode]) -> Result<(), Stop> {
        self.machine.heap.release(self.empty);
        self.build(input)?;
        self.equated.compute(&mut self.machine, &mut self.values, self.allowance.fuel())
    }

    /// Whether a term has a value other than `nil` on the latest input.
    pub fn meets(&mut self, term: EntryPoint) -> Result<bool, Stop> {
        self.machine.start(term, &self.values, self.allowance.fuel());
        match self.machine.resume() {
            Err(Stuck::Stopped(stop)) => Err(stop),
            result => Ok(result.is_ok_and(|value| value != MachineValue::NIL)),
        }
    }

    /// Runs a term on the latest input, for the observer's sake.
    pub fn watch(&mut self, term: EntryPoint, observer: &mut impl RunObserver) -> Result<(), Stop> {
        self.machine.start(term, &self.values, self.allowance.fuel());
        TestResult::of(self.machine.resume_watched(observer)).map(drop)
    }

    /// What the run made stays on the heap until the next test.
    pub fn test(
        &mut self,
        input: &[InputNode],
        observer: &mut impl RunObserver,
        sink: &mut dyn TestSink,
    ) -> Result<TestResult, Stop> {
        self.prepare(input)?;
        self.machine.start(self.verdict, &self.values, self.allowance.fuel());
        let outcome = TestResult::of(self.machine.resume_watched(observer))?;
        self.allowance.note(outcome, &self.machine);
        if outcome != TestResult::Refutes {
            sink.count(outcome);
            return Ok(outcome);
        }
        self.problem.meter.spend(input.len() as u64)?;
        self.problem.report(&self.values, &self.machine.heap, sink)
    }
}
