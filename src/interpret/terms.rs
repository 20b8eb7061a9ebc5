//! Reads open functions as simple terms, for constraints that no finite table meets: an order on the
//! numbers, a function that grows, a constructor with its selectors.

use std::sync::Arc;

use itertools::Itertools;

use super::legality::show;
use super::tables::is_tabular;
use crate::budget::Meter;
use crate::eval::Decider;
use crate::lisp::{Object, sym};
use crate::load::template::substitute;
use crate::load::{Loader, Model, StandIn, Theory};
use crate::logic::{FunctionId, Reading, Rewiring, Term, World};
use crate::source::Place;

/// Each turn up to this one seeks a few more models.
pub const LAST_TURN: u32 = 2;
const MODELS_PER_TURN: u64 = 3;

/// For one constraint. A term that meets it mostly does so in a few steps.
const STEPS: u64 = 3_000;

/// The readings that one attempt may try.
const MAX_TRIED: usize = 400;

/// By the number of formals that they need.
const MENU: [&str; 3] = [
    "(list nil t 0 1)",
    "(list x (nfix x) (ifix x) (+ 1 x) (+ 1 (nfix x)) (+ -1 x) (- x) (* 2 x) (* 2 (nfix x)) (abs (ifix x))
           (min (nfix x) 1) (car x) (cdr x) (list x) (not x)
           (natp x) (integerp x) (rationalp x) (symbolp x) (consp x) (atom x) (equal x 0))",
    "(list y (equal x y) (not (equal x y)) (< x y) (<= x y) (< y x) (<= y x) (+ x y) (- x y) (* x y)
           (min x y) (max x y) (cons x y) (cons y x) (or x y) (and x y))",
];

fn functions<'a>(theory: &'a Theory, world: &'a World) -> impl Iterator<Item = FunctionId> + 'a {
    let has_axioms = theory.axioms.iter().any(|it| !it.free_variables().is_empty());
    let groups = theory.groups.iter().filter(move |it| {
        it.constraints.is_some()
            && it.stand_in != StandIn::Search
            && (has_axioms || it.stand_in == StandIn::Lacking || !is_tabular(it, world))
    });
    groups.flat_map(|it| it.members.iter().copied())
}

pub fn has_functions(theory: &Theory, world: &World) -> bool {
    functions(theory, world).next().is_some()
}

/// Models that seem legal.
pub fn models(
    loader: &mut Loader,
    theory: &Theory,
    place: Place,
    turn: u32,
    meter: &Meter,
) -> Vec<Model> {
    let world = loader.world().clone();
    let menu = MENU.map(|text| loader.built_in_terms(text, place));
    let functions = functions(theory, &world).collect_vec();
    // Each is checked once the last of its functions has been read.
    let due = theory.formulas().filter_map(|formula| {
        let reached = world.reachable_outside_open([formula].into_iter());
        Some((functions.iter().rposition(|it| reached.contains(it))?, formula))
    });
    let decider = Decider::new(world.clone(), meter.clone());
    let mut chooser =
        TermChooser { due: due.collect(), world, functions, menu: &menu, decider, meter, left: 0 };
    let seeds = (0..MODELS_PER_TURN).map(|it| it + MODELS_PER_TURN * u64::from(turn));
    seeds.filter_map(|seed| chooser.model(seed)).collect()
}

struct TermChooser<'a> {
    world: Arc<World>,
    functions: Vec<FunctionId>,
    due: Vec<(usize, &'a Term)>,
    menu: &'a [Vec<Term>; 3],
    decider: Decider,
    meter: &'a Meter,
    left: usize,
}

impl<'a> TermChooser<'a> {
    fn model(&mut self, seed: u64) -> Option<Model> {
        let mut chosen = Vec::new();
        self.left = MAX_TRIED;
        self.extend(&mut chosen, &mut fastrand::Rng::with_seed(seed)).then_some(())?;
        let reading = |(id, term): (&FunctionId, &&Term)| {
            let formals = &self.world.function(*id).formals;
            let formal = |name| {
                [sym!("X"), sym!("Y")]
                    .iter()
                    .position(|it| *it == name)
                    .map(|at| Object::from(formals[at]))
            };
            (*id, Reading::Everywhere(substitute(&self.world.form_of(term), &formal)))
        };
        Some(self.functions.iter().zip(&chosen).map(reading).collect())
    }

    fn extend(&mut self, chosen: &mut Vec<&'a Term>, rng: &mut fastrand::Rng) -> bool {
        let Some(id) = self.functions.get(chosen.len()) else { return true };
        let arity = self.world.function(*id).formals.len();
        let mut terms = self.menu.iter().take(arity + 1).flatten().collect_vec();
        rng.shuffle(&mut terms);
        // A constant meets most constraints, and is what a witness mostly is.
        terms.sort_by_key(|it| it.as_constant().is_some());
        for term in terms {
            if self.left == 0 || self.meter.spend(10).is_err() {
                return false;
            }
            self.left -= 1;
            chosen.push(term);
            if self.meets_constraints(chosen) && self.extend(chosen, rng) {
                return true;
            }
            chosen.pop();
        }
        false
    }

    fn meets_constraints(&mut self, chosen: &[&Term]) -> bool {
        let mut rewiring = Rewiring::new(&self.world, Vec::new());
        for (id, term) in self.functions.iter().zip(chosen) {
            let formals = self.world.function(*id).formals.iter().copied().map(Term::var);
            let pairs = [sym!("X"), sym!("Y")].into_iter().zip(formals).collect_vec();
            self.world.define(rewiring.divert(*id), Term::clone(term).under(&pairs));
        }
        let mut due = self.due.iter().filter(|it| it.0 + 1 == chosen.len());
        due.all(|(_, it)| show(&rewiring.apply(it), &[], &mut self.decider, STEPS).is_ok())
    }
}
