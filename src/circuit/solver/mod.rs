//! The little that is asked of a SAT solver.

#[cfg(feature = "cadical")]
mod cadical;
mod varisat;

pub use ::varisat::Lit as Literal;

use crate::budget::{Meter, Stop};

/// Which solver to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    #[default]
    Varisat,
    /// With its proof checker following every step. A step that is rejected is a panic.
    CheckedVarisat,
    #[cfg(feature = "cadical")]
    Cadical,
}

impl Backend {
    pub(super) fn start(self, meter: &Meter) -> Box<dyn Solver> {
        match self {
            Backend::Varisat => Box::new(varisat::Varisat::new(meter, false)),
            Backend::CheckedVarisat => Box::new(varisat::Varisat::new(meter, true)),
            #[cfg(feature = "cadical")]
            Backend::Cadical => Box::new(cadical::Cadical::new(meter)),
        }
    }
}

/// An incremental solver that charges a meter as it works. After a [`Stop`] it stays stopped.
pub trait Solver {
    /// Introduces the variables of these literals. As far as it can, the solver first decides them
    /// in this order, and false.
    fn declare(&mut self, variables: &[Literal]) -> Result<(), Stop>;

    fn add_clause(&mut self, clause: &[Literal]);

    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, Stop>;

    /// Says that much will be propagated between conflicts, which a toll may have to allow for.
    fn expect_arithmetic(&mut self) {}

    /// After an unsatisfiable solve, assumptions that suffice for that answer.
    fn failed(&self) -> &[Literal];

    /// After a satisfiable solve, the literal's value.
    fn value(&mut self, literal: Literal) -> bool;
}
