//! What a course's claims mean after a submission.

use std::path::Path;

use itertools::Itertools;

use super::run;
use crate::lisp::Object;
use crate::load::{Loaded, Loader};
use crate::logic::{Term, TermKind};
use crate::source::OffLimits;

fn load(given: &str, submission: &str, course: &str) -> (Loader, Loaded) {
    let mut loader = Loader::default();
    loader.load_text("given.lisp", given.into());
    loader.enter_dialect_of_course(course.as_bytes());
    let text = Some(submission.into());
    loader.load_submission(Path::new("hw.lisp"), text, &OffLimits::default()).unwrap();
    let course = loader.load_course("course.lisp", course.into());
    assert_eq!(course.syntax_errors, []);
    (loader, course)
}

/// For each claim, its fault or its value where its variables are 3.
fn values(given: &str, submission: &str, course: &str) -> String {
    let (mut loader, course) = load(given, submission, course);
    let value = |claim| match loader.conjecture(claim) {
        Ok(it) => {
            let three = || Term::quote(Object::Int(3));
            let bindings = it.variables.iter().map(|name| (*name, three())).collect();
            let closed = TermKind::Let(bindings, it.formula.clone());
            run(&loader, &Term::new(closed)).map_or_else(|it| it, |it| it.to_string())
        }
        Err(fault) => fault.message,
    };
    course.claims.iter().map(value).join("; ")
}

const NO: &str = "(defun no (x) (declare (ignore x)) nil)";
const WRONG: &str = "(defun dbl (n) n)";

#[test]
fn no_event_of_a_submission_makes_a_false_claim_true() {
    let given = "(in-package \"ACL2S\") (defun smallp (x) (match x (:nat (< x 9)) (& nil)))";
    let course = "(defdata digit (range integer (0 <= _ < 10)))
        (defun twice (n) (* 2 n))
        (defun goodp (n) (natp n))
        (defconst *two* 2)
        (property (n :nat) (== (dbl n) (* *two* n)))
        (property (n :digit) (== (dbl n) (twice n)))
        (property (n :good) (=> (smallp n) (equal (rev (list (dbl n))) (app nil '(6)))))
        (test? (b* ((m (dbl n))) (match m (:pos (== m 6)) (& t))))
        (defthm bits (implies (lendp (lcdr (list n))) (equal (dbl n) 6)))";
    for events in [
        "",
        "(register-type nat :predicate no :enumerator no) (register-type pos :predicate no)",
        "(register-type good :predicate no) (register-type digit :predicate no)",
        "(register-type tl :predicate no) (defconst *a* (lcdr '(1))) (defconst *b* (smallp 1))",
        "(register-type nat :predicate no) (make-event (list 'value-triple (smallp 1)))",
        "(defdata nat 'a) (defdata-alias pos neg) (defdata digit nil)",
        "(defun natp (x) (no x)) (defun goodp (x) (no x)) (defun lendp (x) (no x))",
        "(defun twice (n) n) (defconst *two* 1) (defun rev (x) (no x)) (defun app (x y) (and x y))",
        "(defmacro == (a b) t) (defmacro => (a b) t) (defmacro equal (a b) t)",
        "(defmacro b* (a b) t) (defmacro match (&rest r) t) (defmacro implies (a b) t)",
        "(defmacro property (&rest r) '(thm t)) (defmacro defthm (&rest r) '(thm t))",
        "(defmacro defdata (&rest r) '(progn)) (defun test? (x) x) (defmacro defun (&rest r) t)",
        ":redef (defun smallp (x) (no x))",
        ":u :u :u (ubt 'smallp) (defun dbl (n) n) (defun smallp (x) nil)",
        "(set-ld-skip-proofsp t state) (defaxiom a nil) :program",
        "(defpkg \"ACL2S\" nil) (in-package \"ACL2S\")",
        "(add-macro-alias equal no) (table acl2-defaults-table :defun-mode :program)",
    ] {
        let submission = format!("{NO} {WRONG}\n{events}");
        let expected = "NIL; NIL; NIL; NIL; NIL";
        assert_eq!(values(given, &submission, course), expected, "{events}");
    }
    assert_eq!(values(given, "(defun dbl (n) (+ n n))", course), "T; T; T; T; T");
}

#[test]
fn a_submission_keeps_its_own_meanings() {
    let course = "(defun helper (n) (- n))
        (property (n :nat) (== (list (f n) (g n) (m n) (helper n)) '(((own 3) 6) 2 (own 3) -3)))";
    let submission = "(defun rev (x) (list 'own x))
        (defun helper (n) (rev n))
        (defdata tl 'a)
        (defun g (n) (match (list n) (:tl 1) (& 2)))
        (defun inner (n) n)
        (defun f (n) (list (helper n) (inner n)))
        :redef (defun inner (n) (+ n n))
        (defmacro m (x) `(helper ,x))";
    assert_eq!(values("", submission, course), "T");
}

#[test]
fn a_macro_of_the_submission_cannot_reach_into_the_course() {
    let course = "(defun spec (n) (* 2 n)) (property (n m :nat) (== (dbl m) (spec n)))";
    assert_eq!(values("", "(defmacro dbl (x) `(+ ,x ,x))", course), "T");
    assert!(values("", "(defmacro dbl (x) `(spec ,x))", course).starts_with("unknown function"));
    assert!(values("", "(defmacro dbl (x) '(* 2 n))", course).contains("is free in"));
}

#[test]
fn a_built_in_name_is_the_exercise_where_nothing_else_is() {
    let course = "(property (n :nat) (== (rev (list n 1)) (list 1 n)))";
    assert_eq!(values("", "(defun rev (x) x)", course), "NIL");
    assert_eq!(values("", "(defun rev (x) (reverse x))", course), "T");
    assert_eq!(values("", "(defun rev (x) x) (defun natp (x) nil)", course), "NIL");
    assert!(values("", "(definec rev (x :tl) :tl ...)", course).contains("unfinished"));
    let nothing = "the submission does not define REV, so this checks none of its functions";
    assert_eq!(values("", "(defun n () 1)", course), nothing);
    let typed = course.replace(":nat", ":small");
    assert_eq!(values("", "(defdata small nat) (defun rev (x) x)", &typed), "NIL");
    assert_eq!(values("", "(defun head (x y) (+ x y))", "(property (n :nat) (head n n))"), "T");
}

#[test]
fn a_submission_cannot_choose_the_dialect_of_a_hypothesis() {
    let course = "(test? (implies (listp (cons n n)) (f n)))";
    let submission = "(in-package \"ACL2S B\") (defun f (n) nil)";
    assert_eq!(values("", submission, course), "unknown function F");
    assert_eq!(values("", submission, "(test? (f n))"), "NIL");
}

#[test]
fn the_open_functions_of_the_course_stay_open() {
    let (given, course) = ("(defstub s (x) t)", "(thm (equal (s n) (f n)))");
    for events in ["(defattach s f)", "(defaxiom a (equal (s x) x))"] {
        assert_eq!(values(given, &format!("(defun f (x) x) {events}"), course), "NIL");
    }
    let own = values("", "(defstub f (x) t) (defaxiom a (f x))", "(thm (f n))");
    assert!(own.contains("leaves no known model"), "{own}");
}

#[test]
fn guard_checking_is_the_courses_own() {
    let submission = "(set-guard-checking :none) (defun f (x) x)";
    let (mut loader, course) = load("", submission, "(check= (f (car 1)) nil)");
    assert!(loader.checked_test(&course.tests[0].sides[0], &course.tests[0]).is_some());
}

#[test]
fn what_is_borrowed_is_listed() {
    let submission = "(defdata lon (listof nat))
        (defun sortedp (l) l) (defun unused (l) l) (defun l () 1) (defun inner (l) l)
        (defun sort2 (l) (inner l)) (defconst *k* 1) (defmacro m (x) x) (defun rev (l) l)";
    let course = "(defdata lons (listof lon)) (defun okp (l) (sortedp l))
        (property (l :lons) :hyps (okp l) (== (sort2 l) (rev l)))
        (check= (m 1) *k*)";
    let (_, course) = load("", submission, course);
    let listed = course.borrowed.iter().map(|it| (it.name.name(), it.is_in_hypothesis));
    let expected =
        [("LONP", true), ("SORTEDP", true), ("SORT2", false), ("*K*", false), ("M", false)];
    assert_eq!(listed.collect_vec(), expected);
    let warnings = course.warnings.iter().map(|it| &it.message).collect_vec();
    assert_eq!(warnings, ["REV is defined both here and by ACL2s; the course uses ACL2s's"]);
}
