//! Tells events from the prose and bare expressions around them in an ACL2s file.

use super::definition::Kind;
use super::{Loaded, Loader, unknown};
use crate::lisp::{Diagnostic, Object, Package, Place, Reader, latin1};

pub const CONJECTURES: [&str; 7] =
    ["DEFTHM", "DEFTHMD", "THM", "TEST?", "PROPERTY", "CHECK=", "CHECK"];

pub const DEFINITIONS: [&str; 10] = [
    "DEFUN",
    "DEFUND",
    "DEFCONST",
    "DEFMACRO",
    "DEFINEC",
    "DEFINECD",
    "DEFUNC",
    "DEFUNCD",
    "DEFDATA",
    "DEF-CONST",
];

const OTHER_EVENTS: [&str; 10] = [
    "ENCAPSULATE",
    "PROGN",
    "MUTUAL-RECURSION",
    "INCLUDE-BOOK",
    "IN-PACKAGE",
    "MAKE-EVENT",
    "WITH-OUTPUT",
    "SKIP-PROOFS",
    "MUST-FAIL",
    "TIME$",
];

fn events() -> impl Iterator<Item = &'static str> {
    CONJECTURES.into_iter().chain(DEFINITIONS).chain(OTHER_EVENTS)
}

/// The event that `name` is one slip away from.
pub fn misspelt_event(name: &str) -> Option<&'static str> {
    unknown::nearest(name, events()).filter(|it| strsim::damerau_levenshtein(it, name) == 1)
}

/// The name in a word as it is written, without its package.
fn name_in(word: &[u8]) -> String {
    latin1::decode(word.rsplit(|byte| *byte == b':').next().unwrap_or(word)).to_ascii_uppercase()
}

impl Loader {
    /// Whether the text being read is a student's, rather than a book's or plain ACL2.
    pub(super) fn reads_acl2s(&self) -> bool {
        Package::is_of_acl2s(self.package.name())
    }

    /// Whether a list that starts with `word` is surely meant as an event.
    fn is_event(&self, word: &[u8]) -> bool {
        let name = name_in(word);
        let own = self.names.get(self.package.intern(&name), self.names.now());
        events().any(|event| event == name)
            || (name.starts_with("DEF") && name.contains('-'))
            || own.is_some_and(|it| matches!(it.kind, Kind::Macro(_)))
    }

    /// Passes over the prose that comes next, if any does.
    pub(super) fn skip_prose(&self, reader: &mut Reader) -> Result<bool, Diagnostic> {
        reader.skip_prose(&|word| self.is_event(word))
    }

    /// Whether the list at `place` is a bare expression or an aside, whose faults harm nothing.
    pub(super) fn is_aside(&self, place: Place) -> bool {
        let is_aside = |word: &[u8]| {
            let name = name_in(word);
            let is_slip = name.len() > 4 && misspelt_event(&name).is_some();
            !(self.is_event(word) || is_slip || name == "LD" || name.starts_with("DEF"))
        };
        self.reads_acl2s() && self.world.sources.locate(place).head().is_some_and(is_aside)
    }

    /// It may yet be an event, so it is loaded, but in silence.
    pub(super) fn load_aside(&mut self, form: &Object, place: Place, loaded: &mut Loaded) {
        let (warnings, skipped) = (loaded.warnings.len(), self.skipped.len());
        self.load_event(form, place, loaded);
        loaded.warnings.truncate(warnings);
        self.skipped.truncate(skipped);
    }
}
