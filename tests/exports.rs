//! Exports from a running ACL2.

use std::fs;

use crate::common::{check, pythia};

/// Every later release must open this.
const RECORDED: &str = include_str!("data/exports/version-1.export");

fn verdicts(run: &crate::common::Run) -> Vec<String> {
    run.json()
        .iter()
        .map(|it| format!("{} {} {}", it["name"], it["verdict"], it["counterexamples"]))
        .collect()
}

#[test]
fn version_1_is_explained_in_the_users_words() {
    insta::assert_snapshot!(check(RECORDED, "--repair --rlimit 100000"));
}

#[test]
fn another_version_is_refused() {
    let run = check(&RECORDED.replacen("EXPORT 1", "EXPORT 3", 1), "");
    assert!(
        run.status == 2 && run.stdout.is_empty() && run.stderr.contains("has version 3"),
        "{run}"
    );
}

#[test]
fn what_precedes_damage_still_counts() {
    let second = RECORDED.find("(:CONJECTURE JOIN-NIL").unwrap();
    let whole = verdicts(&check(RECORDED, "--format json --only twice-grows"));
    for damage in [
        "(:CONJECTURE JOIN-NIL :PACK",
        "(:CONJECTURE A)",
        "(:FUNCTION F :FORMALS (1))",
        "(:FORALL Q :FORMALS (X) :BOUND (X) :MATRIX X)",
        "(:EXISTS Q :FORMALS (X) :BOUND (Y))",
        "(:CHOICE C :FORMALS 1 :BOUND (2) :MATRIX X)",
        "(:GROUP ())",
        "(:GROUP (ABSENT))",
        "(:GROUP (TWICE))",
        "(:FUNCTION F :FORMALS () :BODY '1) (:GROUP (F))",
        "(:FUNCTION F :FORMALS () :WITNESS '1) (:FUNCTION G :FORMALS ()) (:GROUP (F G))",
        "(:FUNCTION F :FORMALS ()) (:GROUP (F) :CONSTRAINTS (7))",
        "(:FUNCTION F :FORMALS ()) (:GROUP (F) :CONSTRAINTS 7)",
        "(:AXIOM A)",
        "(:OTHER 1)",
        "7",
    ] {
        let run = check(&format!("{}{damage}", &RECORDED[..second]), "--format json");
        assert!(run.status == 2 && run.stderr.contains("cannot be used from here on"), "{run}");
        assert_eq!(verdicts(&run), whole);
    }
}

#[test]
fn a_name_may_be_defined_anew() {
    let step = |n: u8| {
        format!(
            "(:function f :formals () :body '{n}) (:conjecture c{n} :package \"ACL2\" :form (equal (f) 1) :spellings ())"
        )
    };
    let lines =
        check(&format!("(:pythia-export 1) {} {}", step(1), step(2)), "--format json").json();
    assert_eq!([&lines[0]["verdict"], &lines[1]["verdict"]], ["none-in-scope", "counterexample"]);
}

#[test]
fn circular_spellings_are_unsupported() {
    let text = "(:pythia-export 1) (:conjecture c :package \"ACL2\" :form (m x) :spellings (((m x) (not (m x)))))";
    assert_eq!(check(text, "").status, 3);
}

#[test]
fn a_witness_refutes_but_covers_nothing() {
    let text = "(:pythia-export 1) (:function f :formals (x) :witness (nfix x))
        (:conjecture positive :package \"ACL2\" :form (< 0 (f x)) :spellings ())
        (:conjecture same :package \"ACL2\" :form (equal (f x) (nfix x)) :spellings ())";
    let run = check(text, "--rlimit 20000");
    assert!(run.stdout.contains("with (f x) = (nfix x), by its local witness"), "{run}");
    assert!(run.stdout.contains("SAME is unknown"), "{run}");
}

#[test]
fn a_choice_of_version_1_still_refutes() {
    let text = "(:pythia-export 1) (:function pick :formals (l) :choice (car l))
        (:conjecture c :package \"ACL2\" :form (not (pick l)) :spellings ())";
    let run = check(text, "--rlimit 20000");
    assert!(run.status == 1 && run.stdout.contains("with (pick '(0)) = 0"), "{run}");
}

/// The lines for `forms`, as conjectures after `records`.
fn after(records: &str, forms: &[&str]) -> Vec<serde_json::Value> {
    let conjecture = |it| format!("(:conjecture nil :package \"ACL2\" :form {it} :spellings ())");
    let conjectures: String = forms.iter().map(conjecture).collect();
    let text = format!("(:pythia-export 2) {records} {conjectures}");
    check(&text, "--rlimit 300000 --format json").json()
}

fn outcomes(records: &str, forms: &[&str]) -> String {
    let lines = after(records, forms);
    lines.iter().map(|it| it["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

const NATURAL: &str = "(:function f :formals (x)) (:group (f) :constraints ((f-nat (natp (f x)))))";

#[test]
fn quantifiers_and_choices_are_decided() {
    let records = "(:forall sub :formals (a b) :bound (x)
                    :matrix (implies (member-equal x a) (member-equal x b)))
                   (:choice pick :formals (l) :bound (x) :matrix (member-equal x l))";
    let forms = [
        "(implies (sub a b) (sub b a))",
        "(sub a a)",
        "(implies (consp l) (equal (pick l) (car l)))",
        "(implies (consp l) (member-equal (pick l) l))",
    ];
    assert_eq!(
        outcomes(records, &forms),
        "counterexample none-in-scope counterexample none-in-scope"
    );
}

#[test]
fn a_group_without_witnesses_is_read_by_its_constraints() {
    let forms = ["(equal (f x) (f y))", "(<= 0 (f x))"];
    assert_eq!(outcomes(NATURAL, &forms), "counterexample none-in-scope");
    assert_eq!(outcomes("(:function f :formals (x)) (:group (f))", &forms), "unknown unknown");
}

#[test]
fn a_function_without_a_value_is_shown_with_no_reading() {
    let lines = after("(:function f :formals (x)) (:group (f))", &["(and x (f x))"]);
    assert!(lines[0]["verdict"] == "counterexample" && lines[0]["interpretations"].is_null());
}

#[test]
fn assumptions_limit_the_readings() {
    let axioms = "(:axiom a :formula (equal (f '0) '1)) (:axiom b :formula (equal (f '1) '2))";
    let forms = ["(< (f 0) (f 1))", "(< (f 1) (f 2))"];
    assert_eq!(outcomes(&format!("{NATURAL} {axioms}"), &forms), "none-in-scope counterexample");
    let skipped = format!("{NATURAL} (:skipped a :formula (equal (f '0) '1))");
    assert_eq!(outcomes(&skipped, &forms), "unsupported unsupported");
}

#[test]
fn circular_quantifiers_come_to_an_end() {
    let records = "(:forall p :formals (a) :bound (x) :matrix (q (cons x a)))
                   (:exists q :formals (a) :bound (x) :matrix (if (q x) (p a) 'nil))
                   (:choice c :formals (a) :bound (x) :matrix (equal x (c a)))";
    assert_eq!(after(records, &["(p a)", "(q a)", "(c a)"]).len(), 3);
}

#[test]
fn a_loops_variable_is_not_offered_as_a_repair() {
    let text = "(:pythia-export 1)
        (:conjecture c :package \"ACL2\" :form (implies (natp n) (equal (loop$ for i from 1 to n sum i) (* n n)))
         :spellings (((loop$ for i from 1 to n sum i)
                      (sum$ '(lambda (loop$-ivar) ((lambda (i) i) loop$-ivar)) (from-to-by '1 n '1)))))";
    let run = check(text, "--repair --rlimit 100000");
    assert!(run.status == 1 && run.stdout.contains("n = 2"), "{run}");
}

#[test]
#[ignore = "needs ACL2"]
fn loops_are_checked_under_their_warrants() {
    let flags = "--acl2 --rlimit 50000 --no-repair --format json";
    let lines = pythia(&format!("check tests/data/exports/loops.lisp {flags}")).json();
    let verdicts: Vec<_> = lines.iter().map(|it| it["verdict"].as_str().unwrap()).collect();
    let refuted = "counterexample";
    assert_eq!(verdicts, [refuted, refuted, "none-in-scope", "unsupported", refuted, refuted]);
}

#[test]
#[ignore = "needs ACL2"]
fn every_character_and_shared_structure_survive() {
    let lines =
        pythia("check tests/data/exports/objects.lisp --acl2 --rlimit 5000000 --format json")
            .json();
    assert_eq!(lines.len(), 5);
    assert!(lines.iter().all(|it| it["scope"]["complete"] == true), "{lines:?}");
}

#[test]
#[ignore = "needs ACL2"]
fn acl2_still_writes_what_was_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved.export");
    let flags = "--rlimit 100000 --no-repair --format json";
    let live = pythia(&format!(
        "check tests/data/exports/source.lisp --acl2 --save-export {} {flags}",
        saved.display()
    ));
    let (live, recorded) =
        (verdicts(&live), verdicts(&check(RECORDED, "--rlimit 100000 --format json")));
    // Version 1 says nothing of the stub in the last conjecture.
    let last = recorded.len() - 1;
    assert_eq!(live[..last], recorded[..last]);
    assert!(live[last].contains("\"counterexample\""), "{live:?}");
    assert_eq!(
        verdicts(&check(&fs::read_to_string(saved).unwrap(), "--rlimit 100000 --format json")),
        live
    );
}
