//! The argument lists of the libraries' macros: keywords anywhere, and events after `///`.

use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::syntax::show;
use crate::source::Diagnostic;

/// Options that concern only documentation, output or proofs, wherever they stand.
const HARMLESS: &str = "PARENTS SHORT LONG VERBOSEP HINTS GUARD-HINTS GUARD-DEBUG GUARD-SIMPLIFY
    MEASURE-DEBUG OTF-FLG INSTRUCTIONS RULE-CLASSES VERIFY-GUARDS HINTS-SUB-RETURNNAMES";

/// A fault at the form that is being expanded.
pub fn fault(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(message, None)
}

pub fn symbol(form: &Object) -> Result<Symbol> {
    let name = form.as_symbol().filter(|it| *it != Symbol::NIL);
    name.ok_or_else(|| fault(format!("a name was expected, not {}", show(form))))
}

pub fn is_keyword(form: &Object) -> bool {
    form.as_symbol().is_some_and(Symbol::is_keyword)
}

#[derive(Clone)]
pub struct Arguments {
    pub options: Vec<(Symbol, Object)>,
    pub positional: Vec<Object>,
    /// What follows `///`.
    pub events: Object,
}

impl Arguments {
    /// Accepts any keyword.
    pub fn split(list: &Object) -> Result<Arguments> {
        if !list.is_true_list() {
            return Err(fault(format!("a list was expected, not {}", show(list))));
        }
        let (mut parsed, mut tails) = (
            Arguments { options: Vec::new(), positional: Vec::new(), events: Object::NIL },
            list.tails(),
        );
        while let Some(tail) = tails.next() {
            match tail.car().as_symbol() {
                Some(key) if key.is_keyword() => {
                    let missing = || Diagnostic::new(format!("{key} has no value"), tail.place());
                    parsed.options.push((key, tails.next().ok_or_else(missing)?.car().clone()));
                }
                Some(mark) if mark.name() == "///" => {
                    parsed.events = tail.cdr().clone();
                    break;
                }
                _ => parsed.positional.push(tail.car().clone()),
            }
        }
        Ok(parsed)
    }

    /// Refuses a keyword that is not among the words of `known`, since it may change the meaning.
    pub fn parse(list: &Object, known: &[&str]) -> Result<Arguments> {
        let parsed = Arguments::split(list)?;
        let words = || known.iter().chain([&HARMLESS]).flat_map(|it| it.split_ascii_whitespace());
        match parsed.options.iter().find(|(key, _)| !words().any(|word| word == key.name())) {
            Some((key, _)) => Err(fault(format!("the option {key} is not understood here"))),
            None => Ok(parsed),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Object> {
        self.options.iter().find(|(it, _)| it.name() == key).map(|(_, value)| value)
    }

    /// The option's value, unless that is `nil`.
    pub fn given(&self, key: &str) -> Option<&Object> {
        self.get(key).filter(|value| !value.is_nil())
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.given(key).is_some()
    }

    pub fn or(&self, key: &str, default: Object) -> Object {
        self.get(key).cloned().unwrap_or(default)
    }

    pub fn name_or(&self, key: &str, default: Symbol) -> Result<Symbol> {
        self.given(key).map_or(Ok(default), symbol)
    }

    /// Those of `keys` that are present, each followed by its value.
    pub fn pass_on(&self, keys: &[&str]) -> Vec<Object> {
        let chosen = self.options.iter().filter(|(key, _)| keys.contains(&key.name()));
        chosen.flat_map(|(key, value)| [(*key).into(), value.clone()]).collect()
    }

    /// The positional arguments, which `wanted` describes.
    pub fn exactly<const N: usize>(&self, wanted: &str) -> Result<&[Object; N]> {
        let given = self.positional.len();
        let wrong =
            |_| fault(format!("expected {wanted} besides the options, but found {given} forms"));
        self.positional[..].try_into().map_err(wrong)
    }
}
