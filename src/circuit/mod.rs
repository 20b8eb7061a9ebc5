//! Hash-consed gates and buses of them, their simulation, their CNF, and the SAT solvers behind it.
//!
//! **Invariant.** Gates, clauses and the solver's search are all charged to the meter, and a
//! circuit that was stopped stays stopped. It knows no Lisp.
//!
//! Building a gate cannot fail; its cost is charged at the next [`Circuit::charge`], which a caller
//! makes at least once in each of its own steps. Nothing reaches the solver until a solve needs it.
//!
//! The solver decides inputs first: with seed 0 in order and false, with any other seed in a
//! shuffled order and with scrambled values.

mod bus;
mod cnf;
mod gates;
mod logic;
mod model;
mod satisfy;
mod simulate;
mod solver;
mod sweep;
mod table;
#[cfg(test)]
mod tests;

pub use bus::{Bus, number, signed_digits, width_between};
pub use gates::{Bit, GateKind};
pub use solver::Backend;

use std::collections::BTreeSet;

use fastrand::Rng;
use num_bigint::BigInt;
use smallvec::SmallVec;

use crate::budget::{Meter, Stop};
use cnf::Cnf;
use gates::Gates;
use model::GateValues;

/// Inputs that are one number, from the lowest bit up.
#[derive(Clone)]
struct Field {
    bits: SmallVec<[Bit; 2]>,
    /// The least and the greatest value, if the bits could spell others.
    range: Option<Box<[BigInt; 2]>>,
}

/// A growing set of gates, the bits that are asserted, and one incremental solver.
pub struct Circuit {
    gates: Gates,
    fields: Vec<Field>,
    /// The stretches that were cut out of words, after the width of each word.
    slices: BTreeSet<[usize; 3]>,
    /// The outputs of each large multiplier and divider.
    arrays: Vec<Vec<Bit>>,
    asserted: Vec<Bit>,
    backend: Backend,
    seed: u64,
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
            fields: Vec::new(),
            slices: BTreeSet::new(),
            arrays: Vec::new(),
            asserted: Vec::new(),
            backend,
            seed,
            cnf: Cnf::new(backend, meter, seed),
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
        self.asserted.push(bit);
        self.cnf.assert(bit);
    }

    /// The conjunction of `condition` and all that was asserted.
    pub fn assertions_with(&mut self, condition: Bit) -> Bit {
        self.and_all([&self.asserted[..], &[condition]].concat())
    }

    /// Another one each time that the circuit has grown, so that a later search differs.
    pub fn rng(&self) -> Rng {
        Rng::with_seed(self.seed ^ (self.gates.len() as u64) << 32)
    }

    pub fn gate_count(&self) -> usize {
        self.gates.len()
    }

    /// What the gate of `bit` computes, whether or not `bit` negates it.
    pub fn gate(&self, bit: Bit) -> (GateKind, &[Bit]) {
        (self.gates.kind(bit), self.gates.operands(bit))
    }

    /// Makes these values of inputs the model.
    pub fn adopt(&mut self, inputs: impl IntoIterator<Item = (Bit, bool)>) {
        self.model.reset(self.gates.len(), inputs.into_iter());
    }

    /// Whether some inputs make the asserted bits and `assumptions` true.
    pub fn solve(&mut self, assumptions: &[Bit]) -> Result<bool, Stop> {
        self.solve_within(assumptions, u64::MAX)
    }

    fn solve_within(&mut self, assumptions: &[Bit], units: u64) -> Result<bool, Stop> {
        self.charge(1)?;
        let room = self.memory.saturating_sub(self.gates.bytes());
        let satisfiable = self.cnf.solve(&self.gates, assumptions, units, room)?;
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
