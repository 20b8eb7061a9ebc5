//! A model finder for first-order relational logic. It knows no Lisp.
//!
//! A problem is a [`Formula`] and [`Bounds`] over a [`Universe`]; a [`Finder`] yields the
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

pub use ast::{Decl, Expr, Formula, IntExpr, Multiplicity, Relation, Variable};
pub use bounds::Bounds;
pub use error::Error;
pub use evaluator::Evaluator;
pub use finder::{Assumption, Finder};
pub use instance::Instance;
pub use options::{Integers, Options, Overflow};
pub use tuples::{Tuple, TupleSet};
pub use universe::{Atom, Universe};
