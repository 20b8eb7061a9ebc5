//! Computes values in one instance, by translating with exact bounds, under which every gate folds.

use num_bigint::BigInt;

use super::translate::MatrixTranslator;
use super::{
    Expr, FinderError, FinderOptions, Formula, Instance, IntExpr, IntSemantics, RelationBounds,
    TupleSet,
};
use crate::budget::Meter;

pub struct InstanceEvaluator(MatrixTranslator);

impl InstanceEvaluator {
    pub fn new(
        instance: &Instance,
        integers: IntSemantics,
        meter: &Meter,
    ) -> Result<InstanceEvaluator, FinderError> {
        let mut bounds = RelationBounds::new(instance.universe().clone());
        for (relation, tuples) in instance.iter() {
            bounds.bound_exactly(relation, tuples.clone());
        }
        let options = FinderOptions { integers, skolemise: false, ..FinderOptions::default() };
        MatrixTranslator::new(&bounds, &options, meter).map(InstanceEvaluator)
    }

    /// Whether the formula is defined and true. An instance that was found with overflow allowed
    /// depends on overflow if its formula does not hold with overflow forbidden.
    pub fn holds(&mut self, formula: &Formula) -> Result<bool, FinderError> {
        let holds = self.0.witnessed(formula)?;
        // Only the witness of a higher-order existential leaves anything to search for.
        Ok(holds.as_constant().map_or_else(|| self.0.circuit.solve(&[holds]), Ok)?)
    }

    pub fn tuples(&mut self, expr: &Expr) -> Result<TupleSet, FinderError> {
        Ok(self.0.expr(expr)?.value.tuples(|bit| bit.as_constant() == Some(true)))
    }

    pub fn integer(&mut self, int: &IntExpr) -> Result<BigInt, FinderError> {
        Ok(self.0.int(int)?.value.lo().clone())
    }
}
