//! Makes the gates of a word, once.

use itertools::Itertools;

use super::operation::{Binary, Operation, Unary};
use super::{Word, WordGraph};
use crate::budget::{Stop, deep};
use crate::circuit::Bus;

impl WordGraph {
    pub fn bus(&mut self, word: &Word) -> Bus {
        let Some(entry) = self.entries.get(word.index()).filter(|_| self.stop.is_none()) else {
            return Bus::constant(word.lo().clone());
        };
        if let Some(bus) = &entry.bus {
            return bus.clone();
        }
        let operation = entry.operation.clone();
        let operands = deep(|| operation.operands().map(|it| self.bus(it)).collect_vec());
        match self.blast(word, &operation, operands).and_then(|it| self.charge(2).map(|()| it)) {
            Ok(bus) => {
                self.entries[word.index()].bus.insert(bus.narrowed(word.lo(), word.hi())).clone()
            }
            Err(stop) => {
                self.stop = Some(stop);
                self.bus(word)
            }
        }
    }

    fn blast(&mut self, word: &Word, operation: &Operation, buses: Vec<Bus>) -> Result<Bus, Stop> {
        let circuit = &mut self.circuit;
        Ok(match (operation, &buses[..]) {
            (Operation::Wires(bus), _) => bus.clone(),
            (Operation::Sum(sum), _) => {
                let terms = buses.into_iter().zip(sum.terms.iter().map(|it| &it.1)).collect_vec();
                circuit.linear(&terms, &sum.constant, (word.lo(), word.hi()))?
            }
            (Operation::Unary(unary, _), [a]) => match *unary {
                Unary::Slice(low, count) => circuit.slice(a, low, count),
                Unary::Length => circuit.length(a),
                Unary::Ones => circuit.count(a.bits().iter().copied()),
            },
            (Operation::Binary(binary, _), [a, b]) => match binary {
                Binary::Product => circuit.mul(a, b)?,
                Binary::Quotient => circuit.div_floor(a, b)?.0,
                Binary::Remainder => circuit.div_floor(a, b)?.1,
                Binary::And => circuit.bit_and(a, b),
                Binary::Or => circuit.bit_or(a, b),
                Binary::Xor => circuit.bit_xor(a, b),
                Binary::Left => circuit.shift_left(a, b)?,
                Binary::Right => circuit.shift_right(a, b),
            },
            (Operation::Ite(test, _), [then, otherwise]) => circuit.ite_bus(*test, then, otherwise),
            _ => unreachable!("there is a bus for each operand"),
        })
    }
}
