//! `pythia lsp`, by its protocol.

use std::fs;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::editor::{Editor, uri};
use crate::common::pythia_with;
use crate::common::site::Site;

/// One round, so that nothing changes once its advice is there.
const ONE_ROUND: &str = "--rlimit 2000";

const HOMEWORK: &str = include_str!("../acl2-samples/homework.lisp");
const ISORT: &str = include_str!("../acl2-samples/isort.lisp");

fn span(range: &Value) -> String {
    ["start", "end"]
        .iter()
        .map(|it| format!("{}:{}", range[it]["line"], range[it]["character"]))
        .join("-")
}

fn shown(diagnostics: &[Value]) -> String {
    let line = |range, it: &Value| format!("{} {}", span(range), it["message"].as_str().unwrap());
    let lines = diagnostics.iter().flat_map(|it| {
        let related = it["relatedInformation"].as_array().into_iter().flatten();
        let severity =
            ["error", "warning", "note", "hint"][it["severity"].as_u64().unwrap() as usize - 1];
        let related =
            related.map(|it| format!("  related: {}", line(&it["location"]["range"], it)));
        [format!("{severity} {}", line(&it["range"], it))].into_iter().chain(related)
    });
    lines.format("\n").to_string()
}

/// The one edit of `action`, as a change of its document.
fn change_of(action: &Value) -> (&str, Value) {
    let (uri, edits) =
        action["edit"]["changes"].as_object().unwrap().iter().exactly_one().ok().unwrap();
    (uri, json!({"range": edits[0]["range"], "text": edits[0]["newText"]}))
}

fn applied(text: &str, action: &Value) -> String {
    let (_, change) = change_of(action);
    let offset = |end: &str| {
        let [line, column] =
            ["line", "character"].map(|it| change["range"][end][it].as_u64().unwrap() as usize);
        let before = text.split_inclusive('\n').take(line).map(|it| it.encode_utf16().count());
        before.sum::<usize>() + column
    };
    let mut units = text.encode_utf16().collect_vec();
    units.splice(offset("start")..offset("end"), change["text"].as_str().unwrap().encode_utf16());
    String::from_utf16(&units).unwrap()
}

fn opened(flags: &str, text: &str) -> (Editor, String, Site) {
    let (mut editor, site) = (Editor::start(flags), Site::new());
    let document = uri(&site.path("work.lisp"));
    editor.set(&document, text);
    (editor, document, site)
}

#[test]
fn homework_gets_errors_hints_and_explanations() {
    let (mut editor, document, _site) = opened(ONE_ROUND, HOMEWORK);
    let diagnostics = shown(&editor.diagnostics(&document));
    let hints = editor.on_lines("inlayHint", &document, 0..=99);
    let hints =
        hints.iter().map(|it| format!("{} {}", it["position"]["line"], it["label"])).join("\n");
    let hover = editor.at("hover", &document, 22, 4)["contents"]["value"].clone();
    insta::assert_snapshot!([&diagnostics, &hints, hover.as_str().unwrap()].join("\n\n"));
    assert_eq!(editor.at("hover", &document, 0, 4), Value::Null);
}

#[test]
fn a_mend_lands_after_wide_characters_with_any_line_end_and_clears_the_error() {
    for line_end in ["\n", "\r\n"] {
        let text = ISORT.replace("((<= e", "#| é ∀ 😀 |# ((<= e").replace('\n', line_end);
        let (mut editor, document, _site) = opened(ONE_ROUND, &text);
        let errors = editor.diagnostics(&document);
        assert_eq!(span(&errors[0]["relatedInformation"][0]["location"]["range"]), "6:45-6:52");
        // It is offered at the fault as well as at the conjecture.
        let action = editor.on_lines("codeAction", &document, 6..=6).remove(0);
        assert_eq!(editor.on_lines("codeAction", &document, 14..=14)[0], action);
        assert_eq!(applied(&text, &action), text.replace("(cons e (cdr x))", "(cons e x)"));
        editor.change(&document, change_of(&action).1);
        assert_eq!(shown(&editor.diagnostics(&document)), "");
    }
}

#[test]
fn repairs_of_statements_keep_comments_and_an_added_test_fails() {
    let reverse = "(defun flip (x) (if (endp x) nil (append (flip (cdr x)) (list (car x)))))\n";
    let texts = [
        format!(
            "{reverse}(defthm twice ; why\n  (equal (flip (flip x)) ; so\n         x)\n  :hints nil) ; end\n"
        ),
        format!("{reverse}(thm (equal (flip (flip x)) x))"),
        format!("{reverse}(local\n (defthm twice (equal (flip (flip x)) x)))"),
        "(defrule zero (equal (+ x 0) x) :enable fix)".to_owned(),
        "(property shorter (l :tl) ; why\n  (< (len (cdr l)) (len l)))\n".to_owned(),
    ];
    let mut results = Vec::new();
    for text in texts {
        let (mut editor, document, _site) = opened(ONE_ROUND, &text);
        for action in editor.on_lines("codeAction", &document, 0..=9) {
            let (title, new) = (action["title"].as_str().unwrap(), applied(&text, &action));
            editor.set(&document, &new);
            let errors = if title.starts_with("Add the failing test") { 2 } else { 0 };
            assert_eq!(editor.diagnostics(&document).len(), errors, "{new}");
            results.push(format!("{title}:\n{}", new.replace(reverse, "").trim_end()));
        }
    }
    insta::assert_snapshot!(results.join("\n\n"));
}

#[test]
fn every_half_typed_text_is_answered_and_the_forms_after_it_are_still_checked() {
    let typed = "(definec double (n :nat) :nat (* 2 n)) (property (n :nat) \"é\" (< n (double n)))";
    let text =
        |start: &str| format!("(defdata day (enum '(mon tue)))\n{start}\n(check= (+ 1 1) 3)\n");
    let (mut editor, document, _site) = opened(ONE_ROUND, "");
    for (end, _) in typed.char_indices() {
        editor.set(&document, &text(&typed[..end]));
        editor.on_lines("inlayHint", &document, 0..=9);
        let lines = shown(&editor.diagnostics_once(&document, |_| true));
        assert!(lines.contains("error 2:0-2:18 this test fails"), "{}: {lines}", &typed[..end]);
    }
    editor.set(&document, &text(typed));
    assert!(
        shown(&editor.diagnostics(&document))
            .starts_with("error 1:39-1:79 this is false for n = 0")
    );
}

#[test]
fn after_any_edits_the_errors_are_those_of_a_fresh_check() {
    let slots = [
        &["", "; a comment\n", "(include-book \"more\")\n"][..],
        &["(include-book \"lib\")\n"],
        &["(defconst *k* 1)\n", "(defconst *k* 2)\n"],
        &["(defmacro m (x) `(+ *k* ,x))\n", "(defmacro m (x) `(* *k* ,x))\n"],
        &["(defun f (x) (m (base x)))\n", "(defun f (x) (m (m (base x))))\n"],
        &["", "(verify-termination slow)\n", "(defattach hook base)\n"],
        &["(thm (< (base x) (f x)))\n(thm (<= (f x) (+ 2 (base x))))\n"],
        &[
            "(thm (equal (slow 1) 1))\n(assert-event (equal (hook 3) (f 3)))\n(thm (< (extra) *k*))\n",
        ],
    ];
    let (mut editor, document, site) = opened(ONE_ROUND, "");
    let slow = "(defun slow (x) (declare (xargs :mode :program)) x)";
    site.write(
        "lib.lisp",
        &format!("(in-package \"ACL2\") (defun base (x) (nfix x)) (defstub hook (x) t) {slow}"),
    );
    site.write("more.lisp", "(in-package \"ACL2\") (defun extra () 1)");
    let (mut random, mut chosen, copy) =
        (fastrand::Rng::with_seed(21), [0; 8], site.path("copy.lisp"));
    for _ in 0..30 {
        let slot = *random.choice(&[0, 2, 3, 4, 5]).unwrap();
        chosen[slot] = random.usize(..slots[slot].len());
        let text = slots.iter().zip(chosen).map(|(slot, at)| slot[at]).join("");
        editor.set(&document, &text);
        let errors = editor.diagnostics(&document).into_iter().filter(|it| it["severity"] == 1);
        let live =
            errors.map(|it| it["range"]["start"]["line"].as_u64().unwrap() + 1).collect_vec();
        fs::write(&copy, &text).unwrap();
        let flags =
            ["check", copy.to_str().unwrap(), "--rlimit=2000", "--no-repair", "--format=json"];
        let failed = pythia_with(&flags, "").json().into_iter().filter(|it| it["status"] == 1);
        assert_eq!(live, failed.map(|it| it["line"].as_u64().unwrap()).collect_vec(), "{text}");
    }
}

#[test]
fn a_book_counts_as_its_buffer_has_it_and_then_as_the_disk_does() {
    let book = |value| format!("(in-package \"ACL2\")\n(defun f () {value})");
    let (mut editor, site) = (Editor::start(ONE_ROUND), Site::new());
    let [main, library] = ["main.lisp", "lib.lisp"].map(|it| uri(&site.path(it)));
    editor.set(&main, "(include-book \"lib\")\n(thm (equal (f) 1))");
    let says = |words: &'static str| move |all: &[Value]| shown(all).contains(words);
    editor.diagnostics_once(&main, says("cannot find lib.lisp"));
    site.write("lib.lisp", &book(1));
    editor.diagnostics_once(&main, <[_]>::is_empty);
    editor.set(&library, &book(2));
    editor.diagnostics_once(&main, says("(f)  is 2"));
    editor.close(&library);
    editor.diagnostics_once(&main, <[_]>::is_empty);
    site.write("lib.lisp", &book(33));
    editor.diagnostics_once(&main, says("(f)  is 33"));
}

#[test]
fn a_changed_book_ends_a_search_that_would_not_end() {
    let (mut editor, site) = (Editor::start("--rlimit 100000000000"), Site::new());
    let size = "(defun s (x) (if (atom x) 1 (+ (s (car x)) (s (cdr x)))))";
    site.write("lib.lisp", size);
    let main = uri(&site.path("main.lisp"));
    editor.set(&main, "(include-book \"lib\")\n(thm (< 0 (s x)))");
    editor.on_lines("inlayHint", &main, 0..=9);
    site.write("lib.lisp", &size.replace('1', "-1"));
    editor.diagnostics_once(&main, |all| all.len() == 1);
}

#[test]
fn definitions_are_found_in_the_file_and_in_its_books() {
    let (mut editor, site) = (Editor::start(ONE_ROUND), Site::new());
    site.write("lib.lisp", "\u{feff}#|é|# (defun far (x) x)");
    let main = uri(&site.path("main.lisp"));
    let text = "(include-book \"lib\")\n(defdata day (enum '(mon tue)))\n(definec near (d :day) :all (ACL2::FAR (cons d d)))";
    editor.set(&main, text);
    let mut target = |column| {
        let found = editor.at("definition", &main, 2, column);
        found["uri"]
            .as_str()
            .map(|it| format!("{} {}", it.rsplit('/').next().unwrap(), span(&found["range"])))
    };
    let expected =
        [Some("main.lisp 1:0-1:31"), Some("lib.lisp 0:6-0:23"), Some("lib.lisp 0:6-0:23"), None];
    assert_eq!([19, 29, 38, 41].map(&mut target), expected.map(|it| it.map(String::from)));
}

#[test]
fn an_idle_search_deepens_and_an_edit_ends_one_that_would_not() {
    let long = "(thm (not (and (nat-listp x) (equal (len x) 14) (no-duplicatesp-equal x))))";
    let (mut editor, document, _site) =
        opened("--rlimit 100000000000", &format!("(thm t)\n{long}\n(thm nil)"));
    editor.diagnostics_once(&document, |all| all.len() == 2);
    let endless = "(defun s (x) (if (atom x) 1 (+ (s (car x)) (s (cdr x))))) (thm (< 0 (s x)))";
    for value in ["nil", "(car nil)"] {
        editor.set(&document, &format!("{endless}\n(thm {value})"));
        assert_eq!(editor.diagnostics(&document).len(), 1);
    }
}

#[test]
fn a_new_test_seeds_the_search_of_a_conjecture_that_is_unchanged() {
    let text =
        "(defun sum (x) (if (atom x) 7 (mod (+ (* 31 (sum (cdr x))) (nfix (car x))) 1000003)))
(defun goodp (x) (and (equal (len x) 4) (equal (sum x) 336826)))
(thm (not (goodp x)))";
    let (mut editor, document, _site) = opened("--rlimit 40000", text);
    editor.on_lines("inlayHint", &document, 0..=9);
    assert!(editor.diagnostics(&document).iter().all(|it| it["severity"] != 1));
    editor.set(&document, &format!("{text}\n(assert-event (goodp '(312 1415 926 535)))"));
    editor.diagnostics_once(&document, |all| shown(all).contains("this is false"));
}

#[test]
fn only_the_names_of_files_lose_their_folder() {
    let (mut editor, site) = (Editor::start(ONE_ROUND), Site::named("plain"));
    let (document, value) =
        (uri(&site.path("a.lisp")), format!("at {}:1", site.path("a.lisp").display()));
    editor.set(
        &document,
        &format!("(thm (or (endp x) (not (equal (car x) \"{value}\"))))\n(thm (< (car y) 0))"),
    );
    let lines = shown(&editor.diagnostics(&document));
    assert!(
        lines.contains(&format!("x = '(\"{value}\")")) && lines.contains("at a.lisp:2"),
        "{lines}"
    );
}

#[test]
fn an_editor_without_inlay_hints_gets_mild_diagnostics() {
    let mut editor = Editor::with(ONE_ROUND, json!({}));
    editor.set(
        "untitled:Untitled-1",
        "(thm (equal x x))\n(thm (implies (and (consp x) (atom x)) nil))\n(thm (g))",
    );
    insta::assert_snapshot!(shown(&editor.diagnostics("untitled:Untitled-1")));
}

#[test]
fn nothing_of_the_file_is_executed() {
    let (mut editor, document, site) = opened(ONE_ROUND, "");
    let mark = site.path("mark").display().to_string().replace('"', "\\\"");
    editor.set(&document, &format!("(defttag t) (make-event (prog2$ (sys-call \"touch\" '(\"{mark}\")) '(thm t)))\n(thm nil)"));
    assert!(shown(&editor.diagnostics(&document)).contains("this is false"));
    assert!(!site.path("mark").exists());
}

#[test]
fn wrong_requests_are_refused_and_the_exit_status_is_the_protocols() {
    let mut editor = Editor::start("");
    let requests = [("textDocument/rename", -32601), ("textDocument/hover", -32602)];
    for (method, code) in requests {
        let id = editor.request(method, json!({"position": 1}));
        assert_eq!(editor.answer(&id), Err(code));
    }
    assert_eq!(editor.at("hover", "file:///not/open.lisp", 0, 0), Value::Null);
    editor.ask("shutdown", Value::Null);
    assert_eq!([editor.leave(), Editor::start("").leave()], [Some(0), Some(1)]);
    let garbled = pythia_with(&["lsp"], "Content-Length: 3\r\n\r\nabc");
    assert!(garbled.status == 2 && garbled.stderr.contains("malformed"), "{garbled}");
}
