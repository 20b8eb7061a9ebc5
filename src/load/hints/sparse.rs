//! Restates a conjecture so that a large array costs only the cells that are touched.
//!
//! Each value has a layout, which says where in it arrays are held as `prelude/sparse.lisp` holds them.
//! A function is copied for the layouts of its arguments. Where something is done to an array that has
//! no sparse version, or two layouts meet, the array is first made a list again. So the meaning is
//! always kept, and only the cost depends on how a program is written.

use std::rc::Rc;
use std::sync::OnceLock;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::arrays::{
    Conjunct, InputPath, ListFact, built_in_name, conjuncts, small_index, tests_members,
};
use crate::budget::deep;
use crate::lisp::{Object, Symbol, sym};
use crate::load::{Claim, Loader};
use crate::logic::Primitive::{self, Car, Cdr, Consp};
use crate::logic::{
    Bindings, Conjecture, Function, FunctionId, Recast, RecastKind, Term, TermKind, World,
};

/// Shapes follow a length up to this, cell by cell.
const MAX_DENSE: i64 = 256;

/// True lists lose nothing by being sparse, so they are once a variable has this many cells in all.
const MAX_DENSE_IN_ALL: i64 = 128;

/// Beside a larger array, one of this many cells is held so too.
const LEAST_SPARSE: i64 = 16;

/// A recursion may build ever new layouts. Past this many copies the whole attempt is given up.
const MAX_COPIES: usize = 5_000;
const MAX_PASSES: usize = 30;
const MAX_LAYOUT_DEPTH: usize = 300;

const HELPERS: [&str; 6] = ["NTH", "UPDATE", "LEN", "MEMBERS", "EQUAL", "LIST"];

#[derive(Clone, PartialEq, Eq, Hash)]
enum ValueLayout {
    /// There is no value, as far as is known yet.
    Never,
    Plain,
    /// Of this length, before any write.
    Array(i64),
    /// A cons with an array somewhere in it.
    Pair(Rc<[ValueLayout; 2]>),
}

use ValueLayout::{Array, Never, Pair, Plain};

impl ValueLayout {
    fn pair(car: ValueLayout, cdr: ValueLayout) -> ValueLayout {
        match [car, cdr] {
            [Never, _] | [_, Never] => Never,
            [Plain, Plain] => Plain,
            parts => Pair(parts.into()),
        }
    }

    fn parts(&self) -> [ValueLayout; 2] {
        if let Pair(parts) = self { (**parts).clone() } else { [Plain, Plain] }
    }

    fn join(&self, other: &ValueLayout) -> ValueLayout {
        match (self, other) {
            (Never, it) | (it, Never) => it.clone(),
            (Pair(a), Pair(b)) => ValueLayout::pair(a[0].join(&b[0]), a[1].join(&b[1])),
            _ if self == other => self.clone(),
            _ => Plain,
        }
    }

    fn with_array(&self, steps: &[bool], size: i64) -> ValueLayout {
        let Some((is_cdr, rest)) = steps.split_first() else { return Array(size) };
        let mut parts = self.parts();
        parts[usize::from(*is_cdr)] = parts[usize::from(*is_cdr)].with_array(rest, size);
        Pair(parts.into())
    }

    fn depth(&self) -> usize {
        if let Pair(parts) = self { 1 + parts[0].depth().max(parts[1].depth()) } else { 0 }
    }
}

type Laid = (Term, ValueLayout);

struct FunctionCopy {
    id: FunctionId,
    returns: ValueLayout,
    /// `None` until it is reached in this pass.
    body: Option<Term>,
}

struct Rewriter<'a> {
    world: &'a World,
    helpers: FxHashMap<&'static str, FunctionId>,
    sizes: Vec<i64>,
    copies: IndexMap<(FunctionId, Vec<ValueLayout>), FunctionCopy>,
    /// Whether what some copy returns was found to be other than was supposed.
    is_stale: bool,
}

fn named(term: Term, body: impl FnOnce(Term) -> Term) -> Term {
    let name = Symbol::with_home("pythia", "WHOLE");
    Term::new(TermKind::Let(vec![(name, term)], body(Term::var(name))))
}

impl Rewriter<'_> {
    fn helper(&self, name: &str, size: i64, arguments: impl IntoIterator<Item = Term>) -> Term {
        let size = Term::quote(Object::Int(size));
        Term::call(self.helpers[name], [size].into_iter().chain(arguments).collect_vec())
    }

    /// Requires that `to` is a join of `from` with something.
    fn convert(&self, (term, from): Laid, to: &ValueLayout) -> Term {
        match from {
            _ if from == *to => term,
            Never | Plain => term,
            Array(size) => self.helper("LIST", size, [term]),
            Pair(parts) => named(term, |whole| {
                let [car, cdr] = [(Car, 0), (Cdr, 1)].map(|(side, at)| {
                    deep(|| self.convert((whole.to(side), parts[at].clone()), &to.parts()[at]))
                });
                Term::cons(car, cdr)
            }),
        }
    }

    fn plain(&self, laid: Laid) -> Term {
        self.convert(laid, &Plain)
    }

    fn equal(&self, a: Term, b: Term, layout: &ValueLayout) -> Term {
        match layout {
            Never | Plain => a.equal(b),
            Array(size) => self.helper("EQUAL", *size, [a, b]),
            Pair(parts) => Term::and(
                [(Car, 0), (Cdr, 1)]
                    .map(|(side, at)| deep(|| self.equal(a.to(side), b.to(side), &parts[at]))),
            ),
        }
    }

    fn term(&mut self, term: &Term, scope: &mut Bindings<ValueLayout>) -> Laid {
        deep(|| match term.kind() {
            TermKind::Var(name) => (term.clone(), scope.get(*name).cloned().unwrap_or(Plain)),
            TermKind::Quote(_) => (term.clone(), Plain),
            TermKind::If(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|it| self.term(it, scope));
                let layout = then.1.join(&otherwise.1);
                (
                    Term::branch(
                        test.0,
                        self.convert(then, &layout),
                        self.convert(otherwise, &layout),
                    ),
                    layout,
                )
            }
            TermKind::Or(parts) => match parts.each_ref().map(|it| self.term(it, scope)) {
                [(first, Plain), second] => (Term::or([first, self.plain(second)]), Plain),
                [first, _] => first,
            },
            TermKind::Let(bindings, body) => {
                let laid =
                    bindings.iter().map(|(name, it)| (*name, self.term(it, scope))).collect_vec();
                let outer = scope.enter(laid.iter().map(|(name, it)| (*name, it.1.clone())));
                let (body, layout) = self.term(body, scope);
                scope.leave(outer);
                (
                    Term::new(TermKind::Let(
                        laid.into_iter().map(|(name, it)| (name, it.0)).collect(),
                        body,
                    )),
                    layout,
                )
            }
            TermKind::Primitive(primitive, arguments) => {
                let arguments = arguments.iter().map(|it| self.term(it, scope)).collect();
                self.primitive(*primitive, arguments)
            }
            TermKind::Call(id, arguments) => {
                let arguments = arguments.iter().map(|it| self.term(it, scope)).collect();
                self.call(*id, arguments)
            }
        })
    }

    fn primitive(&self, primitive: Primitive, arguments: Vec<Laid>) -> Laid {
        let is_atom = |it: &Laid| it.0.as_constant().is_some_and(|it| !it.is_cons());
        let kept =
            || Term::primitive(primitive, arguments.iter().map(|it| it.0.clone()).collect_vec());
        match (primitive, &arguments[..]) {
            _ if arguments.iter().any(|it| it.1 == Never) => (kept(), Never),
            (Primitive::Cons, [a, b]) if a.1.depth().max(b.1.depth()) < MAX_LAYOUT_DEPTH => {
                (kept(), ValueLayout::pair(a.1.clone(), b.1.clone()))
            }
            (Car | Cdr, [(_, Pair(parts))]) => {
                (kept(), parts[usize::from(primitive == Cdr)].clone())
            }
            (Primitive::Equal, [a, b])
                if !is_atom(a) && !is_atom(b) && (a.1 != Plain || b.1 != Plain) =>
            {
                let (layout, names) = (a.1.join(&b.1), [sym!("A"), sym!("B")]);
                let sides =
                    names.into_iter().zip([a, b].map(|it| self.convert(it.clone(), &layout)));
                let [a, b] = names.map(Term::var);
                (Term::new(TermKind::Let(sides.collect(), self.equal(a, b, &layout))), Plain)
            }
            _ if primitive.is_recogniser() || primitive == Primitive::Equal => (kept(), Plain),
            _ => (
                Term::primitive(
                    primitive,
                    arguments.into_iter().map(|it| self.plain(it)).collect_vec(),
                ),
                Plain,
            ),
        }
    }

    /// `(nth index list)`, or with a `value` its `update-nth`, by `car` and `cdr`.
    fn field(&mut self, index: usize, value: Option<&Laid>, list: &Laid) -> Laid {
        let names = [sym!("X"), sym!("V")];
        let tails = std::iter::successors(Some(Term::var(names[0])), |it| Some(it.to(Cdr)));
        let tails = tails.take(index + 2).collect_vec();
        let body = match value {
            None => tails[index].to(Car),
            Some(_) => tails[..index]
                .iter()
                .rfold(Term::cons(Term::var(names[1]), tails[index + 1].clone()), |rest, tail| {
                    Term::cons(tail.to(Car), rest)
                }),
        };
        let given = || names.into_iter().zip([list].into_iter().chain(value));
        let (body, layout) =
            self.term(&body, &mut given().map(|(name, it)| (name, it.1.clone())).collect());
        (
            Term::new(TermKind::Let(
                given().map(|(name, it)| (name, it.0.clone())).collect(),
                body,
            )),
            layout,
        )
    }

    fn call(&mut self, id: FunctionId, arguments: Vec<Laid>) -> Laid {
        let (world, terms) = (self.world, arguments.iter().map(|it| it.0.clone()).collect_vec());
        let index = terms.first().and_then(small_index);
        match (built_in_name(id, world), &arguments[..], index) {
            _ if arguments.iter().any(|it| it.1 == Never) => (Term::call(id, terms), Never),
            ("MAKE-LIST-AC", [(length, _), (value, Plain), (tail, _)], _)
                if tail.is_nil()
                    && let Some(Object::Int(size)) = length.as_constant()
                    && self.sizes.contains(size) =>
            {
                (Term::cons(value.clone(), tail.clone()), Array(*size))
            }
            (_, [_, ..], _) if arguments.iter().all(|it| it.1 == Plain) => {
                (Term::call(id, terms), Plain)
            }
            ("NTH", [(_, Plain), (_, Array(size))], _) => (self.helper("NTH", *size, terms), Plain),
            ("UPDATE-NTH", [(_, Plain), (_, Plain), (_, Array(size))], _) => {
                (self.helper("UPDATE", *size, terms), Array(*size))
            }
            ("LEN", [(_, Array(size))], _) => (self.helper("LEN", *size, terms), Plain),
            (_, [(_, Array(size))], _) if tests_members(id, world).is_some() => {
                (Term::call(id, [self.helper("MEMBERS", *size, terms)]), Plain)
            }
            ("NTH", [_, list], Some(index)) => self.field(index, None, list),
            ("UPDATE-NTH", [_, value, list], Some(index)) => self.field(index, Some(value), list),
            ("UPDATE-NTH-ARRAY", [_, key, (value, Plain), list], Some(index))
                if key.1 == Plain && matches!(self.field(index, None, list).1, Array(_)) =>
            {
                let (array, layout) = self.field(index, None, list);
                let written = self.helper("UPDATE", 0, [key.0.clone(), value.clone(), array]);
                self.field(index, Some(&(written, layout)), list)
            }
            _ if world.function(id).body().is_none()
                || world.function(id).native.is_some()
                || self.copies.len() >= MAX_COPIES =>
            {
                (
                    Term::call(id, arguments.into_iter().map(|it| self.plain(it)).collect_vec()),
                    Plain,
                )
            }
            _ => {
                let (copy, returns) = self.copy(id, arguments.into_iter().map(|it| it.1).collect());
                (Term::call(copy, terms), returns)
            }
        }
    }

    fn copy(&mut self, id: FunctionId, layouts: Vec<ValueLayout>) -> (FunctionId, ValueLayout) {
        let (world, function) = (self.world, self.world.function(id));
        let mut scope = function.formals.iter().copied().zip(layouts.iter().cloned()).collect();
        let entry = self.copies.entry((id, layouts));
        let (at, formals) = (entry.index(), function.formals.clone());
        let add = || world.add(Function { formals, meaning: OnceLock::new(), ..*function });
        let known = entry.or_insert_with(|| FunctionCopy { id: add(), returns: Never, body: None });
        if let (None, Some(body)) = (&known.body, function.body()) {
            known.body = Some(body.clone());
            let laid = self.term(body, &mut scope);
            let returns = self.copies[at].returns.join(&laid.1);
            self.is_stale |= returns != self.copies[at].returns;
            (self.copies[at].body, self.copies[at].returns) =
                (Some(self.convert(laid, &returns)), returns);
        }
        (self.copies[at].id, self.copies[at].returns.clone())
    }

    /// Terms whose truth is that of `tests`. `None` if the layouts do not settle.
    fn settle(&mut self, tests: &[Term], scope: &mut Bindings<ValueLayout>) -> Option<Vec<Term>> {
        let tests = (0..MAX_PASSES).find_map(|_| {
            self.copies.values_mut().for_each(|it| it.body = None);
            let tests = tests.iter().map(|it| self.term(it, scope).0).collect_vec();
            (!std::mem::take(&mut self.is_stale)).then_some(tests)
        })?;
        for copy in self.copies.values() {
            copy.body.iter().for_each(|it| self.world.define(copy.id, it.clone()));
        }
        (self.copies.len() < MAX_COPIES).then_some(tests)
    }
}

fn part((name, steps): &InputPath) -> Term {
    steps.iter().fold(Term::var(*name), |it, is_cdr| it.to(if *is_cdr { Cdr } else { Car }))
}

fn written((name, steps): &InputPath) -> Object {
    steps.split_inclusive(|is_cdr| !is_cdr).fold((*name).into(), |whole, steps| {
        let cdrs = steps.iter().filter(|it| **it).count();
        let reader = if cdrs < steps.len() { sym!("NTH") } else { sym!("NTHCDR") };
        Object::form(reader, [Object::Int(cdrs as i64), whole])
    })
}

/// That the part at `path` holds an array whose cells pass `tests`.
fn is_array(path: &InputPath, size: i64, tests: &[FunctionId], world: &World) -> Term {
    let array = part(path);
    let fits = |value: Term| {
        Term::and(
            tests.iter().map(|it| Term::call(*it, [Term::cons(value.clone(), Term::quote(false))])),
        )
    };
    let writes = world.list_recogniser(|write| {
        let below = |bound| {
            Term::primitive(Primitive::Less, [write.to(Car), Term::quote(Object::Int(bound))])
        };
        let index = [write.to(Car).to(Primitive::Integerp), Term::negation(below(0)), below(size)];
        Term::and(
            [write.to(Consp)].into_iter().chain(index).chain([fits(write.to(Cdr))]).collect_vec(),
        )
    });
    Term::and([array.to(Consp), fits(array.to(Car)), Term::call(writes, [array.to(Cdr)])])
}

impl Loader {
    /// `None` if the conjecture has no large array.
    pub(super) fn sparse(&mut self, conjecture: &Conjecture, claim: &Claim) -> Option<Recast> {
        let world = &*conjecture.world;
        let parts = conjecture.hypotheses.iter().flat_map(|it| conjuncts(it, world)).collect_vec();
        let lengths = parts.iter().filter_map(|it| match &it.fact {
            Some(ListFact::Length(path, size)) if *size >= LEAST_SPARSE => Some((path, *size)),
            _ => None,
        });
        let mut arrays = lengths.unique_by(|it| it.0).collect_vec();
        let tests_of = |path: &InputPath| {
            let tests = parts.iter().filter_map(|it| match &it.fact {
                Some(ListFact::Members(at, test)) if at == path => Some(*test),
                _ => None,
            });
            tests.collect_vec()
        };
        let is_true_list =
            |path| tests_of(path).iter().any(|it| tests_members(*it, world) == Some(true));
        let is_holder = |name: Symbol| {
            let own = || arrays.iter().filter(|it| it.0.0 == name);
            own().any(|it| it.1 > MAX_DENSE)
                || own().all(|it| is_true_list(it.0))
                    && own().map(|it| it.1).sum::<i64>() > MAX_DENSE_IN_ALL
        };
        let holders = arrays.iter().map(|it| it.0.0).filter(|it| is_holder(*it)).collect_vec();
        let is_within =
            |a: &InputPath, b: &InputPath| a != b && a.0 == b.0 && a.1.starts_with(&b.1);
        let all = arrays.clone();
        arrays.retain(|(path, _)| {
            holders.contains(&path.0) && !all.iter().any(|it| is_within(path, it.0))
        });
        (!arrays.is_empty()).then_some(())?;

        let (mut layouts, mut first) = (IndexMap::<Symbol, ValueLayout>::new(), Vec::new());
        let is_exact = arrays.iter().all(|it| is_true_list(it.0));
        for &(path, size) in &arrays {
            first.push(is_array(path, size, &tests_of(path), world));
            let layout = layouts.entry(path.0).or_insert(Plain);
            *layout = layout.with_array(&path.1, size);
        }
        let is_implied = |it: &&Conjunct| match &it.fact {
            Some(ListFact::Length(path, size)) => arrays.contains(&(path, *size)),
            Some(ListFact::Members(path, _)) => arrays.iter().any(|it| it.0 == path),
            None => false,
        };
        let kept = parts.iter().filter(|it| !is_implied(it)).map(|it| it.term.clone());
        let tests = kept.chain([conjecture.conclusion.clone()]).collect_vec();

        let initial = arrays
            .iter()
            .filter_map(|it| self.is_initial(it.0, &conjecture.hypotheses, claim))
            .collect();
        let helpers = HELPERS.map(|name| {
            Some((name, self.prelude_function(Symbol::acl2(&format!("%SPARSE-{name}")))?))
        });
        let (helpers, sizes) =
            (helpers.into_iter().collect::<Option<_>>()?, arrays.iter().map(|it| it.1).collect());
        let mut rewriter =
            Rewriter { world, helpers, sizes, copies: IndexMap::new(), is_stale: false };
        let mut tests = rewriter.settle(&tests, &mut layouts.clone().into_iter().collect())?;
        let conclusion = tests.pop()?;
        let values = layouts
            .into_iter()
            .map(|(name, it)| (name, rewriter.plain((Term::var(name), it))))
            .collect();
        let stated = conjecture.stating([first, tests].concat(), conclusion);
        let conjecture = Conjecture { variables: conjecture.variables.clone(), ..stated };
        let arrays = arrays.iter().map(|it| written(it.0)).collect();
        Some(Recast { conjecture, values, kind: RecastKind::Sparse { arrays, is_exact, initial } })
    }

    /// That the commonest value of the array at `path` is the one that its stobj is created with.
    fn is_initial(&mut self, path: &InputPath, types: &[Term], claim: &Claim) -> Option<Term> {
        let (_, before) = path.1.split_last().filter(|it| it.1.iter().all(|is_cdr| *is_cdr))?;
        let test = types.iter().find(|it| it.children().eq([&Term::var(path.0)]))?;
        let initial = self.stobj_layout(path.0, test, claim)?.nth(1 + before.len()).nth(1).clone();
        (*initial.car() == sym!("QUOTE").into())
            .then(|| part(path).to(Car).equal(Term::quote(initial.nth(1).clone())))
    }
}
