//! Turns the cones of asserted and assumed bits into clauses, lazily and without recursion.
//!
//! A literal only implies the bit that it stands for (Plaisted and Greenbaum), so each direction of
//! a gate is emitted when first needed. A gate with one reader gets no variable if it can be merged
//! into that reader's clauses. Giving each variable its gate's true value satisfies every clause
//! when the assertions hold; conversely, by induction on gates, a true literal has a true bit.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::gates::{Bit, GateKind, Gates};
use super::solver::{Backend, Literal, Solver};
use crate::budget::{Meter, Stop};

/// What the solver keeps for each variable, clause and literal.
const VARIABLE_BYTES: usize = 250;
const CLAUSE_BYTES: usize = 40;
const LITERAL_BYTES: usize = 8;

/// What has been emitted for a gate. The arrays are indexed by whether the bit is negated.
#[derive(Clone, Copy, Default)]
struct GateState {
    literal: Option<Literal>,
    defined: [bool; 2],
    asserted: [bool; 2],
}

/// Clauses and variables that the solver has not seen yet.
#[derive(Default)]
struct Batch {
    literals: Vec<Literal>,
    ends: Vec<usize>,
    inputs: Vec<Bit>,
    gates: Vec<Literal>,
}

pub struct Cnf {
    solver: Box<dyn Solver>,
    /// A portion of the circuit's.
    meter: Meter,
    seed: u64,
    states: Vec<GateState>,
    inputs: Vec<(Bit, Literal)>,
    variables: usize,
    bytes: usize,
    assertions: Vec<Bit>,
    /// Bits still to be implied, each by its literal or else outright.
    work: Vec<(Option<Literal>, Bit)>,
    disjuncts: Vec<Bit>,
    batch: Batch,
    failed: Vec<Bit>,
}

impl Cnf {
    pub fn new(backend: Backend, meter: &Meter, seed: u64) -> Self {
        let meter = meter.portion(u64::MAX);
        Cnf {
            solver: backend.start(&meter),
            meter,
            seed,
            states: vec![GateState { asserted: [false, true], ..GateState::default() }],
            inputs: Vec::new(),
            variables: 0,
            bytes: 0,
            assertions: Vec::new(),
            work: Vec::new(),
            disjuncts: Vec::new(),
            batch: Batch::default(),
            failed: Vec::new(),
        }
    }

    pub fn expect_arithmetic(&mut self) {
        self.solver.expect_arithmetic();
    }

    pub fn variables(&self) -> usize {
        self.variables
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.states.len() * size_of::<GateState>()
    }

    pub fn assert(&mut self, bit: Bit) {
        self.assertions.push(bit);
    }

    /// The value that an input is first tried with.
    pub fn default_value(&self, input: Bit) -> bool {
        self.seed != 0 && self.scramble(input) & 1 == 1
    }

    fn scramble(&self, input: Bit) -> u64 {
        fastrand::Rng::with_seed(FxBuildHasher.hash_one((self.seed, input))).u64(..)
    }

    /// The solver's inputs with their values in its model.
    pub fn inputs(&mut self) -> impl Iterator<Item = (Bit, bool)> {
        self.inputs.iter().map(|&(input, literal)| (input, self.solver.value(literal)))
    }

    pub fn failed(&self) -> &[Bit] {
        &self.failed
    }

    /// A search that takes more than `units` stops the solver for good.
    pub fn solve(
        &mut self,
        gates: &Gates,
        assumptions: &[Bit],
        units: u64,
        memory: usize,
    ) -> Result<bool, Stop> {
        self.meter.allow(u64::MAX);
        self.meter.spend(0)?;
        self.states.resize(gates.len(), GateState::default());
        self.failed.clear();
        self.split_assertions(gates);
        if let Some(&refuted) = assumptions.iter().find(|&&bit| self.is_asserted(!bit)) {
            self.failed.push(refuted);
            return Ok(false);
        }
        let open: Vec<Bit> =
            assumptions.iter().copied().filter(|&b| !self.is_asserted(b)).collect();
        let literals: Vec<Literal> = open.iter().map(|&bit| self.literal(gates, bit)).collect();
        loop {
            if self.bytes() > memory {
                return Err(Stop::Memory);
            }
            let Some((guard, bit)) = self.work.pop() else { break };
            self.imply(gates, guard, bit);
            self.meter.spend(1)?;
        }
        self.flush()?;
        self.meter.allow(units);
        let satisfiable = self.solver.solve(&literals)?;
        if !satisfiable {
            let mut core: FxHashSet<Literal> = self.solver.failed().iter().copied().collect();
            let blamed = open.iter().zip(&literals).filter(|(_, literal)| core.remove(literal));
            self.failed.extend(blamed.map(|(&bit, _)| bit));
        }
        Ok(satisfiable)
    }

    fn is_asserted(&self, bit: Bit) -> bool {
        self.states[bit.gate()].asserted[usize::from(bit.is_negated())]
    }

    /// Marks all asserted conjuncts before any is emitted, so that clauses can treat them as true.
    fn split_assertions(&mut self, gates: &Gates) {
        while let Some(bit) = self.assertions.pop() {
            if self.is_asserted(bit) {
                continue;
            }
            if self.is_asserted(!bit) {
                self.end_clause();
                continue;
            }
            let side = usize::from(bit.is_negated());
            self.states[bit.gate()].asserted[side] = true;
            let state = self.states[bit.gate()];
            if gates.kind(bit) == GateKind::Input || state.literal.is_some() {
                let literal = self.literal(gates, bit);
                self.batch.literals.push(literal);
                self.end_clause();
            } else if gates.kind(bit) == GateKind::And && !bit.is_negated() {
                self.assertions.extend(gates.operands(bit));
            } else {
                self.work.push((None, bit));
            }
        }
    }

    /// A literal that implies `bit` once the work list is empty.
    fn literal(&mut self, gates: &Gates, bit: Bit) -> Literal {
        let is_input = gates.kind(bit) == GateKind::Input;
        let positive = match self.states[bit.gate()].literal {
            Some(literal) => literal,
            None => self.new_variable(bit, is_input),
        };
        let literal = positive ^ bit.is_negated();
        let defined = &mut self.states[bit.gate()].defined[usize::from(bit.is_negated())];
        if !is_input && !std::mem::replace(defined, true) {
            self.work.push((Some(literal), bit));
        }
        literal
    }

    /// Solvers try variables false first. For a gate that is made to mean that the needed bit holds:
    /// once the inputs are set and propagated, that choice can cause no conflict.
    fn new_variable(&mut self, bit: Bit, is_input: bool) -> Literal {
        let first_value =
            if is_input { self.default_value(bit.positive()) } else { !bit.is_negated() };
        let literal = Literal::from_index(self.variables, !first_value);
        self.variables += 1;
        self.bytes += VARIABLE_BYTES;
        self.states[bit.gate()].literal = Some(literal);
        if is_input {
            self.inputs.push((bit.positive(), literal));
            self.batch.inputs.push(bit.positive());
        } else {
            self.batch.gates.push(literal);
        }
        literal
    }

    fn can_merge(&self, gates: &Gates, bit: Bit) -> bool {
        let state = self.states[bit.gate()];
        gates.kind(bit) != GateKind::Input
            && !gates.is_shared(bit)
            && state.literal.is_none()
            && state.asserted == [false; 2]
    }

    /// Emits clauses by which `guard` implies the gate `bit`.
    fn imply(&mut self, gates: &Gates, guard: Option<Literal>, bit: Bit) {
        let negated = bit.is_negated();
        match (gates.kind(bit), gates.operands(bit)) {
            (GateKind::And, operands) if negated => {
                self.clause(gates, guard, operands.iter().map(|&operand| !operand));
            }
            (GateKind::And, operands) => {
                for &operand in operands {
                    if self.can_merge(gates, operand) {
                        self.work.push((guard, operand));
                    } else {
                        self.clause(gates, guard, [operand]);
                    }
                }
            }
            (GateKind::Xor, &[a, b]) => {
                let b = b.negate_if(negated);
                self.clause(gates, guard, [a, b]);
                self.clause(gates, guard, [!a, !b]);
            }
            (GateKind::Ite, &[test, then, otherwise]) => {
                self.clause(gates, guard, [!test, then.negate_if(negated)]);
                self.clause(gates, guard, [test, otherwise.negate_if(negated)]);
            }
            _ => unreachable!("constants are asserted and inputs need no definition"),
        }
    }

    /// Emits the clause by which `guard` implies one of `bits`.
    fn clause(
        &mut self,
        gates: &Gates,
        guard: Option<Literal>,
        bits: impl IntoIterator<Item = Bit>,
    ) {
        let mut disjuncts = std::mem::take(&mut self.disjuncts);
        disjuncts.clear();
        disjuncts.extend(bits);
        let mut place = 0;
        while let Some(&bit) = disjuncts.get(place) {
            if bit.is_negated() && gates.kind(bit) == GateKind::And && self.can_merge(gates, bit) {
                disjuncts.swap_remove(place);
                disjuncts.extend(gates.operands(bit).iter().map(|&operand| !operand));
            } else {
                place += 1;
            }
        }
        if !disjuncts.iter().any(|&bit| self.is_asserted(bit)) {
            self.batch.literals.extend(guard.map(|guard| !guard));
            for &bit in &disjuncts {
                if !self.is_asserted(!bit) {
                    let literal = self.literal(gates, bit);
                    self.batch.literals.push(literal);
                }
            }
            self.end_clause();
        }
        self.disjuncts = disjuncts;
    }

    fn end_clause(&mut self) {
        let end = self.batch.literals.len();
        self.bytes += CLAUSE_BYTES + LITERAL_BYTES * (end - self.batch.ends.last().unwrap_or(&0));
        self.batch.ends.push(end);
    }

    /// Hands the batch to the solver, which is to decide inputs before gates.
    fn flush(&mut self) -> Result<(), Stop> {
        let mut batch = std::mem::take(&mut self.batch);
        match self.seed {
            0 => batch.inputs.sort_unstable(),
            _ => batch.inputs.sort_by_cached_key(|&input| self.scramble(input)),
        }
        let inputs = batch.inputs.iter().filter_map(|input| self.states[input.gate()].literal);
        let order: Vec<Literal> = inputs.chain(batch.gates).collect();
        self.solver.declare(&order)?;
        let mut start = 0;
        for end in batch.ends {
            self.solver.add_clause(&batch.literals[start..end]);
            self.meter.spend(1 + (end - start) as u64 / 4)?;
            start = end;
        }
        Ok(())
    }
}
