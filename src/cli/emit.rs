//! Writes the files that the `--emit-...` flags ask for.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::arguments::{MAX_SCOPE, Output};
use super::output::{self, Kind};
use super::{Console, Fatal};
use crate::alloy::library::LibraryModule;
use crate::bridge::{emit, instance_files};
use crate::budget::Meter;
use crate::lisp::Object;
use crate::report::text;
use crate::search::Goal;
use crate::shape::{Scope, Shape};

/// The size of a model for which `--scope` and `--bitwidth` say nothing.
const MODEL_CONSES: usize = 3;
const MAX_MODEL_BITWIDTH: u32 = 7;

const MAX_STEM: usize = 100;

/// A kind of file, and its extension.
pub type Emitted = (Kind, &'static str);

pub const INSTANCE: Emitted = (Kind::Instance, "xml");
const MODEL: Emitted = (Kind::Model, "als");
const TUPLES: Emitted = (Kind::Tuples, "txt");

pub struct Emitter<'a> {
    output: &'a Output,
    files: FileNames,
}

/// The files that this run has written, in lower case, since some file systems ignore case.
#[derive(Clone, Default)]
pub struct FileNames {
    /// With the last number that each name has been given.
    written: FxHashMap<String, usize>,
}

impl<'a> Emitter<'a> {
    pub fn new(output: &'a Output) -> Self {
        Emitter { output, files: FileNames::default() }
    }

    /// Fails if a file for conjectures of these names would be refused.
    pub fn check<'n>(&self, names: impl Iterator<Item = &'n str>) -> Result<(), Fatal> {
        let Output { emit_alloy, emit_instances, pictures, .. } = self.output;
        for (path, _) in emit_alloy.iter().flat_map(|folder| missing(folder, emit::library())) {
            output::check(&path, Kind::Module)?;
        }
        let [dot, svg] = pictures.wanted();
        let (xml, txt) = ((emit_instances, INSTANCE), (emit_instances, TUPLES));
        self.files.check(names, &[(emit_alloy, MODEL), xml, txt, dot, svg])
    }

    pub fn model(&mut self, name: &str, goal: &Goal, console: &Console) -> Result<(), Fatal> {
        let Some(folder) = &self.output.emit_alloy else { return Ok(()) };
        let Goal { conjecture, alphabet, bounds, .. } = goal;
        let shapes = goal.shapes(&Meter::unlimited());
        let usual = |shape: &Shape| {
            if shape.conses.is_empty() {
                0
            } else {
                shape.min_conses.clamp(MODEL_CONSES, MAX_SCOPE)
            }
        };
        let scope = Scope {
            conses: bounds
                .conses
                .iter()
                .zip(&shapes.variables)
                .map(|(most, id)| most.unwrap_or(usual(&shapes[*id])))
                .collect(),
            bitwidth: bounds.bitwidth.unwrap_or(goal.bitwidth().min(MAX_MODEL_BITWIDTH)),
        };
        let model = emit::model(name, conjecture, alphabet, bounds, &scope);
        for (path, text) in missing(folder, model.library) {
            output::write(&path, Kind::Module, text)?;
        }
        let path = self.files.write(folder, name, MODEL, &model.text)?;
        if !model.is_exact {
            let path = path.display();
            console
                .remark(&format_args!("warning: {path} only approximates the hypotheses in scope"));
        }
        Ok(())
    }

    pub fn instance(&mut self, name: &str, goal: &Goal, values: &[Object]) -> Result<(), Fatal> {
        let forest = || text::forest(name, &goal.conjecture, values);
        self.output.pictures.write(&mut self.files, name, forest)?;
        let Some(folder) = &self.output.emit_instances else { return Ok(()) };
        let bindings =
            goal.conjecture.variables.iter().copied().zip(values.iter().cloned()).collect_vec();
        self.files.write(folder, name, INSTANCE, &instance_files::xml(name, &bindings))?;
        self.files.write(folder, name, TUPLES, &instance_files::tuples(name, &bindings)).map(drop)
    }
}

impl FileNames {
    /// Writes `NAME.extension`, or `NAME-2.extension` and so on if this run has written that.
    pub fn write(
        &mut self,
        folder: &Path,
        name: &str,
        kind: Emitted,
        text: &str,
    ) -> Result<PathBuf, Fatal> {
        let path = self.new_path(folder, name, kind.1);
        output::write(&path, kind.0, text).map(|()| path)
    }

    /// Fails if the first file of a kind for one of these names would be refused.
    pub fn check<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
        wanted: &[(&Option<PathBuf>, Emitted)],
    ) -> Result<(), Fatal> {
        let mut planned = self.clone();
        for (name, (folder, (kind, extension))) in names.cartesian_product(wanted) {
            let Some(folder) = folder else { continue };
            output::check(&planned.new_path(folder, name, extension), *kind)?;
        }
        Ok(())
    }

    /// Characters that could lead out of the folder become `_`.
    fn new_path(&mut self, folder: &Path, name: &str, extension: &str) -> PathBuf {
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "-+=".contains(c);
        let stem: String =
            name.chars().take(MAX_STEM).map(|c| if is_safe(c) { c } else { '_' }).collect();
        let first = format!("{stem}.{extension}");
        let (mut file, mut number) = (first.clone(), 1);
        while self.written.contains_key(&file.to_lowercase()) {
            number = number.max(self.written[&first.to_lowercase()]) + 1;
            file = format!("{stem}-{number}.{extension}");
        }
        self.written.extend([(file.to_lowercase(), 1), (first.to_lowercase(), number)]);
        folder.join(file)
    }
}

/// The modules of the library that `folder` lacks, with their paths.
fn missing(
    folder: &Path,
    modules: impl IntoIterator<Item = LibraryModule>,
) -> impl Iterator<Item = (PathBuf, &'static str)> {
    let placed = modules.into_iter().map(|it| (folder.join(format!("{}.als", it.name)), it.text));
    placed.filter(|(path, text)| !output::holds(path, text))
}
