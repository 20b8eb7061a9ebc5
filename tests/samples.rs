//! Every sample is false, and its repaired twin has no counterexample in scope.

use crate::common::{Run, run};

/// Counts of tests differ between the releases of ACL2, so an installed one must not be seen.
fn pythia(arguments: &str) -> Run {
    let command = ["ACL2=/nonexistent", env!("CARGO_BIN_EXE_pythia")].into_iter();
    run("env", &command.chain(arguments.split_whitespace()).collect::<Vec<_>>(), b"")
}

fn check_sample(name: &str, scope: &str) {
    let faulty = pythia(&format!("check acl2-samples/{name}.lisp --rlimit 5000000"));
    assert_eq!(faulty.status, 1, "{faulty}");
    insta::assert_snapshot!(name, faulty);
    let repaired = pythia(&format!("check acl2-samples/{name}-repaired.lisp --timeout 0 {scope}"));
    assert_eq!(repaired.status, 0, "{repaired}");
    insta::assert_snapshot!(format!("{name}-repaired"), repaired);
}

#[test]
fn isort() {
    check_sample("isort", "--scope 3 --bitwidth 2");
}

#[test]
fn merge() {
    check_sample("merge", "--scope 3 --bitwidth 2");
}

#[test]
fn orderedp() {
    check_sample("orderedp", "--scope 3 --bitwidth 2");
}

#[test]
fn rev_rev() {
    check_sample("rev-rev", "--scope 3 --bitwidth 2");
}

#[test]
fn homework() {
    let faulty = pythia("check acl2-samples/homework.lisp --rlimit 400000");
    assert_eq!(faulty.status, 1, "{faulty}");
    insta::assert_snapshot!(faulty);
    let repaired = pythia("check acl2-samples/homework-repaired.lisp --rlimit 400000");
    assert_eq!(repaired.status, 0, "{repaired}");
}

#[test]
fn jvm() {
    check_sample("jvm", "--scope 6 --bitwidth 2");
}
