//! ACL2's built-in functions, macros and constants, written in Lisp.
//!
//! Each definition starts a line, so the files are indexed without being read, and a definition
//! is parsed only when its name is first used. They may come in any order. A name that begins
//! with `%` is a helper that ACL2 lacks, and users are free to define it.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::syntax::is_among;
use super::translate;
use super::version::Release;
use crate::lisp::{Symbol, Version};
use crate::logic::Primitive;
use crate::source::{Diagnostic, Place};

const FILES: &[&str] = &[
    include_str!("prelude/basics.lisp"),
    include_str!("prelude/numbers.lisp"),
    include_str!("prelude/lists.lisp"),
    include_str!("prelude/sets.lisp"),
    include_str!("prelude/alists.lisp"),
    include_str!("prelude/text.lisp"),
    include_str!("prelude/order.lisp"),
    include_str!("prelude/forms.lisp"),
    include_str!("prelude/witnesses.lisp"),
    include_str!("prelude/variants.lisp"),
    include_str!("prelude/hons.lisp"),
    include_str!("prelude/arrays.lisp"),
    include_str!("prelude/terms.lisp"),
    include_str!("prelude/well-formed.lisp"),
    include_str!("prelude/globals.lisp"),
    include_str!("prelude/state.lisp"),
    include_str!("prelude/channels.lisp"),
    include_str!("prelude/meta.lisp"),
    include_str!("prelude/macro-helpers.lisp"),
    include_str!("prelude/records.lisp"),
    include_str!("prelude/stobjs.lisp"),
    include_str!("prelude/sparse.lisp"),
    include_str!("prelude/loops.lisp"),
];

const FLOATING_POINT: &str = include_str!("prelude/floating-point.txt");

/// Every name that ACL2 starts with, as `tools/built_in_names.py` prints them.
static OF_ACL2: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("prelude/names.txt").split_ascii_whitespace().collect());

/// The events that are macros of the prelude.
const EVENTS: [&str; 5] = ["DEFREC", "DEFSTOBJ", "DEFABSSTOBJ", "DEFWARRANT", "DEFUN$"];

/// The text of each definition, by name.
pub type Index = IndexMap<String, &'static str, FxBuildHasher>;

static INDEX: LazyLock<Index> = LazyLock::new(|| index(FILES));
static OF_8_5: LazyLock<Index> =
    LazyLock::new(|| index(&[include_str!("prelude/version-8.5.lisp")]));
static OF_8_6: LazyLock<Index> =
    LazyLock::new(|| index(&[include_str!("prelude/version-8.6.lisp")]));

fn index_of(version: Version) -> &'static Index {
    match version {
        Version::V8_5 => &OF_8_5,
        Version::V8_6 => &OF_8_6,
    }
}

fn is_in_every_version(name: &str) -> bool {
    INDEX.contains_key(name) || Version::ALL.iter().all(|it| index_of(*it).contains_key(name))
}

pub fn index(files: &[&'static str]) -> Index {
    let definitions = files.iter().flat_map(|file| file.split("\n(").skip(1));
    let name = |text: &str| Some(text.split_ascii_whitespace().nth(1)?.to_ascii_uppercase());
    definitions.filter_map(|text| Some((name(text)?, text))).collect()
}

/// The names that the prelude shares with every release of ACL2.
pub fn names() -> impl Iterator<Item = &'static str> {
    let names = INDEX.keys().chain(index_of(Version::NEWEST).keys()).map(String::as_str);
    names.filter(|name| !name.starts_with('%') && is_in_every_version(name))
}

/// Whether every release of ACL2 defines `name`, as far as we know.
pub fn is_built_in(name: Symbol) -> bool {
    let name = name.acl2_name();
    let is_known = is_in_every_version(name)
        || translate::is_core_form(name)
        || Primitive::from_name(name).is_some();
    is_known && !name.starts_with('%')
}

/// Whether the release defines `name`, even if the prelude does not.
pub fn is_of_release(name: Symbol, release: &Release) -> bool {
    let name = name.acl2_name();
    let number = || if release.version() == Version::V8_5 { "8.5" } else { "8.6" };
    !name.is_empty()
        && (OF_ACL2.contains(name) || OF_ACL2.contains(format!("{}:{name}", number()).as_str()))
}

/// Whether `name` is an event that the prelude defines, in whatever package.
pub fn is_event(name: Symbol) -> bool {
    EVENTS.contains(&name.name())
}

/// It lacks its opening parenthesis.
pub fn text_of(name: Symbol, release: &Release) -> Option<&'static str> {
    let key = name.acl2_name();
    let varies = || Version::ALL.iter().any(|it| index_of(*it).contains_key(key));
    INDEX.get(key).or_else(|| varies().then(|| index_of(release.version()).get(key))?).copied()
}

/// The fault of calling `name`, if it is one of the release's operations on floating point.
pub fn floating_point(name: Symbol, place: Place, release: &Release) -> Option<Diagnostic> {
    (is_among(FLOATING_POINT, name.name()) && release.version() != Version::V8_5).then(|| {
        Diagnostic::new(format!("{name} is for floating point, which is not supported"), place)
    })
}
