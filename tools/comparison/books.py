"""The certified books: which of them to draw, and copies that may be edited."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

INCLUDE = re.compile(r'^\(include-book\s+"([^"]+)"(\s+:dir\s+:system)?', re.MULTILINE | re.IGNORECASE)
DEFINITION = re.compile(
    r"^\((\S+:)?def(und?|ines?|nd?|prod|tagsum|flexsum|types|list|alist|option|aggregate|enum"
    r"|projection|stobj|data)\s",
    re.MULTILINE | re.IGNORECASE,
)
PROGRAM = re.compile(r"^\(program\)|:mode\s+:program", re.MULTILINE | re.IGNORECASE)


def read(book: Path) -> str:
    return book.read_bytes().decode("latin-1")


@cache
def includes(book: Path, system: Path) -> list[Path]:
    named = INCLUDE.findall(read(book))
    paths = ((system if is_system else book.parent) / f"{name}.lisp" for name, is_system in named)
    return [path.resolve() for path in paths if path.is_file()]


def weight(book: Path, system: Path) -> int:
    """Roughly the bytes of source that ACL2 reads to include the book."""
    seen, waiting = {book}, [book]
    while waiting:
        new = set(includes(waiting.pop(), system)) - seen
        seen |= new
        waiting += new
    return sum(path.stat().st_size for path in seen)


def defines_functions(book: Path) -> bool:
    """A guess, which spares ACL2 most books that have only theorems or programs."""
    text = read(book)
    return len(DEFINITION.findall(text)) > len(PROGRAM.findall(text))


class Mirrors:
    """Two copies of the books, `bare` and `certified`, which share each source file."""

    def __init__(self, system: Path, folder: Path) -> None:
        self.bare, self.certified = folder / "bare", folder / "certified"
        self.unfinished = folder / "unfinished"
        # An earlier run may have been killed while it copied or edited.
        if self.unfinished.exists():
            shutil.rmtree(folder)
        if not folder.exists():
            folder.mkdir()
            self.unfinished.touch()
            self.copy(system)
            self.unfinished.unlink()

    def copy(self, system: Path) -> None:
        for parent, _, names in os.walk(system):
            within = Path(parent).relative_to(system)
            bare, certified = self.bare / within, self.certified / within
            bare.mkdir(parents=True)
            certified.mkdir(parents=True)
            for name in names:
                original = Path(parent, name)
                if original.suffix in (".lisp", ".lsp", ".acl2"):
                    os.link(shutil.copy2(original, bare), certified / name)
                elif original.suffix == ".cert":
                    (certified / name).symlink_to(original)
                    # Debian ships no package.lsp, so only these empty books define the packages.
                    if original.stem == "portcullis":
                        (bare / name).symlink_to(original)

    @contextmanager
    def edited(self, book: Path, text: str) -> Iterator[None]:
        """`book` is relative to the mirrors."""
        copy = self.bare / book
        old, dates = copy.read_bytes(), copy.stat()
        self.unfinished.touch()
        copy.write_bytes(text.encode("latin-1"))
        try:
            yield
        finally:
            copy.write_bytes(old)
            os.utime(copy, ns=(dates.st_atime_ns, dates.st_mtime_ns))
            self.unfinished.unlink()
