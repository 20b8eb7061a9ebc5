//! The library's face: checks conjectures from Rust.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::audit::witness::broken_constraint;
use crate::budget::Limits;
use crate::load::{Claim, Loaded, Loader};
use crate::logic::Conjecture;
use crate::report::{self, Searched};
use crate::search::{Engine, Goal, Network, Options, search_by};
use crate::shape::Bounds;
use crate::source::Diagnostic;

/// Checks the conjectures of ACL2 or ACL2s source, as `pythia check` does, and prints nothing.
///
/// By default each conjecture has one second on all cores, and no bound on its inputs.
#[derive(Clone, Debug)]
#[must_use]
pub struct Checker {
    time: Option<Duration>,
    units: Option<u64>,
    conses: Option<usize>,
    bitwidth: Option<u32>,
    seed: u64,
}

/// What became of one conjecture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// As ACL2 prints it, if it has one.
    pub name: Option<String>,
    /// Where it starts, counted from 1.
    pub line: usize,
    /// What the search came to.
    pub verdict: Verdict,
}

/// The answer for one conjecture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is false: each variable with its value, as ACL2 prints them.
    Counterexample(Vec<(String, String)>),
    /// No input in a scope is a counterexample. Unless `complete`, a larger one may be.
    #[non_exhaustive]
    NoneInScope {
        /// The most conses in each variable's value.
        conses: usize,
        /// Integers fit this many bits, in two's complement.
        bitwidth: u32,
        /// No bound of any kind mattered.
        complete: bool,
    },
    /// Nothing was found and no scope was covered, for this reason.
    Unknown(String),
    /// It could not be searched, for this reason.
    Unsupported(String),
}

/// Source that cannot be read or parsed. The message has the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Default for Checker {
    fn default() -> Checker {
        let time = Some(Duration::from_secs(1));
        Checker { time, units: None, conses: None, bitwidth: None, seed: 0 }
    }
}

impl Checker {
    /// One with the default settings.
    pub fn new() -> Checker {
        Checker::default()
    }

    /// Limits each conjecture to this time, and lifts the limit on units.
    pub fn timeout(self, time: Duration) -> Checker {
        Checker { time: Some(time), units: None, ..self }
    }

    /// Limits each conjecture to these resource units, and turns the clock off. The verdict is then
    /// the same on every machine.
    pub fn rlimit(self, units: u64) -> Checker {
        Checker { time: None, units: Some(units), ..self }
    }

    /// Allows at most this many conses in each variable's value, and ends once that is covered.
    pub fn scope(self, conses: u16) -> Checker {
        Checker { conses: Some(conses.into()), ..self }
    }

    /// Allows only integers of this many bits in the inputs; at least 1.
    pub fn bitwidth(self, bits: u8) -> Checker {
        Checker { bitwidth: Some(bits.max(1).into()), ..self }
    }

    /// Seeds the search's random choices.
    pub fn seed(self, seed: u64) -> Checker {
        Checker { seed, ..self }
    }

    /// Checks each conjecture of `source`, in order.
    pub fn check_str(&self, source: &str) -> Result<Vec<Checked>, Error> {
        let mut loader = Loader::new();
        let loaded = loader.load_text("<source>", source.into());
        self.check_loaded(loader, loaded)
    }

    /// Checks each conjecture of a file, in order. It may include books.
    pub fn check_file(&self, path: impl AsRef<Path>) -> Result<Vec<Checked>, Error> {
        let mut loader = Loader::new();
        let loaded = loader.load_file(path.as_ref()).map_err(|cause| Error(cause.to_string()))?;
        self.check_loaded(loader, loaded)
    }

    fn check_loaded(&self, mut loader: Loader, loaded: Loaded) -> Result<Vec<Checked>, Error> {
        let world = loader.world().clone();
        if let Some(fault) = loaded.syntax_errors.first() {
            return Err(Error(fault.summary(&world.sources)));
        }
        let check = |claim: &Claim| Checked {
            name: claim.name.map(|name| claim.package.printer().print(&name.into())),
            line: world.sources.locate(claim.place).line,
            verdict: match self.decide(&mut loader, claim) {
                Ok(searched) => verdict(&searched),
                Err(fault) => Verdict::Unsupported(fault.summary(&world.sources)),
            },
        };
        Ok(loaded.claims.iter().map(check).collect())
    }

    fn decide(&self, loader: &mut Loader, claim: &Claim) -> Result<Searched, Diagnostic> {
        let searched = self.search(loader.conjecture(claim)?);
        let is_refuted = !searched.findings.counterexamples.is_empty();
        let broken = || broken_constraint(loader, &searched.goal.conjecture, &Limits::default());
        is_refuted.then(broken).flatten().map_or(Ok(searched), Err)
    }

    fn search(&self, conjecture: Conjecture) -> Searched {
        let (started, conses) = (Instant::now(), vec![self.conses; conjecture.variables.len()]);
        let goal =
            Arc::new(Goal::new(conjecture, Bounds { conses, bitwidth: self.bitwidth }, self.seed));
        let deadline = self.time.and_then(|time| started.checked_add(time));
        let limits = Limits { units: self.units, deadline, ..Limits::default() };
        let jobs = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let options = Options { engine: Engine::Auto, count: 1, jobs, limits };
        // A network never fails to choose.
        let findings = search_by(&mut Network::learned(), &goal, &options, &mut |_| {});
        Searched { goal, findings: findings.unwrap_or_default(), time: started.elapsed() }
    }
}

fn verdict(searched: &Searched) -> Verdict {
    let conjecture = &searched.goal.conjecture;
    let printer = conjecture.package.printer();
    match searched.verdict() {
        report::Verdict::False(found) => {
            let names = conjecture.variables.iter().map(|name| printer.print(&(*name).into()));
            Verdict::Counterexample(
                names.zip(found[0].values.iter().map(|it| printer.print(it))).collect(),
            )
        }
        report::Verdict::NoneInScope(it) => Verdict::NoneInScope {
            conses: it.conses(),
            bitwidth: it.scope.bitwidth,
            complete: it.complete,
        },
        report::Verdict::Unknown(reason) => Verdict::Unknown(reason),
    }
}
