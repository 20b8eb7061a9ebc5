//! The variables that a hypothesis equates to a term, which are computed rather than chosen.

use super::ConcreteProblem;
use crate::budget::Stop;
use crate::eval::{EntryPoint, Machine, MachineValue, Stuck};

pub struct EquatedVariables(Vec<(usize, EntryPoint)>);

impl EquatedVariables {
    pub fn compile(problem: &ConcreteProblem, machine: &mut Machine) -> Self {
        let variables = &problem.conjecture.variables;
        let all = problem.shapes.equalities.iter();
        EquatedVariables(all.map(|(at, term)| (*at, machine.compile(term, variables))).collect())
    }

    /// One whose term has no value stays as it is.
    pub fn compute(
        &self,
        machine: &mut Machine,
        values: &mut [MachineValue],
        fuel: u64,
    ) -> Result<(), Stop> {
        for &(variable, entry) in &self.0 {
            machine.start(entry, values, fuel);
            match machine.resume() {
                Ok(value) => values[variable] = value,
                Err(Stuck::Stopped(stop)) => return Err(stop),
                Err(_) => {}
            }
        }
        Ok(())
    }
}
