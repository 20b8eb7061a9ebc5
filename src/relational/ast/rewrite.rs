//! Builds a node again from the images of its children.

use super::{Decl, Expr, ExprKind, Formula, FormulaKind, IntExpr, IntKind};

/// Gives the image of a node of each sort. It must keep arities.
pub trait Rewriter {
    fn formula(&mut self, formula: &Formula) -> Formula;

    fn expr(&mut self, expr: &Expr) -> Expr;

    fn int(&mut self, int: &IntExpr) -> IntExpr;
}

fn each(parts: &[Formula], rewriter: &mut impl Rewriter) -> Vec<Formula> {
    parts.iter().map(|part| rewriter.formula(part)).collect()
}

fn domains(decls: &[Decl], rewriter: &mut impl Rewriter) -> Vec<Decl> {
    decls.iter().map(|decl| Decl { domain: rewriter.expr(&decl.domain), ..decl.clone() }).collect()
}

impl Formula {
    pub fn map_children(&self, to: &mut impl Rewriter) -> Formula {
        use FormulaKind::*;
        Formula::new(match self.node().kind() {
            Unknown => return self.clone(),
            Not(a) => Not(to.formula(a)),
            And(parts) => And(each(parts, to)),
            Or(parts) => Or(each(parts, to)),
            Iff(a, b) => Iff(to.formula(a), to.formula(b)),
            If(test, a, b) => If(to.formula(test), to.formula(a), to.formula(b)),
            Subset(a, b) => Subset(to.expr(a), to.expr(b)),
            Equal(a, b) => Equal(to.expr(a), to.expr(b)),
            Multiplicity(multiplicity, a) => Multiplicity(*multiplicity, to.expr(a)),
            AtMost(limit, a) => AtMost(*limit, to.expr(a)),
            IntEqual(a, b) => IntEqual(to.int(a), to.int(b)),
            IntLess(a, b) => IntLess(to.int(a), to.int(b)),
            Quantified(how, decls, body) => Quantified(*how, domains(decls, to), to.formula(body)),
            Foreign(operator, parts) => Foreign(*operator, each(parts, to)),
        })
    }
}

impl Expr {
    pub fn map_children(&self, to: &mut impl Rewriter) -> Expr {
        use ExprKind::*;
        let kind = match self.node().kind() {
            Relation(_) | Variable(_) | Constant(_) | Univ | Iden => return self.clone(),
            Binary(op, a, b) => Binary(*op, to.expr(a), to.expr(b)),
            Transpose(a) => Transpose(to.expr(a)),
            Closure(a) => Closure(to.expr(a)),
            Comprehension(decls, body) => Comprehension(domains(decls, to), to.formula(body)),
            If(test, a, b) => If(to.formula(test), to.expr(a), to.expr(b)),
            AtomsOf(int) => AtomsOf(to.int(int)),
            Foreign(a) => Foreign(to.expr(a)),
        };
        Expr::new(kind, self.arity())
    }
}

impl IntExpr {
    pub fn map_children(&self, to: &mut impl Rewriter) -> IntExpr {
        use IntKind::*;
        IntExpr::new(match self.node().kind() {
            Constant(_) => return self.clone(),
            Count(set, label) => Count(to.expr(set), *label),
            Sum(set) => Sum(to.expr(set)),
            BitwiseOr(set) => BitwiseOr(to.expr(set)),
            SumOver(decls, body) => SumOver(domains(decls, to), to.int(body)),
            Binary(op, a, b) => Binary(*op, to.int(a), to.int(b)),
            If(test, a, b) => If(to.formula(test), to.int(a), to.int(b)),
        })
    }
}
