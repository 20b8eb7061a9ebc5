//! The values of gates under one assignment of the inputs.
//!
//! The solver's own values for gates cannot be used: clauses tie a gate to its operands in only the
//! direction that was needed.

use super::gates::{Bit, Gates};

#[derive(Default)]
pub struct GateValues {
    values: Vec<Option<bool>>,
}

impl GateValues {
    pub fn reset(&mut self, gates: usize, inputs: impl Iterator<Item = (Bit, bool)>) {
        self.values.clear();
        self.values.resize(gates, None);
        for (input, value) in inputs {
            self.values[input.gate()] = Some(value);
        }
    }

    /// `default` gives the inputs that no clause mentions.
    pub fn value(&mut self, gates: &Gates, bit: Bit, default: impl Fn(Bit) -> bool) -> bool {
        self.values.resize(gates.len(), None);
        // Each open gate with the number of operands already seen.
        let mut open = smallvec::SmallVec::<[(Bit, usize); 16]>::new();
        if self.known(bit).is_none() {
            open.push((bit, 0));
        }
        while let Some((top, seen)) = open.pop() {
            let operands = gates.operands(top);
            if let Some(skip) = operands[seen..].iter().position(|&b| self.known(b).is_none()) {
                open.extend([(top, seen + skip + 1), (operands[seen + skip], 0)]);
                continue;
            }
            let value = gates.kind(top).value(operands, |it| self.known(it) == Some(true));
            self.values[top.gate()] = Some(value.unwrap_or_else(|| default(top.positive())));
        }
        self.known(bit) == Some(true)
    }

    fn known(&self, bit: Bit) -> Option<bool> {
        self.values[bit.gate()].map(|value| value != bit.is_negated())
    }
}
