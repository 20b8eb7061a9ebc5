"""Calls of a book's functions, on inputs that meet their guards and reach their branches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from .forms import Form, items, parse, show

BRANCHES = 5
CALLS = 30
LONGEST_CALL = 1600
NUMBERS = ["0", "1", "2", "3", "5", "8", "31", "255", "-1", "-7", "1/2", "-5/3"]
ATOMS: list[Form] = ["NIL", "T", *NUMBERS, "A", "B", ":C", "#\\a", "#\\7", '"aB1"']
KINDS = re.compile(r'(-?\d+$)|(-?\d+/\d+$)|(")|(#\\)|(:)|(NIL$|T$)|(.)')


@dataclass
class Function:
    """As ACL2 translated it."""

    name: str
    formals: list[str]
    guard: Form
    body: Form


def functions(catalogue: str) -> list[Function]:
    entries = map(items, items(parse(catalogue)))
    return [
        Function(show(name), [show(formal) for formal in items(formals)], guard, body)
        for name, formals, guard, body in entries
    ]


def branches(term: Form) -> list[Form]:
    """For each branch of the term, the condition on which it is taken."""
    match term:
        case ["IF", test, yes, no]:
            taken: list[Form] = [["AND", test, it] for it in branches(yes)]
            return taken + [["AND", ["NOT", test], it] for it in branches(no)]
        case [["LAMBDA", list(formals), body], *arguments]:
            bindings: Form = [list(pair) for pair in zip(formals, arguments)]
            ignorable: Form = ["DECLARE", ["IGNORABLE", *formals]]
            return [["LET", bindings, ignorable, it] for it in branches(body)]
    return ["T"]


def goals(function: Function, random: Random) -> list[str]:
    """Conjectures whose counterexamples meet the guard, and give a value or take a branch."""
    call: Form = [function.name, *function.formals]
    conditions = branches(function.body)
    conditions = random.sample(conditions, min(len(conditions), BRANCHES))
    # A recogniser accepts its default too, which says least about it.
    conditions += [["AND", call, ["<", "3", ["ACL2-COUNT", ["LIST", *function.formals]]]]]
    return [show(["THM", ["NOT", ["AND", function.guard, it]]]) for it in conditions]


def constants(term: Form) -> Iterator[Form]:
    match term:
        case ["QUOTE", value]:
            yield value
            yield from (item for item in items(value)[:8] if item != ".")
        case list(parts):
            yield from (constant for part in parts for constant in constants(part))


def kind(value: Form) -> int | None:
    match = KINDS.match(value) if isinstance(value, str) else None
    return match.lastindex if match else None


def varied(value: Form, pool: list[Form], random: Random) -> Form:
    """A value that is likely to have the same type."""
    if value == "." or random.random() < 0.25:
        return value
    if isinstance(value, str):
        if kind(value) == 1 and random.random() < 0.5:
            return str(int(value) + random.choice([-1, 1, 2, random.randrange(40)]))
        return random.choice([it for it in pool if kind(it) == kind(value)] or [value])
    # A list's first symbol is often a tag.
    start = int(kind(value[0]) in (5, 7) and random.random() < 0.8)
    repeats = 2 if "." not in value and random.random() < 0.2 else 1
    return value[:start] + [varied(it, pool, random) for it in value[start:] * repeats]


def arbitrary(pool: list[Form], random: Random) -> Form:
    """One of the pool, or a list or alist of a few of them."""
    few = random.choices(pool, k=3)
    elements = random.choices(few, k=random.randint(1, 4))
    pairs: Form = [[key, ".", random.choice(few)] for key in elements]
    return random.choice([few[0], few[0], elements, pairs])


def calls(
    chosen: list[Function], witnesses: list[list[dict[str, Form]]], random: Random
) -> list[str]:
    """`witnesses` has, for each function, assignments that refute its goals."""
    found = [pair for each in witnesses for witness in each for pair in witness.items()]
    pool = ATOMS + [value for _, value in found]
    pool += [value for function in chosen for value in constants(function.body)]
    pool = [it for it in map(parse, dict.fromkeys(map(show, pool))) if len(show(it)) < 100]

    def argument(formal: str, witness: dict[str, Form]) -> Form:
        namesakes = [value for name, value in found if name == formal]
        luck = random.random()
        if formal in witness and luck < 0.6:
            return varied(witness[formal], pool, random)
        if namesakes and luck < 0.8:
            return varied(random.choice(namesakes), pool, random)
        return arbitrary(pool, random)

    made = []
    for function, own in zip(chosen, witnesses):
        inputs = [[it.get(formal, "1") for formal in function.formals] for it in own]
        while len(inputs) < CALLS:
            witness = random.choice(own or [{}])
            inputs.append([argument(formal, witness) for formal in function.formals])
        made += [show([function.name, *(["QUOTE", it] for it in each)]) for each in inputs]
    short = (it for it in dict.fromkeys(made) if len(it) < LONGEST_CALL)
    return [it for it in short if it.isascii() and it.isprintable()]
