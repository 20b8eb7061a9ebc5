//! Macros: their parameter lists, and the bound on expanding them.

use super::Result;
use super::memo::Memo;
use super::syntax::{self, Body, show};
use crate::eval::EntryPoint;
use crate::lisp::{Object, Symbol};
use crate::source::{Diagnostic, Place};

/// Expansions within expansions. Real macros recur at most once for each of their arguments.
const MAX_DEPTH: usize = 5_000;
/// For one event or body: units of evaluation, and conses made.
const MAX_WORK: u64 = 5_000_000;
const WORK_PER_EXPANSION: u64 = 20;

pub struct Macro {
    lambda_list: Object,
    pub parameters: LambdaList,
    pub body: Body,
    pub entry: Memo<Result<EntryPoint>>,
}

#[derive(Default)]
pub struct LambdaList {
    whole: Option<Symbol>,
    required: Vec<Symbol>,
    optional: Vec<Optional>,
    rest: Option<Symbol>,
    keys: Option<Vec<Optional>>,
    allows_other_keys: bool,
}

struct Optional {
    variable: Symbol,
    keyword: Symbol,
    default: Object,
    supplied: Option<Symbol>,
}

/// How much expanding one event or body has taken.
#[derive(Default)]
pub struct Effort {
    /// The expansions that enclose the current form.
    pub depth: usize,
    work: u64,
    pub is_exhausted: bool,
}

impl Effort {
    /// Counts an expansion of `name` that took `units` of evaluation.
    pub fn charge(
        &mut self,
        units: u64,
        expansion: &Object,
        name: Symbol,
        place: Place,
    ) -> Result<()> {
        self.work += units + WORK_PER_EXPANSION + expansion.conses() as u64;
        self.is_exhausted = self.depth >= MAX_DEPTH || self.work > MAX_WORK;
        if self.is_exhausted {
            let message = format!("the expansion of {name} does not end, or is too large");
            return Err(Diagnostic::new(message, place));
        }
        Ok(())
    }
}

impl Macro {
    pub fn body(&self) -> &Object {
        &self.body.form
    }

    /// Parses `(defmacro name parameters declaration... body)`.
    pub fn parse(event: &Object, place: Place) -> Result<Macro> {
        let lambda_list = event.nth(2).clone();
        let parameters = LambdaList::parse(&lambda_list, lambda_list.place().unwrap_or(place))?;
        let body = Body::parse(event.cdr().cdr().cdr(), place)?;
        Ok(Macro { lambda_list, parameters, body, entry: Memo::default() })
    }

    pub fn lambda_list(&self) -> &Object {
        &self.lambda_list
    }

    pub fn variables(&self) -> Vec<Symbol> {
        self.parameters.variables()
    }

    pub fn is_same(&self, other: &Macro) -> bool {
        self.lambda_list == other.lambda_list && self.body.form == other.body.form
    }
}

impl Optional {
    /// Parses `x`, `(x 'default)` or `(x 'default x-p)`, where `x` may be `(:keyword x)`.
    fn parse(form: &Object, place: Place) -> Result<Optional> {
        let name = if form.is_cons() { form.car() } else { form };
        let variable = syntax::variable(if name.is_cons() { name.nth(1) } else { name }, place)?;
        let keyword = name.car().as_symbol().filter(|it| it.is_keyword());
        let default = match form.nth(1) {
            quoted if syntax::head(quoted) == "QUOTE" => quoted.nth(1),
            atom if atom.as_constant_form() == *atom => atom,
            other => {
                let message = format!("the default {} must be quoted", show(other));
                return Err(Diagnostic::new(message, place));
            }
        };
        Ok(Optional {
            variable,
            keyword: keyword.unwrap_or_else(|| Symbol::keyword(variable.name())),
            default: default.clone(),
            supplied: form.iter().nth(2).map(|it| syntax::variable(it, place)).transpose()?,
        })
    }

    fn variables(&self) -> impl Iterator<Item = Symbol> {
        std::iter::once(self.variable).chain(self.supplied)
    }

    fn push_values(&self, given: Option<&Object>, values: &mut Vec<Object>) {
        values.push(given.unwrap_or(&self.default).clone());
        values.extend(self.supplied.map(|_| Object::from(given.is_some())));
    }
}

impl LambdaList {
    fn parse(list: &Object, place: Place) -> Result<LambdaList> {
        let malformed = || Diagnostic::new(format!("{} is no parameter list", show(list)), place);
        if !list.is_true_list() {
            return Err(malformed());
        }
        let (mut parsed, mut section) = (LambdaList::default(), "");
        for item in list.iter() {
            match (item.as_symbol().map_or("", Symbol::acl2_name), section) {
                (marker @ ("&WHOLE" | "&OPTIONAL" | "&REST" | "&BODY"), _) => section = marker,
                ("&KEY", _) => (parsed.keys, section) = (Some(Vec::new()), "&KEY"),
                ("&ALLOW-OTHER-KEYS", "&KEY") => parsed.allows_other_keys = true,
                (_, "") => parsed.required.push(syntax::variable(item, place)?),
                (_, "&WHOLE") => {
                    (parsed.whole, section) = (Some(syntax::variable(item, place)?), "")
                }
                (_, "&OPTIONAL") => parsed.optional.push(Optional::parse(item, place)?),
                (_, "&KEY") => {
                    parsed.keys.get_or_insert_default().push(Optional::parse(item, place)?)
                }
                _ if parsed.rest.is_none() => parsed.rest = Some(syntax::variable(item, place)?),
                _ => return Err(malformed()),
            }
        }
        syntax::require_distinct(&parsed.variables(), place)?;
        Ok(parsed)
    }

    pub fn variables(&self) -> Vec<Symbol> {
        let required = self.whole.iter().chain(&self.required).copied();
        let optional = self.optional.iter().flat_map(Optional::variables);
        let keys = self.keys.iter().flatten().flat_map(Optional::variables);
        required.chain(optional).chain(self.rest).chain(keys).collect()
    }

    /// The values of [`LambdaList::variables`] in `call`, or why it does not fit.
    pub fn values(&self, name: Symbol, call: &Object) -> Result<Vec<Object>, String> {
        let (least, given) = (self.required.len(), call.cdr().iter().count());
        let positional = least + self.optional.len();
        let most = if self.rest.is_some() || self.keys.is_some() { usize::MAX } else { positional };
        if !(least..=most).contains(&given) {
            return Err(syntax::wrong_arity(name, least, most, given));
        }
        let mut values = Vec::from_iter(self.whole.map(|_| call.clone()));
        let mut arguments = call.cdr().iter();
        values.extend(arguments.by_ref().take(least).cloned());
        self.optional.iter().for_each(|it| it.push_values(arguments.next(), &mut values));
        let rest = call.cdr().tails().nth(positional).unwrap_or(&Object::NIL);
        values.extend(self.rest.map(|_| rest.clone()));
        let Some(keys) = &self.keys else { return Ok(values) };
        if !syntax::is_keyword_list(rest) {
            return Err(format!("{name} expects keywords with values, not {}", show(rest)));
        }
        let is_known = |given: &Object| keys.iter().any(|key| *given == key.keyword.into());
        match rest.iter().step_by(2).find(|given| !self.allows_other_keys && !is_known(given)) {
            Some(unknown) => return Err(format!("{name} has no keyword {unknown}")),
            None => keys.iter().for_each(|key| {
                key.push_values(syntax::keyword_value(rest, key.keyword.name()), &mut values)
            }),
        }
        Ok(values)
    }
}
