//! Formulas, relational expressions and integer expressions: immutable, shared nodes.
//!
//! Cloning is cheap, and a node that is used twice is translated once. Builders panic on a mismatch
//! of arities, which a front end's type checker must rule out.

mod expr;
mod formula;
mod int;
mod leaf;
mod node;
mod rewrite;

pub use expr::{Expr, ExprKind, SetOp};
pub use formula::{Formula, FormulaKind, Quantifier};
pub use int::{IntExpr, IntKind, IntOp};
pub use leaf::{BoundVariable, Decl, Multiplicity, Relation};
pub use node::{AstNode, SubtreeFacts};
pub use rewrite::Rewriter;
