//! The part of Alloy's syntax that emitted models use. Only [`super::print`] makes text of it.

use std::rc::Rc;

use super::formula::PartialFormula;

/// A set, an integer, or a formula without gaps. Cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub enum AlloyExpr {
    Name(Rc<str>),
    Number(i64),
    /// Joins with one field after another. What they start from is no path itself.
    Path(Rc<AlloyExpr>, Vec<&'static str>),
    /// A function, a predicate or a relation, on its arguments.
    Call(Rc<AlloyExpr>, Rc<[AlloyExpr]>),
    /// A multiplicity, as a test or in a declaration.
    Counted(&'static str, Rc<AlloyExpr>),
    Chain(Joint, Rc<[AlloyExpr]>),
    Choice(Rc<(PartialFormula, AlloyExpr, AlloyExpr)>),
    /// The integers that meet a condition on [`INTEGER`].
    Integers(Rc<AlloyExpr>),
}

pub const INTEGER: &str = "i";

/// An infix operator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    And,
    In,
    Equal,
    Less,
    AtMost,
    AtLeast,
    Union,
    Difference,
    Intersection,
    Product,
    /// The product of two atoms.
    Pair,
}

pub enum Paragraph {
    Blank,
    Comment(String),
    Open(&'static str),
    /// `one sig`s, and the signature that they extend.
    Atoms(Vec<String>, &'static str),
    /// A `one sig` with one field.
    Holder(String, &'static str, AlloyExpr),
    Fact(Block),
    /// A predicate over nodes or, if it has a result, a function.
    Function {
        name: String,
        parameters: Vec<AlloyExpr>,
        result: Option<AlloyExpr>,
        body: Block,
    },
    /// The scopes come in lines.
    Run {
        label: &'static str,
        goal: AlloyExpr,
        scopes: [Vec<(usize, &'static str)>; 2],
    },
}

pub enum Block {
    Short(AlloyExpr),
    Lines(Vec<Statement>),
}

pub enum Statement {
    Comment(String),
    /// With a comment on its line, or none.
    Plain(AlloyExpr, Option<String>),
    Formula(PartialFormula),
    /// What a function or a predicate is, for all nodes as its parameters.
    Defines {
        name: String,
        parameters: Vec<AlloyExpr>,
        body: Definiens,
    },
}

#[derive(Clone)]
pub enum Definiens {
    Value(AlloyExpr),
    Truth(PartialFormula),
}

impl AlloyExpr {
    pub fn name(name: &str) -> AlloyExpr {
        AlloyExpr::Name(name.into())
    }

    pub fn call(name: &str, arguments: impl IntoIterator<Item = AlloyExpr>) -> AlloyExpr {
        AlloyExpr::Call(AlloyExpr::name(name).into(), arguments.into_iter().collect())
    }

    /// Requires at least one operand.
    pub fn chain(joint: Joint, operands: impl IntoIterator<Item = AlloyExpr>) -> AlloyExpr {
        match Rc::<[_]>::from_iter(operands) {
            only if only.len() == 1 => only[0].clone(),
            operands => AlloyExpr::Chain(joint, operands),
        }
    }

    pub fn with(&self, joint: Joint, other: &AlloyExpr) -> AlloyExpr {
        AlloyExpr::chain(joint, [self.clone(), other.clone()])
    }

    pub fn counted(self, multiplicity: &'static str) -> AlloyExpr {
        AlloyExpr::Counted(multiplicity, self.into())
    }

    /// Requires that `test` has no gaps.
    pub fn choice(test: &PartialFormula, then: AlloyExpr, otherwise: AlloyExpr) -> AlloyExpr {
        match test {
            PartialFormula::Not(inner) => AlloyExpr::choice(inner, otherwise, then),
            _ => AlloyExpr::Choice((test.clone(), then, otherwise).into()),
        }
    }

    /// What it starts from, and the fields that it then follows.
    pub fn as_path(&self) -> (&AlloyExpr, &[&'static str]) {
        if let AlloyExpr::Path(start, fields) = self { (start, fields) } else { (self, &[]) }
    }

    pub fn follow(&self, more: &[&'static str]) -> AlloyExpr {
        match self.as_path() {
            _ if more.is_empty() => self.clone(),
            (start, fields) => AlloyExpr::Path(start.clone().into(), [fields, more].concat()),
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        let any = |parts: &[AlloyExpr]| parts.iter().any(|part| part.mentions(name));
        match self {
            AlloyExpr::Name(own) => **own == *name,
            AlloyExpr::Number(_) => false,
            AlloyExpr::Path(inner, _)
            | AlloyExpr::Counted(_, inner)
            | AlloyExpr::Integers(inner) => inner.mentions(name),
            AlloyExpr::Call(callee, arguments) => callee.mentions(name) || any(arguments),
            AlloyExpr::Chain(_, operands) => any(operands),
            AlloyExpr::Choice(it) => {
                it.0.mentions(name) || it.1.mentions(name) || it.2.mentions(name)
            }
        }
    }
}

impl Definiens {
    pub fn mentions(&self, name: &str) -> bool {
        match self {
            Definiens::Value(value) => value.mentions(name),
            Definiens::Truth(formula) => formula.mentions(name),
        }
    }
}
