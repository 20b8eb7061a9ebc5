//! Why a problem could not be solved.

use crate::budget::Stop;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FinderError {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error("the higher-order quantifier over `{variable}` cannot be skolemised")]
    HigherOrder { variable: String },
    #[error("a relation of arity {arity} with up to {tuples} tuples is too large")]
    TooLarge { arity: usize, tuples: u128 },
    #[error("`{name}` is not bound")]
    Unbound { name: String },
}
