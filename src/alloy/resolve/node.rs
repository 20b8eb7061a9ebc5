//! An expression whose bounding type is known, but perhaps not yet the meaning of each name.

use std::rc::Rc;

use super::modules::MacroId;
use super::reach::Use;
use super::types::Type;
use crate::alloy::model::{
    Bound, Expr, ExprKind, FieldId, Formula, FunctionId, IntExpr, IntKind, SigId, VariableId,
};
use crate::alloy::syntax::{Binder, Operator};
use crate::source::Place;

#[derive(Clone)]
pub struct Node {
    pub state: State,
    pub ty: Type,
    pub place: Place,
    /// How many unlikely readings it relies on. Of meanings that fit, the lightest wins.
    pub weight: usize,
    pub height: usize,
    /// With every shared part counted each time, as the translation will.
    pub size: usize,
}

#[derive(Clone)]
pub enum State {
    /// No name in it is ambiguous. It comes with what it refers to, sorted.
    Settled(Value, Rc<[Use]>),
    /// Some operand is not settled.
    Pending(Op, Rc<[Node]>),
    /// The meanings of a name, each with the arguments given so far.
    Choice(Rc<str>, Rc<[(Meaning, Node)]>),
    /// A function with arguments that are too few, or that do not fit.
    Partial(FunctionId, Rc<[Node]>),
    /// A macro with too few arguments.
    Macro(MacroId, Rc<[Node]>),
}

#[derive(Clone)]
pub enum Value {
    Formula(Formula),
    Set(Expr),
    Int(IntExpr),
    /// A set with multiplicities, which can only follow `:` or `in`.
    Bound(Bound),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Sig(SigId),
    Field(FieldId),
    Function(FunctionId),
}

#[derive(Clone)]
pub enum Op {
    Plain(Operator),
    Call(FunctionId),
    /// The operands are the value and the body.
    Let(VariableId),
    /// The operands are a bound for each group, then the body.
    Bind(Binder, Rc<[Group]>),
}

/// The variables of one declaration.
#[derive(Clone)]
pub struct Group {
    pub variables: Vec<VariableId>,
    pub disjoint: bool,
}

/// Checked declarations: a settled bound for each group.
#[derive(Clone, Default)]
pub struct Decls {
    pub groups: Vec<Group>,
    pub bounds: Vec<Node>,
}

impl Node {
    pub fn new(state: State, ty: Type, place: Place) -> Node {
        Node { state, ty, place, weight: 0, height: 1, size: 1 }
    }

    pub fn leaf(value: Value, ty: Type, place: Place) -> Node {
        let uses: Rc<[Use]> = match &value {
            Value::Set(expr) => match &*expr.kind {
                ExprKind::Field(field) => Rc::new([Use::Field(*field)]),
                ExprKind::String(text) => Rc::new([Use::String(text[..].into())]),
                _ => Rc::default(),
            },
            _ => Rc::default(),
        };
        Node::new(State::Settled(value, uses), ty, place)
    }

    pub fn set(kind: ExprKind, ty: Type, place: Place) -> Node {
        Node::leaf(Value::Set(Expr { kind: Rc::new(kind), arity: ty.arity(), place }), ty, place)
    }

    pub fn int(kind: IntKind, place: Place) -> Node {
        Node::leaf(Value::Int(IntExpr { kind: Rc::new(kind), place }), Type::int(), place)
    }

    pub fn value(&self) -> Option<&Value> {
        if let State::Settled(value, _) = &self.state { Some(value) } else { None }
    }

    pub fn uses(&self) -> &[Use] {
        if let State::Settled(_, uses) = &self.state { uses } else { &[] }
    }
}
