"""Ways to get a family's answers without reading its pages. Each function yields those that it finds."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import combinations, pairwise
from typing import Any

from longlist.authoring.effects import served
from longlist.corpus.document import Document, Record, leaves
from longlist.generator.family.stressors import TAGS

ENOUGH = 12  # values: fewer can fall into a pattern by chance
MOST_REPEATED = 0.15


def patterned_fields(records: Sequence[Record]) -> Iterator[str]:
    columns: defaultdict[tuple[str, str], list[Any]] = defaultdict(list)
    for record in records:
        for field, value in leaves(record):
            columns[str(record.get("record_type")), field].append(value)
    for (_, field), values in columns.items():
        if len(values) < ENOUGH or len(set(values)) == 1:
            continue
        runs = [re.findall(r"\d+", str(value)) for value in values]
        for part in range(min(map(len, runs))):
            steps = Counter(int(b[part]) - int(a[part]) for a, b in pairwise(runs))
            step, count = steps.most_common(1)[0]
            if step and count >= 0.9 * (len(values) - 1):
                yield f'"{field}" steps by {step} a row, so its position gives it away; draw it at random'
        for period in range(2, min(13, len(values) // 5)):
            if values[period:] == values[:-period]:
                yield f'"{field}" repeats every {period} rows, so its position gives it away; draw it at random'
                break


def shared_records(first: Sequence[Record], second: Sequence[Record]) -> Iterator[str]:
    counts = [
        Counter(json.dumps(record, sort_keys=True) for record in records) for records in (first, second)
    ]
    shared = (counts[0] & counts[1]).total()
    if shared > max(1, 0.05 * len(first)):
        yield f"two seeds share {shared} of {len(first)} records; draw every value from the source"


def zipped_sections(document: Document) -> Iterator[str]:
    """Fields that are printed on different pages, yet in the same order of records.

    An inner list may follow its parents' order: it has any number of rows for each, so none can be paired by position.
    """
    owners = served(document)
    places: defaultdict[str, dict[int, tuple[int, float]]] = defaultdict(dict)
    for item in document.evidence:
        is_listed = any(step.isdecimal() for step in item.field.split("."))
        if len(owners[item.page, item.box]) == 1 and not is_listed:
            places[item.field].setdefault(item.record, (item.page, item.box[1]))
    for (one, here), (other, there) in combinations(places.items(), 2):
        both = [record for record in here if record in there]
        apart = sum(here[record][0] != there[record][0] for record in both)
        if (
            len(both) >= 7
            and apart > len(both) / 2
            and sorted(both, key=here.__getitem__) == sorted(both, key=there.__getitem__)
        ):
            yield f'"{one}" and "{other}" are printed apart but in the same order; pass one section through shuffled()'
            return


def printed_labels(document: Document) -> Iterator[str]:
    text = " ".join(_blocks(document.html)).lower()
    yield from (f'the page prints the label "{tag}"; remove it' for tag in TAGS if "_" in tag and tag in text)


def repeated_prose(document: Document) -> Iterator[str]:
    sentences = [
        sentence
        for block in _blocks(document.html)
        for sentence in re.split(r"(?<=[.!?]) ", block)
        if sentence.endswith((".", "!", "?")) and len(re.findall(r"[^\W\d_]{2,}", sentence)) >= 8
    ]
    repeats = len(sentences) - len(set(sentences))
    if repeats > 2 and repeats >= MOST_REPEATED * len(sentences):
        commonest = Counter(sentences).most_common(1)[0][0]
        yield f"{repeats / len(sentences):.0%} of long sentences repeat, such as {commonest[:60]!r}; vary them"


def _blocks(html: str) -> list[str]:
    """The text of each cell and paragraph, without what is meant to repeat on each page."""
    body = re.sub(r'<div class="running.*\n', "", html.partition("<body")[2])
    # A typed table's headings, and the stationery's small print.
    body = re.sub(r'<div class="(?:head|small-print)">.*?</div>', "", body, flags=re.DOTALL)
    blocks = re.split(r"</?(?:p|td|th|div|li|h\d)\b[^>]*>", body)
    return [
        " ".join(unescape(re.sub(r"<[^>]*>", "", block.replace("<br>", " "))).split()) for block in blocks
    ]
