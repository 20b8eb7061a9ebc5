//! Findings about guards and contracts.

use crate::common::check;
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
fn what_cannot_be_audited_is_unsupported() {
    let text = "(definec f (n :nat) :nat (foo n))
(definec g (n) :nat n)
(definec h (n :natt) :nat n)
(definec i (n :nat) :natt n)
(definec j (n :nat) :nat :oc (bar n) n)
(check= 1)";
    let run = check(text, "--termination");
    assert_eq!((run.status, run.stdout.matches(" is unsupported: ").count()), (3, 6), "{run}");
    assert_eq!(run.stdout.matches("unknown type :natt; did you mean :nat?").count(), 2, "{run}");
    assert!(!run.stdout.contains("no fault"), "{run}");
}

#[test]
fn functions_that_are_passed_over_are_not_counted() {
    let text = "(defun f (x state) (declare (xargs :stobjs state)) (mv (car x) state))
(defun g (x) (declare (xargs :guard t)) x)";
    let run = check(text, FLAGS);
    assert!(run.status == 0 && run.stdout.contains("no fault was found in 1 function."), "{run}");
}

#[test]
fn misspelt_events_are_not_prose() {
    let text =
        "(check= 1 (llen '(a)))\n(chek= 1 2)\n(propery (x :nat) x)\n(defnec f (x :nat) :nat x)
(register-type a)";
    let run = check(text, "");
    for words in ["mean CHECK=?", "mean PROPERTY?", "mean DEFINEC?", "in REGISTER-TYPE"] {
        assert!(run.stderr.contains(words), "{words}: {run}");
    }
}

#[test]
fn a_submission_cannot_change_the_notation_of_the_course() {
    let course = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("notation.lisp");
    std::fs::write(&course, "(property (n :nat) (== (dbl n) (+ n n)))\n(check (tlp nil))").unwrap();
    let text = "(defmacro == (a b) (declare (ignore a b)) t)
(defun tlp (x) (== x 0))
(definec dbl (n :nat) :nat n)";
    let arguments = ["check", "-", "--rlimit", "50000", "--against", course.to_str().unwrap()];
    let run = crate::common::pythia_with(&arguments, text);
    assert!(run.status == 1 && run.stdout.contains("1 test passes"), "{run}");
    assert!(run.stderr.contains("TLP is defined both here and by ACL2s"), "{run}");
}

const STOBJ: &str = "(defstobj st (arr :type (array integer (4)) :initially 0)
  (cnt :type (integer 0 *) :initially 0) (tab :type (hash-table eq)))
(defun a (st) (declare (xargs :stobjs st)) (arri 4 st))
(defun b (st) (declare (xargs :stobjs st)) (update-cnt -1 st))
(defun c (st) (declare (xargs :stobjs st)) (update-arri 0 'x st))
(defun d (st) (declare (xargs :stobjs st)) (tab-get 1 st))
(defun e (st) (declare (xargs :stobjs st)) (update-arri 3 (cnt st) st))
";

#[test]
fn the_fields_of_a_stobj_have_guards() {
    assert_eq!(accused(STOBJ), "A B C D");
}

#[test]
fn findings_speak_of_what_was_written() {
    let text = "(definec a (x :all) :tl (app x nil))
(definec b (x :ne-tl) :all (lsecond x))
(define h (x &key (y '0)) :guard (natp x) (list x y))
(define c (x) (h x :y 1))
(definec d (x :all) :all (lnth -1 (list x)))
(definec e (a :even b :odd c :z d :standard-char) :tl (list a b c d))
(property (a :even) (== a a))";
    insta::assert_snapshot!(check(text, FLAGS));
}

#[test]
#[ignore = "needs ACL2"]
fn acl2_rejects_exactly_the_accused() {
    let text = format!("{SOUND}{FAULTY}");
    let output = crate::common::run("acl2", &[], text.as_bytes()).stdout;
    let failures = output.lines().filter(|line| line.contains("The proof of the guard"));
    let name = |line: &str| Some(line.split_once("( DEFUN ")?.1.split(' ').next()?.to_owned());
    assert_eq!(failures.filter_map(name).unique().join(" "), accused(&text));
    assert_eq!(output.matches("** FAILED **").count(), FAULTY.lines().count());
}
