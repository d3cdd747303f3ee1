"""Why a whole record is missing."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from longlist.evaluate.results import USABLE
from longlist.evaluate.score.diagnosis import beyond_type
from longlist.evaluate.score.diagnosis.clues import UNKNOWN, Cause, Clues
from longlist.evaluate.score.rules.trees import identity
from longlist.support.display import counted, printable, show

_BY_CHANCE = 0.01  # How often losses at random may take every record of some kind.
_UNLIKELY = 0.05  # The same for one group that is known beforehand, such as the rows at breaks.
_SMALLEST_KIND = 3  # Records.


def explain_missing(clues: Clues, missing: Sequence[int], strangers: set[int]) -> dict[int, Cause]:
    """`missing` is in order. It includes the `strangers`, which were paired with items that are not theirs."""
    status = clues.prediction.status
    if not missing or status not in USABLE:
        return dict.fromkeys(missing, Cause("no_prediction", f"the prediction's status is {status}"))
    lost = set(missing)
    if status == "ok" and not clues.comparison.predicted:
        return dict.fromkeys(missing, Cause("empty_list")) | beyond_type.untyped_rows(clues, lost)
    causes = dict(_in_stretches(clues, missing, strangers))
    untyped = beyond_type.untyped_rows(clues, lost) if status == "ok" else {}
    if causes.keys() - untyped.keys():  # Typed rows went too, so a stretch was lost and not the ink.
        untyped = {
            g: cause for g, cause in untyped.items() if g not in causes or cause.name != "added_row_missed"
        }
    causes |= untyped
    for explain in (_kinds, _twins, _at_breaks):
        if rest := lost - causes.keys():
            causes = explain(clues, lost, rest) | causes
    unread, last = {record for record, _ in clues.misses}, len(clues.truth.records) - 1
    for g in lost - causes.keys():
        if g in unread:
            causes[g] = Cause("transcript", "the transcript has lost some of its values")
        else:
            causes[g] = _stop(clues, last) if lost == {last} else UNKNOWN
    return causes


def _in_stretches(clues: Clues, missing: Sequence[int], strangers: set[int]) -> Iterator[tuple[int, Cause]]:
    """The records that went with the end of the list, or with their page. A stranger may be a row, garbled."""
    whereabouts, lost, count = clues.whereabouts, set(missing), len(clues.truth.records)
    runs = [[g for _, g in run] for _, run in groupby(enumerate(missing), lambda entry: entry[1] - entry[0])]
    tail = runs.pop() if count - 1 in lost else []
    # A list with as long a gap elsewhere has not stopped; it drops rows throughout.
    is_longest = len(tail) > max([1, *map(len, runs)]) and strangers.isdisjoint(tail)
    has_stopped = is_longest or clues.prediction.status == "truncated"
    absent = lost - strangers
    last_page = max((page for g, page in whereabouts.page_of.items() if g not in absent), default=0)
    skipped = {page for page, rows in whereabouts.on_page.items() if rows[1:] and absent.issuperset(rows)}
    for g in missing:
        page = whereabouts.page_of.get(g, 0)
        if tail and g >= tail[0] and has_stopped:
            yield g, _stop(clues, tail[0])
        elif page in skipped and page > last_page:
            yield g, Cause("cut_short", f"no record after page {last_page} was extracted")
        elif page in skipped:
            yield g, Cause("page_skipped", f"no record on page {page} was extracted")


def _stop(clues: Clues, at: int) -> Cause:
    return Cause("cut_short", f"the list stops after {at:,} of {len(clues.truth.records):,} records")


def _kinds(clues: Clues, lost: set[int], rest: set[int]) -> dict[int, Cause]:
    """The records that share a value or a blank, where all such are missing and chance would not have that."""
    everyone = range(len(clues.truth.records))
    filled: defaultdict[str, set[int]] = defaultdict(set)
    kinds: dict[str, Collection[int]] = {}
    for (name, value), holders in clues.holders.items():
        filled[name].update(holders)
        if len(holders) >= _SMALLEST_KIND:
            kinds[f"with {printable(name)} {show(value, 40)}"] = set(holders)
    for name, records in filled.items():
        kinds[f"without {printable(name)}"] = [g for g in everyone if g not in records]
    sizes = sorted(map(len, kinds.values()))
    causes: dict[int, Cause] = {}
    for words, kind in sorted(kinds.items(), key=lambda entry: -len(entry[1])):
        if _SMALLEST_KIND <= len(kind) < len(everyone) and lost.issuperset(kind):
            rate = (len(lost) - len(kind) + 1) / (len(everyone) - len(kind) + 2)
            rivals = len(sizes) - bisect_left(sizes, len(kind))
            if rivals * rate ** len(kind) < _BY_CHANCE:
                cause = Cause("kind_skipped", f"all {counted(len(kind), 'record')} {words} are missing")
                causes |= {g: cause for g in kind if g not in causes}
    for g in rest - causes.keys():
        name = str(clues.comparison.gold[g].get("record_type"))
        token = ("record_type", name)
        if len(clues.holders.get(token, ())) >= _SMALLEST_KIND and not clues.copies[token]:
            causes[g] = Cause("kind_skipped", f"no item has record_type {show(name, 40)}")
    return causes


def _twins(clues: Clues, lost: set[int], rest: set[int]) -> dict[int, Cause]:
    gold = clues.comparison.gold
    twins = {g: clues.found[key] for g in rest if (key := identity(gold[g])) in clues.found}
    spare = len(gold) - len(set(map(identity, gold))) if twins else 0
    if not _is_beyond_chance(len(twins), spare, len(rest) - len(twins), len(gold) - len(lost - rest) - spare):
        return {}
    return {
        g: Cause("deduplicated", f"identical to record {twin}, and both belong in the list")
        for g, twin in twins.items()
    }


def _at_breaks(clues: Clues, lost: set[int], rest: set[int]) -> dict[int, Cause]:
    if 2 * len(lost) > len(clues.truth.records):
        return {}
    beside, explained = clues.whereabouts.breaks.beside, lost - rest
    edge, inner = beside.keys() - explained, clues.whereabouts.page_of.keys() - beside.keys() - explained
    if not _is_beyond_chance(len(edge & rest), len(edge), len(inner & rest), len(inner)):
        return {}
    return {g: Cause("page_break", at_break(beside[g])) for g in edge & rest}


def _is_beyond_chance(lost: int, size: int, others_lost: int, others: int) -> bool:
    """Whether a group's losses would be unlikely, were its records lost as often as the others."""
    if not lost or not others:
        return False
    mean = size * others_lost / others
    fewer = sum(math.exp(n * math.log(mean) - mean - math.lgamma(n + 1)) for n in range(lost)) if mean else 1
    return 1 - fewer < _UNLIKELY  # The tail of a Poisson distribution.


def at_break(page: int) -> str:
    return f"at the break between pages {page} and {page + 1}"
