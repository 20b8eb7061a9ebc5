//! The types that ACL2s starts with.

use super::KnownType;
use crate::lisp::{Object, Package, Packages, read_all};
use crate::load::template::fill;
use crate::source::Sources;

/// Each name, with its enumerator's value at 0 where that is known.
const TYPES: &[(&str, &str)] = &[
    ("ALL", "nil"),
    ("ALL-BUT-NIL", "0"),
    ("EMPTY", ""),
    ("ATOM", "nil"),
    ("BOOL", "t"),
    ("BOOLEAN", "t"),
    ("NAT", "0"),
    ("POS", "1"),
    ("NEG", "-1"),
    ("INT", "0"),
    ("INTEGER", "0"),
    ("NON-NEG-INTEGER", "0"),
    ("NON-POS-INTEGER", "0"),
    ("NON-0-INTEGER", "1"),
    ("ODD", "1"),
    ("EVEN", "0"),
    ("Z", "0"),
    ("RATIONAL", "0"),
    ("POS-RATIONAL", "1"),
    ("NEG-RATIONAL", "-1"),
    ("NON-NEG-RATIONAL", "0"),
    ("NON-POS-RATIONAL", "-1"),
    ("NON-0-RATIONAL", "1"),
    ("RATIO", "1/2"),
    ("POS-RATIO", "1/2"),
    ("NEG-RATIO", "-1/2"),
    ("COMPLEX-RATIONAL", "#c(1 1)"),
    ("ACL2-NUMBER", "0"),
    ("CHARACTER", "#\\Newline"),
    ("STANDARD-CHAR", "#\\Newline"),
    ("STRING", "\"A\""),
    ("STANDARD-STRING", ""),
    ("SYMBOL", "a"),
    ("PROPER-SYMBOL", "a"),
    ("NON-KEYWORD-SYMBOL", "a"),
    ("KEYWORD", ":a"),
    ("VAR", "x"),
    ("WF-KEY", "1"),
    ("LEX", "0"),
    ("QUOTE", "'nil"),
    ("CONS", "(nil)"),
    ("ACONS", "((nil))"),
    ("PROPER-CONS", "(nil)"),
    ("IMPROPER-CONS", "(nil . 1)"),
    ("LIST", "(nil)"),
    ("TL", "nil"),
    ("TRUE-LIST", "nil"),
    ("NE-TL", "(nil)"),
    ("NON-EMPTY-TRUE-LIST", "(nil)"),
    ("TRUE-LIST-LIST", "nil"),
    ("ATOM-LIST", "nil"),
    ("BOOLEAN-LIST", "nil"),
    ("NAT-LIST", "nil"),
    ("NON-EMPTY-NAT-LIST", "(0)"),
    ("POS-LIST", "nil"),
    ("INTEGER-LIST", "nil"),
    ("RATIONAL-LIST", "nil"),
    ("COMPLEX-RATIONAL-LIST", "nil"),
    ("ACL2-NUMBER-LIST", "nil"),
    ("CHARACTER-LIST", ""),
    ("STANDARD-CHAR-LIST", ""),
    ("STRING-LIST", "nil"),
    ("SYMBOL-LIST", "nil"),
    ("PROPER-SYMBOL-LIST", "nil"),
    ("KEYWORD-LIST", "nil"),
    ("ALIST", "nil"),
    ("SYMBOL-ALIST", "nil"),
    ("CHARACTER-ALIST", "nil"),
    ("R-SYMBOL-ALIST", "nil"),
    ("SYM-AALIST", "nil"),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    TYPES.iter().map(|(name, _)| *name)
}

/// `acl2s` is the package of that name.
pub fn find(name: &str, acl2s: &Package) -> Option<KnownType> {
    let (_, first) = TYPES.iter().find(|(known, _)| *known == name)?;
    Some(KnownType { recogniser: acl2s.intern(&recogniser(name)), first: read(first, acl2s) })
}

pub fn is_built_in_recogniser(function: &str) -> bool {
    names().any(|name| recogniser(name) == function)
}

pub fn is_built_in_enumerator(function: &str) -> bool {
    let stem = function.strip_suffix("-BUILTIN").unwrap_or(function);
    stem.strip_prefix("NTH-").is_some_and(|it| names().any(|name| name == it))
}

fn recogniser(name: &str) -> String {
    match name {
        "ATOM" => name.to_owned(),
        "QUOTE" => "RQUOTEP".to_owned(),
        "STANDARD-CHAR" => format!("{name}-P"),
        _ => format!("{name}P"),
    }
}

/// Its places are dropped, since they belong to no loaded file.
fn read(text: &str, package: &Package) -> Option<Object> {
    let file = Sources::default().add("type", text.into());
    read_all(file, package, &Packages::default()).ok()?.first().map(|it| fill(it, &[]))
}
