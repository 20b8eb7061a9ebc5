//! Events that are sound: scopes, macros, packages, and inputs of great size.

use itertools::Itertools;

use super::outcomes;
use crate::load::testing::conjecture;

fn values(text: &str) -> String {
    outcomes(text).lines().map(|line| line.split_once(" => ").map_or(line, |it| it.1)).join("; ")
}

#[test]
fn a_local_definition_ends_with_its_scope() {
    let text = "(encapsulate () (local (defun f () 1)) (thm (f)))
                (progn (local (defun f () 2)))
                (thm (f))
                (encapsulate () (local (defun g () 3)) (defun g () 3))
                (thm (g))
                (encapsulate () (local (encapsulate () (defun h () 4))) (thm (h)))
                (defun h () 5)
                (thm (h))";
    assert_eq!(values(text), "1; 2; 3; 4; 5");
}

#[test]
fn macros_take_every_kind_of_parameter() {
    let text =
        "(defmacro m (&whole w a &optional (b '2 b-p) &rest r &key (c '3) ((:dd d) 'nil d-p))
                  (kwote (list (len w) a b b-p r c d d-p)))
                (thm (m 1))
                (thm (m 1 5 :dd 6))";
    assert_eq!(values(text), "(2 1 2 NIL NIL 3 NIL NIL); (5 1 5 T (:DD 6) 3 6 T)");
}

#[test]
fn macros_make_events_with_the_help_of_programs() {
    let text = "(program)
                (defun getter (name) (packn (list 'get- name)))
                (logic)
                (defmacro field (name n) `(progn (defun ,(getter name) (x) (nth ,n x))
                                                 (thm (,(getter name) '(a b)))))
                (with-output :off :all (field top 1))
                (must-fail (thm nil))
                (in-theory (disable get-top))";
    assert_eq!(values(text), "B");
}

#[test]
fn packages_and_constants_change_how_the_rest_is_read() {
    let text = r#"(defconst *imports* (union-eq *acl2-exports*
                                                *common-lisp-symbols-from-main-lisp-package*))
                  (defpkg "M" (set-difference-eq *imports* '(len)))
                  (in-package "M")
                  (defconst *two* (+ 1 1))
                  (mutual-recursion (defun len (x) (if (atom x) 'end (other (cdr x))))
                                    (defun other (x) (len x)))
                  (thm (list (len '(1)) (acl2::len '(1)) '#.*two*))"#;
    assert_eq!(values(text), "(M::END 1 2)");
}

#[test]
fn terms_keep_the_words_of_the_user() {
    let it = conjecture(
        "(defmacro same (a b) `(equal ,a ,b))
         (thm (implies (and (natp x) (<= x 3)) (same (1+ x) (cadr y))))",
    );
    let parts = it.hypotheses.iter().chain([&it.conclusion]).chain(it.conclusion.children());
    let written = parts.map(|part| part.source().filter(|form| form.place().is_some()).unwrap());
    assert_eq!(
        written.format("; ").to_string(),
        "(NATP X); (<= X 3); (SAME (1+ X) (CADR Y)); (1+ X); (CADR Y)"
    );
}

#[test]
fn long_chains_and_deep_forms_load() {
    let link = |n| format!("(defconst *c{n}* (1+ *c{0}*)) (defun f{n} () (1+ (f{0})))", n - 1);
    let chain = (1..=5_000).map(link).join("\n");
    let nested = format!("{}0{}", "(1+ ".repeat(9_000), ")".repeat(9_000));
    let text =
        format!("(defconst *c0* 0) (defun f0 () 0) {chain} (thm (list *c5000* (f5000) {nested}))");
    assert_eq!(values(&text), "(5000 5000 9000)");
}
