"""On which lines of a document a text, a number or a date is printed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from longlist.ocr.audit.text import flatten
from longlist.values.conventions import Conventions
from longlist.values.dates import IN_FIGURES, read_date
from longlist.values.numbers import read_number, without_grouping_spaces

Day = tuple[int | None, int, int]
"""Year, month and day. A page may leave out the year."""

# A run of figures, or of Latin, Greek or Cyrillic letters. Other scripts need no spaces, so each sign stands alone.
_TOKEN = re.compile(r"\d+|[a-z\u00df-\u052f\u1e00-\u1fff]+|\S")
_NUMBER = re.compile(r"((?:(?<![\w.])\.)?\d(?:[\d.,]*\d)?)( ?%)?")
_NAME, _DAY = r"\b[^\W\d_]{3,}", r"(?<!\d)\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:\d{4}|\d\d)(?![.,]?\d)"
_DATES = (
    IN_FIGURES,
    re.compile(rf"(?<!\d)\d{{4}}(?:[-/.](?:\d\d?|{_NAME})[-/.]\d\d?|\d{{4}})(?!\d)"),
    re.compile(rf"{_NAME}[-/., ]*{_DAY}[-/., ]+{_YEAR}"),
    re.compile(rf"{_DAY}(?: of| de)?[-/., ]*[^\W\d_]{{3,}}(?: de)?[-/., ]*{_YEAR}"),
)
_WITHOUT_YEAR = (
    re.compile(r"(?<![\d/.-])(?:\d\d?[-/]\d\d?(?![\d/-])|\d\d\.\d\d(?=\.(?!\d)))"),
    re.compile(rf"{_NAME}\.? {_DAY}\b(?!,? \d{{4}}\b|[-/.,]\d)"),
    re.compile(rf"{_DAY}[-. ]+{_NAME}\b(?![., ]+\d{{4}}\b|[-/]\d)"),
)
_POINTED = re.compile(r"(?<![\d.,])\d\d?\.\d\d(?![\d.,])")  # `18.12`, which may be an amount.
_BETWEEN_NUMBERS = re.compile(r"\s{2,}|(?<=[.,]\d\d) ")  # Spaces that cannot be grouping thousands.
_LEAP_YEAR = 2000
_WRAP_LINES = 4  # How far below it a wrapped text may go on: other cells' lines can come between.
_BREAK_LINES = 30  # The same across a page break, with its footer and its headings.
_SLACK = 2  # Characters by which the lines of one cell may be out of line.


class _Line(NamedTuple):
    """`text` has no spaces. `starts` and `ends` give the column of each word by its offset there."""

    page: int
    text: str
    edges: frozenset[int]
    starts: dict[int, int]
    ends: dict[int, int]


class Search:
    """Lines are numbered through the document, without the blank ones."""

    def __init__(self, pages: Iterable[Mapping[int, str]]) -> None:
        written = [
            (number, line)
            for reading in pages
            for number, text in reading.items()
            for line in text.splitlines()
            if line.strip()
        ]
        self._written = [line for _, line in written]
        self._flat = list(map(flatten, self._written))
        self._lines: list[_Line] = []
        self._tokens: defaultdict[str, list[int]] = defaultdict(list)
        for page, line in written:
            self._add(page, line)

    def page(self, line: int) -> int:
        return self._lines[line].page

    def numbers(self, conventions: Conventions) -> dict[Decimal, set[int]]:
        """Without their signs, which a column may give. A percentage also stands for its share."""
        places = defaultdict(set)
        for index, line in enumerate(self._written):
            cells = (without_grouping_spaces(flatten(cell)) for cell in _BETWEEN_NUMBERS.split(line))
            for text in {self._flat[index], " ".join(cells)}:
                for figures in _NUMBER.findall(text):
                    places[figures].add(index)
        found: defaultdict[Decimal, set[int]] = defaultdict(set)
        for (figures, percent), lines in places.items():
            if (number := read_number(figures, conventions)) is not None:
                for one in (number, number / 100) if percent else (number,):
                    found[one] |= lines
        return dict(found)

    def date_texts(self, *, pointed: bool) -> dict[tuple[str, bool], set[int]]:
        """Whatever may be a date, and whether it has a year, for `days` to read. If `pointed`, `18.12` may."""
        found = defaultdict(set)
        short = (*_WITHOUT_YEAR, _POINTED) if pointed else _WITHOUT_YEAR
        for has_year, patterns in ((True, _DATES), (False, short)):
            for index, line in enumerate(self._flat):
                for match in (match for pattern in patterns for match in pattern.finditer(line)):
                    found[match[0].replace(" de ", " "), has_year].add(index)
        return dict(found)

    def text(self, value: str) -> set[int]:
        """The lines on which the text starts, as whole words, in any case and however it wraps."""
        tokens = _TOKEN.findall(flatten(value))
        wanted = "".join(tokens)
        return {
            index
            for index in self._candidates(tokens)
            for offset in self._offsets(index, wanted[0])
            if self._reads(wanted, index, offset)
        }

    def _add(self, page: int, line: str) -> None:
        text, edges, starts, ends = "", {0}, {}, {}
        for word in re.finditer(r"\S+", line):
            starts[len(text)] = word.start()
            for token in _TOKEN.findall(flatten(word[0])):
                self._tokens[token].append(len(self._lines))
                text += token
                edges.add(len(text))
            ends[len(text)] = word.end()
        self._lines.append(_Line(page, text, frozenset(edges), starts, ends))

    def _candidates(self, tokens: list[str]) -> set[int]:
        """The lines with the first token or, if they are fewer, those shortly before the rarest."""
        if not tokens:
            return set()
        first = self._tokens.get(tokens[0], [])
        if not first:  # It may be broken in the middle.
            starts = (tokens[0][:end] for end in range(2, len(tokens[0])))
            return {index for start in starts for index in self._tokens.get(start, ())}
        rarest = min((self._tokens[token] for token in tokens if token in self._tokens), key=len)
        if len(first) <= _BREAK_LINES * len(rarest):
            return set(first)
        return {index for last in rarest for index in range(max(0, last - _BREAK_LINES), last + 1)}

    def _offsets(self, index: int, char: str) -> Iterator[int]:
        line, offset = self._lines[index], -1
        while (offset := line.text.find(char, offset + 1)) >= 0:
            if offset in line.edges:
                yield offset

    def _reads(self, wanted: str, index: int, offset: int) -> bool:
        waiting, seen = [(0, index, offset)], set()
        while waiting:
            if (state := waiting.pop()) in seen:
                continue
            seen.add(state)
            done, index, offset = state
            line = self._lines[index]
            same = _alike(wanted[done:], line.text[offset:])
            if done + same == len(wanted) and offset + same in line.edges:
                return True
            for end in (end for end in line.ends if offset < end <= offset + same + 1):
                is_hyphen = end > offset + same and line.text[end - 1] == "-"
                taken = done + min(end - offset, same)
                if taken < len(wanted) and (end <= offset + same or is_hyphen):
                    waiting += ((taken, *place) for place in self._below(index, offset, end, wanted[taken]))
        return False

    def _below(self, index: int, start: int, end: int, char: str) -> Iterator[tuple[int, int]]:
        """Where a text may go on with `char`: under its start or, from the end of a cell, anywhere to the left."""
        line = self._lines[index]
        left, right = line.starts.get(start, line.ends[end]), line.ends[end]
        ends_cell = end not in line.starts or line.starts[end] - right > 1
        for later, other in enumerate(self._lines[index + 1 : index + 1 + _BREAK_LINES], index + 1):
            if later - index <= _WRAP_LINES or other.page != line.page:
                for offset, column in other.starts.items():
                    fits = column <= right if ends_cell else abs(column - left) <= _SLACK
                    if fits and other.text.startswith(char, offset):
                        yield later, offset


def _alike(one: str, other: str) -> int:
    """How many characters the two start with in common."""
    unlike = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))


def days(texts: Mapping[tuple[str, bool], set[int]], conventions: Conventions) -> dict[Day, set[int]]:
    found: defaultdict[Day, set[int]] = defaultdict(set)
    for (text, has_year), lines in texts.items():
        if day := read_date(text, conventions) if has_year else _in_any_year(text, conventions):
            found[day.year if has_year else None, day.month, day.day] |= lines
    return dict(found)


def _in_any_year(text: str, conventions: Conventions) -> date | None:
    mark = next((char for char in text if char in "-/."), " ")
    return read_date(f"{text}{mark}{_LEAP_YEAR}", conventions)
