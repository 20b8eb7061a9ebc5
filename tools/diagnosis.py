#!/usr/bin/env python3
"""Score Pythia's diagnoses: on benches/diagnosis, or on files in which it plants one mistake each.

`--plant PATH...` takes sound files, or folders of them, and changes one subterm of a definition or
of a statement. `--part` picks the half of those files that is for tuning, or the half that is not.
"""

import argparse
import json
import re
import subprocess
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TOKEN = re.compile(r""";[^\n]*|\#\|.*?\|\#|"(?:\\.|[^"\\])*"|\#\\.[^\s()]*|[()]|[^\s()";]+""", re.DOTALL)
DEFINERS = {"defun", "defund", "definec", "define"}
STATERS = {"defthm", "defthmd", "property"}
KIN = ["< <= >", "+ - *", "and or", "car cdr cadr", "min max", "cons append", "endp consp"]
Line = dict[str, Any]


@dataclass
class Form:
    start: int
    end: int
    text: str
    parts: list["Form"]

    def within(self) -> Iterator["Form"]:
        yield self
        for part in self.parts:
            if not (part.parts and part.parts[0].text.lower() in ("declare", "quote")):
                yield from part.within()


@dataclass
class Mistake:
    name: str
    text: str
    is_in_definition: bool
    lines: list[int]
    is_small: bool = True


def parse(text: str) -> list[Form]:
    stack = [Form(0, 0, "", [])]
    for token in TOKEN.finditer(text):
        if token[0] == "(":
            stack.append(Form(token.start(), 0, "", []))
        elif token[0] == ")" and len(stack) > 1:
            form = stack.pop()
            form.end, form.text = token.end(), text[form.start : token.end()]
            stack[-1].parts.append(form)
        elif not token[0].startswith((";", "#|")):
            stack[-1].parts.append(Form(token.start(), token.end(), token[0], []))
    return stack[0].parts


def slips(form: Form, variables: list[str], is_statement: bool) -> Iterator[tuple[Form, str]]:
    """Parts of a call, each with other text for it."""
    if len(form.parts) < 2:
        return
    head, arguments = form.parts[0], form.parts[1:]
    name = head.text.lower()
    if name == "cond" or (name == "and" and is_statement):
        yield from ((it, "") for it in arguments[: -1 if name == "cond" else None])
    if is_statement and name == "implies":
        return
    kin = (other for line in KIN if name in line.split() for other in line.split())
    yield from ((head, other) for other in kin if other != name)
    for argument in arguments:
        if argument.text.isdigit():
            yield argument, str(int(argument.text) + 1)
        elif argument.text in variables:
            yield from ((argument, it) for it in variables[:3] if it != argument.text)
    if len(arguments) == 1 and not head.parts:
        yield form, arguments[0].text
    if len(arguments) == 2 and not head.parts:
        yield form, f"({head.text} {arguments[1].text} {arguments[0].text})"


def planted(path: Path, random: Random) -> Iterator[Mistake]:
    """One in four is in a statement."""
    text = path.read_text(encoding="latin-1")
    found: dict[bool, list[tuple[Form, str]]] = {False: [], True: []}
    for event in (it for it in parse(text) if len(it.parts) > 2):
        head = event.parts[0].text.lower()
        if head in DEFINERS | STATERS:
            is_statement = head in STATERS
            body = event.parts[2 if head.startswith("defthm") else -1]
            formals = [it.text for it in event.parts[2].parts if it.text[0] not in ":("]
            for form in body.within():
                found[is_statement] += slips(form, [] if is_statement else formals, is_statement)
    for _ in range(8):
        is_statement = random.random() < 0.25
        if found[is_statement]:
            old, new = found[is_statement].pop(random.randrange(len(found[is_statement])))
            line = text.count("\n", 0, old.start) + 1
            changed = text[: old.start] + new + text[old.end :]
            name = f"{path}:{line}: {' '.join(old.text.split())[:40]} -> {new[:40]}"
            # A missing clause belongs before the next one.
            lines = [line] if new else [line, line + 1]
            yield Mistake(name, changed, not is_statement, lines, is_small=bool(new))


def check(binary: str, path: Path, *flags: str) -> list[Line]:
    command = [binary, "check", str(path), "--format", "json", "--jobs", "1", *flags]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def failures(lines: list[Line]) -> list[Line]:
    return [it for it in lines if it["outcome"] in ("false", "test-failed")]


def score(binary: str, mistake: Mistake, folder: Path, units: str) -> Counter[str] | None:
    """`None` if nothing fails, or ACL2 would reject the definition."""
    path = folder / "file.lisp"
    path.write_text(mistake.text, encoding="latin-1")
    lines = check(binary, path, "--no-repair", "--rlimit", units, "--termination")
    if not failures(lines) or any(it.get("finding") == "termination" for it in lines):
        return None
    first = failures(lines)[0]
    line = failures(check(binary, path, "--rlimit", "1000000", "--only", str(first["line"])))[0]
    truth = "definition" if mistake.is_in_definition else "statement"
    blame, suspects, edits = line.get("blame"), line.get("suspects", []), line.get("edits", [])
    verdict = "right" if blame == truth else "unclear" if blame == "unclear" else "wrong"
    counts = Counter({truth: 1, f"{truth}: blame is {verdict}": 1})
    if mistake.is_in_definition:
        is_located = bool(suspects) and suspects[0]["line"] in mistake.lines
        counts["definition: the first suspect is the faulty line"] += is_located
        counts["definition: small"] += mistake.is_small
        if edits:
            events = [it for it in parse(mistake.text) if len(it.parts) > 1]
            new = parse(edits[0]["definition"])[0]
            names = [[it.text for it in event.parts[:2]] for event in (*events, new)]
            text = mistake.text.replace(events[names.index(names[-1])].text, new.text)
            path.write_text(text, encoding="latin-1")
            mends = not failures(check(binary, path, "--no-repair", "--rlimit", units))
            size = "small" if mistake.is_small else "larger"
            counts[f"definition: {size}, and the first edit {'mends' if mends else 'fails'}"] += 1
    advice = [f"{it['line']}: {it['old']} -> {it['new']}"[:150] for it in edits[:1]]
    advice += [str(it["add_hypotheses"] or it["theorem"])[:150] for it in line.get("suggestions", [])[:1]]
    where = f"{suspects[0]['line']} for {mistake.lines[0]}" if suspects else ""
    print(f"{verdict:7} {truth[:3]} {mistake.name} [{where}] {' | '.join(advice)}", flush=True)
    return counts


def suite() -> Iterator[Mistake]:
    folder = ROOT / "benches/diagnosis"
    for name, it in json.loads((folder / "expected.json").read_text()).items():
        text = (folder / name).read_text(encoding="latin-1")
        yield Mistake(name, text, it["fault"] == "definition", it["lines"], it["small_edit"])


def is_usable(path: Path, part: str) -> bool:
    """Whether it is in that part, is short, and includes none but the system's books."""
    text = path.read_text(encoding="latin-1").lower()
    return (
        (zlib.crc32(path.name.encode()) % 2 == 0) == (part == "tuning")
        and len(text) < 15_000
        and '(in-package "acl2' in text
        and sum(text.count(f"\n({it} ") for it in DEFINERS) > 1
        and sum(text.count(f"\n({it} ") for it in STATERS) > 1
        and text.count("(include-book") == text.count(":dir :system")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", default=str(ROOT / "target/release/pythia"))
    parser.add_argument("--plant", type=Path, nargs="+", metavar="PATH")
    parser.add_argument("--part", choices=["tuning", "held-out"], default="tuning")
    parser.add_argument("--count", type=int, default=100, help="mistakes to plant")
    parser.add_argument("--each", type=int, default=2, help="most mistakes from one file")
    parser.add_argument("--rlimit", default="100000", help="units to tell whether a file is sound")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    total: Counter[str] = Counter()
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for mistake in [] if options.plant else suite():
            total += score(options.bin, mistake, folder, options.rlimit) or Counter(unrefuted=1)
        paths = sorted(it for path in options.plant or [] for it in [*path.rglob("*.lisp"), path])
        Random(options.seed).shuffle(paths)
        for path in (it for it in paths if it.is_file() and is_usable(it, options.part)):
            if total["definition"] + total["statement"] >= options.count:
                break
            if check(options.bin, path, "--no-repair", "--rlimit", options.rlimit)[-1]["status"]:
                continue
            mistakes = planted(path, Random(f"{options.seed} {path.name}"))
            scores = filter(None, (score(options.bin, it, folder, options.rlimit) for it in mistakes))
            for _, counts in zip(range(options.each), scores, strict=False):
                total += counts
    for name in sorted(total):
        print(f"{total[name]:5}  {name}")


if __name__ == "__main__":
    main()
