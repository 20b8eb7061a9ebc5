//! Finds a predicate in a model, and the fields that make its argument a cons tree.

use std::iter::successors;

use itertools::Itertools;

use crate::alloy::model::{AlloyFunctionId, FieldId, Model, Parent, SigId, TypedTerm};
use crate::source::{Diagnostic, Place};

const SHAPE: &str = "it must take one `Tree`, which has a `root`, or one `Node`, \
                     which has `left`, `right` and `value`";

pub struct Predicate {
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) function: AlloyFunctionId,
    /// The signature of its argument.
    pub(super) subject: SigId,
    /// `None` if the argument is a node itself.
    pub(super) root: Option<FieldId>,
    /// The top-level signature of the nodes.
    pub(super) nodes: SigId,
    /// Each of these may be declared in several kinds of node.
    pub(super) left: Vec<FieldId>,
    pub(super) right: Vec<FieldId>,
    pub(super) value: Vec<FieldId>,
}

impl Predicate {
    /// A predicate of the main module comes before one that it opens.
    pub fn find(model: &Model, name: &str) -> Result<Self, Diagnostic> {
        let predicates = (0..model.functions.len()).map(AlloyFunctionId);
        let predicates = predicates.filter(|&id| matches!(model[id].body, TypedTerm::Formula(_)));
        let named = predicates.clone().filter(|&id| {
            model[id].label.ends_with(&format!("/{name}")) || model[id].label == name
        });
        let mut named = named.sorted_by_key(|&id| !model[id].label.starts_with("this/")).peekable();
        if named.peek().is_none() {
            let usable = predicates.filter_map(|id| Predicate::of(model, "", id));
            let names = usable.filter_map(|found| model[found.function].label.rsplit('/').next());
            let fault = Diagnostic::new(format!("the model has no predicate `{name}`"), None);
            return Err(match names.unique().join(", ") {
                names if names.is_empty() => fault,
                names => fault.with_help(format!("those about cons trees are {names}")),
            });
        }
        named.find_map(|id| Predicate::of(model, name, id)).ok_or_else(|| {
            Diagnostic::new(format!("`{name}` is no predicate on cons trees"), None)
                .with_help(SHAPE)
        })
    }

    fn of(model: &Model, name: &str, function: AlloyFunctionId) -> Option<Self> {
        let TypedTerm::Formula(body) = &model[function].body else { return None };
        let [parameter] = model[function].parameters[..] else { return None };
        let [columns] = &model[parameter].columns[..] else { return None };
        let [subject] = columns[..] else { return None };
        let fields = |sig: SigId, name: &str| {
            let fits = |id: &FieldId| {
                let field = &model[*id];
                field.name == name && field.arity == 2 && top(model, field.sig) == top(model, sig)
            };
            (0..model.fields.len()).map(FieldId).filter(fits).collect_vec()
        };
        let root = fields(subject, "root").first().copied();
        let nodes =
            top(model, root.map_or(Some(subject), |root| Some(model[root].columns.first()?[1]))?);
        let [left, right, value] = ["left", "right", "value"].map(|name| fields(nodes, name));
        let name = name.to_owned();
        (!left.is_empty() && !right.is_empty()).then_some(Predicate {
            name,
            place: body.place,
            function,
            subject,
            root,
            nodes,
            left,
            right,
            value,
        })
    }
}

/// `sig`, its parent and so on, without `univ`.
pub fn lineage(model: &Model, sig: SigId) -> impl Iterator<Item = SigId> {
    successors(Some(sig), |&sig| match model[sig].parent {
        Parent::Extends(parent) if parent != SigId::UNIV => Some(parent),
        _ => None,
    })
}

pub fn top(model: &Model, sig: SigId) -> SigId {
    lineage(model, sig).last().unwrap_or(sig)
}
