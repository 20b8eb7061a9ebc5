//! A command of a model as a relational problem, and that problem's instances as Alloy's.

mod bound;
mod declarations;
mod expr;
mod extension;
mod fixed;
mod formula;
mod frame;
mod guards;
mod int;
mod naming;
mod problem;
mod query;
mod scopes;
mod translation;
mod translator;

pub use guards::GuardedLine;
pub use int::{Misfit, MisfitKind};
pub use problem::{AlloySettings, CommandProblem, Question};
pub use scopes::UsedScope;

use crate::budget::Stop;
use crate::source::Diagnostic;

/// Why a command has no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum AlloyFailure {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(transparent)]
    Refused(#[from] Diagnostic),
}
