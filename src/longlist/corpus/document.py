"""The plain data that passes between generating, packaging and scoring."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points from the top-left corner of the page as displayed."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """One printed fragment of a target value. `record` indexes the ground truth; pages count from 1."""

    record: int
    field: str
    page: int
    box: Box
    text: str


@dataclass(frozen=True, slots=True)
class Fragment:
    """One printed fragment of a decoy's value."""

    field: str
    page: int
    box: Box
    text: str


@dataclass(frozen=True, slots=True)
class Decoy:
    """Something printed like a record that is not one, such as a `subtotal` or a `superseded` row.

    `values` is what an extractor would emit if it took the bait, by dotted field name.
    """

    kind: str
    values: Mapping[str, Any]
    fragments: tuple[Fragment, ...]


@dataclass(frozen=True)
class Document:
    """A PDF, its answer, and where each value of the answer is printed.

    `schema` describes the whole answer, an object with one list. `stressors` holds the tags that are true of
    this document. `transcripts` maps each condition to its text.
    """

    id: str
    family: str
    pages: int
    stressors: tuple[str, ...]
    pdf: bytes = field(repr=False)
    records: list[Record] = field(repr=False)
    evidence: tuple[Evidence, ...] = field(repr=False)
    decoys: tuple[Decoy, ...] = field(repr=False)
    schema: dict[str, Any] = field(repr=False)
    contract: str = field(repr=False)
    html: str = field(repr=False)
    transcripts: Mapping[str, str] = field(default_factory=dict, repr=False)


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """The non-null scalars in a record, under the dotted names that evidence uses: `bi.paid`, `claimants.0`."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}.{key}" if path else str(key))
    elif value is not None:
        yield path, value
