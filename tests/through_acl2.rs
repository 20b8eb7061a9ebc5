//! `pythia check --acl2`: its faults against stand-ins for ACL2, and its loading against the real one.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Child;

use crate::common::Run;
use crate::common::site::{HANGS, Site, wait_until};
use rustix::process::{Pid, Signal, kill_process};

impl Site {
    fn with(book: &str) -> Site {
        let site = Site::new();
        site.write("book.lisp", book);
        site
    }

    /// A shell script takes ACL2's place.
    fn with_stand_in(script: &str) -> Site {
        let site = Site::with("(thm (consp x))\n(loop-for-ever)\n");
        site.write_program("acl2", script);
        site
    }

    fn start(&self, arguments: &str) -> Child {
        let mut command = self.command(env!("CARGO_BIN_EXE_pythia"));
        command.args("check --rlimit 3000 --no-repair --format json".split(' '));
        if self.path("script").exists() {
            command.env("ACL2", "./acl2");
        }
        let book = fs::File::open(self.path("book.lisp")).unwrap();
        command.args(arguments.split(' ')).stdin(book).spawn().unwrap()
    }

    fn check(&self, arguments: &str) -> Run {
        self.finish(self.start(arguments))
    }
}

/// Each conjecture's line and name, with `!` if it is false.
fn verdicts(run: &Run) -> String {
    let show = |line: &serde_json::Value| {
        let mark = match line["verdict"].as_str().unwrap() {
            "counterexample" => "!",
            "unsupported" => "?",
            _ => "",
        };
        format!("{}:{}{mark}", line["line"], line["name"].as_str().unwrap())
    };
    run.json().iter().map(show).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_says(run: &Run, status: i32, words: &[&str]) {
    assert!(run.status == status && words.iter().all(|it| run.stderr.contains(it)), "{run}");
}

/// Exports the first form, and half a record of the second.
const EXPORTS_ONE: &str = r#"
    cd "$TMPDIR"/pythia-*/
    echo '(:PYTHIA-EXPORT 1) (:CONJECTURE NIL :PACKAGE "ACL2" :FORM (CONSP X) :SPELLINGS NIL :FORM-INDEX 0)' > export.out
    printf '@pythia file 0\n@pythia exported %d\n@pythia form 1\n' $(wc -c < export.out)
    echo '(:FUNCTION' >> export.out
    cd ../.."#;

#[test]
fn acl2_is_missing_or_not_executable() {
    let site = Site::with_stand_in("");
    fs::set_permissions(site.path("acl2"), fs::Permissions::from_mode(0o644)).unwrap();
    assert_says(&site.check("--acl2 book.lisp"), 2, &["cannot run ACL2", "Permission denied"]);
    fs::remove_file(site.path("acl2")).unwrap();
    assert_says(&site.check("--acl2 book.lisp"), 2, &["No such file", "set ACL2"]);
}

#[test]
fn a_program_that_is_not_acl2_is_quoted() {
    let run = Site::with_stand_in("echo no such image").check("--acl2 book.lisp");
    assert_says(&run, 2, &["ACL2 stopped", "no such image"]);
}

#[test]
fn what_came_before_a_death_is_checked() {
    let site = Site::with_stand_in(&format!("{EXPORTS_ONE}\necho out of memory; kill -9 $$"));
    let run = site.check("--acl2 book.lisp");
    assert_says(&run, 2, &["ACL2 died", "out of memory", "book.lisp:2"]);
    assert_eq!(verdicts(&run), "1:THM-1!");
}

#[test]
fn a_hang_is_ended_with_all_its_processes() {
    let run = Site::with_stand_in(HANGS).check("--acl2 --acl2-timeout 0.5 book.lisp");
    assert_says(&run, 2, &["within 0.5 s", "--acl2-timeout"]);
}

#[test]
fn signals_leave_nothing_behind() {
    let silent = [(Signal::TERM, 143, ""), (Signal::HUP, 129, "")];
    for (signal, status, words) in [(Signal::INT, 3, "interrupted")].into_iter().chain(silent) {
        let site = Site::with_stand_in(HANGS);
        let child = site.start("--acl2 book.lisp");
        wait_until(|| site.path("pid").exists());
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_says(&site.finish(child), status, &[words]);
    }
}

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    let site = Site::with_stand_in(&format!("kill -HUP $PPID; sleep 0.2\n{EXPORTS_ONE}"));
    let mut command = site.command("nohup");
    command.env("ACL2", "./acl2").arg(env!("CARGO_BIN_EXE_pythia"));
    command.args("check --acl2 book.lisp --no-repair --format json".split(' '));
    assert_eq!(verdicts(&site.finish(command.spawn().unwrap())), "1:THM-1!");
}

#[test]
fn an_export_never_replaces_the_source() {
    let site = Site::with_stand_in(EXPORTS_ONE);
    assert_says(&site.check("--acl2 book.lisp --save-export book.lisp"), 2, &["cannot write"]);
    assert!(fs::read_to_string(site.path("book.lisp")).unwrap().starts_with("(thm"));
    assert_says(&site.check("--acl2 book.lisp - --save-export out"), 2, &["exactly one file"]);
}

#[test]
fn the_flag_is_recommended_only_where_it_may_help() {
    let recommends = |events: &str| {
        let run = crate::common::check(&format!("{events} (thm (frob x))"), "--format json");
        assert!(verdicts(&run).ends_with('?'), "{run}");
        run.to_string().contains("--acl2")
    };
    assert!(recommends("(make-event (er-progn (assign a 1) (value '(defun frob (x) x))))"));
    assert!(recommends("(make-event (er-progn (assign a 1) (value (@ event))))"));
    assert!(recommends("(defwidget frob)"));
    assert!(!recommends("(defun frog (x) x)"));
    assert!(!recommends("(defnu frob (x) x)"));
    assert!(!recommends("(defun frob (x) ...)"));
}

#[test]
#[ignore = "needs ACL2"]
fn each_conjecture_is_checked_once_in_its_own_world() {
    let site = Site::with(
        r#"(in-package "ACL2")
        (include-book "sub/other")
        (include-book "std/testing/must-fail" :dir :system)
        (make-event (er-progn (assign a 1) (value `(defun f (x) (+ (other x) ,(@ a))))))
        (encapsulate () (local (defun h (x) x))
          (local (defthm first-h (equal (h x) x)))
          (must-fail (thm (equal 1 2)))
          (thm (< x (f x)))
          (defthm kept (acl2-numberp (f x))))
        (defun h (x) (list x))
        (progn (defthm second-h (equal (h x) x)))
        (must-fail (defthm never (equal x y)))
        (defmacro probe () '(make-event (er-progn (thm (atom x)) (value '(defthm made (h x))))))
        (probe)
        (test? (natp (f x)))"#,
    );
    site.write("sub/other.lisp", "(in-package \"ACL2\") (defun other (x) x) (defthm o (other 1))");
    let run = site.check("--acl2 book.lisp --save-export saved");
    let expected = "6:FIRST-H 8:THM-8 9:KEPT 11:SECOND-H! 14:MADE 15:THM-15!";
    assert_eq!((verdicts(&run).as_str(), run.status, run.stderr.as_str()), (expected, 1, ""));
    assert_eq!(verdicts(&site.check("--acl2 -")), expected);
    assert_eq!(verdicts(&site.check("saved")).matches('!').count(), 2);
}

#[test]
#[ignore = "needs ACL2"]
fn corollaries_and_assertions_are_checked() {
    let site = Site::with(
        "(defun twice (x) (+ x x))
        (defthm grows (implies (posp x) (< x (twice x)))
          :rule-classes ((:linear :corollary (< x (twice x)))))
        (assert-event (equal (twice 2) 4))
        (assert-event (equal (twice 2) 5))",
    );
    let run = site.check("--acl2 book.lisp");
    let failures = run.json().into_iter().filter_map(|it| {
        (it["verdict"] == "counterexample" || it["finding"] == "check").then(|| it["name"].clone())
    });
    assert_eq!(failures.collect::<Vec<_>>(), ["GROWS-COROLLARY", "CHECK-5"], "{run}");
}

#[test]
#[ignore = "needs ACL2"]
fn a_false_conjecture_disturbs_nothing() {
    let run = Site::with(
        r#"(defun f (x) (declare (xargs :guard t)) (if (consp x) (f (cdr x)) x))
        (defthm a (stringp (f x)) :rule-classes :type-prescription :hints (("Goal" :use nothing)))
        (defthm b (consp (f x)) :rule-classes :type-prescription)
        (defthm c (equal (f x) 7) :rule-classes :definition)
        (encapsulate () (defthmd d (equal x (car x))) (in-theory (enable (:linear d))))
        (defun g (x) (declare (xargs :guard t :guard-hints (("Goal" :use (:linear d))))) (list (f x)))
        (defthm e (atom (car (g x))) :hints (("Goal" :in-theory (disable a d))))"#,
    )
    .check("--acl2 book.lisp");
    assert_eq!((verdicts(&run).as_str(), run.stderr.as_str()), ("2:A! 3:B! 4:C! 5:D! 7:E", ""));
}

#[test]
#[ignore = "needs ACL2"]
fn the_portcullis_and_loaded_files_come_first() {
    let site = Site::with("");
    site.write("lib/defs.lsp", "(defun twice (x) (* 2 x)) (thm nil)");
    site.write("src/cert.acl2", "(ld \"package.lsp\") (certify-book \"p\" ?)");
    site.write("src/package.lsp", "(defpkg \"P\" '(defthm equal twice))");
    site.write("src/p.lisp", "(in-package \"P\")\n(defthm same (equal (twice x) x))");
    let run = site.check("--acl2 src/p.lisp --load lib/defs.lsp");
    assert_eq!((verdicts(&run).as_str(), run.stderr.as_str()), ("2:SAME!", ""));
}

#[test]
#[ignore = "needs ACL2"]
fn loading_goes_on_after_a_failure() {
    let run = Site::with("(include-book \"gone\")\n(thm (nope x))\n(thm t)").check("--acl2 -");
    assert_says(&run, 3, &["gone.lisp", "does not exist", "-:1", "NOPE", "-:2"]);
    assert_eq!(verdicts(&run), "3:THM-3");
    let run = Site::with("(no::such (thm nil))\n(thm t)").check("--acl2 -");
    assert_says(&run, 2, &["cannot read this form", "-:1"]);
    assert_eq!(verdicts(&run), "2:THM-2");
    let run = Site::with("(defun f (x) (declare (xargs :mode :program)) (car x))\n(f 3)\n(thm t)")
        .check("--acl2 -");
    assert_says(&run, 3, &["-:2"]);
    assert_eq!(verdicts(&run), "3:THM-3");
}

#[test]
#[ignore = "needs ACL2"]
fn leaving_the_loop_or_looping_is_reported() {
    for (form, words) in [("(er-progn (value :q))", "left the file"), ("(sleep 600)", "within 8 s")]
    {
        let site = Site::with(&format!("(thm (consp x))\n{form}\n(thm t)"));
        let run = site.check("--acl2 book.lisp --acl2-timeout 8");
        assert_says(&run, 2, &[words, "book.lisp:2"]);
        assert_eq!(verdicts(&run), "1:THM-1!");
    }
}

/// GCL stays in the break, which ends the load. SBCL comes back, so the event has only failed.
#[test]
#[ignore = "needs ACL2"]
fn a_break_is_reported() {
    let run = Site::with("(thm (consp x))\n(break$)\n(thm t)").check("--acl2 book.lisp");
    if run.status == 2 {
        assert_says(&run, 2, &["Raw Lisp Break", "book.lisp:2"]);
        assert_eq!(verdicts(&run), "1:THM-1!");
    } else {
        assert_says(&run, 1, &["failed in ACL2", "book.lisp:2"]);
        assert_eq!(verdicts(&run), "1:THM-1! 3:THM-3");
    }
}

#[test]
#[ignore = "needs ACL2"]
fn no_event_is_lost_in_silence() {
    let site = Site::with(
        "(defmacro must-not-be-empty (name x) `(defthm ,name (consp ,x)))
         (must-not-be-empty foo (cdr x))
         (defun v (x) x)
         (defthm v (equal (v x) x))",
    );
    let run = site.check("--acl2 book.lisp");
    assert_eq!(verdicts(&run), "2:FOO! 4:V");
    assert_says(&run, 1, &["book.lisp:4", "in use"]);
}

#[test]
#[ignore = "needs ACL2"]
fn what_acl2_only_tries_or_skips_is_no_conjecture() {
    let site = Site::with(
        "(make-event '(:or (defthm guess (consp x) :rule-classes nil) (defun chosen () 2)))
         (make-event '(:or (defthm sure (consp (cons x y)) :rule-classes nil) (value-triple nil)))
         (thm (equal (chosen) 1))
         (program)
         (defthm skipped (consp x))",
    );
    let run = site.check("--acl2 book.lisp");
    assert_eq!((verdicts(&run).as_str(), run.stderr.as_str()), ("2:SURE 3:THM-3!", ""));
}

#[test]
#[ignore = "needs ACL2"]
fn quantifiers_and_constraints_come_through() {
    let site = Site::with(
        "(defun-sk sub (a b) (forall x (implies (member x a) (member x b))) :constrain t :skolem-name odd)
        (defthm a (implies (sub a b) (sub b a)))
        (defchoose halves (x y) (a) (equal (cons x y) a))
        (defthm b (equal (car (halves '(1 . 2))) 2))
        (defthm c (equal (car (halves '(1 . 2))) 1))
        (encapsulate (((f *) => *)) (local (defun f (x) (nfix x)))
          (defun g (x) (f x)) (defthm d (natp (g x))))
        (defthm e (equal (f 1) 1))
        (defthm h (natp (f 1)))
        (defaxiom one (equal (f 1) 1))
        (defthm i (posp (f 1)))
        (skip-proofs (defthm two (equal (f 2) 2)))
        (defthm j (posp (f 2)))
        (encapsulate (((down *) => *)) (local (defun down (x) (cdr x)))
          (defun walk (x) (if (consp x) (walk (down x)) 0)))
        (defthm k (not (equal (down '(1)) '(1))))",
    );
    let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
    command.args("check --acl2 book.lisp --rlimit 100000 --no-repair --format json".split(' '));
    let run = site.finish(command.spawn().unwrap());
    assert_eq!(
        verdicts(&run),
        "1:SUB-DEFINITION 2:A! 4:B! 5:C 7:D 8:E! 9:H 11:I 12:TWO! 13:J? 16:K"
    );
}
