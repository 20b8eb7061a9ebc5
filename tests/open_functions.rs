//! Constrained functions and quantifiers: a counterexample needs a legal interpretation.

use crate::common::check;

const GENERIC: &str = "
(encapsulate (((f *) => *) ((g *) => *))
  (local (defun helper (x) (nfix x)))
  (local (defun f (x) (helper x)))
  (local (defun g (x) (+ 1 (f x))))
  (defthm f-below-g (< (f x) (g x)))
  (defun twice (x) (f (f x))))
";

fn verdicts(text: &str) -> Vec<String> {
    let lines = check(text, "--format json --rlimit 100000").json();
    lines.iter().map(|line| line["verdict"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_witness_refutes_but_never_covers() {
    let text = format!("{GENERIC}(thm (equal (f x) x))\n(thm (natp (twice x)))");
    assert_eq!(verdicts(&text), ["none-in-scope", "counterexample", "unknown"]);
    insta::assert_snapshot!(
        check(&text, "--only 8 --only 9 --scope 1")
            .stdout
            .lines()
            .filter(|line| !line.contains("inputs tested"))
            .collect::<Vec<_>>()
            .join("\n")
    );
}

#[test]
fn an_assumption_about_the_group_or_a_caller_rules_the_witness_out() {
    for assumption in [
        "(defaxiom a (equal (f x) x))",
        "(defaxiom a (integerp (g x)))",
        "(skip-proofs (defthm a (equal (twice x) x)))",
        "(defmacro m (x) `(twice ,x)) (defaxiom a (equal (m x) x))",
        "(encapsulate (((h *) => *)) (local (defun h (x) (f x))) (defthm e (equal (h x) (f x))))
         (defaxiom a (equal (h x) x))",
    ] {
        let verdicts = verdicts(&format!("{GENERIC}{assumption}(thm (equal (f x) x))"));
        assert_eq!(verdicts.last().unwrap(), "unsupported", "{assumption}");
    }
    let unrelated = format!("{GENERIC}(defaxiom a (equal (len x) (len x))) (thm (equal (f x) x))");
    assert_eq!(verdicts(&unrelated)[1], "counterexample");
}

#[test]
fn an_attachment_whose_constraints_nobody_proved_is_no_model() {
    let last = |attachment: &str| {
        let text = format!(
            "{GENERIC}(defun lo (x) (- (len x))) (defun hi (x) (+ 1 (len x))) {attachment} (thm (natp (f x)))"
        );
        verdicts(&text).pop().unwrap()
    };
    assert_eq!(last("(defattach (f lo) (g hi))"), "unknown");
    assert_eq!(last("(defattach (f lo) (g hi) :skip-checks t)"), "unknown");
    assert_eq!(last("(defattach f lo)"), "unknown");
}

#[test]
fn stubs_are_arbitrary_and_partial_encapsulates_unsupported() {
    let stub = "(defstub p (x) t) (defstub q (* *) => *) (thm (p x)) (thm (equal (q x y) (q y x))) (thm (equal (p x) (p x)))";
    assert_eq!(verdicts(stub), ["counterexample", "counterexample", "unknown"]);
    let partial = "(partial-encapsulate (((f *) => *)) () (local (defun f (x) x))) (thm (f x))";
    assert_eq!(verdicts(partial), ["unsupported"]);
}

#[test]
fn a_quantifier_has_a_value_only_at_an_exhibited_witness() {
    let text = "
(defun-sk all-small (x) (forall e (implies (member e x) (< e 3))))
(defun-sk has-sum (x) (exists (a b) (and (member a x) (member b x) (equal (+ a b) 5))))
(defchoose root r (n) (and (natp r) (equal (* r r) n)))
(thm (implies (nat-listp x) (all-small x)))
(thm (implies (nat-listp x) (not (has-sum x))))
(thm (implies (natp n) (equal (root n) n)))
(thm (not (all-small x)))
(thm (implies (equal n 10000) (equal (root n) 100)))";
    assert_eq!(
        verdicts(text),
        ["counterexample", "counterexample", "counterexample", "unknown", "unknown"]
    );
}

#[test]
fn acl2r_events_are_unsupported() {
    let text = "(defun-std f (x) x) (thm (f x)) (defthm-std a (consp x)) #+non-standard-analysis (thm nil)";
    assert_eq!(verdicts(text), ["unsupported"; 2]);
}

#[test]
fn a_defattach_counts_whole_and_only_after_it() {
    let text = "
(defstub f () t) (defstub g () t)
(defun one () 1) (defun two () 2)
(thm (null (f)))
(defattach (f one) (g one))
(thm (null (f)))
(defattach g two)
(thm (null (f)))";
    assert_eq!(verdicts(text), ["unknown", "counterexample", "unknown"]);
}

#[test]
fn an_axiom_is_seen_through_constants_and_computed_names() {
    for assumption in [
        "(defconst *a* '(equal (s x) 7)) (defmacro m () *a*) (defaxiom a (m))",
        "(defmacro m (x) (list (intern \"S\" \"ACL2\") x)) (skip-proofs (defthm a (equal (m x) 7)))",
    ] {
        let verdicts = verdicts(&format!("(defstub s (x) t) {assumption} (thm (equal (s x) 7))"));
        assert_eq!(verdicts.last().unwrap(), "unsupported", "{assumption}");
    }
}
