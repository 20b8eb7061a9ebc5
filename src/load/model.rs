//! Readings that a search found for open functions, put in the place of their stand-ins.
//!
//! Each group that is read anew adds a layer, in the order of the file. What a layer leaves open, and
//! any witness of its group, runs on the layer below: a witness is legal only beside its own kin.

use std::rc::Rc;

use itertools::Itertools;

use super::definition::Definition;
use super::names::Time;
use super::template::{all, form};
use super::translate::Context;
use super::{Loader, Result};
use crate::lisp::{Object, Symbol};
use crate::logic::{FunctionId, Reading, Term};

/// Readings of open functions, each named by any of its places in the world.
pub type Model = Vec<(FunctionId, Reading)>;

/// An index into the layers, counted from 1. The stand-ins are layer 0.
pub type LayerId = usize;

#[derive(Clone)]
struct Layer {
    below: LayerId,
    /// No earlier function can tell it from the layer below.
    since: Time,
    members: Vec<(Rc<Definition>, Option<Reading>)>,
}

#[derive(Clone, Default)]
pub struct Layers {
    all: Vec<Layer>,
    top: LayerId,
    /// Whether the readings in force are known to meet the axioms.
    pub meets_axioms: bool,
}

impl Layers {
    fn in_force(&self) -> impl Iterator<Item = (LayerId, &Layer)> {
        let get = |id: LayerId| Some((id, &self.all[id.checked_sub(1)?]));
        std::iter::successors(get(self.top), move |(_, layer)| get(layer.below))
    }

    pub fn affecting(&self, time: Time) -> LayerId {
        self.in_force().find(|(_, layer)| layer.since <= time).map_or(0, |(id, _)| id)
    }

    /// The layer below the one that has `function`, and its reading there.
    fn find(&self, function: &Rc<Definition>) -> Option<(LayerId, Option<&Reading>)> {
        self.in_force().find_map(|(_, layer)| {
            let (_, reading) = layer.members.iter().find(|it| Rc::ptr_eq(&it.0, function))?;
            Some((layer.below, reading.as_ref()))
        })
    }

    pub fn reading(&self, function: &Rc<Definition>) -> Option<&Reading> {
        self.find(function)?.1
    }
}

impl Loader {
    /// Whatever is translated from now on reads open functions by `model`, which is taken to be legal.
    /// With `None`, it reads them by their stand-ins again.
    pub fn adopt(&mut self, model: Option<&Model>) {
        let read = model.into_iter().flatten().filter_map(|(id, reading)| {
            let definition = self.names.of_function(*id)?;
            Some((self.open.group_of(definition)?, definition, reading))
        });
        let (mut top, mut added) = (0, Vec::new());
        for (_, read) in &read.sorted_by_key(|it| it.0.rank).chunk_by(|it| Rc::as_ptr(it.0)) {
            let read = read.collect_vec();
            let reading = |member: &Rc<Definition>| {
                let own = read.iter().find(|it| Rc::ptr_eq(it.1, member));
                (member.clone(), own.map(|it| it.2.clone()))
            };
            let members = read[0].0.members.iter().map(reading).collect_vec();
            let below: Option<&Layer> = added.last();
            let times = members.iter().map(|it| it.0.time).chain(below.map(|it| it.since));
            added.push(Layer { below: top, since: times.min().unwrap_or_default(), members });
            top = self.open.layers.all.len() + added.len();
        }
        let layers = &mut self.open.layers;
        layers.all.extend(added);
        (layers.top, layers.meets_axioms) = (top, model.is_some());
    }

    /// Does `work`, which may adopt models, and goes back to the one in force.
    pub fn keeping_model<T>(&mut self, work: impl FnOnce(&mut Loader) -> T) -> T {
        let Layers { top, meets_axioms, .. } = self.open.layers;
        self.adopt(None);
        let outcome = work(self);
        (self.open.layers.top, self.open.layers.meets_axioms) = (top, meets_axioms);
        outcome
    }

    pub fn reading(&self, id: FunctionId) -> Option<&Reading> {
        self.open.layers.reading(self.names.of_function(id)?)
    }

    /// The body of `function` by the model in force, if that has a say.
    pub(super) fn adopted_body(&mut self, function: &Rc<Definition>) -> Option<Result<Term>> {
        let (below, reading) = self.open.layers.find(function)?;
        let (reading, defun) = (reading.cloned(), function.defun()?);
        let top = std::mem::replace(&mut self.open.layers.top, below);
        let call = form!("($name @formals)", name = function.name, formals = defun.formals);
        let form = reading.map_or(call.clone(), |it| it.body(&call));
        let context = Context::function(function, function.place, defun.formals.clone());
        let body = self.translate(&form, context.strict());
        let body = body.and_then(|it| self.translate_reached(&it, false).map(|_| it));
        self.open.layers.top = top;
        Some(body)
    }
}

impl Reading {
    /// As a form over the formals of `call`, which stands for its value elsewhere.
    pub fn body(&self, call: &Object) -> Object {
        match self {
            Reading::Everywhere(body) => body.clone(),
            Reading::At(points) => {
                let formals = call.cdr().iter().filter_map(Object::as_symbol).collect_vec();
                Reading::table(&formals, points.iter(), call.clone())
            }
        }
    }

    /// A form that has these values on these arguments.
    pub fn table<'a>(
        formals: &[Symbol],
        points: impl Iterator<Item = &'a (Vec<Object>, Object)>,
        default: Object,
    ) -> Object {
        let is_same = |(formal, it): (&Symbol, &Object)| {
            form!("(equal $formal $value)", formal, value = it.as_constant_form())
        };
        let clause = |(arguments, value): &(Vec<Object>, Object)| {
            Object::list([
                all(formals.iter().zip(arguments).map(is_same)),
                value.as_constant_form(),
            ])
        };
        match &points.map(clause).collect_vec()[..] {
            [] => default,
            [only] => form!("(if @only $default)", only, default),
            clauses => form!("(cond @clauses (t $default))", clauses, default),
        }
    }
}
