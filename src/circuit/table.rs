//! The truth table of a bit that depends on few inputs.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Bit, Circuit, GateKind};

const MAX_INPUTS: usize = 7;
const MAX_GATES: usize = 600;

impl Circuit {
    /// The inputs in order, and the value in each row. The first input is the lowest bit of the row.
    pub fn truth_table(&self, bit: Bit) -> Option<(Vec<Bit>, Vec<bool>)> {
        let (mut cone, mut pending, mut inputs) = (BTreeSet::new(), vec![bit], Vec::new());
        while let Some(gate) = pending.pop().map(Bit::positive) {
            if cone.insert(gate) {
                inputs.extend((self.gates.kind(gate) == GateKind::Input).then_some(gate));
                (inputs.len() <= MAX_INPUTS && cone.len() <= MAX_GATES).then_some(())?;
                pending.extend(self.gates.operands(gate));
            }
        }
        inputs.sort_unstable();
        let (rows, mut tables) = (0..1 << inputs.len(), FxHashMap::<Bit, u128>::default());
        let table = |tables: &FxHashMap<Bit, u128>, bit: Bit| {
            tables[&bit.positive()] ^ u128::from(bit.is_negated()).wrapping_neg()
        };
        for gate in cone {
            let operands = self.gates.operands(gate).iter().map(|it| table(&tables, *it));
            let own = match (self.gates.kind(gate), &operands.collect_vec()[..]) {
                (GateKind::And, operands) => operands.iter().fold(!0, |all, it| all & it),
                (GateKind::Xor, [a, b]) => a ^ b,
                (GateKind::Ite, [test, then, otherwise]) => test & then | !test & otherwise,
                _ => inputs.binary_search(&gate).map_or(0, |place| {
                    rows.clone().map(|row: u128| (row >> place & 1) << row).sum()
                }),
            };
            tables.insert(gate, own);
        }
        let own = table(&tables, bit);
        Some((inputs, rows.map(|row| own >> row & 1 == 1).collect()))
    }
}
