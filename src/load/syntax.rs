//! Pieces of syntax that events and terms share: variables, bodies, keyword arguments.

use itertools::Itertools;

use super::Result;
use crate::lisp::{Object, Printer, Symbol};
use crate::source::{Diagnostic, Place};

/// The name at the head of `form`, or `""` unless it is a symbol of the `ACL2` package.
pub fn head(form: &Object) -> &'static str {
    form.car().as_symbol().map_or("", Symbol::acl2_name)
}

/// The name of a symbol in whatever package, or `""`.
pub fn name_of(form: &Object) -> &'static str {
    form.as_symbol().map_or("", Symbol::name)
}

/// `names` are separated by white space.
pub fn is_among(names: &str, name: &str) -> bool {
    names.split_ascii_whitespace().any(|it| it == name)
}

/// `form` in backticks, short enough for a message.
pub fn show(form: &Object) -> String {
    format!("`{}`", Printer::for_messages().lower_case().abbreviated(50).print(form))
}

pub fn is_constant_name(symbol: Symbol) -> bool {
    let name = symbol.name();
    name.len() > 1 && name.starts_with('*') && name.ends_with('*') && !symbol.is_keyword()
}

pub fn is_self_evaluating(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::NIL | Symbol::T) || symbol.is_keyword()
}

pub fn variable(form: &Object, place: Place) -> Result<Symbol> {
    let is_legal = |name: &Symbol| {
        !is_self_evaluating(*name) && !is_constant_name(*name) && !name.name().starts_with('&')
    };
    let fault = || Diagnostic::new(format!("{} cannot be a variable", show(form)), place);
    form.as_symbol().filter(is_legal).ok_or_else(fault)
}

pub fn require_distinct(names: &[Symbol], place: Place) -> Result<()> {
    match names.iter().duplicates().next() {
        Some(name) => Err(Diagnostic::new(format!("the variable {name} is bound twice"), place)),
        None => Ok(()),
    }
}

/// Parses a list of distinct variables.
pub fn variables(list: &Object, place: Place) -> Result<Vec<Symbol>> {
    let place = list.place().unwrap_or(place);
    if !list.is_true_list() {
        let message = format!("a list of variables was expected, not {}", show(list));
        return Err(Diagnostic::new(message, place));
    }
    let names: Vec<Symbol> = list.iter().map(|name| variable(name, place)).try_collect()?;
    require_distinct(&names, place)?;
    Ok(names)
}

/// The conjuncts of `form`, left to right, without `t`.
pub fn conjuncts(form: &Object, is_and: fn(&Object) -> bool) -> Vec<Object> {
    let (mut pending, mut found) = (vec![form], Vec::new());
    while let Some(next) = pending.pop() {
        match next {
            _ if is_and(next) && next.is_true_list() => {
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

/// Whether `list` alternates between keywords and values.
pub fn is_keyword_list(list: &Object) -> bool {
    let is_pair = |tail: &Object| {
        tail.car().as_symbol().is_some_and(Symbol::is_keyword) && tail.cdr().is_cons()
    };
    list.is_true_list() && list.tails().step_by(2).all(is_pair)
}

/// The first value of the keyword called `name`.
pub fn keyword_value<'a>(list: &'a Object, name: &str) -> Option<&'a Object> {
    let is_key = |key: Symbol| key.is_keyword() && key.name() == name;
    let found = list.iter().tuples().find(|(key, _)| key.as_symbol().is_some_and(is_key));
    found.map(|(_, value)| value)
}

/// The message for a call with `given` arguments. A `most` of `usize::MAX` is no limit.
/// The name of the `:dir` of an `include-book`, which is empty if it has none.
pub fn book_folder(event: &Object) -> &'static str {
    keyword_value(event.cdr().cdr(), "DIR").map_or("", name_of)
}

pub fn wrong_arity(name: Symbol, least: usize, most: usize, given: usize) -> String {
    let (wanted, last) = match most {
        usize::MAX => (format!("at least {least}"), least),
        _ if most == least => (least.to_string(), least),
        _ => (format!("{least} to {most}"), most),
    };
    let plural = if last == 1 { "" } else { "s" };
    format!("{name} takes {wanted} argument{plural}, but is given {given}")
}

/// One form, after any declarations and documentation strings.
pub struct Body {
    /// What stands inside the `declare`s, such as `(xargs ...)` and `(type ...)`.
    pub declarations: Vec<Object>,
    pub form: Object,
    pub place: Place,
}

impl Body {
    pub fn parse(forms: &Object, place: Place) -> Result<Body> {
        let mut declarations = Vec::new();
        for tail in forms.tails() {
            let form = tail.car();
            match form {
                _ if head(form) == "DECLARE" => declarations.extend(form.cdr().iter().cloned()),
                _ if tail.cdr().is_nil() => {
                    let place = tail.place().unwrap_or(place);
                    return Ok(Body { declarations, form: form.clone(), place });
                }
                Object::String(_) => {}
                _ => {
                    let extra = tail.cdr();
                    let message = format!("a body is one form, but {} follows", show(extra.car()));
                    let fault = Diagnostic::new(message, extra.place().unwrap_or(place));
                    return Err(fault.with_help("check the parentheses before it"));
                }
            }
        }
        Err(Diagnostic::new("the body is missing", place))
    }

    pub fn xarg(&self, name: &str) -> Option<&Object> {
        let mut xargs = self.declarations.iter().filter(|it| head(it) == "XARGS");
        xargs.find_map(|xargs| keyword_value(xargs.cdr(), name))
    }
}
