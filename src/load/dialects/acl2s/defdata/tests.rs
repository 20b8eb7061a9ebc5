//! Recognisers, layouts and enumerators against what the real `defdata` answers.
//!
//! To add a term, put it in the record with any answer and run the ignored test with `RECORD=1`.

use std::fs::{self, File};
use std::process::Command;

use itertools::Itertools;

use crate::budget::Meter;
use crate::eval::Machine;
use crate::lisp::{Object, Version, read_all};
use crate::load::Loader;

const EVENTS: &str = include_str!("../../../../../tests/data/defdata/events.lisp");
/// Each entry is a term and its value in ACL2 8.5.
const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/defdata/answers.lisp");

fn loader(events: &str) -> Loader {
    let mut loader = Loader::default();
    loader.release.follow(Version::V8_5);
    let loaded = loader.load_text("a.lisp", format!("(in-package \"ACL2S\") {events}").into());
    assert_eq!((loaded.syntax_errors, loaded.warnings), (vec![], vec![]));
    loader
}

fn read(loader: &Loader, text: Vec<u8>) -> Vec<Object> {
    let file = loader.world.sources.add("test", text);
    read_all(file, &loader.package(), &loader.world.packages).unwrap()
}

fn value(loader: &mut Loader, text: &str) -> String {
    let term = loader.term(text).unwrap_or_else(|fault| panic!("{text}: {fault}"));
    let mut machine = Machine::new(loader.world.clone(), Meter::unlimited());
    match machine.evaluate(&term, &[], &[], 10_000_000) {
        Ok(value) => loader.package().printer().print(&value),
        Err(stuck) => stuck.describe(&loader.world),
    }
}

#[test]
fn types_give_the_recorded_answers() {
    let mut loader = loader(EVENTS);
    let (printer, record) = (loader.package().printer(), read(&loader, fs::read(RECORD).unwrap()));
    assert!(record.len() > 100);
    for entry in record {
        let term = printer.print(entry.car());
        assert_eq!(value(&mut loader, &term), printer.print(entry.nth(1)), "{term}");
    }
}

#[test]
#[ignore = "needs ACL2"]
fn types_agree_with_live_defdata() {
    let (mut loader, version) = (loader(EVENTS), Loader::default().release.version());
    loader.release.follow(version);
    let (printer, mut record) =
        (loader.package().printer(), read(&loader, fs::read(RECORD).unwrap()));
    let is_dropped =
        |entry: &Object| ["WF-KEYP", "GOOD-MAP"].contains(&&*printer.print(entry.car().nth(1)));
    record.retain(|entry| version == Version::V8_5 || !is_dropped(entry));
    let question = |entry: &Object| {
        let term = printer.print(entry.car());
        format!("(cw \"~%<entry>~x0~%</entry>~%\" (list '{term} {term}))\n")
    };
    let script = format!(
        "(include-book \"acl2s/defdata/top\" :dir :system :ttags :all)
         (set-ld-skip-proofsp t state) {EVENTS} (set-guard-checking :none) {}",
        record.iter().map(question).format("")
    );
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, script).unwrap();
    let output = Command::new("acl2").stdin(File::open(&input).unwrap()).output().unwrap();
    let output = String::from_utf8_lossy(&output.stdout);
    let entries = output.split("\n<entry>").skip(1).filter_map(|it| it.split_once("</entry>"));
    let answers = read(&loader, entries.map(|it| it.0).join("\n").into());
    let asked = |entries: &[Object]| entries.iter().map(|it| it.car().clone()).collect_vec();
    assert_eq!(asked(&answers), asked(&record), "ACL2 refuses some terms");
    if std::env::var_os("RECORD").is_some() {
        let printer = loader.package().printer().lower_case();
        fs::write(RECORD, answers.iter().map(|it| printer.print(it) + "\n").join("")).unwrap();
    }
    for entry in answers {
        let term = printer.print(entry.car());
        assert_eq!(value(&mut loader, &term), printer.print(entry.nth(1)), "{term}");
    }
}

/// ACL2 8.5 as Debian builds it admits none of these, so they are compared with their like.
#[test]
fn named_constructors_sets_and_nested_lists() {
    let mut loader = loader(
        "(defdata tree (oneof (node (val . nat) (left . tree) (right . tree)) 'leaf))
         (defdata nats (set nat))
         (defdata rows (listof (cons (listof nat) (map nat pos))) :verbose t)
         (register-type four :predicate evenp :enumerator nth-even)
         (defdata fours (listof four))",
    );
    let cases = [
        ("(node 1 'leaf 2)", "((:0TAG . NODE) (:LEFT . LEAF) (:RIGHT . 2) (:VAL . 1))"),
        (
            "(list (treep (node 1 'leaf 'leaf)) (nodep 'leaf) (treep (node 1 'leaf 2)))",
            "(T NIL NIL)",
        ),
        ("(node-val (set-node-val 7 (nth-node 0)))", "7"),
        ("(nth-tree-builtin 0)", "LEAF"),
        ("(nth-tree-builtin 1)", "the logic does not determine NTH-TREE-BUILTIN"),
        ("(list (natsp '(1 3)) (natsp '(3 1)) (natsp '(1 1)))", "(T NIL NIL)"),
        ("(list (rowsp '(((1) (2 . 3)))) (rowsp '(((1) (2 . 0)))))", "(T NIL)"),
        ("(list (foursp '(2)) (foursp '(3)))", "(T NIL)"),
    ];
    for (term, expected) in cases {
        assert_eq!(value(&mut loader, term), expected, "{term}");
    }
}

#[test]
fn faults_name_their_place_and_cause() {
    let text = "(in-package \"ACL2S\")
(defdata)
(defdata :a nat)
(defdata a nat pos)
(defdata a (listof natural))
(defdata a (listof nat pos))
(defdata a (oneof red green))
(defdata a (oneof nat a))
(defdata a (enum (red green)))
(defdata a (enum nil))
(defdata a (range integer (0 <= x < 3)))
(defdata a (range integer (0 <= _ < 1/2)))
(defdata a (range string (0 <= _)))
(defdata a (record (size nat)))
(defdata a (record (size . nat) (size . pos)))
(defdata a (listof (record (size . nat))))
(defdata a (lisof nat))
(defdata small nat :satisfies (< x 3))
(defdata (a nat) (a pos))
(defdata-alias a b)
(register-type a)
(defdata-subtype nat a)";
    let mut loader = Loader::default();
    let loaded = loader.load_text("a.lisp", text.into());
    let faults = loaded.warnings.iter().map(|fault| fault.summary(&loader.world.sources));
    insta::assert_snapshot!(faults.format("\n").to_string());
}
