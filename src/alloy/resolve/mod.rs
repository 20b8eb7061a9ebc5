//! From source text to a [`Model`]: modules, names and types.
//!
//! An expression is checked in two passes. The first goes up the tree and gives each part a
//! bounding type, keeping every meaning of an overloaded name. The second goes down with the
//! relevant type, the part of the bounding type that can affect the whole, and picks the meaning
//! that meets it (Edwards, Jackson and Torlak, "A type system for object models").

mod build;
mod calls;
mod check;
mod commands;
mod declarations;
mod link;
mod modules;
mod names;
mod node;
mod overload;
mod reach;
mod sigs;
#[cfg(test)]
mod tests;
mod types;
mod typing;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::model::{FieldId, Model, VariableId};
use super::syntax::Name;
use crate::source::{Diagnostic, SourceFile, Sources};
use modules::Modules;
use node::Draft;
use types::{AlloyType, TypeHierarchy};

type Resolved<T> = std::result::Result<T, Diagnostic>;

/// Reads the model in `file`. `open` looks in `folder`, then in the embedded library. `legacy`
/// accepts calls written `f(x)`.
pub fn load(
    file: Arc<SourceFile>,
    folder: Option<&Path>,
    sources: &Sources,
    legacy: bool,
) -> Resolved<Model> {
    let attempt = |legacy| resolve(&link::link(&file, folder, sources, legacy)?);
    attempt(legacy).map_err(|error| {
        // Parentheses are to blame if reading them as calls gets past this error.
        if legacy || attempt(true).is_err_and(|other| other.message == error.message) {
            return error;
        }
        error.with_help("a call is written `f[x]`; `--legacy` also accepts the older `f(x)`")
    })
}

fn resolve(modules: &Modules) -> Resolved<Model> {
    let (sigs, parents_first) = sigs::declare(modules)?;
    let mut resolver = Resolver {
        modules,
        hierarchy: TypeHierarchy::of(&sigs),
        sig_types: sigs::types(&sigs, &parents_first),
        model: Model { sigs, ..Model::default() },
        field_types: Vec::new(),
        variable_types: Vec::new(),
        fields_named: FxHashMap::default(),
        signatures: Vec::new(),
        bodies: Vec::new(),
        uses: reach::UseGraph::default(),
        effort: 0,
    };
    // Each step can name only what the steps before it declare.
    resolver.declare_fields(&parents_first, false)?;
    resolver.declare_functions()?;
    resolver.declare_fields(&parents_first, true)?;
    resolver.define_functions()?;
    resolver.add_facts()?;
    resolver.add_commands()?;
    Ok(resolver.model)
}

/// The model so far, and the types of its parts.
struct Resolver<'a> {
    modules: &'a Modules,
    model: Model,
    hierarchy: TypeHierarchy,
    sig_types: Vec<AlloyType>,
    field_types: Vec<AlloyType>,
    variable_types: Vec<AlloyType>,
    fields_named: FxHashMap<Rc<str>, Vec<FieldId>>,
    signatures: Vec<FunctionType>,
    bodies: Vec<Draft>,
    uses: reach::UseGraph,
    /// Work that the length of the source does not bound: in macros, and on overloads that tie.
    effort: usize,
}

/// What a caller needs to know of a function.
struct FunctionType {
    parameters: Vec<VariableId>,
    decls: node::Decls,
    /// `None` for a predicate.
    result: Option<Draft>,
}

/// Refuses the second of two equal names.
fn distinct<'a>(names: impl IntoIterator<Item = &'a Name>, what: &str) -> Resolved<()> {
    let mut seen = FxHashMap::default();
    for name in names {
        if let Some(first) = seen.insert(&name.text, name.place) {
            let cause = format!("there is already {what} named `{}`", name.text);
            return Err(Diagnostic::new(cause, name.place).with_related(Some(first), "it is here"));
        }
    }
    Ok(())
}
