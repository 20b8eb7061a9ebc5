//! `property`: the formula that it states, and the same event with more hypotheses.

use itertools::Itertools;

use super::TypeSite;
use super::{KeyedArguments, conjuncts};
use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::syntax::{is_self_evaluating, name_of, show};
use crate::load::template::{all, form};
use crate::source::{Diagnostic, Place};

const HYPOTHESES: &[&str] = &["H", "HYPS"];
const BODY: &[&str] = &["B", "BODY"];
/// These leave the formula alone. Any other keyword may be a misspelt `:hyps`, so it is refused.
const OTHER_OPTIONS: &str = "VARS PROOFS? TESTING? PROOF-TIMEOUT TESTING-TIMEOUT CHECK-CONTRACTS?
    TEST-CONTRACTS? COMPLETE-CONTRACTS? DEBUG? DOC HINTS OTF-FLG RULE-CLASSES INSTRUCTIONS";

/// The parts of a `property` event.
pub struct Property<'a> {
    pub name: Option<Symbol>,
    arguments: KeyedArguments<'a>,
}

impl<'a> Property<'a> {
    pub fn parse(event: &'a Object) -> Property<'a> {
        let name = event.nth(1).as_symbol().filter(|it| !is_self_evaluating(*it));
        let rest = if name.is_some() { event.cdr().cdr() } else { event.cdr() };
        let mut arguments = KeyedArguments::split(rest);
        arguments.positional.retain(|tail| !matches!(tail.car(), Object::String(_)));
        Property { name, arguments }
    }

    /// Whether its contracts are to be proved or tested, if its options say.
    pub fn checks_contracts(&self) -> Option<bool> {
        let option = |key| self.arguments.tails(&[key]).next().map(|tail| !tail.car().is_nil());
        option("TEST-CONTRACTS?").filter(|it| *it).or(option("CHECK-CONTRACTS?"))
    }

    /// The list of variables, and the tail that starts with the body.
    fn variables_and_body(&self, place: Place) -> Result<(&'a Object, &'a Object)> {
        let labelled = |keys| self.arguments.tails(keys);
        let positional = self.arguments.positional.iter().copied();
        match labelled(&["VARS"]).chain(positional).chain(labelled(BODY)).collect_vec()[..] {
            [body] if labelled(&["VARS"]).next().is_none() => Ok((&Object::NIL, body)),
            [] | [_] => Err(Diagnostic::new("the formula is missing", place)),
            [variables, body] => Ok((variables.car(), body)),
            [_, _, extra, ..] => {
                let message =
                    format!("a property has one formula, but {} follows", show(extra.car()));
                let fault = Diagnostic::new(message, extra.place().unwrap_or(place));
                Err(fault.with_help("check the parentheses before it"))
            }
        }
    }

    fn require_known_options(&self, place: Place) -> Result<()> {
        let known = OTHER_OPTIONS.split_ascii_whitespace().chain([HYPOTHESES, BODY].concat());
        match self.arguments.options.iter().find(|(key, _)| !known.clone().contains(key)) {
            Some((key, _)) => {
                let fault = Diagnostic::new(format!("PROPERTY has no option :{key}"), place);
                Err(fault.with_help("hypotheses follow :hyps, and the formula may follow :body"))
            }
            None => Ok(()),
        }
    }
}

/// `(implies (and types hypotheses) body)`.
pub fn formula(property: &Property, site: TypeSite) -> Result<Object> {
    property.require_known_options(site.place)?;
    let (variables, body) = property.variables_and_body(site.place)?;
    let (_, mut hypotheses) = site.typed_variables(variables)?;
    hypotheses.extend(property.arguments.conjuncts(HYPOTHESES));
    Ok(match hypotheses.is_empty() {
        true => body.car().clone(),
        false => form!("(implies $all $body)", all = all(hypotheses), body = body.car()),
    })
}

/// The `property` event with more hypotheses.
pub fn assuming(event: &Object, added_hypotheses: &[Object]) -> Option<Object> {
    let property = Property::parse(event);
    let index_of = |tail: &Object| event.tails().position(|it| std::ptr::eq(it, tail));
    let mut items = event.iter().cloned().collect_vec();
    if let Some(tail) = property.arguments.tails(HYPOTHESES).last() {
        let (old, more) = (tail.car(), added_hypotheses.iter().cloned());
        let joined = conjuncts(old).into_iter().chain(more).collect_vec();
        items[index_of(tail)?] = match name_of(old.car()) {
            "^" => Object::cons(old.car().clone(), Object::list(joined)),
            _ => all(joined),
        };
        return Some(Object::list(items));
    }
    let hypotheses = all(added_hypotheses.iter().cloned());
    let key = |name| Object::from(Symbol::keyword(name));
    if let Some(tail) = property.arguments.tails(BODY).next() {
        let label = index_of(tail)? - 1;
        let name = if name_of(&items[label]) == "B" { "H" } else { "HYPS" };
        items.splice(label..label, [key(name), hypotheses]);
    } else {
        // The label keeps ACL2s 8.5 from dropping the hypothesis of a body that is an implication.
        let body = index_of(property.arguments.positional.last()?)?;
        items.splice(body..body, [key("HYPS"), hypotheses, key("BODY")]);
    }
    Some(Object::list(items))
}
