//! What a suspended run wants to know of a hole, when that is less than its value.

use std::cmp::Ordering;

use super::code::Op;
use super::run::has_type;
use super::{InputHole, Machine, MachineValue};
use crate::lisp::{Object, number};
use crate::logic::Primitive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoleQuestion {
    /// Whether it satisfies this recogniser.
    Is(Primitive),
    /// Whether it is this atom.
    Equals(MachineValue),
    Below(i64),
    Above(i64),
}

impl Machine {
    /// What the run that demands `hole` asks of it. `None` if only its value will do.
    pub fn question(&self, hole: InputHole) -> Option<HoleQuestion> {
        const CONSP: HoleQuestion = HoleQuestion::Is(Primitive::Consp);
        let is_hole = |register| self.thread.register(register) == MachineValue::hole(hole);
        let known = |register| self.heap.resolve(self.thread.register(register)).ok();
        let equals = |other: MachineValue| match other.as_cons() {
            Some(_) => CONSP,
            None => HoleQuestion::Equals(other),
        };
        Some(match self.code.ops[self.thread.next as usize] {
            Op::Car { .. } | Op::Cdr { .. } | Op::Path { .. } | Op::JumpIfCons { .. } => CONSP,
            Op::JumpIfNil { .. } => HoleQuestion::Equals(MachineValue::NIL),
            Op::JumpIfIs { constant, .. } => {
                HoleQuestion::Equals(MachineValue::from_short(constant))
            }
            Op::JumpIfType { recogniser, .. } => HoleQuestion::Is(recogniser),
            // One part that differs settles the whole comparison.
            Op::JumpIfEqual { a, b, .. } => {
                let (a, b) = (self.thread.register(a), self.thread.register(b));
                equals(self.heap.opposite(hole, a, b, self.thread.fuel)?)
            }
            Op::JumpIfLess { a, b, .. } if is_hole(a) => HoleQuestion::Below(known(b)?.as_int()?),
            Op::JumpIfLess { a, b, .. } if is_hole(b) => HoleQuestion::Above(known(a)?.as_int()?),
            Op::JumpIfBelow { bound, .. } => HoleQuestion::Below(bound.into()),
            Op::JumpIfAbove { bound, .. } => HoleQuestion::Above(bound.into()),
            _ => return None,
        })
    }

    /// Carries out the instruction that asked [`Machine::question`], leaving the hole empty.
    /// `consp` and `equal` can be answered only "no": for "yes", fill the hole.
    pub fn answer(&mut self, truth: bool) {
        let mut op = self.code.ops[self.thread.next as usize];
        self.thread.next += 1;
        match op {
            Op::Car { to, .. } | Op::Cdr { to, .. } | Op::Path { to, .. } => {
                self.thread.set_register(to, MachineValue::NIL)
            }
            Op::JumpIfNil { when, .. }
            | Op::JumpIfCons { when, .. }
            | Op::JumpIfType { when, .. }
            | Op::JumpIfEqual { when, .. }
            | Op::JumpIfIs { when, .. }
            | Op::JumpIfLess { when, .. }
            | Op::JumpIfBelow { when, .. }
            | Op::JumpIfAbove { when, .. }
                if when == truth =>
            {
                self.thread.next = op.target_mut().map_or(self.thread.next, |target| *target);
            }
            _ => {}
        }
    }

    /// The answer if the hole held `atom`.
    pub fn answer_for(&self, question: HoleQuestion, atom: MachineValue) -> bool {
        let compare = |bound: i64| match self.heap.atom(atom) {
            Object::Int(n) => n.cmp(&bound),
            Object::Symbol(_) | Object::Char(_) | Object::String(_) => 0.cmp(&bound),
            other => number::compare(&other, &Object::Int(bound)),
        };
        match question {
            HoleQuestion::Is(recogniser) => {
                has_type(recogniser, atom, &self.heap, &self.world.packages)
            }
            HoleQuestion::Equals(other) if other.is_immediate() => atom == other,
            HoleQuestion::Equals(other) => self.heap.atom(atom) == self.heap.atom(other),
            HoleQuestion::Below(bound) => compare(bound) == Ordering::Less,
            HoleQuestion::Above(bound) => compare(bound) == Ordering::Greater,
        }
    }
}
