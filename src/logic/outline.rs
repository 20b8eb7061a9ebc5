//! What a term mentions, gathered once so that no search has to walk the term again.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{FunctionId, Primitive, Term, TermKind};
use crate::lisp::Object;

/// Each list is in the order of first occurrence.
#[derive(Debug, Default)]
pub struct Outline {
    /// Its subterms, itself among them.
    pub size: usize,
    pub callees: Vec<FunctionId>,
    pub primitives: Vec<Primitive>,
    /// With repeats, since comparing constants can take long.
    pub constants: Vec<Object>,
}

impl Outline {
    pub fn of(term: &Term) -> Outline {
        let (mut outline, mut callees) =
            (Outline::default(), IndexSet::<_, FxBuildHasher>::default());
        for part in term.subterms() {
            outline.size += 1;
            match part.kind() {
                TermKind::Call(id, _) => _ = callees.insert(*id),
                TermKind::Primitive(it, _) if !outline.primitives.contains(it) => {
                    outline.primitives.push(*it)
                }
                TermKind::Quote(value) if !part.is_nil() && !part.is_t() => {
                    outline.constants.push(value.clone())
                }
                _ => {}
            }
        }
        Outline { callees: callees.into_iter().collect(), ..outline }
    }
}
