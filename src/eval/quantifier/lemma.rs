//! Shows by induction that a recursive call gives `nil`, whatever its unknown parts are.
//!
//! The call is taken with nothing known of those parts, and its body is run as a condition of its
//! own. Meanwhile any call of a form that is being shown is taken to give `nil`, since it ends sooner.

use itertools::Itertools;

use super::partial::Partial;
use super::path::{Path, Result};
use super::{Gaps, domain};
use crate::budget::deep;
use crate::lisp::Object;
use crate::logic::FunctionId;

const LIMIT: u32 = 6;

/// Past this many forms that wait on each other, they most likely have no end.
const MAX_OPEN: usize = 100;

/// The objects that agree with it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CallPattern {
    Any,
    Is(Object),
    Cons(Box<[CallPattern; 2]>),
}

/// Below this depth a pattern says nothing.
const MAX_DEPTH: usize = 12;

impl Path<'_> {
    pub fn is_always_nil(&mut self, id: FunctionId, arguments: &[Partial]) -> Result<bool> {
        let patterns = arguments.iter().map(|it| self.pattern(it, MAX_DEPTH));
        let form = (id, patterns.collect::<Result<Vec<_>>>()?);
        if let Some(known) = self.decider.lemmas.get(&form) {
            // A path is run again from its start, and must not change its course.
            return Ok(*known);
        }
        let (at, _) = self.decider.lemmas.insert_full(form.clone(), true);
        self.decider.open_lemmas += 1;
        let holds = self.decider.open_lemmas < MAX_OPEN && deep(|| self.is_nil_once(id, &form.1))?;
        self.decider.open_lemmas -= 1;
        if !holds {
            // What was shown since may rest on this.
            let later = self.decider.lemmas.split_off(at + 1);
            self.decider.lemmas.extend(later.into_iter().filter(|(_, holds)| !holds));
            self.decider.lemmas[at] = false;
        }
        Ok(holds)
    }

    fn is_nil_once(&mut self, id: FunctionId, patterns: &[CallPattern]) -> Result<bool> {
        let (world, mut gaps) = (self.decider.world.clone(), Gaps::default());
        let function = world.function(id);
        let Some(body) = function.body() else { return Ok(false) };
        let found = Path::explore(self.decider, LIMIT, &mut gaps, |path| {
            let arguments = patterns.iter().map(|it| path.instance(it)).collect_vec();
            let mut scope = function.formals.iter().copied().zip(arguments).collect();
            let value = path.evaluate(body, &mut scope)?;
            path.require(|it| it.truth(&value))?;
            path.check_guesses()
        })?;
        Ok(found.is_none() && !gaps.has_any)
    }

    fn pattern(&mut self, value: &Partial, depth: usize) -> Result<CallPattern> {
        if let Some(object) = self.ground(value)? {
            return Ok(CallPattern::Is(object));
        }
        Ok(match self.follow(value).parts().filter(|_| depth > 0) {
            Some([car, cdr]) => CallPattern::Cons(Box::new([
                self.pattern(&car, depth - 1)?,
                self.pattern(&cdr, depth - 1)?,
            ])),
            None => CallPattern::Any,
        })
    }

    fn instance(&mut self, pattern: &CallPattern) -> Partial {
        match pattern {
            CallPattern::Any => self.unknown(domain::ANY),
            CallPattern::Is(object) => Partial::Known(object.clone()),
            CallPattern::Cons(parts) => {
                Partial::cons(self.instance(&parts[0]), self.instance(&parts[1]))
            }
        }
    }
}
