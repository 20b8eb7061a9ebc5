//! Conjectures from text, for other modules' tests.

use super::Loader;
use crate::logic::Conjecture;

/// The last claim in `text`.
pub fn conjecture(text: &str) -> Conjecture {
    let mut loader = Loader::default();
    let loaded = loader.load_text("test.lisp", text.into());
    assert_eq!(loaded.syntax_errors, []);
    let conjecture = loader.conjecture(loaded.claims.last().expect("the text has a claim"));
    conjecture.unwrap_or_else(|fault| panic!("{}", fault.summary(&loader.world().sources)))
}
