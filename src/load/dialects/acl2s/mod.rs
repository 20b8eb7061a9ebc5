//! ACL2s, the dialect that students write: its definitions, properties and everyday names.
//! Its forms are known by name alone, in whatever package.

pub mod contract;
pub mod defdata;
mod dialect;
pub mod embedded;
pub mod patterns;
pub mod property;
pub mod prose;
#[cfg(test)]
mod tests;
mod typed;

use super::Naming;
use crate::lisp::{Object, Package, Symbol};
use crate::load::Result;
use crate::load::names::Time;
use crate::load::syntax::{self, name_of};
use crate::load::template::form;
use crate::logic::RecordType;
use crate::source::Place;
use defdata::{KnownType, Types};
pub use dialect::Dialect;
pub use typed::TypeSite;

/// What a load has shown of its dialect, settings and types.
#[derive(Clone, Default)]
pub struct Acl2s {
    /// The user's choice for files that name no package.
    pub chosen: Option<Dialect>,
    /// Whether ACL2s's names are known in every package.
    pub is_on: bool,
    /// Whether a setting has told `property` not to check contracts.
    pub waives_contracts: bool,
    pub types: Types,
}

/// All that ACL2s's types need of the load.
pub trait Host: 'static {
    fn naming(&self) -> Naming<'_>;
    fn package(&self) -> &Package;
    fn is_function(&self, name: Symbol, time: Time) -> bool;
    /// Whether a skipped event or a missing book may define `name`.
    fn may_be_unread(&self, name: Symbol) -> bool;
    /// The user's types. ACL2s's own definitions see none.
    fn types(&self, time: Time) -> Option<&Types>;
    fn types_mut(&mut self) -> &mut Types;
    /// A type that a course takes from a submission.
    fn borrowed_type(&self, name: Symbol, time: Time) -> Option<KnownType>;
    /// The value of a ground term.
    fn evaluate(&mut self, form: &Object, place: Place) -> Result<Object>;
    fn add_record(&self, record: RecordType);
}

fn keyword_name(form: &Object) -> Option<&'static str> {
    form.as_symbol().filter(|it| it.is_keyword()).map(Symbol::name)
}

fn conjuncts(form: &Object) -> Vec<Object> {
    syntax::conjuncts(form, |it| matches!(name_of(it.car()), "AND" | "^"))
}

/// The list of the first elements of `tails`, each still knowing its place.
fn list_in_place<'a>(tails: impl DoubleEndedIterator<Item = &'a Object>) -> Object {
    tails.rfold(Object::NIL, |rest, tail| Object::cons_at(tail.car().clone(), rest, tail.place()))
}

/// Arguments among which keyword options may stand anywhere. Each is held by the tail it starts.
struct KeyedArguments<'a> {
    options: Vec<(&'static str, &'a Object)>,
    positional: Vec<&'a Object>,
}

impl<'a> KeyedArguments<'a> {
    /// A keyword that comes last is no option, but a constant.
    fn split(list: &'a Object) -> KeyedArguments<'a> {
        let (mut options, mut positional, mut tails) = (Vec::new(), Vec::new(), list.tails());
        while let Some(tail) = tails.next() {
            match keyword_name(tail.car()).and_then(|key| Some((key, tails.next()?))) {
                Some(option) => options.push(option),
                None => positional.push(tail),
            }
        }
        KeyedArguments { options, positional }
    }

    /// The tails that start with the value of one of `keys`.
    fn tails(&self, keys: &[&str]) -> impl Iterator<Item = &'a Object> {
        self.options.iter().filter(|(key, _)| keys.contains(key)).map(|(_, tail)| *tail)
    }

    fn conjuncts(&self, keys: &[&str]) -> Vec<Object> {
        self.tails(keys).flat_map(|tail| conjuncts(tail.car())).collect()
    }
}

pub fn unproved_theorem(_: Naming, rest: &Object) -> Result<Object> {
    Ok(form!("(skip-proofs (defthm @rest))", rest))
}

pub fn n_ary_macro(_: Naming, arguments: &Object) -> Result<Object> {
    let [name, binary, unit] = [0, 1, 2].map(|index| arguments.nth(index));
    Ok(form!(
        "(defmacro $name (&rest terms)
           (cond ((atom terms) $unit)
                 ((atom (cdr terms)) (car terms))
                 (t (xxxjoin '$binary terms))))",
        name,
        binary,
        unit
    ))
}

pub fn natural_range(_: Naming, arguments: &Object) -> Result<Object> {
    Ok(form!("(%defintrange $name 0 $high)", name = arguments.car(), high = arguments.nth(1)))
}

pub fn integer_range(_: Naming, arguments: &Object) -> Result<Object> {
    let [name, low, high] = [0, 1, 2].map(|index| arguments.nth(index));
    Ok(form!("(defdata $name (range integer ($low <= _ < $high)))", name, low, high))
}
