"""Dividing an answer among the issuers of a document."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from typing import Any

from longlist.corpus.document import Record, leaves
from longlist.generator.family.definition import Family
from longlist.generator.family.source import Source
from longlist.generator.family.truth import Truth
from longlist.support.errors import Error, unknown

_UNEVENNESS = 0.45  # the deviation of the logarithm of a report's length


class TooManyIssuers(Error):
    """A document has fewer pieces than it is to have reports."""


@dataclass(frozen=True)
class Share:
    """What report `number` of `count` prints, from 1. Reports that divide one group have one `firm`, from 0.

    `context` is what the fixture made for that firm. `decoys` holds places in the truth's lists, by kind. `items`
    holds the rows of a whole answer's items. A template that binds its own reports hands them their records itself.
    """

    number: int
    count: int
    context: Any
    firm: int = 0
    records: range = range(0)
    decoys: Mapping[str, Sequence[int]] = field(default_factory=dict)
    items: frozenset[int] | None = None

    @property
    def is_first(self) -> bool:
        return self.number == 1

    @property
    def is_last(self) -> bool:
        return self.number == self.count


def divided(family: Family, truth: Truth, count: int, source: Source) -> list[Share]:
    """Each share is a run of records. It keeps those of one invoice, account or other group together if it can."""
    rows, fields = [dict(leaves(row)) for row in truth.rows[: len(truth.records)]], family.divide_by
    for name in fields:
        if not any(name in row for row in (*rows, *truth.records)):
            raise Error(f"`divide_by`: {unknown('field', name, rows[0])}")
    pieces = _pieces(fields, rows)
    require_pieces(
        len(pieces), f"all the records of one {' and '.join(fields)}" if fields else "a record", count
    )
    heads = [{name: rows[piece.start].get(name) for name in fields} for piece in pieces] if fields else rows
    starts = {pieces[group.start].start for group in _groups(heads, range(len(heads)))}
    runs = [range(pieces[run.start].start, pieces[run[-1]].stop) for run in runs_of(heads, count, source)]
    firms = list(accumulate(run.start in starts for run in runs))
    home = {record: number for number, run in enumerate(runs) for record in run}
    decoys, items = _decoy_homes(truth, rows, home, count, fields), _item_homes(truth, home, count)
    return [
        Share(
            number + 1,
            count,
            truth.context,
            firms[number] - 1,
            run,
            {kind: [n for n, one in enumerate(homes) if one == number] for kind, homes in decoys.items()},
            frozenset(row for row, homes in enumerate(items) if number in homes),
        )
        for number, run in enumerate(runs)
    ]


def require_pieces(pieces: int, each: str, issuers: int) -> None:
    if issuers > pieces:
        raise TooManyIssuers(
            f"each issuer needs {each}, which allows {pieces} with this seed and length, not {issuers}; "
            "ask for fewer issuers or more records"
        )


def _pieces(fields: Sequence[str], rows: Sequence[Record]) -> list[range]:
    """The shortest runs that part no two records which agree in all the fields."""
    keys = [tuple(map(row.get, fields)) or place for place, row in enumerate(rows)]
    last = {key: place for place, key in enumerate(keys)}
    reach = accumulate((last[key] for key in keys), max)
    ends = [place + 1 for place, furthest in enumerate(reach) if furthest == place]
    return [range(*both) for both in pairwise([0, *ends])]


def runs_of(rows: Sequence[Record], count: int, source: Source, span: range | None = None) -> list[range]:
    """So many uneven runs of the rows, which cut a group only if there are too few groups."""
    span = span or range(len(rows))
    if count == 1:
        return [span]
    groups = _groups(rows, span)
    if len(groups) >= count:
        weights = [source.lognormvariate(0, _UNEVENNESS) for _ in range(count)]
        ends = accumulate(_dealt(len(groups), weights), initial=0)
        return [range(groups[first].start, groups[end - 1].stop) for first, end in pairwise(ends)]
    counts = _dealt(count, [len(group) - 1 for group in groups])
    return [
        run for group, own in zip(groups, counts, strict=True) for run in runs_of(rows, own, source, group)
    ]


def _dealt(total: int, weights: Sequence[float]) -> list[int]:
    """One each, and the rest in proportion."""
    sums = list(accumulate(weights, initial=0))
    ends = [round((total - len(weights)) * so_far / sums[-1]) for so_far in sums]
    return [1 + end - start for start, end in pairwise(ends)]


def _groups(rows: Sequence[Record], span: range) -> list[range]:
    """The fewest groups into which one field's values fall, each in one run. Failing that, the single records."""
    best = [1] * len(span)
    for name in rows[span.start]:
        values = [rows[row].get(name) for row in span]
        lengths = [len(list(run)) for _, run in groupby(values)]
        is_key = not any(value is None or isinstance(value, bool) for value in values)
        if is_key and 1 < len(lengths) == len(set(values)) < len(best):
            best = lengths
    return [range(*ends) for ends in pairwise(accumulate(best, initial=span.start))]


def _decoy_homes(
    truth: Truth, rows: Sequence[Record], home: Mapping[int, int], count: int, fields: Sequence[str]
) -> dict[str, list[int]]:
    """A decoy goes to the report whose records alone have the most of its values, as the one that it repeats has.

    But it stays with any record or earlier decoy that agrees with it in all the `fields`.
    """
    holders = defaultdict(set)
    for record, row in enumerate(rows if truth.decoys else ()):
        for pair in row.items():
            holders[pair].add(home[record])

    def likest(decoy: Record, otherwise: int) -> int:
        votes = Counter(min(holders[pair]) for pair in leaves(decoy) if len(holders[pair]) == 1)
        return max(votes, key=votes.__getitem__, default=otherwise)

    settled = {tuple(map(row.get, fields)): home[record] for record, row in enumerate(rows)}

    def placed(decoy: Record, otherwise: int) -> int:
        key, own = tuple(map(dict(leaves(decoy)).get, fields)), likest(decoy, otherwise)
        return settled.setdefault(key, own) if key and None not in key else own

    return {
        kind: [placed(decoy, place * count // len(some)) for place, decoy in enumerate(some)]
        for kind, some in truth.decoys.items()
    }


def _item_homes(truth: Truth, home: Mapping[int, int], count: int) -> list[set[int]]:
    """An item goes to each report that has a record within it. Any other goes to the last that has its parent."""
    row_at = {item.path: row for row, item in enumerate(truth.items)}
    homes: list[set[int]] = [set() if item.path else set(range(count)) for item in truth.items]
    for row, number in home.items() if truth.items else ():
        while number not in homes[row]:
            homes[row].add(number)
            row = row_at[truth.items[row].parent]
    for row in sorted(range(len(homes)), key=lambda row: len(truth.items[row].names)):
        homes[row] = homes[row] or {max(homes[row_at[truth.items[row].parent]])}
    return homes
