//! Looks for a case that a conditional lacks: a test that singles out the failing runs, and a value.

use itertools::Itertools;

use super::inquiry::Inquiry;
use super::locate::{Lead, Visit};
use super::runner::Focus;
use super::screen::Survivor;
use crate::lisp::{Object, sym};
use crate::logic::Term;

const COST: f64 = 1.9;
const TESTS_TRIED: usize = 3;
const TEST_UNITS: u64 = 500;

impl Inquiry<'_, '_> {
    /// Requires that the lead is an arm.
    pub fn missing_cases(&mut self, lead: &mut Lead) -> Vec<Survivor> {
        let (subjects, mut found) = (self.subjects, Vec::new());
        let (subject, vocabulary) = (&subjects[lead.subject], self.vocabulary(lead.subject));
        let site = &subject.sites[&lead.place];
        let tests = self.separating_tests(lead);
        if tests.is_empty() {
            return found;
        }
        let end = self.search.mark(0.15);
        let values = vocabulary.values(subject, site).into_iter();
        let mut values = values.map(|(cost, form)| (cost, form, None)).collect_vec();
        for (test_cost, test, condition) in tests {
            for (value_cost, value, translation) in &mut values {
                let translation = translation.get_or_insert_with(|| self.translate(lead, value));
                let Some(given) = translation.clone() else { continue };
                let term = Term::branch(condition.clone(), given, site.term.clone());
                if self.evidence.screen(lead, &subject.body_with(lead.place, &term)) {
                    found.push(Survivor {
                        subject: lead.subject,
                        place: lead.place,
                        new: Object::form(
                            sym!("IF"),
                            [test.clone(), value.clone(), site.form.clone()],
                        ),
                        case: Some((test.clone(), value.clone())),
                        term,
                        cost: COST + test_cost + *value_cost,
                        mended: Vec::new(),
                    });
                }
                if found.len() >= 4 * TESTS_TRIED || self.search.is_past(&end) {
                    return found;
                }
            }
        }
        found
    }

    /// Those that hold at some visit of every failing run, and at the fewest others.
    fn separating_tests(&mut self, lead: &Lead) -> Vec<(f64, Object, Term)> {
        let (subjects, evidence) = (self.subjects, &mut self.evidence);
        let (subject, site) = (&subjects[lead.subject], &subjects[lead.subject].sites[&lead.place]);
        let (failures, successes) = (evidence.failures(), evidence.successes_at(lead.place));
        let failing = failures.take(8).map(|it| evidence.visits(it, subjects, lead)).collect_vec();
        let own = successes.filter(|it| evidence.cases[*it].requirement == 0).collect_vec();
        let passing = own
            .iter()
            .rev()
            .take(10)
            .flat_map(|it| evidence.visits(*it, subjects, lead))
            .collect_vec();
        let values = failing[0].iter().flat_map(|it| &it.scope).flat_map(|it| [&it.1, it.1.car()]);
        let seen = values.filter(|it| !it.is_cons()).unique().take(6).map(Object::as_constant_form);
        let mut ranked = Vec::new();
        for (cost, form) in self.vocabulary(lead.subject).tests(subject, site, &seen.collect_vec())
        {
            let Some(term) = self.translate(lead, &form) else { continue };
            let mut holds = |visit: &Visit| {
                let focus = Focus::One(lead.subject, &subject.body);
                let value = self.evidence.runner.run(&term, &visit.scope, focus, TEST_UNITS, None);
                value.is_some_and(|it| !it.is_nil())
            };
            if failing.iter().all(|visits| visits.iter().any(&mut holds)) {
                let others = passing.iter().filter(|it| holds(it)).count();
                let own = failing.iter().flatten().filter(|it| holds(it)).count();
                let all = passing.len() + failing.iter().flatten().count();
                // A test that always holds makes no new case.
                let width = (4 * others + own) as f64 / all as f64;
                ranked.extend(
                    (others + own < all).then_some((width + 0.3 * cost, (cost, form, term))),
                );
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|it| it.1).take(TESTS_TRIED).collect()
    }
}
