//! Talks to `pythia lsp` as an editor would.

use std::collections::HashMap;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::time::Duration;

use crossbeam_channel::{Receiver, unbounded};
use lsp_server::{Message, Notification, Request, RequestId, Response};
use lsp_types::Uri;
use serde_json::{Value, json};

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    child: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    /// Of requests and of texts.
    count: i32,
    /// For each document, its version, and the diagnostics that were published for that.
    documents: HashMap<String, (i32, Option<Value>)>,
}

pub fn uri(path: &Path) -> String {
    Uri::from_file_path(path).unwrap().into()
}

impl Editor {
    /// One that shows inlay hints.
    pub fn start(flags: &str) -> Editor {
        let formats = json!({"contentFormat": ["markdown"]});
        Editor::with(flags, json!({"textDocument": {"inlayHint": {}, "hover": formats}}))
    }

    pub fn with(flags: &str, capabilities: Value) -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pythia"));
        command.arg("lsp").args(flags.split_whitespace());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let (sender, messages) = unbounded();
        let mut read = std::iter::from_fn(move || Message::read(&mut output).unwrap());
        std::thread::spawn(move || read.try_for_each(|it| sender.send(it).ok()));
        let mut editor = Editor { child, input, messages, count: 0, documents: HashMap::new() };
        editor.ask("initialize", json!({"capabilities": capabilities}));
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> RequestId {
        self.count += 1;
        let request = Request::new(self.count.into(), method.into(), params);
        Message::from(request).write(&mut self.input).unwrap();
        self.count.into()
    }

    /// The result, or the error's code.
    pub fn answer(&mut self, id: &RequestId) -> Result<Value, i32> {
        let response = std::iter::repeat_with(|| self.listen()).flatten().find(|it| it.id == *id);
        response.unwrap().response_result.map_err(|it| it.code)
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.request(method, params);
        self.answer(&id).unwrap()
    }

    fn listen(&mut self) -> Option<Response> {
        match self.messages.recv_timeout(PATIENCE).unwrap() {
            Message::Response(response) => return Some(response),
            Message::Notification(Notification { method, params }) => {
                assert_eq!(method, "textDocument/publishDiagnostics", "{params}");
                let document = self.documents.get_mut(params["uri"].as_str().unwrap());
                let current = document.filter(|it| params["version"] == it.0);
                current.into_iter().for_each(|it| it.1 = Some(params["diagnostics"].clone()));
            }
            Message::Request(request) => panic!("it was not offered: {request:?}"),
        }
        None
    }

    /// Opens the document, or replaces its text.
    pub fn set(&mut self, uri: &str, text: &str) {
        if self.documents.contains_key(uri) {
            return self.change(uri, json!({"text": text}));
        }
        self.documents.insert(uri.into(), (0, None));
        let document = json!({"uri": uri, "version": 0, "languageId": "lisp", "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, uri: &str, change: Value) {
        self.count += 1;
        self.documents.insert(uri.into(), (self.count, None));
        let document = json!({"uri": uri, "version": self.count});
        self.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
    }

    pub fn close(&mut self, uri: &str) {
        self.documents.remove(uri);
        self.tell("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    pub fn at(&mut self, method: &str, uri: &str, line: usize, character: usize) -> Value {
        let position = json!({"line": line, "character": character});
        self.ask(
            &format!("textDocument/{method}"),
            json!({"textDocument": {"uri": uri}, "position": position}),
        )
    }

    pub fn on_lines(
        &mut self,
        method: &str,
        uri: &str,
        lines: std::ops::RangeInclusive<usize>,
    ) -> Vec<Value> {
        let [start, end] =
            [lines.start(), lines.end()].map(|it| json!({"line": it, "character": 0}));
        let (range, context) = (json!({"start": start, "end": end}), json!({"diagnostics": []}));
        let params = json!({"textDocument": {"uri": uri}, "range": range, "context": context});
        self.ask(&format!("textDocument/{method}"), params).as_array().unwrap().clone()
    }

    /// Those of the first round, once all of its advice is there.
    pub fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        self.on_lines("codeAction", uri, 0..=1 << 20);
        self.diagnostics_once(uri, |_| true)
    }

    /// Waits for diagnostics of the present text that are as `wanted`.
    pub fn diagnostics_once(&mut self, uri: &str, wanted: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        loop {
            match self.documents[uri].1.as_ref().and_then(Value::as_array) {
                Some(all) if wanted(all) => return all.clone(),
                _ => _ = self.listen(),
            }
        }
    }

    /// The exit status.
    pub fn leave(&mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
