//! The machine's instructions.

use super::MachineValue;
use super::lists::ListWalk;
use super::memo::CallMemo;
use crate::logic::{FunctionId, Native, Primitive};

/// A slot of the running function's frame.
pub type Register = u32;

/// An index into the code.
pub type Address = u32;

/// A jump is taken when its test comes out as `when`.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Constant {
        to: Register,
        value: MachineValue,
    },
    Move {
        to: Register,
        from: Register,
    },
    Car {
        to: Register,
        a: Register,
    },
    Cdr {
        to: Register,
        a: Register,
    },
    /// Several of `car` and `cdr`. From the lowest bit up to the leading 1, `cdr` is 1.
    Path {
        to: Register,
        a: Register,
        steps: u32,
    },
    Cons {
        to: Register,
        a: Register,
        b: Register,
    },
    Add {
        to: Register,
        a: Register,
        b: Register,
    },
    AddSmall {
        to: Register,
        a: Register,
        addend: i32,
    },
    Multiply {
        to: Register,
        a: Register,
        b: Register,
    },
    Negate {
        to: Register,
        a: Register,
    },
    /// Any other primitive. A unary one has `a` as `b` too.
    Primitive {
        primitive: Primitive,
        to: Register,
        a: Register,
        b: Register,
    },
    /// If the arguments from `at` on are integers, leaves the value in `at` and skips the call
    /// that follows.
    Native {
        native: Native,
        at: Register,
    },
    /// Likewise for `lexorder`, if they are symbols or small integers.
    Order {
        at: Register,
    },
    /// Likewise for a walk down a list.
    Walk {
        walk: ListWalk,
        at: Register,
    },
    /// `count` arguments, a spare register and the frame of the call that follows start at `at`. If the
    /// table has the value, leaves it in that frame and skips the call and its `Remember`.
    Recall {
        table: u32,
        at: Register,
        count: u32,
    },
    Remember {
        table: u32,
        at: Register,
        count: u32,
    },
    Jump {
        target: Address,
    },
    JumpIfNil {
        when: bool,
        a: Register,
        target: Address,
    },
    JumpIfCons {
        when: bool,
        a: Register,
        target: Address,
    },
    JumpIfType {
        when: bool,
        recogniser: Primitive,
        a: Register,
        target: Address,
    },
    JumpIfEqual {
        when: bool,
        a: Register,
        b: Register,
        target: Address,
    },
    /// `equal` to a constant that [`MachineValue::shortened`] has.
    JumpIfIs {
        when: bool,
        a: Register,
        constant: u32,
        target: Address,
    },
    JumpIfLess {
        when: bool,
        a: Register,
        b: Register,
        target: Address,
    },
    JumpIfBelow {
        when: bool,
        a: Register,
        bound: i32,
        target: Address,
    },
    JumpIfAbove {
        when: bool,
        a: Register,
        bound: i32,
        target: Address,
    },
    /// The callee's frame starts at `at`, where its arguments are and its value will be.
    Call {
        at: Register,
        target: Address,
    },
    /// Moves `count` arguments from `at` to the start of this frame, and jumps.
    TailCall {
        at: Register,
        count: u32,
        target: Address,
    },
    Return {
        a: Register,
    },
    Undefined {
        function: FunctionId,
    },
}

impl Op {
    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Op::Jump { target }
            | Op::JumpIfNil { target, .. }
            | Op::JumpIfCons { target, .. }
            | Op::JumpIfType { target, .. }
            | Op::JumpIfEqual { target, .. }
            | Op::JumpIfIs { target, .. }
            | Op::JumpIfLess { target, .. }
            | Op::JumpIfBelow { target, .. }
            | Op::JumpIfAbove { target, .. }
            | Op::Call { target, .. }
            | Op::TailCall { target, .. } => Some(target),
            _ => None,
        }
    }
}

/// Everything that one machine has compiled.
#[derive(Default)]
pub struct Code {
    pub ops: Vec<Op>,
    /// Where each function starts.
    pub starts: rustc_hash::FxHashMap<FunctionId, Address>,
    /// Who owns the code from each address on, by rising address.
    pub owners: Vec<(Address, Option<FunctionId>)>,
    pub memos: indexmap::IndexMap<FunctionId, CallMemo>,
    /// The largest frame of any function.
    pub frame_size: usize,
}

impl Code {
    pub fn owner(&self, address: Address) -> Option<FunctionId> {
        let after = self.owners.partition_point(|(start, _)| *start <= address);
        self.owners[..after].last().and_then(|(_, owner)| *owner)
    }
}
