//! Hash-consed terms over one object, the hole, in which all else is constant or unknown.

use std::ops::Index;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Range;
use crate::lisp::Object;
use crate::logic::{FunctionId, Primitive};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expr(u32);

pub type Arguments = SmallVec<[Expr; 3]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Integer,
    Ratio,
    Complex,
    Character,
    String,
    /// A symbol other than `nil` and `t`.
    Symbol,
    Other,
}

impl Kind {
    pub fn of(object: &Object) -> Option<Kind> {
        Some(match object {
            Object::Int(_) | Object::BigInt(_) => Kind::Integer,
            Object::Ratio(_) => Kind::Ratio,
            Object::Complex(_) => Kind::Complex,
            Object::Char(_) => Kind::Character,
            Object::String(_) => Kind::String,
            Object::Symbol(_) if !object.is_nil() && *object != Object::T => Kind::Symbol,
            Object::Symbol(_) | Object::Cons(_) => return None,
        })
    }

    pub fn satisfies(self, recogniser: Primitive) -> bool {
        use Primitive as P;
        matches!(
            (self, recogniser),
            (Kind::Integer, P::Integerp | P::Rationalp | P::Numberp)
                | (Kind::Ratio, P::Rationalp | P::Numberp)
                | (Kind::Complex, P::ComplexRationalp | P::Numberp)
                | (Kind::Character, P::Characterp)
                | (Kind::String, P::Stringp)
                | (Kind::Symbol, P::Symbolp)
        )
    }
}

/// Two occurrences of an unknown (`Any`, `Number` or `Integer`) need not have the same value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(Object),
    Any,
    Number,
    Integer(Range),
    Hole,
    /// The `car` of a hole that was opened; its `cdr` is then the `Hole`.
    Head,
    /// The hole, supposed to be an atom of this kind.
    Atom(Kind),
    If([Expr; 3]),
    Primitive(Primitive, Arguments),
    /// A call of a recursive function, which waits for the hole to be opened.
    Call(FunctionId, Arguments),
}

/// Which parts of the object something mentions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mentions {
    pub hole: bool,
    pub head: bool,
}

impl Mentions {
    pub fn union(self, other: Mentions) -> Mentions {
        Mentions { hole: self.hole || other.hole, head: self.head || other.head }
    }
}

struct Facts {
    mentions: Mentions,
    size: u32,
    is_exact: bool,
}

pub struct Expressions(IndexMap<Node, Facts, FxBuildHasher>);

impl Expr {
    pub const NIL: Expr = Expr(0);
    pub const T: Expr = Expr(1);
    pub const ANY: Expr = Expr(2);
    pub const NUMBER: Expr = Expr(3);
    pub const HOLE: Expr = Expr(4);
    pub const HEAD: Expr = Expr(5);
}

impl Expressions {
    pub fn new() -> Expressions {
        let mut all = Expressions(IndexMap::default());
        let [nil, t] = [Object::NIL, Object::T].map(Node::Constant);
        for node in [nil, t, Node::Any, Node::Number, Node::Hole, Node::Head] {
            all.add(node);
        }
        all
    }

    pub fn add(&mut self, node: Node) -> Expr {
        let children: &[Expr] = match &node {
            Node::If(parts) => parts,
            Node::Primitive(_, arguments) | Node::Call(_, arguments) => arguments,
            _ => &[],
        };
        let own =
            Mentions { hole: matches!(node, Node::Hole | Node::Atom(_)), head: node == Node::Head };
        let facts = Facts {
            mentions: children.iter().fold(own, |all, &child| all.union(self.mentions(child))),
            size: children.iter().fold(1, |size, &child| self.size(child).saturating_add(size)),
            is_exact: !matches!(node, Node::Any | Node::Number | Node::Integer(_))
                && children.iter().all(|&child| self.is_exact(child)),
        };
        Expr(self.0.insert_full(node, facts).0 as u32)
    }

    pub fn quote(&mut self, value: impl Into<Object>) -> Expr {
        self.add(Node::Constant(value.into()))
    }

    pub fn constant(&self, expr: Expr) -> Option<&Object> {
        if let Node::Constant(value) = &self[expr] { Some(value) } else { None }
    }

    pub fn mentions(&self, expr: Expr) -> Mentions {
        self.0[expr.0 as usize].mentions
    }

    /// Whether it mentions no part of the object.
    pub fn is_closed(&self, expr: Expr) -> bool {
        self.mentions(expr) == Mentions::default()
    }

    /// The function of its first outermost call.
    pub fn callee(&self, expr: Expr) -> Option<FunctionId> {
        match &self[expr] {
            Node::Call(function, _) => Some(*function),
            Node::Primitive(_, arguments) => arguments.iter().find_map(|&part| self.callee(part)),
            _ => None,
        }
    }

    /// Its nodes, shared ones counted each time.
    pub fn size(&self, expr: Expr) -> u32 {
        self.0[expr.0 as usize].size
    }

    /// Whether it has no unknown in it.
    pub fn is_exact(&self, expr: Expr) -> bool {
        self.0[expr.0 as usize].is_exact
    }
}

impl Index<Expr> for Expressions {
    type Output = Node;

    fn index(&self, expr: Expr) -> &Node {
        self.0.get_index(expr.0 as usize).expect("an expression of this table").0
    }
}
