//! The commands of a file so far, so that `:u` and its kin can undo them.

use super::definition::Kind;
use super::names::{BindingId, Names, Time};
use super::syntax::name_of;
use super::{Loaded, Loader, Result, syntax};
use crate::lisp::{Object, Symbol};
use crate::source::{Diagnostic, Place, Span};

/// Events that bind no name and yet change ACL2's world, by how their names start.
const SETTINGS: [&str; 10] = [
    "DEF",
    "SET-",
    "ADD-",
    "IN-THEORY",
    "INCLUDE-BOOK",
    "VERIFY-",
    "MODELING-",
    "ACL2S-DEFAULTS",
    "PROGRAM",
    "LOGIC",
];

/// These change the session and not the world.
const SESSION_SETTINGS: [&str; 5] = [
    "SET-GAG-MODE",
    "SET-GUARD-CHECKING",
    "SET-INHIBIT-OUTPUT-LST",
    "SET-LD-REDEFINITION-ACTION",
    "SET-LD-SKIP-PROOFSP",
];

/// How things stood before a top-level form.
#[derive(Clone)]
pub struct Landmark {
    place: Place,
    time: Time,
    binding: BindingId,
    claims: usize,
    functions: usize,
    tests: usize,
    is_program_mode: bool,
}

/// As in ACL2, a form that leaves the world as it was, such as `thm` or `check=`, is no command of
/// its own: it is undone with the one before it.
#[derive(Clone, Default)]
pub struct History(Vec<Landmark>);

impl History {
    /// Notes the form that was just loaded, which starts with `head`, if it changed the world.
    pub fn record(&mut self, before: Landmark, head: &str, names: &Names, loaded: &Loaded) {
        let is_setting =
            SETTINGS.iter().any(|it| head.starts_with(it)) && !SESSION_SETTINGS.contains(&head);
        if is_setting
            || names.defined_since(before.binding).any(|it| !matches!(it.kind, Kind::Unread(_)))
            || loaded.claims[before.claims..].iter().any(|claim| claim.name.is_some())
        {
            self.0.push(before);
        }
    }

    /// The index of the command that `which` describes: a name, a number from 1, `:x` or `:x-2`.
    fn find(&self, which: &Object, names: &Names, loaded: &Loaded) -> Option<usize> {
        let last = self.0.len().checked_sub(1)?;
        let name = match which {
            Object::Int(number) => {
                return usize::try_from(*number).ok()?.checked_sub(1).filter(|it| *it <= last);
            }
            _ => which.as_symbol()?,
        };
        if name.is_keyword() {
            return match name.name() {
                "X" | "MAX" | "HERE" => Some(last),
                other => last.checked_sub(other.strip_prefix("X-")?.parse().ok()?),
            };
        }
        if let Some(definition) = names.current(name) {
            return self.0.iter().rposition(|it| it.time < definition.time);
        }
        let claim = loaded.claims.iter().rposition(|claim| claim.name == Some(name))?;
        self.0.iter().rposition(|it| it.claims <= claim)
    }
}

/// Whether a command of this name undoes others.
pub fn undoes(name: &str) -> bool {
    matches!(name, "U" | "UBT" | "UBT!" | "UBT?" | "UBU" | "UBU!" | "UBU?")
}

impl Loader {
    pub(super) fn landmark(&self, place: Place, loaded: &Loaded) -> Landmark {
        Landmark {
            place,
            time: self.names.now(),
            binding: self.names.mark(),
            claims: loaded.claims.len(),
            functions: loaded.functions.len(),
            tests: loaded.tests.len(),
            is_program_mode: self.scope.is_program_mode,
        }
    }

    /// Takes back what was loaded since `landmark`.
    pub(super) fn return_to(&mut self, landmark: &Landmark, loaded: &mut Loaded) {
        self.names.end_since(landmark.binding);
        self.books.forget_inclusions();
        self.open.undo_after(landmark.time);
        self.redefinitions.undo_after(landmark.time);
        self.scope.is_program_mode = landmark.is_program_mode;
        loaded.claims.truncate(landmark.claims);
        loaded.functions.truncate(landmark.functions);
        loaded.tests.truncate(landmark.tests);
    }

    /// Carries out `(u)`, `(ubt 'which)` or `(ubu 'which)`, where the quote is optional.
    pub(super) fn undo(
        &mut self,
        command: &Object,
        place: Place,
        history: &mut History,
        loaded: &mut Loaded,
    ) -> Result<()> {
        let name = name_of(command.car());
        let which = match command.nth(1) {
            _ if name == "U" => Symbol::keyword("X").into(),
            quoted if syntax::head(quoted) == "QUOTE" => quoted.nth(1).clone(),
            which => which.clone(),
        };
        let found = history.find(&which, &self.names, loaded).ok_or_else(|| {
            let message = match name {
                "U" => "there is nothing to undo".to_owned(),
                _ => format!("nothing is undone: {} names no earlier event", syntax::show(&which)),
            };
            Diagnostic::new(message, place)
        })?;
        let first = found + usize::from(name.starts_with("UBU"));
        if let Some(landmark) = history.0.drain(first..).next() {
            self.return_to(&landmark, loaded);
            self.gaps.undone.push(Span { start: landmark.place, end: place });
        }
        Ok(())
    }
}
