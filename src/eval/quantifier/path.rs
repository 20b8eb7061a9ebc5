//! One run of a condition on unknowns. The paths are gone through by running it again, with the
//! last choice changed.

use std::rc::Rc;

use itertools::Itertools;

use super::domain::{self, CONS, Domain, Kinds, kind_of, recognised_by};
use super::partial::{Application, Callee, Partial};
use super::{Decider, Gaps};
use crate::budget::{Stop, deep};
use crate::eval::apply_primitive;
use crate::lisp::Object;
use crate::logic::{Bindings, FunctionId, Primitive, Term, TermKind};

/// An unknown with no more values than this takes each, rather than hold up arithmetic.
const FEW: u64 = 64;

pub enum PathEnd {
    /// No assignment that is sought takes this path.
    Dead,
    /// A call on it has no value.
    NoValue,
    OutOfSteps,
    Stopped(Stop),
}

pub type Result<T> = std::result::Result<T, PathEnd>;

pub struct Path<'a> {
    pub decider: &'a mut Decider,
    pub gaps: &'a mut Gaps,
    /// Each choice that was made, and how many there were.
    choices: &'a mut Vec<(u64, u64)>,
    made: usize,
    pub domains: Vec<Domain>,
    values: Vec<Option<Partial>>,
    /// How many of its choices could be repeated without end.
    pub cost: u32,
    pub limit: u32,
    /// Calls that could not be followed, with what they were taken to give.
    pub guesses: Vec<(Rc<Application>, Partial)>,
    /// Pairs that were taken to differ.
    pub apart: Vec<[Partial; 2]>,
}

impl Path<'_> {
    /// What `run` gives on the first path on which it gets to the end.
    pub fn explore<T>(
        decider: &mut Decider,
        limit: u32,
        gaps: &mut Gaps,
        mut run: impl FnMut(&mut Path) -> Result<T>,
    ) -> Result<Option<T>> {
        let choices = &mut Vec::new();
        loop {
            let (domains, values, guesses, apart) = Default::default();
            let (made, cost) = (0, 0);
            match run(&mut Path {
                decider,
                gaps,
                choices,
                made,
                domains,
                values,
                cost,
                limit,
                guesses,
                apart,
            }) {
                Ok(result) => return Ok(Some(result)),
                Err(PathEnd::Dead) => {}
                Err(PathEnd::NoValue) => gaps.has_any = true,
                Err(end) => return Err(end),
            }
            while choices.pop_if(|(taken, count)| *taken + 1 >= *count).is_some() {}
            let Some((taken, _)) = choices.last_mut() else { return Ok(None) };
            *taken += 1;
        }
    }

    /// A number below `count`; other paths take the others.
    pub fn choose(&mut self, count: u64) -> u64 {
        if self.made == self.choices.len() {
            self.choices.push((0, count));
        }
        self.made += 1;
        self.choices[self.made - 1].0
    }

    pub fn either(&mut self) -> bool {
        self.choose(2) == 0
    }

    pub fn require(&mut self, test: impl FnOnce(&mut Self) -> Result<bool>) -> Result<()> {
        if test(self)? { Ok(()) } else { Err(PathEnd::Dead) }
    }

    pub fn unknown(&mut self, kinds: Kinds) -> Partial {
        self.domains.push(Domain::of(kinds));
        self.values.push(None);
        Partial::Unknown(self.values.len() - 1)
    }

    pub fn bind(&mut self, unknown: usize, value: Partial) {
        self.values[unknown] = Some(value);
    }

    /// Gives the unknown this smaller domain, and its value if only one is left.
    pub fn narrow(&mut self, unknown: usize, domain: Domain) -> Result<()> {
        self.require(|_| Ok(!domain.is_empty()))?;
        if domain.kinds == CONS {
            let pair = Partial::cons(self.unknown(domain::ANY), self.unknown(domain::ANY));
            let others = domain.excluded.iter().filter(|it| it.is_cons()).cloned();
            self.apart.extend(others.map(|it| [pair.clone(), Partial::Known(it)]));
            self.bind(unknown, pair);
            self.cost += 1;
        } else if domain.size() == Some(1) {
            self.bind(unknown, Partial::Known(domain.member(0)));
        }
        self.domains[unknown] = domain;
        Ok(())
    }

    /// Gives the unknown each of its values in turn. Requires that it has a size.
    pub fn enumerate(&mut self, unknown: usize, size: u64) -> Result<()> {
        let index = self.choose(size);
        let value = self.domains[unknown].member(index);
        self.require(|it| Ok(it.domains[unknown].admits(&value)))?;
        self.bind(unknown, Partial::Known(value));
        Ok(())
    }

    /// Calls are left to wait.
    pub fn evaluate(&mut self, term: &Term, scope: &mut Bindings<Partial>) -> Result<Partial> {
        self.decider.step()?;
        let mut all = |this: &mut Self, terms: &[Term]| -> Result<Vec<Partial>> {
            terms.iter().map(|it| deep(|| this.evaluate(it, scope))).collect()
        };
        Ok(match term.kind() {
            TermKind::Var(name) => scope.get(*name).expect("a term has no stray variable").clone(),
            TermKind::Quote(value) => Partial::Known(value.clone()),
            TermKind::If([test, then, otherwise]) => deep(|| {
                let test = self.evaluate(test, scope)?;
                let taken = if self.truth(&test)? { then } else { otherwise };
                self.evaluate(taken, scope)
            })?,
            TermKind::Or([first, second]) => deep(|| {
                let first = self.evaluate(first, scope)?;
                if self.truth(&first)? { Ok(first) } else { self.evaluate(second, scope) }
            })?,
            TermKind::Let(pairs, body) => deep(|| {
                let values = pairs.iter().map(|(name, it)| Ok((*name, self.evaluate(it, scope)?)));
                let values: Vec<_> = values.collect::<Result<_>>()?;
                let outer = scope.enter(values);
                let value = self.evaluate(body, scope);
                scope.leave(outer);
                value
            })?,
            TermKind::Primitive(primitive, terms) => {
                let arguments = all(self, terms)?;
                let side = [Primitive::Car, Primitive::Cdr].iter().position(|it| it == primitive);
                match side.and_then(|at| Some(self.follow(&arguments[0]).parts()?[at].clone())) {
                    Some(part) => part,
                    None => {
                        Partial::Applied(Application::new(Callee::Primitive(*primitive), arguments))
                    }
                }
            }
            TermKind::Call(id, terms) => {
                Partial::Applied(Application::new(Callee::Function(*id), all(self, terms)?))
            }
        })
    }

    /// As much of `value` as has been worked out.
    pub fn follow(&self, value: &Partial) -> Partial {
        let mut value = value;
        loop {
            value = match value {
                Partial::Unknown(at) if let Some(next) = &self.values[*at] => next,
                Partial::Applied(it) if let Some(next) = it.value.get() => next,
                Partial::Linear(it) if let Some(next) = &self.values[it.unknown] => {
                    return it.at(&self.follow(next));
                }
                _ => return value.clone(),
            }
        }
    }

    /// The same object, but no call.
    pub fn force(&mut self, value: &Partial) -> Result<Partial> {
        let mut value = self.follow(value);
        while let Partial::Applied(call) = &value
            && !call.is_cons()
        {
            self.decider.step()?;
            let next = match deep(|| self.attempt(call))? {
                Some(next) => next,
                None if self.enumerate_within(&call.arguments, FEW)? => continue,
                None => self.guess(call.clone())?,
            };
            value = self.follow(call.value.get_or_init(|| next));
        }
        Ok(value)
    }

    /// One step towards the call's value. `None` if it cannot be followed as things stand.
    pub fn attempt(&mut self, call: &Application) -> Result<Option<Partial>> {
        let (primitive, arguments) = match call.callee {
            Callee::Function(id) => return self.unfold(id, &call.arguments),
            Callee::Primitive(primitive) => (primitive, &call.arguments),
        };
        let truth = match (primitive, recognised_by(primitive)) {
            (_, Some(kinds)) => self.is_among(&arguments[0], kinds)?,
            (Primitive::Equal, _) => self.equal(&arguments[0], &arguments[1])?,
            (Primitive::Less, _) => self.less(&arguments[0], &arguments[1])?,
            (Primitive::Car | Primitive::Cdr, _) => {
                let side = usize::from(primitive == Primitive::Cdr);
                let parts = self.parts(&arguments[0])?;
                return Ok(Some(parts.map_or(Partial::NIL, |it| it[side].clone())));
            }
            _ => {
                arguments.iter().try_for_each(|it| self.force(it).map(drop))?;
                let Some(objects) = self.all_ground(arguments)? else {
                    return self.linear_result(primitive, arguments);
                };
                let value = apply_primitive(primitive, &objects, &self.decider.world.packages);
                return value.map(|it| Some(Partial::Known(it))).map_err(|_| PathEnd::NoValue);
            }
        };
        Ok(Some(Partial::Known(truth.into())))
    }

    fn unfold(&mut self, id: FunctionId, arguments: &[Partial]) -> Result<Option<Partial>> {
        let world = self.decider.world.clone();
        let function = world.function(id);
        let is_opaque = function.body().is_none() || function.native.is_some();
        if is_opaque {
            arguments.iter().try_for_each(|it| self.force(it).map(drop))?;
        }
        if let Some(objects) = self.all_ground(arguments)? {
            return self.decider.call(id, objects).map(|it| Some(Partial::Known(it)));
        }
        if !is_opaque && world.recursion_of(id).is_some() {
            if self.is_always_nil(id, arguments)? {
                return Ok(Some(Partial::NIL));
            }
            if self.cost > self.limit {
                self.gaps.felt_limit = true;
                return Ok(None);
            }
        }
        let mut scope = function.formals.iter().copied().zip(arguments.iter().cloned()).collect();
        function.body().filter(|_| !is_opaque).map(|it| self.evaluate(it, &mut scope)).transpose()
    }

    /// The object, if no part of it is unknown.
    pub fn ground(&mut self, value: &Partial) -> Result<Option<Object>> {
        self.decider.step()?;
        match self.follow(value) {
            Partial::Known(object) => Ok(Some(object)),
            Partial::Applied(call) => deep(|| match self.all_ground(&call.arguments)? {
                Some(parts) if call.is_cons() => {
                    Ok(Some(Object::cons(parts[0].clone(), parts[1].clone())))
                }
                Some(_) => {
                    let forced = self.force(&Partial::Applied(call))?;
                    self.ground(&forced)
                }
                None => Ok(None),
            }),
            _ => Ok(None),
        }
    }

    pub fn all_ground(&mut self, values: &[Partial]) -> Result<Option<Vec<Object>>> {
        values.iter().map(|it| self.ground(it)).process_results(|each| each.collect())
    }

    /// Adds the unknowns that `value` waits on.
    pub fn unknowns_in(&mut self, value: &Partial, found: &mut Vec<usize>) -> Result<()> {
        self.decider.step()?;
        match self.follow(value) {
            Partial::Known(_) => {}
            Partial::Unknown(at) => found.push(at),
            Partial::Linear(it) => found.push(it.unknown),
            Partial::Applied(call) => {
                call.arguments.iter().try_for_each(|it| deep(|| self.unknowns_in(it, found)))?
            }
        }
        Ok(())
    }

    /// Enumerates the smallest unknown in `values`, if there is one of at most this size.
    pub fn enumerate_within(&mut self, values: &[Partial], most: u64) -> Result<bool> {
        let mut found = Vec::new();
        values.iter().try_for_each(|it| self.unknowns_in(it, &mut found))?;
        let sizes = found.into_iter().filter_map(|at| Some((self.domains[at].size()?, at)));
        match sizes.min().filter(|(size, _)| *size <= most) {
            Some((size, at)) => self.enumerate(at, size).map(|()| true),
            None => Ok(false),
        }
    }

    /// Something that stands for the call's value: the same for the same call.
    pub fn guess(&mut self, call: Rc<Application>) -> Result<Partial> {
        for at in 0..self.guesses.len() {
            let (other, value) = self.guesses[at].clone();
            if self.are_same_calls(&call, &other)? {
                return Ok(value);
            }
        }
        let value = match call.callee {
            Callee::Primitive(Primitive::Equal | Primitive::Less | Primitive::Integerp) => {
                Partial::Known(self.either().into())
            }
            _ => self.unknown_result(&call)?,
        };
        self.cost += 1;
        self.guesses.push((call, value.clone()));
        Ok(value)
    }

    fn are_same_calls(&mut self, a: &Application, b: &Application) -> Result<bool> {
        let pairs = a.arguments.iter().zip(&b.arguments);
        Ok(a.callee == b.callee
            && pairs
                .map(|(a, b)| deep(|| self.are_same(a, b)))
                .process_results(|mut each| each.all(|it| it))?)
    }

    /// Whether they are equal by their form alone.
    pub fn are_same(&mut self, a: &Partial, b: &Partial) -> Result<bool> {
        self.decider.step()?;
        Ok(match (self.follow(a), self.follow(b)) {
            (Partial::Known(a), Partial::Known(b)) => a == b,
            (Partial::Unknown(a), Partial::Unknown(b)) => a == b,
            (Partial::Linear(a), Partial::Linear(b)) => a == b,
            (Partial::Applied(a), Partial::Applied(b)) => {
                Rc::ptr_eq(&a, &b) || self.are_same_calls(&a, &b)?
            }
            (a, b) => match a.parts().zip(b.parts()) {
                Some((a, b)) => {
                    deep(|| Ok(self.are_same(&a[0], &b[0])? && self.are_same(&a[1], &b[1])?))?
                }
                None => false,
            },
        })
    }

    pub fn truth(&mut self, value: &Partial) -> Result<bool> {
        Ok(!self.equal(value, &Partial::NIL)?)
    }

    pub fn is_among(&mut self, value: &Partial, kinds: Kinds) -> Result<bool> {
        Ok(match self.force(value)? {
            Partial::Known(object) => kind_of(&object) & kinds != 0,
            Partial::Applied(_) => CONS & kinds != 0,
            Partial::Linear(linear) => self.is_linear_among(linear, kinds)?,
            Partial::Unknown(at) => {
                let own = self.domains[at].kinds;
                if own & kinds == 0 || own & !kinds == 0 {
                    return Ok(own & kinds != 0);
                }
                let is_among = !self.either();
                let kinds = own & if is_among { kinds } else { !kinds };
                let mut domain = self.domains[at].clone();
                domain.kinds = kinds;
                self.narrow(at, domain)?;
                is_among
            }
        })
    }

    fn parts(&mut self, value: &Partial) -> Result<Option<[Partial; 2]>> {
        Ok(if self.is_among(value, CONS)? { self.follow(value).parts() } else { None })
    }

    pub fn equal(&mut self, a: &Partial, b: &Partial) -> Result<bool> {
        if self.are_same(a, b)? {
            return Ok(true);
        }
        // Forcing one may settle a part of the other.
        let (a, b) = (self.force(a)?, self.force(b)?);
        match (self.follow(&a), b) {
            (Partial::Known(a), Partial::Known(b)) => Ok(a == b),
            (Partial::Unknown(at), Partial::Known(object))
            | (Partial::Known(object), Partial::Unknown(at)) => self.is_object(at, object),
            (Partial::Unknown(a), Partial::Unknown(b)) => self.are_one(a, b),
            (pair @ Partial::Applied(_), other) | (other, pair @ Partial::Applied(_)) => match pair
                .parts()
                .zip(self.parts(&other)?)
            {
                Some((a, b)) => deep(|| Ok(self.equal(&a[0], &b[0])? && self.equal(&a[1], &b[1])?)),
                None => Ok(false),
            },
            (a, b) => self.are_equal_numbers(&a, &b),
        }
    }

    fn is_object(&mut self, unknown: usize, object: Object) -> Result<bool> {
        if !self.domains[unknown].admits(&object) {
            return Ok(false);
        }
        if self.either() {
            self.bind(unknown, Partial::Known(object));
            return Ok(true);
        }
        let mut domain = self.domains[unknown].clone();
        domain.exclude(&object);
        self.narrow(unknown, domain).map(|()| false)
    }

    fn are_one(&mut self, a: usize, b: usize) -> Result<bool> {
        let mut both = self.domains[a].clone();
        both.kinds &= self.domains[b].kinds;
        both.meet(&self.domains[b]);
        let is_pair = |pair: &[Partial; 2]| match pair.each_ref().map(|it| self.follow(it)) {
            [Partial::Unknown(x), Partial::Unknown(y)] => (x, y) == (a, b) || (y, x) == (a, b),
            _ => false,
        };
        if a == b || both.is_empty() || self.apart.iter().any(is_pair) {
            return Ok(a == b);
        }
        if self.either() {
            self.bind(b, Partial::Unknown(a));
            return self.narrow(a, both).map(|()| true);
        }
        self.apart.push([a, b].map(Partial::Unknown));
        Ok(false)
    }
}
