//! Course files as they are written: today's ACL2s, and Dracula's and Proof Pad's ACL2.

use serde_json::{Value, json};

use crate::common::site::Site;
use crate::common::{Run, check, pythia};

const TEACHPACKS: &str = "(include-book \"testing\" :dir :teachpacks)
(include-book \"doublecheck\" :dir :teachpacks)";

fn bindings(line: &Value) -> &Value {
    &line["counterexamples"][0]["bindings"]
}

/// Checks `main.lisp` where there is no ACL2, and none of its books.
fn check_alone(site: &Site, flags: &str) -> Run {
    let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
    command.args(["check", "main.lisp", "--rlimit", "100000"]).args(flags.split_whitespace());
    command.env("PATH", "").env_remove("ACL2").env_remove("ACL2_SYSTEM_BOOKS");
    site.finish(command.spawn().unwrap())
}

#[test]
fn each_file_is_refuted() {
    let span = "((:0TAG . SPAN) (:FROM . 1) (:UPTO . 0))";
    for (name, expected) in [
        ("two-types", json!([{ "SCORES": "(0 1)" }])),
        ("record-binder", json!([{ "S": span }])),
        ("acl2s-library", json!([{ "L": "((NIL . 0) (NIL . 0))" }, { "N": "1", "L": "(NIL)" }])),
        ("doublecheck", json!([{ "XS": "(0)" }])),
    ] {
        let flags = "--rlimit 100000 --no-repair --format json";
        let run = pythia(&format!("check tests/data/classroom/{name}.lisp {flags}"));
        assert_eq!(run.json().iter().map(bindings).cloned().collect::<Value>(), expected, "{run}");
        assert!(run.status == 1 && run.stderr.is_empty(), "{run}");
    }
}

#[test]
fn guards_hold_in_the_library_and_in_binders() {
    let site = Site::new();
    site.write(
        "main.lisp",
        "(in-package \"ACL2S\")
(include-book \"std/lists/top\" :dir :system)
(defdata span (record (from . nat) (upto . nat)) :satisfies (<= from upto))
(check (spanp (span 2 1)))
(definec pad (n :int) :tl (repeat n 0))
(definec start (s :all) :all (b* (((span a &) s)) a))
(definec end (s :span) :nat (b* (((span b) s)) b))",
    );
    insta::assert_snapshot!(check_alone(&site, "--no-repair"));
}

#[test]
fn a_type_keeps_a_recogniser_that_was_defined_before_it_and_must_agree_with_it() {
    let verdict = |body: &str| {
        let text = format!("(definec smallp (x :all) :bool {body}) (defdata small (enum '(0 1)))");
        check(&text, "--rlimit 20000 --format json").json()[0]["verdict"].clone()
    };
    assert_eq!(verdict("(and (natp x) (< x 2))"), "none-in-scope");
    assert_eq!(verdict("(and (natp x) (< x 3))"), "counterexample");
}

#[test]
fn draculas_tests_are_run() {
    let text = format!(
        "{TEACHPACKS}
(check-expect (+ 1 1) 2)
(check-expect (list 1 2) '(1 3))
(check-expect '(1 2) '(2 1) :equiv subsetp-equal)
(check-within (list 22/7 'pi) '(3 pi) 1/7)
(check-within 22/7 3 1/8)
(check-error (car 1) \"car: expected a list\")
(check-properties)
(generate-report)"
    );
    insta::assert_snapshot!(check(&text, ""));
}

#[test]
fn a_counterexample_that_the_generators_give_comes_first() {
    let text = format!(
        "{TEACHPACKS}
(defproperty short (n :value (random-between 2 5) xs :value (random-list-of (random-char) :size n))
  (and (consp xs) (< (len xs) 4)))"
    );
    let line = &check(&text, "--format json").json()[0];
    assert_eq!(bindings(line)["XS"].as_str().unwrap().matches("#\\").count(), 4, "{line}");
    assert_eq!(line.get("outside_generator"), None);
    let test = check(&format!("{TEACHPACKS}{}", line["test"].as_str().unwrap()), "");
    assert_eq!(test.status, 1, "{test}");
}

#[test]
fn a_missing_where_is_not_laid_to_a_definition_and_its_repair_can_be_pasted() {
    let definitions = format!(
        "{TEACHPACKS}
(defun zeros (n) (if (zp n) nil (cons 0 (zeros (- n 1)))))
(defrandom random-even () (* 2 (random-natural)))"
    );
    let text = format!(
        "{definitions}
(defproperty counts :repeat 20 (n :value (random-natural) xs :value (random-list-of (random-symbol)))
  (equal (list (len (zeros n)) (append xs nil)) (list n xs)))
(defproperty halves (n :value (random-even)) (consp (zeros (+ 1 (/ n 2)))))"
    );
    let run = check(&text, "--repair --rlimit 30000");
    insta::assert_snapshot!(run);
    let repaired = run.stdout.lines().skip_while(|it| !it.contains("(defproperty"));
    let repaired: Vec<_> = repaired.take_while(|it| it.starts_with("    ")).collect();
    let again = check(
        &format!("{definitions}{}", repaired.join("\n")),
        "--scope 2 --bitwidth 3 --format json",
    );
    assert_eq!(again.json()[0]["verdict"], "none-in-scope", "{again}");
}

#[test]
fn a_repair_keeps_what_the_generators_give() {
    let text = format!(
        "{TEACHPACKS}
(defun sum (xs) (if (endp xs) 0 (+ (car xs) (sum (cdr xs)))))
(defproperty natural (xs :value (random-list-of (random-natural))) (natp (sum xs)))"
    );
    // Only the empty list would be an alist, and Dracula has no `nat-listp`.
    assert_eq!(
        check(&text, "--repair --rlimit 30000 --format json").json()[0]["suggestions"],
        json!([])
    );
}

#[test]
fn a_project_of_modules_is_checked_from_the_file_that_links_them() {
    let site = Site::new();
    let write = |name, text| {
        let header =
            "#reader(planet \"reader.rkt\" (\"cce\" \"dracula.plt\") \"modular\" \"lang\")";
        site.write(name, &format!("{header}\n{text}"))
    };
    write("interfaces.lisp", "(interface IPrice (sig price (item)))");
    write(
        "parts/price.lisp",
        "(require \"../interfaces.lisp\")
(module MPrice
  (include-book \"data-structures/structures\" :dir :system)
  (defstructure item cost count)
  (defun price (item) (* 1.1 (item-cost item) (item-count item)))
  (export IPrice))",
    );
    write(
        "tests.lisp",
        "(require \"interfaces.lisp\")
(module TPrice
  (import IPrice)
  (check-expect (price '(item 10 2)) 22)
  (check-expect (price '(item 10 1)) 10))",
    );
    write(
        "main.lisp",
        "(require \"parts/price.lisp\" \"tests.lisp\")\n(link All (MPrice TPrice))\n(invoke All)",
    );
    insta::assert_snapshot!(check_alone(&site, "--no-repair"));
}

#[test]
fn the_real_teachpack_is_taken_where_its_folder_is_named() {
    let site = Site::new();
    site.write("packs/rand.lisp", "(in-package \"ACL2\") (defun initial-seed () 7)");
    site.write(
        "main.lisp",
        "(add-include-book-dir :teachpacks \"packs\")
(include-book \"rand\" :dir :teachpacks) (include-book \"testing\" :dir :teachpacks)
(check-expect (initial-seed) 7)",
    );
    let run = check_alone(&site, "");
    assert!(run.status == 0 && run.stderr.is_empty(), "{run}");
}
