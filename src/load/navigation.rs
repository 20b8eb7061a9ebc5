//! Where the names that a file uses are defined.

use super::definition::Kind;
use super::{Loaded, Loader};
use crate::lisp::{Symbol, read_all};
use crate::source::{Place, Sources};

impl Loader {
    /// That of the function, macro, constant, type or own theorem that `word` names in the last file.
    /// What is built in has none.
    pub fn place_of(&self, word: &[u8], loaded: &Loaded) -> Option<Place> {
        let file = Sources::default().add("", word.to_vec());
        let name =
            read_all(file, &self.package, &self.world.packages).ok()?.first()?.as_symbol()?;
        let defined = |name: Symbol| {
            let definition = self.names.current(name).or_else(|| self.names.history(name).last());
            definition.filter(|it| !matches!(it.kind, Kind::Unread(_))).map(|it| it.place)
        };
        let as_type = || defined(self.dialects.acl2s.types.get(name.name())?.recogniser);
        let as_theorem = || Some(loaded.claims.iter().find(|it| it.name == Some(name))?.place);
        defined(name).or_else(as_type).or_else(as_theorem)
    }
}
