//! ACL2's built-in functions, macros and constants, written in Lisp.
//!
//! Each definition starts a line, so the files are indexed without being read, and a definition
//! is parsed only when its name is first used. They may come in any order. A name that begins
//! with `%` is a helper that ACL2 lacks, and users are free to define it.

use std::rc::Rc;
use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::acl2s::contract;
use super::definition::{Definition, Kind};
use super::macros::Macro;
use super::names::Time;
use super::{Loader, syntax, translate};
use crate::lisp::{Object, Package, Reader, Symbol, Version};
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
    include_str!("prelude/records.lisp"),
    include_str!("prelude/stobjs.lisp"),
    include_str!("prelude/loops.lisp"),
];

const FLOATING_POINT: &str = include_str!("prelude/floating-point.txt");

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

impl Loader {
    /// What `name` means at `time`: the user's definition, or else the prelude's.
    pub(super) fn lookup(&mut self, name: Symbol, time: Time) -> Option<Rc<Definition>> {
        self.names.get(name, time).cloned().or_else(|| self.built_in(name))
    }

    pub(super) fn built_in_event(&mut self, name: Symbol) -> Option<Rc<Definition>> {
        EVENTS.contains(&name.name()).then(|| self.built_in(Symbol::acl2(name.name())))?
    }

    pub(super) fn built_in(&mut self, name: Symbol) -> Option<Rc<Definition>> {
        let key = name.acl2_name();
        let text = INDEX.get(key).or_else(|| {
            let varies = Version::ALL.iter().any(|it| index_of(*it).contains_key(key));
            varies.then(|| index_of(self.version()).get(key))?
        });
        let Some(text) = text else { return self.embedded(name) };
        let known = self.prelude.get(&name).cloned();
        Some(known.unwrap_or_else(|| self.parse_built_in(name, text, &Package::acl2())))
    }

    /// `text` lacks its opening parenthesis.
    pub(super) fn parse_built_in(
        &mut self,
        name: Symbol,
        text: &str,
        package: &Package,
    ) -> Rc<Definition> {
        let file = self.world.sources.add("<prelude>", format!("({text}").into());
        let read = Reader::new(file).read(package, &mut &self.world.packages);
        let (event, place) = read.ok().flatten().expect("the prelude can be read");
        let kind = match (syntax::head(&event), self.listed_symbols(name)) {
            (_, Some(list)) => {
                Kind::constant(&Object::form(Symbol::NIL, [name.into(), list.quoted()]), place)
            }
            ("DEFMACRO", _) => Macro::parse(&event, place).map(Kind::Macro),
            ("DEFCONST", _) => Kind::constant(&event, place),
            _ if event.car().as_symbol().is_some_and(|it| contract::is_definer(it.name())) => {
                self.contracted_function(&event, place, package, false)
            }
            _ => Kind::function(&event, place, false),
        };
        let kind = kind.unwrap_or_else(Kind::Faulty);
        let definition = Rc::new(Definition { name, place, time: Time::PRELUDE, kind });
        self.prelude.insert(name, definition.clone());
        definition
    }

    /// The one constant that Lisp cannot compute from what the primitives know.
    fn listed_symbols(&self, name: Symbol) -> Option<Object> {
        let exports = || Object::list(Package::acl2_exports(self.version()).map(Object::from));
        (name.name() == "*ACL2-EXPORTS*").then(exports)
    }

    /// The fault of calling `name`, if it is one of the release's operations on floating point.
    pub(super) fn floating_point(&self, name: Symbol, place: Place) -> Option<Diagnostic> {
        let is_listed = FLOATING_POINT.split_ascii_whitespace().any(|it| it == name.name());
        (is_listed && self.version() != Version::V8_5).then(|| {
            Diagnostic::new(format!("{name} is for floating point, which is not supported"), place)
        })
    }
}
