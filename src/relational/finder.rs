//! Finds and enumerates instances.

use std::ops::Not;

use itertools::Itertools;

use super::matrix::Matrix;
use super::translate::MatrixTranslator;
use super::{
    Decl, FinderError, FinderOptions, Formula, Instance, Relation, RelationBounds, TupleSet,
    UniverseAtom, symmetry,
};
use crate::budget::Meter;
use crate::circuit::Bit;

/// A condition that holds for one call of [`Finder::solve_assuming`]. `!` negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Assumption(Bit);

impl Not for Assumption {
    type Output = Assumption;

    fn not(self) -> Assumption {
        Assumption(!self.0)
    }
}

/// One problem on one incremental solver.
///
/// Symmetries are broken once, at the start. Formulas and assumptions that come later choose among
/// the instances that are left, so if they name atoms they may miss a renaming that was ruled out.
pub struct Finder {
    translator: MatrixTranslator,
    witnesses: Vec<(Relation, Matrix)>,
}

impl Finder {
    pub fn new(
        formula: &Formula,
        bounds: &RelationBounds,
        options: &FinderOptions,
        meter: &Meter,
    ) -> Result<Finder, FinderError> {
        let breaks = options.symmetry_breaking > 0 && !formula.summary().names_atoms;
        let classes = if breaks { symmetry::detect(bounds, meter)? } else { Vec::new() };
        let mut translator = MatrixTranslator::new(bounds, options, meter)?;
        let holds = translator.witnessed(formula)?;
        let witnesses = std::mem::take(&mut translator.witnesses);
        let MatrixTranslator { circuit, relations, packing, .. } = &mut translator;
        circuit.assert(holds);
        if holds != Bit::FALSE {
            // A witness is renamed with its instance; one that is not needed may be left empty.
            let matrices = relations.values().chain(witnesses.iter().map(|(_, matrix)| matrix));
            let matrices = matrices.sorted_by_key(|matrix| matrix.arity());
            let length = options.symmetry_breaking;
            let leader = symmetry::lex_leader(&classes, matrices, length, *packing, circuit)?;
            circuit.assert(leader);
        }
        Ok(Finder { translator, witnesses })
    }

    /// A problem with no formula yet, whose symmetries are not broken.
    pub fn unconstrained(
        bounds: &RelationBounds,
        options: &FinderOptions,
        meter: &Meter,
    ) -> Result<Finder, FinderError> {
        let translator = MatrixTranslator::new(bounds, options, meter)?;
        Ok(Finder { translator, witnesses: Vec::new() })
    }

    /// Breaks the symmetries of `bounds` by comparing at most `length` pairs of tuples of these
    /// relations and witnesses, in order. Requires that the whole problem has those symmetries, and
    /// that none was broken before.
    pub fn break_symmetries(
        &mut self,
        bounds: &RelationBounds,
        order: &[Relation],
        length: usize,
    ) -> Result<(), FinderError> {
        let MatrixTranslator { circuit, relations, packing, .. } = &mut self.translator;
        let classes = symmetry::detect(bounds, circuit.meter())?;
        let witness = |relation| self.witnesses.iter().find(|it| it.0 == relation).map(|it| &it.1);
        let matrices = order.iter().filter_map(|it| relations.get(it).or(witness(it.clone())));
        let leader = symmetry::lex_leader(&classes, matrices, length, *packing, circuit)?;
        circuit.assert(leader);
        Ok(())
    }

    /// Lets later formulas name one more relation.
    pub fn add_relation(
        &mut self,
        relation: &Relation,
        (lower, upper): (&TupleSet, &TupleSet),
    ) -> Result<(), FinderError> {
        self.translator.add_relation(relation, lower, upper)
    }

    /// Lets later formulas name the variable, whose value instances then list as this witness.
    /// Those formulas must themselves ask that it meets the declaration.
    pub fn add_witness(&mut self, decl: &Decl) -> Result<Relation, FinderError> {
        let (relation, matrix) = self.translator.leave_open(decl)?;
        self.witnesses.push((relation.clone(), matrix));
        Ok(relation)
    }

    /// An instance that has not been excluded, if there is one. After the bound relations it lists
    /// the witness `$x` of each outer existential over `x`.
    pub fn solve(&mut self) -> Result<Option<Instance>, FinderError> {
        self.solve_assuming(&[])
    }

    pub fn solve_assuming(
        &mut self,
        assumptions: &[Assumption],
    ) -> Result<Option<Instance>, FinderError> {
        let MatrixTranslator { circuit, relations, universe, .. } = &mut self.translator;
        if !circuit.solve(&assumptions.iter().map(|assumed| assumed.0).collect::<Vec<_>>())? {
            return Ok(None);
        }
        let mut instance = Instance::new(universe.clone());
        for (relation, matrix) in relations.iter().chain(self.witnesses.iter().map(|(r, m)| (r, m)))
        {
            instance.insert(relation, matrix.tuples(|bit| circuit.value(bit)));
            circuit.charge(1 + matrix.len() as u64 / 16)?;
        }
        Ok(Some(instance))
    }

    /// False if no instance can depend on what becomes of an overflow.
    pub fn may_overflow(&self) -> bool {
        self.translator.may_overflow
    }

    /// By the bounds alone, the most tuples that a count with this label might have.
    pub fn largest_count(&self, label: usize) -> usize {
        self.translator.largest_counts.get(&label).copied().unwrap_or(0)
    }

    /// Whether the assumption is true of the last instance.
    pub fn is_true(&mut self, assumption: Assumption) -> bool {
        self.translator.circuit.value(assumption.0)
    }

    /// Assumptions that suffice for the last `None`. If there are none, no instance is left at all.
    pub fn failed_assumptions(&self) -> Vec<Assumption> {
        self.translator.circuit.failed_assumptions().iter().copied().map(Assumption).collect()
    }

    /// Excludes `instance`, whatever its witnesses.
    pub fn exclude_all_of(&mut self, instance: &Instance) -> Result<(), FinderError> {
        let relations: Vec<Relation> = self.translator.relations.keys().cloned().collect();
        self.exclude(instance, &relations)
    }

    #[cfg(test)]
    pub fn next_instance(&mut self) -> Result<Option<Instance>, FinderError> {
        let found = self.solve()?;
        found.iter().try_for_each(|instance| self.exclude_all_of(instance))?;
        Ok(found)
    }

    /// Excludes every instance that agrees with `instance` on the bound `relations`.
    pub fn exclude(
        &mut self,
        instance: &Instance,
        relations: &[Relation],
    ) -> Result<(), FinderError> {
        self.exclude_under(&[], instance, relations)
    }

    /// Likewise, but only those of which all the assumptions are true.
    pub fn exclude_under(
        &mut self,
        assumptions: &[Assumption],
        instance: &Instance,
        relations: &[Relation],
    ) -> Result<(), FinderError> {
        let packing = self.translator.packing;
        let mut agreements = assumptions.iter().map(|assumed| assumed.0).collect_vec();
        for relation in relations {
            let matrix = self.translator.relation(relation)?.clone();
            let value = Matrix::over(packing, instance.tuples(relation), |_| Bit::TRUE);
            agreements.extend(matrix.agreements(&value, &mut self.translator.circuit));
        }
        let circuit = &mut self.translator.circuit;
        let same = circuit.and_all(agreements);
        circuit.assert(!same);
        Ok(circuit.charge(1)?)
    }

    /// Adds a formula for good.
    pub fn require(&mut self, formula: &Formula) -> Result<(), FinderError> {
        let holds = self.translator.witnessed(formula)?;
        self.translator.witnesses.clear();
        self.translator.circuit.assert(holds);
        Ok(())
    }

    /// The assumption that a first-order formula is true.
    pub fn assumption(&mut self, formula: &Formula) -> Result<Assumption, FinderError> {
        self.translator.has_value(formula, true).map(Assumption)
    }

    /// The assumption that `relation` holds `tuple`. Requires that the relation was bound.
    pub fn membership(&self, relation: &Relation, tuple: &[UniverseAtom]) -> Assumption {
        let key = self.translator.packing.pack(tuple.iter().copied());
        Assumption(self.translator.relations[relation].get(key))
    }
}
