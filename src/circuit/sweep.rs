//! Merges gates that compute the same function.
//!
//! Gates that agree on all simulated inputs are a class. From the inputs up, each is rebuilt on its
//! merged operands, and a solver is asked whether it can differ from the first of its class. If it
//! can, those inputs are simulated too, which splits classes and may well satisfy the goal.

use rustc_hash::FxHashMap;

use super::cnf::Cnf;
use super::simulate::{Lanes, Simulator, Wire};
use super::{Bit, Circuit};
use crate::budget::Stop;

const FIRST_BATCHES: usize = 60;

/// For one question, besides what its clauses cost.
const QUESTION_UNITS: u64 = 10_000;

/// A solver that has taken in many cones is slow on each.
const QUESTIONS_PER_SOLVER: u64 = 300;

/// What all questions may cost.
const PATIENCE_PER_GATE: i64 = 30;
const PATIENCE_PER_MERGE: i64 = 600;

pub enum Swept {
    /// The model satisfies the assertions and the goal.
    Satisfied,
    /// A bit that is equivalent to their conjunction.
    Reduced(Bit),
}

/// For each slot of a simulator, the earliest wire that it has always equalled.
struct Classes {
    firsts: Vec<Wire>,
    /// The slots that are not their own first.
    followers: Vec<usize>,
}

impl Classes {
    fn new(simulator: &Simulator) -> Classes {
        let first = |slot| Wire::FALSE.negate_if(simulator.lanes(Wire::of(slot))[0] & 1 == 1);
        let slots = simulator.slots();
        Classes { firsts: (0..slots).map(first).collect(), followers: (1..slots).collect() }
    }

    fn refine(&mut self, simulator: &Simulator) {
        let mut parted = FxHashMap::<(usize, Lanes), Wire>::default();
        self.followers.retain(|&slot| {
            let first = &mut self.firsts[slot];
            let own = Wire::of(slot).negate_if(first.is_negated());
            let lanes = simulator.lanes(own);
            if lanes != simulator.lanes(Wire::of(first.slot())) {
                let new = *parted.entry((first.slot(), lanes)).or_insert(own);
                *first = new.negate_if(first.is_negated());
            }
            first.slot() != slot
        });
    }
}

struct Sweeper {
    simulator: Simulator,
    classes: Classes,
    /// By slot, a rebuilt bit that stands for the class of which it is the first.
    leaders: Vec<Option<Bit>>,
    solver: Option<Cnf>,
    questions: u64,
    /// The units left for questions.
    patience: i64,
}

impl Circuit {
    /// Requires that there are inputs.
    pub(super) fn sweep(&mut self, assertions: Bit, goal: Bit) -> Result<Swept, Stop> {
        let (mut simulator, mut classes) = (Simulator::new(self, assertions, goal)?, None);
        for _ in 0..FIRST_BATCHES {
            if let Some(found) = simulator.step()? {
                self.adopt(found);
                return Ok(Swept::Satisfied);
            }
            classes.get_or_insert_with(|| Classes::new(&simulator)).refine(&simulator);
        }
        let cone = self.gates.cone(&[assertions, goal], &mut vec![false; self.gates.len()]);
        let mut sweeper = Sweeper {
            classes: classes.expect("there was a batch"),
            leaders: (0..simulator.slots()).map(|it| (it == 0).then_some(Bit::FALSE)).collect(),
            simulator,
            solver: None,
            questions: 0,
            patience: PATIENCE_PER_GATE * cone.len() as i64,
        };
        let mut images = vec![Bit::FALSE; self.gates.len()];
        for gate in cone {
            let image = self.rebuilt(gate, &images);
            self.charge(1)?;
            match sweeper.merged(self, sweeper.simulator.wire(gate), image)? {
                Some(image) => images[gate.gate()] = image,
                None => return Ok(Swept::Satisfied),
            }
        }
        Ok(Swept::Reduced(self.and(assertions.image(&images), goal.image(&images))))
    }
}

impl Sweeper {
    /// The earliest bit that is proved equal to `image`. `None` if the goal was satisfied on the way.
    fn merged(
        &mut self,
        circuit: &mut Circuit,
        wire: Wire,
        image: Bit,
    ) -> Result<Option<Bit>, Stop> {
        while self.patience > 0 && image.as_constant().is_none() {
            let first = self.classes.firsts[wire.slot()].negate_if(wire.is_negated());
            let leader =
                self.leaders[first.slot()].get_or_insert(image.negate_if(first.is_negated()));
            let (other, before) = (leader.negate_if(first.is_negated()), circuit.meter.spent());
            if other == image {
                break;
            }
            let answer = self.can_differ(circuit, image, other);
            self.patience -= (circuit.meter.spent() - before) as i64;
            match (answer, &mut self.solver) {
                (Ok(false), _) => {
                    self.patience += PATIENCE_PER_MERGE;
                    return Ok(Some(other));
                }
                (Ok(true), Some(solver)) => {
                    if let Some(found) = self.simulator.step_from(solver.inputs())? {
                        circuit.adopt(found);
                        return Ok(None);
                    }
                    self.patience -= (self.simulator.slots() / 32) as i64;
                    self.classes.refine(&self.simulator);
                    if self.classes.firsts[wire.slot()].slot() == first.slot() {
                        // `other` stood in for a link of a chain, and has left the class.
                        self.leaders[first.slot()] = None;
                    }
                }
                _ => {
                    circuit.charge(0)?;
                    self.solver = None;
                    break;
                }
            }
        }
        Ok(Some(image))
    }

    fn can_differ(&mut self, circuit: &Circuit, a: Bit, b: Bit) -> Result<bool, Stop> {
        let Circuit { gates, backend, meter, seed, memory, .. } = circuit;
        self.questions += 1;
        self.solver.take_if(|_| self.questions.is_multiple_of(QUESTIONS_PER_SOLVER));
        let solver = self.solver.get_or_insert_with(|| Cnf::new(*backend, meter, *seed));
        solver.expect_arithmetic();
        // The solver's toll misses its passes over all that it holds.
        meter.spend(solver.variables() as u64 / 4)?;
        let mut can_be = |both: [Bit; 2]| solver.solve(gates, &both, QUESTION_UNITS, *memory);
        Ok(can_be([a, !b])? || can_be([!a, b])?)
    }
}
