//! The CaDiCaL back end. It asks at fixed points of its search whether to stop, and pays there.

use super::{Literal, Solver};
use crate::budget::{Meter, Stop};

/// CaDiCaL asks after about every tenth decision or conflict.
const UNITS_PER_QUESTION: u64 = 40;
const UNITS_PER_CONFLICT: u64 = 100;

struct CadicalToll(Meter);

impl cadical::Callbacks for CadicalToll {
    fn terminate(&mut self) -> bool {
        self.0.spend(UNITS_PER_QUESTION).is_err()
    }

    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, clause: &[i32]) {
        // A stop shows at the next question.
        _ = self.0.spend(UNITS_PER_CONFLICT + clause.len() as u64);
    }
}

pub struct Cadical {
    meter: Meter,
    solver: cadical::Solver<CadicalToll>,
    model: Vec<bool>,
    failed: Vec<Literal>,
}

impl Cadical {
    pub fn new(meter: &Meter) -> Self {
        let mut solver = cadical::Solver::new();
        solver.set_callbacks(Some(CadicalToll(meter.clone())));
        Cadical { meter: meter.clone(), solver, model: Vec::new(), failed: Vec::new() }
    }
}

/// CaDiCaL tries variables true first, so each stands for the negation of ours.
fn number(literal: Literal) -> i32 {
    -literal.to_dimacs() as i32
}

impl Solver for Cadical {
    fn declare(&mut self, variables: &[Literal]) -> Result<(), Stop> {
        self.model.resize(self.model.len() + variables.len(), false);
        self.solver.reserve(self.model.len() as i32);
        self.meter.spend(variables.len() as u64)
    }

    fn add_clause(&mut self, clause: &[Literal]) {
        self.solver.add_clause(clause.iter().copied().map(number));
    }

    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, Stop> {
        self.meter.spend(1 + self.model.len() as u64 / 4)?;
        self.failed.clear();
        let Some(satisfiable) = self.solver.solve_with(assumptions.iter().copied().map(number))
        else {
            return Err(self.meter.spend(0).expect_err("only the meter stops a search"));
        };
        if satisfiable {
            for (index, value) in self.model.iter_mut().enumerate() {
                *value = self.solver.value(number(Literal::from_index(index, true))) == Some(true);
            }
        } else {
            self.failed
                .extend(assumptions.iter().filter(|literal| self.solver.failed(number(**literal))));
        }
        Ok(satisfiable)
    }

    fn failed(&self) -> &[Literal] {
        &self.failed
    }

    fn value(&self, literal: Literal) -> bool {
        self.model[literal.index()] == literal.is_positive()
    }
}
