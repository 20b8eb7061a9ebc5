//! Finds the arguments that a function descends through.

use crate::logic::{FunctionId, Outline, Primitive, Term, TermKind, World};

/// How a function recurs. Both lists are empty if it does not. Only speed depends on them: a call
/// means the same however it is split.
pub struct Recursion {
    /// The places of the arguments that some recursive call changes.
    pub changing: Vec<usize>,
    /// The places of the arguments to take one node at a time. There are none if a recursive call
    /// computes an argument, such as an accumulator, that would differ along every path of nodes.
    pub descending: Vec<usize>,
}

impl Recursion {
    pub fn of(world: &World, id: FunctionId) -> Recursion {
        let function = world.function(id);
        let mut changes = Vec::new();
        for term in function.body().into_iter().flat_map(Term::subterms) {
            if let TermKind::Call(callee, arguments) = term.kind()
                && world.recur_together(id, *callee)
            {
                let passed_on = |place: usize, argument: &Term| matches!(argument.kind(), TermKind::Var(name) if function.formals.get(place) == Some(name));
                changes.extend(arguments.iter().enumerate().filter(|&(p, a)| !passed_on(p, a)));
            }
        }
        let is_changed = |place: &usize| changes.iter().any(|(changed, _)| changed == place);
        let changing: Vec<usize> = (0..function.formals.len()).filter(is_changed).collect();
        let computes = changes.iter().any(|(_, argument)| computes(world, argument));
        Recursion { descending: if computes { Vec::new() } else { changing.clone() }, changing }
    }
}

fn computes(world: &World, argument: &Term) -> bool {
    let own = Outline::of(argument).primitives;
    // Arithmetic inside a callee is let pass, since accessors such as `nth` count.
    let conses = |id: &FunctionId| world.outline(*id).primitives.contains(&Primitive::Cons);
    [Primitive::Cons, Primitive::Add, Primitive::Multiply].iter().any(|it| own.contains(it))
        || world.reachable(argument).iter().any(conses)
}
