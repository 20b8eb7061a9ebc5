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
use super::model::Layers;
use super::names::Time;
use super::theory::Quantifier;
use super::translate::Context;
use super::unread::Effect;
use super::{Claim, Loader, Result, quantifier, syntax};
use crate::lisp::{Object, Symbol};
use crate::logic::{Conjecture, FunctionId, Interpretation, Primitive, Reading, Term};
use crate::source::{Diagnostic, Place};

/// What is run in an open function's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandIn {
    LocalWitness,
    /// Nothing constrains a stub, so any definition will do.
    Arbitrary,
    /// The first value that the choice may have.
    Search,
    /// Its truth is the same for every choice, and only its value may not be.
    Quantifier,
    /// An export has no witness for it, so it has values only by a reading that a search finds.
    Lacking,
}

/// The functions that one event introduces.
pub struct OpenGroup {
    pub stand_in: StandIn,
    pub event: Object,
    pub place: Place,
    /// Before this, inside its `encapsulate`, a witness is an ordinary function.
    pub since: Time,
    /// How many groups came before it. Those of an export share their time.
    pub rank: usize,
    pub members: Vec<Rc<Definition>>,
    /// What the `encapsulate` claims of its witnesses.
    pub claims: Vec<Claim>,
    /// `None` unless all are known.
    pub constraints: Option<Constraints>,
    pub quantifier: Option<Quantifier>,
    /// Of a choice: its variables, and the condition on them.
    pub choice: Option<(Vec<Symbol>, Object)>,
}

/// What outlasts an `encapsulate`.
#[derive(Default)]
pub struct Constraints {
    pub claims: Vec<Claim>,
    pub functions: Vec<Rc<Definition>>,
}

type DefinitionKey = *const Definition;

/// One `defattach`. Its constraints were proved of all its functions together.
#[derive(Clone)]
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

#[derive(Clone, Default)]
pub struct OpenFunctions {
    groups: FxHashMap<DefinitionKey, Rc<OpenGroup>>,
    added: usize,
    attachings: Vec<Attaching>,
    pub layers: Layers,
    /// Whether ACL2 has been told to prove nothing, which makes each theorem an axiom.
    pub skips_proofs: bool,
    /// `defaxiom` and `skip-proofs` events, each with the time just after it.
    assumptions: Vec<(Object, Place, Time)>,
}

impl OpenFunctions {
    pub fn add(&mut self, group: OpenGroup) {
        let group = Rc::new(group);
        self.added += 1;
        self.groups.extend(group.members.iter().map(|member| (Rc::as_ptr(member), group.clone())));
    }

    pub fn group_of(&self, definition: &Rc<Definition>) -> Option<&Rc<OpenGroup>> {
        self.groups.get(&Rc::as_ptr(definition))
    }

    /// A quantifier and its witness are groups of one event.
    fn kin<'a>(&'a self, group: &'a OpenGroup) -> impl Iterator<Item = &'a Rc<Definition>> {
        let has_kin = group.quantifier.is_some() || group.choice.is_some();
        let all = has_kin.then(|| self.groups.values()).into_iter().flatten();
        all.filter(|it| it.event == group.event).flat_map(|it| &it.members)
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

    fn interpretation(
        &self,
        OpenFunction { id, definition: function, group }: &OpenFunction,
    ) -> Interpretation {
        let (attachment, found) = (self.attachment(function), self.open.layers.reading(function));
        let stand_in = attachment.filter(|_| found.is_none()).unwrap_or(function);
        let definition = stand_in.defun().and_then(|defun| {
            let call = Object::form(function.name, defun.formals.iter().copied().map(Object::from));
            match (found, group.stand_in) {
                (Some(Reading::Everywhere(body)), _) => Some((call, body.clone())),
                (Some(Reading::At(_)), _)
                | (_, StandIn::Search | StandIn::Quantifier | StandIn::Lacking) => None,
                _ => Some((call, defun.body.form.clone())),
            }
        });
        let source = match group.stand_in {
            _ if found.is_some() => "a definition found by search",
            _ if attachment.is_some() => Interpretation::BY_ATTACHMENT,
            StandIn::LocalWitness => "its local witness",
            StandIn::Arbitrary => "an arbitrary definition",
            StandIn::Search | StandIn::Quantifier => "a witness found by search",
            StandIn::Lacking => Interpretation::BY_NOTHING,
        };
        let (name, place, found) = (function.name, stand_in.place, found.cloned());
        Interpretation { function: *id, name, source, place, definition, found }
    }
}

pub struct OpenFunction {
    id: FunctionId,
    definition: Rc<Definition>,
    group: Rc<OpenGroup>,
}

impl Loader {
    /// The group of the function that has just been defined, with nothing known of it.
    pub(super) fn new_group(
        &self,
        stand_in: StandIn,
        event: &Object,
        name: Symbol,
        place: Place,
    ) -> OpenGroup {
        OpenGroup {
            stand_in,
            event: event.clone(),
            place,
            since: self.names.now(),
            rank: self.open.added,
            members: self.names.current(name).cloned().into_iter().collect(),
            claims: Vec::new(),
            constraints: None,
            quantifier: None,
            choice: None,
        }
    }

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
            let reached = self.complete(&formula).ok()?;
            let valued = self.valued_quantifiers(&reached, [&formula].into_iter());
            for id in reached {
                let Some(definition) = self.names.of_function(id) else { continue };
                found.add(definition);
                if let Some(group) = self.open.group_of(definition) {
                    if group.quantifier.is_none() || valued.contains(&id) {
                        self.open.kin(group).for_each(|it| _ = found.add(it));
                    }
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
        groups.sorted_by_key(|it| it.rank).flat_map(|it| it.claims.clone()).collect()
    }

    /// How `formulas` read the `open` functions. A quantifier counts only if its value may be seen.
    pub(super) fn interpretations<'a>(
        &mut self,
        mut open: Vec<OpenFunction>,
        formulas: impl Iterator<Item = &'a Term>,
    ) -> Vec<Interpretation> {
        for group in open.iter().map(|it| it.group.clone()).unique_by(Rc::as_ptr).collect_vec() {
            let read = group.members.iter().filter(|it| self.open.layers.reading(it).is_some());
            for definition in read.cloned().collect_vec() {
                let id = self.function_id(&definition, definition.defun().expect("it is a defun"));
                open.push(OpenFunction { id, definition, group: group.clone() });
            }
        }
        let valued = self.valued_quantifiers(&open.iter().map(|it| it.id).collect_vec(), formulas);
        open.retain(|it| it.group.quantifier.is_none() || valued.contains(&it.id));
        let open = open.iter().unique_by(|it| Rc::as_ptr(&it.definition));
        open.map(|it| self.timeline().interpretation(it)).collect()
    }

    /// Those among `reached` whose value may depend on their witness, and may matter to `formulas`.
    pub(super) fn valued_quantifiers<'a>(
        &self,
        reached: &[FunctionId],
        formulas: impl Iterator<Item = &'a Term>,
    ) -> Vec<FunctionId> {
        let mut valued = reached.to_vec();
        valued.retain(|id| {
            self.quantifier(*id).is_some() && !self.world.is_boolean(&Term::call(*id, []))
        });
        if !valued.is_empty() {
            let observed = self.world.observed(formulas);
            valued.retain(|id| observed.contains(id));
        }
        valued
    }

    /// A strengthened choice is a particular one, which need not be the first that will do.
    fn require_plain_choices(&self, reached: &[FunctionId], formulas: &[Term]) -> Result<()> {
        let strengthened = |id: &FunctionId| {
            let group = self.open.group_of(self.names.of_function(*id)?)?;
            quantifier::option(&group.event, "STRENGTHEN").map(|_| group)
        };
        let suspects =
            reached.iter().copied().filter(|id| strengthened(id).is_some()).collect_vec();
        let open = reached.iter().map(|id| self.world.function(*id)).filter(|it| it.is_open());
        let stand_ins = open.filter_map(|it| Some(it.body()?.to(Primitive::Car))).collect_vec();
        let valued = self.valued_quantifiers(&suspects, formulas.iter().chain(&stand_ins));
        valued.first().and_then(strengthened).map_or(Ok(()), |group| {
            let name = group.event.nth(1);
            let message = format!("the value of {name} depends on a witness with :STRENGTHEN");
            Err(Diagnostic::new(message, group.place))
        })
    }

    /// The open functions among those that `formula`, at `time`, reaches. If it `allows_axioms`, also
    /// the formulas of those about them, and the open functions that these reach in turn.
    pub(super) fn open_reached(
        &mut self,
        (formula, reached): (&Term, &[FunctionId]),
        time: Time,
        allows_axioms: bool,
    ) -> Result<(Vec<OpenFunction>, Vec<Term>)> {
        let (mut reached, mut axioms, mut taken) = (reached.to_vec(), Vec::new(), Vec::new());
        loop {
            let open = reached.iter().unique().filter_map(|id| {
                let definition = self.names.of_function(*id)?.clone();
                let group = self.open.group_of(&definition).filter(|it| it.since <= time)?.clone();
                Some(OpenFunction { id: *id, definition, group })
            });
            let open = open.collect_vec();
            let formulas = [std::slice::from_ref(formula), &axioms[..]].concat();
            let valued = self.valued_quantifiers(&reached, formulas.iter());
            let is_free =
                |it: &&OpenFunction| it.group.quantifier.is_none() || valued.contains(&it.id);
            let free = open.iter().filter(is_free).collect_vec();
            let Some((function, (event, place, since))) =
                self.assumption_about(&free, time, &taken)
            else {
                free.iter().try_for_each(|it| self.require_no_unread_axiom(it, time))?;
                self.require_plain_choices(&reached, &formulas)?;
                return Ok((open, axioms));
            };
            if !(allows_axioms && syntax::head(&event) == "DEFAXIOM") {
                let (name, at) = (function.definition.name, self.world.sources.locate(place));
                let message = format!(
                    "{name} is constrained, and the {} at {at} leaves no known model of it",
                    event.car()
                );
                return Err(Diagnostic::new(message, function.group.place)
                    .with_related(Some(place), "assumed here"));
            }
            let axiom = self.translate(event.nth(2), Context::open(since, place))?;
            reached.extend(self.complete(&axiom)?);
            axioms.push(axiom);
            taken.push(since);
        }
    }

    /// A submission's axioms end with it, but for its own functions.
    fn could_mention(&self, function: &Definition, since: Time, time: Time) -> bool {
        let is_submitted = |time| self.submission.iter().any(|it| it.times.contains(&time));
        (function.time..=time).contains(&since)
            && (is_submitted(function.time) || !is_submitted(since))
    }

    /// The first that may be about one of `open` or its kin, other than those of the times `taken`.
    fn assumption_about<'a>(
        &mut self,
        open: &[&'a OpenFunction],
        time: Time,
        taken: &[Time],
    ) -> Option<(&'a OpenFunction, (Object, Place, Time))> {
        let members = || open.iter().flat_map(|it| &it.group.members);
        let assumptions = self.open.assumptions.iter().filter(|(.., since)| {
            !taken.contains(since) && members().any(|it| self.could_mention(it, *since, time))
        });
        assumptions.cloned().collect_vec().into_iter().find_map(|(event, place, since)| {
            let mentioned = self.assumed_about(&event, place, since);
            let is_mentioned = |member: &Rc<Definition>| {
                self.could_mention(member, since, time)
                    && mentioned.as_ref().is_none_or(|it| it.holds(member))
            };
            let function = open.iter().find(|it| it.group.members.iter().any(is_mentioned))?;
            Some((*function, (event, place, since)))
        })
    }

    fn require_no_unread_axiom(&self, function: &OpenFunction, time: Time) -> Result<()> {
        let Definition { name, time: start, .. } = *function.definition;
        let subject = || format!("what is assumed of {name} is not known");
        let effect = Effect::Axiom(&function.group.members);
        let submitted = self.submission.iter().map(|it| &it.times);
        let own_end = submitted.filter(|it| it.contains(&start)).map(|it| *it.end());
        let mut ends = own_end.filter(|it| *it < time).chain([time]);
        ends.find_map(|end| self.timeline().doubt(subject, &effect, start, end)).map_or(Ok(()), Err)
    }
}
