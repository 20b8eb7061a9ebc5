//! One command on the model finder.

use std::ops::RangeInclusive;

use itertools::Itertools;
use smallvec::smallvec;

use super::frame::SigFrame;
use super::guards::{GuardedLine, Guards};
use super::int::{IntegerUses, Misfit};
use super::scopes::{self, SigTree, UsedScope};
use super::translation::{FaultOrigin, MEMORY, Translation};
use super::translator::CommandTranslator;
use super::{AlloyFailure, extension, naming};
use crate::alloy::instance::AlloyInstance;
use crate::alloy::model::{AlloyCommand, AlloyFunctionId, FieldId, Model, Scopes, SigId};
use crate::alloy::temporal::{Replay, Trace, TraceSearch};
use crate::budget::Meter;
use crate::circuit::Backend;
use crate::relational::{
    Assumption, Finder, FinderError, FinderOptions, Formula, Instance, InstanceEvaluator,
    IntSemantics, Overflow, Relation, RelationBounds, TupleSet,
};
use crate::source::{Diagnostic, Place, Sources};

#[derive(Clone, Copy, Debug)]
pub struct AlloySettings {
    pub overflow: Overflow,
    /// As [`FinderOptions::symmetry_breaking`].
    pub symmetry_breaking: usize,
    pub seed: u64,
    pub backend: Backend,
    /// How often a function may call itself.
    pub recursion: Option<usize>,
}

/// A command, or a variant of it.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub command: &'a AlloyCommand,
    pub scopes: &'a Scopes,
    /// Without it, the question is whether the facts have an instance.
    pub has_goal: bool,
    /// With these, each line has a switch, and a trace has the greatest length.
    pub sources: Option<&'a Sources>,
}

pub struct CommandProblem<'a> {
    pub finder: Finder,
    /// Set if the problem is temporal.
    traces: Option<TraceSearch>,
    /// The last instance of a static problem, until it is excluded.
    last: Option<Instance>,
    pub(super) frame: SigFrame,
    formula: Formula,
    /// The width of the finder's words.
    pub(super) bits: u32,
    steps: Option<RangeInclusive<usize>>,
    integers: IntegerUses,
    /// Each with its switch.
    lines: Vec<(GuardedLine, Formula)>,
    pub(super) settings: AlloySettings,
    pub(super) origin: FaultOrigin<'a>,
    pub(super) meter: Meter,
}

impl<'a> CommandProblem<'a> {
    /// Its instances extend the `earlier` one, which comes with its own problem.
    pub fn of_command(
        model: &'a Model,
        Question { command, scopes, has_goal, sources }: Question,
        earlier: Option<(&CommandProblem, &Instance)>,
        settings: AlloySettings,
        meter: &Meter,
    ) -> Result<Self, AlloyFailure> {
        let recursion = command.recursion.as_ref().filter(|_| settings.recursion.is_none());
        if let Some(refusal) = command.refusal.as_ref().or(recursion) {
            return Err(refusal.clone().into());
        }
        let mut steps = scopes::steps(scopes)?;
        let mut frame = frame(model, scopes, command.place)?;
        command.strings.iter().for_each(|text| _ = frame.string(text));
        if sources.is_some() {
            frame.orderings.retain(|ordering| ordering.is_built_in);
            steps = *steps.end()..=*steps.end();
        }
        let mut translator = CommandTranslator::new(model, frame, &command.label, meter);
        translator.guards = sources.map(Guards::new);
        translator.recursion = settings.recursion.filter(|_| command.recursion.is_some());
        let mut parts = translator.axioms()?;
        if has_goal {
            parts.push(translator.goal(command)?);
        }
        let translation = Translation::of(model, translator, parts, command.place);
        let is_temporal = translation.formula.summary().has_foreign;
        if let Some(steps) = scopes.steps.filter(|_| has_goal && !is_temporal) {
            let cause = "`steps` has a scope, but nothing is `var` and no operator is temporal";
            return Err(Diagnostic::new(cause, steps.place).into());
        }
        let mut bounds = translation.bounds(meter)?;
        if let Some((problem, instance)) = earlier {
            let frames = [&problem.frame, &translation.frame];
            extension::keep_fields(model, frames, instance, &mut bounds, command.place)?;
        }
        CommandProblem::new(translation, bounds, is_temporal.then_some(steps), settings, meter)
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
        let translation = Translation::of(model, translator, parts, None);
        if translation.formula.summary().has_foreign {
            let cause = "inputs cannot be drawn from a temporal model";
            return Err(Diagnostic::new(cause, model.first_variable()).into());
        }
        let mut bounds = translation.bounds(meter)?;
        let upper = bounds.get(&translation.frame.sigs[sig.0]).map(|(_, upper)| upper.clone());
        bounds.bound_above(subject, upper.unwrap_or(TupleSet::empty(1)));
        CommandProblem::new(translation, bounds, None, settings, meter)
    }

    fn new(
        Translation { frame, formula, integers, lines, origin }: Translation<'a>,
        bounds: RelationBounds,
        steps: Option<RangeInclusive<usize>>,
        settings: AlloySettings,
        meter: &Meter,
    ) -> Result<Self, AlloyFailure> {
        // With no integer atoms the Analyzer still counts, on words that can number the universe.
        let bits = match frame.sizes.bitwidth {
            0 => (bounds.universe().size() + 1).next_power_of_two().ilog2() + 1,
            bits => bits,
        };
        let AlloySettings { overflow, symmetry_breaking, seed, backend, .. } = settings;
        let options = FinderOptions {
            integers: IntSemantics::Wrapping { bits, overflow },
            symmetry_breaking,
            // A witness for each step of a trace makes the search several times slower.
            skolemise: steps.is_none(),
            seed,
            backend,
            memory: MEMORY,
        };
        let start = |steps| {
            let Some(steps) = steps else {
                return Ok((Finder::new(&formula, &bounds, &options, meter)?, None));
            };
            let mut finder = Finder::unconstrained(&bounds, &options, meter)?;
            let relations = frame.fixed_and_mutable(origin.model);
            let mut search =
                TraceSearch::new(&mut finder, &formula, bounds, relations, steps, meter)?;
            search.break_symmetries(&mut finder, symmetry_breaking)?;
            Ok((finder, Some(search)))
        };
        let (finder, traces) = start(steps.clone()).map_err(|error| origin.explain(error))?;
        let (last, meter) = (None, meter.clone());
        Ok(CommandProblem {
            finder,
            traces,
            last,
            frame,
            formula,
            bits,
            steps,
            integers,
            lines,
            settings,
            origin,
            meter,
        })
    }

    /// One that differs from those before it in some signature or field.
    pub fn next_trace(&mut self) -> Result<Option<Trace>, AlloyFailure> {
        let mut next = || match &mut self.traces {
            Some(traces) => traces.next(&mut self.finder),
            None => {
                self.last.iter().try_for_each(|last| self.finder.exclude_all_of(last))?;
                self.last = self.finder.solve()?;
                Ok(self.last.clone().map(|it| Trace { states: vec![it], loop_start: None }))
            }
        };
        next().map_err(|error| self.explain(error))
    }

    /// The lines that can be switched on.
    pub fn switches(&mut self) -> Result<Vec<(GuardedLine, Assumption)>, FinderError> {
        let lines = self.lines.iter().sorted_by_key(|(line, _)| line.place);
        lines.map(|(line, switch)| Ok((line.clone(), self.finder.assumption(switch)?))).collect()
    }

    pub fn is_satisfiable_with(&mut self, switches: &[Assumption]) -> Result<bool, FinderError> {
        let found = match &mut self.traces {
            Some(traces) => traces.solve_assuming(&mut self.finder, switches),
            None => self.finder.solve_assuming(switches),
        };
        found.map(|it| it.is_some())
    }

    pub fn scope(&self) -> UsedScope {
        UsedScope::of(self.origin.model, &self.frame.reachable_sizes(), self.steps.clone())
    }

    /// There is no trace left that has at most this many states.
    pub fn cleared_steps(&self) -> Option<usize> {
        self.traces.as_ref().and_then(TraceSearch::cleared)
    }

    pub fn misfits(&self) -> Vec<Misfit> {
        self.integers.misfits(&self.finder, self.frame.sizes.bitwidth)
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

    /// Whether the trace would be none if overflow were forbidden.
    pub fn depends_on_overflow(&self, trace: &Trace) -> Result<bool, FinderError> {
        if self.settings.overflow == Overflow::Forbid || !self.finder.may_overflow() {
            return Ok(false);
        }
        let strict = IntSemantics::Wrapping { bits: self.bits, overflow: Overflow::Forbid };
        let [_, mutable] = self.frame.fixed_and_mutable(self.origin.model);
        Ok(!match self.traces {
            Some(_) => {
                Replay::new(trace, &mutable, strict, &self.meter)?.holds(&self.formula, 0)?
            }
            None => InstanceEvaluator::new(&trace.states[0], strict, &self.meter)?
                .holds(&self.formula)?,
        })
    }

    /// Each state as the Analyzer presents it.
    pub fn present(&self, title: &str, trace: &Trace) -> Vec<AlloyInstance> {
        let (model, frame) = (self.origin.model, &self.frame);
        let names = naming::names(model, frame, &trace.states);
        trace.states.iter().map(|it| naming::present(model, frame, title, it, &names)).collect()
    }

    /// By atom, its name and the most specific signature that has it.
    pub fn names(&self, found: &Instance) -> Vec<(String, SigId)> {
        naming::names(self.origin.model, &self.frame, std::slice::from_ref(found))
    }
}

fn frame(model: &Model, scopes: &Scopes, place: Option<Place>) -> Result<SigFrame, Diagnostic> {
    let hierarchy = SigTree::of(model);
    let sizes = scopes::derive(model, &hierarchy, scopes, place)?;
    let frame = SigFrame::new(model, hierarchy, sizes);
    frame.refuse_drifting_sizes(model).map(|()| frame)
}
