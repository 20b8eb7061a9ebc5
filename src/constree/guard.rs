//! Relational formulas that fold constants and are built once, so that they can serve as keys.

use std::ops::Not;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::relational::Formula;

/// A formula in [`Guards`]. The low bit negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GuardId(u32);

impl GuardId {
    pub const TRUE: GuardId = GuardId(0);
    pub const FALSE: GuardId = GuardId(1);
}

impl Not for GuardId {
    type Output = GuardId;
    fn not(self) -> GuardId {
        GuardId(self.0 ^ 1)
    }
}

pub struct Guards {
    formulas: Vec<Formula>,
    conjunctions: FxHashMap<SmallVec<[GuardId; 4]>, GuardId>,
}

impl Guards {
    pub fn new() -> Guards {
        Guards { formulas: vec![Formula::constant(true)], conjunctions: FxHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.formulas.len()
    }

    pub fn add(&mut self, formula: Formula) -> GuardId {
        self.formulas.push(formula);
        GuardId(2 * (self.formulas.len() as u32 - 1))
    }

    pub fn formula(&self, guard: GuardId) -> Formula {
        let positive = &self.formulas[guard.0 as usize / 2];
        if guard.0 & 1 == 1 { positive.not() } else { positive.clone() }
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = GuardId>) -> GuardId {
        let mut parts: SmallVec<[GuardId; 4]> =
            parts.into_iter().filter(|&part| part != GuardId::TRUE).collect();
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => GuardId::TRUE,
            [only] | [only @ GuardId::FALSE, ..] => only,
            _ if parts.windows(2).any(|pair| pair[0] == !pair[1]) => GuardId::FALSE,
            _ => self.conjunctions.get(&parts).copied().unwrap_or_else(|| {
                let guard = self.add(Formula::and_all(parts.iter().map(|&p| self.formula(p))));
                self.conjunctions.insert(parts, guard);
                guard
            }),
        }
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = GuardId>) -> GuardId {
        !self.all(parts.into_iter().map(GuardId::not))
    }

    pub fn and(&mut self, a: GuardId, b: GuardId) -> GuardId {
        self.all([a, b])
    }

    pub fn or(&mut self, a: GuardId, b: GuardId) -> GuardId {
        self.any([a, b])
    }
}
