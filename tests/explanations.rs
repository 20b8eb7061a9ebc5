//! Why a conjecture fails, and how to repair it.

use crate::common::{check, pythia};
use insta::assert_snapshot;
use serde_json::{Value, json};

const LISTS: &str = "
(defun app (x y) (if (endp x) y (cons (car x) (app (cdr x) y))))
(defun rev (x) (if (endp x) nil (app (rev (cdr x)) (list (car x)))))
(defun drop (n x) (if (zp n) x (drop (- n 1) (cdr x))))
(defun sortedp (x) (or (endp (cdr x)) (and (<= (car x) (cadr x)) (sortedp (cdr x)))))
(defun insert (e x) (if (or (endp x) (<= e (car x))) (cons e x) (cons (car x) (insert e (cdr x)))))
(defun half (n) (declare (xargs :guard (and (integerp n) (evenp n)))) (floor n 2))
";

fn best(formula: &str) -> Value {
    let lines = check(&format!("{LISTS}(thm {formula})"), "--repair --format json").json();
    lines[0]["suggestions"].as_array().unwrap().first().cloned().unwrap_or_default()
}

#[test]
fn the_best_suggestion_is_the_missing_hypothesis() {
    for (formula, added) in [
        ("(equal (rev (rev x)) x)", json!(["(TRUE-LISTP X)"])),
        ("(sortedp (insert e x))", json!(["(SORTEDP X)"])),
        ("(implies (integerp n) (equal (* 2 (half n)) n))", json!(["(EVENP N)"])),
        ("(implies (natp n) (consp (drop n x)))", json!(["(< N (LEN X))"])),
        (
            "(equal (list (+ a 0) (app x nil)) (list a x))",
            json!(["(TRUE-LISTP X)", "(ACL2-NUMBERP A)"]),
        ),
    ] {
        assert_eq!(best(formula)["add_hypotheses"], added, "{formula}");
    }
}

#[test]
fn a_small_edit_of_the_conclusion_is_a_repair() {
    let loosened = best("(implies (true-listp x) (< (len (rev x)) (len x)))");
    assert_eq!(loosened["theorem"], "(IMPLIES (TRUE-LISTP X) (<= (LEN (REV X)) (LEN X)))");
    assert_eq!(loosened["add_hypotheses"], json!([]));
}

#[test]
fn restating_the_conclusion_or_pinning_a_variable_is_none() {
    assert_ne!(best("(sortedp x)")["add_hypotheses"], json!(["(SORTEDP X)"]));
    assert_eq!(best("(implies (natp n) (equal (* n 7) (* n 3)))")["add_hypotheses"], json!([]));
}

#[test]
fn no_repair_leaves_out_the_suggestions() {
    assert_eq!(check("(thm (consp x))", "--format json").json()[0].get("suggestions"), None);
}

#[test]
fn explain_ends_at_the_clause_that_drops_an_element() {
    assert_snapshot!(pythia("check acl2-samples/merge.lisp --explain --rlimit 500000"));
}

#[test]
fn completions_differences_and_what_matters() {
    let text = "(thm (implies (equal x 5) (equal (+ (car x) (/ 1 0)) (len y))))
(thm (implies (natp n) (equal (list 1 2 3 (list 4 n 5) 6 7) '(1 2 3 (4 0 5) 6 7))))";
    assert_snapshot!(check(text, ""));
}

#[test]
fn vacuity_names_a_minimal_conflict() {
    let text = "(thm (implies (and (natp n) (true-listp x) (consp y) (< n (len x)) (atom x)) (equal x y)))";
    let line = &check(text, "--format json").json()[0];
    assert_eq!(line["conflict"], json!(["(NATP N)", "(< N (LEN X))", "(ATOM X)"]));
}

#[test]
fn the_repaired_event_keeps_its_head_and_options() {
    let text = "(defthmd r (equal (append x nil) x) :hints ((\"Goal\" :induct (len x))))";
    assert_snapshot!(check(text, "--repair"));
}

#[test]
fn advice_survives_conditions_that_nothing_meets() {
    assert_eq!(check("(thm (equal (nth n (append x y)) (nth n x)))", "--repair").status, 1);
}

#[test]
fn json_holds_no_raw_control_codes() {
    let run = check("(thm (not (equal x (code-char 155))))", "--format json");
    assert!(run.status == 1 && !run.stdout.contains('\u{9b}'));
}

#[test]
fn odd_characters_are_written_so_that_they_can_be_pasted() {
    let value = r#"(list (code-char 200) (coerce (list #\a (code-char 13)) 'string) #\Newline)"#;
    let run =
        crate::common::check(&format!("(defconst *v* {value}) (thm (not (equal x *v*)))"), "");
    assert!(run.stdout.contains(&format!("x = {value}")), "{run}");
}
