//! Tries mutants on the cases.

use itertools::Itertools;

use super::evidence::Evidence;
use super::locate::Lead;
use super::runner::Focus;
use crate::lisp::Object;
use crate::logic::Term;
use crate::source::Place;

/// Of each outcome, for a mutant that saves the counterexample and is no mend.
const GRADED_CASES: usize = 6;

/// A mutant on which the statement's cases all pass, and no other that held fails.
#[derive(Clone)]
pub struct Survivor {
    pub subject: usize,
    pub place: Place,
    pub new: Object,
    /// If it adds a case, that one's test and value.
    pub case: Option<(Object, Object)>,
    pub term: Term,
    pub cost: f64,
    /// The requirements, other than the first, whose failing cases pass too.
    pub mended: Vec<usize>,
}

impl Evidence {
    /// Whether the mutant is a survivor. If not, `lead` learns how near it came.
    pub fn screen(&mut self, lead: &mut Lead, body: &Term) -> bool {
        let focus = Focus::One(lead.subject, body);
        if !self.passes(0, focus, None) {
            return false;
        }
        let groups = [self.failures().collect_vec(), self.successes_at(lead.place).collect_vec()];
        let mut share = |cases: &[usize], best: f64| {
            let chosen =
                cases.iter().step_by(cases.len().div_ceil(GRADED_CASES).max(1)).collect_vec();
            let mut share = 1.0;
            for case in &chosen {
                if share > best && !self.may_pass(**case, focus) {
                    share -= 1.0 / chosen.len() as f64;
                }
            }
            share
        };
        let saved = share(&groups[0], lead.mutant.min(0.99));
        if saved <= lead.mutant.min(0.99) {
            return false;
        }
        let grade = saved + share(&groups[1], lead.mutant.min(0.99) + 1.0 - saved) - 1.0;
        lead.mutant = lead.mutant.max(grade);
        grade >= 1.0 && self.survives(lead.subject, lead.place, body)
    }

    pub fn survives(&mut self, subject: usize, place: Place, body: &Term) -> bool {
        let mut cases = self.failures().chain(self.successes_at(place));
        cases.all(|case| self.may_pass(case, Focus::One(subject, body)))
    }
}
