"""A seeded split by file, so that the mutants of one book stay together."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

TRAINING_SHARE = 0.7


def split(folders: Sequence[Path], seed: int) -> tuple[list[Path], list[Path]]:
    """The files to train on and those to test on. Each folder is divided by itself."""
    train: list[Path] = []
    test: list[Path] = []
    for folder in folders:
        files = sorted(folder.glob("*.lisp"))
        if not files:
            raise ValueError(f"{folder} holds no .lisp file")
        random.Random(f"{seed} {folder.resolve().name}").shuffle(files)
        cut = round(TRAINING_SHARE * len(files))
        train += sorted(files[:cut])
        test += sorted(files[cut:])
    if not test:
        raise ValueError("there are too few files to leave one for testing")
    return train, test


def only_flags(file: Path) -> list[str] | None:
    """Picks the conjectures that an expected.json beside the file lists as false, if there is one.

    None if that leaves nothing.
    """
    listing = file.with_name("expected.json")
    if not listing.exists():
        return []
    cases = json.loads(listing.read_text(encoding="utf-8")).get(file.name, {})
    names = cases.get("false") or [name for name, it in cases.items() if it["truth"] == "false"]
    return [f"--only={name}" for name in names] or None
