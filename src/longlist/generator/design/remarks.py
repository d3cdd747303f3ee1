"""The text of the `overflow` trait's column: an office's notes to itself, which say nothing about any value."""

import re
from collections.abc import Iterator

from longlist.generator.design.fonts import Type

HEADING = "Office use"
REMARKS = (
    "Paper copies are in the second cabinet, top drawer, under the month",
    "Keyed today by the afternoon desk from the original paperwork",
    "Scanned, then saved to the shared drive with the rest of the batch",
    "Countersigned by the supervisor at the weekly review, nothing further",
    "Acknowledgement went out by post with the usual covering letter",
    "Filed beside the correspondence for the quarter, see the index card",
    "Original returned to sender after copying, as they had asked",
    "Looked through during the spot check and passed without comment",
)
_SHORTEST = 11  # characters that show of any remark
_BY_STUB = {form[:_SHORTEST]: form for remark in REMARKS for form in (remark, remark.upper())}
_STUB = re.compile("|".join(map(re.escape, _BY_STUB)))


def stub(remark: str) -> str:
    """What stands for a remark until its column has a width."""
    return remark[:_SHORTEST]


def cut_to(text: str, type: Type, room: float) -> str:
    """As much of the remark as fits, if the text is a stub. Any other text is left as it is."""
    if not (remark := _BY_STUB.get(text)):
        return text
    end = _SHORTEST
    while end < len(remark) - 1 and type.width(remark[: end + 1]) <= room:
        end += 1
    return remark[:end].rstrip()


def cuts_in(line: str) -> Iterator[tuple[int, int, str]]:
    """Where each remark starts and ends in a line of text, and what was cut off it."""
    for match in _STUB.finditer(line):
        remark = _BY_STUB[match[0]]
        end = next(n for n in range(len(remark), 0, -1) if line.startswith(remark[:n], match.start()))
        shown = remark[:end].rstrip()
        if shown != remark:
            yield match.start(), match.start() + len(shown), remark[len(shown) :]
