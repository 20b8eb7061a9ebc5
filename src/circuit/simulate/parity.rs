//! Solves what is required of the parities of inputs, as by a code or a CRC, by elimination.

use std::collections::BTreeSet;

use fastrand::Rng;
use num_bigint::BigUint;

use super::program::Program;
use crate::circuit::gates::{Bit, GateKind, Gates};

const MAX_EQUATIONS: usize = 256;

/// Each equation is a set of slots whose exclusive or is 0. Slot 0 stands for 1.
pub struct Parities {
    equations: Vec<BigUint>,
    /// Slots, and the others of which each is the exclusive or.
    solved: Vec<(usize, Vec<usize>)>,
    /// The gates that were visited.
    pub cost: usize,
}

impl Parities {
    pub fn required_by(roots: [Bit; 2], gates: &Gates, program: &Program) -> Parities {
        let (conjuncts, mut cost) = (roots.into_iter().flat_map(|it| gates.conjuncts(it)), 0);
        let equations = conjuncts.filter_map(|it| equation(it, gates, program, &mut cost));
        Parities { equations: equations.take(MAX_EQUATIONS).collect(), solved: Vec::new(), cost }
    }

    /// Chooses anew which inputs follow from the others. Returns the work that one use of them is.
    pub fn eliminate(&mut self, rng: &mut Rng) -> usize {
        let mut pivots = Vec::new();
        for at in 0..self.equations.len() {
            let equation = self.equations[at].clone();
            let inputs: Vec<usize> = slots(&equation).filter(|it| *it > 0).collect();
            let Some(pivot) = rng.choice(inputs) else { continue };
            for (_, other) in self.equations.iter_mut().enumerate().filter(|it| it.0 != at) {
                if other.bit(pivot as u64) {
                    *other ^= &equation;
                }
            }
            pivots.push((at, pivot));
        }
        let others = |at: usize, pivot| slots(&self.equations[at]).filter(move |it| *it != pivot);
        self.solved = pivots.iter().map(|&(at, it)| (it, others(at, it).collect())).collect();
        self.solved.iter().map(|it| it.1.len()).sum()
    }

    pub fn enforce(&self, inputs: &mut [u64]) {
        for (pivot, others) in &self.solved {
            let value = |slot: &usize| slot.checked_sub(1).map_or(!0, |at| inputs[at]);
            inputs[pivot - 1] = others.iter().map(value).fold(0, |all, it| all ^ it);
        }
    }
}

fn slots(equation: &BigUint) -> impl Iterator<Item = usize> {
    (0..equation.bits()).filter(|it| equation.bit(*it)).map(|it| it as usize)
}

/// `None` unless `bit` is an exclusive or of inputs, once all that comes twice has cancelled.
fn equation(bit: Bit, gates: &Gates, program: &Program, cost: &mut usize) -> Option<BigUint> {
    let mut equation = BigUint::from(u8::from(!bit.is_negated()));
    let mut odd = BTreeSet::from([bit.positive()]);
    while let Some(gate) = odd.pop_last() {
        *cost += 1;
        match gates.kind(gate) {
            GateKind::Input => equation.set_bit(program.wire(gate).slot() as u64, true),
            GateKind::Xor => {
                gates.operands(gate).iter().for_each(|it| _ = odd.remove(it) || odd.insert(*it))
            }
            _ => return None,
        }
    }
    Some(equation)
}
