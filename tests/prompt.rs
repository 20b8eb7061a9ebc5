//! The book for the ACL2 prompt, in the real ACL2.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use crate::common::Run;
use crate::common::site::{Site, wait_until};
use rustix::process::{Pid, Signal, kill_process_group};

const DEFINITIONS: &str = "
    (defun rev (x) (if (endp x) nil (append (rev (cdr x)) (list (car x)))))
    (make-event (value '(defmacro twice (x) `(rev (rev ,x)))))
    (defun rev1 (x a) (if (endp x) a (rev1 (cdr x) (cons (car x) a))))";

/// A stand-in for the binary that becomes a process that never ends.
const HANGS: &str = r#"echo $$ > "$PID_FILE.new"; mv "$PID_FILE.new" "$PID_FILE"; exec sleep 600"#;

/// A site with the book installed, and the line that loads it.
struct Installed(Site, String);

fn install(site: &Site, acl2: &str) -> Run {
    let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
    site.finish(command.args(["install-book", "book"]).env("ACL2", acl2).spawn().unwrap())
}

impl Installed {
    fn new() -> Installed {
        let site = Site::new();
        let run = install(&site, "acl2");
        assert_eq!(run.status, 0, "{run}");
        Installed(site, run.stdout)
    }

    fn start(&self) -> Child {
        let mut command = self.0.command("acl2");
        command.env("ACL2_CUSTOMIZATION", "NONE").stdin(Stdio::piped()).process_group(0);
        let mut child = command.spawn().unwrap();
        let quiet =
            "(set-ld-prompt nil state) (set-inhibit-output-lst '(prove proof-tree summary event))";
        send(&mut child, &format!("{} {quiet} {DEFINITIONS} (cw \"~%BEGIN~%\")", self.1));
        child
    }

    /// What ACL2 printed for `forms`, after which its prompt must still work.
    fn finish(&self, mut child: Child, forms: &str) -> String {
        send(&mut child, &format!("{forms} (cw \"~%END ~x0~%\" (+ 40 2))"));
        let run = self.0.finish(child);
        let said = run.stdout.split_once("BEGIN\nNIL\n").and_then(|it| it.1.split_once("\nEND 42"));
        assert!(!run.stdout.split("BEGIN").next().unwrap().contains("Warning"), "{run}");
        said.unwrap_or_else(|| panic!("{run}")).0.to_owned()
    }

    fn session(&self, forms: &str) -> String {
        self.finish(self.start(), forms)
    }

    /// Asks for the last failure after each case's forms, and expects its phrases.
    #[track_caller]
    fn cases(&self, cases: &[(&str, &[&str])]) -> String {
        let ask = |(forms, _): &(&str, _)| {
            format!(
                "{forms}\n(cw \"~%CASE~%\") (pythia-last :repair nil :rlimit 200000) (cw \"~%DONE~%\")\n"
            )
        };
        let said = self.session(&cases.iter().map(ask).collect::<String>());
        let answers: Vec<_> = said.split("\nCASE\n").skip(1).collect();
        assert_eq!(answers.len(), cases.len(), "{said}");
        for (answer, (_, phrases)) in answers.iter().zip(cases) {
            assert_in_order(answer.split("\nDONE\n").next().unwrap(), phrases);
        }
        said
    }

    /// The form that makes a shell script take the binary's place.
    fn stand_in(&self, name: &str, script: &str) -> String {
        self.0.write_program(name, script);
        format!("(setenv$ \"PYTHIA\" \"./{name}\")")
    }
}

fn send(child: &mut Child, forms: &str) {
    writeln!(child.stdin.as_mut().unwrap(), "{forms}").unwrap();
}

#[track_caller]
fn assert_in_order(said: &str, phrases: &[&str]) {
    let words = said.split_whitespace().collect::<Vec<_>>().join(" ");
    phrases.iter().fold(words.as_str(), |rest, phrase| {
        rest.split_once(phrase).unwrap_or_else(|| panic!("no `{phrase}` in\n{said}")).1
    });
}

#[test]
fn installing_needs_acl2_and_spares_other_files() {
    let site = Site::new();
    let run = install(&site, "./absent");
    assert!(run.status == 2 && run.stderr.contains("cannot run ACL2"), "{run}");
    site.write_program("idle", "");
    let run = install(&site, "./idle");
    assert!(run.status == 2 && run.stderr.contains("did not certify"), "{run}");

    let site = Site::new();
    site.write("book/export.lisp", "mine");
    let run = install(&site, "./absent");
    assert!(run.status == 2 && run.stderr.contains("as Pythia wrote it"), "{run}");
    assert_eq!(std::fs::read(site.path("book/export.lisp")).unwrap(), b"mine");
}

#[test]
#[ignore = "needs ACL2"]
fn terms_are_checked_in_the_users_words() {
    let said = Installed::new().session(
        "(pythia (equal (twice x) x) :rlimit 100000)
         (pythia (implies (true-listp x) (equal (twice x) x)) :scope ((x 3)) :rlimit 5000000)
         (pythia (not (equal c (code-char 200))) :repair nil :rlimit 100000)
         (pythia (equal x y) :bogus 1)
         (pythia-last)
         (defthm rev-rev (equal (twice x) x))
         (pythia-last :count 2 :repair nil :rlimit 100000)",
    );
    insta::assert_snapshot!(said);
}

#[test]
#[ignore = "needs ACL2"]
fn the_automatic_mode_tells_three_cases_apart() {
    let said = Installed::new().session(
        "(pythia-auto t :timeout 0 :rlimit 200000 :repair nil)
         (defthm false-one (equal (twice x) x))
         (thm (equal (append (append a a) a) (append a (append a a))))
         (defthm hard-one (equal (rev1 x nil) (rev x)))
         (defthm true-one (equal (rev1 nil x) x))
         (list (formula 'false-one nil (w state)) (consp (formula 'true-one nil (w state))))
         (pythia-auto nil)
         (thm (consp x))",
    );
    let phrases =
        ["FALSE-ONE is false", "generalised too far", "HARD-ONE: no", "lemma", "(NIL T)", ":OFF"];
    assert_in_order(&said, &phrases);
    assert!(!said.split_once(":OFF").unwrap().1.contains("Pythia"), "{said}");
}

#[test]
#[ignore = "needs ACL2"]
fn confirming_ends_and_survives_a_full_stack() {
    let said = Installed::new().session(
        "(defun down (n) (if (zp n) 0 (+ 1 (down (- n 1)))))
         (pythia (not (equal (down 300000) n)) :repair nil :rlimit 2000000)
         (pythia-auto t :timeout 0 :rlimit 100000 :repair nil)
         (defun slow (n) (prog2$ (down (expt 10 12)) n))
         (thm (equal (slow x) 1))
         (defstobj st (field :type integer :initially 0))
         (thm (implies (stp st) (equal (field st) 0)))",
    );
    // The stack of SBCL is deep enough to confirm the first, and that of GCL is not.
    assert_in_order(&said, &["n = 300000", "onfirmed", "x = ", "Confirmed", "st = ", "Confirmed"]);
}

#[test]
#[ignore = "needs ACL2"]
fn the_last_failure_is_never_an_older_one() {
    let said = Installed::new().cases(&[
        ("(defthm by-hand (equal (len x) 0) :instructions (:bash))", &["BY-HAND is false"]),
        ("(car 1 2)", &["BY-HAND is false"]),
        (":pso", &["BY-HAND is false"]),
        ("(thm (consp x) :hints ((\"Goal\" :use absent)))", &["( THM ...), did so outside a proof"]),
        ("(defun same (x) (if x (same x) 0))", &["(DEFUN SAME ...), did so outside a proof"]),
        ("(defthm no-formula)", &["(DEFTHM ...), did so outside a proof"]),
        ("(encapsulate () (defun h (x) x) (junk))", &["last event to fail, ( ENCAPSULATE"]),
        ("(progn (defun h (x) x) (defmacro m (x) (rev (list x 'h))) (defthm in-vain (m x)))
             (defun h (x) (list x))", &[
            "earlier definition of H",
            "IN-VAIN is false",
            "Confirmed",
        ]),
        ("(defthm wide (equal (car (h x)) x) :rule-classes ((:rewrite :corollary (equal (h x) x))))", &[
            "the claim that WIDE implies its corollary is false",
        ]),
        ("(defthm forcing (implies (force (integerp x)) (equal (h (list x)) (list (list x)))))
          (thm (equal (h (list x)) (list (list x))) :hints ((\"Goal\" :in-theory (disable h))))", &[
            "forced a hyp",
        ]),
    ]);
    assert!(!said.contains("probably missing"), "{said}");
}

#[test]
#[ignore = "needs ACL2"]
fn an_event_that_is_cut_short_is_the_last_failure() {
    let installed = Installed::new();
    // ACL2 discards the input of the `ld` that it leaves.
    installed.0.write("proof.lsp", "(defthm cut (consp x) :hints ((p!)))");
    installed.0.write("event.lsp", "(make-event (p!))");
    installed.cases(&[
        ("(ld \"proof.lsp\")", &["CUT is false"]),
        ("(ld \"event.lsp\")", &["The last event to fail"]),
    ]);
}

#[test]
#[ignore = "needs ACL2"]
fn failed_guard_and_measure_proofs_name_the_call() {
    Installed::new().cases(&[
        ("(defun f (x n) (declare (xargs :guard (and (true-listp x) (natp n)) :verify-guards nil))
            (let ((m (- n 1))) (if (endp x) n (f (cdr x) m))))
          (verify-guards f)", &["guard conjecture of F is false", "(F (CDR X) M) breaks", "n = 0", "Confirmed"]),
        ("(defun g (x) (declare (xargs :guard (< 0 x))) x)", &["In the guard of G, the call (< 0 X)"]),
        ("(defun g (x) (declare (xargs :guard (integerp x))) (mbe :logic (nfix x) :exec x))", &["two arms", "x = -1"]),
        ("(mutual-recursion
            (defun g (n) (declare (xargs :guard (natp n))) (if (zp n) t (h (- n 1))))
            (defun h (n) (declare (xargs :guard (natp n))) (if (zp n) (car n) (g (- n 1)))))", &["In the body of H, the call (CAR N)"]),
        ("(defun g (i n) (declare (xargs :measure (- n i))) (if (and (natp i) (natp n) (< i n)) (g (+ i 1) n) 0))", &["of G is not in the domain", "Confirmed"]),
        ("(defun g (n) (declare (xargs :measure (nfix n) :hints ((\"Goal\" :in-theory nil)))) (if (zp n) 0 (g (- n 1))))", &["measure conjecture of G", "a lemma is probably missing"]),
    ]);
}

#[test]
#[ignore = "needs ACL2"]
fn open_functions_are_read_only_as_their_axioms_allow() {
    let said = Installed::new().cases(&[
        ("(encapsulate (((f *) => *))
            (local (defun aux (x) (nfix x))) (local (defun f (x) (aux x))) (defthm f-nat (natp (f x))))
          (thm (< 0 (f x)))", &["(f x) = (aux x), by its local witness", "given that reading of F"]),
        ("(thm (equal (f x) (nfix x)))", &["with (defun f (", "ACL2 proved", ":FALSE"]),
        ("(defun aux (x) (- x)) (thm (< 0 (f x)))", &["with (defun f (", "ACL2 proved"]),
        ("(u) (defaxiom f-one (equal (f 0) 1)) (thm (< 0 (f x)))", &["with (defun f (", "ACL2 proved"]),
        ("(encapsulate (((g *) => *)) (local (defun g (x) x)) (skip-proofs (defthm g-0 (g 0)))) (thm (g x))", &[":UNSUPPORTED"]),
        ("(partial-encapsulate (((h *) => *)) nil (local (defun h (x) x))) (thm (h x))", &[":UNKNOWN"]),
        ("(defun-sk has-nat (l) (exists x (and (member x l) (natp x)))) (thm (implies (consp l) (has-nat l)))", &["is false", "ACL2 proved"]),
        ("(encapsulate (((op * *) => *)) (local (defun op (x y) (+ x y))) (defthm op-commutes (equal (op x y) (op y x))))
          (thm (not (has-nat (list (op x y)))))", &["by its local witness", "ACL2 proved"]),
        ("(encapsulate () (local (defun nats (l) (has-nat l))) (local (defthm gone (nats l))))", &["GONE is false", "have been undone", ":UNCONFIRMED"]),
        ("(thm (implies (and (natp n) (equal (len x) (- -1 n))) (rev x)) :hints ((\"Goal\" :in-theory nil)))", &["does not tell why", "the hypotheses"]),
    ]);
    assert!(!said.contains("probably missing"), "{said}");
}

#[test]
#[ignore = "needs ACL2"]
fn a_replay_is_really_proved_and_leaves_no_trace() {
    let installed = Installed::new();
    let version = env!("CARGO_PKG_VERSION");
    let result =
        "(:FALSE \"\" ((((X 1)))) NIL T ((ENCAPSULATE () (LOCAL (DEFTHM BAD (CONSP X))))))";
    let script = format!("echo '(:PYTHIA-ANSWER 2 \"{version}\" {result})' > \"$4\"; exit 1");
    let lies = installed.stand_in("lies", &script);
    let said = installed.session(&format!(
        "(defun-sk sub (a b) (forall x (implies (member x a) (member x b))))
         (pythia-auto t :timeout 0 :rlimit 50000 :repair nil :count 2)
         (assign before (max-absolute-event-number (w state)))
         (defthm sub-sym (implies (sub a b) (sub b a)))
         (list :same (equal (@ before) (max-absolute-event-number (w state))))
         {lies} (pythia-last)
         (program) (set-ld-skip-proofsp t state) (pythia (consp x))"
    ));
    let proved = ["SUB-SYM is false", "ACL2 proved", "(:SAME T)"];
    let unproved = ["SUB-SYM is false", "not confirmed", ":UNCONFIRMED", ":UNCONFIRMED"];
    assert_in_order(&said, &[&proved[..], &unproved].concat());
    assert!(!said.contains("BUG") && !said.contains("BAD"), "{said}");
}

#[test]
#[ignore = "needs ACL2"]
fn a_variable_is_drawn_from_a_term() {
    let said = Installed::new().session(
        "(thm (implies (natp s) (< s 4)))
         (defun run (trace s) (if (endp trace) s (run (cdr trace) (+ s 2))))
         (defmacro reached (trace) `(run ,trace 0))
         (pythia-last :with ((s (reached trace))) :rlimit 20000)
         (pythia (evenp s) :with ((u (cons a b)) (s (reached u))) :rlimit 20000)
         (pythia (evenp s) :with ((s (reached u)) (u (cons a b))))
         (pythia (evenp s) :with ((z 1)))",
    );
    let found = ["is false", "s = 4", "trace = '(", "Confirmed"];
    let refused = ["nothing of other values", ":UNKNOWN", "not drawn before", "no variable"];
    assert_in_order(&said, &[found, refused].concat());
}

#[test]
#[ignore = "needs ACL2"]
fn a_days_work_is_answered_case_by_case() {
    let forms = include_str!("data/prompt.lsp").replace("(good-bye)", "");
    // Undoes `DEFINITIONS`, whose names the file uses too.
    let said =
        Installed::new().session(&format!("(ubt! 'rev) {}", forms.replace("300000", "50000")));
    let expected: [&[&str]; 13] = [
        &["the conjecture is false", "Confirmed"],
        &["AVG-OK is false", "Confirmed"],
        &["ISORT-IDEM"],
        &["of INC8 is false", "(+ 1 X) is not of the type", "x = 255", "Confirmed", ":FALSE"],
        &["of UP is false", "(ACL2-COUNT I), the call (UP (+ I 1) N)", "Confirmed"],
        &["R0 is false", "Confirmed"],
        &["SUB-SYM is false", "Confirmed"],
        &["F-POS is false", "by its local witness", "Confirmed"],
        &["the conjecture is false", "n = 2", "Confirmed"],
        &["DBL-BIG is false", "DBL-BIG is false", "Confirmed", ":FALSE"],
        &["IFF-IMPLIES-EQUAL-LEN-1 is false", "Confirmed"],
        &["does not meet its constraints", "(NATP (IFIX X))", "Confirmed"],
        &["the conjecture is false", "(rev1 (rev1 x))", "Confirmed"],
    ];
    let cases: Vec<_> = said.split("@@ ").skip(1).collect();
    assert_eq!(cases.len(), 14, "{said}");
    cases.iter().zip(expected).for_each(|(said, phrases)| assert_in_order(said, phrases));
}

#[test]
#[ignore = "needs ACL2"]
fn the_automatic_mode_keeps_out_of_books() {
    let installed = Installed::new();
    installed.0.write("bad.lisp", "(in-package \"ACL2\") (defthm bad (equal (len x) 0))");
    let certify = "(certify-book \"bad\" ? nil :ttags :all)";
    let said = installed.session(&format!("(pythia-auto t) {certify} (include-book \"bad\")"));
    assert!(said.contains("CERTIFY-BOOK has failed") && !said.contains("Pythia:"), "{said}");
}

#[test]
#[ignore = "needs ACL2"]
fn a_faulty_binary_leaves_a_usable_prompt() {
    let installed = Installed::new();
    let answers = |text: &str| format!("echo '(:PYTHIA-ANSWER 2 {text})' > \"$4\"; exit 1");
    let version = env!("CARGO_PKG_VERSION");
    let lies = answers(&format!("\"{version}\" (:FALSE \"\" ((((X 1)))) NIL)"));
    let settings = [
        "(setenv$ \"PYTHIA\" \"./absent\")".to_owned(),
        installed.stand_in("old", &answers("\"0.0.0\"")),
        installed.stand_in("dies", "kill -SEGV $$"),
        installed.stand_in("lies", &lies),
        installed.stand_in("hangs", HANGS),
    ];
    let forms = settings.map(|setting| format!("{setting} (pythia (consp x) :timeout 1/10)"));
    let phrases = ["cannot find", "version 0.0.0", "without an answer", "A BUG", "was stopped"];
    assert_in_order(&installed.session(&forms.join("\n")), &phrases);
}

#[test]
#[ignore = "needs ACL2"]
fn ctrl_c_leaves_a_usable_prompt() {
    let installed = Installed::new();
    let mut child = installed.start();
    send(&mut child, &(installed.stand_in("hangs", HANGS) + "(pythia (consp x) :timeout 0)"));
    wait_until(|| installed.0.path("pid").exists());
    kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
    wait_until(|| std::fs::read_dir(installed.0.path("tmp")).unwrap().count() == 0);
    // ACL2 discards what is typed while it recovers.
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert_in_order(&installed.finish(child, ""), &["Pythia:"]);
}
