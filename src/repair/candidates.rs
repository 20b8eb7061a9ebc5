//! The hypotheses that might be missing. Each is a predicate on operands, so that one compiled
//! predicate serves many, and has a cost that says how odd it would look.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use super::VariationSearch;
use super::forms::{hypotheses, rewrite};
use super::roles::{Roles, VariableRole};
use super::typing::typed_variables;
use crate::budget::deep;
use crate::concrete::Example;
use crate::lisp::{Object, Symbol, sym};
use crate::logic::{Conjecture, FunctionId, Primitive, Term, TermKind, World};

/// Each with its cost as a hypothesis, and that of its negation.
const RECOGNISERS: [(&str, f64, f64); 22] = [
    ("TRUE-LISTP", 0.0, 4.0),
    ("CONSP", 0.1, 3.0),
    ("NATP", 0.0, 3.0),
    ("INTEGERP", 0.0, 2.5),
    ("POSP", 0.1, 3.0),
    ("RATIONALP", 0.1, 3.0),
    ("ACL2-NUMBERP", 0.3, 3.0),
    ("BOOLEANP", 0.1, 4.0),
    ("SYMBOLP", 0.2, 4.0),
    ("STRINGP", 0.2, 4.0),
    ("CHARACTERP", 0.2, 4.0),
    ("ALISTP", 0.2, 4.0),
    ("INTEGER-LISTP", 0.3, 4.0),
    ("NAT-LISTP", 0.3, 4.0),
    ("RATIONAL-LISTP", 0.4, 4.0),
    ("SYMBOL-LISTP", 0.4, 4.0),
    ("CHARACTER-LISTP", 0.4, 4.0),
    ("SYMBOL-ALISTP", 0.4, 4.0),
    ("NO-DUPLICATESP-EQUAL", 0.6, 3.0),
    ("O-P", 1.0, 4.0),
    ("EVENP", 1.5, 1.5),
    ("ZP", 2.5, 0.6),
];

/// Those of them that can hardly hide a fault.
const PLAIN_TYPES: &str = "TRUE-LISTP NATP INTEGERP RATIONALP ACL2-NUMBERP BOOLEANP STRINGP CHARACTERP \
    ALISTP INTEGER-LISTP NAT-LISTP RATIONAL-LISTP CHARACTER-LISTP";

/// For a hypothesis on what a function returns.
const CALL_COST: f64 = 1.2;
const MAX_CALLS: usize = 10;

const RELATIONS: [(&str, f64, f64); 4] = [
    ("MEMBER-EQUAL", 0.5, 0.7),
    ("SUBSETP-EQUAL", 0.5, 2.5),
    ("INTERSECTP-EQUAL", 2.0, 0.8),
    ("ASSOC-EQUAL", 1.0, 1.2),
];

/// For treating as a number or a list a variable that is used as neither, or the reverse.
const UNFORESEEN_COST: f64 = 2.0;

const NEVER: f64 = 100.0;

const STRANGER_COST: f64 = 3.0;

const MAX_VARIABLES: usize = 10;
const MAX_NEIGHBOURS: usize = 120;
const MAX_CONSTANTS: usize = 7;

/// The most ways to apply one predicate.
const MAX_TUPLES: usize = 130;

pub struct Candidate {
    pub predicate: usize,
    pub operands: Vec<usize>,
    pub form: Object,
    /// Of the form, and of its negation.
    pub costs: [f64; 2],
    /// Whether it gives a plain type, or a guard, to variables that had no type.
    pub is_typing: bool,
}

pub struct Candidates {
    /// Each with its variables.
    pub predicates: Vec<(Term, Vec<Symbol>)>,
    /// Over the conjecture's variables, which are the first.
    pub operands: Vec<(Term, Object)>,
    pub all: Vec<Candidate>,
    /// Of the conjecture's variables.
    pub roles: Vec<VariableRole>,
    /// Of each predicate's variables.
    expected: Vec<Vec<VariableRole>>,
    analysis: Roles,
    typed: Vec<Symbol>,
    assumed: Vec<Object>,
    concluded: Object,
}

fn placeholders(arity: usize) -> Vec<Symbol> {
    (0..arity).map(|at| Symbol::with_home("pythia", &format!("OPERAND-{at}"))).collect()
}

impl Candidates {
    pub fn gather(variations: &mut VariationSearch, examples: &[Example]) -> Candidates {
        let conjecture = &variations.original.conjecture;
        let operands =
            conjecture.variables.iter().map(|name| (Term::var(*name), (*name).into())).collect();
        let (predicates, all, roles, expected) = Default::default();
        let analysis = Roles::new(&variations.meter);
        let typed = typed_variables(&variations.claim.form);
        let assumed = hypotheses(&variations.claim.form);
        let concluded = conjecture.conclusion.source().cloned().unwrap_or(Object::NIL);
        let mut candidates = Candidates {
            predicates,
            operands,
            all,
            roles,
            expected,
            analysis,
            typed,
            assumed,
            concluded,
        };
        let role =
            |name: &Symbol| candidates.analysis.of(*name, &conjecture.formula, &conjecture.world);
        candidates.roles = conjecture.variables.iter().map(role).collect();
        let variables = (0..conjecture.variables.len().min(MAX_VARIABLES)).collect_vec();
        let tuples = |arity| variables.iter().copied().permutations(arity).take(MAX_TUPLES);
        candidates.add_guards(variations);
        let neighbours = variations.loader.neighbours(variations.claim, conjecture);
        let (mut views, reached) = (Vec::new(), conjecture.world.reachable(&conjecture.formula));
        for (name, arity) in
            neighbours.into_iter().filter(|(_, arity)| (1..=3).contains(arity)).take(MAX_NEIGHBOURS)
        {
            let Some(call) = candidates.predicate(variations, name, arity) else { continue };
            let is_reached = reached.iter().any(|id| conjecture.world.function(*id).name == name);
            // In ACL2s contracts name the types that matter, and every other type has a recogniser too.
            let is_stranger = conjecture.package.is_acl2s() && arity == 1 && !is_reached;
            let cost = 0.15 * (arity - 1) as f64 + if is_stranger { STRANGER_COST } else { 0.0 };
            if is_predicate(&candidates.predicates[call].0, &conjecture.world) {
                candidates.apply(
                    call,
                    name,
                    tuples(arity),
                    [cost, cost + if arity == 1 { 1.5 } else { 0.3 }],
                );
            } else if arity == 1 && is_reached {
                views.push(name);
            }
        }
        let built_in =
            RECOGNISERS.iter().map(|it| (it, 1)).chain(RELATIONS.iter().map(|it| (it, 2)));
        for ((name, cost, negated), arity) in built_in {
            if variations.loader.may_call(variations.claim, name) {
                candidates.add(variations, Symbol::acl2(name), tuples(arity), [*cost, *negated]);
            }
        }
        candidates.add_comparisons(variations, &variables, examples);
        candidates.add_results(variations, &variables);
        // Two variables may have to agree under one of the user's functions.
        for name in views.into_iter().take(6) {
            let images = variables.iter().take(4).filter_map(|at| {
                let image = Object::form(name, [conjecture.variables[*at].into()]);
                Some((*at, candidates.operand(variations, image)?))
            });
            let (images, roles) = (images.collect_vec(), candidates.roles.clone());
            let pairs = images.into_iter().array_combinations();
            let pairs =
                pairs.filter(|[a, b]| roles[a.0] == roles[b.0]).map(|[a, b]| vec![a.1, b.1]);
            candidates.add(variations, sym!("EQUAL"), pairs, [1.2, 1.5]);
        }
        candidates
    }

    /// The guards of the functions that the conjecture calls, on its arguments.
    fn add_guards(&mut self, variations: &mut VariationSearch) {
        let conjecture = &variations.original.conjecture;
        let calls = conjecture.formula.subterms().filter_map(|term| match term.kind() {
            TermKind::Call(id, arguments) => Some((*id, arguments)),
            _ => None,
        });
        let instances = calls.flat_map(|(id, arguments)| {
            let formals = &conjecture.world.function(id).formals;
            let actual = move |part: &Object| {
                let at = formals.iter().position(|formal| part.as_symbol() == Some(*formal))?;
                Some(conjecture.world.form_of(&arguments[at]))
            };
            variations.loader.guards(id).into_iter().map(move |guard| rewrite(&guard, &actual))
        });
        for form in instances.unique().collect_vec() {
            let Some(guard) = variations.translate(&form) else { continue };
            if guard.variables.iter().all(|name| conjecture.variables.contains(name)) {
                let is_compound = |part: &&Object| part.is_cons();
                let cost = 0.9 * form.cdr().iter().filter(is_compound).count() as f64 - 0.2;
                let (predicate, operands) =
                    (self.predicates.len(), (0..conjecture.variables.len()).collect());
                self.expected.push(Vec::new());
                self.predicates.push((guard.formula, conjecture.variables.clone()));
                let is_typing = form.nth(1).as_symbol().is_some_and(|it| !self.typed.contains(&it))
                    && !form.cdr().cdr().is_cons();
                self.all.push(Candidate {
                    predicate,
                    operands,
                    form,
                    costs: [cost, 4.0],
                    is_typing,
                });
            }
        }
    }

    /// Tests of what the user's functions return, on the conjecture's arguments or on other variables.
    fn add_results(&mut self, variations: &mut VariationSearch, variables: &[usize]) {
        let Conjecture { world, formula, conclusion, variables: names, .. } =
            &variations.original.conjecture;
        let is_users = |it: &&Term| {
            matches!(it.kind(), TermKind::Call(id, _) if !world.function(*id).built_in)
                && !is_predicate(it, world)
        };
        let calls = formula
            .subterms()
            .filter(is_users)
            .filter_map(Term::source)
            .filter(|it| it.is_cons())
            .collect_vec();
        let on_variable = |(call, name): (&&Object, &Symbol)| {
            let first = call.cdr().iter().position(Object::is_cons).unwrap_or(0);
            let arguments = call.cdr().iter().enumerate();
            Object::cons(
                call.car().clone(),
                Object::list(
                    arguments.map(|(at, it)| if at == first { (*name).into() } else { it.clone() }),
                ),
            )
        };
        let forms = calls
            .iter()
            .map(|it| (*it).clone())
            .chain(iproduct!(&calls, names.iter().take(MAX_VARIABLES)).map(on_variable));
        // A test of what the conclusion itself tests would only restate it.
        let tested = conclusion
            .source()
            .map(|it| if it.car() == &sym!("NOT").into() { it.nth(1) } else { it });
        let is_compared =
            tested.is_some_and(|it| it.cdr().iter().filter(|it| it.is_cons()).count() > 1);
        let is_tested =
            |form: &Object| !is_compared && tested.is_some_and(|it| it.iter().contains(form));
        let is_simple = |form: &Object| {
            form.cdr().iter().all(|it| {
                !it.is_cons() && form.cdr().iter().filter(|other| *other == it).count() == 1
            })
        };
        let forms = forms
            .filter(|it| is_simple(it) && !is_tested(it))
            .unique()
            .take(MAX_CALLS)
            .collect_vec();
        let is_bound =
            |it: &Object| it.as_symbol().is_none_or(|it| names.contains(&it) || it.is_keyword());
        let forms = forms.into_iter().filter(|it| it.cdr().iter().all(is_bound)).collect_vec();
        let results = forms.into_iter().filter_map(|it| self.operand(variations, it)).collect_vec();
        let callees = formula.subterms().filter(is_users).flat_map(Term::callees);
        let written = callees.flat_map(|id| &world.outline(id).constants);
        let symbols = written.filter(|it| it.as_symbol().is_some() && !it.is_nil()).unique();
        let constants = [Object::Int(0)]
            .into_iter()
            .chain(symbols.take(12).map(Object::as_constant_form))
            .collect_vec();
        let constants =
            constants.into_iter().filter_map(|it| self.operand(variations, it)).collect_vec();
        let pairs = |left: &[usize], right: &[usize]| {
            iproduct!(left, right).map(|(a, b)| vec![*a, *b]).collect_vec().into_iter()
        };
        self.add(variations, sym!("EQUAL"), pairs(&results, &constants), [4.0, CALL_COST]);
        for name in ["RATIONALP", "NATP", "CONSP"] {
            self.add(
                variations,
                Symbol::acl2(name),
                results.iter().map(|it| vec![*it]),
                [CALL_COST + 0.3, 4.0],
            );
        }
        let numbers =
            variables.iter().copied().filter(|at| self.roles[*at].is_number).collect_vec();
        self.add(
            variations,
            sym!("<"),
            pairs(&numbers, &results).chain(pairs(&results, &numbers)),
            [CALL_COST + 0.4; 2],
        );
    }

    /// Comparisons between variables, their lengths and constants.
    fn add_comparisons(
        &mut self,
        variations: &mut VariationSearch,
        variables: &[usize],
        examples: &[Example],
    ) {
        let numbers =
            variables.iter().copied().filter(|at| self.roles[*at].is_number).collect_vec();
        let lists = variables.iter().filter(|at| self.roles[**at].is_list);
        let forms =
            lists.map(|at| Object::form(sym!("LEN"), [self.operands[*at].1.clone()])).collect_vec();
        let lengths =
            forms.into_iter().filter_map(|form| self.operand(variations, form)).collect_vec();
        // The smallest counterexample often stands just past a bound.
        let bounds = examples.iter().take(1).flat_map(|first| &first.values);
        let mentioned =
            bounds.chain(&variations.original.alphabet.mentioned).filter(|atom| atom.is_integer());
        let constants = [0, 1]
            .map(Object::Int)
            .into_iter()
            .chain(mentioned.cloned())
            .unique()
            .take(MAX_CONSTANTS);
        let constants = constants
            .collect_vec()
            .into_iter()
            .filter_map(|n| self.operand(variations, n))
            .collect_vec();
        let pairs = |left: &[usize], right: &[usize]| {
            iproduct!(left, right)
                .filter(|(a, b)| a != b)
                .map(|(a, b)| vec![*a, *b])
                .collect_vec()
                .into_iter()
        };
        let sizes = [&numbers[..], &lengths].concat();
        for (operands, costs) in [
            (pairs(&numbers, &sizes), [0.5, 0.6]),
            (pairs(&lengths, &numbers), [1.0, 0.5]),
            (pairs(&lengths, &lengths), [1.0, 0.9]),
            // A lower bound is natural; an upper one mostly hides the fault.
            (pairs(&constants, &numbers), [0.4, 2.0]),
            (pairs(&numbers, &constants), [1.8, 0.4]),
            (pairs(&constants, &lengths), [0.8, NEVER]),
            (pairs(&lengths, &constants), [NEVER, 0.9]),
        ] {
            self.add(variations, sym!("<"), operands, costs);
        }
        self.add(variations, sym!("EQUAL"), variables.iter().copied().combinations(2), [2.5, 0.3]);
        self.add(variations, sym!("EQUAL"), lengths.iter().copied().combinations(2), [0.7, 2.0]);
        self.add(variations, sym!("EQUAL"), pairs(&numbers, &lengths), [1.2, 1.5]);
        self.add(
            variations,
            sym!("EQUAL"),
            pairs(variables, &constants[..1.min(constants.len())]),
            [NEVER, 0.4],
        );
        // To leave out any other number only cuts out the value that failed.
        self.add(
            variations,
            sym!("EQUAL"),
            pairs(variables, constants.get(1..2).unwrap_or_default()),
            [NEVER, 1.6],
        );
    }

    fn operand(&mut self, variations: &mut VariationSearch, form: Object) -> Option<usize> {
        self.operands.push((variations.translate(&form)?.formula, form));
        Some(self.operands.len() - 1)
    }

    fn predicate(
        &mut self,
        variations: &mut VariationSearch,
        name: Symbol,
        arity: usize,
    ) -> Option<usize> {
        let variables = placeholders(arity);
        let call = variations
            .translate(&Object::form(name, variables.iter().copied().map(Object::from)))?;
        let role = |name: &Symbol| self.analysis.of(*name, &call.formula, &call.world);
        self.expected.push(variables.iter().map(role).collect());
        self.predicates.push((call.formula, variables));
        Some(self.predicates.len() - 1)
    }

    fn add(
        &mut self,
        variations: &mut VariationSearch,
        name: Symbol,
        tuples: impl Iterator<Item = Vec<usize>>,
        costs: [f64; 2],
    ) {
        let mut tuples = tuples.peekable();
        if let Some(predicate) =
            tuples.peek().and_then(|first| self.predicate(variations, name, first.len()))
        {
            self.apply(predicate, name, tuples, costs);
        }
    }

    fn apply(
        &mut self,
        predicate: usize,
        name: Symbol,
        tuples: impl Iterator<Item = Vec<usize>>,
        costs: [f64; 2],
    ) {
        for operands in tuples {
            let form = Object::form(name, operands.iter().map(|at| self.operands[*at].1.clone()));
            let pairs = operands.iter().zip(&self.expected[predicate]);
            let misfits = pairs.filter_map(|(at, expected)| {
                self.roles
                    .get(*at)
                    .filter(|role| *expected != VariableRole::NONE && !role.overlaps(*expected))
            });
            let misfits = misfits.collect_vec();
            if misfits.iter().all(|role| **role == VariableRole::NONE) {
                let changes_sort = self.expected[predicate] == [VariableRole::NONE]
                    && self.roles.get(operands[0]).is_some_and(|it| *it != VariableRole::NONE);
                let is_unforeseen = changes_sort || !misfits.is_empty();
                // What is assumed of some variables is hardly meant of them in another order too.
                let is_shuffled = self.assumed.iter().any(|it| {
                    it.car() == form.car() && form.cdr().iter().all(|part| it.iter().contains(part))
                });
                let is_side = self.concluded.iter().contains(&form);
                let oddness =
                    if is_unforeseen || is_shuffled || is_side { UNFORESEEN_COST } else { 0.0 };
                let costs = costs.map(|cost| cost + oddness);
                let is_untyped =
                    form.nth(1).as_symbol().is_some_and(|it| !self.typed.contains(&it));
                let is_plain = PLAIN_TYPES.split_whitespace().any(|it| it == name.acl2_name());
                let is_typing = is_untyped && is_plain && !is_unforeseen;
                self.all.push(Candidate { predicate, operands, form, costs, is_typing });
            }
        }
    }
}

/// Whether a term is meant for its truth: it computes no number and builds no cons.
pub fn is_predicate(term: &Term, world: &World) -> bool {
    is_test(term, world, &mut FxHashSet::default())
}

fn is_test(term: &Term, world: &World, visited: &mut FxHashSet<FunctionId>) -> bool {
    deep(|| match term.kind() {
        TermKind::Quote(value) => value.is_nil() || *value == Object::T,
        TermKind::If([_, arms @ ..]) | TermKind::Or(arms) => {
            arms.iter().all(|arm| is_test(arm, world, visited))
        }
        TermKind::Let(_, body) => is_test(body, world, visited),
        TermKind::Primitive(primitive, _) => {
            primitive.is_recogniser() || matches!(primitive, Primitive::Equal | Primitive::Less)
        }
        TermKind::Call(id, _) if visited.contains(id) => true,
        // Built-ins such as `member` return more than `t`, but are tests all the same.
        TermKind::Call(id, _)
            if world.function(*id).built_in
                && world.function(*id).name.name().starts_with("MEMBER") =>
        {
            true
        }
        TermKind::Call(id, _) => {
            visited.insert(*id);
            world.function(*id).body().is_some_and(|body| is_test(body, world, visited))
        }
        TermKind::Var(_) => false,
    })
}
