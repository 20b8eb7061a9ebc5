"""Edits of one token that keep a book's length, which is all that some certificates record."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from .forms import top_level

PAIRS = """+ -, * +, < >, <= >=, 1+ 1-, car cdr, cadr cddr, caar cdar, first rest, and or, min max,
    consp atom, endp null, natp posp, integerp natp, stringp symbolp, rationalp integerp, nfix ifix,
    logand logior, floor mod, append cons, equal cons, nil t, t 0"""
SUBSTITUTES = {
    old: new
    for pair in map(str.split, PAIRS.split(","))
    for old, new in (pair[::-1], pair)
    if len(new) <= len(old)
}
CLAIM = re.compile(r"(.*:)?(local|in-theory|def(thm|rule|ret|xdoc).*|declare|verify-.*|.*-equiv)")


@dataclass
class Edit:
    offset: int
    old: str
    new: str

    def apply(self, text: str) -> str:
        end = self.offset + len(self.old)
        return text[: self.offset] + self.new.ljust(len(self.old)) + text[end:]

    def describe(self, text: str) -> str:
        line = text.count("\n", 0, self.offset) + 1
        return f"with {self.new} for {self.old} on line {line}"


def substitute(token: str) -> str | None:
    if token.isdecimal():
        return token[:-1] + str((int(token[-1]) + 1) % 10)
    return SUBSTITUTES.get(token.lower())


def candidates(form: list[re.Match[str]]) -> Iterator[Edit]:
    """Those outside proofs, declarations and the values of keywords."""
    skipped_depth = 0
    for before, token, after in zip(form[:1] + form, form, form[1:]):
        is_aside = before[0].startswith(":") or token[0] == "(" and CLAIM.fullmatch(after[0].lower())
        if skipped_depth or is_aside:
            skipped_depth += (token[0] == "(") - (token[0] == ")" and skipped_depth > 0)
        elif new := substitute(token[0]):
            yield Edit(token.start(), token[0], new)


def choose(text: str, names: list[str], random: Random) -> Edit | None:
    """An edit in a form that names a constant or one of the functions."""
    stems = {stem(name) for name in names}
    forms = [
        form
        for form in top_level(text)
        if form[1][0].lower() == "defconst" or any(stem(token[0]) in stems for token in form)
    ]
    edits = [each for form in forms if (each := list(candidates(form)))]
    return random.choice(random.choice(edits)) if edits else None


def stem(name: str) -> str:
    """The part of a generated name that its source is likely to have."""
    return re.sub(r".*:|(-p|-fix|-fn|->.*)?(\$\w*inline)?$", "", name.lower())


def without_local_events(text: str) -> str:
    """What `include-book` would load, which saves ACL2 the libraries of lemmas."""
    for form in reversed(list(top_level(text))):
        if form[1][0].lower() == "local":
            text = text[: form[0].start()] + text[form[-1].end() :]
    return text
