//! The atoms that may stand at one position of an input.
//!
//! They are those that its shapes allow. Fresh symbols are ordered by first use, which removes
//! their symmetry.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::Palette;
use super::executor::Executor;
use super::fraction::Fraction;
use super::node::NodeId;
use super::number::Number;
use super::view::NodeView;
use crate::circuit::{Bit, Bus};
use crate::lisp::Object;
use crate::logic::Primitive;
use crate::shape::{Alphabet, AtomKind, Atoms, Bounds, IntRange, ShapeId};
use crate::word::{Word, WordGraph};

/// A range of at most this many integers is a set of constants, on which arithmetic folds.
const MAX_ENUMERATED: usize = 4;

/// Outside a scope, more fresh symbols than this seldom help.
const FRESH_SYMBOLS: usize = 6;

const MAX_STRING_LENGTH: usize = 64;

/// Where only conses are limited, strings do not grow with them.
const SHORT_STRING_LENGTH: usize = 4;

#[derive(Clone)]
pub enum InputLeaf {
    Constant(Object),
    Number(Number),
    Character(Word),
    /// For each character, whether the string is that long, and its code.
    String(Vec<(Bit, Word)>),
}

/// What all positions draw on.
pub struct InputLeaves<'a> {
    alphabet: &'a Alphabet,
    bounds: &'a Bounds,
    named: Vec<Object>,
    fresh: Vec<Object>,
    /// How many positions so far may hold a fresh symbol.
    fresh_positions: usize,
}

impl<'a> InputLeaves<'a> {
    /// `in_scope` is the most leaves that an assignment has, if a scope is to be covered.
    pub fn new(alphabet: &'a Alphabet, bounds: &'a Bounds, in_scope: Option<usize>) -> Self {
        let fresh = alphabet
            .fresh_symbols()
            .take(in_scope.unwrap_or(FRESH_SYMBOLS))
            .map(Object::from)
            .collect();
        InputLeaves { alphabet, bounds, named: alphabet.leaves(bounds), fresh, fresh_positions: 0 }
    }

    /// Interchangeable symbols can be renamed so that the k-th position holds one of the first k.
    fn next_fresh(&mut self) -> &[Object] {
        self.fresh_positions += 1;
        let is_symmetric = self.alphabet.fresh_symbols_are_interchangeable();
        &self.fresh[..if is_symmetric {
            self.fresh_positions.min(self.fresh.len())
        } else {
            self.fresh.len()
        }]
    }
}

fn half(bitwidth: u32) -> BigInt {
    BigInt::one() << (bitwidth - 1)
}

impl Executor<'_> {
    /// Simplest first. Notes in the cuts what is left out.
    pub fn leaves_of(&mut self, ids: &[ShapeId], variable: usize, depth: usize) -> Vec<InputLeaf> {
        let (shapes, palette) = (self.inputs.shapes, self.inputs.extent.palette);
        let sets = ids.iter().map(|id| &shapes[*id].atoms).collect_vec();
        let any = |has: fn(&Atoms) -> bool| sets.iter().any(|atoms| has(atoms));
        let kinds = &self.inputs.leaves.alphabet.kinds;
        let is_open = |kind, has| palette != Palette::Scope && any(has) && kinds.contains(&kind);
        let has_characters = is_open(AtomKind::Characters, |atoms| atoms.characters);
        let has_strings = is_open(AtomKind::Strings, |atoms| atoms.strings);
        let has_ratios = matches!(palette, Palette::Rich | Palette::Binary)
            && is_open(AtomKind::Ratios, |atoms| atoms.ratios);
        let has_complexes =
            palette == Palette::Rich && is_open(AtomKind::Complexes, |a| a.complexes && !a.symbols);

        let wanted = sets.iter().filter_map(|atoms| atoms.integers.clone()).reduce(hull);
        let range = wanted.as_ref().and_then(|wanted| self.window(wanted));
        let in_range = |atom: &Object| {
            atom.as_integer().zip(range.as_ref()).is_some_and(|(n, (lo, hi))| *lo <= n && n <= *hi)
        };
        // One ratio among a position's atoms makes all arithmetic on it rational, and one wide
        // integer makes it wide.
        let is_too_dear = |atom: &Object| {
            matches!(palette, Palette::Narrow | Palette::Wide | Palette::Binary)
                && atom.is_number()
                && range.is_some()
        };
        let pool = &mut self.inputs.leaves;
        let fresh =
            if any(|atoms| atoms.symbols) { pool.next_fresh().to_vec() } else { Vec::new() };
        let named = pool
            .named
            .iter()
            .filter(|atom| !is_too_dear(atom) && sets.iter().any(|set| set.contains(atom)));
        let listed = || sets.iter().flat_map(|atoms| &atoms.constants);
        let constants =
            named.chain(listed().filter(|atom| pool.bounds.admit_atom(atom))).chain(&fresh);
        let mut leaves = constants
            .filter(|atom| !in_range(atom))
            .unique()
            .cloned()
            .map(InputLeaf::Constant)
            .collect_vec();

        let is_exact = wanted.is_none_or(|wanted| {
            range.as_ref().is_some_and(|(lo, hi)| {
                wanted.lo.as_ref() == Some(lo) && wanted.hi.as_ref() == Some(hi)
            })
        }) && listed().all(|atom| pool.bounds.admit_atom(atom))
            && (has_characters || !any(|atoms| atoms.characters))
            && !any(|a| a.ratios || a.complexes || a.strings || a.symbols || a.others);
        let after_nil =
            usize::from(matches!(leaves.first(), Some(InputLeaf::Constant(atom)) if atom.is_nil()));
        if let Some((lo, hi)) = &range {
            let integers = match (hi - lo).to_usize().filter(|last| *last < MAX_ENUMERATED) {
                Some(last) => {
                    (0..=last).map(|step| InputLeaf::Constant((lo + step).into())).collect()
                }
                None => vec![InputLeaf::Number(self.circuit.input_word(lo, hi).into())],
            };
            leaves.splice(after_nil..after_nil, integers);
        }
        if has_ratios || has_complexes {
            let real = self.input_fraction();
            let imaginary = has_complexes.then(|| Box::new(self.input_fraction()));
            leaves.push(InputLeaf::Number(Number { real, imaginary }));
        }
        leaves.extend(has_characters.then(|| InputLeaf::Character(self.input_code())));
        let longest = match self.inputs.extent.depths {
            Some(_) => (depth + 1).min(MAX_STRING_LENGTH),
            None => SHORT_STRING_LENGTH,
        };
        leaves.extend(has_strings.then(|| self.input_string(longest)));
        self.cuts.atoms_left_out |= !is_exact;
        self.cuts.size[variable] |= has_strings;
        leaves
    }

    /// The integers of `wanted` that this problem holds, if there are any.
    fn window(&self, wanted: &IntRange) -> Option<(BigInt, BigInt)> {
        let extent = self.inputs.extent;
        let half_width = half(extent.bitwidth);
        let (mut lo, mut hi) = match (extent.palette, &wanted.lo, &wanted.hi) {
            (Palette::Scope, ..) => (-&half_width, half_width - 1),
            (Palette::Wide | Palette::Rich | Palette::Binary, Some(lo), Some(hi)) => {
                (lo.clone(), hi.clone())
            }
            _ => {
                let centre =
                    wanted.lo.iter().fold(BigInt::ZERO, |centre, lo| centre.max(lo.clone()));
                let centre = wanted.hi.iter().fold(centre, |centre, hi| centre.min(hi.clone()));
                (&centre - &half_width, centre + half_width - 1)
            }
        };
        let bound = self.inputs.leaves.bounds.bitwidth.map(half);
        lo = wanted.lo.iter().cloned().chain(bound.iter().map(|half| -half)).fold(lo, BigInt::max);
        hi = wanted
            .hi
            .iter()
            .cloned()
            .chain(bound.iter().map(|half| half - 1))
            .fold(hi, BigInt::min);
        (lo <= hi).then_some((lo, hi))
    }

    fn input_fraction(&mut self) -> Fraction {
        let (lo, hi) = self.window(&IntRange { lo: None, hi: None }).unwrap_or_default();
        let (top, bitwidth) = (self.circuit.input_word(&lo, &hi), self.inputs.extent.bitwidth);
        if self.inputs.extent.palette == Palette::Binary {
            let places = self.circuit.input_word(&BigInt::ZERO, &(2 * bitwidth).into());
            return Fraction::new(top, None, self.circuit.neg(&places));
        }
        let bottom = self.circuit.input_word(&BigInt::one(), &half(bitwidth.max(3) - 1));
        Fraction::new(top, Some(bottom), Word::constant(0))
    }

    /// With all its inputs false it is `a`.
    fn input_code(&mut self) -> Word {
        let bits = (0..8).map(|place| self.circuit.input().negate_if(b'a' >> place & 1 == 1));
        let bus = Bus::unsigned(bits);
        self.circuit.of_bus(bus)
    }

    fn input_string(&mut self, longest: usize) -> InputLeaf {
        let mut is_that_long = Bit::TRUE;
        let character = |_| {
            let goes_on = self.circuit.input();
            is_that_long = self.circuit.and(is_that_long, goes_on);
            (is_that_long, self.input_code())
        };
        InputLeaf::String((0..longest).map(character).collect())
    }

    pub fn leaf_node(&mut self, leaf: &InputLeaf) -> NodeId {
        let view = match leaf {
            InputLeaf::Constant(atom) => return self.graph.constant(atom.clone()),
            InputLeaf::Number(number) => NodeView::number(number.clone()),
            InputLeaf::Character(code) => NodeView::character(code.clone()),
            InputLeaf::String(characters) => {
                NodeView::string(characters.iter().rfold(NodeId::NIL, |rest, (guard, code)| {
                    let first = self.graph.ready(NodeView::character(code.clone()));
                    let pair = self.primitive(Primitive::Cons, first, rest);
                    self.either(*guard, pair, NodeId::NIL)
                }))
            }
        };
        self.graph.ready(view)
    }
}

fn hull(a: IntRange, b: IntRange) -> IntRange {
    IntRange {
        lo: a.lo.zip(b.lo).map(|(a, b)| a.min(b)),
        hi: a.hi.zip(b.hi).map(|(a, b)| a.max(b)),
    }
}

impl InputLeaf {
    /// The atom in the last model. `facts` gets bits that pin it down.
    pub fn decode(&self, circuit: &mut WordGraph, facts: &mut Vec<Bit>) -> Object {
        let mut read = |circuit: &mut WordGraph, bus: Bus| {
            facts.extend(bus.bits().iter().map(|bit| bit.negate_if(!circuit.value(*bit))));
            circuit.bus_value(&bus).to_u8().unwrap_or(0)
        };
        match self {
            InputLeaf::Constant(atom) => atom.clone(),
            InputLeaf::Number(number) => {
                for word in number.words() {
                    let bus = circuit.bus(word);
                    read(circuit, bus);
                }
                circuit.number_value(number)
            }
            InputLeaf::Character(code) => {
                let code = circuit.bus(code);
                Object::Char(read(circuit, code))
            }
            InputLeaf::String(characters) => {
                let code = |(guard, code): &(Bit, Word)| {
                    let code = circuit.bus(code);
                    (read(circuit, Bus::unsigned([*guard])) == 1).then(|| read(circuit, code))
                };
                characters.iter().map_while(code).collect_vec().into()
            }
        }
    }
}
