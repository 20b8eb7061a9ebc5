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

use std::cell::Cell;
use std::io;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;
use varisat::{ExtendFormula, ProofFormat};

use super::{Literal, Solver};
use crate::budget::{Meter, Stop};

const PROOF_BYTES_PER_UNIT: usize = 2;

/// In a search on arithmetic, a byte costs as much again for so many variables.
const VARIABLES_PER_SURCHARGE: usize = 16_000;
const MAX_RATE: usize = 5;

struct Tariff {
    meter: Meter,
    rate: Cell<usize>,
}

/// Charges for the bytes of proof, for as long as the solver is in use.
struct ProofToll(Weak<Tariff>);

impl io::Write for ProofToll {
    fn write(&mut self, proof: &[u8]) -> io::Result<usize> {
        if let Some(tariff) = self.0.upgrade() {
            let units = tariff.rate.get() * proof.len().div_ceil(PROOF_BYTES_PER_UNIT);
            tariff.meter.spend(units as u64).map_err(io::Error::other)?;
        }
        Ok(proof.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Varisat {
    /// Dropped before the solver, whose last write must not wait for the meter.
    tariff: Rc<Tariff>,
    most_rate: usize,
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
        let tariff = Rc::new(Tariff { meter: meter.clone(), rate: Cell::new(1) });
        let mut solver = varisat::Solver::new();
        solver.write_proof(ProofToll(Rc::downgrade(&tariff)), ProofFormat::Varisat);
        if checks_proofs {
            solver.enable_self_checking();
        }
        let refuted = FxHashSet::default();
        Varisat {
            tariff,
            most_rate: 1,
            solver,
            model: Vec::new(),
            failed: Vec::new(),
            refuted,
            to_pin: None,
        }
    }
}

impl Solver for Varisat {
    /// A tautology makes varisat queue its variable. Among equally active variables it takes the
    /// oldest, and then the rest from the newest down.
    fn declare(&mut self, variables: &[Literal]) -> Result<(), Stop> {
        self.model.resize(self.model.len() + variables.len(), false);
        for &literal in variables.iter().take(1).chain(variables.iter().skip(1).rev()) {
            self.solver.add_clause(&[literal, !literal]);
            self.tariff.meter.spend(1)?;
        }
        Ok(())
    }

    fn add_clause(&mut self, clause: &[Literal]) {
        self.solver.add_clause(clause);
    }

    fn solve(&mut self, assumptions: &[Literal]) -> Result<bool, Stop> {
        self.tariff.meter.spend(0)?;
        self.failed.clear();
        if let Some(&refuted) = assumptions.iter().find(|literal| self.refuted.contains(literal)) {
            self.failed.push(refuted);
            return Ok(false);
        }
        let open = assumptions.iter().copied().filter(|&literal| !self.refuted.contains(&!literal));
        self.solver.assume(&self.to_pin.take().into_iter().chain(open).collect::<Vec<_>>());
        self.tariff.rate.set(self.most_rate.min(1 + self.model.len() / VARIABLES_PER_SURCHARGE));
        let answer = self.solver.solve();
        self.tariff.rate.set(1);
        let Ok(satisfiable) = answer else {
            return Err(self.tariff.meter.spend(0).expect_err("only the meter fails a proof"));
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

    fn expect_arithmetic(&mut self) {
        self.most_rate = MAX_RATE;
    }

    fn failed(&self) -> &[Literal] {
        &self.failed
    }

    fn value(&mut self, literal: Literal) -> bool {
        self.model[literal.index()] == literal.is_positive()
    }
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use fastrand::Rng;
    use itertools::Itertools;

    use super::*;

    /// Whether some core is too small, by brute force. Without its workaround varisat gives such cores.
    fn has_a_bad_core(seed: u64, checks_proofs: bool) -> bool {
        let (mut rng, mut clauses) = (Rng::with_seed(seed), Vec::<Vec<Literal>>::new());
        let mut solver = Varisat::new(&Meter::unlimited(), checks_proofs);
        (0..10).any(|count| {
            solver.declare(&[Literal::from_index(count, true)]).unwrap();
            let mut some = |most| {
                let length = rng.usize(1..=most);
                (0..length)
                    .map(|_| Literal::from_index(rng.usize(..=count), rng.bool()))
                    .collect_vec()
            };
            clauses.push([some(2), some(1)].concat());
            solver.add_clause(&clauses[count]);
            (0..3).any(|_| {
                (solver.to_pin, solver.refuted) = Default::default();
                let is_satisfiable = solver.solve(&some(4)).unwrap();
                let holds =
                    |row: usize, it: &Literal| (row >> it.index() & 1 == 1) == it.is_positive();
                let allows = |row| {
                    clauses.iter().all(|clause| clause.iter().any(|it| holds(row, it)))
                        && solver.failed().iter().all(|it| holds(row, it))
                };
                !is_satisfiable && (0..2 << count).any(allows)
            })
        })
    }

    #[test]
    fn the_checker_rejects_a_bad_proof() {
        let bad =
            (0..20_000).find(|seed| has_a_bad_core(*seed, false)).expect("varisat has the fault");
        assert!(catch_unwind(|| has_a_bad_core(bad, true)).is_err());
    }
}
