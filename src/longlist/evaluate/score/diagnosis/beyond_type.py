"""The causes that need a pen, a box or a chart."""

from collections.abc import Collection
from typing import Any

from longlist.corpus.document import (
    BOX,
    CHART,
    EARLIER_VALUATION,
    PEN,
    PEN_CORRECTED,
    PEN_STRUCK,
    PEN_WITHDRAWN,
    Decoy,
)
from longlist.evaluate.mistakes import Place
from longlist.evaluate.score.diagnosis.clues import Cause, Clues
from longlist.evaluate.score.diagnosis.decoys import Bait, bait_of
from longlist.evaluate.score.rules.trees import Token, tokens
from longlist.evaluate.score.rules.typed import tree_of
from longlist.support.display import show

_UNREAD = {PEN: "handwriting", BOX: "box_misread", CHART: "chart_unread"}
_TAKEN = {PEN_STRUCK: "struck_row_kept", PEN_CORRECTED: "correction_missed", PEN_WITHDRAWN: "stet_ignored"}


def took(bait: Bait) -> Cause:
    """The cause of emitting a decoy."""
    if bait.kind == PEN_STRUCK and bait.places:
        return Cause(
            _TAKEN[bait.kind], f"the pen strikes this row out on page {bait.places[0].page}", bait.places
        )
    if bait.kind == EARLIER_VALUATION and bait.places:
        explanation = f"as valued on page {bait.places[0].page}, in a report that a later one replaces"
        return Cause(bait.kind, explanation, bait.places)
    return Cause("decoy", bait.describe(), bait.places)


def cancelled_value(clues: Clues, record: int, field: str, given: Token) -> Cause | None:
    """Where the pen has been over a value, what it cancelled was given, or nothing was."""
    decoy = clues.corrections.get((record, field))
    if decoy and (given[1] is None or given in bait_of(decoy, clues.truth.shape).values):
        return _cancelled(decoy)
    return None


def cancelled_record(clues: Clues, item: Any) -> Cause | None:
    """An extra record that is a true one as it stood before the pen's last word."""
    if not clues.earlier_versions:
        return None
    tree = tree_of(item, clues.truth.shape)
    for decoy, bait in clues.earlier_versions:
        if bait.is_whole(tree) and bait.fields <= {name for name, _ in tokens(tree)} | {"record_type"}:
            return _cancelled(decoy)
    return None


def unread(carrier: str | None) -> Cause | None:
    return Cause(_UNREAD[carrier]) if carrier in _UNREAD else None


def untyped_rows(clues: Clues, missing: Collection[int]) -> dict[int, Cause]:
    """The missing records whose carrier is the likeliest cause: each that was added to a typed list by hand, and
    all that are handwritten, boxed or charted if not one of those came back.
    """
    carriers: dict[int, str] = {}
    for (record, field), carrier in clues.truth.carriers.items():
        if (record, field) not in clues.corrections:
            carriers.setdefault(record, carrier)
    if not carriers:
        return {}
    whereabouts, causes = clues.whereabouts, {}
    is_blind = all(g in missing for g in carriers)
    is_list_typed = 2 * len(carriers) <= len(clues.truth.records)
    for g in (g for g in carriers if g in missing):
        neighbours = [one for one in whereabouts.on_page[whereabouts.page_of[g]] if one not in carriers]
        if neighbours and all(one in missing for one in neighbours):
            continue  # The whole page was skipped.
        if carriers[g] == PEN and is_list_typed and neighbours:
            causes[g] = Cause("added_row_missed", f"written in by hand on page {whereabouts.page_of[g]}")
        elif is_blind and (cause := unread(carriers[g])):
            causes[g] = cause
    return causes


def _cancelled(decoy: Decoy) -> Cause:
    first = decoy.fragments[0]
    if decoy.kind == PEN_WITHDRAWN:
        explanation = f'"stet" takes back the correction to {show(first.text)}'
    else:
        explanation = f"the pen corrects the typed {show(first.text)}"
    return Cause(_TAKEN[decoy.kind], explanation, (Place(first.page, first.box),))
