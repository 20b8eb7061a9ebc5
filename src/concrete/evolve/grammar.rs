//! The shapes, made ready for building and reading values on the machine's heap.

use std::ops::Index;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::concrete::ConcreteProblem;
use crate::concrete::interval::{Interval, word};
use crate::eval::{Heap, MachineValue};
use crate::lisp::Object;
use crate::shape::{ShapeId, Shapes};

/// A binder and its use must agree, so there are few names.
pub const NAMES: usize = 3;

/// An alternative that forces more conses than its shape's least, by this many, is left out.
const MAX_GROWTH: usize = 64;

/// How far down a value is read to tell which alternative it is.
const LOOKAHEAD: usize = 6;

#[derive(Default)]
pub struct Rule {
    pub has_choice: bool,
    pub has_several_atoms: bool,
    /// Whether it has a choice, and holds itself.
    pub is_recursive: bool,
    /// With repeats: one that stands for several tags comes more often.
    pub conses: Vec<(ShapeId, ShapeId)>,
    pub smallest: Option<(ShapeId, ShapeId)>,
    constants: Vec<MachineValue>,
    /// Strings, ratios and the like.
    oddities: Vec<MachineValue>,
    integers: Option<Interval>,
    has_names: bool,
}

impl Rule {
    pub fn has_atoms(&self) -> bool {
        self.kinds() > 0 || !self.oddities.is_empty()
    }

    pub fn allows(&self, n: i64) -> bool {
        self.integers.is_some_and(|it| it.contains(n.into()))
    }

    fn kinds(&self) -> usize {
        usize::from(!self.constants.is_empty())
            + usize::from(self.integers.is_some())
            + usize::from(self.has_names)
    }

    fn may_hold(&self, atom: MachineValue) -> bool {
        self.constants.contains(&atom)
            || match atom.as_int() {
                Some(n) => self.allows(n),
                None if atom == MachineValue::NIL || atom == MachineValue::T => false,
                None => self.has_names || !self.oddities.is_empty(),
            }
    }
}

pub struct Grammar<'a> {
    pub shapes: &'a Shapes,
    /// The variables that no hypothesis computes, each as its own twin.
    singles: Vec<[usize; 2]>,
    /// The same, with those of one shape paired off.
    twins: Vec<[usize; 2]>,
    pub names: [MachineValue; NAMES],
    /// Small integers that the user's code mentions.
    integers: Vec<i128>,
    rules: Vec<Rule>,
}

impl<'a> Grammar<'a> {
    pub fn new(problem: &ConcreteProblem<'a>, heap: &mut Heap) -> Self {
        let (shapes, leaves) = (problem.shapes, problem.alphabet.leaves(problem.bounds));
        let oddities = leaves.iter().skip(2).filter(|it| !it.is_integer()).take(64);
        let oddities = oddities.map(|it| (it, heap.import(it))).collect_vec();
        let mut rules = Vec::from_iter((0..shapes.len()).map(|_| Rule::default()));
        for id in shapes.reachable() {
            let (shape, atoms) = (&shapes[id], &shapes[id].atoms);
            let integers = Interval::around(atoms.integers.as_ref()).within(problem.bounds);
            let constants = atoms.constants.iter().filter(|it| problem.bounds.admit_atom(it));
            let is_odd = |it: &Object| atoms.contains(it) && !atoms.constants.contains(it);
            let least = |it: &(ShapeId, ShapeId)| {
                shapes[it.0].min_conses.saturating_add(shapes[it.1].min_conses)
            };
            let conses = shape
                .conses
                .iter()
                .filter(|it| least(it) < shape.min_conses.saturating_add(MAX_GROWTH));
            let tags = |it: &(ShapeId, ShapeId)| shapes[it.0].atoms.constants.len().clamp(1, 8);
            let mut rule = Rule {
                smallest: shape.conses.iter().copied().min_by_key(least),
                conses: conses.flat_map(|it| vec![*it; tags(it).div_ceil(2)]).collect(),
                constants: constants.map(|it| heap.import(it)).collect(),
                oddities: oddities.iter().filter(|it| is_odd(it.0)).map(|it| it.1).collect(),
                integers: Some(integers.meet(Interval::of_width(62))).filter(|it| !it.is_empty()),
                has_names: atoms.symbols,
                ..Rule::default()
            };
            let count = (rule.constants.len() + rule.oddities.len()) as i128
                + rule.integers.map_or(0, Interval::len)
                + 2 * i128::from(rule.has_names);
            rule.has_several_atoms = count > 1;
            rule.has_choice = count + shape.conses.len() as i128 > 1;
            rule.is_recursive = rule.has_choice && shapes.same_cycle(id, id);
            rules[id.index()] = rule;
        }
        let is_free = |at: &usize| shapes.equalities.iter().all(|it| it.0 != *at);
        let singles = (0..shapes.variables.len()).filter(is_free).map(|it| [it; 2]).collect_vec();
        let mut fresh = problem.alphabet.fresh_symbols().map(MachineValue::symbol);
        let integers = problem.alphabet.mentioned.iter().filter_map(word);
        Grammar {
            shapes,
            twins: pair_off(&singles, shapes, &rules),
            singles,
            names: [(); NAMES].map(|_| fresh.next().unwrap_or(MachineValue::T)),
            integers: integers.filter(|it| it.abs() < 1 << 60).chain([0]).collect(),
            rules,
        }
    }

    pub fn roots(&self, as_twins: bool) -> &[[usize; 2]] {
        if as_twins { &self.twins } else { &self.singles }
    }

    /// Mostly a plain one. Integers lie up to about `span`.
    pub fn atom(&self, id: ShapeId, span: usize, rng: &mut Rng) -> MachineValue {
        let rule = &self[id];
        if rule.kinds() == 0 || !rule.oddities.is_empty() && rng.u8(..16) == 0 {
            return rng.choice(&rule.oddities).copied().unwrap_or(MachineValue::NIL);
        }
        let mut kind = rng.usize(..rule.kinds());
        let mut is_drawn = |is_there: bool| {
            kind = kind.wrapping_sub(usize::from(is_there));
            is_there && kind == usize::MAX
        };
        if is_drawn(rule.has_names) {
            return self.names[(rng.u8(..).trailing_zeros() as usize).min(NAMES - 1)];
        }
        match rule.integers {
            Some(range) if is_drawn(true) => {
                let n = match rng.u8(..32) {
                    0 => self.integers[rng.usize(..self.integers.len())] + rng.i128(-1..=1),
                    1 => -1,
                    2..12 => rng.usize(..=span) as i128,
                    _ => rng.u8(..).trailing_zeros().into(),
                };
                MachineValue::int(range.fold(n) as i64).unwrap_or(MachineValue::ZERO)
            }
            _ => rule.constants[rng.usize(..rule.constants.len())],
        }
    }

    /// The shapes of these parts of a cons of shape `id`. Far down, a wrong guess only wastes a mutant.
    #[inline]
    pub fn alternative_of(
        &self,
        id: ShapeId,
        parts: [MachineValue; 2],
        heap: &Heap,
    ) -> Option<(ShapeId, ShapeId)> {
        match &self.shapes[id].conses[..] {
            [only] => Some(*only),
            all => {
                let mut fitting = all.iter().filter(|it| self.fits(it.0, parts[0], 1, heap));
                let first = fitting.next()?;
                let Some(second) = fitting.next() else { return Some(*first) };
                let mut fitting = [first, second].into_iter().chain(fitting);
                fitting.find(|it| self.fit(**it, parts, LOOKAHEAD, heap)).copied()
            }
        }
    }

    fn fit(
        &self,
        shapes: (ShapeId, ShapeId),
        parts: [MachineValue; 2],
        depth: usize,
        heap: &Heap,
    ) -> bool {
        self.fits(shapes.0, parts[0], depth, heap) && self.fits(shapes.1, parts[1], depth, heap)
    }

    fn fits(&self, id: ShapeId, value: MachineValue, depth: usize, heap: &Heap) -> bool {
        let Some(parts) = heap.parts(value) else { return self[id].may_hold(value) };
        let mut conses = self.shapes[id].conses.iter();
        conses.any(|it| depth == 0 || self.fit(*it, parts, depth - 1, heap))
    }
}

impl Index<ShapeId> for Grammar<'_> {
    type Output = Rule;

    fn index(&self, id: ShapeId) -> &Rule {
        &self.rules[id.index()]
    }
}

/// Twins have the same recursive parts. A hypothesis may say more of one, whose shape then comes first.
fn pair_off(singles: &[[usize; 2]], shapes: &Shapes, rules: &[Rule]) -> Vec<[usize; 2]> {
    let below = |variable: usize| shapes.below([shapes.variables[variable]]);
    let (mut pairs, mut single) = (Vec::<[usize; 2]>::new(), FxHashMap::default());
    for &[variable, _] in singles {
        let parts =
            below(variable).filter(|id| rules[id.index()].is_recursive).sorted().collect_vec();
        let root = &shapes[shapes.variables[variable]];
        let may_pair = !parts.is_empty() && shapes.variables[variable] != Shapes::ANY;
        let kind = (parts, root.min_conses, root.conses.len());
        match single.remove(&kind).filter(|_| may_pair) {
            Some(at) => {
                let pair: &mut [usize; 2] = &mut pairs[at];
                pair[1] = variable;
                pair.sort_by_key(|it| choices(shapes.variables[*it], rules, 2 * LOOKAHEAD));
            }
            None => {
                single.insert(kind, pairs.len());
                pairs.push([variable; 2]);
            }
        }
    }
    pairs
}

/// How many choices there are in the part that all objects of the shape have.
fn choices(id: ShapeId, rules: &[Rule], depth: usize) -> usize {
    let rule = &rules[id.index()];
    match rule.smallest.filter(|_| !rule.has_choice && depth > 0) {
        Some((car, cdr)) => choices(car, rules, depth - 1) + choices(cdr, rules, depth - 1),
        None => usize::from(rule.has_choice),
    }
}
