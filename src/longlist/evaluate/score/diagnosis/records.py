"""Why a whole record is missing, and what an extra one is."""

from collections import Counter
from itertools import groupby

from longlist.evaluate.score.diagnosis import beyond_type
from longlist.evaluate.score.diagnosis.clues import FEW_HOLDERS, UNKNOWN, Cause, Clues
from longlist.evaluate.score.rules.trees import Tree, identity, tokens
from longlist.evaluate.score.rules.typed import tree_of

_BREAK_ROWS = 3


def explain_missing(clues: Clues, missing: list[int]) -> dict[int, Cause]:
    status = clues.prediction.status
    if not missing or status not in ("ok", "truncated"):
        return dict.fromkeys(missing, Cause("no_prediction", f"the prediction's status is {status}"))
    whereabouts, lost, count = clues.whereabouts, set(missing), len(clues.truth.records)
    tail = 1 + max((g for g in range(count) if g not in lost), default=-1)
    last_page = max((page for g, page in whereabouts.page_of.items() if g not in lost), default=0)
    skipped = {page for page, rows in whereabouts.on_page.items() if len(rows) > 1 and lost.issuperset(rows)}
    unread = {record for record, _ in clues.misses}
    stop = Cause("cut_short", f"the list stops after {tail:,} of {count:,} records")
    causes = {}
    for _, group in groupby(enumerate(missing), key=lambda entry: entry[1] - entry[0]):
        run = [g for _, g in group]
        breaks = [page for g in run if (page := whereabouts.break_at(g))] if len(run) <= _BREAK_ROWS else []
        for g in run:
            page = whereabouts.page_of.get(g, 0)
            if g >= tail and (status == "truncated" or len(run) > 1):
                causes[g] = stop
            elif page in skipped and page > last_page:
                causes[g] = Cause("cut_short", f"nothing after page {last_page} was extracted")
            elif page in skipped:
                causes[g] = Cause("page_skipped", f"nothing on page {page} was extracted")
            elif (twin := clues.found.get(identity(clues.comparison.gold[g]))) is not None:
                causes[g] = Cause("deduplicated", f"identical to record {twin}, and both belong in the list")
            elif breaks:
                causes[g] = Cause("page_break", _at_break(breaks[0]))
            elif g in unread:
                causes[g] = Cause("transcript", "the transcript has lost some of its values")
            else:
                causes[g] = stop if g >= tail else UNKNOWN
    return causes | (beyond_type.untyped_rows(clues, lost) if status == "ok" else {})


def explain_extra(clues: Clues, position: int, copied: int | None) -> list[Cause]:
    """The causes of an extra item and of its further copies, in turn.

    `copied` is the record that an equal item was already paired with, if any.
    """
    item, whereabouts = clues.prediction.records[position], clues.whereabouts
    if not isinstance(item, dict):
        return [Cause("not_a_record")]
    if copied is None and (cause := beyond_type.cancelled_record(clues, item)):
        return [cause]
    bait = clues.baits.taken(item)
    # A row that is printed twice, as a restatement is, explains a repeat better than looping does.
    if bait and (copied is None or bait.is_whole(tree_of(item, clues.truth.shape))):
        return [beyond_type.took(one) for one in clues.baits.alike(bait)]
    if copied is not None:
        return [Cause("repeated", f"a second copy of record {copied}", whereabouts.places(copied))]
    whole = _part_of(clues, clues.comparison.predicted[position])
    if whole is not None and (page := whereabouts.break_at(whole)):
        return [Cause("page_break", f"part of record {whole}, {_at_break(page)}", whereabouts.places(whole))]
    return [UNKNOWN]


def _part_of(clues: Clues, tree: Tree) -> int | None:
    """The one record that has all of these values."""
    part = Counter(tokens(tree))
    rarest = min((clues.holders.get(token, []) for token in part), key=len, default=[])
    if len(rarest) > FEW_HOLDERS:
        return None
    return next((g for g in rarest if part <= Counter(tokens(clues.comparison.gold[g]))), None)


def _at_break(page: int) -> str:
    return f"at the break between pages {page} and {page + 1}"
