//! Models that must load, and the errors of those that must not.

use super::*;
use crate::alloy::library::MODULES;

#[test]
fn every_embedded_module_loads() {
    for module in MODULES {
        let sources = Sources::default();
        let file = sources.add(module.name, module.text.into());
        let error = load(file, None, &sources, false).err();
        assert_eq!(error.map(|error| error.summary(&sources)), None);
    }
}

fn read(text: &str, legacy: bool) -> std::result::Result<Model, String> {
    let sources = Sources::default();
    load(sources.add("m.als", text.into()), None, &sources, legacy).map_err(|e| e.summary(&sources))
}

/// The goal of `run { formula }`, without its places.
fn goal(declarations: &str, formula: &str, legacy: bool) -> String {
    let model = read(&format!("{declarations}\nrun {{ {formula} }}"), legacy).unwrap();
    let text = format!("{:?}", model.commands[0].goal);
    text.split("Place(").map(|part| part.trim_start_matches(char::is_numeric)).collect()
}

fn assert_alike(declarations: &str, pairs: &[(&str, &str)]) {
    for (short, explicit) in pairs {
        assert_eq!(
            goal(declarations, short, false),
            goal(declarations, explicit, false),
            "{short}"
        );
    }
}

#[test]
fn operators_have_their_precedence() {
    assert_alike(
        "sig A { r, s: set A } pred p {} pred q {}",
        &[
            ("p or q iff p => q and not p", "p or (q iff (p => (q and (not p))))"),
            ("p => q => p else q", "p => (q => p else q)"),
            ("p => q else p => q", "p => q else (p => q)"),
            ("p and all a: A | q or p", "p and (all a: A | (q or p))"),
            ("not A in A", "A !in A"),
            ("some r + s - r ++ s & A -> A", "some ((r + s) - (r ++ (s & (A -> A))))"),
            ("some A -> A <: r :> A", "some (A -> (A <: (r :> A)))"),
            ("some ~r.^s[A].r", "some ((A.((~r).(^s))).r)"),
            ("#r & s + 1 = 2", "((#(r & s)) + 1) = 2"),
            ("1 fun/add 2 fun/mul 3 << 1 > -1", "((1 fun/add (2 fun/mul 3)) << 1) > (-1)"),
            ("r in A lone -> one A", "r in (A lone -> one A)"),
            ("A.disj[A]", "disj[A, A]"),
            ("int A.r < 0x10", "sum[A.r] < 16"),
            ("Int[1] = 1", "1 = 1"),
            ("p and not q until always p or q", "(p and ((not q) until (always p))) or q"),
            ("p since q releases p", "(p since q) releases p"),
            ("p or q; p; q", "(p or q) and after (p and after q)"),
            ("all a: A | p; q", "(all a: A | p) and after q"),
            ("some A.r'.s''", "some (A.(r')).((s')')"),
        ],
    );
}

#[test]
fn types_pick_the_meaning_of_a_name() {
    let declarations =
        "sig A { f: set B } sig B { f: set A } fun g[a: A]: B { B } fun g[b: B]: A { A }";
    // Fields and functions are numbered in the order of the text.
    for (formula, meant, other) in [
        ("some A.f", "FieldId(0)", "FieldId(1)"),
        ("some f.A", "FieldId(1)", "FieldId(0)"),
        ("A.(f + f) in B", "FieldId(0)", "FieldId(1)"),
        ("B -> A in f", "FieldId(1)", "FieldId(0)"),
        ("some A.~f", "FieldId(1)", "FieldId(0)"),
        ("some g[B]", "FunctionId(1)", "FunctionId(0)"),
        ("some A.f.f.g", "FunctionId(0)", "FunctionId(1)"),
    ] {
        let goal = goal(declarations, formula, false);
        assert!(goal.contains(meant) && !goal.contains(other), "{formula}: {goal}");
    }
}

#[test]
fn macros_are_expanded() {
    assert_alike(
        "sig A { r: set A } let twice[f, x] = f[f[x]] let step[x] = x.r let total = A -> one A",
        &[("some twice[step, A]", "some A.r.r"), ("r in total", "r in A -> one A")],
    );
}

#[test]
fn legacy_calls_mean_what_brackets_do() {
    let declarations = "sig A {} pred p(a, b: A) {} fun f(a: A): A { a }";
    assert_eq!(
        goal(declarations, "p (f(A), A) some A\n(no A)", true),
        goal(declarations, "p[f[A], A] some A no A", false),
    );
}

#[test]
fn line_ends_and_encodings_do_not_matter() {
    let text = b"\xef\xbb\xbfsig Caf\xc3\xa9 {} -- \xe9\r\n// \rrun { some Caf\xc3\xa9 }";
    let sources = Sources::default();
    let model = load(sources.add("m.als", text.into()), None, &sources, false).unwrap();
    assert_eq!((&*model.sigs[4].label, &*model.commands[0].label), ("this/Café", "run$1"));
}

#[test]
fn commands_have_labels_scopes_and_strings() {
    let text = r#"sig A { s: seq A } fact { some "a" } pred p { some "b" } assert q {}
        pred loop { loop } run p for 4 but exactly 2 A, 5 Int, 3 seq expect 1
        first: check q for 2 A run second {} for 3 third: run p check {} run loop"#;
    let model = read(text, false).unwrap();
    let labels: Vec<_> = model.commands.iter().map(|command| &*command.label).collect();
    assert_eq!(labels, ["p", "first", "second", "third", "check$5", "loop"]);
    let (first, scopes) = (&model.commands[0], &model.commands[0].scopes);
    assert_eq!((scopes.overall, scopes.bitwidth, scopes.seq), (Some(4), Some(5), Some(3)));
    assert_eq!((scopes.sigs[0].count, scopes.sigs[0].exactly, first.expect), (2, true, Some(true)));
    assert_eq!(first.strings, ["a", "b"]);
    assert_eq!(model.commands[1].strings, ["a"]);
    let refused = model.commands.iter().filter(|command| command.recursion.is_some());
    assert_eq!(refused.map(|command| &*command.label).collect::<Vec<_>>(), ["loop"]);
}

#[test]
fn a_module_is_instantiated_once_for_each_list_of_arguments() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    write("lib/box.als", "module lib/box[T] sig Box { item: T } private sig Hidden {}");
    write("lib/user.als", "module lib/user[T] open lib/box[T] sig Own {}");
    write("app/cycle.als", "module app/cycle open app/cycle");
    let read = |body: &str| {
        let sources = Sources::default();
        let file = sources.add("main.als", format!("module app/main {body}").into());
        load(file, Some(&folder.path().join("app")), &sources, false).map_err(|error| error.message)
    };
    let model =
        read("open lib/box[user/Own] as b open lib/user[A] open lib/box[A] sig A {}").unwrap();
    let mut labels: Vec<_> = model.sigs[4..].iter().map(|sig| &*sig.label).collect();
    labels.sort_unstable();
    assert_eq!(labels, ["b/Box", "b/Hidden", "box/Box", "box/Hidden", "this/A", "user/Own"]);
    assert!(read("open lib/box[Int] run { some Hidden }").unwrap_err().contains("cannot be found"));
    assert!(read("open app/cycle").unwrap_err().contains("opens itself"));
}

#[test]
fn an_ordering_is_recognised() {
    let model = read("open util/ordering[A] sig A {} enum E { X, Y }", false).unwrap();
    let ordered = model.orderings.iter().map(|ordering| &model[ordering.sig]);
    let ordered: Vec<_> = ordered.map(|sig| (&*sig.label, sig.is_exact)).collect();
    assert_eq!(ordered, [("this/A", true), ("this/E", true)]);
}

#[test]
fn deep_and_runaway_input_is_refused() {
    let doubling = |body: fn(usize) -> String| {
        let macros: String =
            (0..18).map(|n| format!("let m{}[x] = {}\n", n + 1, body(n))).collect();
        format!("let m0[x] = x + x {macros} run {{ some m18[univ] }}")
    };
    for (text, cause) in [
        (format!("run {{ {} }}", "(".repeat(100_000)), "nested more than"),
        (
            format!("run {{ {} }}", "let a = 1, ".to_owned() + &"a = 1, ".repeat(9000)),
            "nested more",
        ),
        (format!("run {{ some univ {} }}", "+ univ ".repeat(100_000)), "nested more than"),
        (doubling(|n| format!("m{n}[m{n}[x]]")), "macros expand"),
        (doubling(|n| format!("m{n}[x] + m{n}[x] + m{n}[x]")), "takes too long"),
    ] {
        let error = read(&text, false).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(read(&format!("run {{ some univ {} }}", "+ univ ".repeat(1990)), false).is_ok());
    assert!(read(&format!("run {{ no none {} }}", "or no none ".repeat(9000)), false).is_ok());
}

#[test]
fn errors_name_their_cause() {
    let models = [
        "sig A {",
        "sig A { f: A g: A }",
        "sig A { f A }",
        "sig A {} fact { some A pred p {}",
        "sig A {} run { all a: A some a }",
        "sig A {} run { A + }",
        "sig A {} run {} for",
        "sig A {} run {} for 2 Int, 3 Int",
        "sig A {} run {} for 3..1 A",
        "run {} for 3..4 Int",
        "run {} => {}",
        "sig A {} open util/boolean",
        "lone one sig A {}",
        "sig set {}",
        "/* sig A {}",
        "run { some \"a }",
        "run { 2x = 1 }",
        "run { 9999999999 = 1 }",
        "run { 1 % 2 = 1 }",
        "var sig A {} run {} for exactly 2 A",
        "var sig A {} var sig B extends A {} run {} for 3 but 2 B",
        "open util/ordering[A] var sig A {}",
        "var sig A {} fact { always A }",
        "var sig A {} fact { (some A)' }",
        "sig A { var f: A } run { all a: A | f[a]' = a }",
        "sig A { var f = A }",
        "sig A {} run { all var a: A | some a }",
        "sig A {} run { all a: A, b = a | some b }",
        "sig A {} pred p[a, b: disj A] {}",
        "sig A { after: A }",
        "sig A {} pred p[a, a': A] {}",
        "run {} for 0 steps",
        "sig A$ {}",
        "sig A {} module late",
        "open nowhere",
        "open util/ordering",
        "open util/ordering[B]",
        "open util/boolean as m open util/relation as m",
        "sig A {} sig A {}",
        "sig A extends B {} sig B extends A {}",
        "sig A in univ {} sig B extends A {}",
        "sig A extends Int {}",
        "sig A { f: A } sig B extends A { f: A }",
        "sig A { f: g, g: A }",
        "sig A { f: g } fun g: A { A }",
        "sig A { f: lone A -> A }",
        "sig Node {} run { some Nodes }",
        "sig A {} run { some this }",
        "sig A {} run { A }",
        "sig A {} run { A < 1 }",
        "sig A {} run { some A.A }",
        "sig A {} run { some ^A }",
        "sig A { r: A } run { A = r }",
        "sig A {} run { some A -> one A }",
        "sig A {} run { some { s: set A | some s } }",
        "sig A { f: A } sig B { f: B } run { some f }",
        "sig A {} sig B {} pred p[a: A] {} run { p[B] }",
        "sig A {} pred p[a: A] {} run { p(A) }",
        "sig A {} pred p[a, b: A] {} run { p(A, A) }",
        "sig A {} fun f: A { A -> A }",
        "let m[x] = m[x] run { m[1] }",
        "pred p {} check p",
    ];
    let report = models
        .map(|text| format!("{text}\n    {}\n", read(text, false).map(drop).expect_err(text)));
    insta::assert_snapshot!(report.concat());
}

#[test]
fn warnings_name_their_cause() {
    let declarations = "sig A { f: set B, r: set A } sig B { g: set A } sig C extends A {}";
    let models = [
        "fact { no A.g }",
        "fact { no A.g.f.g and A.g in A }",
        "fact { A = B or A !in B }",
        "fact { A.f = A.f }",
        "fact { none in A or A in none }",
        "fact { no A & B }",
        "fact { no B <: f or no f :> A }",
        "fact { no A -> none }",
        "fact { some A - B }",
        "fact { C in (A + B) - B }",
        "fact { some f ++ g }",
        "fact { some ^f }",
        "fact { some B.*r }",
        "fact { some (no A => A else B).f }",
        "fact { sum A = 0 }",
        "fact { all a, b: A | some a }",
        "fact { let a = A | some B }",
        "fact { some A some B }",
        "fun h: A { B }",
        "let m[x] = x + x fact { no m[A.g] }",
        "var sig V { h: A }",
        "var sig V {} sig S { h: V }",
        "var sig V {} sig S in V {}",
        "var sig V extends A {}",
        "fact { all a: A, b: a.f | some b and some { c: C | no B } and A in A + B }",
        "fact { all x: field$ | some x.value }",
    ];
    let report = models.map(|text| {
        let warnings = read(&format!("{declarations}\n{text}"), false).unwrap().warnings;
        let lines = warnings.iter().map(|warning| format!("    {}\n", warning.message));
        format!("{text}\n{}", lines.collect::<String>())
    });
    insta::assert_snapshot!(report.concat());
}
