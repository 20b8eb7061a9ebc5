//! Constrained functions and quantifiers: a counterexample needs a legal interpretation.

use crate::common::{check, pythia};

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
fn a_witness_refutes_and_only_a_search_of_readings_covers() {
    let text = format!(
        "{GENERIC}(thm (equal (f x) x))\n(thm (< (twice x) (g (f x))))\n(thm (natp (twice x)))"
    );
    insta::assert_snapshot!(check(&text, "--only 8 --only 9 --only 10 --rlimit 100000").stdout);
}

#[test]
fn constants_orders_and_hashes_get_models_that_can_be_pasted() {
    let run = pythia("check tests/data/open/constrained.lisp --rlimit 300000");
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn an_axiom_is_a_constraint() {
    insta::assert_snapshot!(pythia("check tests/data/open/defaxiom.lisp --rlimit 100000").stdout);
}

#[test]
fn each_kind_of_reading_refutes_what_is_false_and_nothing_that_is_true() {
    let run = |flags: &str| {
        pythia(&format!("check tests/data/open/readings.lisp --format json --no-repair {flags}"))
            .json()
    };
    // A lattice that is not distributive has five elements, which takes longer.
    let mut lines = run("--rlimit 2000000");
    lines.retain(|it| it["name"] != "FALSE-DISTRIBUTIVE");
    lines.extend(run("--rlimit 12000000 --only FALSE-DISTRIBUTIVE"));
    let named = |prefix: &'static str| {
        lines.iter().filter(move |it| it["name"].as_str().unwrap().starts_with(prefix))
    };
    assert_eq!((named("FALSE-").count(), named("TRUE-").count()), (14, 10));
    named("FALSE-").for_each(|line| assert_eq!(line["verdict"], "counterexample", "{line}"));
    named("TRUE-").for_each(|line| assert_ne!(line["verdict"], "counterexample", "{line}"));
}

#[test]
fn what_may_hide_a_constraint_leaves_only_the_witness() {
    for hidden in [
        // No function meets this equation where F is the identity.
        "(defun depth (x) (if (zp x) 0 (+ 1 (depth (f x)))))",
        "(include-book \"std/util/define\" :dir :system) (define h (x) :returns (y natp) (f x))",
        "(encapsulate (((h *) => *)) (local (defun h (x) (f x))) (defthm h-is (equal (h x) (f x))))
         (defthm h-is-0 (equal (h x) (h 1)))",
    ] {
        let text = format!(
            "(encapsulate (((f *) => *)) (local (defun f (x) (* 0 x))) {hidden}) (thm (equal (f x) 0))"
        );
        assert!(["unknown", "unsupported"].contains(&&*verdicts(&text).pop().unwrap()), "{hidden}");
    }
}

#[test]
fn an_included_book_keeps_its_constraints() {
    let folder = tempfile::tempdir().unwrap();
    let book = "(in-package \"ACL2\")
        (encapsulate (((k) => *)) (local (defun k () 1)) (local (defthm odd (oddp (k))))
          (progn (defthmd small (and (posp (k)) (< (k) 3)))))";
    std::fs::write(folder.path().join("k.lisp"), book).unwrap();
    let include = format!("(include-book {:?})", folder.path().join("k"));
    assert_eq!(
        verdicts(&format!("{include} (thm (oddp (k))) (thm (< (k) 3))")),
        ["counterexample", "none-in-scope"]
    );
}

#[test]
fn an_assumption_about_the_group_or_a_caller_rules_the_witness_out() {
    for assumption in [
        "(defaxiom a (equal (f x) x))",
        "(skip-proofs (defthm a (equal (f x) x)))",
        "(defmacro m (x) `(f ,x)) (defaxiom a (equal (m x) x))",
        "(defaxiom a (equal (g x) x)) (defaxiom b (equal (f x) (g x)))",
        "(encapsulate (((h *) => *)) (local (defun h (x) (f x))) (defthm e (equal (h x) (f x))))
         (defaxiom a (equal (h x) x))",
    ] {
        let verdicts = verdicts(&format!("{GENERIC}{assumption}(thm (equal (f x) x))"));
        assert_ne!(verdicts.last().unwrap(), "counterexample", "{assumption}");
    }
    let unrelated = format!("{GENERIC}(defaxiom a (equal (len x) (len x))) (thm (equal (f x) x))");
    assert_eq!(verdicts(&unrelated)[1], "counterexample");
}

#[test]
fn an_attachment_whose_constraints_nobody_proved_is_no_model() {
    for attachment in [
        "(defattach (f hi) (g lo))",
        "(defattach (f hi) (g lo) :skip-checks t)",
        "(defattach f hi)",
    ] {
        let text = format!(
            "{GENERIC}(defun lo (x) (- (len x))) (defun hi (x) (+ 1 (len x))) {attachment} (thm (< (f x) (g x)))"
        );
        assert_ne!(verdicts(&text).pop().unwrap(), "counterexample", "{attachment}");
    }
}

#[test]
fn stubs_are_arbitrary_and_partial_encapsulates_unsupported() {
    let stub = "(defstub p (x) t) (defstub q (* *) => *) (thm (p x)) (thm (equal (q x y) (q y x))) (thm (equal (p x) (p x)))";
    assert_eq!(verdicts(stub), ["counterexample", "counterexample", "none-in-scope"]);
    let partial = "(partial-encapsulate (((f *) => *)) () (local (defun f (x) x))) (thm (f x))";
    assert_eq!(verdicts(partial), ["unsupported"]);
}

#[test]
fn a_quantifier_is_decided_or_its_input_is_not() {
    let text = "
(defun-sk all-small (x) (forall e (implies (member e x) (< e 3))))
(defun-sk has-sum (x) (exists (a b) (and (member a x) (member b x) (equal (+ a b) 5))))
(defchoose root r (n) (and (natp r) (equal (* r r) n)))
(thm (implies (nat-listp x) (all-small x)))
(thm (implies (nat-listp x) (not (has-sum x))))
(thm (implies (natp n) (equal (root n) n)))
(thm (not (all-small x)))
(thm (implies (equal n 10000) (equal (root n) 100)))
(defun-sk square (n) (exists r (and (rationalp r) (equal (* r r) n))))
(thm (square 2))";
    assert_eq!(
        verdicts(text),
        [["counterexample"; 4].as_slice(), &["none-in-scope", "unknown"]].concat()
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
    let lines = check(text, "--format json --rlimit 100000").json();
    let is_attached = lines.iter().map(|it| it["interpretations"][0]["by"] == "its attachment");
    assert_eq!(is_attached.collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn an_axiom_is_seen_through_constants_and_computed_names() {
    for assumption in [
        "(defconst *a* '(equal (s x) 7)) (defmacro m () *a*) (defaxiom a (m))",
        "(defmacro m (x) (list (intern \"S\" \"ACL2\") x)) (skip-proofs (defthm a (equal (m x) 7)))",
    ] {
        let verdicts = verdicts(&format!("(defstub s (x) t) {assumption} (thm (equal (s x) 7))"));
        assert_ne!(verdicts.last().unwrap(), "counterexample", "{assumption}");
    }
}

#[test]
fn the_value_of_a_quantifier_stays_that_of_its_body_at_its_witness() {
    let some = "(defun-sk some-tail (l) (exists x (member x l)))";
    for theorem in [
        "(encapsulate (((c) => *)) (local (defun c () (some-tail '(1 2))))
           (defthm c-is (equal (c) (some-tail '(1 2)))))
         (thm (implies (equal (some-tail-witness '(1 2)) 2) (equal (c) '(2))))",
        "(defaxiom a (equal (some-tail-witness '(1 2)) 2)) (thm (equal (some-tail '(1 2)) '(2)))",
        "(defaxiom a (equal (some-tail '(1 2)) '(2))) (thm (equal (some-tail '(1 2)) '(2)))",
        "(defaxiom a (equal (some-tail '(1 2)) '(2))) (thm (not (equal (some-tail-witness '(1 2)) 1)))",
        "(defun-sk one (l) (exists x (and (member x l) (list x))) :strengthen t)
         (thm (equal (one '(1 2)) (one '(2 1))))",
    ] {
        let verdict = verdicts(&format!("{some} {theorem}")).pop().unwrap();
        assert_ne!(verdict, "counterexample", "{theorem}");
    }
}

#[test]
fn advice_that_holds_only_under_the_stand_ins_is_not_given() {
    let text =
        "(defun-sk e (l) (exists x (member x l))) (thm (equal (car (e '(1 2))) (car (e '(2 1)))))";
    let said = check(text, "--rlimit 300000").stdout;
    assert!(said.contains("is false") && !said.contains("no counterexample"), "{said}");
}

#[test]
fn a_constraint_may_call_a_function_that_the_witness_does_not() {
    let text = "(defstub p (x) t)
        (encapsulate (((f *) => *)) (local (defun f (x) (list x)))
          (defthm f-keeps (implies (p x) (consp (f x)))))
        (defun twice (x) (f (f x)))
        (thm (implies (p (f x)) (consp (twice x))))
        (thm (implies (p x) (consp (twice x))))";
    let lines = check(text, "--format json --rlimit 1000000").json();
    assert_eq!([&lines[1]["verdict"], &lines[2]["verdict"]], ["none-in-scope", "counterexample"]);
}
