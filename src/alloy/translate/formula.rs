//! Formulas.

use super::Failure;
use super::expr::conjoin;
use super::translator::Translator;
use crate::alloy::model::{self, Comparison, ExprKind, FormulaKind, Quantifier};
use crate::relational::{Decl, Expr, Formula, Variable};

impl Translator<'_> {
    pub fn formula(&mut self, formula: &model::Formula) -> Result<Formula, Failure> {
        self.step(formula.place, |this| this.formula_by_kind(formula))
    }

    /// Translates a formula that the caller will negate.
    fn negated(&mut self, formula: &model::Formula) -> Result<Formula, Failure> {
        self.is_negated ^= true;
        let translated = self.formula(formula);
        self.is_negated ^= true;
        translated
    }

    fn formulas(&mut self, parts: &[model::Formula]) -> Result<Vec<Formula>, Failure> {
        parts.iter().map(|part| self.formula(part)).collect()
    }

    fn formula_by_kind(&mut self, formula: &model::Formula) -> Result<Formula, Failure> {
        Ok(match &*formula.kind {
            FormulaKind::Variable(variable) => self.value(*variable).formula(),
            FormulaKind::Not(inner) => self.negated(inner)?.not(),
            FormulaKind::And(parts) if parts.len() == 1 => self.formula(&parts[0])?,
            FormulaKind::And(parts) => Formula::and_all(self.formulas(parts)?),
            FormulaKind::Or(parts) => Formula::or_all(self.formulas(parts)?),
            FormulaKind::Implies(a, b) => self.negated(a)?.implies(&self.formula(b)?),
            FormulaKind::Iff(a, b) => self.formula(a)?.iff(&self.formula(b)?),
            FormulaKind::If(test, then, otherwise) => {
                self.formula(test)?.ite(&self.formula(then)?, &self.formula(otherwise)?)
            }
            FormulaKind::Has(quantifier, set) => has(*quantifier, &self.expr(set)?),
            FormulaKind::In(set, bound) => {
                let (set, bound) = (self.expr(set)?, self.bound(bound)?);
                if self.is_negated && self.is_scalar(&set) && !bound.is_demanding() {
                    set.intersection(&bound.tuples).some().or(&set.no())
                } else {
                    self.within(&set, &bound)?
                }
            }
            FormulaKind::Equal(left, right) => {
                let (a, b) = (self.expr(left)?, self.expr(right)?);
                match (a.as_integer(), b.as_integer()) {
                    (Some(a), Some(b)) => a.equals(b),
                    // That scalars differ is then a clause of two literals for each atom.
                    _ if self.is_negated && self.is_scalar(&a) && self.is_scalar(&b) => {
                        a.intersection(&b).some().or(&a.no().and(&b.no()))
                    }
                    _ => a.equals(&b),
                }
            }
            FormulaKind::Compare(comparison, left, right) => {
                let (a, b) = (self.int(left)?, self.int(right)?);
                match comparison {
                    Comparison::Less => a.lt(&b),
                    Comparison::LessOrEqual => a.le(&b),
                    Comparison::Greater => a.gt(&b),
                    Comparison::GreaterOrEqual => a.ge(&b),
                }
            }
            FormulaKind::Quantified(quantifier, decls, body) => {
                self.quantified(*quantifier, decls, body)?
            }
            FormulaKind::Let(binding) => self.enter(binding).and_then(|body| self.formula(body))?,
            FormulaKind::Call(function, arguments) => {
                self.call(*function, arguments, formula.place)?.formula()
            }
            FormulaKind::Disjoint(sets) => {
                disjoint(&sets.iter().map(|set| self.expr(set)).collect::<Result<Vec<_>, _>>()?)
            }
            FormulaKind::TotalOrder(set, first, next) => self.total_order(set, first, next)?,
        })
    }

    fn quantified(
        &mut self,
        quantifier: Quantifier,
        written: &[model::Decl],
        body: &model::Formula,
    ) -> Result<Formula, Failure> {
        let (decls, guards) = self.declare(written)?;
        let holds =
            if quantifier == Quantifier::No { self.negated(body)? } else { self.formula(body)? };
        Ok(match quantifier {
            Quantifier::All if guards.is_empty() => Formula::for_all(decls, &holds),
            Quantifier::All => Formula::for_all(decls, &Formula::and_all(guards).implies(&holds)),
            Quantifier::Some => Formula::exists(decls, &conjoin(guards, holds)),
            Quantifier::No => Formula::exists(decls, &conjoin(guards, holds)).not(),
            _ if !decls.iter().any(Decl::is_higher_order) => {
                has(quantifier, &Expr::comprehension(decls, &conjoin(guards, holds)))
            }
            Quantifier::Lone | Quantifier::One => {
                let (others, other_guards) = self.declare(written)?;
                let (holds, again) =
                    (conjoin(guards, holds), conjoin(other_guards, self.formula(body)?));
                let pairs = decls.iter().zip(&others);
                let same = Formula::and_all(
                    pairs.map(|(a, b)| a.variable.expr().equals(&b.variable.expr())),
                );
                let both = decls.iter().cloned().chain(others);
                let lone = Formula::for_all(both, &holds.and(&again).implies(&same));
                match quantifier {
                    Quantifier::One => lone.and(&Formula::exists(decls, &holds)),
                    _ => lone,
                }
            }
        })
    }

    fn total_order(
        &mut self,
        members: &model::Expr,
        first: &model::Expr,
        next: &model::Expr,
    ) -> Result<Formula, Failure> {
        let (set, first, next) = (self.expr(members)?, self.expr(first)?, self.expr(next)?);
        let later = self.closure(&next);
        let last = set.difference(&next.join(&set));
        let variable = Variable::new("atom");
        let atom = variable.expr();
        let is_linked = Formula::and_all([
            atom.equals(&first).or(&next.join(&atom).one()),
            atom.equals(&last).or(&atom.join(&next).one()),
            atom.subset_of(&atom.join(&later)).not(),
        ]);
        // The Analyzer lets only a signature with children, or another expression, be empty.
        let is_childless = |sig: usize| self.frame.hierarchy.children[sig].is_empty();
        let needs_atoms = matches!(*members.kind, ExprKind::Sig(sig) if is_childless(sig.0));
        let parts = [
            set.subset_of(&first.union(&first.join(&later))),
            next.join(&first).no(),
            Formula::for_all([variable.one_of(&set)], &is_linked),
        ];
        Ok(Formula::and_all(parts.into_iter().chain(needs_atoms.then(|| set.some()))))
    }
}

fn has(quantifier: Quantifier, set: &Expr) -> Formula {
    match quantifier {
        Quantifier::No => set.no(),
        Quantifier::Lone => set.lone(),
        Quantifier::One => set.one(),
        Quantifier::Some | Quantifier::All => set.some(),
    }
}

/// No two of the sets share a tuple.
pub fn disjoint(sets: &[Expr]) -> Formula {
    let Some((first, later)) = sets.split_first() else { return Formula::constant(true) };
    let mut earlier = first.clone();
    Formula::and_all(later.iter().map(|set| {
        let apart = set.intersection(&earlier).no();
        earlier = earlier.union(set);
        apart
    }))
}
