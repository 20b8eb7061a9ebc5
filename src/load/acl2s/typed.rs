//! Lists of variables with their types, and the tests that the types stand for.

use itertools::Itertools;

use super::{keyword_name, name_of};
use crate::lisp::{Object, Package, Symbol};
use crate::load::names::Time;
use crate::load::syntax::{self, show};
use crate::load::{Loader, Result, prelude, unknown};
use crate::source::{Diagnostic, Place};

/// Where a type's name is read.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub package: &'a Package,
    pub time: Time,
    pub place: Place,
}

impl Loader {
    /// The recogniser of the type `name`, with or without a colon. It may be undefined.
    fn named_recogniser(&self, name: Symbol, site: Site) -> Symbol {
        self.recogniser_of(name)
            .unwrap_or_else(|| site.package.intern(&format!("{}P", name.name())))
    }

    pub(super) fn is_type(&mut self, form: &Object, site: Site) -> bool {
        form.as_symbol().is_some_and(|name| {
            let recogniser = self.named_recogniser(name, site);
            prelude::is_built_in(recogniser) || self.lookup(recogniser, site.time).is_some()
        })
    }

    /// The form that says that `value` is of the type `name`. Any value is of the type `all`.
    pub(super) fn type_test(
        &mut self,
        name: &Object,
        value: Object,
        site: Site,
    ) -> Result<Option<Object>> {
        let fault =
            || Diagnostic::new(format!("a type was expected, not {}", show(name)), site.place);
        let symbol = name.as_symbol().filter(|it| *it != Symbol::NIL).ok_or_else(fault)?;
        if name_of(name) == "ALL" {
            return Ok(None);
        }
        let recogniser = self.named_recogniser(symbol, site);
        // If a skipped event or a missing book explains it, the recogniser's fault says so.
        if self.recogniser_of(symbol).is_none()
            && !self.is_type(name, site)
            && self.possible_origin(recogniser).is_none()
        {
            let written = |name: &str| format!(":{}", name.to_lowercase());
            let guess = unknown::nearest(symbol.name(), self.type_names());
            let help = guess.map(|it| format!("did you mean {}?", written(it)));
            let message = format!("unknown type {}", written(symbol.name()));
            return Err(Diagnostic { help, ..Diagnostic::new(message, site.place) });
        }
        Ok(Some(Object::form(recogniser, [value])))
    }

    /// The variables of `(x :nat y z :tl)` or `(x nat y tl)`, and the tests of their types.
    pub(super) fn typed_variables(
        &mut self,
        list: &Object,
        site: Site,
    ) -> Result<(Vec<Symbol>, Vec<Object>)> {
        let site = Site { place: list.place().unwrap_or(site.place), ..site };
        let fault = |message: String| {
            Diagnostic::new(message, site.place).with_help("write, for example, (x y :nat l :tl)")
        };
        if !list.is_true_list() {
            return Err(fault(format!("variables with types were expected, not {}", show(list))));
        }
        let has_colon = |form: &Object| keyword_name(form).is_some();
        let alternates = !list.iter().any(has_colon)
            || (list.iter().count().is_multiple_of(2)
                && list.iter().tuples().all(|(variable, name)| {
                    !has_colon(variable) && (has_colon(name) || self.is_type(name, site))
                }));
        let (mut variables, mut tests, mut typed) = (Vec::new(), Vec::new(), 0);
        for (index, item) in list.iter().enumerate() {
            if !(has_colon(item) || (alternates && index % 2 == 1)) {
                variables.push(syntax::variable(item, site.place)?);
                continue;
            }
            if typed == variables.len() {
                return Err(fault(format!("the type {} follows no variable", show(item))));
            }
            for variable in &variables[typed..] {
                tests.extend(self.type_test(item, (*variable).into(), site)?);
            }
            typed = variables.len();
        }
        if let Some(variable) = variables.get(typed) {
            return Err(fault(format!("{} has no type", show(&(*variable).into()))));
        }
        syntax::require_distinct(&variables, site.place)?;
        Ok((variables, tests))
    }
}
