//! Hypotheses that define a variable in terms of the others.
//!
//! Given `(equal variable term)`, an engine can compute the variable instead of guessing it.

use rustc_hash::FxHashSet;

use crate::logic::{Conjecture, Primitive, Term, TermKind, World};

/// No term mentions its own variable or that of a later equality.
pub fn equalities(conjecture: &Conjecture) -> Vec<(usize, Term)> {
    let places_in = conjecture.places_in();
    let mut chosen: Vec<(usize, Term, Vec<usize>)> = Vec::new();
    let sides = conjecture.hypotheses.iter().filter_map(|h| sides(h, &conjecture.world));
    for (left, right) in sides.flat_map(|(a, b)| [(a, b), (b, a)]) {
        let TermKind::Var(_) = left.kind() else { continue };
        let [variable] = places_in(left)[..] else { continue };
        let mentioned = places_in(right);
        let mut needs = FxHashSet::from_iter(mentioned.iter().copied());
        // The list is in order, so one pass backwards finds all that the term depends on.
        for (defined, _, more) in chosen.iter().rev() {
            if needs.contains(defined) {
                needs.extend(more);
            }
        }
        if !needs.contains(&variable) && chosen.iter().all(|(defined, ..)| *defined != variable) {
            let (earlier, later): (Vec<_>, Vec<_>) =
                chosen.into_iter().partition(|(defined, ..)| needs.contains(defined));
            chosen = earlier;
            chosen.push((variable, right.clone(), mentioned));
            chosen.extend(later);
        }
    }
    chosen.into_iter().map(|(variable, term, _)| (variable, term)).collect()
}

/// The sides of `equal`, or of a function defined as `equal` of its two formals.
fn sides<'a>(term: &'a Term, world: &World) -> Option<(&'a Term, &'a Term)> {
    let arguments = match term.kind() {
        TermKind::Primitive(Primitive::Equal, arguments) => arguments,
        TermKind::Call(id, arguments) => {
            let function = world.function(*id);
            let formals: Vec<Term> = function.formals.iter().copied().map(Term::var).collect();
            (*function.body()? == Term::primitive(Primitive::Equal, formals))
                .then_some(arguments)?
        }
        _ => return None,
    };
    Some((&arguments[0], &arguments[1]))
}
