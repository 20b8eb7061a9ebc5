//! Sorts the parts of a formula by whether they can be asserted once, for traces of every length.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::operators::{Primitive, always};
use super::tense::Tenses;
use crate::budget::deep;
use crate::relational::{Decl, Formula, FormulaKind, Quantifier};

/// Calls can make a formula exponentially larger as a tree. Parts beyond these stay whole.
const MAX_SPLITS: usize = 100_000;

#[derive(Default)]
pub struct Outline {
    /// The outer existential variables, which are free in what follows.
    pub witnesses: Vec<Decl>,
    /// What holds at the start, and looks only a few states ahead.
    pub initially: Vec<Formula>,
    /// Likewise at every time.
    pub invariants: Vec<Formula>,
    /// What holds at the start, and depends on the length.
    pub rest: Vec<Formula>,
    /// Keeps alive all that `Tenses` was asked about.
    _sources: Vec<Formula>,
}

/// What stands above a part: how it is signed, and the `always` and `all` that it is moved out of.
#[derive(Clone, Default)]
struct Enclosure {
    is_negated: bool,
    is_always: bool,
    decls: Vec<Decl>,
}

struct Outliner<'a> {
    outline: Outline,
    tenses: &'a mut Tenses,
    opened: FxHashMap<(usize, bool), Formula>,
    splits: usize,
}

impl Outline {
    pub fn of(formula: &Formula, tenses: &mut Tenses) -> Outline {
        let (outline, opened) = Default::default();
        let mut outliner = Outliner { outline, tenses, opened, splits: 0 };
        let opened = outliner.open(formula, false);
        outliner.split(&opened, &Enclosure::default());
        Outline { _sources: vec![formula.clone(), opened], ..outliner.outline }
    }
}

fn is_universal(quantifier: Quantifier, is_negated: bool) -> bool {
    (quantifier == Quantifier::All) != is_negated
}

impl Outliner<'_> {
    /// Frees the variables of the outer existentials, so that all lengths share their witnesses.
    fn open(&mut self, formula: &Formula, is_negated: bool) -> Formula {
        let key = (Rc::as_ptr(formula.node()).addr(), is_negated);
        if let Some(known) = self.opened.get(&key) {
            return known.clone();
        }
        let opened = deep(|| match formula.node().kind() {
            _ if !formula.summary().quantified => formula.clone(),
            FormulaKind::Not(inner) => self.open(inner, !is_negated).not(),
            FormulaKind::And(parts) => {
                Formula::and_all(parts.iter().map(|it| self.open(it, is_negated)))
            }
            FormulaKind::Or(parts) => {
                Formula::or_all(parts.iter().map(|it| self.open(it, is_negated)))
            }
            FormulaKind::Quantified(quantifier, decls, body)
                if !is_universal(*quantifier, is_negated)
                    && decls.iter().all(|it| !self.tenses.of_expr(&it.domain).is_unbounded) =>
            {
                self.outline.witnesses.extend_from_slice(decls);
                let declared = Formula::and_all(decls.iter().flat_map(|decl| {
                    let value = decl.variable.expr();
                    [value.has(decl.multiplicity), value.subset_of(&decl.domain)]
                }));
                let body = self.open(body, is_negated);
                if is_negated { declared.implies(&body) } else { declared.and(&body) }
            }
            _ => formula.clone(),
        });
        self.opened.insert(key, opened.clone());
        opened
    }

    fn split(&mut self, formula: &Formula, around: &Enclosure) {
        self.splits += 1;
        let is_negated = around.is_negated;
        if !self.tenses.of_formula(formula).is_unbounded || self.splits > MAX_SPLITS {
            return self.keep(formula, around);
        }
        deep(|| match (formula.node().kind(), is_negated) {
            (FormulaKind::Not(inner), _) => {
                self.split(inner, &Enclosure { is_negated: !is_negated, ..around.clone() })
            }
            (FormulaKind::And(parts), false) | (FormulaKind::Or(parts), true) => {
                parts.iter().for_each(|part| self.split(part, around))
            }
            (_, true) if let Some((Primitive::Until, [never])) = Primitive::of(formula) => {
                self.split(never, &Enclosure { is_always: true, ..around.clone() })
            }
            (FormulaKind::Quantified(quantifier, decls, body), _)
                if is_universal(*quantifier, is_negated)
                    && decls
                        .iter()
                        .all(|it| !it.is_lenient && !self.tenses.of_expr(&it.domain).is_timed) =>
            {
                self.split(
                    body,
                    &Enclosure { decls: [&around.decls[..], decls].concat(), ..*around },
                )
            }
            _ => self.keep(formula, around),
        })
    }

    fn keep(&mut self, formula: &Formula, around: &Enclosure) {
        let tense = self.tenses.of_formula(formula);
        let mut part = if around.is_negated { formula.not() } else { formula.clone() };
        if !around.decls.is_empty() {
            part = Formula::for_all(around.decls.iter().cloned(), &part);
        }
        let Outline { initially, invariants, rest, .. } = &mut self.outline;
        match (around.is_always && tense.is_timed, tense.is_unbounded) {
            (false, false) => initially.push(part),
            (false, true) => rest.push(part),
            (true, true) => rest.push(always(part)),
            (true, false) => {
                // Of the past, the first round of the loop does not tell all.
                rest.extend((tense.past_depth > 0).then(|| always(part.clone())));
                invariants.push(part);
            }
        }
    }
}
