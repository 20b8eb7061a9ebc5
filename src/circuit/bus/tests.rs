//! Buses against big integers, over every pair of values in random ranges.

use itertools::iproduct;
use num_integer::Integer;

use super::*;
use crate::budget::{Meter, Stop};

type BusCase = (&'static str, Bus, fn(i64, i64) -> i64);

fn cases(c: &mut Circuit, a: &Bus, b: &Bus) -> Result<Vec<BusCase>, Stop> {
    let (truncated, rem) = c.div_truncate(a, b)?;
    let (floor, modulus) = c.div_floor(a, b)?;
    let less = c.less(a, b);
    let weights = [-3, 5, 8, -1].map(BigInt::from);
    let bits = [a.bit(0), b.bit(1), a.sign(), Bit::TRUE];
    Ok(vec![
        ("add", c.add(a, b), |x, y| x + y),
        ("sub", c.sub(a, b), |x, y| x - y),
        ("sum", c.sum([a, b, a].map(Bus::clone)), |x, y| x + y + x),
        ("abs", c.abs(a), |x, _| x.abs()),
        ("mul", c.mul(a, b)?, |x, y| x * y),
        ("square", c.mul(a, a)?, |x, _| x * x),
        ("truncate", truncated, |x, y| x.checked_div(y).unwrap_or(0)),
        ("rem", rem, |x, y| x.checked_rem(y).unwrap_or(x)),
        ("floor", floor, |x, y| if y == 0 { 0 } else { Integer::div_floor(&x, &y) }),
        ("mod", modulus, |x, y| if y == 0 { x } else { x.mod_floor(&y) }),
        ("min", c.ite_bus(less, a, b), |x, y| x.min(y)),
        ("less", Bus::unsigned([less]), |x, y| (x < y).into()),
        ("equal", Bus::unsigned([c.equal(a, b)]), |x, y| (x == y).into()),
        ("and", c.bit_and(a, b), |x, y| x & y),
        ("or", c.bit_or(a, b), |x, y| x | y),
        ("xor", c.bit_xor(a, b), |x, y| x ^ y),
        ("left", c.shift_left(a, b)?, |x, y| x << y.max(0)),
        ("right", c.shift_right(a, b), |x, y| x >> y.max(0)),
        ("signed", a.wrap_signed(3), |x, _| (x + 4).rem_euclid(8) - 4),
        ("unsigned", a.wrap_unsigned(3), |x, _| x & 7),
        ("fits", Bus::unsigned([c.fits_signed(a, 3)]), |x, _| (-4..4).contains(&x).into()),
        ("count", c.count(a.low_bits(6)), |x, _| (x & 63).count_ones().into()),
        ("weighted", c.weighted_sum(bits.into_iter().zip(&weights)), |x, y| {
            -3 * (x & 1) + 5 * (y >> 1 & 1) + 8 * i64::from(x < 0) - 1
        }),
    ])
}

#[test]
fn operations_agree_with_integers_and_stay_in_range() -> Result<(), Stop> {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut circuit = Circuit::new(&Meter::unlimited(), seed, usize::MAX);
        let [xs, ys] = [(); 2].map(|()| {
            let lo = rng.i64(-18..12);
            lo..=lo + [0, 1, 5, 20][rng.usize(..4)]
        });
        let [a, b] =
            [&xs, &ys].map(|r| circuit.input_bus(&(*r.start()).into(), &(*r.end()).into()));
        let cases = cases(&mut circuit, &a, &b)?;
        for (x, y) in iproduct!(xs, ys) {
            let fixed = [(&a, x), (&b, y)].map(|(bus, v)| circuit.equal(bus, &Bus::constant(v)));
            assert!(circuit.solve(&fixed)?);
            for (name, bus, oracle) in &cases {
                let value = circuit.bus_value(bus);
                assert_eq!(value, oracle(x, y).into(), "{name} of {x} and {y}, seed {seed}");
                assert!((bus.lo()..=bus.hi()).contains(&&value), "range of {name}, seed {seed}");
            }
        }
    }
    Ok(())
}

#[test]
fn an_input_bus_stays_in_its_range() -> Result<(), Stop> {
    let mut circuit = Circuit::new(&Meter::unlimited(), 0, usize::MAX);
    let bus = circuit.input_bus(&(-3).into(), &5.into());
    let mut values = Vec::new();
    while circuit.solve(&[])? {
        let value = circuit.bus_value(&bus);
        let again = circuit.equal(&bus, &Bus::constant(value.clone()));
        circuit.assert(!again);
        values.push(value);
    }
    values.sort();
    assert_eq!(values, (-3..=5).map(BigInt::from).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn solves_an_equation_wider_than_a_machine_word() -> Result<(), Stop> {
    let mut circuit = Circuit::new(&Meter::unlimited(), 0, usize::MAX);
    let limit: BigInt = BigInt::from(1) << 100;
    let x = circuit.input_bus(&-limit.clone(), &limit);
    let product = circuit.mul(&x, &Bus::constant(-7))?;
    let expected: BigInt = &limit / 3;
    let goal = circuit.equal(&product, &Bus::constant(&expected * -7));
    assert!(circuit.solve(&[goal])?);
    assert_eq!(circuit.bus_value(&x), expected);
    assert_eq!(circuit.shift_left(&x, &x).err(), Some(Stop::Memory));
    Ok(())
}
