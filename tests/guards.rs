//! Findings about guards and contracts.

mod common;

use common::check;
use itertools::Itertools;

const FLAGS: &str = "--guards --rlimit 50000";

/// ACL2 verifies the guards of each.
const SOUND: &str = r#"(defun s1 (x) (declare (xargs :guard t)) (non-exec (car x)))
(defun s2 (x) (declare (xargs :guard t)) (mbe :logic (car x) :exec (if (consp x) (car x) nil)))
(defun s3 (x) (declare (xargs :guard t)) (flet ((f (y) (car y))) (if (consp x) (f x) 1)))
(defun s4 (x) (declare (xargs :guard (true-listp x))) (list (ec-call (car (car x))) (member 'a x)))
(defun s5 (x) (declare (xargs :guard t)) (case x (1 2) ((a b) 3) (t (er hard? 's5 "no"))))
(defun s6 (x) (declare (type integer x) (xargs :guard (< 0 x))) (mv-let (a b) (mv x 2) (/ b a)))
(defun s7 (x) (declare (xargs :guard t)) (case-match x ((a . b) (cons b a))))
(defun s8 (x) (declare (xargs :guard (natp x))) (and (mbt (natp x)) (the (integer 0 *) x)))
"#;

/// It verifies none of these.
const FAULTY: &str = r#"(defun f1 (x) (declare (xargs :guard t)) (if x (er hard 'f1 "no") 1))
(defun f2 (x) (declare (xargs :guard (< 0 x)) (type integer x)) x)
(defun f3 (x) (declare (xargs :guard (true-listp x))) (if (endp x) 0 (+ (car x) (f3 (cdr x)))))
(defun f4 (x) (declare (type integer x)) (mbe :logic (nfix x) :exec x))
(defun f5 (x) (declare (type integer x)) (let ((y (1+ x))) (declare (type (integer 0 *) y)) y))
(defun f6 (k x) (declare (xargs :guard (alistp x))) (assoc k x))
(defun f7 (x) (declare (xargs :guard t)) (implies (consp x) (car x)))
(defun f8 (x) (declare (xargs :guard t)) (ec-call (car (cdr x))))
(defun f9 (x) (declare (xargs :guard t)) (assert$ (atom x) x))
"#;

const HOMEWORK: &str = r#"(in-package "ACL2S")
(definec f (n :nat) :nat (if (== n 1) 0 (f (- n 1))))
(definec g (x :tl) :pos (len x))
(definec h (x :all y :tl) :tl (app x y))
(definec m (x :tl) :nat (match x ((&) 1) (nil 0)))
(definec q (x :nat y :nat) :rational (let ((d (- y 2))) (/ x d)))
(definec size (x :tl) :nat (if (endp x) 0 (1+ (size (rest x)))))
(property (x :tl) (== (head x) (car x)))
(property (x :tl) (=> (consp x) (== (head x) (car x))))
(thm (equal (size x) (len x)))
(check= (q 1 2) 0)
(check= (size '(1 2)) 2)
"#;

/// The names of the functions that have a finding.
fn accused(text: &str) -> String {
    let lines = check(text, &format!("{FLAGS} --format json")).json();
    lines
        .iter()
        .filter(|it| it["finding"].is_string())
        .map(|it| it["name"].as_str().unwrap())
        .join(" ")
}

#[test]
fn verified_guards_have_no_finding() {
    assert_eq!(
        accused(&format!("{SOUND}(defun control (x) (declare (xargs :guard t)) (car x))")),
        "CONTROL"
    );
}

#[test]
fn each_kind_of_broken_guard_is_explained() {
    insta::assert_snapshot!(check(FAULTY, FLAGS));
}

#[test]
fn unguarded_functions_are_audited_only_if_all_are() {
    let text = "(defun f (x) (car x)) (defun g (x) (cdr x)) (defabbrev h (x) (car x))";
    assert_eq!(accused(text), "F G");
    assert_eq!(accused(&format!("{text} (verify-guards g)")), "G");
}

#[test]
fn contract_findings_name_the_call_and_the_missing_hypothesis() {
    let lines = check(HOMEWORK, "--rlimit 50000 --format json").json();
    insta::assert_snapshot!(lines.iter().filter(|it| it["finding"].is_string()).join("\n"));
}

#[test]
#[ignore = "needs ACL2"]
fn acl2_rejects_exactly_the_accused() {
    let text = format!("{SOUND}{FAULTY}");
    let output = common::run("acl2", &[], text.as_bytes()).stdout;
    let failures = output.lines().filter(|line| line.contains("The proof of the guard"));
    let name = |line: &str| Some(line.split_once("( DEFUN ")?.1.split(' ').next()?.to_owned());
    assert_eq!(failures.filter_map(name).unique().join(" "), accused(&text));
    assert_eq!(output.matches("** FAILED **").count(), FAULTY.lines().count());
}
