//! Derives, from a condition and the definitions below it, the values of a variable that can meet it.
//!
//! **Invariant.** A range may hold too much, never too little. An open function is never looked into,
//! since it may be given another body.
//!
//! An equation with a known term gives one value, and comparisons give an integer its ends. A
//! recursive function that only passes the variable on gives a function that collects what it may be
//! equal to. So membership, the keys of an alist or a record, and indices need no case of their own.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};
use crate::load::Loader;
use crate::load::template::PRIVATE;
use crate::logic::Primitive::{self, Add, Car, Cdr, Consp, Equal, Integerp, Less, Negate};
use crate::logic::{Bindings, FunctionId, Term, TermKind};

/// The subterms that one derivation may look at.
const MAX_STEPS: usize = 20_000;

pub enum Range {
    /// The elements of this list.
    Among(Term),
    /// The integers from one up to, but without, the other.
    Counted { from: Term, limit: Term },
}

#[derive(Clone)]
enum Fact {
    Never,
    Among(Term),
    /// Its ends hold if it is an integer. With nothing set, this says nothing.
    Ends {
        is_integer: bool,
        from: Option<Term>,
        limit: Option<Term>,
    },
}

const NOTHING: Fact = Fact::Ends { is_integer: false, from: None, limit: None };

/// What an argument of a recursive call is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Dependence {
    Known,
    TheVariable,
    Unknown,
}

pub struct RangeFinder<'a> {
    loader: &'a mut Loader,
    /// The collector for a call and a truth value, if there is one.
    collectors: IndexMap<(FunctionId, Vec<Dependence>, bool), Option<FunctionId>>,
    /// The collectors that are being derived, and whether a known test stands above this point of each.
    open: Vec<(FunctionId, bool)>,
    steps: usize,
}

fn the_variable() -> Term {
    Term::var(Symbol::with_home(PRIVATE, "SOUGHT"))
}

fn unknown() -> Term {
    Term::var(Symbol::with_home(PRIVATE, "UNKNOWN"))
}

fn plus(term: Term, addend: i64) -> Term {
    Term::primitive(Add, [Term::quote(Object::Int(addend)), term])
}

impl RangeFinder<'_> {
    pub fn new(loader: &mut Loader) -> RangeFinder<'_> {
        RangeFinder { loader, collectors: IndexMap::new(), open: Vec::new(), steps: 0 }
    }

    /// In terms of the variables that are not `open`.
    pub fn range(&mut self, condition: &Term, variable: Symbol, open: &[Symbol]) -> Option<Range> {
        let marker = |name: &Symbol| if *name == variable { the_variable() } else { unknown() };
        let mut scope = open.iter().map(|name| (*name, marker(name))).collect();
        let condition = self.expanded(condition, &mut scope);
        let range = match self.fact(&condition, true) {
            Fact::Ends { is_integer: true, from: Some(from), limit: Some(limit) } => {
                Range::Counted { from, limit }
            }
            other => Range::Among(self.listed(&other)?),
        };
        (self.steps < MAX_STEPS).then_some(range)
    }

    /// `term` without `let`. A variable that `scope` lacks stays.
    fn expanded(&mut self, term: &Term, scope: &mut Bindings<Term>) -> Term {
        self.steps += 1;
        match term.kind() {
            _ if self.steps > MAX_STEPS => unknown(),
            TermKind::Var(name) => scope.get(*name).unwrap_or(term).clone(),
            TermKind::Let(pairs, body) => {
                let values = pairs.iter().map(|(name, it)| (*name, self.expanded(it, scope)));
                let values = values.collect_vec();
                let outer = scope.enter(values);
                let body = deep(|| self.expanded(body, scope));
                scope.leave(outer);
                body
            }
            _ => term.map_children(|child| self.expanded(child, scope)),
        }
    }

    fn dependence(&mut self, term: &Term) -> Dependence {
        let markers = [the_variable(), unknown()];
        let is_open = |part: &Term| {
            self.steps += 1;
            self.steps > MAX_STEPS || markers.contains(part)
        };
        match term.subterms().any(is_open) {
            false => Dependence::Known,
            true if *term == markers[0] => Dependence::TheVariable,
            true => Dependence::Unknown,
        }
    }

    fn is_known(&mut self, term: &Term) -> bool {
        self.dependence(term) == Dependence::Known
    }

    /// What follows for the variable if `term` has this truth.
    fn fact(&mut self, term: &Term, truth: bool) -> Fact {
        deep(|| match term.kind() {
            TermKind::Quote(value) if value.is_nil() == truth => Fact::Never,
            _ if self.steps > MAX_STEPS => NOTHING,
            TermKind::Var(_) if !truth && *term == the_variable() => Self::only(Term::quote(false)),
            TermKind::If([test, then, otherwise]) => self.by_cases(test, [then, otherwise], truth),
            TermKind::Or([first, second]) => {
                self.by_cases(first, [&Term::quote(true), second], truth)
            }
            TermKind::Primitive(primitive, arguments) => {
                self.of_primitive(*primitive, arguments, truth)
            }
            TermKind::Call(id, arguments) if !self.is_known(term) => {
                self.of_call(*id, arguments, truth)
            }
            _ => NOTHING,
        })
    }

    fn by_cases(&mut self, test: &Term, arms: [&Term; 2], truth: bool) -> Fact {
        if !self.is_known(test) {
            let [then, otherwise] = [(arms[0], true), (arms[1], false)].map(|(arm, taken)| {
                match self.fact(arm, truth) {
                    Fact::Never => Fact::Never,
                    later => {
                        let first = self.fact(test, taken);
                        self.both(first, later)
                    }
                }
            });
            return self.either(then, otherwise);
        }
        let before = self.open.last_mut().map(|it| std::mem::replace(&mut it.1, true));
        let [then, otherwise] = arms.map(|arm| self.fact(arm, truth));
        self.open.last_mut().zip(before).into_iter().for_each(|(it, before)| it.1 = before);
        match (&then, &otherwise, self.listed(&then).zip(self.listed(&otherwise))) {
            (Fact::Never, ends @ (Fact::Never | Fact::Ends { .. }), _)
            | (ends @ Fact::Ends { .. }, Fact::Never, _) => ends.clone(),
            (.., Some((then, otherwise))) => {
                Fact::Among(Term::branch(test.clone(), then, otherwise))
            }
            _ => self.either(then, otherwise),
        }
    }

    fn only(value: Term) -> Fact {
        Fact::Among(Term::cons(value, Term::quote(false)))
    }

    fn of_primitive(&mut self, primitive: Primitive, arguments: &[Term], truth: bool) -> Fact {
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        match (primitive, truth) {
            (Integerp, true) if *first == the_variable() => {
                Fact::Ends { is_integer: true, from: None, limit: None }
            }
            (Consp | Car | Cdr | Integerp, true) => self.fact(first, true),
            (Equal, _) => {
                let Some((known, other)) =
                    [(first, last), (last, first)].into_iter().find(|it| self.is_known(it.0))
                else {
                    return NOTHING;
                };
                match known.as_constant() {
                    _ if truth && *other == the_variable() => Self::only(known.clone()),
                    Some(value) if truth || value.is_nil() => {
                        self.fact(other, truth != value.is_nil())
                    }
                    _ => NOTHING,
                }
            }
            (Less, _) => {
                for (own, other, is_first) in [(first, last, true), (last, first, false)] {
                    if let Some(addend) = self.addend(own).filter(|_| self.is_known(other)) {
                        let end = Term::primitive(Add, [other.clone(), addend.to(Negate)]);
                        return self.end(end, is_first == truth, truth);
                    }
                }
                NOTHING
            }
            _ => NOTHING,
        }
    }

    /// What `term` adds to the variable, if that is all that it does.
    fn addend(&mut self, term: &Term) -> Option<Term> {
        match term.kind() {
            _ if *term == the_variable() => Some(Term::quote(Object::Int(0))),
            TermKind::Primitive(Add, sides) => {
                let own = sides.iter().position(|it| *it == the_variable())?;
                Some(sides[1 - own].clone()).filter(|it| self.is_known(it))
            }
            _ => None,
        }
    }

    fn end(&mut self, end: Term, is_upper: bool, is_strict: bool) -> Fact {
        let outer = plus(if is_upper { end } else { end.to(Negate) }, i64::from(!is_strict));
        let above = self.loader.call_built_in(sym!("%ABOVE"), [outer]);
        let (from, limit) = match is_upper {
            true => (None, Some(above)),
            false => (Some(plus(above.to(Negate), 1)), None),
        };
        Fact::Ends { is_integer: false, from, limit }
    }

    fn of_call(&mut self, id: FunctionId, arguments: &[Term], truth: bool) -> Fact {
        let world = self.loader.world.clone();
        let function = world.function(id);
        let Some(body) = function.body().filter(|_| !function.is_open()) else { return NOTHING };
        // A function that is still being translated has no callees yet, so its recursion is not asked for.
        if !world.reachable_from(id).contains(&id) {
            let mut scope = function.formals.iter().copied().zip(arguments.to_vec()).collect();
            let body = self.expanded(body, &mut scope);
            return self.fact(&body, truth);
        }
        let pattern = arguments.iter().map(|it| self.dependence(it)).collect_vec();
        let known = arguments.iter().zip(&pattern).filter(|it| *it.1 == Dependence::Known);
        let known = known.map(|it| it.0.clone()).collect_vec();
        let may_loop = |collector| self.open.last().is_some_and(|it| *it == (collector, false));
        let collector = match self.collectors.get(&(id, pattern.clone(), truth)) {
            Some(known) => known.filter(|it| !may_loop(*it)),
            None if pattern.contains(&Dependence::TheVariable) => {
                self.collector(id, pattern, truth)
            }
            None => None,
        };
        collector.map_or(NOTHING, |it| Fact::Among(Term::call(it, known)))
    }

    /// A function of the known arguments that lists the values. By induction, it may call itself.
    fn collector(
        &mut self,
        id: FunctionId,
        pattern: Vec<Dependence>,
        truth: bool,
    ) -> Option<FunctionId> {
        let world = self.loader.world.clone();
        let function = world.function(id);
        let formals = || function.formals.iter().copied().zip(&pattern);
        let known = formals().filter(|it| *it.1 == Dependence::Known).map(|it| it.0).collect_vec();
        let marker = |(name, dependence): (_, &_)| match dependence {
            Dependence::Known => None,
            Dependence::TheVariable => Some((name, the_variable())),
            Dependence::Unknown => Some((name, unknown())),
        };
        let body = self.expanded(function.body()?, &mut formals().filter_map(marker).collect());
        let collector = world.declare("CANDIDATES", &known);
        let (at, _) = self.collectors.insert_full((id, pattern, truth), Some(collector));
        self.open.push((collector, false));
        let fact = self.fact(&body, truth);
        self.open.pop();
        match self.listed(&fact) {
            Some(values) => world.define(collector, values),
            None => {
                self.collectors.truncate(at + 1);
                self.collectors[at] = None;
            }
        }
        self.collectors[at]
    }

    fn listed(&mut self, fact: &Fact) -> Option<Term> {
        match fact {
            Fact::Never => Some(Term::quote(false)),
            Fact::Among(values) => Some(values.clone()),
            Fact::Ends { is_integer: true, from: Some(from), limit: Some(limit) } => {
                let ends = [from.clone(), limit.clone()];
                Some(self.loader.call_built_in(sym!("%INTEGERS-BELOW"), ends))
            }
            Fact::Ends { .. } => None,
        }
    }

    fn both(&mut self, first: Fact, second: Fact) -> Fact {
        match (first, second) {
            (Fact::Never, _) | (_, Fact::Never) => Fact::Never,
            (among @ Fact::Among(_), _) | (_, among @ Fact::Among(_)) => among,
            (
                Fact::Ends { is_integer, from, limit },
                Fact::Ends { is_integer: other, from: other_from, limit: other_limit },
            ) => {
                let mut tighter = |name, a: Option<Term>, b: Option<Term>| {
                    a.into_iter().chain(b).reduce(|a, b| self.loader.call_built_in(name, [a, b]))
                };
                Fact::Ends {
                    is_integer: is_integer || other,
                    from: tighter(sym!("MAX"), from, other_from),
                    limit: tighter(sym!("MIN"), limit, other_limit),
                }
            }
        }
    }

    fn either(&mut self, first: Fact, second: Fact) -> Fact {
        match (first, second) {
            (Fact::Never, other) | (other, Fact::Never) => other,
            (
                Fact::Ends { is_integer, from, limit },
                Fact::Ends { is_integer: other, from: other_from, limit: other_limit },
            ) => {
                let mut wider = |name, a: Option<Term>, b: Option<Term>| {
                    a.zip(b).map(|(a, b)| self.loader.call_built_in(name, [a, b]))
                };
                Fact::Ends {
                    is_integer: is_integer && other,
                    from: wider(sym!("MIN"), from, other_from),
                    limit: wider(sym!("MAX"), limit, other_limit),
                }
            }
            (first, second) => match self.listed(&first).zip(self.listed(&second)) {
                Some((a, b)) => {
                    Fact::Among(self.loader.call_built_in(sym!("BINARY-APPEND"), [a, b]))
                }
                None => NOTHING,
            },
        }
    }
}
