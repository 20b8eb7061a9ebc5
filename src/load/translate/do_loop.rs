//! `loop$` with `do`, and `do$`, which it stands for. Each becomes a new recursive function.
//!
//! ACL2 ends such a loop with a default value as soon as its measure fails to decrease.

use itertools::Itertools;

use super::binding::bind;
use super::statement::Statement;
use super::{FormTranslator, operators};
use crate::lisp::{Object, Symbol, Version, sym};
use crate::load::Result;
use crate::load::syntax::{self, show};
use crate::load::template::{PRIVATE, form};
use crate::logic::Primitive::Less;
use crate::logic::Term;

const MAX_PATHS: usize = 4_096;

/// The parts of a loop, as written.
struct DoLoop {
    initial: Vec<(Symbol, Object)>,
    measure: Option<Object>,
    values: Object,
    body: Object,
    finally: Object,
}

impl FormTranslator<'_> {
    /// `(%do-loop with variable = value ... do option... statement finally statement)`.
    pub(super) fn do_loop(&mut self, words: &Object) -> Result<Term> {
        let parts = self.parse_do_loop(words)?;
        let (outer, mut initial) = (self.context.bound.len(), Vec::new());
        for (name, form) in &parts.initial {
            initial.push((*name, self.term(form)?));
            self.context.bound.push(*name);
        }
        let call = self.iteration(&parts);
        self.context.bound.truncate(outer);
        Ok(initial.into_iter().rfold(call?, |body, binding| bind(vec![binding], body)))
    }

    fn parse_do_loop(&self, words: &Object) -> Result<DoLoop> {
        let is = |word: &Object, name: &str| word.as_symbol().is_some_and(|it| it.name() == name);
        let words = words.iter().collect_vec();
        let (mut initial, mut measure, mut values, mut rest) =
            (Vec::new(), None, Object::NIL, &words[..]);
        let unexpected = |rest: &[&Object], expected: &str| {
            let found = rest.first().map_or("its end".to_owned(), |it| show(it));
            self.fault(format!("this LOOP$ has {found} where {expected} was expected"))
        };
        let option = |rest: &mut &[&Object], name: &str| match **rest {
            [word, value, ..] if is(word, name) => {
                *rest = &rest[2..];
                Some(value.clone())
            }
            _ => None,
        };
        while let Some(name) = option(&mut rest, "WITH") {
            option(&mut rest, "OF-TYPE");
            let value = option(&mut rest, "=").unwrap_or(Object::NIL);
            initial.push((syntax::variable(&name, self.context.place)?, value));
        }
        let names = initial.iter().map(|it| it.0).collect_vec();
        syntax::require_distinct(&names, self.context.place)?;
        if !rest.first().is_some_and(|it| is(it, "DO")) {
            return Err(unexpected(rest, "WITH or DO"));
        }
        rest = &rest[1..];
        loop {
            if let Some(form) = option(&mut rest, "MEASURE") {
                measure = Some(form);
            } else if let Some(kinds) = option(&mut rest, "VALUES") {
                values = kinds;
            } else if option(&mut rest, "GUARD").is_none() {
                break;
            }
        }
        let Some((&body, rest)) = rest.split_first().filter(|it| it.0.is_cons()) else {
            return Err(unexpected(rest, "a statement"));
        };
        let finally = match *rest {
            [] => &Object::NIL,
            [word, last] if is(word, "FINALLY") => last,
            [word, guard, _, last] if is(word, "FINALLY") && is(guard, "GUARD") => last,
            _ => return Err(unexpected(rest, "its end, or FINALLY and a statement")),
        };
        Ok(DoLoop { initial, measure, values, body: body.clone(), finally: finally.clone() })
    }

    /// The loop from the present values of its variables on.
    fn iteration(&mut self, parts: &DoLoop) -> Result<Term> {
        let values = parts.values.iter().map(|it| self.default_value(it)).collect::<Result<_>>()?;
        let default = one_or_list(values);
        let stobjs = default.free_variables();
        let settable = parts.initial.iter().map(|it| it.0).chain(stobjs.clone()).collect_vec();
        let (body, body_term) = self.block(&parts.body, &settable)?;
        let (finally, finally_term) = self.block(&parts.finally, &settable)?;
        if body.paths().saturating_mul(finally.paths()) > MAX_PATHS {
            return Err(self.fault("there are too many ways through this LOOP$"));
        }
        let measure = match &parts.measure {
            Some(form) => self.term(form)?,
            None => self.guessed_measure(&body)?,
        };
        let written = Term::and([body_term, finally_term, measure.clone()]);
        let mut formals =
            settable.into_iter().chain(written.free_variables()).unique().collect_vec();
        // 8.5 falls back on the stobjs as they were before the loop, and 8.6 on the latest.
        let mut fixed = Vec::new();
        let default = if self.loader.release.version() == Version::V8_5 && !stobjs.is_empty() {
            let name = Symbol::with_home(PRIVATE, "DEFAULT");
            fixed.push((name, default));
            formals.push(name);
            Term::var(name)
        } else {
            default
        };
        let id = self.loop_function(sym!("DO$"), formals.clone());
        let again = Term::call(id, formals.iter().copied().map(Term::var).collect_vec());
        let (mut saved, mut restored) = (Vec::new(), Vec::new());
        for (at, name) in measure.free_variables().into_iter().enumerate() {
            let old = Symbol::with_home(PRIVATE, &format!("OLD-{at}"));
            saved.push((old, Term::var(name)));
            restored.push((name, Term::var(old)));
        }
        let measures = [measure.clone(), bind(restored, measure)];
        let decreases = match parts.measure {
            Some(_) => self.call_built_in(sym!("%DECREASES"), measures),
            None => Term::primitive(Less, measures),
        };
        let next = Term::branch(decreases, again.clone(), default);
        let round = finally
            .before(&Term::quote(false), None, &formals)
            .and_then(|finish| body.before(&next, Some(&finish), &formals))
            .map_err(|message| self.fault(message))?;
        let marks = self.warrant_marks(&written)?;
        self.loader.world.define(id, Term::and([marks, vec![bind(saved, round)]].concat()));
        Ok(bind(fixed, again))
    }

    /// For one of the `:values`.
    fn default_value(&mut self, kind: &Object) -> Result<Term> {
        match kind.as_symbol() {
            Some(name) if name == Symbol::keyword("DF") => Ok(Term::quote(Object::Int(0))),
            Some(name) => self.symbol(name),
            None => Err(self.fault("the :VALUES of a LOOP$ are each NIL or a stobj")),
        }
    }

    fn guessed_measure(&mut self, body: &Statement) -> Result<Term> {
        match body.driving_variables().as_deref() {
            None => Ok(Term::quote(Object::Int(0))),
            Some([first, ..]) => Ok(self.call_built_in(sym!("ACL2-COUNT"), [Term::var(*first)])),
            Some([]) => Err(self
                .fault("ACL2 can guess no measure for this LOOP$")
                .with_help("write :measure and a term after DO")),
        }
    }

    /// `(do$ measure alist body finally ...)`. The fifth argument is the default in 8.5, which takes
    /// seven, and the `:values` in 8.6.
    pub(super) fn do_call(&mut self, rest: &Object) -> Result<Term> {
        let [alist, step, fifth] =
            ["ALIST", "STEP", "FIFTH"].map(|it| Symbol::with_home(PRIVATE, it));
        let start = vec![(alist, self.term(rest.nth(1))?), (fifth, self.term(rest.nth(4))?)];
        let new = form!("(caddr %step)");
        let applied = |at, to: &Object| form!("(apply$ $f (list $to))", f = rest.nth(at), to);
        let forms = Object::list([
            applied(2, &alist.into()),
            Object::form(sym!("%RETURNED"), [applied(3, &new)]),
            Object::form(sym!("%DECREASES"), [applied(0, &new), applied(0, &alist.into())]),
            match rest.iter().count() {
                7 => fifth.into(),
                _ => Object::form(sym!("%DEFAULT-VALUES"), [fifth.into(), new]),
            },
        ]);
        let outer = self.context.bound.len();
        self.context.bound.extend([alist, step, fifth]);
        let terms = self.terms(&forms);
        self.context.bound.truncate(outer);
        let terms = terms?;
        let used = terms.iter().flat_map(Term::free_variables).filter(|it| *it != step);
        let formals = [alist, fifth].into_iter().chain(used).unique().collect_vec();
        let [round, finish, decreases, default] = terms.try_into().expect("there are four forms");
        let id = self.loop_function(sym!("DO$"), formals.clone());
        let again = Term::call(id, formals.into_iter().map(Term::var).collect_vec());
        let part = |at| operators::element(at, Term::var(step));
        let is = |exit| part(0).equal(Term::quote(Symbol::keyword(exit)));
        let next = Term::branch(decreases, bind(vec![(alist, part(2))], again.clone()), default);
        let body =
            Term::branch(is("RETURN"), part(1), Term::branch(is("LOOP-FINISH"), finish, next));
        self.loader.world.define(id, bind(vec![(step, round)], body));
        Ok(bind(start, again))
    }
}

fn one_or_list(values: Vec<Term>) -> Term {
    match &values[..] {
        [only] => only.clone(),
        _ => values.into_iter().rfold(Term::quote(false), |rest, it| Term::cons(it, rest)),
    }
}
