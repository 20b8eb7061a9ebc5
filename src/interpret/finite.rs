//! Open functions as relations over a carrier: the integers from 0, and a few atoms that are mentioned.
//!
//! All other objects share one row of each table, which makes the functions total. In that row a
//! function may also give back an argument, or say whether two are equal.

use std::rc::Rc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::cases::{Cases, Relations};
use crate::lisp::{Object, Symbol, sym};
use crate::load::Model;
use crate::logic::{FunctionId, Reading, World};
use crate::relational::{
    Expr, Formula, Instance, Relation, RelationBounds, Tuple, TupleSet, Universe, UniverseAtom,
};

#[derive(Clone, PartialEq)]
enum Entry {
    Value(Object),
    Argument(usize),
    AreEqual,
}

/// One row of a table.
pub struct Row {
    pub relation: Relation,
    /// A tuple for each entry that it may have, plainest first.
    pub tuples: Vec<Tuple>,
    entries: Vec<(Entry, Formula)>,
    pub is_for_others: bool,
}

pub struct FiniteTables {
    pub elements: Vec<Object>,
    /// An object outside the carrier.
    other: Object,
    pub bounds: RelationBounds,
    /// By the arguments' places among the elements; one more stands for any other object.
    pub rows: IndexMap<(FunctionId, Vec<usize>), Row>,
    functions: Vec<FunctionId>,
}

impl FiniteTables {
    /// With each function, whether only its truth matters. Plain tables are constant on other objects.
    pub fn new(
        size: usize,
        mentioned: &[Object],
        (other, is_plain): (&Object, bool),
        functions: &[(FunctionId, bool)],
        world: &World,
    ) -> Self {
        let elements = (0..size as i64)
            .map(Object::Int)
            .chain(mentioned.iter().cloned())
            .unique()
            .collect_vec();
        let most = functions.iter().map(|it| world.function(it.0).formals.len()).max().unwrap_or(0);
        let values = elements.iter().cloned().chain([Object::NIL, Object::T]).map(Entry::Value);
        let entries =
            values.chain((0..most).map(Entry::Argument)).chain([Entry::AreEqual]).collect_vec();
        let mut universe = Universe::new();
        let atoms = (0..=entries.len()).map(|at| universe.add(at.to_string())).collect_vec();
        let argument = |at: usize| atoms[if at == elements.len() { entries.len() } else { at }];
        let mut bounds = RelationBounds::new(universe);
        // Only the integers that nothing mentions may change places.
        for at in (0..atoms.len()).filter(|at| *at >= size || mentioned.contains(&elements[*at])) {
            bounds.bound_exactly(&Relation::new("fixed", 1), TupleSet::of_atoms([atoms[at]]));
        }
        let mut rows = IndexMap::new();
        for &(id, is_predicate) in functions {
            let arity = world.function(id).formals.len();
            let (relation, first) =
                (Relation::new(world.function(id).name.name(), arity + 1), rows.len());
            for places in (0..arity).map(|_| 0..=elements.len()).multi_cartesian_product() {
                let is_other = |at: usize| places.get(at) == Some(&elements.len());
                let is_possible = |(entry, _): &(&Entry, &UniverseAtom)| match entry {
                    Entry::Value(value) => {
                        !is_predicate || *value == Object::NIL || *value == Object::T
                    }
                    Entry::Argument(at) => is_other(*at) && !is_predicate,
                    Entry::AreEqual => arity == 2 && is_other(0) && is_other(1),
                };
                let possible =
                    entries.iter().zip(&atoms).filter(is_possible).map(|(entry, atom)| {
                        let tuple: Tuple =
                            places.iter().map(|at| argument(*at)).chain([*atom]).collect();
                        let holds = Expr::constant(TupleSet::of_tuples(arity + 1, [&tuple]))
                            .subset_of(&relation.expr());
                        (tuple, (entry.clone(), holds))
                    });
                let is_for_others = (0..arity).any(is_other);
                let (tuples, entries) =
                    possible.take(if is_plain && is_for_others { 1 } else { usize::MAX }).unzip();
                rows.insert(
                    (id, places),
                    Row { relation: relation.clone(), tuples, entries, is_for_others },
                );
            }
            let all = rows[first..].values().flat_map(|it: &Row| &it.tuples);
            bounds.bound_above(&relation, TupleSet::of_tuples(arity + 1, all));
        }
        let other = other.clone();
        FiniteTables {
            elements,
            other,
            bounds,
            rows,
            functions: functions.iter().map(|it| it.0).collect(),
        }
    }

    /// That each row has one entry.
    pub fn are_functions(&self) -> Formula {
        let has_one = |row: &Row| {
            let all = Expr::constant(TupleSet::of_tuples(row.relation.arity(), &row.tuples));
            all.intersection(&row.relation.expr()).one()
        };
        Formula::and_all(self.rows.values().map(has_one))
    }

    /// For each row, which of its tuples the instance has.
    pub fn choices(&self, instance: &Instance) -> Vec<usize> {
        let choice = |row: &Row| {
            row.tuples.iter().position(|it| instance.tuples(&row.relation).contains(it))
        };
        self.rows.values().map(|row| choice(row).unwrap_or(0)).collect()
    }

    pub fn model(&self, choices: &[usize], world: &World) -> Model {
        let reading = |id: &FunctionId| {
            (
                *id,
                Reading::Everywhere(self.form(
                    *id,
                    &world.function(*id).formals,
                    Vec::new(),
                    choices,
                )),
            )
        };
        self.functions.iter().map(reading).collect()
    }

    /// The function's value, where its first arguments are at these places.
    fn form(
        &self,
        id: FunctionId,
        formals: &[Symbol],
        places: Vec<usize>,
        choices: &[usize],
    ) -> Object {
        let Some(formal) = formals.get(places.len()) else {
            let (at, _, row) = self.rows.get_full(&(id, places)).expect("every row is there");
            return match &row.entries[choices[at]].0 {
                Entry::Value(value) => value.as_constant_form(),
                Entry::Argument(at) => formals[*at].into(),
                Entry::AreEqual => {
                    Object::form(sym!("EQUAL"), formals.iter().copied().map(Object::from))
                }
            };
        };
        let at = |place| self.form(id, formals, [&places[..], &[place]].concat(), choices);
        let (default, mut keys) = (at(self.elements.len()), IndexMap::<Object, Vec<Object>>::new());
        for (place, element) in self.elements.iter().enumerate() {
            keys.entry(at(place)).or_default().push(element.clone());
        }
        keys.shift_remove(&default);
        let clause = |(form, keys): (Object, Vec<Object>)| match &keys[..] {
            [key @ Object::Int(_)] => Object::list([key.clone(), form]),
            _ => Object::list([Object::list(keys), form]),
        };
        let last = Object::form(sym!("OTHERWISE"), [default.clone()]);
        match keys.is_empty() {
            true => default,
            false => {
                let clauses = keys.into_iter().map(clause).chain([last]);
                Object::form(sym!("CASE"), [(*formal).into()].into_iter().chain(clauses))
            }
        }
    }
}

impl Relations for FiniteTables {
    fn call(&self, id: FunctionId, arguments: &[Object]) -> Option<Cases> {
        let place = |it: &Object| {
            self.elements.iter().position(|own| own == it).unwrap_or(self.elements.len())
        };
        let row = self.rows.get(&(id, arguments.iter().map(place).collect()))?;
        let case = |(entry, holds): &(Entry, Formula)| {
            let value = match entry {
                Entry::Value(value) => value.clone(),
                Entry::Argument(at) => arguments[*at].clone(),
                Entry::AreEqual => (arguments[0] == arguments[1]).into(),
            };
            (value, (row.entries.len() > 1).then(|| holds.clone()))
        };
        Some(Rc::new(row.entries.iter().map(case).collect()))
    }

    fn has(&self, id: FunctionId) -> bool {
        self.functions.contains(&id)
    }

    fn objects(&self) -> Vec<Object> {
        self.elements.iter().chain([&self.other]).cloned().collect()
    }
}
