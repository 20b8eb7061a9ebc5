//! Tests against the installed ACL2.

use std::fs;

#[test]
#[ignore = "needs ACL2"]
fn acl2_admits_the_samples_definitions() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/acl2-samples")).unwrap() {
        let path = entry.unwrap().path();
        // One sample is about rejected definitions, and the homework needs a newer ACL2s.
        if path.extension().is_some_and(|extension| extension == "lisp")
            && !path.ends_with("admissions.lisp")
            && !path.file_name().unwrap().to_str().unwrap().starts_with("homework")
        {
            let text = fs::read_to_string(&path).unwrap().replace("(defthm ", "(skipped ");
            let script =
                format!("(defmacro skipped (&rest parts) (list 'quote (len parts))) {text}");
            let output = crate::common::run("acl2", &[], script.as_bytes()).stdout;
            assert!(
                output.contains("Form:  ( DEFUN") && !output.contains("ACL2 Error"),
                "{path:?}"
            );
        }
    }
}

/// Each conjecture of `text` is false. ACL2 must prove its replay, and so confirm that.
fn assert_replays(text: &str) {
    let lines = crate::common::check(text, "--format json").json();
    let replays: Vec<&str> = lines.iter().filter_map(|line| line["replay"].as_str()).collect();
    let definitions = text.replace("(defthm ", "(skipped ");
    let script = format!(
        "(defmacro skipped (&rest parts) (list 'quote (len parts))) {definitions} {}",
        replays.join("\n")
    );
    let output = crate::common::run("acl2", &[], script.as_bytes()).stdout;
    assert!(!replays.is_empty() && !output.contains("ACL2 Error"), "{output}");
    assert_eq!(output.matches("Proof succeeded.").count(), replays.len());
}

#[test]
#[ignore = "needs ACL2"]
fn acl2_confirms_each_replay() {
    for name in ["lists", "numbers", "text", "trees"] {
        let path = format!("{}/benches/novice/{name}.lisp", env!("CARGO_MANIFEST_DIR"));
        assert_replays(&fs::read_to_string(path).unwrap());
    }
    assert_replays(
        "(defun split (x) (declare (xargs :guard (consp x))) (mv (car x) (cdr x)))
         (defthm whole (equal (cons (mv-nth 0 (split x)) (mv-nth 1 (split x))) x))",
    );
}

#[test]
#[ignore = "needs ACL2"]
fn acl2_accepts_a_replay_of_each_kind_of_reading_and_no_forged_one() {
    let file = "tests/data/open/readings.lisp";
    let lines =
        crate::common::pythia(&format!("check {file} --format json --no-repair --rlimit 2000000"))
            .json();
    let text =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/open/readings.lisp"))
            .unwrap();
    let definitions = text
        .replace("(defthm false-", "(skipped false-")
        .replace("(defthm true-", "(skipped true-");
    let replay = |name: &str| {
        lines.iter().find(|it| it["name"] == name).unwrap()["replay"].as_str().unwrap()
    };
    let mut events: Vec<(String, bool)> =
        lines.iter().filter_map(|it| Some((it["replay"].as_str()?.into(), true))).collect();
    // A model that breaks its constraint, and one in which the conjecture holds.
    for value in ["300", "0"] {
        let forged = replay("FALSE-CONSTANT")
            .replace("(DEFUN WIDTH-MODEL NIL 200)", &format!("(DEFUN WIDTH-MODEL NIL {value})"));
        events.push((forged, false));
    }
    let mut script =
        format!("(defmacro skipped (&rest parts) (list 'quote (len parts))) {definitions}");
    for (at, (event, _)) in events.iter().enumerate() {
        script += &format!("\n(er-progn {event} (value (cw \"~%accepted ~x0.~%\" {at})))");
    }
    let output = crate::common::run("acl2", &[], script.as_bytes()).stdout;
    for (at, (event, is_sound)) in events.iter().enumerate() {
        assert_eq!(output.contains(&format!("accepted {at}.")), *is_sound, "{event}");
    }
}
