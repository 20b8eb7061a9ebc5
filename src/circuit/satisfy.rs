//! Answers a question that may be easy or very hard, with more machinery as it proves harder.
//!
//! 1. The incremental solver has a few units, which is enough for most.
//! 2. Multipliers and dividers are left out, and each is put back once a model gets it wrong.
//! 3. The gates are simulated, and those that prove equivalent are [merged](super::sweep).
//! 4. What is left goes to a new solver, as one formula.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cnf::Cnf;
use super::sweep::Swept;
use super::{Bit, Circuit, Field};
use crate::budget::Stop;

/// For the incremental solver, besides one for each gate.
const EASY_UNITS: u64 = 60_000;

/// A multiplier or divider of fewer gates is not worth leaving out.
const MIN_ARRAY_GATES: usize = 500;

impl Circuit {
    /// Whether some inputs make the asserted bits, `condition` and `goal` true.
    pub fn satisfy(&mut self, condition: Bit, goal: Bit) -> Result<bool, Stop> {
        self.cnf.expect_arithmetic();
        match self.solve_within(&[condition, goal], EASY_UNITS + self.gates.len() as u64) {
            Err(Stop::Units) => self.meter.spend(0)?,
            answer => return answer,
        }
        let roots = [self.assertions_with(condition), goal];
        let mut is_read = vec![false; self.gates.len()];
        let cone = self.gates.cone(&roots, &mut is_read);
        let read =
            |array: &Vec<Bit>| array.iter().copied().filter(|it| is_read[it.gate()]).collect_vec();
        let arrays = self.arrays.iter().map(read).filter(|it| !it.is_empty()).collect_vec();
        let mut left_out = arrays.into_iter().map(|it| self.stand_ins(it)).collect_vec();
        while !left_out.is_empty() {
            let stand_ins: FxHashMap<Bit, Bit> = left_out.iter().flatten().copied().collect();
            let mut images = vec![Bit::FALSE; is_read.len()];
            for &gate in &cone {
                let stand_in = stand_ins.get(&gate).copied();
                images[gate.gate()] = stand_in.unwrap_or_else(|| self.rebuilt(gate, &images));
            }
            if !self.satisfy_anew(roots.map(|it| it.image(&images)))? {
                return Ok(false);
            }
            if roots.iter().all(|it| self.value(*it)) {
                return Ok(true);
            }
            left_out.retain(|array| {
                array.iter().all(|(gate, input)| self.value(*gate) == self.value(*input))
            });
        }
        self.satisfy_anew(roots)
    }

    /// Notes the outputs of a multiplier or divider that began when there were `start` gates.
    pub(super) fn note_array(&mut self, start: usize, outputs: &[Bit]) {
        if self.gates.len() - start >= MIN_ARRAY_GATES {
            let own = outputs.iter().filter(|it| it.gate() >= start);
            self.arrays.push(own.map(|it| it.positive()).unique().collect());
        }
    }

    /// Each gate, with a fresh input.
    fn stand_ins(&mut self, gates: Vec<Bit>) -> Vec<(Bit, Bit)> {
        let pairs = gates.into_iter().map(|it| (it, self.gates.input())).collect_vec();
        self.fields.push(Field { bits: pairs.iter().map(|it| it.1).collect(), range: None });
        pairs
    }

    fn satisfy_anew(&mut self, [assertions, goal]: [Bit; 2]) -> Result<bool, Stop> {
        let Swept::Reduced(whole) = self.sweep(assertions, goal)? else { return Ok(true) };
        let mut cnf = Cnf::new(self.backend, &self.meter, self.seed);
        cnf.expect_arithmetic();
        cnf.assert(whole);
        let satisfiable = cnf.solve(&self.gates, &[], u64::MAX, self.memory)?;
        if satisfiable {
            self.adopt(cnf.inputs());
        }
        Ok(satisfiable)
    }
}
