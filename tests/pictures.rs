//! `--draw`, `--emit-dot`, `--emit-svg` and `--report`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::{Run, check, pythia_with, run};
use insta::assert_snapshot;
use itertools::Itertools;
use quick_xml::Reader;
use quick_xml::events::Event;
use tempfile::tempdir;

const MERGE: &str = "acl2-samples/merge.lisp";

/// A name, a variable and a string, each made to break out of its place.
const HOSTILE: &str = r#"(defun f (x) (if (equal x '("<img src=a>&lt;\"\\N<ESC>[2J]]>")) nil t))
(defthm |../../<script>"&'<ESC><NUL>| ; </pre><iframe> <ESC>]0;title
  (f |<b>&"<BEL>|))"#;
const HOSTILE_FILE: &str = "<i>&amp;\"'\x1b\u{ffff}.lisp";

/// The hostile string as ACL2 prints it, with its control code spelled out.
const HOSTILE_STRING: &str = r#""<img src=a>&lt;\"\\N\u{1b}[2J]]>""#;

const MODEL: &str = r#"
abstract sig Node { next: lone Node, cost: Int, name: String }
one sig A, B extends Node {}
sig Marked in Node {}
run ring { some n: Node { n = A and n.next = B and B.next = A and Marked = B
  Node.cost = 3 and Node.name = "<b>&\"\\" } }"#;

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn read(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap()
}

fn files(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).sorted().collect()
}

/// Runs `pythia` with the pictures going to `folder`.
fn emit(arguments: &[&str], input: &str, folder: &Path) -> Run {
    let flags = ["--emit-dot", text(folder), "--emit-svg", text(folder), "--rlimit", "500000"];
    pythia_with(&[arguments, &flags].concat(), input)
}

/// Checks [`HOSTILE`], and writes every kind of picture to `folder/out`.
fn check_hostile(folder: &Path) -> Run {
    let (file, out) = (folder.join(HOSTILE_FILE), folder.join("out"));
    let source = HOSTILE.replace("<ESC>", "\x1b").replace("<NUL>", "\0").replace("<BEL>", "\x07");
    fs::write(&file, source).unwrap();
    let page = out.join("report.html");
    let run = emit(&["check", text(&file), "--draw", "--report", text(&page)], "", &out);
    assert_eq!(run.status, 1, "{run}");
    run
}

/// What each `<text>` of a well-formed SVG document says.
fn labels(svg: &str) -> Vec<String> {
    let (mut reader, mut labels) = (Reader::from_str(svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag)
                if svg[..reader.buffer_position() as usize]
                    .rsplit('<')
                    .next()
                    .unwrap()
                    .starts_with("text ") =>
            {
                let span = reader.read_to_end(tag.name()).unwrap();
                let raw = &svg[span.start as usize..span.end as usize];
                assert!(!raw.contains('<'), "{raw}");
                labels.push(quick_xml::escape::unescape(raw).unwrap().into_owned());
            }
            Event::Eof => return labels,
            _ => {}
        }
    }
}

fn assert_no_control_codes(text: &str) {
    assert_eq!(text.chars().find(|c| c.is_control() && *c != '\n'), None, "{text}");
}

fn assert_no_foreign_markup(page: &str) {
    for tag in ["<script", "<img", "<iframe", "<b>", "<i>", "<link", "url(", "@import"] {
        assert!(!page.contains(tag), "{tag} in {page}");
    }
}

#[test]
fn trees_are_drawn_in_the_terminal() {
    let run = check("(thm (not (and (equal x '(1 (:key . \"text\") 20)) (equal y 3))))", "--draw");
    let mut picture =
        run.stdout.lines().filter(|line| line.contains(['●', '│']) || line.starts_with("       "));
    assert_snapshot!(picture.join("\n"), @r#"
    x: ●──●─────────────●── nil
       │  │             │
       1  ●──── "text"  20
          │
          :key
    "#);
    assert_eq!(check("(thm (consp x))", "--draw").stdout, check("(thm (consp x))", "").stdout);
}

#[test]
fn drawing_would_spoil_json() {
    assert_snapshot!(check("(thm x)", "--draw --format json"), @r"
    --- stderr
    error: `--draw` needs `--format text`; with JSON, use `--emit-svg` or `--emit-dot`
    --- exit 2
    ");
}

#[test]
fn each_instance_has_its_files() {
    let folder = tempdir().unwrap();
    let term = "(member-equal x '((0 . a) (7)))";
    let run =
        emit(&["instances", MERGE, "--of", term, "--scope", "1", "--draw"], "", folder.path());
    assert_eq!(run.stdout.matches('●').count(), 2, "{run}");
    assert_eq!(
        files(folder.path()),
        ["INSTANCE-2.dot", "INSTANCE-2.svg", "INSTANCE.dot", "INSTANCE.svg"]
    );
    let shown =
        ["INSTANCE.svg", "INSTANCE-2.svg"].map(|file| labels(&read(folder.path(), file)).join(" "));
    assert_eq!(shown.iter().sorted().collect_vec(), ["x 0 a", "x 7 nil"]);
}

#[test]
fn a_counterexample_as_dot() {
    let folder = tempdir().unwrap();
    emit(&["check", MERGE, "--no-repair"], "", folder.path());
    assert_snapshot!(read(folder.path(), "MERGE-KEEPS-LENGTH.dot"));
}

#[test]
fn an_alloy_instance_is_a_graph() {
    let folder = tempdir().unwrap();
    emit(&["alloy", "-"], MODEL, folder.path());
    assert_snapshot!(read(folder.path(), "ring.dot"));
    let labels = labels(&read(folder.path(), "ring.svg"));
    assert_eq!(labels.iter().filter(|label| *label == "next").count(), 2);
    assert!(labels.iter().any(|label| label.starts_with("name: \"<b>&")), "{labels:?}");
}

#[test]
fn empty_and_dense_instances_are_drawn() {
    let folder = tempdir().unwrap();
    let model = "sig N { r: set N } run empty { no N } run dense { r = N -> N } for exactly 45 N";
    emit(&["alloy", "-"], model, folder.path());
    assert_eq!(labels(&read(folder.path(), "empty.svg")), ["no atoms"]);
    let dense = labels(&read(folder.path(), "dense.svg"));
    assert_eq!(dense.last().unwrap(), "not drawn: 5 of the atoms and 1920 of the arrows");
    assert_eq!(read(folder.path(), "dense.dot").matches(" -> ").count(), 45 * 44);
}

#[test]
fn huge_values_are_elided() {
    let folder = tempdir().unwrap();
    let page = folder.path().join("page.html");
    let source = format!(
        "(defun twice (n) (if (zp n) 0 (let ((half (twice (- n 1)))) (cons half half))))
         (thm (atom (twice 60)))
         (defthm long (not (equal x '({}))))",
        "7 ".repeat(300)
    );
    let arguments = ["check", "-", "--no-repair", "--draw", "--report", text(&page)];
    let run = emit(&arguments, &source, folder.path());
    let line = run.stdout.lines().find(|line| line.contains('●')).unwrap();
    assert!(line.chars().count() <= 84 && line.ends_with(" conses"), "{line}");
    assert_eq!(labels(&read(folder.path(), "LONG.svg")).last().unwrap(), "… 200 conses");
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("… billions") && page.len() < 500_000);
}

#[test]
fn hostile_text_stays_text() {
    let folder = tempdir().unwrap();
    let (run, out) = (check_hostile(folder.path()), folder.path().join("out"));
    assert!(run.stdout.contains('●'), "{run}");
    assert_no_control_codes(&run.to_string());
    assert_eq!(files(folder.path()), [HOSTILE_FILE, "out"]);
    let stem = "________script_______";
    assert_eq!(files(&out), [&format!("{stem}.dot"), &format!("{stem}.svg"), "report.html"]);
    for file in files(&out) {
        assert_no_control_codes(&read(&out, &file));
        assert!(!read(&out, &file).contains('\u{ffff}'));
    }
    let svg = read(&out, &format!("{stem}.svg"));
    assert_eq!(labels(&svg), [r#"|<b>&"\u{7}|"#, HOSTILE_STRING, "nil"]);
    assert_no_foreign_markup(&svg);
    assert_no_foreign_markup(&read(&out, "report.html"));
}

#[test]
fn an_alloy_string_stays_text() {
    let folder = tempdir().unwrap();
    let model = "one sig A { s: String } run r { A.s = \"<b>\x1b\u{ffff}\" }";
    let run = emit(&["alloy", "-", "--emit-instances", text(folder.path())], model, folder.path());
    assert_no_control_codes(&run.to_string());
    for file in ["r.dot", "r.svg", "r.xml"] {
        let written = read(folder.path(), file);
        assert_no_control_codes(&written);
        assert!(written.contains(r"\u{ffff}"), "{written}");
    }
}

#[test]
fn the_page_has_every_part() {
    let folder = tempdir().unwrap();
    let page = folder.path().join("page.html");
    let others = "(defthm fine (equal x x))\n(defthm odd (undefined x))";
    let files = ["check", MERGE, "acl2-samples/rev-rev.lisp", "-"];
    pythia_with(&[&files[..], &["--rlimit", "500000", "--report", text(&page)]].concat(), others);
    let page = fs::read_to_string(page).unwrap();
    let headings = page[page.find("<h2>REV-REV").unwrap()..]
        .split("<h3>")
        .skip(1)
        .map(|rest| rest.split('<').next().unwrap());
    assert_eq!(
        headings.collect_vec(),
        ["Counterexample", "Why it fails", "What matters", "Replay", "Repairs"]
    );
    for part in [
        ">2 false<",
        ">1 none in scope<",
        ">1 unsupported<",
        "<svg",
        "<h3>Where the mistake may be</h3>",
        "<mark>(my-merge x y)</mark>",
    ] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert!(!page.contains(r#"class="warning""#));
    assert_no_foreign_markup(&page);
}

#[test]
fn the_page_admits_bad_input_and_spares_sources() {
    let folder = tempdir().unwrap();
    let (page, source) = (folder.path().join("page.html"), folder.path().join("a.lisp"));
    assert_eq!(pythia_with(&["check", "-", "--report", text(&page)], "(thm").status, 2);
    assert!(fs::read_to_string(page).unwrap().contains("Some input could not be used"));
    let refused = pythia_with(&["check", "--report", text(&source), MERGE], "");
    assert!(refused.status == 2 && refused.stderr.contains("ends in .html"), "{refused}");
    assert_eq!(files(folder.path()), ["page.html"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_a_whole_page() {
    let folder = tempdir().unwrap();
    let source = "(defthm first-one (consp x))
        (defun copy (x) (if (consp x) (cons (copy (car x)) (copy (cdr x))) x))
        (defthm endless (equal (copy x) x))";
    fs::write(folder.path().join("a.lisp"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_pythia"));
    command.args(["check", "a.lisp", "--timeout", "0", "--report", "page.html"]);
    let mut child = command.current_dir(folder.path()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().ends_with("FIRST-ONE is false."));
    run("sh", &["-c", &format!("kill -INT {}", child.id())], b"");
    lines.for_each(drop);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(files(folder.path()), ["a.lisp", "page.html"]);
    let page = read(folder.path(), "page.html");
    assert!(
        page.contains("FIRST-ONE") && page.contains("cut short") && page.ends_with("</html>\n")
    );
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_shows_hostile_text_as_it_is() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("out");
    check_hostile(folder.path());
    let drawn = run("dot", &["-Tsvg"], read(&out, &files(&out)[0]).as_bytes());
    assert_eq!((drawn.status, &*drawn.stderr), (0, ""));
    assert!(labels(&drawn.stdout).iter().any(|label| label == HOSTILE_STRING), "{drawn}");
}

#[test]
#[ignore = "needs chromium"]
fn chromium_shows_hostile_text_as_text() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("out");
    check_hostile(folder.path());
    let load = |file: &str| {
        let profile = format!("--user-data-dir={}", text(&folder.path().join("profile")));
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
            --disable-background-networking --disable-component-update --dump-dom";
        // Chromium's sandbox refuses to start as root.
        let as_root = (run("id", &["-u"], b"").stdout == "0\n").then_some("--no-sandbox");
        let url = format!("file://{}", text(&out.join(file)));
        let arguments = flags.split_whitespace().chain(as_root).chain([&*profile, &*url]);
        let loaded = run("chromium", &arguments.collect_vec(), b"");
        assert_eq!(loaded.status, 0, "{loaded}");
        assert_no_foreign_markup(&loaded.stdout);
        loaded.stdout
    };
    let page = load("report.html");
    let svg = &page[page.find("<svg").unwrap()..page.find("</figure>").unwrap()];
    assert_eq!(labels(svg)[1], HOSTILE_STRING);
    assert!(
        page.contains("<h2>|../../&lt;script&gt;\"&amp;'") && page.contains("<h3>Repairs"),
        "{page}"
    );
    let alone = load(&files(&out)[1]);
    assert!(!alone.contains("parsererror"), "{alone}");
    assert_eq!(labels(&alone)[1], HOSTILE_STRING);
}
