//! An Alloy model with its modules flattened and every name and type resolved.

mod command;
mod term;

use std::ops::Index;

pub use command::{AlloyCommand, CommandKind, Scopes, SigScope, Steps};
pub use term::{
    AlloyIntOp, AlloyMultiplicity, AlloyQuantifier, AlloySetOp, BoundShape, Comparison, DeclBound,
    Let, TemporalOp, TypedDecl, TypedExpr, TypedExprKind, TypedFormula, TypedFormulaKind, TypedInt,
    TypedIntKind, TypedTerm,
};

use crate::source::{Diagnostic, Place};

#[derive(Debug, Default)]
pub struct Model {
    /// The four built-ins, then the main module's, then those of opened modules.
    pub sigs: Vec<Sig>,
    /// A field's bound names only earlier fields, unless through a function or a defined field.
    pub fields: Vec<SigField>,
    /// Of all modules. What the declarations of sigs and fields imply is not among them.
    pub facts: Vec<Fact>,
    pub functions: Vec<AlloyFunction>,
    /// The main module's. Never empty: a model without any gets `Default`, which is `run {}`.
    pub commands: Vec<AlloyCommand>,
    pub variables: Vec<AlloyVariable>,
    pub orderings: Vec<Ordering>,
    /// Whether some module has a `seq`.
    pub has_sequences: bool,
    /// What is to be evaluated on each instance.
    pub queries: Vec<Query>,
    /// In the order of their places.
    pub warnings: Vec<Diagnostic>,
}

impl Model {
    /// Where the first `var` sig or field is declared.
    pub fn first_variable(&self) -> Option<Place> {
        let sigs = self.sigs.iter().filter(|sig| sig.is_variable).filter_map(|sig| sig.place);
        sigs.chain(self.fields.iter().filter(|it| it.is_variable).map(|it| it.place)).min()
    }
}

#[derive(Debug)]
pub struct Query {
    pub text: String,
    pub term: TypedTerm,
}

macro_rules! index {
    ($id:ident, $table:ident, $item:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub usize);

        impl Index<$id> for Model {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.0]
            }
        }
    };
}

index!(SigId, sigs, Sig);
index!(FieldId, fields, SigField);
index!(AlloyFunctionId, functions, AlloyFunction);
index!(VariableId, variables, AlloyVariable);

impl SigId {
    pub const UNIV: SigId = SigId(0);
    pub const INT: SigId = SigId(1);
    /// `seq/Int`, the indices of sequences. It extends `Int`.
    pub const SEQ_INT: SigId = SigId(2);
    pub const STRING: SigId = SigId(3);

    pub fn is_builtin(self) -> bool {
        self <= SigId::STRING
    }
}

#[derive(Debug)]
pub struct Sig {
    /// As the Analyzer prints it: `this/Node`, `ordering/Ord`, `seq/Int`.
    pub label: String,
    pub parent: Parent,
    pub is_abstract: bool,
    /// `Set` if none is written.
    pub multiplicity: AlloyMultiplicity,
    /// Set on the abstract parent that `enum` declares, not on its members.
    pub is_enum: bool,
    pub is_private: bool,
    /// It is marked `var`.
    pub is_variable: bool,
    /// It belongs to the meta-model, as `sig$` and `Node$` do.
    pub is_meta: bool,
    /// It was passed for a module parameter marked `exactly`, so its scope is always exact.
    pub is_exact: bool,
    pub fields: Vec<FieldId>,
    /// `None` for a built-in.
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Parent {
    /// Only `univ` has none.
    None,
    /// A top-level sig extends `univ`. The parent may come later in [`Model::sigs`].
    Extends(SigId),
    /// `sig S in A + B`, or `sig S = A + B` if exact.
    Subset { of: Vec<SigId>, exact: bool },
}

#[derive(Debug)]
pub struct SigField {
    pub name: String,
    pub sig: SigId,
    /// Counts the sig's own column.
    pub arity: usize,
    /// The field lies within the union of these products, each of `arity` sigs that are no subset
    /// sigs. Empty if its type is.
    pub columns: Vec<Vec<SigId>>,
    /// One atom of the sig. It may occur in `value`.
    pub this: VariableId,
    pub value: FieldValue,
    /// `disj f, g: e`: the earlier fields of the same declaration, with which it shares no tuple.
    pub disjoint_from: Vec<FieldId>,
    /// `f: disj e`: distinct atoms of the sig have disjoint values.
    pub disjoint_values: bool,
    pub is_private: bool,
    pub is_variable: bool,
    pub place: Place,
}

#[derive(Debug)]
pub enum FieldValue {
    /// `f: bound`: for each `this`, `this.f` is in the bound.
    Within(DeclBound),
    /// `f = e`: for each `this`, `this.f` is `e`.
    Defined(TypedExpr),
}

#[derive(Debug)]
pub struct Fact {
    /// For people: "fact `acyclic`". `None` in the built-in library.
    pub title: Option<String>,
    /// For a signature fact: the formula holds with the variable bound to each atom of the sig.
    pub this: Option<(VariableId, SigId)>,
    pub formula: TypedFormula,
}

/// A function or a predicate. A call ignores the declared bounds, as in the Analyzer.
#[derive(Debug)]
pub struct AlloyFunction {
    /// Such as `this/acyclic`.
    pub label: String,
    pub parameters: Vec<VariableId>,
    /// A formula or a set, never an integer.
    pub body: TypedTerm,
    /// Whether its declared result may be an integer.
    pub gives_int: bool,
    /// It is of the built-in library.
    pub is_built_in: bool,
}

/// What a quantifier, a `let`, a parameter or `this` binds. Binders that nest never share one.
#[derive(Debug)]
pub struct AlloyVariable {
    pub name: String,
    /// 0 if a `let` binds it to a formula.
    pub arity: usize,
    /// As [`SigField::columns`].
    pub columns: Vec<Vec<SigId>>,
}

/// A fact `pred/totalOrder[S, O.first, O.next]` on two fields of a `one sig O`, written in the
/// sig's own fact (as `util/ordering` does) or at the top of any other. The fact is kept too.
#[derive(Clone, Copy, Debug)]
pub struct Ordering {
    /// `S`
    pub sig: SigId,
    /// `O`
    pub owner: SigId,
    /// Of arity 2.
    pub first: FieldId,
    /// Of arity 3.
    pub next: FieldId,
    /// Its fact is of the built-in library.
    pub is_built_in: bool,
}
