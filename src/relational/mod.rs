//! A model finder for first-order relational logic. It knows no Lisp.
//!
//! A problem is a [`Formula`] and [`RelationBounds`] over a [`Universe`]; a [`Finder`] yields the
//! [`Instance`]s within the bounds that satisfy the formula.

mod ast;
mod bounds;
mod error;
mod evaluator;
mod finder;
mod instance;
mod matrix;
mod options;
mod symmetry;
#[cfg(test)]
mod tests;
mod translate;
mod tuples;
mod universe;

pub use ast::{BoundVariable, Decl, Expr, Formula, IntExpr, Multiplicity, Relation};
pub use bounds::RelationBounds;
pub use error::FinderError;
pub use evaluator::InstanceEvaluator;
pub use finder::{Assumption, Finder};
pub use instance::Instance;
pub use options::{FinderOptions, IntSemantics, Overflow};
pub use tuples::{Tuple, TupleSet};
pub use universe::{Universe, UniverseAtom};
