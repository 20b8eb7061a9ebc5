//! An expression whose bounding type is known, but perhaps not yet the meaning of each name.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::modules::MacroId;
use super::reach::UsedItem;
use super::types::AlloyType;
use crate::alloy::model::{
    AlloyFunctionId, DeclBound, FieldId, SigId, TypedExpr, TypedExprKind, TypedFormula,
    TypedFormulaKind, TypedInt, TypedIntKind, VariableId,
};
use crate::alloy::syntax::{AlloyOperator, Binder};
use crate::source::Place;

#[derive(Clone)]
pub struct Draft {
    pub state: DraftState,
    pub ty: AlloyType,
    pub place: Place,
    /// How many unlikely readings it relies on. Of meanings that fit, the lightest wins.
    pub weight: usize,
    pub height: usize,
    /// With every shared part counted each time, as the translation will.
    pub size: usize,
    /// What a settled node was built from, for the sake of warnings.
    pub parts: Option<Rc<(DraftOp, Vec<Draft>)>>,
}

#[derive(Clone)]
pub enum DraftState {
    /// No name in it is ambiguous. It comes with what it refers to, sorted.
    Settled(DraftValue, Rc<[UsedItem]>),
    /// Some operand is not settled.
    Pending(DraftOp, Rc<[Draft]>),
    /// The meanings of a name, each with the arguments given so far.
    Choice(Rc<str>, Rc<[(NameMeaning, Draft)]>),
    /// A function with arguments that are too few, or that do not fit.
    Partial(AlloyFunctionId, Rc<[Draft]>),
    /// A macro with too few arguments.
    Macro(MacroId, Rc<[Draft]>),
}

#[derive(Clone)]
pub enum DraftValue {
    Formula(TypedFormula),
    Set(TypedExpr),
    Int(TypedInt),
    /// A set with multiplicities, which can only follow `:` or `in`.
    Bound(DeclBound),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameMeaning {
    Sig(SigId),
    Field(FieldId),
    Function(AlloyFunctionId),
}

#[derive(Clone)]
pub enum DraftOp {
    Plain(AlloyOperator),
    Call(AlloyFunctionId),
    /// The operands are the value and the body.
    Let(VariableId),
    /// The operands are a bound for each group, then the body.
    Bind(Binder, Rc<[DeclGroup]>),
}

/// The variables of one declaration.
#[derive(Clone)]
pub struct DeclGroup {
    pub variables: Vec<VariableId>,
    pub disjoint: bool,
}

/// Checked declarations: a settled bound for each group.
#[derive(Clone, Default)]
pub struct Decls {
    pub groups: Vec<DeclGroup>,
    pub bounds: Vec<Draft>,
}

impl Draft {
    pub fn new(state: DraftState, ty: AlloyType, place: Place) -> Draft {
        Draft { state, ty, place, weight: 0, height: 1, size: 1, parts: None }
    }

    /// This body of a macro, in the place of its call.
    pub fn expanded_at(mut self, place: Place) -> Draft {
        if let DraftState::Settled(DraftValue::Formula(formula), _) = &mut self.state {
            let kind = Arc::new(TypedFormulaKind::Expansion(formula.clone()));
            *formula = TypedFormula { kind, place };
        }
        Draft { place, ..self }
    }

    pub fn leaf(value: DraftValue, ty: AlloyType, place: Place) -> Draft {
        let uses: Rc<[UsedItem]> = match &value {
            DraftValue::Set(expr) => match &*expr.kind {
                TypedExprKind::Field(field) => Rc::new([UsedItem::Field(*field)]),
                TypedExprKind::String(text) => Rc::new([UsedItem::String(text[..].into())]),
                _ => Rc::default(),
            },
            _ => Rc::default(),
        };
        Draft::new(DraftState::Settled(value, uses), ty, place)
    }

    pub fn set(kind: TypedExprKind, ty: AlloyType, place: Place) -> Draft {
        Draft::leaf(
            DraftValue::Set(TypedExpr { kind: Arc::new(kind), arity: ty.arity(), place }),
            ty,
            place,
        )
    }

    pub fn int(kind: TypedIntKind, place: Place) -> Draft {
        Draft::leaf(
            DraftValue::Int(TypedInt { kind: Arc::new(kind), place }),
            AlloyType::int(),
            place,
        )
    }

    pub fn value(&self) -> Option<&DraftValue> {
        if let DraftState::Settled(value, _) = &self.state { Some(value) } else { None }
    }

    pub fn as_variable(&self) -> Option<VariableId> {
        match self.value()? {
            DraftValue::Formula(it) if let TypedFormulaKind::Variable(id) = *it.kind => Some(id),
            DraftValue::Set(it) if let TypedExprKind::Variable(id) = *it.kind => Some(id),
            DraftValue::Int(it) if let TypedIntKind::Variable(id) = *it.kind => Some(id),
            _ => None,
        }
    }

    /// The same node, if it is settled, with one more thing that it refers to.
    pub fn also_using(mut self, item: UsedItem) -> Draft {
        if let DraftState::Settled(_, uses) = &mut self.state {
            *uses = uses.iter().cloned().chain([item]).sorted().collect();
        }
        self
    }

    pub fn uses(&self) -> &[UsedItem] {
        if let DraftState::Settled(_, uses) = &self.state { uses } else { &[] }
    }
}
