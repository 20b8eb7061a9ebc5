//! Asks the relational finder for functions on ever larger carriers, and an input on which they fail.
//!
//! Constraints are stated of the elements and of one other object. That is less than they say, so
//! "no instance" is exact, and an instance is yet to be checked. Where it fails, they are stated too.
//! Inputs are the elements, or lists of them for a variable that is taken apart.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::cases::{CaseTranslator, Relations, when};
use super::finite::FiniteTables;
use super::legality::{Flaw, adopt_if_legal};
use crate::budget::{Meter, Stop, deep};
use crate::lisp::{Object, Symbol};
use crate::load::{Claim, Loader, Model, StandIn, Theory};
use crate::logic::{FunctionId, Outline, Primitive, Term, TermKind, World};
use crate::relational::{Assumption, Finder, FinderError, FinderOptions, Formula};
use crate::search::{Coverage, Findings, Goal, ModelScope};
use crate::shape::Scope;

const MAX_SIZE: usize = 8;
const MAX_MENTIONED: usize = 3;
const MAX_REFINEMENTS: usize = 40;
const MAX_ROWS: usize = 1_500;
const MEMORY: usize = 200 << 20;

/// The most inputs and the longest lists in each pass over the sizes.
const PASSES: [(usize, usize); 3] = [(250, 3), (2_000, 4), (24_000, 6)];
const MAX_INSTANCES: usize = 24_000;

/// Models of these sizes are also searched with inputs of every kind.
const EXAMPLE_SIZES: std::ops::RangeInclusive<usize> = 2..=4;

/// Values for the variables of a constraint. `None` stands for each element.
type Pattern = Vec<Option<Object>>;

pub enum Progress {
    /// It is yet to be confirmed.
    Refuted(Model, Vec<Object>),
    /// A claim if it says more than the last, and a model in which some input meets the hypotheses.
    Covered(Option<Findings>, Option<Model>),
    Ended,
}

pub struct Carriers {
    goal: Arc<Goal>,
    constraints: Vec<Term>,
    /// With each, whether only its truth matters.
    functions: Vec<(FunctionId, bool)>,
    is_list: Vec<bool>,
    mentioned: Vec<Object>,
    other: Object,
    /// Where models were found to break a constraint.
    patterns: Vec<Pattern>,
    is_symmetric: bool,
    /// Whether functions are constant outside the carrier. That covers nothing, but reaches further.
    is_plain: bool,
    /// Whether all sizes so far are known to hold no counterexample.
    is_exact: bool,
    has_example: bool,
    pass: usize,
    size: usize,
    best: (usize, usize, usize),
}

fn stop_of(error: FinderError) -> Stop {
    if let FinderError::Stopped(stop) = error { stop } else { Stop::Memory }
}

/// Whether the variable, or what it is passed to, is asked for its parts.
fn is_taken_apart(
    name: Symbol,
    term: &Term,
    world: &World,
    seen: &mut FxHashSet<(FunctionId, usize)>,
) -> bool {
    let variable = Term::var(name);
    term.subterms().any(|part| match part.kind() {
        TermKind::Primitive(Primitive::Consp | Primitive::Car | Primitive::Cdr, whole) => {
            whole[0] == variable
        }
        TermKind::Call(id, arguments) if !world.function(*id).is_open() => {
            let function = world.function(*id);
            arguments.iter().positions(|it| *it == variable).any(|at| {
                let body = function.term().filter(|_| seen.insert((*id, at)));
                body.is_some_and(|it| {
                    deep(|| is_taken_apart(function.formals[at], it, world, seen))
                })
            })
        }
        _ => false,
    })
}

impl Carriers {
    /// `None` unless some function takes arguments.
    pub fn of(goal: &Arc<Goal>, theory: &Theory, is_plain: bool) -> Option<Carriers> {
        let (conjecture, world) = (&goal.conjecture, &goal.conjecture.world);
        let visible = || theory.groups.iter().filter(|it| !it.is_hidden);
        // A choice has its values among those of its body, which a carrier lacks.
        let groups = visible()
            .filter(|it| it.constraints.is_some() && it.stand_in != StandIn::Search)
            .collect_vec();
        let constraints = groups.iter().flat_map(|it| it.constraints.iter().flatten());
        let constraints = constraints.chain(&theory.axioms).cloned().collect_vec();
        let formulas = || constraints.iter().chain([&conjecture.formula]);
        let (reached, observed) =
            (world.reachable_outside_open(formulas()), world.observed(formulas()));
        let members = groups.iter().flat_map(|it| &it.members).filter(|id| reached.contains(id));
        let functions = members.map(|id| (*id, !observed.contains(id))).collect_vec();
        // Without constraints there is little to choose outside it.
        (!(is_plain && constraints.is_empty())).then_some(())?;
        let is_redirected = conjecture.hints.as_ref().is_some_and(|it| it.replacement.is_some());
        (!is_redirected && functions.iter().any(|it| !world.function(it.0).formals.is_empty()))
            .then_some(())?;
        let own = formulas().map(Outline::of).collect_vec();
        let ordinary = reached.iter().filter(|id| functions.iter().all(|it| it.0 != **id));
        let outlines = || own.iter().chain(ordinary.clone().map(|id| world.outline(*id)));
        let is_key =
            |it: &&Object| matches!(it, Object::Int(_) | Object::Char(_) | Object::Symbol(_));
        let mentioned =
            own.iter().flat_map(|it| &it.constants).filter(is_key).unique().take(MAX_MENTIONED);
        let mentioned = mentioned.cloned().collect_vec();
        let is_blind = |it: &Primitive| {
            it.is_recogniser()
                || matches!(
                    it,
                    Primitive::Car
                        | Primitive::Cdr
                        | Primitive::Cons
                        | Primitive::Equal
                        | Primitive::Coerce
                )
        };
        let is_stray = |it: &Object| {
            it.conses() > 100 || it.leaves().any(|it| it.is_integer() && !mentioned.contains(it))
        };
        let is_whole = groups.len() == visible().count() && !theory.has_fixed_reading;
        let is_list = |name: &Symbol| {
            is_taken_apart(*name, &conjecture.formula, world, &mut FxHashSet::default())
        };
        Some(Carriers {
            goal: goal.clone(),
            is_list: conjecture.variables.iter().map(is_list).collect(),
            is_symmetric: is_whole
                && outlines().all(|it| {
                    it.primitives.iter().all(is_blind) && !it.constants.iter().any(is_stray)
                }),
            other: goal.alphabet.fresh_symbols().next()?.into(),
            patterns: Vec::new(),
            constraints,
            functions,
            mentioned,
            is_exact: is_whole && !is_plain,
            is_plain,
            has_example: false,
            pass: 0,
            size: 1,
            best: (0, 0, 0),
        })
    }

    /// Lists of up to `length` elements, or elements, for each variable.
    fn candidates(&self, elements: &[Object], length: usize) -> Vec<Vec<Object>> {
        let lists =
            |length| (0..length).map(|_| elements.iter().cloned()).multi_cartesian_product();
        let of = |is_list: &bool| match is_list {
            true => (0..=length).flat_map(lists).map(Object::list).collect(),
            false => elements.to_vec(),
        };
        self.is_list.iter().map(of).collect()
    }

    /// The longest lists that this pass has room for.
    fn length(&self, elements: usize) -> Option<usize> {
        let count = |length: usize| {
            let lists = (0..=length as u32).map(|it| elements.pow(it)).sum();
            self.is_list
                .iter()
                .map(|it| if *it { lists } else { elements })
                .fold(1, usize::saturating_mul)
        };
        let (inputs, longest) = PASSES[self.pass];
        (1..=longest).take_while(|it| count(*it) <= inputs).last()
    }

    /// Goes through one size. If the meter stops, the next call starts it again.
    pub fn advance(
        &mut self,
        loader: &mut Loader,
        claim: &Claim,
        meter: &Meter,
    ) -> Result<Progress, Stop> {
        let world = self.goal.conjecture.world.clone();
        let places = self.size + self.mentioned.len() + 1;
        let power = |base: usize, count: usize| base.saturating_pow(count as u32);
        let rows =
            self.functions.iter().map(|it| power(places, world.function(it.0).formals.len()));
        let mut instances =
            self.constraints.iter().map(|it| power(places, it.free_variables().len()));
        let fits = self.size <= MAX_SIZE
            && rows.fold(0, usize::saturating_add) <= MAX_ROWS
            && instances.all(|it| it <= MAX_INSTANCES);
        let tables = fits.then(|| {
            FiniteTables::new(
                self.size,
                &self.mentioned,
                (&self.other, self.is_plain),
                &self.functions,
                &world,
            )
        });
        let Some((length, tables)) =
            tables.and_then(|it| Some((self.length(it.elements.len())?, it)))
        else {
            // Without lists, more room only lets the sizes go on.
            let has_lists = self.is_list.contains(&true);
            (self.pass, self.size) = (self.pass + 1, if has_lists { 1 } else { self.size });
            let has_more = self.pass < PASSES.len();
            return Ok(if has_more { Progress::Covered(None, None) } else { Progress::Ended });
        };
        let mut problem = CarrierProblem::new(self, &tables, length, meter)?;
        if let Some(choices) = self.legal_model(&mut problem, true, loader, claim, meter)? {
            let values = problem.failing_input(&choices)?;
            (self.size, self.is_exact) = (self.size + 1, false);
            return Ok(Progress::Refuted(tables.model(&choices, &world), values));
        }
        let wants_example = !self.is_plain
            && (!self.has_example || self.pass == 0 && EXAMPLE_SIZES.contains(&self.size));
        let example =
            wants_example.then(|| self.legal_model(&mut problem, false, loader, claim, meter));
        let example = example.transpose()?.flatten().map(|it| tables.model(&it, &world));
        self.is_exact &= problem.translator.is_exact;
        self.has_example |= example.is_some();
        self.size += 1;
        Ok(Progress::Covered(self.claim(tables.elements.len(), length), example))
    }

    /// One in which some input fails, or else only meets the hypotheses.
    fn legal_model(
        &mut self,
        problem: &mut CarrierProblem,
        must_fail: bool,
        loader: &mut Loader,
        claim: &Claim,
        meter: &Meter,
    ) -> Result<Option<Vec<usize>>, Stop> {
        let (wanted, tables) =
            (if must_fail { problem.fails } else { problem.meets }, problem.tables);
        // A model that is plain outside its carrier is the likeliest to be legal.
        let outer = tables.rows.values().filter(|it| it.is_for_others);
        let plain =
            outer.map(|it| problem.finder.membership(&it.relation, &it.tuples[0])).collect_vec();
        for _ in 0..MAX_REFINEMENTS {
            let Some(any) = problem.solve(&[wanted])? else { return Ok(None) };
            let choices = problem.solve(&[&plain[..], &[wanted]].concat())?.unwrap_or(any);
            let choices = if must_fail { problem.plainer(choices) } else { choices };
            let model = tables.model(&choices, &self.goal.conjecture.world);
            let values = match adopt_if_legal(loader, claim, &model, meter) {
                Ok(_) => return Ok(Some(choices)),
                Err(Flaw::FailsOn(values)) => values,
                Err(Flaw::NotShown) => break,
            };
            let pattern =
                values.into_iter().map(|it| Some(it).filter(|it| !tables.elements.contains(it)));
            let pattern = pattern.collect_vec();
            if self.patterns.contains(&pattern) {
                break;
            }
            problem.require(&self.constraints, &pattern)?;
            self.patterns.push(pattern);
        }
        meter.spend(0)?;
        self.is_exact &= !must_fail;
        Ok(None)
    }

    fn claim(&mut self, elements: usize, length: usize) -> Option<Findings> {
        // A balanced scope says most.
        let merit = (length.min(elements).min(3), elements, length);
        (self.is_exact && self.has_example && elements > 1 && merit > self.best).then_some(())?;
        self.best = merit;
        let conses = self.is_list.iter().map(|it| if *it { length } else { 0 }).collect();
        let coverage =
            Coverage { scope: Scope { conses, bitwidth: 0 }, complete: false, vacuous: false };
        let functions = self
            .functions
            .iter()
            .map(|it| self.goal.conjecture.world.function(it.0).name)
            .collect();
        let models = Some(ModelScope::Carriers { elements, functions });
        Some(Findings { coverage: Some(coverage), models, ..Findings::default() })
    }
}

/// That the constraint holds wherever each variable has one of its `values`.
fn instances(
    constraint: &Term,
    values: Vec<Vec<Object>>,
    translator: &mut CaseTranslator<FiniteTables>,
) -> Result<Formula, Stop> {
    let names = constraint.free_variables();
    let holds = |values: Vec<Object>| {
        let cases =
            translator.cases(constraint, &mut names.iter().copied().zip(values).collect())?;
        Ok(when(&cases, false).not())
    };
    values
        .into_iter()
        .multi_cartesian_product()
        .map(holds)
        .process_results(|all| Formula::and_all(all))
}

/// One size, on one solver.
struct CarrierProblem<'a> {
    tables: &'a FiniteTables,
    finder: Finder,
    /// Smallest first, with when the conjecture fails on each.
    inputs: Vec<(Vec<Object>, Formula)>,
    fails: Assumption,
    /// That some input meets the hypotheses.
    meets: Assumption,
    translator: CaseTranslator<'a, FiniteTables>,
}

impl<'a> CarrierProblem<'a> {
    fn new(
        carriers: &Carriers,
        tables: &'a FiniteTables,
        length: usize,
        meter: &Meter,
    ) -> Result<Self, Stop> {
        let Goal { conjecture, seed, backend, .. } = &*carriers.goal;
        let mut translator = CaseTranslator::new(&conjecture.world, tables, meter);
        let mut required = vec![tables.are_functions()];
        for constraint in &carriers.constraints {
            let objects = vec![tables.objects(); constraint.free_variables().len()];
            required.push(instances(constraint, objects, &mut translator)?);
        }
        let (hypotheses, mut met, mut inputs) =
            (Term::and(conjecture.hypotheses.clone()), Vec::new(), Vec::new());
        let all =
            carriers.candidates(&tables.elements, length).into_iter().multi_cartesian_product();
        for values in all.sorted_by_key(|it| it.iter().map(Object::conses).sum::<usize>()) {
            let scope =
                &mut conjecture.variables.iter().copied().zip(values.iter().cloned()).collect();
            let assumed = translator.cases(&hypotheses, scope)?;
            if assumed.iter().any(|it| !it.0.is_nil()) {
                let meets = when(&assumed, true);
                let fails = when(&translator.cases(&conjecture.conclusion, scope)?, false);
                inputs.push((values, meets.and(&fails)));
                met.push(meets);
            }
        }
        let usual = FinderOptions::default();
        let symmetry_breaking = if carriers.is_symmetric { usual.symmetry_breaking } else { 0 };
        let options = FinderOptions {
            symmetry_breaking,
            seed: *seed,
            backend: *backend,
            memory: MEMORY,
            ..usual
        };
        // The formulas name elements, but all alike, so breaking symmetries without them loses nothing.
        let mut finder = Finder::new(&Formula::constant(true), &tables.bounds, &options, meter)
            .map_err(stop_of)?;
        finder.require(&Formula::and_all(required)).map_err(stop_of)?;
        let fails = finder
            .assumption(&Formula::or_all(inputs.iter().map(|it| it.1.clone())))
            .map_err(stop_of)?;
        let meets = finder.assumption(&Formula::or_all(met)).map_err(stop_of)?;
        let mut problem = CarrierProblem { tables, finder, inputs, fails, meets, translator };
        carriers.patterns.iter().try_for_each(|it| problem.require(&carriers.constraints, it))?;
        Ok(problem)
    }

    /// Each constraint that has as many variables as `pattern`.
    fn require(&mut self, constraints: &[Term], pattern: &Pattern) -> Result<(), Stop> {
        let values =
            |it: &Option<Object>| it.clone().map_or(self.tables.elements.clone(), |it| vec![it]);
        for constraint in constraints.iter().filter(|it| it.free_variables().len() == pattern.len())
        {
            let holds =
                instances(constraint, pattern.iter().map(values).collect(), &mut self.translator)?;
            self.finder.require(&holds).map_err(stop_of)?;
        }
        Ok(())
    }

    fn solve(&mut self, assumptions: &[Assumption]) -> Result<Option<Vec<usize>>, Stop> {
        let instance = self.finder.solve_assuming(assumptions).map_err(stop_of)?;
        Ok(instance.map(|it| self.tables.choices(&it)))
    }

    fn having(&self, choices: &[usize]) -> Vec<Assumption> {
        let rows = self.tables.rows.values().zip(choices);
        rows.map(|(row, at)| self.finder.membership(&row.relation, &row.tuples[*at])).collect()
    }

    /// Gives rows their plainest entries while some input still fails: each function's rows for other
    /// objects together, and then each row alone.
    fn plainer(&mut self, mut choices: Vec<usize>) -> Vec<usize> {
        let rows = self.tables.rows.iter().enumerate();
        let for_others = rows.clone().filter(|(_, (_, row))| row.is_for_others);
        let by_function = for_others.chunk_by(|(_, (key, _))| key.0);
        let together = by_function
            .into_iter()
            .map(|(_, rows)| rows.map(|it| it.0).collect_vec())
            .collect_vec();
        for places in together.into_iter().chain(rows.map(|it| vec![it.0])) {
            let mut tried = choices.clone();
            places.iter().for_each(|at| tried[*at] = 0);
            let assumptions = [self.having(&tried), vec![self.fails]].concat();
            if tried != choices && matches!(self.solve(&assumptions), Ok(Some(_))) {
                choices = tried;
            }
        }
        choices
    }

    /// The first input that fails under these choices. Requires that there is one.
    fn failing_input(&mut self, choices: &[usize]) -> Result<Vec<Object>, Stop> {
        let (mut inputs, given) = (0..self.inputs.len(), self.having(choices));
        while inputs.len() > 1 {
            let middle = inputs.start + inputs.len() / 2;
            let early =
                Formula::or_all(self.inputs[inputs.start..middle].iter().map(|it| it.1.clone()));
            let early = self.finder.assumption(&early).map_err(stop_of)?;
            let is_early = self.solve(&[&given[..], &[early]].concat())?.is_some();
            inputs = if is_early { inputs.start..middle } else { middle..inputs.end };
        }
        Ok(self.inputs[inputs.start].0.clone())
    }
}
