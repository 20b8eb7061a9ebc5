//! Tables for the terminal.

use itertools::Itertools;

use super::{Study, change_words, isolated_rows, outcomes, span, verdict_on_parts};
use crate::report::picture::cut;
use crate::report::table::Table;
use crate::source::printable;
use crate::spread::{Measured, Outcome, Spread, Survey};

const MAX_TERM: usize = 60;
const COLUMNS: [&str; 7] = ["min", "seed", "max", "seed", "span", "runs", "warnings"];

impl Study<'_> {
    pub fn text(&self) -> String {
        let mut sections = vec![self.ranking("By cost, in resource units", self.by_cost())];
        let varied = self.by_span().into_iter();
        let varied =
            varied.filter(|it| it.runs.span() > 1.0 && it.runs.answers() > 0).collect_vec();
        if self.survey.conjectures.len() > 1 && !varied.is_empty() {
            sections.push(self.ranking("By span", varied));
        }
        sections.extend(self.survey.conjectures.iter().filter_map(|it| self.parts(it)));
        sections.extend(self.earlier.map(|earlier| self.comparison(earlier)));
        let flags = printable(&self.survey.settings.flags);
        let mut notes =
            format!("To repeat a run: pythia check FILE --only NAME --seed SEED {flags}");
        let never_ends = |it: &Measured| it.runs.outcome() == Outcome::OutOfResources;
        if !flags.contains("--scope") && self.survey.conjectures.iter().any(never_ends) {
            notes += "\nA true conjecture runs out of resources unless --scope says what to cover.";
        }
        sections.push(notes);
        sections.join("\n\n")
    }

    fn row(&self, name: String, runs: &Spread) -> impl Iterator<Item = String> {
        let (least, most) = (runs.cheapest(), runs.dearest());
        let figures = [least.units, least.seed, most.units, most.seed].map(|it| it.to_string());
        [name].into_iter().chain(figures).chain([span(runs), outcomes(runs), self.warnings(runs)])
    }

    fn ranking(&self, title: &str, ranked: Vec<&Measured>) -> String {
        let mut table = Table::new(["conjecture"].into_iter().chain(COLUMNS));
        ranked.iter().for_each(|it| table.add(self.row(self.name(it), &it.runs)));
        format!("{title}:\n{table}")
    }

    /// With its place if that is needed to tell it from another.
    fn name(&self, Measured { name, file, line, .. }: &Measured) -> String {
        match self.survey.conjectures.iter().filter(|it| it.name == *name).count() {
            1 => name.clone(),
            _ => format!("{file}:{line}: {name}"),
        }
    }

    fn parts(&self, measured: &Measured) -> Option<String> {
        let verdict = verdict_on_parts(measured)?;
        let mut table = Table::new(["part"].into_iter().chain(COLUMNS));
        for (name, runs) in isolated_rows(measured) {
            table.add(self.row(cut(&name, MAX_TERM), &runs));
        }
        Some(format!("{}, isolated:\n{table}\n{verdict}", printable(&self.name(measured))))
    }

    fn comparison(&self, earlier: &Survey) -> String {
        let mut table =
            Table::new(["conjecture", "min before", "min", "max before", "max", "ratio", "change"]);
        let figure = |units: Option<u64>| units.map_or("-".to_owned(), |it| it.to_string());
        let mut add = |name: String, old: Option<&Spread>, new: Option<&Spread>| {
            let (ratio, change) = match old.zip(new) {
                Some((old, new)) => {
                    let ratio =
                        new.dearest().units.max(1) as f64 / old.dearest().units.max(1) as f64;
                    (format!("{ratio:.2}"), change_words(new.change_since(old)))
                }
                None => ("-".to_owned(), if old.is_none() { "new" } else { "gone" }),
            };
            let least = [old, new].map(|it| figure(it.map(|it| it.cheapest().units)));
            let most = [old, new].map(|it| figure(it.map(|it| it.dearest().units)));
            table.add([name].into_iter().chain(least).chain(most).chain([ratio, change.into()]));
        };
        for measured in self.by_cost() {
            add(self.name(measured), self.earlier_runs(measured), Some(&measured.runs));
        }
        for gone in earlier.conjectures.iter().filter(|it| self.survey.counterpart(it).is_none()) {
            add(gone.name.clone(), Some(&gone.runs), None);
        }
        format!("Against the earlier run:\n{table}")
    }
}
