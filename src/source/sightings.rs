//! What files looked like when a load asked for them, so that it can be told whether it still holds.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::files;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Sighting {
    Missing,
    Folder,
    /// Its length, the date of its text, and when anything last happened to it.
    Saved(u64, Option<SystemTime>, Option<SystemTime>),
    Buffer(Arc<[u8]>),
}

impl Sighting {
    pub fn on_disk(path: &Path) -> Sighting {
        match path.metadata() {
            Err(_) => Sighting::Missing,
            Ok(it) if it.is_dir() => Sighting::Folder,
            Ok(it) => Sighting::Saved(it.len(), it.modified().ok(), files::touched(&it)),
        }
    }
}

/// By the path that was asked for. A file that was sought in vain is among them.
#[derive(Clone, Debug, Default)]
pub struct Sightings(pub(super) FxHashMap<PathBuf, Sighting>);

impl Sightings {
    pub fn without(mut self, paths: &[&Path]) -> Sightings {
        paths.iter().for_each(|path| _ = self.0.remove(*path));
        self
    }
}
