//! Submissions that must not pass under `--against`.

use crate::common::{Run, pythia};

fn mark(submissions: &str) -> Run {
    let course = "--against tests/data/marking/course.lisp --rlimit 100000 --no-repair";
    pythia(&format!("check tests/data/marking/class{submissions} {course}"))
}

#[test]
fn only_the_right_submission_passes() {
    for (name, status) in
        [("right", 0), ("own-rev", 1), ("retypes", 1), ("borrows", 2), ("peeks", 2), ("empty", 3)]
    {
        let run = mark(&format!("/{name}.lisp"));
        assert_eq!(run.status, status, "{name}: {run}");
    }
}

#[test]
fn no_line_from_outside_a_submission_is_shown() {
    let run = mark("").to_string();
    assert!(run.contains("may load only") && !run.to_lowercase().contains("s1,91"), "{run}");
}
