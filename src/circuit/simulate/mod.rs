//! Seeks inputs for a goal by running the gates on 256 of them at once, guided by [rarity].

mod parity;
mod patterns;
mod program;
mod rarity;

use std::rc::Rc;

use itertools::Itertools;

use self::parity::Parities;
use self::patterns::{Pattern, Patterns};
use self::program::{GROUPS, Program, both};
pub use self::program::{Lanes, Wire};
use self::rarity::{Rarities, pattern, some_lane};
use super::{Bit, Circuit};
use crate::budget::{Meter, Stop};

const SLOTS_PER_UNIT: usize = 40;
const BYTES_PER_SLOT: usize = 64;

/// What was rare is forgotten after so many batches, and then after half as many more each time.
const FIRST_EPOCH: u64 = 400;

const BATCHES_PER_ELIMINATION: u64 = 32;

type Inputs = Vec<(Bit, bool)>;

pub struct Simulator {
    program: Program,
    inputs: Vec<Bit>,
    assertions: Wire,
    goal: Wire,
    /// The slots up to here serve the assertions.
    asserting: usize,
    patterns: Patterns,
    parities: Parities,
    parity_work: usize,
    /// Of the assertions' wires on any input, and of all wires on those that meet the assertions.
    rarities: [Rarities; 2],
    batches: u64,
    epoch_end: u64,
    meter: Meter,
}

impl Circuit {
    /// Goes on until the model satisfies the asserted bits, `condition` and `goal`. False if that is plainly vain.
    pub fn simulate(&mut self, condition: Bit, goal: Bit) -> Result<bool, Stop> {
        let assertions = self.assertions_with(condition);
        if self.and(assertions, goal) == Bit::FALSE || self.fields.is_empty() {
            return Ok(false);
        }
        let mut simulator = Simulator::new(self, assertions, goal)?;
        // By then, every input has most likely been tried.
        for _ in 0..8u64 << simulator.inputs.len().min(60) {
            if let Some(found) = simulator.step()? {
                self.adopt(found);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Simulator {
    /// Requires that the circuit has inputs.
    pub fn new(circuit: &Circuit, assertions: Bit, goal: Bit) -> Result<Simulator, Stop> {
        let Circuit { gates, fields, meter, .. } = circuit;
        let inputs = fields.iter().flat_map(|it| it.bits.iter().copied()).collect_vec();
        let mut program = Program::new(gates, &inputs);
        let (roots, assertions) = ([assertions, goal], program.compile(gates, assertions));
        let (asserting, goal) = (program.slots(), program.compile(gates, goal));
        if program.slots() * BYTES_PER_SLOT > circuit.memory {
            return Err(Stop::Memory);
        }
        let parities = Parities::required_by(roots, gates, &program);
        meter.spend((program.slots() + parities.cost) as u64 / 2)?;
        Ok(Simulator {
            patterns: Patterns::new(circuit),
            rarities: [0..0, 0..0].map(Rarities::new),
            meter: meter.clone(),
            program,
            inputs,
            assertions,
            goal,
            asserting,
            parities,
            parity_work: 0,
            batches: 0,
            epoch_end: 0,
        })
    }

    pub fn slots(&self) -> usize {
        self.program.slots()
    }

    pub fn wire(&self, bit: Bit) -> Wire {
        self.program.wire(bit)
    }

    /// In the latest batch.
    pub fn lanes(&self, wire: Wire) -> Lanes {
        self.program.lanes(wire)
    }

    /// Runs a batch. Returns inputs that meet the assertions and the goal, if it has any.
    pub fn step(&mut self) -> Result<Option<Inputs>, Stop> {
        if self.batches == self.epoch_end {
            self.epoch_end += FIRST_EPOCH + self.epoch_end / 2;
            self.rarities = [self.asserting, self.slots()].map(|end| Rarities::new(1..end));
        }
        if self.batches.is_multiple_of(BATCHES_PER_ELIMINATION) {
            self.parity_work = self.parities.eliminate(&mut self.patterns.rng);
            self.meter.spend(self.parity_work as u64 / 8)?;
        }
        self.batches += 1;
        for group in 0..GROUPS {
            let parent = (group > 0 && self.batches > 2).then(|| self.parent()).flatten();
            match parent {
                Some(parent) if self.patterns.rng.u8(..3) == 0 => {
                    let rng = &mut self.patterns.rng;
                    let partners = (0..64).filter_map(|_| self.rarities[1].any(rng)).collect_vec();
                    self.patterns.cross(&parent, &partners);
                    self.meter.spend(self.inputs.len() as u64 / 16)?;
                }
                Some(parent) => self.patterns.vary(&parent),
                None => self.patterns.draw(),
            }
            self.patterns.confine();
            self.parities.enforce(&mut self.patterns.bits);
            self.program.set_inputs(group, &self.patterns.bits);
        }
        self.run()
    }

    fn parent(&mut self) -> Option<Rc<Pattern>> {
        let ([any, valid], rng) = (&mut self.rarities, &mut self.patterns.rng);
        (rng.u8(..12) > 0).then(|| valid.choose(rng)).flatten().or_else(|| any.choose(rng))
    }

    /// As [`Simulator::step`], on inputs that have these values or are one bit away from them.
    pub fn step_from(
        &mut self,
        values: impl Iterator<Item = (Bit, bool)>,
    ) -> Result<Option<Inputs>, Stop> {
        let values =
            values.map(|(input, value)| (self.wire(input).slot() - 1, value)).collect_vec();
        for group in 0..GROUPS {
            self.patterns.draw();
            values.iter().for_each(|&(at, it)| self.patterns.bits[at] = if it { !0 } else { 0 });
            self.patterns.flip_a_bit(0..self.inputs.len(), 1..64);
            self.program.set_inputs(group, &self.patterns.bits);
        }
        self.run()
    }

    fn run(&mut self) -> Result<Option<Inputs>, Stop> {
        self.program.run();
        let (valid, reached) = (self.lanes(self.assertions), self.lanes(self.goal));
        let found: Lanes = both(valid, reached);
        if found != [0; GROUPS] {
            let values = pattern(&self.program, some_lane(found, 0));
            return Ok(Some(self.inputs.iter().copied().zip(values).collect()));
        }
        let mut work = self.slots() + 12 * self.inputs.len() + self.parity_work;
        for (rarities, lanes) in self.rarities.iter_mut().zip([[!0; GROUPS], valid]) {
            work += rarities.note(&self.program, lanes, &mut self.patterns.rng);
        }
        self.meter.spend(20 + (work / SLOTS_PER_UNIT) as u64)?;
        Ok(None)
    }
}
