//! Which language a file is written in, when it names no package.

use rustc_hash::FxHashSet;

use super::prose::Prose;
use super::{Acl2s, contract, embedded};
use crate::lisp::{Object, Package, Packages, Reader, Symbol, latin1};
use crate::load::prelude;
use crate::load::syntax::name_of;
use crate::source::Sources;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Acl2,
    Acl2s,
    /// ACL2s's Beginner mode.
    Beginner,
}

/// Events of ACL2s alone, besides its definitions of functions.
const EVENTS: [&str; 2] = ["DEFDATA", "PROPERTY"];
/// Names of ACL2s that an ACL2 user would not just have forgotten to define, as they might `app`.
const TELLING_NAMES: [&str; 9] = ["TLP", "==", "!=", "!", "^", "=>", "<=>", "LENDP", "MATCH"];
/// Eclipse writes the mode after this.
const MODE_MARK: &str = ";$ACL2s-SMode$;";

impl Dialect {
    pub fn package(self) -> Package {
        match self {
            Dialect::Acl2 => Package::acl2(),
            Dialect::Acl2s => Package::acl2s(),
            Dialect::Beginner => Package::beginner(),
        }
    }

    fn marked_in(bytes: &[u8]) -> Option<Dialect> {
        let text = latin1::decode(bytes);
        let (_, mode) = text.split_once(MODE_MARK)?;
        let is = |name| mode.starts_with(name);
        Some(match () {
            () if is("Compatible") => Dialect::Acl2,
            () if is("Beginner") || is("Bare Bones") || is("Theorem Proving") => Dialect::Beginner,
            () => Dialect::Acl2s,
        })
    }
}

/// The names that a file defines and calls before it names a package.
#[derive(Default)]
struct Usage {
    events: FxHashSet<&'static str>,
    defined: FxHashSet<&'static str>,
    called: FxHashSet<&'static str>,
    /// Whether other files may define what this one calls.
    includes_books: bool,
    /// Whether it brings `defdata` or `test?` into plain ACL2.
    includes_cgen: bool,
    /// The one that it then names.
    package: Option<String>,
}

impl Usage {
    fn of(bytes: &[u8], prose: Prose) -> Usage {
        let mut reader = Reader::new(Sources::default().add("", bytes.to_vec()));
        // Only names matter here, and which packages exist depends on the answer.
        let (mut usage, packages) = (Usage::default(), Packages::all_without_imports());
        while usage.package.is_none() && prose.limits.check_clock().is_ok() {
            while prose.skip(&mut reader) != Ok(false) {}
            match reader.read(&Package::acl2(), &mut &packages) {
                Ok(Some((event, _))) => usage.note(&event),
                Ok(None) => break,
                Err(_) => {}
            }
        }
        usage
    }

    fn note(&mut self, event: &Object) {
        let head = name_of(event.car());
        self.events.insert(head);
        self.package = (head == "IN-PACKAGE").then(|| event.nth(1).as_text().unwrap_or_default());
        if matches!(head, "INCLUDE-BOOK" | "LD") {
            self.includes_books |= !embedded::is_own_book(event);
            self.includes_cgen |= embedded::is_for_plain_acl2(event);
        }
        let mut pending = vec![event];
        while let Some(form) = pending.pop() {
            let head = name_of(form.car());
            self.called.insert(head);
            let mut parts = form.iter().filter(|it| it.is_cons());
            if head.starts_with("DEF") && !name_of(form.nth(1)).is_empty() {
                self.defined.insert(name_of(form.nth(1)));
                if head.starts_with("DEFUN") || head == "DEFMACRO" {
                    // Its parameters are no call.
                    form.nth(2).is_cons().then(|| parts.next());
                }
            }
            if head != "QUOTE" {
                pending.extend(parts);
            }
        }
    }

    /// `is_known` tells what earlier files have defined.
    fn dialect(&self, is_known: impl Fn(&str) -> bool) -> Dialect {
        let is_foreign = |name: &str| !self.defined.contains(name) && !is_known(name);
        let has_event =
            |test: &dyn Fn(&str) -> bool| self.events.iter().any(|it| test(it) && is_foreign(it));
        let calls = |test: &dyn Fn(&str) -> bool| {
            !self.includes_books && self.called.iter().any(|it| test(it) && is_foreign(it))
        };
        let is_embedded =
            |name: &str| embedded::defines(name) && !prelude::is_built_in(Symbol::acl2(name));
        let is_acl2s = has_event(&|it| contract::is_definer(it) || EVENTS.contains(&it))
            || calls(&|it| TELLING_NAMES.contains(&it))
            || (has_event(&|it| it == "CHECK=" || it == "TEST?") && calls(&is_embedded));
        // Only beginners ask for a true list by `listp`, or are free to define ACL2's names.
        let redefines = self.defined.iter().any(|it| prelude::is_built_in(Symbol::acl2(it)));
        let is_beginners = self.events.contains("DEFUNC")
            && (self.called.contains("LISTP") || redefines)
            && !["TLP", "TRUE-LISTP", "DEFINEC"].iter().any(|it| self.called.contains(it));
        match (is_acl2s && !self.includes_cgen, is_beginners) {
            (false, _) => Dialect::Acl2,
            (true, false) => Dialect::Acl2s,
            (true, true) => Dialect::Beginner,
        }
    }
}

impl Acl2s {
    /// The package in which a named file with these contents starts.
    pub fn package_for(&self, bytes: &[u8], prose: Prose) -> Package {
        let is_known = |name: &str| prose.names.current(Symbol::acl2(name)).is_some();
        match self.chosen.or_else(|| Dialect::marked_in(bytes)) {
            Some(dialect) => dialect.package(),
            None if prose.package.is_acl2s() => prose.package.clone(),
            None => Usage::of(bytes, prose).dialect(is_known).package(),
        }
    }

    /// The package of ACL2s that a file names, unless the user has chosen a dialect.
    pub fn package_named_in(&self, bytes: &[u8], prose: Prose) -> Option<Package> {
        let name = Usage::of(bytes, prose).package.filter(|_| self.chosen.is_none())?;
        Packages::default().get(&name).filter(Package::is_acl2s)
    }

    /// Whether nothing speaks against reading a file in `package`, one of ACL2s's, rather than in
    /// the current one. Beginner mode has another `listp`, and so other hypotheses.
    pub fn may_read_in(&self, package: &Package, bytes: &[u8], prose: Prose) -> bool {
        let [old, new] = [prose.package, package].map(|it| Package::is_for_beginners(it.name()));
        self.chosen.or_else(|| Dialect::marked_in(bytes)).is_none() && {
            let usage = Usage::of(bytes, prose);
            usage.package.is_none() && (old == new || !usage.called.contains("LISTP"))
        }
    }
}
