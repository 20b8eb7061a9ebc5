//! `match`, which expands to a `cond` whose results are the user's own conses.

use super::TypeSite;
use super::keyword_name;
use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};
use crate::load::Result;
use crate::load::macros::Effort;
use crate::load::syntax::{self, name_of, show};
use crate::load::template::{all, form};
use crate::source::Diagnostic;

/// Each `:or` within a pattern multiplies its ways to fit.
const MAX_WAYS: usize = 1000;

/// One way in which a pattern fits: what must hold, in order, and what is then bound.
#[derive(Clone, Default)]
struct Way {
    tests: Vec<Object>,
    bindings: Vec<(Symbol, Object)>,
}

impl Way {
    fn testing(mut self, test: impl Into<Option<Object>>) -> Vec<Way> {
        self.tests.extend(test.into());
        vec![self]
    }

    /// `body` is a list of one form, so that an atom keeps its place.
    fn around(&self, body: &Object) -> Object {
        let pairs = self.bindings.iter().map(|(name, value)| form!("($name $value)", name, value));
        match self.bindings.is_empty() {
            true => body.clone(),
            false => form!("((let $pairs @body))", pairs = Object::list(pairs), body),
        }
    }
}

struct Matcher<'a> {
    site: TypeSite<'a>,
    /// Charged for each clause, since alternatives repeat their result.
    effort: &'a mut Effort,
}

/// The form that a call of `match` stands for.
pub fn expand<'a>(form: &Object, site: TypeSite<'a>, effort: &'a mut Effort) -> Result<Object> {
    let (mut matcher, subject, clauses) = (Matcher { site, effort }, form.nth(1), form.cdr().cdr());
    match subject {
        _ if !form.cdr().is_cons() => {
            Err(Diagnostic::new("MATCH needs a value, and then clauses", site.place))
        }
        Object::Cons(_) => {
            let cond = matcher.clauses(&form!("%subject"), clauses)?;
            Ok(form!("(let ((%subject $subject)) $cond)", subject, cond))
        }
        _ => matcher.clauses(subject, clauses),
    }
}

impl Matcher<'_> {
    fn fault(&self, part: &Object, message: String) -> Diagnostic {
        Diagnostic::new(message, part.place().unwrap_or(self.site.place))
    }

    /// `subject` is a variable or a constant.
    fn clauses(&mut self, subject: &Object, clauses: &Object) -> Result<Object> {
        let mut branches = Vec::new();
        for tail in clauses.tails() {
            let (clause, results) = (tail.car(), tail.car().cdr());
            if !clause.is_true_list() || !results.is_cons() {
                let message = format!("a MATCH clause is (pattern result), not {}", show(clause));
                return Err(self.fault(tail, message));
            }
            let ways = self.ways(clause.car(), subject, Way::default(), true)?;
            if ways.len() > 1 && ways.iter().all(|way| way.bindings.is_empty()) {
                let tests = Object::list(ways.into_iter().map(|way| all(way.tests)));
                let result = self.result(subject, results, Way::default())?;
                branches.push(form!("((or @tests) @result)", tests, result));
                continue;
            }
            for way in ways {
                let test = all(way.tests.iter().cloned());
                branches.push(Object::cons(test, self.result(subject, results, way)?));
            }
        }
        let failure = Object::form(sym!("%NO-MATCH"), [subject.clone()]);
        Ok(form!("(cond @branches (t $failure))", branches, failure))
    }

    /// A list of one form. Nested clauses take the same subject apart, and do not fall through.
    fn result(&mut self, subject: &Object, results: &Object, mut way: Way) -> Result<Object> {
        self.effort.charge(0, results, sym!("MATCH"), self.site.place)?;
        let operator = results.car().car();
        let is_clause = keyword_name(operator).is_some()
            || name_of(operator) == "&"
            || (operator.is_cons() && name_of(operator.car()) != "LAMBDA");
        if results.cdr().is_nil() && !is_clause {
            return Ok(way.around(results));
        }
        let mut subject = subject.clone();
        if way.bindings.iter().any(|(name, _)| subject == (*name).into()) {
            let hidden = std::mem::replace(&mut subject, form!("%subject"));
            way.bindings.extend(subject.as_symbol().map(|name| (name, hidden)));
        }
        let nested = deep(|| self.clauses(&subject, results))?;
        Ok(way.around(&Object::list([nested])))
    }

    /// The ways to go on from `way` in which `value` fits `pattern`.
    fn ways(
        &mut self,
        pattern: &Object,
        value: &Object,
        way: Way,
        is_whole: bool,
    ) -> Result<Vec<Way>> {
        let equals = |other: &Object| form!("(equal $value $other)", value, other);
        if !pattern.is_cons() {
            return match pattern.as_symbol() {
                Some(name) => self.symbol(name, value, way, is_whole),
                None => Ok(way.testing(equals(pattern))),
            };
        }
        let has_one_argument = pattern.cdr().is_cons() && pattern.cdr().cdr().is_nil();
        let mut ways = Vec::new();
        match keyword_name(pattern.car()) {
            None if has_one_argument && syntax::head(pattern) == "QUOTE" => {
                return Ok(way.testing(equals(pattern)));
            }
            None if has_one_argument
                && name_of(pattern.car()) == "QUOTE~"
                && let Some(symbol) = pattern.nth(1).as_symbol() =>
            {
                let name = Object::string(symbol.name());
                return Ok(way.testing(form!("(symbol-name-equal $value $name)", value, name)));
            }
            Some("R") if has_one_argument => {
                return Ok(way.testing(form!("($test $value)", test = pattern.nth(1), value)));
            }
            Some("T") if has_one_argument => {
                let test = way.around(pattern.cdr()).car().clone();
                return Ok(way.testing(test));
            }
            Some("OR") if pattern.is_true_list() => {
                for choice in pattern.cdr().iter() {
                    ways.extend(deep(|| self.ways(choice, value, way.clone(), is_whole))?);
                    self.require_few(&ways, pattern)?;
                }
            }
            _ => {
                let (car, cdr) = (form!("(car $value)", value), form!("(cdr $value)", value));
                let way = way.testing(form!("(consp $value)", value)).remove(0);
                for way in deep(|| self.ways(pattern.car(), &car, way, false))? {
                    ways.extend(deep(|| self.ways(pattern.cdr(), &cdr, way, false))?);
                    self.require_few(&ways, pattern)?;
                }
            }
        }
        Ok(ways)
    }

    fn require_few(&self, ways: &[Way], pattern: &Object) -> Result<()> {
        match ways.len() > MAX_WAYS {
            true => {
                Err(self.fault(pattern, format!("this pattern has over {MAX_WAYS} alternatives")))
            }
            false => Ok(()),
        }
    }

    fn symbol(
        &mut self,
        name: Symbol,
        value: &Object,
        mut way: Way,
        is_whole: bool,
    ) -> Result<Vec<Way>> {
        let (pattern, site) = (&Object::from(name), self.site);
        let other = match name.name() {
            // Within a pattern, a keyword that names no type is itself.
            _ if name.is_keyword() && (is_whole || site.is_type(pattern)) => {
                return Ok(way.testing(site.type_test(pattern, value.clone())?));
            }
            _ if syntax::is_self_evaluating(name) || syntax::is_constant_name(name) => {
                pattern.clone()
            }
            "&" => return Ok(vec![way]),
            text => match text.strip_prefix('!').filter(|rest| !rest.is_empty()) {
                Some(variable) => site.package.intern(variable).into(),
                None => match way.bindings.iter().find(|(bound, _)| *bound == name) {
                    Some((_, earlier)) => earlier.clone(),
                    None => {
                        way.bindings.push((name, value.clone()));
                        return Ok(vec![way]);
                    }
                },
            },
        };
        Ok(way.testing(form!("(equal $value $other)", value, other)))
    }
}
