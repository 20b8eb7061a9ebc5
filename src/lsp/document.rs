//! An open document: its text, and the analysis of that very text.

use lsp_types::{Diagnostic, Position, TextDocumentContentChangeEvent};

use super::analysis::{Analysis, Revision};
use super::position::offset_in;
use crate::lisp::is_constituent;

#[derive(Default)]
pub struct Document {
    pub text: String,
    pub version: i32,
    pub revision: Revision,
    pub analysis: Analysis,
    /// Whether the editor may have been given hints for this text.
    pub has_hints: bool,
    /// What the editor has been told of this text.
    pub published: Option<Vec<Diagnostic>>,
}

impl Document {
    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        match change {
            TextDocumentContentChangeEvent::TextDocumentContentChangePartial(it) => {
                let [start, end] =
                    [it.range.start, it.range.end].map(|it| offset_in(&self.text, it));
                self.text.replace_range(start..end.max(start), &it.text);
            }
            TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(it) => {
                self.text = it.text
            }
        }
    }

    /// The one that holds `position`, or ends there.
    pub fn word_at(&self, position: Position) -> &str {
        let (before, after) = self.text.split_at(offset_in(&self.text, position));
        let is_in_word = |c: char| !c.is_ascii() || is_constituent(c as u8);
        let end = self.text.len() - after.trim_start_matches(is_in_word).len();
        &self.text[before.trim_end_matches(is_in_word).len()..end]
    }
}
