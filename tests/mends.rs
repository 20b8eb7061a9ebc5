//! Where the mistake is, and what mends it.

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::common::site::Site;
use crate::common::{Run, check, pythia};

const ISORT: &str = include_str!("../acl2-samples/isort.lisp");

fn first(text: &str) -> Value {
    check(text, "--repair --format json").json().remove(0)
}

fn in_site(site: &Site, program: &str, arguments: &str) -> Run {
    let program = if program == "pythia" { env!("CARGO_BIN_EXE_pythia") } else { program };
    site.finish(site.command(program).args(arguments.split(' ')).spawn().unwrap())
}

#[test]
fn a_fault_in_a_definition_gets_a_mend_and_no_hypothesis() {
    let line = first(ISORT);
    assert_eq!((&line["blame"], &line["suggestions"]), (&json!("definition"), &json!([])));
    let (suspect, edit) = (&line["suspects"][0], &line["edits"][0]);
    assert_eq!((&suspect["function"], &suspect["line"]), (&json!("INSERT"), &json!(7)));
    assert_eq!((&edit["old"], &edit["new"]), (&json!("(CDR X)"), &json!("X")));
    let repaired = include_str!("../acl2-samples/isort-repaired.lisp");
    assert!(repaired.contains(edit["definition"].as_str().unwrap()), "{edit}");
}

#[test]
fn junk_inputs_blame_the_statement() {
    let line = first(include_str!("../acl2-samples/rev-rev.lisp"));
    assert_eq!(line["blame"], "statement");
    assert_eq!((line.get("suspects"), line.get("edits")), (None, None));
}

#[test]
fn two_plausible_readings_are_both_shown() {
    let line = first(include_str!("../acl2-samples/merge.lisp"));
    assert_eq!(line["blame"], "unclear");
    assert_eq!(line["edits"][0]["line"], 17);
    assert_eq!(line["suggestions"][0]["add_hypotheses"], json!(["(NOT (INTERSECTP-EQUAL X Y))"]));
}

#[test]
fn a_missing_case_is_added_in_the_authors_layout() {
    assert_snapshot!(pythia(
        "check benches/diagnosis/escapes.lisp --only read-undoes-quote --rlimit 500000"
    ));
}

#[test]
fn a_failing_test_is_traced_to_its_function() {
    let text = "(definec total (l :nat-list) :nat
  (if (endp l) 1 (+ (car l) (total (cdr l)))))
(check= (total '(1 2)) 3)
(check= (total nil) 0)";
    let line = first(text);
    assert_eq!((&line["finding"], &line["blame"]), (&json!("check"), &json!("definition")));
    assert_eq!((&line["edits"][0]["old"], &line["edits"][0]["new"]), (&json!("1"), &json!("0")));
}

#[test]
fn no_edit_breaks_another_claim() {
    let text = "(defun double (n) (* 2 n))
(defthm doubles (implies (natp n) (equal (double n) (+ n n))))
(defthm triples (implies (natp n) (equal (double n) (+ n n n))))";
    let line = &check(text, "--repair --format json --only triples").json()[0];
    assert!(line["edits"].as_array().is_none_or(Vec::is_empty), "{line}");
}

#[test]
fn the_patch_applies_to_files_as_they_are_saved() {
    let site = Site::new();
    let book = ISORT.split("(defthm").next().unwrap().replace("(cons e (cdr", "(cons e #|é|# (cdr");
    let book = book.replace('\n', "\r\n");
    site.write("lib/sort.lisp", book.trim_end());
    site.write("top.lisp", "(include-book \"lib/sort\")\n(thm (equal (len (isort x)) (len x)))\n");
    let patch = in_site(&site, "pythia", "check top.lisp --fix --rlimit 500000");
    assert_eq!(patch.status, 1, "{patch}");
    assert_eq!(fs::read_to_string(site.path("lib/sort.lisp")).unwrap(), book.trim_end());
    site.write("mend.patch", &patch.stdout);
    let applied = in_site(&site, "git", "apply mend.patch");
    assert_eq!(applied.status, 0, "{applied}");
    let mended = book.trim_end().replace("#|é|# (cdr x)", "#|é|# x");
    assert_eq!(fs::read_to_string(site.path("lib/sort.lisp")).unwrap(), mended);
}

/// The file with the first repair of `name` pasted after it.
fn pasted(file: &str, name: &str) -> (Value, Run) {
    let text =
        fs::read_to_string(format!("{}/tests/data/advice/{file}", env!("CARGO_MANIFEST_DIR")));
    let text = text.unwrap();
    let line = &check(&text, &format!("--repair --format json --only {name}")).json()[0];
    let best = &line["suggestions"][0];
    let event = format!("(property pasted () {})", best["theorem"].as_str().unwrap());
    (best["add_hypotheses"].clone(), check(&format!("{text}\n{event}"), "--only pasted"))
}

#[test]
fn a_repair_keeps_the_contracts() {
    let (added, run) = pasted("repair-breaks-contract.lisp", "self-quotient");
    assert_eq!(added, json!(["(!= (VALUE-OF P E) 0)", "(!= (VALUE-OF P E) 'BAD)"]));
    assert_eq!(run.status, 0, "{run}");
}

#[test]
fn a_repair_may_speak_of_what_a_function_returns() {
    let (added, run) = pasted("repair-still-false.lisp", "cancels");
    assert_eq!(added, json!(["(!= (PRICE B P) 'VOID)"]));
    assert_eq!(run.status, 0, "{run}");
}

#[test]
fn slips_of_each_kind_are_mended_as_the_suite_mends_them() {
    let suite = format!("{}/benches/diagnosis", env!("CARGO_MANIFEST_DIR"));
    for name in ["binary-search", "calendar", "euclid", "mirror", "polynomials", "queue"] {
        let read = |folder| fs::read_to_string(format!("{suite}/{folder}/{name}.lisp")).unwrap();
        let lines = check(&read("."), "--repair --format json --rlimit 200000").json();
        let line = lines.iter().find(|it| it["verdict"] == "counterexample").unwrap();
        assert_eq!(line["blame"], "definition", "{name}");
        let definition = line["edits"][0]["definition"].as_str().unwrap();
        assert!(read("fixed").contains(definition), "{name}: {definition}");
    }
}

fn edits(line: &Value) -> Vec<&str> {
    let edits = line["edits"].as_array().into_iter().flatten();
    edits.filter_map(|it| it["new"].as_str()).collect()
}

#[test]
fn no_edit_breaks_a_signature_or_uses_an_ignored_variable() {
    let stobj = "(defstobj st (ra :type integer :initially 0) (rb :type integer :initially 0))";
    let copy =
        "(defun copy (st) (declare (xargs :stobjs st)) (let ((st (update-ra (ra st) st))) st))
        (thm (implies (stp st) (equal (ra (copy st)) (rb st))))";
    let twice = "(defun tick (st) (declare (xargs :stobjs st)) (update-ra (+ 1 (ra st)) st))
        (defun twice (st) (declare (xargs :stobjs st)) (tick st))
        (thm (implies (stp st) (equal (ra (twice st)) (+ 2 (ra st)))))";
    let tally = "(defun tally (x)
          (if (endp x) (mv 0 0) (mv-let (s c) (tally (cdr x)) (mv (+ c (car x)) (+ 1 s)))))
        (thm (equal (mv-nth 1 (tally x)) (len x)))";
    let add = "(defun add (a b c) (declare (ignore c)) (+ a b b))
        (thm (implies (and (natp a) (natp b) (natp c)) (equal (add a b c) (+ a b c))))";
    for (text, banned) in [(copy, "(REVERSE"), (twice, "(TICK"), (tally, "(REVERSE"), (add, "C")] {
        let line = first(&format!("{stobj} {text}"));
        assert_eq!(line["verdict"], "counterexample");
        assert!(!edits(&line).iter().any(|it| it.starts_with(banned)), "{line}");
    }
}

#[test]
fn no_hypothesis_presumes_how_large_a_side_of_the_equation_is() {
    let line = first(
        "(defconst *mask* #xff0) (defun low (x) (logand x *mask*))
         (thm (implies (natp x) (equal (low x) (mod x 4096))))",
    );
    assert_ne!(line["blame"], "statement", "{line}");
    assert!(!line["suggestions"].to_string().contains("(<= X (LOW X))"), "{line}");
}

const FTY: &str = r#"(include-book "centaur/fty/top" :dir :system)
    (include-book "std/basic/defs" :dir :system)"#;

#[test]
#[ignore = "needs ACL2"]
fn a_wrong_field_is_mended_with_another_of_its_record() {
    let deposit = "(fty::defprod acct ((bal natp) (lim natp)))
        (define deposit ((a acct-p) (n natp)) (b* (((acct a) a)) (change-acct a :bal (+ a.lim n))))
        (thm (implies (and (acct-p a) (natp n)) (equal (acct->bal (deposit a n)) (+ n (acct->bal a)))))";
    assert_eq!(edits(&first(&format!("{FTY} {deposit}"))), ["A.BAL"]);
    let mirror = "(fty::deftagsum ex (:num ((v integerp))) (:add ((l ex) (r ex))))
        (define worth ((x ex-p)) :measure (ex-count x) :verify-guards nil
          (ex-case x :num x.v :add (+ (worth x.l) (worth x.r))))
        (define mirror ((x ex-p)) :measure (ex-count x) :verify-guards nil
          (ex-case x :num (ex-fix x) :add (ex-add (mirror x.r) (mirror x.r))))
        (thm (equal (worth (mirror x)) (worth x)))";
    assert_eq!(edits(&first(&format!("{FTY} {mirror}")))[0], "X.L");
}

#[test]
#[ignore = "needs ACL2"]
fn what_holds_of_a_declared_type_is_not_said_to_fail_on_every_input() {
    let text = "(fty::defprod cfg ((width natp) (name stringp) (tag symbolp) (on booleanp)))
        (thm (equal (cfg-fix c) c))";
    let run = check(&format!("{FTY} {text}"), "--repair");
    assert!(
        run.stdout.contains("assume (cfg-p c)") && !run.stdout.contains("every input"),
        "{run}"
    );
}
