//! Gives a run the value of a function that seeks objects.

use rustc_hash::FxHashMap;

use super::quantifier::{Decider, Decision, GroundCall};
use super::{Machine, Stuck};
use crate::lisp::{Object, Symbol};
use crate::logic::{FunctionId, Term};

/// The steps of one decision, whatever fuel its run has. The most take about 20 ms.
const STEPS: [u64; 2] = [10_000, 400_000];

/// Only a redefinition or a damaged export can make quantifiers nest without end.
const MAX_NESTING: usize = 32;

const MAX_REMEMBERED: usize = 4_096;

pub struct Seeker {
    decider: Decider,
    /// With the steps that each was allowed.
    decided: FxHashMap<GroundCall, (Decision, u64)>,
}

impl Machine {
    /// Carries out the call of `id` that the run has just entered.
    pub(super) fn seek(
        &mut self,
        id: FunctionId,
        bound: &[Symbol],
        condition: &Term,
    ) -> Result<(), Stuck> {
        if self.nesting > MAX_NESTING {
            return Err(Stuck::Unsettled(id));
        }
        let formals = &self.world.function(id).formals;
        let arguments =
            (0..formals.len() as u32).map(|at| self.heap.export(self.thread.register(at)));
        let call = (id, arguments.collect::<Result<Vec<_>, _>>()?);
        self.meter.spend(4 + call.1.iter().map(Object::conses).sum::<usize>() as u64 / 4)?;
        let Seeker { decider, decided } = &mut **self.seeker.get_or_insert_with(|| {
            let mut decider = Decider::new(self.world.clone(), self.meter.clone());
            decider.machine.nesting = self.nesting + 1;
            Box::new(Seeker { decider, decided: FxHashMap::default() })
        });
        let steps = (self.thread.fuel.max(0) as u64).clamp(STEPS[0], STEPS[1]);
        let decision = match decided.get(&call) {
            Some((known, had)) if *known != Decision::Unsettled || *had >= steps => known.clone(),
            _ => {
                let given: Vec<_> = formals.iter().copied().zip(call.1.iter().cloned()).collect();
                let decision = decider.decide(bound, condition, &given, steps)?;
                if decided.len() >= MAX_REMEMBERED {
                    decided.clear();
                }
                decided.insert(call, (decision.clone(), steps));
                decision
            }
        };
        let found = match decision {
            Decision::Met(values) => Object::list(values),
            Decision::Never => Object::NIL,
            Decision::Unsettled => return Err(Stuck::Unsettled(id)),
        };
        let found = self.heap.import(&found);
        self.thread.set_register(0, found);
        self.thread.next += 1;
        Ok(())
    }
}
