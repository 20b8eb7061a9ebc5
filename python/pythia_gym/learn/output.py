"""Writes a policy by the rule of the program's own outputs: only over one that was trained."""

import os
import shutil
import tempfile
from pathlib import Path

OPENING = b'{"pythia-policy":1,"features":['


def check(path: Path) -> None:
    """Raises if `path` holds anything but a trained policy. No input of training is one."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise ValueError(f"cannot write {path}: its folder does not exist")
    if not os.path.lexists(target):
        return
    if target.is_file():
        with target.open("rb") as old:
            if old.read(len(OPENING)) in (OPENING, b""):
                return
    raise ValueError(
        f"cannot write {path}: it exists, and is not a policy as Pythia wrote it; "
        "remove it, or write elsewhere"
    )


def write(path: Path, text: str) -> None:
    """The file appears whole or not at all. A link stays a link, and a file keeps its mode."""
    check(path)
    target = Path(os.path.realpath(path))
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.write_text(text, encoding="utf-8")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
