//! The value of a term by cases, where open functions are relations over a few objects.
//!
//! Variables always have plain values: a call or a `let` is taken apart by the values of its arguments.
//! So whatever does not lead to an open function is left to the evaluator.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::{Meter, Stop, deep};
use crate::eval::{GroundCall, Machine, Stuck, apply_primitive};
use crate::lisp::Object;
use crate::logic::{Bindings, FunctionId, Meaning, Term, TermKind, World};
use crate::relational::Formula;

const FUEL: u64 = 100_000;
const MAX_COMBINATIONS: usize = 4_096;
const MAX_DEPTH: usize = 400;

/// `None` always holds.
pub type Guard = Option<Formula>;

/// The guards exclude each other, and one of them holds.
pub type Cases = Rc<Vec<(Object, Guard)>>;

pub trait Relations {
    /// `None` if the function has no relation.
    fn call(&self, id: FunctionId, arguments: &[Object]) -> Option<Cases>;

    fn has(&self, id: FunctionId) -> bool;

    /// What a quantifier tries, where nothing bounds it.
    fn objects(&self) -> Vec<Object>;
}

pub struct CaseTranslator<'a, R> {
    world: Arc<World>,
    relations: &'a R,
    machine: Machine,
    leads: FxHashMap<FunctionId, bool>,
    known: FxHashMap<GroundCall, Cases>,
    depth: usize,
    /// False once a case was left out, or a quantifier tried only some objects.
    pub is_exact: bool,
}

fn only(value: Object) -> Cases {
    Rc::new(vec![(value, None)])
}

fn both(a: &Guard, b: &Guard) -> Guard {
    a.iter().chain(b).cloned().reduce(|a, b| a.and(&b))
}

/// Where the value is other than `nil`, or where it is `nil`.
pub fn when(cases: &Cases, truth: bool) -> Formula {
    let guards = cases.iter().filter(|it| it.0.is_nil() != truth);
    Formula::or_all(guards.map(|it| it.1.clone().unwrap_or(Formula::constant(true))))
}

fn merged(parts: impl IntoIterator<Item = (Guard, Cases)>) -> Cases {
    let mut by_value = IndexMap::<Object, Vec<Guard>>::new();
    for (outer, cases) in parts {
        for (value, inner) in cases.iter() {
            by_value.entry(value.clone()).or_default().push(both(&outer, inner));
        }
    }
    let is_alone = by_value.len() == 1;
    let case = |(value, guards): (Object, Vec<Guard>)| {
        let guards = guards.into_iter().collect::<Option<Vec<_>>>().filter(|_| !is_alone);
        (
            value,
            guards.map(|mut all| if all.len() == 1 { all.remove(0) } else { Formula::or_all(all) }),
        )
    };
    Rc::new(by_value.into_iter().map(case).collect())
}

impl<'a, R: Relations> CaseTranslator<'a, R> {
    pub fn new(world: &Arc<World>, relations: &'a R, meter: &Meter) -> Self {
        let (machine, (leads, known)) =
            (Machine::new(world.clone(), meter.clone()), Default::default());
        CaseTranslator {
            world: world.clone(),
            relations,
            machine,
            leads,
            known,
            depth: 0,
            is_exact: true,
        }
    }

    /// Stops for memory if the cases are too many.
    pub fn cases(&mut self, term: &Term, scope: &mut Bindings<Object>) -> Result<Cases, Stop> {
        self.machine.meter().spend(1)?;
        deep(|| match term.kind() {
            TermKind::Var(name) => {
                Ok(only(scope.get(*name).expect("a term has no stray variable").clone()))
            }
            TermKind::Quote(value) => Ok(only(value.clone())),
            TermKind::If([test, then, otherwise]) => {
                let test = self.cases(test, scope)?;
                let is_live = |truth: &bool| test.iter().any(|it| it.0.is_nil() != *truth);
                let live = [true, false].into_iter().filter(is_live).collect_vec();
                let arm = |truth: &bool| {
                    let guard = (live.len() > 1).then(|| when(&test, *truth));
                    Ok((guard, self.cases(if *truth { then } else { otherwise }, scope)?))
                };
                live.iter().map(arm).process_results(|arms| merged(arms))
            }
            TermKind::Or([first, second]) => self.split([first], scope, |this, values, scope| {
                if values[0].is_nil() {
                    this.cases(second, scope)
                } else {
                    Ok(only(values[0].clone()))
                }
            }),
            TermKind::Let(pairs, body) => {
                self.split(pairs.iter().map(|it| &it.1), scope, |this, values, scope| {
                    let outer = scope.enter(pairs.iter().map(|it| it.0).zip(values));
                    let cases = this.cases(body, scope);
                    scope.leave(outer);
                    cases
                })
            }
            TermKind::Primitive(primitive, terms) => self.split(terms, scope, |this, values, _| {
                let value = apply_primitive(*primitive, &values, &this.world.packages);
                this.computed(value)
            }),
            TermKind::Call(id, terms) => {
                self.split(terms, scope, |this, values, _| this.call((*id, values)))
            }
        })
    }

    /// `then` on each combination of the values of `terms`.
    fn split<'t>(
        &mut self,
        terms: impl IntoIterator<Item = &'t Term>,
        scope: &mut Bindings<Object>,
        mut then: impl FnMut(&mut Self, Vec<Object>, &mut Bindings<Object>) -> Result<Cases, Stop>,
    ) -> Result<Cases, Stop> {
        let each: Vec<Cases> = terms.into_iter().map(|it| self.cases(it, scope)).try_collect()?;
        let count = each.iter().map(|it| it.len()).fold(1, usize::saturating_mul);
        if count > MAX_COMBINATIONS {
            return Err(Stop::Memory);
        }
        if count == 1 {
            return then(self, each.iter().map(|it| it[0].0.clone()).collect(), scope);
        }
        self.machine.meter().spend(count as u64)?;
        let parts = each.iter().map(|it| it.iter()).multi_cartesian_product().map(|row| {
            let guard = row.iter().fold(None, |guard, it| both(&guard, &it.1));
            Ok((guard, then(self, row.iter().map(|it| it.0.clone()).collect(), scope)?))
        });
        parts.process_results(|parts| merged(parts))
    }

    fn computed(&mut self, value: Result<Object, Stuck>) -> Result<Cases, Stop> {
        if let Err(Stuck::Stopped(stop)) = value {
            return Err(stop);
        }
        self.is_exact &= value.is_ok();
        Ok(value.map_or_else(|_| Rc::default(), only))
    }

    fn call(&mut self, call: GroundCall) -> Result<Cases, Stop> {
        if let Some(known) = self.known.get(&call) {
            return Ok(known.clone());
        }
        let (world, id) = (self.world.clone(), call.0);
        let leads = *(self.leads.entry(id)).or_insert_with(|| {
            world.reachable_from(id).into_iter().any(|it| self.relations.has(it))
        });
        let function = world.function(id);
        let given = function.formals.iter().copied().zip(call.1.iter().cloned());
        self.depth += 1;
        let cases = match function.meaning.get() {
            _ if let Some(cases) = self.relations.call(id, &call.1) => cases,
            _ if self.depth > MAX_DEPTH => return Err(Stop::Memory),
            Some(Meaning::Defined(body)) if leads => self.cases(body, &mut given.collect())?,
            Some(Meaning::Sought(bound, condition)) if leads => {
                self.is_exact = false;
                let tuples =
                    bound.iter().map(|_| self.relations.objects()).multi_cartesian_product();
                let mut found = only(Object::NIL);
                for values in tuples {
                    let tried = bound.iter().copied().zip(values.iter().cloned());
                    let test = self.cases(condition, &mut given.clone().chain(tried).collect())?;
                    let arms = [(true, only(Object::list(values))), (false, found)];
                    found = merged(arms.map(|(truth, it)| (Some(when(&test, truth)), it)));
                    self.machine.meter().spend(found.len() as u64)?;
                }
                found
            }
            _ => {
                let value = self.machine.call(id, &call.1, FUEL);
                self.computed(value)?
            }
        };
        self.depth -= 1;
        self.known.insert(call, cases.clone());
        Ok(cases)
    }
}
