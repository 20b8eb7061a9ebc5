//! The store of gates, in which equal gates are one.
//!
//! They are n-ary `and`, `xor` and `ite`, with free negation.

use std::hash::BuildHasher;
use std::ops::Not;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The output of a gate, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(u32);

impl Bit {
    pub const FALSE: Bit = Bit(0);
    pub const TRUE: Bit = Bit(1);

    pub fn constant(value: bool) -> Bit {
        Bit(value.into())
    }

    pub fn as_constant(self) -> Option<bool> {
        (self.0 < 2).then_some(self == Bit::TRUE)
    }

    pub fn negate_if(self, negate: bool) -> Bit {
        Bit(self.0 ^ u32::from(negate))
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn positive(self) -> Bit {
        Bit(self.0 & !1)
    }

    /// `images` has one for each gate.
    pub(super) fn image(self, images: &[Bit]) -> Bit {
        images[self.gate()].negate_if(self.is_negated())
    }

    /// The gate's number, which is above those of its operands.
    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }
}

impl Not for Bit {
    type Output = Bit;

    fn not(self) -> Bit {
        Bit(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GateKind {
    False,
    Input,
    /// Two or more operands, sorted.
    And,
    Xor,
    Ite,
}

impl GateKind {
    /// `None` for an input.
    #[inline]
    pub fn value(self, operands: &[Bit], truth: impl Fn(Bit) -> bool) -> Option<bool> {
        Some(match self {
            GateKind::False => false,
            GateKind::Input => return None,
            GateKind::And => operands.iter().copied().all(truth),
            GateKind::Xor => truth(operands[0]) != truth(operands[1]),
            GateKind::Ite => truth(operands[if truth(operands[0]) { 1 } else { 2 }]),
        })
    }
}

#[derive(Clone, Copy)]
struct Gate {
    start: u32,
    end: u32,
    kind: GateKind,
    /// How many gates read this one, up to 255.
    readers: u8,
}

pub struct Gates {
    gates: Vec<Gate>,
    operands: Vec<Bit>,
    /// Each gate with its hash, so that growing the table does not visit the gates.
    table: HashTable<(Bit, u32)>,
}

/// Spreads a short hash over both ends of a word, which the table uses for different things.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Gates {
    pub fn new() -> Self {
        let mut gates = Gates { gates: Vec::new(), operands: Vec::new(), table: HashTable::new() };
        gates.push(GateKind::False, &[]);
        gates
    }

    pub fn len(&self) -> usize {
        self.gates.len()
    }

    pub fn bytes(&self) -> usize {
        self.gates.len() * size_of::<Gate>()
            + self.operands.len() * size_of::<Bit>()
            + self.table.capacity() * (size_of::<(Bit, u32)>() + 2)
    }

    pub fn kind(&self, bit: Bit) -> GateKind {
        self.gates[bit.gate()].kind
    }

    pub fn operands(&self, bit: Bit) -> &[Bit] {
        let gate = self.gates[bit.gate()];
        &self.operands[gate.start as usize..gate.end as usize]
    }

    pub fn is_shared(&self, bit: Bit) -> bool {
        self.gates[bit.gate()].readers > 1
    }

    /// The gates that `roots` depend on and that `is_seen` does not mark yet, operands first.
    pub fn cone(&self, roots: &[Bit], is_seen: &mut [bool]) -> Vec<Bit> {
        let (mut cone, mut pending) = (Vec::new(), roots.to_vec());
        while let Some(bit) = pending.pop() {
            if !std::mem::replace(&mut is_seen[bit.gate()], true) {
                cone.push(bit.positive());
                pending.extend(self.operands(bit));
            }
        }
        cone.sort_unstable();
        cone
    }

    /// The bits of which `bit` is the conjunction.
    pub fn conjuncts(&self, bit: Bit) -> Vec<Bit> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![bit], FxHashSet::default());
        while let Some(bit) = pending.pop() {
            match self.kind(bit) {
                _ if !seen.insert(bit) => {}
                GateKind::And if !bit.is_negated() => pending.extend(self.operands(bit)),
                _ => found.push(bit),
            }
        }
        found
    }

    pub fn input(&mut self) -> Bit {
        self.push(GateKind::Input, &[])
    }

    pub fn intern(&mut self, kind: GateKind, operands: &[Bit]) -> Bit {
        let hash = FxBuildHasher.hash_one((kind, operands)) as u32;
        let same = |&(bit, other): &(Bit, u32)| {
            other == hash && self.kind(bit) == kind && self.operands(bit) == operands
        };
        if let Some(&(bit, _)) = self.table.find(widen(hash), same) {
            return bit;
        }
        let bit = self.push(kind, operands);
        self.table.insert_unique(widen(hash), (bit, hash), |&(_, hash)| widen(hash));
        bit
    }

    fn push(&mut self, kind: GateKind, operands: &[Bit]) -> Bit {
        for operand in operands {
            let readers = &mut self.gates[operand.gate()].readers;
            *readers = readers.saturating_add(1);
        }
        let narrow = |index| u32::try_from(index).expect("the memory cap keeps indices small");
        let start = narrow(self.operands.len());
        self.operands.extend_from_slice(operands);
        self.gates.push(Gate { start, end: narrow(self.operands.len()), kind, readers: 0 });
        Bit(narrow(2 * (self.gates.len() - 1)))
    }
}
