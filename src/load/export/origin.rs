//! Finds an exported conjecture in the file that ACL2 loaded.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lisp::{Object, Package, Packages, Reader, Symbol};
use crate::load::syntax::name_of;
use crate::source::{Place, SourceFile};

/// A file's top-level forms. Only the names of their symbols mean anything.
pub struct ExportedFile {
    forms: Vec<(Place, Object)>,
    /// For each form, how many conjectures without a name it has given.
    unnamed: FxHashMap<usize, usize>,
}

impl ExportedFile {
    pub fn of(file: Arc<SourceFile>) -> ExportedFile {
        let (mut reader, packages) = (Reader::new(file), Packages::all_without_imports());
        let next = || {
            let start = reader.next_place();
            let read = reader.read(&Package::acl2(), &mut &packages).transpose()?;
            Some(read.map_or((start, Object::NIL), |(form, place)| (place, form)))
        };
        ExportedFile { forms: std::iter::from_fn(next).collect(), unnamed: FxHashMap::default() }
    }

    /// The event inside the form with this index that states the conjecture, or else that form.
    pub fn place(&mut self, index: usize, name: Option<Symbol>) -> Option<Place> {
        let (start, form) = self.forms.get(index)?;
        let states_it = |event: &&Object| match name {
            Some(name) => {
                name_of(event.car()).starts_with("DEF") && name_of(event.nth(1)) == name.name()
            }
            None => matches!(name_of(event.car()), "THM" | "TEST?" | "RULE"),
        };
        let mut pending = vec![form];
        let lists = std::iter::from_fn(|| {
            let next = pending.pop()?;
            let first = pending.len();
            // What is expected to fail is not exported.
            if !name_of(next.car()).starts_with("MUST-FAIL") {
                pending.extend(next.iter().filter(|part| part.is_cons()));
            }
            pending[first..].reverse();
            Some(next)
        });
        let seen = self.unnamed.entry(index).or_default();
        let skipped = if name.is_none() { std::mem::replace(seen, *seen + 1) } else { 0 };
        lists.filter(states_it).nth(skipped).and_then(Object::place).or(Some(*start))
    }
}
