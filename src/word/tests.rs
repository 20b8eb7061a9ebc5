//! Every rewrite against big integers: on all inputs at small widths, and on random ones at large.

use fastrand::Rng;
use itertools::Itertools;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::*;
use crate::budget::{Limits, Meter};

/// A word or a bit, with its value in each row.
type Tabled<T, V> = (T, Vec<V>);

struct Pool {
    graph: WordGraph,
    rng: Rng,
    words: Vec<Tabled<Word, BigInt>>,
    bits: Vec<Tabled<Bit, bool>>,
    width: usize,
}

fn graph(units: u64) -> WordGraph {
    WordGraph::new(
        Circuit::new(&Meter::new(Limits::of_units(units)), 0, usize::MAX),
        usize::MAX / 2,
    )
}

impl Pool {
    fn new(seed: u64, width: usize, ranges: [[BigInt; 2]; 3], rows: &[Vec<BigInt>]) -> Pool {
        let mut graph = graph(u64::MAX);
        let column = |at: usize| rows.iter().map(|row| row[at].clone()).collect();
        let words =
            ranges.iter().zip(0..).map(|([lo, hi], at)| (graph.input_word(lo, hi), column(at)));
        let (words, bits) = (words.collect(), vec![(Bit::TRUE, vec![true; rows.len()])]);
        Pool { graph, rng: Rng::with_seed(seed), words, bits, width }
    }

    fn constant(&self, value: BigInt) -> Tabled<Word, BigInt> {
        (Word::constant(value.clone()), vec![value; self.bits[0].1.len()])
    }

    /// Mostly a recent one, so that rules meet the forms that they look for.
    fn word(&mut self) -> Tabled<Word, BigInt> {
        let (count, place) = (self.words.len(), self.place());
        match self.rng.u8(..12) {
            0 => {
                let value = self.rng.i32(-3..8);
                self.constant(value.into())
            }
            1 => {
                let less = self.rng.u8(..2);
                self.constant(power_of_two(place) - less)
            }
            2..8 => self.words[self.rng.usize(count.saturating_sub(4)..count)].clone(),
            _ => self.words[self.rng.usize(..count)].clone(),
        }
    }

    fn place(&mut self) -> usize {
        [self.width / 2, self.width, 1, self.rng.usize(..=self.width)][self.rng.usize(..4)]
    }

    fn test(&mut self, a: &Tabled<Word, BigInt>, b: &Tabled<Word, BigInt>) -> Tabled<Bit, bool> {
        let pairs = a.1.iter().zip(&b.1);
        let earlier = self.bits[self.rng.usize(..self.bits.len())].clone();
        let test = match self.rng.u8(..8) {
            0 => (self.graph.is_odd(&a.0), a.1.iter().map(BigInt::is_odd).collect()),
            1 | 2 => (self.graph.equal(&a.0, &b.0), pairs.map(|(x, y)| x == y).collect()),
            3 => earlier,
            4 => {
                let less = self.graph.less(&a.0, &b.0);
                let both = pairs.zip(earlier.1).map(|((x, y), also)| x < y && also).collect();
                (self.graph.and(less, earlier.0), both)
            }
            _ => (self.graph.less(&a.0, &b.0), pairs.map(|(x, y)| x < y).collect()),
        };
        self.bits.push(test.clone());
        test
    }

    fn grow(&mut self) {
        let (own, other, place) = (self.word(), self.word(), self.place());
        let (test, truths) = self.test(&own, &other);
        let ((a, xs), (b, ys), g) = (own, other, &mut self.graph);
        let each = |f: &dyn Fn(&BigInt, &BigInt) -> BigInt| {
            xs.iter().zip(&ys).map(|(x, y)| f(x, y)).collect_vec()
        };
        let chosen = |f: &dyn Fn(bool, &BigInt, &BigInt) -> BigInt| {
            itertools::izip!(&truths, &xs, &ys).map(|(t, x, y)| f(*t, x, y)).collect_vec()
        };
        let digits = |x: &BigInt| if x.is_negative() { !x } else { x.clone() };
        let distance = |y: &BigInt| y.clone().clamp(0.into(), place.into()).to_usize().unwrap();
        let clamped = |g: &mut WordGraph| {
            let natural = g.at_least(&b, 0);
            g.at_most(&natural, place)
        };
        let is_small = a.width() + b.width() <= 4 * self.width;
        let new = match self.rng.u8(..26) {
            0 | 1 => (g.add(&a, &b), each(&|x, y| x + y)),
            2 | 3 => (g.sub(&a, &b), each(&|x, y| x - y)),
            4 | 5 if is_small => (g.mul(&a, &b), each(&|x, y| x * y)),
            6 => (g.neg_if(test, &a), chosen(&|t, x, _| if t { -x } else { x.clone() })),
            7 => (g.abs(&a), each(&|x, _| x.abs())),
            8 => (
                g.div_floor(&a, &b).0,
                each(&|x, y| if y.is_zero() { 0.into() } else { x.div_floor(y) }),
            ),
            9 => (
                g.div_floor(&a, &b).1,
                each(&|x, y| if y.is_zero() { x.clone() } else { x.mod_floor(y) }),
            ),
            10 => (g.div_truncate(&a, &b).0, each(&|x, y| x.checked_div(y).unwrap_or_default())),
            11 => (
                g.div_truncate(&a, &b).1,
                each(&|x, y| if y.is_zero() { x.clone() } else { x % y }),
            ),
            12 => (g.bit_and(&a, &b), each(&|x, y| x & y)),
            13 => (g.bit_or(&a, &b), each(&|x, y| x | y)),
            14 => (g.bit_xor(&a, &b), each(&|x, y| x ^ y)),
            15 | 16 => (g.shifted_right(&a, place), each(&|x, _| x >> place)),
            17 if is_small => {
                let (by, base) =
                    (clamped(g), if truths[0] { a.clone() } else { Word::constant(1) });
                (
                    g.shift_left(&base, &by),
                    each(&|x, y| {
                        if truths[0] { x << distance(y) } else { power_of_two(distance(y)) }
                    }),
                )
            }
            18 => {
                let by = clamped(g);
                (g.shift_right(&a, &by), each(&|x, y| x >> distance(y)))
            }
            19 => (g.length(&a), each(&|x, _| digits(x).bits().into())),
            20 => (g.ones(&a), each(&|x, _| digits(x).magnitude().count_ones().into())),
            21..24 => (g.ite_word(test, &a, &b), chosen(&|t, x, y| if t { x } else { y }.clone())),
            _ => (g.low_bits(&a, place), each(&|x, _| x.mod_floor(&power_of_two(place)))),
        };
        self.words.push(new);
    }

    fn check(mut self, seed: u64) {
        (0..30).for_each(|_| self.grow());
        for (a, b) in
            self.words.clone().iter().rev().take(12).array_combinations().map(|[a, b]| (a, b))
        {
            self.bits.push((
                self.graph.equal(&a.0, &b.0),
                a.1.iter().zip(&b.1).map(|(x, y)| x == y).collect(),
            ));
        }
        let Pool { mut graph, words, bits, .. } = self;
        let buses = words.iter().map(|it| graph.bus(&it.0)).collect_vec();
        for row in 0..bits[0].1.len() {
            let inputs = buses.iter().zip(&words).take(3).flat_map(|(bus, (_, values))| {
                bus.bits().iter().zip(0..).map(move |(bit, place)| (*bit, values[row].bit(place)))
            });
            graph.adopt(inputs.filter(|it| it.0.as_constant().is_none()));
            for (at, (word, values)) in words.iter().enumerate() {
                assert_eq!(graph.word_value(word), values[row], "seed {seed}, word {at}");
                assert!(word.facts().admit(&values[row]), "seed {seed}, facts of word {at}");
            }
            for (at, (bit, truths)) in bits.iter().enumerate() {
                assert_eq!(graph.value(*bit), truths[row], "seed {seed}, test {at}");
            }
        }
    }
}

#[test]
fn narrow_terms_have_their_values_on_all_inputs() {
    for seed in 0..1_500 {
        let mut rng = Rng::with_seed(seed);
        let ranges = [9, 7, 2].map(|most| {
            let lo = [0, 0, rng.i32(-9..6)][rng.usize(..3)];
            [lo, lo + rng.i32(1..=most)]
        });
        let rows =
            ranges.iter().map(|[lo, hi]| (*lo..=*hi).map(BigInt::from)).multi_cartesian_product();
        Pool::new(seed, 4, ranges.map(|it| it.map(BigInt::from)), &rows.collect_vec()).check(seed);
    }
}

#[test]
fn wide_terms_have_their_values_on_random_inputs_and_at_edges() {
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let width = [14, 16, 32, 70][rng.usize(..4)];
        let ranges = [(); 3].map(|()| {
            [if rng.u8(..3) == 0 { -power_of_two(width) } else { BigInt::ZERO }, low_mask(width)]
        });
        let mut value = |[lo, hi]: &[BigInt; 2]| match rng.u8(..6) {
            0 => lo + rng.u8(..3),
            1 => hi - rng.u8(..3),
            2 => power_of_two(rng.usize(..width)) - rng.u8(..2),
            _ => lo + BigInt::from(rng.u128(..)) % (hi - lo + 1),
        };
        let rows = (0..24).map(|_| ranges.iter().map(&mut value).collect()).collect_vec();
        Pool::new(seed, width, ranges, &rows).check(seed);
    }
}

fn naturals<const N: usize>(graph: &mut WordGraph, width: usize) -> [Word; N] {
    [(); N].map(|()| graph.input_word(&BigInt::ZERO, &low_mask(width)))
}

#[test]
fn sums_cancel_before_any_gate_is_made() {
    let mut graph = graph(u64::MAX);
    let [a, b, c] = naturals(&mut graph, 64);
    let gates = graph.gate_count();
    let (ab, bc) = (graph.add(&a, &b), graph.add(&c, &b));
    let (abc, cba) = (graph.add(&ab, &c), graph.add(&bc, &a));
    assert_eq!(graph.equal(&abc, &cba), Bit::TRUE);
    assert_eq!(graph.sub(&abc, &bc), a);
    assert_eq!(graph.gate_count(), gates);
}

#[test]
fn a_product_of_halves_is_the_product_by_algebra() {
    let mut graph = graph(u64::MAX);
    let [x, y] = naturals(&mut graph, 128);
    let (low, high) = (graph.low_bits(&x, 64), graph.shifted_right(&x, 64));
    let (low, high) = (graph.mul(&low, &y), graph.mul(&high, &y));
    let high = graph.scale(&high, power_of_two(64));
    let (parts, whole) = (graph.add(&low, &high), graph.mul(&x, &y));
    assert_eq!(graph.equal(&parts, &whole), Bit::TRUE);
    let wrong = graph.add(&parts, &Word::constant(power_of_two(200)));
    assert_eq!(graph.equal(&wrong, &whole), Bit::FALSE);
}

#[test]
fn a_choice_has_the_range_that_its_test_leaves() {
    let mut graph = graph(u64::MAX);
    let [a, b] = naturals(&mut graph, 11);
    let (is_less, gap) = (graph.less(&a, &b), graph.sub(&a, &b));
    let distance = graph.ite_word(is_less, &Word::constant(0), &gap);
    assert_eq!((distance.lo(), distance.hi()), (&0.into(), &2047.into()));
}

#[test]
fn propagation_inverts_a_mixer_that_no_guess_would() -> Result<(), Stop> {
    let mut graph = graph(200_000);
    let [x] = naturals(&mut graph, 64);
    let mixed =
        [0x9e37_79b9_7f4a_7c15_u64, 0xd6e8_feb8_6659_fd93].into_iter().fold(x, |word, factor| {
            let shifted = graph.shifted_right(&word, 29);
            let spread = graph.bit_xor(&word, &shifted);
            let product = graph.scale(&spread, factor.into());
            graph.low_bits(&product, 64)
        });
    let goal = graph.equal(&mixed, &Word::constant(0x0123_4567_89ab_cdef_u64));
    assert!(graph.propagate(Bit::TRUE, goal)?);
    assert_eq!(graph.word_value(&mixed), 0x0123_4567_89ab_cdef_u64.into());
    Ok(())
}

#[test]
fn propagation_meets_most_values_that_random_terms_take() {
    let reached = (0..200).filter(|&seed| {
        let mut rng = Rng::with_seed(seed);
        let row = [(); 3].map(|()| BigInt::from(rng.u32(..))).to_vec();
        let mut pool = Pool::new(seed, 32, [(); 3].map(|()| [BigInt::ZERO, low_mask(32)]), &[row]);
        (0..8).for_each(|_| pool.grow());
        let (word, values) = pool.words.pop().unwrap();
        let goal = pool.graph.equal(&word, &Word::constant(values[0].clone()));
        pool.graph.meter().allow(30_000);
        let found = goal == Bit::TRUE || pool.graph.propagate(Bit::TRUE, goal) == Ok(true);
        pool.graph.meter().allow(u64::MAX);
        found && pool.graph.value(goal)
    });
    assert!(reached.count() >= 180);
}

#[test]
fn a_long_chain_of_multiples_is_one_multiple() {
    let mut graph = graph(u64::MAX);
    let [x, y] = naturals(&mut graph, 16);
    let sum = graph.add(&x, &y);
    let doubled = (0..5_000).fold(sum.clone(), |word, _| graph.scale(&word, 2.into()));
    assert_eq!(graph.as_multiple(&doubled), Some((sum.clone(), power_of_two(5_000))));
    assert_eq!(graph.shifted_right(&doubled, 5_000), sum);
}

#[test]
fn wide_words_are_paid_for_and_a_wide_distance_makes_few_gates() {
    let mut graph = graph(1_000_000);
    let [x, distance] = naturals(&mut graph, 4_000);
    let shifted = graph.shift_right(&x, &distance);
    graph.is_odd(&shifted);
    assert!(graph.charge(0).is_ok() && graph.gate_count() < 100_000);
    let step = Word::constant(power_of_two(60_000));
    (0..1_000).fold(x, |word, _| graph.add(&word, &step));
    assert_eq!(graph.charge(0), Err(Stop::Units));
}
