//! Follows a marked term on values, as far as the first requirement that fails.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Fault;
use crate::audit::Inputs;
use crate::budget::{Meter, deep};
use crate::eval::{EntryPoint, Machine, apply_primitive, surcharge};
use crate::lisp::{Object, Symbol};
use crate::load::{Loader, Mark, MarkedTerm, Site, instantiate};
use crate::logic::{FunctionId, Term, TermKind};

/// For one call that is not entered.
const FUEL: u64 = 20_000_000;

/// Deeper calls are run, but not checked.
const MAX_DEPTH: usize = 1000;

/// A local variable whose form is larger keeps its name in a missing hypothesis.
const MAX_SPELT: usize = 16;

pub struct Walker<'a> {
    loader: &'a mut Loader,
    machine: Machine,
    meter: Meter,
    entries: FxHashMap<FunctionId, EntryPoint>,
    bodies: FxHashMap<FunctionId, Option<Rc<MarkedTerm>>>,
    /// How many more of the user's functions may be entered, one inside the other.
    depth: usize,
}

enum Halt {
    Breach(Box<Fault>),
    Spent,
}

/// `None` is a value that the evaluator cannot give. Nothing that depends on it is checked.
type Outcome = Result<Option<Object>, Halt>;

struct Variable<'t> {
    name: Symbol,
    value: Option<Object>,
    /// The term that it was bound to, and how many variables that term could see.
    origin: Option<(&'t Term, usize)>,
}

struct Frame<'t> {
    checked: &'t MarkedTerm,
    variables: Vec<Variable<'t>>,
}

impl<'a> Walker<'a> {
    pub fn new(loader: &'a mut Loader, meter: Meter, enters_calls: bool) -> Walker<'a> {
        let machine = Machine::new(loader.world().clone(), meter.clone());
        let (entries, bodies) = Default::default();
        let depth = if enters_calls { MAX_DEPTH } else { 0 };
        Walker { loader, machine, meter, entries, bodies, depth }
    }

    pub fn first_breach(&mut self, checked: &MarkedTerm, inputs: Inputs) -> Option<Fault> {
        match self.enter(checked, inputs.iter().map(|(_, value)| value)) {
            Err(Halt::Breach(fault)) => Some(Fault { inputs, ..*fault }),
            _ => None,
        }
    }

    fn enter<'v>(
        &mut self,
        checked: &MarkedTerm,
        values: impl Iterator<Item = &'v Object>,
    ) -> Outcome {
        let variable = |(&name, value): (_, &Object)| Variable {
            name,
            value: Some(value.clone()),
            origin: None,
        };
        let variables = checked.variables.iter().zip(values).map(variable).collect();
        self.walk(&checked.term, &mut Frame { checked, variables })
    }

    fn walk<'t>(&mut self, term: &'t Term, frame: &mut Frame<'t>) -> Outcome {
        self.meter.spend(1).map_err(|_| Halt::Spent)?;
        deep(|| match (frame.checked.marks.of(term), term.kind()) {
            (Some(Mark::Then(first, value)), _) => {
                self.walk(first, frame)?;
                self.walk(value, frame)
            }
            (Some(Mark::Require(site, arguments, conjuncts)), _) => {
                let depth = std::mem::take(&mut self.depth);
                let outcome = self.require(site, arguments, conjuncts, frame);
                self.depth = depth;
                outcome
            }
            (_, TermKind::Var(name)) => Ok(frame
                .variables
                .iter()
                .rfind(|it| it.name == *name)
                .and_then(|it| it.value.clone())),
            (_, TermKind::Quote(value)) => Ok(Some(value.clone())),
            (_, TermKind::If([test, then, otherwise])) => match self.walk(test, frame)? {
                Some(truth) => self.walk(if truth.is_nil() { otherwise } else { then }, frame),
                None => Ok(None),
            },
            (_, TermKind::Or([first, second])) => match self.walk(first, frame)? {
                Some(value) if value.is_nil() => self.walk(second, frame),
                value => Ok(value),
            },
            (_, TermKind::Let(bindings, body)) => {
                let outer = frame.variables.len();
                let bind = |(name, term): &'t (Symbol, Term)| {
                    let value = self.walk(term, frame)?;
                    Ok(Variable { name: *name, value, origin: Some((term, outer)) })
                };
                let bound: Vec<_> = bindings.iter().map(bind).try_collect()?;
                frame.variables.extend(bound);
                let value = self.walk(body, frame);
                frame.variables.truncate(outer);
                value
            }
            (_, TermKind::Primitive(primitive, terms)) => {
                let packages = &frame.checked.world.packages;
                let Some(values) = self.walk_all(terms, frame)? else { return Ok(None) };
                self.meter
                    .spend(surcharge::for_applying(*primitive, &values))
                    .map_err(|_| Halt::Spent)?;
                Ok(apply_primitive(*primitive, &values, packages).ok())
            }
            (_, TermKind::Call(function, terms)) => match self.walk_all(terms, frame)? {
                Some(values) => self.call(*function, &values),
                None => Ok(None),
            },
        })
    }

    fn walk_all<'t>(
        &mut self,
        terms: &'t [Term],
        frame: &mut Frame<'t>,
    ) -> Result<Option<Vec<Object>>, Halt> {
        let values: Vec<_> = terms.iter().map(|term| self.walk(term, frame)).try_collect()?;
        Ok(values.into_iter().collect())
    }

    fn require<'t>(
        &mut self,
        site: &Site,
        arguments: &'t [Term],
        conjuncts: &'t [Term],
        frame: &mut Frame<'t>,
    ) -> Outcome {
        for (conjunct, requires) in conjuncts.iter().zip(&site.conjuncts) {
            if self.walk(conjunct, frame)?.is_some_and(|truth| truth.is_nil()) {
                let Some(values) = self.walk_all(arguments, frame)? else { break };
                let actual = |name| {
                    let index = site.formals.iter().position(|formal| *formal == name)?;
                    Some(site.arguments[index].clone())
                };
                let missing = frame.spelt(&instantiate(requires, &actual));
                let (site, requires, inputs) = (site.clone(), requires.clone(), Vec::new());
                let fault = Fault { inputs, site, values, requires, missing, within: None };
                return Err(Halt::Breach(fault.into()));
            }
        }
        Ok(Some(Object::T))
    }

    fn call(&mut self, function: FunctionId, values: &[Object]) -> Outcome {
        let world = self.loader.world().clone();
        let callee = world.function(function);
        if self.depth > 0 && !callee.built_in {
            let translate = || self.loader.checked_body(function).map(Rc::new);
            if let Some(body) = self.bodies.entry(function).or_insert_with(translate).clone() {
                self.depth -= 1;
                let mut outcome = self.enter(&body, values.iter());
                self.depth += 1;
                if let Err(Halt::Breach(fault)) = &mut outcome {
                    fault.within.get_or_insert_with(|| (callee.name, values.to_vec()));
                }
                return outcome;
            }
        }
        let entry = *self.entries.entry(function).or_insert_with(|| {
            let formals = callee.formals.iter().copied().map(Term::var).collect_vec();
            self.machine.compile(&Term::call(function, formals), &callee.formals)
        });
        // The machine copies its arguments.
        let length: usize = values.iter().map(|it| it.iter().count()).sum();
        let copying = surcharge::for_copying(values).max(length as u64 / 8);
        self.meter.spend(copying).map_err(|_| Halt::Spent)?;
        Ok(self.machine.run(entry, values, FUEL).ok())
    }
}

impl Frame<'_> {
    /// `form` in terms of the inputs where that is short.
    fn spelt(&self, form: &Object) -> Object {
        let MarkedTerm { world, marks, .. } = self.checked;
        let mut forms: Vec<Option<Object>> = Vec::new();
        let replace = |form: &Object, forms: &[Option<Object>]| {
            instantiate(form, &|name| {
                let index = self.variables[..forms.len()].iter().rposition(|it| it.name == name)?;
                forms[index].clone()
            })
        };
        for variable in &self.variables {
            let form = variable.origin.map(|(term, visible)| {
                replace(&world.form_of(&marks.value(term)), &forms[..visible])
            });
            forms.push(form.filter(|form| form.conses() <= MAX_SPELT));
        }
        replace(form, &forms)
    }
}
