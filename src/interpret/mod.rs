//! Searches for readings of open functions, along with the values of variables.
//!
//! **Invariant.** A reading counts only once it has been loaded from the forms that are shown, and
//! [meets every constraint](legality) for all objects. A scope is claimed only with the readings
//! that it was covered for.
//!
//! Four ways take turns, each turn on four times the units of the last:
//!
//! | way | tries | covers |
//! | --- | --- | --- |
//! | the stand-ins | local witnesses, attachments and first choices | nothing |
//! | [`tables`] | constants and tables as further variables, for every engine | tables up to a size |
//! | [`carrier`] | all functions on a few elements, with the relational finder | carriers up to a size |
//! | other models | [simple terms](terms), sampled constants and the finder's examples, each searched as the stand-ins are | nothing |

mod carrier;
mod cases;
mod finite;
mod legality;
mod proof;
mod replay;
mod tables;
mod terms;
mod trace;

use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;

use self::carrier::{Carriers, Progress};
use self::legality::adopt_if_legal;
pub use self::replay::replay;
use self::tables::Tables;
use self::trace::Trace;
use crate::budget::{Limits, Meter, Stop};
use crate::concrete::{TestResult, Tester};
use crate::lisp::Object;
use crate::load::{Claim, Loader, Model, StandIn, Theory};
use crate::logic::{Conjecture, Reading};
use crate::search::{Coverage, Engine, Findings, Goal, Options, Searched};

const FIRST_TURN_UNITS: u64 = 20_000;

/// For checking what was found. Like shrinking, it may pass the search's limits.
const CONFIRMING_UNITS: u64 = 5_000_000;

/// Whoever runs the searches, under one reading each.
pub trait Searcher {
    type Error;

    fn loader(&mut self) -> &mut Loader;

    /// With what the file says of its inputs.
    fn hinted(&mut self, conjecture: Conjecture) -> Conjecture;

    fn goal(&self, conjecture: Conjecture) -> Goal;

    fn search(&mut self, goal: &Arc<Goal>, options: &Options) -> Result<Findings, Self::Error>;
}

struct Inquiry<'a, S> {
    searcher: &'a mut S,
    claim: &'a Claim,
    theory: &'a Theory,
    options: &'a Options,
    /// Under the stand-ins.
    plain: Arc<Goal>,
    /// The units and tests of all turns.
    total: Findings,
}

/// A goal, and what was found of it.
type Found = (Arc<Goal>, Findings);

/// If the conjecture is refuted, the loader is left with that reading. Requires that it has none now.
pub fn search<S: Searcher>(
    searcher: &mut S,
    claim: &Claim,
    (conjecture, theory): (Conjecture, &Theory),
    options: &Options,
) -> Result<Searched, S::Error> {
    let (started, plain) = (Instant::now(), Arc::new(searcher.goal(conjecture)));
    let mut inquiry =
        Inquiry { searcher, claim, theory, options, plain, total: Findings::default() };
    let (goal, own) = inquiry.run()?;
    if own.counterexamples.is_empty() {
        inquiry.searcher.loader().adopt(None);
    }
    let Findings { units, shrinking, failed, .. } = inquiry.total;
    let stop = inquiry.stop().filter(|_| own.counterexamples.is_empty()).or(own.stop);
    let findings = Findings { units, shrinking, failed, stop, ..own };
    Ok(Searched { goal, findings, time: started.elapsed() })
}

/// The ways that have something left to try, and what the others found.
struct Ways {
    /// The first gets a whole turn, and the rest share one.
    models: Vec<(Model, Arc<Goal>)>,
    tables: Option<Tables>,
    table_goal: Option<Arc<Goal>>,
    carriers: Vec<Carriers>,
    seeks_terms: bool,
    /// A table can agree with any reading on the calls of one run.
    is_tabled: bool,
    /// Inputs are reached by steps, which the tables' goal does not take.
    steps_on: bool,
    tabled: Option<Found>,
    carried: Option<Findings>,
    /// Under the model in which most inputs met the hypotheses.
    unknown: Found,
}

impl Ways {
    /// Whether one that is no search of a goal has anything to do in this turn.
    fn has_others(&self, turn: u32) -> bool {
        !self.carriers.is_empty() || self.seeks_terms || self.steps_on && turn == 0
    }

    fn count(&self, turn: u32) -> usize {
        self.models.len()
            + usize::from(self.table_goal.is_some())
            + usize::from(self.has_others(turn))
    }

    fn best_claim(self, plain: Arc<Goal>) -> Found {
        let is_telling = |it: &Findings| it.coverage.as_ref().is_some_and(Coverage::is_telling);
        match (self.tabled, self.carried) {
            (Some(tabled), carried) if is_telling(&tabled.1) || carried.is_none() => tabled,
            (_, Some(carried)) => (plain, Findings { tally: self.unknown.1.tally, ..carried }),
            _ => self.unknown,
        }
    }
}

impl<S: Searcher> Inquiry<'_, S> {
    fn run(&mut self) -> Result<Found, S::Error> {
        let mut ways = self.ways();
        for turn in 0.. {
            let units = if ways.count(turn) == 1 {
                u64::MAX
            } else {
                FIRST_TURN_UNITS << (2 * turn.min(20))
            };
            if let Some(refuted) = self.try_models(&mut ways, units)? {
                return Ok(refuted);
            }
            let left = if ways.count(turn) == 1 { u64::MAX } else { units };
            if let Some(refuted) = self.try_tables(&mut ways, left)? {
                return Ok(refuted);
            }
            if ways.tabled.as_ref().is_some_and(|(goal, it)| it.prove_target(goal)) {
                break;
            }
            if let Some(refuted) = self.try_carriers(&mut ways, units)? {
                return Ok(refuted);
            }
            self.add_models(&mut ways, turn, units);
            if ways.count(turn + 1) == 0 || self.stop().is_some() {
                break;
            }
        }
        Ok(ways.best_claim(self.plain.clone()))
    }

    fn ways(&mut self) -> Ways {
        let (plain, theory) = (self.plain.clone(), self.theory);
        let tables = Tables::of(&plain.conjecture, theory);
        let is_tabled = tables.as_ref().is_some_and(|it| it.is_whole);
        let uses_finder = matches!(self.options.engine, Engine::Auto | Engine::Relational);
        let carriers = [true, false].into_iter().filter(|_| uses_finder);
        let mut models = Vec::new();
        if theory.axioms.is_empty() {
            models.push((Model::new(), plain.clone()));
        } else {
            self.offer(Model::new(), &mut models);
        }
        Ways {
            models,
            table_goal: tables
                .as_ref()
                .map(|it| Arc::new(self.searcher.goal(it.conjecture.clone()))),
            tables,
            carriers: carriers
                .filter_map(|is_plain| Carriers::of(&plain, theory, is_plain))
                .collect(),
            seeks_terms: !is_tabled && terms::has_functions(theory, &plain.conjecture.world),
            is_tabled,
            steps_on: plain.conjecture.hints.as_ref().is_some_and(|it| it.reached.is_some()),
            tabled: None,
            carried: None,
            unknown: (plain, Findings::default()),
        }
    }

    fn try_models(&mut self, ways: &mut Ways, units: u64) -> Result<Option<Found>, S::Error> {
        let count = ways.models.len() as u64;
        for (rank, (model, goal)) in std::mem::take(&mut ways.models).into_iter().enumerate() {
            let share = if rank == 0 { units } else { units / count };
            let findings = self.search(&goal, share, self.options.count)?;
            if !findings.counterexamples.is_empty() {
                return Ok(Some(self.with_choices(&model, (goal, findings))));
            }
            if findings.stop.is_some() && (!ways.is_tabled || ways.steps_on) {
                ways.models.push((model, goal.clone()));
            }
            if findings.tally.satisfying >= ways.unknown.1.tally.satisfying {
                ways.unknown = (goal, findings);
            }
        }
        Ok(None)
    }

    fn try_tables(&mut self, ways: &mut Ways, units: u64) -> Result<Option<Found>, S::Error> {
        let Some((tables, goal)) = ways.tables.as_ref().zip(ways.table_goal.take()) else {
            return Ok(None);
        };
        let mut findings = self.search(&goal, units, 1)?;
        if let Some(found) = findings.counterexamples.first() {
            let values = &found.values[..self.plain.conjecture.variables.len()];
            for model in tables.models(&found.values, &self.confirming()) {
                if let Some(refuted) = self.confirmed(&model, values, found.engine)? {
                    return Ok(Some(refuted));
                }
            }
            // It is false under some table, so no scope with that table in it may be claimed.
            (findings.coverage, ways.tabled) = (None, None);
        } else if findings.stop.is_some() {
            ways.table_goal = Some(goal.clone());
        }
        if tables.is_whole {
            let earlier = ways.tabled.take().map(|it| it.1);
            ways.tabled = Some((goal, tables.summed_up(findings, earlier)));
        }
        Ok(None)
    }

    fn try_carriers(&mut self, ways: &mut Ways, units: u64) -> Result<Option<Found>, S::Error> {
        for mut carriers in std::mem::take(&mut ways.carriers) {
            let meter =
                self.meter(if ways.is_tabled { units / 2 } else { units.saturating_mul(2) });
            let goes_on = loop {
                match carriers.advance(self.searcher.loader(), self.claim, &meter) {
                    Ok(Progress::Refuted(model, values)) => {
                        if let Some(found) = self.confirmed(&model, &values, Engine::Relational)? {
                            self.total.units += meter.spent();
                            return Ok(Some(found));
                        }
                    }
                    Ok(Progress::Covered(claim, example)) => {
                        ways.carried = claim.or(ways.carried.take());
                        if let Some(example) = example.filter(|_| !ways.is_tabled) {
                            self.offer(example, &mut ways.models);
                        }
                    }
                    Ok(Progress::Ended) | Err(Stop::Memory) => break false,
                    Err(_) => break true,
                }
            };
            self.total.units += meter.spent();
            ways.carriers.extend(goes_on.then_some(carriers));
        }
        Ok(None)
    }

    fn add_models(&mut self, ways: &mut Ways, turn: u32, units: u64) {
        let meter = self.meter(units);
        let tables = ways.tables.iter().filter(|_| ways.steps_on && turn == 0);
        let mut further = tables.flat_map(|it| it.constants(&meter)).collect_vec();
        self.total.units += meter.spent();
        if ways.seeks_terms {
            let (meter, place) = (self.meter(units / 2), self.claim.place);
            further.extend(terms::models(self.searcher.loader(), self.theory, place, turn, &meter));
            ways.seeks_terms = turn < terms::LAST_TURN;
            self.total.units += meter.spent();
        }
        further.into_iter().for_each(|it| self.offer(it, &mut ways.models));
    }

    fn stop(&self) -> Option<Stop> {
        let limits = &self.options.limits;
        let is_spent = limits.units.is_some_and(|all| self.total.units >= all);
        limits.check_clock().err().or(is_spent.then_some(Stop::Units))
    }

    fn limits(&self, units: u64) -> Limits {
        let limits = &self.options.limits;
        let left = limits.units.map_or(units, |all| all.saturating_sub(self.total.units));
        Limits { units: Some(units.min(left)), ..limits.clone() }
    }

    fn meter(&self, units: u64) -> Meter {
        Meter::new(self.limits(units))
    }

    fn confirming(&self) -> Meter {
        Meter::new(Limits { units: Some(CONFIRMING_UNITS), ..self.options.limits.only_cancel() })
    }

    fn search(&mut self, goal: &Arc<Goal>, units: u64, count: usize) -> Result<Findings, S::Error> {
        let options = Options { limits: self.limits(units), count, ..self.options.clone() };
        let mut findings = self.searcher.search(goal, &options)?;
        // A short turn leaves little for shrinking.
        if let [found] = &mut findings.counterexamples[..]
            && found.forms.is_empty()
            && goal.replacement().is_none()
            && options.limits.units != self.options.limits.units
        {
            let mut again =
                Findings::shrunk(found.values.clone(), found.engine, goal, self.options);
            again.counterexamples.pop().into_iter().for_each(|it| *found = it);
            (findings.units, findings.shrinking) =
                (findings.units + again.units, findings.shrinking + again.units);
        }
        self.total.units += findings.units;
        self.total.shrinking += findings.shrinking;
        self.total.failed = self.total.failed.or(findings.failed);
        Ok(findings)
    }

    /// The goal under `model`, if that is legal. The loader is left with it.
    fn goal_under(&mut self, model: &Model, meter: &Meter) -> Option<Arc<Goal>> {
        let conjecture = adopt_if_legal(self.searcher.loader(), self.claim, model, meter).ok()?;
        let conjecture = self.searcher.hinted(conjecture);
        Some(Arc::new(self.searcher.goal(conjecture)))
    }

    fn offer(&mut self, model: Model, models: &mut Vec<(Model, Arc<Goal>)>) {
        if models.iter().all(|it| it.0 != model) {
            let meter = self.meter(CONFIRMING_UNITS);
            models.extend(self.goal_under(&model, &meter).map(|goal| (model, goal)));
            self.total.units += meter.spent();
        }
    }

    fn confirmed(
        &mut self,
        model: &Model,
        values: &[Object],
        engine: Engine,
    ) -> Result<Option<Found>, S::Error> {
        let meter = self.confirming();
        let Some(goal) = self.goal_under(model, &meter) else { return Ok(None) };
        let outcome = Tester::new(&goal.conjecture, &meter).test_thoroughly(values);
        if outcome != Ok(TestResult::Refutes) || !goal.bounds.admit(values) {
            return Ok(None);
        }
        let mut findings = Findings::shrunk(values.to_vec(), engine, &goal, self.options);
        self.total.units += findings.units;
        self.total.shrinking += findings.shrinking;
        if self.options.count > 1 {
            let more = self.search(&goal, u64::MAX, self.options.count)?;
            findings = if more.counterexamples.is_empty() { findings } else { more };
        }
        Ok(Some(self.with_choices(model, (goal, findings))))
    }

    /// The same, with the values that choices take in the counterexamples made part of the model.
    fn with_choices(&mut self, model: &Model, (goal, findings): Found) -> Found {
        let (world, meter) = (&goal.conjecture.world, self.confirming());
        let mut trace = Trace::new(world, &meter);
        findings.counterexamples.iter().for_each(|it| _ = trace.run(&goal.conjecture, &it.values));
        let choices = self.theory.groups.iter().filter(|it| it.stand_in == StandIn::Search);
        let unread =
            choices.flat_map(|it| &it.members).filter(|id| model.iter().all(|it| it.0 != **id));
        let points = unread.map(|id| (*id, trace.points(*id))).filter(|it| !it.1.is_empty());
        let whole =
            model.iter().cloned().chain(points.map(|(id, it)| (id, Reading::At(it)))).collect_vec();
        // Loading the model again numbers its functions anew.
        let read = (!whole.is_empty()).then(|| self.goal_under(&whole, &meter)).flatten();
        if read.is_none() {
            self.searcher.loader().adopt(Some(model));
        }
        (read.unwrap_or(goal), findings)
    }
}
