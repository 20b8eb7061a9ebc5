//! `--termination` on definitions that ACL2 rejects, and on their neighbours that it admits.

use std::fs;

const SAMPLE: &str = "acl2-samples/admissions.lisp";
const CASES: &str = "tests/data/recursion.lisp";

fn audit(path: &str, flags: &str) -> crate::common::Run {
    crate::common::pythia(&format!("check {path} --termination --rlimit 100000 {flags}"))
}

/// The name and the cause of each finding.
fn causes(run: &crate::common::Run) -> Vec<(String, String)> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_lowercase();
    run.json().iter().map(|line| (text(&line["name"]), text(&line["cause"]))).collect()
}

fn source(path: &str) -> String {
    fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split("(defun ").skip(1).filter_map(|rest| rest.split(' ').next())
}

#[test]
fn sample() {
    let run = audit(SAMPLE, "");
    assert_eq!(run.status, 1, "{run}");
    insta::assert_snapshot!(run);
}

#[test]
fn each_function_has_the_cause_in_its_name() {
    let expected = |name: &str| {
        let all = ["loop", "measure", "no-measure", "not-ordinal"];
        let cause = all.into_iter().find(|cause| name.starts_with(cause))?;
        Some((name.to_owned(), cause.to_owned()))
    };
    let expected: Vec<_> = names(&source(CASES)).filter_map(expected).collect();
    assert_eq!(causes(&audit(CASES, "--format json")), expected);
}

#[test]
fn an_input_contract_limits_the_inputs() {
    let text = "(in-package \"ACL2S\")
        (definec down (n :nat) :nat (if (= n 0) 0 (down (- n 1))))
        (definec up (i :nat n :nat) :nat (if (< i n) (up (+ i 1) n) 0))
        (definec past (n :int) :nat (if (= n 0) 0 (past (- n 1))))";
    let run = crate::common::check(text, "--termination --rlimit 50000 --format json");
    assert_eq!(causes(&run), [("past".to_owned(), "loop".to_owned())]);
}

#[test]
#[ignore = "needs ACL2"]
fn acl2_rejects_just_the_functions_with_findings() {
    for path in [SAMPLE, CASES] {
        let (text, found) = (source(path), causes(&audit(path, "--format json")));
        let ask = |name| format!("(cw \"~%{name} is ~x0~%\" (function-symbolp '{name} (w state)))");
        let questions: String = names(&text).map(ask).collect();
        let script = format!("(set-prover-step-limit 100000) {text} {questions}");
        let output = crate::common::run("acl2", &[], script.as_bytes()).stdout;
        for name in names(&text) {
            let is_found = found.iter().any(|(it, _)| it == name);
            let answer = format!("\n{name} is {}\n", if is_found { "NIL" } else { "T" });
            assert!(output.contains(&answer), "{name}");
        }
    }
}

#[test]
fn an_error_inside_a_macro_ends_a_program_mode_loop() {
    let text = "(defmacro insist (x) `(or ,x (er hard 'f \"no\")))
(defun f (n) (declare (xargs :mode :program)) (if (= n 0) 1 (list (insist (< 0 n)) (f (- n 1)))))";
    assert_eq!(crate::common::check(text, "--termination --rlimit 20000").status, 0);
}
