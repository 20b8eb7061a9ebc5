//! Answers in ACL2s's notation, tests, folders of submissions and `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::{Run, check, pythia_with};
use serde_json::{Value, json};

const EXAMS: &str = "
(defdata exam (record (points . nat) (share . rational) (late . bool)))
(defdata exams (listof exam))
(defdata book (map symbol exam))
";

#[test]
fn failed_tests_show_both_values() {
    let text = "(definec twice (n :nat) :nat (+ n n))
(check= (twice 2) 4)
(check= (twice 2) 5)
(check= (list 1 2 3 4 5 6 7 (twice 4)) (list 1 2 3 4 5 6 7 (twice 5)))
(check (twice 1))
(check= (twice -1) -2)
(check= (twice x) 0)";
    insta::assert_snapshot!(check(text, "--rlimit 20000"));
    let lines = check(text, "--rlimit 20000 --format json --only 3").json();
    assert_eq!((&lines[0]["finding"], &lines[0]["values"]), (&json!("check"), &json!(["4", "5"])));
    assert_eq!(check(text, "--rlimit 20000 --only 2").status, 0);
    assert_eq!(check(text, "--rlimit 20000 --only 7").status, 3);
}

/// The text's value must be the JSON's, and the offered test must fail.
#[test]
fn values_and_tests_can_be_pasted() {
    for property in [
        "(property (es :exams) (< (len es) 2))",
        "(property (b :book) (== b nil))",
        "(property (e :exam) (let ((e (exam-late e))) (! e)))",
        "(property (e :exam) (cond ((exam-late e) nil) (e t)))",
    ] {
        let text = format!("{EXAMS}{property}");
        let line = &check(&text, "--format json").json()[0];
        let exact = line["counterexamples"][0]["bindings"].as_object().unwrap().values().next();
        let shown = check(&text, "").stdout;
        let written = shown.lines().find_map(|it| it.split_once(" = ")).unwrap().1;
        assert!(written.contains("(exam "), "{shown}");
        let (exact, test) = (exact.unwrap().as_str().unwrap(), line["test"].as_str().unwrap());
        assert_eq!(check(&format!("{EXAMS}(check= {written} '{exact})"), "").status, 0, "{shown}");
        let failed = check(&format!("{EXAMS}{test}"), "--format json").json();
        assert!(failed[0]["values"].is_array(), "{test}");
    }
}

#[test]
fn a_pass_is_stated_in_lengths_and_ranges() {
    let text = "(defdata lor (listof rational))
(defdata pairs (alistof nat bool))
(defdata tree (oneof nat (list tree tree)))
(definec size (x :all) :nat (if (consp x) (+ 1 (size (car x)) (size (cdr x))) 0))
(property rationals (l :lor) (== (size l) (len l)))
(property pairs (l :pairs) (== (size l) (* 2 (len l))))
(property mixed (l :tl x :tree) (<= (len l) (+ (size l) (size x))))";
    let run = check(text, "--scope 4 --bitwidth 2 --rlimit 3000000");
    let claims: Vec<_> = run.stdout.lines().filter(|it| !it.contains(" tests ")).collect();
    insta::assert_snapshot!(claims.join("\n"));
}

#[test]
fn the_dialect_can_be_chosen() {
    let text = "(thm (implies (listp x) (true-listp x)))";
    assert_eq!(check(text, "--rlimit 20000").status, 1);
    assert_eq!(check(text, "--rlimit 20000 --dialect beginner").status, 0);
}

fn class(folder: &Path) {
    let twice = |body: &str| format!("(definec twice (n :nat) :nat {body})\n(test? (natp m))\n");
    for (name, text) in [
        ("ann/hw.lisp", twice("(+ n n)")),
        ("bob/HW.LISP", twice("(* n n)")),
        ("bob/hw.lisp.a2s", "ACL2S >".to_owned()),
        ("bob/._hw.lisp", "\0\0".to_owned()),
        ("cy.lisp", twice("(+ n n")),
        ("dee.lisp", twice("...")),
        ("empty.lisp", String::new()),
        ("course.lisp", "(check= (twice 2) 4)\n(property even (n :nat) (evenp (twice n)))".into()),
    ] {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
}

fn mark(folder: &Path, flags: &[&str]) -> Run {
    let (path, course) = (folder.to_str().unwrap(), folder.join("course.lisp"));
    let arguments = ["check", path, "--against", course.to_str().unwrap(), "--no-repair"];
    let limits = ["--scope", "0", "--bitwidth", "4", "--rlimit", "100000"];
    pythia_with(&[&arguments[..], &limits, flags].concat(), "")
}

#[test]
fn a_folder_is_checked_against_the_courses_file() {
    let folder = tempfile::tempdir().unwrap();
    class(folder.path());
    let prefix = format!("{}/", folder.path().display());
    let run = mark(folder.path(), &[]);
    let words =
        |line: &str| line.replace(&prefix, "").split_whitespace().collect::<Vec<_>>().join(" ");
    insta::assert_snapshot!(run.stdout.lines().map(words).collect::<Vec<_>>().join("\n"));
    assert_eq!(run.status, 2);
    let run = mark(folder.path(), &["--format", "json"]);
    let lines = run.json();
    let refuted = lines.iter().filter(|it| it["verdict"] == "counterexample");
    let refuted: Vec<_> = refuted.map(|it| it["submission"].clone()).collect();
    assert_eq!(refuted, [format!("{prefix}bob/HW.LISP")]);
    assert!(run.stderr.contains("5 files"), "{run}");
}

#[test]
fn a_folder_without_sources_is_a_wrong_call() {
    let folder = tempfile::tempdir().unwrap();
    let run = pythia_with(&["check", folder.path().to_str().unwrap()], "");
    assert!(run.status == 2 && run.stderr.contains("has no .lisp file"), "{run}");
}

#[test]
fn watching_follows_saves_renames_and_included_books() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| {
        fs::write(folder.path().join("draft"), text).unwrap();
        fs::rename(folder.path().join("draft"), folder.path().join(name)).unwrap();
    };
    save("book.lisp", "(in-package \"ACL2\") (defun f () 1)");
    save("main.lisp", "(include-book \"book\") (defthm first-save (equal (f) 1))");
    let mut child = Command::new(env!("CARGO_BIN_EXE_pythia"))
        .args(["check", "main.lisp", "--watch", "--format", "json", "--no-repair"])
        .current_dir(folder.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut results = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut remarks = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut next = || {
        remarks.find(|line| line.as_ref().unwrap().starts_with("watching")).unwrap().unwrap();
        let line = results.find(|line| line.as_ref().unwrap().contains("verdict"));
        let line: Value = serde_json::from_str(&line.unwrap().unwrap()).unwrap();
        format!("{} {}", line["name"].as_str().unwrap(), line["verdict"].as_str().unwrap())
    };
    let mut seen = vec![next()];
    save("main.lisp", "(include-book \"book\") (defthm second-save (equal (f) 22))");
    seen.push(next());
    save("book.lisp", "(in-package \"ACL2\") (defun f () 22)");
    seen.push(next());
    child.kill().unwrap();
    child.wait().unwrap();
    let expected =
        ["FIRST-SAVE none-in-scope", "SECOND-SAVE counterexample", "SECOND-SAVE none-in-scope"];
    assert_eq!(seen, expected);
}

#[test]
fn no_test_is_offered_that_breaks_a_contract() {
    let line =
        &check("(test? (=> (tlp l) (== (* (len l) (/ (len l))) 1)))", "--format json").json()[0];
    assert_eq!((&line["verdict"], line.get("test")), (&json!("counterexample"), None));
}

#[test]
fn a_gap_below_a_mentioned_tolerance_is_found() {
    let run =
        check("(property (x y :rational) (=> (< x y) (<= (+ x 1/100) y)))", "--engine concrete");
    assert!(run.status == 1 && run.stderr.is_empty(), "{run}");
}

#[test]
fn ordered_sets_need_no_book() {
    let text = "(check= (set::mergesort '(b 2 a 2 (1) \"s\")) '(2 \"s\" a b (1)))
(check= (set::union '(1 3) '(2 3)) '(1 2 3))
(check= (set::union '(3 1) '(2)) '(2))
(check= (set::difference '(1 2 3) (set::insert 2 nil)) (set::delete 2 '(1 2 3)))
(property (x y :tl) (set::subset (set::intersect x y) (set::union y x)))";
    let run = check(text, "--rlimit 50000");
    assert!(run.status == 0 && run.stdout.contains("4 of 4 tests pass"), "{run}");
}

#[test]
fn a_clause_that_is_passed_over_is_not_blamed() {
    let text =
        "(definec has (e :all l :tl) :bool (match l (nil nil) ((!e . &) t) (& (has e (cdr l)))))
(property (e :all l :tl) (has e l))";
    let run = check(text, "--rlimit 20000");
    assert!(
        run.stdout.contains("in (has nil nil)") && !run.stdout.contains("  (has e (cdr l))  "),
        "{run}"
    );
}

#[test]
fn a_backquoted_list_is_shown_as_a_list() {
    let text = "(property p (x y :all) (== (car `(,x - ,y)) (cadr `((cons a 'nil) ,y))))";
    let run = check(text, "--rlimit 20000");
    for shown in ["(car (list x '- y))", "(cadr (list '(cons a 'nil) y))", "(check= (car (list "] {
        assert!(run.stdout.contains(shown), "{shown}: {run}");
    }
}
