//! The forms that quantifiers and choices are defined by.

use itertools::Itertools;

use super::FormTranslator;
use super::range::{Range, RangeFinder};
use crate::lisp::{Object, Symbol};
use crate::load::template::PRIVATE;
use crate::load::{Result, syntax};
use crate::logic::Primitive::{Add, Car, Cdr, Consp, Less, Negate};
use crate::logic::{Function, Meaning, Term, TermKind};

/// A longer range of integers is more likely settled by its ends than gone through.
const MAX_COUNTED: i64 = 1 << 14;

fn list(names: &[Symbol]) -> Term {
    names.iter().rfold(Term::quote(false), |rest, name| Term::cons(Term::var(*name), rest))
}

fn variables(names: &[Symbol]) -> Vec<Term> {
    names.iter().copied().map(Term::var).collect()
}

impl FormTranslator<'_> {
    /// `(%seek name variables condition)`: a list of values at which the condition holds, or `nil` if
    /// no objects meet it. A variable that the condition bounds gets a plain loop, which every engine
    /// can follow. The others are left to the evaluator.
    pub(super) fn seek(&mut self, rest: &Object) -> Result<Term> {
        let name = syntax::variable(rest.car(), self.context.place)?;
        let bound = syntax::variables(rest.nth(1), self.context.place)?;
        let given = self.context.bound.clone();
        self.context.bound.extend(&bound);
        let condition = self.first(rest.cdr().cdr());
        self.context.bound.truncate(given.len());
        let condition = condition?;
        self.loader.translate_reached(&condition, false)?;
        Ok(self.loops(&Sought { name, bound: &bound, condition }, &given, &bound))
    }

    /// `(%true-value form)`, for a form that is known to hold.
    pub(super) fn true_value(&mut self, rest: &Object) -> Result<Term> {
        let term = self.first(rest)?;
        self.loader.translate_reached(&term, false)?;
        Ok(if self.loader.world.is_boolean(&term) { Term::quote(true) } else { term })
    }

    /// Seeks values for `open`, where the `known` variables have theirs.
    fn loops(&mut self, sought: &Sought, known: &[Symbol], open: &[Symbol]) -> Term {
        if open.is_empty() {
            return Term::and([sought.condition.clone(), list(sought.bound)]);
        }
        let bounded = open.iter().find_map(|it| {
            Some((*it, RangeFinder::new(self.loader).range(&sought.condition, *it, open)?))
        });
        let Some((variable, range)) = bounded else { return self.decided(sought, known, open) };
        let others = open.iter().copied().filter(|it| *it != variable).collect_vec();
        let inner = self.loops(sought, &[known, &[variable]].concat(), &others);
        let world = self.loader.world.clone();
        let place = Symbol::with_home(PRIVATE, "CANDIDATES");
        let (rest, shared) = (Term::var(place), variables(known));
        let (id, is_left, inner, next, start) = match &range {
            Range::Among(values) => {
                let id = world.declare("SEEK", &[&[place], known].concat());
                let inner = Term::new(TermKind::Let(vec![(variable, rest.to(Car))], inner));
                (id, rest.to(Consp), inner, vec![rest.to(Cdr)], vec![values.clone()])
            }
            Range::Counted { from, limit } => {
                let id = world.declare("SEEK", &[&[variable, place], known].concat());
                let own = Term::var(variable);
                let next = Term::primitive(Add, [Term::quote(Object::Int(1)), own.clone()]);
                let is_left = Term::primitive(Less, [own, rest.clone()]);
                (id, is_left, inner, vec![next, rest], vec![from.clone(), limit.clone()])
            }
        };
        let again = Term::call(id, [next, shared.clone()].concat());
        world.define(id, Term::and([is_left, Term::or([inner, again])]));
        let start = Term::call(id, [start, shared].concat());
        let Range::Counted { from, limit } = range else { return start };
        let span = Term::primitive(Add, [limit, from.to(Negate)]);
        let is_short = Term::primitive(Less, [span, Term::quote(Object::Int(MAX_COUNTED))]);
        Term::branch(is_short, start, self.decided(sought, known, open))
    }

    fn decided(&mut self, sought: &Sought, known: &[Symbol], open: &[Symbol]) -> Term {
        let meaning = Meaning::Sought(open.to_vec(), sought.condition.clone()).into();
        let function = crate::load::meaning::internal(sought.name, None, meaning);
        let id = self.loader.world.add(Function { formals: known.to_vec(), ..function });
        let call = Term::call(id, variables(known));
        if open.len() == sought.bound.len() {
            return call;
        }
        let found = Symbol::with_home(PRIVATE, "FOUND");
        let part =
            |(at, name): (_, &Symbol)| (*name, super::operators::element(at, Term::var(found)));
        let all = list(sought.bound).under(&open.iter().enumerate().map(part).collect_vec());
        Term::and([Term::var(found), all]).under(&[(found, call)])
    }
}

struct Sought<'a> {
    name: Symbol,
    bound: &'a [Symbol],
    condition: Term,
}
