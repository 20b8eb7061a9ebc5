//! Hands each solution and record to the formats that the flags ask for.

use std::io;
use std::path::Path;

use itertools::Itertools;

use super::Alloy;
use crate::alloy::Solution;
use crate::checking::alloy::{ModelFile, ModelSink};
use crate::checking::{Fatal, Sink};
use crate::cli::arguments::Format;
use crate::cli::console::Console;
use crate::cli::emit::{FileNames, INSTANCE};
use crate::cli::output::{self, Kind};
use crate::record::{CommandHeading, Ledger, Record, RunKey};
use crate::report::alloy::{command_text, solution_json, solution_text};
use crate::report::picture::Filmstrip;
use crate::report::{Diagnostics, junit, lines, summary};
use crate::source::{Diagnostic, Sources};

pub struct ModelOutputs<'a> {
    arguments: &'a Alloy,
    console: &'a Console,
    origin: RunKey,
    diagnostics: Diagnostics<io::Stderr>,
    ledger: Ledger,
    /// Whether there may be several models.
    is_many: bool,
    files: FileNames,
    /// Of the present command: how many solutions it has had, and their JSON.
    solutions: usize,
    found: Vec<String>,
}

impl<'a> ModelOutputs<'a> {
    pub fn new(arguments: &'a Alloy, console: &'a Console, origin: RunKey) -> Self {
        ModelOutputs {
            arguments,
            console,
            origin,
            diagnostics: Diagnostics::new(io::stderr(), console.has_colour(), true),
            ledger: Ledger::default(),
            is_many: arguments.files.len() > 1 || arguments.files[0].is_dir(),
            files: FileNames::default(),
            solutions: 0,
            found: Vec::new(),
        }
    }

    /// Fails if some output would be refused, so that no work is done in vain.
    pub fn check(&self, models: &[ModelFile]) -> Result<(), Fatal> {
        let Alloy { junit, pictures, emit_instances, .. } = self.arguments;
        junit.iter().try_for_each(|path| output::check(path, Kind::Junit))?;
        let loaded = models.iter().filter_map(|file| Some((file, file.model.as_ref().ok()?)));
        let stems = loaded.flat_map(|(file, model)| {
            file.chosen.iter().map(|index| self.stem(&file.name, &model.commands[*index].label))
        });
        let ([dot, svg], stems) = (pictures.wanted(), stems.collect_vec());
        self.files.check(stems.iter().map(String::as_str), &[(emit_instances, INSTANCE), dot, svg])
    }

    /// What the files of a command are named after.
    fn stem(&self, file: &str, label: &str) -> String {
        let model = Path::new(file).file_stem().filter(|_| self.is_many);
        model.map_or(label.to_owned(), |model| format!("{}-{label}", model.display()))
    }

    fn show(&mut self, record: &Record, sources: &Sources) -> io::Result<()> {
        let found = std::mem::take(&mut self.found);
        self.solutions = 0;
        match (self.arguments.format, record) {
            (Format::Text, Record::Command(ran)) => {
                command_text(ran, sources).map_or(Ok(()), |text| self.console.result(&text))
            }
            (Format::Text, _) => Ok(()),
            (Format::Json, _) => {
                // Solutions can be very many, so they are kept as text and spliced in.
                let line = lines::line(record, sources, &self.origin).to_string();
                let is_wanted = matches!(record, Record::Command(_)) && !found.is_empty();
                match line.strip_suffix('}').filter(|_| is_wanted) {
                    Some(open) => {
                        self.console.json(&format_args!("{open},\"found\":[{}]}}", found.join(",")))
                    }
                    None => self.console.json(&line),
                }
            }
        }
    }

    fn close(&self) -> Result<(), Fatal> {
        if let Some(path) = &self.arguments.junit {
            output::write(path, Kind::Junit, junit::document(&self.ledger))?;
        }
        match (self.is_many.then(|| summary::table(&self.ledger)), self.arguments.format) {
            (Some(table), Format::Text) => self.console.result(&format_args!("\n{table}"))?,
            (Some(table), Format::Json) => self.console.remark(&table),
            (None, _) => {}
        }
        Ok(())
    }
}

impl Sink for ModelOutputs<'_> {
    fn record(&mut self, record: &Record, sources: &Sources) -> Result<(), Fatal> {
        self.ledger.add(lines::entry(record, sources, &self.origin));
        self.diagnostics.record(record, sources)?;
        let shown = self.show(record, sources);
        if let Record::End(_) = record {
            self.close()?;
        }
        Ok(shown?)
    }

    fn warning(&mut self, fault: &Diagnostic, sources: &Sources) {
        self.diagnostics.warning(fault, sources);
    }
}

impl ModelSink for ModelOutputs<'_> {
    fn solution(
        &mut self,
        heading: &CommandHeading,
        solution: &Solution,
        sources: &Sources,
    ) -> Result<(), Fatal> {
        let Alloy { format, count, pictures, emit_instances, .. } = self.arguments;
        self.solutions += 1;
        match format {
            Format::Json => self.found.push(solution_json(solution)),
            Format::Text => {
                let number = (*count != 1).then_some(self.solutions);
                self.console.result(&solution_text(heading, number, solution, sources))?;
            }
        }
        let stem = self.stem(&heading.file, &heading.label);
        pictures.write(&mut self.files, &stem, || Filmstrip::of_solution(solution))?;
        let Some(folder) = emit_instances else { return Ok(()) };
        self.files.write(folder, &stem, INSTANCE, &solution.xml()).map(drop)
    }
}
