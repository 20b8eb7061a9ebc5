//! What lasts from one check of a file to the next, while it is being edited.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::load::{Loaded, Shelf};
use crate::search::SearchCache;

/// The books of so many files are kept, the heaviest first.
const MAX_SHELVES: usize = 6;

/// It serves runs of the same settings.
#[derive(Default)]
pub struct Cache {
    pub(super) searches: SearchCache,
    shelves: FxHashMap<PathBuf, Opening>,
    /// For each file, the gists of the tasks that failed or were unsupported when last checked.
    pub(super) amiss: FxHashMap<String, FxHashSet<u64>>,
}

/// All that comes before a file's own forms.
pub(super) struct Opening {
    /// What came of each file of `--load`.
    pub earlier: Vec<Loaded>,
    pub shelf: Shelf,
}

impl Cache {
    pub fn forget(&mut self, path: &Path) {
        self.shelves.remove(path);
        self.amiss.remove(&*path.to_string_lossy());
    }

    pub(super) fn take_opening(&mut self, path: &Path) -> Option<Opening> {
        self.shelves.remove(path)
    }

    pub(super) fn keep_opening(&mut self, path: &Path, opening: Opening) {
        let lightest = self.shelves.iter().min_by_key(|(_, it)| it.shelf.weight());
        if let (true, Some((lightest, _))) = (self.shelves.len() >= MAX_SHELVES, lightest) {
            self.shelves.remove(&lightest.clone());
        }
        self.shelves.insert(path.to_owned(), opening);
    }
}
