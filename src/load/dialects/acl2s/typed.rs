//! Lists of variables with their types, and the tests that the types stand for.

use itertools::Itertools;

use super::{Host, keyword_name};
use crate::lisp::{Object, Package, Symbol};
use crate::load::names::Time;
use crate::load::syntax::{self, name_of, show};
use crate::load::{Result, unknown};
use crate::source::{Diagnostic, Place};

/// Where a type's name is read.
#[derive(Clone, Copy)]
pub struct TypeSite<'a> {
    pub host: &'a dyn Host,
    pub package: &'a Package,
    pub time: Time,
    pub place: Place,
}

impl TypeSite<'_> {
    /// The recogniser of the type `name`, with or without a colon. It may be undefined.
    fn recogniser(self, name: Symbol) -> Symbol {
        let usual = || self.package.intern(&format!("{}P", name.name()));
        self.host.known_type(name, self.time).map_or_else(usual, |it| it.recogniser)
    }

    pub(super) fn is_type(self, form: &Object) -> bool {
        form.as_symbol().is_some_and(|it| self.host.is_function(self.recogniser(it), self.time))
    }

    /// The form that says that `value` is of the type `name`. Any value is of the type `all`.
    pub(super) fn type_test(self, name: &Object, value: Object) -> Result<Option<Object>> {
        let fault =
            || Diagnostic::new(format!("a type was expected, not {}", show(name)), self.place);
        let symbol = name.as_symbol().filter(|it| *it != Symbol::NIL).ok_or_else(fault)?;
        if name_of(name) == "ALL" {
            return Ok(None);
        }
        let recogniser = self.recogniser(symbol);
        // If a skipped event or a missing book explains it, the recogniser's fault says so.
        if self.host.known_type(symbol, self.time).is_none()
            && !self.is_type(name)
            && !self.host.may_be_unread(recogniser)
        {
            let written = |name: &str| format!(":{}", name.to_lowercase());
            let guess = unknown::nearest(symbol.name(), self.host.type_names(self.time));
            let help = guess.map(|it| format!("did you mean {}?", written(it)));
            let message = format!("unknown type {}", written(symbol.name()));
            return Err(Diagnostic { help, ..Diagnostic::new(message, self.place) });
        }
        Ok(Some(Object::form(recogniser, [value])))
    }

    /// The variables of `(x :nat y z :tl :cons)` or `(x nat y tl)`, and the tests of their types.
    pub(super) fn typed_variables(mut self, list: &Object) -> Result<(Vec<Symbol>, Vec<Object>)> {
        self.place = list.place().unwrap_or(self.place);
        let fault = |message: String| {
            Diagnostic::new(message, self.place).with_help("write, for example, (x y :nat l :tl)")
        };
        if !list.is_true_list() {
            return Err(fault(format!("variables with types were expected, not {}", show(list))));
        }
        let has_colon = |form: &Object| keyword_name(form).is_some();
        let alternates = !list.iter().any(has_colon)
            || (list.iter().count().is_multiple_of(2)
                && list.iter().tuples().all(|(variable, name)| {
                    !has_colon(variable) && (has_colon(name) || self.is_type(name))
                }));
        let is_type =
            |(index, item): &(usize, &Object)| has_colon(item) || (alternates && index % 2 == 1);
        let (mut variables, mut tests) = (Vec::new(), Vec::new());
        let mut items = list.iter().enumerate().peekable();
        while items.peek().is_some() {
            let names = items.peeking_take_while(|it| !is_type(it)).map(|it| it.1).collect_vec();
            let types = items.peeking_take_while(is_type).map(|it| it.1).collect_vec();
            if let ([], [first, ..]) = (&names[..], &types[..]) {
                return Err(fault(format!("the type {} follows no variable", show(first))));
            }
            for name in names {
                variables.push(syntax::variable(name, self.place)?);
                if types.is_empty() {
                    return Err(fault(format!("{} has no type", show(name))));
                }
                for of in &types {
                    tests.extend(self.type_test(of, name.clone())?);
                }
            }
        }
        syntax::require_distinct(&variables, self.place)?;
        Ok((variables, tests))
    }
}
