//! The kinds of output file, and how one that Pythia wrote is told from any other.
//!
//! An opening that a release has written must stay known here.

use std::borrow::Cow;

use crate::source::is_export;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Answer,
    Book,
    Dot,
    Export,
    Gradescope,
    Instance,
    Junit,
    Log,
    Model,
    Module,
    Page,
    SavedRun,
    Svg,
    Tuples,
}

/// The digest of every version of a library module that a release has written.
const MODULES: &[u64] = &[
    0x681e99051fcf3d0c, // alloy-lib/acl2/atoms.als
    0x3e162796fb2de415, // alloy-lib/acl2/constree.als
    0x8ba3758d50227846, // alloy-lib/acl2/equality.als
    0x79c3395695e7a2ca, // alloy-lib/acl2/preorder.als
];

/// The digests of the books that version 0.1.0 installed, which have no seal.
const UNSEALED_BOOKS: &[u64] = &[
    0x5f40868c8da7a32c, // acl2/answer.lisp
    0x31bd1fa7728d6d99, // acl2/export.lisp
    0xc8396afa8cda2fce, // acl2/failure.lisp
    0x895624b65b05859a, // acl2/host.lsp
    0xaee3980e8be9d605, // acl2/pythia.lisp
];

const SEAL: &str = "Pythia replaces this file only while it is unchanged:";

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Kind::Answer => "an answer",
            Kind::Book => "a book",
            Kind::Dot | Kind::Svg => "a picture",
            Kind::Export => "an export",
            Kind::Gradescope => "a results file",
            Kind::Instance | Kind::Tuples => "an instance",
            Kind::Junit => "a JUnit file",
            Kind::Log => "a log",
            Kind::Model => "a model",
            Kind::Module => "a library module",
            Kind::Page => "a report",
            Kind::SavedRun => "a saved run",
        }
    }

    /// How much of a file [`Kind::is_own`] needs.
    pub(super) fn telling_bytes(self) -> u64 {
        match self {
            Kind::Book | Kind::Instance | Kind::Model | Kind::Module | Kind::Tuples => 64 << 20,
            _ => 4 << 10,
        }
    }

    /// People edit source text, so that ends with a comment which holds its digest.
    pub(super) fn sealed(self, text: &[u8]) -> Cow<'_, [u8]> {
        let comment = match self {
            Kind::Book => ";",
            Kind::Model => "--",
            _ => return text.into(),
        };
        [text, format!("\n{comment} {SEAL} {:016x}\n", digest(text)).as_bytes()].concat().into()
    }

    /// Whether Pythia wrote a file of this kind that has these bytes.
    pub(super) fn is_own(self, bytes: &[u8]) -> bool {
        let text = &*String::from_utf8_lossy(bytes);
        match self {
            Kind::Book | Kind::Model if text.contains(SEAL) => {
                let seal_length = self.sealed(b"").len();
                self.sealed(&bytes[..bytes.len().saturating_sub(seal_length)]) == bytes
            }
            Kind::Answer => text.starts_with("(:PYTHIA-ANSWER "),
            Kind::Book => {
                UNSEALED_BOOKS.contains(&digest(bytes))
                    || text.starts_with("; Written by Pythia.\n")
                    || text.starts_with("; Written by `pythia install-book`.\n")
            }
            Kind::Dot => {
                text.starts_with("digraph {\n  graph [fontname=monospace, labelloc=t, label=")
            }
            Kind::Export => is_export(bytes),
            Kind::Gradescope => text.starts_with("{\n  \"extra_data\": {\n    \"pythia\": "),
            // The Analyzer's own files give its build date, and name their model.
            Kind::Instance => {
                text.starts_with("<alloy>\n  <instance bitwidth=")
                    && text.contains(r#" filename="" tracelength=""#)
            }
            Kind::Junit => text.starts_with(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pythia\" tests=",
            ),
            Kind::Log => false,
            Kind::Model => {
                let (first, command) = (text.lines().next(), text.lines().nth_back(2));
                first.is_some_and(|line| line.ends_with(", translated by Pythia."))
                    && command.is_some_and(|line| line.starts_with("Instances: run "))
            }
            Kind::Module => MODULES.contains(&digest(bytes)),
            Kind::Page => {
                text.starts_with("<!DOCTYPE html>\n")
                    && text.contains("style-src 'unsafe-inline'\">\n<title>Pythia")
            }
            Kind::SavedRun => text.starts_with(r#"{"pythia-measure":"#),
            Kind::Svg => text.starts_with(
                r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" width="#,
            ),
            Kind::Tuples => {
                let mut relations = text.lines().skip_while(|line| line.starts_with("-- "));
                text.starts_with("-- ")
                    && relations.next().is_some_and(|line| line.starts_with("Node = {"))
                    && relations.all(|line| line.contains(" = {") && line.ends_with('}'))
            }
        }
    }
}

/// FNV-1a. It is stored, so it must be the same in every build.
fn digest(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bridge::emit::library;

    #[test]
    fn a_later_release_will_know_the_modules_of_this_one() {
        for module in library() {
            let digest = digest(module.text.as_bytes());
            assert!(MODULES.contains(&digest), "add {digest:#018x} for {}", module.name);
        }
    }

    #[test]
    fn any_edit_breaks_a_seal() {
        for kind in [Kind::Book, Kind::Model] {
            let sealed = kind.sealed(b"one\ntwo\n").into_owned();
            assert!(kind.is_own(&sealed));
            for at in 0..=sealed.len() {
                assert!(!kind.is_own(&[&sealed[..at], b"x", &sealed[at..]].concat()), "{at}");
            }
        }
    }
}
