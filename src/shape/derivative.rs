//! One step of a grammar: the atoms and the conses that may satisfy a condition.
//!
//! Bounds on ratios are rounded outwards to integers. A test of a symbol's name, such as
//! `keywordp`, is run on the symbols that the engines would try, and those that fail it are left
//! out.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use num_bigint::BigInt;
use num_rational::BigRational;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::condition::{Condition, Conditions, Form};
use super::expression::{AtomType, HoleExpr, HoleNode};
use super::{Atoms, IntRange};
use crate::budget::deep;
use crate::lisp::{Object, Symbol, number};
use crate::logic::Primitive;

/// A conjunct that would make more alternatives than this is dropped.
const MAX_ALTERNATIVES: usize = 512;

/// Conditions on a `car` and on a `cdr`.
type Pair = (Condition, Condition);

const ANY_PAIR: Pair = (Condition::TRUE, Condition::TRUE);

/// The parts of a condition on an atom, each after its own parts.
type ConditionParts = IndexSet<Condition, FxBuildHasher>;

impl Conditions<'_> {
    pub fn conses(&mut self, condition: Condition) -> Vec<Pair> {
        let pair = self.unfolder.apply(Primitive::Cons, &[HoleExpr::HEAD, HoleExpr::HOLE]);
        let opened = self.substitute(condition, pair, HoleExpr::HEAD);
        let mut by_car = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for &(car, cdr) in self.split(opened, &mut FxHashMap::default()).iter() {
            by_car.entry(car).or_default().push(cdr);
        }
        by_car.into_iter().map(|(car, cdrs)| (car, self.any(cdrs))).collect()
    }

    /// A disjunctive normal form, in which no condition relates the head to the hole.
    fn split(
        &mut self,
        whole: Condition,
        known: &mut FxHashMap<Condition, Rc<[Pair]>>,
    ) -> Rc<[Pair]> {
        if let Some(pairs) = known.get(&whole) {
            return pairs.clone();
        }
        let mentions = self.mentions(whole);
        let mut pairs = deep(|| match self[whole].clone() {
            _ if !mentions.head => vec![(Condition::TRUE, whole)],
            _ if !mentions.hole => {
                vec![(self.substitute(whole, HoleExpr::ANY, HoleExpr::HOLE), Condition::TRUE)]
            }
            Form::Test(..) => {
                let car = self.substitute(whole, HoleExpr::ANY, HoleExpr::HOLE);
                vec![(car, self.substitute(whole, HoleExpr::HOLE, HoleExpr::ANY))]
            }
            Form::Any(parts) => {
                parts.iter().flat_map(|&part| self.split(part, known).to_vec()).unique().collect()
            }
            Form::All(parts) => parts.iter().fold(vec![ANY_PAIR], |pairs, &part| {
                let more = self.split(part, known);
                self.product(pairs, &more)
            }),
        });
        pairs.retain(is_possible);
        if pairs.contains(&ANY_PAIR) || pairs.len() > MAX_ALTERNATIVES {
            pairs = vec![ANY_PAIR];
        }
        known.entry(whole).or_insert(pairs.into()).clone()
    }

    fn product(&mut self, pairs: Vec<Pair>, more: &[Pair]) -> Vec<Pair> {
        if self.unfolder.meter.spend((2 * pairs.len() * more.len()) as u64).is_err() {
            return pairs;
        }
        let both = |(a, b): (&Pair, &Pair)| (self.all([a.0, b.0]), self.all([a.1, b.1]));
        let product = pairs.iter().cartesian_product(more).map(both);
        let product = product.filter(is_possible).unique().collect_vec();
        if product.len() > MAX_ALTERNATIVES { pairs } else { product }
    }

    /// `symbols` are those to ask about by name.
    pub fn atoms(&mut self, condition: Condition, symbols: &[Symbol]) -> Atoms {
        let mut constants = Vec::new();
        for (expr, value) in [(HoleExpr::NIL, Object::NIL), (HoleExpr::T, Object::T)] {
            if self.substitute(condition, expr, HoleExpr::HEAD) != Condition::FALSE {
                constants.push(value);
            }
        }
        let integers = self.integers(condition, &mut constants);
        let ratios = self.ratios(condition, &mut constants);
        let mut allows = |kind| self.allows_most(condition, kind, &mut constants);
        let mut atoms = Atoms {
            integers,
            ratios: ratios.is_some(),
            ratio_floors: ratios.unwrap_or_default(),
            complexes: allows(AtomType::Complex),
            characters: allows(AtomType::Character),
            strings: allows(AtomType::String),
            symbols: allows(AtomType::Symbol),
            refused_symbols: Vec::new(),
            others: allows(AtomType::Other),
            constants,
        };
        if atoms.symbols && self.tests_names(condition) {
            let is_refused = |symbol: &Symbol| {
                let symbol = self.unfolder.exprs.quote(*symbol);
                self.substitute(condition, symbol, HoleExpr::HEAD) == Condition::FALSE
            };
            atoms.refused_symbols = symbols.iter().copied().filter(is_refused).collect();
        }
        atoms
    }

    /// Whether it asks more of a symbol than whether it is a certain one.
    fn tests_names(&mut self, condition: Condition) -> bool {
        let parts = self.on_atom(condition, AtomType::Symbol);
        let is_other =
            |form: &Form| matches!(form, Form::Test(it, _) if self.comparison(*it).is_none());
        parts.iter().any(|&part| is_other(&self[part]))
    }

    /// The range of their floors, unless they can be listed. No comparison changes between two
    /// constants, so the number halfway stands for all that lie there.
    fn ratios(&mut self, condition: Condition, listed: &mut Vec<Object>) -> Option<IntRange> {
        let parts = self.on_atom(condition, AtomType::Ratio);
        let marks = self.compared(&parts).map(|value| number::complex(value).re);
        let marks: Vec<BigRational> = marks.sorted().dedup().collect();
        if marks.is_empty() {
            return self.may_hold(&parts, None).then(IntRange::default);
        }
        let allows = |n: &BigRational| self.may_hold(&parts, Some(&n.clone().into()));
        let ends = [None].into_iter().chain(marks.iter().map(Some)).chain([None]);
        let gaps = ends.tuple_windows().filter(|gap| {
            allows(&match *gap {
                (Some(lo), Some(hi)) => (lo + hi) / BigInt::from(2),
                (Some(lo), None) => lo + BigInt::from(1),
                _ => &marks[0] - BigInt::from(1),
            })
        });
        let gaps: Vec<(Option<&BigRational>, Option<&BigRational>)> = gaps.collect();
        let range = gaps.first().zip(gaps.last()).map(|((lo, _), (_, hi))| IntRange {
            lo: lo.map(|lo| lo.floor().to_integer()),
            hi: hi.map(|hi| hi.ceil().to_integer() - 1),
        });
        let is_covered = |n: &BigRational| {
            range.as_ref().is_some_and(|range| range.contains(&n.floor().to_integer()))
        };
        let alone = marks.iter().filter(|n| !n.is_integer() && !is_covered(n) && allows(n));
        listed.extend(alone.cloned().map(Object::from));
        range
    }

    /// Whether atoms of `kind` that go unmentioned may be allowed. If not, lists those that are.
    fn allows_most(
        &mut self,
        condition: Condition,
        kind: AtomType,
        listed: &mut Vec<Object>,
    ) -> bool {
        let parts = self.on_atom(condition, kind);
        let allows_most = self.may_hold(&parts, None);
        if !allows_most {
            let mentioned = self.compared(&parts).filter(|value| AtomType::of(value) == Some(kind));
            listed.extend(mentioned.filter(|value| self.may_hold(&parts, Some(value))).cloned());
        }
        allows_most
    }

    /// No comparison changes between the constants, so the integers next to them stand for all.
    fn integers(&mut self, condition: Condition, listed: &mut Vec<Object>) -> Option<IntRange> {
        let parts = self.on_atom(condition, AtomType::Integer);
        let floors =
            self.compared(&parts).map(|value| number::complex(value).re.floor().to_integer());
        let points: Vec<BigInt> =
            floors.flat_map(|n| [&n - 1, &n + 1, n]).sorted().dedup().collect();
        if points.is_empty() {
            return self.may_hold(&parts, None).then(IntRange::default);
        }
        let allows = |&i: &usize| self.may_hold(&parts, Some(&points[i].clone().into()));
        let allowed = (0..points.len()).filter(allows).collect_vec();
        let (&first, &last) = (allowed.first()?, allowed.last()?);
        let stands_alone = |&i: &usize| i > 0 && points.get(i + 1) == Some(&(&points[i] + 1));
        if last - first >= allowed.len() && allowed.iter().all(stands_alone) {
            listed.extend(allowed.iter().map(|&i| Object::from(points[i].clone())));
            return None;
        }
        Some(IntRange {
            lo: (first > 0).then(|| points[first].clone()),
            hi: (last + 1 < points.len()).then(|| points[last].clone()),
        })
    }

    fn on_atom(&mut self, condition: Condition, kind: AtomType) -> ConditionParts {
        let atom = self.unfolder.exprs.add(HoleNode::Atom(kind));
        let residue = self.substitute(condition, atom, HoleExpr::HEAD);
        let mut parts = ConditionParts::default();
        self.collect_parts(residue, &mut parts);
        parts
    }

    fn collect_parts(&self, condition: Condition, found: &mut ConditionParts) {
        if let Form::All(parts) | Form::Any(parts) = &self[condition]
            && !found.contains(&condition)
        {
            parts.iter().for_each(|&part| deep(|| self.collect_parts(part, found)));
        }
        found.insert(condition);
    }

    /// If `expr` compares the atom with a constant: that constant, and how the atom must stand
    /// to it. Only rationals are put in order.
    fn comparison(&self, expr: HoleExpr) -> Option<(&Object, std::cmp::Ordering)> {
        use std::cmp::Ordering::*;
        let exprs = &self.unfolder.exprs;
        let HoleNode::Primitive(primitive, sides) = &exprs[expr] else { return None };
        match (primitive, &exprs[sides[0]], &exprs[*sides.get(1)?]) {
            (Primitive::Equal, HoleNode::Atom(_), HoleNode::Constant(c)) => Some((c, Equal)),
            (
                Primitive::Less,
                HoleNode::Atom(AtomType::Integer | AtomType::Ratio),
                HoleNode::Constant(c),
            ) => Some((c, Less)),
            (
                Primitive::Less,
                HoleNode::Constant(c),
                HoleNode::Atom(AtomType::Integer | AtomType::Ratio),
            ) => Some((c, Greater)),
            _ => None,
        }
    }

    fn compared<'s>(&'s self, parts: &'s ConditionParts) -> impl Iterator<Item = &'s Object> {
        let constant = |&part: &Condition| match self[part] {
            Form::Test(expr, _) => Some(self.comparison(expr)?.0),
            _ => None,
        };
        parts.iter().filter_map(constant).unique()
    }

    /// `None` is an atom that equals no constant, and requires that none is compared by order.
    fn may_hold(&self, parts: &ConditionParts, atom: Option<&Object>) -> bool {
        if self.unfolder.meter.spend(1 + parts.len() as u64 / 8).is_err() {
            return true;
        }
        let mut truths: Vec<bool> = Vec::with_capacity(parts.len());
        for &part in parts {
            let truth = |part| parts.get_index_of(part).is_none_or(|i| truths[i]);
            truths.push(match &self[part] {
                Form::All(inner) => inner.iter().all(truth),
                Form::Any(inner) => inner.iter().any(truth),
                &Form::Test(expr, wanted) => self.comparison(expr).is_none_or(|(value, order)| {
                    let holds = |atom: &Object| match order.is_eq() {
                        true => atom == value,
                        false => number::compare(atom, value) == order,
                    };
                    atom.is_some_and(holds) == wanted
                }),
            });
        }
        truths.last() == Some(&true)
    }
}

fn is_possible(&(car, cdr): &Pair) -> bool {
    car != Condition::FALSE && cdr != Condition::FALSE
}
