//! Gives values to the unknowns at the end of a path on which the condition seems to hold.

use super::partial::Partial;
use super::path::{Path, PathEnd, Result};
use crate::lisp::Object;

/// An unknown with more values than this is only sampled.
const MAX_ENUMERATED: u64 = 1 << 20;

const MAX_SAMPLES: usize = 256;

impl Path<'_> {
    /// The path dies if a guess turns out wrong, now that more is known.
    pub fn check_guesses(&mut self) -> Result<()> {
        // Twice, so that bounds pass along a short chain in either direction.
        for at in (0..self.guesses.len()).chain((0..self.guesses.len()).rev()) {
            let (call, guess) = self.guesses[at].clone();
            match self.attempt(&call)? {
                Some(value) => self.require(|it| it.equal(&value, &guess))?,
                None => self.bound_factors(&call, &guess)?,
            }
        }
        for [a, b] in self.apart.clone() {
            self.require(|it| Ok(!it.are_same(&a, &b)?))?;
        }
        Ok(())
    }

    /// Values for `roots` that keep to the path. Other paths take others.
    pub fn witness(&mut self, roots: &[Partial]) -> Result<Vec<Object>> {
        loop {
            self.check_guesses()?;
            if let Some(values) = self.all_ground(roots)? {
                return Ok(values);
            }
            if !self.enumerate_within(roots, MAX_ENUMERATED)? {
                let mut open = Vec::new();
                roots.iter().try_for_each(|it| self.unknowns_in(it, &mut open))?;
                self.sample(open[0])?;
            }
        }
    }

    fn sample(&mut self, unknown: usize) -> Result<()> {
        let count = 1usize.checked_shl(self.limit.saturating_sub(self.cost)).unwrap_or(usize::MAX);
        (self.gaps.has_any, self.gaps.felt_limit) = (true, true);
        let rank = self.choose(count.min(MAX_SAMPLES) as u64) as usize;
        (0..rank / 4).try_for_each(|_| self.decider.step())?;
        let value = self.domains[unknown].samples(rank + 1).into_iter().nth(rank);
        self.cost += usize::BITS - rank.leading_zeros();
        self.bind(unknown, Partial::Known(value.ok_or(PathEnd::Dead)?));
        Ok(())
    }
}
