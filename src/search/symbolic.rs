//! The tactics that hand the solver the whole conjecture.

use itertools::Itertools;

use super::output::TacticOutput;
use super::{Coverage, Goal};
use crate::budget::{Meter, Stop};
use crate::concrete::TestResult;
use crate::lisp::{Object, number};
use crate::shape::{AtomKind, IntRange, Scope};
use crate::symbolic::{Cuts, InputExtent, Method, Palette, SymbolicProblem};

/// Up to this size every tree with fewer conses is considered, whatever its depth.
const MAX_EXACT_CONSES: usize = 10;

const MAX_ROUNDS: u32 = 100;
const MAX_LENGTH: usize = 200;
pub(super) const MAX_BITWIDTH: u32 = 256;

/// What a round may cost at least, however little came before it.
const LEAST_ROUND_UNITS: u64 = 3_000_000;

/// Inputs on which the encoding cannot tell that are given to the evaluator, in each round.
const DOUBTS_TESTED: usize = 3;

/// What one problem came to.
pub(super) struct Round {
    pub cuts: Cuts,
    /// The extent holds no counterexample.
    is_settled: bool,
    is_vacuous: bool,
}

impl Round {
    fn is_proof(&self) -> bool {
        self.is_settled && self.cuts.leave_inputs_whole()
    }

    /// Claims the conjecture, if this proves it.
    pub fn ends_in_proof(
        &self,
        goal: &Goal,
        extent: &InputExtent,
        output: &mut TacticOutput,
    ) -> bool {
        let scope = goal.target().unwrap_or_else(|| goal.scope(0, extent.bitwidth));
        let coverage = Coverage { scope, complete: true, vacuous: self.is_vacuous };
        self.is_proof().then(|| output.covered(coverage)).is_some()
    }

    /// Whether runs were cut that matter, and may go further now.
    pub fn extends(&self, extent: &mut InputExtent, unrolling: u32) -> bool {
        !self.is_settled && extent.extend_runs(&self.cuts, unrolling)
    }
}

pub(super) fn problem<'a>(
    goal: &'a Goal,
    extent: &'a InputExtent,
    meter: &Meter,
) -> Result<SymbolicProblem<'a>, Stop> {
    let shapes = goal.shapes(meter);
    SymbolicProblem::new(
        &goal.conjecture,
        shapes,
        &goal.alphabet,
        &goal.bounds,
        extent,
        goal.circuit(meter, extent.attempt),
    )
}

fn round_of(
    goal: &Goal,
    extent: &InputExtent,
    meter: &Meter,
    output: &mut TacticOutput,
) -> Result<Round, Stop> {
    let covers_words = extent.palette == Palette::Scope && goal.is_on_words();
    let method = if covers_words { Method::SolveWords } else { Method::Solve };
    solve(&mut problem(goal, extent, meter)?, extent, method, output)
}

pub(super) fn solve(
    problem: &mut SymbolicProblem,
    extent: &InputExtent,
    method: Method,
    output: &mut TacticOutput,
) -> Result<Round, Stop> {
    let cuts = problem.cuts().clone();
    let mut round = Round { is_settled: !cuts.has_guessed, is_vacuous: false, cuts };
    let is_whole = round.cuts.leave_inputs_whole();
    if round.is_settled && (extent.palette == Palette::Scope || is_whole) {
        let Some(example) = problem.example()? else {
            return Ok(Round { is_vacuous: true, ..round });
        };
        // The encoding skips calls whose values do not matter, even if they never return.
        let outcome = output.propose_thoroughly(&example)?;
        round.is_settled = matches!(outcome, TestResult::Holds | TestResult::FailsHypotheses);
    }
    while let Some(values) = problem.refutation(method)? {
        round.is_settled = false;
        match output.propose_thoroughly(&values)? {
            TestResult::Refutes => {}
            TestResult::Undecided(_) => break,
            outcome => {
                debug_assert!(
                    round.cuts.has_guessed,
                    "the encoding is wrong: {values:?} gives {outcome:?}"
                );
                break;
            }
        }
    }
    for _ in 0..DOUBTS_TESTED {
        let Some(values) = problem.doubt(method)? else { break };
        round.is_settled = false;
        output.propose(&values)?;
    }
    Ok(round)
}

/// Covers ever larger scopes.
pub fn cover(goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
    cover_each(goal, goal.ladder(), &output.meter.clone(), output).map(drop)
}

/// Whether all were covered.
pub(super) fn cover_each(
    goal: &Goal,
    scopes: impl IntoIterator<Item = Scope>,
    meter: &Meter,
    output: &mut TacticOutput,
) -> Result<bool, Stop> {
    let mut extent = InputExtent::new(Vec::new(), 1, Palette::Scope);
    for scope in scopes {
        extent.conses = scope.conses.iter().copied().map(Some).collect();
        extent.bitwidth = scope.bitwidth;
        let mut round = round_of(goal, &extent, meter, output)?;
        while let unrolling = 2 * extent.unrolling
            && round.extends(&mut extent, unrolling)
        {
            round = round_of(goal, &extent, meter, output)?;
        }
        if !round.is_settled {
            return Ok(false);
        }
        output.covered(Coverage { scope, complete: round.is_proof(), vacuous: round.is_vacuous });
    }
    Ok(true)
}

/// Looks for large counterexamples with small integers.
pub fn deepen(goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
    let mut idle_rounds = 0;
    grow(goal, output, |extent, has_grown| {
        idle_rounds += u32::from(!has_grown);
        let deepest = extent.depths.iter().flatten().max().map_or(1, |depth| depth.ilog2());
        (Palette::Narrow, (2 + deepest).max(3) + idle_rounds)
    })
}

/// Looks for small counterexamples with wide integers, and with ratios.
pub fn widen(goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
    let shapes = goal.shapes(&output.meter);
    let atoms = || shapes.reachable().map(|id| &shapes[id].atoms);
    let is_wide = |range: &IntRange| {
        range.lo.as_ref().zip(range.hi.as_ref()).is_none_or(|(lo, hi)| (hi - lo).bits() > 3)
    };
    if !atoms().any(|atoms| {
        atoms.ratios || atoms.complexes || atoms.integers.as_ref().is_some_and(is_wide)
    }) {
        return Ok(());
    }
    let has_ratios = goal.alphabet.kinds.contains(&AtomKind::Ratios)
        && atoms().any(|atoms| atoms.ratios || atoms.complexes);
    let (mut round, mut idle_rounds) = (0, 0);
    grow(goal, output, |_, has_grown| {
        round += 1;
        idle_rounds += u32::from(!has_grown);
        match round % 2 {
            0 if has_ratios => (Palette::Rich, 3 + round / 4 + idle_rounds / 2),
            _ => (Palette::Wide, goal.bitwidth().max(8) + round + 2 * idle_rounds * idle_rounds),
        }
    })
}

/// Gives the lists each length in turn, as bounded model checking does with a run's steps.
pub fn lengthen(goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
    let shapes = goal.shapes(&output.meter);
    let lists = shapes.variables.iter().map(|id| shapes.ends_in_a_list(*id)).collect_vec();
    let mut extent = InputExtent::new(goal.bounds.conses.clone(), 1, Palette::Wide);
    extent.fills_lists = true;
    let longest = goal.bounds.conses.iter().map(|most| most.unwrap_or(MAX_LENGTH)).max();
    for length in 0..=longest.filter(|_| lists.contains(&true)).unwrap_or(0) {
        let small = (length + 1).ilog2();
        let depth = |is_list: &bool| if *is_list { length } else { small as usize };
        (extent.depths, extent.bitwidth) = (Some(lists.iter().map(depth).collect()), small + 2);
        let portion = output.meter.portion(LEAST_ROUND_UNITS.max(output.meter.spent()));
        loop {
            let unrolling = (2 * extent.unrolling).min(96 + 6 * length as u32);
            match round_of(goal, &extent, &portion, output) {
                Ok(round) if round.extends(&mut extent, unrolling) => {}
                Ok(_) | Err(Stop::Units) => break output.meter.spend(0)?,
                Err(stop) => return Err(stop),
            }
        }
    }
    Ok(())
}

/// Solves ever larger problems. Only sizes that were felt grow; `integers` is told whether any
/// did, and gives the round's integers. A round that costs far more than all before it is left
/// for a larger one, whose counterexamples may be easier to find than its own absence is to prove.
fn grow(
    goal: &Goal,
    output: &mut TacticOutput,
    mut integers: impl FnMut(&InputExtent, bool) -> (Palette, u32),
) -> Result<(), Stop> {
    let mut growths = vec![Growth::default(); goal.conjecture.variables.len()];
    let mut extent = InputExtent::new(goal.bounds.conses.clone(), 1, Palette::Narrow);
    let shapes = goal.shapes(&output.meter);
    let size = shapes.variables.iter().map(|id| !shapes[*id].conses.is_empty()).collect();
    let mut felt = Cuts { size, opened: vec![1; growths.len()], ..Cuts::default() };
    let mut times_outgrown = 0;
    for number in 0..MAX_ROUNDS {
        let before = extent.depths.replace(growths.iter().map(|growth| growth.depth).collect());
        let (palette, bitwidth) = integers(&extent, before.is_none() || felt.size.contains(&true));
        (extent.palette, extent.bitwidth) = (palette, bitwidth.min(MAX_BITWIDTH));
        let portion = output.meter.portion(LEAST_ROUND_UNITS.max(3 * output.meter.spent()));
        let solved = round_of(goal, &extent, &portion, output);
        let was_left = solved.is_err();
        match solved {
            Ok(round) if round.ends_in_proof(goal, &extent, output) => break,
            Ok(round) => {
                let unrolling = extent.unrolling * 3 / 2;
                round.extends(&mut extent, unrolling);
                felt = round.cuts;
            }
            Err(Stop::Units) => output.meter.spend(0)?,
            Err(Stop::Memory) if times_outgrown == 0 => times_outgrown += 1,
            Err(stop) => return Err(stop),
        }
        let variables = growths.iter_mut().zip(felt.size.iter().zip(&felt.opened));
        for (growth, (_, opened)) in variables.filter(|(_, (is_cut, _))| **is_cut) {
            if was_left { growth.creep() } else { growth.step(*opened, number) }
        }
    }
    Ok(())
}

/// The depth of one variable, paced so that its part of the problem grows by half each round.
#[derive(Clone, Copy)]
struct Growth {
    depth: usize,
    /// The depth before the last step, and the positions opened then.
    before: (usize, usize),
}

impl Default for Growth {
    fn default() -> Growth {
        Growth { depth: 1, before: (0, 1) }
    }
}

impl Growth {
    /// After a round that was left unsolved. That may have been large enough, and only unlucky, so
    /// the next is hardly larger and serves as a restart.
    fn creep(&mut self) {
        self.depth += 1 + self.depth / 8;
    }

    fn step(&mut self, opened: usize, round: u32) {
        const PACE: f64 = 1.5;
        // A tree doubles with each level, so it waits for the lists to catch up.
        if opened as f64 > 64.0 * PACE.powi(round as i32) {
            return;
        }
        let rate = (opened as f64 / self.before.1.max(1) as f64).ln()
            / (self.depth - self.before.0) as f64;
        let step = (PACE.ln() / rate.max(1e-3)).round() as usize;
        self.before = (self.depth, opened);
        self.depth += step.clamp(1, 1 + self.depth / 2);
    }
}

/// An assignment with fewer conses than `values` that the encoding says is a counterexample.
pub fn smaller(goal: &Goal, values: &[Object], meter: &Meter) -> Result<Option<Vec<Object>>, Stop> {
    let shapes = goal.shapes(meter);
    let least =
        shapes.variables.iter().map(|id| shapes[*id].min_conses).fold(0, usize::saturating_add);
    let conses: usize = values.iter().map(Object::conses).sum();
    let Some(spare) = conses.checked_sub(least.saturating_add(1)) else { return Ok(None) };
    let leaves = || values.iter().flat_map(Object::leaves);
    let widths =
        leaves().filter_map(Object::as_integer).map(|n| number::integer_length(&n) as u32 + 2);
    let most = shapes.variables.iter().zip(&goal.bounds.conses);
    let most =
        most.map(|(id, most)| (shapes[*id].min_conses + spare).min(most.unwrap_or(usize::MAX)));
    let has_ratios = leaves().any(|x| x.is_number() && !x.is_integer());
    let palette = if has_ratios { Palette::Rich } else { Palette::Narrow };
    let bitwidth = widths.fold(3, u32::max).min(MAX_BITWIDTH);
    let extent = InputExtent {
        depths: (conses > MAX_EXACT_CONSES).then(|| vec![conses; values.len()]),
        total_conses: Some(conses - 1),
        unrolling: 2 * InputExtent::FIRST_UNROLLING,
        ..InputExtent::new(most.map(Some).collect(), bitwidth, palette)
    };
    problem(goal, &extent, meter)?.refutation(Method::Solve)
}
