//! The syntax tree of a module.

use std::rc::Rc;

use super::OldForms;
use crate::alloy::model::{
    AlloyIntOp, AlloyMultiplicity, AlloyQuantifier, AlloySetOp, CommandKind, Comparison, TemporalOp,
};
use crate::source::{Diagnostic, Place};

/// Trees are dropped recursively, on a stack that does not grow.
pub const MAX_HEIGHT: usize = 2000;

pub fn too_deep(place: Place) -> Diagnostic {
    Diagnostic::new(format!("this expression is nested more than {MAX_HEIGHT} deep"), place)
        .with_help("name some of its parts with `fun` or `pred`")
}

/// It may be qualified: `ord/next`.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Rc<str>,
    pub place: Place,
}

#[derive(Debug, Default)]
pub struct ParsedModule {
    pub name: Option<Name>,
    /// Each with whether it is marked `exactly`.
    pub parameters: Vec<(Name, bool)>,
    /// Those that are written, then those that `enum` and `seq` imply.
    pub opens: Vec<Open>,
    pub sigs: Vec<ParsedSig>,
    pub facts: Vec<Assertion>,
    pub functions: Vec<ParsedFunction>,
    pub macros: Vec<ParsedMacro>,
    pub assertions: Vec<Assertion>,
    pub commands: Vec<ParsedCommand>,
    /// Where it first names the meta-model.
    pub meta: Option<Place>,
    pub warnings: Vec<Diagnostic>,
    /// Those that it was read with.
    pub old: OldForms,
}

#[derive(Debug)]
pub struct Open {
    pub path: Name,
    pub arguments: Vec<Name>,
    pub alias: Option<Rc<str>>,
    pub is_private: bool,
}

#[derive(Clone, Debug)]
pub struct ParsedSig {
    pub name: Name,
    pub inheritance: Inheritance,
    pub multiplicity: AlloyMultiplicity,
    pub is_abstract: bool,
    pub is_enum: bool,
    pub is_private: bool,
    pub is_variable: bool,
    pub fields: Rc<[ParsedDecl]>,
    pub fact: Option<Rc<ParsedExpr>>,
}

impl ParsedSig {
    pub fn plain(name: Name) -> ParsedSig {
        ParsedSig {
            name,
            inheritance: Inheritance::None,
            multiplicity: AlloyMultiplicity::Set,
            is_abstract: false,
            is_enum: false,
            is_private: false,
            is_variable: false,
            fields: Rc::new([]),
            fact: None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Inheritance {
    None,
    Extends(Name),
    Subset { of: Vec<Name>, exact: bool },
}

/// `var private disj a, b: disj bound`, or `a = bound` if it is a definition.
#[derive(Debug)]
pub struct ParsedDecl {
    pub names: Vec<Name>,
    pub bound: ParsedExpr,
    pub is_private: bool,
    pub is_variable: bool,
    pub is_definition: bool,
    pub disjoint: bool,
    pub disjoint_values: bool,
}

#[derive(Debug)]
pub struct ParsedFunction {
    pub name: Name,
    /// A receiver is the first, under the name `this`.
    pub parameters: Vec<ParsedDecl>,
    /// `None` for a predicate.
    pub result: Option<ParsedExpr>,
    pub body: ParsedExpr,
    pub is_private: bool,
}

#[derive(Debug)]
pub struct ParsedMacro {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: ParsedExpr,
    pub is_private: bool,
}

/// Or a fact.
#[derive(Debug)]
pub struct Assertion {
    pub name: Option<Name>,
    pub body: ParsedExpr,
}

#[derive(Debug)]
pub struct ParsedCommand {
    pub kind: CommandKind,
    pub label: Option<Name>,
    pub subject: CommandSubject,
    pub overall: Option<usize>,
    pub scopes: Vec<ParsedScope>,
    pub expect: Option<bool>,
    /// Those before it in `run a => run b`.
    pub earlier: Vec<ParsedCommand>,
    pub place: Place,
}

#[derive(Debug)]
pub enum CommandSubject {
    Named(Name),
    Block(ParsedExpr),
}

#[derive(Debug)]
pub struct ParsedScope {
    pub target: ScopeTarget,
    pub count: usize,
    pub exactly: bool,
    /// The end of a range, which is `count` if none is written. `None` for no end.
    pub end: Option<usize>,
    pub increment: usize,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum ScopeTarget {
    Bitwidth,
    Seq,
    Steps,
    Sig(Name),
}

#[derive(Debug)]
pub struct ParsedExpr {
    pub kind: ParsedKind,
    pub operands: Vec<ParsedExpr>,
    /// Of the operator, if there is one.
    pub place: Place,
    /// Where it starts, if it follows another formula of a block on the same line.
    pub unjoined: Option<Place>,
    height: usize,
}

#[derive(Debug)]
pub enum ParsedKind {
    /// Also `this`, `univ`, `iden`, `fun/max` and the other built-in constants.
    Name(Rc<str>),
    /// `@name`
    Unexpanded(Rc<str>),
    Number(i64),
    String(String),
    Apply(AlloyOperator),
    /// The operands are the value and the body.
    Let(Name),
    /// The operand is the body.
    Bind(Binder, Vec<ParsedDecl>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binder {
    Quantifier(AlloyQuantifier),
    Comprehension,
    Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AlloyOperator {
    Not,
    And,
    Or,
    Implies,
    Iff,
    If,
    Has(AlloyQuantifier),
    In,
    Equal,
    Compare(Comparison),
    Disjoint,
    TotalOrder,
    /// A join may turn out to be a call: `f[a, b]` is read as `b.(a.f)`. Products are arrows.
    Set(AlloySetOp),
    Arrow(AlloyMultiplicity, AlloyMultiplicity),
    /// `lone e` and its kin, as a bound.
    Within(AlloyMultiplicity),
    /// `seq e`, with `seq/Int` as its first operand.
    Sequence,
    Temporal(TemporalOp),
    Prime,
    Transpose,
    Closure,
    ReflexiveClosure,
    Count,
    ToInt,
    Arithmetic(AlloyIntOp),
}

impl ParsedExpr {
    pub fn leaf(kind: ParsedKind, place: Place) -> ParsedExpr {
        ParsedExpr { kind, operands: Vec::new(), place, unjoined: None, height: 1 }
    }

    /// Adds an operand, unless the tree would be too high.
    pub fn with(mut self, operand: ParsedExpr) -> Result<ParsedExpr, Diagnostic> {
        let decls = if let ParsedKind::Bind(_, decls) = &self.kind { &decls[..] } else { &[] };
        let below = decls.iter().map(|decl| decl.bound.height).fold(operand.height, usize::max);
        self.height = self.height.max(below + 1);
        self.operands.push(operand);
        if self.height > MAX_HEIGHT { Err(too_deep(self.place)) } else { Ok(self) }
    }

    pub fn operator(&self) -> Option<AlloyOperator> {
        if let ParsedKind::Apply(operator) = self.kind { Some(operator) } else { None }
    }
}
