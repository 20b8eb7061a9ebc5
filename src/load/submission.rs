//! A submission, as the course's file that follows it sees it.
//!
//! All that it defined or set ends with it. Only where a name would otherwise mean nothing does the
//! course borrow the submission's definition, and never as an event.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::Definition;
use super::dialects::Dialects;
use super::names::{Names, Time};
use super::prelude;
use super::template::PRIVATE;
use crate::lisp::{Package, Symbol};

/// Names as they are written, each with what it means there.
pub type Uses = Vec<(Symbol, Rc<Definition>)>;

pub struct Submission {
    /// It ends at `Time::NEVER` while it is being loaded.
    pub times: RangeInclusive<Time>,
    /// Until it ends, the state before it. From then on, its own.
    pub dialects: Dialects,
    /// The packages whose imports it chose.
    pub packages: FxHashSet<String>,
    /// The package in which it ends.
    pub package: Package,
    /// What each of the course's definitions was found to name. `None` is for a claim or a test.
    pub uses: FxHashMap<Option<Symbol>, Uses>,
}

impl Submission {
    pub fn last_time(&self) -> Time {
        *self.times.end()
    }

    pub fn is_loading(&self) -> bool {
        self.last_time() == Time::NEVER
    }

    /// `None` if the loader's own are those of `time`.
    pub fn dialects_at(&self, time: Time) -> Option<&Dialects> {
        (self.times.contains(&time) != self.is_loading()).then_some(&self.dialects)
    }

    /// Whether `definition` is the submission's, and `time` the course's.
    pub fn lends(&self, definition: &Definition, time: Time) -> bool {
        time > self.last_time() && self.times.contains(&definition.time)
    }

    /// What it left `name` to mean, if `time` is the course's.
    pub fn own<'a>(
        &self,
        name: Symbol,
        time: Time,
        names: &'a Names,
    ) -> Option<&'a Rc<Definition>> {
        names.get(name, self.last_time()).filter(|it| self.lends(it, time))
    }

    /// Likewise, unless the course would take the name for one of ACL2's.
    pub fn offer<'a>(
        &self,
        name: Symbol,
        time: Time,
        names: &'a Names,
    ) -> Option<&'a Rc<Definition>> {
        let home = name.package_name();
        let is_reserved = match Package::is_of_acl2s(home) || self.packages.contains(home) {
            true => prelude::is_built_in(Symbol::acl2(name.name())),
            false => prelude::is_built_in(name) || home == PRIVATE,
        };
        self.own(name, time, names).filter(|_| !is_reserved)
    }

    pub fn note_use(&mut self, user: Option<Symbol>, time: Time, used: (Symbol, &Rc<Definition>)) {
        if time > self.last_time() {
            self.uses.entry(user).or_default().push((used.0, used.1.clone()));
        }
    }

    /// All that has been noted of claims and tests, and of the course's definitions that they reach.
    pub fn take_uses(&mut self) -> Uses {
        let (mut pending, mut seen) =
            (self.uses.remove(&None).unwrap_or_default(), FxHashSet::default());
        let mut found = Vec::new();
        while let Some((name, definition)) = pending.pop() {
            if seen.insert(name) {
                let inner =
                    self.uses.get(&Some(name)).filter(|_| definition.time > self.last_time());
                pending.extend(inner.into_iter().flatten().cloned());
                found.push((name, definition));
            }
        }
        found
    }
}
