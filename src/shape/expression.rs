//! Hash-consed terms over one object, the hole, in which all else is constant or unknown.

use std::ops::Index;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::IntRange;
use crate::lisp::Object;
use crate::logic::{FunctionId, Primitive};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HoleExpr(u32);

pub type HoleArguments = SmallVec<[HoleExpr; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomType {
    Integer,
    Ratio,
    Complex,
    Character,
    String,
    /// A symbol other than `nil` and `t`.
    Symbol,
    Other,
}

impl AtomType {
    pub fn of(object: &Object) -> Option<AtomType> {
        Some(match object {
            Object::Int(_) | Object::BigInt(_) => AtomType::Integer,
            Object::Ratio(_) => AtomType::Ratio,
            Object::Complex(_) => AtomType::Complex,
            Object::Char(_) => AtomType::Character,
            Object::String(_) => AtomType::String,
            Object::Symbol(_) if !object.is_nil() && *object != Object::T => AtomType::Symbol,
            Object::Symbol(_) | Object::Cons(_) => return None,
        })
    }

    pub fn satisfies(self, recogniser: Primitive) -> bool {
        use Primitive as P;
        matches!(
            (self, recogniser),
            (AtomType::Integer, P::Integerp | P::Rationalp | P::Numberp)
                | (AtomType::Ratio, P::Rationalp | P::Numberp)
                | (AtomType::Complex, P::ComplexRationalp | P::Numberp)
                | (AtomType::Character, P::Characterp)
                | (AtomType::String, P::Stringp)
                | (AtomType::Symbol, P::Symbolp)
        )
    }
}

/// Two occurrences of an unknown (`Any`, `Number` or `Integer`) need not have the same value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HoleNode {
    Constant(Object),
    Any,
    Number,
    Integer(IntRange),
    Hole,
    /// The `car` of a hole that was opened; its `cdr` is then the `Hole`.
    Head,
    /// The hole, supposed to be an atom of this kind.
    Atom(AtomType),
    If([HoleExpr; 3]),
    Primitive(Primitive, HoleArguments),
    /// A call of a recursive function, which waits for the hole to be opened.
    Call(FunctionId, HoleArguments),
}

/// Which parts of the object something mentions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HoleMentions {
    pub hole: bool,
    pub head: bool,
}

impl HoleMentions {
    pub fn union(self, other: HoleMentions) -> HoleMentions {
        HoleMentions { hole: self.hole || other.hole, head: self.head || other.head }
    }
}

struct Facts {
    mentions: HoleMentions,
    size: u32,
    is_exact: bool,
}

pub struct Expressions(IndexMap<HoleNode, Facts, FxBuildHasher>);

impl HoleExpr {
    pub const NIL: HoleExpr = HoleExpr(0);
    pub const T: HoleExpr = HoleExpr(1);
    pub const ANY: HoleExpr = HoleExpr(2);
    pub const NUMBER: HoleExpr = HoleExpr(3);
    pub const HOLE: HoleExpr = HoleExpr(4);
    pub const HEAD: HoleExpr = HoleExpr(5);
}

impl Expressions {
    pub fn new() -> Expressions {
        let mut all = Expressions(IndexMap::default());
        let [nil, t] = [Object::NIL, Object::T].map(HoleNode::Constant);
        for node in [nil, t, HoleNode::Any, HoleNode::Number, HoleNode::Hole, HoleNode::Head] {
            all.add(node);
        }
        all
    }

    pub fn add(&mut self, node: HoleNode) -> HoleExpr {
        let children: &[HoleExpr] = match &node {
            HoleNode::If(parts) => parts,
            HoleNode::Primitive(_, arguments) | HoleNode::Call(_, arguments) => arguments,
            _ => &[],
        };
        let own = HoleMentions {
            hole: matches!(node, HoleNode::Hole | HoleNode::Atom(_)),
            head: node == HoleNode::Head,
        };
        let facts = Facts {
            mentions: children.iter().fold(own, |all, &child| all.union(self.mentions(child))),
            size: children.iter().fold(1, |size, &child| self.size(child).saturating_add(size)),
            is_exact: !matches!(node, HoleNode::Any | HoleNode::Number | HoleNode::Integer(_))
                && children.iter().all(|&child| self.is_exact(child)),
        };
        HoleExpr(self.0.insert_full(node, facts).0 as u32)
    }

    pub fn quote(&mut self, value: impl Into<Object>) -> HoleExpr {
        self.add(HoleNode::Constant(value.into()))
    }

    pub fn constant(&self, expr: HoleExpr) -> Option<&Object> {
        if let HoleNode::Constant(value) = &self[expr] { Some(value) } else { None }
    }

    pub fn mentions(&self, expr: HoleExpr) -> HoleMentions {
        self.0[expr.0 as usize].mentions
    }

    /// Whether it mentions no part of the object.
    pub fn is_closed(&self, expr: HoleExpr) -> bool {
        self.mentions(expr) == HoleMentions::default()
    }

    /// The function of its first outermost call.
    pub fn callee(&self, expr: HoleExpr) -> Option<FunctionId> {
        match &self[expr] {
            HoleNode::Call(function, _) => Some(*function),
            HoleNode::Primitive(_, arguments) => {
                arguments.iter().find_map(|&part| self.callee(part))
            }
            _ => None,
        }
    }

    /// Its nodes, shared ones counted each time.
    pub fn size(&self, expr: HoleExpr) -> u32 {
        self.0[expr.0 as usize].size
    }

    /// Whether it has no unknown in it.
    pub fn is_exact(&self, expr: HoleExpr) -> bool {
        self.0[expr.0 as usize].is_exact
    }
}

impl Index<HoleExpr> for Expressions {
    type Output = HoleNode;

    fn index(&self, expr: HoleExpr) -> &HoleNode {
        self.0.get_index(expr.0 as usize).expect("an expression of this table").0
    }
}
