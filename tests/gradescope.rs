//! `--gradescope`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::common::site::Site;
use crate::common::{Run, guide_blocks};

const COURSE: &str = "; Points 0 to 5 lie on a line.
(check= (double 0) 0)

; weight: 2.5
; It must be even.
(property is-even (n :nat)
  (evenp (double n)))

(property grows (n :pos)
  (< n (double n))) ;; points = 3; the hard one
(check= (double 4) 8) ; weight 0
";

fn marks(site: &Site, files: &str) -> (Run, Value) {
    let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
    command.args(
        format!("check {files} --against course.lisp --rlimit 20000 --gradescope results.json")
            .split(' '),
    );
    let run = site.finish(command.spawn().unwrap());
    (
        run,
        fs::read(site.path("results.json"))
            .map_or(Value::Null, |it| serde_json::from_slice(&it).unwrap()),
    )
}

fn site_with(course: &str, submission: &str) -> Site {
    let site = Site::new();
    site.write("course.lisp", course);
    site.write("in/work.lisp", submission);
    site
}

fn column(results: &Value, key: &str) -> Value {
    results["tests"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[test]
fn each_claim_is_a_test_with_its_weight_and_its_counterexample_but_no_mend() {
    let site = site_with(COURSE, "(definec double (n :nat) :pos (* n 3))");
    let (run, results) = marks(&site, "in");
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(format!("{results:#}"));
    site.write("in/work.lisp", "(definec double (n :nat) :nat (* n 2))");
    assert_eq!(marks(&site, "in").1["score"], 6.5);
}

#[test]
fn work_that_cannot_be_checked_earns_nothing_out_of_the_full_marks() {
    let narrow = "(definec double (n :nat) :nat :ic nil 0)";
    for (file, submission) in [
        ("in", ""),
        ("in", "(definec double (n"),
        ("in", narrow),
        ("in", "(\0a\0)\0"),
        ("lost.lisp", ""),
    ] {
        let (_, results) = marks(&site_with(COURSE, submission), file);
        assert_eq!(column(&results, "max_score"), json!([1.0, 2.5, 3.0, 0.0]), "{submission}");
        assert_eq!(column(&results, "status"), json!(vec!["failed"; 4]), "{submission}");
        assert_eq!(results["score"], 0.0);
    }
}

#[test]
fn a_function_that_loops_on_larger_inputs_earns_nothing_for_its_properties() {
    let loops = "(definec double (n :nat) :nat (if (> n 40) (double n) (* 2 n)))";
    let (_, results) = marks(&site_with(COURSE, loops), "in");
    assert_eq!(column(&results, "status"), json!(["passed", "failed", "failed", "passed"]));
}

#[test]
fn a_submission_without_a_package_is_read_in_the_courses() {
    let course = format!("(in-package \"ACL2S\")\n{COURSE}");
    assert_eq!(marks(&site_with(&course, "(defun double (n) (* 2 n))"), "in").1["score"], 6.5);
}

#[test]
fn a_fault_of_the_course_or_of_the_call_gives_no_marks() {
    let site = site_with("(check= (f) 1) ; weight: 1,5", "(definec f () :nat 1)");
    let refuses = |words: &str| {
        let (run, results) = marks(&site, "in");
        assert!(
            run.status == 2 && run.stderr.contains(words) && results.get("score").is_none(),
            "{run}"
        );
    };
    refuses("course.lisp:1: a weight is a number");
    site.write("results.json", "{\"mine\": 1}");
    refuses("not a results file as Pythia wrote it");
    fs::remove_file(site.path("results.json")).unwrap();
    site.write("in/other.lisp", "");
    refuses("marks one file");
}

#[test]
fn the_guides_autograder_marks_a_submission() {
    let site = Site::new();
    let script = guide_blocks("bash").into_iter().find(|it| it.contains("--gradescope")).unwrap();
    site.write("run_autograder", &script.replace("cd /autograder", "cd grader"));
    site.write("grader/source/course.lisp", COURSE);
    std::os::unix::fs::symlink(
        Path::new(env!("CARGO_BIN_EXE_pythia")),
        site.path("grader/source/pythia"),
    )
    .unwrap();
    for (name, score) in [("misnamed.lisp", 0.0), ("hw1.lisp", 6.5)] {
        site.write(&format!("grader/submission/{name}"), "(definec double (n :nat) :nat (+ n n))");
        let run = site.finish(site.command("bash").arg("run_autograder").spawn().unwrap());
        let results: Value =
            serde_json::from_slice(&fs::read(site.path("grader/results/results.json")).unwrap())
                .unwrap();
        assert_eq!((run.status, &results["score"]), (0, &json!(score)), "{run}");
    }
}
