//! Weighs each subterm: which runs pass through it, and whether another value there would do.

use indexmap::IndexSet;
use itertools::Itertools;

use super::evidence::Evidence;
use super::runner::{Focus, RunState, TracedCall, Watcher};
use super::subject::{Inspected, Position, Subterm};
use crate::lisp::{Object, Symbol};
use crate::source::Place;

/// A run's visits to one site that are looked at: half of them its first, and half its last.
const MAX_VISITS: usize = 6;
const MAX_ALTERNATIVES: usize = 48;

/// The failing cases for which a better value is sought.
const ANGELIC_CASES: usize = 3;

/// A site that every failing run of the statement passes through.
pub struct Lead {
    pub subject: usize,
    pub place: Place,
    /// Ochiai's measure of how far passing through it goes with failing.
    pub association: f64,
    /// The share of the failing runs that another value there would save, and no passing one spoil.
    pub angelic: f64,
    /// For its best mutant, the share of failing runs that it saves, less that of passing ones that it spoils.
    pub mutant: f64,
}

/// One evaluation of a site.
#[derive(Clone)]
pub struct Visit {
    pub scope: Vec<(Symbol, Object)>,
    pub path: Vec<TracedCall>,
    pub value: Object,
}

impl Lead {
    pub fn suspicion(&self, subjects: &[Inspected]) -> f64 {
        self.association + 0.3 * self.angelic + 0.5 * self.mutant
            - 0.25 * subjects[self.subject].trust
    }
}

impl Visit {
    fn arguments(&self) -> &[Object] {
        self.path.last().map_or(&[], |call| &call.arguments)
    }
}

/// The likeliest first.
pub fn leads(subjects: &[Inspected], evidence: &Evidence) -> Vec<Lead> {
    let failures = evidence.failures().collect_vec();
    let sites = subjects
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.sites.keys().map(move |place| (at, *place)));
    let mut leads = Vec::new();
    for (subject, place) in sites {
        if failures.iter().all(|it| evidence.cases[*it].covered.contains(&place)) {
            // A statement that cannot reach the function says nothing about it.
            let bears =
                |requirement: usize| evidence.requirements[requirement].reaches >> subject & 1 == 1;
            let share = |holds: bool, is_own: bool| {
                let cases = evidence.cases.iter();
                let cases = cases.filter(|it| {
                    it.holds == holds && (it.requirement == 0) == is_own && bears(it.requirement)
                });
                let (all, covering) = cases.fold((0.0, 0.0), |(all, covering), it| {
                    (all + 1.0, covering + f64::from(u8::from(it.covered.contains(&place))))
                });
                (covering + 0.5) / (all + 1.0)
            };
            let failing = 0.75 + 0.25 * share(false, false);
            let passing = 0.8 * share(true, true) + 0.2 * share(true, false);
            let association = failing / (failing + 2.0 * passing).sqrt();
            leads.push(Lead { subject, place, association, angelic: 0.0, mutant: 0.0 });
        }
    }
    rank(&mut leads, subjects);
    leads
}

pub fn rank(leads: &mut [Lead], subjects: &[Inspected]) {
    leads.sort_by(|a, b| b.suspicion(subjects).total_cmp(&a.suspicion(subjects)));
}

impl Evidence {
    /// Those of different calls, in the order in which they end.
    pub fn visits(&mut self, case: usize, subjects: &[Inspected], lead: &Lead) -> Vec<Visit> {
        let mut visits: Vec<Visit> = Vec::new();
        let mut copied = 0;
        let watcher: Watcher = &mut |place, value, state: &RunState| {
            let is_known = |it: &Visit| state.arguments().eq(it.arguments());
            if place == lead.place && copied < 10_000 && !visits.iter().any(is_known) {
                if visits.len() == MAX_VISITS {
                    visits.remove(MAX_VISITS / 2);
                }
                let visit = Visit {
                    scope: state.scope().to_vec(),
                    path: state.path(),
                    value: value.clone(),
                };
                copied += visit.path.len();
                visits.push(visit);
            }
            value
        };
        self.passes(case, Focus::One(lead.subject, &subjects[lead.subject].body), Some(watcher));
        _ = self.runner.meter.spend(copied as u64);
        visits
    }

    /// Whether the case passes if the site gives `value` whenever its function has the visit's arguments.
    pub fn passes_with(
        &mut self,
        case: usize,
        subjects: &[Inspected],
        lead: &Lead,
        visit: &Visit,
        value: &Object,
    ) -> bool {
        let watcher: Watcher = &mut |place, old, state: &RunState| {
            if place == lead.place && state.arguments().eq(visit.arguments()) {
                value.clone()
            } else {
                old
            }
        };
        self.passes(case, Focus::One(lead.subject, &subjects[lead.subject].body), Some(watcher))
    }

    /// A visit, and a value for it, with which the case passes and those that held still do.
    pub fn angelic_value(
        &mut self,
        case: usize,
        subjects: &[Inspected],
        lead: &Lead,
    ) -> Option<(Visit, Object)> {
        let site = &subjects[lead.subject].sites[&lead.place];
        let seen = self.values_seen(case);
        for visit in self.visits(case, subjects, lead) {
            for value in alternatives(site, &visit, &seen) {
                if self.passes_with(case, subjects, lead, &visit, &value) {
                    let mut others = self.successes_at(lead.place).take(24);
                    if others.all(|it| self.passes_with(it, subjects, lead, &visit, &value)) {
                        return Some((visit, value));
                    }
                }
            }
        }
        None
    }

    pub fn weigh_angelically(&mut self, subjects: &[Inspected], lead: &mut Lead) {
        let cases = self.failures().take(ANGELIC_CASES).collect_vec();
        let saved =
            cases.iter().take_while(|it| self.angelic_value(**it, subjects, lead).is_some());
        lead.angelic = saved.count() as f64 / cases.len() as f64;
    }

    /// The last ones first, since those are what the statement compares.
    fn values_seen(&mut self, case: usize) -> Vec<Object> {
        let mut seen = Vec::new();
        let watcher: Watcher = &mut |_, value, _: &RunState| {
            seen.push(value.clone());
            value
        };
        self.passes(case, Focus::All, Some(watcher));
        seen.into_iter().rev().take(400).unique().collect()
    }
}

/// What else the site might give: values near its own, and parts of those in the run.
fn alternatives(site: &Subterm, visit: &Visit, seen: &[Object]) -> Vec<Object> {
    let old = &visit.value;
    if site.position == Position::Test {
        return vec![old.is_nil().into()];
    }
    let mut values: IndexSet<Object> =
        [Object::NIL, Object::T, Object::Int(0), Object::Int(1)].into();
    if let Some(n) = old.as_integer() {
        values.extend([&n + 1, &n - 1, -&n, &n * 2].map(|it: num_bigint::BigInt| Object::from(it)));
    }
    let items = old.iter().cloned().collect_vec();
    values.extend([old.cdr().clone(), Object::list(items.iter().rev().cloned())]);
    let is_alike = |it: &&Object| it.is_number() == old.is_number();
    values.extend(seen.iter().filter(is_alike).take(12).cloned());
    let near = visit.scope.iter().flat_map(|it| [&it.1, it.1.car()]).chain([old.car()]);
    for value in near.unique().take(6) {
        values.extend([value.clone(), Object::cons(value.clone(), old.clone())]);
        values.insert(Object::dotted(items.iter().cloned(), Object::list([value.clone()])));
    }
    let parts =
        seen.iter().take(12).flat_map(|it| it.tails().skip(1).take(4).chain(it.iter().take(4)));
    values.extend(parts.filter(is_alike).cloned());
    // To arithmetic anything else is only another 0.
    let fits = |it: &Object| it != old && (it.is_number() || !old.is_number());
    values.into_iter().filter(fits).take(MAX_ALTERNATIVES).collect()
}
