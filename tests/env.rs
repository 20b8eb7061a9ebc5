//! `pythia env`, and `check --policy`.

use crate::common::site::Site;
use crate::common::{Run, pythia_with};
use serde_json::{Value, json};

const FALSE: &str = "acl2-samples/merge.lisp";
const TRUE: &str = "acl2-samples/merge-repaired.lisp";
const RESET: &str = r#"{"op":"reset"}"#;

/// The greeting, and a reply to each request.
fn talk(arguments: &str, requests: &[&str]) -> Vec<Value> {
    let arguments = format!("env {arguments}");
    let run = pythia_with(&arguments.split(' ').collect::<Vec<_>>(), &requests.join("\n"));
    assert_eq!(run.status, 0, "{run}");
    run.json()
}

fn step(action: &str) -> String {
    json!({"op": "step", "action": action}).to_string()
}

fn ending(reply: &Value) -> Value {
    json!([reply["reward"], reply["terminated"], reply["truncated"]])
}

#[test]
fn a_counterexample_or_a_covered_scope_is_rewarded() {
    let replies = talk(FALSE, &[RESET, &step("enumerate")]);
    assert_eq!(ending(&replies[2]), json!([1.0, true, false]));
    assert_eq!(replies[2]["info"]["bindings"], json!({"X": "(0)", "Y": "(0)"}));
    let cover = r#"{"op":"step","action":"symbolic-cover","quota":1000000}"#;
    let replies = talk(&format!("{TRUE} --scope 2"), &[RESET, &step("sample"), cover]);
    assert_eq!(ending(&replies[2]), json!([0.0, false, false]));
    assert_eq!(ending(&replies[3]), json!([1.0, true, false]));
    assert_eq!(replies[3]["info"]["verdict"], "none-in-scope");
}

#[test]
fn limits_and_rewards_can_be_set() {
    let requests = [RESET, &step("sample"), &step("sample"), &step("sample")];
    let replies = talk(&format!("{TRUE} --max-steps 2 --reward-step -0.5"), &requests);
    assert_eq!(ending(&replies[2]), json!([-0.5, false, false]));
    assert_eq!(ending(&replies[3]), json!([-1.0, false, true]));
    assert!(replies[4]["error"].as_str().unwrap().contains("reset"));
    let replies = talk(&format!("{TRUE} --rlimit 100 --reward-failure -3"), &requests[..2]);
    assert_eq!(ending(&replies[2]), json!([-3.0, false, true]));
}

#[test]
fn covering_one_reading_of_an_open_function_is_no_success() {
    let site = Site::new();
    site.write(
        "a.lisp",
        "(encapsulate (((f *) => *)) (local (defun f (x) (* 0 x)))) (thm (eql (f x) 0))",
    );
    let cover = r#"{"op":"step","action":"symbolic-cover","quota":4000000000}"#;
    let arguments = ["env", "--scope=1", site.path("a.lisp").to_str().unwrap()].map(str::to_owned);
    let run = pythia_with(&arguments.each_ref().map(String::as_str), &[RESET, cover].join("\n"));
    assert_eq!(ending(&run.json()[2]), json!([-1.0, false, true]));
}

#[test]
fn no_quota_outlasts_the_limit() {
    let endless = r#"{"op":"step","action":"sample","quota":4000000000}"#;
    let replies = talk(&format!("{TRUE} --rlimit 1000"), &[RESET, endless]);
    assert_eq!(replies[2]["info"]["units"], 1000);
}

#[test]
fn features_are_named_and_bounded() {
    let replies = talk(&format!("{TRUE} --without breed"), &[RESET, &step("mutate")]);
    assert!(!replies[0]["actions"].as_array().unwrap().contains(&json!("breed")));
    for reply in &replies[1..] {
        let features = reply["observation"].as_array().unwrap();
        assert_eq!(features.len(), replies[0]["features"].as_array().unwrap().len());
        assert!(features.iter().all(|it| it.as_f64().unwrap().abs() <= 1.0));
    }
    assert_ne!(replies[1]["observation"], replies[2]["observation"]);
}

#[test]
fn the_term_is_seen_as_text_or_as_a_graph() {
    let see = |how| talk(&format!("acl2-samples/rev-rev.lisp --observe {how}"), &[RESET]).remove(1);
    let [text, graph] = ["text", "graph"].map(|how| see(how)["observation"].take());
    insta::assert_snapshot!(format!("{}{graph}", text.as_str().unwrap()));
}

#[test]
fn a_malformed_request_does_not_end_the_episode() {
    let long = "x".repeat(100_000);
    let faulty = [
        "nonsense",
        "[]",
        r#"{"op":"dance"}"#,
        r#"{"op":"step"}"#,
        r#"{"op":"step","action":99}"#,
        r#"{"op":"step","action":-1}"#,
        r#"{"op":"step","action":"guess"}"#,
        r#"{"op":"step","action":0,"quota":0}"#,
        r#"{"op":"reset","problem":"absent"}"#,
        &long,
    ];
    let last = [&*step("enumerate"), r#"{"op":"render"}"#].map(str::to_owned);
    let replies = talk(FALSE, &[&[RESET][..], &faulty, &[&last[0], &last[1]]].concat());
    let said = replies[2..].iter().filter_map(|it| it["error"].as_str().or(it["text"].as_str()));
    insta::assert_snapshot!(said.collect::<Vec<_>>().join("\n"));
}

fn check_by(site: &Site, policy: &str, jobs: &str) -> Run {
    site.write("a.lisp", "(thm (implies (integerp x) (not (equal (* x 7) 55433))))");
    let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
    command.args("check a.lisp --rlimit 500000 --no-repair --format json --jobs".split(' '));
    site.finish(command.args([jobs, "--policy", policy]).spawn().unwrap())
}

#[test]
fn a_command_chooses_each_tactic() {
    let site = Site::new();
    let found = "counterexample";
    for (answer, verdict) in
        [("symbolic-widen", found), (r#"{"action": 7}"#, found), ("3", "unknown")]
    {
        site.write_program(
            "agent",
            &format!("read hello; while read it; do echo '{answer}'; done"),
        );
        assert_eq!(check_by(&site, "./agent", "2").json()[0]["verdict"], verdict);
    }
    site.write_program("agent", "while read it; do echo 7; done; echo done > log");
    assert!(check_by(&site, "./agent", "1").status == 1 && site.path("log").exists());
}

#[test]
fn a_saved_policy_gives_the_same_units_on_any_cores() {
    let (site, saved) = (Site::new(), std::fs::canonicalize("tests/data/policy-version-1.json"));
    let saved = saved.unwrap().into_os_string().into_string().unwrap();
    for policy in [&*saved, "random", "rounds"] {
        let [one, many] = ["1", "4"].map(|jobs| check_by(&site, policy, jobs).json().remove(0));
        assert_eq!((&one["verdict"], &one["units"]), (&json!("counterexample"), &many["units"]));
    }
    assert_eq!(check_by(&site, &saved, "1").json()[0]["engine"], "symbolic");
}

#[test]
fn a_faulty_policy_is_a_clear_error() {
    let site = Site::new();
    site.write_program("dies", "exit 7");
    site.write_program("babbles", "echo banana; cat > /dev/null");
    site.write_program("insists", "while read it; do echo enumerate; done");
    site.write("new.json", r#"{"pythia-policy": 2}"#);
    let layers = json!([{"weights": [[1, 2]], "biases": [0]}]);
    let bent = json!({"pythia-policy": 1, "features": ["units"], "actions": [], "layers": layers});
    site.write("bent.json", &bent.to_string());
    for (policy, cause) in [
        ("./absent", "No such file"),
        ("./dies", "exit status: 7"),
        ("./babbles", "banana"),
        ("./insists", "not available"),
        ("new.json", "version 2"),
        ("bent.json", "layer 1"),
    ] {
        let run = check_by(&site, policy, "1");
        assert!(run.status == 2 && run.stderr.contains(cause), "{run}");
    }
}
