//! Expressions whose value is an integer.

use std::rc::Rc;

use num_bigint::BigInt;

use super::{AstNode, Decl, Expr, Formula, SubtreeFacts};

#[derive(Clone, Debug)]
pub struct IntExpr(Rc<AstNode<IntKind>>);

#[derive(Debug)]
pub enum IntKind {
    Constant(BigInt),
    Count(Expr, Option<usize>),
    Sum(Expr),
    BitwiseOr(Expr),
    SumOver(Vec<Decl>, IntExpr),
    Binary(IntOp, IntExpr, IntExpr),
    If(Formula, IntExpr, IntExpr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Sha,
}

impl IntExpr {
    pub(super) fn new(kind: IntKind) -> Self {
        let summary = match &kind {
            IntKind::Constant(_) => SubtreeFacts::default(),
            IntKind::Count(set, _) | IntKind::Sum(set) | IntKind::BitwiseOr(set) => {
                set.summary().clone()
            }
            IntKind::SumOver(decls, body) => SubtreeFacts::binding(decls, body.summary()),
            IntKind::Binary(_, a, b) => SubtreeFacts::of([a.summary(), b.summary()]),
            IntKind::If(test, a, b) => SubtreeFacts::of([test.summary(), a.summary(), b.summary()]),
        };
        IntExpr(Rc::new(AstNode::new(kind, summary)))
    }

    pub fn node(&self) -> &Rc<AstNode<IntKind>> {
        &self.0
    }

    pub fn summary(&self) -> &SubtreeFacts {
        &self.0.summary
    }

    pub fn constant(value: impl Into<BigInt>) -> IntExpr {
        IntExpr::new(IntKind::Constant(value.into()))
    }

    /// The sum of `body` over all bindings of `decls`.
    pub fn sum_over(decls: impl IntoIterator<Item = Decl>, body: &IntExpr) -> IntExpr {
        IntExpr::new(IntKind::SumOver(decls.into_iter().collect(), body.clone()))
    }

    pub fn add(&self, other: &IntExpr) -> IntExpr {
        self.binary(IntOp::Add, other)
    }

    pub fn sub(&self, other: &IntExpr) -> IntExpr {
        self.binary(IntOp::Sub, other)
    }

    pub fn mul(&self, other: &IntExpr) -> IntExpr {
        self.binary(IntOp::Mul, other)
    }

    /// Rounds towards zero. As in Alloy, `x / 0` is minus the sign of `x`.
    pub fn div(&self, other: &IntExpr) -> IntExpr {
        self.binary(IntOp::Div, other)
    }

    /// Has the sign of `self`; `x % 0` is `x`.
    pub fn rem(&self, other: &IntExpr) -> IntExpr {
        self.binary(IntOp::Rem, other)
    }

    /// Shifts left. With exact integers a negative distance counts as 0; with wrapping ones, only
    /// as many low bits of the distance are read as it takes to number the bits of a word.
    pub fn shl(&self, distance: &IntExpr) -> IntExpr {
        self.binary(IntOp::Shl, distance)
    }

    /// Shifts right, filling with zeros. Exact integers have no top bit, so for them this is `sha`.
    pub fn shr(&self, distance: &IntExpr) -> IntExpr {
        self.binary(IntOp::Shr, distance)
    }

    /// Shifts right, keeping the sign.
    pub fn sha(&self, distance: &IntExpr) -> IntExpr {
        self.binary(IntOp::Sha, distance)
    }

    fn binary(&self, op: IntOp, other: &IntExpr) -> IntExpr {
        IntExpr::new(IntKind::Binary(op, self.clone(), other.clone()))
    }
}

impl Expr {
    /// The number of tuples.
    #[cfg(test)]
    pub fn count(&self) -> IntExpr {
        IntExpr::new(IntKind::Count(self.clone(), None))
    }

    /// A count whose bound [`crate::relational::Finder::largest_count`] gives under this label.
    pub fn labelled_count(&self, label: usize) -> IntExpr {
        IntExpr::new(IntKind::Count(self.clone(), Some(label)))
    }

    /// The sum of the values that the atoms of this set carry.
    pub fn sum(&self) -> IntExpr {
        assert_eq!(self.arity(), 1, "only a set of atoms has a sum");
        IntExpr::new(IntKind::Sum(self.clone()))
    }

    /// The bitwise or of the same values: for at most one atom their sum, at much less cost.
    pub fn bitwise_or(&self) -> IntExpr {
        assert_eq!(self.arity(), 1, "only a set of atoms has values");
        IntExpr::new(IntKind::BitwiseOr(self.clone()))
    }
}

impl Formula {
    pub fn ite_int(&self, then: &IntExpr, otherwise: &IntExpr) -> IntExpr {
        IntExpr::new(IntKind::If(self.clone(), then.clone(), otherwise.clone()))
    }
}
