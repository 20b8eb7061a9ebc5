//! Finds the arguments that a function descends through.

use rustc_hash::FxHashMap;

use crate::logic::{FunctionId, Primitive, Term, TermKind, World};

/// Only speed depends on these answers: a call means the same however it is split.
#[derive(Default)]
pub struct Descent {
    reachable: FxHashMap<FunctionId, Vec<FunctionId>>,
}

/// How a function recurs. Both lists are empty if it does not.
pub struct Recursion {
    /// The places of the arguments that some recursive call changes.
    pub changing: Vec<usize>,
    /// The places of the arguments to take one node at a time. There are none if a recursive call
    /// computes an argument, such as an accumulator, that would differ along every path of nodes.
    pub descending: Vec<usize>,
}

impl Descent {
    pub fn of(&mut self, world: &World, id: FunctionId) -> Recursion {
        let function = world.function(id);
        let mut changes = Vec::new();
        for term in function.body().into_iter().flat_map(Term::subterms) {
            if let TermKind::Call(callee, arguments) = term.kind()
                && self.reachable(world, *callee).contains(&id)
            {
                let passed_on = |place: usize, argument: &Term| matches!(argument.kind(), TermKind::Var(name) if function.formals.get(place) == Some(name));
                changes.extend(arguments.iter().enumerate().filter(|&(p, a)| !passed_on(p, a)));
            }
        }
        let is_changed = |place: &usize| changes.iter().any(|(changed, _)| changed == place);
        let changing: Vec<usize> = (0..function.formals.len()).filter(is_changed).collect();
        let computes = changes.iter().any(|(_, argument)| self.computes(world, argument));
        Recursion { descending: if computes { Vec::new() } else { changing.clone() }, changing }
    }

    fn computes(&mut self, world: &World, argument: &Term) -> bool {
        let uses = |term: &Term, primitives: &[Primitive]| {
            term.subterms().any(
                |part| matches!(part.kind(), TermKind::Primitive(p, _) if primitives.contains(p)),
            )
        };
        // Arithmetic inside a callee is let pass, since accessors such as `nth` count.
        let conses = |&id: &FunctionId| {
            world.function(id).body().is_some_and(|body| uses(body, &[Primitive::Cons]))
        };
        uses(argument, &[Primitive::Cons, Primitive::Add, Primitive::Multiply])
            || argument
                .callees()
                .any(|id| conses(&id) || self.reachable(world, id).iter().any(conses))
    }

    fn reachable(&mut self, world: &World, id: FunctionId) -> &[FunctionId] {
        self.reachable.entry(id).or_insert_with(|| world.reachable_from(id))
    }
}
