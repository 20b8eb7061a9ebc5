//! What an editor can ask of a document, and the answers.

use std::sync::Arc;

use itertools::Itertools;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, Diagnostic, DiagnosticSeverity, Hover, InlayHint,
    InlayHintParams, MarkupContent, MarkupKind, Position, Range, TextDocumentPositionParams, Uri,
    WorkspaceEdit,
};
use serde_json::{Value, json};

use super::analysis::{Analysis, Fix, Note, Stage};
use super::document::Document;
use super::notes;
use super::position::{share_a_line, touch};

pub enum Question {
    Hover(Position),
    Definition(Position),
    Fixes(Range),
    Hints(Range),
}

/// What the editor says that it can do.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub shows_hints: bool,
    pub refreshes_hints: bool,
    pub reads_markdown: bool,
}

impl Abilities {
    pub fn of(capabilities: &Value) -> Abilities {
        let formats = capabilities["textDocument"]["hover"]["contentFormat"].as_array();
        Abilities {
            shows_hints: capabilities["textDocument"]["inlayHint"].is_object(),
            refreshes_hints: capabilities["workspace"]["inlayHint"]["refreshSupport"] == true,
            reads_markdown: formats.is_some_and(|it| it.contains(&json!("markdown"))),
        }
    }
}

pub fn capabilities() -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "textDocumentSync": {"openClose": true, "change": INCREMENTAL},
        "hoverProvider": true,
        "definitionProvider": true,
        "inlayHintProvider": true,
        "codeActionProvider": {"codeActionKinds": [CodeActionKind::QuickFix]},
    })
}

impl Question {
    /// With the document that it is about. `None` for a method that is not offered.
    pub fn read(method: &str, params: Value) -> Option<serde_json::Result<(Uri, Question)>> {
        let at = |params, question: fn(Position) -> Question| {
            serde_json::from_value(params)
                .map(|it: TextDocumentPositionParams| (it.text_document.uri, question(it.position)))
        };
        Some(match method {
            "textDocument/hover" => at(params, Question::Hover),
            "textDocument/definition" => at(params, Question::Definition),
            "textDocument/codeAction" => serde_json::from_value(params)
                .map(|it: CodeActionParams| (it.text_document.uri, Question::Fixes(it.range))),
            "textDocument/inlayHint" => serde_json::from_value(params)
                .map(|it: InlayHintParams| (it.text_document.uri, Question::Hints(it.range))),
            _ => return None,
        })
    }

    /// `None` while the analysis has not come far enough.
    pub fn answer(&self, uri: &Uri, document: &Document, editor: Abilities) -> Option<Value> {
        let Analysis { notes, stage, definitions } = &document.analysis;
        // Some editors ask for hints only once after an edit.
        let needed =
            if matches!(self, Question::Hints(_)) { Stage::Searched } else { Stage::Surveyed };
        (*stage >= needed).then_some(())?;
        Some(match *self {
            Question::Hover(at) => json!(hover(notes, Range::new(at, at), editor)?),
            Question::Definition(at) => json!(definitions.as_ref()?.get(document.word_at(at))),
            Question::Fixes(range) => json!(actions(notes, uri, range)?),
            Question::Hints(range) => json!(hints(notes, range)),
        })
    }
}

/// An editor without inlay hints gets them as diagnostics of the mildest kind.
pub fn diagnostics(analysis: &Analysis, editor: Abilities) -> Vec<Diagnostic> {
    let shown = |note: &Arc<Note>| {
        let (start, hint) = (note.form.start, note.hint.clone().filter(|_| !editor.shows_hints));
        let parenthesis = Range::new(start, Position::new(start.line, start.character + 1));
        note.diagnostic
            .clone()
            .or(hint.map(|it| notes::plain(parenthesis, DiagnosticSeverity::Hint, it)))
    };
    let all = analysis.notes.iter().filter_map(shown);
    all.unique_by(|it| (it.range, it.message.clone())).sorted_by_key(|it| it.range).collect()
}

fn hover(notes: &[Arc<Note>], at: Range, editor: Abilities) -> Option<Option<Hover>> {
    let here =
        notes.iter().filter(|it| touch(it.form, at) && !it.explanation.is_empty()).collect_vec();
    here.iter().all(|it| !it.awaits_advice).then_some(())?;
    let text = here.iter().map(|it| &it.explanation).join("\n\n");
    // A value may hold a fence of its own.
    let fence = (3..).map(|length| "`".repeat(length)).find(|it| !text.contains(it))?;
    let contents = match editor.reads_markdown {
        true => MarkupContent::new(MarkupKind::Markdown, format!("{fence}text\n{text}\n{fence}")),
        false => MarkupContent::new(MarkupKind::PlainText, text),
    };
    Some(here.first().map(|it| Hover::new(contents.into(), Some(it.form))))
}

/// Those of the failures on the lines of `range`, and the mends of those lines, whatever failed.
fn actions(notes: &[Arc<Note>], uri: &Uri, range: Range) -> Option<Vec<CodeAction>> {
    let is_here = |note: &Note| share_a_line(note.form, range);
    let has_own_advice = notes.iter().any(|it| is_here(it) && !it.fixes.is_empty());
    notes.iter().all(|it| !it.awaits_advice || (has_own_advice && !is_here(it))).then_some(())?;
    let fixes = notes.iter().flat_map(|note| note.fixes.iter().map(move |fix| (note, fix)));
    let changes_here = |fix: &Fix| fix.uri == *uri && share_a_line(fix.edit.range, range);
    let wanted = fixes.filter(|(note, fix)| is_here(note) || changes_here(fix));
    let action = |(note, fix): (&Arc<Note>, &Fix)| CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: note.diagnostic.clone().map(|it| vec![it]),
        is_preferred: Some(fix.is_preferred),
        edit: Some(WorkspaceEdit {
            changes: Some([(fix.uri.clone(), vec![fix.edit.clone()])].into()),
            ..WorkspaceEdit::default()
        }),
        ..CodeAction::default()
    };
    Some(wanted.unique_by(|(_, fix)| (&fix.uri, &fix.edit)).map(action).collect())
}

/// A form with an error gets none, and one that states several things gets one for each.
fn hints(notes: &[Arc<Note>], range: Range) -> Vec<InlayHint> {
    let is_error = |it: &Diagnostic| it.severity == Some(DiagnosticSeverity::Error);
    let failed = notes.iter().filter(|it| it.diagnostic.as_ref().is_some_and(is_error));
    let failed = failed.map(|it| it.form).collect_vec();
    let shown = notes.iter().filter(|it| touch(it.form, range) && !failed.contains(&it.form));
    let hint = |(position, label): (Position, String)| InlayHint {
        position,
        label: label.into(),
        padding_left: Some(true),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_right: None,
        data: None,
    };
    shown
        .filter_map(|it| Some((it.form.end, it.hint.clone()?)))
        .sorted()
        .dedup()
        .map(hint)
        .collect()
}
