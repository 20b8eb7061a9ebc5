//! A conjecture's hypotheses as an Alloy model that people can read and the Analyzer can run.
//!
//! Terms are run on Alloy expressions. That gives a tree of [`syntax`], which [`print`] prints.

mod arithmetic;
mod atoms;
mod call;
mod definition;
mod formula;
mod names;
mod paragraphs;
mod primitive;
mod print;
mod syntax;
#[cfg(test)]
mod tests;
mod translate;
mod value;

pub use names::{atom_name, kind_name, tree_name};

use crate::alloy::library::{self, LibraryModule};
use crate::logic::Conjecture;
use crate::shape::{Alphabet, Bounds, Scope};

pub struct EmittedModel {
    pub text: String,
    /// The library modules that it opens, each to be written at its `name` with `.als`, from the
    /// model's folder.
    pub library: Vec<LibraryModule>,
    /// Whether its instances are exactly the assignments in scope that satisfy the hypotheses.
    /// Otherwise it has others too.
    pub is_exact: bool,
}

/// The modules that a model may open.
pub fn library() -> impl Iterator<Item = LibraryModule> {
    const NAMES: [&str; 4] = ["acl2/atoms", "acl2/constree", "acl2/equality", "acl2/preorder"];
    library::MODULES.iter().copied().filter(|module| NAMES.contains(&module.name))
}

/// The model of the hypotheses of `conjecture`, headed by `title`.
pub fn model(
    title: &str,
    conjecture: &Conjecture,
    alphabet: &Alphabet,
    bounds: &Bounds,
    scope: &Scope,
) -> EmittedModel {
    let atoms = atoms::ModelAtoms::new(alphabet, bounds, scope);
    let conses = scope.conses.iter().copied().max().unwrap_or(0);
    let mut translator = translate::ModelTranslator::new(conjecture, atoms, conses as u64);
    let hypotheses = translator.hypotheses();
    let paragraphs = paragraphs::paragraphs(title, scope, &mut translator, &hypotheses);
    let is_opened = |module: &LibraryModule| {
        paragraphs
            .iter()
            .any(|it| matches!(it, syntax::Paragraph::Open(name) if *name == module.name))
    };
    EmittedModel {
        library: library().filter(is_opened).collect(),
        is_exact: translator.atoms.bitwidth == scope.bitwidth
            && hypotheses.iter().all(|formula| formula.gaps().is_empty()),
        text: paragraphs.iter().map(ToString::to_string).collect(),
    }
}
