//! What searches found, by the meaning of their goals, so that an edit costs only what it changes.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Findings, Goal, Options};
use crate::eval::Stuck;
use crate::logic::FunctionId;

/// With more, the half that was used least lately is dropped.
const MAX_SEARCHES: usize = 4_096;

/// It serves runs of the same settings, but for their limits.
#[derive(Default)]
pub struct SearchCache {
    known: FxHashMap<u64, KnownSearch>,
    clock: u64,
}

struct KnownSearch {
    findings: Findings,
    /// For each function that the findings name, its position among those of the goal.
    positions: Vec<usize>,
    /// The units and the hints of the last search.
    allowed: u64,
    steering: u64,
    last_use: u64,
}

impl SearchCache {
    /// Calls `search` unless a goal of the same meaning has had as many units, and the same hints.
    pub fn search<E>(
        &mut self,
        goal: &Goal,
        options: &Options,
        search: impl FnOnce() -> Result<Findings, E>,
    ) -> Result<Findings, E> {
        let Some(digest) = goal.conjecture.digest() else { return search() };
        let mut key = DefaultHasher::new();
        let (conses, bitwidth) = (&goal.bounds.conses, goal.bounds.bitwidth);
        (digest.number, conses, bitwidth, goal.seed, options.count).hash(&mut key);
        let (key, allowed) = (key.finish(), options.limits.units.unwrap_or(u64::MAX));
        self.clock += 1;
        let earlier = self.known.get_mut(&key).map(|known| {
            known.last_use = self.clock;
            let mut findings = known.findings.clone();
            (named_functions(&mut findings).zip(&known.positions))
                .for_each(|(id, position)| *id = digest.functions[*position]);
            let is_steered_alike =
                known.steering == digest.steering || !findings.counterexamples.is_empty();
            (findings, is_steered_alike && known.allowed >= allowed)
        });
        let mut findings = match earlier {
            Some((findings, true)) => return Ok(findings),
            Some((earlier, false)) => better(earlier, search()?),
            None => search()?,
        };
        let positions = named_functions(&mut findings).map(|id| digest.functions.get_index_of(id));
        if let Some(positions) = positions.collect()
            && findings.failed.is_none()
            && !options.limits.cancel.is_raised()
        {
            let (findings, last_use) = (findings.clone(), self.clock);
            let steering = digest.steering;
            self.known
                .insert(key, KnownSearch { findings, positions, allowed, steering, last_use });
            self.trim();
        }
        Ok(findings)
    }

    fn trim(&mut self) {
        if self.known.len() > MAX_SEARCHES {
            let median = self.known.values().map(|it| it.last_use).sorted().nth(MAX_SEARCHES / 2);
            self.known.retain(|_, it| Some(it.last_use) > median);
        }
    }
}

/// Both are true of the goal.
fn better(earlier: Findings, later: Findings) -> Findings {
    let says_less =
        !earlier.counterexamples.is_empty() || later.units < earlier.units && later.stop.is_some();
    if later.counterexamples.is_empty() && says_less { earlier } else { later }
}

fn named_functions(findings: &mut Findings) -> impl Iterator<Item = &mut FunctionId> {
    [&mut findings.tally.stuck, &mut findings.obstacle].into_iter().flatten().filter_map(|it| {
        match it {
            Stuck::OutOfFuel(id) => id.as_mut(),
            Stuck::Undefined(id) | Stuck::Unsettled(id) => Some(id),
            Stuck::TooLarge | Stuck::Unspecified | Stuck::Demands(_) | Stuck::Stopped(_) => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;
    use std::sync::Arc;

    use super::*;
    use crate::budget::Limits;
    use crate::load::testing::conjecture;
    use crate::search::{Engine, search};
    use crate::shape::Bounds;

    /// Whether it had to search, and the function in which a run was cut off.
    fn ask(cache: &mut SearchCache, text: &str, units: u64) -> (bool, Option<String>) {
        let goal = Arc::new(Goal::new(conjecture(text), Bounds::none(1), 0));
        let options =
            Options { engine: Engine::Auto, count: 1, jobs: 1, limits: Limits::of_units(units) };
        let mut has_searched = false;
        let Ok(mut findings) = cache.search(&goal, &options, || {
            has_searched = true;
            Ok::<_, Infallible>(search(&goal, &options))
        });
        let stuck = named_functions(&mut findings)
            .next()
            .map(|id| goal.conjecture.world.function(*id).name);
        (has_searched, stuck.map(|it| it.to_string()))
    }

    #[test]
    fn only_another_meaning_or_more_units_are_searched_again() {
        let long = |last| format!("'({}{last})", "0 ".repeat(100));
        let text = format!(
            "(defconst *c* {}) (defmacro m (x) `(f ,x)) (defun f (x) (cons x *c*)) (defun g (x) x)",
            long(1)
        );
        let (text, cache) = (text + " (thm (consp (m x)))", &mut SearchCache::default());
        assert!(ask(cache, &text, 2_000).0);
        for (old, new, changes) in [
            ("(defun g (x) x)", "(defun g (x) 1) ; far\n", false),
            ("(m x)", "(f x)", false),
            ("(cons x *c*)", "(cons *c* x)", true),
            ("`(f ,x)", "`(g ,x)", true),
            (&long(1), &long(2), true),
        ] {
            assert_eq!(ask(cache, &text.replace(old, new), 2_000).0, changes, "{new}");
        }
        assert_eq!(
            [1_000, 4_000, 4_000].map(|units| ask(cache, &text, units).0),
            [false, true, false]
        );
    }

    #[test]
    fn kept_findings_name_the_functions_of_the_new_world() {
        let (text, cache) =
            ("(defun spin (x) (cons x (spin x))) (thm (spin x))", &mut SearchCache::default());
        let shifted = format!("(defconst *k* (len '(1))) (make-event `(defun k () ,*k*)) {text}");
        let answers = [text, &shifted].map(|it| ask(cache, it, 50_000));
        assert_eq!(answers, [true, false].map(|it| (it, Some("SPIN".to_owned()))));
    }
}
