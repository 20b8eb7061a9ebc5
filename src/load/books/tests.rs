//! Books in temporary folders. The certificates were written by ACL2 8.5.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use tempfile::TempDir;

use super::system;
use crate::load::Loader;
use crate::load::tests::describe;
use crate::source::Files;

/// When the certified books were last written, as their certificates have it.
const CERTIFIED_AT: Duration = Duration::from_secs(1_700_000_000);

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn certified(main: &str) -> TempDir {
    let folder = folder(&[("main.lisp", main)]);
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/books/certified");
    for name in ["shapes.lisp", "plain.lisp", "shapes.cert", "plain.cert"] {
        fs::copy(data.join(name), folder.path().join(name)).unwrap();
        set_date(&folder, name, CERTIFIED_AT);
    }
    folder
}

fn set_date(folder: &TempDir, name: &str, date: Duration) {
    let file = File::options().write(true).open(folder.path().join(name)).unwrap();
    file.set_modified(UNIX_EPOCH + date).unwrap();
}

/// The diagnostics, then each claim's line and value, with the folder's own path left out.
fn outcomes(folder: &TempDir, name: &str) -> Vec<String> {
    let mut loader = Loader::default();
    loader.set_system_books(folder.path().join("system"));
    let loaded = loader.load_file(&folder.path().join(name)).unwrap();
    let text = describe(&mut loader, &loaded).replace(folder.path().to_str().unwrap(), ".");
    text.lines().map(str::to_owned).collect()
}

#[test]
fn a_book_in_a_buffer_is_not_certified() {
    let folder = certified("");
    let path = folder.path().join("shapes.lisp");
    let is_certified = |files| {
        let mut loader = Loader::new(files, Default::default());
        loader.load_file(&path).unwrap();
        loader.books.holds(loader.books.named_text.unwrap().start)
    };
    assert!(is_certified(Files::default()));
    assert!(!is_certified(Files::default().with_buffer(&path, fs::read(&path).unwrap())));
}

#[test]
fn a_book_shows_only_what_it_exports() {
    let folder = folder(&[
        (
            "main.lisp",
            r#"(include-book "lib/a") (include-book "b" :dir :system)
               (add-include-book-dir :mine "lib") (include-book "a" :dir :mine) (ld "script.lsp")
               (thm (list (a) (b) (twice$inline 2) (scripted)))
               (thm (hidden))"#,
        ),
        (
            "lib/a.lisp",
            r#"(include-book "../system/b") (local (include-book "absent"))
               (defun a () (b)) (local (defun hidden () 1)) (defthm no-claim nil) (mystery)"#,
        ),
        ("system/b.lisp", "(defun b () 2) (defun-inline twice (x) (* 2 x)) (program)"),
        ("script.lsp", "(defun scripted () 3) (thm nil)"),
    ]);
    let expected =
        ["3 => (2 2 4 3)", "4 => ./main.lisp:4: unknown function HIDDEN; did you mean HIDE?"];
    assert_eq!(outcomes(&folder, "main.lisp"), expected);
}

#[test]
fn a_local_inclusion_ends_and_can_be_repeated() {
    let folder = folder(&[
        (
            "main.lisp",
            r#"(encapsulate () (local (include-book "a")) (thm (a)))
               (thm (b))
               (include-book "a") (thm (list (a) (b)))"#,
        ),
        ("a.lisp", r#"(include-book "b") (defun a () 1)"#),
        ("b.lisp", "(defun b () 2)"),
    ]);
    let found = outcomes(&folder, "main.lisp");
    assert_eq!([&found[0], &found[2]], ["1 => 1", "3 => (1 2)"]);
    assert!(found[1].ends_with("its definition at ./b.lisp:1 is local"), "{found:?}");
}

#[test]
fn the_portcullis_comes_from_the_nearest_file() {
    let folder = folder(&[
        ("cert.acl2", r#"(ld "package.lsp") (defun gate () 1) (certify-book "x" ? t)"#),
        ("package.lsp", r#"(defpkg "P" (append '(gate thm) (remove 'gate *acl2-exports*)))"#),
        ("a.lisp", r#"(in-package "P") (thm (list (gate) 'own))"#),
        ("b.acl2", "(defun gate () 2)"),
        ("b.lisp", "(thm (gate))"),
    ]);
    assert_eq!(outcomes(&folder, "a.lisp"), ["1 => (1 P::OWN)"]);
    assert_eq!(outcomes(&folder, "b.lisp"), ["1 => 2"]);
}

#[test]
fn books_may_repeat_each_other_but_not_disagree() {
    let folder = folder(&[
        (
            "main.lisp",
            "(include-book \"a\") (include-book \"b\")\n(thm (list (f 1) (g 2) *c*))\n(thm (h))",
        ),
        ("a.lisp", "(defun f (x) (+ 1 x)) (defun-inline g (x) x) (defconst *c* 2) (defun h () 1)"),
        (
            "b.lisp",
            "(defun f (x) (1+ x)) (defmacro g (x) (list 'g$inline x)) (defconst *c* (+ 1 1)) (defun h () 2)",
        ),
    ]);
    let found = outcomes(&folder, "main.lisp");
    assert_eq!(found[0], "2 => (2 2 2)");
    assert!(found[1].contains("H is already defined differently, at ./a.lisp:1"), "{found:?}");
}

#[test]
fn a_macro_fails_only_where_it_runs_into_the_unknown() {
    let folder = folder(&[
        ("main.lisp", "(include-book \"a\") (thm (m 1))\n(thm (m nil))\n(thm (made))"),
        (
            "a.lisp",
            "(defun m-fn (x) (if x x (exotic x))) (defmacro m (x) (m-fn x))
             (make-event `(defun made () ,(exotic state)))",
        ),
    ]);
    let found = outcomes(&folder, "main.lisp");
    assert_eq!(found[0], "1 => 1");
    assert!(found[1].contains("cannot expand M: ./a.lisp:1: unknown function EXOTIC"), "{found:?}");
    assert!(found[2].contains("the MAKE-EVENT at ./a.lisp:2, which was skipped"), "{found:?}");
}

#[test]
fn computed_events() {
    let main =
        "(table sizes :a 1) (table sizes :b 2) (table sizes :a (len (table-alist 'sizes world)))
        (encapsulate () (local (table sizes :c 3)))
        (make-event (value `(defconst *sizes* ',(table-alist 'sizes (w state)))))
        (progn! (defun logical () '(#1=(a) #1#)) (set-raw-mode t) (defun logical () (quit)))
        (defevaluator ev ev-list ((cons x y)))
        (thm (list *sizes* (logical) (ev '((lambda (y) (cons y x)) x) '((x . 1)))))";
    let found = outcomes(&folder(&[("main.lisp", main)]), "main.lisp");
    assert_eq!(found, ["6 => (((:B . 2) (:A . 2)) ((A) (A)) (1))"]);
}

#[test]
fn missing_books_and_cycles() {
    let main = "(include-book \"absent\" :dir :system)\n(include-book \"a\")\n(ld \"main.lisp\")";
    let folder = folder(&[("main.lisp", main), ("a.lisp", r#"(include-book "main")"#)]);
    let expected = [
        "warning: ./main.lisp:1: cannot find absent.lisp in ./system; give --system-books, or set ACL2_SYSTEM_BOOKS",
        "warning: ./a.lisp:1: these files include each other: ./main.lisp -> ./a.lisp -> ./main.lisp",
        "warning: ./main.lisp:3: these files include each other: ./main.lisp -> ./main.lisp",
        "3 => ./main.lisp:3: these files include each other: ./main.lisp -> ./main.lisp",
    ];
    assert_eq!(outcomes(&folder, "main.lisp"), expected);
}

#[test]
fn both_kinds_of_certificate_give_packages_and_expansions() {
    let folder = certified(
        r#"(include-book "plain")
           (thm (list shape::*arity* (shape::area 3) (shape::corners nil) (from-portcullis)))
           (thm (list (perimeter 1) (checked 5)))
           (thm shape::*atoms*)"#,
    );
    let expected = [
        "2 => (1 9 3 PORTCULLIS)",
        "3 => (((X) 4) 5)",
        r#"4 => ((X Y) 12345678901234567890123 -3/4 #C(1 -2) #\a "text" :KEY)"#,
    ];
    assert_eq!(outcomes(&folder, "main.lisp"), expected);
    assert_eq!(outcomes(&folder, "shapes.lisp"), ["16 => T", "23 => open in [SHAPE::X]"]);
}

#[test]
fn an_outdated_certificate_gives_only_packages() {
    let main = "(include-book \"shapes\") (thm (shape::length 1))\n(thm shape::*arity*)\n(thm (from-portcullis))";
    let folder = certified(main);
    assert_eq!(outcomes(&folder, "main.lisp"), ["1 => 4", "2 => 1", "3 => PORTCULLIS"]);

    set_date(&folder, "shapes.lisp", CERTIFIED_AT * 2);
    let found = outcomes(&folder, "main.lisp");
    assert_eq!(found[0], "1 => 4");
    assert!(found[1].contains("the MAKE-EVENT at ./shapes.lisp:10"), "{found:?}");
    assert!(found[2].contains("unknown function FROM-PORTCULLIS"), "{found:?}");
}

#[test]
fn damaged_certificates_are_refused() {
    let folder = certified(r#"(include-book "shapes")"#);
    let path = folder.path().join("shapes.cert");
    let whole = fs::read(&path).unwrap();
    for length in (0..whole.len()).step_by(37) {
        fs::write(&path, &whole[..length]).unwrap();
        let found = outcomes(&folder, "main.lisp");
        assert!(found[0].contains("the certificate ./shapes.cert cannot be used: "), "{found:?}");
    }
    // A changed byte may leave a well-formed certificate, but not in a marker.
    let mut refused = 0;
    for at in (0..whole.len()).step_by(7) {
        let mut bytes = whole.clone();
        bytes[at] ^= 0xc1;
        fs::write(&path, bytes).unwrap();
        refused += usize::from(outcomes(&folder, "main.lisp").concat().contains("cannot be used"));
    }
    assert!(refused > whole.len() / 7 / 4, "{refused}");
}

#[test]
fn a_launcher_leads_to_the_system_books() {
    let folder = folder(&[("share/books/a.lisp", ""), ("lib/books/a.o", "")]);
    let (root, launcher) = (folder.path(), folder.path().join("acl2"));
    let script = format!(
        "#!/bin/sh\nexport ACL2_SYSTEM_BOOKS={0}/share/books\nexec \"{0}/lib/saved_acl2\"\n",
        root.display()
    );
    fs::write(&launcher, script).unwrap();
    assert_eq!(system::folders_of(&launcher), [root.join("share/books"), root.join("lib/books")]);
}
