//! Gates, clauses and the solver against truth tables.

use fastrand::Rng;
use itertools::Itertools;

use super::*;
use crate::budget::Limits;

/// A bit with its truth table over six inputs.
type Tabled = (Bit, u64);

fn pick(rng: &mut Rng, pool: &[Tabled]) -> Tabled {
    let (bit, table) = pool[rng.usize(..pool.len())];
    if rng.bool() { (!bit, !table) } else { (bit, table) }
}

fn random_gate(rng: &mut Rng, circuit: &mut Circuit, pool: &[Tabled]) -> Tabled {
    let [(a, x), (b, y), (c, z)] = [(); 3].map(|()| pick(rng, pool));
    match rng.u8(..5) {
        0 => (circuit.and(a, b), x & y),
        1 => (circuit.or_all([a, b, c]), x | y | z),
        2 => (circuit.xor(a, b), x ^ y),
        3 => (circuit.ite(a, b, c), x & y | !x & z),
        _ => {
            let parts = (0..rng.usize(..9)).map(|_| pick(rng, pool)).collect_vec();
            let clashes = parts.iter().array_combinations().fold(0, |all, [p, q]| all | p.1 & q.1);
            (circuit.at_most_one(&parts.iter().map(|part| part.0).collect_vec()), !clashes)
        }
    }
}

#[test]
fn incremental_solving_agrees_with_truth_tables() -> Result<(), Stop> {
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let mut circuit = Circuit::new(&Meter::unlimited(), seed % 3, usize::MAX);
        let column = |input: usize| (0..64).map(|row: u64| (row >> input & 1) << row).sum();
        let mut pool = (0..6).map(|input| (circuit.input(), column(input))).collect_vec();
        pool.push((Bit::FALSE, 0));
        let mut allowed = u64::MAX;
        for _ in 0..40 {
            for _ in 0..3 {
                pool.push(random_gate(&mut rng, &mut circuit, &pool));
            }
            let (bit, table) = pick(&mut rng, &pool);
            if rng.u8(..8) == 0 && (allowed & table != 0 || rng.u8(..8) == 0) {
                circuit.assert(bit);
                allowed &= table;
            }
            let assumed = (0..rng.usize(..5)).map(|_| pick(&mut rng, &pool)).collect_vec();
            let rows = assumed.iter().fold(allowed, |rows, part| rows & part.1);
            let bits = assumed.iter().map(|part| part.0).collect_vec();
            assert_eq!(circuit.solve(&bits)?, rows != 0, "seed {seed}");
            if rows == 0 {
                let core = assumed.iter().filter(|p| circuit.failed_assumptions().contains(&p.0));
                assert_eq!(core.fold(allowed, |rows, part| rows & part.1), 0, "seed {seed}");
            } else {
                let row: usize = (0..6).map(|i| usize::from(circuit.value(pool[i].0)) << i).sum();
                assert_eq!(rows >> row & 1, 1, "seed {seed}");
                assert!(pool.iter().all(|&(bit, t)| circuit.value(bit) == (t >> row & 1 == 1)));
            }
        }
    }
    Ok(())
}

fn pigeonhole(circuit: &mut Circuit, holes: usize) {
    let seats =
        (0..=holes).map(|_| (0..holes).map(|_| circuit.input()).collect_vec()).collect_vec();
    for pigeon in &seats {
        let seated = circuit.or_all(pigeon.iter().copied());
        circuit.assert(seated);
    }
    for hole in 0..holes {
        let alone = circuit.at_most_one(&seats.iter().map(|pigeon| pigeon[hole]).collect_vec());
        circuit.assert(alone);
    }
}

#[test]
fn the_meter_stops_a_search_in_the_middle() {
    let meter = Meter::new(Limits::of_units(200_000));
    let mut circuit = Circuit::new(&meter, 0, usize::MAX);
    pigeonhole(&mut circuit, 20);
    assert_eq!(circuit.solve(&[]), Err(Stop::Units));
    assert!(meter.spent() < 210_000);
    assert_eq!(circuit.solve(&[]), Err(Stop::Units));
}

#[test]
fn memory_is_capped() {
    let mut circuit = Circuit::new(&Meter::unlimited(), 0, 100_000);
    pigeonhole(&mut circuit, 100);
    assert_eq!(circuit.solve(&[]), Err(Stop::Memory));
}

#[test]
fn a_deep_circuit_needs_no_stack() -> Result<(), Stop> {
    let mut circuit = Circuit::new(&Meter::unlimited(), 0, usize::MAX);
    let parity = (0..100_000).fold(Bit::FALSE, |parity, _| {
        let input = circuit.input();
        circuit.xor(parity, input)
    });
    assert!(circuit.solve(&[parity])?);
    assert!(circuit.value(parity));
    Ok(())
}

#[test]
fn seed_zero_leans_to_false_and_others_vary() {
    let model = |seed| {
        let mut circuit = Circuit::new(&Meter::unlimited(), seed, usize::MAX);
        let inputs = (0..40).map(|_| circuit.input()).collect_vec();
        let pairs = inputs.chunks(2).map(|pair| circuit.and(pair[0], pair[1])).collect_vec();
        let some = circuit.or_all(pairs);
        assert_eq!(circuit.solve(&[some]), Ok(true));
        inputs.into_iter().filter(|&input| circuit.value(input)).collect_vec()
    };
    assert_eq!(model(0).len(), 2);
    assert!((0..10).map(model).all_unique());
}

/// Random gates on six inputs, and a goal and an assertion among them.
fn random_question(seed: u64) -> (Circuit, [Tabled; 2], Vec<Tabled>) {
    let mut rng = Rng::with_seed(seed);
    let mut circuit = Circuit::new(&Meter::unlimited(), seed, usize::MAX);
    let column = |input: usize| (0..64).map(|row: u64| (row >> input & 1) << row).sum();
    let mut pool = (0..6).map(|input| (circuit.input(), column(input))).collect_vec();
    for _ in 0..60 {
        pool.push(random_gate(&mut rng, &mut circuit, &pool));
    }
    let roots = [(); 2].map(|()| pick(&mut rng, &pool[40..]));
    (circuit, roots, pool)
}

#[test]
fn simulation_and_truth_tables_agree_with_the_gates() -> Result<(), Stop> {
    for seed in 0..300 {
        let (mut circuit, [(condition, some), (goal, others)], pool) = random_question(seed);
        assert_eq!(circuit.simulate(condition, goal)?, some & others != 0, "seed {seed}");
        assert!(some & others == 0 || circuit.value(condition) && circuit.value(goal));
        let (inputs, table) = circuit.truth_table(goal).unwrap();
        for row in 0..64 {
            let places =
                inputs.iter().map(|input| pool.iter().position(|it| it.0 == *input).unwrap());
            let own: usize = places.enumerate().map(|(at, place)| (row >> place & 1) << at).sum();
            assert_eq!(table[own], others >> row & 1 == 1, "seed {seed}");
        }
    }
    Ok(())
}

#[test]
fn sweeping_keeps_the_meaning_where_simulation_sees_nothing() -> Result<(), Stop> {
    for seed in 0..20 {
        let (mut circuit, [(condition, some), (goal, others)], _) = random_question(seed);
        // One value of a product comes up too seldom, so its gates look like constants.
        let [a, b] = [(); 2].map(|()| circuit.input_bus(&2.into(), &4095.into()));
        let product = circuit.mul(&a, &b)?;
        let needle = circuit.equal(&product, &Bus::constant(3001 * 2003));
        let goal = circuit.and(goal, needle);
        match circuit.sweep(condition, goal)? {
            sweep::Swept::Satisfied => assert!(circuit.value(condition) && circuit.value(goal)),
            sweep::Swept::Reduced(whole) => {
                assert_eq!(circuit.solve(&[whole])?, some & others != 0)
            }
        }
    }
    Ok(())
}

#[test]
fn a_multiplier_that_both_sides_share_is_left_out_and_one_that_matters_is_put_back()
-> Result<(), Stop> {
    let meter = Meter::new(Limits::of_units(20_000_000));
    let mut circuit = Circuit::new(&meter, 0, usize::MAX);
    let [a, b, c] = [(); 3].map(|()| circuit.input_bus(&0.into(), &u32::MAX.into()));
    let product = circuit.mul(&a, &b)?;
    let (left, right) = (circuit.add(&product, &c), circuit.add(&c, &a));
    let (left, right) = (circuit.add(&left, &a), circuit.add(&right, &product));
    let same = circuit.equal(&left, &right);
    assert!(!circuit.satisfy(Bit::TRUE, !same)?);
    let is_one = circuit.equal(&product.wrap_unsigned(32), &Bus::constant(1));
    let is_large = circuit.less(&Bus::constant(1 << 30), &a);
    assert!(circuit.satisfy(is_large, is_one)?);
    assert_eq!(circuit.bus_value(&a) * circuit.bus_value(&b) % (1u64 << 32), 1.into());
    Ok(())
}

#[test]
fn simulation_solves_parities_by_elimination() -> Result<(), Stop> {
    let mut circuit = Circuit::new(&Meter::new(Limits::of_units(100_000)), 0, usize::MAX);
    let (inputs, mut rng) = ((0..100).map(|_| circuit.input()).collect_vec(), Rng::with_seed(0));
    let mut parity =
        |_| inputs.iter().filter(|_| rng.bool()).fold(Bit::FALSE, |all, it| circuit.xor(all, *it));
    let parities = (0..60).map(&mut parity).collect_vec();
    let goal = circuit.and_all(parities);
    assert!(circuit.simulate(Bit::TRUE, goal)? && circuit.value(goal));
    Ok(())
}
