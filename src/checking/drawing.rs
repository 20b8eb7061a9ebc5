//! Draws variables from the instances of an Alloy model's predicates.

use std::rc::Rc;

use super::is_named;
use crate::alloy::model::Model;
use crate::bridge::drawn::Predicate;
use crate::lisp::Symbol;
use crate::search::{Findings, Goal, Options, search_drawn};
use crate::source::{Diagnostic, Sources};

/// A fault, with the files that its places are in.
type ModelFault = (Diagnostic, Rc<Sources>);

#[derive(Default)]
pub struct Drawer {
    model: Option<(Model, Rc<Sources>)>,
    /// By the variable's name.
    predicates: Vec<(String, Predicate)>,
}

impl Drawer {
    /// `wanted` pairs the names of variables with those of predicates.
    pub fn new(
        model: Model,
        sources: Sources,
        wanted: &[(String, String)],
    ) -> Result<Drawer, ModelFault> {
        let sources = Rc::new(sources);
        let find = |(variable, name): &(String, String)| {
            Ok((
                variable.clone(),
                Predicate::find(&model, name).map_err(|it| (it, sources.clone()))?,
            ))
        };
        let predicates = wanted.iter().map(find).collect::<Result<_, _>>()?;
        Ok(Drawer { model: Some((model, sources)), predicates })
    }

    /// A name in `--pred` that is none of `variables`.
    pub(super) fn stray_variable(&self, variables: &[Symbol]) -> Option<&str> {
        let mut names = self.predicates.iter().map(|(name, _)| name.as_str());
        names.find(|name| !variables.iter().any(|variable| is_named(*variable, name)))
    }

    /// `None` if no variable of the goal has a predicate.
    pub(super) fn search(
        &self,
        goal: &Goal,
        options: &Options,
    ) -> Option<(Findings, Option<ModelFault>)> {
        let (model, sources) = self.model.as_ref()?;
        let of = |variable| self.predicates.iter().rfind(|(name, _)| is_named(variable, name));
        let variables = goal.conjecture.variables.iter();
        let predicates: Vec<_> = variables.map(|variable| Some(&of(*variable)?.1)).collect();
        predicates.iter().any(Option::is_some).then(|| {
            let (findings, fault) = search_drawn(goal, model, &predicates, options);
            (findings, fault.map(|fault| (fault, sources.clone())))
        })
    }
}
