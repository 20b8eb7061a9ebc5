//! Skolemisation, done while translating.
//!
//! A formula that only has to be made true (or only false) needs just a bit that implies that, and
//! that some choice of fresh inputs makes true whenever the formula is. So an existential in such a
//! place binds its variable to a matrix of fresh inputs. Under an expanded quantifier each binding
//! gets a witness of its own, which amounts to a Skolem function of any depth.
//!
//! First-order existentials get a witness when no expanded quantifier is above them, and
//! higher-order ones at any depth.

use super::MatrixTranslator;
use super::scope::VariableBinding;
use crate::circuit::Bit;
use crate::relational::ast::{FormulaKind, Quantifier};
use crate::relational::matrix::Matrix;
use crate::relational::{Decl, FinderError, Formula, Relation};

/// The value that a formula is to have, and whether it lies under no expanded quantifier.
#[derive(Clone, Copy)]
struct Aim {
    wanted: bool,
    outer: bool,
}

impl MatrixTranslator {
    /// A bit that can be made true exactly when `formula` is true.
    pub fn witnessed(&mut self, formula: &Formula) -> Result<Bit, FinderError> {
        self.achieve(formula, Aim { wanted: true, outer: true })
    }

    /// Binds the variable for good, to any subset of the tuples that its domain might have.
    pub fn leave_open(&mut self, decl: &Decl) -> Result<(Relation, Matrix), FinderError> {
        let value = self.expr(&decl.domain)?.value.map(|_, _| self.circuit.input());
        let (variable, identity) = (decl.variable.clone(), self.new_identity());
        self.scope.push(VariableBinding { variable, value: value.clone(), identity });
        Ok((witness_of(decl), value))
    }

    fn new_identity(&mut self) -> u64 {
        self.witness_count += 1;
        1 << 63 | self.witness_count
    }

    fn achieve(&mut self, formula: &Formula, aim: Aim) -> Result<Bit, FinderError> {
        let summary = formula.summary();
        if !(summary.higher_order || summary.quantified && aim.outer && self.options.skolemise) {
            return self.has_value(formula, aim.wanted);
        }
        self.cached(
            formula.node(),
            |tables| &mut tables.witnessed[usize::from(aim.wanted)],
            |this| this.achieve_by_parts(formula, aim),
        )
    }

    fn achieve_by_parts(&mut self, formula: &Formula, aim: Aim) -> Result<Bit, FinderError> {
        match formula.node().kind() {
            FormulaKind::Not(inner) => self.achieve(inner, Aim { wanted: !aim.wanted, ..aim }),
            FormulaKind::And(parts) => self.achieve_parts(parts, aim, aim.wanted),
            FormulaKind::Or(parts) => self.achieve_parts(parts, aim, !aim.wanted),
            FormulaKind::If(test, then, otherwise) => {
                let mut ways = Vec::new();
                for (outcome, branch) in [(true, then), (false, otherwise)] {
                    let taken = self.has_value(test, outcome)?;
                    if taken != Bit::FALSE {
                        let achieved = self.achieve(branch, aim)?;
                        ways.push(self.circuit.and(taken, achieved));
                    }
                }
                Ok(self.circuit.or_all(ways))
            }
            FormulaKind::Quantified(quantifier, decls, body) => {
                let every = (*quantifier == Quantifier::All) == aim.wanted;
                if every && !formula.summary().higher_order {
                    return self.has_value(formula, aim.wanted);
                }
                self.achieve_under(decls, body, aim, every)
            }
            _ => self.has_value(formula, aim.wanted),
        }
    }

    /// Achieves the aim for `every` part, or else for some.
    fn achieve_parts(
        &mut self,
        parts: &[Formula],
        aim: Aim,
        every: bool,
    ) -> Result<Bit, FinderError> {
        let mut deciders = Vec::with_capacity(parts.len());
        for part in parts {
            deciders.push(self.achieve(part, aim)?.negate_if(every));
            if deciders.last() == Some(&Bit::TRUE) {
                break;
            }
        }
        Ok(self.circuit.or_all(deciders).negate_if(every))
    }

    /// Achieves the aim for `every` binding, or else for some. A universal above a
    /// higher-order witness is never lenient.
    fn achieve_under(
        &mut self,
        decls: &[Decl],
        body: &Formula,
        aim: Aim,
        every: bool,
    ) -> Result<Bit, FinderError> {
        let Some((decl, rest)) = decls.split_first() else { return self.achieve(body, aim) };
        if !every && (decl.is_higher_order() || aim.outer && self.options.skolemise) {
            return self
                .choose_witness(decl, aim, |this| this.achieve_under(rest, body, aim, every));
        }
        let domain = self.domain(decl)?;
        let mut deciders = Vec::with_capacity(domain.value.len());
        for &(key, possible) in domain.value.entries() {
            self.circuit.charge(1)?;
            let achieved = self.bind(&decl.variable, domain.value.singleton(key), key, |this| {
                this.achieve_under(rest, body, Aim { outer: false, ..aim }, every)
            })?;
            deciders.push(self.circuit.and(possible, achieved.negate_if(every)));
        }
        let achieved = self.circuit.or_all(deciders).negate_if(every);
        Ok(self.circuit.and(achieved, !domain.undefined))
    }

    fn choose_witness(
        &mut self,
        decl: &Decl,
        aim: Aim,
        within: impl FnOnce(&mut Self) -> Result<Bit, FinderError>,
    ) -> Result<Bit, FinderError> {
        let domain = self.expr(&decl.domain)?;
        let witness = domain.value.map(|_, _| self.circuit.input());
        let sized = witness.has(decl.multiplicity, &mut self.circuit);
        let inside = witness.subset_of(&[domain.value], &mut self.circuit);
        if aim.outer {
            self.witnesses.push((witness_of(decl), witness.clone()));
        }
        let identity = self.new_identity();
        let achieved = self.bind(&decl.variable, witness, identity, within)?;
        Ok(self.circuit.and_all([sized, inside, achieved, !domain.undefined]))
    }
}

fn witness_of(decl: &Decl) -> Relation {
    Relation::new(format!("${}", decl.variable.name()), decl.variable.arity())
}
