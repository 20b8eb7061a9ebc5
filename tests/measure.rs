//! `pythia measure`, and `--isolate`.

use crate::common::{Run, check, pythia, pythia_with};
use serde_json::{Value, json};

/// The first is found by luck, at a cost that varies; the second is true.
const CONJECTURES: &str = "
(defun rev (x) (if (endp x) nil (append (rev (cdr x)) (list (car x)))))
(defun sum (x) (if (endp x) 0 (+ (car x) (sum (cdr x)))))
(defthm lucky (implies (and (nat-listp x) (< 5 (len x))) (not (equal (mod (sum x) 101) 77))))
(defthm steady (equal (len (rev x)) (len x)))";

const SEVERAL: &str = "
(defun rev (x) (if (endp x) nil (append (rev (cdr x)) (list (car x)))))
(defthm several
  (implies (or (true-listp x) (stringp x))
           (and (equal (len (rev x)) (len x))
                (if (consp x) (equal (car (rev x)) (car x)) (equal (rev x) x)))))";

fn measure(text: &str, flags: &str) -> Run {
    let arguments = format!("measure - {flags}");
    pythia_with(&arguments.split_whitespace().collect::<Vec<_>>(), text)
}

#[test]
fn the_seeds_that_it_names_reproduce_both_extremes() {
    let flags = "--only lucky --rlimit 300000 --format json";
    let line = &measure(CONJECTURES, &format!("{flags} --seeds 6 --seed 3")).json()[0];
    for extreme in ["min", "max"] {
        let seed = &line[format!("{extreme}_seed")];
        let again = check(CONJECTURES, &format!("{flags} --seed {seed} --jobs 2"));
        assert_eq!(again.json()[0]["units"], line[extreme]);
    }
    let [min, max, span] = ["min", "max", "span"].map(|key| line[key].as_f64().unwrap());
    assert!(min < max && (span - max / min).abs() < 1e-9, "{line}");
    assert_eq!(line["runs"][0]["seed"], 3);
}

#[test]
fn the_result_does_not_depend_on_the_cores() {
    let on = |jobs| measure(CONJECTURES, &format!("--seeds 3 --rlimit 50000 --jobs {jobs}")).stdout;
    assert_eq!(on(1), on(3));
}

#[test]
fn a_true_conjecture_runs_out_unless_it_has_a_scope() {
    let flags = "--only steady --seeds 2 --rlimit 60000 --format json";
    let line = &measure(CONJECTURES, flags).json()[0];
    assert_eq!([&line["out_of_resources"], &line["max"]], [2, 60000]);
    let line = &measure(CONJECTURES, &format!("{flags} --scope 2")).json()[0];
    assert_eq!((&line["outcome"], &line["out_of_resources"]), (&json!("covered"), &json!(0)));
}

const SAVED: &str = "tests/data/measure/version-1.json";

#[test]
fn a_saved_run_is_ranked_flagged_and_compared() {
    insta::assert_snapshot!(pythia(&format!(
        "measure {SAVED} --compare tests/data/measure/earlier.json --strict"
    )));
}

#[test]
fn thresholds_are_flags() {
    let warnings = |flags: &str| -> Vec<Value> {
        let lines = pythia(&format!("measure {SAVED} --format json {flags}")).json();
        lines.iter().map(|line| line["warnings"].clone()).collect()
    };
    let (flips, wide) = ("verdict-changes", "wide-span");
    assert_eq!(warnings(""), [json!([flips, wide]), json!([]), json!([wide])]);
    assert_eq!(
        warnings("--find-span 100 --cover-span 100"),
        [json!([flips]), json!([]), json!([])]
    );
    assert_eq!(warnings("--floor 0")[1], json!([wide]));
}

#[test]
fn what_is_saved_shows_the_same_again() {
    let folder = tempfile::tempdir().unwrap();
    let [saved, page] = ["run.json", "run.html"].map(|it| folder.path().join(it));
    let [saved, page] = [saved.to_str().unwrap(), page.to_str().unwrap()];
    let first = measure(SEVERAL, &format!("--scope 2 --isolate --seeds 2 --save {saved}"));
    assert!(first.stdout.contains("costs most"), "{first}");
    assert_eq!(pythia(&format!("measure {saved}")).stdout, first.stdout);
    assert_eq!(pythia(&format!("measure {SAVED} --report {page}")).status, 0);
    let page = std::fs::read_to_string(page).unwrap();
    insta::assert_snapshot!(page.split_once("</style>").unwrap().1);
}

#[test]
fn wrong_calls_are_explained() {
    let folder = tempfile::tempdir().unwrap();
    let saved = std::fs::read_to_string(SAVED).unwrap();
    let no_runs = r#"{"pythia-measure":1,"conjectures":[{"runs":[]}]}"#;
    let newer = saved.replace(r#""pythia-measure": 1"#, r#""pythia-measure": 2"#);
    for (text, cause) in [(&*newer, "version 2"), (&saved[..90], "EOF"), (no_runs, "one run")] {
        let path = folder.path().join("run.json");
        std::fs::write(&path, text).unwrap();
        let run = pythia_with(&["measure", path.to_str().unwrap()], "");
        assert!(run.status == 2 && run.stderr.contains(cause), "{run}");
    }
    for flags in ["--seeds 0", "--only absent", "--scope q=1", "--save a.lisp", "--find-span 0.5"] {
        assert_eq!(measure(CONJECTURES, flags).status, 2, "{flags}");
    }
}

#[test]
fn check_says_which_parts_are_false() {
    insta::assert_snapshot!(check(SEVERAL, "--isolate --scope 2"));
}

#[test]
fn a_part_assumes_the_earlier_ones() {
    let verdicts = |formula: &str| -> Vec<Value> {
        let run = check(&format!("(thm {formula})"), "--isolate --scope 1 --format json");
        let parts = run.json()[0]["parts"].as_array().cloned().unwrap_or_default();
        parts.iter().map(|part| (part["verdict"] == "counterexample").into()).collect()
    };
    assert_eq!(verdicts("(and (natp x) (integerp x) (posp x))"), [true, false, true]);
    assert_eq!(verdicts("(iff (natp x) (integerp x))"), [false, true]);
    assert_eq!(verdicts("(not (or (consp x) (car x)))"), [true, false]);
    assert_eq!(verdicts("(let ((y (cdr x))) (cond ((consp y) x) (t y)))"), [false, true]);
    assert_eq!(
        verdicts("(let ((y x)) (implies (or (eql y 1) (eql y 2)) (eql y 1)))"),
        [false, true]
    );
    assert_eq!(verdicts("(consp x)"), Vec::<Value>::new());
}
