//! Functions that no definition fixes, and when the stand-in that we run for one is legal.
//!
//! A conjecture is no theorem if it fails in one model of the axioms. A local witness gives such a
//! model, since its `encapsulate` proves the constraints of it. That argument fails once something
//! unproved is assumed about the function. And passing in one model says nothing of the others.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Definition, Kind};
use super::names::Time;
use super::{Loader, Result};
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

#[derive(Default)]
pub struct OpenFunctions {
    groups: FxHashMap<Key, Rc<Group>>,
    /// For a function, a definition that calls what is attached to it.
    attachments: FxHashMap<Key, Rc<Definition>>,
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

    pub fn attach(&mut self, function: &Rc<Definition>, caller: Option<Rc<Definition>>) {
        match caller {
            Some(caller) => self.attachments.insert(Rc::as_ptr(function), caller),
            None => self.attachments.remove(&Rc::as_ptr(function)),
        };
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
    /// The attachment that stands in for `function`. A group takes attachments only if all its
    /// members have one, and none leads to an open function, whose witness might lead back.
    pub(super) fn attachment(&self, function: &Rc<Definition>) -> Option<&Rc<Definition>> {
        let of = |member: &Rc<Definition>| self.open.attachments.get(&Rc::as_ptr(member));
        let is_closed = |caller: &Rc<Definition>| {
            let Kind::Function(defun) = &caller.kind else { return false };
            let mut reached = self.mentioned_by(&defun.body.form, caller.time).into_iter();
            reached.all(|key| !self.open.groups.contains_key(&key))
        };
        let group = self.open.group_of(function)?;
        of(function)
            .filter(|_| group.members.iter().all(|member| of(member).is_some_and(is_closed)))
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
                    _ => {}
                }
            }
        }
        found
    }

    /// How a conjecture at `time` reads the open functions among those that it reaches.
    pub(super) fn interpretations(
        &self,
        reached: &[FunctionId],
        time: Time,
    ) -> Result<Vec<Interpretation>> {
        let definitions = reached.iter().filter_map(|id| self.names.of_function(*id));
        let open = definitions.filter_map(|it| Some((it, self.open.group_of(it)?)));
        let open: Vec<_> = open.filter(|(_, group)| group.since <= time).collect();
        // An attachment may come after the conjecture, and rest on what is assumed by then.
        let has_attachment = open.iter().any(|(function, _)| self.attachment(function).is_some());
        let applies = |since: &Time| !open.is_empty() && (*since <= time || has_attachment);
        for (event, place, since) in
            self.open.assumptions.iter().filter(|(_, _, since)| applies(since))
        {
            let mentioned = self.mentioned_by(event, *since);
            let is_mentioned = |member| mentioned.contains(&Rc::as_ptr(member));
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
        Ok(open.into_iter().map(|(function, group)| self.interpretation(function, group)).collect())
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
