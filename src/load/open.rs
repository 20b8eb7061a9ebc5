//! Functions that no definition fixes, and when the stand-in that we run for one is legal.
//!
//! A conjecture is no theorem if it fails in one model of the axioms. A local witness gives such a
//! model, since its `encapsulate` proves the constraints of it. That argument fails once something
//! unproved is assumed about the function. And passing in one model says nothing of the others.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Definition, Kind};
use super::names::Time;
use super::translate::Context;
use super::{Loader, Result, syntax};
use crate::lisp::{Diagnostic, Object, Place, Symbol};
use crate::logic::{FunctionId, Interpretation};

/// What is run in an open function's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    LocalWitness,
    /// Nothing constrains a stub, so any definition will do.
    Arbitrary,
    /// A search for a value that the choice may have; without one, there is no value.
    Search,
}

/// The functions that one event introduces.
pub struct Group {
    pub stand_in: StandIn,
    pub event: Object,
    pub place: Place,
    /// Before this, inside its `encapsulate`, a witness is an ordinary function.
    pub since: Time,
    pub members: Vec<Rc<Definition>>,
}

type Key = *const Definition;

/// One `defattach`. Its constraints were proved of all its functions together.
pub struct Attaching {
    /// Just after it.
    pub time: Time,
    /// Each function, and a definition that calls what is attached to it.
    pub pairs: Vec<(Rc<Definition>, Option<Rc<Definition>>)>,
    /// False if it skipped its checks, or names a function that has no stand-in.
    pub is_sound: bool,
}

impl Attaching {
    fn names(&self, function: &Rc<Definition>) -> bool {
        self.pairs.iter().any(|(own, _)| Rc::ptr_eq(own, function))
    }
}

#[derive(Default)]
pub struct OpenFunctions {
    groups: FxHashMap<Key, Rc<Group>>,
    attachings: Vec<Attaching>,
    /// How many of those are in force for the conjecture at hand. Functions are translated anew
    /// when this changes, so that no conjecture mixes two interpretations.
    pub epoch: usize,
    /// `defaxiom` and `skip-proofs` events, each with the time just after it.
    assumptions: Vec<(Object, Place, Time)>,
}

impl OpenFunctions {
    pub fn add(&mut self, group: Group) {
        let group = Rc::new(group);
        self.groups.extend(group.members.iter().map(|member| (Rc::as_ptr(member), group.clone())));
    }

    pub fn group_of(&self, definition: &Rc<Definition>) -> Option<&Rc<Group>> {
        self.groups.get(&Rc::as_ptr(definition))
    }

    pub fn attach(&mut self, attaching: Attaching) {
        self.attachings.push(attaching);
    }

    /// Puts the attachments as of `time` in force.
    pub fn move_to(&mut self, time: Time) {
        self.epoch = self.attachings.partition_point(|attaching| attaching.time <= time);
    }

    pub fn assume(&mut self, event: &Object, place: Place, time: Time) {
        self.assumptions.push((event.clone(), place, time));
    }
}

/// Heads a form that the translator turns into a call that has no value.
pub fn undetermined() -> Symbol {
    Symbol::with_home("pythia", "UNDETERMINED")
}

impl Loader {
    /// The attachment that stands in for `function`. A `defattach` counts whole or not at all: it
    /// must cover each group that it touches, none of its functions may have been attached again,
    /// and none may lead to an open function, whose witness might lead back.
    pub(super) fn attachment(&self, function: &Rc<Definition>) -> Option<&Rc<Definition>> {
        let in_force = &self.open.attachings[..self.open.epoch];
        let last = in_force.iter().rposition(|attaching| attaching.names(function))?;
        let (attaching, later) = (&in_force[last], &in_force[last + 1..]);
        let is_closed = |caller: &Rc<Definition>| {
            let Kind::Function(defun) = &caller.kind else { return false };
            let mut reached = self.mentioned_by(&defun.body.form, caller.time).into_iter();
            reached.all(|key| !self.open.groups.contains_key(&key))
        };
        let stands = |(own, caller): &(Rc<Definition>, Option<Rc<Definition>>)| {
            let is_covered = |group: &Rc<Group>| group.members.iter().all(|it| attaching.names(it));
            self.open.group_of(own).is_some_and(is_covered)
                && !later.iter().any(|other| other.names(own))
                && caller.as_ref().is_some_and(is_closed)
        };
        let (_, caller) = attaching.pairs.iter().find(|(own, _)| Rc::ptr_eq(own, function))?;
        caller.as_ref().filter(|_| attaching.is_sound && attaching.pairs.iter().all(stands))
    }

    /// What an assumption mentions, by name or once its macros are expanded. `None` if a formula
    /// in it cannot be read, and so might mention anything.
    fn assumed_about(
        &mut self,
        event: &Object,
        place: Place,
        time: Time,
    ) -> Option<FxHashSet<Key>> {
        let (mut found, mut pending) = (self.mentioned_by(event, time), vec![event]);
        while let Some(part) = pending.pop() {
            if !matches!(syntax::head(part), "DEFAXIOM" | "DEFTHM" | "DEFTHMD") {
                pending.extend(part.iter().filter(|inner| inner.is_cons()));
                continue;
            }
            let formula = self.translate(part.nth(2), Context::open(time, place)).ok()?;
            for id in self.complete(&formula).ok()? {
                let Some(definition) = self.names.of_function(id) else { continue };
                found.insert(Rc::as_ptr(definition));
                let constraints = self.open.group_of(definition).into_iter();
                found.extend(
                    constraints.flat_map(|group| self.mentioned_by(&group.event, group.since)),
                );
            }
        }
        Some(found)
    }

    /// The definitions that the symbols of `form` lead to. It may hold more than the form calls.
    fn mentioned_by(&self, form: &Object, time: Time) -> FxHashSet<Key> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![(form, time)]);
        while let Some((form, time)) = pending.pop() {
            let definitions =
                form.leaves().filter_map(|leaf| self.names.get(leaf.as_symbol()?, time));
            for definition in definitions.filter(|definition| found.insert(Rc::as_ptr(definition)))
            {
                pending.extend(
                    self.open.group_of(definition).map(|group| (&group.event, group.since)),
                );
                match &definition.kind {
                    Kind::Function(defun) => pending.push((&defun.body.form, definition.time)),
                    // A macro's expansion is read where it is used.
                    Kind::Macro(the_macro) => pending.push((the_macro.body(), time)),
                    Kind::Constant(constant) => pending.push((&constant.form, time)),
                    _ => {}
                }
            }
        }
        found
    }

    /// How a conjecture at `time` reads the open functions among those that it reaches.
    pub(super) fn interpretations(
        &mut self,
        reached: &[FunctionId],
        time: Time,
    ) -> Result<Vec<Interpretation>> {
        let definitions = reached.iter().filter_map(|id| self.names.of_function(*id));
        let open = definitions.filter_map(|it| Some((it.clone(), self.open.group_of(it)?.clone())));
        let open: Vec<_> = open.filter(|(_, group)| group.since <= time).collect();
        let could_mention =
            |function: &Definition, since: Time| function.time <= since && since <= time;
        let assumptions = self.open.assumptions.iter();
        let assumptions = assumptions.filter(|(.., since)| {
            open.iter().flat_map(|(_, group)| &group.members).any(|it| could_mention(it, *since))
        });
        for (event, place, since) in &assumptions.cloned().collect::<Vec<_>>() {
            let mentioned = self.assumed_about(event, *place, *since);
            let is_mentioned = |member: &Rc<Definition>| match &mentioned {
                Some(mentioned) => mentioned.contains(&Rc::as_ptr(member)),
                None => could_mention(member, *since),
            };
            if let Some((function, group)) =
                open.iter().find(|(_, group)| group.members.iter().any(is_mentioned))
            {
                let (name, at) = (function.name, self.world.sources.locate(*place));
                let message = format!(
                    "{name} is constrained, and the {} at {at} leaves no known model of it",
                    event.car()
                );
                return Err(Diagnostic::new(message, group.place)
                    .with_related(Some(*place), "assumed here"));
            }
        }
        Ok(open.iter().map(|(function, group)| self.interpretation(function, group)).collect())
    }

    fn interpretation(&self, function: &Rc<Definition>, group: &Group) -> Interpretation {
        let attachment = self.attachment(function);
        let stand_in = attachment.unwrap_or(function);
        let definition = match &stand_in.kind {
            Kind::Function(defun) if group.stand_in != StandIn::Search => {
                let call =
                    Object::form(function.name, defun.formals.iter().copied().map(Object::from));
                Some((call, defun.body.form.clone()))
            }
            _ => None,
        };
        let source = match group.stand_in {
            _ if attachment.is_some() => "its attachment",
            StandIn::LocalWitness => "its local witness",
            StandIn::Arbitrary => "an arbitrary definition",
            StandIn::Search => "a witness found by search",
        };
        Interpretation { name: function.name, source, place: stand_in.place, definition }
    }
}
