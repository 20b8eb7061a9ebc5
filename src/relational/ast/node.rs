//! What the three sorts of node have in common.

use std::fmt;

use smallvec::SmallVec;

use super::{BoundVariable, Decl};

/// Facts about a whole subtree, computed when its root is built.
#[derive(Clone, Default)]
pub struct SubtreeFacts {
    pub free: SmallVec<[BoundVariable; 2]>,
    pub quantified: bool,
    pub higher_order: bool,
    pub names_atoms: bool,
    pub has_foreign: bool,
}

impl SubtreeFacts {
    pub(super) fn of<'a>(parts: impl IntoIterator<Item = &'a SubtreeFacts>) -> Self {
        parts.into_iter().fold(SubtreeFacts::default(), SubtreeFacts::with)
    }

    /// The summary of `body` under `decls`.
    pub(super) fn binding(decls: &[Decl], body: &SubtreeFacts) -> Self {
        decls.iter().rev().fold(body.clone(), |mut summary, decl| {
            summary.free.retain(|variable| *variable != decl.variable);
            summary.higher_order |= decl.is_higher_order();
            summary.with(decl.domain.summary())
        })
    }

    fn with(mut self, part: &SubtreeFacts) -> Self {
        for variable in &part.free {
            if !self.free.contains(variable) {
                self.free.push(variable.clone());
            }
        }
        self.quantified |= part.quantified;
        self.higher_order |= part.higher_order;
        self.names_atoms |= part.names_atoms;
        self.has_foreign |= part.has_foreign;
        self
    }
}

pub struct AstNode<K> {
    /// Absent only while the node is dropped.
    kind: Option<K>,
    pub summary: SubtreeFacts,
}

impl<K> AstNode<K> {
    pub(super) fn new(kind: K, summary: SubtreeFacts) -> Self {
        AstNode { kind: Some(kind), summary }
    }

    pub fn kind(&self) -> &K {
        self.kind.as_ref().expect("a live node has its kind")
    }
}

impl<K> Drop for AstNode<K> {
    /// A long chain of nodes must not overflow the stack.
    fn drop(&mut self) {
        stacker::maybe_grow(32 << 10, 1 << 20, || self.kind = None);
    }
}

impl<K: fmt::Debug> fmt::Debug for AstNode<K> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.kind().fmt(f)
    }
}
