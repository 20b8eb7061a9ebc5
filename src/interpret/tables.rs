//! States a conjecture anew, with open functions as further variables.
//!
//! A function of no arguments becomes a variable, and a constraint without variables a hypothesis.
//! Any other function becomes an alist and a default. If its constraints are [pointwise], a value that
//! breaks them gives way to the stand-in's, so every table is legal.

use std::sync::Arc;

use itertools::Itertools;

use super::legality::{Pointwise, pointwise};
use super::trace::Trace;
use crate::budget::Meter;
use crate::concrete::{ConcreteProblem, examples};
use crate::lisp::{Object, Symbol, sym};
use crate::load::{Group, Model, StandIn, Theory};
use crate::logic::Primitive::{Add, Car, Cdr, Consp};
use crate::logic::{
    Conjecture, Function, FunctionId, Hints, Meaning, Reading, Recast, Rewiring, Term, TermKind,
    World,
};
use crate::search::{Findings, Goal, ModelScope};
use crate::shape::{Bounds, types_by_use};

/// Each group has all that leads to it copied once more.
const MAX_GROUPS: usize = 24;

/// The values that are tried as a table's default, when it is shown.
const MAX_DEFAULTS: usize = 3;

const SAMPLED_CONSTANTS: usize = 3;

/// Enough for a few elements to tell apart, and few enough to search well.
const TELLING_CONSES: usize = 2;

pub struct Tables {
    /// Its variables are the original's, and then one for each of `functions`.
    pub conjecture: Conjecture,
    /// Whether it leaves no function to its stand-in.
    pub is_whole: bool,
    functions: Vec<Tabled>,
    /// Its first hypotheses.
    constraints: Vec<Term>,
}

struct Tabled {
    id: FunctionId,
    variable: Symbol,
    is_choice: bool,
}

fn private(name: &str) -> Symbol {
    Symbol::with_home("pythia", name)
}

/// One argument is its own key, and several are a dotted list.
fn key<T>(arguments: impl DoubleEndedIterator<Item = T>, cons: fn(T, T) -> T) -> Option<T> {
    arguments.rev().reduce(|rest, first| cons(first, rest))
}

/// A table is an alist that ends in its default.
fn looking_up(world: &World) -> FunctionId {
    let id = world.declare("LOOK-UP", &[sym!("KEY"), sym!("TABLE")]);
    let [key, table] = [sym!("KEY"), sym!("TABLE")].map(Term::var);
    let (entry, rest) = (table.to(Car), table.to(Cdr));
    let later = Term::call(id, [key.clone(), rest.clone()]);
    let here = Term::branch(key.equal(entry.to(Car)), entry.to(Cdr), later);
    world.define(id, Term::branch(rest.to(Consp), here, entry));
    id
}

/// Entries are conses, and the last element is the default.
fn recognising_tables(world: &World) -> FunctionId {
    let (id, table) = (world.declare("TABLEP", &[sym!("TABLE")]), Term::var(sym!("TABLE")));
    let more = Term::and([table.to(Car).to(Consp), Term::call(id, [table.to(Cdr)])]);
    let rest = Term::branch(table.to(Cdr).to(Consp), more, Term::negation(table.to(Cdr)));
    world.define(id, Term::and([table.to(Consp), rest]));
    id
}

/// Whether `constraint` holds where its call has this value, in terms of the function's formals.
fn allows(constraint: &Term, point: &Pointwise, value: Symbol, world: &World) -> Term {
    fn replaced(term: &Term, id: FunctionId, value: Symbol) -> Term {
        match term.kind() {
            TermKind::Call(callee, _) if *callee == id => Term::var(value),
            _ => term.map_children(|it| replaced(it, id, value)),
        }
    }
    let function = world.function(point.function);
    let mut test = replaced(constraint, point.function, value);
    let (known, others): (Vec<_>, Vec<_>) = test
        .free_variables()
        .into_iter()
        .partition(|it| *it == value || point.arguments.contains(it));
    if !others.is_empty() {
        let meaning = Meaning::Sought(others, Term::negation(test)).into();
        let role = Default::default();
        let seeker = world.add(Function { formals: known.clone(), meaning, role, ..*function });
        test = Term::negation(Term::call(seeker, known.into_iter().map(Term::var).collect_vec()));
    }
    let formals = function.formals.iter().copied().map(Term::var);
    test.under(&point.arguments.iter().copied().zip(formals).collect_vec())
}

/// What is tried in turn where a table's value is illegal and the stand-in has none.
fn spare_values(group: &Group, formals: &[Symbol]) -> Vec<Term> {
    let constants =
        [Object::NIL, Object::T, Object::Int(0), Object::Int(1), Object::list([Object::NIL])];
    let next = |it: Term| Term::primitive(Add, [Term::quote(Object::Int(1)), it]);
    let formals = formals.iter().copied().map(Term::var);
    let all =
        constants.map(Term::quote).into_iter().chain(formals.clone()).chain(formals.map(next));
    all.filter(|_| group.stand_in == StandIn::Lacking).collect()
}

/// Whether tables can stand for all its readings.
pub fn is_tabular(group: &Group, world: &World) -> bool {
    let is_plain = |it: &Term| {
        it.free_variables().is_empty() || pointwise(it, &group.members, world).is_some()
    };
    group.constraints.as_ref().is_some_and(|all| all.iter().all(is_plain))
}

impl Tables {
    pub fn of(original: &Conjecture, theory: &Theory) -> Option<Tables> {
        let world = &original.world;
        let visible = theory.groups.iter().filter(|it| !it.is_hidden);
        let groups =
            visible.clone().filter(|it| is_tabular(it, world)).take(MAX_GROUPS).collect_vec();
        let is_ground = |it: &&Term| it.free_variables().is_empty();
        (!groups.is_empty() && theory.axioms.iter().all(|it| is_ground(&it))).then_some(())?;
        let stated = groups.iter().flat_map(|it| it.constraints.iter().flatten());
        let constraints = stated.chain(&theory.axioms).filter(is_ground).cloned().collect_vec();
        let all = Term::and(constraints.iter().chain([&original.formula]).cloned());
        let mentioned =
            theory.formulas().chain([&all]).flat_map(|it| world.reachable(it)).collect_vec();
        let (mut steps, mut functions) = (Vec::<Rewiring>::new(), Vec::new());
        let look_up = looking_up(world);
        for group in &groups {
            let members = group.members.iter().filter(|id| mentioned.contains(id));
            let tabled = |id: &FunctionId| {
                let Function { name, formals, .. } = world.function(*id);
                let name = original.package.printer().lower_case().print(&(*name).into());
                let words = if formals.is_empty() {
                    format!("({name})")
                } else {
                    format!("the table of {name}")
                };
                Tabled {
                    id: *id,
                    variable: private(&words),
                    is_choice: group.stand_in == StandIn::Search,
                }
            };
            let tabled = members.map(tabled).collect_vec();
            let mut rewiring = Rewiring::new(world, tabled.iter().map(|it| it.variable).collect());
            // A constraint may need earlier tables that the stand-ins do not.
            if group.constraints.iter().flatten().any(|it| !is_ground(&it)) {
                steps.iter_mut().fold(group.members.clone(), |ids, it| it.include(&ids));
            }
            let mut so_far = |term: Term| steps.iter_mut().fold(term, |term, it| it.apply(&term));
            for id in &group.members {
                let formals = world.function(*id).formals.iter().copied().map(Term::var);
                let stand_in = so_far(Term::call(*id, formals.clone().collect_vec()));
                let current = stand_in.callees().next()?;
                let Some(own) = tabled.iter().find(|it| it.id == *id) else {
                    rewiring.keep(current);
                    continue;
                };
                let (table, value) = (Term::var(own.variable), private("ENTRY"));
                let listed = key(formals, Term::cons)
                    .map_or(table.clone(), |it| Term::call(look_up, [it, table]));
                let tests =
                    group.constraints.iter().flatten().filter(|it| !is_ground(it)).filter_map(
                        |it| {
                            let point = pointwise(it, &group.members, world)
                                .filter(|it| it.function == *id)?;
                            Some(allows(it, &point, value, world))
                        },
                    );
                let test = so_far(Term::and(tests.collect_vec()));
                let allowed_or = |other: Term, tried: Term| {
                    Term::branch(test.clone(), Term::var(value), other).under(&[(value, tried)])
                };
                let body = match test.is_t() {
                    true => listed,
                    false => {
                        let spares = spare_values(group, &world.function(*id).formals);
                        [listed].into_iter().chain(spares).rfold(stand_in, allowed_or)
                    }
                };
                world.define(rewiring.divert(current), body);
            }
            steps.push(rewiring);
            functions.extend(tabled);
        }
        let is_table = recognising_tables(world);
        let tables = functions.iter().filter(|it| !world.function(it.id).formals.is_empty());
        let mut first =
            tables.map(|it| Term::call(is_table, [Term::var(it.variable)])).collect_vec();
        let mut rewired =
            |term: &Term| steps.iter_mut().fold(term.clone(), |term, it| it.apply(&term));
        first.extend(constraints.iter().flat_map(|it| Conjecture::conjuncts(&rewired(it))));
        let extra = functions.iter().map(|it| it.variable).collect_vec();
        let conjecture = restated(original, &first, &extra, &mut rewired);
        Some(Tables {
            conjecture,
            is_whole: groups.len() == visible.count() && !theory.has_fixed_reading,
            functions,
            constraints: first,
        })
    }

    /// Models that may refute the original, where these values refute the new statement. The
    /// easiest to read comes first.
    pub fn models(&self, values: &[Object], meter: &Meter) -> Vec<Model> {
        let world = &self.conjecture.world;
        let mut trace = Trace::new(world, meter);
        trace.run(&self.conjecture, values);
        let tables = &values[values.len() - self.functions.len()..];
        let readings = |(function, table): (&Tabled, &Object)| {
            let formals = &world.function(function.id).formals;
            let mut points = trace.points(function.id);
            if formals.is_empty() {
                let value = points.first().map_or(table, |it| &it.1);
                return vec![Reading::Everywhere(value.as_constant_form())];
            }
            let (entries, default) = (table.iter().count().saturating_sub(1), table.iter().last());
            let called = points.len();
            points.extend(table.iter().take(entries).map(|entry| {
                let rests = std::iter::successors(Some(entry.car()), |it| Some(it.cdr()))
                    .take(formals.len());
                let last = formals.len() - 1;
                let arguments =
                    rests.enumerate().map(|(at, it)| if at == last { it } else { it.car() });
                (arguments.cloned().collect(), entry.cdr().clone())
            }));
            let total = |default: &Object| {
                let others = points.iter().unique_by(|it| &it.0).filter(|it| it.1 != *default);
                Reading::Everywhere(Reading::table(formals, others, default.as_constant_form()))
            };
            let defaults =
                default.into_iter().chain(points[..called].iter().map(|it| &it.1)).unique();
            let totals =
                defaults.take(if function.is_choice { 0 } else { MAX_DEFAULTS }).map(total);
            totals.chain([Reading::At(points[..called].to_vec())]).collect()
        };
        let each = self.functions.iter().zip(tables).map(readings).collect_vec();
        let model = |rank: usize| {
            let chosen = each.iter().map(|all| all[rank.min(all.len() - 1)].clone());
            self.functions.iter().map(|it| it.id).zip(chosen).collect()
        };
        (0..=MAX_DEFAULTS).map(model).dedup().collect()
    }

    /// Values for the constants alone, of the types that they are used as.
    pub fn constants(&self, meter: &Meter) -> Vec<Model> {
        let Conjecture { world, package, .. } = &self.conjecture;
        let constants = self.functions.iter().filter(|it| world.function(it.id).formals.is_empty());
        let names = constants.clone().map(|it| it.variable).collect_vec();
        let hypotheses =
            [types_by_use(&self.conjecture, &names, meter), self.constraints.clone()].concat();
        let mut wanted = Conjecture::that_nothing_satisfies(
            world.clone(),
            package.clone(),
            Term::and(hypotheses),
        );
        wanted.variables = names.iter().chain(&wanted.variables).copied().unique().collect();
        let bounds = Bounds::none(wanted.variables.len());
        let goal = Goal::new(wanted, bounds, 0);
        let (Goal { conjecture, alphabet, bounds, .. }, shapes) = (&goal, goal.shapes(meter));
        let found = examples(
            &ConcreteProblem {
                conjecture,
                alphabet,
                shapes,
                bounds,
                seed: 0,
                meter: meter.clone(),
            },
            48,
        );
        let oddity = |value: &Object| {
            let repeats = value.leaves().duplicates().count();
            (
                repeats,
                value.conses().abs_diff(TELLING_CONSES),
                value.conses() - value.iter().count(),
            )
        };
        let found = found
            .into_iter()
            .map(|it| it.values[..names.len()].to_vec())
            .filter(|it| !it.is_empty());
        let best = found.sorted_by_key(|it| it.iter().map(oddity).max()).take(SAMPLED_CONSTANTS);
        let model = |values: Vec<Object>| {
            let readings = values.into_iter().map(|it| Reading::Everywhere(it.as_constant_form()));
            constants.clone().map(|it| it.id).zip(readings).collect()
        };
        best.map(model).collect()
    }

    /// What a search of the new statement, and the `earlier` ones, say of the original.
    pub fn summed_up(&self, mut findings: Findings, earlier: Option<Findings>) -> Findings {
        findings.counterexamples.clear();
        if let Some(earlier) = earlier {
            findings.coverage = match (earlier.coverage, findings.coverage) {
                (Some(old), Some(new)) => Some(if old.beats(&new) { old } else { new }),
                (old, new) => old.or(new),
            };
            findings.obstacle = findings.obstacle.or(earlier.obstacle);
            // Each turn runs the tests of the one before again.
            findings.tally = std::cmp::max_by_key(earlier.tally, findings.tally, |it| it.tested);
        }
        let world = &self.conjecture.world;
        let all = self.functions.iter().map(|it| world.function(it.id));
        let (constants, tables): (Vec<_>, Vec<_>) = all.partition(|it| it.formals.is_empty());
        let [constants, tables] =
            [constants, tables].map(|all| all.iter().map(|it| it.name).collect());
        Findings { models: Some(ModelScope::Tables { constants, tables }), ..findings }
    }
}

/// The conjecture, and what is searched in its place, with `first` as further hypotheses.
fn restated(
    original: &Conjecture,
    first: &[Term],
    extra: &[Symbol],
    rewired: &mut impl FnMut(&Term) -> Term,
) -> Conjecture {
    let hypotheses =
        first.iter().cloned().chain(original.hypotheses.iter().map(&mut *rewired)).collect();
    let stated = original.stating(hypotheses, rewired(&original.conclusion));
    let old = original.hints.as_deref();
    let replacement = old.and_then(|it| it.replacement.as_deref()).map(|recast| Recast {
        conjecture: restated(&recast.conjecture, first, extra, rewired),
        values: recast.values.iter().map(|(name, it)| (*name, rewired(it))).collect(),
        kind: recast.kind.clone(),
    });
    let hints = Hints {
        guards: old.iter().flat_map(|it| &it.guards).map(&mut *rewired).collect(),
        seeds: old.map(|it| it.seeds.clone()).unwrap_or_default(),
        replacement: replacement.map(Arc::new),
        ..Hints::default()
    };
    let variables = [&original.variables[..], extra].concat();
    Conjecture { variables, interpretations: Vec::new(), hints: Some(hints.into()), ..stated }
}
