//! `pythia alloy`. The Alloy Analyzer agrees with every `expect` in `tests/data/alloy`.

use std::fs;
use std::path::Path;

use crate::common::{Run, pythia, pythia_with};

/// Runs a model given as text.
fn alloy(model: &str, flags: &str) -> Run {
    let arguments = ["alloy", "-"].into_iter().chain(flags.split_whitespace());
    pythia_with(&arguments.collect::<Vec<_>>(), model)
}

fn every_command_is_as_expected(folder: &str) {
    let mut commands = 0;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "als") {
            let run = pythia_with(&["alloy", path.to_str().unwrap(), "--format", "json"], "");
            assert_eq!(run.status, 0, "{path:?}: {run}");
            for line in run.json() {
                assert_eq!(line["as_expected"], true, "{path:?}: {line}");
                commands += 1;
            }
        }
    }
    assert!(commands > 0, "{folder} has no commands");
}

#[test]
fn the_library_keeps_its_promises() {
    every_command_is_as_expected("alloy-lib/acl2");
}

#[test]
fn the_sample_models_have_instances() {
    every_command_is_as_expected("acl2-samples");
}

#[test]
fn the_language_means_what_it_does_in_the_analyzer() {
    every_command_is_as_expected("tests/data/alloy");
}

#[test]
fn instances_are_counted_as_in_combinatorics() {
    let count = |fields: &str, goal: &str, symmetry: &str| {
        let model = format!("sig A {{ {fields} }} run {{ {goal} }} for exactly 3 A");
        let run = alloy(&model, &format!("--count 0 --format json --symmetry {symmetry}"));
        run.json()[0]["instances"].as_u64().unwrap()
    };
    assert_eq!(count("r: set A", "", "off"), 512);
    assert_eq!(count("r: lone A", "", "off"), 64);
    assert_eq!(count("r: disj A", "", "off"), 6);
    assert_eq!(count("r: set A", "no iden & ^r", "off"), 25);
    assert_eq!(count("r: A", "some a: A | a.r != a", "off"), 26);
    assert_eq!(count("r, s: lone A", "no a: A | a.r = a.s", "off"), 12 * 12 * 12);
    assert_eq!(count("r, s: lone A", "no a: A | a.r in a.s", "off"), 9 * 9 * 9);
    // There are 7 functions on three atoms up to renaming.
    assert!((7..27).contains(&count("r: A", "", "on")));
}

const FILES: &str = "
abstract sig Entry { parent: lone Folder }
sig File extends Entry { size: Int }
sig Folder extends Entry {}
sig Open in File {}
fact { File.size = 5 and Open = File and parent = File -> Folder }
two: run { some Folder } for exactly 1 File, exactly 1 Folder
small: check { all f: File | plus[f.size, f.size] > 0 } for exactly 1 File, 0 Folder
empty: run { no File } expect 1
";

#[test]
fn text_has_tables_and_notes_overflow() {
    insta::assert_snapshot!(alloy(FILES, ""));
}

#[test]
fn overflow_can_be_forbidden() {
    let verdict = |flag: &str| alloy(FILES, &format!("--command small --format json {flag}"));
    let (wrapping, strict) = (verdict(""), verdict("--forbid-overflow"));
    assert_eq!((wrapping.status, &wrapping.json()[0]["found"][0]["overflow"]), (1, &true.into()));
    assert_eq!((strict.status, &strict.json()[0]["satisfiable"]), (0, &false.into()));
}

#[test]
fn only_a_quantifier_over_int_passes_over_overflow() {
    let model = "some sig A { v: Int } fact { A.v = 7 }
        run { all a: A | plus[a.v, 1] != a.v } expect 0
        run { all a: A | a.v = 7 or plus[a.v, 1] > 0 } expect 1
        run { all i: Int | plus[i, 1] > i } expect 1";
    let run = alloy(model, "--forbid-overflow");
    assert_eq!(run.status, 0, "{run}");
}

#[test]
fn instances_are_written_as_xml() {
    let folder = tempfile::tempdir().unwrap();
    let run = alloy(FILES, &format!("--command 1 --emit-instances {}", folder.path().display()));
    assert_eq!(run.status, 1, "{run}");
    insta::assert_snapshot!(fs::read_to_string(folder.path().join("small.xml")).unwrap());
}

#[test]
fn what_cannot_be_run_is_refused_by_name() {
    insta::assert_snapshot!(alloy(
        "sig A { r: A -> A -> A } sig B {} one sig C {}
pred loops[a: A] { loops[a] }
run { all s: set B | some s.~iden or no B }
run {} for 1000
run {} for 3 but 29 Int
run {} for 3 A
run {} for 3 but 2 C
run {} for 3 but 9 seq
run loops
run { no A }",
        ""
    ));
}

#[test]
fn a_limit_gives_no_answer() {
    let run = alloy("sig A { r: set A } run { some r } for 9", "--rlimit 5 --format json");
    let line = &run.json()[0];
    assert!(
        run.status == 3 && line["satisfiable"].is_null() && line["reason"].is_string(),
        "{run}"
    );
}

#[test]
fn wrong_calls_are_status_2() {
    let runs = [pythia("alloy absent.als"), alloy(FILES, "--command 3"), alloy("sig", "")];
    assert!(runs.iter().all(|run| run.status == 2 && run.stdout.is_empty()));
}
