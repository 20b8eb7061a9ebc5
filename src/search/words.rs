//! The tactics for hardware and low-level code, which take each integer at its full width at once.

use super::Goal;
use super::output::TacticOutput;
use super::symbolic::{MAX_BITWIDTH, cover_each, problem, solve};
use crate::budget::{Meter, Stop};
use crate::concrete::TestResult;
use crate::logic::Native;
use crate::shape::{Atoms, IntRange, Shapes};
use crate::symbolic::{Cuts, InputExtent, Method, Palette, SymbolicProblem};

/// The lengths of lists, round by round. Then they start again, with more units.
const LENGTHS: [usize; 12] = [2, 8, 24, 48, 1, 4, 16, 40, 96, 3, 12, 64];

const LEAST_ROUND_UNITS: u64 = 20_000;

/// A round searches for so many times what it cost to build.
const SEARCH_OVER_BUILDING: u64 = 4;

/// A solver that is stopped has nothing to show, so its rounds are so many times as long.
const SOLVER_PATIENCE: u64 = 16;

/// From then on, every third round allows any shift.
const UNITS_BEFORE_LONG_SHIFTS: u64 = 4_000_000;

/// Building may take so many times what a round is given, and may fail so often.
const MOST_BUILDING: u64 = 100;
const MAX_TIMES_TOO_LARGE: u32 = 6;

/// A range of so many bits is too wide to go through.
const WIDE_BITS: u64 = 8;

/// An input of a fixed form with so many bits or Booleans is a bundle of wires, or a run's cycles.
const MANY_CONSES: usize = 16;

impl Goal {
    /// Whether it looks like hardware or low-level code.
    pub(super) fn is_on_words(&self) -> bool {
        *self.is_on_words.get_or_init(|| self.looks_like_words(self.shapes(&Meter::unlimited())))
    }

    fn looks_like_words(&self, shapes: &Shapes) -> bool {
        use Native::*;
        let is_wide = |range: &IntRange| span(range).is_some_and(|bits| bits >= WIDE_BITS);
        let holds_bits = |id| {
            shapes[id].atoms.integers.as_ref().is_none_or(|it| matches!(span(it), Some(0 | 1)))
        };
        let is_bundle = |id| {
            shapes[id].min_conses >= MANY_CONSES
                && shapes.max_conses(id).is_some()
                && shapes.below([id]).all(holds_bits)
        };
        let world = &self.conjecture.world;
        let is_on_bits = |id| {
            matches!(
                world.function(id).native,
                Some(Logand | Logior | Logxor | Logbitp | Ash | Expt)
            )
        };
        shapes.reachable().any(|id| shapes[id].atoms.integers.as_ref().is_some_and(is_wide))
            || shapes.variables.iter().copied().any(is_bundle)
            || world.reachable(&self.conjecture.formula).into_iter().any(is_on_bits)
    }

    /// Whether it is on words, and its inputs are so many bits and no more.
    pub(super) fn is_one_circuit(&self) -> bool {
        let shapes = self.shapes(&Meter::unlimited());
        let is_finite = |it: &Atoms| {
            !(it.ratios || it.complexes || it.strings || it.symbols || it.others)
                && it.integers.as_ref().is_none_or(|it| span(it).is_some())
        };
        shapes.variables.iter().all(|id| shapes.max_conses(*id).is_some())
            && shapes.reachable().all(|id| is_finite(&shapes[id].atoms))
            && self.is_on_words()
    }
}

/// In bits.
fn span(range: &IntRange) -> Option<u64> {
    range.lo.as_ref().zip(range.hi.as_ref()).map(|(lo, hi)| (hi - lo).bits())
}

pub fn search(goal: &Goal, method: Method, output: &mut TacticOutput) -> Result<(), Stop> {
    let shapes = goal.shapes(&output.meter);
    let is_fixed = shapes.variables.iter().all(|id| shapes.max_conses(*id).is_some());
    let mut extent = InputExtent::new(goal.bounds.conses.clone(), 1, Palette::Wide);
    (extent.unrolling, extent.may_guess) = (4 * InputExtent::FIRST_UNROLLING, true);
    let (mut longest, mut times_too_large) = (usize::MAX, 0);
    for (round, length) in (0..).zip(LENGTHS.into_iter().cycle()) {
        let length = length.min(longest);
        let depth =
            |id| if shapes.ends_in_a_list(id) { length } else { (length + 1).ilog2() as usize };
        extent.depths = (!is_fixed).then(|| shapes.variables.iter().copied().map(depth).collect());
        extent.fills_lists = round % 5 < 4;
        extent.bitwidth = (goal.bitwidth() + [4, 16, 0, 32, 64][round % 5]).min(MAX_BITWIDTH);
        extent.palette = if round % 3 == 2 { Palette::Wide } else { Palette::Binary };
        let is_late = output.meter.spent() > UNITS_BEFORE_LONG_SHIFTS;
        extent.longest_shift = if is_late && round % 3 == 1 {
            InputExtent::ANY_SHIFT
        } else {
            InputExtent::SHORT_SHIFT
        };
        extent.attempt = round as u64;
        let least = LEAST_ROUND_UNITS.max(output.meter.spent() / if is_fixed { 2 } else { 8 });
        if method == Method::SolveWords && round % 3 == 0 && covers_target(goal, least, output)? {
            break;
        }
        let portion = output.meter.portion(MOST_BUILDING * least);
        match search_round(goal, &extent, method, (&portion, least), output) {
            Ok(None) => break,
            // A proof must do without the guess.
            Ok(Some(cuts)) if cuts.are_none() && cuts.has_guessed => extent.may_guess = false,
            Ok(Some(cuts)) if cuts.are_none() => break,
            Ok(Some(cuts)) if cuts.unrolling => _ = extent.extend_runs(&cuts, 2 * extent.unrolling),
            Ok(Some(_)) => {}
            Err(Stop::Units | Stop::Memory) => {
                output.meter.spend(0)?;
                times_too_large += 1;
                (longest, extent.unrolling) = (length.div_ceil(2), extent.unrolling.div_ceil(2));
            }
            Err(stop) => return Err(stop),
        }
        if times_too_large > MAX_TIMES_TOO_LARGE {
            break;
        }
        output.meter.spend(LEAST_ROUND_UNITS / 8)?;
    }
    Ok(())
}

/// Goes straight to the scope that the user asked for, since a narrower one teaches a solver nothing.
fn covers_target(goal: &Goal, least: u64, output: &mut TacticOutput) -> Result<bool, Stop> {
    let Some(target) = goal.target() else { return Ok(false) };
    match cover_each(goal, [target], &output.meter.portion(MOST_BUILDING * least), output) {
        Err(Stop::Units | Stop::Memory) => output.meter.spend(0).map(|()| false),
        covered => covered,
    }
}

/// `None` if the conjecture was proved. An error for lack of units means that it was too large to build.
fn search_round(
    goal: &Goal,
    extent: &InputExtent,
    method: Method,
    (portion, least): (&Meter, u64),
    output: &mut TacticOutput,
) -> Result<Option<Cuts>, Stop> {
    let mut problem = problem(goal, extent, portion)?;
    let cuts = problem.cuts().clone();
    let units = least.max(SEARCH_OVER_BUILDING * portion.spent());
    let units =
        if method == Method::SolveWords { units.saturating_mul(SOLVER_PATIENCE) } else { units };
    portion.allow(if cuts.are_none() { u64::MAX } else { units });
    let searched = match method {
        Method::SolveWords => solve(&mut problem, extent, method, output)
            .map(|it| it.ends_in_proof(goal, extent, output)),
        _ => propose_all(&mut problem, method, output).map(|()| false),
    };
    match searched {
        Ok(true) => Ok(None),
        Ok(false) | Err(Stop::Units | Stop::Memory) => output.meter.spend(0).map(|()| Some(cuts)),
        Err(stop) => Err(stop),
    }
}

/// Until a candidate is none, as one may be that rests on a guess.
fn propose_all(
    problem: &mut SymbolicProblem,
    method: Method,
    output: &mut TacticOutput,
) -> Result<(), Stop> {
    while let Some(values) = problem.refutation(method)?
        && output.propose_thoroughly(&values)? == TestResult::Refutes
    {}
    Ok(())
}
