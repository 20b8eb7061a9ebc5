//! Expressions whose value is a set of tuples.

use std::rc::Rc;

use super::{AstNode, BoundVariable, Decl, Formula, IntExpr, Relation, SubtreeFacts};
use crate::relational::{TupleSet, UniverseAtom};

#[derive(Clone, Debug)]
pub struct Expr {
    node: Rc<AstNode<ExprKind>>,
    arity: usize,
}

#[derive(Debug)]
pub enum ExprKind {
    Relation(Relation),
    Variable(BoundVariable),
    Constant(TupleSet),
    Univ,
    Iden,
    Binary(SetOp, Expr, Expr),
    Transpose(Expr),
    Closure(Expr),
    Comprehension(Vec<Decl>, Formula),
    If(Formula, Expr, Expr),
    AtomsOf(IntExpr),
    Foreign(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOp {
    Union,
    Intersection,
    Difference,
    Override,
    Join,
    Product,
}

impl Expr {
    pub(super) fn new(kind: ExprKind, arity: usize) -> Self {
        let mut summary = SubtreeFacts::default();
        match &kind {
            ExprKind::Relation(_) | ExprKind::Univ | ExprKind::Iden => {}
            ExprKind::Variable(variable) => summary.free.push(variable.clone()),
            ExprKind::Constant(tuples) => summary.names_atoms = !tuples.is_empty(),
            ExprKind::Binary(_, a, b) => summary = SubtreeFacts::of([a.summary(), b.summary()]),
            ExprKind::Transpose(a) | ExprKind::Closure(a) => summary = a.summary().clone(),
            ExprKind::Comprehension(decls, body) => {
                summary = SubtreeFacts::binding(decls, body.summary());
            }
            ExprKind::If(test, a, b) => {
                summary = SubtreeFacts::of([test.summary(), a.summary(), b.summary()]);
            }
            ExprKind::AtomsOf(int) => summary = int.summary().clone(),
            ExprKind::Foreign(a) => {
                summary = SubtreeFacts { has_foreign: true, ..a.summary().clone() };
            }
        }
        Expr { node: Rc::new(AstNode::new(kind, summary)), arity }
    }

    pub fn node(&self) -> &Rc<AstNode<ExprKind>> {
        &self.node
    }

    pub fn summary(&self) -> &SubtreeFacts {
        &self.node.summary
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    /// The same for clones, and different from that of any other expression that is still alive.
    pub fn identity(&self) -> usize {
        Rc::as_ptr(&self.node).addr()
    }

    /// The integer that this was made from by [`IntExpr::to_atom`].
    pub fn as_integer(&self) -> Option<&IntExpr> {
        match self.node.kind() {
            ExprKind::AtomsOf(int) => Some(int),
            _ => None,
        }
    }

    pub fn is_product(&self) -> bool {
        matches!(self.node.kind(), ExprKind::Binary(SetOp::Product, ..))
    }

    pub fn none(arity: usize) -> Expr {
        Expr::constant(TupleSet::empty(arity))
    }

    pub fn univ() -> Expr {
        Expr::new(ExprKind::Univ, 1)
    }

    pub fn iden() -> Expr {
        Expr::new(ExprKind::Iden, 2)
    }

    /// A formula that names atoms gets no symmetry breaking; an exactly bound relation keeps it.
    pub fn constant(tuples: TupleSet) -> Expr {
        let arity = tuples.arity();
        Expr::new(ExprKind::Constant(tuples), arity)
    }

    pub fn atom(atom: UniverseAtom) -> Expr {
        Expr::constant(TupleSet::of_atoms([atom]))
    }

    /// The tuples, one part for each declaration, that satisfy `body`.
    pub fn comprehension(decls: impl IntoIterator<Item = Decl>, body: &Formula) -> Expr {
        let decls: Vec<Decl> = decls.into_iter().collect();
        let arity = decls.iter().map(|decl| decl.variable.arity()).sum();
        assert!(arity > 0, "a comprehension declares a variable");
        Expr::new(ExprKind::Comprehension(decls, body.clone()), arity)
    }

    pub fn union(&self, other: &Expr) -> Expr {
        self.same_arity(SetOp::Union, other)
    }

    pub fn intersection(&self, other: &Expr) -> Expr {
        self.same_arity(SetOp::Intersection, other)
    }

    pub fn difference(&self, other: &Expr) -> Expr {
        self.same_arity(SetOp::Difference, other)
    }

    /// `other`, and the tuples of `self` whose first atom starts no tuple of `other`.
    pub fn override_with(&self, other: &Expr) -> Expr {
        self.same_arity(SetOp::Override, other)
    }

    pub fn join(&self, other: &Expr) -> Expr {
        assert!(self.arity + other.arity > 2, "a join of two sets");
        self.binary(SetOp::Join, other, self.arity + other.arity - 2)
    }

    pub fn product(&self, other: &Expr) -> Expr {
        self.binary(SetOp::Product, other, self.arity + other.arity)
    }

    pub fn transpose(&self) -> Expr {
        assert_eq!(self.arity, 2, "only a binary relation has a transpose");
        Expr::new(ExprKind::Transpose(self.clone()), 2)
    }

    pub fn closure(&self) -> Expr {
        assert_eq!(self.arity, 2, "only a binary relation has a closure");
        Expr::new(ExprKind::Closure(self.clone()), 2)
    }

    /// Like [`Formula::foreign`], for an operator that keeps the arity.
    pub fn foreign(&self) -> Expr {
        Expr::new(ExprKind::Foreign(self.clone()), self.arity)
    }

    fn same_arity(&self, op: SetOp, other: &Expr) -> Expr {
        assert_eq!(self.arity, other.arity, "the arities in {op:?}");
        self.binary(op, other, self.arity)
    }

    fn binary(&self, op: SetOp, other: &Expr, arity: usize) -> Expr {
        Expr::new(ExprKind::Binary(op, self.clone(), other.clone()), arity)
    }
}

impl Formula {
    pub fn ite_expr(&self, then: &Expr, otherwise: &Expr) -> Expr {
        assert_eq!(then.arity, otherwise.arity, "the arities of two branches");
        Expr::new(ExprKind::If(self.clone(), then.clone(), otherwise.clone()), then.arity)
    }
}

impl IntExpr {
    /// The set of the atoms that carry this value.
    pub fn to_atom(&self) -> Expr {
        Expr::new(ExprKind::AtomsOf(self.clone()), 1)
    }
}
