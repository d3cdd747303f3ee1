"""Whether the text in a document's evidence gives the values of its ground truth."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from itertools import accumulate
from typing import Any

from longlist.corpus.document import Document, leaves
from longlist.generator.markup.views import as_text
from longlist.generator.prove.proof import squeezed
from longlist.support.errors import Error
from longlist.values.formats import MONTHS, as_date, read_number


def disagreements(document: Document) -> Iterator[tuple[str, str, str]]:
    printed: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    for line in document.evidence:
        printed[line.record, line.field].append(line.text)
    # Where a field never shows a sign, the page gives it by column, as for withdrawals and deposits.
    signed = {line.field for line in document.evidence if re.search(r"[-(\[]|CR", line.text)}
    for index, record in enumerate(document.records):
        for field, value in leaves(record):
            texts = printed.pop((index, field), None)
            if texts is None and field != "record_type":
                yield "evidence", f'has no line for "{field}" of record {index}', "ground_truth"
            elif texts and not shows(
                texts, abs(value) if type(value) in (int, float) and field not in signed else value
            ):
                problem = f'"{field}" of record {index} is {value!r:.80}, but is printed as {texts[0]!r:.80}'
                yield "ground_truth", problem, "evidence"
    for index, field in printed:
        yield "ground_truth", f'record {index} has no "{field}", though one is printed', "evidence"


def shows(fragments: Sequence[str], value: Any) -> bool:
    """Whether some run of fragments is the value, in any form that a page may give it."""
    wanted = squeezed(as_text(value))
    for start in range(len(fragments)):
        for text in accumulate(fragments[start : start + len(wanted) + 2], lambda a, b: f"{a} {b}"):
            if squeezed(text) == wanted or _is_number(text, value) or _is_date(text, value):
                return True
    return False


def _is_number(text: str, value: Any) -> bool:
    if isinstance(value, str):
        number = read_number(value, ".") if "$" in value else None
    else:
        number = None if isinstance(value, bool) else Decimal(str(value))
    if number is None:
        return False
    text = re.sub(r"(?<=\d)\s+(?=[\d.,])|(?<=[.,])\s+", "", text)  # An amount may wrap.
    for decimal in ".,":
        with suppress(InvalidOperation):
            if read_number(text, decimal) == number:
                return True
    return False


def _is_date(text: str, value: Any) -> bool:
    """The order of day and month is the page's to choose, and it may leave out the year."""
    try:
        day = as_date(value)
    except Error:
        return False
    months = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
    words = re.findall(r"\d+|[a-z]+", text.lower())
    parts = sorted(int(word) if word.isdigit() else months.get(word[:3], -1) for word in words)
    years: tuple[list[int], ...] = ([], [day.year], [day.year % 100])
    joined = [f"{day:{form}}" for form in ("%Y%m%d", "%m%d%Y", "%d%m%Y", "%y%m%d", "%m%d%y", "%d%m%y")]
    return any(parts == sorted([day.day, day.month, *year]) for year in years) or text in joined
