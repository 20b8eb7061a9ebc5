//! Pythia finds the smallest counterexample to an ACL2 conjecture.
//!
//! ```
//! use pythia::{Checker, Verdict};
//!
//! let source = "
//!     (defun rev (x) (if (endp x) nil (append (rev (cdr x)) (list (car x)))))
//!     (defthm rev-rev (equal (rev (rev x)) x))";
//! let results = Checker::new().rlimit(100_000).check_str(source)?;
//! assert_eq!(results[0].verdict, Verdict::Counterexample(vec![("X".into(), "0".into())]));
//! # Ok::<(), pythia::Error>(())
//! ```
//!
//! Explanations, repairs and audits are offered only by the `pythia` program.

#![warn(missing_docs)]

mod alloy;
mod api;
mod audit;
mod budget;
mod circuit;
mod cli;
mod concrete;
mod constree;
mod eval;
mod explain;
mod lisp;
mod load;
mod logic;
mod relational;
mod repair;
mod report;
mod search;
mod shape;
mod source;
mod spread;
mod symbolic;

pub use api::{Checked, Checker, Error, Verdict};
#[cfg(fuzzing)]
pub use cli::fuzzing;
pub use cli::run;
