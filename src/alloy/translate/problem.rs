//! One command on the model finder.

use smallvec::smallvec;

use super::frame::Frame;
use super::scopes::{self, Hierarchy};
use super::translator::Translator;
use super::{Failure, naming};
use crate::alloy::instance;
use crate::alloy::model::{Command, FieldId, FunctionId, Model, Scopes, SigId, VariableId};
use crate::budget::Meter;
use crate::circuit::Backend;
use crate::relational::{
    Error, Evaluator, Finder, Formula, Instance, Integers, Options, Overflow, Relation, TupleSet,
};
use crate::source::{Diagnostic, Place};

const MEMORY: usize = 2 << 30;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub overflow: Overflow,
    /// As [`Options::symmetry_breaking`].
    pub symmetry_breaking: usize,
    pub seed: u64,
    pub backend: Backend,
}

pub struct Problem<'a> {
    pub finder: Finder,
    frame: Frame,
    formula: Formula,
    /// The width of the finder's words.
    bits: u32,
    origin: Origin<'a>,
    meter: Meter,
}

/// What is needed to say where in the model the finder met a fault.
struct Origin<'a> {
    model: &'a Model,
    place: Option<Place>,
    higher_order: Vec<(String, VariableId, Place)>,
}

impl<'a> Problem<'a> {
    pub fn of_command(
        model: &'a Model,
        command: &'a Command,
        settings: Settings,
        meter: &Meter,
    ) -> Result<Self, Failure> {
        if let Some(refusal) = &command.refusal {
            return Err(refusal.clone().into());
        }
        let mut frame = frame(model, &command.scopes, command.place)?;
        command.strings.iter().for_each(|text| _ = frame.string(text));
        let mut translator = Translator::new(model, frame, &command.label, meter);
        let mut parts = translator.axioms()?;
        parts.push(translator.formula(&command.goal)?);
        Problem::new(translator, parts, None, command.place, settings, meter)
    }

    /// Instances in which the unary `subject` is one atom of `sig` that satisfies `predicate`.
    pub fn of_predicate(
        model: &'a Model,
        predicate: FunctionId,
        (subject, sig): (&Relation, SigId),
        scopes: &Scopes,
        settings: Settings,
        meter: &Meter,
    ) -> Result<Self, Failure> {
        let mut translator = Translator::new(model, frame(model, scopes, None)?, "", meter);
        let (mut parts, atom) = (translator.axioms()?, subject.expr());
        translator.note_lone(&atom);
        parts.extend([atom.one(), atom.subset_of(&translator.sigs[sig.0])]);
        parts.push(translator.apply(predicate, smallvec![atom])?.formula());
        Problem::new(translator, parts, Some((subject, sig)), None, settings, meter)
    }

    fn new(
        translator: Translator<'a>,
        parts: Vec<Formula>,
        subject: Option<(&Relation, SigId)>,
        place: Option<Place>,
        settings: Settings,
        meter: &Meter,
    ) -> Result<Self, Failure> {
        let (model, (frame, higher_order)) = (translator.model, translator.finish());
        let mut bounds = frame.bounds(model, MEMORY, place, meter)?;
        if let Some((subject, sig)) = subject {
            let upper = bounds.get(&frame.sigs[sig.0]).map(|(_, upper)| upper.clone());
            bounds.bound_above(subject, upper.unwrap_or(TupleSet::empty(1)));
        }
        // With no integer atoms the Analyzer still counts, on words that can number the universe.
        let bits = match frame.sizes.bitwidth {
            0 => (bounds.universe().size() + 1).next_power_of_two().ilog2() + 1,
            bits => bits,
        };
        let Settings { overflow, symmetry_breaking, seed, backend } = settings;
        let integers = Integers::Wrapping { bits, overflow };
        let options =
            Options { integers, symmetry_breaking, skolemise: true, seed, backend, memory: MEMORY };
        let (formula, origin) = (Formula::and_all(parts), Origin { model, place, higher_order });
        let finder =
            Finder::new(&formula, &bounds, &options, meter).map_err(|e| origin.explain(e))?;
        Ok(Problem { finder, frame, formula, bits, origin, meter: meter.clone() })
    }

    pub fn sig(&self, sig: SigId) -> &Relation {
        &self.frame.sigs[sig.0]
    }

    pub fn field(&self, field: FieldId) -> &Relation {
        &self.frame.fields[field.0]
    }

    pub fn explain(&self, error: Error) -> Failure {
        self.origin.explain(error)
    }

    /// Whether the instance would be none if overflow were forbidden.
    pub fn depends_on_overflow(&self, instance: &Instance) -> Result<bool, Error> {
        let strict = Integers::Wrapping { bits: self.bits, overflow: Overflow::Forbid };
        Ok(self.finder.may_overflow()
            && !Evaluator::new(instance, strict, &self.meter)?.holds(&self.formula)?)
    }

    /// The instance as the Analyzer presents it.
    pub fn present(&self, title: &str, found: &Instance) -> instance::Instance {
        naming::present(self.origin.model, &self.frame, title, found)
    }

    /// By atom, its name and the most specific signature that has it.
    pub fn names(&self, found: &Instance) -> Vec<(String, SigId)> {
        naming::names(self.origin.model, &self.frame, found)
    }
}

fn frame(model: &Model, scopes: &Scopes, place: Option<Place>) -> Result<Frame, Diagnostic> {
    let hierarchy = Hierarchy::of(model);
    let sizes = scopes::derive(model, &hierarchy, scopes, place)?;
    Ok(Frame::new(model, hierarchy, sizes))
}

impl Origin<'_> {
    fn explain(&self, error: Error) -> Failure {
        let quantifier = match &error {
            Error::Stopped(stop) => return Failure::Stopped(*stop),
            Error::HigherOrder { variable } => self.higher_order.iter().find(|q| q.0 == *variable),
            Error::TooLarge { .. } | Error::Unbound { .. } => None,
        };
        let Some((_, id, place)) = quantifier else {
            return Diagnostic::new(error.to_string(), self.place).into();
        };
        let cause = Error::HigherOrder { variable: self.model[*id].name.clone() };
        let help = "a variable may range over sets only where one example of it is enough";
        Diagnostic::new(cause.to_string(), *place).with_help(help).into()
    }
}
