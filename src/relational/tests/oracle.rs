//! The meaning of formulas, written as plainly as possible. `None` is undefined.

use itertools::{Itertools, iproduct};

use crate::relational::ast::*;
use crate::relational::{Instance, IntSemantics, Overflow, TupleSet, UniverseAtom};

#[derive(Clone)]
pub struct PlainInterpreter<'a> {
    pub instance: &'a Instance,
    pub integers: IntSemantics,
    pub scope: Vec<(BoundVariable, TupleSet)>,
}

fn has(multiplicity: Multiplicity, size: usize) -> bool {
    match multiplicity {
        Multiplicity::Lone => size <= 1,
        Multiplicity::One => size == 1,
        Multiplicity::Some => size >= 1,
        Multiplicity::Set => true,
    }
}

fn join(a: &TupleSet, b: &TupleSet) -> TupleSet {
    let matching = iproduct!(a.iter(), b.iter()).filter(|(x, y)| x.last() == y.first());
    let tuples = matching.map(|(x, y)| [&x[..x.len() - 1], &y[1..]].concat());
    TupleSet::of_tuples(a.arity() + b.arity() - 2, tuples)
}

impl PlainInterpreter<'_> {
    fn bindings(&self, decl: &Decl) -> Option<Vec<Self>> {
        let domain = self.expr(&decl.domain)?;
        let most = if decl.is_higher_order() { domain.len() } else { 1 };
        let sizes = (0..=most).filter(|&size| has(decl.multiplicity, size));
        let bound = sizes.flat_map(|size| domain.iter().combinations(size)).map(|tuples| {
            let mut inner = self.clone();
            inner.scope.push((decl.variable.clone(), TupleSet::of_tuples(domain.arity(), tuples)));
            inner
        });
        Some(bound.collect())
    }

    fn all_bindings(&self, decls: &[Decl]) -> Option<Vec<Self>> {
        decls.iter().try_fold(vec![self.clone()], |outer, decl| {
            Some(outer.iter().map(|o| o.bindings(decl)).collect::<Option<Vec<_>>>()?.concat())
        })
    }

    fn quantified(&self, decls: &[Decl], body: &Formula, decisive: bool) -> Option<bool> {
        let Some((decl, rest)) = decls.split_first() else { return self.formula(body) };
        let bindings = self.bindings(decl)?;
        let values =
            bindings.iter().map(|inner| inner.quantified(rest, body, decisive)).collect_vec();
        if values.contains(&Some(decisive)) {
            return Some(decisive);
        }
        (decl.is_lenient || !values.contains(&None)).then_some(!decisive)
    }

    fn connective(&self, parts: &[Formula], decisive: bool) -> Option<bool> {
        let values = parts.iter().map(|part| self.formula(part)).collect_vec();
        if values.contains(&Some(decisive)) {
            return Some(decisive);
        }
        (!values.contains(&None)).then_some(!decisive)
    }

    pub fn formula(&self, formula: &Formula) -> Option<bool> {
        Some(match formula.node().kind() {
            FormulaKind::Not(a) => !self.formula(a)?,
            FormulaKind::And(parts) => self.connective(parts, false)?,
            FormulaKind::Or(parts) => self.connective(parts, true)?,
            FormulaKind::Iff(a, b) => self.formula(a)? == self.formula(b)?,
            FormulaKind::If(c, a, b) => self.formula(if self.formula(c)? { a } else { b })?,
            FormulaKind::Subset(a, b) => self.expr(a)?.is_subset(&self.expr(b)?),
            FormulaKind::Equal(a, b) => self.expr(a)? == self.expr(b)?,
            FormulaKind::Multiplicity(multiplicity, a) => has(*multiplicity, self.expr(a)?.len()),
            FormulaKind::IntEqual(a, b) => self.int(a)? == self.int(b)?,
            FormulaKind::IntLess(a, b) => self.int(a)? < self.int(b)?,
            FormulaKind::Quantified(quantifier, decls, body) => {
                self.quantified(decls, body, *quantifier == Quantifier::Exists)?
            }
            FormulaKind::Unknown | FormulaKind::Foreign(..) => unreachable!("none is generated"),
            FormulaKind::AtMost(limit, a) => self.expr(a)?.len() <= *limit,
        })
    }

    pub fn expr(&self, expr: &Expr) -> Option<TupleSet> {
        let (universe, arity) = (self.instance.universe(), expr.arity());
        Some(match expr.node().kind() {
            ExprKind::Relation(relation) => self.instance.tuples(relation).clone(),
            ExprKind::Variable(v) => self.scope.iter().rfind(|b| b.0 == *v).unwrap().1.clone(),
            ExprKind::Constant(tuples) => tuples.clone(),
            ExprKind::Univ => TupleSet::of_atoms(universe.atoms()),
            ExprKind::Iden => TupleSet::of_tuples(2, universe.atoms().map(|atom| [atom; 2])),
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.expr(a)?, self.expr(b)?);
                match op {
                    SetOp::Union => a.union(&b),
                    SetOp::Intersection => a.intersection(&b),
                    SetOp::Difference => a.difference(&b),
                    SetOp::Join => join(&a, &b),
                    SetOp::Product => a.product(&b),
                    SetOp::Override => {
                        let kept = a.iter().filter(|tuple| b.image(tuple[0]).next().is_none());
                        TupleSet::of_tuples(arity, kept).union(&b)
                    }
                }
            }
            ExprKind::Transpose(a) => {
                TupleSet::of_tuples(2, self.expr(a)?.iter().map(|pair| [pair[1], pair[0]]))
            }
            ExprKind::Closure(a) => {
                universe.atoms().fold(self.expr(a)?, |reach, _| reach.union(&join(&reach, &reach)))
            }
            ExprKind::Comprehension(decls, body) => {
                let mut tuples = TupleSet::empty(arity);
                for inner in self.all_bindings(decls)? {
                    if inner.formula(body)? {
                        let chosen =
                            inner.scope[self.scope.len()..].iter().flat_map(|b| b.1.iter());
                        tuples.insert(&chosen.flatten().copied().collect_vec());
                    }
                }
                tuples
            }
            ExprKind::If(c, a, b) => self.expr(if self.formula(c)? { a } else { b })?,
            ExprKind::Foreign(_) => unreachable!("none is generated"),
            ExprKind::AtomsOf(int) => {
                let value = self.int(int)?;
                TupleSet::of_atoms(universe.atoms().filter(|&atom| self.value(atom) == Some(value)))
            }
        })
    }

    fn value(&self, atom: UniverseAtom) -> Option<i128> {
        self.instance.universe().value(atom).map(|value| value.try_into().unwrap())
    }

    pub fn int(&self, int: &IntExpr) -> Option<i128> {
        let (bits, forbid) = match self.integers {
            IntSemantics::Exact => (None, false),
            IntSemantics::Wrapping { bits, overflow } => (Some(bits), overflow == Overflow::Forbid),
        };
        let wrap = |value: i128| bits.map_or(value, |bits| value << (128 - bits) >> (128 - bits));
        let exact = match int.node().kind() {
            IntKind::Constant(value) => value.try_into().unwrap(),
            IntKind::Count(set, _) => self.expr(set)?.len() as i128,
            IntKind::Sum(set) => self.expr(set)?.atoms().filter_map(|atom| self.value(atom)).sum(),
            IntKind::BitwiseOr(set) => {
                self.expr(set)?.atoms().filter_map(|atom| self.value(atom)).fold(0, |a, b| a | b)
            }
            IntKind::SumOver(decls, body) => {
                self.all_bindings(decls)?.iter().map(|inner| inner.int(body)).sum::<Option<_>>()?
            }
            IntKind::If(c, a, b) => self.int(if self.formula(c)? { a } else { b })?,
            IntKind::Binary(op, a, b) => {
                let (a, b) = (self.int(a)?, self.int(b)?);
                let distance =
                    bits.map_or(b.max(0), |n| b.rem_euclid(n.next_power_of_two().into()));
                match (op, bits) {
                    (IntOp::Div | IntOp::Rem, _) if b == 0 && forbid => return None,
                    (IntOp::Add, _) => a + b,
                    (IntOp::Sub, _) => a - b,
                    (IntOp::Mul, _) => a * b,
                    (IntOp::Div, _) => a.checked_div(b).unwrap_or(-a.signum()),
                    (IntOp::Rem, _) => a.checked_rem(b).unwrap_or(a),
                    (IntOp::Shl, _) => a << distance,
                    (IntOp::Shr, Some(bits)) => wrap(a.rem_euclid(1 << bits) >> distance),
                    (IntOp::Shr | IntOp::Sha, _) => a >> distance.min(127),
                }
            }
        };
        (!forbid || wrap(exact) == exact).then(|| wrap(exact))
    }
}
