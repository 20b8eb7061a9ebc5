//! What is known of one text of a document, as plain data.

use std::sync::Arc;

use lsp_types::{Diagnostic, Location, Range, TextEdit, Uri};
use rustc_hash::FxHashMap;

/// Counts the texts of all documents. An editor's versions start again when a file is reopened.
pub type Revision = u64;

#[derive(Clone, Default)]
pub struct Analysis {
    pub notes: Vec<Arc<Note>>,
    pub stage: Stage,
    /// Where each word of the text is defined, once that has been worked out.
    pub definitions: Option<Arc<FxHashMap<String, Location>>>,
}

/// How far the check has come.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    #[default]
    Begun,
    /// Every task has had its first turn.
    Surveyed,
    /// Every task has had a second, which is enough for a hint, or the check is over.
    Searched,
}

/// What there is to say of one record.
#[derive(Clone, Default)]
pub struct Note {
    /// The whole form.
    pub form: Range,
    pub diagnostic: Option<Diagnostic>,
    /// A few words to show after the form, where nothing was found.
    pub hint: Option<String>,
    /// All that `pythia check` would print of it.
    pub explanation: String,
    pub fixes: Vec<Fix>,
    /// Whether a later note will have advice that this one lacks.
    pub awaits_advice: bool,
}

#[derive(Clone, PartialEq)]
pub struct Fix {
    pub title: String,
    pub uri: Uri,
    pub edit: TextEdit,
    /// Whether it is the best repair, and the evidence is clear on where the mistake is.
    pub is_preferred: bool,
}
