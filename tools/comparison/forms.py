"""Lisp text as nested lists of tokens. The dot of a dotted list is a token like any other."""

import re
from collections.abc import Iterator
from typing import TypeAlias

Form: TypeAlias = "str | list[Form]"
TOKEN = re.compile(
    r"""\#\|.*?\|\#|;[^\n]*|"(?:\\.|[^"\\])*"|\#[cC]\([^)]*\)|[()'`,]"""
    r"""|(?:\|(?:\\.|[^|\\])*\||\\.|[^\s()'`,";|\\])+""",
    re.DOTALL,
)


def tokens(text: str) -> Iterator[re.Match[str]]:
    return (token for token in TOKEN.finditer(text) if not token[0].startswith((";", "#|")))


def parse(text: str) -> Form:
    """Reads one object as Pythia prints it."""
    stack: list[list[Form]] = [[]]
    for token in tokens(text):
        if token[0] == "(":
            stack.append([])
            continue
        form: Form = stack.pop() if token[0] == ")" else token[0]
        while form != "'" and stack[-1][-1:] == ["'"]:
            form = ["QUOTE", form]
            stack[-1].pop()
        stack[-1].append(form)
    return stack[0][0]


def show(form: Form) -> str:
    return form if isinstance(form, str) else f"({' '.join(map(show, form))})"


def items(form: Form) -> list[Form]:
    """The elements of a list, or none of an atom."""
    return form if isinstance(form, list) else []


def top_level(text: str) -> Iterator[list[re.Match[str]]]:
    """The tokens of each list at the top level of a book."""
    depth, found = 0, []
    for token in tokens(text):
        depth += token[0] == "("
        if depth:
            found.append(token)
            depth -= token[0] == ")"
            if not depth:
                yield found
                found = []
