//! What a submission may read.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The files of a run that belong to someone: the course's, and the submissions. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct OffLimits {
    files: Arc<FxHashSet<PathBuf>>,
    /// How many of them lie in or below each folder.
    counts: Arc<FxHashMap<PathBuf, usize>>,
}

impl OffLimits {
    /// A submission is not kept from itself, so one list serves a whole run.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> OffLimits {
        let files: FxHashSet<_> = paths.into_iter().filter_map(|it| entry(it.as_ref())).collect();
        let mut counts = FxHashMap::default();
        for folder in files.iter().flat_map(|file| file.ancestors().skip(1)) {
            *counts.entry(folder.to_owned()).or_default() += 1;
        }
        OffLimits { files: files.into(), counts: counts.into() }
    }
}

/// All of its paths are resolved.
#[derive(Debug)]
pub struct Confinement {
    own_files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    off_limits: OffLimits,
}

impl Confinement {
    /// Allows only what is in or below the `public` folders, and is not off limits.
    pub fn new(public: &[PathBuf], off_limits: &OffLimits) -> Confinement {
        let folders = public.iter().filter_map(|it| resolve(it)).collect();
        Confinement { own_files: Vec::new(), folders, off_limits: off_limits.clone() }
    }

    /// Also allows `file`, its namesakes with these extensions, and its folder. But a folder with
    /// anyone else's file in or below it is shared, and nothing tells whose the rest of it is.
    pub fn with_own(mut self, file: &Path, extensions: &[&str]) -> Confinement {
        let Some(file) = entry(file) else { return self };
        let OffLimits { files, counts } = &self.off_limits;
        let is_own = |folder: &&Path| {
            counts.get(*folder).copied().unwrap_or(0) == usize::from(files.contains(&file))
        };
        self.folders.extend(file.parent().filter(is_own).map(Path::to_owned));
        let namesakes = extensions.iter().map(|it| file.with_extension(it));
        self.own_files.extend(namesakes.filter(|it| !files.contains(it)));
        self.own_files.push(file);
        self
    }

    pub(super) fn allows(&self, resolved: &Path) -> bool {
        self.own_files.iter().any(|it| it == resolved)
            || (self.folders.iter().any(|it| resolved.starts_with(it))
                && !self.off_limits.files.contains(resolved))
    }
}

/// Where the file's name stands, even if that is a link to elsewhere.
fn entry(path: &Path) -> Option<PathBuf> {
    Some(resolve(path.parent()?)?.join(path.file_name()?))
}

/// The absolute path without links or `..`. Its parts need not exist. Those that do are spelt as on
/// the disk, which may take other spellings too.
pub(super) fn resolve(path: &Path) -> Option<PathBuf> {
    let mut resolved =
        if path.is_absolute() { "/".into() } else { std::env::current_dir().ok()? };
    follow(path, &mut resolved, &mut 0)?;
    let respelt = |existing: &Path| {
        let mut spelt = dunce::canonicalize(existing).ok()?;
        spelt.extend(resolved.strip_prefix(existing).ok()?);
        Some(spelt)
    };
    resolved.ancestors().find_map(respelt).or(Some(resolved))
}

fn follow(path: &Path, resolved: &mut PathBuf, links: &mut usize) -> Option<()> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            part => {
                resolved.push(part);
                if let Ok(target) = resolved.read_link() {
                    *links += 1;
                    resolved.pop();
                    (*links <= MAX_LINKS).then(|| follow(&target, resolved, links))??;
                }
            }
        }
    }
    Some(())
}
