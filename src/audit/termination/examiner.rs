//! Looks for a fault in the recursive calls of one function.

use std::sync::Arc;

use itertools::Itertools;

use super::run::Runner;
use super::site::{Site, sites};
use super::{Auditor, Cause, Fault, Step, inputs};
use crate::budget::Meter;
use crate::eval::Machine;
use crate::lisp::{Object, Package, Symbol};
use crate::load::{Clique, Measure, Member};
use crate::logic::{Primitive, Term, TermKind, World};

const FUEL: u64 = 1_000_000;

/// For one batch of runs in search of a loop.
const RUN_UNITS: u64 = 200_000;

/// A search gets one such part of what is left, so that later ones have their turn.
const PARTS: u32 = 2;

pub struct Examiner<'a, 'b> {
    auditor: &'a mut Auditor<'b>,
    package: &'a Package,
    world: Arc<World>,
    clique: &'a Clique,
    index: usize,
    own: &'a Member,
    sites: Vec<Site>,
}

/// A call, with a measure for its caller and one for its callee.
#[derive(Clone)]
struct Descent {
    site: usize,
    before: Term,
    after: Term,
}

/// Values of all the formals.
type Values = Vec<Object>;

impl<'a, 'b> Examiner<'a, 'b> {
    pub fn new(
        auditor: &'a mut Auditor<'b>,
        package: &'a Package,
        clique: &'a Clique,
        index: usize,
    ) -> Self {
        let (world, own) = (auditor.loader.world().clone(), &clique.members[index]);
        let sites = sites(clique, own, &world);
        Examiner { auditor, package, world, clique, index, own, sites }
    }

    /// Whether no fault was found, though there was budget to look. Nested recursion does not
    /// pass, since a search would run the world's definition and not the clique's.
    pub fn passes(mut self) -> bool {
        let terms =
            self.sites.iter().flat_map(|it| [it.conditions(), it.arguments.clone()].concat());
        let is_member = |id| self.clique.members.iter().any(|member| member.id == id);
        let is_nested = terms.collect_vec().iter().flat_map(Term::callees).any(is_member);
        !is_nested && self.fault().is_none() && self.auditor.meter.spend(0).is_ok()
    }

    pub fn fault(&mut self) -> Option<Fault> {
        if let Measure::Declared(measure) = &self.own.measure
            && let Some(fault) = self.outside_order(measure).or_else(|| self.no_decrease(measure))
        {
            return Some(fault);
        }
        if self.plainly_ends() {
            return None;
        }
        let pool = inputs::pool(self.clique);
        if let Some(fault) = self.first_loop(inputs::tuples(&pool, self.own.formals.len())) {
            return Some(fault);
        }
        // A loop passes through an input on which any given count does not decrease.
        let mut failures = Vec::new();
        for formal in self.formals_by_promise() {
            let Some((values, step)) = self.count_failure(formal) else { break };
            if let Some(fault) = self.first_loop(inputs::around(&values, &pool)) {
                return Some(fault);
            }
            failures.push((values, step));
        }
        if failures.len() < self.own.formals.len() && self.clique.members.len() == 1 {
            return None;
        }
        if let Some(fault) = self.repeated_call().and_then(|it| self.first_loop(vec![it])) {
            return Some(fault);
        }
        let is_guessed = |it: &Member| matches!(it.measure, Measure::Guessed);
        let must_fail = failures.len() == self.own.formals.len()
            && self.clique.members.iter().all(is_guessed)
            && !self.clique.orders.is_empty();
        let (values, step) = failures.into_iter().next().filter(|_| must_fail)?;
        Some(self.at(values, Cause::NoMeasure(step)))
    }

    /// Whether every call takes a part of one and the same formal.
    fn plainly_ends(&self) -> bool {
        let descends = |(at, formal): (usize, &Symbol)| {
            self.sites.iter().all(|site| {
                site.callee == self.index
                    && site.descends(&site.arguments[at], *formal, &self.world)
            })
        };
        self.own.formals.iter().enumerate().any(descends)
    }

    fn outside_order(&mut self, measure: &Term) -> Option<Fault> {
        let orders = &self.clique.orders;
        let recogniser = self.world.function(orders.first()?.domain).name;
        let is_inside = any(orders.iter().map(|it| Term::call(it.domain, [measure.clone()])));
        // ACL2 asks this of every input. ACL2s may ask it only where there is a call.
        let formula = match self.clique.is_acl2s {
            true => self.at_calls((0..self.sites.len()).map(|site| (site, is_inside.clone()))),
            false if self.is_plainly_natural(measure) => return None,
            false => is_inside,
        };
        let values = self.refute(formula, 2 * PARTS)?;
        let (value, measure) = (self.value(measure, &values)?, self.world.form_of(measure));
        Some(self.at(values, Cause::NotOrdinal { measure, value, recogniser }))
    }

    fn is_plainly_natural(&self, measure: &Term) -> bool {
        let TermKind::Call(id, _) = measure.kind() else { return false };
        let function = self.world.function(*id);
        function.built_in && matches!(function.name.acl2_name(), "ACL2-COUNT" | "LEN" | "NFIX")
    }

    fn no_decrease(&mut self, measure: &Term) -> Option<Fault> {
        let descent = |(site, it): (usize, &Site)| match &self.clique.members[it.callee].measure {
            Measure::Declared(after) => {
                Some(Descent { site, before: measure.clone(), after: after.clone() })
            }
            _ => None,
        };
        let descents = self.sites.iter().enumerate().filter_map(descent).collect_vec();
        let (values, step) = self.failure(&descents)?;
        Some(self.at(values, Cause::Measure(step)))
    }

    /// First those that ACL2 favours: tested on the way to every call, and changed by it.
    fn formals_by_promise(&self) -> Vec<Symbol> {
        let doubts = |formal: &Symbol| {
            let is_kept = |site: &Site| site.arguments.contains(&Term::var(*formal));
            (self.sites.iter().any(|it| !it.tests(*formal)), self.sites.iter().any(is_kept))
        };
        self.own.formals.iter().copied().sorted_by_key(doubts).collect()
    }

    /// Shows that the count of `formal` is no measure, whichever formal each callee counts.
    fn count_failure(&mut self, formal: Symbol) -> Option<(Values, Step)> {
        let clique = self.clique;
        let count = |formal| Term::call(clique.count, [Term::var(formal)]);
        for callee in self.sites.iter().map(|site| site.callee).unique().collect_vec() {
            let calls = self.sites.iter().positions(|site| site.callee == callee).collect_vec();
            let mut counted = clique.members[callee].formals.clone();
            counted.retain(|it| callee != self.index || *it == formal);
            counted.sort_by_key(|it| *it != formal);
            let failures = counted.into_iter().map(|counted| {
                let descent =
                    |&site| Descent { site, before: count(formal), after: count(counted) };
                self.failure(&calls.iter().map(descent).collect_vec())
            });
            if let Some(failures) = failures.collect::<Option<Vec<_>>>() {
                return failures.into_iter().next();
            }
        }
        None
    }

    /// Inputs on which one of `descents` is made and does not go down.
    fn failure(&mut self, descents: &[Descent]) -> Option<(Values, Step)> {
        if descents.is_empty() || self.clique.orders.is_empty() {
            return None;
        }
        let goals = descents.iter().map(|it| (it.site, self.goes_down(it))).collect_vec();
        let values = self.refute(self.at_calls(goals.iter().cloned()), PARTS)?;
        let fails = |goal: &(usize, Term)| {
            self.value(&self.at_calls([goal.clone()]), &values).is_some_and(|it| it.is_nil())
        };
        let Descent { site, before, after } = &descents[goals.iter().position(fails)?];
        let site = &self.sites[*site];
        let callee = &self.clique.members[site.callee];
        let argument = |(formal, term): (&Symbol, _)| Some((*formal, self.value(term, &values)?));
        let step = Step {
            call: site.form.clone(),
            arguments: callee.formals.iter().zip(&site.arguments).filter_map(argument).collect(),
            measure: self.world.form_of(before),
            callee_measure: self.world.form_of(after),
            before: self.value(before, &values)?,
            after: self.value(&site.on_arguments(callee, after), &values)?,
        };
        Some((values, step))
    }

    fn goes_down(&self, descent: &Descent) -> Term {
        let site = &self.sites[descent.site];
        let after = site.on_arguments(&self.clique.members[site.callee], &descent.after);
        let sides = [after, descent.before.clone()];
        any(self.clique.orders.iter().map(|order| Term::call(order.less, sides.clone())))
    }

    /// Inputs with which the function calls itself again, unchanged.
    fn repeated_call(&mut self) -> Option<Values> {
        let is_same = |(formal, argument): (&Symbol, &Term)| {
            Term::primitive(Primitive::Equal, [argument.clone(), Term::var(*formal)])
        };
        let differs = |site: &Site| {
            Term::negation(Term::and(self.own.formals.iter().zip(&site.arguments).map(is_same)))
        };
        let own_calls = self.sites.iter().enumerate().filter(|(_, it)| it.callee == self.index);
        let goals = own_calls.map(|(at, site)| (at, differs(site))).collect_vec();
        if goals.is_empty() { None } else { self.refute(self.at_calls(goals), PARTS) }
    }

    fn first_loop(&mut self, candidates: impl IntoIterator<Item = Values>) -> Option<Fault> {
        let meter = self.auditor.meter.portion(RUN_UNITS);
        let mut runner = Runner::new(self.clique, &self.world, &meter);
        let mut candidates = candidates.into_iter().take_while(|_| meter.spend(1).is_ok());
        candidates.find_map(|values| {
            let found = runner.find_loop(self.index, &values)?;
            Some(self.at(values, Cause::Loop(found)))
        })
    }

    /// That each goal holds where its call is made. The tests that all share become hypotheses,
    /// which shape the search.
    fn at_calls(&self, goals: impl IntoIterator<Item = (usize, Term)>) -> Term {
        let paths = goals.into_iter().map(|(site, goal)| (self.sites[site].conditions(), goal));
        let paths = paths.collect_vec();
        let mut shared = paths.first().map(|(tests, _)| tests.clone()).unwrap_or_default();
        for (tests, _) in &paths {
            shared.truncate(shared.iter().zip(tests).take_while(|(a, b)| a == b).count());
        }
        let rest = |(mut tests, goal): (Vec<Term>, Term)| match tests.split_off(shared.len()) {
            tests if tests.is_empty() => goal,
            tests => Term::implies(Term::and(tests), goal),
        };
        let conclusion = Term::and(paths.into_iter().map(rest));
        shared.insert(0, self.own.domain.clone());
        Term::implies(Term::and(shared), conclusion)
    }

    /// A formal that the formula does not mention may be anything, and is `nil`.
    fn refute(&mut self, formula: Term, parts: u32) -> Option<Values> {
        let found = self.auditor.refute_on_part(self.package, formula, parts)?;
        let value = |formal: &Symbol| {
            found.iter().find(|(name, _)| name == formal).map_or(Object::NIL, |(_, it)| it.clone())
        };
        Some(self.own.formals.iter().map(value).collect())
    }

    /// Fuel bounds this, so a fault that was found is reported even if the budget is spent.
    fn value(&self, term: &Term, values: &[Object]) -> Option<Object> {
        let mut machine = Machine::new(self.world.clone(), Meter::unlimited());
        machine.evaluate(term, &self.own.formals, values, FUEL).ok()
    }

    fn at(&self, values: Values, cause: Cause) -> Fault {
        Fault { inputs: self.own.formals.iter().copied().zip(values).collect(), cause, fix: None }
    }
}

fn any(terms: impl Iterator<Item = Term>) -> Term {
    terms.reduce(|a, b| Term::new(TermKind::Or([a, b]))).unwrap_or_else(|| Term::quote(false))
}
