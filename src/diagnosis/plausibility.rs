//! Most mutants that pass are accidents: they blind a function, or lean on ACL2's completions. This
//! adds to a survivor's cost what its runs and the code around it say.

use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::evidence::{Case, Evidence};
use super::inquiry::Inquiry;
use super::runner::{Focus, RunState, Watcher};
use super::screen::Survivor;
use super::signature::Signatures;
use super::subject::{Inspected, changed};
use crate::lisp::{Object, Symbol};
use crate::logic::{Term, TermKind, World};
use crate::repair::is_pointless;
use crate::source::Place;

/// What each further statement that a mutant mends takes off its cost, and how many of them count.
const MENDED_GAIN: (f64, usize) = (1.3, 2);

/// Likewise for each other statement that runs the site and still holds.
const KEPT_GAIN: (f64, usize) = (0.25, 3);

/// For making every well-typed run ill typed; a third of them is enough. And for the reverse.
const ILL_TYPED_COST: f64 = 4.0;
const WELL_TYPED_GAIN: f64 = 1.0;

/// For no longer calling one of the user's functions.
const LOST_CALL_COST: f64 = 1.2;

/// For changing the function's value wherever passing runs came by the site.
const UPHEAVAL_COST: f64 = 1.0;

/// For each factor of e by which the function has fewer different values.
const BLINDNESS_COST: f64 = 2.0;

/// For returning a kind of object that the function never did, or just one of its arguments.
const NEW_KIND_COST: f64 = 1.0;
const IDENTITY_COST: f64 = 2.0;

/// For keeping code that passing runs no longer reach: a variable or a truth value, or more.
const DEAD_ATOM_COST: f64 = 0.4;
const DEAD_CODE_COST: f64 = 4.0;

/// A mutant that costs more is never shown.
const MAX_COST: f64 = 3.0;

const MAX_TYPED_CASES: usize = 24;
const MAX_CALLS: usize = 48;
const CALL_UNITS: u64 = 1_500;

/// A call of a subject as it is.
pub struct SeenCall {
    scope: Vec<(Symbol, Object)>,
    value: Object,
    /// How surely the value is right, by the run that made the call. `None` if its arguments are
    /// those of such a call, reversed: runs may show a test only what it accepts.
    sureness: Option<f64>,
    covered: FxHashSet<Place>,
}

impl Inquiry<'_, '_> {
    /// `None` if no author would have meant it.
    pub fn appraise(&mut self, mut survivor: Survivor) -> Option<Survivor> {
        let (subject, world) =
            (&self.subjects[survivor.subject], self.search.loader.world().clone());
        let body = subject.body_with(survivor.place, &survivor.term);
        // ACL2 rejects a variable that is left unused.
        let idle = [&subject.body, &body].map(|it| idle_variables(subject, it, &world));
        let around = subject.sites[&survivor.place].parent.map(|it| &subject.sites[&it].form);
        let new = |place, _: &Object| (place == survivor.place).then(|| survivor.new.clone());
        let is_silly = is_pointless(&survivor.new)
            || around
                .is_some_and(|it| is_pointless(&changed(it, false, &new)) && !is_pointless(it));
        (idle[1].is_subset(&idle[0]) && !is_silly).then_some(())?;
        let is_stobj = |name| self.search.loader.is_stobj_in(&subject.function, name);
        Signatures::new(&world, &is_stobj).are_kept(&subject.body, &body).then_some(())?;
        let callees = |term: &Term| {
            let called = term.callees().map(|id| world.function(id));
            called.filter(|it| !it.built_in).map(|it| it.name).collect::<FxHashSet<_>>()
        };
        let loses_call = !callees(&subject.body).is_subset(&callees(&body));
        survivor.cost += subject.trust + if loses_call { LOST_CALL_COST } else { 0.0 };
        survivor.cost += self.evidence.typing_cost(&survivor, &body);
        survivor.cost -= self.evidence.support(&mut survivor, &body);
        (survivor.cost < MAX_COST).then_some(())?;
        survivor.cost += self.behaviour_cost(&survivor, &body)?;
        (survivor.cost < MAX_COST).then_some(())?;
        survivor.cost += self.evidence.dead_code_cost(&survivor, subject, &body);
        // To bend a specification until it agrees is the likeliest accident of all.
        (survivor.cost + subject.trust.min(1.0) < MAX_COST).then_some(survivor)
    }

    /// `None` if the function becomes constant, or a test is one no longer.
    fn behaviour_cost(&mut self, survivor: &Survivor, body: &Term) -> Option<f64> {
        let subject = survivor.subject;
        let of = || self.evidence.calls_of(subject, &self.subjects[subject]).into();
        let calls: Rc<[SeenCall]> = self.calls.entry(subject).or_insert_with(of).clone();
        let (runner, focus) = (&mut self.evidence.runner, Focus::One(subject, body));
        let pairs = calls
            .iter()
            .filter_map(|it| Some((it, runner.run(body, &it.scope, focus, CALL_UNITS, None)?)));
        let pairs = pairs.collect_vec();
        let before = pairs.iter().map(|it| &it.0.value).unique().count();
        let after = pairs.iter().map(|it| &it.1).unique().count();
        let is_truth = |it: &Object| it.is_nil() || *it == Object::T;
        let was_test = before == 2 && pairs.iter().all(|it| is_truth(&it.0.value));
        let is_test =
            pairs.iter().any(|it| it.1.is_nil()) && pairs.iter().all(|it| is_truth(&it.1));
        ((after > 1 || before <= 1) && (is_test || !was_test)).then_some(())?;
        let blindness = ((before + 1) as f64 / (after + 1) as f64).ln().max(-0.15);
        let real = pairs.iter().filter(|it| it.0.sureness.is_some()).collect_vec();
        let through = real.iter().filter(|it| it.0.covered.contains(&survivor.place));
        let passing = through.filter(|it| it.0.sureness > Some(0.0)).collect_vec();
        let changed: f64 =
            passing.iter().filter(|it| it.0.value != it.1).filter_map(|it| it.0.sureness).sum();
        let kinds: FxHashSet<_> = real.iter().map(|it| kind(&it.0.value)).chain([None]).collect();
        let has_new_kind = kinds.len() > 1 && real.iter().any(|it| !kinds.contains(&kind(&it.1)));
        let is_identity = (0..calls.first().map_or(0, |it| it.scope.len())).any(|at| {
            real.iter().all(|it| it.1 == it.0.scope[at].1)
                && real.iter().any(|it| it.0.value != it.0.scope[at].1)
        });
        Some(
            BLINDNESS_COST * blindness
                + UPHEAVAL_COST * changed / (passing.len() + 1) as f64
                + if has_new_kind { NEW_KIND_COST } else { 0.0 }
                + if is_identity { IDENTITY_COST } else { 0.0 },
        )
    }
}

impl Evidence {
    /// What the file's other statements take off the cost. It notes those that are mended.
    fn support(&mut self, survivor: &mut Survivor, body: &Term) -> f64 {
        let (focus, mut kept) = (Focus::One(survivor.subject, body), 0);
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
        gain(MENDED_GAIN, survivor.mended.len()) + gain(KEPT_GAIN, kept)
    }

    fn typing_cost(&mut self, survivor: &Survivor, body: &Term) -> f64 {
        let mut turned = |was_ill_typed: bool| {
            let cases = self.cases.iter().positions(|it| {
                it.is_ill_typed == was_ill_typed && it.covered.contains(&survivor.place)
            });
            let cases = cases.collect_vec();
            let cases = cases.iter().step_by(cases.len().div_ceil(MAX_TYPED_CASES).max(1));
            let count = cases.len();
            let turned = cases.filter(|it| {
                self.passes(**it, Focus::AllWith(survivor.subject, body), None);
                self.runner.was_ill_typed != was_ill_typed
            });
            turned.count() as f64 / (count + 1) as f64
        };
        ILL_TYPED_COST * (3.0 * turned(false)).min(1.0) - WELL_TYPED_GAIN * turned(true)
    }

    fn calls_of(&mut self, index: usize, subject: &Inspected) -> Vec<SeenCall> {
        let mut seen: IndexMap<Vec<Object>, f64> = IndexMap::new();
        let (focus, root) = (Focus::One(index, &subject.body), subject.sites[0].place);
        for case in 0..self.cases.len() {
            // Another statement may be too weak to mind a wrong value.
            let Case { holds, requirement, scope, .. } = &self.cases[case];
            let sureness = if *requirement == 0 || scope.is_empty() { 1.0 } else { 0.6 };
            let sureness = if *holds { sureness } else { 0.0 };
            let mut room = 8;
            let watcher: Watcher = &mut |place, value, state: &RunState| {
                if place == root && room > 0 {
                    room -= 1;
                    let known = seen.entry(state.arguments().cloned().collect()).or_default();
                    *known = known.max(sureness);
                }
                value
            };
            if self.cases[case].covered.contains(&root) {
                self.passes(case, focus, Some(watcher));
            }
        }
        let stride = seen.len().div_ceil(MAX_CALLS).max(1);
        let seen =
            seen.into_iter().step_by(stride).map(|(it, sure)| (it, Some(sure))).collect_vec();
        let reversed = |it: &Object| match it.is_true_list() {
            true => Object::list(it.iter().cloned().collect_vec().into_iter().rev()),
            false => it.clone(),
        };
        let shuffled = seen
            .iter()
            .step_by(2)
            .map(|(arguments, _)| (arguments.iter().map(reversed).collect_vec(), None));
        let formals = subject.function.body().map(|it| it.1).unwrap_or_default();
        let call = |(arguments, sureness): (Vec<Object>, _)| {
            let scope = formals.iter().copied().zip(arguments).collect_vec();
            let mut covered = FxHashSet::default();
            let watcher: Watcher = &mut |place, value, _: &RunState| {
                covered.insert(place);
                value
            };
            let value = self.runner.run(&subject.body, &scope, focus, CALL_UNITS, Some(watcher))?;
            Some(SeenCall { scope, value, sureness, covered })
        };
        seen.iter().cloned().chain(shuffled).filter_map(call).collect()
    }

    fn dead_code_cost(&mut self, survivor: &Survivor, subject: &Inspected, body: &Term) -> f64 {
        let places = body.subterms().filter_map(|it| it.source()?.place());
        let was_run =
            |place: &Place| self.cases.iter().any(|it| it.holds && it.covered.contains(place));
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
        let cost = |place: &Place| match subject.sites[place].form.as_symbol() {
            Some(symbol) if !symbol.is_keyword() => DEAD_ATOM_COST,
            _ => DEAD_CODE_COST,
        };
        unrun.iter().map(cost).fold(0.0, f64::max)
    }
}

/// `nil` has none, since it is of so many.
fn kind(value: &Object) -> Option<&'static str> {
    Some(match value {
        _ if value.is_nil() => return None,
        _ if value.is_number() => "number",
        Object::Cons(_) if !value.is_true_list() => "pair",
        Object::Cons(_) if value.iter().any(Object::is_cons) => "nested list",
        Object::Cons(_) => "list",
        Object::Char(_) => "character",
        Object::String(_) => "string",
        _ => "symbol",
    })
}

/// The variables that `body` binds and never uses, and the formals that it only hands on to itself.
fn idle_variables(subject: &Inspected, body: &Term, world: &World) -> FxHashSet<Symbol> {
    let mut idle = FxHashSet::default();
    for term in body.subterms() {
        if let TermKind::Let(bindings, within) = term.kind() {
            let used = within.free_variables();
            // A field, such as `x.left`, is bound only if it is used.
            let names = bindings.iter().map(|it| it.0).filter(|it| !it.name().contains('.'));
            idle.extend(names.filter(|it| !used.contains(it)));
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
