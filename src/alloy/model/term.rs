//! Typed formulas, sets and integers. Arities agree, and every coercion is explicit.
//!
//! Terms nest as deeply as the source does, so a recursion over them needs `budget::deep`.

use std::sync::Arc;

use super::{AlloyFunctionId, FieldId, SigId, VariableId};
use crate::source::Place;

#[derive(Clone, Debug)]
pub enum TypedTerm {
    Formula(TypedFormula),
    Set(TypedExpr),
    Int(TypedInt),
}

/// `let variable = value | body`. The variable's uses have the value's sort.
#[derive(Debug)]
pub struct Let<Body> {
    pub variable: VariableId,
    pub value: TypedTerm,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct TypedFormula {
    pub kind: Arc<TypedFormulaKind>,
    pub place: Place,
}

impl TypedFormula {
    /// Itself, or for a macro's call the body.
    pub fn as_written(&self) -> &TypedFormula {
        let mut formula = self;
        while let TypedFormulaKind::Expansion(body) = &*formula.kind {
            formula = body;
        }
        formula
    }
}

#[derive(Debug)]
pub enum TypedFormulaKind {
    /// Bound by a `let`.
    Variable(VariableId),
    Not(TypedFormula),
    /// What a macro gave. Its own place is that of the call, and its parts' are the macro's.
    Expansion(TypedFormula),
    /// True if empty.
    And(Vec<TypedFormula>),
    Or(Vec<TypedFormula>),
    Implies(TypedFormula, TypedFormula),
    Iff(TypedFormula, TypedFormula),
    If(TypedFormula, TypedFormula, TypedFormula),
    /// `no e`, `some e`, `lone e`, `one e`; never `All`.
    Has(AlloyQuantifier, TypedExpr),
    In(TypedExpr, DeclBound),
    /// `=` always compares sets, as in the Analyzer: integers come as [`TypedExprKind::FromInt`].
    Equal(TypedExpr, TypedExpr),
    Compare(Comparison, TypedInt, TypedInt),
    Quantified(AlloyQuantifier, Vec<TypedDecl>, TypedFormula),
    Let(Let<TypedFormula>),
    Call(AlloyFunctionId, Vec<TypedExpr>),
    /// `disj[a, b, c]`: pairwise disjoint.
    Disjoint(Vec<TypedExpr>),
    /// `pred/totalOrder[set, first, next]`, of arities 1, 1 and 2.
    TotalOrder(TypedExpr, TypedExpr, TypedExpr),
    /// With one operand, or with two.
    Temporal(TemporalOp, Vec<TypedFormula>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum TemporalOp {
    After,
    Always,
    Eventually,
    Before,
    Historically,
    Once,
    Until,
    Releases,
    Since,
    Triggered,
}

impl TemporalOp {
    pub fn is_binary(self) -> bool {
        use TemporalOp::{Releases, Since, Triggered, Until};
        matches!(self, Until | Releases | Since | Triggered)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AlloyQuantifier {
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
pub struct TypedExpr {
    pub kind: Arc<TypedExprKind>,
    pub arity: usize,
    pub place: Place,
}

#[derive(Debug)]
pub enum TypedExprKind {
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
    FromInt(TypedInt),
    Binary(AlloySetOp, TypedExpr, TypedExpr),
    Transpose(TypedExpr),
    /// `e'`: its value in the next state.
    Prime(TypedExpr),
    /// In a query, an atom such as `Node$0` or a witness such as `$x`.
    OfInstance(String),
    Closure(TypedExpr),
    /// `^e + iden`
    ReflexiveClosure(TypedExpr),
    If(TypedFormula, TypedExpr, TypedExpr),
    /// Every variable is one atom.
    Comprehension(Vec<TypedDecl>, TypedFormula),
    Let(Let<TypedExpr>),
    Call(AlloyFunctionId, Vec<TypedExpr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AlloySetOp {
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
pub struct TypedInt {
    pub kind: Arc<TypedIntKind>,
    pub place: Place,
}

#[derive(Debug)]
pub enum TypedIntKind {
    /// As written: it may lie outside the bit width.
    Literal(i64),
    /// `fun/min`
    Min,
    /// `fun/max`
    Max,
    /// Bound by a `let`.
    Variable(VariableId),
    /// `#e`
    Count(TypedExpr),
    /// `int[e]`: the sum of the integers in a set of arity 1, which is never a bare `FromInt`.
    FromSet(TypedExpr),
    Binary(AlloyIntOp, TypedInt, TypedInt),
    If(TypedFormula, TypedInt, TypedInt),
    /// `sum x: e | i`. Every variable is one atom.
    Sum(Vec<TypedDecl>, TypedInt),
    Let(Let<TypedInt>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AlloyIntOp {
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
pub struct TypedDecl {
    pub variables: Vec<VariableId>,
    /// The variables are pairwise disjoint.
    pub disjoint: bool,
    pub bound: DeclBound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AlloyMultiplicity {
    Set,
    Lone,
    One,
    Some,
}

/// What follows `:` or `in`. Defaults are filled in: `x: A` has `One`, `x in A` has `Set`.
#[derive(Clone, Debug)]
pub struct DeclBound {
    /// Of the whole value.
    pub multiplicity: AlloyMultiplicity,
    pub shape: BoundShape,
}

#[derive(Clone, Debug)]
pub enum BoundShape {
    /// Any subset. Products without multiplicities are here too.
    Within(TypedExpr),
    /// `A m -> n B`: `m` is the left bound's multiplicity and `n` the right one's. Each tuple of
    /// `A` maps to a value in the right bound, and each tuple of `B` from one in the left bound.
    Arrow(Arc<DeclBound>, Arc<DeclBound>),
    /// `seq B`: an arrow `seq/Int -> lone B` whose indices are also a prefix of `seq/Int`.
    Sequence(Arc<DeclBound>, Arc<DeclBound>),
}

impl DeclBound {
    pub fn arity(&self) -> usize {
        match &self.shape {
            BoundShape::Within(expr) => expr.arity,
            BoundShape::Arrow(left, right) | BoundShape::Sequence(left, right) => {
                left.arity() + right.arity()
            }
        }
    }
}
