//! Says why a name cannot be used, and what was probably meant.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::definition::{Definition, Kind};
use super::dialects::acl2s::{embedded, prose};
use super::names::Time;
use super::syntax::is_constant_name;
use super::unread::TRY_ACL2;
use super::{Loader, prelude, translate};
use crate::lisp::{Object, Symbol, sym};
use crate::logic::Primitive;
use crate::source::{Diagnostic, Place, Sources, Span};

pub(super) const NOT_UNDERSTOOD: &str = "it is not understood";

/// Each guess looks at every name, so only so many are made.
const MAX_GUESSES: usize = 100;

/// What was passed over or taken back, and so may explain an unknown name.
#[derive(Clone, Default)]
pub struct Gaps {
    /// The events that were not understood.
    pub skipped: Vec<(Object, Diagnostic)>,
    /// Each reaches up to the command that undid it.
    pub undone: Vec<Span>,
    /// Where raw Lisp was loaded, which may replace what runs for a function.
    pub raw_lisp: Vec<Place>,
    /// The first book that could not be included.
    pub missing_book: Option<Diagnostic>,
    guesses: FxHashMap<Symbol, Option<String>>,
}

/// The candidate that a slip of the fingers most likely turned into `name`.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let slips = ((name.len() + 1) / 3).min(name.len().saturating_sub(1));
    let candidates = candidates.filter(|it| it.len().abs_diff(name.len()) <= slips);
    let distances = candidates.map(|it| (strsim::damerau_levenshtein(name, it), it));
    let close = distances.filter(|(distance, _)| *distance <= slips);
    close.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// Whether the event was skipped for what Pythia lacks, rather than for a fault of its own.
fn acl2_may_follow(head: Symbol, fault: &Diagnostic) -> bool {
    head == sym!("MAKE-EVENT")
        || fault.message.ends_with(NOT_UNDERSTOOD) && prose::misspelt_event(head.name()).is_none()
}

impl Loader {
    /// The fault of using `name`, which has no definition at `time`.
    pub(super) fn unknown(&mut self, name: Symbol, time: Time, place: Place) -> Diagnostic {
        let what = if is_constant_name(name) { "constant" } else { "function" };
        let fault = Diagnostic::new(format!("unknown {what} {name}"), place);
        if let Some(other) = self.names.history(name).next() {
            let at = self.world.sources.locate(other.place);
            let undone = self.gaps.undone.iter().find(|text| text.contains(other.place));
            let help = match undone.map(|text| self.world.sources.locate(text.end)) {
                _ if other.time > time => format!("it is defined only later, at {at}"),
                Some(undo) => format!("its definition at {at} was undone at {undo}"),
                None => format!("its definition at {at} is local"),
            };
            return fault.with_related(Some(other.place), "defined here").with_help(help);
        }
        // `access` and its kin call a macro of this name.
        let record = name.acl2_name().strip_suffix(" record");
        let known = record.map_or(name, |it| Symbol::acl2(&format!("WEAK-{it}-P")));
        if prelude::is_of_release(known, &self.release) {
            let name = record.map_or_else(|| name.to_string(), |it| format!("the record {it}"));
            let message = format!("{name} is built into ACL2, but Pythia lacks it");
            return Diagnostic::new(message, place).with_help(TRY_ACL2);
        }
        if self.knows_acl2s(name, time) && embedded::is_lacking(name.name()) {
            let message = format!("{} is built into ACL2s, but Pythia lacks it", name.name());
            return Diagnostic::new(message, place);
        }
        if let Some(fault) = self.dialects_at(time).dracula.refusal(name, time, place) {
            return fault;
        }
        let book = self.gaps.possible_origin(name, &self.world.sources);
        // A `make-event` may compute the name, and then nothing points to it.
        let is_unfollowed = |(event, _): &(Object, _)| event.car() == &sym!("MAKE-EVENT").into();
        let last_resort = self.gaps.skipped.iter().any(is_unfollowed).then(|| TRY_ACL2.to_owned());
        // Books have no slips of the fingers, and their macros mention much that is never run.
        if self.books.holds(place) {
            return Diagnostic { help: book.or(last_resort), ..fault };
        }
        if self.gaps.guesses.len() < MAX_GUESSES && !self.gaps.guesses.contains_key(&name) {
            self.gaps.guesses.insert(name, self.guess(name, time));
        }
        let help = match (self.gaps.guesses.get(&name).cloned().flatten(), book) {
            (Some(guess), Some(book)) if !guess.contains("::") => {
                Some(format!("{book}, or {guess}"))
            }
            (guess, book) => guess.or(book).or(last_resort),
        };
        Diagnostic { help, ..fault }
    }

    fn guess(&self, name: Symbol, time: Time) -> Option<String> {
        let own = self.visible(time).map(|definition| definition.name).collect_vec();
        let is_of_std = |it| self.knows_acl2s(name, time) && embedded::std_text(it).is_some();
        let built_in = Some(Symbol::acl2(name.name()))
            .filter(|it| prelude::is_built_in(*it) || is_of_std(*it));
        if let Some(twin) = own.iter().chain(&built_in).find(|other| other.name() == name.name()) {
            let package = if twin.acl2_name().is_empty() { twin.package_name() } else { "ACL2" };
            return Some(format!("did you mean {package}::{}?", twin.name()));
        }
        let primitives = Primitive::ALL.iter().map(|primitive| primitive.name());
        let known = own.iter().map(|it| it.name()).chain(primitives).chain(translate::core_forms());
        let of_acl2s = embedded::names().filter(|_| self.dialects.acl2s.is_on);
        let known = known.chain(prelude::names()).chain(of_acl2s);
        nearest(name.name(), known).map(|known| format!("did you mean {known}?"))
    }
}

impl Gaps {
    /// The event that was not understood and may have defined `name`, or a book that is missing.
    pub fn possible_origin(&self, name: Symbol, sources: &Sources) -> Option<String> {
        /// A name that an event defines, or one that it is made from, stands near its start.
        const LEAVES_SEARCHED: usize = 40;
        let is_stem = |leaf: &Object| {
            leaf.as_symbol()
                .is_some_and(|stem| stem.name().len() > 2 && name.name().contains(stem.name()))
        };
        let mentions =
            |event: &Object| event.leaves().take(LEAVES_SEARCHED).any(|leaf| *leaf == name.into());
        let events = self.skipped.iter();
        let event = events.clone().find(|(event, _)| mentions(event));
        let event = event.or_else(|| {
            events.clone().rfind(|(event, _)| {
                is_stem(event.nth(1))
                    && event.car().as_symbol().is_some_and(|it| it.name().contains("DEF"))
            })
        });
        let book = self
            .missing_book
            .as_ref()
            .map(|fault| format!("a book that was not included ({})", fault.summary(sources)));
        let skipped = event.map(|(event, fault)| match event.car().as_symbol() {
            Some(head) if acl2_may_follow(head, fault) => format!("{} ({TRY_ACL2})", fault.message),
            _ => fault.message.clone(),
        });
        Some(format!("it may come from {}", skipped.or(book)?))
    }

    /// The fault of calling something that is no function or macro.
    pub fn unusable(&self, definition: &Definition, place: Place, sources: &Sources) -> Diagnostic {
        let (name, at) = (definition.name, sources.locate(definition.place));
        let message = match &definition.kind {
            Kind::Faulty(fault) => return fault.clone(),
            Kind::Skipped(event) => {
                format!("{name} comes from the {event} at {at}, which is not supported")
            }
            Kind::Constrained => format!("{name} is only constrained, at {at}, and cannot be run"),
            Kind::Constant(_) => format!("{name} is a constant, not a function"),
            Kind::Function(_) | Kind::Macro(_) | Kind::Unread(_) => {
                format!("{name} is not a constant")
            }
        };
        let is_unknown = |event: Symbol| {
            let is_it = |(skipped, _): &&(Object, _)| skipped.car().as_symbol() == Some(event);
            self.skipped.iter().filter(is_it).any(|(_, fault)| acl2_may_follow(event, fault))
        };
        let help = matches!(definition.kind, Kind::Skipped(event) if is_unknown(event));
        Diagnostic { help: help.then(|| TRY_ACL2.to_owned()), ..Diagnostic::new(message, place) }
            .with_related(Some(definition.place), "introduced here")
    }
}
