//! Random formulas about a changing subset of two atoms, against a plain interpreter of lassos.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;

use fastrand::Rng;
use itertools::Itertools;

use crate::alloy::instance::QueryValue;
use crate::alloy::translate::AlloySettings;
use crate::alloy::{Solution, load_with_queries, run};
use crate::budget::Meter;
use crate::circuit::Backend;
use crate::relational::Overflow;
use crate::source::Sources;

const STEPS: usize = 3;
const DEPTH: usize = 4;

/// The interpreter writes out this many states. By then every formula repeats itself, with a
/// period that divides `PERIOD`.
const TIMES: usize = 30;
const PERIOD: usize = 6;

const UNARY: [&str; 7] = ["not", "after", "always", "eventually", "before", "historically", "once"];
const BINARY: [&str; 8] = ["and", "or", "iff", ";", "until", "releases", "since", "triggered"];

enum SetTerm {
    Changing,
    Variable(usize),
    Prime(Box<SetTerm>),
    Those(usize, Box<Claim>),
}

enum Claim {
    Some(SetTerm),
    In(SetTerm, SetTerm),
    Unary(&'static str, Box<Claim>),
    Binary(&'static str, Box<Claim>, Box<Claim>),
    Quantified(&'static str, usize, SetTerm, Box<Claim>),
}

fn set(rng: &mut Rng, depth: usize, variables: usize) -> SetTerm {
    match rng.usize(..10) {
        0..3 if variables > 0 => SetTerm::Variable(rng.usize(..variables)),
        3..6 => SetTerm::Prime(set(rng, depth, variables).into()),
        6 if depth > 0 => SetTerm::Those(variables, claim(rng, depth - 1, variables + 1).into()),
        _ => SetTerm::Changing,
    }
}

fn claim(rng: &mut Rng, depth: usize, variables: usize) -> Claim {
    let part = |rng: &mut Rng, bound| Box::new(claim(rng, depth - 1, variables + bound));
    match rng.usize(..if depth == 0 { 2 } else { 16 }) {
        0 => Claim::Some(set(rng, depth, variables)),
        1 => Claim::In(set(rng, depth, variables), set(rng, depth, variables)),
        2..8 => Claim::Unary(UNARY[rng.usize(..UNARY.len())], part(rng, 0)),
        8..14 => Claim::Binary(BINARY[rng.usize(..BINARY.len())], part(rng, 0), part(rng, 0)),
        choice => {
            let how = ["all", "some"][choice % 2];
            Claim::Quantified(how, variables, set(rng, 0, variables), part(rng, 1))
        }
    }
}

impl fmt::Display for SetTerm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            SetTerm::Changing => write!(f, "A"),
            SetTerm::Variable(number) => write!(f, "x{number}"),
            SetTerm::Prime(inner) => write!(f, "{inner}'"),
            SetTerm::Those(number, body) => write!(f, "{{ x{number}: U | {body} }}"),
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Claim::Some(a) => write!(f, "(some {a})"),
            Claim::In(a, b) => write!(f, "({a} in {b})"),
            Claim::Unary(op, a) => write!(f, "({op} {a})"),
            Claim::Binary(op, a, b) => write!(f, "({a} {op} {b})"),
            Claim::Quantified(how, number, a, body) => write!(f, "({how} x{number}: {a} | {body})"),
        }
    }
}

/// At each time, a bit for each atom.
type Sets = [u8; TIMES];
type Truths = [bool; TIMES];

fn each<T>(value: impl FnMut(usize) -> T) -> [T; TIMES] {
    std::array::from_fn(value)
}

fn later(time: usize) -> usize {
    if time + 1 == TIMES { TIMES - PERIOD } else { time + 1 }
}

fn written_out(states: &[u8], loop_start: usize) -> Sets {
    let mut all = states.iter().chain(states[loop_start..].iter().cycle());
    each(|_| *all.next().unwrap())
}

fn for_both_atoms(body: &Claim, trace: &Sets, bound: &[u8]) -> Sets {
    let [first, second] = [1, 2].map(|atom| truths(body, trace, &[bound, &[atom]].concat()));
    each(|time| u8::from(first[time]) | u8::from(second[time]) << 1)
}

fn values(term: &SetTerm, trace: &Sets, bound: &[u8]) -> Sets {
    match term {
        SetTerm::Changing => *trace,
        SetTerm::Variable(number) => [bound[*number]; TIMES],
        SetTerm::Prime(inner) => {
            let inner = values(inner, trace, bound);
            each(|time| inner[later(time)])
        }
        SetTerm::Those(_, body) => for_both_atoms(body, trace, bound),
    }
}

fn truths(claim: &Claim, trace: &Sets, bound: &[u8]) -> Truths {
    let future = |time| (time..TIMES).chain(TIMES - PERIOD..TIMES);
    let past = |time: usize| (0..=time).rev();
    match claim {
        Claim::Some(a) => values(a, trace, bound).map(|set| set != 0),
        Claim::In(a, b) => {
            let (a, b) = (values(a, trace, bound), values(b, trace, bound));
            each(|time| a[time] & !b[time] == 0)
        }
        Claim::Unary(op, a) => {
            let a = truths(a, trace, bound);
            each(|time| match *op {
                "not" => !a[time],
                "after" => a[later(time)],
                "always" => future(time).all(|t| a[t]),
                "eventually" => future(time).any(|t| a[t]),
                "before" => time > 0 && a[time - 1],
                "historically" => past(time).all(|t| a[t]),
                _ => past(time).any(|t| a[t]),
            })
        }
        Claim::Binary(op, a, b) => {
            let (a, b) = (truths(a, trace, bound), truths(b, trace, bound));
            let (settles, frees) = (|t: &usize| b[*t] || !a[*t], |t: &usize| a[*t] || !b[*t]);
            each(|time| match *op {
                "and" => a[time] && b[time],
                "or" => a[time] || b[time],
                "iff" => a[time] == b[time],
                ";" => a[time] && b[later(time)],
                "until" => future(time).find(settles).is_some_and(|t| b[t]),
                "since" => past(time).find(settles).is_some_and(|t| b[t]),
                "releases" => future(time).find(frees).is_none_or(|t| b[t]),
                _ => past(time).find(frees).is_none_or(|t| b[t]),
            })
        }
        Claim::Quantified(how, _, range, body) => {
            let (range, good) = (values(range, trace, bound), for_both_atoms(body, trace, bound));
            each(|t| if *how == "all" { range[t] & !good[t] == 0 } else { range[t] & good[t] != 0 })
        }
    }
}

/// Each trace, with the length of its shortest lasso.
fn all_traces() -> BTreeMap<Sets, usize> {
    let lassos = (1..=STEPS).rev().flat_map(|length| {
        let rows = (0..length).map(|_| 0..4).multi_cartesian_product();
        rows.cartesian_product(0..length)
            .map(move |(row, start)| (written_out(&row, start), length))
    });
    lassos.collect()
}

fn solutions(goal: &Claim, query: &Claim, symmetry_breaking: usize, most: usize) -> Vec<Solution> {
    let text = format!(
        "sig U {{}} var sig A in U {{}} run {{ {goal} }} for exactly 2 U, {STEPS} steps, 0 Int"
    );
    let sources = Sources::default();
    let (file, query) = (sources.add("m", text.into()), sources.add("q", query.to_string().into()));
    let model = load_with_queries(&file, &[query], None, &sources, false).unwrap();
    let (overflow, backend) = (Overflow::Allow, Backend::Varisat);
    let settings = AlloySettings { overflow, symmetry_breaking, seed: 0, backend, recursion: None };
    let mut found = Vec::new();
    let answer = run(&model, &model.commands[0], settings, &Meter::unlimited(), &mut |_, it| {
        found.push(it);
        if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert!(answer.failure.is_none(), "{goal}");
    found
}

fn trace_of(solution: &Solution) -> Sets {
    let bit = |atom: &String| if atom == "U$0" { 1 } else { 2 };
    let states = solution.states.iter().map(|state| state.sigs[1].atoms.iter().map(bit).sum());
    written_out(&states.collect_vec(), solution.loop_start.unwrap())
}

#[test]
fn the_traces_of_random_formulas_are_those_of_the_interpreter_and_the_shortest_come_first() {
    let (mut rng, traces) = (Rng::with_seed(6), all_traces());
    for _ in 0..60 {
        let (goal, query) = (claim(&mut rng, DEPTH, 0), claim(&mut rng, 2, 0));
        let mut wanted = traces.clone();
        wanted.retain(|trace, _| truths(&goal, trace, &[])[0]);
        let found = solutions(&goal, &query, 0, usize::MAX);
        assert!(found.is_sorted_by_key(|it| it.states.len()), "{goal}");
        let spelled = found.iter().map(|it| (trace_of(it), it.states.len())).sorted();
        assert!(spelled.eq(wanted), "{goal}");
    }
}

#[test]
fn breaking_symmetries_keeps_a_shortest_trace_and_queries_have_their_values_in_it() {
    let (mut rng, traces) = (Rng::with_seed(7), all_traces());
    for _ in 0..150 {
        let parts = [(); 2].map(|()| Box::new(claim(&mut rng, DEPTH - 1, 0)));
        let ([a, b], query) = (parts, claim(&mut rng, DEPTH, 0));
        let goal = Claim::Binary("and", a, Claim::Unary("always", b).into());
        let wanted = traces.iter().filter(|(trace, _)| truths(&goal, trace, &[])[0]);
        let found = solutions(&goal, &query, 20, 1).pop();
        assert_eq!(
            found.as_ref().map(|it| it.states.len()),
            wanted.map(|it| *it.1).min(),
            "{goal}"
        );
        let Some(found) = found else { continue };
        let truths = truths(&query, &trace_of(&found), &[]).map(QueryValue::Truth);
        assert_eq!(found.values[0].1, truths[..found.states.len()], "{query} where {goal}");
    }
}
