//! A command of a model as a relational problem, and that problem's instances as Alloy's.

mod bound;
mod declarations;
mod expr;
mod fixed;
mod formula;
mod frame;
mod int;
mod naming;
mod problem;
mod scopes;
mod translator;

pub use problem::{AlloySettings, CommandProblem};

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
