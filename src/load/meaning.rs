//! Gives definitions their meanings on demand: bodies to functions, values to constants.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Constant, Definition, Defun, Kind};
use super::epoch::{Epoch, Purpose};
use super::lists;
use super::macros::{Effort, Macro};
use super::names::Time;
use super::template::all;
use super::translate::Context;
use super::{Loader, Result};
use crate::budget::{Limits, Meter, Stop, deep};
use crate::eval::{EntryPoint, Machine, Stuck};
use crate::lisp::{Object, Packages, ReadContext, Symbol, Version, sym};
use crate::logic::{Function, FunctionId, Meaning, Native, Role, Term, TermKind, World};
use crate::source::{Diagnostic, Place};

/// For one constant or one expansion: a fraction of a second.
const FUEL: u64 = 20_000_000;

/// Runs macros and constants.
pub struct MacroEvaluator {
    machine: Machine,
    meter: Meter,
    pub limits: Limits,
    stop: Cell<Option<Stop>>,
    /// A function without a body, which stands for a hard error so that it ends the run.
    pub abort: FunctionId,
    /// For a function that `:program` mode calls, its twin that runs as raw Lisp does.
    raw_twins: FxHashMap<FunctionId, FunctionId>,
    raw: FxHashSet<FunctionId>,
    /// The functions whose bodies are being translated.
    unfinished: Vec<FunctionId>,
}

/// A function without formals that no file defines.
pub fn internal(name: Symbol, place: Option<Place>, meaning: OnceLock<Meaning>) -> Function {
    let (formals, native, is_outside_contract, role) = Default::default();
    Function { name, formals, place, built_in: true, native, is_outside_contract, role, meaning }
}

impl MacroEvaluator {
    pub fn new(world: &Arc<World>, limits: Limits) -> MacroEvaluator {
        let abort = world.add(internal(sym!("HARD-ERROR"), None, OnceLock::new()));
        let meter = Meter::new(Limits { units: None, ..limits.clone() });
        let machine = Machine::new(world.clone(), meter.clone());
        let (stop, raw_twins, raw, unfinished) = Default::default();
        MacroEvaluator { machine, meter, limits, stop, abort, raw_twins, raw, unfinished }
    }

    /// Why no more work may be done. It lasts, since what was cut short has been remembered.
    pub fn stop(&self) -> Option<Stop> {
        let stop = self.stop.get().or(self.meter.spend(0).and(self.limits.check_clock()).err());
        self.stop.set(stop);
        stop
    }

    pub fn require_running(&self, place: impl Into<Option<Place>>) -> Result<()> {
        self.stop().map_or(Ok(()), |stop| Err(Diagnostic::new(stop.to_string(), place)))
    }

    pub fn spent(&self) -> u64 {
        self.meter.spent()
    }

    /// The value, or why there is none.
    pub fn run(
        &mut self,
        entry: EntryPoint,
        values: &[Object],
        world: &World,
    ) -> Result<Object, String> {
        self.machine.run_keeping_places(entry, values, FUEL).map_err(|stuck| match stuck {
            Stuck::Undefined(id) if id == self.abort => "it signals an error".to_owned(),
            Stuck::Undefined(id) => match world.function(id).meaning.get() {
                Some(Meaning::Faulty(fault)) => fault.summary(&world.sources),
                _ => stuck.describe(world),
            },
            _ => stuck.describe(world),
        })
    }
}

impl Loader {
    /// Reads calls as of `time` from now on, and returns the epoch that this replaces.
    pub(super) fn move_to(&mut self, time: Time, purpose: Purpose) -> Epoch {
        let attached = self.open.last_attached(time).filter(|_| purpose != Purpose::Define);
        let since = attached.max(self.redefinitions.last(time)).unwrap_or_default();
        std::mem::replace(&mut self.epoch, Epoch { purpose, since, trial: 0, layer: 0 })
    }

    /// The function's place in the world. `definition` is the one that holds `defun`.
    pub(super) fn function_id(&mut self, definition: &Rc<Definition>, defun: &Defun) -> FunctionId {
        let built_in = definition.time == Time::PRELUDE;
        let trial = self.trial.affecting(definition.time);
        let layer = self.open.layers.affecting(definition.time);
        let epoch = if built_in { Epoch::default() } else { Epoch { trial, layer, ..self.epoch } };
        if let Some((_, id)) =
            self.names.ids_of(definition).iter().rfind(|(known, _)| *known == epoch)
        {
            return *id;
        }
        let latest = self.redefinitions.follow(definition, epoch.since).clone();
        let meaning = match &latest.kind {
            Kind::Faulty(fault) => Meaning::Faulty(fault.clone()).into(),
            Kind::Function(new) if !Rc::ptr_eq(&latest, definition) => {
                return self.function_id(&latest, new);
            }
            _ => OnceLock::new(),
        };
        let (name, role) = match (defun.role.get(), self.open.group_of(definition)) {
            (role @ (Role::Matrix(name) | Role::Search(name)), _) => (name, role),
            (_, Some(group)) if group.quantifier.is_none() => (definition.name, Role::Open),
            (role, _) => (definition.name, role),
        };
        let id = self.world.add(Function {
            name,
            formals: defun.formals.clone(),
            place: (!built_in).then_some(definition.place),
            built_in: built_in || role == Role::Search(name),
            role,
            native: Native::from_name(name.name()).filter(|_| built_in && defun.contract.is_none()),
            is_outside_contract: false,
            meaning,
        });
        self.names.record_function(id, definition.clone());
        self.names.ids_of(definition).push((epoch, id));
        id
    }

    /// The function as raw Lisp calls it, where `mbe` is its `:exec` arm. That matters only in the
    /// user's own text, whose guards may be unverified.
    pub(super) fn raw_function_id(
        &mut self,
        definition: &Rc<Definition>,
        defun: &Defun,
    ) -> FunctionId {
        let id = self.function_id(definition, defun);
        if defun.is_program.get()
            || definition.time == Time::PRELUDE
            || self.books.holds(definition.place)
        {
            return id;
        }
        if let Some(twin) = self.evaluator.raw_twins.get(&id) {
            return *twin;
        }
        let known = std::mem::take(self.names.ids_of(definition));
        let twin = self.function_id(definition, defun);
        *self.names.ids_of(definition) = known;
        self.evaluator.raw_twins.insert(id, twin);
        self.evaluator.raw.insert(twin);
        twin
    }

    /// Translates every function that `term` reaches, and returns them, nearest first.
    pub(super) fn complete(&mut self, term: &Term) -> Result<Vec<FunctionId>> {
        self.translate_reached(term, true)
    }

    /// Unless `is_strict`, a fault is left for a run to meet.
    pub(super) fn translate_reached(
        &mut self,
        term: &Term,
        is_strict: bool,
    ) -> Result<Vec<FunctionId>> {
        let (world, abort) = (self.world.clone(), self.evaluator.abort);
        let mut reached = world.reach(term.callees(), |id| {
            self.evaluator.require_running(None)?;
            let meaning = &world.function(id).meaning;
            // A body needs only earlier functions, but a redefinition can make a cycle of that.
            let is_due = id != abort && !self.evaluator.unfinished.contains(&id);
            match is_due.then(|| meaning.get_or_init(|| self.translate_function(id))) {
                Some(Meaning::Faulty(fault)) if is_strict => Err(fault.clone()),
                _ => Ok(()),
            }
        })?;
        reached.retain(|id| *id != abort);
        self.evaluator.require_running(None)?;
        Ok(reached)
    }

    /// A term that stands for one that could not be translated, and fails if it is run.
    pub(super) fn faulty_term(&mut self, fault: Diagnostic) -> Term {
        let function = internal(sym!("HARD-ERROR"), fault.place, Meaning::Faulty(fault).into());
        Term::call(self.world.add(function), [])
    }

    /// A call that has no value, since the logic does not say what `name` gives there.
    pub(super) fn undetermined_term(&mut self, name: Symbol) -> Term {
        Term::call(self.world.add(internal(name, None, Meaning::Open.into())), [])
    }

    fn translate_function(&mut self, id: FunctionId) -> Meaning {
        self.evaluator.unfinished.push(id);
        let body = self.function_body(id);
        self.evaluator.unfinished.pop();
        body.map_or_else(Meaning::Faulty, Meaning::Defined)
    }

    fn function_body(&mut self, id: FunctionId) -> Result<Term> {
        let own = self.names.of_function(id).expect("only a defun is given an id").clone();
        if self.epoch.purpose == Purpose::Refute
            && let Some(body) = self.adopted_body(&own)
        {
            return body;
        }
        let definition = self.timeline().stand_in(&own)?.clone();
        let defun = definition.defun().expect("it is a defun");
        let is_raw = defun.is_program.get() || self.evaluator.raw.contains(&id);
        self.translate_body(&definition, defun, &defun.body.form, is_raw)
    }

    /// Outside its input contract a function has no value, so no counterexample can rest on one.
    pub(super) fn translate_body(
        &mut self,
        definition: &Definition,
        defun: &Defun,
        form: &Object,
        is_raw: bool,
    ) -> Result<Term> {
        let context = |place| Context::function(definition, place, defun.formals.clone());
        let body = self.translate(form, context(defun.body.place).raw_if(is_raw))?;
        let Some(contract) = defun.contract.as_ref().filter(|it| !it.input.is_empty()) else {
            return Ok(body);
        };
        let test =
            self.translate(&all(contract.input.iter().cloned()), context(definition.place))?;
        let outside = internal(definition.name, None, Meaning::Open.into());
        let outside = self.world.add(Function { is_outside_contract: true, ..outside });
        Ok(Term::new(TermKind::If([test, body, Term::call(outside, [])])))
    }

    pub(super) fn require_logic_mode(&self, functions: &[FunctionId]) -> Result<()> {
        let mut definitions = functions.iter().filter_map(|id| self.names.of_function(*id));
        match definitions.find(|it| matches!(&it.kind, Kind::Function(f) if f.is_program.get())) {
            Some(found) => {
                let message = format!("{} is in :program mode, outside the logic", found.name);
                Err(Diagnostic::new(message, found.place).with_help("define it in :logic mode"))
            }
            None => Ok(()),
        }
    }

    /// Makes `form` ready to run on values for the context's variables.
    pub(super) fn compile(&mut self, form: &Object, context: Context) -> Result<EntryPoint> {
        let variables = context.variables().to_vec();
        let purpose = if context.makes_event() { Purpose::Run } else { Purpose::Define };
        let time = context.time();
        let outer = self.move_to(time, purpose);
        let term = self.translate(form, context);
        let term = term.and_then(|term| {
            let reached = self.translate_reached(&term, false)?;
            if purpose == Purpose::Run {
                self.timeline().require_known_attachments(&reached, time)?;
            }
            Ok(term)
        });
        self.epoch = outer;
        Ok(self.evaluator.machine.compile(&term?, &variables))
    }

    /// The value of `form` after all that is loaded. Faults call it `name`.
    pub(super) fn value_now(
        &mut self,
        name: Symbol,
        form: &Object,
        place: Place,
    ) -> Result<Object> {
        self.names.tick();
        let owner = Definition { name, place, time: self.names.now(), kind: Kind::Constrained };
        self.value_of(&owner, &form.clone().into())
    }

    /// Expands `call` once. `definition` is the one that holds `the_macro`.
    pub(super) fn expand(
        &mut self,
        definition: &Definition,
        the_macro: &Macro,
        call: &Object,
        place: Place,
        effort: &mut Effort,
    ) -> Result<Object> {
        let (Macro { parameters, body, entry, .. }, name) = (the_macro, definition.name);
        let fault = |message| Diagnostic::new(message, place);
        let values = parameters.values(name, call).map_err(fault)?;
        let compile = || {
            let variables = parameters.variables();
            self.compile(&body.form, Context::evaluated(definition, body.place, variables))
        };
        let entry = entry.get_or_init(compile)?;
        let spent_before = self.evaluator.spent();
        let expansion = self.evaluator.run(entry, &values, &self.world);
        let expansion = expansion.map_err(|why| fault(format!("cannot expand {name}: {why}")))?;
        effort.charge(self.evaluator.spent() - spent_before, &expansion, name, place)?;
        Ok(expansion)
    }

    fn constant_at(&mut self, name: Symbol, time: Time) -> Option<Object> {
        let definition = self.lookup(name, time)?;
        let Kind::Constant(constant) = &definition.kind else { return None };
        deep(|| self.value_of(&definition, constant)).ok()
    }

    /// The value of `constant`. `definition` is the one that holds it.
    pub(super) fn value_of(
        &mut self,
        definition: &Definition,
        constant: &Constant,
    ) -> Result<Object> {
        let evaluate = || {
            let Definition { name, place, .. } = *definition;
            let mut value_of = |name| self.constant_at(name, definition.time.previous());
            if let Some(list) = lists::constant_list(&constant.form, &mut value_of) {
                return Ok(list);
            }
            let entry =
                self.compile(&constant.form, Context::evaluated(definition, place, vec![]))?;
            let value = self.evaluator.run(entry, &[], &self.world);
            value.map_err(|why| Diagnostic::new(format!("cannot evaluate {name}: {why}"), place))
        };
        constant.value.get_or_init(evaluate)
    }
}

impl ReadContext for Loader {
    fn packages(&self) -> &Packages {
        &self.world.packages
    }

    fn constant(&mut self, name: Symbol) -> Option<Object> {
        self.constant_at(name, self.names.now())
    }

    fn release(&self) -> Option<Version> {
        Some(self.release.version())
    }

    fn note_host_marker(&mut self) {
        self.release.has_host_markers = true;
    }
}
