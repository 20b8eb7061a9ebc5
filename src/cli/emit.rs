//! Writes the files that the `--emit-...` flags ask for.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::arguments::Output;
use super::{Console, Fatal, pictures};
use crate::budget::Meter;
use crate::constree::{emit, instance_files};
use crate::lisp::Object;
use crate::search::Goal;
use crate::shape::{Scope, Shape};

/// The size of a model for which `--scope` and `--bitwidth` say nothing.
const MODEL_CONSES: usize = 3;
const MAX_MODEL_BITWIDTH: u32 = 7;

const MAX_STEM: usize = 100;

pub struct Emitter<'a> {
    output: &'a Output,
    files: FileNames,
}

/// The files that this run has written, in lower case, since some file systems ignore case.
#[derive(Default)]
pub struct FileNames {
    written: FxHashSet<String>,
}

impl<'a> Emitter<'a> {
    pub fn new(output: &'a Output) -> Self {
        Emitter { output, files: FileNames::default() }
    }

    pub fn model(&mut self, name: &str, goal: &Goal, console: &Console) -> Result<(), Fatal> {
        let Some(folder) = &self.output.emit_alloy else { return Ok(()) };
        let Goal { conjecture, alphabet, bounds, .. } = goal;
        let shapes = goal.shapes(&Meter::unlimited());
        let usual = |shape: &Shape| {
            if shape.conses.is_empty() { 0 } else { shape.min_conses.max(MODEL_CONSES) }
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
        for module in &model.library {
            write_whole(&folder.join(format!("{}.als", module.name)), module.text)?;
        }
        let path = self.files.new_path(folder, name, "als");
        if !model.is_exact {
            let path = path.display();
            console
                .remark(&format_args!("warning: {path} only approximates the hypotheses in scope"));
        }
        write_whole(&path, &model.text)
    }

    pub fn instance(&mut self, name: &str, goal: &Goal, values: &[Object]) -> Result<(), Fatal> {
        let forest = || pictures::forest(name, &goal.conjecture, values);
        self.output.pictures.write(&mut self.files, name, forest)?;
        let Some(folder) = &self.output.emit_instances else { return Ok(()) };
        let bindings =
            goal.conjecture.variables.iter().copied().zip(values.iter().cloned()).collect_vec();
        write_whole(
            &self.files.new_path(folder, name, "xml"),
            &instance_files::xml(name, &bindings),
        )?;
        write_whole(
            &self.files.new_path(folder, name, "txt"),
            &instance_files::tuples(name, &bindings),
        )
    }
}

impl FileNames {
    /// `NAME.extension`, or `NAME-2.extension` and so on if this run has written that. Characters
    /// that could lead out of the folder become `_`.
    pub fn new_path(&mut self, folder: &Path, name: &str, extension: &str) -> PathBuf {
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "-+=".contains(c);
        let stem: String =
            name.chars().take(MAX_STEM).map(|c| if is_safe(c) { c } else { '_' }).collect();
        let (mut file, mut number) = (format!("{stem}.{extension}"), 1);
        while !self.written.insert(file.to_lowercase()) {
            number += 1;
            file = format!("{stem}-{number}.{extension}");
        }
        folder.join(file)
    }
}

/// The file appears whole or not at all.
pub fn write_whole(path: &Path, text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Fatal> {
    let write = || -> io::Result<()> {
        // A link stays a link, and a device a device.
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.exists() && !path.is_file() {
            return fs::write(path, text);
        }
        let folder = path.parent().unwrap_or(Path::new("."));
        if !folder.exists() {
            fs::create_dir_all(folder)?;
        }
        let create = |draft: &Path| fs::File::create_new(draft);
        let mut draft = tempfile::Builder::new().make_in(folder, create)?;
        draft.write_all(text.as_ref())?;
        draft.persist(path).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|cause| Fatal::File(path.to_owned(), cause))
}
