//! The order of the modules, as their sources show it.

use std::path::Path;

use itertools::Itertools;
use walkdir::WalkDir;

/// Each may use only those before it.
const ORDER: [&str; 28] = [
    "budget",
    "source",
    "lisp",
    "logic",
    "eval",
    "load",
    "shape",
    "circuit",
    "word",
    "relational",
    "alloy",
    "constree",
    "symbolic",
    "concrete",
    "bridge",
    "search",
    "interpret",
    "spread",
    "audit",
    "repair",
    "explain",
    "diagnosis",
    "record",
    "checking",
    "report",
    "api",
    "lsp",
    "cli",
];

/// Modules, and earlier ones that they do without.
const APART: [(&[&str], &[&str]); 2] = [
    (&["circuit", "word", "relational", "alloy"], &["lisp", "logic"]),
    (&["constree"], &["alloy"]),
];

/// Macros and functions that only `cli` may call.
const OUTPUT_MACROS: [&str; 5] = ["print", "println", "eprint", "eprintln", "dbg"];
const OUTPUT_FUNCTIONS: [(&str, &[&str]); 2] =
    [("io", &["stdout", "stderr"]), ("process", &["exit"])];

/// Words and single marks, without comments and literals.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some(first) = text.chars().next() {
        let after = |from: usize, end: &str| from + text[from..].find(end).unwrap() + end.len();
        let hashes = text.strip_prefix(['r']).or(text.strip_prefix("br")).and_then(|rest| {
            let body = rest.trim_start_matches('#');
            body.starts_with('"').then(|| &rest[..rest.len() - body.len()])
        });
        let length = match (first, hashes) {
            (_, Some(hashes)) => after(after(0, "\""), &format!("\"{hashes}")),
            ('"', _) => {
                let mut is_escaped = false;
                let is_end = |c| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = c == '\\';
                        c == '"'
                    }
                };
                2 + text[1..].find(is_end).unwrap()
            }
            _ if text.starts_with("//") => after(0, "\n"),
            _ if text.starts_with("/*") => after(0, "*/"),
            _ if text.starts_with("'\\") => after(3, "'"),
            ('\'', _) if text.chars().nth(2) == Some('\'') => after(1, "'"),
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let word = text.find(|c: char| !c.is_alphanumeric() && c != '_');
                found.push(&text[..word.unwrap_or(text.len()).max(first.len_utf8())]);
                found[found.len() - 1].len()
            }
        };
        text = &text[length..];
    }
    found
}

/// Drops each item under `#[cfg(test)]`.
fn without_tests<'a>(mut tokens: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::new();
    while let [first, rest @ ..] = tokens {
        tokens = match tokens.strip_prefix(&["#", "[", "cfg", "(", "test", ")", "]"]) {
            Some(item) => {
                let end = depths(item).position(|it| matches!(it, (";" | "}", 0)));
                &item[end.map_or(0, |end| end + 1)..]
            }
            None => {
                kept.push(*first);
                rest
            }
        };
    }
    kept
}

/// Each token, with the braces that are open after it.
fn depths<'a>(tokens: &[&'a str]) -> impl Iterator<Item = (&'a str, i32)> {
    tokens.iter().scan(0, |depth, token| {
        *depth += i32::from(*token == "{") - i32::from(*token == "}");
        Some((*token, *depth))
    })
}

/// The names that come right after `prefix`, alone or in a group.
fn names_after<'a>(tokens: &[&'a str], prefix: &[&'a str]) -> Vec<&'a str> {
    let paths = (0..tokens.len()).filter_map(|at| tokens[at..].strip_prefix(prefix));
    let heads = |path: &[&'a str]| match path[0] {
        "{" => (depths(path).take_while(|(_, depth)| *depth > 0).tuple_windows())
            .filter(|(before, _)| matches!(before, ("{" | ",", 1)))
            .map(|(_, (name, _))| name)
            .collect(),
        name => vec![name],
    };
    paths.flat_map(heads).collect()
}

/// What is wrong with a file at `path` below `src`.
fn faults(path: &str, text: &str) -> Vec<String> {
    let steps = path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect_vec();
    let (module, tokens) = (steps[0], without_tests(&tokens(text)));
    let Some(place) = ORDER.iter().position(|it| *it == module) else {
        return vec![format!("{path}: `{module}` has no place in the order")];
    };
    let is_allowed = |used: &&str| {
        ORDER[..=place].contains(used)
            && !APART.iter().any(|(some, others)| some.contains(&module) && others.contains(used))
    };
    let roots = [vec!["crate", ":", ":"], ["super", ":", ":"].repeat(steps.len())];
    let used =
        roots.iter().flat_map(|root| names_after(&tokens, root)).filter(|it| !is_allowed(it));
    let macros =
        OUTPUT_MACROS.into_iter().filter(|it| !names_after(&tokens, &[it, "!"]).is_empty());
    let functions = OUTPUT_FUNCTIONS.iter().flat_map(|(home, names)| {
        names_after(&tokens, &[home, ":", ":"]).into_iter().filter(|it| names.contains(it))
    });
    let output = macros.chain(functions).filter(|_| module != "cli");
    used.chain(output).unique().map(|name| format!("{path} uses `{name}`")).collect()
}

#[test]
fn each_module_uses_only_those_before_it_and_only_cli_prints_or_exits() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let is_for_tests = |step: &str| matches!(step, "tests" | "tests.rs" | "testing.rs");
    let mut found = Vec::new();
    for entry in WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap) {
        let path =
            entry.path().strip_prefix(&root).unwrap().iter().map(|it| it.display()).join("/");
        let is_exempt = matches!(&*path, "lib.rs" | "main.rs") || path.split('/').any(is_for_tests);
        if path.ends_with(".rs") && !is_exempt {
            found.extend(faults(&path, &std::fs::read_to_string(entry.path()).unwrap()));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_way_to_break_the_order_is_seen() {
    for (path, text, expected) in [
        ("eval/a.rs", "use crate::{lisp::{load, Object}, cli::run, load};", "`cli` `load`"),
        ("eval/a.rs", "fn f() { g('\"', \"\\\\\", crate::search::x) }", "`search`"),
        ("eval/mod.rs", "use super::report::Report;", "`report`"),
        ("eval/a.rs", "use super::super::report; use super::code;", "`report`"),
        ("eval/a.rs", "use crate::Checker;", "`Checker`"),
        ("alloy/a.rs", "use crate::{circuit, lisp::Object};", "`lisp`"),
        ("api.rs", "use std::{io::{self, stdout}}; fn f() { eprintln!() }", "`eprintln` `stdout`"),
        ("new/a.rs", "", "`new`"),
        ("eval/a.rs", "#[cfg(test)] mod t { use crate::cli; } use crate::load;", "`load`"),
        ("eval/a.rs", "// crate::cli\n const A: &str = r#\"\" crate::cli\"#;", ""),
        ("cli/a.rs", "fn f() { println!(); std::process::exit(0) }", ""),
    ] {
        let faults = faults(path, text).join(" ");
        assert_eq!(
            faults.split(' ').filter(|it| it.starts_with('`')).join(" "),
            expected,
            "{text}"
        );
    }
}
