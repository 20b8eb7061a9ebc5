//! The guards of ACL2's built-in functions, and of its macros that stand for them.

use std::sync::LazyLock;

use itertools::Itertools;

use super::{Guard, instantiate};
use crate::lisp::{Object, Symbol, Version, sym};
use crate::load::template::{self, form};
use crate::load::{syntax, translate};

pub(super) static TABLE: LazyLock<Object> =
    LazyLock::new(|| template::fill(&template::read(include_str!("table.lisp")), &[]));

/// The guard of the call `(name . arguments)`. Its formals stand for the leading arguments.
pub fn of_call(name: &str, arguments: &Object, version: Version) -> Option<Guard> {
    let count = arguments.iter().count();
    let Guard { formals, conjuncts } = entry(name, count)
        .or_else(|| accessor(name).filter(|_| count == 1))
        .or_else(|| variant(name, arguments))?;
    let in_force = |conjunct: Object| match *conjunct.car() == Symbol::keyword("UNTIL-8.6").into() {
        true => (version == Version::V8_5).then(|| conjunct.nth(1).clone()),
        false => Some(conjunct),
    };
    Some(Guard { formals, conjuncts: conjuncts.into_iter().filter_map(in_force).collect() })
}

fn entry(name: &str, count: usize) -> Option<Guard> {
    let is_named = |it: &Object| it.as_symbol().is_some_and(|it| it.name() == name);
    TABLE.iter().filter(|entry| entry.car().iter().any(is_named)).find_map(|entry| {
        let parameters = entry.nth(1).iter().filter_map(Object::as_symbol).collect_vec();
        let conjuncts = entry.iter().skip(2);
        let constrained = match parameters[0].name() {
            "&EACH" => count,
            "&LEADING" => count.saturating_sub(1),
            _ if parameters.len() != count => return None,
            _ => return Some(Guard::new(parameters, conjuncts.cloned().collect())),
        };
        let formals = (1..=count).map(|n| Symbol::acl2(&format!("X{n}"))).collect_vec();
        let each = formals[..constrained].iter().cartesian_product(conjuncts);
        let each = each.map(|(formal, it)| instantiate(it, &|_| Some((*formal).into()))).collect();
        Some(Guard::new(formals, each))
    })
}

/// Each step of `cadr`, `third` and their kin needs a cons or `nil`.
fn accessor(name: &str) -> Option<Guard> {
    let mut part = form!("x");
    let step = |step: crate::logic::Primitive| {
        let conjunct = form!("(listp $part)", part);
        part = Object::form(Symbol::acl2(step.name()), [part.clone()]);
        conjunct
    };
    Some(Guard::new(vec![sym!("X")], translate::path(name)?.into_iter().map(step).collect()))
}

/// A macro such as `member` or `assoc-eq` runs the variant for its test.
fn variant(name: &str, arguments: &Object) -> Option<Guard> {
    let is_test = |tail: &Object| *tail.car() == Symbol::keyword("TEST").into();
    let count = arguments.tails().take_while(|tail| !is_test(tail)).count();
    let (stem, test) = match (name.rsplit_once('-'), arguments.tails().nth(count)) {
        (Some((stem, test @ ("EQ" | "EQL"))), None) => (stem, test),
        (_, None) => (name, "EQL"),
        (_, Some(option)) if syntax::head(option.nth(1)) == "QUOTE" => {
            (name, option.nth(1).nth(1).as_symbol()?.name())
        }
        _ => return None,
    };
    let stem = stem.trim_end_matches('$');
    if (stem, test) == ("REMOVE-DUPLICATES", "EQUAL") {
        // Unlike the function of that name, it takes strings too.
        return entry("LENGTH", count);
    }
    let suffix = if test == "EQUAL" { "" } else { "-EXEC" };
    entry(&format!("{stem}-{test}{suffix}"), count)
}
