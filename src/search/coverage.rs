//! The claim that a scope holds no counterexample beyond those reported.

use crate::lisp::Symbol;
use crate::shape::{Bounds, Scope};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    pub scope: Scope,
    /// No bound of any kind mattered, so the conjecture is a theorem.
    pub complete: bool,
    /// Nothing in the scope satisfies the hypotheses.
    pub vacuous: bool,
}

/// The readings of open functions that a scope was covered for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModelScope {
    /// Each was a variable of the goal, under its constraints.
    Tables { constants: Vec<Symbol>, tables: Vec<Symbol> },
    /// Variables were the elements, or lists of as many of them as the scope has conses.
    Carriers { elements: usize, functions: Vec<Symbol> },
}

impl Coverage {
    /// The conses that every variable was covered to.
    pub fn conses(&self) -> usize {
        self.scope.conses.iter().copied().min().unwrap_or(0)
    }

    /// Whether it holds more than a few trivial inputs.
    pub fn is_telling(&self) -> bool {
        !self.vacuous && (self.complete || self.conses().min(self.scope.bitwidth as usize) >= 2)
    }

    /// Whether this says more than `other`. Where neither includes the other, the more balanced does.
    pub fn beats(&self, other: &Coverage) -> bool {
        let merit = |coverage: &Coverage| {
            let Scope { conses, bitwidth } = &coverage.scope;
            let most = conses.iter().copied().max().unwrap_or(0);
            (coverage.complete, most.min(*bitwidth as usize), most, *bitwidth)
        };
        merit(self) > merit(other)
    }

    /// Whether every variable was covered up to the bound that the user gave it.
    pub fn reaches(&self, bounds: &Bounds) -> bool {
        let mut variables = self.scope.conses.iter().zip(&bounds.conses);
        self.complete
            || variables.all(|(covered, most)| most.is_none_or(|most| *covered >= most))
                && bounds.bitwidth.is_none_or(|bitwidth| self.scope.bitwidth >= bitwidth)
    }
}
