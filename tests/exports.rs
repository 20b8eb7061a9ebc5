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
    let run = check(&RECORDED.replacen("EXPORT 1", "EXPORT 2", 1), "");
    assert!(
        run.status == 2 && run.stdout.is_empty() && run.stderr.contains("has version 2"),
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
    let recorded = verdicts(&check(RECORDED, "--rlimit 100000 --format json"));
    assert_eq!(verdicts(&live), recorded);
    assert_eq!(
        verdicts(&check(&fs::read_to_string(saved).unwrap(), "--rlimit 100000 --format json")),
        recorded
    );
}
