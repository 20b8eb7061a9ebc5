//! Checks a file that is being edited: in rounds, each deeper than the last, and the form under edit
//! first. A task's record replaces those that it had in earlier rounds.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::mem;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::agenda::{Task, Work};
use super::file::FileRun;
use super::{Advising, Fatal};
use crate::load::Loaded;
use crate::record::{Outcome, Status};

/// The units of each task in the rounds before the last. The first takes about a millisecond.
const DEPTHS: [u64; 3] = [2_000, 40_000, 500_000];

/// Those of the last round, unless `--rlimit` gives them: a second or two.
const GREATEST_DEPTH: u64 = 4_000_000;

/// In the first round, the form under edit has as many units as the second gives.
const FOCUS_UNITS: u64 = DEPTHS[1];

/// What fails is searched again with these, so that it is shrunk and advised on as in any check.
const ADVISED_UNITS: u64 = DEPTHS[2];

/// What a round is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    /// It works on the form under edit, and on what was amiss before. It has no end of its own.
    Urgent,
    /// It works on all that is not settled.
    Search,
    /// It works out the advice on what the round before found.
    Advice,
}

/// The least comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Edited,
    /// Its error would otherwise go and come back.
    WasAmiss,
    /// It follows the edit, and so may be changed by it.
    Later,
    Earlier,
}

impl FileRun<'_, '_> {
    /// `focus` is the offset of the last edit.
    pub fn deepen(&mut self, tasks: &[Task], own: &Loaded, focus: usize) -> Result<(), Fatal> {
        let greatest = self.run.settings.extent.rlimit.unwrap_or(GREATEST_DEPTH);
        let depths = DEPTHS.into_iter().filter(|it| *it < greatest).chain([greatest]);
        let mut open = self.by_urgency(tasks, own, focus);
        for (count, units) in depths.enumerate() {
            let (mut failed, mut amiss) = (Vec::new(), FxHashSet::default());
            let is_urgent = |urgency| count == 0 && urgency <= Urgency::WasAmiss;
            let (urgent, rest): (Vec<_>, _) = open.drain(..).partition(|it| is_urgent(it.0));
            for (round, tasks) in [(Round::Urgent, urgent), (Round::Search, rest)] {
                self.run.sink.begin_round(round);
                for (urgency, task) in tasks {
                    let units = match task.work {
                        // A test ends by itself, and in any other check it is left to.
                        Work::Test(_) if units == greatest => self.run.settings.extent.rlimit,
                        _ if urgency == Urgency::Edited => {
                            Some(units.max(FOCUS_UNITS).min(greatest))
                        }
                        _ => Some(units),
                    };
                    let outcomes = self.attempt(task, units, Advising::Nothing)?;
                    let status = outcomes.iter().map(|it| it.status()).max().unwrap_or_default();
                    amiss.extend((status != Status::Clean).then(|| task.gist()));
                    match status {
                        _ if self.run.cancel.is_raised() => return Ok(()),
                        Status::Found => failed.push(task),
                        _ if outcomes.iter().all(is_final) => {}
                        _ => open.push((urgency, task)),
                    }
                }
            }
            if count == 0 {
                self.amiss().clear();
                self.warn_of_bodies();
            }
            self.amiss().extend(amiss);
            self.end_round(own);
            self.run.sink.begin_round(Round::Advice);
            for task in failed {
                self.attempt(task, Some(units.max(ADVISED_UNITS)), self.run.settings.advising)?;
            }
            self.end_round(own);
        }
        Ok(())
    }

    fn by_urgency<'t, 'l>(
        &mut self,
        tasks: &'t [Task<'l>],
        own: &Loaded,
        focus: usize,
    ) -> Vec<(Urgency, &'t Task<'l>)> {
        let form_at = |place| own.forms.partition_point(|it| *it <= place);
        let file = own.forms.first().map(|it| self.loader.world().sources.locate(*it).file);
        let (edited, amiss) = (file.map_or(0, |it| form_at(it.place(focus))), self.amiss());
        let urgency = |task: &Task| match form_at(task.work.place()).cmp(&edited) {
            Ordering::Equal => Urgency::Edited,
            _ if amiss.contains(&task.gist()) => Urgency::WasAmiss,
            Ordering::Greater => Urgency::Later,
            Ordering::Less => Urgency::Earlier,
        };
        tasks.iter().map(|it| (urgency(it), it)).sorted_by_key(|it| it.0).collect()
    }

    fn amiss(&mut self) -> &mut FxHashSet<u64> {
        let cache = self.run.cache.as_mut().expect("a run with a focus has a cache");
        cache.amiss.entry(self.name.clone()).or_default()
    }

    /// The outcomes of its records.
    fn attempt(
        &mut self,
        task: &Task,
        units: Option<u64>,
        advising: Advising,
    ) -> Result<BTreeSet<Outcome>, Fatal> {
        if !self.run.cancel.is_raised() {
            (self.extent.rlimit, self.advising) = (units, advising);
            self.work_on(task)?;
        }
        Ok(mem::take(&mut self.outcomes))
    }

    fn end_round(&mut self, own: &Loaded) {
        if !self.run.cancel.is_raised() {
            self.run.sink.end_round(&self.loader, own);
        }
    }
}

/// Whether more units would change nothing.
fn is_final(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::TestPassed | Outcome::PassedOver | Outcome::Unsupported)
}
