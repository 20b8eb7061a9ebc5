//! Formulas.

use super::AlloyFailure;
use super::expr::conjoin;
use super::translator::CommandTranslator;
use crate::alloy::model::{self, AlloyQuantifier, Comparison, TypedExprKind, TypedFormulaKind};
use crate::alloy::temporal;
use crate::relational::{BoundVariable, Decl, Expr, Formula};

impl CommandTranslator<'_> {
    pub fn formula(&mut self, formula: &model::TypedFormula) -> Result<Formula, AlloyFailure> {
        self.step(formula.place, |this| this.formula_by_kind(formula))
    }

    /// Translates a formula that the caller will negate.
    pub fn negated(&mut self, formula: &model::TypedFormula) -> Result<Formula, AlloyFailure> {
        self.is_negated ^= true;
        let translated = self.formula(formula);
        self.is_negated ^= true;
        translated
    }

    fn formulas(&mut self, parts: &[model::TypedFormula]) -> Result<Vec<Formula>, AlloyFailure> {
        parts.iter().map(|part| self.formula(part)).collect()
    }

    fn formula_by_kind(&mut self, formula: &model::TypedFormula) -> Result<Formula, AlloyFailure> {
        Ok(match &*formula.kind {
            TypedFormulaKind::Variable(variable) => self.value(*variable).formula(),
            TypedFormulaKind::Expansion(inner) => self.formula(inner)?,
            TypedFormulaKind::Not(inner) => self.negated(inner)?.not(),
            TypedFormulaKind::And(parts) if parts.len() == 1 => self.formula(&parts[0])?,
            TypedFormulaKind::And(parts) => Formula::and_all(self.formulas(parts)?),
            TypedFormulaKind::Or(parts) => Formula::or_all(self.formulas(parts)?),
            TypedFormulaKind::Implies(a, b) => self.negated(a)?.implies(&self.formula(b)?),
            TypedFormulaKind::Iff(a, b) => self.formula(a)?.iff(&self.formula(b)?),
            TypedFormulaKind::If(test, then, otherwise) => {
                self.formula(test)?.ite(&self.formula(then)?, &self.formula(otherwise)?)
            }
            TypedFormulaKind::Has(quantifier, set) => has(*quantifier, &self.expr(set)?),
            TypedFormulaKind::In(set, bound) => {
                let (set, bound) = (self.expr(set)?, self.bound(bound)?);
                if self.is_negated && self.is_scalar(&set) && !bound.is_demanding() {
                    set.intersection(&bound.tuples).some().or(&set.no())
                } else {
                    self.within(&set, &bound)?
                }
            }
            TypedFormulaKind::Equal(left, right) => {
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
            TypedFormulaKind::Compare(comparison, left, right) => {
                let (a, b) = (self.int(left)?, self.int(right)?);
                match comparison {
                    Comparison::Less => a.lt(&b),
                    Comparison::LessOrEqual => a.le(&b),
                    Comparison::Greater => a.gt(&b),
                    Comparison::GreaterOrEqual => a.ge(&b),
                }
            }
            TypedFormulaKind::Quantified(quantifier, decls, body) => {
                self.quantified(*quantifier, decls, body, Self::formula)?
            }
            TypedFormulaKind::Let(binding) => {
                self.enter(binding).and_then(|body| self.formula(body))?
            }
            TypedFormulaKind::Call(function, arguments) => {
                self.call(*function, arguments, formula.place)?.formula()
            }
            TypedFormulaKind::Disjoint(sets) => {
                disjoint(&sets.iter().map(|set| self.expr(set)).collect::<Result<Vec<_>, _>>()?)
            }
            TypedFormulaKind::TotalOrder(set, first, next) => self.total_order(set, first, next)?,
            TypedFormulaKind::Temporal(op, operands) => {
                temporal::apply(*op, &self.formulas(operands)?)
            }
        })
    }

    /// `translate` is for the body, where that is not negated.
    pub fn quantified(
        &mut self,
        quantifier: AlloyQuantifier,
        written: &[model::TypedDecl],
        body: &model::TypedFormula,
        translate: fn(&mut Self, &model::TypedFormula) -> Result<Formula, AlloyFailure>,
    ) -> Result<Formula, AlloyFailure> {
        let (decls, guards) = self.declare(written)?;
        let holds = if quantifier == AlloyQuantifier::No {
            self.negated(body)?
        } else {
            translate(self, body)?
        };
        Ok(match quantifier {
            AlloyQuantifier::All if guards.is_empty() => Formula::for_all(decls, &holds),
            AlloyQuantifier::All => {
                Formula::for_all(decls, &Formula::and_all(guards).implies(&holds))
            }
            AlloyQuantifier::Some => Formula::exists(decls, &conjoin(guards, holds)),
            AlloyQuantifier::No => Formula::exists(decls, &conjoin(guards, holds)).not(),
            _ if !decls.iter().any(Decl::is_higher_order) => {
                has(quantifier, &Expr::comprehension(decls, &conjoin(guards, holds)))
            }
            AlloyQuantifier::Lone | AlloyQuantifier::One => {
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
                    AlloyQuantifier::One => lone.and(&Formula::exists(decls, &holds)),
                    _ => lone,
                }
            }
        })
    }

    fn total_order(
        &mut self,
        members: &model::TypedExpr,
        first: &model::TypedExpr,
        next: &model::TypedExpr,
    ) -> Result<Formula, AlloyFailure> {
        let (set, first, next) = (self.expr(members)?, self.expr(first)?, self.expr(next)?);
        let later = self.closure(&next);
        let last = set.difference(&next.join(&set));
        let variable = BoundVariable::new("atom");
        let atom = variable.expr();
        let is_linked = Formula::and_all([
            atom.equals(&first).or(&next.join(&atom).one()),
            atom.equals(&last).or(&atom.join(&next).one()),
            atom.subset_of(&atom.join(&later)).not(),
        ]);
        // The Analyzer lets only a signature with children, or another expression, be empty.
        let is_childless = |sig: usize| self.frame.hierarchy.children[sig].is_empty();
        let needs_atoms = matches!(*members.kind, TypedExprKind::Sig(sig) if is_childless(sig.0));
        let parts = [
            set.subset_of(&first.union(&first.join(&later))),
            next.join(&first).no(),
            Formula::for_all([variable.one_of(&set)], &is_linked),
        ];
        Ok(Formula::and_all(parts.into_iter().chain(needs_atoms.then(|| set.some()))))
    }
}

fn has(quantifier: AlloyQuantifier, set: &Expr) -> Formula {
    match quantifier {
        AlloyQuantifier::No => set.no(),
        AlloyQuantifier::Lone => set.lone(),
        AlloyQuantifier::One => set.one(),
        AlloyQuantifier::Some | AlloyQuantifier::All => set.some(),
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
