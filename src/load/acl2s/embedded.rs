//! ACL2s's functions and macros, written in Lisp and parsed on first use like ACL2's.

use std::path::Path;
use std::rc::Rc;
use std::sync::LazyLock;

use crate::lisp::{Object, Package, Symbol, Version};
use crate::load::definition::Definition;
use crate::load::prelude::{self, Index};
use crate::load::{Loader, syntax};
use crate::source::Place;

static ACL2S: LazyLock<Index> =
    LazyLock::new(|| prelude::index(&[include_str!("everyday.lisp"), include_str!("types.lisp")]));
static BEGINNER: LazyLock<Index> =
    LazyLock::new(|| prelude::index(&[include_str!("beginner.lisp")]));
static SETS: LazyLock<Index> = LazyLock::new(|| prelude::index(&[include_str!("sets.lisp")]));

static SINCE_8_6: LazyLock<Index> =
    LazyLock::new(|| prelude::index(&[include_str!("version-8.6.lisp")]));

pub fn defines(name: &str) -> bool {
    ACL2S.contains_key(name)
}

/// The text that defines `name`, and the package to read it in.
fn text_of(name: Symbol) -> Option<(&'static str, Package)> {
    if let Some(text) = SETS.get(name.name()).filter(|_| name.package_name() == "SET") {
        return Some((text, Package::sets()));
    }
    let is_beginners = Package::is_for_beginners(name.package_name());
    match BEGINNER.get(name.name()).filter(|_| is_beginners) {
        Some(text) => Some((text, Package::beginner())),
        None => Some((ACL2S.get(name.name())?, Package::acl2s())),
    }
}

impl Loader {
    /// Whether `name` may mean what it does in ACL2s.
    pub(in crate::load) fn knows_acl2s(&self, name: Symbol) -> bool {
        !name.is_keyword() && (self.acl2s.is_on || Package::is_of_acl2s(name.package_name()))
    }

    /// The names that ACL2s adds, if it is in use.
    pub(in crate::load) fn embedded_names(&self) -> impl Iterator<Item = &'static str> {
        let names = self.acl2s.is_on.then(|| ACL2S.keys().map(String::as_str));
        names.into_iter().flatten().filter(|name| !name.starts_with('%'))
    }

    /// ACL2s's definition of a symbol with this name.
    pub(in crate::load) fn embedded(&mut self, name: Symbol) -> Option<Rc<Definition>> {
        if !self.knows_acl2s(name) {
            return None;
        }
        let newer = SINCE_8_6.get(name.name()).filter(|_| self.version() != Version::V8_5);
        let Some((text, package)) =
            newer.map(|it| (*it, Package::acl2s())).or_else(|| text_of(name))
        else {
            // Later versions of ACL2s import more of ACL2's names.
            let twin = Symbol::acl2(name.name());
            let is_imported = twin != name && Package::is_of_acl2s(name.package_name());
            return is_imported.then(|| self.built_in(twin))?;
        };
        let name = package.intern(name.name());
        let known = self.prelude.get(&name).cloned();
        Some(known.unwrap_or_else(|| self.parse_built_in(name, text, &package)))
    }

    /// Whether the event includes one of ACL2s's own books, for which the embedded names stand in.
    /// A certified book gets the real one, on whose every name it may rely. So does plain ACL2
    /// that asks for a part of ACL2s that is certified, since that brings other libraries along.
    pub(in crate::load) fn is_embedded_book(&self, event: &Object, place: Place) -> bool {
        let gets_real_part = !self.package.is_acl2s()
            && is_for_plain_acl2(event)
            && self
                .books
                .find(event, ".lisp", place)
                .is_ok_and(|it| self.books.files.is_file(&it.with_extension("cert")));
        is_own_book(event) && !self.books.is_trusted() && !gets_real_part
    }

    /// Whether the event, however it spells the book, brings `defdata` or `test?` into plain ACL2.
    pub(in crate::load) fn includes_part_for_acl2(&self, event: &Object, place: Place) -> bool {
        is_for_plain_acl2(event)
            || self.books.identity_of_included(event, place).is_some_and(|it| is_part_for_acl2(&it))
    }
}

/// Whether the event names a system book that brings `defdata` or `test?` into plain ACL2.
pub fn is_for_plain_acl2(event: &Object) -> bool {
    is_own_book(event) && event.nth(1).as_text().is_some_and(|it| is_part_for_acl2(it.as_ref()))
}

fn is_part_for_acl2(book: &Path) -> bool {
    book.starts_with("acl2s/cgen") || book.starts_with("acl2s/defdata")
}

pub fn is_own_book(event: &Object) -> bool {
    let dir = syntax::keyword_value(event.cdr().cdr(), "DIR").map_or("", super::name_of);
    let is_own = |name: String| name.starts_with("acl2s/") && !name.starts_with("acl2s/sorting/");
    dir == "ACL2S-MODES" || (dir == "SYSTEM" && event.nth(1).as_text().is_some_and(is_own))
}
