//! What differs between releases of ACL2 and between host Lisps, and corners of ACL2's own meaning.

use std::fs;

use crate::common::Run;
use crate::common::site::Site;
use itertools::Itertools;

/// True in 8.6 alone, in 8.5 alone, and in 8.6 alone.
const TELLING: &str = "
    (thm (array1p 'a '((:header :dimensions (1) :maximum-length 3000000000))))
    (thm (equal #+hons 1 #-hons 2 1))
    (thm (bounded-integer-alistp '((0)) 1/2))";
const AS_8_5: &str = "false holds false";
const AS_8_6: &str = "holds false holds";

/// A folder whose installed ACL2 is a launcher that names `image`, and is never run.
fn installed(image: &str) -> Site {
    let site = Site::new();
    site.write("acl2", &format!("#!/bin/sh\nexec {image} \"$@\"\n"));
    site
}

fn release(number: &str) -> Site {
    installed(&format!("/opt/acl2-{number}/saved_acl2"))
}

fn check(site: &Site, text: &str, flags: &str) -> Run {
    site.write("book.lisp", text);
    let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
    command.args("check book.lisp --rlimit 200000 --no-repair --format json".split(' '));
    site.finish(command.args(flags.split_whitespace()).env("ACL2", "./acl2").spawn().unwrap())
}

fn verdicts(run: &Run) -> String {
    let word = |line: &serde_json::Value| match line["verdict"].as_str() {
        Some("counterexample") => Some("false".to_owned()),
        Some("none-in-scope") => Some("holds".to_owned()),
        other => other.or(line["finding"].as_str()).map(str::to_owned),
    };
    run.json().iter().filter_map(word).join(" ")
}

#[track_caller]
fn assert_in_both(text: &str, expected: &str) {
    for number in ["8.5", "8.6"] {
        let run = check(&release(number), text, "");
        assert_eq!(verdicts(&run), expected, "{number}: {run}");
    }
}

#[test]
fn the_installed_release_is_followed_or_else_the_newest() {
    let with_sources = installed("sbcl --core saved_acl2.core");
    with_sources.write("acl2.lisp", "; ACL2 Version 8.5 -- the banner");
    let sites = [release("8.4"), with_sources, release("8.6"), release("9.0"), Site::new()];
    let found = sites.map(|site| verdicts(&check(&site, TELLING, "")));
    assert_eq!(found, [AS_8_5, AS_8_5, AS_8_6, AS_8_6, AS_8_6]);
}

#[test]
fn a_certificate_outranks_the_installed_release() {
    let site = release("8.6");
    for name in ["plain.lisp", "plain.cert"] {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/books/certified");
        fs::copy(format!("{folder}/{name}"), site.path(name)).unwrap();
    }
    let run = check(&site, &format!("(include-book \"plain\") {TELLING}"), "");
    assert_eq!(verdicts(&run), AS_8_5, "{run}");
}

#[test]
fn an_export_outranks_the_installed_release() {
    for (writer, reader, expected) in [("8.5", "8.6", "false"), ("8.6", "8.5", "holds")] {
        let export = format!(
            "(:PYTHIA-EXPORT 1 :PYTHIA \"0.1.0\" :ACL2 \"ACL2 Version {writer}\")
             (:CONJECTURE NIL :PACKAGE \"ACL2\" :FORM (BOUNDED-INTEGER-ALISTP '((0)) 1/2)
              :SPELLINGS NIL)"
        );
        assert_eq!(verdicts(&check(&release(reader), &export, "")), expected);
    }
}

#[test]
fn letter_case_past_ascii_is_the_hosts_since_8_6() {
    let text = r"(thm (implies (and (characterp x) (not (standard-char-p x)))
                               (equal (char-upcase x) x)))
                 (thm (not (alpha-char-p (code-char 233))))
                 (thm (equal (char-downcase 5) (code-char 0)))
                 (thm (equal (char-upcase #\Tab) #\Tab))";
    assert_eq!(verdicts(&check(&release("8.5"), text, "")), "holds holds holds holds");
    assert_eq!(verdicts(&check(&release("8.6"), text, "")), "unknown unknown unknown holds");
}

#[test]
fn guards_ask_for_standard_characters_only_until_8_6() {
    for (text, flags) in [
        ("(defun up (s) (declare (xargs :guard (stringp s))) (string-upcase s))", "--guards"),
        ("(definec up (s :string) :string (string-upcase s))", ""),
    ] {
        assert_eq!(["8.5", "8.6"].map(|it| check(&release(it), text, flags).status), [1, 0]);
    }
}

#[test]
fn a_name_that_8_6_dropped_is_free() {
    let text = "(defun good-atom-listp (x) (list x)) (thm (good-atom-listp 1))";
    assert_eq!(verdicts(&check(&release("8.6"), text, "")), "holds");
}

#[test]
fn floating_point_is_declined_by_name() {
    let text = "(defstobj st (d :type double-float :initially #d0.5) n)
                (thm (dfp (df+ x 1))) (thm (stp st)) (thm (equal (d (create-st)) 1/2))";
    let run = check(&release("8.6"), text, "");
    assert_eq!(verdicts(&run), "unsupported unsupported holds");
    assert_eq!(run.stdout.matches("DFP is for floating point").count(), 2, "{run}");
}

#[test]
fn a_hash_table_has_typed_elements_and_a_default() {
    let text = "(defstobj st (tbl :type (hash-table eql nil (integer 0 *)) :initially 0))
        (thm (implies (stp st) (equal (tbl-get j (tbl-put i v st)) (tbl-get j st))))
        (thm (implies (stp st) (natp (tbl-get j st))))";
    assert_eq!(verdicts(&check(&release("8.6"), text, "")), "false holds");
}

#[test]
fn features_that_every_host_shares_are_decided() {
    assert_in_both(
        "(thm (equal #+unix 1 #-unix 2 1)) (thm (equal '(#+ignore a #+(and sbcl mswindows) b) nil))
         (thm #+(or ccl acl2) t)",
        "holds holds holds",
    );
}

#[test]
fn what_a_host_decides_is_unsupported() {
    let text = "#+sbcl (defun f () 1) #-sbcl (defun f () 2)
        (defconst *c* '(a #+(or ccl gcl) ccl::b))
        (encapsulate () (defun g () #+linux 1 #-linux 2) (defun h () 3))
        (thm (equal (f) 2)) (thm (equal *c* '(a))) (thm (equal (g) 1))
        (thm (equal #+sbcl 1 #-sbcl 2 1)) #+ccl (thm nil) (thm (equal (h) 3))";
    let run = check(&release("8.6"), text, "");
    assert_eq!(verdicts(&run), "unsupported ".repeat(5) + "holds", "{run}");
    assert_eq!((run.status, run.stdout.matches("the host Lisp decides").count()), (3, 5), "{run}");
}

#[test]
fn a_member_type_gives_the_tail() {
    let text = "(defstobj st (c :type (member a b) :initially a))
                (thm (equal (cp 'a) '(a b))) (thm (booleanp (cp x)))";
    assert_in_both(text, "holds false");
}

#[test]
fn patterns_can_match_a_symbol_by_its_name() {
    let text = "(thm (let ((x '(:a 7))) (equal (case-match x (((quote~ a) b) b) (& 0)) 7)))
                (thm (let ((x '(quote 1 2))) (equal (case-match x ((quote a b) b) (& 0)) 2)))";
    assert_in_both(text, "holds holds");
    let text = "(in-package \"ACL2S\") (check= (match '(:a 7) (((quote~ a) b) b) (& 0)) 7)";
    assert_eq!(check(&Site::new(), text, "").status, 0);
}

#[test]
fn program_mode_runs_the_exec_arm() {
    assert_in_both(
        "(defun f (x) (declare (xargs :mode :program)) (mbe :logic (+ x 1) :exec (+ x 2)))
         (defun g (x) (if (mbt (consp x)) 'exec 'logic))
         (defun calls-g (x) (declare (xargs :mode :program)) (g x))
         (make-event `(defconst *c* '(,(f 0) ,(calls-g 0) ,(g 0))))
         (verify-termination f)
         (thm (equal *c* '(2 exec logic)))
         (thm (equal (list (f 0) (g 0)) '(1 logic)))",
        "holds holds",
    );
}

#[test]
fn built_ins_have_acl2s_values_outside_their_guards() {
    let text = "(thm (equal (count nil nil :start -1) 0)) (thm (equal (count nil nil :end 1) 0))
                (thm (logicp 'cons '((cons symbol-class . :program))))";
    assert_in_both(text, "holds holds holds");
}

#[test]
fn a_test_ignores_guards_while_checking_is_off() {
    for (events, status) in [
        ("(check= (car 5) nil)", 1),
        ("(set-guard-checking nil) (check= (car 5) nil)", 0),
        (":set-guard-checking :none\n(check= (car 5) nil)", 0),
        ("(check= (with-guard-checking nil (car 5)) nil)", 0),
        ("(set-guard-checking nil) (set-guard-checking t) (check= (car 5) nil)", 1),
        ("(check= (car 5) nil) (set-guard-checking nil)", 1),
    ] {
        let run = check(&Site::new(), &format!("(in-package \"ACL2S\")\n{events}"), "");
        assert_eq!(run.status, status, "{events}: {run}");
    }
}

/// Through the real ACL2, on the book that is there.
fn through_acl2(site: &Site) -> Run {
    let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
    command.args("check --acl2 book.lisp --rlimit 100000 --no-repair --format json".split(' '));
    site.finish(command.spawn().unwrap())
}

#[test]
#[ignore = "needs ACL2"]
fn a_freshly_certified_book_loads_through_acl2() {
    let site = Site::new();
    site.write("inner.lisp", "(in-package \"HIDDEN\") (acl2::defun one () 1)");
    site.write(
        "book.lisp",
        "(in-package \"ACL2\") (local (include-book \"inner\"))
         (defun f (x) (+ x 1)) (defthm f-grows (implies (natp x) (< x (f x))))",
    );
    site.write(
        "script",
        "(defpkg \"HIDDEN\" (cons 'car nil)) (certify-book \"inner\" 1 nil) (ubt! 1)
         (certify-book \"book\" 0 nil)",
    );
    let script = fs::File::open(site.path("script")).unwrap();
    let certifying = site.finish(site.command("acl2").stdin(script).spawn().unwrap());
    assert!(site.path("book.cert").exists(), "{certifying}");
    let run = through_acl2(&site);
    assert_eq!((verdicts(&run).as_str(), run.stderr.as_str()), ("holds", ""));
}

#[test]
#[ignore = "needs ACL2"]
fn acl2_decides_its_hosts_features() {
    let site = Site::new();
    site.write("book.lisp", "#+clisp (thm t)\n#-clisp (thm nil)\n(thm t)");
    let run = through_acl2(&site);
    assert_eq!(verdicts(&run), "false holds");
    assert_eq!(run.json()[0]["line"], 2);
}
