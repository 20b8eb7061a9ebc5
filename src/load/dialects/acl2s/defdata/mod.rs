//! ACL2s's `defdata` and its kin, as expansions to plain functions on ACL2s's own layouts.

mod built_in;
mod enumerator;
mod parse;
mod recogniser;
mod record;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Host, keyword_name};
use crate::lisp::{Object, Package, Symbol};
use crate::load::names::Time;
use crate::load::template::{all, form, substitute};
use crate::load::{Result, syntax};
use crate::source::{Diagnostic, Place};
pub use built_in::{is_built_in_enumerator, is_built_in_recogniser};
use parse::{TypeGroup, type_name};

/// A type expression, with its constants and bounds evaluated.
#[derive(Clone, Debug, PartialEq)]
enum DataType {
    Constant(Object),
    /// A type of an earlier event.
    Known(KnownType),
    /// A type of the same event, by its index there.
    Sibling(usize),
    Union(Vec<DataType>),
    Cons(Box<[DataType; 2]>),
    Range(NumberRange),
    /// This and those below stand only at the top of a definition, since each needs a function.
    List(Box<DataType>),
    Set(Box<DataType>),
    Map(Box<[DataType; 2]>),
    Record(Vec<RecordField>),
}

#[derive(Clone, Debug, PartialEq)]
struct NumberRange {
    is_integer: bool,
    /// Each bound, and whether it is left out.
    low: Option<(Object, bool)>,
    high: Option<(Object, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
struct RecordField {
    name: Symbol,
    of: DataType,
}

/// What later events need to know of a type.
#[derive(Clone, Debug, PartialEq)]
pub struct KnownType {
    pub recogniser: Symbol,
    /// The value of its enumerator at 0, if we know it.
    first: Option<Object>,
}

/// The user's types, by name alone, since `:nat` and `nat` are one type.
pub type Types = FxHashMap<&'static str, KnownType>;

impl dyn Host {
    /// The type that a keyword or a plain symbol names.
    pub(super) fn known_type(&self, name: Symbol, time: Time) -> Option<KnownType> {
        // A type ends with its recogniser, as when that was local or is undone.
        let has_ended = |KnownType { recogniser, .. }: &&KnownType| {
            self.naming().names.history(*recogniser).next().is_some()
                && !self.is_function(*recogniser, time)
        };
        let own = self.types(time).and_then(|it| it.get(name.name())).filter(|it| !has_ended(it));
        let standard = own.cloned().or_else(|| built_in::find(name.name(), &self.acl2s_package()));
        standard.or_else(|| self.borrowed_type(name, time))
    }

    fn now(&self) -> Time {
        self.naming().names.now()
    }

    fn acl2s_package(&self) -> Package {
        self.naming().packages.get("ACL2S").unwrap_or(Package::acl2())
    }

    fn required_type(&self, name: &Object, place: Place) -> Result<KnownType> {
        name.as_symbol()
            .and_then(|name| self.known_type(name, self.now()))
            .ok_or_else(|| parse::unknown_type(name, self.type_names(self.now()), place))
    }

    pub(super) fn type_names(&self, time: Time) -> impl Iterator<Item = &'static str> {
        built_in::names()
            .chain(self.types(time).into_iter().flat_map(Types::keys).copied().sorted())
    }

    /// A name that ACL2s derives from a type's. It lies in the current package.
    fn derived_name(&self, prefix: &str, name: Symbol, suffix: &str) -> Symbol {
        self.package().intern(&format!("{prefix}{}{suffix}", name.name()))
    }

    /// Whether the user has defined the recogniser of a new type. ACL2s keeps that one.
    fn has_own_recogniser(&self, member: &parse::GroupMember) -> bool {
        let own = self.naming().names.current(member.recogniser).and_then(|it| it.defun());
        own.is_some_and(|it| it.formals.len() == 1)
            && self.known_type(member.name, self.now()).is_none()
    }

    /// The conjecture that the user's recogniser meets the `defun` that it stands in for.
    fn agreement(&self, defun: &Object) -> Object {
        let formula = form!("(iff ($name x) $body)", name = defun.nth(1), body = defun.nth(4));
        let own = |it| {
            (Object::from(it) == *defun.nth(2).car()).then(|| self.package().intern("X").into())
        };
        form!("(thm $formula)", formula = substitute(&formula, &own))
    }

    /// A type that is a choice among constants lists them in `*name-values*`.
    fn values_constant(&self, member: &parse::GroupMember) -> Option<Object> {
        let values = member.of.constants().filter(|_| matches!(member.of, DataType::Union(_)))?;
        let name = self.derived_name("*", member.name, "-VALUES*");
        let is_free = self.naming().names.current(name).is_none();
        is_free.then(|| form!("(defconst $name (quote (@values)))", name, values))
    }
}

pub fn defdata(host: &mut dyn Host, event: &Object, place: Place) -> Result<Object> {
    let group = TypeGroup::parse(host, event, place)?;
    let (mut recognisers, mut others) = (Vec::new(), Vec::new());
    for (index, member) in group.members.iter().enumerate() {
        let recogniser = host.recogniser(&group, member);
        match host.has_own_recogniser(member) {
            true => others.push(host.agreement(&recogniser)),
            false => recognisers.push(recogniser),
        }
        if let DataType::Record(fields) = &member.of {
            others.extend(host.record_functions(&group, member.name, fields));
        }
        if member.is_named {
            others.extend(host.values_constant(member));
            // ACL2s enumerates the name of such a constant, which is not of the type.
            let first = group.first(index).filter(|_| !group.names_constant);
            others.extend(host.enumerators(member, first.as_ref()));
            let known = KnownType { recogniser: member.recogniser, first };
            host.types_mut().insert(member.name.name(), known);
        }
    }
    others.extend(idle_condition(event));
    Ok(form!("(progn (mutual-recursion @recognisers) @others)", recognisers, others))
}

/// ACL2s accepts `:satisfies` and makes no use of it, which its author will not expect.
fn idle_condition(event: &Object) -> Option<Object> {
    let is_grouped = event.nth(1).is_cons();
    let lists = event.cdr().iter().filter(|_| is_grouped).chain([event.cdr()]);
    let mut options = lists.flat_map(|list| list.tails().skip(1));
    let option =
        options.find(|it| keyword_name(it.car()) == Some("SATISFIES") && it.cdr().is_cons())?;
    let texts = [
        "ACL2s ignores :satisfies in a defdata, so the type keeps the objects that fail it",
        "state the condition in an input contract or a hypothesis",
    ];
    let texts = Object::list(texts.map(Object::string));
    Some(Object::cons_at(form!("%idle-option"), texts, option.place()))
}

pub fn alias(host: &mut dyn Host, event: &Object, place: Place) -> Result<Object> {
    let (name, old) = (type_name(event.nth(1), place)?, host.required_type(event.nth(2), place)?);
    let chosen = syntax::keyword_value(event.cdr().cdr().cdr(), "PRED");
    let recogniser = chosen.and_then(Object::as_symbol).filter(|it| *it != Symbol::NIL);
    let recogniser = recogniser.unwrap_or_else(|| host.derived_name("", name, "P"));
    host.types_mut().insert(name.name(), KnownType { recogniser, first: old.first });
    let body = form!("($old x)", old = old.recogniser);
    Ok(function(recogniser, form!("(x)"), Object::T, body))
}

pub fn register(host: &mut dyn Host, event: &Object, place: Place) -> Result<Object> {
    let name = type_name(event.nth(1), place)?;
    let given = syntax::keyword_value(event.cdr().cdr(), "PREDICATE").unwrap_or(event.nth(4));
    let recogniser = (given.as_symbol().filter(|it| !syntax::is_self_evaluating(*it)))
        .ok_or_else(|| Diagnostic::new("the name of the predicate is missing", place))?;
    host.types_mut().insert(name.name(), KnownType { recogniser, first: None });
    Ok(form!("(progn)"))
}

/// The conjecture that one type lies within, apart from, or exactly on another. The `defdatas-`
/// forms say so of a list of types: of each and the next, or that no two overlap.
pub fn relation(host: &mut dyn Host, event: &Object, place: Place) -> Result<Object> {
    let (x, mut words) = (host.package().intern("X"), syntax::name_of(event.car()).split('-'));
    let names = match words.next() {
        Some("DEFDATA") => vec![event.nth(1), event.nth(2)],
        _ if event.nth(1).is_true_list() => event.nth(1).iter().collect(),
        _ => return Err(Diagnostic::new("a list of types was expected", place)),
    };
    let test = |name| Ok(form!("($p $x)", p = host.required_type(name, place)?.recogniser, x));
    let tests = names.into_iter().map(test).collect::<Result<Vec<_>>>()?;
    let neighbours = tests.iter().tuple_windows();
    let formula = match words.next() {
        Some("SUBTYPE") => all(neighbours.map(|(a, b)| form!("(implies $a $b)", a, b))),
        Some("DISJOINT") => all(tests
            .iter()
            .array_combinations()
            .map(|[a, b]| form!("(implies $a (not $b))", a, b))),
        _ => all(neighbours.map(|(a, b)| form!("(iff $a $b)", a, b))),
    };
    Ok(form!("(thm $formula)", formula))
}

pub fn is_relation(head: &str) -> bool {
    let stem = head.strip_suffix("-STRICT").unwrap_or(head);
    matches!(stem.split_once('-'), Some(("DEFDATA" | "DEFDATAS", "SUBTYPE" | "DISJOINT" | "EQUAL")))
}

/// These functions are in the logic even where the file is in `:program` mode.
fn function(name: Symbol, formals: Object, guard: Object, body: Object) -> Object {
    form!(
        "(defun $name $formals (declare (xargs :mode :logic :guard $guard)) $body)",
        name,
        formals,
        guard,
        body
    )
}
