//! The types that ACL2s starts with.

use super::Known;
use crate::lisp::{Object, Package, Packages, Sources, read_all};

/// Each name, with its enumerator's value at 0 where that is known.
const TYPES: &[(&str, &str)] = &[
    ("ALL", "nil"),
    ("ALL-BUT-NIL", ""),
    ("EMPTY", ""),
    ("ATOM", ""),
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
    ("Z", ""),
    ("RATIONAL", "0"),
    ("POS-RATIONAL", "1"),
    ("NEG-RATIONAL", "-1"),
    ("NON-NEG-RATIONAL", "0"),
    ("NON-POS-RATIONAL", ""),
    ("NON-0-RATIONAL", "1"),
    ("RATIO", "1/2"),
    ("POS-RATIO", "1/2"),
    ("NEG-RATIO", "-1/2"),
    ("COMPLEX-RATIONAL", ""),
    ("ACL2-NUMBER", "0"),
    ("CHARACTER", ""),
    ("STANDARD-CHAR", ""),
    ("STRING", ""),
    ("STANDARD-STRING", ""),
    ("SYMBOL", "a"),
    ("PROPER-SYMBOL", "a"),
    ("NON-KEYWORD-SYMBOL", "a"),
    ("KEYWORD", ":a"),
    ("VAR", "x"),
    ("WF-KEY", ""),
    ("LEX", "0"),
    ("QUOTE", ""),
    ("CONS", ""),
    ("ACONS", ""),
    ("PROPER-CONS", ""),
    ("IMPROPER-CONS", ""),
    ("LIST", ""),
    ("TL", "nil"),
    ("TRUE-LIST", "nil"),
    ("NE-TL", ""),
    ("NON-EMPTY-TRUE-LIST", ""),
    ("TRUE-LIST-LIST", "nil"),
    ("ATOM-LIST", "nil"),
    ("BOOLEAN-LIST", "nil"),
    ("NAT-LIST", "nil"),
    ("NON-EMPTY-NAT-LIST", ""),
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
pub fn find(name: &str, acl2s: &Package) -> Option<Known> {
    let (_, first) = TYPES.iter().find(|(known, _)| *known == name)?;
    let recogniser = match name {
        "ATOM" => acl2s.intern("ATOM"),
        "QUOTE" => acl2s.intern("RQUOTEP"),
        "STANDARD-CHAR" => acl2s.intern("STANDARD-CHAR-P"),
        _ => acl2s.intern(&format!("{name}P")),
    };
    Some(Known { recogniser, first: atom(first, acl2s) })
}

fn atom(text: &str, package: &Package) -> Option<Object> {
    let file = Sources::default().add("type", text.into());
    read_all(file, package, &Packages::default()).ok()?.pop()
}
