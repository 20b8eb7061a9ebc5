//! Finds and loads the models that are named, directly or by their folder.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::ModelSettings;
use crate::alloy::model::Model;
use crate::alloy::{is_literate_model, load_with_queries};
use crate::checking::Fatal;
use crate::checking::paths::is_visible;
use crate::record::Outcome;
use crate::source::{Diagnostic, Sources, files};

pub struct ModelFile {
    pub name: String,
    pub sources: Sources,
    pub model: Result<Model, (Outcome, Diagnostic)>,
    /// The indices of the commands to run.
    pub chosen: Vec<usize>,
}

/// In the order given, and by name within a folder.
pub fn load_all(paths: &[PathBuf], settings: &ModelSettings) -> Result<Vec<ModelFile>, Fatal> {
    let mut all = Vec::new();
    for path in paths.iter().unique() {
        if path == Path::new("-") || !path.is_dir() {
            all.push(ModelFile::load(path, settings));
            continue;
        }
        let before = all.len();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_visible) {
            match entry {
                Ok(it) if it.file_type().is_file() && is_model(it.path()) => {
                    all.push(ModelFile::load(it.path(), settings));
                }
                // A link back to a folder above hides nothing.
                Err(it) if it.loop_ancestor().is_none() => {
                    all.push(ModelFile::failed(
                        it.path().unwrap_or(path),
                        Outcome::Unreadable,
                        it.to_string(),
                    ));
                }
                _ => {}
            }
        }
        if all.len() == before {
            let cause = format!("the folder {} has no Alloy model", path.display());
            all.push(ModelFile::failed(path, Outcome::Refused, cause));
        }
    }
    // A file may be named, and lie in a folder that is named too.
    let all = all.into_iter().unique_by(|it| it.name.clone()).collect_vec();
    let models = all.iter().map(|it| it.model.as_ref().ok()).collect::<Option<Vec<_>>>();
    let is_idle = all.iter().all(|it| it.chosen.is_empty());
    match (settings.command.as_ref().filter(|_| is_idle), models.as_deref()) {
        (Some(name), Some([only])) => {
            let commands = only.commands.iter().enumerate();
            let listed = commands.map(|(index, it)| format!("{index} {}", it.label)).join(", ");
            Err(Fatal::Usage(format!("`--command {name}` matches none of: {listed}")))
        }
        (Some(name), Some(_)) => {
            Err(Fatal::Usage(format!("`--command {name}` matches no command")))
        }
        _ => Ok(all),
    }
}

/// Other Markdown may well show pieces of Alloy that are no model.
fn is_model(path: &Path) -> bool {
    let is = |wanted: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
    is("als") || is("md") && files::read(path).is_ok_and(|bytes| is_literate_model(&bytes))
}

impl ModelFile {
    fn failed(path: &Path, outcome: Outcome, cause: String) -> ModelFile {
        let (name, model) =
            (path.display().to_string(), Err((outcome, Diagnostic::new(cause, None))));
        ModelFile { name, sources: Sources::default(), model, chosen: Vec::new() }
    }

    fn load(path: &Path, settings: &ModelSettings) -> ModelFile {
        let (name, sources) = (path.display().to_string(), Sources::default());
        let file = match files::read_argument(path) {
            Ok(bytes) => sources.add(&name, bytes),
            Err(cause) => {
                return ModelFile::failed(
                    path,
                    Outcome::Unreadable,
                    format!("cannot read {name}: {cause}"),
                );
            }
        };
        let queries = settings
            .queries
            .iter()
            .map(|it| sources.add("--eval", it.clone().into()))
            .collect_vec();
        let model = load_with_queries(&file, &queries, path.parent(), &sources, settings.legacy);
        let commands = model.iter().flat_map(|model| &model.commands).enumerate();
        let chosen = commands.filter(|(index, command)| {
            let is_named = |name: &String| name.parse() == Ok(*index) || command.label == *name;
            settings.command.as_ref().is_none_or(is_named)
        });
        let chosen = chosen.map(|(index, _)| index).collect();
        ModelFile {
            name,
            sources,
            model: model.map_err(|fault| (Outcome::SyntaxError, fault)),
            chosen,
        }
    }
}
