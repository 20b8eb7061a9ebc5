//! Loads a course's conjectures after a submission, which must not change what they say.

use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::definition::{Definition, Kind};
use super::prose::{CONJECTURES, DEFINITIONS};
use super::{LoadError, Loaded, Loader};
use crate::lisp::{Object, Symbol};
use crate::source::{Confinement, Diagnostic, OffLimits, Place};

const CONNECTIVES: [&str; 9] = ["==", "!=", "=/=", "!", "^", "V", "=>", "<=>", "IMPLIEZ"];

/// A function, type, macro or constant that a course uses and only the submission defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Borrowed {
    /// For a type, its recogniser.
    pub name: Symbol,
    /// Of its definition.
    pub place: Place,
    /// Whether a hypothesis or a type uses it, so that the submission decides which inputs count.
    pub is_in_hypothesis: bool,
}

impl Loader {
    /// Loads the file at `path`, which can read only the system's books and its own folder. With
    /// `text`, that is loaded instead, and has no folder.
    pub fn load_submission(
        &mut self,
        path: &Path,
        text: Option<Vec<u8>>,
        off_limits: &OffLimits,
    ) -> Result<Loaded, LoadError> {
        let public = Confinement::new(self.books.system_roots(), off_limits);
        let allowed =
            if text.is_some() { public } else { public.with_own(path, &["acl2", "cert"]) };
        let confined = self.books.files.confined(allowed);
        let files = std::mem::replace(&mut self.books.files, confined);
        let loaded = match text {
            Some(text) => Ok(self.load_text(&path.to_string_lossy(), text)),
            None => self.load_file(path),
        };
        self.books.files = files;
        loaded
    }

    /// ACL2s's notation means in `bytes` what it always does. Its functions may be the very
    /// exercise, so the submission's stand, with a warning.
    pub fn load_course(&mut self, name: &str, bytes: Vec<u8>) -> Loaded {
        let mut replacements: Vec<_> = self.names.visible(self.names.now()).cloned().collect();
        replacements.retain(|it| self.replaces_acl2s(it));
        for definition in replacements.iter().filter(|it| is_notation(it)) {
            // The submission's own bodies are read at their own time, and so keep it.
            self.names.end_name(definition.name);
        }
        let mut course = self.load_text(name, bytes);
        let mentioned = mentioned(&course);
        for definition in replacements.iter().filter(|it| mentioned.contains(&it.name)) {
            let whose = if is_notation(definition) { "ACL2s's" } else { "this one" };
            let message = format!(
                "{} is defined both here and by ACL2s; {name} uses {whose}",
                definition.name.name()
            );
            course.warnings.push(Diagnostic::new(message, definition.place));
        }
        course
    }

    fn replaces_acl2s(&mut self, definition: &Rc<Definition>) -> bool {
        let (name, place) = (definition.name, definition.place);
        self.knows_acl2s(name)
            && (is_notation(definition) || self.embedded(name).is_some())
            && (self.own_text.as_ref().is_some_and(|text| text.contains(place))
                || !self.is_library_name(name, self.names.now(), &["acl2s", "std"]))
    }
}

/// A function called `match` or `check` may be an exercise, and cannot pass for the macro.
fn is_notation(definition: &Definition) -> bool {
    let name = definition.name.name();
    let mut forms = CONJECTURES.iter().chain(&DEFINITIONS).chain(&["MATCH", "B*"]);
    CONNECTIVES.contains(&name)
        || (matches!(definition.kind, Kind::Macro(_)) && forms.any(|it| *it == name))
}

fn mentioned(course: &Loaded) -> FxHashSet<Symbol> {
    let bodies = course.functions.iter().filter_map(|it| match &it.definition.kind {
        Kind::Function(defun) => Some(&defun.body.form),
        _ => None,
    });
    let claims = course.claims.iter().map(|it| &it.form);
    let forms = claims.chain(course.tests.iter().flat_map(|it| &it.sides)).chain(bodies);
    forms.flat_map(Object::leaves).filter_map(Object::as_symbol).collect()
}
