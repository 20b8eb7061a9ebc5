//! ACL2s's functions and macros, written in Lisp and parsed on first use like ACL2's.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::defdata;
use crate::lisp::{Object, Package, Symbol, Version};
use crate::load::books::Books;
use crate::load::prelude::{self, Index};
use crate::load::syntax;
use crate::load::version::Release;
use crate::source::Place;

static ACL2S: LazyLock<Index> =
    LazyLock::new(|| prelude::index(&[include_str!("everyday.lisp"), include_str!("types.lisp")]));
static BEGINNER: LazyLock<Index> =
    LazyLock::new(|| prelude::index(&[include_str!("beginner.lisp")]));
static SETS: LazyLock<Index> = LazyLock::new(|| prelude::index(&[include_str!("sets.lisp")]));
static STD: LazyLock<Index> = LazyLock::new(|| prelude::index(&[include_str!("std.lisp")]));

/// The names of std that ACL2s has come to import. Here they stay the package's own, so that a file
/// from before then may define them, and still call std's with the prefix.
const IMPORTED: [&str; 3] = ["ALIST-KEYS", "ALIST-VALS", "REPEAT"];

/// Functions that ACL2s has and we do not, besides most enumerators.
const LACKING: &str = "O+ O- O* O^ O-MAX OLEN OMEGA OMEGA-TERM LIMITP NATPART";

/// The books of std that have no function beyond ours, apart from those that only proofs use.
const STD_BOOKS: [(&str, &str); 2] = [
    (
        "std/lists/",
        "top list-defuns append rev reverse revappend flatten repeat prefixp suffixp sublistp len nth
         nthcdr take last sets duplicity index-of remove remove-duplicates no-duplicatesp list-fix",
    ),
    ("std/alists/", "top alist-defuns alistp alist-keys alist-vals alist-equiv assoc pairlis"),
];

static SINCE_8_6: LazyLock<Index> =
    LazyLock::new(|| prelude::index(&[include_str!("version-8.6.lisp")]));

pub fn defines(name: &str) -> bool {
    ACL2S.contains_key(name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ACL2S.keys().map(String::as_str).filter(|name| !name.starts_with('%'))
}

/// The text that defines `name`, and the package to read it in.
pub fn text_of(name: Symbol, release: &Release) -> Option<(&'static str, Package)> {
    if let Some(text) = SINCE_8_6.get(name.name()).filter(|_| release.version() != Version::V8_5) {
        return Some((text, Package::acl2s()));
    }
    if let Some(text) = SETS.get(name.name()).filter(|_| name.package_name() == "SET") {
        return Some((text, Package::sets()));
    }
    if let Some(text) = std_text(name) {
        return Some((text, Package::acl2()));
    }
    let is_beginners = Package::is_for_beginners(name.package_name());
    match BEGINNER.get(name.name()).filter(|_| is_beginners) {
        Some(text) => Some((text, Package::beginner())),
        None => Some((ACL2S.get(name.name())?, Package::acl2s())),
    }
}

/// The text of std's function, if `name` means one where ACL2s's names are known.
pub fn std_text(name: Symbol) -> Option<&'static str> {
    let is_imported = name.package_name() == "ACL2S" && IMPORTED.contains(&name.name());
    (is_imported || name.package_name() == "ACL2").then(|| STD.get(name.name()).copied())?
}

pub fn is_lacking(name: &str) -> bool {
    syntax::is_among(LACKING, name) || defdata::is_built_in_enumerator(name)
}

/// Whether the event includes a book of std that ACL2s starts with.
pub fn is_included_already(event: &Object) -> bool {
    let is_listed = |book: String| {
        STD_BOOKS.iter().any(|(folder, names)| {
            book.strip_prefix(folder).is_some_and(|it| syntax::is_among(names, it))
        })
    };
    syntax::book_folder(event) == "SYSTEM" && event.nth(1).as_text().is_some_and(is_listed)
}

/// Whether the event includes one of ACL2s's own books, for which the embedded names stand in.
/// A certified book gets the real one, on whose every name it may rely. So does plain ACL2
/// that asks for a part of ACL2s that is certified, since that brings other libraries along.
pub fn stands_in_for(event: &Object, place: Place, package: &Package, books: &Books) -> bool {
    let has_certificate = |it: PathBuf| books.files.is_file(&it.with_extension("cert"));
    let gets_real_part = !package.is_acl2s()
        && is_for_plain_acl2(event)
        && books.find(event, ".lisp", place).is_ok_and(has_certificate);
    is_own_book(event) && !books.is_trusted() && !gets_real_part
}

/// Whether the event, however it spells the book, brings `defdata` or `test?` into plain ACL2.
pub fn includes_part_for_acl2(event: &Object, place: Place, books: &Books) -> bool {
    is_for_plain_acl2(event)
        || books.identity_of_included(event, place).is_some_and(|it| is_part_for_acl2(&it))
}

/// Whether the event names a system book that brings `defdata` or `test?` into plain ACL2.
pub fn is_for_plain_acl2(event: &Object) -> bool {
    is_own_book(event) && event.nth(1).as_text().is_some_and(|it| is_part_for_acl2(it.as_ref()))
}

fn is_part_for_acl2(book: &Path) -> bool {
    book.starts_with("acl2s/cgen") || book.starts_with("acl2s/defdata")
}

pub fn is_own_book(event: &Object) -> bool {
    let dir = syntax::book_folder(event);
    let is_own = |name: String| name.starts_with("acl2s/") && !name.starts_with("acl2s/sorting/");
    dir == "ACL2S-MODES" || (dir == "SYSTEM" && event.nth(1).as_text().is_some_and(is_own))
}
