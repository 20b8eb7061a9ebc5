//! Formulas, whose value is true or false.

use std::rc::Rc;

use super::{AstNode, Decl, Expr, IntExpr, Multiplicity, SubtreeFacts};

#[derive(Clone, Debug)]
pub struct Formula(Rc<AstNode<FormulaKind>>);

#[derive(Debug)]
pub enum FormulaKind {
    Not(Formula),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Iff(Formula, Formula),
    If(Formula, Formula, Formula),
    Subset(Expr, Expr),
    Equal(Expr, Expr),
    Multiplicity(Multiplicity, Expr),
    AtMost(usize, Expr),
    IntEqual(IntExpr, IntExpr),
    IntLess(IntExpr, IntExpr),
    Quantified(Quantifier, Vec<Decl>, Formula),
    Unknown,
    Foreign(u8, Vec<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Exists,
}

impl Formula {
    pub(super) fn new(kind: FormulaKind) -> Self {
        use FormulaKind::*;
        let summary = match &kind {
            Not(a) => a.summary().clone(),
            And(parts) | Or(parts) => SubtreeFacts::of(parts.iter().map(Formula::summary)),
            Iff(a, b) => SubtreeFacts::of([a.summary(), b.summary()]),
            If(test, a, b) => SubtreeFacts::of([test.summary(), a.summary(), b.summary()]),
            Subset(a, b) | Equal(a, b) => SubtreeFacts::of([a.summary(), b.summary()]),
            Multiplicity(_, a) | AtMost(_, a) => a.summary().clone(),
            IntEqual(a, b) | IntLess(a, b) => SubtreeFacts::of([a.summary(), b.summary()]),
            Quantified(_, decls, body) => {
                SubtreeFacts { quantified: true, ..SubtreeFacts::binding(decls, body.summary()) }
            }
            Unknown => SubtreeFacts::default(),
            Foreign(_, parts) => SubtreeFacts {
                has_foreign: true,
                ..SubtreeFacts::of(parts.iter().map(Formula::summary))
            },
        };
        Formula(Rc::new(AstNode::new(kind, summary)))
    }

    pub fn node(&self) -> &Rc<AstNode<FormulaKind>> {
        &self.0
    }

    pub fn summary(&self) -> &SubtreeFacts {
        &self.0.summary
    }

    /// A truth value that is left to the solver. It is the same only as its own clones.
    pub fn unknown() -> Formula {
        Formula::new(FormulaKind::Unknown)
    }

    /// An operator of a front end, which must [rewrite](super::Rewriter) it before a finder meets it.
    pub fn foreign(operator: u8, operands: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::new(FormulaKind::Foreign(operator, operands.into_iter().collect()))
    }

    pub fn constant(value: bool) -> Formula {
        if value { Formula::and_all([]) } else { Formula::or_all([]) }
    }

    pub fn and_all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::new(FormulaKind::And(parts.into_iter().collect()))
    }

    pub fn or_all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::new(FormulaKind::Or(parts.into_iter().collect()))
    }

    pub fn for_all(decls: impl IntoIterator<Item = Decl>, body: &Formula) -> Formula {
        let decls = decls.into_iter().collect();
        Formula::new(FormulaKind::Quantified(Quantifier::All, decls, body.clone()))
    }

    pub fn exists(decls: impl IntoIterator<Item = Decl>, body: &Formula) -> Formula {
        let decls = decls.into_iter().collect();
        Formula::new(FormulaKind::Quantified(Quantifier::Exists, decls, body.clone()))
    }

    pub fn not(&self) -> Formula {
        Formula::new(FormulaKind::Not(self.clone()))
    }

    pub fn and(&self, other: &Formula) -> Formula {
        Formula::and_all([self.clone(), other.clone()])
    }

    pub fn or(&self, other: &Formula) -> Formula {
        Formula::or_all([self.clone(), other.clone()])
    }

    pub fn implies(&self, other: &Formula) -> Formula {
        self.not().or(other)
    }

    pub fn iff(&self, other: &Formula) -> Formula {
        Formula::new(FormulaKind::Iff(self.clone(), other.clone()))
    }

    pub fn ite(&self, then: &Formula, otherwise: &Formula) -> Formula {
        Formula::new(FormulaKind::If(self.clone(), then.clone(), otherwise.clone()))
    }
}

impl Expr {
    pub fn subset_of(&self, other: &Expr) -> Formula {
        assert_eq!(self.arity(), other.arity(), "the arities in a comparison");
        Formula::new(FormulaKind::Subset(self.clone(), other.clone()))
    }

    pub fn equals(&self, other: &Expr) -> Formula {
        assert_eq!(self.arity(), other.arity(), "the arities in a comparison");
        Formula::new(FormulaKind::Equal(self.clone(), other.clone()))
    }

    pub fn has(&self, multiplicity: Multiplicity) -> Formula {
        Formula::new(FormulaKind::Multiplicity(multiplicity, self.clone()))
    }

    /// Whether there are at most `limit` tuples. Unlike a count, this cannot overflow.
    pub fn at_most(&self, limit: usize) -> Formula {
        Formula::new(FormulaKind::AtMost(limit, self.clone()))
    }

    pub fn no(&self) -> Formula {
        self.some().not()
    }

    pub fn lone(&self) -> Formula {
        self.has(Multiplicity::Lone)
    }

    pub fn one(&self) -> Formula {
        self.has(Multiplicity::One)
    }

    pub fn some(&self) -> Formula {
        self.has(Multiplicity::Some)
    }
}

impl IntExpr {
    pub fn equals(&self, other: &IntExpr) -> Formula {
        Formula::new(FormulaKind::IntEqual(self.clone(), other.clone()))
    }

    pub fn lt(&self, other: &IntExpr) -> Formula {
        Formula::new(FormulaKind::IntLess(self.clone(), other.clone()))
    }

    pub fn le(&self, other: &IntExpr) -> Formula {
        other.lt(self).not()
    }

    pub fn gt(&self, other: &IntExpr) -> Formula {
        other.lt(self)
    }

    pub fn ge(&self, other: &IntExpr) -> Formula {
        self.lt(other).not()
    }
}
