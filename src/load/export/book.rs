//! The ACL2 books that write exports.

use itertools::Itertools;

use crate::lisp::{Object, Symbol};
use crate::load::definition::Kind;
use crate::load::translate::CORE_FUNCTIONS;
use crate::load::{Loader, prelude};
use crate::logic::Primitive;

/// Beside the core functions, those that the translator knows by itself, with their arities.
const TRANSLATED: [(&str, usize); 4] =
    [("HIDE", 1), ("FORCE", 1), ("CASE-SPLIT", 1), ("DOUBLE-REWRITE", 1)];

/// Those that apply their first argument, which the translator must see as a constant.
const APPLIERS: [(&str, usize); 15] = [
    ("APPLY$", 2),
    ("COLLECT$", 2),
    ("COLLECT$+", 3),
    ("SUM$", 2),
    ("SUM$+", 3),
    ("ALWAYS$", 2),
    ("ALWAYS$+", 3),
    ("THEREIS$", 2),
    ("THEREIS$+", 3),
    ("APPEND$", 2),
    ("APPEND$+", 3),
    ("UNTIL$", 2),
    ("UNTIL$+", 3),
    ("WHEN$", 2),
    ("WHEN$+", 3),
];

/// Each file's name and text, after those that it includes.
pub fn book_files() -> Vec<(&'static str, String)> {
    vec![
        ("names.lisp", names()),
        ("export.lisp", include_str!("../../../acl2/export.lisp").to_owned()),
    ]
}

/// An export stops at these functions, so that they keep their native versions.
fn names() -> String {
    let loader = Loader::default();
    let defined =
        prelude::names().filter_map(|name| match &loader.built_in(Symbol::acl2(name))?.kind {
            Kind::Function(defun) => Some((name, defun.formals.len())),
            _ => None,
        });
    let primitives = Primitive::ALL.iter().map(|it| (it.name(), it.arity()));
    let entry = |(name, arity)| Object::cons(Symbol::acl2(name).into(), Object::Int(arity as i64));
    let entries = CORE_FUNCTIONS
        .into_iter()
        .chain(TRANSLATED)
        .chain(APPLIERS)
        .chain(primitives)
        .chain(defined)
        .map(entry)
        .join("\n    ");
    let appliers = APPLIERS.iter().map(|(name, _)| name).join(" ");
    let version = env!("CARGO_PKG_VERSION");
    format!(
        "; Written by Pythia.\n\n(in-package \"ACL2\")\n\n(defconst *pythia-version* \"{version}\")\n\n\
         (defconst *pythia-appliers* '({appliers}))\n\n\
         (defconst *pythia-built-ins*\n  '({entries}))\n"
    )
}
