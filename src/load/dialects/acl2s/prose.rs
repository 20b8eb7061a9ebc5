//! Tells events from the prose and bare expressions around them in an ACL2s file.

use crate::budget::Limits;
use crate::lisp::{Head, Package, Reader, form_length, latin1};
use crate::load::definition::Kind;
use crate::load::names::Names;
use crate::load::unknown;
use crate::source::{Diagnostic, Place, Sources};

pub const CONJECTURES: [&str; 12] = [
    "DEFTHM",
    "DEFTHMD",
    "THM",
    "TEST?",
    "PROPERTY",
    "CHECK=",
    "CHECK",
    "PROPERTYD",
    "DEFPROPERTY",
    "DEFPROPERTY-LOGIC",
    "DEFPROPERTY-PROGRAM",
    "CHECK-EXPECT",
];

pub const DEFINITIONS: [&str; 10] = [
    "DEFUN",
    "DEFUND",
    "DEFCONST",
    "DEFMACRO",
    "DEFINEC",
    "DEFINECD",
    "DEFUNC",
    "DEFUNCD",
    "DEFDATA",
    "DEF-CONST",
];

const OTHER_EVENTS: [&str; 18] = [
    "ASSERT-EVENT",
    "ASSERT!",
    "DEFCONG",
    "DEFEQUIV",
    "DEFREFINEMENT",
    "ER-PROGN",
    "ENCAPSULATE",
    "PROGN",
    "MUTUAL-RECURSION",
    "INCLUDE-BOOK",
    "IN-PACKAGE",
    "MAKE-EVENT",
    "WITH-OUTPUT",
    "SKIP-PROOFS",
    "MUST-FAIL",
    "TIME$",
    "REGISTER-TYPE",
    "REGISTER-CUSTOM-TYPE",
];

/// How the names of most other events start, and the words of prose that start likewise.
const EVENT_FAMILIES: [&str; 7] =
    ["DEF", "SET-", "WITH-", "MUST-", "IN-THEORY", "VERIFY-", "TEST-THEN-"];
const ENGLISH: [&str; 6] = ["DEF.", "DEFINIT", "DEFINED", "DEFAULT", "PROPERLY", "PROPERTI"];

fn events() -> impl Iterator<Item = &'static str> {
    CONJECTURES.into_iter().chain(DEFINITIONS).chain(OTHER_EVENTS)
}

/// Words of English that are one slip away from an event.
const NEAR_EVENTS: [&str; 14] = [
    "THE", "THEM", "THY", "TH", "HM", "OHM", "TEST", "TESTS", "TIME", "TIMES", "TIMED", "TIMER",
    "HECK", "PROG",
];

/// The event that `name` is a slip away from: of one letter, or of two in a long name.
pub fn misspelt_event(name: &str) -> Option<&'static str> {
    let slips = 1..=if name.len() >= 8 { 2 } else { 1 };
    unknown::nearest(name, events())
        .filter(|it| slips.contains(&strsim::damerau_levenshtein(it, name)))
}

/// Whether `name` is one of ACL2's events, or is named like one.
pub fn is_event_name(name: &str) -> bool {
    events().chain(["LD", "TABLE"]).any(|it| it == name)
        || EVENT_FAMILIES.iter().any(|it| name.starts_with(it))
}

/// The name in a word as it is written, without its package.
fn name_in(word: &[u8]) -> String {
    latin1::decode(word.rsplit(|byte| *byte == b':').next().unwrap_or(word)).to_ascii_uppercase()
}

/// What decides whether a word starts code, and how long a file may be searched for it.
#[derive(Clone, Copy)]
pub struct Prose<'a> {
    pub names: &'a Names,
    pub package: &'a Package,
    pub limits: &'a Limits,
}

impl Prose<'_> {
    fn kind_of_head(&self, word: &[u8]) -> Head {
        let name = name_in(word);
        let starts = |prefixes: &[&str]| prefixes.iter().any(|it| name.starts_with(it));
        let is_slip = || !NEAR_EVENTS.contains(&name.as_str()) && misspelt_event(&name).is_some();
        match self.names.current(self.package.intern(&name)).map(|it| &it.kind) {
            _ if events().any(|event| event == name) => Head::Event,
            _ if starts(&["DEF"]) && name.contains('-') => Head::Event,
            Some(Kind::Macro(_)) => Head::Event,
            _ if name == "DEF" || starts(&ENGLISH) => Head::Word,
            _ if starts(&EVENT_FAMILIES) || name == "LD" || name == "LOCAL" || is_slip() => {
                Head::Code
            }
            _ => Head::Word,
        }
    }

    /// Passes over the prose that comes next, if any does.
    pub fn skip(&self, reader: &mut Reader) -> Result<bool, Diagnostic> {
        let is_defined =
            |word: &[u8]| self.names.current(self.package.intern(&name_in(word))).is_some();
        reader.skip_prose(&|word| match self.kind_of_head(word) {
            Head::Word if is_defined(word) => Head::Code,
            kind => kind,
        })
    }

    /// Whether the list at `place` is a balanced expression or aside, whose faults harm nothing.
    pub fn is_aside(&self, place: Place, sources: &Sources) -> bool {
        self.package.is_acl2s() && {
            let at = sources.locate(place);
            at.head().is_some_and(|word| self.kind_of_head(word) == Head::Word)
                && form_length(&at.file.bytes[at.offset..]).is_some()
        }
    }
}
