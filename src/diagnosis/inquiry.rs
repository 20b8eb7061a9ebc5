//! The search for the faulty subterm and its mend: small slips first, then larger ones.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::evidence::{Evidence, allowance};
use super::locate::{Lead, leads, rank};
use super::mutants::{Costed, Vocabulary};
use super::plausibility::SeenCall;
use super::runner::Focus;
use super::screen::Survivor;
use super::subject::{Inspected, Position};
use super::trial::Edit;
use super::{Sighting, Suspect};
use crate::lisp::Object;
use crate::logic::Term;
use crate::repair::VariationSearch;

const MAX_EDITS: usize = 3;
const MAX_SUSPECTS: usize = 5;

/// An edit that costs this much more than the best is not worth reading.
const MAX_COST_GAP: f64 = 0.35;

/// Larger changes are sought only at this many sites, and missing cases at this many arms.
const LARGER_SITES: usize = 24;
const CASE_SITES: usize = 6;
const ANGELIC_SITES: usize = 64;

/// Among mends, one ranks higher by this much if only failing runs pass through it.
const LOCALITY_GAIN: f64 = 1.5;

/// Past this cost a mend may well be an accident, so larger changes are tried too.
const CONVINCING_COST: f64 = 2.0;

pub struct Inquiry<'i, 'a> {
    pub search: &'i mut VariationSearch<'a>,
    pub subjects: &'i [Inspected],
    pub evidence: &'i mut Evidence,
    /// What the audits find in each subject as it is.
    pub audits: FxHashMap<usize, [bool; 2]>,
    /// How long the statement is searched after an edit.
    pub check_units: u64,
    pub vocabularies: FxHashMap<usize, Rc<Vocabulary>>,
    pub calls: FxHashMap<usize, Rc<[SeenCall]>>,
}

/// What an inquiry came to.
#[derive(Default)]
pub struct Conclusion {
    pub suspects: Vec<Suspect>,
    pub edits: Vec<Edit>,
    /// How far the first suspect goes with failing, from 0 to about 1.
    pub association: f64,
}

impl Inquiry<'_, '_> {
    pub fn conclude(mut self) -> Conclusion {
        let (mut leads, mut edits) = (leads(self.subjects, self.evidence), Vec::new());
        // The counterexample is looked at now, while there is surely time.
        let mut sighting = leads.first().and_then(|lead| self.sighting(lead, None));
        let small = self.mutate(&mut leads, 0.5, |words, subject, lead| {
            words.small(subject, &subject.sites[&lead.place])
        });
        let mut untried = self.try_best(small, &leads, &mut edits);
        let is_convinced =
            |edits: &[(Edit, Suspect)]| edits.iter().any(|it| it.0.cost <= CONVINCING_COST);
        if !is_convinced(&edits) && untried.is_none() {
            let end = self.search.mark(0.25);
            for lead in
                leads.iter_mut().take(ANGELIC_SITES).take_while(|_| !self.search.is_past(&end))
            {
                self.evidence.weigh_angelically(self.subjects, lead);
            }
            rank(&mut leads, self.subjects);
            sighting = leads.first().and_then(|lead| self.sighting(lead, None)).or(sighting);
        }
        // A larger change can be fitted to any one test.
        let goes_on =
            self.evidence.failures().count() > 1 || !self.evidence.cases[0].scope.is_empty();
        if goes_on && !is_convinced(&edits) && untried.is_none() {
            let (subjects, end, mut cases) = (self.subjects, self.search.mark(0.3), Vec::new());
            let is_arm =
                |it: &&mut Lead| subjects[it.subject].sites[&it.place].position == Position::Arm;
            for lead in leads.iter_mut().filter(is_arm).take(CASE_SITES) {
                if !self.search.is_past(&end) {
                    cases.extend(self.missing_cases(lead));
                }
            }
            untried = self.try_best(cases, &leads, &mut edits);
        }
        if goes_on && !is_convinced(&edits) && untried.is_none() {
            let likeliest = leads.len().min(LARGER_SITES);
            let larger = self.mutate(&mut leads[..likeliest], 0.6, |words, subject, lead| {
                words.larger(subject, &subject.sites[&lead.place])
            });
            untried = self.try_best(larger, &leads, &mut edits);
        }
        edits.sort_by(|a, b| a.0.rank.total_cmp(&b.0.rank));
        let limit = edits.first().map_or(0.0, |it| it.0.cost + MAX_COST_GAP);
        let (edits, mut suspects): (Vec<_>, Vec<_>) =
            edits.into_iter().filter(|it| it.0.cost <= limit).take(MAX_EDITS).unzip();
        suspects.extend(untried);
        // Later cases may have cleared a lead.
        leads.retain(|lead| {
            self.evidence.failures().all(|it| self.evidence.cases[it].covered.contains(&lead.place))
        });
        rank(&mut leads, self.subjects);
        for lead in leads.iter().take(4 * MAX_SUSPECTS) {
            let is_first = suspects.is_empty();
            let known = sighting.take_if(|it| it.0 == lead.place);
            let sighting = known.or_else(|| is_first.then(|| self.sighting(lead, None)).flatten());
            suspects.push(self.suspect(lead, sighting.map(|it| it.1)));
        }
        let sources = &self.search.original.conjecture.world.sources;
        let suspects =
            suspects.into_iter().unique_by(|it| (it.function, sources.locate(it.place).line));
        let association = leads.first().map_or(0.0, |it| it.association);
        Conclusion { suspects: suspects.take(MAX_SUSPECTS).collect(), edits, association }
    }

    pub fn vocabulary(&mut self, subject: usize) -> Rc<Vocabulary> {
        let of =
            || Vocabulary::of(&self.subjects[subject], self.subjects, self.search.loader).into();
        self.vocabularies.entry(subject).or_insert_with(of).clone()
    }

    /// `form`, as it would be read at the lead.
    pub fn translate(&mut self, lead: &Lead, form: &Object) -> Option<Term> {
        let (subject, words) = (&self.subjects[lead.subject], self.vocabulary(lead.subject));
        let site = &subject.sites[&lead.place];
        self.search.meter.spend(4 + form.conses() as u64 / 2).ok()?;
        self.search.loader.term_within(&subject.function, &site.scope, words.meaning(site, form))
    }

    /// Screens the mutants of one lead after another, for this `share` of what is left of the budget.
    fn mutate(
        &mut self,
        leads: &mut [Lead],
        share: f64,
        mutants: impl Fn(&Vocabulary, &Inspected, &Lead) -> Vec<Costed>,
    ) -> Vec<Survivor> {
        let (mut survivors, end) = (Vec::new(), self.search.mark(share));
        for lead in leads {
            let subject = &self.subjects[lead.subject];
            for (cost, new) in mutants(&self.vocabulary(lead.subject), subject, lead) {
                if self.search.is_past(&end) {
                    return survivors;
                }
                let Some(term) = self.translate(lead, &new) else { continue };
                if self.evidence.screen(lead, &subject.body_with(lead.place, &term)) {
                    let (subject, place) = (lead.subject, lead.place);
                    survivors.push(Survivor {
                        subject,
                        place,
                        new,
                        case: None,
                        term,
                        cost,
                        mended: Vec::new(),
                    });
                }
            }
        }
        survivors
    }

    /// Tries the survivors out, the most plausible first. If time ends before one has passed, it
    /// returns the site of the one that was next.
    fn try_best(
        &mut self,
        survivors: Vec<Survivor>,
        leads: &[Lead],
        edits: &mut Vec<(Edit, Suspect)>,
    ) -> Option<Suspect> {
        let subjects = self.subjects;
        let lead_of = |it: &Survivor| {
            leads.iter().find(|lead| lead.place == it.place).expect("it came of a lead")
        };
        let (end, cheapest) = (
            self.search.mark(0.3),
            survivors.into_iter().sorted_by(|a, b| a.cost.total_cmp(&b.cost)),
        );
        let appraised =
            cheapest.map_while(|it| (!self.search.is_past(&end)).then(|| self.appraise(it)));
        let appraised = appraised.flatten().collect_vec();
        let key = |it: &Survivor| it.cost - LOCALITY_GAIN * lead_of(it).association;
        let mut bodies: Vec<Term> = Vec::new();
        for survivor in appraised.into_iter().sorted_by(|a, b| key(a).total_cmp(&key(b))) {
            let best = edits.iter().map(|it| it.0.cost).reduce(f64::min);
            if bodies.len() >= MAX_EDITS
                || best.is_some_and(|best| survivor.cost > best + MAX_COST_GAP)
            {
                break;
            }
            let body = subjects[survivor.subject].body_with(survivor.place, &survivor.term);
            // A second change at one site, or around it, is most likely the first in other words.
            let sites = &subjects[survivor.subject].sites;
            let is_near = |at| {
                at == survivor.place
                    || sites.get(&at).is_some_and(|it| it.parent == Some(survivor.place))
            };
            let is_repeat = bodies.contains(&body)
                || edits.iter().any(|it| is_near(it.0.place) && it.0.cost <= survivor.cost);
            if is_repeat || !self.evidence.survives(survivor.subject, survivor.place, &body) {
                continue;
            }
            let lead = lead_of(&survivor);
            let mut suspect = {
                let sighting = self.sighting(lead, Some((&survivor.term, &body)));
                self.suspect(lead, sighting.map(|it| it.1))
            };
            match self.try_out(&survivor, self.check_units) {
                Some(mut edit) => {
                    edit.rank = key(&survivor);
                    (suspect.place, suspect.lacks_case) = (edit.place, survivor.case.is_some());
                    edits.push((edit, suspect));
                    bodies.push(body);
                }
                None if self.search.has_stopped() => return edits.is_empty().then_some(suspect),
                None => {}
            }
        }
        None
    }

    fn suspect(&self, lead: &Lead, sighting: Option<Sighting>) -> Suspect {
        let subject = &self.subjects[lead.subject];
        let form = subject.sites[&lead.place].form.clone();
        Suspect {
            function: subject.function.name,
            place: lead.place,
            form,
            lacks_case: false,
            sighting,
        }
    }

    /// What the site gives on the counterexample, and what a `mend` (a term, and the body with it)
    /// or else an angel gives there.
    fn sighting(
        &mut self,
        lead: &Lead,
        mend: Option<(&Term, &Term)>,
    ) -> Option<(crate::source::Place, Sighting)> {
        let (subjects, evidence) = (self.subjects, &mut self.evidence);
        let is_test = subjects[lead.subject].sites[&lead.place].position == Position::Test;
        let visits = evidence.visits(0, subjects, lead);
        let better = match mend {
            Some((term, body)) => visits.iter().find_map(|visit| {
                let (focus, units) =
                    (Focus::One(lead.subject, body), allowance(evidence.cases[0].units));
                let value = evidence.runner.run(term, &visit.scope, focus, units, None)?;
                let differs = if is_test {
                    value.is_nil() != visit.value.is_nil()
                } else {
                    value != visit.value
                };
                differs.then(|| (visit.clone(), value))
            }),
            None => evidence.angelic_value(0, subjects, lead),
        };
        let suffices = better
            .as_ref()
            .is_some_and(|(visit, it)| evidence.passes_with(0, subjects, lead, visit, it));
        let (visit, needed) =
            better.map_or((visits.into_iter().next(), None), |(visit, it)| (Some(visit), Some(it)));
        visit.map(|it| (lead.place, Sighting { path: it.path, gave: it.value, needed, suffices }))
    }
}
