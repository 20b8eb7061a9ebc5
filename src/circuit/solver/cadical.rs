//! The CaDiCaL back end. It asks at fixed points of its search whether to stop, and pays there.

use std::cell::Cell;
use std::rc::Rc;

use cadical_sys::{CaDiCal, Learner, Status, Terminator};

use super::{Literal, Solver};
use crate::budget::{Meter, Stop};

const UNITS_TO_START: u64 = 300;

/// CaDiCaL asks after about every tenth decision or conflict.
const UNITS_PER_QUESTION: u64 = 12;

/// A conflict also pays for the propagation before it, which grows with the formula.
const UNITS_PER_CONFLICT: u64 = 80;
const VARIABLES_PER_UNIT: u64 = 40;

#[derive(Clone)]
struct CadicalToll {
    meter: Meter,
    variables: Rc<Cell<u64>>,
}

impl Terminator for CadicalToll {
    fn terminated(&mut self) -> bool {
        self.meter.spend(UNITS_PER_QUESTION).is_err()
    }
}

impl Learner for CadicalToll {
    fn learning(&mut self, size: i32) -> bool {
        let propagation = self.variables.get() / VARIABLES_PER_UNIT;
        // A stop shows at the next question.
        _ = self.meter.spend(UNITS_PER_CONFLICT + propagation + size as u64);
        false
    }

    fn learn(&mut self, _: i32) {}
}

pub struct Cadical {
    toll: CadicalToll,
    solver: CaDiCal,
    failed: Vec<Literal>,
}

impl Cadical {
    pub fn new(meter: &Meter) -> Self {
        let toll = CadicalToll { meter: meter.clone(), variables: Rc::default() };
        let mut solver = CaDiCal::new();
        // Eliminating variables made circuits slower to solve.
        solver.set("elim", 0);
        // Its first guesses would pay no heed to the values that variables lean to.
        solver.set("lucky", 0);
        solver.connect_terminator(toll.clone());
        solver.connect_learner(toll.clone());
        _ = meter.spend(UNITS_TO_START);
        Cadical { toll, solver, failed: Vec::new() }
    }
}

/// CaDiCaL tries variables true first, so each stands for the negation of ours.
fn number(literal: Literal) -> i32 {
    -literal.to_dimacs() as i32
}

impl Solver for Cadical {
    fn declare(&mut self, variables: &[Literal]) -> Result<(), Stop> {
        self.toll.variables.update(|it| it + variables.len() as u64);
        self.solver.resize(self.toll.variables.get() as i32);
        self.toll.meter.spend(variables.len() as u64)
    }

    fn add_clause(&mut self, clause: &[Literal]) {
        clause.iter().copied().map(number).chain([0]).for_each(|it| self.solver.add(it));
    }

    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, Stop> {
        self.toll.meter.spend(20 + self.toll.variables.get() / 16)?;
        self.failed.clear();
        assumptions.iter().for_each(|it| self.solver.assume(number(*it)));
        match self.solver.solve() {
            Status::SATISFIABLE => {
                self.toll.meter.spend(self.toll.variables.get() / 2).map(|()| true)
            }
            Status::UNSATISFIABLE => {
                self.failed
                    .extend(assumptions.iter().filter(|it| self.solver.failed(number(**it))));
                Ok(false)
            }
            Status::UNKNOWN => Err(self.toll.meter.spend(0).expect_err("only the meter stops it")),
        }
    }

    fn failed(&self) -> &[Literal] {
        &self.failed
    }

    fn value(&mut self, literal: Literal) -> bool {
        self.solver.val(number(literal)) == number(literal)
    }
}
