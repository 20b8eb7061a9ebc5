//! Expensive functions, large stobjs, and inputs that only a program can build.

use itertools::Itertools;
use serde_json::Value;

use crate::common::{Run, check, pythia, pythia_with};

fn file(name: &str, flags: &str) -> Run {
    pythia(&format!("check tests/data/real-work/{name}.lisp --rlimit 3000000 --no-repair {flags}"))
}

fn verdicts(lines: &[Value]) -> String {
    lines.iter().filter_map(|line| line["verdict"].as_str()).join(" ")
}

const COUNTER: &str = "
    (defun get-key (key record) (cdr (assoc-equal key record)))
    (defun start () '((:phase . idle) (:count . 0) (:sum . 0)))
    (defun next (st action)
      (let ((count (get-key :count st)))
        (case action
          (tick `((:phase . busy) (:count . ,(+ 1 count)) (:sum . ,(+ count (get-key :sum st)))))
          (rest `((:phase . idle) (:count . ,(if (= count 40) 0 count)) (:sum . ,(get-key :sum st))))
          (t st))))
    (defun good (st)
      (let ((count (get-key :count st)))
        (and (natp count)
             (member (get-key :phase st) '(idle busy))
             (equal (* 2 (get-key :sum st)) (* count (- count 1))))))
    (defthm stays-good (implies (good st) (good (next st action))))";

#[test]
fn a_function_that_terminates_gets_a_scope_and_its_tests() {
    for name in ["no-return", "isort"] {
        let lines = file(name, "--format json").json();
        assert_eq!(verdicts(&lines), "none-in-scope", "{name}");
        assert!(lines[0]["satisfying"].as_u64() > Some(100), "{name}");
    }
}

#[test]
fn a_large_stobj_is_shown_by_what_was_written() {
    insta::assert_snapshot!(file("big-array", ""));
}

#[test]
fn a_memory_of_a_million_cells_costs_only_those_that_are_touched() {
    let text = "(defstobj m (cells :type (array (unsigned-byte 8) (1048576)) :initially 0))
        (defun poke (a v m) (update-cellsi (mod a 65536) v m))
        (defmacro frame (write)
          `(thm (implies (and (mp m) (natp a) (< a 1048576) (natp b) (< b 1048576) (/= a b)
                              (unsigned-byte-p 8 v))
                         (equal (cellsi b (,write a v m)) (cellsi b m)))))
        (frame poke)
        (frame update-cellsi)";
    let lines = check(text, "--format json").json();
    assert_eq!(verdicts(&lines), "counterexample none-in-scope");
    assert_eq!(lines[1].get("vacuous"), None);
    assert!(lines[1]["scope"]["conses"].as_u64() >= Some(3), "{}", lines[1]);
}

#[test]
fn the_state_has_an_oracle_to_search() {
    let lines = file("state", "--format json").json();
    assert_eq!(lines[0]["counterexamples"][0]["bindings"]["N"], "1");
}

#[test]
fn states_are_reached_by_steps() {
    let text = COUNTER.replace("(= count 40)", "(= count 4)");
    let requests = r#"{"op":"reset"}
        {"op":"step","action":"explore","quota":500000}"#;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("counter.lisp");
    std::fs::write(&path, text).unwrap();
    let run = pythia_with(&["env", path.to_str().unwrap()], requests);
    let info = &run.records()[2]["info"];
    assert_eq!(info["bindings"]["ST"], "((:PHASE . BUSY) (:COUNT . 4) (:SUM . 6))", "{run}");
}

#[test]
fn a_trace_is_shown_step_by_step() {
    let run = check(COUNTER, "--rlimit 5000000");
    assert!(run.stdout.contains("st = (let* ((st (start))"), "{run}");
    assert_eq!(run.stdout.matches("(st (next st 'tick))").count(), 40, "{run}");
}

#[test]
fn a_variable_is_drawn_from_a_term() {
    let text = "(defun digest (x) (mod (* (nfix x) (nfix x) 7919) 1000003))
        (thm (implies (and (natp a) (equal (+ 1 (digest a)) (+ 1 b)) (< 100 b)) (evenp b)))
        (thm (implies (natp b) (natp (+ b 1))))";
    let flags = ["check", "-", "--rlimit", "200000", "--no-repair", "--with", "b=(digest a)"];
    insta::assert_snapshot!(pythia_with(&flags, text));
    for (wrong, status) in [("c=a", 2), ("b", 2), ("b=(missing a)", 3)] {
        let run = pythia_with(&[&flags[..6], &[wrong]].concat(), text);
        assert_eq!(run.status, status, "{wrong}: {run}");
    }
}

#[test]
fn hypotheses_conflict_only_if_they_do_at_any_size() {
    let text = "(thm (implies (and (natp n) (< 5000 (len x)) (equal n (len x))) (consp x)))";
    let run = check(text, "--rlimit 100000 --format json");
    assert_eq!(run.json()[0].get("conflict"), None);
}

#[test]
#[ignore = "needs ACL2"]
fn values_are_shown_in_the_terms_of_their_books() {
    let cpu = file("cpu-stobj", "").stdout;
    assert_eq!(cpu.matches("cpu = (create-cpu)").count(), 2, "{cpu}");
    let products = file("fty-opt", "").stdout;
    assert_eq!(products.matches("c = (make-cfg :width ").count(), 2, "{products}");
    let floats = file("expo-fuel", "").stdout;
    assert!(floats.contains("is false") && floats.contains("a = #x"), "{floats}");
}

#[test]
fn a_scope_names_the_arrays_that_it_counts_by_their_cells() {
    let text = "(defstobj kid (a :type (array bit (300)) :initially 0))
        (defstobj pair (first-kid :type kid) (others :type (array kid (2))))
        (thm (implies (pairp pair) (consp pair)))";
    let run = check(text, "--scope 4");
    assert!(run.stdout.contains("the array (nth 0 (nth 0 pair)) counts as 1 cons"), "{run}");
}

#[test]
fn resizable_and_middling_arrays_start_from_the_initial_stobj() {
    let text = "(defstobj st (r :type (array bit (1000)) :initially 0 :resizable t))
        (thm (implies (and (stp st) (equal (r-length st) 900)) (equal (ri 0 st) 0)))
        (defstobj two (a :type (array bit (200)) :initially 0) (b :type (array bit (200)) :initially 0))
        (defun good (two) (and (twop two) (equal (ai 0 two) 0)))
        (thm (implies (good two) (equal (bi 0 two) 0)))";
    let run = check(text, "--rlimit 300000");
    assert!(run.stdout.contains("st = (update-ri 0 1 (resize-r 900 (create-st)))"), "{run}");
    assert!(run.stdout.contains("two = (update-bi 0 1 (create-two))"), "{run}");
}

#[test]
fn a_table_is_not_taken_for_an_initial_state() {
    let text = "(table notes 'first '(1 2))
        (defun good (st) (consp st))
        (defun next (st) (cdr st))
        (thm (implies (good st) (good (next st))))";
    assert_eq!(verdicts(&check(text, "--format json").json()), "counterexample");
}
