//! Checks that the local witnesses under which a conjecture is read meet their constraints.

use std::sync::Arc;

use crate::budget::Limits;
use crate::load::{Claim, Loader};
use crate::logic::Conjecture;
use crate::search::{Engine, Goal, Options, search};
use crate::shape::Bounds;
use crate::source::Diagnostic;

/// For all the constraints together: about a tenth of a second.
const UNITS: u64 = 2_000_000;

/// The fault of a constraint that its witness breaks. ACL2 would refuse that `encapsulate`, so a
/// counterexample under the witness shows nothing.
pub fn broken_constraint(
    loader: &mut Loader,
    conjecture: &Conjecture,
    limits: &Limits,
) -> Option<Diagnostic> {
    let constraints = loader.constraints_behind(conjecture);
    let limits =
        Limits { units: Some(UNITS / constraints.len().max(1) as u64), ..limits.only_cancel() };
    let options = Options { engine: Engine::Auto, count: 1, jobs: 1, limits };
    let is_broken = |constraint: &&Claim| {
        loader.conjecture(constraint).is_ok_and(|it| {
            let bounds = Bounds { conses: vec![None; it.variables.len()], bitwidth: None };
            !search(&Arc::new(Goal::new(it, bounds, 0)), &options).counterexamples.is_empty()
        })
    };
    let broken = constraints.iter().find(is_broken)?;
    let message =
        "this constraint is false of its local witness, so its functions have no known model";
    Some(Diagnostic::new(message, broken.place))
}
