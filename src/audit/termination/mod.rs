//! Recursion that does not decrease its measure, or never ends.

mod examiner;
mod fix;
mod inputs;
mod run;
mod site;
mod value;

use super::{Auditor, Inputs};
use crate::lisp::{Object, Symbol};
use crate::load::OwnFunction;
use examiner::Examiner;
pub use fix::Fix;
pub use run::Loop;

pub struct Fault {
    pub inputs: Inputs,
    pub cause: Cause,
    /// A change after which the search found no fault.
    pub fix: Option<Fix>,
}

pub enum Cause {
    /// The declared measure does not decrease.
    Measure(Step),
    /// The declared measure lies outside the domain of its well-founded relation.
    NotOrdinal {
        measure: Object,
        value: Object,
        recogniser: Symbol,
    },
    Loop(Loop),
    /// Every measure that ACL2 could guess fails, and the likeliest fails here.
    NoMeasure(Step),
}

/// A recursive call, and what it does to the measure.
pub struct Step {
    /// As written, with its place.
    pub call: Object,
    /// The callee's formals and their values, where those could be computed.
    pub arguments: Inputs,
    pub measure: Object,
    /// Another, if the call goes to another function.
    pub callee_measure: Object,
    pub before: Object,
    pub after: Object,
}

pub fn of_function(auditor: &mut Auditor, function: &OwnFunction) -> Option<Fault> {
    let (clique, index) = auditor.loader.clique(function)?;
    let package = &function.package;
    // What Pythia itself generates for a library's macro lacks the library's measures.
    let sites = site::sites(&clique, &clique.members[index], auditor.loader.world());
    sites.iter().find_map(|site| site.form.place())?;
    let fault = Examiner::new(auditor, package, &clique, index).fault()?;
    let mut fixes = fix::candidates(auditor, &clique, index).into_iter();
    let fix = fixes.find(|(_, fixed)| {
        (0..fixed.members.len()).all(|index| Examiner::new(auditor, package, fixed, index).passes())
    });
    Some(Fault { fix: fix.map(|(fix, _)| fix), ..fault })
}
