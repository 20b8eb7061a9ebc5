//! Alloy models of ACL2 objects: those that `--model` reads, and those that `--emit-alloy` writes.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Run, check, pythia, pythia_with};
use itertools::Itertools;
use serde_json::Value;

/// The original Pythia's style: its own signatures, calls in parentheses, and `int v`.
const LEGACY: &str = "
sig Node { left, right: lone Node, value: lone Int }
sig Tree { root: Node }
pred Acyclic(t: Tree) { no n: t.root.*(left + right) | n in n.^(left + right) }
pred Digits(t: Tree) {
  Acyclic(t)
  all n: t.root.*right | no n.value and (some n.right iff some n.left)
  all n: t.root.*right.left | no n.(left + right) and some v: n.value | int v > 4
}
pred Loop(t: Tree) { t.root.(left + right) = t.root and t.root.left = t.root.right }
pred Pair(a, b: Tree) {}
";

fn check_with(model: &str, conjecture: &str, flags: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.als");
    fs::write(&path, model).unwrap();
    let mut run = check(conjecture, &format!("--model {} {flags}", path.display()));
    run.stderr = run.stderr.replace(path.to_str().unwrap(), "model.als");
    run
}

#[test]
fn the_merge_fails_on_the_librarys_lists() {
    insta::assert_snapshot!(pythia(
        "check acl2-samples/merge.lisp --model acl2-samples/merge.als --pred x=Input --pred y=Input \
         --rlimit 5000000"
    ));
}

#[test]
fn the_jvm_fails_on_a_state_from_its_own_model() {
    insta::assert_snapshot!(pythia(
        "check acl2-samples/jvm.lisp --model acl2-samples/jvm.als --pred s=State --rlimit 50000000"
    ));
}

#[test]
fn every_instance_in_scope_comes_once() {
    let run = check_with(
        LEGACY,
        "(thm (equal x 1))",
        "--pred x=Digits --scope 2 --count 0 --format json",
    );
    let found = run.json()[0]["counterexamples"].as_array().unwrap().clone();
    let found = found.iter().map(|one| one["bindings"]["X"].as_str().unwrap()).sorted();
    let pairs = (5..8).cartesian_product(5..8).map(|(a, b)| format!("({a} {b})"));
    let lists = pairs.chain((5..8).map(|a| format!("({a})"))).chain(["NIL".to_owned()]);
    assert_eq!(found.collect_vec(), lists.sorted().collect_vec());
}

#[test]
fn other_variables_are_enumerated() {
    let run = check_with(
        LEGACY,
        "(thm (not (and (consp x) (equal (car x) y))))",
        "--pred x=Digits --rlimit 5000000 --format json",
    );
    let bindings = &run.json()[0]["counterexamples"][0]["bindings"];
    assert_eq!(bindings["X"], format!("({})", bindings["Y"].as_str().unwrap()), "{run}");
}

#[test]
fn a_model_covers_no_scope() {
    let run = check_with(LEGACY, "(thm (true-listp x))", "--pred x=Digits --scope 1 --format json");
    assert_eq!((run.status, &run.json()[0]["verdict"]), (3, &"unknown".into()), "{run}");
}

#[test]
fn the_librarys_atoms_are_read_back() {
    let model = "open acl2/atoms open acl2/constree
        one sig Key_K extends Symbol {} one sig Ratio_m1d2 extends Ratio {}
        pred P[n: Node] { no n.(left + right) and some n.value & (Key_K + Ratio_m1d2 + T) }";
    let run = check_with(model, "(thm (consp x))", "--pred x=P --scope 0 --count 0 --format json");
    let found = run.json()[0]["counterexamples"].as_array().unwrap().clone();
    let found = found.iter().map(|one| one["bindings"]["X"].as_str().unwrap()).sorted();
    assert_eq!(found.collect_vec(), ["-1/2", ":K", "T"]);
}

#[test]
fn faults_of_a_model_are_explained() {
    let runs = ["x=Loop", "x=Pair", "x=Absent", "z=Digits"]
        .map(|pred| check_with(LEGACY, "(thm (consp x))", &format!("--pred {pred}")));
    assert!(runs.iter().all(|run| run.status == 2));
    insta::assert_snapshot!(runs.iter().map(|run| &run.stderr).join("\n"));
}

/// The object at `node`, as `pythia instances` prints it. Requires plain symbols and integers.
fn object(relations: &Value, node: &str) -> String {
    let Some(car) = follow(relations, "Node.left", node) else {
        let value = follow(relations, "Node.value", node).unwrap_or("NIL");
        let name = value.rsplit('/').next().unwrap().trim_end_matches("$0");
        return name.replace("Sym_", "").replace("Key_", ":");
    };
    let cdr = object(relations, follow(relations, "Node.right", node).unwrap());
    match cdr.strip_prefix('(') {
        _ if cdr == "NIL" => format!("({})", object(relations, car)),
        Some(rest) => format!("({} {rest}", object(relations, car)),
        None => format!("({} . {cdr})", object(relations, car)),
    }
}

fn follow<'a>(relations: &'a Value, field: &str, from: &str) -> Option<&'a str> {
    let (_, tuples) = relations.as_object()?.iter().find(|(name, _)| name.ends_with(field))?;
    tuples.as_array()?.iter().find(|tuple| tuple[0] == from)?[1].as_str()
}

#[test]
fn emitted_models_have_the_instances_that_pythia_lists() {
    let definitions = "
        (defun sum (x) (if (consp x) (+ (ifix (car x)) (sum (cdr x))) 0))
        (defun orderedp (x)
          (or (atom x) (atom (cdr x)) (and (<= (car x) (cadr x)) (orderedp (cdr x)))))
        (defun treep (x) (if (consp x) (and (treep (car x)) (treep (cdr x))) (natp x)))
        (mutual-recursion
          (defun expr (x) (if (atom x) (eq x :v) (and (eq (car x) 'f) (exprs (cdr x)))))
          (defun exprs (x) (if (atom x) (null x) (and (expr (car x)) (exprs (cdr x))))))";
    for (term, scope) in [
        ("(and (integer-listp x) (orderedp x))", "3"),
        ("(and (integer-listp x) (< (sum x) -3))", "3"),
        ("(treep x)", "3"),
        ("(expr x)", "4"),
        ("(and (alistp x) (consp x))", "2"),
        ("(and (atom y) (true-listp x))", "1"),
        ("(and (nat-listp x) (member-equal y x))", "2"),
        ("(and (symbol-listp x) (no-duplicatesp-equal x))", "2"),
        ("(and (boolean-listp x) (boolean-listp y) (< (len x) (len y)))", "2"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let flags = format!("--scope {scope} --bitwidth 2 --count 0 --format json --emit-alloy");
        let arguments = ["instances", "-", "--of", term].into_iter().chain(flags.split(' '));
        let listed =
            pythia_with(&arguments.chain(folder.path().to_str()).collect_vec(), definitions);
        // A model that is not exact comes with a warning.
        assert_eq!((listed.status, listed.stderr.as_str()), (0, ""), "{term}");
        let listed = listed.json();
        let variables = listed[0]["bindings"].as_object().unwrap().keys().collect_vec();
        let values = |line: &Value| {
            variables.iter().map(|name| line["bindings"][name].as_str().unwrap().into()).collect()
        };
        let expected: BTreeSet<Vec<String>> = listed.iter().map(values).collect();

        let model = folder.path().join("INSTANCE.als");
        let run = pythia(&format!("alloy {} --count 0 --format json", model.display()));
        let line = run.json().pop().unwrap_or_else(|| panic!("{term}: {run}"));
        let found = line["found"].as_array().unwrap().iter().map(|solution| {
            assert_eq!(solution["overflow"], false, "{term}");
            let relations = &solution["relations"];
            let root = |name| follow(relations, "Tree.root", &format!("Var_{name}$0")).unwrap();
            variables.iter().map(|name| object(relations, root(name))).collect_vec()
        });
        assert_eq!(found.sorted().collect_vec(), expected.into_iter().collect_vec(), "{term}");
    }
}
