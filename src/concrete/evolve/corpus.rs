//! For each trait that was seen, the smallest input that has it. And which to mutate next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::traits::{Family, TraitKind};
use crate::eval::MachineValue;

const MAX_FAMILY: u32 = 5_000;
const MAX_NICHES: usize = 200_000;

/// A corpus is spent once this many runs, and most of all its runs, have shown nothing new.
const PATIENCE: u32 = 20_000;

/// Which inputs are mutated most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taste {
    /// Small ones whose values take unusual ways, such as through a cell and a closure.
    Small,
    /// Those on which two runs part ways, or that take rare paths, even if they are large.
    Large,
}

pub type Input = Rc<[MachineValue]>;

struct Niche {
    input: Input,
    family: Family,
    size: u32,
    /// How often its input was chosen.
    turns: u32,
    /// The runs that had the trait.
    runs: u32,
    last_run: u32,
}

pub struct Corpus {
    taste: Taste,
    niches: Vec<Niche>,
    by_trait: FxHashMap<u64, u32>,
    /// How many niches each has.
    families: Vec<u32>,
    /// A cost that a niche once had, the niche, and its size then. Only shrinking lowers a cost.
    queue: BinaryHeap<Reverse<(u64, u32, u32)>>,
    chosen: usize,
    run: u32,
    last_news: u32,
}

/// An input whose run is being looked at. It is copied only if it is kept.
pub struct Candidate<'a> {
    values: &'a [MachineValue],
    size: u32,
    kept: Option<Input>,
}

impl<'a> Candidate<'a> {
    pub fn new(values: &'a [MachineValue], size: usize) -> Self {
        Candidate { values, size: size as u32, kept: None }
    }

    pub fn is_kept(&self) -> bool {
        self.kept.is_some()
    }

    fn keep(&mut self) -> Input {
        self.kept.get_or_insert_with(|| self.values.into()).clone()
    }
}

impl Corpus {
    pub fn new(taste: Taste) -> Corpus {
        let (niches, by_trait, families, queue) = Default::default();
        Corpus { taste, niches, by_trait, families, queue, chosen: 0, run: 0, last_news: 0 }
    }

    pub fn begin_run(&mut self) {
        self.run = self.run.saturating_add(1);
    }

    pub fn is_spent(&self) -> bool {
        self.run - self.last_news > PATIENCE.max(self.last_news) || self.run == u32::MAX
    }

    #[inline]
    pub fn note(&mut self, family: Family, hash: u64, candidate: &mut Candidate) {
        let key = hash ^ (family.number as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let Some(&at) = self.by_trait.get(&key) else { return self.add(family, key, candidate) };
        let niche = &mut self.niches[at as usize];
        niche.runs += u32::from(std::mem::replace(&mut niche.last_run, self.run) != self.run);
        if candidate.size < niche.size {
            (niche.input, niche.size) = (candidate.keep(), candidate.size);
            self.enqueue(at);
        }
    }

    fn add(&mut self, family: Family, key: u64, candidate: &mut Candidate) {
        self.families.resize(self.families.len().max(family.number + 1), 0);
        if self.families[family.number] < MAX_FAMILY && self.niches.len() < MAX_NICHES {
            let (at, input, size) = (self.niches.len() as u32, candidate.keep(), candidate.size);
            self.families[family.number] += 1;
            self.by_trait.insert(key, at);
            self.niches.push(Niche { input, family, size, turns: 0, runs: 1, last_run: self.run });
            self.last_news = self.run;
            self.enqueue(at);
        }
    }

    /// Low for a small input with a rare trait, in a family that seldom has anything new.
    fn cost(&self, at: u32) -> u64 {
        let niche = &self.niches[at as usize];
        let wear = u64::from(niche.runs) + 50 * u64::from(niche.turns) + 50;
        let (kin, size) = (self.families[niche.family.number] + 30, niche.size + 4);
        let price = match (self.taste, niche.family.kind) {
            (Taste::Small, TraitKind::Flow) => 1,
            (Taste::Small, TraitKind::Difference) => 8,
            (Taste::Small, _) => 24,
            (Taste::Large, TraitKind::Difference) => 2,
            (Taste::Large, TraitKind::Flow) => 3,
            (Taste::Large, TraitKind::Path | TraitKind::Tags) => 4,
            (Taste::Large, TraitKind::Outcome | TraitKind::FailingPath) => 6,
            (Taste::Large, TraitKind::Result) => 12,
        };
        let factors = [kin, price, size, if self.taste == Taste::Small { size } else { 1 }];
        factors.into_iter().map(u64::from).fold(wear, u64::saturating_mul)
    }

    fn enqueue(&mut self, at: u32) {
        self.queue.push(Reverse((self.cost(at), at, self.niches[at as usize].size)));
    }

    /// About the cheapest.
    pub fn choose(&mut self) -> Option<Input> {
        loop {
            let Reverse((cost, at, size)) = self.queue.pop()?;
            if size != self.niches[at as usize].size {
                continue;
            }
            let is_due = self.cost(at) <= cost.saturating_add(cost / 5);
            self.niches[at as usize].turns += u32::from(is_due);
            self.enqueue(at);
            if is_due {
                self.chosen = at as usize;
                return Some(self.niches[self.chosen].input.clone());
            }
        }
    }

    /// Of the latest run, and the latest choice.
    pub fn has_chosen_trait(&self) -> bool {
        self.niches.get(self.chosen).is_some_and(|it| it.last_run == self.run)
    }
}
