//! Marking: a submission, and then the course's claims about it, whose meaning it cannot change.

use std::io;
use std::mem;
use std::path::Path;
use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::definition::{Definition, Kind};
use super::dialects::acl2s::defdata;
use super::epoch::Purpose;
use super::events::LocalScope;
use super::names::Time;
use super::submission::{Submission, Uses};
use super::syntax::{is_among, name_of};
use super::translate::Context;
use super::{LoadError, Loaded, Loader, prelude};
use crate::lisp::{Object, Package, Symbol};
use crate::source::{Confinement, Diagnostic, OffLimits, Place, is_export};

const CONNECTIVES: &str = "== != =/= ! ^ V => <=> IMPLIEZ IFF";

/// A function, type, macro or constant that a course uses and only the submission defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Borrowed {
    /// For a type, its recogniser.
    pub name: Symbol,
    /// Of its definition.
    pub place: Place,
    /// Whether a hypothesis or a type uses it, so that the submission decides which inputs count.
    pub is_in_hypothesis: bool,
}

/// What the claims and tests of a course take from the submission, and what they do not.
#[derive(Default)]
struct Dependence {
    borrowed: IndexMap<Symbol, Borrowed>,
    warnings: IndexMap<String, Place>,
}

impl Loader {
    /// Loads the file at `path`, which can read only the system's books and its own folder. With
    /// `text`, that is loaded instead, and has no folder. Only a course's file may follow.
    pub fn load_submission(
        &mut self,
        path: &Path,
        text: Option<Vec<u8>>,
        off_limits: &OffLimits,
    ) -> Result<Loaded, LoadError> {
        let (public, is_file) =
            (Confinement::new(self.books.system_roots(), off_limits), text.is_none());
        let allowed = if is_file { public.with_own(path, &["acl2", "cert"]) } else { public };
        let books = self.books.confine(allowed);
        let text =
            text.map_or_else(|| self.books.read(path), Ok).and_then(|it| match is_export(&it) {
                // It would define packages and ACL2's own names as it pleased.
                true => Err(io::Error::other("an export cannot be a submission")),
                false => Ok(it),
            });
        let loaded = text.map(|text| self.read_submission(path, text, is_file));
        self.books.restore(books);
        loaded.map_err(|cause| LoadError { path: path.into(), cause })
    }

    fn read_submission(&mut self, path: &Path, text: Vec<u8>, is_file: bool) -> Loaded {
        self.end_scope(LocalScope::default());
        self.names.tick();
        let (first, package) = (self.names.mark(), self.package());
        let settings = (self.redefinitions.permission, self.open.skips_proofs);
        self.submission = Some(Submission {
            times: self.names.now()..=Time::NEVER,
            dialects: self.dialects.clone(),
            packages: Default::default(),
            package: self.package(),
            uses: Default::default(),
        });
        let loaded = self.read_named(path, text, is_file);
        self.end_scope(LocalScope::default());
        let submission = self.submission.as_mut().expect("it was set above");
        submission.times = *submission.times.start()..=self.names.now();
        submission.package = mem::replace(&mut self.package, package);
        mem::swap(&mut submission.dialects, &mut self.dialects);
        (self.redefinitions.permission, self.open.skips_proofs) = settings;
        self.names.end_since(first);
        loaded
    }

    /// A submission that is broken or barely begun does not show its dialect, and so starts in its course's.
    pub fn enter_dialect_of_course(&mut self, course: &[u8]) {
        match self.dialects.acl2s.package_named_in(course, self.prose()) {
            Some(package) => self.enter(package),
            None => self.enter_dialect_of(course),
        }
    }

    /// Loads the course's file after a submission.
    pub fn load_course(&mut self, name: &str, bytes: Vec<u8>) -> Loaded {
        self.enter_dialect_of(&bytes);
        self.meet_submission(&bytes);
        let (mut course, mut found) = (self.load_text(name, bytes), Dependence::default());
        for claim in course.claims.iter_mut().filter(|it| it.fault.is_none()) {
            let forms = std::slice::from_ref(&claim.form);
            claim.fault = self.relate(forms, &mut claim.time, claim.place, &mut found);
        }
        for test in course.tests.iter_mut().filter(|it| it.fault.is_none()) {
            test.fault = self.relate(&test.sides, &mut test.time, test.place, &mut found);
        }
        course.warnings.extend(found.warnings.into_iter().map(|(it, at)| Diagnostic::new(it, at)));
        course.borrowed = found.borrowed.into_values().sorted_by_key(|it| it.place).collect();
        course.stop = self.evaluator.stop();
        course
    }

    /// Takes back the submission's versions of ACL2s's packages. A course that does not show its
    /// dialect is then read in the submission's, so that their symbols agree.
    fn meet_submission(&mut self, course: &[u8]) {
        let Some(Submission { packages, package, .. }) = &mut self.submission else { return };
        packages.retain(|name| !self.world.packages.revert(name));
        let theirs = self.world.packages.get(package.name()).filter(Package::is_acl2s);
        let follows =
            |theirs: &Package| self.dialects.acl2s.may_read_in(theirs, course, self.prose());
        if let Some(package) = theirs.filter(follows) {
            self.package = package;
        }
    }

    /// Notes what a claim or test takes from the submission, and gives its fault if it checks nothing.
    ///
    /// One that takes nothing but types may be about the built-in names in it. Those are then the
    /// exercise, and `time` is moved to where they mean the submission's definitions.
    fn relate(
        &mut self,
        forms: &[Object],
        time: &mut Time,
        place: Place,
        found: &mut Dependence,
    ) -> Option<Diagnostic> {
        let (mut uses, is_whole) = self.uses_of(forms.iter(), *time, place)?;
        let submission = self.submission.as_ref()?;
        let own = |name: Symbol| submission.own(name, *time, &self.names).cloned();
        let mut fault = None;
        let is_type =
            |name| submission.dialects.acl2s.types.values().any(|it| it.recogniser == name);
        if uses.iter().all(|(name, it)| !submission.lends(it, *time) || is_type(*name)) {
            let is_written =
                |name: Symbol| forms.iter().flat_map(Object::leaves).contains(&Object::from(name));
            let built_in = uses.iter().filter(|(_, it)| it.time == Time::PRELUDE).map(|it| it.0);
            let names =
                built_in.filter(|it| self.may_be_exercise(*it) && is_written(*it)).collect_vec();
            let exercises = names.iter().filter_map(|it| own(*it)).collect_vec();
            if !exercises.is_empty() {
                self.names.tick();
                let first = self.names.mark();
                exercises.into_iter().for_each(|it| _ = self.names.bind(it));
                *time = self.names.now();
                self.names.end_since(first);
                uses = self.uses_of(forms.iter(), *time, place)?.0;
            } else if is_whole && !names.is_empty() {
                let names = names.iter().map(|it| it.name()).sorted().join(" or ");
                let message = format!(
                    "the submission does not define {names}, so this checks none of its functions"
                );
                match uses.iter().all(|(_, it)| it.time == Time::PRELUDE) {
                    true => fault = Some(Diagnostic::new(message, place)),
                    false => _ = found.warnings.insert(message, place),
                }
            }
        }
        let (assumed, _) = self.uses_of(forms.iter().flat_map(hypotheses), *time, place)?;
        for (name, used) in uses.iter().rev() {
            self.note_dependence(*name, used, *time, assumed.iter().any(|it| it.0 == *name), found);
        }
        fault
    }

    fn note_dependence(
        &self,
        name: Symbol,
        used: &Rc<Definition>,
        time: Time,
        is_in_hypothesis: bool,
        found: &mut Dependence,
    ) {
        let own = self.submission.as_ref().and_then(|it| it.own(name, time, &self.names));
        let Some(own) = own else { return };
        let is_used = Rc::ptr_eq(own, used);
        if is_used {
            let new = Borrowed { name, place: own.place, is_in_hypothesis };
            found.borrowed.entry(name).or_insert(new).is_in_hypothesis |= is_in_hypothesis;
        }
        let standard = self.built_in(name).or_else(|| self.embedded(name, time));
        let verdict = match (is_used, used.time == Time::PRELUDE) {
            _ if self.books.identity_at(own.place).is_some() => return,
            (true, _) if standard.is_some() => {
                "by ACL2s; a claim that calls nothing else here uses this one"
            }
            (false, true) if !matches!(own.kind, Kind::Faulty(_)) => {
                "by ACL2s; the course uses ACL2s's"
            }
            (false, false) if !own.kind.is_same(&used.kind) => "by the course, which uses its own",
            _ => return,
        };
        found
            .warnings
            .insert(format!("{} is defined both here and {verdict}", name.name()), own.place);
    }

    /// Whether a submission is free to define the built-in `name`, and it is no type or connective.
    fn may_be_exercise(&self, name: Symbol) -> bool {
        let is_beginners = Package::is_for_beginners(self.package.name());
        (is_beginners || !prelude::is_built_in(name))
            && !is_among(CONNECTIVES, name.name())
            && !defdata::is_built_in_recogniser(name.name())
    }

    /// The definitions that `forms` name, by themselves or through the course's, and whether all of
    /// them could be translated. `None` without a submission.
    fn uses_of<'a>(
        &mut self,
        forms: impl Iterator<Item = &'a Object>,
        time: Time,
        place: Place,
    ) -> Option<(Uses, bool)> {
        self.submission.as_mut()?.uses.remove(&None);
        self.move_to(time, Purpose::Refute);
        let mut is_whole = true;
        for form in forms {
            let term = self.translate(form, Context::open(time, place));
            is_whole &= term.and_then(|it| self.complete(&it)).is_ok();
        }
        Some((self.submission.as_mut()?.take_uses(), is_whole))
    }
}

fn hypotheses(formula: &Object) -> impl Iterator<Item = &Object> {
    let conclusions = std::iter::successors(Some(formula), |it| Some(it.nth(2)));
    conclusions
        .take_while(|it| is_among("IMPLIES => IMPLIEZ", name_of(it.car())))
        .map(|it| it.nth(1))
}
