//! The languages on top of ACL2 that Pythia knows by itself, since their macros need `make-event`.
//!
//! A dialect never sees the loader: it turns forms into plain ones, given its own state and a
//! narrow context. The user's conses are kept, and so their places.

pub mod acl2s;
mod arguments;
pub mod dracula;
mod fty;
mod gl;
pub mod restate;
mod sections;
mod std_util;
pub mod table;
#[cfg(test)]
mod tests;

use super::names::Names;
use super::prelude;
use super::syntax::name_of;
use crate::lisp::{Object, Package, Packages, Symbol};

/// What the real libraries keep in ACL2's tables.
#[derive(Clone, Default)]
pub struct Dialects {
    pub acl2s: acl2s::Acl2s,
    pub dracula: dracula::Dracula,
    pub signatures: std_util::Signatures,
    pub fixtypes: fty::Fixtypes,
}

impl Dialects {
    /// Certificates hold the entries that the real macros made, in `(table name 'key (cons new old))`.
    pub fn note_table(&mut self, event: &Object) {
        let new = event.nth(3).nth(1);
        match (name_of(event.nth(1)), name_of(event.nth(2).nth(1))) {
            // `(cons 'name 'record)`
            ("FIXTYPES", "FIXTYPE-ALIST") => self.fixtypes.note(new.nth(2).nth(1)),
            // `'(name . record)`
            ("DEFINE", "GUTS-ALIST") => self.signatures.note(new.nth(1).cdr()),
            // `'record`
            ("BITSTRUCT-TABLE", _) => self.fixtypes.bitstructs.note(new),
            _ => {}
        }
    }
}

/// What a macro may know of the load: which names are taken, and how to make new ones.
#[derive(Clone, Copy)]
pub struct Naming<'a> {
    pub names: &'a Names,
    pub packages: &'a Packages,
}

impl Naming<'_> {
    fn is_defined(self, name: Symbol) -> bool {
        prelude::is_built_in(name) || self.names.current(name).is_some()
    }

    /// The symbol called `name` in the package of `model`. Common Lisp's own takes no new ones.
    fn symbol_beside(self, model: Symbol, name: &str) -> Symbol {
        let package = Some(model.package_name()).filter(|it| *it != "COMMON-LISP");
        package.and_then(|it| self.packages.get(it)).unwrap_or(Package::acl2()).intern(name)
    }

    pub fn affixed(self, prefix: &str, name: Symbol, suffix: &str) -> Symbol {
        self.symbol_beside(name, &format!("{prefix}{}{suffix}", name.name()))
    }
}

/// The field called `name` in one of the libraries' own records, which are alists.
fn recorded<'a>(record: &'a Object, name: &str) -> &'a Object {
    record.iter().find(|pair| name_of(pair.car()) == name).map_or(&Object::NIL, Object::cdr)
}
