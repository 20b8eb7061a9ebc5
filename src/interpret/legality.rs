//! Whether readings meet their constraints, for all objects.

use itertools::Itertools;

use crate::budget::Meter;
use crate::eval::{Decider, Decision};
use crate::lisp::{Object, Symbol};
use crate::load::{Claim, Loader, Model, StandIn};
use crate::logic::{Conjecture, FunctionId, Reading, Term, TermKind, World};

/// For one constraint.
const STEPS: u64 = 6_000_000;

/// Why a model does not count.
pub enum Flaw {
    /// A constraint fails on these values of its variables.
    FailsOn(Vec<Object>),
    NotShown,
}

/// A constraint that says something of one function's value on each list of arguments alone. So
/// values may be taken from any readings that meet it, point by point.
pub struct Pointwise {
    pub function: FunctionId,
    /// Its variables that are the arguments.
    pub arguments: Vec<Symbol>,
}

pub fn pointwise(constraint: &Term, members: &[FunctionId], world: &World) -> Option<Pointwise> {
    let is_member =
        |term: &&Term| matches!(term.kind(), TermKind::Call(id, _) if members.contains(id));
    let call = constraint.subterms().filter(is_member).dedup().exactly_one().ok()?;
    let TermKind::Call(function, arguments) = call.kind() else { return None };
    let name = |it: &Term| if let TermKind::Var(name) = it.kind() { Some(*name) } else { None };
    let arguments: Vec<Symbol> = arguments.iter().map(name).collect::<Option<_>>()?;
    let hides_one = |term: &Term| match term.kind() {
        TermKind::Let(pairs, _) => pairs.iter().any(|it| arguments.contains(&it.0)),
        _ => false,
    };
    let mut others = constraint.callees().unique().filter(|id| id != function);
    let leads_back = |id| world.reachable_from(id).iter().any(|it| members.contains(it));
    (arguments.iter().all_unique()
        && !constraint.subterms().any(hides_one)
        && !others.any(leads_back))
    .then_some(Pointwise { function: *function, arguments })
}

/// Whether `formula` holds of all objects for its variables, but for those that are `given`.
pub fn show(
    formula: &Term,
    given: &[(Symbol, Object)],
    decider: &mut Decider,
    steps: u64,
) -> Result<(), Flaw> {
    let mut open = formula.free_variables();
    open.retain(|name| given.iter().all(|it| it.0 != *name));
    match decider.decide(&open, &Term::negation(formula.clone()), given, steps) {
        Ok(Decision::Never) => Ok(()),
        Ok(Decision::Met(values)) => Err(Flaw::FailsOn(values)),
        _ => Err(Flaw::NotShown),
    }
}

/// The claim's conjecture under `model`, which the loader is left with. A function that the model
/// does not read keeps its stand-in, which its `encapsulate` has proved legal.
pub fn adopt_if_legal(
    loader: &mut Loader,
    claim: &Claim,
    model: &Model,
    meter: &Meter,
) -> Result<Conjecture, Flaw> {
    loader.adopt(Some(model));
    let (conjecture, theory) = loader.theory(claim).map_err(|_| Flaw::NotShown)?;
    let world = &conjecture.world;
    let decider = &mut Decider::new(world.clone(), meter.clone());
    let reading = |id: FunctionId| {
        let is_it =
            |it: &&(FunctionId, Reading)| world.function(it.0).name == world.function(id).name;
        model.iter().find(is_it).map(|it| &it.1)
    };
    for group in
        theory.groups.iter().filter(|it| it.members.iter().any(|id| reading(*id).is_some()))
    {
        let Some(constraints) = &group.constraints else {
            // Then the model only says what the stand-in gives.
            if group.stand_in == StandIn::Search {
                continue;
            }
            return Err(Flaw::NotShown);
        };
        for constraint in constraints {
            let point = pointwise(constraint, &group.members, world);
            match point.as_ref().map(|it| (&it.arguments, reading(it.function))) {
                Some((_, None)) => {}
                Some((names, Some(Reading::At(points)))) => {
                    for (arguments, _) in points {
                        let given =
                            names.iter().copied().zip(arguments.iter().cloned()).collect_vec();
                        show(constraint, &given, decider, STEPS)?;
                    }
                }
                _ => show(constraint, &[], decider, STEPS)?,
            }
        }
    }
    theory.axioms.iter().try_for_each(|it| show(it, &[], decider, STEPS))?;
    Ok(conjecture)
}
