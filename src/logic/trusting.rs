//! A conjecture without the tests of its functions' contracts.
//!
//! Wherever the original has a value, the result has the same one, so it has every counterexample
//! of the original. It may have more, and it may hold where the original has no value: it serves to
//! find candidates, and never to claim a scope.

use std::sync::{OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::{Conjecture, Function, FunctionId, Meaning, Term, TermKind, World};
use crate::budget::deep;

impl Conjecture {
    /// `None` if there is no such test.
    pub fn trusting_contracts(&self) -> Option<Conjecture> {
        let world = &self.world;
        let own = world.reachable(&self.formula).into_iter().map(|id| (id, world.function(id)));
        let own: Vec<_> = own.filter_map(|(id, it)| Some((id, it, it.body()?))).collect();
        let is_tested = |term: &Term| valued_branch(term, world).is_some();
        own.iter().any(|(.., body)| body.subterms().any(is_tested)).then_some(())?;
        let copy = |function: &Function| {
            let (formals, meaning) = (function.formals.clone(), OnceLock::new());
            world.add(Function { formals, meaning, ..*function })
        };
        let mut copies = world.trusting_copies.lock().unwrap_or_else(PoisonError::into_inner);
        own.iter()
            .for_each(|(id, function, _)| _ = copies.entry(*id).or_insert_with(|| copy(function)));
        let trusting = |term: &Term| without_tests(term, world, &copies);
        for (id, _, body) in &own {
            world.function(copies[id]).meaning.get_or_init(|| Meaning::Defined(trusting(body)));
        }
        Some(Conjecture {
            formula: trusting(&self.formula),
            hypotheses: self.hypotheses.iter().map(trusting).collect(),
            conclusion: trusting(&self.conclusion),
            ..self.clone()
        })
    }
}

/// The body, if `term` is the test of a contract around it.
fn valued_branch<'a>(term: &'a Term, world: &World) -> Option<&'a Term> {
    let TermKind::If([_, then, otherwise]) = term.kind() else { return None };
    let TermKind::Call(id, _) = otherwise.kind() else { return None };
    world.function(*id).is_outside_contract.then_some(then)
}

fn without_tests(term: &Term, world: &World, copies: &FxHashMap<FunctionId, FunctionId>) -> Term {
    let part = |term: &Term| without_tests(term, world, copies);
    match (valued_branch(term, world), term.kind()) {
        (Some(branch), _) => deep(|| part(branch)),
        (_, TermKind::Call(id, arguments)) if let Some(copy) = copies.get(id) => {
            Term::call(*copy, &arguments[..]).map_children(part)
        }
        _ => term.map_children(part),
    }
}
