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
//! A [`Report`] has all that the program says: tests, audits, explanations and repairs too.
//!
//! ```
//! use pythia::{Checker, Outcome, Status};
//!
//! let report = Checker::new().report_str("(check= (+ 1 1) 3)");
//! assert_eq!((report.records[0].outcome, report.status), (Outcome::TestFailed, Status::Found));
//! ```

#![warn(missing_docs)]

mod alloy;
mod api;
mod audit;
mod bridge;
mod budget;
mod checking;
mod circuit;
mod cli;
mod concrete;
mod constree;
mod diagnosis;
mod eval;
mod explain;
mod interpret;
mod lisp;
mod load;
mod logic;
mod lsp;
mod record;
mod relational;
mod repair;
mod report;
mod search;
mod shape;
mod source;
mod spread;
mod symbolic;
mod word;

pub use api::{Checked, Checker, Error, Record, Report, Verdict};
#[cfg(fuzzing)]
pub use cli::fuzzing;
pub use cli::run;
pub use record::{Outcome, RecordKind, Status};
