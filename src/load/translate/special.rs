//! Core forms with a syntax of their own, apart from those that bind variables.

use super::{FormTranslator, MANY, operators};
use crate::lisp::{Object, Symbol, sym};
use crate::load::Result;
use crate::load::syntax::{self, name_of, show};
use crate::logic::{Primitive, Term};

/// A name, the least and the most arguments, and the translation of their list.
type Special = (&'static str, usize, usize, fn(&mut FormTranslator<'_>, &Object) -> Result<Term>);

const SPECIAL: &[Special] = &[
    ("QUOTE", 1, 1, |_, rest| Ok(Term::quote(rest.car().clone()))),
    ("COND", 0, MANY, |it, rest| it.cond(rest)),
    ("CASE", 1, MANY, |it, rest| it.case(rest)),
    ("LET", 2, MANY, |it, rest| it.parallel_let(rest)),
    ("LET*", 2, MANY, |it, rest| it.sequential_let(rest)),
    ("MV-LET", 3, MANY, |it, rest| it.mv_let(rest)),
    ("FLET", 2, MANY, |it, rest| it.flet(rest)),
    ("APPLY$", 2, 2, |it, rest| it.apply(rest)),
    ("LAMBDA$", 2, MANY, |it, rest| Ok(it.written_lambda(rest))),
    ("TAMEP-FUNCTIONP", 1, 1, |it, rest| it.helper_call(sym!("%TAME"), rest)),
    ("BADGE", 1, 1, |it, rest| it.helper_call(sym!("%BADGE"), rest)),
    ("DO$", 6, 7, |it, rest| it.do_call(rest)),
    ("%DO-LOOP", 0, MANY, |it, rest| it.do_loop(rest)),
    ("%APPLIED", 1, 1, |it, rest| it.first(rest).and_then(|body| it.warranted(body))),
    ("%MAP", 3, 3, |it, rest| it.map(rest)),
    ("%REFUSE", 1, 1, |it, rest| Err(it.fault(rest.car().as_text().unwrap_or_default()))),
    ("%UNDETERMINED", 1, 1, |it, rest| {
        Ok(it.loader.undetermined_term(rest.car().as_symbol().unwrap_or(Symbol::NIL)))
    }),
    ("MV-NTH", 2, 2, |it, rest| it.mv_nth(rest)),
    ("APPEND", 0, MANY, |it, rest| it.append(rest)),
    ("MBE", 4, 4, |it, rest| it.mbe(rest)),
    (
        "MBT",
        1,
        1,
        |it, rest| if it.context.is_raw { Ok(Term::quote(true)) } else { it.first(rest) },
    ),
    ("THE", 2, 2, |it, rest| it.last(rest)),
    ("PROG2$", 2, 2, |it, rest| it.last(rest)),
    ("PROGN$", 0, MANY, |it, rest| it.last(rest)),
    ("RETURN-LAST", 3, 3, |it, rest| it.last(rest)),
    ("ASSERT$", 2, 2, |it, rest| it.last(rest)),
    ("ER", 3, MANY, |it, rest| it.er(rest)),
    ("HARD-ERROR", 3, 3, |it, _| Ok(it.hard_error())),
    ("ILLEGAL", 3, 3, |it, _| Ok(it.hard_error())),
    ("CW", 1, MANY, |_, _| Ok(Term::quote(false))),
    ("SYNTAXP", 1, 1, |_, _| Ok(Term::quote(true))),
    ("BIND-FREE", 1, 2, |_, _| Ok(Term::quote(true))),
    ("DECLARE", 0, MANY, |it, _| Err(it.fault("a declaration may stand only before a body"))),
];

/// Up to this index, `mv-nth` is spelt out with `car` and `cdr`.
const MAX_SPELT_INDEX: i64 = 32;

pub fn find(name: &str) -> Option<&'static Special> {
    SPECIAL.iter().find(|special| special.0 == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    SPECIAL.iter().map(|special| special.0)
}

/// Tests with their results. A test without a result is its own.
fn chain(clauses: Vec<(Term, Option<Term>)>) -> Term {
    clauses.into_iter().rfold(Term::quote(false), |otherwise, (test, result)| match result {
        Some(result) if test.is_t() => result,
        Some(result) => Term::branch(test, result, otherwise),
        None => Term::or([test, otherwise]),
    })
}

impl FormTranslator<'_> {
    fn cond(&mut self, clauses: &Object) -> Result<Term> {
        let clause = |tail: &Object| {
            let clause = tail.car();
            if !clause.is_true_list() || !(1..=2).contains(&clause.iter().count()) {
                let message = format!("a COND clause is (test result), not {}", show(clause));
                return Err(self.fault_in(tail, message));
            }
            let mut parts = self.terms(clause)?;
            Ok((parts.remove(0), parts.pop()))
        };
        clauses.tails().map(clause).collect::<Result<_>>().map(chain)
    }

    fn case(&mut self, rest: &Object) -> Result<Term> {
        let subject = self.first(rest)?;
        self.sharing(subject, |this, subject| {
            let clause = |tail: &Object| {
                let (clause, keys) = (tail.car(), tail.car().car());
                if !clause.is_true_list() || clause.iter().count() != 2 {
                    let message = format!("a CASE clause is (keys result), not {}", show(clause));
                    return Err(this.fault_in(tail, message));
                }
                let is = |key: &Object| {
                    Term::primitive(Primitive::Equal, [subject.clone(), Term::quote(key.clone())])
                };
                let test = match keys.as_symbol().map(Symbol::acl2_name) {
                    Some("T" | "OTHERWISE") if tail.cdr().is_cons() => {
                        return Err(this.fault_in(tail, "the default clause of CASE must be last"));
                    }
                    Some("T" | "OTHERWISE") => Term::quote(true),
                    _ if keys.is_true_list() => Term::or(keys.iter().map(is).collect::<Vec<_>>()),
                    _ => is(keys),
                };
                Ok((test, Some(this.first(clause.cdr())?)))
            };
            rest.cdr().tails().map(clause).collect::<Result<_>>().map(chain)
        })
    }

    fn mv_nth(&mut self, rest: &Object) -> Result<Term> {
        let (index, list) = (self.first(rest)?, self.first(rest.cdr())?);
        Ok(match index.as_constant() {
            Some(&Object::Int(index @ 0..=MAX_SPELT_INDEX)) => {
                operators::element(index as usize, list)
            }
            _ => self.call_built_in(sym!("NTH"), [index, list]),
        })
    }

    fn append(&mut self, lists: &Object) -> Result<Term> {
        let lists = self.terms(lists)?.into_iter().rev();
        let join = |rest, list| self.call_built_in(sym!("BINARY-APPEND"), [list, rest]);
        Ok(lists.reduce(join).unwrap_or_else(|| Term::quote(false)))
    }

    fn mbe(&mut self, arms: &Object) -> Result<Term> {
        match (syntax::keyword_value(arms, "LOGIC"), syntax::keyword_value(arms, "EXEC")) {
            (Some(logic), Some(exec)) => self.term(if self.context.is_raw { exec } else { logic }),
            _ => Err(self.fault("MBE takes a :logic and an :exec argument")),
        }
    }

    /// The earlier forms have no logical meaning, and may loop or fail.
    fn last(&mut self, forms: &Object) -> Result<Term> {
        let term = self.first(forms.tails().last().unwrap_or(forms))?;
        if forms.cdr().is_cons() { self.valued(term) } else { Ok(term) }
    }

    fn helper_call(&mut self, name: Symbol, arguments: &Object) -> Result<Term> {
        let arguments = self.terms(arguments)?;
        Ok(self.call_built_in(name, arguments))
    }

    fn er(&mut self, rest: &Object) -> Result<Term> {
        match name_of(rest.car()) {
            "HARD" | "HARD?" | "HARD!" | "HARD?!" => Ok(self.hard_error()),
            _ => Err(self.fault("only a hard error is supported; the others need STATE")),
        }
    }

    fn hard_error(&self) -> Term {
        if self.context.errors_abort {
            Term::call(self.loader.evaluator.abort, [])
        } else {
            Term::quote(false)
        }
    }
}
