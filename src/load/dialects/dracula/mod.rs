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
use crate::load::names::Time;
use crate::load::syntax::is_among;
use crate::source::{Diagnostic, Place};
pub use teachpacks::Teachpack;

/// What a load has included and declared.
#[derive(Clone, Default)]
pub struct Dracula {
    /// Each with the time from which it is known.
    teachpacks: Vec<(&'static Teachpack, Time)>,
    pub modules: modules::Modules,
}

impl Dracula {
    pub fn is_used(&self) -> bool {
        !self.teachpacks.is_empty() || self.modules.start.is_some()
    }

    pub fn include(&mut self, teachpack: &'static Teachpack, now: Time) {
        if !self.has(teachpack.name, now) {
            self.teachpacks.push((teachpack, now));
            Teachpack::named(teachpack.includes).into_iter().for_each(|it| self.include(it, now));
        }
    }

    fn included(&self, time: Time) -> impl Iterator<Item = &'static Teachpack> {
        self.teachpacks.iter().filter(move |it| it.1 <= time).map(|it| it.0)
    }

    pub fn has(&self, teachpack: &str, time: Time) -> bool {
        self.included(time).any(|it| it.name == teachpack)
    }

    /// The text that defines `name` in a teachpack that is included, or in any if it `sees_all`.
    pub fn text_of(&self, name: Symbol, time: Time, sees_all: bool) -> Option<&'static str> {
        let mut visible = self.included(time).chain(Teachpack::all().filter(|_| sees_all));
        visible.find_map(|it| it.index().get(name.acl2_name()).copied())
    }

    /// Whether `name` is an event of a teachpack that neither defines nor claims anything.
    pub fn is_inert(&self, name: &str) -> bool {
        self.teachpacks.iter().any(|it| is_among(it.0.inert, name))
    }

    /// The fault of calling `name`, if it is a teachpack's and we have no definition of it.
    pub fn refusal(&self, name: Symbol, time: Time, place: Place) -> Option<Diagnostic> {
        if self.has("doublecheck", time) && generators::is_built_in(name.acl2_name()) {
            let message =
                format!("{name} is a generator, and has no value outside a :value clause");
            return Some(Diagnostic::new(message, place));
        }
        let home = self.included(time).find(|it| is_among(it.lacks, name.acl2_name()))?.name;
        let message = format!("{name} is in the teachpack {home}, but Pythia lacks it");
        let help = "give the folder of the real ones: (add-include-book-dir :teachpacks \"...\")";
        Some(Diagnostic::new(message, place).with_help(help))
    }
}
