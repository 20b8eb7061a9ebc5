//! The ACL2 books that write exports.

use itertools::Itertools;

use crate::lisp::{Object, Symbol};
use crate::load::definition::Kind;
use crate::load::translate::{CORE_FUNCTIONS, SCIONS};
use crate::load::{Loader, prelude};
use crate::logic::Primitive;

/// Beside the core functions, those that the translator knows by itself, with their arities.
const TRANSLATED: [(&str, usize); 6] = [
    ("HIDE", 1),
    ("FORCE", 1),
    ("CASE-SPLIT", 1),
    ("DOUBLE-REWRITE", 1),
    ("TAMEP-FUNCTIONP", 1),
    ("BADGE", 1),
];

/// Each file's name and text, after those that it includes.
pub fn book_files() -> Vec<(&'static str, String)> {
    vec![
        ("names.lisp", names()),
        ("terms.lisp", include_str!("../../../acl2/terms.lisp").to_owned()),
        ("open.lisp", include_str!("../../../acl2/open.lisp").to_owned()),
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
        .chain(primitives)
        .chain(defined)
        .map(entry)
        .join("\n    ");
    let appliers = SCIONS.join(" ");
    let version = env!("CARGO_PKG_VERSION");
    format!(
        "; Written by Pythia.\n\n(in-package \"ACL2\")\n\n(defconst *pythia-version* \"{version}\")\n\n\
         (defconst *pythia-appliers* '(APPLY$ {appliers}))\n\n\
         (defconst *pythia-built-ins*\n  '({entries}))\n"
    )
}
