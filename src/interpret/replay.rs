//! One event by which ACL2 checks a counterexample that it cannot simply evaluate.
//!
//! The model gets functions of its own, and a functional instance has ACL2 derive their constraints
//! and prove them. The conjecture is then shown to fail wherever the open functions agree with those.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::proof::{Prover, ground_call};
use super::tables::is_tabular;
use super::trace::Trace;
use crate::budget::{Limits, Meter};
use crate::lisp::{Object, Symbol};
use crate::load::template::{all, form, substitute};
use crate::load::{Claim, Group, Loader, StandIn, Theory};
use crate::logic::{Conjecture, FunctionId, Interpretation, Reading, Role};

const UNITS: u64 = 5_000_000;

/// `plain` is the `thm` that would do if ACL2 could evaluate the conjecture. Requires that the loader
/// has the model under which `values` refute it.
pub fn replay(
    loader: &mut Loader,
    claim: &Claim,
    refuted: &Conjecture,
    (values, plain): (&[Object], Object),
) -> Option<Object> {
    let mut reached = refuted.world.reachable(&refuted.formula).into_iter();
    if refuted.interpretations.is_empty() && !reached.any(|id| loader.quantifier(id).is_some()) {
        return Some(plain);
    }
    let (conjecture, theory) = loader.theory(claim).ok()?;
    let (world, meter) = (conjecture.world.clone(), Meter::new(Limits::of_units(UNITS)));
    let reached = world.reachable_outside_open([&conjecture.formula].into_iter());
    let is_opaque = |id: &FunctionId| world.function(*id).role != Role::Ordinary;
    let mut trace = Trace::new(&world, &meter);
    trace.run(&conjecture, values);
    let name =
        |text: &str| loader.unused_name(conjecture.package.intern(&format!("REPLAY-{text}")));
    let mut builder = ModelBuilder::new(loader, &conjecture, &theory, &meter);
    theory.groups.iter().for_each(|group| builder.add(group, &trace));
    let choices = std::mem::take(&mut builder.choices);
    let (model, hypotheses) = builder.finish(name("MODEL-IS-LEGAL"));
    let (mut enabled, mut disabled, mut expanded) = (Vec::new(), Vec::new(), Vec::new());
    for id in reached.into_iter().unique_by(|id| (world.function(*id).name, is_opaque(id))) {
        let function = world.function(id);
        if let Some(quantifier) = loader.quantifier(id) {
            disabled.extend([quantifier.definition, quantifier.theorem].map(Object::from));
        } else if loader.is_named_in_acl2(id) && !is_opaque(&id) {
            enabled.push(function.name);
            if trace.leads(id) {
                disabled.push(form!("(:e $name)", name = function.name));
                let call = form!(
                    "(:free $formals ($name @formals))",
                    name = function.name,
                    formals = function.formals
                );
                expanded.extend(world.recursion_of(id).map(|_| call));
            }
        }
    }
    let prover = Prover { loader, trace: &trace, hypotheses, name: &name };
    let hints =
        (!expanded.is_empty()).then(|| form!("(:hints ((\"Goal\" :expand $expanded)))", expanded));
    let last =
        form!("(thm $fails @hints)", fails = prover.assuming(None, plain.nth(1).clone()), hints);
    let theory = form!("(in-theory (e/d $enabled $disabled))", enabled, disabled);
    let choices = choices
        .into_iter()
        .map(|it| form!("(thm $it)", it = prover.assuming(None, it)))
        .collect_vec();
    let is_bare = model.is_empty() && choices.is_empty();
    let settings = (!is_bare).then(|| form!("((set-ignore-ok t) (set-irrelevant-formals-ok t))"));
    let events = [model, vec![theory], prover.facts(), choices, vec![last]].concat();
    Some(form!("(encapsulate () @settings (local (progn @events)))", settings, events))
}

struct ModelBuilder<'a> {
    loader: &'a Loader,
    conjecture: &'a Conjecture,
    theory: &'a Theory,
    /// For the calls that constraints without variables make.
    constraints: Trace,
    renamed: FxHashMap<Symbol, Symbol>,
    /// The functions that the model replaces.
    replaced: Vec<FunctionId>,
    definitions: Vec<Object>,
    /// Theorems that help to prove the constraints.
    lemmas: Vec<Symbol>,
    /// Theorems that values which are given to choices will do.
    choices: Vec<Object>,
    agreements: Vec<Object>,
    hypotheses: Vec<Object>,
}

/// The names that `events` define.
fn defined_in(events: &Object) -> Vec<Symbol> {
    let names = events.iter().filter(|it| it.is_cons()).flat_map(|event| {
        match event.car().as_symbol().map_or("", Symbol::name) {
            "LOCAL" | "PROGN" | "MUTUAL-RECURSION" => defined_in(event.cdr()),
            "ENCAPSULATE" => defined_in(event.cdr().cdr()),
            "DEFCONST" | "DEFEQUIV" | "DEFCONG" | "DEFREFINEMENT" => Vec::new(),
            head => {
                event.nth(1).as_symbol().filter(|_| head.starts_with("DEF")).into_iter().collect()
            }
        }
    });
    names.collect()
}

impl<'a> ModelBuilder<'a> {
    fn new(
        loader: &'a Loader,
        conjecture: &'a Conjecture,
        theory: &'a Theory,
        meter: &Meter,
    ) -> Self {
        let mut constraints = Trace::new(&conjecture.world, meter);
        for formula in theory.formulas().filter(|it| it.free_variables().is_empty()) {
            constraints.value(formula, &mut [].into_iter().collect());
        }
        let members = theory.groups.iter().flat_map(|it| &it.members);
        for id in members.filter(|id| conjecture.world.function(**id).formals.is_empty()) {
            constraints.call((*id, Vec::new()));
        }
        let (renamed, replaced, definitions, lemmas, choices, agreements, hypotheses) =
            Default::default();
        ModelBuilder {
            loader,
            conjecture,
            theory,
            constraints,
            renamed,
            replaced,
            definitions,
            lemmas,
            choices,
            agreements,
            hypotheses,
        }
    }

    fn beside(&self, name: Symbol, suffix: &str) -> Symbol {
        self.loader.unused_name(self.conjecture.package.intern(&format!("{}{suffix}", name.name())))
    }

    fn rename(&mut self, name: Symbol) -> Symbol {
        let new = self.beside(name, "-MODEL");
        *self.renamed.entry(name).or_insert(new)
    }

    fn with_new_names(&self, form: &Object) -> Object {
        substitute(form, &|name| self.renamed.get(&name).copied().map(Object::from))
    }

    fn add(&mut self, group: &Group, trace: &Trace) {
        let world = &self.conjecture.world;
        let reading_of =
            |id: FunctionId| self.conjecture.interpretations.iter().find(|it| it.function == id);
        let is_found = group.members.iter().any(|id| self.loader.reading(*id).is_some());
        let are_constants = group.members.iter().all(|id| world.function(*id).formals.is_empty());
        let is_witnessed = group.stand_in == StandIn::LocalWitness
            && !group
                .members
                .iter()
                .any(|id| reading_of(*id).is_some_and(Interpretation::is_attached));
        if is_witnessed
            && !(is_found
                || are_constants
                || is_tabular(group, world) && self.theory.axioms.is_empty())
        {
            return self.add_witnesses(group);
        }
        for id in group.members.iter().copied() {
            let function = world.function(id);
            let call = form!("($name @formals)", name = function.name, formals = function.formals);
            let points = [trace.points(id), self.constraints.points(id)]
                .concat()
                .into_iter()
                .unique()
                .collect_vec();
            let stated =
                reading_of(id).and_then(|it| it.definition.clone()).filter(|_| !is_witnessed);
            let reading = match (self.loader.reading(id), stated, &points[..]) {
                _ if group.stand_in == StandIn::Search => {
                    self.choices
                        .extend(points.iter().filter_map(|it| self.loader.choice_holds(id, it)));
                    self.assume_points(id, &points);
                    continue;
                }
                (.., [(arguments, value)]) if arguments.is_empty() => {
                    Reading::Everywhere(value.as_constant_form())
                }
                (Some(found @ Reading::Everywhere(_)), ..) => found.clone(),
                (_, Some((_, body)), _) => Reading::Everywhere(body),
                (.., []) => continue,
                _ => Reading::At(points),
            };
            let (name, body) = (self.rename(function.name), reading.body(&call));
            self.definitions.push(form!(
                "(defun $name $formals $body)",
                name,
                formals = function.formals,
                body
            ));
            self.replaced.push(id);
            match reading {
                Reading::Everywhere(_) => self.assume_agreement(id),
                Reading::At(points) => {
                    self.lemmas.extend(&group.theorems);
                    self.assume_points(id, &points)
                }
            }
        }
    }

    /// The events of the `encapsulate` again, under other names.
    fn add_witnesses(&mut self, group: &Group) {
        let members = group.members.iter().map(|id| self.conjecture.world.function(*id).name);
        members.chain(defined_in(&group.event)).for_each(|name| _ = self.rename(name));
        // A setting cannot be local, and an event with a space in its name is none of ACL2's.
        let is_event =
            |head: &str| !(head.starts_with("SET-") || head == "LOGIC" || head.contains(' '));
        let events = group
            .event
            .iter()
            .filter(|it| it.car().as_symbol().is_some_and(|it| is_event(it.name())));
        self.definitions.extend(events.map(|it| self.with_new_names(it)).collect_vec());
        self.lemmas.extend(group.theorems.iter().filter_map(|it| self.renamed.get(it)));
        self.replaced.extend(&group.members);
        if !group.is_hidden {
            group.members.iter().for_each(|id| self.assume_agreement(*id));
        }
    }

    fn assume_points(&mut self, id: FunctionId, points: &[(Vec<Object>, Object)]) {
        let name = self.conjecture.world.function(id).name;
        let equation = |(arguments, value): &(Vec<Object>, Object)| {
            form!(
                "(equal $call $value)",
                call = ground_call(name, arguments),
                value = value.as_constant_form()
            )
        };
        self.hypotheses.extend(points.iter().map(equation));
    }

    fn assume_agreement(&mut self, id: FunctionId) {
        let function = self.conjecture.world.function(id);
        let (formals, call) = (
            &function.formals,
            form!("($name @formals)", name = function.name, formals = function.formals),
        );
        let equation = form!("(equal $call $model)", call, model = self.with_new_names(&call));
        if formals.is_empty() {
            return self.hypotheses.push(equation);
        }
        let name = self.beside(function.name, "-IS-MODEL");
        self.agreements.push(form!(
            "(defun-sk $name () (forall $formals $equation) :rewrite :direct)",
            name,
            formals,
            equation
        ));
        self.agreements.push(form!("(in-theory (disable $name))", name));
        self.hypotheses.push(form!("($name)", name));
    }

    /// The events, and the hypotheses that the open functions are as in the model.
    fn finish(mut self, legal: Symbol) -> (Vec<Object>, Vec<Object>) {
        let world = &self.conjecture.world;
        // A constraint may speak of the model through functions that are defined from it.
        let between =
            world.reachable_outside_open(self.theory.formulas()).into_iter().filter(|id| {
                self.loader.is_named_in_acl2(*id)
                    && !world.function(*id).is_open()
                    && world.reachable_from(*id).iter().any(|it| self.replaced.contains(it))
            });
        // A function reaches more than any that it calls.
        let between = between
            .sorted_by_key(|id| world.reachable_from(*id).iter().filter(|it| *it != id).count())
            .collect_vec();
        let mut pairs =
            self.replaced.iter().chain(&between).map(|id| world.function(*id).name).collect_vec();
        for id in between {
            let name = world.function(id).name;
            if !self.renamed.contains_key(&name) {
                let quantifier = self.loader.quantifier(id);
                let others =
                    quantifier.iter().flat_map(|it| [it.witness, it.theorem, it.definition]);
                let new = self.rename(name);
                for other in others {
                    // By default ACL2 names these after the quantifier.
                    match other.name().strip_prefix(name.name()) {
                        Some(suffix) => _ = self.renamed.insert(other, self.beside(new, suffix)),
                        None => _ = self.rename(other),
                    }
                }
                pairs.extend(quantifier.map(|it| it.witness));
                self.definitions
                    .extend(self.loader.defining_event(id).map(|it| self.with_new_names(&it)));
            }
        }
        let calls = self.replaced.iter().map(|id| {
            form!(
                "($name @formals)",
                name = world.function(*id).name,
                formals = world.function(*id).formals
            )
        });
        let trivial = all(calls.map(|call| form!("(equal $call $call)", call)));
        let pairs = pairs
            .iter()
            .map(|name| form!("($name $new)", name, new = self.renamed.get(name)))
            .collect_vec();
        let lemmas = self.lemmas.iter().unique().collect_vec();
        let legal = (!pairs.is_empty()).then(|| {
            form!(
                "(defthm $legal t :rule-classes nil
                   :hints ((\"Goal\" :use (:functional-instance (:theorem $trivial) @pairs))
                           @more))",
                legal,
                trivial,
                pairs,
                more = (!lemmas.is_empty())
                    .then(|| form!("((and stable-under-simplificationp '(:use $lemmas)))", lemmas))
            )
        });
        let events = self.definitions.into_iter().chain(legal).chain(self.agreements);
        (events.collect(), self.hypotheses)
    }
}
