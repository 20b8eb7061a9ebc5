//! Where the mistake behind a counterexample most likely is, and what would mend it.
//!
//! **Invariant.** An edit is read back from the text that is shown. With it the statement has been
//! searched for longer than it took to refute, and the file's other statements, the function's
//! termination and its contracts or guards have been searched too.
//!
//! The evidence is a set of cases: inputs on which the file's conjectures, tests and output contracts
//! hold or fail. Only a subterm that every failing case runs can be the one fault. Its mutants are
//! screened on the cases, the survivors ranked and tried out, and an input that refutes one joins the
//! cases. Without a mend, subterms rank by which runs pass through them, by whether another value
//! there would save the failing runs, and by how near a mutant came.

mod blame;
mod evidence;
mod inquiry;
mod locate;
mod missing_case;
mod mutants;
mod plausibility;
mod runner;
mod screen;
mod side_effects;
mod signature;
mod splice;
mod subject;
mod trial;
mod trust;

pub use blame::{Blame, Diagnosis, diagnose};
pub use evidence::{Specification, Statement};
pub use runner::TracedCall;
pub use splice::splice;
pub use trial::Edit;

use crate::lisp::{Object, Symbol};
use crate::source::Place;

/// A subterm that may be at fault.
pub struct Suspect {
    pub function: Symbol,
    pub place: Place,
    pub form: Object,
    /// Whether it is rather a case before it that is missing.
    pub lacks_case: bool,
    pub sighting: Option<Sighting>,
}

/// One evaluation of a suspect, on the counterexample.
pub struct Sighting {
    /// From the statement's call down to the one that holds the subterm.
    pub path: Vec<TracedCall>,
    pub gave: Object,
    /// What would have been better.
    pub needed: Option<Object>,
    /// Whether that value alone would have made the statement hold.
    pub suffices: bool,
}
