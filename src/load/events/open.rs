//! Events that introduce a function without defining it, or that assume something unproved.

use std::rc::Rc;

use super::Events;
use crate::lisp::{Object, Symbol, sym};
use crate::load::definition::{Definition, Kind};
use crate::load::open::{Attaching, Constraints, OpenGroup, StandIn};
use crate::load::quantifier::{self, Definer};
use crate::load::template::form;
use crate::load::{Claim, Loader, Result, syntax};
use crate::source::Place;

fn defun(name: Symbol, formals: &[Symbol], body: Object) -> Object {
    form!("(defun $name $formals $body)", name, formals, body)
}

/// The name in `((name * ...) => *)` or in `(name formals result)`.
pub(super) fn signature_name(signature: &Object) -> &Object {
    if signature.car().is_cons() { signature.car().car() } else { signature.car() }
}

impl Definer for Events<'_> {
    fn loader(&mut self) -> &mut Loader {
        self.loader
    }

    fn place(&self) -> Place {
        self.place
    }

    fn define_function(&mut self, name: Symbol, formals: &[Symbol], body: Object) -> Result<()> {
        self.define_functions([&defun(name, formals, body)]);
        Ok(())
    }
}

impl Events<'_> {
    pub(super) fn defchoose(&mut self, event: &Object) -> Result<()> {
        if quantifier::option(event, "STRENGTHEN").is_some() {
            self.define(event, Ok(Kind::Constrained));
        } else if !self.is_open_already(event.nth(1)) {
            quantifier::defchoose(self, event)?;
        }
        Ok(())
    }

    pub(super) fn defun_sk(&mut self, event: &Object) -> Result<()> {
        if self.is_open_already(event.nth(1)) {
            return Ok(());
        }
        quantifier::defun_sk(self, event)?;
        if quantifier::option(event, "STRENGTHEN").is_some() {
            let group = self
                .open_function(event.nth(1))
                .and_then(|it| self.loader.open.group_of(&it).cloned());
            let witness = group.and_then(|it| Some(it.quantifier.as_ref()?.witness));
            witness.into_iter().for_each(|it| self.constrain(&Object::form(it, [Object::NIL])));
        }
        Ok(())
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
        members: Vec<Rc<Definition>>,
        claims: Vec<Claim>,
        constraints: Option<Constraints>,
    ) {
        members.iter().for_each(|witness| self.bind(witness.clone()));
        let group =
            self.loader.new_group(StandIn::LocalWitness, events, members[0].name, self.place);
        self.loader.open.add(OpenGroup { members, claims, constraints, ..group });
    }

    /// `(defstub name formals result)`, or with a signature in the newer style.
    pub(super) fn defstub(&mut self, event: &Object) {
        let (name, inputs) = (signature_name(event.cdr()), event.nth(1));
        let written = if inputs.is_cons() { inputs.cdr() } else { event.nth(2) };
        let numbered =
            (1..=written.iter().count()).map(|n| self.loader.package.intern(&format!("X{n}")));
        let is_named = !written.iter().any(|it| matches!(syntax::name_of(it), "*" | "STATE"));
        let named = syntax::variables(written, self.place).ok().filter(|_| is_named);
        let formals = named.unwrap_or_else(|| numbered.collect());
        // It takes every value, and is neither constant nor the identity, so it refutes much.
        let body = |x| form!("(if (consp $x) (car $x) (list @formals))", x, formals);
        let body = formals.first().map_or(Object::NIL, body);
        // ACL2 knows that several values form a true list.
        let result = event.cdr().cdr().iter().skip(1).find(|it| syntax::head(it) == "MV");
        let copies =
            |values: &Object| Object::form(sym!("MV"), values.cdr().iter().map(|_| body.clone()));
        let body = result.map_or(body.clone(), copies);
        if let Some(name) = name.as_symbol().filter(|_| !self.is_open_already(name)) {
            self.define_functions([&defun(name, &formals, body)]);
            let is_list = result.map(|_| form!("(true-listp ($name @formals))", name, formals));
            let claims = is_list.iter().map(|it| self.new_claim(None, it, None)).collect();
            let constraints = Some(Constraints { claims, functions: Vec::new() });
            let group = OpenGroup {
                constraints,
                ..self.loader.new_group(StandIn::Arbitrary, event, name, self.place)
            };
            self.loader.open.add(group);
        }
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
            let constraints =
                self.loader.open.group_of(function).and_then(|it| it.constraints.as_ref());
            constraints.is_some_and(|it| it.claims.is_empty() && it.functions.is_empty())
        };
        let is_proved = is_checked && !self.is_assumed && self.loader.books.is_certified();
        let is_sound = known.len() == pairs.len() && (is_proved || known.iter().all(is_free));
        let time = self.loader.names.now();
        self.loader.open.attach(Attaching { time, pairs: known, is_sound });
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
