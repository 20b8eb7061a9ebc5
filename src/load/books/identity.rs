//! Tells which of the community's books a file is. Such a book goes by its path among them, as in
//! `std/util/define.lisp`.

use std::path::{Path, PathBuf};

use super::{Books, system};
use crate::lisp::Object;
use crate::source::Place;

impl Books {
    /// The community's book that holds `place`, if that has not been edited.
    pub fn identity_at(&self, place: Place) -> Option<&Path> {
        let (_, (end, name)) = self.identities.range(..=place).next_back()?;
        (place <= *end).then_some(name)
    }

    /// Whether there is such a file, and it is none of the system books.
    pub fn is_users(&self, path: &Path) -> bool {
        self.files.canonical(path).is_some_and(|it| self.system_name(&it).is_none())
    }

    /// The system book that an `include-book` leads to.
    pub fn identity_of_included(&self, event: &Object, place: Place) -> Option<PathBuf> {
        let book = self.files.canonical(&self.find(event, ".lisp", place).ok()?)?;
        self.system_name(&book).map(Path::to_owned)
    }

    /// The name among the system books of the one at the canonical path `book`.
    pub(super) fn system_name<'a>(&self, book: &'a Path) -> Option<&'a Path> {
        self.system_roots().iter().find_map(|root| book.strip_prefix(root).ok())
    }

    /// Where the system book called `name` is, or would be.
    pub(super) fn system_path(&self, name: &Path) -> Option<PathBuf> {
        let (last, better) = self.system_roots().split_last()?;
        let found = better.iter().map(|root| root.join(name)).find(|path| self.files.is_file(path));
        Some(found.unwrap_or_else(|| last.join(name)))
    }

    pub fn system_roots(&self) -> &[PathBuf] {
        self.canonical_system.get_or_init(|| {
            let folders = self.system.get_or_init(system::folders).iter();
            folders.filter_map(|folder| self.files.canonical(folder)).collect()
        })
    }
}
