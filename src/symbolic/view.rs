//! The top level of a symbolic object.
//!
//! It has one guard for each kind of object that it may be, and a payload for each:
//!
//! | kind | payload |
//! | --- | --- |
//! | cons | two nodes, still closed |
//! | constant atom, every symbol among them | none; arithmetic on a few constants goes by cases |
//! | number | a word; up to three for a ratio; twice that for a complex number |
//! | character, string | a code; a list of characters |

use std::cell::OnceCell;

use smallvec::{SmallVec, smallvec};

use super::node::NodeId;
use super::number::Number;
use crate::circuit::Bit;
use crate::word::Word;

/// The guards exclude each other, and `truth` is their disjunction: with none, the object is `nil`.
/// A payload means something only under its guard.
#[derive(Clone, Debug)]
pub struct NodeView {
    /// Where this holds, the rest says nothing about the object.
    pub unknown: Bit,
    pub truth: Bit,
    pub cons: Bit,
    /// `nil` where the object is no cons, as in the logic.
    pub car: NodeId,
    pub cdr: NodeId,
    /// Constant atoms other than `nil`, by rising node. Every symbol is one of these.
    pub atoms: SmallVec<[(Bit, NodeId); 2]>,
    pub number: Option<(Bit, Number)>,
    /// The payload is the code.
    pub character: Option<(Bit, Word)>,
    /// The payload is a true list of characters.
    pub string: Option<(Bit, NodeId)>,
    /// The object as an operand of arithmetic, once that has been needed.
    pub as_number: OnceCell<Number>,
}

impl NodeView {
    pub fn nil() -> NodeView {
        NodeView {
            unknown: Bit::FALSE,
            truth: Bit::FALSE,
            cons: Bit::FALSE,
            car: NodeId::NIL,
            cdr: NodeId::NIL,
            atoms: SmallVec::new(),
            number: None,
            character: None,
            string: None,
            as_number: OnceCell::new(),
        }
    }

    pub fn unknown() -> NodeView {
        NodeView { unknown: Bit::TRUE, ..NodeView::nil() }
    }

    /// `atom` where `guard` holds, else `nil`.
    pub fn atom(guard: Bit, atom: NodeId) -> NodeView {
        if guard == Bit::FALSE || atom == NodeId::NIL {
            return NodeView::nil();
        }
        NodeView { truth: guard, atoms: smallvec![(guard, atom)], ..NodeView::nil() }
    }

    pub fn boolean(truth: Bit) -> NodeView {
        NodeView::atom(truth, NodeId::T)
    }

    pub fn cons(car: NodeId, cdr: NodeId) -> NodeView {
        NodeView { truth: Bit::TRUE, cons: Bit::TRUE, car, cdr, ..NodeView::nil() }
    }

    pub fn number(number: Number) -> NodeView {
        NodeView { truth: Bit::TRUE, number: Some((Bit::TRUE, number)), ..NodeView::nil() }
    }

    pub fn character(code: Word) -> NodeView {
        NodeView { truth: Bit::TRUE, character: Some((Bit::TRUE, code)), ..NodeView::nil() }
    }

    pub fn string(characters: NodeId) -> NodeView {
        NodeView { truth: Bit::TRUE, string: Some((Bit::TRUE, characters)), ..NodeView::nil() }
    }

    /// Whether every alternative is a constant atom.
    pub fn is_enumerated(&self) -> bool {
        self.cons == Bit::FALSE && !self.has_payload()
    }

    pub fn has_payload(&self) -> bool {
        self.number.is_some() || self.character.is_some() || self.string.is_some()
    }
}

/// The guard of a kind that may be absent.
pub fn guard_of<T>(kind: &Option<(Bit, T)>) -> Bit {
    kind.as_ref().map_or(Bit::FALSE, |(guard, _)| *guard)
}
