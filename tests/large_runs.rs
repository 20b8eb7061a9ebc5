//! Shards, summaries and JUnit XML.

use std::fs;

use crate::common::{check, pythia, pythia_with};
use itertools::Itertools;
use serde_json::{Value, json};

const RUN: &str = "check benches/novice/lists.lisp acl2-samples/homework.lisp --rlimit 20000 --no-repair --format json";

const MIXED: &str = "(defthm a<b (< a b)) (thm (equal x x)) (thm (equal x '|\u{1}&|))
(defthm lost (missing x))
(check= (+ 1 1) 3)";

fn summary(lines: &str, flags: &[&str]) -> crate::common::Run {
    pythia_with(&[&["summary", "-"], flags].concat(), lines)
}

#[test]
fn shards_add_up_to_the_whole_run() {
    let essence = |mut line: Value| {
        line.as_object_mut()
            .unwrap()
            .retain(|key, _| !["seconds", "shard"].contains(&key.as_str()));
        line.to_string()
    };
    let whole = pythia(RUN);
    let shards = (1..=3).map(|index| pythia(&format!("{RUN} --shard {index}/3"))).collect_vec();
    assert!(shards.iter().all(|shard| shard.json().len() >= 4));
    let parts = shards.iter().flat_map(|shard| shard.json()).map(essence).sorted().collect_vec();
    assert_eq!(parts, whole.json().into_iter().map(essence).sorted().collect_vec());
    let combined = summary(&shards.iter().rev().map(|shard| &shard.stdout).join(""), &[]);
    assert_eq!(combined.to_string(), summary(&whole.stdout, &[]).to_string());
    let partial = summary(&shards[1].stdout, &[]);
    assert_eq!(partial.stderr, "warning: no line comes from shard 1/3, 3/3\n");
}

#[test]
fn a_shard_may_be_empty_but_not_out_of_range() {
    assert_eq!(check("(thm (equal x 1))", "--shard 2/2").to_string(), "--- exit 0");
    for shard in ["0/2", "3/2", "1/0", "1", "a/b"] {
        let run = check("(thm t)", &format!("--shard {shard}"));
        assert!(run.status == 2 && run.stderr.contains("I from 1 to N"), "{run}");
    }
}

#[test]
fn a_summary_lists_findings_and_counts() {
    let lines = check(MIXED, "--format json").stdout;
    insta::assert_snapshot!(summary(&lines, &[]));
    let total = json!({"counterexample": 2, "none-in-scope": 1, "unsupported": 1, "check": 1});
    assert_eq!(summary(&lines, &["--format", "json"]).json()[0]["total"], total);
}

#[test]
fn a_rerun_supersedes_an_interrupted_one() {
    let text = "(defthm rare (not (equal (* x x) 1369)))";
    let (short, long) = (check(text, "--format json --rlimit 1"), check(text, "--format json"));
    for lines in [[&short, &long], [&long, &short]] {
        let run = summary(&lines.iter().map(|it| &it.stdout).join(""), &["--format", "json"]);
        assert_eq!(run.json()[0]["total"], json!({"counterexample": 1}));
    }
    for length in 1..long.stdout.find('\n').unwrap() {
        if length % 16 == 1 {
            let run = summary(&format!("{}{}", short.stdout, &long.stdout[..length]), &[]);
            assert_eq!((run.status, &*run.stderr), (3, "warning: -:4: the last line is cut off\n"));
        }
    }
}

#[test]
fn other_text_is_refused_with_its_place() {
    for text in ["(thm t)\n", "{}\n", "{\"name\":\"A\",\"file\":\"f\",\"line\":1}\n", "[1]\n"] {
        let run = summary(&format!("\n{text}"), &[]);
        assert!(run.status == 2 && run.stderr.starts_with("error: -:2: this is no line"), "{run}");
    }
}

#[test]
fn junit_is_the_same_from_check_and_from_summary() {
    let folder = tempfile::tempdir().unwrap();
    let [direct, later] =
        ["direct.xml", "later.xml"].map(|it| folder.path().join(it).display().to_string());
    let lines = check(MIXED, &format!("--format json --junit {direct}")).stdout;
    summary(&lines, &["--junit", &later]);
    assert_eq!(fs::read(&direct).unwrap(), fs::read(&later).unwrap());
    check(&format!("{MIXED}\n(thm"), &format!("--junit {direct}"));
    let xml = fs::read_to_string(&direct).unwrap();
    let mut parts = xml.split(" time=\"");
    let start = parts.next().unwrap().to_owned();
    insta::assert_snapshot!(parts.fold(start, |all, part| all + part.split_once('"').unwrap().1));
}
