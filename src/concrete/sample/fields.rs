//! Words as the bit fields that the code slices out of them.
//!
//! A fault in hardware wants each field at an edge of its own: a sparse mantissa under an exponent near
//! its bias. Where the fields part is learnt from runs on random words, by watching what is done to
//! those very words.

use std::collections::BTreeSet;

use fastrand::Rng;
use indexmap::IndexSet;
use itertools::Itertools;

use super::atoms::pick;
use super::{InputRunner, Sampler};
use crate::budget::Stop;
use crate::concrete::ConcreteProblem;
use crate::concrete::interval::{Interval, integer, word};
use crate::eval::{MachineValue, RunObserver};
use crate::logic::Native;
use crate::shape::ShapeId;

/// Learning costs a few runs, so it waits until a tactic has spent this much.
pub const LEARNING_DELAY: u64 = 10_000;

const RUNS: usize = 4;
const MAX_CALLS_SEEN: usize = 4_000;
const LEAST_WIDTH: u32 = 12;

/// The bits of the words in `range`, if they are many.
fn width(range: Interval) -> Option<u32> {
    let bits = (range.hi > 0).then(|| range.hi.ilog2() + 1)?;
    (bits >= LEAST_WIDTH).then_some(if bits > 118 { 64 } else { bits })
}

#[derive(Default)]
struct NativeCalls(IndexSet<(Native, MachineValue, MachineValue)>);

impl RunObserver for NativeCalls {
    fn native(&mut self, native: Native, a: MachineValue, b: MachineValue) {
        if self.0.len() < MAX_CALLS_SEEN {
            self.0.insert((native, a, b));
        }
    }
}

/// The positions at which a call parts the bits of its operand `a`, where `b` is the other.
fn cuts(native: Native, is_first: bool, b: i128) -> Vec<u32> {
    match (native, is_first) {
        (Native::Floor | Native::Mod, true) if b > 0 && b.count_ones() == 1 => vec![b.ilog2()],
        (Native::Ash, true) if (-127..0).contains(&b) => vec![-b as u32],
        (Native::Logbitp, false) if (0..127).contains(&b) => vec![b as u32, b as u32 + 1],
        (Native::Logand, _) if (b ^ b << 1).count_ones() <= 4 => {
            (1..127).filter(|at| (b ^ b << 1) >> at & 1 == 1).collect()
        }
        _ => Vec::new(),
    }
}

impl Sampler<'_> {
    pub fn learn_fields(
        &mut self,
        problem: &ConcreteProblem,
        runner: &mut InputRunner,
    ) -> Result<(), Stop> {
        let conjecture = problem.conjecture;
        let is_wide = |id: ShapeId| width(self.menu(id).integers).is_some();
        let reached = || conjecture.world.reachable(&conjecture.formula).into_iter();
        if !problem.shapes.reachable().any(is_wide)
            || reached().all(|id| conjecture.world.function(id).native.is_none())
        {
            return Ok(());
        }
        let parts = conjecture.hypotheses.iter().chain([&conjecture.conclusion]);
        let (entries, mut input) = (parts.map(|it| runner.compile(it)).collect_vec(), Vec::new());
        let mut found: BTreeSet<(ShapeId, u32)> = BTreeSet::new();
        for _ in 0..RUNS {
            self.restyle(3, false);
            self.sample(&mut input);
            let mut words = Vec::new();
            for node in
                input.iter_mut().filter(|it| it.atom.as_ref().is_some_and(|it| it.is_integer()))
            {
                let range = self.menu(node.shape).integers;
                // An unbounded number may be a count, which must stay small.
                if let Some(bits) = width(range).filter(|_| range.hi >> 118 == 0) {
                    let n = range.fold(self.atoms.rng.i128(0..1 << bits));
                    node.atom = Some(integer(n));
                    words.push((n, node.shape));
                }
            }
            runner.prepare(&input)?;
            if words.is_empty() {
                continue;
            }
            let mut calls = NativeCalls::default();
            entries.iter().try_for_each(|it| runner.watch(*it, &mut calls))?;
            for (native, a, b) in calls.0 {
                let [Some(a), Some(b)] = [a, b].map(|it| word(&runner.machine.heap.atom(it)))
                else {
                    continue;
                };
                for (own, other, is_first) in [(a, b, true), (b, a, false)] {
                    let shapes = words.iter().filter(|it| it.0 == own).map(|it| it.1);
                    found.extend(shapes.cartesian_product(cuts(native, is_first, other)));
                }
            }
        }
        found.into_iter().for_each(|(shape, cut)| self.menu_mut(shape).cuts.push(cut));
        Ok(())
    }
}

/// A word whose fields are each at some edge. `cuts` rise; without any, the word is parted at random.
pub fn draw(rng: &mut Rng, range: Interval, cuts: &[u32]) -> Option<i128> {
    let bits = width(range)?;
    let mut ends =
        cuts.iter().copied().filter(|it| (1..bits).contains(it) && rng.u8(..4) > 0).collect_vec();
    ends.extend(cuts.is_empty().then(|| rng.u32(1..bits)));
    let fields = [0].into_iter().chain(ends).chain([bits]).tuple_windows();
    Some(fields.map(|(low, high)| field(rng, high - low) << low).sum())
}

/// `n` with one of its fields drawn anew.
pub fn redraw(rng: &mut Rng, n: i128, range: Interval, cuts: &[u32]) -> Option<i128> {
    let bits = width(range).filter(|_| !cuts.is_empty())?;
    let inner = cuts.iter().copied().filter(|it| (1..bits).contains(it));
    let fields = [0].into_iter().chain(inner).chain([bits]).tuple_windows().collect_vec();
    let (low, high): (u32, u32) = pick(rng, &fields);
    Some(n & !((1 << high) - (1 << low)) | field(rng, high - low) << low)
}

fn field(rng: &mut Rng, bits: u32) -> i128 {
    let (ones, small) = ((1 << bits) - 1, pick(rng, &[0, 1, 1, 2, 3]));
    let top = rng.i128(0..8) << bits >> 3;
    ones & match rng.u8(..12) {
        0 | 1 => small,
        2 | 3 => ones - small,
        4 | 5 => (ones >> 1) + rng.i128(-2..=2),
        6 => top,
        7 => top | small,
        8 => 1 << rng.u32(..bits) | small & 1,
        9 => ones << rng.u32(..bits),
        _ => rng.i128(0..=ones),
    }
}
