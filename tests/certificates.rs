//! The source wins over a certificate, and a library is known by being that book.
//!
//! `tests/data/books/project` holds books, and the certificates that ACL2 wrote for them in another
//! folder: 8.5's, 8.6's, and 8.6's after `(assign book-hash-alistp nil)`.

use std::fs::{self, File};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::common::Run;
use crate::common::editor::{Editor, uri};
use crate::common::site::Site;
use itertools::Itertools;
use walkdir::WalkDir;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/books");
const KINDS: [&str; 3] = ["8.5", "8.6", "checksums"];
/// The date of every book, as the certificates have it.
const WRITTEN: Duration = Duration::from_secs(1_700_000_000);
/// Longer than a tick of the file system's clock.
const TICK: Duration = Duration::from_millis(20);
/// The theorems of `app` that rest on what only ACL2 can expand.
const NEED_ACL2: &str = "own-world? deep-world? local-world? local-table?";

fn data(name: &str) -> String {
    fs::read_to_string(Path::new(DATA).join(name)).unwrap()
}

impl Site {
    /// The project, as if it had just been certified here.
    fn certified(kind: &str) -> Site {
        let site = Site::new();
        site.copy("source").iter().for_each(|name| site.set_date(name, UNIX_EPOCH + WRITTEN));
        site.copy(kind);
        sleep(TICK);
        site
    }

    fn copy(&self, part: &str) -> Vec<String> {
        let from = Path::new(DATA).join("project").join(part);
        let files = WalkDir::new(&from).into_iter().map(Result::unwrap);
        let copy = |path: &Path| {
            let name = path.strip_prefix(&from).unwrap().to_str().unwrap();
            fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
            fs::write(self.path(name), fs::read(path).unwrap()).unwrap();
            name.to_owned()
        };
        files.filter(|it| it.file_type().is_file()).map(|it| copy(it.path())).collect()
    }

    fn set_date(&self, name: &str, date: SystemTime) {
        File::options().write(true).open(self.path(name)).unwrap().set_modified(date).unwrap();
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, &text.replacen(old, new, 1));
    }

    fn check_book(&self, book: &str, system_books: &str) -> Run {
        let mut command = self.command(env!("CARGO_BIN_EXE_pythia"));
        command.args(["check", book, "--rlimit", "20000", "--no-repair", "--format", "json"]);
        self.finish(command.args(["--system-books", system_books]).spawn().unwrap())
    }

    fn failures(&self, book: &str) -> String {
        failures(&self.check_book(book, "none"))
    }
}

/// The names of the false conjectures, and with `?` those that are left to `--acl2`.
fn failures(run: &Run) -> String {
    let lines = run.json();
    assert!(lines.iter().any(|line| line["verdict"].is_string()), "{run}");
    let failure = |line: &serde_json::Value| {
        let name = line["name"].as_str()?.rsplit(':').next()?.to_lowercase();
        match line["verdict"].as_str()? {
            "counterexample" => Some(name),
            "unsupported" => {
                assert!(line["reason"].as_str()?.contains("--acl2"), "{line}");
                Some(name + "?")
            }
            _ => None,
        }
    };
    lines.iter().filter_map(failure).join(" ")
}

#[test]
fn a_certificate_that_fits_gives_what_only_acl2_can_expand() {
    for kind in KINDS {
        let run = Site::certified(kind).check_book("app.lisp", "none");
        assert_eq!((failures(&run).as_str(), run.status), ("", 0), "{kind}: {run}");
        assert!(!run.stderr.contains("warning"), "{kind}: {run}");
    }
}

#[test]
fn in_an_editor_a_certificate_fits_just_while_the_text_is_the_saved_one() {
    let (site, mut editor) = (Site::certified("8.5"), Editor::start("--rlimit 2000"));
    let (book, saved) = (uri(&site.path("app.lisp")), data("project/source/app.lisp"));
    let is_clean = ["", " ", "  ", ""].map(|end| {
        editor.set(&book, &(saved.clone() + end));
        editor.diagnostics(&book).is_empty()
    });
    assert_eq!(is_clean, [true, false, false, true]);
}

#[test]
fn without_certificates_the_source_gives_the_rest() {
    let site = Site::new();
    site.copy("source");
    assert_eq!(site.failures("app.lisp"), NEED_ACL2);
}

#[test]
fn an_edit_of_an_included_book_counts() {
    for kind in KINDS {
        let site = Site::certified(kind);
        assert_eq!(site.failures("top.lisp"), "", "{kind}");
        site.edit("lib.lisp", "4", "16");
        assert_eq!(site.failures("top.lisp"), "limit-small", "{kind}");
    }
}

#[test]
fn an_edit_of_the_same_length_counts_at_any_depth_and_with_any_date() {
    let edits = [
        ("parts/base.lisp", "*size* 4", "*size* 5", "constant "),
        ("parts/base.lisp", "() 1", "() 2", "macro "),
        ("parts/base.lisp", ":depth 2", ":depth 3", "tabled "),
        ("parts/base.lisp", "(a b)", "(b a)", ""),
        ("parts/spare.lisp", "(a b)", "(b a)", ""),
        ("middle.lisp", ",*size*", ",'(+ 1)", "constant "),
        ("app.acl2", "7", "8", "commands "),
        ("package.lsp", "6", "5", "commands "),
        ("app.lisp", "(+ x 1)", "(- x 1)", "own-text "),
        ("app.lisp", "() 8", "() 9", "own-part "),
    ];
    for (kind, (file, old, new, refuted)) in KINDS.into_iter().cartesian_product(edits) {
        let is_of_app = !file.ends_with(".lisp") || file == "app.lisp";
        let expected = refuted.to_owned() + if is_of_app { "own-world?" } else { NEED_ACL2 };
        let site = Site::certified(kind);
        site.edit(file, old, new);
        assert_eq!(site.failures("app.lisp"), expected, "{kind}: {new}");
        site.set_date(file, UNIX_EPOCH + WRITTEN);
        assert_eq!(site.failures("app.lisp"), expected, "{kind}: {new}, with the old date");
    }
}

#[test]
fn the_source_wins_even_where_no_date_shows_the_edit() {
    let edits = [
        ("parts/base.lisp", "*size* 4", "*size* 5", "constant"),
        ("app.acl2", "7", "8", "commands"),
        ("app.lisp", "(+ x 1)", "(- x 1)", "own-text"),
        ("app.lisp", "() 8", "() 9", "own-part"),
    ];
    for (kind, (file, old, new, refuted)) in KINDS.into_iter().cartesian_product(edits) {
        let site = Site::certified(kind);
        site.edit(file, old, new);
        site.set_date(file, UNIX_EPOCH + WRITTEN);
        site.copy(kind);
        assert_eq!(site.failures("app.lisp").split(' ').next(), Some(refuted), "{kind}: {new}");
    }
}

#[test]
fn a_checksum_outlasts_new_dates_and_comments() {
    let site = Site::certified("checksums");
    for book in ["app.lisp", "middle.lisp", "parts/base.lisp", "parts/spare.lisp"] {
        site.edit(book, "\n", " ; A remark.\n");
    }
    assert_eq!(site.failures("app.lisp"), "");
}

#[test]
fn a_name_that_now_leads_to_another_book_counts() {
    let site = Site::certified("8.6");
    site.write(
        "other/base.lisp",
        &data("project/source/parts/base.lisp").replace("(a b)", "(b a)"),
    );
    fs::remove_file(site.path("parts/base.lisp")).unwrap();
    std::os::unix::fs::symlink(site.path("other/base.lisp"), site.path("parts/base.lisp")).unwrap();
    assert_eq!(site.failures("app.lisp"), NEED_ACL2);
}

#[test]
fn system_books_may_have_debians_dates_but_no_edits() {
    let site = Site::certified("8.5");
    let release = UNIX_EPOCH + WRITTEN / 2;
    for name in site.copy("source").iter().chain(&site.copy("8.5")) {
        site.set_date(name, release);
    }
    let run = site.check_book("app.lisp", ".");
    assert_eq!(failures(&run), "");
    assert!(!run.stderr.contains("warning"), "{run}");

    site.edit("parts/base.lisp", "*size* 4", "*size* 5");
    assert_eq!(failures(&site.check_book("app.lisp", ".")), format!("constant {NEED_ACL2}"));
}

#[test]
fn a_folders_name_makes_no_library() {
    let own_define = "(defmacro define (name) `(defun ,name () 2)) (defmacro b* (a b) `(+ ,a ,b))";
    for folder in ["acl2s", "std/util", "xdoc", "books/centaur/fty", "cgen"] {
        let site = Site::new();
        site.write(&format!("{folder}/own-property.lisp"), &data("own-property.lisp"));
        site.write(&format!("{folder}/define.lisp"), own_define);
        let main = format!(
            r#"(include-book "{folder}/define") (define two) (defthm five (equal (b* (two) 3) 5))"#
        );
        site.write("main.lisp", &main);
        for system_books in ["none", "."] {
            let run = site.check_book(&format!("{folder}/own-property.lisp"), system_books);
            assert_eq!((failures(&run).as_str(), run.status), ("", 0), "{run}");
        }
        let run = site.check_book("main.lisp", "none");
        assert_eq!((failures(&run).as_str(), run.status), ("", 0), "{run}");
    }
}

#[test]
fn a_library_is_known_however_it_is_reached() {
    let site = Site::new();
    site.write("books/std/util/define.lisp", "(defmacro define (&rest all) `(unknown ,@all))");
    std::os::unix::fs::symlink(site.path("books/std/util"), site.path("link")).unwrap();
    for book in
        [r#""std/util/define" :dir :system"#, r#""books/std/util/define""#, r#""link/define""#]
    {
        let main = format!("(include-book {book}) (define f (x) x) (defthm never (not (f x)))");
        site.write("main.lisp", &main);
        assert_eq!(failures(&site.check_book("main.lisp", "books")), "never", "{book}");
    }
}

#[test]
#[ignore = "needs ACL2"]
fn an_edit_inside_a_define_counts() {
    let site = Site::new();
    site.write("b.lisp", &data("same-length.lisp"));
    site.write("commands", r#"(certify-book "b" 0 nil)"#);
    let mut acl2 = site.command(&std::env::var("ACL2").unwrap_or("acl2".into()));
    let log = acl2.stdin(File::open(site.path("commands")).unwrap()).output().unwrap();
    let check = || {
        let mut command = site.command(env!("CARGO_BIN_EXE_pythia"));
        let command = command.args(["check", "b.lisp", "--rlimit", "20000", "--format", "json"]);
        failures(&Run::of(&command.output().unwrap()))
    };
    assert!(site.path("b.cert").is_file(), "{}", Run::of(&log));
    assert_eq!(check(), "");
    site.edit("b.lisp", "+", "-");
    assert_eq!(check(), "f-grows");
}
