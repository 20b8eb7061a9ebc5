#!/usr/bin/env python3
"""Time `pythia lsp` and `--watch` from an edit to its error, and watch the server's memory.

Usage: editing.py BINARY. The last part needs the community books.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Text = Callable[[int], str]

LAWS = [
    "(l :tl) (== (len (f{n} l)) (len l))",
    "(l :tl) (== (f{n} (f{n} l)) l)",
    "(a b :tl) (== (f{n} (app a b)) (app (f{n} b) (f{n} a)))",
    "(e :all l :tl) (== (in e (f{n} l)) (in e l))",
    "(l :tl) :hyps (consp l) (consp (f{n} l))",
]


class Editor:
    """A client of the server, with one document."""

    def __init__(self, command: list[str], uri: str) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.version = uri, 0
        self.ask("initialize", {"capabilities": {"textDocument": {"inlayHint": {}}}})
        self.send({"method": "initialized", "params": {}})

    def send(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Json:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        message: Json = json.loads(self.process.stdout.read(length + 2))
        return message

    def ask(self, method: str, params: Json | None) -> Any:
        self.send({"id": 0, "method": method, "params": params})
        while "id" not in (message := self.receive()):
            pass
        return message.get("result")

    def edit(self, text: str, is_awaited: Callable[[list[Json]], bool]) -> list[Json]:
        """Returns the first diagnostics of the new text that are awaited."""
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        if self.version == 1:
            method, params = "didOpen", {"textDocument": {**document, "languageId": "lisp", "text": text}}
        else:
            method, params = "didChange", {"textDocument": document}
        changes = {"contentChanges": [{"text": text}]} if self.version > 1 else {}
        self.send({"method": f"textDocument/{method}", "params": {**params, **changes}})
        while True:
            told = self.receive()["params"]
            if told.get("version") == self.version and is_awaited(told["diagnostics"]):
                return list(told["diagnostics"])

    def megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * 4096 / 2**20

    def close(self) -> None:
        self.ask("shutdown", None)
        self.send({"method": "exit"})
        self.process.wait()


def homework(in_property: int, in_definition: int) -> str:
    """49 properties that hold of ten functions, and one of which each edit makes another fail."""
    join = f"(definec join (a b :tl) :tl (if (== (len a) {100 + in_definition}) b (app a b)))"
    forms = [join if in_definition else "(definec join (a b :tl) :tl (app a b))"]
    for n in range(10):
        body = f"(if (endp l) nil (join (f{n} (cdr l)) (list (car l))))"
        forms.append(f"(definec f{n} (l :tl) :tl {body})")
        forms += [f"(property law-{n}-{i} {law.format(n=n)})" for i, law in enumerate(LAWS)]
    forms[-1] = f"(property edited (n :int) (!= (+ n (len (f9 nil))) {in_property}))"
    return "\n".join(forms)


def book(edit: int) -> str:
    return f"""(in-package "ACL2")
(include-book "centaur/sv/top" :dir :system)
(define both ((x sv::4vec-p) (y sv::4vec-p))
  (b* (((sv::4vec x))) (sv::4vec-bitand x.upper (sv::4vec-plus y {edit}))))
(defthm edited (implies (and (sv::4vec-p x) (sv::4vec-p y)) (equal (both x y) (both y x))))
"""


def has_error(diagnostics: list[Json]) -> bool:
    return any(it["message"].startswith("EDITED is false") for it in diagnostics)


def summary(seconds: list[float]) -> str:
    middle, most = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return f"median {middle * 1000:.0f} ms, 95th percentile {most * 1000:.0f} ms"


def serve(binary: str, file: Path, text: Text, edits: int) -> str:
    editor, answered, swept, memory = Editor([binary, "lsp"], file.as_uri()), [], [], []
    editor.edit(text(0), has_error)
    start = {"textDocument": {"uri": editor.uri}, "position": {"line": 0, "character": 0}}
    for edit in range(1, edits + 1):
        started = time.perf_counter()
        editor.edit(text(edit), has_error)
        answered.append(time.perf_counter() - started)
        # This is answered once every task has had its turn.
        editor.ask("textDocument/hover", start)
        swept.append(time.perf_counter() - started)
        memory.append(editor.megabytes())
    editor.close()
    tenth = edits // 10
    early, late = (statistics.median(it) for it in (memory[tenth : 2 * tenth], memory[-tenth:]))
    held = f"{early:.0f} MB after {2 * tenth} edits, {late:.0f} MB after {edits}"
    return f"{summary(answered)}; all tasks {summary(swept)}; {held}"


def until_false(process: subprocess.Popen[str]) -> float:
    assert process.stdout
    started = time.perf_counter()
    next(line for line in process.stdout if "EDITED is false" in line)
    return time.perf_counter() - started


def check(binary: str, file: Path, text: Text) -> str:
    file.write_text(text(0))
    command, seconds = [binary, "check", str(file), "--watch"], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as it:
        cold = until_false(it)
        for edit in range(1, 11):
            time.sleep(1)
            file.write_text(text(edit))
            seconds.append(until_false(it))
        it.kill()
    return f"cold {cold * 1000:.0f} ms; after a save, {summary(seconds)}"


def main() -> None:
    binary = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "work.lisp")
        print("homework, a property:", serve(binary, file, lambda it: homework(it, 0), 1000))
        print("homework, what all call:", serve(binary, file, lambda it: homework(0, it), 100))
        print("centaur/sv/top, --watch:", check(binary, file, book))
        print("centaur/sv/top:", serve(binary, file, book, 1000))


if __name__ == "__main__":
    main()
