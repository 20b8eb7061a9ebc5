//! Hash-consed gates, exact integer words, their CNF, and the SAT solvers behind it.
//!
//! **Invariant.** Gates, clauses and the solver's search are all charged to the meter, and a
//! circuit that was stopped stays stopped. It knows no Lisp.
//!
//! Building a gate cannot fail; its cost is charged at the next [`Circuit::charge`], which a caller
//! makes at least once in each of its own steps. Nothing reaches the solver until a solve needs it.
//!
//! The solver decides inputs first: with seed 0 in order and false, with any other seed in a
//! shuffled order and with scrambled values.

mod cnf;
mod gates;
mod logic;
mod model;
mod solver;
#[cfg(test)]
mod tests;
mod word;

pub use gates::Bit;
pub use solver::Backend;
pub use word::Word;

use crate::budget::{Meter, Stop};
use cnf::Cnf;
use gates::Gates;
use model::GateValues;

/// A growing set of gates, the bits that are asserted, and one incremental solver.
pub struct Circuit {
    gates: Gates,
    cnf: Cnf,
    model: GateValues,
    meter: Meter,
    memory: usize,
    /// The size of `gates` at the last charge.
    charged: usize,
}

impl Circuit {
    /// With seed 0, models lean towards false inputs. Past about `memory` bytes, work stops.
    pub fn on(backend: Backend, meter: &Meter, seed: u64, memory: usize) -> Self {
        Circuit {
            gates: Gates::new(),
            cnf: Cnf::new(backend.start(meter), seed),
            model: GateValues::default(),
            meter: meter.clone(),
            memory,
            charged: 0,
        }
    }

    /// A circuit on the solver that tests are about: CaDiCaL if it is built in.
    #[cfg(test)]
    pub fn new(meter: &Meter, seed: u64, memory: usize) -> Self {
        #[cfg(feature = "cadical")]
        let backend = Backend::Cadical;
        #[cfg(not(feature = "cadical"))]
        let backend = Backend::CheckedVarisat;
        Circuit::on(backend, meter, seed, memory)
    }

    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    /// Charges `units` and the gates built since the last call, and checks the memory in use.
    #[inline]
    pub fn charge(&mut self, units: u64) -> Result<(), Stop> {
        let built = self.gates.len() - std::mem::replace(&mut self.charged, self.gates.len());
        if built > 0 && self.bytes() > self.memory {
            return Err(Stop::Memory);
        }
        self.meter.spend(units + built as u64)
    }

    /// An estimate of the memory that gates and clauses take. Learnt clauses are not counted.
    pub fn bytes(&self) -> usize {
        self.gates.bytes() + self.cnf.bytes()
    }

    /// Makes `bit` true in every later model.
    pub fn assert(&mut self, bit: Bit) {
        self.cnf.assert(bit);
    }

    /// Whether some inputs make the asserted bits and `assumptions` true.
    pub fn solve(&mut self, assumptions: &[Bit]) -> Result<bool, Stop> {
        self.charge(1)?;
        let room = self.memory.saturating_sub(self.gates.bytes());
        let satisfiable = self.cnf.solve(&self.gates, assumptions, &self.meter, room)?;
        if satisfiable {
            self.model.reset(self.gates.len(), self.cnf.inputs());
        }
        Ok(satisfiable)
    }

    /// After an unsatisfiable solve, assumptions that suffice for that answer, in the order given.
    /// If there are none, the asserted bits alone are unsatisfiable.
    pub fn failed_assumptions(&self) -> &[Bit] {
        self.cnf.failed()
    }

    /// The value of any bit, however new, in the last model found.
    pub fn value(&mut self, bit: Bit) -> bool {
        self.model.value(&self.gates, bit, |input| self.cnf.default_value(input))
    }
}
