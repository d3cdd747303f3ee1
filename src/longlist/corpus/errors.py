"""What can be wrong with one file of a corpus."""

from pathlib import PurePath
from typing import NamedTuple

from longlist.support.errors import Error


class Problem(NamedTuple):
    """A finding of `verify`. `file` is a path within the corpus."""

    file: str
    text: str

    def __str__(self) -> str:
        return f"{self.file}: {self.text}"


class BadFile(Error):
    """A file that cannot be used. Its parts are kept, for callers that word a report of their own."""

    def __init__(self, path: PurePath, problem: str, fix: str = "") -> None:
        super().__init__(f"{path}: {problem}; {fix}" if fix else f"{path}: {problem}")
        self.path, self.problem = path, problem

    def __reduce__(self) -> tuple[type[Error], tuple[object, ...]]:
        return Error, self.args  # Only the message leaves a process.


class NewerFormat(BadFile):
    def __init__(self, path: PurePath, version: object) -> None:
        super().__init__(path, f"format {version!r} is not one that this longlist reads", "upgrade longlist")
