//! What a term is worth in each instance: a few cases, each under a guard.
//!
//! A case is a node, a cons that a function built, an integer, a fresh symbol or a constant.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::guard::{GuardId, Guards};
use super::integer::{IntId, IntTable};
use crate::budget::deep;
use crate::lisp::Object;
use crate::relational::{Expr, Formula, Relation, TupleSet, Universe, UniverseAtom};

/// Larger constants are not built, since sharing lets them double at every step.
const LARGEST_CONSTANT: usize = 4096;

/// A list of cases in [`ValueTable`]. Wherever the value matters, just one of their guards holds.
///
/// In any one instance it stands for one object, which is why calls can be memoised on values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GuardedValue(u32);

/// An object in [`ValueTable`] that is no integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConstantId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueCase {
    /// A cons of the heap, with its `car` and `cdr`. Different nodes are never merged.
    Node(GuardedValue, GuardedValue),
    /// A cons that a function built.
    Pair(GuardedValue, GuardedValue),
    Integer(IntId),
    /// The fresh symbol with this number.
    Fresh(IntId),
    Constant(ConstantId),
    /// An object about which nothing is known. Each has a number of its own.
    Unknown(u32),
}

impl ValueCase {
    pub const NIL: ValueCase = ValueCase::Constant(ConstantId(0));
    pub const T: ValueCase = ValueCase::Constant(ConstantId(1));

    pub fn is_unknown(self) -> bool {
        matches!(self, ValueCase::Unknown(_))
    }

    /// Equal for cases that can become one.
    fn family(self) -> (u8, u32, u32) {
        match self {
            ValueCase::Node(car, cdr) => (0, car.0, cdr.0),
            ValueCase::Constant(constant) => (1, constant.0, 0),
            ValueCase::Pair(..) => (2, 0, 0),
            ValueCase::Integer(_) => (3, 0, 0),
            ValueCase::Fresh(_) => (4, 0, 0),
            ValueCase::Unknown(_) => (5, 0, 0),
        }
    }
}

pub type Cases = SmallVec<[(GuardId, ValueCase); 4]>;

pub struct ValueTable {
    pub guards: Guards,
    pub integers: IntTable,
    pub universe: Universe,
    /// The relation that answers questions about unknown objects, with an atom for each question.
    pub guesses: (Relation, Vec<UniverseAtom>),
    values: IndexSet<Cases, FxBuildHasher>,
    heights: Vec<u64>,
    constants: IndexSet<Object, FxBuildHasher>,
    merges: FxHashMap<Vec<(GuardId, GuardedValue)>, GuardedValue>,
    unknowns: u32,
    cases_built: usize,
}

impl ValueTable {
    pub fn new() -> ValueTable {
        ValueTable {
            guards: Guards::new(),
            integers: IntTable::default(),
            universe: Universe::new(),
            guesses: (Relation::new("guess", 1), Vec::new()),
            values: IndexSet::default(),
            heights: Vec::new(),
            constants: [Object::NIL, Object::T].into_iter().collect(),
            merges: FxHashMap::default(),
            unknowns: 0,
            cases_built: 0,
        }
    }

    /// How many things have been built.
    pub fn size(&self) -> usize {
        self.guards.count() + self.integers.count() + self.cases_built / 4
    }

    pub fn cases(&self, value: GuardedValue) -> Cases {
        self.values[value.0 as usize].clone()
    }

    /// A measure that every step of a descent lowers: the depth of conses, or a constant's size.
    pub fn height(&self, value: GuardedValue) -> u64 {
        self.heights[value.0 as usize]
    }

    fn height_of(&self, case: ValueCase) -> u64 {
        match case {
            ValueCase::Node(car, cdr) | ValueCase::Pair(car, cdr) => {
                self.height(car).max(self.height(cdr)).saturating_add(1)
            }
            ValueCase::Constant(constant) => self.object(constant).conses() as u64,
            _ => 0,
        }
    }

    pub fn object(&self, constant: ConstantId) -> &Object {
        &self.constants[constant.0 as usize]
    }

    pub fn case_of(&mut self, object: &Object) -> ValueCase {
        match object.as_integer() {
            Some(integer) => ValueCase::Integer(self.integers.constant(integer)),
            None if object.conses() > LARGEST_CONSTANT => self.unknown(),
            None => {
                ValueCase::Constant(ConstantId(self.constants.insert_full(object.clone()).0 as u32))
            }
        }
    }

    pub fn constant(&mut self, object: &Object) -> GuardedValue {
        let case = self.case_of(object);
        self.only(case)
    }

    pub fn case_as_object(&self, case: ValueCase) -> Option<Object> {
        match case {
            ValueCase::Constant(constant) => Some(self.object(constant).clone()),
            ValueCase::Integer(int) => self.integers.as_constant(int).cloned().map(Object::from),
            _ => None,
        }
    }

    pub fn as_object(&self, value: GuardedValue) -> Option<Object> {
        let [(_, case)] = self.values[value.0 as usize][..] else { return None };
        self.case_as_object(case)
    }

    pub fn is_cons(&self, case: ValueCase) -> bool {
        match case {
            ValueCase::Constant(constant) => self.object(constant).is_cons(),
            _ => matches!(case, ValueCase::Node(..) | ValueCase::Pair(..)),
        }
    }

    /// The `car` and the `cdr`, which for an atom are `nil`.
    pub fn parts(&mut self, case: ValueCase) -> [GuardedValue; 2] {
        match case {
            ValueCase::Node(car, cdr) | ValueCase::Pair(car, cdr) => [car, cdr],
            ValueCase::Unknown(_) => [self.unknown_value(), self.unknown_value()],
            ValueCase::Constant(constant) if self.is_cons(case) => {
                let object = self.object(constant).clone();
                [self.constant(object.car()), self.constant(object.cdr())]
            }
            _ => [self.only(ValueCase::NIL); 2],
        }
    }

    pub fn unknown(&mut self) -> ValueCase {
        self.unknowns += 1;
        ValueCase::Unknown(self.unknowns)
    }

    pub fn unknown_value(&mut self) -> GuardedValue {
        let case = self.unknown();
        self.only(case)
    }

    /// A guard that the solver may set as it likes. It can always give the true answer, so no
    /// assignment is lost, and whatever does not depend on the answer still constrains.
    pub fn guess(&mut self) -> GuardId {
        let atom = self.universe.add(format!("Guess{}", self.guesses.1.len()));
        self.guesses.1.push(atom);
        self.guards.add(holds(&self.guesses.0.expr(), &[atom]))
    }

    pub fn only(&mut self, case: ValueCase) -> GuardedValue {
        self.intern(smallvec![(GuardId::TRUE, case)])
    }

    pub fn boolean(&mut self, truth: GuardId) -> GuardedValue {
        self.of_cases([(truth, ValueCase::T), (!truth, ValueCase::NIL)])
    }

    /// The condition under which the value passes `test`.
    pub fn satisfies(
        &mut self,
        value: GuardedValue,
        test: impl Fn(&ValueTable, ValueCase) -> bool,
    ) -> GuardId {
        let (mut passing, mut failing) = (Vec::new(), Vec::new());
        for (guard, case) in self.cases(value) {
            if case.is_unknown() {
                let guess = self.guess();
                passing.push(self.guards.and(guard, guess));
                failing.push(self.guards.and(guard, !guess));
            } else if test(self, case) {
                passing.push(guard);
            } else {
                failing.push(guard);
            }
        }
        if passing.len() <= failing.len() {
            self.guards.any(passing)
        } else {
            !self.guards.any(failing)
        }
    }

    pub fn truth(&mut self, value: GuardedValue) -> GuardId {
        self.satisfies(value, |_, case| case != ValueCase::NIL)
    }

    /// The value where it is one of the cases kept; elsewhere the result is meaningless.
    pub fn restrict(
        &mut self,
        value: GuardedValue,
        keep: impl Fn(&ValueTable, ValueCase) -> bool,
    ) -> GuardedValue {
        let mut cases = self.cases(value);
        cases.retain(|(_, case)| keep(self, *case));
        self.intern(cases)
    }

    /// The value that is each of `parts` under its guard.
    pub fn merge(&mut self, mut parts: Vec<(GuardId, GuardedValue)>) -> GuardedValue {
        parts.retain(|(guard, _)| *guard != GuardId::FALSE);
        if let Some(&(_, first)) = parts.first()
            && parts.iter().all(|&(_, value)| value == first)
        {
            return first;
        }
        if let Some(&known) = self.merges.get(&parts) {
            return known;
        }
        let mut cases = Vec::new();
        for &(outer, value) in &parts {
            for (inner, case) in self.cases(value) {
                cases.push((self.guards.and(outer, inner), case));
            }
        }
        let merged = deep(|| self.of_cases(cases));
        self.merges.insert(parts, merged);
        merged
    }

    pub fn of_cases(
        &mut self,
        cases: impl IntoIterator<Item = (GuardId, ValueCase)>,
    ) -> GuardedValue {
        let mut families: IndexMap<_, Cases, FxBuildHasher> = IndexMap::default();
        for (guard, case) in cases.into_iter().filter(|(guard, _)| *guard != GuardId::FALSE) {
            self.cases_built += 1;
            families.entry(case.family()).or_default().push((guard, case));
        }
        let cases = families.values().map(|family| {
            (self.guards.any(family.iter().map(|(guard, _)| *guard)), self.unite(family))
        });
        let cases = cases.collect();
        self.intern(cases)
    }

    /// One case for all of a family.
    fn unite(&mut self, family: &[(GuardId, ValueCase)]) -> ValueCase {
        let (_, last) = family[family.len() - 1];
        match last {
            _ if family.iter().all(|&(_, case)| case == last) => last,
            ValueCase::Pair(..) => {
                let [car, cdr] = [0, 1].map(|side| {
                    let parts = family.iter().map(|&(guard, case)| (guard, self.parts(case)[side]));
                    let parts = parts.collect();
                    self.merge(parts)
                });
                ValueCase::Pair(car, cdr)
            }
            ValueCase::Integer(int) => ValueCase::Integer(self.unite_numbers(family, int)),
            ValueCase::Fresh(int) => ValueCase::Fresh(self.unite_numbers(family, int)),
            _ => self.unknown(),
        }
    }

    fn unite_numbers(&mut self, family: &[(GuardId, ValueCase)], last: IntId) -> IntId {
        family.iter().rfold(last, |rest, &(guard, case)| match case {
            ValueCase::Integer(int) | ValueCase::Fresh(int) => {
                self.integers.choose(&self.guards, guard, int, rest)
            }
            _ => rest,
        })
    }

    fn intern(&mut self, mut cases: Cases) -> GuardedValue {
        match &mut cases[..] {
            // The value matters nowhere.
            [] => cases.push((GuardId::TRUE, ValueCase::NIL)),
            [(guard, _)] => *guard = GuardId::TRUE,
            [(other, ValueCase::NIL), (guard, _)] | [(guard, _), (other, _)] => *other = !*guard,
            _ => {}
        }
        let (index, new) = self.values.insert_full(cases);
        if new {
            let cases = &self.values[index];
            let height = match cases[..] {
                [(_, ValueCase::Integer(int))] => self
                    .integers
                    .as_constant(int)
                    .map_or(0, |constant| u64::try_from(constant.magnitude()).unwrap_or(u64::MAX)),
                _ => cases.iter().map(|&(_, case)| self.height_of(case)).max().unwrap_or(0),
            };
            self.heights.push(height);
        }
        GuardedValue(index as u32)
    }
}

/// The formula that `relation` holds `tuple`.
pub fn holds(relation: &Expr, tuple: &[UniverseAtom]) -> Formula {
    Expr::constant(TupleSet::of_tuples(tuple.len(), [tuple])).subset_of(relation)
}
