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
mod meta;
mod modules;
mod names;
mod node;
mod overload;
mod reach;
mod relevance;
mod sigs;
#[cfg(test)]
mod tests;
mod types;
mod typing;
mod warnings;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{FieldId, Model, VariableId};
use super::syntax::{Name, OldForms};
use crate::source::{Diagnostic, SourceFile, Sources};
use modules::Modules;
use node::Draft;
use types::{AlloyType, TypeHierarchy};

type Resolved<T> = std::result::Result<T, Diagnostic>;

/// Reads the model in `file`. `open` looks in `folder`, then in the embedded library. `legacy`
/// accepts calls written `f(x)`, and the names of Alloy 5.
pub fn load(
    file: Arc<SourceFile>,
    folder: Option<&Path>,
    sources: &Sources,
    legacy: bool,
) -> Resolved<Model> {
    load_with_queries(&file, &[], folder, sources, legacy)
}

/// Each query is an expression, which is read as if it stood in `file`.
pub fn load_with_queries(
    file: &SourceFile,
    queries: &[Arc<SourceFile>],
    folder: Option<&Path>,
    sources: &Sources,
    legacy: bool,
) -> Resolved<Model> {
    let attempt = |old| resolve(&link::link(file, folder, sources, old)?, queries);
    if legacy {
        return attempt(OldForms::CallsAndNames);
    }
    attempt(OldForms::None).map_err(|error| {
        // Parentheses are to blame if reading them as calls gets past this error.
        if !attempt(OldForms::Calls).is_err_and(|other| other.message == error.message) {
            error.with_help("a call is written `f[x]`; `--legacy` also accepts the older `f(x)`")
        } else if attempt(OldForms::CallsAndNames).is_ok() {
            error.with_help(
                "since Alloy 6, primes and words such as `after` are operators; \
                 `--legacy` reads them as names, and then this model loads",
            )
        } else {
            error
        }
    })
}

fn resolve(modules: &Modules, queries: &[Arc<SourceFile>]) -> Resolved<Model> {
    let (sigs, parents_first) = sigs::declare(modules)?;
    let mut links = modules.instances.iter().flat_map(|module| &module.links);
    let has_sequences = links.any(|link| &*link.alias == "seq");
    let mut resolver = Resolver {
        modules,
        hierarchy: TypeHierarchy::of(&sigs),
        sig_types: sigs::types(&sigs, &parents_first),
        model: Model { sigs, has_sequences, ..Model::default() },
        field_types: Vec::new(),
        variable_types: Vec::new(),
        fields_named: FxHashMap::default(),
        signatures: Vec::new(),
        bodies: Vec::new(),
        uses: reach::UseGraph::default(),
        named_variables: FxHashSet::default(),
        effort: 0,
    };
    // Each step can name only what the steps before it declare.
    resolver.declare_fields(&parents_first, false)?;
    resolver.declare_functions()?;
    resolver.declare_fields(&parents_first, true)?;
    resolver.declare_meta_fields()?;
    resolver.define_functions()?;
    resolver.add_facts()?;
    resolver.add_commands()?;
    queries.iter().try_for_each(|query| resolver.add_query(query))?;
    resolver.finish_warnings();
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
    named_variables: FxHashSet<VariableId>,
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
