//! `pythia eval` and `pythia instances`.

use std::collections::BTreeSet;

use crate::common::{Run, pythia_with};
use insta::assert_snapshot;
use itertools::Itertools;

fn instances(term: &str, flags: &str) -> Run {
    let fixed = ["instances", "acl2-samples/merge.lisp", "--of", term];
    pythia_with(&fixed.into_iter().chain(flags.split_whitespace()).collect_vec(), "")
}

#[test]
fn eval_prints_as_acl2_does() {
    let expressions = ["(my-merge '(1 3) '(2))", "(/ 6 -4)", "-1", "(car 5)", "(cons :a \"b\")"];
    let arguments = [&["eval", "--load", "acl2-samples/merge.lisp"], &expressions[..]].concat();
    assert_snapshot!(pythia_with(&arguments, ""), @r#"
    (1 2 3)
    -3/2
    -1
    NIL
    (:A . "b")
    --- exit 0
    "#);
}

#[test]
fn eval_explains_what_it_cannot_do() {
    assert_snapshot!(pythia_with(
        &["eval", "(+ x 1)", "(car 1 2)", "(expt 10 (expt 10 12))", "(+ 1"],
        ""
    ));
}

#[test]
fn eval_gives_each_expression_its_own_units() {
    let arguments = ["eval", "--rlimit", "1000", "(len (make-list 100000))", "(len (make-list 9))"];
    let run = pythia_with(&arguments, "");
    assert_eq!((run.stdout.as_str(), run.status), ("9\n", 3));
}

#[test]
fn there_are_35_small_ordered_lists() {
    let run =
        instances("(ordered-list-of-intsp x)", "--scope 3 --bitwidth 2 --count 0 --format json");
    let listed = run
        .json()
        .iter()
        .map(|line| line["bindings"]["X"].as_str().unwrap().to_owned())
        .collect_vec();
    let lists = (1..=3).flat_map(|length| (-2..2).combinations_with_replacement(length));
    let expected =
        lists.map(|list| format!("({})", list.iter().join(" "))).chain(["NIL".to_owned()]);
    assert_eq!(listed.len(), 35);
    assert_eq!(BTreeSet::from_iter(listed), expected.collect());
}

#[test]
fn the_scope_grows_until_there_is_an_instance() {
    let run =
        instances("(and (ordered-list-of-intsp x) (equal (len x) 20))", "--count 1 --timeout 0");
    assert_eq!(run.stdout.split(' ').count(), "x =".split(' ').count() + 20, "{run}");
}

#[test]
fn completions_and_the_manual_know_every_command() {
    for command in ["completions bash", "completions zsh", "completions fish", "man"] {
        let text = crate::common::pythia(command).stdout.to_lowercase().replace("\\-", "-");
        assert!(["install-book", "check-proofs", "max-steps"].iter().all(|it| text.contains(it)));
    }
}

#[test]
fn checking_proofs_changes_no_answer() {
    let flags = "--engine symbolic --scope 4 --bitwidth 3 --rlimit 5000000 --format json";
    let answer = |more: &str| {
        let run = crate::common::pythia(&format!(
            "check acl2-samples/merge-repaired.lisp {flags} {more}"
        ));
        let line = run.json().remove(0);
        (run.status, line["verdict"].clone(), line["units"].clone())
    };
    assert_eq!(answer("--check-proofs"), answer(""));
    assert_eq!(answer("--check-proofs").1, "none-in-scope");
}
