//! Evaluates the model's queries in each state of a trace.

use itertools::Itertools;

use super::problem::CommandProblem;
use super::translation::FaultOrigin;
use super::translator::{CommandTranslator, Translated};
use super::{AlloyFailure, naming};
use crate::alloy::instance::QueryValue;
use crate::alloy::model::{Query, SigId};
use crate::alloy::temporal::{Replay, Trace};
use crate::budget::Stop;
use crate::relational::{Expr, IntSemantics, Overflow, TupleSet, UniverseAtom};
use crate::source::Diagnostic;

impl CommandProblem<'_> {
    /// A value for each state. Integers wrap, whatever the command does.
    pub fn evaluate(&self, query: &Query, trace: &Trace) -> Result<Vec<QueryValue>, Stop> {
        match self.values(query, trace) {
            Ok(values) => Ok(values),
            Err(AlloyFailure::Stopped(stop)) => Err(stop),
            Err(AlloyFailure::Refused(fault)) => {
                Ok(vec![QueryValue::Unknown(fault.message); trace.states.len()])
            }
        }
    }

    fn values(&self, query: &Query, trace: &Trace) -> Result<Vec<QueryValue>, AlloyFailure> {
        let (model, first) = (self.origin.model, &trace.states[0]);
        let names = naming::names(model, &self.frame, &trace.states);
        let mut translator = CommandTranslator::new(model, self.frame.clone(), "", &self.meter);
        translator.recursion = self.settings.recursion;
        let atoms = first.universe().atoms().zip(&names).filter(|(_, it)| !it.1.is_builtin());
        translator.of_instance.extend(atoms.map(|(atom, it)| (it.0.clone(), Expr::atom(atom))));
        let witnesses = naming::witnesses(first, &names).into_iter();
        translator.of_instance.extend(witnesses.map(|(name, relation, _)| (name, relation.expr())));
        let term = translator.term(&query.term)?;

        let CommandTranslator { frame, higher_order, .. } = translator;
        if let Some(text) = frame.literals().nth(self.frame.literals().count()) {
            return Err(Diagnostic::new(format!("this instance has no string {text}"), None).into());
        }
        let mut trace = Trace { states: trace.states.clone(), ..*trace };
        if let Some(successor) = &frame.successor {
            let integers = first.tuples(&frame.sigs[SigId::INT.0]).atoms().collect_vec();
            trace.states[0].insert(successor, TupleSet::of_tuples(2, integers.windows(2)));
        }
        let origin = FaultOrigin { model, place: None, higher_order };
        let integers = IntSemantics::Wrapping { bits: self.bits, overflow: Overflow::Allow };
        let [_, mutable] = frame.fixed_and_mutable(model);
        let mut replay = Replay::new(&trace, &mutable, integers, &self.meter)
            .map_err(|it| origin.explain(it))?;
        let spell = |tuple: &[_]| {
            tuple.iter().map(|atom: &UniverseAtom| names[atom.index()].0.clone()).collect()
        };
        let values = (0..trace.states.len()).map(|time| match &term {
            Translated::Formula(formula) => replay.holds(formula, time).map(QueryValue::Truth),
            Translated::Int(int) => replay.integer(int, time).map(QueryValue::Integer),
            Translated::Set(set) if let Some(int) = set.as_integer() => {
                replay.integer(int, time).map(QueryValue::Integer)
            }
            Translated::Set(set) => replay
                .tuples(set, time)
                .map(|it| QueryValue::Tuples(it.iter().map(spell).collect())),
        });
        values.collect::<Result<_, _>>().map_err(|error| origin.explain(error))
    }
}
