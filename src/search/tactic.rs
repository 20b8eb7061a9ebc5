//! The ways of searching, as one table.

use std::fmt;

use super::output::TacticOutput;
use super::recast::{Guess, RecastGoal};
use super::{Goal, concrete, constree, symbolic, words};
use crate::budget::{Meter, Stop};
use crate::concrete::{Taste, breed, deepen, evolve, mutate, sample};
use crate::symbolic::Method;

/// A family of tactics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Auto,
    Relational,
    Symbolic,
    Concrete,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Engine::Auto => "auto",
            Engine::Relational => "relational",
            Engine::Symbolic => "symbolic",
            Engine::Concrete => "concrete",
        }
    }

    pub(super) fn has(self, tactic: Tactic) -> bool {
        self == Engine::Auto || tactic.engine() == self
    }
}

/// What a tactic does about the tests of contracts, which read whole arguments at every call. That
/// undoes laziness and makes a recursion quadratic.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contracts {
    Tested,
    /// Until a candidate breaks one. Meanwhile the tactic can cover nothing.
    Assumed,
}

/// Runs until the meter stops it or it has nothing left to try.
type Procedure = fn(&Goal, &mut TacticOutput) -> Result<(), Stop>;

/// The goals on which a tactic has something to do.
#[derive(Clone, Copy)]
enum Goals {
    All,
    /// Those that it can recast with a guess.
    Guessed(Guess),
    Recursive,
    OnWords,
    NotOneCircuit,
}

/// A name, on which saved policies and agents rely; an engine; a share of each round of full length.
struct Row(&'static str, Engine, u64, Contracts, Goals, Procedure);

/// Cheapest first. Finding has larger shares than covering, and the relational tactics, which never
/// see the conclusion, have the least.
#[rustfmt::skip]
const TABLE: &[Row] = {
    use Contracts::{Assumed, Tested};
    use Goals::{All, Guessed, NotOneCircuit, OnWords, Recursive};
    use Guess::{Reached, Typed};
    use Engine::{Concrete, Relational, Symbolic};
    &[
        Row("enumerate", Concrete, 1, Tested, All, concrete::enumerate),
        Row("narrow", Concrete, 24, Assumed, All, |goal, out| concrete::run(goal, out, |it, out| deepen(it, out))),
        Row("sample", Concrete, 4, Assumed, All, |goal, out| concrete::run(goal, out, |it, out| sample(it, out))),
        Row("mutate", Concrete, 12, Assumed, All, |goal, out| concrete::run(goal, out, |it, out| mutate(it, out))),
        Row("breed", Concrete, 4, Assumed, All, |goal, out| concrete::run(goal, out, |it, out| breed(it, out))),
        Row("narrow-cover", Concrete, 2, Tested, All, concrete::cover),
        Row("symbolic-deepen", Symbolic, 12, Assumed, All, symbolic::deepen),
        Row("symbolic-widen", Symbolic, 6, Assumed, NotOneCircuit, symbolic::widen),
        Row("symbolic-lengthen", Symbolic, 4, Assumed, All, symbolic::lengthen),
        Row("symbolic-cover", Symbolic, 4, Tested, All, symbolic::cover),
        Row("relational-sample", Relational, 1, Tested, All, constree::sample),
        Row("relational-cover", Relational, 1, Tested, All, constree::exhaust),
        Row("typed-narrow", Concrete, 3, Assumed, Guessed(Typed), |goal, out| concrete::run(goal, out, |it, out| deepen(it, out))),
        Row("typed-sample", Concrete, 3, Assumed, Guessed(Typed), |goal, out| concrete::run(goal, out, |it, out| sample(it, out))),
        Row("typed-mutate", Concrete, 6, Assumed, Guessed(Typed), |goal, out| concrete::run(goal, out, |it, out| mutate(it, out))),
        Row("explore", Concrete, 18, Assumed, Guessed(Reached), concrete::explore),
        Row("evolve-small", Concrete, 20, Assumed, Recursive, |goal, out| concrete::run(goal, out, |it, out| evolve(it, Taste::Small, out))),
        Row("evolve-large", Concrete, 48, Assumed, Recursive, |goal, out| concrete::run(goal, out, |it, out| evolve(it, Taste::Large, out))),
        Row("words-solve", Symbolic, 60, Assumed, OnWords, |goal, out| words::search(goal, Method::SolveWords, out)),
        Row("words-simulate", Symbolic, 36, Assumed, OnWords, |goal, out| words::search(goal, Method::Simulate, out)),
        Row("words-propagate", Symbolic, 12, Assumed, OnWords, |goal, out| words::search(goal, Method::Propagate, out)),
    ]
};

/// A row of the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tactic(usize);

impl Tactic {
    /// It runs first, once, on the calling thread.
    pub const OPENING: Tactic = Tactic(0);

    pub const ALL: [Tactic; TABLE.len()] = {
        let (mut all, mut index) = ([Tactic::OPENING; TABLE.len()], 0);
        while index < TABLE.len() {
            all[index] = Tactic(index);
            index += 1;
        }
        all
    };

    pub fn named(name: &str) -> Option<Tactic> {
        Tactic::ALL.into_iter().find(|tactic| tactic.name() == name)
    }

    pub fn index(self) -> usize {
        self.0
    }

    pub fn name(self) -> &'static str {
        TABLE[self.0].0
    }

    pub fn engine(self) -> Engine {
        TABLE[self.0].1
    }

    pub fn share(self) -> u64 {
        TABLE[self.0].2
    }

    /// Whether it goes through small inputs before large ones. Only such a tactic tests contracts.
    pub(super) fn is_systematic(self) -> bool {
        TABLE[self.0].3 == Contracts::Tested
    }

    pub(super) fn guesses(self) -> bool {
        matches!(TABLE[self.0].4, Goals::Guessed(_))
    }

    /// What it runs on in place of `goal`, if it guesses and there is something to guess.
    pub(super) fn recast(self, goal: &Goal) -> Option<&RecastGoal> {
        if let Goals::Guessed(guess) = TABLE[self.0].4 { goal.guess(guess) } else { None }
    }

    /// False if it would end at once, which is cheaper to know than to start a thread for.
    pub(super) fn suits(self, goal: &Goal) -> bool {
        match TABLE[self.0].4 {
            Goals::All | Goals::Guessed(_) => true,
            Goals::Recursive => {
                let shapes = goal.shapes(&Meter::unlimited());
                shapes.reachable().any(|id| shapes.same_cycle(id, id))
            }
            Goals::OnWords => goal.is_on_words(),
            Goals::NotOneCircuit => !goal.is_one_circuit(),
        }
    }

    /// Requires its [recast](Tactic::recast) for `goal`, if it guesses.
    pub(super) fn run(self, goal: &Goal, output: &mut TacticOutput) -> Result<(), Stop> {
        let Row(.., contracts, _, procedure) = TABLE[self.0];
        if !self.suits(goal) {
            return Ok(());
        }
        if contracts == Contracts::Assumed
            && let Some(trusting) = goal.trusting()
        {
            output.assuming_contracts(|output| procedure(trusting, output))?;
        }
        procedure(goal, output)
    }
}

impl fmt::Debug for Tactic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
