//! Tries mutants on the cases, and says how plausible a mend each survivor is.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::evidence::Evidence;
use super::locate::Lead;
use super::runner::{Focus, RunState, Watcher};
use super::subject::{Inspected, Position};
use crate::lisp::{Object, Symbol};
use crate::logic::{Term, TermKind, World};
use crate::source::Place;

/// Of each outcome, for a mutant that saves the counterexample and is no mend.
const GRADED_CASES: usize = 6;

/// What each further statement that a mutant mends takes off its cost, and how many of them count.
const MENDED_GAIN: (f64, usize) = (1.5, 2);

/// Likewise for each other statement that runs the site and still holds.
const KEPT_GAIN: (f64, usize) = (0.3, 3);

/// For leaving code that is never run, or a function that nothing calls.
const DEAD_CODE_COST: f64 = 1.5;

/// For changing the site's value in all the runs that passed.
const UPHEAVAL_COST: f64 = 0.6;

/// A mutant on which the statement's cases all pass, and no other that held fails.
#[derive(Clone)]
pub struct Survivor {
    pub subject: usize,
    pub place: Place,
    pub new: Object,
    /// If it adds a case, that one's test and value.
    pub case: Option<(Object, Object)>,
    pub term: Term,
    pub cost: f64,
    /// The requirements, other than the first, whose failing cases pass too.
    pub mended: Vec<usize>,
}

impl Evidence {
    /// Whether the mutant is a survivor. If not, `lead` learns how near it came.
    pub fn screen(&mut self, lead: &mut Lead, body: &Term) -> bool {
        let focus = Focus::One(lead.subject, body);
        if !self.passes(0, focus, None) {
            return false;
        }
        let groups = [self.failures().collect_vec(), self.successes_at(lead.place).collect_vec()];
        let mut share = |cases: &[usize], best: f64| {
            let chosen =
                cases.iter().step_by(cases.len().div_ceil(GRADED_CASES).max(1)).collect_vec();
            let mut share = 1.0;
            for case in &chosen {
                if share > best && !self.passes(**case, focus, None) {
                    share -= 1.0 / chosen.len() as f64;
                }
            }
            share
        };
        let saved = share(&groups[0], lead.mutant.min(0.99));
        if saved <= lead.mutant.min(0.99) {
            return false;
        }
        let grade = saved + share(&groups[1], lead.mutant.min(0.99) + 1.0 - saved) - 1.0;
        lead.mutant = lead.mutant.max(grade);
        grade >= 1.0 && self.survives(lead.subject, lead.place, body)
    }

    pub fn survives(&mut self, subject: usize, place: Place, body: &Term) -> bool {
        let mut cases = self.failures().chain(self.successes_at(place));
        cases.all(|case| self.passes(case, Focus::One(subject, body), None))
    }

    /// Adds to the survivor's cost what the cases and the code around it say. `None` if ACL2 would
    /// reject it for a variable that it leaves unused.
    pub fn appraise(
        &mut self,
        mut survivor: Survivor,
        subjects: &[Inspected],
        world: &World,
    ) -> Option<Survivor> {
        let subject = &subjects[survivor.subject];
        let body = subject.body_with(survivor.place, &survivor.term);
        let idle = [&subject.body, &body].map(|it| idle_variables(subject, it, world));
        idle[1].is_subset(&idle[0]).then_some(())?;
        let focus = Focus::One(survivor.subject, &body);
        let mut kept = 0;
        for requirement in 1..self.requirements.len() {
            let cases =
                self.cases.iter().positions(|it| it.requirement == requirement).collect_vec();
            let failing = cases.iter().copied().filter(|it| !self.cases[*it].holds).collect_vec();
            if failing.is_empty() {
                let is_run =
                    cases.iter().any(|it| self.cases[*it].covered.contains(&survivor.place));
                kept +=
                    usize::from(is_run && !self.requirements[requirement].statement.is_contract);
            } else if failing.into_iter().all(|it| self.passes(it, focus, None)) {
                survivor.mended.push(requirement);
            }
        }
        let gain = |(each, most): (f64, usize), count: usize| each * count.min(most) as f64;
        survivor.cost +=
            subject.trust - gain(MENDED_GAIN, survivor.mended.len()) - gain(KEPT_GAIN, kept);
        survivor.cost += UPHEAVAL_COST * self.upheaval(&survivor, subject, &body);
        if self.leaves_dead_code(&survivor, subject, &body) {
            survivor.cost += DEAD_CODE_COST;
        }
        let callees = |term: &Term| {
            let called = term.callees().map(|id| world.function(id));
            called.filter(|it| !it.built_in).map(|it| it.name).collect::<FxHashSet<_>>()
        };
        if !callees(&subject.body).is_subset(&callees(&body)) {
            survivor.cost += DEAD_CODE_COST;
        }
        Some(survivor)
    }

    /// The share of the passing runs through the site in which the mutant gives something else.
    fn upheaval(&mut self, survivor: &Survivor, subject: &Inspected, body: &Term) -> f64 {
        let is_test = subject.sites[&survivor.place].position == Position::Test;
        let new = survivor.term.clone().with_source(Object::cons_at(
            Object::NIL,
            Object::NIL,
            Some(survivor.place),
        ));
        let watched = if survivor.term.source().is_some() {
            &subject.body_with(survivor.place, &new)
        } else {
            body
        };
        let cases = self.successes_at(survivor.place).take(12).collect_vec();
        let mut last_value = |case: usize, body: &Term| {
            let mut last = None;
            let watcher: Watcher = &mut |place, value, _: &RunState| {
                if place == survivor.place {
                    last = Some(if is_test { value.is_nil().into() } else { value.clone() });
                }
                value
            };
            self.passes(case, Focus::One(survivor.subject, body), Some(watcher));
            last
        };
        let changed =
            cases.iter().filter(|it| last_value(**it, &subject.body) != last_value(**it, watched));
        changed.count() as f64 / (cases.len() + 1) as f64
    }

    /// Whether some site that was run no longer is, although the mutant keeps it.
    fn leaves_dead_code(&mut self, survivor: &Survivor, subject: &Inspected, body: &Term) -> bool {
        let places = body.subterms().filter_map(|it| it.source()?.place());
        let was_run = |place: &Place| self.cases.iter().any(|it| it.covered.contains(place));
        let mut unrun: FxHashSet<Place> =
            places.filter(|it| subject.sites.contains_key(it) && was_run(it)).collect();
        for case in 0..self.cases.len() {
            if unrun.iter().any(|it| self.cases[case].covered.contains(it)) {
                let watcher: Watcher = &mut |place, value, _: &RunState| {
                    unrun.remove(&place);
                    value
                };
                self.passes(case, Focus::One(survivor.subject, body), Some(watcher));
            }
        }
        !unrun.is_empty()
    }
}

/// The variables that `body` binds and never uses, and the formals that it only hands on to itself.
fn idle_variables(subject: &Inspected, body: &Term, world: &World) -> FxHashSet<Symbol> {
    let mut idle = FxHashSet::default();
    for term in body.subterms() {
        if let TermKind::Let(bindings, within) = term.kind() {
            let used = within.free_variables();
            idle.extend(bindings.iter().map(|it| it.0).filter(|it| !used.contains(it)));
        }
    }
    let formals = subject.function.body().map(|it| it.1).unwrap_or_default();
    let is_own = |id| world.function(id).name == subject.function.name;
    let mut relevant = FxHashSet::default();
    loop {
        let (mut pending, known) = (vec![body], relevant.len());
        while let Some(term) = pending.pop() {
            match term.kind() {
                TermKind::Var(name) => _ = relevant.insert(*name),
                TermKind::Call(id, arguments) if is_own(*id) => {
                    let pairs = formals.iter().zip(arguments);
                    pending.extend(pairs.filter(|it| relevant.contains(it.0)).map(|it| it.1));
                }
                _ => pending.extend(term.children()),
            }
        }
        if relevant.len() == known {
            return formals.into_iter().filter(|it| !relevant.contains(it)).chain(idle).collect();
        }
    }
}
