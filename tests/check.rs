//! The flags, verdicts and exit statuses of `pythia check`.

use crate::common::{check, pythia};
use insta::assert_snapshot;
use serde_json::{Value, json};

const THREE: &str = "(defthm small (implies (true-listp x) (< (len x) 2)))
(defthm fine
  (implies (true-listp x) (equal (append x nil) x)))
(thm (implies (natp n) (< n 5)))";

fn verdicts(text: &str, flags: &str) -> Vec<Value> {
    let lines = check(text, &format!("--format json {flags}")).json();
    lines.into_iter().map(|line| line["verdict"].clone()).collect()
}

#[test]
fn json_has_the_promised_keys() {
    let mut lines = check(THREE, "--format json --scope 2 --bitwidth 4").json();
    for line in &mut lines {
        assert!(line["seconds"].take().is_f64() && line["units"].take().is_u64());
        line.as_object_mut().unwrap().retain(|key, _| key != "tested" && key != "satisfying");
    }
    assert_snapshot!(lines.iter().map(Value::to_string).collect::<Vec<_>>().join("\n"));
}

#[test]
fn scope_and_bitwidth_are_hard_bounds() {
    for engine in ["auto", "relational"] {
        let found = verdicts(THREE, &format!("--scope 1 --bitwidth 3 --engine {engine}"));
        assert_eq!(found, ["none-in-scope"; 3]);
    }
    let text = "(thm (or (atom x) (atom y)))";
    assert_eq!(verdicts(text, "--scope 1 --scope Y=0"), ["none-in-scope"]);
    assert_eq!(verdicts(text, "--scope 0 --scope y=1 --scope x=1"), ["counterexample"]);
}

#[test]
fn only_picks_by_name_or_line() {
    let names = |flags: &str| {
        let lines = check(THREE, &format!("--format json --scope 1 {flags}")).json();
        lines.into_iter().map(|line| line["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names("--only Small --only 4"), ["SMALL", "THM-4"]);
    assert_eq!(names("--only 3 --only thm-4"), ["FINE", "THM-4"]);
}

#[test]
fn count_gives_different_counterexamples() {
    let line = &check("(thm (not (and (natp n) (< n 3))))", "--format json --count 5").json()[0];
    let bindings = |n: &str| json!({"bindings": {"N": n}});
    assert_eq!(line["counterexamples"], json!([bindings("0"), bindings("1"), bindings("2")]));
}

#[test]
fn load_gives_definitions_without_their_conjectures() {
    let run = check("(thm (equal (rev '(1 2)) '(2 1)))", "--load acl2-samples/rev-rev.lisp");
    assert_snapshot!(run, @r"
    -:1: THM-1: no counterexample of any size.
    --- exit 0
    ");
}

#[test]
fn a_function_that_never_returns_is_named() {
    let text = "(defun spin (x) (spin x)) (defun grow (x) (cons x (grow x)))
                (thm (spin x)) (thm (implies (consp x) (grow x)))";
    let run = check(text, "--format json");
    for (line, name) in run.json().iter().zip(["SPIN", "GROW"]) {
        assert_eq!(line["verdict"], "unknown");
        assert!(
            line["reason"].as_str().unwrap().starts_with(&format!("a run of {name} was cut off"))
        );
    }
    assert_eq!((run.status, check(text, "--strict").status), (0, 3));
}

#[test]
fn a_scope_that_is_not_covered_is_status_3() {
    let text =
        "(defun f (x) (if (atom x) x (cons (f (cdr x)) (f (car x))))) (thm (equal (f (f x)) x))";
    assert_eq!(check(text, "--scope 50 --rlimit 20000").status, 3);
}

#[test]
fn vacuous_hypotheses_are_pointed_out() {
    let run = check("(thm (implies (and (consp x) (symbolp x)) nil))", "--scope 2 --format json");
    assert_eq!(run.json()[0]["vacuous"], true);
}

#[test]
fn jobs_change_neither_answers_nor_units() {
    let on = |jobs: u32| {
        let flags = format!("--format json --rlimit 100000 --seed 7 --count 2 --jobs {jobs}");
        let mut lines = check(THREE, &flags).json();
        lines.iter_mut().for_each(|line| _ = line["seconds"].take());
        lines
    };
    assert_eq!(on(1), on(4));
}

#[test]
fn what_stands_around_a_syntax_error_is_checked() {
    assert_snapshot!(check("(thm (consp x))\n(defun f (x)\n  (car x)\n\n(thm (atom x))\n", ""));
}

#[test]
fn a_faulty_definition_affects_only_its_users() {
    let text =
        "(defun size (x) (lenght x))\n(thm (natp (size x)))\n(thm (size x))\n(thm (equal 1 1))";
    assert_snapshot!(check(text, ""));
}

#[test]
fn wrong_calls_are_status_2() {
    let runs = [
        pythia("check no-such-file.lisp"),
        check("(defun f (x) x)", ""),
        check(THREE, "--only nothing"),
        check(THREE, "--scope z=1 --only small"),
        check(THREE, "--timeout soon"),
        check(THREE, "--bitwidth 0"),
    ];
    assert!(runs.iter().all(|run| run.status == 2));
    assert_snapshot!(runs.map(|run| run.stderr).concat());
}

#[test]
fn control_codes_never_reach_the_terminal() {
    let run = check("(defthm |\x1b[2J| (not (equal x \"\x1b[31m\")))\n(thm (\x1b x))", "");
    assert_eq!(run.status, 1);
    assert!(!run.to_string().contains('\x1b'));
}

#[test]
fn emitted_files_stay_in_their_folder() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("out");
    let flags = format!("--count 2 --emit-instances {0} --emit-alloy {0}", inner.display());
    assert_eq!(check("(defthm ../up (implies (true-listp x) (atom x)))", &flags).status, 1);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    for name in ["___UP.als", "___UP.xml", "___UP.txt", "___UP-2.xml"] {
        assert!(inner.join(name).is_file(), "{name}");
    }
}

#[test]
fn symbolp_brings_every_kind_of_atom_into_scope() {
    let text = "(thm (implies (atom x) (or (symbolp x) (characterp x) (integerp x))))";
    assert_eq!(verdicts(text, "--engine relational"), ["counterexample"]);
}

#[test]
fn count_0_lists_every_counterexample() {
    let text = "(thm (implies (integer-listp x) (< (len x) 2)))";
    let run = check(text, "--format json --count 0 --scope 2 --bitwidth 3 --engine relational");
    assert_eq!(run.json()[0]["counterexamples"].as_array().unwrap().len(), 64);
}

#[test]
fn a_function_that_loops_on_small_inputs_gives_unknown() {
    assert_eq!(verdicts("(defun f (x) (if (consp x) (f x) t)) (thm (f x))", ""), ["unknown"]);
}

#[test]
fn faults_in_definitions_are_reported_at_their_cause() {
    let unused = "(defun f (x) (+ x y))\n(thm (equal x x))";
    let swallowing = "(defun f (x) (car x)\n(defthm a (equal (f x) x)))\n(defthm b (equal x x))";
    let unclosed = "(defun f (x)\n  (car x)\n(defthm a (equal (f x) x))";
    assert_snapshot!(
        [unused, swallowing, unclosed].map(|text| check(text, "").to_string()).join("\n\n")
    );
}

#[test]
fn explanations_follow_rebinding_and_the_disjunct_that_applies() {
    let text = "(thm (implies (natp n) (let ((n (+ n 1))) (equal n 0))))
(defun okp (x) (or (and (consp x) (natp (car x)) (okp (cdr x))) (null x)))
(thm (implies (integer-listp x) (okp x)))";
    assert_snapshot!(check(text, ""));
}

#[test]
fn a_range_outside_the_width_is_never_taken_as_covered() {
    let text = "(thm (implies (and (integerp x) (<= 100 x)) (not (equal (* x x) (* 1000 1000 1000 1000)))))
                (thm (implies (complex-rationalp x) (< (imagpart x) 70)))";
    assert_eq!(verdicts(text, "--engine symbolic --rlimit 20000000"), ["counterexample"; 2]);
}

#[test]
fn ratios_and_wide_integers_shrink_to_their_bounds() {
    let text = "(thm (implies (and (rationalp x) (not (integerp x))) (< x 5)))
                (thm (implies (integerp x) (<= (- (expt 2 130)) x)))";
    let found = check(text, "--format json --rlimit 5000000").json();
    let values: Vec<_> =
        found.iter().map(|line| &line["counterexamples"][0]["bindings"]["X"]).collect();
    assert_eq!(values, ["11/2", "-1361129467683753853853498429727072845825"]);
}

#[test]
fn a_constant_with_shared_parts_is_not_walked_as_a_tree() {
    let text = "(defun d (n x) (if (zp n) x (let ((y (d (1- n) x))) (cons y y))))
                (defconst *c* (d 40 1))
                (thm (implies (natp x) (not (equal x *c*))))";
    assert_eq!(verdicts(text, "--rlimit 50000"), ["none-in-scope"]);
}

#[test]
fn recursion_that_swaps_its_arguments_ends_in_the_solver() {
    let text = "(defun shuffle (x y acc)
  (cond ((and (endp x) (endp y)) acc)
        ((endp y) (shuffle y x acc))
        ((endp x) (shuffle x (cdr y) (cons (car y) acc)))
        (t (shuffle x nil (shuffle acc nil y)))))
(thm (implies (and (true-listp x) (true-listp y))
              (equal (shuffle x y nil) (if (endp x) (revappend y nil) (revappend x y)))))";
    assert_eq!(check(text, "--engine symbolic --rlimit 100000").status, 0);
}
