"""The one rule for every output: never replace what longlist did not write.

A command says how to know its own work, by a file's name in a folder or by a report's text. All else stays.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from longlist.support.errors import Error

LITTER = frozenset({".DS_Store", "Thumbs.db", "desktop.ini"})
"""What file managers leave in any folder that they show."""

_STREAM = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/self/fd/\d+")


def files_in(folder: Path) -> Iterator[str]:
    """The relative path of every file under a folder, litter aside. A link counts as a file."""
    for parent, folders, files in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for name in files + links:
            if name not in LITTER:
                yield Path(parent, name).relative_to(folder).as_posix()


def check_folder(folder: Path, is_ours: Callable[[str], object]) -> None:
    """Refuse a folder that is about to be emptied, unless `is_ours` accepts the path of each file in it."""
    if others := sorted(name for name in files_in(folder) if not is_ours(name)):
        more = f" and {len(others) - 1:,} more" if others[1:] else ""
        raise Error(
            f"{folder}: holds {others[0]}{more}, which longlist did not write and would delete; "
            "move that, or name another folder"
        )


def not_ours(path: Path) -> Error:
    return Error(f"{path}: is not a file that this command wrote; move it, or name another place")


@dataclass(frozen=True)
class Report:
    """A single file to write, refused at once unless it is new, empty or an earlier report of its kind.

    The pattern `ours` matches such a report from its start. A stream is added to, and so is the file
    `shared`, which other programs write too.
    """

    path: Path
    ours: str
    shared: str | None = None

    def __post_init__(self) -> None:
        try:
            self._check()
        except OSError as error:
            raise self._unwritable(error) from error

    def collides_with(self, other: "Report") -> bool:
        return not self._appends() and os.path.realpath(self.path) == os.path.realpath(other.path)

    def write(self, text: str) -> None:
        sys.stdout.flush()  # It may be the same stream.
        try:
            self._check()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            follows = self._appends() and self.path.is_file() and self.path.stat().st_size > 0
            with self.path.open("ab" if self._appends() else "wb") as file:
                file.write((f"\n\n{text}" if follows else text).encode(errors="backslashreplace"))
        except OSError as error:
            raise self._unwritable(error) from error

    def _appends(self) -> bool:
        is_shared = bool(self.shared) and os.path.realpath(self.path) == os.path.realpath(self.shared or "")
        is_device = self.path.is_fifo() or self.path.is_char_device()
        return is_shared or is_device or bool(_STREAM.fullmatch(self.path.as_posix()))

    def _check(self) -> None:
        if self._appends() or not self.path.exists():
            return
        text = self.path.read_text(encoding="utf-8-sig", errors="replace")
        if text.strip() and not re.match(self.ours, text, re.DOTALL):
            raise not_ours(self.path)

    def _unwritable(self, error: OSError) -> Error:
        return Error(f"{self.path}: cannot be written ({error.strerror}); name another file")
