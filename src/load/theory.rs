//! What is assumed of the open functions that a conjecture reaches.

use std::rc::Rc;

use itertools::Itertools;

use super::definition::Definition;
use super::dialects::acl2s::Host;
use super::names::Time;
use super::open::{OpenGroup, StandIn};
use super::template::{self, PRIVATE, form};
use super::translate::Context;
use super::{Claim, Loader, Result};
use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Conjecture, FunctionId, Primitive, Term, TermKind, World};
use crate::source::Place;

#[derive(Clone, Default)]
pub struct Theory {
    /// In the order of the file.
    pub groups: Vec<Group>,
    /// No stand-in is known to meet these.
    pub axioms: Vec<Term>,
    /// Whether the conjecture rests on a reading that no group can vary.
    pub has_fixed_reading: bool,
}

/// Open functions that one event introduces.
#[derive(Clone)]
pub struct Group {
    pub members: Vec<FunctionId>,
    /// All that it assumes of them. `None` if only their stand-ins may be used.
    pub constraints: Option<Vec<Term>>,
    /// Whether only the stand-ins of other groups lead to it.
    pub is_hidden: bool,
    pub stand_in: StandIn,
    pub event: Object,
    /// The names of the theorems that state the constraints.
    pub theorems: Vec<Symbol>,
}

/// What ACL2 knows a `defun-sk` by.
pub struct Quantifier {
    pub bound: Vec<Symbol>,
    pub witness: Symbol,
    /// The rule that opens it.
    pub definition: Symbol,
    /// The theorem that takes an instance to or from it.
    pub theorem: Symbol,
}

impl Theory {
    pub fn formulas(&self) -> impl Iterator<Item = &Term> {
        let visible = self.groups.iter().filter(|it| !it.is_hidden);
        visible.flat_map(|it| it.constraints.iter().flatten()).chain(&self.axioms)
    }
}

/// Whether each call of `id` in `term` is on a smaller `formal`, by tests of that alone.
fn descends(
    term: &Term,
    (id, at): (FunctionId, usize),
    known: &mut Vec<Term>,
    world: &World,
) -> bool {
    let formal = Term::var(world.function(id).formals[at]);
    let smaller = |test: &Term| match test.kind() {
        TermKind::Primitive(Primitive::Consp, subject) if subject[0] == formal => {
            Some((true, vec![formal.to(Primitive::Car), formal.to(Primitive::Cdr)]))
        }
        TermKind::Call(test, subject)
            if world.function(*test).name == sym!("ZP") && subject[0] == formal =>
        {
            let step = Term::quote(Object::Int(-1));
            let orders = [[step.clone(), formal.clone()], [formal.clone(), step]];
            Some((false, orders.map(|it| Term::primitive(Primitive::Add, it)).into()))
        }
        _ => None,
    };
    let within = |term, known: &mut Vec<Term>| deep(|| descends(term, (id, at), known, world));
    match term.kind() {
        TermKind::If([test, then, otherwise]) => {
            let found = match test.kind() {
                TermKind::If([inner, no, yes]) if no.is_nil() && yes.is_t() => {
                    smaller(inner).map(|(truth, parts)| (!truth, parts))
                }
                _ => smaller(test),
            };
            within(test, known)
                && [(then, true), (otherwise, false)].into_iter().all(|(arm, taken)| {
                    let gained =
                        found.iter().filter(|it| it.0 == taken).flat_map(|it| it.1.clone());
                    within(arm, &mut known.iter().cloned().chain(gained).collect())
                })
        }
        TermKind::Let(pairs, _) if pairs.iter().any(|it| Term::var(it.0) == formal) => {
            !term.callees().contains(&id)
        }
        TermKind::Call(callee, arguments) if *callee == id && !known.contains(&arguments[at]) => {
            false
        }
        _ => term.children().all(|it| within(it, known)),
    }
}

impl Loader {
    /// The conjecture as the stand-ins read it, though they may break an axiom, and what any reading
    /// has to meet.
    pub fn theory(&mut self, claim: &Claim) -> Result<(Conjecture, Theory)> {
        let (conjecture, axioms) = self.conjecture_and_axioms(claim, true)?;
        if conjecture.interpretations.is_empty() {
            return Ok((conjecture, Theory::default()));
        }
        let mut theory = Theory { axioms, ..Theory::default() };
        let mut formulas = [std::slice::from_ref(&conjecture.formula), &theory.axioms[..]].concat();
        let mut groups: Vec<(Rc<OpenGroup>, Group)> = Vec::new();
        let world = self.world.clone();
        let is_known = |groups: &[(Rc<OpenGroup>, Group)], group: &Rc<OpenGroup>| {
            group.since > claim.time || groups.iter().any(|it| Rc::ptr_eq(&it.0, group))
        };
        for is_hidden in [false, true] {
            loop {
                let reached = match is_hidden {
                    false => world.reachable_outside_open(formulas.iter()),
                    true => formulas.iter().flat_map(|it| world.reachable(it)).collect(),
                };
                let mut open = reached.into_iter().filter(|id| world.function(*id).is_open());
                let Some(group) = open.find_map(|id| {
                    self.group_of_function(id).filter(|it| !is_known(&groups, it)).cloned()
                }) else {
                    break;
                };
                let read = self.group(&group, is_hidden)?;
                formulas.extend(read.constraints.iter().flatten().cloned());
                groups.push((group, read));
            }
        }
        // The value of a quantifier is that of its body at the first choice, so no other will do.
        let reached = formulas.iter().flat_map(|it| world.reachable(it)).unique().collect_vec();
        let valued = self.valued_quantifiers(&reached, formulas.iter());
        for quantifier in valued.iter().filter_map(|id| self.group_of_function(*id)) {
            let witnesses = groups.iter_mut().filter(|it| it.0.event == quantifier.event);
            witnesses.for_each(|it| it.1.constraints = None);
        }
        theory.groups = groups.into_iter().sorted_by_key(|it| it.0.rank).map(|it| it.1).collect();
        // An open function may have been copied, to apply a function.
        let is_stray = |id: &FunctionId| {
            self.group_of_function(*id).is_some_and(|it| it.since <= claim.time)
                && !theory.groups.iter().any(|it| it.members.contains(id))
        };
        let mut open = world.reachable_outside_open(formulas.iter());
        open.retain(|id| world.function(*id).is_open());
        theory.has_fixed_reading = open.iter().any(is_stray) || !valued.is_empty();
        // An axiom about a function that only a constraint mentions would be missed.
        if !self
            .open_reached((&Term::and(formulas), &reached), claim.time, true)
            .is_ok_and(|it| it.1.len() == theory.axioms.len())
        {
            theory.groups.iter_mut().for_each(|it| it.constraints = None);
        }
        Ok((conjecture, theory))
    }

    fn group_of_function(&self, id: FunctionId) -> Option<&Rc<OpenGroup>> {
        self.open.group_of(self.names.of_function(id)?)
    }

    fn completed_id(&mut self, function: &Rc<Definition>) -> Result<FunctionId> {
        let id = self.function_id(function, function.defun().expect("it is a defun"));
        self.complete(&Term::call(id, [])).map(|_| id)
    }

    fn group(&mut self, group: &OpenGroup, is_hidden: bool) -> Result<Group> {
        let members = group.members.iter();
        let members = members.map(|it| self.function_id(it, it.defun().expect("it is a defun")));
        let members = members.collect_vec();
        let stated = group.constraints.as_ref().filter(|_| !is_hidden);
        let constraints = stated.and_then(|stated| {
            group.members.iter().try_for_each(|it| self.completed_id(it).map(drop)).ok()?;
            let are_free = stated.functions.iter().all(|it| self.constrains_nothing(it, &members));
            let translate = |claim: &Claim| {
                let term =
                    self.translate(&claim.form, Context::open(claim.time, claim.place)).ok()?;
                self.complete(&term).ok().map(|_| term)
            };
            stated.claims.iter().map(translate).collect::<Option<_>>().filter(|_| are_free)
        });
        let claims = group.constraints.iter().flat_map(|it| &it.claims);
        let theorems = claims.filter_map(|it| it.name).collect();
        let (stand_in, event) = (group.stand_in, group.event.clone());
        Ok(Group { members, constraints, is_hidden, stand_in, event, theorems })
    }

    /// A recursion inside an `encapsulate` may end only for the witnesses, and its equation is then a
    /// constraint.
    fn constrains_nothing(&mut self, function: &Rc<Definition>, members: &[FunctionId]) -> bool {
        let Ok(id) = self.completed_id(function) else { return false };
        let (world, own) = (&self.world, self.world.function(id));
        let reached = world.reachable_from(id);
        let is_alone = reached.iter().all(|it| *it == id || !world.recur_together(id, *it));
        let ends = |at| own.body().is_some_and(|it| descends(it, (id, at), &mut Vec::new(), world));
        world.recursion_of(id).is_none()
            || !reached.iter().any(|it| members.contains(it))
            || is_alone && (0..own.formals.len()).any(ends)
    }

    pub fn quantifier(&self, id: FunctionId) -> Option<&Quantifier> {
        self.group_of_function(id)?.quantifier.as_ref()
    }

    /// Whether ACL2 has a function of the user's by its name.
    pub fn is_named_in_acl2(&self, id: FunctionId) -> bool {
        let own = self.names.of_function(id).filter(|it| it.time != Time::PRELUDE);
        own.is_some_and(|it| it.name.package_name() != PRIVATE)
    }

    /// `name`, or one like it that no definition has.
    pub fn unused_name(&self, name: Symbol) -> Symbol {
        let longer = |it: &Symbol| Some(self.naming().affixed("", *it, "*"));
        let mut names = std::iter::successors(Some(name), longer);
        names.find(|it| self.names.history(*it).next().is_none()).unwrap_or(name)
    }

    /// The formula that this value of a choice, on these arguments, will do if any will.
    pub fn choice_holds(
        &self,
        id: FunctionId,
        (arguments, value): &(Vec<Object>, Object),
    ) -> Option<Object> {
        let (bound, condition) = self.group_of_function(id)?.choice.as_ref()?;
        let values = if bound.len() == 1 { Object::list([value.clone()]) } else { value.clone() };
        let pair = |(name, it): (&Symbol, &Object)| Object::form(*name, [it.as_constant_form()]);
        let given = self.world.function(id).formals.iter().zip(arguments).map(pair).collect_vec();
        let chosen = bound.iter().zip(values.iter()).map(pair).collect_vec();
        Some(form!(
            "(let $given (implies $condition (let $chosen $condition)))",
            given,
            chosen,
            condition
        ))
    }

    /// The terms of `(list term...)`, which calls only built-in functions.
    pub fn built_in_terms(&mut self, text: &str, place: Place) -> Vec<Term> {
        let forms = template::fill(&template::read(text), &[]);
        let term = |form: &Object| {
            let term = self.translate(form, Context::open(Time::PRELUDE, place)).ok()?;
            self.complete(&term).ok().map(|_| term)
        };
        forms.cdr().iter().filter_map(term).collect()
    }

    /// The event that defines the function, without what only a proof or a guard needs.
    pub fn defining_event(&self, id: FunctionId) -> Option<Object> {
        if let Some(group) = self.group_of_function(id) {
            return Some(group.event.clone());
        }
        let definition = self.names.of_function(id)?;
        let (name, defun) = (definition.name, definition.defun()?);
        let measure = defun.body.xarg("MEASURE").map(|it| form!("((xargs :measure $it))", it));
        let (formals, body) = (&defun.formals, &defun.body.form);
        Some(form!(
            "(defun-nx $name $formals (declare (ignorable @formals) @measure) $body)",
            name,
            formals,
            measure,
            body
        ))
    }
}
