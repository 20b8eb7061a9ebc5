//! One command on the model finder.

use smallvec::smallvec;

use super::frame::SigFrame;
use super::scopes::{self, SigTree};
use super::translator::CommandTranslator;
use super::{AlloyFailure, naming};
use crate::alloy::instance;
use crate::alloy::model::{
    AlloyCommand, AlloyFunctionId, FieldId, Model, Scopes, SigId, VariableId,
};
use crate::budget::Meter;
use crate::circuit::Backend;
use crate::relational::{
    Finder, FinderError, FinderOptions, Formula, Instance, InstanceEvaluator, IntSemantics,
    Overflow, Relation, TupleSet,
};
use crate::source::{Diagnostic, Place};

const MEMORY: usize = 2 << 30;

#[derive(Clone, Copy, Debug)]
pub struct AlloySettings {
    pub overflow: Overflow,
    /// As [`FinderOptions::symmetry_breaking`].
    pub symmetry_breaking: usize,
    pub seed: u64,
    pub backend: Backend,
}

pub struct CommandProblem<'a> {
    pub finder: Finder,
    frame: SigFrame,
    formula: Formula,
    /// The width of the finder's words.
    bits: u32,
    origin: FaultOrigin<'a>,
    meter: Meter,
}

/// What is needed to say where in the model the finder met a fault.
struct FaultOrigin<'a> {
    model: &'a Model,
    place: Option<Place>,
    higher_order: Vec<(String, VariableId, Place)>,
}

impl<'a> CommandProblem<'a> {
    pub fn of_command(
        model: &'a Model,
        command: &'a AlloyCommand,
        settings: AlloySettings,
        meter: &Meter,
    ) -> Result<Self, AlloyFailure> {
        if let Some(refusal) = &command.refusal {
            return Err(refusal.clone().into());
        }
        let mut frame = frame(model, &command.scopes, command.place)?;
        command.strings.iter().for_each(|text| _ = frame.string(text));
        let mut translator = CommandTranslator::new(model, frame, &command.label, meter);
        let mut parts = translator.axioms()?;
        parts.push(translator.formula(&command.goal)?);
        CommandProblem::new(translator, parts, None, command.place, settings, meter)
    }

    /// Instances in which the unary `subject` is one atom of `sig` that satisfies `predicate`.
    pub fn of_predicate(
        model: &'a Model,
        predicate: AlloyFunctionId,
        (subject, sig): (&Relation, SigId),
        scopes: &Scopes,
        settings: AlloySettings,
        meter: &Meter,
    ) -> Result<Self, AlloyFailure> {
        let mut translator = CommandTranslator::new(model, frame(model, scopes, None)?, "", meter);
        let (mut parts, atom) = (translator.axioms()?, subject.expr());
        translator.note_lone(&atom);
        parts.extend([atom.one(), atom.subset_of(&translator.sigs[sig.0])]);
        parts.push(translator.apply(predicate, smallvec![atom])?.formula());
        CommandProblem::new(translator, parts, Some((subject, sig)), None, settings, meter)
    }

    fn new(
        translator: CommandTranslator<'a>,
        parts: Vec<Formula>,
        subject: Option<(&Relation, SigId)>,
        place: Option<Place>,
        settings: AlloySettings,
        meter: &Meter,
    ) -> Result<Self, AlloyFailure> {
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
        let AlloySettings { overflow, symmetry_breaking, seed, backend } = settings;
        let integers = IntSemantics::Wrapping { bits, overflow };
        let options = FinderOptions {
            integers,
            symmetry_breaking,
            skolemise: true,
            seed,
            backend,
            memory: MEMORY,
        };
        let (formula, origin) =
            (Formula::and_all(parts), FaultOrigin { model, place, higher_order });
        let finder =
            Finder::new(&formula, &bounds, &options, meter).map_err(|e| origin.explain(e))?;
        Ok(CommandProblem { finder, frame, formula, bits, origin, meter: meter.clone() })
    }

    pub fn sig(&self, sig: SigId) -> &Relation {
        &self.frame.sigs[sig.0]
    }

    pub fn field(&self, field: FieldId) -> &Relation {
        &self.frame.fields[field.0]
    }

    pub fn explain(&self, error: FinderError) -> AlloyFailure {
        self.origin.explain(error)
    }

    /// Whether the instance would be none if overflow were forbidden.
    pub fn depends_on_overflow(&self, instance: &Instance) -> Result<bool, FinderError> {
        let strict = IntSemantics::Wrapping { bits: self.bits, overflow: Overflow::Forbid };
        Ok(self.finder.may_overflow()
            && !InstanceEvaluator::new(instance, strict, &self.meter)?.holds(&self.formula)?)
    }

    /// The instance as the Analyzer presents it.
    pub fn present(&self, title: &str, found: &Instance) -> instance::AlloyInstance {
        naming::present(self.origin.model, &self.frame, title, found)
    }

    /// By atom, its name and the most specific signature that has it.
    pub fn names(&self, found: &Instance) -> Vec<(String, SigId)> {
        naming::names(self.origin.model, &self.frame, found)
    }
}

fn frame(model: &Model, scopes: &Scopes, place: Option<Place>) -> Result<SigFrame, Diagnostic> {
    let hierarchy = SigTree::of(model);
    let sizes = scopes::derive(model, &hierarchy, scopes, place)?;
    Ok(SigFrame::new(model, hierarchy, sizes))
}

impl FaultOrigin<'_> {
    fn explain(&self, error: FinderError) -> AlloyFailure {
        let quantifier = match &error {
            FinderError::Stopped(stop) => return AlloyFailure::Stopped(*stop),
            FinderError::HigherOrder { variable } => {
                self.higher_order.iter().find(|q| q.0 == *variable)
            }
            FinderError::TooLarge { .. } | FinderError::Unbound { .. } => None,
        };
        let Some((_, id, place)) = quantifier else {
            return Diagnostic::new(error.to_string(), self.place).into();
        };
        let cause = FinderError::HigherOrder { variable: self.model[*id].name.clone() };
        let help = "a variable may range over sets only where one example of it is enough";
        Diagnostic::new(cause.to_string(), *place).with_help(help).into()
    }
}
