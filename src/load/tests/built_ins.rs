//! Built-ins that books reach, and those that Pythia lacks.

use std::fs::File;
use std::process::Command;

use super::{evaluate, outcomes, run};
use crate::lisp::{Object, Version};
use crate::load::Loader;

const HELPERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/macro-helpers.lisp");

fn following(version: Version) -> Loader {
    let mut loader = Loader::default();
    loader.release.follow(version);
    loader
}

#[test]
fn a_lacking_built_in_is_not_called_unknown() {
    let lacks = |version, text| {
        let fault = evaluate(&mut following(version), text).unwrap_err();
        fault.contains("is built into ACL2, but Pythia lacks it")
    };
    assert!(lacks(Version::V8_6, "(rewrite 1)") && lacks(Version::V8_6, "*default-state*"));
    assert!(lacks(Version::V8_6, "(access rewrite-rule nil :lhs)"));
    assert!(lacks(Version::V8_5, "(aref-t-stack 1 2)"));
    assert!(!lacks(Version::V8_6, "(aref-t-stack 1 2)") && !lacks(Version::V8_6, "(rewrote 1)"));
}

#[test]
fn a_state_has_the_layout_of_its_release() {
    let text = "(let* ((state (%state-with '(7) '((in (:header :byte \"f\" 1) 5 6)) nil))
                       (next (mv-nth 1 (read-byte$ 'in (f-put-global 'mine 3 state)))))
                  (list (len state) (state-p1 state) (state-p1 next) (peek-char$ 'in next)
                        (state-p1 (makunbound-global 'ld-level state)) (car (random$ 8 state))))";
    for (version, length) in [(Version::V8_5, 15), (Version::V8_6, 11)] {
        let value = evaluate(&mut following(version), text).unwrap();
        assert_eq!(value.to_string(), format!("({length} T T 6 NIL 7)"));
    }
}

#[test]
fn a_built_in_may_be_repeated_but_not_changed() {
    let same = "(local (defun natp (x) (declare (xargs :guard t)) (and (integerp x) (<= 0 x))))";
    assert_eq!(outcomes(&format!("{same} (thm (natp 0))")), "1 => T");
    assert!(outcomes("(defun natp (x) (posp x)) (thm (natp 0))").contains("cannot be redefined"));
}

#[test]
fn the_helpers_of_macros_give_their_values_or_refuse() {
    let mut loader = Loader::default();
    let loaded = loader.load_text("helpers", std::fs::read(HELPERS).unwrap());
    assert!(loaded.warnings.is_empty() && loaded.tests.len() > 20);
    for test in &loaded.tests {
        let term = loader.ground_term(&test.sides[0], test).unwrap();
        let other = test.sides.get(1).map(|it| loader.ground_term(it, test).unwrap());
        let expected = other.map_or(Ok(Object::T), |it| run(&loader, &it));
        assert_eq!(run(&loader, &term), expected);
    }
    let refused = outcomes("(defmacro m () (untranslate '(cons a b) nil nil)) (thm (m))");
    assert!(refused.contains("UNTRANSLATE of such a term is not supported"), "{refused}");
}

#[test]
#[ignore = "needs ACL2"]
fn acl2_gives_the_helpers_the_same_values() {
    let output = Command::new("acl2").stdin(File::open(HELPERS).unwrap()).output().unwrap();
    let output = String::from_utf8_lossy(&output.stdout);
    assert!(output.matches(":PASSED").count() > 20 && !output.contains("ACL2 Error"), "{output}");
}
