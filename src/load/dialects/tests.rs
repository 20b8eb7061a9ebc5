//! The libraries against the real ones. Run the ignored test with `RECORD=1` to rewrite the record.

use std::fs::{self, File};
use std::process::Command;

use itertools::Itertools;

use crate::budget::Meter;
use crate::eval::Machine;
use crate::lisp::{Object, Package, Symbol, latin1, read_all};
use crate::load::tests::outcomes;
use crate::load::{Loaded, Loader};

const DEFINITIONS: &str = include_str!("../../../tests/data/library/definitions.lisp");
const TERMS: &str = include_str!("../../../tests/data/library/terms.lisp");
/// The names of the theorems, and then for each term its values.
const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/library/answers.lisp");
const PACKAGES: &str = r#"(defpkg "STD" nil) (defpkg "FTY" nil) "#;
const BOOKS: &str = r#"(include-book "std/util/top" :dir :system)
    (include-book "centaur/fty/top" :dir :system)
    (include-book "kestrel/fty/defsubtype" :dir :system)
    (include-book "std/testing/must-fail" :dir :system)"#;
const FUEL: u64 = 1_000_000;

fn load(preamble: &str) -> (Loader, Loaded) {
    let mut loader = Loader::default();
    let loaded = loader.load_text("definitions.lisp", format!("{preamble}{DEFINITIONS}").into());
    assert_eq!(loaded.syntax_errors, []);
    assert_eq!(loaded.warnings, []);
    (loader, loaded)
}

fn read(text: Vec<u8>) -> Vec<Object> {
    let world = Loader::default().world;
    read_all(world.sources.add("test", text), &Package::acl2(), &world.packages).unwrap()
}

fn theorem_names(loaded: &Loaded) -> Object {
    Object::list(loaded.claims.iter().map(|claim| claim.name.unwrap().into()))
}

fn compare(preamble: &str, answers: &[Object]) {
    let ((mut loader, loaded), forms) = (load(preamble), read(TERMS.into()));
    assert_eq!(theorem_names(&loaded), answers[0]);
    let mut differences = Vec::new();
    for (form, answers) in forms.iter().zip_eq(answers).skip(1) {
        let term = loader.term(&form.to_string()).unwrap_or_else(|fault| panic!("{form}: {fault}"));
        let mut machine = Machine::new(loader.world.clone(), Meter::unlimited());
        let entry = machine.compile(&term, &[Symbol::acl2("X")]);
        for (x, theirs) in forms[0].iter().zip_eq(answers.iter()) {
            let ours = machine.run(entry, std::slice::from_ref(x), FUEL).unwrap();
            if ours != *theirs {
                differences.push(format!("{form} on {x} is {theirs}, not {ours}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn terms_have_the_recorded_values() {
    compare(PACKAGES, &read(fs::read(RECORD).unwrap()));
}

#[test]
fn theorems_are_stated_as_the_libraries_state_them() {
    let (mut loader, loaded) = load(PACKAGES);
    let printer = Package::acl2().printer().lower_case();
    let lines = loaded.claims.iter().map(|claim| {
        loader.conjecture(claim).unwrap();
        let line = loader.world.sources.locate(claim.place).line;
        format!("{line} {}: {}", claim.name.unwrap(), printer.print(&claim.form))
    });
    insta::assert_snapshot!(lines.collect_vec().join("\n"));
}

#[test]
#[ignore = "needs ACL2"]
fn terms_agree_with_the_real_libraries() {
    let (names, forms) = (theorem_names(&load(PACKAGES).1), read(TERMS.into()));
    // A lemma that prepares a rule does not outlast it.
    let mut script = format!(
        "{BOOKS} {DEFINITIONS} (defthm twice-of-zero t :rule-classes nil)
         (set-guard-checking :none) (set-ignore-ok t)
         (set-fmt-hard-right-margin 1000000 state) (set-fmt-soft-right-margin 1000000 state)
         (defun theorems (names world)
           (cond ((atom names) nil)
                 ((getpropc (car names) 'theorem nil world)
                  (cons (car names) (theorems (cdr names) world)))
                 (t (theorems (cdr names) world))))
         (cw \"~%<answers>~f0</answers>~%\" (theorems '{names} (w state)))"
    );
    for (n, form) in forms.iter().enumerate().skip(1) {
        script += &format!(
            "(defun case-{n} (xs)
               (if (atom xs) nil (cons (let ((x (car xs))) {form}) (case-{n} (cdr xs)))))
             (cw \"~%<answers>~f0</answers>~%\" (case-{n} '{}))\n",
            forms[0]
        );
    }
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, script).unwrap();
    let output = Command::new("acl2").stdin(File::open(&input).unwrap()).output().unwrap();
    let output = latin1::decode(&output.stdout);
    let errors = output.split("ACL2 Error").skip(1).map(|it| it.lines().take(4).join("\n"));
    let answers = output.split("\n<answers>").skip(1).filter_map(|it| it.split_once("</answers>"));
    let answers = read(latin1::encode(&answers.map(|it| it.0).join("\n")));
    assert_eq!(answers.len(), forms.len(), "{}", errors.format("\n"));
    if std::env::var_os("RECORD").is_some() {
        let printer = Package::acl2().printer().lower_case();
        fs::write(RECORD, answers.iter().map(|it| printer.print(it) + "\n").join("")).unwrap();
    }
    compare(PACKAGES, &answers);
    compare(BOOKS, &answers);
}

#[test]
#[ignore = "needs ACL2"]
fn certified_books_supply_types_and_named_results() {
    let text = r#"(include-book "centaur/fty/baselists" :dir :system) (fty::defprod p ((a symbol-list)))
        (thm (p->a (p '(a 1))))
        (include-book "std/strings/decimal" :dir :system)
        (defret digits str::chars :fn str::nat-to-dec-chars :pre-bind ((str::n 12)))"#;
    assert_eq!(outcomes(text), "2 => (A ||)\n4 => (#\\1 #\\2)");
}

#[test]
fn a_users_own_macros_win() {
    let text = "(defmacro define (name value) `(defun ,name () ,value)) (define two 2)
                (defmacro b* (a b) `(+ ,a ,b)) (thm (b* (two) 3))";
    assert_eq!(outcomes(text), "2 => 5");
}

#[test]
fn a_local_define_is_a_witness() {
    let text = "(encapsulate (((f *) => *)) (local (define f (x) (list x)))) (thm (f 1))";
    assert_eq!(outcomes(text), "1 => (1)");
}

#[test]
fn faults_name_their_place_and_cause() {
    insta::assert_snapshot!(outcomes(
        "(define f (x) :memoize t x)
         (thm (f 1))
         (defprod p ((a widget)))
         (defprod q ((a natp)) :layout :ring)
         (defprod r ((a natp)))
         (thm (make-r :b 1))
         (thm (b* ((x 1)
                   ((pair a b) x)) a))
         (thm (b* ((x 1 2)) x))
         (thm (b* (x 1) x))
         (deftagsum s (:one ()) (:two ()))
         (thm (let ((x 1)) (s-case x :one 1)))
         (define g (x) x /// (defret about-g (natp y)))
         (defrule two-formulas t nil)
         (deftypes sets (defbag numbers :elt-type natp))"
    ));
}
