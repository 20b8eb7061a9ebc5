//! The varisat back end.
//!
//! varisat cannot be interrupted, but it writes a proof as it searches and gives up if that fails.
//! So the proof goes to a writer that charges the meter and keeps nothing. The format is varisat's
//! own, since its DRAT writers panic on assumptions and on clauses added after a solve.
//!
//! The meter is consulted every 8 KB of proof, and can pause the search there, or stop it.
//!
//! varisat 0.2.2 can return too few failed assumptions after one assumption has failed on its own.
//! This works around that, and the truth-table test fails if the workaround is removed.

use std::io;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;
use varisat::{ExtendFormula, ProofFormat};

use super::{Literal, Solver};
use crate::budget::{Meter, Stop};

const PROOF_BYTES_PER_UNIT: usize = 2;

/// Charges for the bytes of proof, for as long as the solver is in use.
struct ProofToll(Weak<Meter>);

impl io::Write for ProofToll {
    fn write(&mut self, proof: &[u8]) -> io::Result<usize> {
        if let Some(meter) = self.0.upgrade() {
            meter
                .spend(proof.len().div_ceil(PROOF_BYTES_PER_UNIT) as u64)
                .map_err(io::Error::other)?;
        }
        Ok(proof.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Varisat {
    /// Dropped before the solver, whose last write must not wait for the meter.
    meter: Rc<Meter>,
    solver: varisat::Solver<'static>,
    model: Vec<bool>,
    failed: Vec<Literal>,
    /// Assumptions that failed on their own, and so are false for good. varisat 0.2.2 leaves a
    /// scratch flag set on such a variable; if its slot were reused, later cores could come out too
    /// small. A variable that is assumed while already true keeps its slot for ever, so the negation
    /// is assumed once (`to_pin`) and the variable never again.
    refuted: FxHashSet<Literal>,
    to_pin: Option<Literal>,
}

impl Varisat {
    pub fn new(meter: &Meter, checks_proofs: bool) -> Self {
        let meter = Rc::new(meter.clone());
        let mut solver = varisat::Solver::new();
        solver.write_proof(ProofToll(Rc::downgrade(&meter)), ProofFormat::Varisat);
        if checks_proofs {
            solver.enable_self_checking();
        }
        let refuted = FxHashSet::default();
        Varisat { meter, solver, model: Vec::new(), failed: Vec::new(), refuted, to_pin: None }
    }
}

impl Solver for Varisat {
    /// A tautology makes varisat queue its variable. Among equally active variables it takes the
    /// oldest, and then the rest from the newest down.
    fn declare(&mut self, variables: &[Literal]) -> Result<(), Stop> {
        self.model.resize(self.model.len() + variables.len(), false);
        for &literal in variables.iter().take(1).chain(variables.iter().skip(1).rev()) {
            self.solver.add_clause(&[literal, !literal]);
            self.meter.spend(1)?;
        }
        Ok(())
    }

    fn add_clause(&mut self, clause: &[Literal]) {
        self.solver.add_clause(clause);
    }

    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, Stop> {
        self.meter.spend(0)?;
        self.failed.clear();
        if let Some(&refuted) = assumptions.iter().find(|literal| self.refuted.contains(literal)) {
            self.failed.push(refuted);
            return Ok(false);
        }
        let open = assumptions.iter().copied().filter(|&literal| !self.refuted.contains(&!literal));
        self.solver.assume(&self.to_pin.take().into_iter().chain(open).collect::<Vec<_>>());
        let Ok(satisfiable) = self.solver.solve() else {
            return Err(self.meter.spend(0).expect_err("only the meter fails a proof"));
        };
        for literal in self.solver.model().unwrap_or_default() {
            self.model[literal.index()] = literal.is_positive();
        }
        self.failed.extend(self.solver.failed_core().unwrap_or_default());
        if let [alone] = self.failed[..] {
            self.refuted.insert(alone);
            self.to_pin = Some(!alone);
        }
        Ok(satisfiable)
    }

    fn failed(&self) -> &[Literal] {
        &self.failed
    }

    fn value(&self, literal: Literal) -> bool {
        self.model[literal.index()] == literal.is_positive()
    }
}
