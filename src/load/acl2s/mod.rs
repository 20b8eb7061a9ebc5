//! ACL2s, the dialect that students write: its definitions, properties and everyday names.

pub(super) mod contract;
pub(super) mod defdata;
mod dialect;
mod embedded;
mod patterns;
pub(super) mod property;
#[cfg(test)]
mod tests;
mod typed;

use crate::lisp::{Object, Symbol};
use crate::load::library::template::form;
pub use dialect::Dialect;
pub use property::restate;

/// What a load has shown of its dialect and settings.
#[derive(Default)]
pub struct Acl2s {
    /// The user's choice for files that name no package.
    chosen: Option<Dialect>,
    /// Whether ACL2s's names are known in every package.
    pub is_on: bool,
    /// Whether a setting has told `property` not to check contracts.
    pub waives_contracts: bool,
}

/// The name of a symbol in whatever package, or `""`. ACL2s's forms are known by name alone.
fn name_of(form: &Object) -> &'static str {
    form.as_symbol().map_or("", Symbol::name)
}

fn keyword_name(form: &Object) -> Option<&'static str> {
    form.as_symbol().filter(|it| it.is_keyword()).map(Symbol::name)
}

/// The conjuncts of `form`, left to right, without `t`.
fn conjuncts(form: &Object) -> Vec<Object> {
    let (mut pending, mut found) = (vec![form], Vec::new());
    while let Some(next) = pending.pop() {
        match name_of(next.car()) {
            "AND" | "^" if next.is_true_list() => {
                let first = pending.len();
                pending.extend(next.cdr().iter());
                pending[first..].reverse();
            }
            _ if *next == Object::T => {}
            _ => found.push(next.clone()),
        }
    }
    found
}

/// The list of the first elements of `tails`, each still knowing its place.
fn list_in_place<'a>(tails: impl DoubleEndedIterator<Item = &'a Object>) -> Object {
    tails.rfold(Object::NIL, |rest, tail| Object::cons_at(tail.car().clone(), rest, tail.place()))
}

/// Arguments among which keyword options may stand anywhere. Each is held by the tail it starts.
struct Arguments<'a> {
    options: Vec<(&'static str, &'a Object)>,
    positional: Vec<&'a Object>,
}

impl<'a> Arguments<'a> {
    /// A keyword that comes last is no option, but a constant.
    fn split(list: &'a Object) -> Arguments<'a> {
        let (mut options, mut positional, mut tails) = (Vec::new(), Vec::new(), list.tails());
        while let Some(tail) = tails.next() {
            match keyword_name(tail.car()).and_then(|key| Some((key, tails.next()?))) {
                Some(option) => options.push(option),
                None => positional.push(tail),
            }
        }
        Arguments { options, positional }
    }

    /// The tails that start with the value of one of `keys`.
    fn tails(&self, keys: &[&str]) -> impl Iterator<Item = &'a Object> {
        self.options.iter().filter(|(key, _)| keys.contains(key)).map(|(_, tail)| *tail)
    }

    fn conjuncts(&self, keys: &[&str]) -> Vec<Object> {
        self.tails(keys).flat_map(|tail| conjuncts(tail.car())).collect()
    }
}

/// The plain event that one of ACL2s's shorthands stands for.
pub fn shorthand(event: &Object) -> Option<Object> {
    let (rest, name) = (event.cdr(), event.nth(1));
    let range = |low: &Object, high: &Object| {
        form!("(defdata $name (range integer ($low <= _ < $high)))", name, low, high)
    };
    Some(match name_of(event.car()) {
        "DEF-CONST" => form!("(defconst @rest)", rest),
        "DEFUN-NO-TEST" | "DEFUNT" => form!("(defun @rest)", rest),
        "THM-NO-TEST" => form!("(thm @rest)", rest),
        "DEFTHM-NO-TEST" => form!("(defthm @rest)", rest),
        "DEFTHM-TEST-NO-PROOF" | "DEFTHMSKIPALL" => form!("(skip-proofs (defthm @rest))", rest),
        "TEST-THEN-SKIP-PROOFS" => form!("(skip-proofs @rest)", rest),
        "MAKE-N-ARY-MACRO" => form!(
            "(defmacro $name (&rest terms)
               (cond ((atom terms) $unit)
                     ((atom (cdr terms)) (car terms))
                     (t (xxxjoin '$binary terms))))",
            name,
            binary = event.nth(2),
            unit = event.nth(3)
        ),
        "DEFNATRANGE" => range(&Object::Int(0), event.nth(2)),
        "DEFINTRANGE" => range(event.nth(2), event.nth(3)),
        _ => return None,
    })
}
