//! What a claim's author could have said: the guards and the functions around it.

use std::rc::Rc;

use itertools::Itertools;

use super::definition::{Definition, Kind};
use super::guards::Guard;
use super::names::Time;
use super::{Claim, Loader, syntax};
use crate::lisp::{Object, Symbol};
use crate::logic::{Conjecture, FunctionId};

impl Loader {
    /// The conjuncts of a function's input contract and `:guard`, over its formals.
    pub fn guards(&self, function: FunctionId) -> Vec<Object> {
        let Some(defun) = self.names.of_function(function).and_then(|it| it.defun()) else {
            return Vec::new();
        };
        let xargs = defun.body.declarations.iter().filter(|it| syntax::head(it) == "XARGS");
        let guards = xargs.filter_map(|it| syntax::keyword_value(it.cdr(), "GUARD")).cloned();
        let guards = Guard::new(Vec::new(), guards.collect()).conjuncts.into_iter();
        let contract = defun.contract.iter().flat_map(|it| it.input.iter().cloned());
        contract.chain(guards.filter(|it| it.is_cons() && !it.car().is_cons())).collect()
    }

    /// The definitions in the claim's own file and in those that define what it calls, latest first.
    pub(super) fn near(&self, claim: &Claim, conjecture: &Conjecture) -> Vec<Rc<Definition>> {
        let file_of = |place| self.world.sources.locate(place).file;
        let called = conjecture.formula.callees().filter_map(|id| self.world.function(id).place);
        let files = called.chain([claim.place]).map(file_of).unique_by(|file| file.place(0));
        let texts = files.map(|file| file.span()).collect_vec();
        let is_near = |it: &&Rc<Definition>| texts.iter().any(|text| text.contains(it.place));
        self.visible(claim.time).filter(is_near).cloned().collect_vec().into_iter().rev().collect()
    }

    /// The logic-mode functions that a claim can call, with their arities: those that it reaches,
    /// then the others that are near it.
    pub fn neighbours(&self, claim: &Claim, conjecture: &Conjecture) -> Vec<(Symbol, usize)> {
        let reached = self.world.reachable(&conjecture.formula).into_iter();
        let reached =
            reached.filter_map(|id| self.lookup(self.world.function(id).name, claim.time));
        let reached = reached.filter(|it| it.time != Time::PRELUDE);
        let functions =
            reached.chain(self.near(claim, conjecture)).filter_map(|it| match &it.kind {
                Kind::Function(defun) if !defun.is_program.get() => {
                    Some((it.name, defun.formals.len()))
                }
                _ => None,
            });
        functions.filter(|(name, _)| name.package_name() != "pythia").unique().collect()
    }
}
