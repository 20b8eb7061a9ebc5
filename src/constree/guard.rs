//! Relational formulas that fold constants and are built once, so that they can serve as keys.

use std::ops::Not;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::relational::Formula;

/// A formula in [`Guards`]. The low bit negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guard(u32);

impl Guard {
    pub const TRUE: Guard = Guard(0);
    pub const FALSE: Guard = Guard(1);
}

impl Not for Guard {
    type Output = Guard;
    fn not(self) -> Guard {
        Guard(self.0 ^ 1)
    }
}

pub struct Guards {
    formulas: Vec<Formula>,
    conjunctions: FxHashMap<SmallVec<[Guard; 4]>, Guard>,
}

impl Guards {
    pub fn new() -> Guards {
        Guards { formulas: vec![Formula::constant(true)], conjunctions: FxHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.formulas.len()
    }

    pub fn add(&mut self, formula: Formula) -> Guard {
        self.formulas.push(formula);
        Guard(2 * (self.formulas.len() as u32 - 1))
    }

    pub fn formula(&self, guard: Guard) -> Formula {
        let positive = &self.formulas[guard.0 as usize / 2];
        if guard.0 & 1 == 1 { positive.not() } else { positive.clone() }
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Guard>) -> Guard {
        let mut parts: SmallVec<[Guard; 4]> =
            parts.into_iter().filter(|&part| part != Guard::TRUE).collect();
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => Guard::TRUE,
            [only] | [only @ Guard::FALSE, ..] => only,
            _ if parts.windows(2).any(|pair| pair[0] == !pair[1]) => Guard::FALSE,
            _ => self.conjunctions.get(&parts).copied().unwrap_or_else(|| {
                let guard = self.add(Formula::and_all(parts.iter().map(|&p| self.formula(p))));
                self.conjunctions.insert(parts, guard);
                guard
            }),
        }
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Guard>) -> Guard {
        !self.all(parts.into_iter().map(Guard::not))
    }

    pub fn and(&mut self, a: Guard, b: Guard) -> Guard {
        self.all([a, b])
    }

    pub fn or(&mut self, a: Guard, b: Guard) -> Guard {
        self.any([a, b])
    }
}
