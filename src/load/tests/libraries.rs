//! The libraries that courses have without their books, against the real ones. The record is kept
//! like that of the built-ins.

use itertools::Itertools;

use super::against_acl2::{Case, VARIABLES, assert_agreement, assert_recorded, cases_of};
use crate::lisp::Symbol;
use crate::load::{Dialect, Loader, prelude};

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/library-answers.txt");

const BOOKS: &str = r#"
    (include-book "std/lists/top" :dir :system)
    (include-book "std/alists/top" :dir :system)
    (include-book "ordinals/lexicographic-ordering-without-arithmetic" :dir :system)
    (include-book "data-structures/structures" :dir :system)"#;

const STRUCTURES: &str = "
    (defstructure spot x (y (:assert (natp y)) (:default 3)))
    (defstructure span from upto (:options :slot-writers (:assert (< from upto))))";

/// Calls of macros, and of what `STRUCTURES` define.
const FORMS: &str = "
    (append-without-guard a b c) (remove-assocs a b :test 'equal) (remove-assocs-eq a b)
    (alist-map-keys a) (alist-map-keys-eq a) (alist-map-vals a) (alist-map-vals-eq a) (llist a b)
    (spot a b) (make-spot :x a) (make-spot :y a :x b) (spot-x a) (spot-y a) (spot-p (spot a b))
    (weak-spot-p (list* 'spot a b)) (update-spot a :y b) (span-p (span a b)) (set-span-from a b)
    (update-span a :from b) (update-span a :upto b :from c)";

fn cases() -> (Loader, Vec<Case>) {
    let mut loader = Loader::default();
    loader.set_dialect(Dialect::Acl2s);
    let loaded = loader.load_text("a.lisp", format!("(in-package \"ACL2\") {STRUCTURES}").into());
    assert_eq!((loaded.syntax_errors, loaded.warnings), (vec![], vec![]));
    let index = prelude::index(&[include_str!("../dialects/acl2s/std.lisp")]);
    let mut calls = index.keys().filter(|it| !it.starts_with('%')).filter_map(|name| {
        let arity = loader.lookup(Symbol::acl2(name), loader.names.now())?.defun()?.formals.len();
        Some(format!("({name} {})", VARIABLES[..arity].join(" ")))
    });
    let cases = cases_of(&loader, format!("{} {FORMS}", calls.join(" ")));
    (loader, cases)
}

#[test]
fn libraries_give_the_recorded_answers() {
    let (mut loader, cases) = cases();
    assert_recorded(&mut loader, &cases, RECORD);
}

#[test]
#[ignore = "needs ACL2"]
fn libraries_agree_with_live_acl2() {
    let (mut loader, cases) = cases();
    assert_agreement(&mut loader, &cases, &format!("{BOOKS}{STRUCTURES}"), RECORD);
}
