//! `pythia alloy`. The Alloy Analyzer agrees with every `expect` in `tests/data/alloy`.

use std::fs;
use std::path::Path;

use crate::common::{Run, pythia, pythia_with};

/// Runs a model given as text.
fn alloy(model: &str, flags: &str) -> Run {
    let arguments = ["alloy", "-"].into_iter().chain(flags.split_whitespace());
    pythia_with(&arguments.collect::<Vec<_>>(), model)
}

fn every_command_is_as_expected(folder: &str) {
    let mut commands = 0;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "als") {
            let run = pythia_with(&["alloy", path.to_str().unwrap(), "--format", "json"], "");
            assert_eq!(run.status, 0, "{path:?}: {run}");
            for line in run.json() {
                assert_eq!(line["as_expected"], true, "{path:?}: {line}");
                commands += 1;
            }
        }
    }
    assert!(commands > 0, "{folder} has no commands");
}

#[test]
fn the_library_keeps_its_promises() {
    every_command_is_as_expected("alloy-lib/acl2");
}

#[test]
fn the_sample_models_have_instances() {
    every_command_is_as_expected("acl2-samples");
}

#[test]
fn the_language_means_what_it_does_in_the_analyzer() {
    every_command_is_as_expected("tests/data/alloy");
}

#[test]
fn instances_are_counted_as_in_combinatorics() {
    let count = |fields: &str, goal: &str, symmetry: &str| {
        let model = format!("sig A {{ {fields} }} run {{ {goal} }} for exactly 3 A");
        let run = alloy(&model, &format!("--count 0 --format json --symmetry {symmetry}"));
        run.json()[0]["instances"].as_u64().unwrap()
    };
    assert_eq!(count("r: set A", "", "off"), 512);
    assert_eq!(count("r: lone A", "", "off"), 64);
    assert_eq!(count("r: disj A", "", "off"), 6);
    assert_eq!(count("r: set A", "no iden & ^r", "off"), 25);
    assert_eq!(count("r: A", "some a: A | a.r != a", "off"), 26);
    assert_eq!(count("r, s: lone A", "no a: A | a.r = a.s", "off"), 12 * 12 * 12);
    assert_eq!(count("r, s: lone A", "no a: A | a.r in a.s", "off"), 9 * 9 * 9);
    // There are 7 functions on three atoms up to renaming.
    assert!((7..27).contains(&count("r: A", "", "on")));
}

const FILES: &str = "
abstract sig Entry { parent: lone Folder }
sig File extends Entry { size: Int }
sig Folder extends Entry {}
sig Open in File {}
fact { File.size = 5 and Open = File and parent = File -> Folder }
two: run { some Folder } for exactly 1 File, exactly 1 Folder
small: check { all f: File | plus[f.size, f.size] > 0 } for exactly 1 File, 0 Folder
empty: run { no File } expect 1
";

#[test]
fn text_has_tables_and_notes_overflow() {
    insta::assert_snapshot!(alloy(FILES, ""));
}

#[test]
fn overflow_can_be_forbidden() {
    let verdict = |flag: &str| alloy(FILES, &format!("--command small --format json {flag}"));
    let (wrapping, strict) = (verdict(""), verdict("--forbid-overflow"));
    assert_eq!((wrapping.status, &wrapping.json()[0]["found"][0]["overflow"]), (1, &true.into()));
    assert_eq!((strict.status, &strict.json()[0]["satisfiable"]), (0, &false.into()));
}

#[test]
fn only_a_quantifier_over_int_passes_over_overflow() {
    let model = "some sig A { v: Int } fact { A.v = 7 }
        run { all a: A | plus[a.v, 1] != a.v } expect 0
        run { all a: A | a.v = 7 or plus[a.v, 1] > 0 } expect 1
        run { all i: Int | plus[i, 1] > i } expect 1";
    let run = alloy(model, "--forbid-overflow");
    assert_eq!(run.status, 0, "{run}");
}

#[test]
fn instances_are_written_as_xml() {
    let folder = tempfile::tempdir().unwrap();
    let run = alloy(FILES, &format!("--command 1 --emit-instances {}", folder.path().display()));
    assert_eq!(run.status, 1, "{run}");
    insta::assert_snapshot!(fs::read_to_string(folder.path().join("small.xml")).unwrap());
}

#[test]
fn what_cannot_be_run_is_refused_by_name() {
    insta::assert_snapshot!(alloy(
        "sig A { r: A -> A -> A } sig B {} one sig C {}
pred loops[a: A] { loops[a] }
run { all s: set B | some s.~iden or no B }
run {} for 1000
run {} for 3 but 29 Int
run {} for 3 A
run {} for 3 but 2 C
run {} for 3 but 9 seq
run loops
run { some a, b: disj A | a != b }
run {} for 3 but 2.. A
run {} for 3 but 2 A, 3 A
run {} for 3 but 5 steps
run { always some A } for 3 but 1.. steps
run { no A }",
        ""
    ));
}

#[test]
fn a_limit_gives_no_answer() {
    let run = alloy("sig A { r: set A } run { some r } for 9", "--rlimit 5 --format json");
    let line = &run.json()[0];
    assert!(
        run.status == 3 && line["satisfiable"].is_null() && line["reason"].is_string(),
        "{run}"
    );
}

#[test]
fn wrong_calls_are_status_2() {
    let runs = [pythia("alloy absent.als"), alloy(FILES, "--command 3"), alloy("sig", "")];
    assert!(runs.iter().all(|run| run.status == 2 && run.stdout.is_empty()));
}

/// Runs one of the models in `tests/data/alloy-slips`.
fn slip(name: &str, flags: &[&str]) -> Run {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/alloy-slips").join(name);
    pythia_with(&[&["alloy", path.to_str().unwrap(), "--format", "json"], flags].concat(), "")
}

#[test]
fn every_form_that_the_analyzer_runs_has_its_answer() {
    for (name, flags) in [
        ("temporal.als", &[][..]),
        ("markdown.md", &[]),
        ("total-order.als", &[]),
        ("late-module.als", &[]),
        ("recursion.als", &["--recursion", "3"]),
        ("old-primes.als", &["--legacy"]),
    ] {
        let run = slip(name, flags);
        assert!(run.json()[0]["satisfiable"] == true && run.stderr.is_empty(), "{name}: {run}");
    }
    assert!(slip("recursion.als", &[]).stderr.contains("--recursion"));
    assert!(slip("old-primes.als", &[]).stderr.contains("--legacy"));
}

#[test]
fn an_empty_join_passes_with_a_warning() {
    let run = slip("empty-join.als", &[]);
    assert!(run.status == 0 && run.json()[0]["satisfiable"] == false, "{run}");
    assert!(run.stderr.starts_with("warning: this join is always empty"), "{run}");
    assert!(run.stderr.contains("empty-join.als:5:28"), "{run}");
}

#[test]
fn facts_that_conflict_are_named() {
    let run = slip("no-instance.als", &[]);
    assert_eq!((run.status, slip("no-instance.als", &["--strict"]).status), (0, 3));
    for line in &run.json()[..2] {
        assert!(line["satisfiable"] == false && line["vacuous"] == true, "{line}");
        let lines = line["conflict"]["lines"].as_array().unwrap();
        let owners: Vec<_> = lines.iter().map(|it| it["in"][0].as_str().unwrap()).collect();
        assert_eq!(owners, ["field `needs`", "fact `acyclic`", "fact `busy`"]);
    }
    assert!(slip("no-instance.als", &["--no-explain"]).json()[0]["conflict"].is_null());
}

#[test]
fn recursion_is_cut_off_as_in_the_analyzer() {
    let model = "sig A { r: lone A } fact { no iden & ^r }
        fun depth[a: A]: Int { no a.r => 0 else plus[depth[a.r], #a] }
        pred ends[a: A] { no a.r or some b: a.r | ends[b] and a != b }
        check { all a: A | depth[a] = #a.^r } for 4
        check { all a: A | ends[a] } for 4";
    for (depth, refuted) in [(1, [true, true]), (2, [false, true]), (3, [false, false])] {
        let lines = alloy(model, &format!("--recursion {depth} --format json")).json();
        assert!((0..2).all(|at| lines[at]["satisfiable"] == refuted[at]), "{depth}: {lines:?}");
    }
}

#[test]
fn legacy_names_may_be_temporal_keywords_unless_something_is_var() {
    let old =
        "sig S { after, steps: set S } pred once(s, s': S) { s' in s.after } run once expect 1";
    let new = "var sig S {} pred p(s: S) { s not in S' } run { eventually p(S) } expect 1";
    assert_eq!([old, new].map(|model| alloy(model, "--legacy").status), [0, 0]);
}

#[test]
fn markdown_keeps_its_lines_and_warns_of_a_block_that_is_not_read() {
    insta::assert_snapshot!(alloy(
        "---\r\ntitle: Café\r\n---\r\n```alloy\r\nsig A {}\r\n```\r\n`sig B`\r\n\
         ``` alloy\r\nfact { no A }\r\n```\r\n```alloy\r\nrun { one A }\r\n",
        ""
    ));
}

#[test]
fn a_range_or_a_chain_tells_how_far_it_came() {
    insta::assert_snapshot!(alloy(
        "sig Peg { above: lone Peg }
few: run { #Peg < 3 and no above } for exactly 1..4 Peg
loop: run { one above & iden } for exactly 1 Peg => flat: run { no above } for 2
small: check { no Peg } for 0..1 Peg => run {}",
        ""
    ));
}

#[test]
fn an_empty_answer_has_its_scope_and_its_reason() {
    insta::assert_snapshot!(alloy(
        "open util/ordering[Day]
sig Day {}
abstract sig Room { guests: set Guest }
one sig Attic, Cellar, Study extends Room {}
sig Guest { var room: lone Room }
fact {
  no room
  always no room.Cellar
  all r: Room | lone r.guests
}
pred moves[g: Guest] {
  some Day
  eventually {
    some g.room
    g.room not in Attic + Study
  }
}
run moves for 2
crowd: run { #Guest > 7 } for 9 but 1 steps
few: check { #Guest <= 7 } for 9 but 1 steps
wide: run { #Day = 17 } for 1 but 0 Guest
days: run { no Day } for 3 but exactly 2 steps
fine: check { #guests < 4 }",
        ""
    ));
}

/// Blanking the other lines leaves no instance, and blanking any one more gives some.
#[test]
fn a_conflict_is_one_and_is_minimal() {
    let pool = [
        "some A",
        "lone A",
        "no r",
        "some r",
        "r = ~r",
        "no iden & r",
        "no iden & ^r",
        "A in A.r",
        "all a: A | one a.r",
        "always no B",
        "eventually some B",
        "always B' = B",
        "no B",
        "B = A",
    ];
    let (mut rng, mut conflicts) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..12 {
        let facts = rng.choose_multiple(pool, 7);
        let ask = |kept: &[u64]| {
            let lines = (2..).zip(&facts).map(|(at, it)| if kept.contains(&at) { *it } else { "" });
            let lines = lines.collect::<Vec<_>>().join("\n");
            let model = format!("sig A {{ r: set A }} var sig B in A {{}} fact {{\n{lines}\n}}");
            alloy(&model, "--format json").json().remove(0)
        };
        let answer = ask(&[2, 3, 4, 5, 6, 7, 8]);
        let Some(lines) = answer["conflict"]["lines"].as_array() else { continue };
        let core: Vec<_> = lines.iter().map(|it| it["line"].as_u64().unwrap()).collect();
        assert_eq!(ask(&core)["satisfiable"], false, "{answer}");
        for at in 0..core.len() {
            assert_eq!(
                ask(&[&core[..at], &core[at + 1..]].concat())["satisfiable"],
                true,
                "{answer}"
            );
        }
        conflicts += 1;
    }
    assert!(conflicts > 5);
}

const LAMP: &str = "
one sig Lamp { var level: Int, top: Int }
var lone sig Moth {}
fact { Lamp.top = 2 and Lamp.level = 0 and always (some Moth iff Lamp.level = 2) }
fact { always Lamp.level' = (Lamp.level = Lamp.top => 1 else plus[Lamp.level, 1]) }
dark: check { all l: Lamp | eventually always l.level = 1 } for 1
";

#[test]
fn a_trace_shows_its_states_its_changes_and_its_loop() {
    let queries = ["Lamp.level'", "once some Moth", "$dark_l.level.next", "Lamp$0 + Moth$1"];
    let flags = queries.iter().flat_map(|query| ["--eval", query]);
    let arguments: Vec<_> = ["alloy", "-"].into_iter().chain(flags).collect();
    insta::assert_snapshot!(pythia_with(&arguments, LAMP));
    let found = &alloy(LAMP, "--format json --eval #Moth").json()[0]["found"][0];
    assert_eq!(
        (&found["loop"], &found["relations"]),
        (&1.into(), &found["states"][0]["relations"])
    );
    assert_eq!(found["states"][2]["changed"], serde_json::json!(["Lamp.level", "Moth"]));
    let moths = found["states"].as_array().unwrap().iter().map(|it| &it["values"]["#Moth"]);
    assert!(moths.eq(&[0, 0, 1]), "{found}");
}

#[test]
fn a_trace_is_written_as_xml_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path().display();
    let run = alloy(LAMP, &format!("--emit-instances {at} --emit-dot {at} --emit-svg {at}"));
    assert_eq!(run.status, 1, "{run}");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    insta::assert_snapshot!(read("dark.dot") + &read("dark.xml"));
    assert!(read("dark.svg").contains("state 2, then state 1 again"));
}

#[test]
fn a_search_that_is_stopped_tells_which_lengths_it_covered() {
    let model = LAMP.to_owned() + "check { always Lamp.level < 3 } for 1 but 500 steps";
    let run = alloy(&model, "--command 1 --rlimit 100000");
    assert!(run.status == 3 && run.stdout.contains("there is no counterexample within `"), "{run}");
}

#[test]
fn a_folder_has_the_same_results_in_every_format_and_on_any_cores() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        (
            "a.als",
            "open lib run { some A } expect 0\ncheck { no A } expect 1\nrun {} run {} for 1 Int, 9 seq",
        ),
        ("b.als", "sig B {} fact { some B and no B }\nx: check {} x: check {}"),
        ("broken.als", "sig"),
        ("lib.md", "---\n---\n```alloy\nlone sig A {}\n```"),
        ("README.md", "```alloy\nnot a model\n```"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let at = folder.path().display().to_string();
    let run = |flags: String| {
        let words = ["alloy", &at].into_iter().chain(flags.split(' '));
        pythia_with(&words.collect::<Vec<_>>(), "")
    };
    let (one, many) = (run("--jobs 1".into()), run("--jobs 4".into()));
    assert_eq!(one.to_string(), many.to_string());
    let text = one.to_string().replace(&at, "DIR");
    // The table is as wide as the folder's name.
    let words = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    insta::assert_snapshot!(words.collect::<Vec<_>>().join("\n"));

    let json = run(format!("--format json --junit {at}/direct.xml"));
    let summary =
        pythia_with(&["summary", "-", "--junit", &format!("{at}/later.xml")], &json.stdout);
    assert_eq!([one.status, json.status, summary.status], [2; 3]);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("direct.xml").contains(r#"tests="8" failures="1" errors="1" skipped="1""#));
    let names = |name| read(name).lines().filter(|it| it.contains("<testcase")).count();
    assert_eq!(names("direct.xml"), names("later.xml"));
}

#[test]
fn an_expression_is_read_with_the_old_names_of_its_model() {
    let run = alloy("sig S { f, f': set S } run { no f and some f' }", "--legacy --eval #f'>0");
    assert!(run.stdout.contains("`#f'>0` is true"), "{run}");
}

#[test]
fn reasons_speak_of_calls_and_of_the_sizes_that_can_be_reached() {
    let model = "sig A {} sig C, D extends A {}
let size[s, n] { #s = n }
fact { size[A, 1] }
run { size[A, 2] }
run { #C = 3 } for 2 but 4 C
run { some D } for 3 but exactly 1 C
run { #Int > 7 } for 1";
    insta::assert_snapshot!(alloy(model, "").to_string());
}
