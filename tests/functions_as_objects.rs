//! `apply$` of a variable, and `loop$` with `do`.

use crate::common::{Run, check, pythia, run};

const PATH: &str = "tests/data/functions-as-objects.lisp";
const TEXT: &str = include_str!("data/functions-as-objects.lisp");
const FLAGS: &str = "--rlimit 300000 --no-repair --format json";

/// The file's definitions, without the book that only ACL2 needs.
fn definitions() -> String {
    let own = TEXT.lines().filter(|it| !it.starts_with("(include-book"));
    own.take_while(|it| !it.starts_with("(defthm")).collect::<Vec<_>>().join("\n")
}

fn assert_verdicts_are_as_named(run: &Run) {
    assert_eq!(run.json().len(), TEXT.matches("(defthm").count(), "{run}");
    for line in run.json() {
        let expected = match line["name"].as_str().unwrap().split('-').next().unwrap() {
            "FALSE" => "counterexample",
            "HOLDS" => "none-in-scope",
            "UNKNOWN" => "unknown",
            _ => "unsupported",
        };
        assert_eq!(line["verdict"], expected, "{line}");
    }
}

#[test]
fn verdicts_are_as_named() {
    let theorems = &TEXT[TEXT.find("(defthm").unwrap()..];
    assert_verdicts_are_as_named(&check(
        &format!("{}\n{theorems}", definitions()),
        "--format json",
    ));
}

#[test]
fn a_scope_over_functions_is_never_complete() {
    let text =
        "(thm (implies (booleanp x) (equal (apply$ f (list x)) (apply$ f (list (not (not x)))))))";
    let words = check(text, "").stdout;
    assert!(words.contains("where f is one of 16 small functions"), "{words}");
    assert!(!words.contains("any size"), "{words}");
    let scope = &check(text, "--format json").json()[0]["scope"];
    assert_eq!(
        (&scope["complete"], &scope["functions"]["F"][0]),
        (&false.into(), &"IDENTITY".into())
    );
}

#[test]
fn a_replay_assumes_the_warrants() {
    let text = format!("{}(thm (implies (warrant square) (equal (squares x) x)))", definitions());
    let replay = check(&text, "--format json").json()[0]["replay"].as_str().unwrap().to_uppercase();
    assert!(replay.starts_with("(THM (IMPLIES (WARRANT SQUARE) (NOT (LET"), "{replay}");
}

#[test]
fn tests_apply_functions_without_warrants() {
    let text = format!("{}(assert-event (equal (doubles '(1 2)) '(2 8)))", definitions());
    let run = check(&text, "");
    assert_eq!(run.status, 0, "{run}");
}

#[test]
#[ignore = "needs ACL2"]
fn exports_have_the_same_verdicts() {
    assert_verdicts_are_as_named(&pythia(&format!("check {PATH} --acl2 {FLAGS}")));
}

#[test]
#[ignore = "needs ACL2"]
fn acl2_accepts_the_replays() {
    let lines = pythia(&format!("check {PATH} {FLAGS}")).json();
    let replays: Vec<_> = lines.iter().filter_map(|it| it["replay"].as_str()).collect();
    assert_eq!(replays.len(), TEXT.matches("(defthm false").count());
    let input = format!("{}{}", &TEXT[..TEXT.find("(defthm").unwrap()], replays.join("\n"));
    let output = run("acl2", &[], input.as_bytes()).stdout;
    assert_eq!(output.matches("Proof succeeded.").count(), replays.len(), "{output}");
}
