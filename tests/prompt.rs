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
    assert_in_order(
        &said,
        &["n = 300000", "not confirmed", "x = ", "Confirmed", "st = ", "Confirmed"],
    );
}

#[test]
#[ignore = "needs ACL2"]
fn the_last_failure_is_never_an_older_one() {
    let last = "(pythia-last :repair nil :rlimit 100000)";
    let said = Installed::new().session(&format!(
        "(defthm by-hand (equal (len x) 0) :instructions (:bash)) {last}
         (thm (consp x) :hints ((\"Goal\" :use absent))) {last}
         (defun h (x) (consp x)) (defun k (x) (h x)) (thm (k x)) (u) (u)
         (defun h (x) (or x t)) (defun k (x) (h x)) {last}
         (defthm forcing (implies (force (integerp x)) (equal (k (list x)) (list x))))
         (in-theory (disable k)) (thm (equal (k (list x)) (list x))) {last}"
    ));
    assert_in_order(&said, &["BY-HAND is false", "outside its proof", "used H,", "forced a hyp"]);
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
    let answers = |text: &str| format!("echo '(:PYTHIA-ANSWER 1 {text})' > \"$4\"; exit 1");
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
