//! What the file around a claim says about its inputs, and the forms in which to show them.

mod arrays;
mod reach;
mod sparse;
mod spelling;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use itertools::Itertools;

use self::arrays::built_in_name;
use super::definition::Kind;
use super::epoch::Purpose;
use super::names::Time;
use super::translate::Context;
use super::{Claim, Generated, Loaded, Loader, Result, syntax};
use crate::lisp::{Object, Reader, Symbol};
use crate::logic::{Conjecture, Hints, Recast, RecastKind, Term, TermKind};
use crate::source::{Diagnostic, Place};

const MAX_SEEDS: usize = 40;
const MAX_SEED_CONSES: usize = 2_000;

impl Loader {
    /// `drawn` gives some variables as terms over others, each as text.
    pub fn hinted(
        &mut self,
        conjecture: Conjecture,
        claim: &Claim,
        seeds: &Arc<[Term]>,
        drawn: &[(Symbol, &str)],
    ) -> Result<Conjecture> {
        let hints = |hints| Some(Arc::new(Hints { seeds: seeds.clone(), ..hints }));
        let over_functions = conjecture.hints.as_ref().and_then(|it| it.replacement.clone());
        let conjecture = Conjecture { hints: hints(Hints::default()), ..conjecture };
        let replacement = match drawn {
            [] if let Some(mut recast) = over_functions.as_deref().cloned() => {
                recast.conjecture.hints = hints(Hints::default());
                Some(recast)
            }
            [] => self.sparse(&conjecture, claim).or_else(|| self.plain_state(&conjecture, claim)),
            _ => Some(self.drawn(&conjecture, claim, drawn)?),
        };
        let found = match replacement {
            Some(recast) => Hints { replacement: Some(recast.into()), ..Hints::default() },
            None => {
                let guards = self.declared_types(&conjecture, claim);
                let typed = hints(Hints { guards: guards.clone(), ..Hints::default() });
                let typed = Conjecture { hints: typed, ..conjecture.clone() };
                Hints {
                    guards,
                    reached: self.reached(&typed, claim).map(Arc::new),
                    ..Hints::default()
                }
            }
        };
        Ok(Conjecture { hints: hints(found), ..conjecture })
    }

    /// The arguments in a file's tests, and then its constants.
    pub fn seeds(&mut self, loaded: &Loaded) -> Arc<[Term]> {
        let mut forms: Vec<(Object, Time, Place)> = Vec::new();
        for test in loaded.tests.iter().filter(|it| it.fault.is_none()) {
            let calls = test.sides.iter().filter(|it| syntax::head(it) != "QUOTE");
            forms.extend(
                calls.flat_map(|it| it.cdr().iter()).map(|it| (it.clone(), test.time, test.place)),
            );
        }
        if let Some(claim) = loaded.claims.last() {
            let text = self.world.sources.locate(claim.place).file.span();
            let own = self.names.visible(claim.time).filter(|it| text.contains(it.place));
            forms.extend(own.filter_map(|it| match &it.kind {
                Kind::Constant(constant) => Some((constant.form.clone(), it.time, it.place)),
                _ => None,
            }));
        }
        forms.retain(|it| (1..=MAX_SEED_CONSES).contains(&it.0.conses()));
        let forms = forms.into_iter().unique_by(|it| it.0.clone()).take(MAX_SEEDS).collect_vec();
        let terms = forms
            .into_iter()
            .filter_map(|(form, time, place)| self.open_term(&form, time, place).ok());
        terms.filter(|it| it.free_variables().is_empty()).collect()
    }

    fn open_term(&mut self, form: &Object, time: Time, place: Place) -> Result<Term> {
        self.move_to(time, Purpose::Refute);
        let term = self.translate(form, Context::open(time, place))?;
        self.complete(&term).map(|_| term)
    }

    /// `None` also if a macro or an odd name brings in a variable that is not among these.
    fn term_over(&mut self, form: &Object, variables: &[Symbol], claim: &Claim) -> Option<Term> {
        let term = self.open_term(form, claim.time, claim.place).ok()?;
        term.free_variables().iter().all(|it| variables.contains(it)).then_some(term)
    }

    fn drawn(
        &mut self,
        conjecture: &Conjecture,
        claim: &Claim,
        texts: &[(Symbol, &str)],
    ) -> Result<Recast> {
        let (mut values, mut forms) = (Vec::new(), Vec::new());
        for (name, text) in texts {
            let file = self.world.sources.add("<command line>", (*text).into());
            let (start, mut reader) = (file.place(0), Reader::new(file));
            let (Some((form, place)), None) =
                (reader.read(&claim.package, self)?, reader.read(&claim.package, self)?)
            else {
                return Err(Diagnostic::new("`--with` takes one term", start));
            };
            values.push((*name, self.open_term(&form, claim.time, place)?));
            forms.push(form);
        }
        let mut recast = conjecture.recast(Vec::new(), values, RecastKind::Drawn(forms));
        // A variable that the conjecture ignores is still to be computed.
        let all = recast.originals(&conjecture.variables).free_variables();
        recast.conjecture.variables =
            recast.conjecture.variables.iter().copied().chain(all).unique().collect();
        let guards = self.declared_types(&recast.conjecture, claim);
        let seeds = conjecture.hints.as_ref().map(|it| it.seeds.clone()).unwrap_or_default();
        recast.conjecture.hints = Some(Arc::new(Hints { guards, seeds, ..Hints::default() }));
        Ok(recast)
    }

    /// No search guesses the globals that ACL2's state must have, so only its oracle and channels vary.
    fn plain_state(&mut self, conjecture: &Conjecture, claim: &Claim) -> Option<Recast> {
        let state = conjecture.hypotheses.iter().find_map(|it| match it.kind() {
            TermKind::Call(id, arguments)
                if matches!(built_in_name(*id, &conjecture.world), "STATE-P" | "STATE-P1")
                    && let TermKind::Var(name) = arguments[0].kind() =>
            {
                Some(*name)
            }
            _ => None,
        })?;
        let parts =
            ["ORACLE", "INPUTS", "OUTPUTS"].map(|it| Symbol::with_home("pythia", it).into());
        let form = Object::form(Symbol::acl2("%STATE-WITH"), parts);
        let term = self.open_term(&form, claim.time, claim.place).ok()?;
        Some(conjecture.recast(Vec::new(), vec![(state, term)], RecastKind::PlainState))
    }

    /// For variables that no hypothesis tests alone, what the user's functions ask of them: by a guard,
    /// or by being the accessor or the fixer of a type. Then what their generators give.
    fn declared_types(&mut self, conjecture: &Conjecture, claim: &Claim) -> Vec<Term> {
        let tested = conjecture.hypotheses.iter().filter_map(|it| match it.kind() {
            TermKind::Call(_, arguments) | TermKind::Primitive(_, arguments)
                if let [only] = &arguments[..] =>
            {
                Some(only)
            }
            _ => None,
        });
        let (tested, mut types) = (tested.collect_vec(), Vec::new());
        for term in conjecture.formula.subterms() {
            let TermKind::Call(id, arguments) = term.kind() else { continue };
            let function = conjecture.world.function(*id);
            for (formal, argument) in
                function.formals.iter().zip(arguments).filter(|_| !function.built_in)
            {
                if let TermKind::Var(name) = argument.kind()
                    && conjecture.variables.contains(name)
                    && !tested.contains(&argument)
                    && types.iter().all(|(known, _)| known != name)
                {
                    let is_type = |it: &Object| *it.cdr() == Object::list([(*formal).into()]);
                    let guard = self
                        .guards(*id)
                        .into_iter()
                        .find(is_type)
                        .and_then(|it| it.car().as_symbol());
                    let named = || {
                        self.recogniser_beside(function.name, claim.time)
                            .filter(|_| arguments.len() == 1)
                    };
                    types.extend(guard.or_else(named).map(|it| (*name, it)));
                }
            }
        }
        let forms = types.into_iter().map(|(name, test)| Object::form(test, [name.into()]));
        let forms = forms.chain(self.generated(claim).into_iter().flat_map(Generated::typical));
        forms.filter_map(|it| self.term_over(&it, &conjecture.variables, claim)).collect()
    }

    /// `foo-p`, for fty's `foo-fix`, `foo-kind`, `foo->field` and `foo-kind->field`.
    fn recogniser_beside(&self, function: Symbol, time: Time) -> Option<Symbol> {
        let name = function.name().trim_end_matches("$INLINE");
        let suffixed = ["-FIX", "-KIND"].iter().find_map(|it| name.strip_suffix(it));
        let stem = name.split_once("->").map(|it| it.0).or(suffixed)?;
        let package = self.world.packages.get(function.package_name())?;
        let stems = std::iter::successors(Some(stem), |it| Some(it.rsplit_once('-')?.0));
        stems
            .map(|it| package.intern(&format!("{it}-P")))
            .find(|it| self.names.get(*it, time).is_some())
    }
}
