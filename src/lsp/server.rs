//! The conversation with the editor.

use std::collections::HashMap;
use std::thread;

use crossbeam_channel::{Sender, select, unbounded};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{
    Diagnostic, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    MessageType, PublishDiagnosticsParams, ShowMessageParams, Uri,
};
use serde_json::{Value, from_value, json};

use super::analysis::{Analysis, Revision, Stage};
use super::answers::{self, Abilities, Question};
use super::document::Document;
use super::interrupt::Interrupt;
use super::worker::{News, Update, Worker};
use crate::budget::MAIN_STACK;
use crate::checking::{Fatal, Settings};

#[derive(PartialEq, Eq)]
pub enum Ending {
    ShutDown,
    /// The editor left without asking for that first.
    Abandoned,
}

struct Server<'a> {
    connection: &'a Connection,
    editor: Abilities,
    documents: HashMap<Uri, Document>,
    /// The requests that wait for an analysis.
    waiting: Vec<(RequestId, Uri, Question)>,
    news: Sender<News>,
    interrupt: Interrupt,
    last_revision: Revision,
    refresh: Refresh,
    is_shut_down: bool,
}

/// The last request that the editor ask for hints again.
#[derive(Default)]
struct Refresh {
    number: i32,
    is_unanswered: bool,
    /// Whether they have changed since.
    is_due: bool,
}

pub fn serve(connection: &Connection, settings: Settings) -> Result<Ending, Fatal> {
    let misspoke =
        |cause| Fatal::Usage(format!("the editor did not start as a client must: {cause}"));
    let (id, params) = connection.initialize_start().map_err(misspoke)?;
    let about = json!({"name": "pythia", "version": env!("CARGO_PKG_VERSION")});
    let offer = json!({"capabilities": answers::capabilities(), "serverInfo": about});
    connection.initialize_finish(id, offer).map_err(misspoke)?;
    let ((news, heard), (updated, updates), interrupt) =
        (unbounded(), unbounded(), Interrupt::default());
    let flag = interrupt.clone();
    let work = move || Worker::new(settings, flag, updated).run(&heard);
    thread::Builder::new().stack_size(MAIN_STACK).spawn(work)?;
    let (documents, waiting, last_revision, refresh, is_shut_down) = Default::default();
    let editor = Abilities::of(&params["capabilities"]);
    let mut server = Server {
        connection,
        editor,
        documents,
        waiting,
        news,
        interrupt,
        last_revision,
        refresh,
        is_shut_down,
    };
    loop {
        select! {
            recv(connection.receiver) -> message => match message {
                Ok(Message::Request(request)) => server.receive(request),
                Ok(Message::Notification(it)) if it.method != "exit" => server.heed(it),
                Ok(Message::Response(_)) => server.refresh.is_unanswered = false,
                _ => return Ok(if server.is_shut_down { Ending::ShutDown } else { Ending::Abandoned }),
            },
            recv(updates) -> update => {
                let lost = |_| Fatal::Usage("checking has stopped, which is a bug in Pythia".into());
                server.update(update.map_err(lost)?);
            }
        }
        server.answer_waiting();
        server.refresh_hints();
    }
}

impl Server<'_> {
    /// If the editor is gone, its stream ends too.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }

    fn refuse(&self, id: RequestId, code: ErrorCode, cause: impl ToString) {
        self.send(Response::new_err(id, code as i32, cause.to_string()));
    }

    fn receive(&mut self, Request { id, method, params }: Request) {
        match Question::read(&method, params) {
            _ if self.is_shut_down => {
                self.refuse(id, ErrorCode::InvalidRequest, "the server is shut down")
            }
            Some(Ok((uri, question))) => self.waiting.push((id, uri, question)),
            Some(Err(cause)) => self.refuse(id, ErrorCode::InvalidParams, cause),
            None if method == "shutdown" => {
                std::mem::take(&mut self.documents).into_keys().for_each(|it| self.close(it));
                self.answer_waiting();
                self.is_shut_down = true;
                self.send(Response::new_ok(id, ()));
            }
            None => self.refuse(id, ErrorCode::MethodNotFound, format!("{method} is not offered")),
        }
    }

    fn heed(&mut self, Notification { method, params }: Notification) {
        let heeded = match method.as_str() {
            "textDocument/didOpen" => from_value(params).map(|it: DidOpenTextDocumentParams| {
                self.revise(it.text_document.uri, it.text_document.version, it.text_document.text);
            }),
            "textDocument/didChange" => {
                from_value(params).map(|it: DidChangeTextDocumentParams| {
                    let uri = it.text_document.text_document_identifier.uri;
                    let Some(mut document) = self.documents.remove(&uri) else { return };
                    it.content_changes.into_iter().for_each(|change| document.apply(change));
                    self.revise(uri, it.text_document.version, document.text);
                })
            }
            "textDocument/didClose" => from_value(params).map(|it: DidCloseTextDocumentParams| {
                self.publish(&it.text_document.uri, None, Vec::new());
                self.close(it.text_document.uri);
            }),
            "$/cancelRequest" => from_value(params["id"].clone()).map(|cancelled: RequestId| {
                self.give_up(
                    |id, _| *id == cancelled,
                    ErrorCode::RequestCanceled,
                    "it was cancelled",
                )
            }),
            _ => Ok(()),
        };
        if let Err(cause) = heeded {
            let message = format!("Pythia cannot read the editor's {method}: {cause}");
            self.send(Notification::new(
                "window/showMessage".into(),
                ShowMessageParams::new(MessageType::Error, message),
            ));
        }
    }

    fn revise(&mut self, uri: Uri, version: i32, text: String) {
        self.give_up(|_, about| *about == uri, ErrorCode::ContentModified, "the text has changed");
        self.last_revision += 1;
        self.tell(News::Text(uri.clone(), self.last_revision, text.as_str().into()));
        let document =
            Document { text, version, revision: self.last_revision, ..Document::default() };
        self.documents.insert(uri, document);
    }

    fn close(&mut self, uri: Uri) {
        self.documents.remove(&uri);
        self.tell(News::Closed(uri));
    }

    fn tell(&self, news: News) {
        _ = self.news.send(news);
        self.interrupt.request();
    }

    fn give_up(
        &mut self,
        is_meant: impl Fn(&RequestId, &Uri) -> bool,
        code: ErrorCode,
        cause: &str,
    ) {
        let meant: Vec<_> = self.waiting.extract_if(.., |(id, uri, _)| is_meant(id, uri)).collect();
        meant.into_iter().for_each(|(id, ..)| self.refuse(id, code, cause));
    }

    fn update(&mut self, (uri, revision, analysis): Update) {
        let Some(document) = self.documents.get_mut(&uri).filter(|it| it.revision == revision)
        else {
            return;
        };
        let hints = |it: &Analysis| it.notes.iter().map(|it| it.hint.clone()).collect::<Vec<_>>();
        // An editor asks by itself after an edit, and that request waits.
        document.has_hints |= document.analysis.stage == Stage::Searched;
        self.refresh.is_due |= document.has_hints && hints(&document.analysis) != hints(&analysis);
        let (diagnostics, version) =
            (answers::diagnostics(&analysis, self.editor), document.version);
        document.analysis = analysis;
        if document.published.replace(diagnostics.clone()).is_none_or(|old| old != diagnostics) {
            self.publish(&uri, Some(version), diagnostics);
        }
    }

    fn publish(&self, uri: &Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
        let params = PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics };
        self.send(Notification::new("textDocument/publishDiagnostics".into(), params));
    }

    fn answer_waiting(&mut self) {
        for (id, uri, question) in std::mem::take(&mut self.waiting) {
            let document = self.documents.get(&uri);
            match document.map_or(Some(Value::Null), |it| question.answer(&uri, it, self.editor)) {
                Some(answer) => self.send(Response::new_ok(id, answer)),
                None => self.waiting.push((id, uri, question)),
            }
        }
    }

    fn refresh_hints(&mut self) {
        if self.editor.refreshes_hints && self.refresh.is_due && !self.refresh.is_unanswered {
            let number = self.refresh.number.wrapping_add(1);
            self.refresh = Refresh { number, is_unanswered: true, is_due: false };
            self.send(Request::new(number.into(), "workspace/inlayHint/refresh".into(), ()));
        }
    }
}
