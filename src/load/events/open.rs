//! Events that introduce a function without defining it, or that assume something unproved.

use std::rc::Rc;

use super::Events;
use crate::lisp::{Object, Symbol, sym};
use crate::load::definition::{Definition, Kind};
use crate::load::open::{Attaching, OpenGroup, StandIn};
use crate::load::template::form;
use crate::load::{Claim, Result, syntax};

fn defun(name: Symbol, formals: &[Symbol], body: Object) -> Object {
    form!("(defun $name $formals $body)", name, formals, body)
}

/// `body` with `variables` bound to the value of `choice`, which is a list if there are several.
fn with_choice(variables: &[Symbol], choice: Object, body: Object) -> Object {
    match variables {
        [only] => form!("(let (($only $choice)) $body)", only, choice, body),
        _ => form!("(mv-let $variables $choice $body)", variables, choice, body),
    }
}

/// The name in `((name * ...) => *)` or in `(name formals result)`.
pub(super) fn signature_name(signature: &Object) -> &Object {
    if signature.car().is_cons() { signature.car().car() } else { signature.car() }
}

impl Events<'_> {
    fn open_group(
        &mut self,
        stand_in: StandIn,
        event: &Object,
        members: Vec<Rc<Definition>>,
        constraints: Vec<Claim>,
    ) {
        let (event, place, since) = (event.clone(), self.place, self.loader.names.now());
        self.loader.open.add(OpenGroup { stand_in, event, place, since, members, constraints });
    }

    fn open_function(&self, name: &Object) -> Option<Rc<Definition>> {
        self.current(name.as_symbol()?).filter(|known| self.loader.open.group_of(known).is_some())
    }

    /// Whether an event that introduces `name` repeats one that is in force.
    pub(super) fn is_open_already(&mut self, name: &Object) -> bool {
        // Bound again, since this event may outlast a local original.
        self.open_function(name).map(|known| self.bind(known)).is_some()
    }

    /// The witnesses of an `encapsulate` that is about to end, if every signature has one.
    pub(super) fn witnesses(&self, signatures: &Object) -> Option<Vec<Rc<Definition>>> {
        let witness = |signature| self.current(signature_name(signature).as_symbol()?);
        let is_function = |it: &Rc<Definition>| matches!(it.kind, Kind::Function(_));
        signatures.iter().map(|signature| witness(signature).filter(is_function)).collect()
    }

    /// Lets the witnesses stand for the constrained functions from now on.
    pub(super) fn export_witnesses(
        &mut self,
        events: &Object,
        witnesses: Vec<Rc<Definition>>,
        constraints: Vec<Claim>,
    ) {
        witnesses.iter().for_each(|witness| self.bind(witness.clone()));
        self.open_group(StandIn::LocalWitness, events, witnesses, constraints);
    }

    /// `(defstub name formals result)`, or with a signature in the newer style.
    pub(super) fn defstub(&mut self, event: &Object) {
        let (name, inputs) = (signature_name(event.cdr()), event.nth(1));
        let count = if inputs.is_cons() { inputs.cdr() } else { event.nth(2) }.iter().count();
        let formals: Vec<Symbol> =
            (1..=count).map(|n| self.loader.package.intern(&format!("X{n}"))).collect();
        // It takes every value, and is neither constant nor the identity, so it refutes much.
        let body = |x| form!("(if (consp $x) (car $x) (list @formals))", x, formals);
        let body = formals.first().map_or(Object::NIL, body);
        // ACL2 knows that several values form a true list.
        let result = event.cdr().cdr().iter().skip(1).find(|it| syntax::head(it) == "MV");
        let (stand_in, body) = match result {
            Some(values) => {
                let copies = values.cdr().iter().map(|_| body.clone());
                (StandIn::ArbitraryValues, Object::form(sym!("MV"), copies))
            }
            None => (StandIn::Arbitrary, body),
        };
        if let Some(symbol) = name.as_symbol().filter(|_| !self.is_open_already(name)) {
            self.define_open(stand_in, event, symbol, &formals, body);
        }
    }

    fn define_open(
        &mut self,
        stand_in: StandIn,
        event: &Object,
        name: Symbol,
        formals: &[Symbol],
        body: Object,
    ) {
        self.define_functions([&defun(name, formals, body)]);
        let members = self.current(name).into_iter().collect();
        self.open_group(stand_in, event, members, Vec::new());
    }

    /// `(defattach f g)` or `(defattach (f g) ...)`, with options.
    pub(super) fn defattach(&mut self, event: &Object) {
        let is_keyword = |item: &Object| item.as_symbol().is_some_and(Symbol::is_keyword);
        let is_checked =
            event.leaves().all(|leaf| leaf.as_symbol() != Some(Symbol::keyword("SKIP-CHECKS")));
        let pairs: Vec<&Object> = match event.nth(1) {
            Object::Cons(_) => event.cdr().iter().take_while(|item| !is_keyword(item)).collect(),
            _ => vec![event.cdr()],
        };
        self.loader.names.tick();
        let attach = |pair: &&Object| {
            let function = self.open_function(pair.car()).filter(|it| !self.is_given(it))?;
            let Kind::Function(open) = &function.kind else { return None };
            let target = pair.nth(1).as_symbol().filter(|target| *target != Symbol::NIL);
            let caller = target.and_then(|target| {
                let call = form!("($target @formals)", target, formals = open.formals);
                let kind =
                    Kind::function(&defun(function.name, &open.formals, call), self.place, false);
                Some(self.definition(function.name, self.place, kind.ok()?))
            });
            Some((function, caller))
        };
        let known: Vec<_> = pairs.iter().filter_map(attach).collect();
        // ACL2 must prove the constraints of what is attached. Only a certificate shows that it did.
        let is_free = |(function, _): &(Rc<Definition>, _)| {
            self.loader.open.group_of(function).is_some_and(|it| it.stand_in == StandIn::Arbitrary)
        };
        let is_proved = is_checked && !self.is_assumed && self.loader.books.is_certified();
        let is_sound = known.len() == pairs.len() && (is_proved || known.iter().all(is_free));
        let time = self.loader.names.now();
        self.loader.open.attach(Attaching { time, pairs: known, is_sound });
    }

    /// `(defchoose name bound free body)`.
    pub(super) fn defchoose(&mut self, event: &Object) -> Result<()> {
        let name = syntax::variable(event.nth(1), self.place)?;
        let (bound, free) =
            (self.bound_variables(event.nth(2))?, syntax::variables(event.nth(3), self.place)?);
        let parts = event
            .iter()
            .skip(4)
            .take_while(|part| !part.as_symbol().is_some_and(Symbol::is_keyword));
        let body = parts.last().ok_or_else(|| self.fault("DEFCHOOSE needs a body"))?;
        if is_strengthened(event) {
            self.define(event, Ok(Kind::Constrained));
        } else if !self.is_open_already(event.nth(1)) {
            let search = self.define_search(name, &bound, &free, body.clone());
            self.define_open(StandIn::Search, event, name, &free, search);
        }
        Ok(())
    }

    /// `(defun-sk name formals (quantifier bound body))`: the body, at a value of the bound
    /// variables that satisfies it for `exists`, or that refutes it for `forall`.
    pub(super) fn defun_sk(&mut self, event: &Object) -> Result<()> {
        let (name, free) = (
            syntax::variable(event.nth(1), self.place)?,
            syntax::variables(event.nth(2), self.place)?,
        );
        let quantifier = |part: &Object| part.car().as_symbol().map(Symbol::name);
        let formula =
            event.iter().skip(3).find(|part| matches!(quantifier(part), Some("FORALL" | "EXISTS")));
        let formula = formula.ok_or_else(|| self.fault("DEFUN-SK needs a FORALL or an EXISTS"))?;
        if self.is_open_already(event.nth(1)) {
            return Ok(());
        }
        let (bound, body) = (self.bound_variables(formula.nth(1))?, formula.nth(2).clone());
        let sought = match quantifier(formula) {
            Some("FORALL") => Object::form(sym!("NOT"), [body.clone()]),
            _ => body.clone(),
        };
        let search = self.define_search(name, &bound, &free, sought);
        // Any witness gives the same truth value, but a strengthened choice is a particular one.
        if !is_strengthened(event) {
            let usual = || self.loader.package.intern(&format!("{}-WITNESS", name.name()));
            let skolem =
                option(event, "SKOLEM-NAME").and_then(Object::as_symbol).unwrap_or_else(usual);
            self.define_open(StandIn::Search, event, skolem, &free, search.clone());
        }
        self.define_open(
            StandIn::Quantifier,
            event,
            name,
            &free,
            with_choice(&bound, search, body),
        );
        Ok(())
    }

    fn bound_variables(&self, form: &Object) -> Result<Vec<Symbol>> {
        syntax::variables(
            &if form.is_cons() { form.clone() } else { Object::list([form.clone()]) },
            self.place,
        )
    }

    /// A form whose value is the first candidate for `bound` that satisfies `condition`. If none
    /// does, one might still exist, so the form has no value.
    fn define_search(
        &mut self,
        name: Symbol,
        bound: &[Symbol],
        free: &[Symbol],
        condition: Object,
    ) -> Object {
        let search =
            Symbol::with_home("pythia", &format!("{}::{}", name.package_name(), name.name()));
        let is_found = with_choice(bound, form!("(car %candidates)"), condition);
        let next = form!("($search (cdr %candidates) @free)", search, free);
        let step = form!("(if $is_found (car %candidates) $next)", is_found, next);
        let body = form!("(if (consp %candidates) $step (%undetermined $name))", step, name);
        self.define_functions([&form!(
            "(defun $search (%candidates @free) $body)",
            search,
            free,
            body
        )]);
        let (count, all) = (bound.len(), sym!("%WITNESS-CANDIDATES"));
        form!("($search ($all $count (list @free)) @free)", search, all, count, free)
    }

    /// `defaxiom`, or `skip-proofs` around `events`.
    pub(super) fn assume(&mut self, event: &Object, events: &Object) -> Result<()> {
        let outer = std::mem::replace(&mut self.is_assumed, true);
        let outcome = self.run_all(events);
        self.is_assumed = outer;
        self.loader.names.tick();
        self.loader.open.assume(event, self.place, self.loader.names.now());
        outcome
    }
}

fn option<'a>(event: &'a Object, name: &str) -> Option<&'a Object> {
    let keyword = Object::from(Symbol::keyword(name));
    event.tails().find(|tail| *tail.car() == keyword).map(|tail| tail.nth(1))
}

fn is_strengthened(event: &Object) -> bool {
    option(event, "STRENGTHEN").is_some_and(|value| !value.is_nil())
}
