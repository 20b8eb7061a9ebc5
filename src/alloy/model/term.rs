//! Typed formulas, sets and integers. Arities agree, and every coercion is explicit.
//!
//! Terms nest as deeply as the source does, so a recursion over them needs `lisp::deep`.

use std::rc::Rc;

use super::{FieldId, FunctionId, SigId, VariableId};
use crate::source::Place;

#[derive(Clone, Debug)]
pub enum Term {
    Formula(Formula),
    Set(Expr),
    Int(IntExpr),
}

/// `let variable = value | body`. The variable's uses have the value's sort.
#[derive(Debug)]
pub struct Let<Body> {
    pub variable: VariableId,
    pub value: Term,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub kind: Rc<FormulaKind>,
    pub place: Place,
}

#[derive(Debug)]
pub enum FormulaKind {
    /// Bound by a `let`.
    Variable(VariableId),
    Not(Formula),
    /// True if empty.
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Implies(Formula, Formula),
    Iff(Formula, Formula),
    If(Formula, Formula, Formula),
    /// `no e`, `some e`, `lone e`, `one e`; never `All`.
    Has(Quantifier, Expr),
    In(Expr, Bound),
    /// `=` always compares sets, as in the Analyzer: integers come as [`ExprKind::FromInt`].
    Equal(Expr, Expr),
    Compare(Comparison, IntExpr, IntExpr),
    Quantified(Quantifier, Vec<Decl>, Formula),
    Let(Let<Formula>),
    Call(FunctionId, Vec<Expr>),
    /// `disj[a, b, c]`: pairwise disjoint.
    Disjoint(Vec<Expr>),
    /// `pred/totalOrder[set, first, next]`, of arities 1, 1 and 2.
    TotalOrder(Expr, Expr, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    No,
    Some,
    Lone,
    One,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Rc<ExprKind>,
    pub arity: usize,
    pub place: Place,
}

#[derive(Debug)]
pub enum ExprKind {
    /// The empty set, of arity 1.
    None,
    /// Over `univ`, which holds only the atoms that are in some sig.
    Iden,
    /// Also `univ`, `Int`, `seq/Int` and `String`.
    Sig(SigId),
    Field(FieldId),
    Variable(VariableId),
    /// Without its quotes.
    String(String),
    /// `fun/next`: each integer to its successor.
    Successor,
    /// `Int[i]`
    FromInt(IntExpr),
    Binary(SetOp, Expr, Expr),
    Transpose(Expr),
    Closure(Expr),
    /// `^e + iden`
    ReflexiveClosure(Expr),
    If(Formula, Expr, Expr),
    /// Every variable is one atom.
    Comprehension(Vec<Decl>, Formula),
    Let(Let<Expr>),
    Call(FunctionId, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SetOp {
    Union,
    Intersection,
    Difference,
    Override,
    Join,
    Product,
    /// `set <: relation`
    Domain,
    /// `relation :> set`
    Range,
}

#[derive(Clone, Debug)]
pub struct IntExpr {
    pub kind: Rc<IntKind>,
    pub place: Place,
}

#[derive(Debug)]
pub enum IntKind {
    /// As written: it may lie outside the bit width.
    Literal(i64),
    /// `fun/min`
    Min,
    /// `fun/max`
    Max,
    /// Bound by a `let`.
    Variable(VariableId),
    /// `#e`
    Count(Expr),
    /// `int[e]`: the sum of the integers in a set of arity 1, which is never a bare `FromInt`.
    FromSet(Expr),
    Binary(IntOp, IntExpr, IntExpr),
    If(Formula, IntExpr, IntExpr),
    /// `sum x: e | i`. Every variable is one atom.
    Sum(Vec<Decl>, IntExpr),
    Let(Let<IntExpr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// `<<`
    ShiftLeft,
    /// `>>`
    ShiftRightSigned,
    /// `>>>`
    ShiftRightUnsigned,
}

/// `disj x, y: bound`. The bound may name the variables of earlier declarations.
#[derive(Clone, Debug)]
pub struct Decl {
    pub variables: Vec<VariableId>,
    /// The variables are pairwise disjoint.
    pub disjoint: bool,
    pub bound: Bound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Multiplicity {
    Set,
    Lone,
    One,
    Some,
}

/// What follows `:` or `in`. Defaults are filled in: `x: A` has `One`, `x in A` has `Set`.
#[derive(Clone, Debug)]
pub struct Bound {
    /// Of the whole value.
    pub multiplicity: Multiplicity,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// Any subset. Products without multiplicities are here too.
    Within(Expr),
    /// `A m -> n B`: `m` is the left bound's multiplicity and `n` the right one's. Each tuple of
    /// `A` maps to a value in the right bound, and each tuple of `B` from one in the left bound.
    Arrow(Rc<Bound>, Rc<Bound>),
    /// `seq B`: an arrow `seq/Int -> lone B` whose indices are also a prefix of `seq/Int`.
    Sequence(Rc<Bound>, Rc<Bound>),
}

impl Bound {
    pub fn arity(&self) -> usize {
        match &self.shape {
            Shape::Within(expr) => expr.arity,
            Shape::Arrow(left, right) | Shape::Sequence(left, right) => {
                left.arity() + right.arity()
            }
        }
    }
}
