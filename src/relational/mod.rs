//! A model finder for first-order relational logic. It knows no Lisp.
//!
//! **Invariant.** Every instance that it yields satisfies the formula, and every instance within
//! the bounds keeps at least one renaming.
//!
//! A problem is a [`Formula`] and [`RelationBounds`] over a [`Universe`]; a [`Finder`] yields the
//! [`Instance`]s within the bounds that satisfy the formula.
//!
//! Between two solves a caller can exclude an instance (on all relations or on some), add a
//! relation, require another formula, or assume formulas and single tuples for one solve. All of this uses one
//! incremental solver, through [`crate::circuit`].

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

pub use ast::{
    AstNode, BoundVariable, Decl, Expr, ExprKind, Formula, FormulaKind, IntExpr, Multiplicity,
    Quantifier, Relation, Rewriter,
};
pub use bounds::RelationBounds;
pub use error::FinderError;
pub use evaluator::InstanceEvaluator;
pub use finder::{Assumption, Finder};
pub use instance::Instance;
pub use options::{FinderOptions, IntSemantics, Overflow};
pub use tuples::{Tuple, TupleSet};
pub use universe::{Universe, UniverseAtom};
