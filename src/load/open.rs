//! Functions that no definition fixes, and when the stand-in that we run for one is legal.
//!
//! A conjecture is no theorem if it fails in one model of the axioms. A local witness gives such a
//! model, since its `encapsulate` proves the constraints of it. That argument fails once something
//! unproved is assumed about the function. And passing in one model says nothing of the others.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::definition::{Definition, Kind};
use super::epoch::{Purpose, Timeline};
use super::mentions::Mentions;
use super::names::Time;
use super::translate::Context;
use super::unread::Effect;
use super::{Claim, Loader, Result, syntax};
use crate::lisp::Object;
use crate::logic::{Conjecture, FunctionId, Interpretation};
use crate::source::{Diagnostic, Place};

/// What is run in an open function's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    LocalWitness,
    /// Nothing constrains a stub, so any definition will do.
    Arbitrary,
    /// Likewise, but the value must be a true list.
    ArbitraryValues,
    /// A search for a value that the choice may have; without one, there is no value.
    Search,
    /// Likewise, but every choice gives the same value, so no axiom can change it.
    Quantifier,
}

/// The functions that one event introduces.
pub struct OpenGroup {
    pub stand_in: StandIn,
    pub event: Object,
    pub place: Place,
    /// Before this, inside its `encapsulate`, a witness is an ordinary function.
    pub since: Time,
    pub members: Vec<Rc<Definition>>,
    /// What the `encapsulate` claims of its witnesses.
    pub constraints: Vec<Claim>,
}

type DefinitionKey = *const Definition;

/// One `defattach`. Its constraints were proved of all its functions together.
pub struct Attaching {
    /// Just after it.
    pub time: Time,
    /// Each function, and a definition that calls what is attached to it.
    pub pairs: Vec<(Rc<Definition>, Option<Rc<Definition>>)>,
    /// False unless its constraints are known to hold, and each function has a stand-in.
    pub is_sound: bool,
}

impl Attaching {
    fn names(&self, function: &Rc<Definition>) -> bool {
        self.pairs.iter().any(|(own, _)| Rc::ptr_eq(own, function))
    }

    fn caller(&self, function: &Rc<Definition>) -> Option<&Rc<Definition>> {
        self.pairs.iter().find(|(own, _)| Rc::ptr_eq(own, function))?.1.as_ref()
    }
}

#[derive(Default)]
pub struct OpenFunctions {
    groups: FxHashMap<DefinitionKey, Rc<OpenGroup>>,
    attachings: Vec<Attaching>,
    /// Whether ACL2 has been told to prove nothing, which makes each theorem an axiom.
    pub skips_proofs: bool,
    /// `defaxiom` and `skip-proofs` events, each with the time just after it.
    assumptions: Vec<(Object, Place, Time)>,
}

impl OpenFunctions {
    pub fn add(&mut self, group: OpenGroup) {
        let group = Rc::new(group);
        self.groups.extend(group.members.iter().map(|member| (Rc::as_ptr(member), group.clone())));
    }

    pub fn group_of(&self, definition: &Rc<Definition>) -> Option<&Rc<OpenGroup>> {
        self.groups.get(&Rc::as_ptr(definition))
    }

    pub fn attach(&mut self, attaching: Attaching) {
        self.attachings.push(attaching);
    }

    fn attached_by(&self, time: Time) -> &[Attaching] {
        &self.attachings[..self.attachings.partition_point(|it| it.time <= time)]
    }

    pub fn last_attached(&self, time: Time) -> Option<Time> {
        self.attached_by(time).last().map(|it| it.time)
    }

    pub fn undo_after(&mut self, time: Time) {
        self.attachings.retain(|it| it.time <= time);
        self.assumptions.retain(|(.., since)| *since <= time);
    }

    pub fn assume(&mut self, event: &Object, place: Place, time: Time) {
        self.assumptions.push((event.clone(), place, time));
    }
}

impl<'a> Timeline<'a> {
    /// The definition that is run for `function` in the current epoch.
    pub(super) fn stand_in(self, function: &'a Rc<Definition>) -> Result<&'a Rc<Definition>> {
        let Some(group) = self.open.group_of(function) else { return Ok(function) };
        let mut attachings =
            self.open.attached_by(self.epoch.since).iter().filter(|it| it.names(function));
        let attached = match self.epoch.purpose {
            Purpose::Refute => return Ok(self.attachment(function).unwrap_or(function)),
            Purpose::Define => None,
            // If ACL2 refused the last attachment, an earlier one would be run.
            Purpose::Run => {
                attachings.next_back().filter(|it| it.is_sound || attachings.next().is_none())
            }
        };
        attached.and_then(|it| it.caller(function)).ok_or_else(|| {
            let message =
                format!("{} has no definition that ACL2 is known to run here", function.name);
            Diagnostic::new(message, group.place)
        })
    }

    /// A run at `time` that reaches these functions needs to know what is attached to them.
    pub(super) fn require_known_attachments(
        &self,
        reached: &[FunctionId],
        time: Time,
    ) -> Result<()> {
        let definitions = reached.iter().filter_map(|id| self.names.of_function(*id));
        let doubt = |it: &Rc<Definition>| {
            let subject = || format!("what is attached to {} is not known", it.name);
            self.doubt(subject, &Effect::Attachment, self.open.group_of(it)?.since, time)
        };
        definitions.filter_map(doubt).next().map_or(Ok(()), Err)
    }

    /// The attachment that stands in for `function`. A `defattach` counts whole or not at all: it
    /// must cover each group that it touches, none of its functions may have been attached again,
    /// and none may lead to an open function, whose witness might lead back.
    fn attachment(self, function: &Rc<Definition>) -> Option<&'a Rc<Definition>> {
        let in_force = self.open.attached_by(self.epoch.since);
        let last = in_force.iter().rposition(|attaching| attaching.names(function))?;
        let (attaching, later) = (&in_force[last], &in_force[last + 1..]);
        let is_closed = |caller: &Rc<Definition>| {
            let Kind::Function(defun) = &caller.kind else { return false };
            let reached = self.mentions(&defun.body.form, caller.time);
            !self.open.groups.values().flat_map(|it| &it.members).any(|it| reached.holds(it))
        };
        let stands = |(own, caller): &(Rc<Definition>, Option<Rc<Definition>>)| {
            let is_covered =
                |group: &Rc<OpenGroup>| group.members.iter().all(|it| attaching.names(it));
            self.open.group_of(own).is_some_and(is_covered)
                && !later.iter().any(|other| other.names(own))
                && caller.as_ref().is_some_and(is_closed)
        };
        attaching
            .caller(function)
            .filter(|_| attaching.is_sound && attaching.pairs.iter().all(stands))
    }

    fn interpretation(&self, function: &Rc<Definition>, group: &OpenGroup) -> Interpretation {
        let attachment = self.attachment(function);
        let stand_in = attachment.unwrap_or(function);
        let definition = match &stand_in.kind {
            Kind::Function(defun)
                if !matches!(group.stand_in, StandIn::Search | StandIn::Quantifier) =>
            {
                let call =
                    Object::form(function.name, defun.formals.iter().copied().map(Object::from));
                Some((call, defun.body.form.clone()))
            }
            _ => None,
        };
        let source = match group.stand_in {
            _ if attachment.is_some() => "its attachment",
            StandIn::LocalWitness => "its local witness",
            StandIn::Arbitrary | StandIn::ArbitraryValues => "an arbitrary definition",
            StandIn::Search | StandIn::Quantifier => "a witness found by search",
        };
        Interpretation { name: function.name, source, place: stand_in.place, definition }
    }
}

impl Loader {
    /// What an assumption mentions, by name or once its macros are expanded. `None` if a formula
    /// in it cannot be read, and so might mention anything.
    fn assumed_about(&mut self, event: &Object, place: Place, time: Time) -> Option<Mentions> {
        let (mut found, mut pending) = (self.timeline().mentions(event, time), vec![event]);
        while let Some(part) = pending.pop() {
            if !matches!(syntax::head(part), "DEFAXIOM" | "DEFTHM" | "DEFTHMD") {
                pending.extend(part.iter().filter(|inner| inner.is_cons()));
                continue;
            }
            let formula = self.translate(part.nth(2), Context::open(time, place)).ok()?;
            for id in self.complete(&formula).ok()? {
                let Some(definition) = self.names.of_function(id) else { continue };
                found.add(definition);
                if let Some(group) = self.open.group_of(definition) {
                    found.absorb(self.timeline().mentions(&group.event, group.since));
                }
            }
        }
        Some(found)
    }

    /// What the `encapsulate`s claim of the witnesses on which `conjecture` is read.
    /// A witness that breaks one of them is no model.
    pub fn constraints_behind(&self, conjecture: &Conjecture) -> Vec<Claim> {
        let reached = self.world.reachable(&conjecture.formula).into_iter();
        let groups = reached.filter_map(|id| self.open.group_of(self.names.of_function(id)?));
        let is_read = |group: &&Rc<OpenGroup>| {
            let mut names = conjecture.interpretations.iter().map(|it| it.name);
            names.any(|name| group.members.iter().any(|it| it.name == name))
        };
        let groups = groups.filter(is_read).unique_by(|it| Rc::as_ptr(it));
        groups.sorted_by_key(|it| it.since).flat_map(|it| it.constraints.clone()).collect()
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
        // A submission's axioms end with it, but for its own functions.
        let submitted = self.submission.as_ref().map(|it| it.times.clone());
        let is_submitted = |time: Time| submitted.as_ref().is_some_and(|it| it.contains(&time));
        let could_mention = |function: &Definition, since: Time| {
            (function.time..=time).contains(&since)
                && (is_submitted(function.time) || !is_submitted(since))
        };
        let assumptions = self.open.assumptions.iter();
        let assumptions = assumptions.filter(|(.., since)| {
            open.iter().flat_map(|(_, group)| &group.members).any(|it| could_mention(it, *since))
        });
        for (event, place, since) in &assumptions.cloned().collect::<Vec<_>>() {
            let mentioned = self.assumed_about(event, *place, *since);
            let is_mentioned = |member: &Rc<Definition>| {
                could_mention(member, *since)
                    && mentioned.as_ref().is_none_or(|it| it.holds(member))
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
        for (function, group) in open.iter().filter(|it| it.1.stand_in != StandIn::Quantifier) {
            let subject = || format!("what is assumed of {} is not known", function.name);
            let effect = Effect::Axiom(&group.members);
            let own_end =
                submitted.iter().filter(|it| it.contains(&function.time)).map(|it| *it.end());
            for end in own_end.filter(|it| *it < time).chain([time]) {
                self.timeline().doubt(subject, &effect, function.time, end).map_or(Ok(()), Err)?;
            }
        }
        Ok(open
            .iter()
            .map(|(function, group)| self.timeline().interpretation(function, group))
            .collect())
    }
}
