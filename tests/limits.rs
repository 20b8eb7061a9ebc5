//! Input at and past the limits, under a cap on memory, and output that cannot be written.

use std::fs::File;
use std::process::{Command, Stdio};

use crate::common::{Run, run};
use itertools::Itertools;

/// Runs with 2 GB of address space and a minute of CPU.
fn capped(arguments: &str, input: &str) -> Run {
    let script = format!("ulimit -v 2000000; ulimit -t 60; exec \"$0\" {arguments}");
    run("sh", &["-c", &script, env!("CARGO_BIN_EXE_pythia")], input.as_bytes())
}

fn verdicts(text: &str, units: u64) -> String {
    let lines = capped(&format!("check - --format json --jobs 2 --rlimit {units}"), text).json();
    lines.iter().map(|line| line["verdict"].as_str().unwrap()).join(" ")
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let nested = format!("(thm {}x{})", "(car ".repeat(20_000), ")".repeat(20_000));
    let digits = format!("(thm (equal x {}))", "9".repeat(200_000));
    let long = format!("(thm (atom '({}))) (thm t)", "1 ".repeat(6_000_000));
    let backquotes = format!("{}(a {}x)", "`".repeat(40), ",".repeat(40));
    let labels = (0..20).map(|at| format!("#{}=(or #{at}# #{at}#)", at + 1)).join(" ");
    let features = format!("(#0=x {labels} #+(or {}) x)", "#20# ".repeat(9_000));
    let doubling = "(defmacro m (x) `(m (cons ,x ,x))) (thm (m x))";
    for (arguments, input, status, cause) in [
        ("check /dev/zero", "", 2, "limit of 64 MB"),
        ("alloy - < /dev/zero", "", 2, "limit of 64 MB"),
        ("check -", &nested, 2, "more than 10000 deep"),
        ("check -", &digits, 2, "more than 100000 digits"),
        ("check -", &long, 2, "more than 5000000 conses"),
        ("check -", &backquotes, 2, "more than 5000000 conses"),
        ("check -", &features, 2, "more than 5000000 conses"),
        ("check -", doubling, 3, "does not end, or is too large"),
    ] {
        let run = capped(arguments, input);
        assert!(run.status == status && run.stderr.contains(cause), "{cause}: {}", run.status);
    }
}

#[test]
fn what_cannot_be_computed_is_unknown() {
    let text = "(defun f (x) (cons x (f (cons x x))))
        (thm (equal (expt 10 (expt 10 12)) 0))
        (thm (equal (len (make-list (expt 10 12))) 0))
        (thm (equal (f x) 1))";
    assert_eq!(verdicts(text, 1_000_000), "unknown unknown unknown");
}

#[test]
fn a_list_of_a_million_loads_compares_and_prints() {
    let list = (0..1_000_000).join(" ");
    let constants = format!("(defconst *a* '({list})) (defconst *b* '({list}))");
    let run = capped("eval --load - '(equal *a* *b*)' '*a*'", &constants);
    assert!(run.status == 0 && run.stdout == format!("T\n({list})\n"), "{}", run.stderr);
    let text = format!("{constants} (thm (not (equal *a* *b*)))");
    assert_eq!(verdicts(&text, 20_000_000), "counterexample");
}

#[test]
fn a_huge_formula_is_refuted_without_endless_advice() {
    let wide = format!("(thm (equal y (list {})))", "x ".repeat(30_000));
    let many = format!("(thm (equal (+ {}) 1))", (0..1_500).map(|at| format!("x{at}")).join(" "));
    let shared = format!("(thm (let* ({}) (equal x y)))", "(x (cons x x)) ".repeat(3_000));
    for text in [wide, many, shared] {
        assert_eq!(verdicts(&text, 100_000), "counterexample");
    }
}

#[test]
fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let commands = [
        "check acl2-samples/merge.lisp",
        "measure acl2-samples/merge.lisp --seeds 1",
        "env acl2-samples/merge.lisp",
        "eval 1",
        "man",
        "--help",
        "completions bash",
    ];
    for (command, is_pipe) in commands.into_iter().cartesian_product([true, false]) {
        let sink: Stdio = match is_pipe {
            true => std::io::pipe().unwrap().1.into(),
            false => File::create("/dev/full").unwrap().into(),
        };
        let mut pythia = Command::new(env!("CARGO_BIN_EXE_pythia"));
        let run = Run::of(&pythia.args(command.split(' ')).stdout(sink).output().unwrap());
        let is_clean = match is_pipe {
            true => run.status == 141 && run.stderr.is_empty(),
            false => run.status == 2 && run.stderr.starts_with("error: cannot write"),
        };
        assert!(is_clean, "{command}: {run}");
    }
}

#[test]
fn a_file_that_cannot_be_written_whole_is_not_written() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    std::fs::write(&page, "").unwrap();
    // Past this size a write fails as it does on a full disk.
    let script =
        format!("ulimit -f 1; exec \"$0\" check - --no-repair --report '{}'", page.display());
    let full = run("sh", &["-c", &script, env!("CARGO_BIN_EXE_pythia")], b"(thm (consp x))");
    assert!(full.status == 2 && full.stderr.contains("cannot write"), "{full}");
    assert_eq!(std::fs::read_to_string(&page).unwrap(), "");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    let run = capped(&format!("check - --emit-svg '{}/below'", page.display()), "(thm (atom x))");
    assert!(run.status == 2 && run.stderr.contains("cannot write"), "{run}");
}

#[test]
fn writing_through_a_link_keeps_it() {
    let folder = tempfile::tempdir().unwrap();
    let [page, link] = ["page.html", "link.html"].map(|name| folder.path().join(name));
    std::fs::write(&page, "").unwrap();
    std::os::unix::fs::symlink(&page, &link).unwrap();
    capped(&format!("check - --no-repair --report '{}'", link.display()), "(thm (consp x))");
    assert!(link.is_symlink() && std::fs::read_to_string(page).unwrap().contains("THM-1"));
}

#[test]
fn a_shape_that_the_bit_width_leaves_no_atom_is_not_sampled() {
    let trees = "(defun tr (x)
          (if (consp x) (and (tr (car x)) (tr (cdr x))) (and (integerp x) (< 100 x))))
        (defun trs (x) (if (consp x) (and (tr (car x)) (trs (cdr x))) (null x)))";
    for (claim, is_vacuous) in [("(tr x) (consp x)", true), ("(trs x) (atom x)", false)] {
        let flags = "check - --format json --bitwidth 4 --rlimit 200000";
        let line = &capped(flags, &format!("{trees} (thm (implies {claim}))")).json()[0];
        assert_eq!(line["verdict"], "none-in-scope", "{line}");
        assert_eq!(line["vacuous"] == true, is_vacuous, "{line}");
    }
}

#[test]
fn inputs_that_must_be_vast_are_not_built() {
    let level =
        |at| format!("(defun f{} (x) (and (consp x) (f{at} (car x)) (f{at} (cdr x))))", at + 1);
    let text = format!(
        "(defun f0 (x) (natp x)) {}
        (defun twice (n) (if (zp n) 0 (let ((half (twice (- n 1)))) (cons half half))))
        (thm (implies (and (f70 x) (f70 y)) (atom x)))
        (thm (implies (and (natp n) (< 40 n) (equal x (twice n))) (atom x)))",
        (0..70).map(level).join(" ")
    );
    let verdicts = verdicts(&text, 200_000);
    assert!(verdicts.split(' ').count() == 2 && !verdicts.contains("counterexample"), "{verdicts}");
}

#[test]
fn alloy_pays_for_arrows_and_bounds_before_it_builds_them() {
    let arrows =
        format!("sig A {{}} run {{ A{} in A{} }}", "->A".repeat(40), " one -> one A".repeat(40));
    for model in [&arrows, "sig A { f: A -> A } run {} for 170"] {
        let run = capped("alloy - --rlimit 10000", model);
        assert!(run.status == 3 && run.stdout.contains("resource limit"), "{run}");
    }
}
