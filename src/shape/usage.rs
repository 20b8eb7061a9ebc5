//! Guesses the types of variables that no hypothesis describes, from what the code does with them.
//!
//! The conjecture is run on abstract parts of its inputs. Each part notes how it is taken apart, what it
//! is compared with, and whether it is counted with. When a recursion passes on a piece of its own
//! argument, the two become one, which is how lists and trees arise. Whatever reads or writes one key
//! of an alist is found by trying it on one, so that records are known by what they do.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::budget::{Meter, deep};
use crate::eval::Machine;
use crate::lisp::{Object, Symbol, sym};
use crate::logic::Primitive::{self, Car, Cdr, Consp};
use crate::logic::{Bindings, Conjecture, FunctionId, Term, TermKind, World};

const MAX_PARTS: usize = 400;
const MAX_CONSTANTS: usize = 48;
const PROBE_FUEL: u64 = 300;

/// The keys of a map whose keys the code does not name.
const SOME_KEYS: [i64; 3] = [0, 1, 2];

#[derive(Clone, PartialEq, Eq, Hash)]
enum Abstract {
    Part(usize),
    Constant(Object),
    Other,
}

#[derive(Clone, Default)]
struct PartUse {
    /// The part that it has become one with.
    same: Option<usize>,
    parent: Option<usize>,
    sides: [Option<usize>; 2],
    fields: IndexMap<Object, usize>,
    /// Its value under keys that are computed.
    entry: Option<usize>,
    constants: Vec<Object>,
    tests: Vec<Primitive>,
    may_be_nil: bool,
}

#[derive(Clone, Copy)]
enum RecordAccess {
    /// `(f key record)`.
    Read,
    /// `(f key value record)`.
    Write,
}

struct UseTracer<'a> {
    world: &'a World,
    meter: &'a Meter,
    machine: Machine,
    parts: Vec<PartUse>,
    accesses: FxHashMap<FunctionId, Option<RecordAccess>>,
    results: FxHashMap<(FunctionId, Vec<Abstract>), Abstract>,
    running: Vec<(FunctionId, Vec<Abstract>)>,
    recognisers: FxHashMap<usize, FunctionId>,
}

/// Hypotheses on those of `variables` whose use says something. When the meter stops, no more is looked at.
pub fn types_by_use(conjecture: &Conjecture, variables: &[Symbol], meter: &Meter) -> Vec<Term> {
    let (accesses, results, running, recognisers) = Default::default();
    let (world, machine) =
        (&*conjecture.world, Machine::new(conjecture.world.clone(), meter.clone()));
    let parts = vec![PartUse::default(); variables.len()];
    let mut tracer =
        UseTracer { world, meter, machine, parts, accesses, results, running, recognisers };
    let mut scope =
        variables.iter().enumerate().map(|(at, name)| (*name, Abstract::Part(at))).collect();
    tracer.value(&conjecture.formula, &mut scope);
    let says_something = |it: &PartUse| {
        !(it.fields.is_empty() && it.constants.is_empty() && it.tests.is_empty())
            || it.entry.or(it.sides[0]).or(it.sides[1]).is_some()
    };
    let used = (0..variables.len())
        .filter(|at| says_something(&tracer.parts[tracer.root(*at)]))
        .collect_vec();
    used.into_iter().map(|at| tracer.test(at, Term::var(variables[at]))).collect()
}

impl UseTracer<'_> {
    fn root(&self, part: usize) -> usize {
        self.parts[part].same.map_or(part, |it| self.root(it))
    }

    fn of(&mut self, value: &Abstract) -> Option<&mut PartUse> {
        let Abstract::Part(part) = value else { return None };
        let root = self.root(*part);
        Some(&mut self.parts[root])
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a).min(self.root(b)), self.root(a).max(self.root(b)));
        if a == b {
            return;
        }
        let gone =
            std::mem::replace(&mut self.parts[b], PartUse { same: Some(a), ..PartUse::default() });
        let kept = &mut self.parts[a];
        kept.constants.extend(gone.constants);
        kept.tests.extend(gone.tests);
        kept.may_be_nil |= gone.may_be_nil;
        let [car, cdr] = &mut kept.sides;
        let slots = [(car, gone.sides[0]), (cdr, gone.sides[1]), (&mut kept.entry, gone.entry)];
        let pairs =
            slots.into_iter().filter_map(|(own, other)| Some((*own.get_or_insert(other?), other?)));
        let mut pairs = pairs.collect_vec();
        pairs.extend(
            gone.fields.into_iter().map(|(key, it)| (*kept.fields.entry(key).or_insert(it), it)),
        );
        pairs.into_iter().for_each(|(a, b)| deep(|| self.unite(a, b)));
    }

    /// The piece of `whole` that `slot` finds a place for, given the number of a new one.
    fn piece(&mut self, whole: usize, slot: impl FnOnce(&mut PartUse, usize) -> usize) -> Abstract {
        let (whole, new) = (self.root(whole), self.parts.len());
        if new >= MAX_PARTS {
            return Abstract::Other;
        }
        let piece = slot(&mut self.parts[whole], new);
        self.parts
            .extend((piece == new).then(|| PartUse { parent: Some(whole), ..PartUse::default() }));
        Abstract::Part(self.root(piece))
    }

    fn field(&mut self, key: &Abstract, record: usize) -> Abstract {
        match key {
            Abstract::Constant(key) if key.as_symbol().is_some() => {
                self.piece(record, |it, new| *it.fields.entry(key.clone()).or_insert(new))
            }
            _ => {
                self.of(key)
                    .into_iter()
                    .for_each(|it| it.constants.extend(SOME_KEYS.map(Object::Int)));
                self.piece(record, |it, new| *it.entry.get_or_insert(new))
            }
        }
    }

    fn compare(&mut self, a: &Abstract, b: &Abstract) {
        for (own, other) in [(a, b), (b, a)] {
            if let (Some(part), Abstract::Constant(value)) = (self.of(own), other)
                && !part.constants.contains(value)
            {
                part.constants.push(value.clone());
            }
        }
    }

    fn value(&mut self, term: &Term, scope: &mut Bindings<Abstract>) -> Abstract {
        if self.meter.spend(1).is_err() {
            return Abstract::Other;
        }
        let either = |a, b| {
            if matches!(b, Abstract::Part(_)) {
                b
            } else if matches!(a, Abstract::Part(_)) {
                a
            } else {
                Abstract::Other
            }
        };
        deep(|| match term.kind() {
            TermKind::Var(name) => scope.get(*name).cloned().unwrap_or(Abstract::Other),
            TermKind::Quote(value) => Abstract::Constant(value.clone()),
            TermKind::If([test, then, otherwise]) => match self.value(test, scope) {
                Abstract::Constant(it) => {
                    self.value(if it.is_nil() { otherwise } else { then }, scope)
                }
                tested => {
                    self.of(&tested).into_iter().for_each(|it| it.may_be_nil = true);
                    either(self.value(then, scope), self.value(otherwise, scope))
                }
            },
            TermKind::Or([first, second]) => {
                let first = self.value(first, scope);
                self.of(&first).into_iter().for_each(|it| it.may_be_nil = true);
                either(self.value(second, scope), first)
            }
            TermKind::Let(bindings, body) => {
                let bound =
                    bindings.iter().map(|(name, it)| (*name, self.value(it, scope))).collect_vec();
                let outer = scope.enter(bound);
                let value = self.value(body, scope);
                scope.leave(outer);
                value
            }
            TermKind::Primitive(primitive, arguments) => {
                let arguments = arguments.iter().map(|it| self.value(it, scope)).collect_vec();
                self.primitive(*primitive, &arguments)
            }
            TermKind::Call(id, arguments) => {
                let arguments = arguments.iter().map(|it| self.value(it, scope)).collect_vec();
                self.call(*id, arguments)
            }
        })
    }

    fn primitive(&mut self, primitive: Primitive, arguments: &[Abstract]) -> Abstract {
        use Abstract::{Constant, Part};
        match (primitive, arguments) {
            (Car, [Constant(it)]) => return Constant(it.car().clone()),
            (Cdr, [Constant(it)]) => return Constant(it.cdr().clone()),
            (Consp, [Constant(it)]) => return Constant(it.is_cons().into()),
            (Primitive::Integerp, [Constant(it)]) => return Constant(it.is_integer().into()),
            (Primitive::Equal, [Constant(a), Constant(b)]) => return Constant((a == b).into()),
            // An index is followed down, so that `nth` reaches its field.
            (Primitive::Less, [Constant(Object::Int(a)), Constant(Object::Int(b))]) => {
                return Constant((a < b).into());
            }
            (
                Primitive::Add,
                [Constant(Object::Int(a @ -1..=64)), Constant(Object::Int(b @ -1..=64))],
            ) if *a.min(b) < 0 => {
                return Constant(Object::Int(a + b));
            }
            (Car | Cdr, [Part(whole)]) => {
                return self.piece(*whole, |it, new| {
                    *it.sides[usize::from(primitive == Cdr)].get_or_insert(new)
                });
            }
            (Primitive::Equal, [a, b]) => self.compare(a, b),
            (Primitive::Cons, _) => {}
            (Primitive::Add | Primitive::Multiply | Primitive::Less | Primitive::Negate, _) => {
                self.count(arguments)
            }
            (_, [only]) if primitive.is_recogniser() => {
                self.of(only).into_iter().for_each(|it| it.tests.push(primitive))
            }
            _ => {}
        }
        Abstract::Other
    }

    fn count(&mut self, arguments: &[Abstract]) {
        for argument in arguments {
            self.of(argument).into_iter().for_each(|it| it.tests.push(Primitive::Integerp));
        }
    }

    fn call(&mut self, id: FunctionId, mut arguments: Vec<Abstract>) -> Abstract {
        let function = self.world.function(id);
        for argument in &mut arguments {
            if let Abstract::Part(part) = argument {
                *part = self.root(*part);
            }
        }
        let has_parts = arguments.iter().any(|it| matches!(it, Abstract::Part(_)));
        if function.native.is_some() || !has_parts && !arguments.is_empty() {
            self.count(&arguments);
            return Abstract::Other;
        }
        match (self.access(id), &arguments[..]) {
            (Some(RecordAccess::Read), [key, Abstract::Part(record)]) => {
                return self.field(key, *record);
            }
            (Some(RecordAccess::Write), [key, value, whole @ Abstract::Part(record)]) => {
                let field = self.field(key, *record);
                self.compare(&field, value);
                return whole.clone();
            }
            (Some(_), _) => return Abstract::Other,
            _ => {}
        }
        let key = (id, arguments);
        if let Some(known) = self.results.get(&key) {
            return known.clone();
        }
        if let Some((_, before)) = self.running.iter().rfind(|it| it.0 == id).cloned() {
            let is_unrolled = before.iter().zip(&key.1).any(
                |pair| matches!(pair, (Abstract::Constant(a), Abstract::Constant(b)) if a != b),
            );
            if !is_unrolled || self.running.len() > MAX_PARTS {
                before.iter().zip(&key.1).for_each(|(old, new)| self.recur(old, new));
                return Abstract::Other;
            }
        }
        let mut scope = function.formals.iter().copied().zip(key.1.iter().cloned()).collect();
        self.running.push(key.clone());
        let value = function.body().map_or(Abstract::Other, |it| self.value(it, &mut scope));
        self.running.pop();
        self.results.insert(key, value.clone());
        value
    }

    fn recur(&mut self, old: &Abstract, new: &Abstract) {
        if let (&Abstract::Part(old), &Abstract::Part(new)) = (old, new) {
            let ancestors = std::iter::successors(Some(self.root(new)), |it| {
                Some(self.root(self.parts[*it].parent?))
            });
            if ancestors.take(MAX_PARTS).contains(&self.root(old)) {
                self.unite(old, new);
                let root = self.root(old);
                self.parts[root].may_be_nil |= old != new;
            }
        }
    }

    fn access(&mut self, id: FunctionId) -> Option<RecordAccess> {
        let function = self.world.function(id);
        *self.accesses.entry(id).or_insert_with(|| {
            let (key, value) = (Object::from(Symbol::keyword("K")), Object::Int(7));
            let record = Object::list([Object::cons(key.clone(), value.clone())]);
            let (access, arguments, expected) = match function.formals.len() {
                2 => (RecordAccess::Read, vec![key, record], value),
                3 => (RecordAccess::Write, vec![key, value, Object::NIL], record),
                _ => return None,
            };
            let call = Term::call(id, arguments.into_iter().map(Term::quote).collect_vec());
            (self.machine.evaluate(&call, &[], &[], PROBE_FUEL) == Ok(expected)).then_some(access)
        })
    }

    /// That `term` has the type of `part`.
    fn test(&mut self, part: usize, term: Term) -> Term {
        let part = self.root(part);
        if !self.recognisers.contains_key(&part) {
            let id = self.world.declare("USED-AS", &[sym!("X")]);
            self.recognisers.insert(part, id);
            let body = deep(|| self.body(&self.parts[part].clone(), Term::var(sym!("X"))));
            self.world.define(id, body);
        }
        Term::call(self.recognisers[&part], [term])
    }

    fn body(&mut self, part: &PartUse, x: Term) -> Term {
        if !part.fields.is_empty() || part.entry.is_some() {
            return self.record(part, x);
        }
        let zero = Term::quote(Object::Int(0));
        let natural = Term::and([
            x.to(Primitive::Integerp),
            Term::negation(Term::primitive(Primitive::Less, [x.clone(), zero])),
        ]);
        let constants = part.constants.iter().unique().take(MAX_CONSTANTS);
        let mut ways = constants.map(|it| x.clone().equal(Term::quote(it.clone()))).collect_vec();
        ways.extend(part.tests.iter().unique().filter(|it| **it != Consp).map(|it| match it {
            Primitive::Integerp | Primitive::Rationalp | Primitive::Numberp => natural.clone(),
            _ => x.to(*it),
        }));
        let is_opened = part.sides.iter().any(Option::is_some);
        if is_opened {
            let car = part.sides[0]
                .map_or_else(|| x.to(Car).to(Primitive::Integerp), |it| self.test(it, x.to(Car)));
            let cdr = part.sides[1]
                .map_or_else(|| Term::negation(x.to(Cdr)), |it| self.test(it, x.to(Cdr)));
            ways.push(Term::and([x.to(Consp), car, cdr]));
        } else if ways.is_empty()
            || part.constants.iter().all(Object::is_nil) && part.tests.is_empty()
        {
            ways.push(natural);
        }
        ways.extend((part.may_be_nil || part.tests.contains(&Consp)).then(|| Term::negation(x)));
        Term::or(ways)
    }

    /// An alist with rising keys. One that is bound to `nil` is left out.
    fn record(&mut self, part: &PartUse, x: Term) -> Term {
        let entries = part.entry.iter().flat_map(|it| SOME_KEYS.map(|key| (Object::Int(key), *it)));
        let named =
            part.fields.clone().into_iter().sorted_by_key(|it| it.0.as_symbol().map(Symbol::name));
        let fields = entries.chain(named).collect_vec();
        fields.into_iter().rfold(Term::negation(x.clone()), |later, (key, field)| {
            let rest = self.world.declare("OTHER-FIELDS", &[sym!("X")]);
            self.world.define(rest, later);
            let (pair, used) = (x.to(Car), &self.parts[self.root(field)]);
            let is_optional = key.is_integer()
                || used.may_be_nil
                || used.entry.is_some()
                || !used.fields.is_empty()
                || used.constants.contains(&Object::NIL);
            let is_here =
                Term::and([x.to(Consp), pair.to(Consp), pair.to(Car).equal(Term::quote(key))]);
            let present =
                [pair.to(Cdr), self.test(field, pair.to(Cdr)), Term::call(rest, [x.to(Cdr)])];
            let absent =
                if is_optional { Term::call(rest, [x.clone()]) } else { Term::quote(false) };
            Term::branch(is_here, Term::and(present), absent)
        })
    }
}
