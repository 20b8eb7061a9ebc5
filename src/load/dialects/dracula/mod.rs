//! Dracula and Proof Pad, the environments of courses in plain ACL2: their teachpacks and properties,
//! and the modules of Modular ACL2.

pub mod generators;
pub mod modules;
pub mod property;
pub mod structure;
mod teachpacks;
#[cfg(test)]
mod tests;

use crate::lisp::Symbol;
use crate::load::syntax::is_among;
use crate::source::{Diagnostic, Place};
pub use teachpacks::Teachpack;

/// What a load has included and declared.
#[derive(Clone, Default)]
pub struct Dracula {
    teachpacks: Vec<&'static Teachpack>,
    pub modules: modules::Modules,
}

impl Dracula {
    pub fn is_used(&self) -> bool {
        !self.teachpacks.is_empty() || self.modules.start.is_some()
    }

    pub fn include(&mut self, teachpack: &'static Teachpack) {
        if !self.has(teachpack.name) {
            self.teachpacks.push(teachpack);
            Teachpack::named(teachpack.includes).into_iter().for_each(|it| self.include(it));
        }
    }

    pub fn has(&self, teachpack: &str) -> bool {
        self.teachpacks.iter().any(|it| it.name == teachpack)
    }

    /// The text that defines `name` in a teachpack that is included, or in any if it `sees_all`.
    pub fn text_of(&self, name: Symbol, sees_all: bool) -> Option<&'static str> {
        let mut visible = Teachpack::all().filter(|it| sees_all || self.has(it.name));
        visible.find_map(|it| it.text_of(name.acl2_name()))
    }

    /// Whether `name` is an event of a teachpack that neither defines nor claims anything.
    pub fn is_inert(&self, name: &str) -> bool {
        self.teachpacks.iter().any(|it| is_among(it.inert, name))
    }

    /// The fault of calling `name`, if it is a teachpack's and we have no definition of it.
    pub fn refusal(&self, name: Symbol, place: Place) -> Option<Diagnostic> {
        if self.has("doublecheck") && generators::is_built_in(name.acl2_name()) {
            let message =
                format!("{name} is a generator, and has no value outside a :value clause");
            return Some(Diagnostic::new(message, place));
        }
        let home = self.teachpacks.iter().find(|it| is_among(it.lacks, name.acl2_name()))?.name;
        let message = format!("{name} is in the teachpack {home}, but Pythia lacks it");
        let help = "give the folder of the real ones: (add-include-book-dir :teachpacks \"...\")";
        Some(Diagnostic::new(message, place).with_help(help))
    }
}
