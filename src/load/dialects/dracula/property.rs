//! `defproperty`: the theorem that it states, and the same event with more hypotheses.

use itertools::Itertools;

use crate::lisp::{Object, Symbol};
use crate::load::Result;
use crate::load::dialects::arguments::is_keyword;
use crate::load::syntax::{self, head, name_of, show};
use crate::load::template::{all, form};
use crate::source::{Diagnostic, Place};

const EXAMPLE: &str =
    "write (defproperty name (x :value (random-natural) :where (natp x)) formula)";

const THEOREM_OPTIONS: &[&str] = &["HINTS", "RULE-CLASSES", "INSTRUCTIONS", "OTF-FLG", "DOC"];

/// The parts of a `defproperty` event.
pub struct Property<'a> {
    pub clauses: Vec<Clause<'a>>,
    /// The tail of the event that starts with the variables.
    rest: &'a Object,
}

/// A variable, with its options and their values.
pub struct Clause<'a> {
    pub variable: &'a Object,
    options: Vec<(&'a Object, &'a Object)>,
}

impl<'a> Clause<'a> {
    pub fn values(&self, key: &str) -> impl Iterator<Item = &'a Object> {
        self.options.iter().filter(move |it| name_of(it.0) == key).map(|it| it.1)
    }
}

/// Takes the options at the start of `list`, which must be among `known`.
fn take_options<'a>(
    list: &mut &'a Object,
    known: &[&str],
    place: Place,
) -> Result<Vec<(&'a Object, &'a Object)>> {
    let mut options = Vec::new();
    while is_keyword(list.car()) {
        let (key, place) = (list.car(), list.place().unwrap_or(place));
        if !known.contains(&name_of(key)) {
            let known = known.iter().map(|it| format!(":{}", it.to_lowercase())).join(", ");
            let fault = Diagnostic::new(format!("{} is no option here", show(key)), place);
            return Err(fault.with_help(format!("the options are {known}")));
        } else if !list.cdr().is_cons() {
            return Err(Diagnostic::new(format!("{} has no value", show(key)), place));
        }
        options.push((key, list.nth(1)));
        *list = list.cdr().cdr();
    }
    Ok(options)
}

impl<'a> Property<'a> {
    /// The last two are Proof Pad's.
    pub fn is_head(name: &str) -> bool {
        matches!(name, "DEFPROPERTY" | "DEFPROPERTY-LOGIC" | "DEFPROPERTY-PROGRAM")
    }

    pub fn name_of(event: &Object) -> Option<Symbol> {
        event.nth(1).as_symbol().filter(|it| !syntax::is_self_evaluating(*it))
    }

    pub fn parse(event: &'a Object, place: Place) -> Result<Property<'a>> {
        let fault = |message: &str| Diagnostic::new(message, place).with_help(EXAMPLE);
        Property::name_of(event).ok_or_else(|| fault("DEFPROPERTY needs a name"))?;
        let mut rest = event.cdr().cdr();
        take_options(&mut rest, &["REPEAT", "LIMIT"], place)?;
        if !rest.car().is_true_list() || !rest.cdr().is_cons() {
            return Err(fault("DEFPROPERTY needs a list of variables, and then a formula"));
        }
        take_options(&mut rest.cdr().cdr(), THEOREM_OPTIONS, place)?;
        let (mut clauses, mut list) = (Vec::new(), rest.car());
        while list.is_cons() {
            let variable = list.car();
            syntax::variable(variable, list.place().unwrap_or(place))
                .map_err(|fault| fault.with_help(EXAMPLE))?;
            list = list.cdr();
            let options = take_options(&mut list, &["VALUE", "WHERE", "LIMIT"], place)?;
            clauses.push(Clause { variable, options });
        }
        Ok(Property { clauses, rest })
    }

    /// The formula, followed by the options of a theorem. It assumes `more`, and each `:where`.
    pub fn statement(&self, more: impl IntoIterator<Item = Object>) -> Object {
        let conditions = self.clauses.iter().flat_map(|it| it.values("WHERE"));
        let (body, options) = (self.rest.nth(1), self.rest.cdr().cdr());
        match all(more.into_iter().chain(conditions.flat_map(conjuncts))) {
            none if none == Object::T => self.rest.cdr().clone(),
            all => form!("((implies $all $body) @options)", all, body, options),
        }
    }
}

fn conjuncts(form: &Object) -> Vec<Object> {
    syntax::conjuncts(form, |it| head(it) == "AND")
}

/// The `defproperty` event with more hypotheses. A test draws its variables in order, so each
/// hypothesis goes to the last one that it mentions. A variable may have but one `:where`.
pub fn assuming(event: &Object, added_hypotheses: &[Object]) -> Option<Object> {
    let place = event.tails().chain(event.iter()).find_map(Object::place);
    let Property { clauses, rest, .. } = Property::parse(event, place?).ok()?;
    let last = clauses.len().checked_sub(1)?;
    let home = |hypothesis: &Object| {
        clauses.iter().rposition(|it| hypothesis.leaves().contains(it.variable)).unwrap_or(last)
    };
    let mut list = Vec::new();
    for (index, clause) in clauses.iter().enumerate() {
        let added = added_hypotheses.iter().filter(|it| home(it) == index).cloned();
        let condition = all(clause.values("WHERE").flat_map(conjuncts).chain(added));
        let others = clause.options.iter().filter(|it| name_of(it.0) != "WHERE");
        list.push(clause.variable.clone());
        list.extend(others.flat_map(|it| [it.0, it.1]).cloned());
        if condition != Object::T {
            list.extend([Symbol::keyword("WHERE").into(), condition]);
        }
    }
    let start = event.tails().take_while(|it| !std::ptr::eq(*it, rest)).map(Object::car);
    Some(form!("(@start $list @rest)", start = start.collect_vec(), list, rest = rest.cdr()))
}
