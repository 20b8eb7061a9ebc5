//! Boolean connectives, which fold constants and simplify locally.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::gates::GateKind;
use super::{Bit, Circuit, Field};

/// Up to this many bits, "at most one" compares all pairs, which needs no helper variables.
const PAIRWISE: usize = 6;

impl Circuit {
    pub fn input(&mut self) -> Bit {
        let bit = self.gates.input();
        self.fields.push(Field { bits: smallvec![bit], range: None });
        bit
    }

    #[inline]
    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        let (early, late) = (a.min(b), a.max(b));
        if early == Bit::TRUE || early == late {
            late
        } else if early == Bit::FALSE || early == !late {
            Bit::FALSE
        } else {
            self.and_distinct(early, late)
        }
    }

    /// Only the later gate can have the earlier one as an operand.
    fn and_distinct(&mut self, early: Bit, late: Bit) -> Bit {
        if self.gates.kind(late) == GateKind::And {
            let operands = self.gates.operands(late);
            if let Ok(place) = operands.binary_search_by_key(&early.gate(), |bit| bit.gate()) {
                match (late.is_negated(), operands[place] == early) {
                    (false, true) => return late,
                    (false, false) => return Bit::FALSE,
                    (true, false) => return early,
                    (true, true) => {}
                }
            }
        }
        self.gates.intern(GateKind::And, &[early, late])
    }

    #[inline]
    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    #[inline]
    pub fn implies(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(a, !b)
    }

    pub fn and_all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut operands = SmallVec::<[Bit; 16]>::new();
        for bit in bits {
            match bit {
                Bit::FALSE => return Bit::FALSE,
                Bit::TRUE => {}
                _ => operands.push(bit),
            }
        }
        operands.sort_unstable();
        operands.dedup();
        match operands[..] {
            [] => Bit::TRUE,
            [only] => only,
            [a, b] => self.and(a, b),
            _ if operands.windows(2).any(|pair| pair[0] == !pair[1]) => Bit::FALSE,
            _ => self.gates.intern(GateKind::And, &operands),
        }
    }

    pub fn or_all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.and_all(bits.into_iter().map(|bit| !bit))
    }

    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let (early, late) = (a.min(b).positive(), a.max(b).positive());
        let plain = if early == late {
            Bit::FALSE
        } else if early == Bit::FALSE {
            late
        } else {
            match (self.gates.kind(late), self.gates.operands(late)) {
                (GateKind::Xor, &[x, y] | &[y, x]) if x == early => y,
                _ => self.gates.intern(GateKind::Xor, &[early, late]),
            }
        };
        plain.negate_if(a.is_negated() != b.is_negated())
    }

    pub fn iff(&mut self, a: Bit, b: Bit) -> Bit {
        !self.xor(a, b)
    }

    pub fn ite(&mut self, test: Bit, then: Bit, otherwise: Bit) -> Bit {
        if test.is_negated() {
            return self.ite(!test, otherwise, then);
        }
        if test == Bit::FALSE {
            return otherwise;
        }
        match (self.given(test, then), self.given(!test, otherwise)) {
            (a, b) if a == b => a,
            (Bit::TRUE, b) => self.or(test, b),
            (Bit::FALSE, b) => self.and(!test, b),
            (a, Bit::TRUE) => self.or(!test, a),
            (a, Bit::FALSE) => self.and(test, a),
            (a, b) if a == !b => self.xor(test, b),
            (a, b) => {
                let flip = a.is_negated();
                let operands = [test, a.positive(), b.negate_if(flip)];
                self.gates.intern(GateKind::Ite, &operands).negate_if(flip)
            }
        }
    }

    /// A bit that equals `bit` whenever `fact` is true.
    fn given(&self, fact: Bit, bit: Bit) -> Bit {
        if bit.gate() == fact.gate() {
            return Bit::constant(bit == fact);
        }
        match (self.gates.kind(bit), self.gates.operands(bit)) {
            (GateKind::Ite, &[test, then, otherwise]) if test.gate() == fact.gate() => {
                (if test == fact { then } else { otherwise }).negate_if(bit.is_negated())
            }
            _ => bit,
        }
    }

    /// A gate like `gate`, on the images of its operands. An input is its own image.
    pub(super) fn rebuilt(&mut self, gate: Bit, images: &[Bit]) -> Bit {
        let operands = self.gates.operands(gate).iter().map(|it| it.image(images));
        match (self.gates.kind(gate), &operands.collect::<SmallVec<[Bit; 8]>>()[..]) {
            (GateKind::And, operands) => self.and_all(operands.iter().copied()),
            (GateKind::Xor, &[a, b]) => self.xor(a, b),
            (GateKind::Ite, &[test, then, otherwise]) => self.ite(test, then, otherwise),
            _ => gate,
        }
    }

    pub fn at_most_one(&mut self, bits: &[Bit]) -> Bit {
        let mut clashes = SmallVec::<[Bit; 16]>::new();
        if bits.len() <= PAIRWISE {
            clashes.extend(bits.iter().array_combinations().map(|[&a, &b]| self.and(a, b)));
        } else {
            let mut seen = Bit::FALSE;
            for &bit in bits {
                clashes.push(self.and(seen, bit));
                seen = self.or(seen, bit);
            }
        }
        !self.or_all(clashes)
    }
}
