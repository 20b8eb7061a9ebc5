//! Every task leaves a record, and every format is a fold over the records.

use std::collections::BTreeMap;
use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::site::Site;
use crate::common::{Run, check, pythia_with};

const FULL: &str = "(defun full (n) (if (zp n) nil (let ((s (full (1- n)))) (cons s s))))";

fn summary(lines: &str, flags: &[&str]) -> Run {
    pythia_with(&[&["summary", "-"], flags].concat(), lines)
}

fn pythia_at(site: &Site, arguments: &str) -> Run {
    let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
    site.finish(command.args(arguments.split_whitespace()).spawn().unwrap())
}

/// As in `test:test-passed`, for each record.
fn outcomes(run: &Run) -> String {
    let show = |it: &Value| {
        format!("{}:{}", it["record"].as_str().unwrap(), it["outcome"].as_str().unwrap())
    };
    run.records().iter().map(show).join(" ")
}

/// Events, with `#` for a number that tells them apart, and the outcomes that each must have.
const EVENTS: [(&str, &[&str]); 11] = [
    ("(defthm t# (equal x x))", &["none-in-scope"]),
    ("(defthm t# (consp x))", &["false"]),
    ("(defthm t# (implies (and (consp x) (atom x)) y))", &["vacuous"]),
    ("(defthm t# (missing x))", &["unsupported"]),
    (
        "(defun-sk s# () (exists r (and (rationalp r) (equal (* r r) 2)))) (defthm t# (s# ))",
        &["unknown"],
    ),
    ("(check= (+ 1 1) 2)", &["test-passed"]),
    ("(check= (+ 1 1) 3)", &["test-failed"]),
    ("(check= (missing) 3)", &["unsupported"]),
    ("(definec f# (x :nat) :nat x)", &["no-fault"]),
    ("(definec f# (x :nat) :nat (- x 1))", &["fault"]),
    ("(thm (equal #\\nonsense 1))", &["syntax-error"]),
];

#[test]
fn all_formats_agree_on_random_runs() {
    for seed in 0..12 {
        let (site, mut rng) = (Site::new(), fastrand::Rng::with_seed(seed));
        let mut expected = BTreeMap::<&str, usize>::new();
        for file in 0..rng.usize(1..4) {
            let mut text = "(in-package \"ACL2S\")\n".to_owned();
            for number in 0..rng.usize(..5) {
                let (event, outcomes) = EVENTS[rng.usize(..EVENTS.len())];
                text += &(event.replace("# ", &format!("{number} ")) + "\n");
                outcomes.iter().for_each(|it| *expected.entry(it).or_default() += 1);
            }
            site.write(&format!("in/{file}.lisp"), &text);
        }
        let strict = if rng.bool() { "--strict" } else { "" };
        let flags = format!("check in --rlimit 30000 --no-repair {strict}");
        let text = pythia_at(&site, &format!("{flags} --junit a.xml --report a.html"));
        let lines = pythia_at(&site, &format!("{flags} --format json"));
        site.write("lines", &lines.stdout);
        let summed = pythia_at(&site, "summary lines --junit b.xml");
        let count =
            |outcomes: &[&str]| outcomes.iter().filter_map(|it| expected.get(it)).sum::<usize>();

        let records = lines.records();
        let results = records.iter().filter(|it| it["outcome"] != "complete");
        let counted = results.map(|it| it["outcome"].as_str().unwrap()).counts();
        assert_eq!(counted.into_iter().collect::<BTreeMap<_, _>>(), expected, "{lines}");

        let failures = count(&["false", "test-failed", "fault"]);
        let status = match () {
            _ if count(&["syntax-error"]) > 0 => 2,
            _ if failures > 0 => 1,
            _ if count(&["unsupported"]) + strict.len() * count(&["unknown"]) > 0 => 3,
            _ => 0,
        };
        assert_eq!([text.status, lines.status, summed.status], [status; 3], "{text}");
        assert_eq!(records.last().unwrap()["status"], status);

        let table =
            |run: &Run| run.stdout[run.stdout.rfind("file ").unwrap_or(0)..].trim().to_owned();
        assert_eq!(table(&text), table(&summed));
        assert_eq!(text.stdout.matches(" is false.").count(), count(&["false"]));

        let [direct, later, page] =
            ["a.xml", "b.xml", "a.html"].map(|it| fs::read_to_string(site.path(it)).unwrap());
        let totals = format!(
            r#"name="pythia" tests="{}" failures="{failures}" errors="{}" skipped="{}""#,
            expected.values().sum::<usize>(),
            count(&["syntax-error"]),
            count(&["unknown", "unsupported"])
        );
        assert!(direct.contains(&totals) && later.contains(&totals), "{totals}\n{direct}");
        for (outcome, count) in &expected {
            assert!(
                page.contains(&format!("\">{count} {}", outcome.replace('-', " "))),
                "{outcome}"
            );
        }
    }
}

#[test]
fn a_summary_has_the_status_of_its_run() {
    let associative = "(thm (equal (append (append x y) z) (append x (append y z))))";
    let cases = [
        ("(definec f (x :nat) :nat (g x))", "", 3),
        ("(defthm a (equal x x))\n(defthm b (equal x 1)\n", "", 2),
        (associative, "--scope 500 --rlimit 20000", 3),
        ("(defun f (x) x)", "", 2),
        ("(thm t)", "--only absent", 2),
    ];
    for (text, flags, status) in cases {
        let (run, site) = (check(text, &format!("--format json {flags}")), Site::new());
        let junit = site.path("a.xml").display().to_string();
        assert_eq!(
            (run.status, summary(&run.stdout, &["--junit", &junit]).status),
            (status, status)
        );
        let mark = if status == 2 { "<error" } else { "<skipped" };
        assert!(fs::read_to_string(junit).unwrap().contains(mark), "{text}");
    }
}

#[test]
fn what_passes_has_a_line_too() {
    let run =
        check("(definec f (x :nat) :nat x) (check= (f 1) 1) (check= (f 2) 2)", "--format json");
    assert_eq!(
        outcomes(&run),
        "audit:no-fault test:test-passed test:test-passed file:complete end:complete"
    );
    let summed = summary(&run.stdout, &["--format", "json"]);
    assert_eq!((summed.status, &summed.json()[0]["total"]["test-passed"]), (0, &json!(2)));
}

#[test]
fn a_run_that_died_is_told_from_a_clean_one() {
    let shard = |it: &str| {
        check("(thm t) (thm (consp (list x)))", &format!("--format json --shard {it}")).stdout
    };
    let (first, second, idle) = (shard("1/3"), shard("2/3"), shard("3/3"));
    let dead = second.lines().next().unwrap().to_owned() + "\n";
    let cases = [
        (format!("{first}{second}{idle}"), 0, ""),
        (format!("{first}{dead}{idle}{second}"), 0, ""),
        (format!("{first}{dead}{idle}"), 3, "warning: shard 2/3 did not finish, in or after -\n"),
        (format!("{first}{second}"), 3, "warning: no line comes from shard 3/3\n"),
        (String::new(), 3, "warning: - is empty: its run wrote no result\n"),
    ];
    for (lines, status, warning) in cases {
        let run = summary(&lines, &[]);
        assert_eq!((run.status, &*run.stderr), (status, warning));
    }
}

#[test]
fn an_interrupted_run_says_so_in_its_last_line() {
    use std::io::{BufRead, BufReader, Read};
    let site = Site::new();
    site.write("a.lisp", "(thm t) (thm (equal (len (append x y)) (+ (len x) (len y)))) (thm nil)");
    let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
    let mut child =
        command.args("check a.lisp --timeout 0 --format json".split(' ')).spawn().unwrap();
    let (mut output, mut lines) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    output.read_line(&mut lines).unwrap();
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    output.read_to_string(&mut lines).unwrap();
    assert_eq!((site.finish(child).status, summary(&lines, &[]).status), (3, 3));
    assert!(lines.lines().last().unwrap().contains(r#""record":"end","outcome":"cut-short""#));
}

#[test]
fn the_lines_of_the_first_release_are_read_and_later_ones_refused() {
    let lines = include_str!("data/written-by-0.1.0/lines.jsonl");
    insta::assert_snapshot!(summary(lines, &[]));
    let clean = lines.lines().filter(|it| it.contains("none-in-scope")).join("\n");
    assert_eq!(summary(&clean, &[]).status, 0);
    let later = summary("{\"format\":2}\n", &[]);
    assert!(later.status == 2 && later.stderr.contains("its format is 2"), "{later}");
}

#[test]
fn junit_cases_have_distinct_names() {
    let site = Site::new();
    site.write(
        "a.lsp",
        "(encapsulate () (local (defthm lemma t)))\n(encapsulate () (local (defthm lemma x)))",
    );
    pythia_at(&site, "check a.lsp --rlimit 1000 --junit a.xml");
    let xml = fs::read_to_string(site.path("a.xml")).unwrap();
    assert!(xml.contains("name=\"LEMMA\"") && xml.contains("name=\"LEMMA #2\""), "{xml}");
}

#[test]
fn a_vast_shared_value_is_elided_in_every_format() {
    let site = Site::new();
    let events = "(check= (full 40) nil) (definec f (x :nat) :nat (if (< x 40) x (full x))) (thm (atom (full 40)))";
    site.write("a.lisp", &format!("{FULL} {events}"));
    for format in ["text --explain", "json"] {
        let flags =
            format!("check a.lisp --rlimit 400000 --junit a.xml --report a.html --format {format}");
        let run = pythia_at(&site, &flags);
        assert!(
            run.status == 1 && run.stdout.len() < 100_000 && run.stdout.contains("...)"),
            "{run}"
        );
        assert!(fs::metadata(site.path("a.html")).unwrap().len() < 1_000_000);
    }
}

#[test]
fn the_limits_bound_a_test() {
    let text = "(definec leaves (n :nat at :nat) :nat (if (= n 0) 1 (+ (leaves (- n 1) (* 2 at)) (leaves (- n 1) (+ 1 (* 2 at))))))
        (check= (leaves 100 1) 1)".replace('\n', "");
    for (flags, limit) in
        [("--rlimit 1000", "resource"), ("--rlimit 9000000000 --timeout 0.01", "time")]
    {
        let run = check(&text, flags);
        let words = format!("CHECK-1 is unknown: the {limit} limit was reached");
        assert!(run.status == 3 && run.stdout.contains(&words), "{run}");
    }
}

#[test]
fn a_file_that_needs_too_much_memory_is_refused_and_the_others_are_checked() {
    let site = Site::new();
    let constant =
        |at| format!("(defconst *c{at}* (make-list 500000)) (check= (len *c{at}*) 500000)");
    site.write("in/a.lisp", &(0..100).map(constant).join("\n"));
    site.write("in/b.lisp", "(thm (consp x))");
    let run = pythia_at(&site, "check in --max-memory 100 --no-repair --format json");
    assert!(run.status == 2 && run.stderr.contains("in/a.lisp needs more than 100 MB"), "{run}");
    assert!(
        outcomes(&run)
            .ends_with("error:refused file:cut-short conjecture:false file:complete end:complete")
    );
}

#[test]
fn a_link_that_is_not_followed_is_reported() {
    let site = Site::new();
    site.write("in/sub/a.lisp", "(thm t)");
    site.write("elsewhere/b.lisp", "(thm nil)");
    std::os::unix::fs::symlink("sub", site.path("in/again")).unwrap();
    assert_eq!(pythia_at(&site, "check in").status, 0);
    std::os::unix::fs::symlink("../elsewhere", site.path("in/more")).unwrap();
    let run = pythia_at(&site, "check in");
    assert!(run.status == 3 && run.stderr.contains("the link in/more is not followed"), "{run}");
    std::os::unix::fs::symlink("absent", site.path("in/c.lisp")).unwrap();
    assert_eq!(pythia_at(&site, "check in").status, 2);
}
