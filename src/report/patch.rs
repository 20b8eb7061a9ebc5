//! The sink of `--fix`: the first mends, as one patch.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::checking::{Fatal, Sink};
use crate::record::Record;
use crate::source::{SourceFile, Sources};

type Changes = Vec<(Range<usize>, Vec<u8>)>;

pub struct Patch<W> {
    out: W,
    /// Paths are given from here.
    folder: PathBuf,
    files: BTreeMap<PathBuf, (Arc<SourceFile>, Changes)>,
    /// The claims of the present file that the edits so far have mended.
    mended: BTreeSet<String>,
    /// Each mend was checked alone, so a function gets only one.
    functions: BTreeSet<(PathBuf, String)>,
}

impl<W> Patch<W> {
    pub fn new(out: W, folder: PathBuf) -> Self {
        let (files, mended, functions) = Default::default();
        Patch { out, folder, files, mended, functions }
    }

    /// `git apply` takes neither an absolute path nor one with `.` or `..` in it.
    fn relative(&self, name: &str) -> PathBuf {
        let mut path = PathBuf::new();
        for part in self.folder.join(name).components() {
            if part == Component::ParentDir { _ = path.pop() } else { path.push(part) }
        }
        path.strip_prefix(&self.folder).map_or(path.clone(), Path::to_owned)
    }
}

impl<W: Write> Sink for Patch<W> {
    fn record(&mut self, record: &Record, _: &Sources) -> Result<(), Fatal> {
        if let Some((label, diagnosis)) = record.diagnosis()
            && let Some(edit) = diagnosis.edits.first()
            && !self.mended.contains(&label.name)
            && let path = self.relative(&edit.file.name)
            && self.functions.insert((path.clone(), edit.function.to_string()))
        {
            self.mended.extend(edit.mended.iter().cloned());
            let (_, changes) =
                self.files.entry(path).or_insert_with(|| (edit.file.clone(), Vec::new()));
            if changes
                .iter()
                .all(|(it, _)| it.end <= edit.range.start || edit.range.end <= it.start)
            {
                changes.push((edit.range.clone(), edit.text.clone()));
            }
        }
        match record {
            Record::File(_) => self.mended.clear(),
            Record::End(_) => {
                for (path, (file, mut changes)) in std::mem::take(&mut self.files) {
                    let mut new = file.bytes.clone();
                    changes.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
                    changes.into_iter().for_each(|(range, text)| _ = new.splice(range, text));
                    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
                    let mut options = diffy::DiffOptions::new();
                    options
                        .set_original_filename(format!("a/{path}"))
                        .set_modified_filename(format!("b/{path}"));
                    self.out
                        .write_all(&options.create_patch_bytes(&file.bytes, &new).to_bytes())?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
