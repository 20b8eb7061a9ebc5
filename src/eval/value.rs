//! The machine's one-word values.
//!
//! Integers of 63 bits, symbols and characters are immediate.

use crate::lisp::Symbol;

/// An object in one word. Only conses, strings and large numbers refer to a [`super::Heap`].
///
/// An odd word is an integer of 63 bits. Otherwise the low four bits are a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MachineValue(u64);

/// A part of an input that has not been chosen yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InputHole(pub u32);

/// A value by cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueView {
    Int(i64),
    Symbol(Symbol),
    Char(u8),
    Cons(usize),
    /// A string, or a number that does not fit a word.
    Boxed(usize),
    Hole(InputHole),
}

const TAG_BITS: u32 = 4;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
const SYMBOL: u64 = 0;
const CHAR: u64 = 2;
const CONS: u64 = 4;
const BOXED: u64 = 6;
const HOLE: u64 = 8;

impl MachineValue {
    pub const NIL: MachineValue = MachineValue::symbol(Symbol::NIL);
    pub const T: MachineValue = MachineValue::symbol(Symbol::T);
    pub const ZERO: MachineValue = MachineValue(1);

    const fn tagged(payload: u64, tag: u64) -> MachineValue {
        MachineValue(payload << TAG_BITS | tag)
    }

    pub const fn symbol(symbol: Symbol) -> MachineValue {
        MachineValue::tagged(symbol.index() as u64, SYMBOL)
    }

    pub fn boolean(truth: bool) -> MachineValue {
        if truth { MachineValue::T } else { MachineValue::NIL }
    }

    pub fn character(code: u8) -> MachineValue {
        MachineValue::tagged(code.into(), CHAR)
    }

    /// `None` if `n` needs all 64 bits.
    #[inline]
    pub fn int(n: i64) -> Option<MachineValue> {
        n.checked_mul(2).map(|doubled| MachineValue(doubled as u64 | 1))
    }

    /// Half a word, if that is the whole object.
    pub(super) fn shortened(self) -> Option<u32> {
        u32::try_from(self.0).ok().filter(|_| self.is_immediate())
    }

    #[inline]
    pub(super) fn from_short(short: u32) -> MachineValue {
        MachineValue(short.into())
    }

    pub fn hole(hole: InputHole) -> MachineValue {
        MachineValue::tagged(hole.0.into(), HOLE)
    }

    pub(super) fn cons(index: usize) -> MachineValue {
        MachineValue::tagged(index as u64, CONS)
    }

    pub(super) fn boxed(index: usize) -> MachineValue {
        MachineValue::tagged(index as u64, BOXED)
    }

    #[inline]
    pub fn as_int(self) -> Option<i64> {
        (self.0 & 1 == 1).then_some(self.0 as i64 >> 1)
    }

    #[inline]
    pub(super) fn as_cons(self) -> Option<usize> {
        (self.0 & TAG_MASK == CONS).then_some((self.0 >> TAG_BITS) as usize)
    }

    /// For hashing.
    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn is_cons(self) -> bool {
        self.as_cons().is_some()
    }

    #[inline]
    pub fn is_hole(self) -> bool {
        self.0 & TAG_MASK == HOLE
    }

    /// Whether the word is the whole object, so that no other word is equal to it.
    #[inline]
    pub fn is_immediate(self) -> bool {
        self.0 & 1 == 1 || self.0 & TAG_MASK <= CHAR
    }

    #[inline]
    pub fn view(self) -> ValueView {
        let payload = self.0 >> TAG_BITS;
        match self.0 & TAG_MASK {
            SYMBOL => ValueView::Symbol(Symbol::from_index(payload as u32)),
            CHAR => ValueView::Char(payload as u8),
            CONS => ValueView::Cons(payload as usize),
            BOXED => ValueView::Boxed(payload as usize),
            HOLE => ValueView::Hole(InputHole(payload as u32)),
            _ => ValueView::Int(self.0 as i64 >> 1),
        }
    }
}
