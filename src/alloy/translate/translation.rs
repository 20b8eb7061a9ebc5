//! What a command comes to before it meets the finder, and the way back from the finder's faults.

use super::AlloyFailure;
use super::frame::SigFrame;
use super::guards::GuardedLine;
use super::int::IntegerUses;
use super::translator::CommandTranslator;
use crate::alloy::model::{Model, VariableId};
use crate::budget::Meter;
use crate::relational::{FinderError, Formula, RelationBounds};
use crate::source::{Diagnostic, Place};

pub const MEMORY: usize = 2 << 30;

/// What is needed to say where in the model the finder met a fault.
pub struct FaultOrigin<'a> {
    pub model: &'a Model,
    pub place: Option<Place>,
    pub higher_order: Vec<(String, VariableId, Place)>,
}

/// What a translator leaves. It lets go of the nodes that it shares, since the finder caches only
/// those that have several parents.
pub struct Translation<'a> {
    pub frame: SigFrame,
    pub formula: Formula,
    pub integers: IntegerUses,
    pub lines: Vec<(GuardedLine, Formula)>,
    pub origin: FaultOrigin<'a>,
}

impl<'a> Translation<'a> {
    pub fn of(
        model: &'a Model,
        translator: CommandTranslator,
        parts: Vec<Formula>,
        place: Option<Place>,
    ) -> Self {
        let CommandTranslator { frame, higher_order, integers, guards, .. } = translator;
        let lines = guards.into_iter().flat_map(|it| it.lines.into_values()).collect();
        let origin = FaultOrigin { model, place, higher_order };
        Translation { frame, formula: Formula::and_all(parts), integers, lines, origin }
    }

    pub fn bounds(&self, meter: &Meter) -> Result<RelationBounds, AlloyFailure> {
        self.frame.bounds(self.origin.model, MEMORY, self.origin.place, meter)
    }
}

impl FaultOrigin<'_> {
    pub fn explain(&self, error: FinderError) -> AlloyFailure {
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
