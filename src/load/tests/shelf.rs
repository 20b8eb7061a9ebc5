//! A load from a bookmark against a load from scratch.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::describe;
use super::files::folder;
use crate::budget::Limits;
use crate::load::{Loader, Shelf};
use crate::source::{Files, SourceFile};

const BOOK: &str = "(in-package \"ACL2\")
(defun base () 1)
(defmacro twice (x) (list '+ x x (base)))
(defconst *table* (list (twice 2) (reverse \"ab\")))
(defun slow () (declare (xargs :mode :program)) (mbe :logic 1 :exec 2))
(defstub hook () t)";

/// Requires that it comes to the same as a fresh load. Returns the text of the book that it used.
fn load(shelf: &mut Shelf, path: &Path, text: &str) -> Option<Arc<SourceFile>> {
    let files = Files::default().with_buffer(path, text.as_bytes());
    let mut fresh = Loader::new(files.clone(), Limits::default());
    let expected = fresh.load_file(path).map(|it| describe(&mut fresh, &it)).unwrap();
    let mut loader = Loader::new(files.noting(), Limits::default());
    let loaded = shelf.load(&mut loader, path).unwrap();
    assert_eq!(describe(&mut loader, &loaded), expected, "{text}");
    Some(loader.world.sources.locate(loader.place_of(b"base", &loaded)?).file)
}

#[test]
fn no_text_leaves_a_trace_in_the_next() {
    let forms = [
        "(include-book \"lib\")",
        "(include-book \"more\")",
        "(local (include-book \"absent\"))",
        "; a comment",
        "(verify-termination slow)",
        "(defattach hook base)",
        "(defpkg \"P\" nil)",
        "(defun own () (twice 3))",
        "(defmacro own () 4)",
        "(redef) (defun base () 5)",
        "(u)",
        "(thm (list (own)))",
        "(thm (list (slow) *table*))",
        "(thm (list (hook) (twice (base))))",
        "(thm (more 'p::x))",
        "(property (n :nat) (tlp n))",
        "(thm (unclosed",
        "#| unclosed",
    ];
    let folder =
        folder(&[("lib.lisp", BOOK), ("more.lisp", "(in-package \"ACL2\") (defun more (x) x)")]);
    let (path, mut random) = (folder.path().join("own.lisp"), fastrand::Rng::with_seed(21));
    let mut shelf = Shelf::after(&Loader::default());
    for _ in 0..25 {
        let mut lines = vec![forms[0], forms[11], forms[12], forms[13]];
        for _ in 0..20 {
            let at = random.usize(..lines.len());
            match random.usize(..3) {
                0 if lines.len() > 3 => _ = lines.remove(at),
                _ => lines.insert(at, forms[random.usize(..forms.len())]),
            }
            load(&mut shelf, &path, &lines.join("\n"));
        }
    }
}

#[test]
fn a_book_is_read_again_only_when_it_or_what_precedes_it_changes() {
    let folder = folder(&[("lib.lisp", BOOK)]);
    let (path, mut shelf) = (folder.path().join("own.lisp"), Shelf::after(&Loader::default()));
    let mut last = load(&mut shelf, &path, "(include-book \"lib\")").unwrap();
    let mut is_read = |text| {
        let book = load(&mut shelf, &path, text).unwrap();
        !Arc::ptr_eq(&std::mem::replace(&mut last, book.clone()), &book)
    };
    assert!(!is_read("(include-book \"lib\") (thm (base))"));
    assert!(!is_read("; A new heading\n(include-book \"lib\")\n(thm (twice 1"));
    assert!(is_read("(defun f () 1) (include-book \"lib\") (thm (f))"));
    assert!(!is_read("(defun f () 1) (include-book \"lib\") (thm (list (f) (base)))"));
    fs::write(folder.path().join("lib.lisp"), BOOK.replace("() 1)", "() 22)")).unwrap();
    assert!(is_read("(defun f () 1) (include-book \"lib\") (thm (list (f) (base)))"));
}
