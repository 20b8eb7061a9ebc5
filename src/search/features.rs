//! An episode as numbers from -1 to 1, for a policy to look at.

use itertools::Itertools;

use super::{Episode, Goal, Tactic};
use crate::budget::Meter;
use crate::logic::{Native, Outline, Primitive};
use crate::shape::{AtomKind, Atoms, IntRange, ShapeId, Shapes};

const OF_GOAL: [&str; 25] = [
    "variables",
    "hypotheses",
    "formula-size",
    "own-functions",
    "recursive-functions",
    "shapes",
    "least-conses",
    "atom-variables",
    "list-variables",
    "tree-variables",
    "has-untyped-parts",
    "has-integers",
    "has-wide-integers",
    "has-bounded-integers",
    "has-ratios",
    "has-text",
    "has-symbols",
    "bitwidth",
    "constants",
    "multiplies",
    "divides",
    "works-on-bits",
    "has-equalities",
    "has-contracts",
    "has-target",
];

const OF_PROGRESS: [&str; 6] =
    ["units", "tested", "satisfying", "undecided", "covered-conses", "covered-bitwidth"];

/// Counts of units are scaled to reach 1 here.
const MANY_UNITS: f64 = 1e8;

/// Works out the features of one goal once, and those of its search at each look.
pub struct Features(Vec<f64>);

impl Features {
    pub fn names() -> Vec<String> {
        let of_tactics = ["spent", "available"].into_iter().cartesian_product(Tactic::ALL);
        let of_tactics = of_tactics.map(|(what, tactic)| format!("{what}:{}", tactic.name()));
        OF_GOAL.into_iter().chain(OF_PROGRESS).map(str::to_owned).chain(of_tactics).collect()
    }

    pub fn of(goal: &Goal) -> Features {
        Features(of_goal(goal).to_vec())
    }

    /// In the order of [`Features::names`].
    pub fn at(&self, episode: &Episode) -> Vec<f64> {
        let findings = episode.findings();
        let (tally, scope) = (findings.tally, findings.coverage.as_ref());
        let progress: [f64; OF_PROGRESS.len()] = [
            scaled(findings.units as f64 / 1e3, MANY_UNITS / 1e3),
            scaled(tally.tested as f64, 1e7),
            // On a logarithmic scale, since one in a thousand differs much from none.
            scaled(1e4 * tally.satisfying as f64 / tally.tested.max(1) as f64, 1e4),
            part(tally.undecided as usize, tally.tested as usize),
            scope.map_or(-1.0, |it| count(it.conses() + 1, 128)),
            scope.map_or(-1.0, |it| count(it.scope.bitwidth as usize, 64)),
        ];
        let spent = Tactic::ALL.map(|it| scaled(episode.spent(it) as f64 / 1e3, MANY_UNITS / 1e3));
        let available = Tactic::ALL.map(|it| flag(episode.is_available(it)));
        [&self.0[..], &progress, &spent, &available].concat()
    }
}

fn of_goal(goal: &Goal) -> [f64; OF_GOAL.len()] {
    let (conjecture, shapes) = (&goal.conjecture, goal.shapes(&Meter::unlimited()));
    let world = &conjecture.world;
    let reached = world.reachable(&conjecture.formula);
    let own = reached.iter().copied().filter(|id| !world.function(*id).built_in).collect_vec();
    let formula = Outline::of(&conjecture.formula);
    let written = || own.iter().map(|id| world.outline(*id)).chain([&formula]);
    let uses = |primitive| written().any(|it| it.primitives.contains(&primitive));
    let has_native = |natives: &[Native]| {
        reached.iter().any(|id| world.function(*id).native.is_some_and(|it| natives.contains(&it)))
    };
    let has_atoms =
        |test: &dyn Fn(&Atoms) -> bool| shapes.reachable().any(|id| test(&shapes[id].atoms));
    let has_range = |test: &dyn Fn(Option<u64>) -> bool| {
        let bits = |range: &IntRange| {
            range.lo.as_ref().zip(range.hi.as_ref()).map(|(lo, hi)| (hi - lo).bits())
        };
        has_atoms(&|atoms| atoms.integers.as_ref().is_some_and(|range| test(bits(range))))
    };
    let variables = |test: &dyn Fn(ShapeId) -> bool| {
        part(shapes.variables.iter().filter(|id| test(**id)).count(), shapes.variables.len())
    };
    let tells = |kind| goal.alphabet.kinds.contains(&kind);
    use Native::*;
    [
        count(conjecture.variables.len(), 16),
        count(conjecture.hypotheses.len(), 32),
        count(conjecture.formula.subterms().count(), 1_000),
        count(own.len(), 200),
        count(own.iter().filter(|id| world.outline(**id).callees.contains(id)).count(), 50),
        count(shapes.len(), 600),
        count(
            shapes.variables.iter().map(|id| shapes[*id].min_conses).fold(0, usize::saturating_add),
            100,
        ),
        variables(&|id| shapes[id].conses.is_empty()),
        variables(&|id| id != Shapes::ANY && shapes[id].is_list_like),
        variables(&|id| {
            id != Shapes::ANY && !shapes[id].is_list_like && shapes.max_conses(id).is_none()
        }),
        flag(shapes.reachable().contains(&Shapes::ANY)),
        flag(has_range(&|_| true)),
        flag(has_range(&|bits| bits.is_none_or(|bits| bits > 3))),
        flag(has_range(&|bits| bits.is_some_and(|bits| bits > 3))),
        flag(tells(AtomKind::Ratios) && has_atoms(&|atoms| atoms.ratios)),
        flag(tells(AtomKind::Characters) && has_atoms(&|atoms| atoms.strings || atoms.characters)),
        flag(has_atoms(&|atoms| atoms.symbols)),
        count(goal.bitwidth() as usize, 128),
        count(goal.alphabet.mentioned.len(), 200),
        flag(uses(Primitive::Multiply)),
        flag(uses(Primitive::Reciprocal) || has_native(&[Floor, Mod, Truncate, Rem, Ceiling])),
        flag(has_native(&[Logand, Logior, Logxor, Logbitp, Ash])),
        flag(!shapes.equalities.is_empty()),
        flag(reached.iter().any(|id| world.function(*id).is_outside_contract)),
        flag(goal.target().is_some()),
    ]
}

fn flag(holds: bool) -> f64 {
    if holds { 1.0 } else { -1.0 }
}

fn part(some: usize, all: usize) -> f64 {
    2.0 * some as f64 / all.max(1) as f64 - 1.0
}

fn count(count: usize, many: usize) -> f64 {
    scaled(count as f64, many as f64)
}

/// From -1 at 0, logarithmically, to 1 at `many` and beyond. Rounded, so that a policy's choices
/// do not depend on the last bit of a platform's logarithm.
fn scaled(amount: f64, many: f64) -> f64 {
    (1e4 * (2.0 * amount.ln_1p() / many.ln_1p() - 1.0)).round().min(1e4) / 1e4
}
