//! Formulas to bits.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{MatrixTranslator, Partial};
use crate::circuit::{Bit, Bus, Circuit};
use crate::relational::ast::{FormulaKind, Quantifier};
use crate::relational::{Decl, Expr, FinderError, Formula, IntExpr};

impl MatrixTranslator {
    /// Whether `formula` is defined and has the value `wanted`.
    pub fn has_value(&mut self, formula: &Formula, wanted: bool) -> Result<Bit, FinderError> {
        let truth = self.formula(formula)?;
        Ok(self.circuit.and(truth.value.negate_if(!wanted), !truth.undefined))
    }

    pub(super) fn formula(&mut self, formula: &Formula) -> Result<Partial<Bit>, FinderError> {
        self.cached(formula.node(), |tables| &mut tables.formulas, |this| this.truth(formula))
    }

    fn truth(&mut self, formula: &Formula) -> Result<Partial<Bit>, FinderError> {
        match formula.node().kind() {
            FormulaKind::Not(inner) => Ok(self.formula(inner)?.map(|bit| !bit)),
            FormulaKind::And(parts) => self.connective(parts, false),
            FormulaKind::Or(parts) => self.connective(parts, true),
            FormulaKind::Iff(left, right) => {
                let (a, b) = (self.formula(left)?, self.formula(right)?);
                let value = self.circuit.iff(a.value, b.value);
                Ok(self.of_both(value, &a, &b))
            }
            FormulaKind::If(test, then, otherwise) => {
                self.branch(test, [then, otherwise], Self::formula, |circuit, test, &a, &b| {
                    circuit.ite(test, a, b)
                })
            }
            FormulaKind::Subset(left, right) => self.subset(left, right),
            FormulaKind::Equal(left, right) => {
                let (a, b) = (self.expr(left)?, self.expr(right)?);
                self.circuit.charge((a.value.len() + b.value.len()) as u64 / 32)?;
                let value = a.value.equals(&b.value, &mut self.circuit);
                Ok(self.of_both(value, &a, &b))
            }
            FormulaKind::Multiplicity(multiplicity, set) => {
                Ok(self.expr(set)?.map(|matrix| matrix.has(*multiplicity, &mut self.circuit)))
            }
            FormulaKind::AtMost(limit, set) => {
                let set = self.expr(set)?;
                Ok(Partial {
                    value: set.value.at_most(*limit, &mut self.circuit)?,
                    undefined: set.undefined,
                })
            }
            FormulaKind::IntEqual(left, right) => self.compare(left, right, Circuit::equal),
            FormulaKind::IntLess(left, right) => self.compare(left, right, Circuit::less),
            FormulaKind::Quantified(quantifier, decls, body) => {
                self.quantified(decls, body, *quantifier == Quantifier::Exists)
            }
            FormulaKind::Unknown => {
                let known = self.unknowns.entry(Rc::as_ptr(formula.node()).addr());
                let (bit, _) = known.or_insert_with(|| (self.circuit.input(), formula.clone()));
                Ok(Partial::defined(*bit))
            }
            FormulaKind::Foreign(..) => unreachable!("a front end rewrites its own operators"),
        }
    }

    /// A connective that has the value `decisive` as soon as one of its parts has.
    fn connective(
        &mut self,
        parts: &[Formula],
        decisive: bool,
    ) -> Result<Partial<Bit>, FinderError> {
        let mut deciders = SmallVec::<[Bit; 8]>::new();
        let mut undefined = Bit::FALSE;
        for part in parts {
            let part = self.formula(part)?;
            let decides = self.circuit.and(part.value.negate_if(!decisive), !part.undefined);
            if decides == Bit::TRUE {
                return Ok(Partial::defined(Bit::constant(decisive)));
            }
            deciders.push(decides);
            undefined = self.circuit.or(undefined, part.undefined);
        }
        let decided = self.circuit.or_all(deciders);
        let undefined = self.circuit.and(undefined, !decided);
        Ok(Partial { value: decided.negate_if(!decisive), undefined })
    }

    /// A quantifier that has the value `decisive` as soon as its body has for some binding.
    fn quantified(
        &mut self,
        decls: &[Decl],
        body: &Formula,
        decisive: bool,
    ) -> Result<Partial<Bit>, FinderError> {
        let Some((decl, rest)) = decls.split_first() else { return self.formula(body) };
        let domain = self.domain(decl)?;
        let mut deciders = Vec::with_capacity(domain.value.len());
        let mut undefined = Bit::FALSE;
        for &(key, possible) in domain.value.entries() {
            self.circuit.charge(1)?;
            let inner = self.bind(&decl.variable, domain.value.singleton(key), key, |this| {
                this.quantified(rest, body, decisive)
            })?;
            let decides = self.circuit.and(inner.value.negate_if(!decisive), !inner.undefined);
            deciders.push(self.circuit.and(possible, decides));
            if !decl.is_lenient {
                let spoils = self.circuit.and(possible, inner.undefined);
                undefined = self.circuit.or(undefined, spoils);
            }
            if deciders.last() == Some(&Bit::TRUE) {
                break;
            }
        }
        let decided = self.circuit.or_all(deciders);
        let undefined = self.circuit.and(undefined, !decided);
        let undefined = self.circuit.or(undefined, domain.undefined);
        Ok(Partial { value: decided.negate_if(!decisive), undefined })
    }

    fn subset(&mut self, left: &Expr, right: &Expr) -> Result<Partial<Bit>, FinderError> {
        let a = self.expr(left)?;
        if a.value.is_empty() && self.is_total() {
            return Ok(Partial::defined(Bit::TRUE));
        }
        let b = self.factors(right)?;
        self.circuit.charge(a.value.len() as u64 / 16)?;
        let value = a.value.subset_of(&b.value, &mut self.circuit);
        Ok(self.of_both(value, &a, &b))
    }

    fn compare(
        &mut self,
        left: &IntExpr,
        right: &IntExpr,
        comparison: fn(&mut Circuit, &Bus, &Bus) -> Bit,
    ) -> Result<Partial<Bit>, FinderError> {
        let (a, b) = (self.int(left)?, self.int(right)?);
        let value = comparison(&mut self.circuit, &a.value, &b.value);
        Ok(self.of_both(value, &a, &b))
    }
}
