//! Puts a survivor into the user's text, reads that back, and searches and audits the result.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::inquiry::Inquiry;
use super::screen::Survivor;
use super::splice::{Splice, splice};
use super::subject::{Inspected, changed};
use crate::audit::{Auditor, guard, termination};
use crate::lisp::{Object, Package, Symbol, latin1, sym};
use crate::logic::World;
use crate::repair::VariationSearch;
use crate::search::{Findings, Goal};
use crate::shape::Bounds;
use crate::source::{Place, SourceFile};

const OTHER_STATEMENT_UNITS: u64 = 25_000;
const ALL_OTHER_UNITS: u64 = 250_000;
const LEAST_OTHER_UNITS: u64 = 2_000;
const AUDIT_UNITS: u64 = 40_000;

/// A change of a definition that has survived.
pub struct Edit {
    pub function: Symbol,
    pub package: Package,
    /// Of the faulty subterm, or of what a missing case goes before.
    pub place: Place,
    pub old: Object,
    pub new: Object,
    /// If it adds a clause to a `cond`, that clause.
    pub clause: Option<Object>,
    pub file: Arc<SourceFile>,
    /// The bytes of `old`, and what replaces them.
    pub range: Range<usize>,
    pub text: Vec<u8>,
    /// The whole event, as repaired.
    pub definition: String,
    /// The search that the statement then survived.
    pub goal: Arc<Goal>,
    pub findings: Findings,
    /// The other statements that failed, and no longer do.
    pub mended: Vec<String>,
    /// How many others use the function and are still not refuted, and how many there was no time for.
    pub kept: usize,
    pub unseen: usize,
    /// How unlikely the slip is, as a logarithm; and that, with how likely its place is.
    pub cost: f64,
    pub rank: f64,
}

/// A survivor as text.
struct Draft {
    old: Object,
    new: Object,
    clause: Option<Object>,
    place: Place,
    range: Range<usize>,
    text: Vec<u8>,
    /// The function's body, as it is read with that text.
    body: Object,
}

impl Inquiry<'_, '_> {
    /// `None` if it fails. An input that refutes it becomes a case.
    pub fn try_out(&mut self, survivor: &Survivor, units: u64) -> Option<Edit> {
        let (subject, world) =
            (&self.subjects[survivor.subject], self.search.loader.world().clone());
        // The clause also takes inputs that never came to the arm, which may spoil it.
        let as_clause = clause_form(subject, survivor).and_then(|it| draft(subject, it, &world));
        let as_clause = as_clause.filter(|it| {
            let body = self.search.loader.body_term(&subject.function, &it.body);
            body.is_some_and(|body| {
                self.evidence.survives(
                    survivor.subject,
                    subject.sites[&survivor.place].parent.unwrap_or(survivor.place),
                    &body,
                )
            })
        });
        let plain = (survivor.place, survivor.new.clone(), None);
        let Draft { old, new, clause, place, range, text, body } =
            as_clause.or_else(|| draft(subject, plain, &world))?;
        let faults = self.faults_of(survivor.subject);
        self.search.loader.try_body(Some((&subject.function, body)));
        let after = audit(self.search, subject);
        let is_admissible = after.iter().zip(faults).all(|(after, before)| before || !after);
        let outcome = is_admissible.then(|| self.searches(survivor, units)).flatten();
        self.search.loader.try_body(None);
        let (goal, findings, mended, kept) = outcome?;
        let location = world.sources.locate(subject.span.start);
        let (file, end) = (location.file.clone(), world.sources.locate(subject.span.end).offset);
        let definition =
            [&file.bytes[location.offset..range.start], &text, &file.bytes[range.end..end]]
                .concat();
        Some(Edit {
            function: subject.function.name,
            package: subject.function.package.clone(),
            definition: latin1::or_utf8(&definition).to_string(),
            unseen: self.evidence.unseen,
            cost: survivor.cost,
            rank: survivor.cost,
            place,
            old,
            new,
            clause,
            file,
            range,
            text,
            goal,
            findings,
            mended,
            kept,
        })
    }

    fn faults_of(&mut self, subject: usize) -> [bool; 2] {
        *self.audits.entry(subject).or_insert_with(|| audit(self.search, &self.subjects[subject]))
    }

    /// Searches each statement that the survivor bears on: the first for `units`.
    fn searches(
        &mut self,
        survivor: &Survivor,
        units: u64,
    ) -> Option<(Arc<Goal>, Findings, Vec<String>, usize)> {
        let requirements = self.evidence.requirements.iter();
        let bearing =
            requirements.positions(|it| it.reaches >> survivor.subject & 1 == 1).collect_vec();
        let share = (ALL_OTHER_UNITS / bearing.len() as u64)
            .clamp(LEAST_OTHER_UNITS, OTHER_STATEMENT_UNITS);
        let (mut own, mut mended, mut kept) = (None, Vec::new(), 0);
        // The others are cheaper, so they go first.
        for index in bearing.into_iter().rev() {
            let was_false =
                self.evidence.cases.iter().any(|it| it.requirement == index && !it.holds);
            if index > 0 && was_false && !survivor.mended.contains(&index) {
                continue;
            }
            let requirement = &self.evidence.requirements[index];
            let (statement, variables) =
                (requirement.statement.clone(), requirement.conjecture.variables.len());
            let conjecture = self.search.loader.conjecture(&statement.claim).ok()?;
            let goal = self.search.goal_within(conjecture, Bounds::none(variables));
            let findings = self.search.search(&goal, if index == 0 { units } else { share });
            (!self.search.has_stopped()).then_some(())?;
            match findings.counterexamples.first() {
                // One that was false at that input anyway is not spoilt.
                Some(found) => {
                    let held = self.evidence.learn(index, &found.values);
                    (index > 0 && held == Some(false)).then_some(())?;
                }
                None if index == 0 => {
                    let tested = Some((goal, findings)).filter(|it| it.1.tally.satisfying > 0);
                    own = self.search.under_all_readings(&statement.claim, tested?);
                }
                None if was_false => mended.push(statement.name),
                None => kept += usize::from(!statement.is_contract),
            }
        }
        mended.reverse();
        own.map(|(goal, findings)| (goal, findings, mended, kept))
    }
}

/// Whether a fault is found in the function's termination, and in its contracts or guards.
fn audit(search: &mut VariationSearch, subject: &Inspected) -> [bool; 2] {
    let function = &subject.function;
    let is_guarded = function.has_contract() || search.loader.is_guarded(function);
    let loops = search.audit(AUDIT_UNITS, |it| termination::of_function(it, function).is_some());
    let breaches =
        |it: &mut Auditor| guard::of_function(it, function).is_some_and(|it| !it.is_empty());
    [loops, is_guarded && search.audit(AUDIT_UNITS, breaches)]
}

type Change = (Place, Object, Option<(Object, Place)>);

/// The `cond` around the survivor's arm, with its case as a clause before that arm's.
fn clause_form(subject: &Inspected, survivor: &Survivor) -> Option<Change> {
    let (test, value) = survivor.case.clone()?;
    let cond = &subject.sites[&subject.sites[&survivor.place].parent?];
    (*cond.form.car() == sym!("COND").into()).then_some(())?;
    let mut items = cond.form.iter().cloned().collect_vec();
    let at = items.iter().position(|it| it.cdr().place() == Some(survivor.place))?;
    let (clause, before) = (Object::list([test, value]), items[at].place()?);
    items.insert(at, clause.clone());
    Some((cond.place, Object::list(items), Some((clause, before))))
}

fn draft(subject: &Inspected, (place, new, clause): Change, world: &World) -> Option<Draft> {
    let (old, package) = (subject.sites[&place].form.clone(), &subject.function.package);
    let Splice { range, text, form: reread } = splice((&old, place), &new, package, world)?;
    let body = changed(&subject.form, true, &|at, _| (at == place).then(|| reread.clone()));
    let (clause, place) = clause.map_or((None, place), |(clause, before)| (Some(clause), before));
    Some(Draft { old, new, clause, place, range, text, body })
}
