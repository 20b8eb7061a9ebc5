//! ACL2s files as students save them.

use crate::common::Run;
use itertools::Itertools;

const HOMEWORK: &str = r#"(in-package "ACL2S")
; Homework 1
(definec double (n :nat) :nat
  (if (zp n) 0 (+ 2 (double (1- n))))) ; by steps
;<>
(property too-small (n :nat)
  (< (double n) 9))
;<>
#| (definec double (n :nat) :nat n) |#
(property not-less (n :nat)
  (<= n (double n)))
;<>
(defthm not-one (implies (tlp x) (!= (len x) 1)))
"#;

const HEADER: &str = r#"; ****** BEGIN INITIALIZATION FOR ACL2s MODE ****** ;
#+acl2s-startup (er-progn (assign note "loading") (value :invisible))
(include-book "settings" :dir :acl2s-modes)
(in-package "ACL2")
(redef+)
(defun len (x) (nowhere::length x))
(defthm in-header nil)
(acl2::in-package "ACL2S")
; ****** END INITIALIZATION FOR ACL2s MODE ****** ;
;$ACL2s-SMode$;ACL2s"#;

/// What may stand between two events.
const INTERLUDES: &[&str] = &[
    "#|ACL2s-ToDo-Line|#",
    ":logic#|ACL2s-ToDo-Line|#",
    ":program\n:logic",
    ":doc nowhere::topic\n:pe double\n:pr\n:set-guard-checking nil\n:q\n:pcb! :x",
    ":trans (thm nil)\n:trans1\n(definec double (n :nat) :nat n)",
    "(defconst *a* 1)\n:u",
    "(property gone (n :nat) (< n 3))\n:u",
    "(definec f (n :nat) :nat n)\n(check= (f 1) 2)\n(thm nil)\n:u",
    "(definec f (n :nat) :nat n)\n(defthm g nil)\n(in-theory (disable f))\n:ubt f",
    "(defthm g nil)\n:program\n:ubt! g",
    "(defthm g nil)\n(defthm h nil)\n(ubt! 'g)",
    "(defconst *a* 1)\n(defthm g nil)\n:ubu *a*\n:ubt :x",
    "\"Part 2\"",
    "\"An old attempt:\n(thm nil)\nwas wrong.\"",
    "Q1: it's easy, isn't it? See notes:lists, or http://example.org/a#b | 1.5 \\",
    "1) a 5\" list (see above, twice) :) and (not closed",
    "(a) first, b) second\n(see the notes, at week:3)\n(thanks)",
    "We could write (thm nil) here, but won’t: “why”?",
    "Lemma 1:\n(implies (tlp x)\n  (== x x))\nC1. (not (consp x)\n      ) { Def len, C2 }\nQED",
    "(double 3)\n(+ 1 2)\n42 t *a* 'b #\\a\n...",
    "'(thm nil)\n`(a ,b\n(thm nil))",
    "(definition of len, C2)\n(local\n (defconst *a* 1))\n(double 1.5)",
    "; café → λ",
];

fn check(text: &[u8], format: &str) -> Run {
    let arguments = ["check", "-", "--rlimit", "20000", "--no-repair", "--format", format];
    crate::common::run(env!("CARGO_BIN_EXE_pythia"), &arguments, text)
}

fn verdicts(run: &Run) -> Vec<String> {
    let line = |it: &serde_json::Value| format!("{} {}", it["name"], it["verdict"]);
    run.json().iter().map(line).collect()
}

fn windows_1252(text: &str) -> Vec<u8> {
    let byte = |c| "‘’“”".chars().position(|it| it == c).map_or(c as u8, |at| 0x91 + at as u8);
    text.chars().map(byte).collect()
}

fn assert_same_in_silence(variants: impl IntoIterator<Item = Vec<u8>>) {
    let plain = check(HOMEWORK.as_bytes(), "json");
    assert_eq!((plain.status, plain.json().len()), (1, 3), "{plain}");
    for variant in variants {
        let run = check(&variant, "json");
        assert_eq!(
            (verdicts(&run), run.status, run.stderr.as_str()),
            (verdicts(&plain), 1, ""),
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn what_stands_between_events_changes_nothing() {
    assert_same_in_silence(INTERLUDES.iter().map(|it| HOMEWORK.replace(";<>", it).into_bytes()));
}

#[test]
fn the_editor_and_the_encoding_change_nothing() {
    let text = HOMEWORK.replace("(in-package \"ACL2S\")", HEADER);
    let text = text.replace(";<>", "It's ‘prose’.\n:pe double\n; café");
    let marked = text.replace("9))", "9))#|ACL2s-ToDo-Line|#");
    let texts =
        [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}"), marked];
    let line = text.lines().position(|line| line.contains("too-small")).unwrap() + 1;
    for text in &texts {
        assert_eq!(check(text.as_bytes(), "json").json()[0]["line"], line);
    }
    assert_same_in_silence(texts.map(String::into_bytes).into_iter().chain([windows_1252(&text)]));
}

/// The verdicts and messages when `faulty` stands in the middle of the homework.
fn with_fault(faulty: &[u8]) -> String {
    let (before, after) = HOMEWORK.split_once(";<>").unwrap();
    let run = check(&[before.as_bytes(), faulty, after.as_bytes()].concat(), "json");
    let kept = verdicts(&check(HOMEWORK.as_bytes(), "json"));
    let (same, other): (Vec<_>, Vec<_>) =
        verdicts(&run).into_iter().partition(|it| kept.contains(it));
    assert_eq!(same, kept, "{run}");
    format!("{}{other:?}, exit {}\n", run.stderr, run.status)
}

#[test]
fn the_rest_is_checked_after_an_unbalanced_form() {
    let faults = [
        "(definec f (n :nat) :nat\n  (+ n 1)\n#|\n(thm nil)\n|#\n(property uses-f (n :nat) (f n))",
        "(definec f (n :nat) :nat (+ n 1)\n(property inside (n :nat) (< n 2)))",
        "(check= (double 1) 2)))",
        "(property early (n :nat) (< n 2))\n  n)",
        "(defconst *a* \"one)\n(defconst *b* \"two\")",
        "\"Part 1\n(defthm between nil)\n\"Part 2\"",
        "#| never closed",
        "(double (double 1)",
    ];
    insta::assert_snapshot!(faults.map(|it| with_fault(it.as_bytes())).join("\n"));
}

#[test]
fn pasted_characters_are_named() {
    let quotes = ["(thm (symbolp ‘a)) ; café", "(thm (stringp “a”))"];
    let others = ["(thm (< −1 0))", "(thm\u{a0}t)", "(thm (== (double 1) (double–it 1)))"];
    let utf8 = quotes.iter().chain(&others).map(|it| it.as_bytes().to_vec());
    let mut messages = utf8.chain(quotes.map(windows_1252)).map(|it| with_fault(&it));
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn only_what_needs_an_unfinished_form_is_unsupported() {
    let holes = [
        "(definec f (n :nat) :nat\n  ...)\n(property uses-f (n :nat) (f n))\n(check= (f 1) 1)",
        "(definec f XXX)\n(definec g (n :nat) :nat (f n))\n(property uses-g (n :nat) (g n))",
        "(defdata colour XXX)\n(property typed (c :colour) c)",
        "(check= (double 2) ...)\n(property XXX)\n(test? (implies (natp n) XXX))",
        "(defthm a-variable xxx)",
    ];
    insta::assert_snapshot!(holes.map(|it| with_fault(it.as_bytes())).join("\n"));
}

#[test]
fn an_undone_name_is_free_and_unknown() {
    let undoings = [
        "(definec f (n :nat) :nat 0)\n:u\n(definec f (n :nat) :nat n)\n(property new (n :nat) (zp (f n)))",
        "(defdata c 'a)\n:u\n(defdata c 'b)\n(property new (x :c) (== x 'a))",
        "(definec f (n :nat) :nat 0)\n:u\n(defthm uses-f (f 1))",
        ":ubt nothing",
    ];
    insta::assert_snapshot!(undoings.map(|it| with_fault(it.as_bytes())).join("\n"));
}
