//! What Pythia does not read is unknown rather than absent, and no claim is dropped.

use crate::common::check;

/// Each conjecture's name and verdict.
fn verdicts(text: &str) -> Vec<String> {
    let lines = check(text, "--format json --rlimit 200000").json();
    let verdict = |line: &serde_json::Value| {
        Some(format!("{} {}", line["name"].as_str()?, line["verdict"].as_str()?))
    };
    lines.iter().filter_map(verdict).collect()
}

fn last(text: &str) -> String {
    verdicts(text).pop().unwrap().split_once(' ').unwrap().1.to_owned()
}

const READ_TABLE: &str = "(make-event `(defconst *c* ',(table-alist 'tb (w state))))
(thm (equal *c* '((a . 1))))";

#[test]
fn a_table_is_unknown_after_an_event_that_may_have_filled_it() {
    for before in [
        "(make-event (if (function-symbolp 'car (w state)) '(table tb 'a 1) '(value-triple nil)))",
        "(make-event (cdr (assoc 'event (getpropc 'f 'events))))",
        "(include-book \"not-there\")",
        "(ld \"not-there.lsp\")",
        "(fill-it)",
        "(if (f-get-global 'x state) (table tb 'a 1) (value nil))",
        "(table tb nil nil :guard (stringp val)) (table tb 'a 2)",
    ] {
        assert_eq!(last(&format!("{before}\n{READ_TABLE}")), "unsupported", "{before}");
    }
}

#[test]
fn a_table_is_known_if_nothing_unread_can_have_changed_it() {
    for before in [
        "(er-progn (table tb 'a 1))",
        "(er-let* ((done (table tb 'a 1))) (value done))",
        "(ld '((table tb 'a 1)))",
        "(fill-it) (table tb nil '((a . 1)) :clear)",
        "(encapsulate () (local (fill-it))) (table tb 'a 1)",
        "(make-event `(defconst *n* ,(len (w state)))) (table tb 'a 1)",
        "(table tb nil nil :guard (natp val)) (table tb 'a 1)",
    ] {
        assert_eq!(last(&format!("{before}\n{READ_TABLE}")), "none-in-scope", "{before}");
    }
}

#[test]
fn the_tables_of_acl2_are_unknown() {
    let text = "(defun foo (x) x) (defmacro bar (x) `(foo ,x)) (add-macro-alias bar foo)
(make-event `(defconst *c* ',(cdr (assoc 'bar (table-alist 'macro-aliases-table (w state))))))
(thm (equal *c* 'foo))
(thm (null *c*))";
    assert_eq!(verdicts(text), ["THM-3 unsupported", "THM-4 unsupported"]);
}

#[test]
fn an_axiom_that_may_have_been_added_leaves_no_model() {
    for axiom in [
        "(make-event (if (function-symbolp 'p (w state)) '(defaxiom a (natp (p x))) '(value-triple nil)))",
        "(assume-it p)",
        "(set-ld-skip-proofsp t state) (defthm a (natp (p x)))",
        "(ld '((defthm a (natp (p x)))) :ld-skip-proofsp t)",
        "(defun add (state) (declare (xargs :mode :program :stobjs state))
           (trans-eval '(defaxiom a (natp (p x))) 'add state t))
         (add state)",
    ] {
        let text = format!("(defstub p (x) t) {axiom} (thm (natp (p x)))");
        assert_eq!(last(&text), "unsupported", "{axiom}");
    }
    let read = "(defstub p (x) t) (er-progn (defaxiom a (natp (p x)))) (thm (natp (p x)))";
    assert_eq!(last(read), "none-in-scope");
    assert_eq!(last("(assume-it) (defstub p (x) t) (thm (natp (p x)))"), "counterexample");
}

#[test]
fn only_a_legal_reading_refutes() {
    let constrained = |witness: &str| {
        format!(
            "(encapsulate (((f *) => *)) (local (defun f (x) {witness})) (defthm n (natp (f x))))"
        )
    };
    let refused = "(defun g (x) (declare (xargs :guard t)) x) (defattach f g) (thm (natp (f x)))";
    assert_eq!(last(&format!("{}{refused}", constrained("(nfix x)"))), "none-in-scope");
    assert_eq!(last(&format!("{}(thm (natp (f x)))", constrained("x"))), "unsupported");
    assert_eq!(last("(defstub f (*) => (mv * *)) (thm (true-listp (f x)))"), "none-in-scope");
    assert_eq!(last("(defstub f (x) (mv t t)) (thm (true-listp (f x)))"), "none-in-scope");
}

#[test]
fn evaluation_takes_an_attachment_and_never_a_stand_in() {
    let run = |attachment: &str| {
        last(&format!(
            "(defstub f (x) t) (defun g (x) (declare (xargs :guard t)) (cons x x)) {attachment}
             (make-event `(defconst *c* ',(f 1))) (thm (equal *c* '(1 . 1)))"
        ))
    };
    assert_eq!(run("(defattach f g)"), "none-in-scope");
    assert_eq!(run(""), "unsupported");
    assert_eq!(run("(defattach f g) (attach-another f)"), "unsupported");
    assert_eq!(last("(defstub f (x) t) (defconst *c* (f 1)) (thm (null *c*))"), "unsupported");
}

#[test]
fn callers_see_a_redefinition_where_it_is_allowed() {
    let run = |setting: &str| {
        let text = format!(
            "(defun f (x) (cons x x)) (defun g (x) (f x)) (defconst *c* (g 1))
             (defthm before (equal (g 1) '(1 . 1)))
             {setting}
             (defun f (x) x)
             (defthm after (and (equal (g 1) 1) (equal *c* '(1 . 1))))"
        );
        verdicts(&text).into_iter().filter(|it| !it.starts_with("EVENT")).collect::<Vec<_>>()
    };
    let action = "(set-ld-redefinition-action '(:doit . :overwrite) state)";
    for setting in [action, ":redef!", "(redef!)", ":set-ld-redefinition-action (:doit . :erase)"] {
        assert_eq!(run(setting), ["BEFORE none-in-scope", "AFTER none-in-scope"], "{setting}");
    }
    assert_eq!(run("")[1], "AFTER counterexample");
    assert_eq!(run(&format!("{action} (set-ld-redefinition-action nil state)")), run(""));
    assert_eq!(run("(allow-it)")[1], "AFTER unsupported");
}

#[test]
fn a_redefinition_that_cannot_be_followed_is_declined() {
    let start = "(defun f (x) (cons x x)) (defun g (x) (f x)) (defmacro m () (list 'quote (f 1)))\n:redef!\n";
    assert_eq!(
        last(&format!("{start}(defun f (x y) (cons y x)) (thm (consp (g x)))")),
        "unsupported"
    );
    assert_eq!(last(&format!("{start}(defun f (x) x) (thm (equal (m) 1))")), "unsupported");
    assert_eq!(last(&format!("{start}(defun f (x) x)\n:u\n(thm (consp (g 1)))")), "none-in-scope");
}

#[test]
fn relations_and_corollaries_are_conjectures() {
    let text = "(defun same-len (x y) (equal (len x) (len y)))
(defequiv same-len)
(defcong same-len equal (car x) 1)
(defcong same-len same-len (cons a x) 2 :event-name grows)
(defequiv lexorder)
(defrefinement same-len iff)
(er-progn (defthm a (equal (len (cons a x)) (+ 1 (len x)))
  :rule-classes (:rewrite (:linear :corollary (< (len (cons a x)) (len x))))))
(defrule b (natp (len x)) :rule-classes ((:linear :corollary (< 0 (len x)))))
(defcong same-len equal (car x) 2)";
    let expected = [
        "SAME-LEN-IS-AN-EQUIVALENCE none-in-scope",
        "SAME-LEN-IMPLIES-EQUAL-CAR-1 counterexample",
        "GROWS none-in-scope",
        "LEXORDER-IS-AN-EQUIVALENCE counterexample",
        "SAME-LEN-REFINES-IFF counterexample",
        "A none-in-scope",
        "A-COROLLARY counterexample",
        "B none-in-scope",
        "B-COROLLARY counterexample",
        "EVENT-10 unsupported",
    ];
    assert_eq!(verdicts(text), expected);
}

#[test]
fn assertions_are_tests() {
    insta::assert_snapshot!(check(
        "(assert-event (member 1 '(1 2)))
(assert-event (equal (len '(1 2)) 3))
(assert! (consp nil))
(assert-equal (+ 1 1) 2)
(value-triple (< 2 1) :check t)
(value-triple (< 2 1))
(assert-event (function-symbolp 'car (w state)))",
        ""
    ));
}

#[test]
fn an_event_that_may_state_a_claim_is_reported() {
    insta::assert_snapshot!(check(
        "(deftm bad (equal x 1))
(make-event (if (function-symbolp 'f (w state)) '(thm nil) '(thm t)))
(prove-all f g)",
        ""
    ));
    for misspelt in ["(thn (equal x 1))", "(proptery (x :nat) (< x 1))", "(chek (== 1 2))"] {
        let run = check(&format!("(in-package \"ACL2S\")\n{misspelt}\n(check= 1 1)"), "");
        assert_eq!(run.status, 3, "{misspelt}");
    }
}

#[test]
fn an_event_that_can_state_none_is_not() {
    for harmless in [
        "(make-event `(defconst *n* ,(len (w state))))",
        "(defnu f (x) x)",
        "(len '(defthm a b))",
        "(assign x 1)",
        "(fms \"hello\" nil *standard-co* state nil)",
    ] {
        assert_eq!(check(&format!("{harmless} (thm (equal x x))"), "").status, 0, "{harmless}");
    }
}

#[test]
fn a_test_of_a_stub_for_raw_lisp_is_not_said_to_fail() {
    let text = "(defun fast-p (x) (er hard? 'fast-p \"not installed: ~x0\" x))
        (defun plain-p (x) (consp x))
        (defttag :fast)
        (progn! (set-raw-mode t) (defun fast-p (x) (consp x)))
        (assert-event (fast-p '(1)))
        (assert-event (plain-p '(1)))";
    let records = check(text, "--format json").records();
    let tests = records.iter().filter(|it| it["record"] == "test");
    let statuses: Vec<_> = tests.map(|it| it["status"].as_u64()).collect();
    assert_eq!(statuses, [Some(3), Some(0)]);
}
