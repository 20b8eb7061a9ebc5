#!/usr/bin/env python3
"""Run Pythia's build for Windows under Wine: the samples, and what differs between the systems.

Usage: under_wine.py LINUX-BUILD WINDOWS-BUILD. Exit status: 1 if any trial fails.
"""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

sys.path.insert(0, str(Path(__file__).parent.parent / "benches"))
from editing import Editor

ROOT = Path(__file__).parent.parent
LINUX = [str(Path(sys.argv[1]).resolve())]
WINDOWS = ["wine", str(Path(sys.argv[2]).resolve())]
LIMIT = ["--rlimit", "50000"]
BOOK = '(in-package "ACL2") (defun f () 1)'
PATIENCE = 120


def run(program: list[str], *arguments: str) -> tuple[int, str]:
    # Neither may follow the release of an installed ACL2.
    environment = {**os.environ, "ACL2": "/nonexistent"}
    done = subprocess.run(
        [*program, *arguments], capture_output=True, timeout=PATIENCE, env=environment, check=False
    )
    return done.returncode, (done.stdout + done.stderr).decode()


def require(holds: bool, evidence: object) -> None:
    if not holds:
        raise AssertionError(evidence)


def samples_get_the_same_output() -> None:
    shutil.copytree(ROOT / "acl2-samples", "samples")
    calls = [["check", f"samples/{it.name}", *LIMIT] for it in sorted(Path("samples").glob("*.lisp"))]
    calls += [["eval", "(reverse '(1 2))"], ["alloy", "model.als"]]
    Path("model.als").write_text("sig A { f: lone A } run { some f } for 2")
    for call in calls:
        own, theirs = run(LINUX, *call), run(WINDOWS, *call)
        require(own == theirs, f"{call}:\n{own[1]}\n{theirs[1]}")


def windows_paths_and_line_ends_are_read() -> None:
    Path("é dir/sub").mkdir(parents=True)
    Path("é dir/lib.lisp").write_text(BOOK)
    text = '\ufeff(include-book "../lib")\r\n\r\n(thm (equal (f) 2))\r\n'
    Path("é dir/sub/a.lisp").write_bytes(text.encode())
    absolute = "Z:" + str(Path("é dir/sub/a.lisp").resolve()).replace("/", "\\")
    for path in ["é dir\\sub\\a.lisp", absolute, "é dir"]:
        status, said = run(WINDOWS, "check", path, *LIMIT)
        require(status == 1 and "a.lisp:3: THM-3 is false" in said and "warning" not in said, said)


def a_book_is_one_book_in_any_letter_case() -> None:
    Path("Loop.lisp").write_text('(in-package "ACL2") (include-book "LOOP") (thm t)')
    _, said = run(WINDOWS, "check", "loop.lisp", *LIMIT)
    require("include each other: loop.lisp -> LOOP.lisp" in said, said)


def a_submission_cannot_read_the_course_in_another_case() -> None:
    Path("books").mkdir()
    Path("books/course.lisp").write_text("(defun g () 1) (check= (f) 1)")
    Path("work.lisp").write_text('(include-book "COURSE" :dir :system) (defun f () (g))')
    flags = ["--against", "books/course.lisp", "--system-books", "books"]
    status, said = run(WINDOWS, "check", "work.lisp", *flags, *LIMIT)
    require(status == 2 and "may load only" in said, said)


def only_its_own_files_are_replaced() -> None:
    Path("in.xml").write_text("(thm nil)")
    for _ in range(2):
        require(run(WINDOWS, "check", "in.xml", "--junit", "new\\out.xml")[0] == 1, "not written")
    require(os.listdir("new") == ["out.xml"], os.listdir("new"))
    status, said = run(WINDOWS, "check", "in.xml", "--junit", "IN.xml")
    require(status == 2 and "it is an input" in said, said)
    require(Path("in.xml").read_text() == "(thm nil)", "the input was replaced")
    status, said = run(WINDOWS, "check", "in.xml", "--against", "in.xml", "--gradescope", "NUL")
    require(status == 1, said)


def acl2_is_refused_by_name() -> None:
    Path("a.lisp").write_text("(thm t)")
    status, said = run(WINDOWS, "check", "a.lisp", "--acl2")
    require(status == 2 and "only on Linux and macOS" in said, said)


def the_language_server_finds_books_by_an_editors_paths() -> None:
    Path("lib.lisp").write_text(BOOK)
    editor = Editor([*WINDOWS, "lsp", *LIMIT], f"file:///z%3A{quote(os.getcwd())}/a.lisp")
    errors = editor.edit('(include-book "lib")\r\n(thm (equal (f) 2))', lambda it: it != [])
    require([it["range"]["start"]["line"] for it in errors] == [1], json.dumps(errors))
    place = {"textDocument": {"uri": editor.uri}, "position": {"line": 1, "character": 13}}
    found = editor.ask("textDocument/definition", place)
    require(found["uri"].lower() == f"file:///z:{os.getcwd()}/lib.lisp".lower(), found)
    editor.close()


def a_console_has_colour_and_ctrl_c() -> None:
    size = "(defun s (x) (if (atom x) 1 (+ (s (car x)) (s (cdr x)))))"
    Path("a.lisp").write_text(f"(oops) (thm nil) {size} (thm (< 0 (s x)))")
    child, terminal = pty.fork()
    if child == 0:
        os.execvp(WINDOWS[0], [*WINDOWS, "check", "a.lisp", "--timeout", "0", "--no-repair"])
    shown, end, has_pressed = b"", time.monotonic() + PATIENCE, False
    while not (ended := os.waitpid(child, os.WNOHANG))[0] and time.monotonic() < end:
        try:
            shown += os.read(terminal, 4096) if select.select([terminal], [], [], 0.1)[0] else b""
        except OSError:
            continue
        if b"false" in shown and not has_pressed:
            has_pressed = os.write(terminal, b"\x03") == 1
    if not ended[0]:
        os.kill(child, 9)
    # Death by Ctrl-C would not leave the status of what was found.
    require(ended[0] != 0 and os.waitstatus_to_exitcode(ended[1]) == 1, (ended, shown))
    require(b"warning" in shown and b"?[" not in shown and b"\x1b[" in shown, shown)


TRIALS: list[Callable[[], None]] = [
    samples_get_the_same_output,
    windows_paths_and_line_ends_are_read,
    a_book_is_one_book_in_any_letter_case,
    a_submission_cannot_read_the_course_in_another_case,
    only_its_own_files_are_replaced,
    acl2_is_refused_by_name,
    the_language_server_finds_books_by_an_editors_paths,
    a_console_has_colour_and_ctrl_c,
]


def main() -> int:
    os.environ["LC_ALL"] = "C.UTF-8"
    # Its first start tells of making its folder.
    run(WINDOWS, "--version")
    failures = 0
    for trial in TRIALS:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                trial()
                print(f"ok      {trial.__name__}")
            except AssertionError as failure:
                failures += 1
                print(f"FAILED  {trial.__name__}: {failure}")
            os.chdir(ROOT)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
