//! Laws that spare unfolding a function: it is a logarithm, or it reads what another writes.
//!
//! For `nth` and `update-nth` the law is a theorem. For a user's functions it is a guess from a few
//! runs. A wrong one only loses counterexamples, and a problem that used one claims nothing.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Pow;
use rustc_hash::FxHashMap;

use super::call::{CallSite, Calls};
use super::executor::Executor;
use super::node::{NodeArguments, NodeId};
use super::view::NodeView;
use crate::budget::Stop;
use crate::circuit::Bit;
use crate::lisp::{Complex, Object, sym};
use crate::logic::{Conjecture, FunctionId, Primitive, World};
use crate::word::Word;

const PROBE_FUEL: u64 = 5_000;

/// Further into a list, its log of writes is the better way.
const MAX_WALK: i64 = 256;

/// `(reader key (writer key value store))` is `value`, and for another key the write does not matter.
#[derive(Clone, Copy)]
pub struct Accessors {
    /// The positions of the key and the store.
    pub read: [usize; 2],
    pub writer: FunctionId,
    /// The positions of the key, the value and the store.
    pub write: [usize; 3],
    /// Then keys are the same if they are the same index. Otherwise, if they are equal.
    pub is_proved: bool,
}

/// The function gives the exponent of the highest power of two in its argument, plus `offset`.
#[derive(Clone, Copy)]
struct Logarithm {
    offset: i64,
    ignores_sign: bool,
}

pub struct Laws {
    may_guess: bool,
    reached: Vec<FunctionId>,
    /// By reader.
    accessors: Option<FxHashMap<FunctionId, Accessors>>,
    logarithms: FxHashMap<FunctionId, Option<Logarithm>>,
}

impl Laws {
    pub fn new(conjecture: &Conjecture, may_guess: bool) -> Laws {
        let reached = conjecture.world.reachable(&conjecture.formula).into_iter().collect();
        Laws { may_guess, reached, accessors: None, logarithms: FxHashMap::default() }
    }

    fn accessors(
        &mut self,
        world: &Arc<World>,
        calls: &mut Calls,
    ) -> &FxHashMap<FunctionId, Accessors> {
        self.accessors.get_or_insert_with(|| {
            let built_in = |name| {
                self.reached
                    .iter()
                    .copied()
                    .find(|id| world.function(*id).built_in && world.function(*id).name == name)
            };
            let lists =
                built_in(sym!("NTH")).zip(built_in(sym!("UPDATE-NTH"))).map(|(reader, writer)| {
                    (reader, Accessors { read: [0, 1], writer, write: [0, 1, 2], is_proved: true })
                });
            let own = self
                .reached
                .iter()
                .copied()
                .filter(|id| self.may_guess && !world.function(*id).built_in);
            guess_accessors(&own.collect_vec(), world, calls).into_iter().chain(lists).collect()
        })
    }
}

/// A stop shows at the next charge.
fn run(calls: &mut Calls, function: FunctionId, arguments: &[Object]) -> Option<Object> {
    calls.evaluate(function, arguments, PROBE_FUEL).ok()?
}

fn placed<const N: usize>(positions: [usize; N], values: [&Object; N]) -> Vec<Object> {
    positions.into_iter().zip(values).sorted_by_key(|it| it.0).map(|it| it.1.clone()).collect()
}

fn guess_accessors(
    own: &[FunctionId],
    world: &World,
    calls: &mut Calls,
) -> Vec<(FunctionId, Accessors)> {
    let of_arity =
        |arity| own.iter().copied().filter(move |id| world.function(*id).formals.len() == arity);
    // Keys that are no indices rule out lists, whose accessors unfold well and may ignore a write.
    let writes = [(3, 41), (1, 42), (-5, 43), (3, 0), (300, 44), (1, 45)];
    let writes = writes.map(|(key, value)| (Object::Int(key), Object::Int(value)));
    let mut found = Vec::new();
    for (writer, write) in iproduct!(of_arity(3), [[0, 1, 2], [1, 2, 0], [0, 2, 1]]) {
        let written = writes.iter().scan(Object::NIL, |store, (key, value)| {
            *store = run(calls, writer, &placed(write, [key, value, store]))?;
            let is_kept = *value == Object::Int(0) || store.leaves().contains(value);
            (is_kept && store.is_cons()).then(|| store.clone())
        });
        let stores = written.collect_vec();
        for (reader, read) in
            iproduct!(of_arity(2), [[0, 1], [1, 0]]).filter(|_| stores.len() == writes.len())
        {
            let obeys = stores.iter().enumerate().all(|(at, store)| {
                let latest = writes[..=at].iter().rev().unique_by(|it| it.0.clone());
                latest.into_iter().all(|(key, value)| {
                    run(calls, reader, &placed(read, [key, store])).as_ref() == Some(value)
                })
            });
            found.extend(
                obeys.then_some((reader, Accessors { read, writer, write, is_proved: false })),
            );
        }
    }
    // Of two writers that fit, the outer is the one that callers use.
    found.sort_by_key(|(_, it)| world.reachable_from(it.writer).len());
    found
}

fn guess_logarithm(function: FunctionId, calls: &mut Calls) -> Option<Logarithm> {
    let mantissas = [(1, 1), (3, 2), (4, 3), (1023, 512)];
    let mut offset = |sign: i32, (top, bottom): (i32, i32), exponent: i32| {
        let power = Pow::pow(BigRational::from(BigInt::from(2)), exponent);
        let value = BigRational::new((sign * top).into(), bottom.into()) * power;
        let value = Complex::new(value, BigRational::default()).into();
        match run(calls, function, &[value])? {
            Object::Int(answer) => answer.checked_sub(exponent.into()),
            _ => None,
        }
    };
    let first = offset(1, mantissas[0], 0)?;
    let mut obeys = |sign| {
        iproduct!([1, -1, 0, 40, -40], mantissas)
            .all(|(at, it)| offset(sign, it, at) == Some(first))
    };
    obeys(1).then(|| Logarithm { offset: first, ignores_sign: obeys(-1) })
}

impl Executor<'_> {
    pub fn is_accessor(&mut self, id: FunctionId) -> bool {
        let accessors = self.laws.accessors(&self.world, &mut self.calls);
        accessors.iter().any(|(reader, it)| *reader == id || it.writer == id)
    }

    /// A node for the same object as the call, if a law gives one.
    pub fn by_law(
        &mut self,
        function: FunctionId,
        arguments: &NodeArguments,
        site: CallSite,
    ) -> Result<Option<NodeId>, Stop> {
        if site.nesting > 0 {
            return Ok(None);
        }
        if let Some(element) = self.element(function, arguments) {
            return Ok(Some(element));
        }
        if let Some(&law) = self.laws.accessors(&self.world, &mut self.calls).get(&function) {
            return self.read_log(function, law, arguments, site);
        }
        let may_be_logarithm = self.laws.may_guess
            && arguments.len() == 1
            && self.world.recursion_of(function).is_some();
        if !may_be_logarithm {
            return Ok(None);
        }
        let law = self.laws.logarithms.entry(function);
        match *law.or_insert_with(|| guess_logarithm(function, &mut self.calls)) {
            Some(law) => self.logarithm(law, arguments[0]).map(Some),
            None => Ok(None),
        }
    }

    /// `nth` at a constant index, as the `car` of some `cdr`s.
    fn element(&mut self, function: FunctionId, arguments: &NodeArguments) -> Option<NodeId> {
        let function = self.world.function(function);
        (function.built_in && function.name == sym!("NTH")).then_some(())?;
        let &Object::Int(index @ 0..=MAX_WALK) = self.graph.as_constant(arguments[0])? else {
            return None;
        };
        let steps = std::iter::repeat_n(Primitive::Cdr, index as usize).chain([Primitive::Car]);
        _ = self.circuit.meter().spend(index as u64 / 8);
        Some(steps.fold(arguments[1], |list, step| self.primitive(step, list, list)))
    }

    /// At 0 it is unknown. Otherwise a value there would keep its exponent from cancelling.
    fn logarithm(&mut self, law: Logarithm, argument: NodeId) -> Result<NodeId, Stop> {
        self.cuts.has_guessed = true;
        let view = self.open(argument)?;
        let number = self.number_of(&view);
        let words = &mut self.circuit;
        let value = words.as_rational(&number);
        let Some(exponent) = words.logarithm(&value) else { return Ok(self.graph.unknown()) };
        let exponent = words.add(&exponent, &Word::constant(law.offset));
        let is_negative = if law.ignores_sign { Bit::FALSE } else { words.is_negative(&value.top) };
        let doubts = [view.unknown, is_negative, words.is_zero(&value.top)];
        let unknown = words.or_all(doubts);
        Ok(self.graph.ready(NodeView { unknown, ..NodeView::number(exponent.into()) }))
    }
}
