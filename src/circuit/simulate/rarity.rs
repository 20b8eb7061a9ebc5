//! The wires that are seldom true, each with an input on which it is.
//!
//! A fault in hardware needs several rare things at once, and each of them is a wire. An input that
//! brings about the rarest is the best one to vary.

use std::ops::Range;
use std::rc::Rc;

use fastrand::Rng;

use super::patterns::Pattern;
use super::program::{GROUPS, Lanes, Program, Wire, both};

/// A wire that was true so often, and in this part of all lanes, is watched no more.
const COMMON_HITS: u32 = 64;
const COMMON_PART: u32 = 128;

/// What being chosen counts for, in hits.
const TURN: u32 = 8;

struct Watch {
    wire: Wire,
    hits: u32,
    witness: Rc<Pattern>,
}

pub struct Rarities {
    unseen: Vec<Wire>,
    seen: Vec<Watch>,
    lanes: u32,
}

impl Rarities {
    pub fn new(slots: Range<usize>) -> Rarities {
        let unseen = slots.flat_map(|it| [Wire::of(it), !Wire::of(it)]).collect();
        Rarities { unseen, seen: Vec::new(), lanes: 0 }
    }

    /// Looks at these lanes of the latest run. Returns the work that this was, in steps.
    pub fn note(&mut self, program: &Program, lanes: Lanes, rng: &mut Rng) -> usize {
        if lanes == [0; GROUPS] {
            return 0;
        }
        self.lanes = self.lanes.saturating_add(count(lanes));
        let common = COMMON_HITS + self.lanes / COMMON_PART;
        let hits = |wire| both(program.lanes(wire), lanes);
        let (turn, mut copies) = (rng.u32(..), vec![None::<Rc<Pattern>>; 64 * GROUPS]);
        let mut witness = |hits: Lanes| {
            let lane = some_lane(hits, turn);
            copies[lane].get_or_insert_with(|| pattern(program, lane).collect()).clone()
        };
        self.seen.retain_mut(|watch| {
            let hits = hits(watch.wire);
            if hits != [0; GROUPS] {
                watch.hits += count(hits);
                if watch.hits < common {
                    watch.witness = witness(hits);
                }
            }
            watch.hits < common
        });
        self.unseen.retain(|&wire| {
            let hits = hits(wire);
            if (1..COMMON_HITS).contains(&count(hits)) {
                self.seen.push(Watch { wire, hits: count(hits), witness: witness(hits) });
            }
            hits == [0; GROUPS]
        });
        let copying = copies.iter().flatten().count() * (8 + program.inputs().len() / 4);
        self.unseen.len() * 2 / 3 + 3 * self.seen.len() + copying
    }

    pub fn any(&self, rng: &mut Rng) -> Option<&Pattern> {
        rng.choice(&self.seen).map(|it| &*it.witness)
    }

    /// The rarest of a few, or of many.
    pub fn choose(&mut self, rng: &mut Rng) -> Option<Rc<Pattern>> {
        let (all, draws) = (self.seen.len(), 1 << rng.u32(..9));
        let drawn = (0..all.min(draws)).map(|_| rng.usize(..all));
        let at = drawn.min_by_key(|it| self.seen[*it].hits)?;
        self.seen[at].hits += TURN;
        Some(self.seen[at].witness.clone())
    }
}

#[inline]
fn count(lanes: Lanes) -> u32 {
    if lanes == [0; GROUPS] { 0 } else { lanes.iter().map(|it| it.count_ones()).sum() }
}

/// Requires that there is one. `turn` says where to start looking.
pub fn some_lane(lanes: Lanes, turn: u32) -> usize {
    let mut groups = (0..GROUPS).map(|it| (it + turn as usize / 64) % GROUPS);
    let group = groups.find(|it| lanes[*it] != 0).unwrap_or(0);
    64 * group + (lanes[group].rotate_right(turn % 64).trailing_zeros() + turn % 64) as usize % 64
}

pub fn pattern(program: &Program, lane: usize) -> impl Iterator<Item = bool> {
    program.inputs().iter().map(move |it| it[lane / 64] >> (lane % 64) & 1 == 1)
}
