//! Gates as a flat list of steps, each of which works on 256 inputs at once.

use std::array::from_fn;
use std::ops::Not;

use crate::circuit::gates::{Bit, GateKind, Gates};

/// Lanes come in groups of 64, which are made in the same way.
pub const GROUPS: usize = 4;

/// A bit's value in each lane.
pub type Lanes = [u64; GROUPS];

#[inline]
pub fn both(a: Lanes, b: Lanes) -> Lanes {
    from_fn(|at| a[at] & b[at])
}

/// The value in a slot, or its negation. Slot 0 is false, and the inputs follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire(u32);

impl Wire {
    pub const FALSE: Wire = Wire(0);

    pub fn of(slot: usize) -> Wire {
        Wire(2 * slot as u32)
    }

    pub fn slot(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negate_if(self, negate: bool) -> Wire {
        Wire(self.0 ^ u32::from(negate))
    }

    #[inline]
    fn mask(self) -> u64 {
        u64::from(self.0 & 1).wrapping_neg()
    }
}

impl Not for Wire {
    type Output = Wire;

    fn not(self) -> Wire {
        self.negate_if(true)
    }
}

pub struct Program {
    /// Every step is an if-then-else, so that running has no branch. Only `then` may be negated.
    steps: Vec<[Wire; 3]>,
    /// By gate.
    wires: Vec<Wire>,
    is_compiled: Vec<bool>,
    values: Vec<Lanes>,
    inputs: usize,
}

impl Program {
    pub fn new(gates: &Gates, inputs: &[Bit]) -> Program {
        let mut wires = vec![Wire::FALSE; gates.len()];
        inputs.iter().zip(1..).for_each(|(input, slot)| wires[input.gate()] = Wire::of(slot));
        let (values, is_compiled) = (vec![[0; GROUPS]; 1 + inputs.len()], vec![false; gates.len()]);
        Program { steps: Vec::new(), wires, is_compiled, values, inputs: inputs.len() }
    }

    /// A long conjunction becomes a chain, whose links tell how near it is to holding.
    pub fn compile(&mut self, gates: &Gates, root: Bit) -> Wire {
        for gate in gates.cone(&[root], &mut self.is_compiled) {
            self.wires[gate.gate()] = match (gates.kind(gate), gates.operands(gate)) {
                (GateKind::And, [first, rest @ ..]) => {
                    let first = self.wire(*first);
                    rest.iter().fold(first, |all, it| self.ite(all, self.wire(*it), Wire::FALSE))
                }
                (GateKind::Xor, &[a, b]) => self.ite(self.wire(a), self.wire(!b), self.wire(b)),
                (GateKind::Ite, &[a, b, c]) => self.ite(self.wire(a), self.wire(b), self.wire(c)),
                _ => continue,
            };
        }
        self.wire(root)
    }

    fn ite(&mut self, test: Wire, then: Wire, otherwise: Wire) -> Wire {
        if test.is_negated() {
            return self.ite(!test, otherwise, then);
        }
        let flip = otherwise.is_negated();
        self.steps.push([test, then.negate_if(flip), otherwise.negate_if(flip)]);
        self.values.push([0; GROUPS]);
        Wire::of(self.values.len() - 1).negate_if(flip)
    }

    /// Requires an input, or a gate that was compiled.
    pub fn wire(&self, bit: Bit) -> Wire {
        self.wires[bit.gate()].negate_if(bit.is_negated())
    }

    pub fn slots(&self) -> usize {
        self.values.len()
    }

    pub fn inputs(&self) -> &[Lanes] {
        &self.values[1..=self.inputs]
    }

    pub fn set_inputs(&mut self, group: usize, values: &[u64]) {
        self.values[1..].iter_mut().zip(values).for_each(|(lanes, value)| lanes[group] = *value);
    }

    pub fn run(&mut self) {
        let values = &mut self.values[..];
        for ([test, then, otherwise], slot) in self.steps.iter().zip(1 + self.inputs..) {
            let [a, b, c] = [test, then, otherwise].map(|it| values[it.slot()]);
            values[slot] = from_fn(|at| c[at] ^ a[at] & (b[at] ^ then.mask() ^ c[at]));
        }
    }

    #[inline]
    pub fn lanes(&self, wire: Wire) -> Lanes {
        self.values[wire.slot()].map(|it| it ^ wire.mask())
    }
}
