//! Makes a counterexample smaller by greedy edits.

use itertools::Itertools;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;

use super::Size;
use crate::budget::{Stop, deep};
use crate::lisp::{Complex, Object, Symbol, number};

/// Past this many conses, trying edits two at a time takes too long.
const MAX_CONSES_FOR_PAIRS: usize = 60;

/// Below this, edits two at a time do as much.
const CONSES_IN_STEP: std::ops::Range<usize> = 12..300;

const MAX_SYMBOLS: usize = 12;

/// Only this many parts are searched for repeats.
const MAX_REPEATED_PARTS: usize = 2_000;

/// The simplest assignment that edits reach from `values` while `still_fails`. If that stops with
/// an error, the best so far.
pub fn shrink(
    values: Vec<Object>,
    fresh: &[Symbol],
    mentioned: &[Object],
    still_fails: &mut dyn FnMut(&[Object]) -> Result<bool, Stop>,
) -> Vec<Object> {
    let mut shrinker = Shrinker { size: Size::of(&values), values, fresh, mentioned, still_fails };
    while let Ok(true) = shrinker.pass() {}
    shrinker.values
}

struct Shrinker<'a> {
    values: Vec<Object>,
    size: Size,
    fresh: &'a [Symbol],
    mentioned: &'a [Object],
    still_fails: &'a mut dyn FnMut(&[Object]) -> Result<bool, Stop>,
}

/// A part of an assignment, numbered in preorder across its values.
type PartIndex = usize;

impl Shrinker<'_> {
    fn pass(&mut self) -> Result<bool, Stop> {
        Ok(self.edit_each_part()? | self.edit_repeated_parts()?
            || self.shift_integers()?
            || self.edit_pairs()?
            || self.prune_terms()?
            || self.edit_in_step()?)
    }

    fn accept(&mut self, candidate: Vec<Object>) -> Result<bool, Stop> {
        let size = Size::of(&candidate);
        let is_better = size < self.size && (self.still_fails)(&candidate)?;
        if is_better {
            (self.values, self.size) = (candidate, size);
        }
        Ok(is_better)
    }

    fn accept_any(&mut self, candidates: impl Iterator<Item = Vec<Object>>) -> Result<bool, Stop> {
        for candidate in candidates {
            if self.accept(candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn edit_each_part(&mut self) -> Result<bool, Stop> {
        let (mut start, mut improved) = (0, false);
        for index in 0..self.values.len() {
            let mut position = 0;
            // No whole value is simpler than `nil`, and an edit that is not simpler costs no units.
            while !self.values[index].is_nil()
                && let Some(old) = part(&self.values[index..=index], position)
            {
                let (values, edits) = (self.values.clone(), self.simpler(old));
                match self
                    .accept_any(edits.iter().map(|new| replace(&values, start + position, new)))?
                {
                    true => improved = true,
                    false => position += 1,
                }
            }
            start += parts_in(&self.values[index]);
        }
        Ok(improved)
    }

    /// Changes every occurrence of a part at once, which keeps equal things equal.
    fn edit_repeated_parts(&mut self) -> Result<bool, Stop> {
        let mut improved = false;
        let parts = (0..MAX_REPEATED_PARTS).map_while(|position| part(&self.values, position));
        for old in parts.duplicates().cloned().collect_vec() {
            let (values, edits) = (self.values.clone(), self.simpler(&old));
            let edit = |new: &Object| {
                rewrite(&values, &|part, is_tail| {
                    (*part == old && !(is_tail && old.is_nil())).then(|| new.clone())
                })
            };
            improved |= self.accept_any(edits.iter().map(edit))?;
        }
        Ok(improved)
    }

    /// Moves all integers towards 0 together, which keeps their order or their differences.
    fn shift_integers(&mut self) -> Result<bool, Stop> {
        let values = self.values.clone();
        let integers = values.iter().flat_map(Object::leaves).filter_map(Object::as_integer);
        let integers = integers.sorted().dedup().collect_vec();
        let map = |change: &dyn Fn(BigInt) -> BigInt| {
            rewrite(&values, &|part, _| part.as_integer().map(|n| change(n).into()))
        };
        let ranked = map(&|n| integers.partition_point(|other| *other < n).into());
        let shifted = integers.iter().take(2).map(|origin| map(&|n| n - origin));
        self.accept_any([ranked, map(&|n| n / 2)].into_iter().chain(shifted))
    }

    /// Makes one edit at the same place of every value, which keeps like things alike. Where items
    /// leave a list, the integers that may point past them fall too.
    fn edit_in_step(&mut self) -> Result<bool, Stop> {
        if !CONSES_IN_STEP.contains(&self.size.conses) {
            return Ok(false);
        }
        let (values, mut improved) = (self.values.clone(), false);
        // From the back, an edit moves no part that is yet to be edited.
        for path in values.iter().flat_map(paths).sorted().rev().dedup() {
            let (values, path) = (&self.values.clone(), &path);
            let edited = move |change: &dyn Fn(&Object) -> Option<Object>| {
                values
                    .iter()
                    .map(|it| edit_at(it, path, change).unwrap_or(it.clone()))
                    .collect_vec()
            };
            let index = path.iter().rev().take_while(|is_cdr| **is_cdr).count() as i64;
            let cuts = (1..=3).flat_map(|count| {
                let cut = edited(&|old| old.tails().nth(count - 1).map(|it| it.cdr().clone()));
                let lowered = rewrite(&cut, &|part, _| match part {
                    Object::Int(n) if *n >= index + count as i64 => {
                        Some(Object::Int(n - count as i64))
                    }
                    _ => None,
                });
                [cut, lowered]
            });
            let zeroed = edited(&|old| old.is_integer().then_some(Object::Int(0)));
            improved |= self.accept_any(cuts.chain([zeroed]))?;
        }
        Ok(improved)
    }

    /// Takes a step in two places at once, as when an index must follow the list that it is into.
    fn edit_pairs(&mut self) -> Result<bool, Stop> {
        if self.size.conses > MAX_CONSES_FOR_PAIRS {
            return Ok(false);
        }
        let values = self.values.clone();
        let parts = (0..).map_while(|position| Some((position, part(&values, position)?)));
        let steps = parts.filter_map(|(position, old)| match old {
            Object::Cons(pair) => Some((position, pair.cdr.clone())),
            Object::Int(n) if *n != 0 => Some((position, Object::Int(n - n.signum()))),
            Object::String(bytes) => Some((position, bytes.get(1..)?.to_vec().into())),
            _ => None,
        });
        let steps = steps.collect_vec();
        let pairs = steps
            .iter()
            .enumerate()
            .flat_map(|(at, late)| steps[..at].iter().zip(std::iter::repeat(late)));
        let candidates = pairs.map(|((early, _), (late, new))| {
            // The later edit leaves the earlier position where it was.
            let edited = replace(&values, *late, new);
            let step = match part(&edited, *early) {
                Some(Object::Cons(pair)) => &pair.cdr,
                _ => &steps[steps.partition_point(|(position, _)| position < early)].1,
            };
            replace(&edited, *early, step)
        });
        self.accept_any(candidates)
    }

    /// Replaces a cons by any cons inside it, or by a symbol that the definitions mention: the
    /// steps that keep a term of some grammar in that grammar.
    fn prune_terms(&mut self) -> Result<bool, Stop> {
        if self.size.conses > MAX_CONSES_FOR_PAIRS {
            return Ok(false);
        }
        let values = &self.values.clone();
        let symbols = self.mentioned.iter().filter(|atom| atom.as_symbol().is_some());
        let parts = (0..).map_while(|position| part(values, position)).collect_vec();
        let conses = parts.iter().enumerate().filter(|(_, old)| old.is_cons());
        self.accept_any(conses.flat_map(|(position, old)| {
            let inner = parts[position + 1..position + parts_in(old)].iter().copied();
            let edits = symbols.clone().take(MAX_SYMBOLS).chain(inner.filter(|new| new.is_cons()));
            edits.map(move |new| replace(values, position, new))
        }))
    }

    /// Replacements for one part, boldest first.
    fn simpler(&self, old: &Object) -> Vec<Object> {
        let mut edits = vec![Object::NIL, Object::Int(0), Object::Int(1)];
        let halvings = |n: BigInt| {
            std::iter::successors(Some(n), |n| Some(n / 2u8).filter(|n: &BigInt| n.bits() > 0))
        };
        match old {
            Object::Cons(_) => {
                let tails = old.tails().collect_vec();
                let cuts = (0..usize::BITS).rev().filter_map(|power| tails.get(1 << power));
                edits.extend(old.iter().take(6).chain(cuts.copied()).cloned());
                edits.extend([old.final_cdr().clone(), Object::list([old.car().clone()])]);
                edits.extend(old.iter().take(4).flat_map(|inner| inner.iter().take(4)).cloned());
            }
            Object::Int(_) | Object::BigInt(_) => {
                let n = old.as_integer().unwrap_or_default();
                let top_bit = n.signum() << n.bits().saturating_sub(1);
                edits.extend([-1, 2, 3].map(Object::Int));
                edits.extend(
                    [n.abs(), n.signum() << (n.bits() / 2), &n - &top_bit, top_bit]
                        .map(Object::from),
                );
                edits.extend(halvings(&n / 2).take(600).map(|step| (&n - step).into()));
            }
            Object::Ratio(n) => {
                let (top, bottom) = (n.numer(), n.denom());
                let ratios = [(top.signum(), 2.into()), (top.signum(), bottom.clone())].into_iter();
                let ratios = ratios.chain([(top / 2, bottom / 2), (top.clone(), bottom - 1)]);
                let near = [
                    n.floor(),
                    n.ceil(),
                    n.abs(),
                    n.fract(),
                    n.floor() + BigRational::new(1.into(), 2.into()),
                ];
                edits.extend(
                    near.into_iter().chain(ratios.map(BigRational::from)).map(Object::from),
                );
                let wholes = self.simpler(&n.floor().into()).into_iter().filter(Object::is_integer);
                edits.extend(
                    wholes.map(|whole| (number::rational(&whole) + &**n - n.floor()).into()),
                );
            }
            Object::Complex(n) => {
                let parts = [Complex::i(), n.re.clone().into(), &**n - &n.re, Complex::i() + &n.re];
                edits.extend(parts.map(Object::from));
                let simpler = |part: &BigRational| {
                    self.simpler(&part.clone().into()).into_iter().map(|it| number::rational(&it))
                };
                edits.extend(simpler(&n.re).map(|re| Complex::new(re, n.im.clone()).into()));
                edits.extend(simpler(&n.im).map(|im| Complex::new(n.re.clone(), im).into()));
            }
            Object::Char(code) => edits.extend(simpler_characters(*code).map(Object::Char)),
            Object::String(bytes) => edits.extend(simpler_strings(bytes).map(Object::from)),
            Object::Symbol(Symbol::NIL) => edits.truncate(2),
            Object::Symbol(symbol) => {
                edits.extend(self.fresh.iter().copied().map(Object::from));
                edits.extend(symbol.is_keyword().then(|| Symbol::keyword("A").into()));
            }
        }
        if !old.is_nil() && !old.is_integer() {
            edits.push(Object::T);
        }
        edits.into_iter().filter(|new| new != old).unique().collect()
    }
}

fn simpler_characters(code: u8) -> impl Iterator<Item = u8> {
    b"abcA0 ".iter().copied().chain([code.to_ascii_lowercase(), code.saturating_sub(1)])
}

fn simpler_strings(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let (front, back) = bytes.split_at(bytes.len() / 2);
    let positions = 0..bytes.len().min(64);
    let deletions = positions.map(|at| [&bytes[..at], &bytes[at + 1..]].concat());
    let renamings = bytes.iter().unique().flat_map(move |old| {
        let rename = move |new| bytes.iter().map(|c| if c == old { new } else { *c }).collect();
        simpler_characters(*old).map(rename)
    });
    [Vec::new(), front.to_vec(), back.to_vec()].into_iter().chain(deletions).chain(renamings)
}

fn parts_in(object: &Object) -> usize {
    2 * object.conses() + 1
}

/// The value that holds `position`, and the position within it.
fn locate(values: &[Object], mut position: PartIndex) -> Option<(usize, PartIndex)> {
    let index = values.iter().position(|value| {
        position.checked_sub(parts_in(value)).map(|later| position = later).is_none()
    })?;
    Some((index, position))
}

fn part(values: &[Object], position: PartIndex) -> Option<&Object> {
    let (index, mut position) = locate(values, position)?;
    let mut part = &values[index];
    while position > 0 {
        (part, position) = match (position - 1).checked_sub(parts_in(part.car())) {
            Some(in_cdr) => (part.cdr(), in_cdr),
            None => (part.car(), position - 1),
        };
    }
    Some(part)
}

fn replace(values: &[Object], position: PartIndex, new: &Object) -> Vec<Object> {
    fn within(old: &Object, position: PartIndex, new: &Object) -> Object {
        let Some(in_car) = position.checked_sub(1) else { return new.clone() };
        deep(|| match in_car.checked_sub(parts_in(old.car())) {
            Some(in_cdr) => Object::cons(old.car().clone(), within(old.cdr(), in_cdr, new)),
            None => Object::cons(within(old.car(), in_car, new), old.cdr().clone()),
        })
    }
    let mut values = values.to_vec();
    if let Some((index, position)) = locate(&values, position) {
        values[index] = within(&values[index], position, new);
    }
    values
}

/// The ways down to all parts, in which `cdr` is true.
fn paths(object: &Object) -> Vec<Vec<bool>> {
    let below =
        [(false, object.car()), (true, object.cdr())].into_iter().filter(|_| object.is_cons());
    let below = below.flat_map(|(step, part)| {
        deep(|| paths(part)).into_iter().map(move |path| [&[step], &path[..]].concat())
    });
    below.chain([Vec::new()]).collect()
}

fn edit_at(
    old: &Object,
    path: &[bool],
    change: &dyn Fn(&Object) -> Option<Object>,
) -> Option<Object> {
    let Some((is_cdr, rest)) = path.split_first() else { return change(old) };
    let Object::Cons(pair) = old else { return None };
    Some(match is_cdr {
        true => Object::cons(pair.car.clone(), deep(|| edit_at(&pair.cdr, rest, change))?),
        false => Object::cons(deep(|| edit_at(&pair.car, rest, change))?, pair.cdr.clone()),
    })
}

/// Replaces the outermost parts for which `change` gives something. It is told if a part is a `cdr`.
fn rewrite(values: &[Object], change: &dyn Fn(&Object, bool) -> Option<Object>) -> Vec<Object> {
    fn within(
        old: &Object,
        is_tail: bool,
        change: &dyn Fn(&Object, bool) -> Option<Object>,
    ) -> Object {
        change(old, is_tail).unwrap_or_else(|| match old {
            Object::Cons(pair) => deep(|| {
                Object::cons(within(&pair.car, false, change), within(&pair.cdr, true, change))
            }),
            atom => atom.clone(),
        })
    }
    values.iter().map(|value| within(value, false, change)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lisp::{Package, Packages, read_all};
    use crate::source::Sources;

    fn shrunk(text: &str, fails: impl Fn(&[Object]) -> bool) -> String {
        let file = Sources::default().add("", text.into());
        let values = read_all(file, &Package::acl2(), &Packages::default()).unwrap();
        assert!(fails(&values));
        shrink(values, &[], &[], &mut |values| Ok(fails(values))).iter().join(" ")
    }

    #[test]
    fn keeps_equal_things_equal() {
        let repeats = |v: &[Object]| v[1].iter().filter(|item| **item == v[0]).count() > 1;
        assert_eq!(shrunk("(a b) (7 (a b) \"s\" (a b) . 3)", repeats), "0 (0 0)");
        assert_eq!(shrunk("91 (7 91 \"s\" 91 . 3)", repeats), "0 (0 0)");
    }

    #[test]
    fn an_index_follows_its_list() {
        let is_length =
            |v: &[Object]| v[1].is_cons() && v[0] == Object::Int(v[1].iter().count() as i64);
        assert_eq!(shrunk("5 (a b c d e)", is_length), "1 (0)");
    }

    #[test]
    fn a_term_gives_way_to_a_deep_subterm() {
        let is_failing =
            |v: &[Object]| ["(F (G (H (F 0))))", "(F 0)"].contains(&&*v[0].to_string());
        assert_eq!(shrunk("(f (g (h (f 0))))", is_failing), "(F 0)");
    }

    #[test]
    fn like_programs_lose_a_step_together_and_their_jumps_follow() {
        let lands = |code: &Object, on: &str| {
            let target = code.car().as_integer().and_then(|it| usize::try_from(it).ok());
            target.is_some_and(|at| code.nth(at).to_string() == on)
        };
        let part_ways =
            |v: &[Object]| v[0].cdr() == v[1].cdr() && lands(&v[0], "X") && lands(&v[1], "Y");
        assert_eq!(shrunk("(4 a a a x a a y) (7 a a a x a a y)", part_ways), "(1 X Y) (2 X Y)");
    }

    #[test]
    fn finds_a_threshold() {
        let is_large = |v: &[Object]| v[0].as_integer() >= Some(12345.into());
        assert_eq!(shrunk("100000000000000000000000", is_large), "12345");
    }
}
