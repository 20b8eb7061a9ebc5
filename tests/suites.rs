//! The false conjectures of the benchmark suites, with the clock off.

use crate::common::{pythia, pythia_with};
use itertools::Itertools;
use serde_json::Value;

/// For each false conjecture, its name, the listed witness and the bindings found.
fn refute(suite: &str, units: u64) -> Vec<(String, Value, Value)> {
    let path = format!("{}/benches/{suite}/expected.json", env!("CARGO_MANIFEST_DIR"));
    let expected: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut found = Vec::new();
    for (file, cases) in expected.as_object().unwrap() {
        let names = cases.as_object().unwrap().iter().filter(|(_, case)| case["truth"] == "false");
        let names = names.filter(|(_, case)| !case["why"].to_string().contains("infinite model"));
        let only = names.map(|(name, _)| format!("--only={name}")).collect_vec();
        let path = format!("benches/{suite}/{file}");
        let limit = format!("--rlimit={units}");
        let fixed = ["check", &path, "--format=json", "--no-repair", &limit];
        for line in
            pythia_with(&fixed.into_iter().chain(only.iter().map(String::as_str)).collect_vec(), "")
                .json()
                .into_iter()
                .filter(|line| line.get("verdict").is_some())
        {
            let name = line["name"].as_str().unwrap();
            assert_eq!(line["verdict"], "counterexample", "{name}");
            found.push((
                name.to_owned(),
                cases[name]["witness"].clone(),
                line["counterexamples"][0]["bindings"].clone(),
            ));
        }
    }
    found
}

fn conses(bindings: &Value) -> usize {
    let values = bindings
        .as_object()
        .unwrap()
        .values()
        .map(|value| format!("(conses '{})", value.as_str().unwrap()));
    let counter = "(defun conses (x) (if (atom x) 0 (+ 1 (conses (car x)) (conses (cdr x)))))";
    let sum = format!("(+ {})", values.format(" "));
    pythia_with(&["eval", "--load", "-", &sum], counter).stdout.trim().parse().unwrap()
}

#[test]
fn novice_falls_to_counterexamples_no_larger_than_its_witnesses() {
    let found = refute("novice", 2_000_000);
    assert_eq!(found.len(), 32);
    for (name, witness, bindings) in found {
        assert!(conses(&bindings) <= conses(&witness), "{name}: {bindings}");
    }
}

#[test]
fn deep_falls() {
    assert_eq!(refute("deep", 150_000_000).len(), 35);
}

#[test]
fn acl2s_falls() {
    assert_eq!(refute("acl2s", 4_000_000).len(), 33);
}

#[test]
fn abstract_falls_but_for_what_needs_an_infinite_model() {
    assert_eq!(refute("abstract", 60_000_000).len(), 31);
}

fn on_words(file: &str, name: &str) -> Value {
    let flags = "--engine symbolic --rlimit 30000000 --format json --no-repair";
    pythia(&format!("check benches/{file}.lisp --only {name} {flags}")).json().remove(0)
}

#[test]
fn faults_in_wide_words_fall() {
    for (file, name) in [
        ("words/adders", "KOGGE-STONE-64-ADDS"),
        ("words/codes", "CRC-32-DETECTS-THIRTEEN-ERRORS"),
        ("words/constant-division", "NANOSECONDS-TO-SECONDS-DIVIDES"),
        ("words/float-bits", "BINARY64-MULTIPLY-ROUNDS-CORRECTLY"),
        ("words/pipeline", "PIPELINE-CANCELS-STORES"),
        ("hardware/control", "LOCK-STAYS-SHUT"),
        ("hardware/hashes", "MIXER-AVOIDS-THE-SENTINEL"),
        ("hardware/limbs", "TWO-LIMBS-SQUARE"),
        ("hardware/rounding", "FUSED-SUM-THROUGH-A-DOUBLE"),
    ] {
        assert_eq!(on_words(file, name)["verdict"], "counterexample", "{name}");
    }
}

#[test]
fn sound_designs_are_settled_at_their_full_width() {
    for (file, name) in [
        ("words/adders", "SKLANSKY-128-ADDS"),
        ("words/multipliers", "BOOTH-DIGITS-SUM-TO-MULTIPLIER"),
        ("words/pipeline", "PIPELINE-RUNS-TWO-INSTRUCTIONS"),
        ("hardware/limbs", "LIMBS-MULTIPLY"),
    ] {
        assert_eq!(on_words(file, name)["scope"]["complete"], true, "{name}");
    }
}

#[test]
fn a_guessed_law_claims_nothing() {
    // Each function keeps its law on all that is probed, and breaks it on one input.
    let logarithm = "
        (defun lg (x)
          (cond ((or (not (rationalp x)) (<= x 0)) 0) ((equal x 40503) 0)
                ((< x 1) (1- (lg (* 2 x)))) ((< x 2) 0) (t (1+ (lg (/ x 2))))))
        (thm (implies (and (unsigned-byte-p 16 x) (< 1 x)) (< 0 (lg x))))";
    let record = "
        (defun put (k v r) (if (equal k 40503) r (acons k v r)))
        (defun lookup (k r) (cdr (assoc k r)))
        (thm (implies (unsigned-byte-p 16 x) (equal (lookup x (put x 1 nil)) 1)))";
    for text in [logarithm, record] {
        let flags = [
            "check",
            "-",
            "--engine=symbolic",
            "--rlimit=30000000",
            "--format=json",
            "--no-repair",
        ];
        let line = pythia_with(&flags, text).json().remove(0);
        assert_eq!(line["counterexamples"][0]["bindings"]["X"], "40503", "{line}");
    }
}

fn frontier(file: &str, name: &str, jobs: usize) -> Value {
    let flags = format!("--only {name} --rlimit 20000000 --jobs {jobs} --format json --no-repair");
    let line = pythia(&format!("check benches/frontier/{file}.lisp {flags}")).json().remove(0);
    assert_eq!(line["verdict"], "counterexample", "{name}");
    line
}

#[test]
fn large_valid_inputs_are_grown_the_same_on_any_number_of_cores() {
    for (file, name) in [("fsub", "FSUB-STEP-04"), ("ifc", "IFC-END-TO-END-04")] {
        let [one, two] = [1, 2].map(|jobs| frontier(file, name, jobs));
        assert_eq!(one["counterexamples"], two["counterexamples"], "{name}");
        assert_eq!(one["units"], two["units"], "{name}");
    }
}

#[test]
fn like_states_are_found_and_shrunk_together() {
    let line = frontier("ifc", "IFC-ANY-START-02", 1);
    // Each is a counter, two empty lists, and `push secret; halt`.
    assert_eq!(conses(&line["counterexamples"][0]["bindings"]), 22, "{line}");
}
