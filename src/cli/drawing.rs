//! `pythia check --model M.als --pred VAR=PRED`.

use std::path::PathBuf;

use clap::Args;

use super::alloy::{self, LoadedModel};
use super::arguments::is_named;
use super::{Console, Status};
use crate::constree::drawn::Predicate;
use crate::lisp::Symbol;
use crate::report::Severity;
use crate::search::{Findings, Goal, Options, search_drawn};
use crate::source::Diagnostic;

#[derive(Debug, Args)]
pub struct Drawing {
    /// An Alloy model of cons trees, for `--pred`
    #[arg(long, value_name = "FILE.als", requires = "pred")]
    model: Option<PathBuf>,
    /// Draw VAR from the instances of this predicate of the model; repeatable
    #[arg(long, value_name = "VAR=PRED", value_parser = assignment, requires = "model")]
    pred: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let parts =
        text.rsplit_once('=').filter(|(variable, name)| !variable.is_empty() && !name.is_empty());
    parts.map(|(variable, name)| (variable.into(), name.into())).ok_or("expected VAR=PRED")
}

/// The predicate for each variable's name.
#[derive(Default)]
pub struct Drawer(Option<(LoadedModel, Vec<(String, Predicate)>)>);

impl Drawer {
    /// `None` if the model or a predicate cannot be used, which is then reported.
    pub fn new(drawing: &Drawing, console: &mut Console) -> Option<Drawer> {
        let Some(path) = &drawing.model else { return Some(Drawer::default()) };
        let loaded = alloy::load(path, true, console)?;
        let find = |(variable, name): &(String, String)| {
            Ok((variable.clone(), Predicate::find(&loaded.model, name)?))
        };
        let found = drawing.pred.iter().map(find).collect::<Result<_, _>>();
        let predicates = found.map_err(|fault| refuse(&fault, &loaded, console)).ok()?;
        Some(Drawer(Some((loaded, predicates))))
    }

    /// A name in `--pred` that is none of `variables`.
    pub fn stray_variable(&self, variables: &[Symbol]) -> Option<&str> {
        let mut names = self.0.iter().flat_map(|(_, all)| all).map(|(name, _)| name.as_str());
        names.find(|name| !variables.iter().any(|variable| is_named(*variable, name)))
    }

    /// `None` if no variable of the goal has a predicate. A fault of the model is reported here.
    pub fn search(
        &self,
        goal: &Goal,
        options: &Options,
        console: &mut Console,
    ) -> Option<Findings> {
        let (loaded, all) = self.0.as_ref()?;
        let of = |variable: &Symbol| all.iter().rfind(|(name, _)| is_named(*variable, name));
        let variables = goal.conjecture.variables.iter();
        let predicates: Vec<_> = variables.map(|variable| Some(&of(variable)?.1)).collect();
        predicates.iter().any(Option::is_some).then(|| {
            let (findings, fault) = search_drawn(goal, &loaded.model, &predicates, options);
            fault.inspect(|fault| refuse(fault, loaded, console));
            findings
        })
    }
}

fn refuse(fault: &Diagnostic, loaded: &LoadedModel, console: &mut Console) {
    console.diagnostic(fault, Severity::Error, &loaded.sources);
    console.note_status(Status::BadInput);
}
