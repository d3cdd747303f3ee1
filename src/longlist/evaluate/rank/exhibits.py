"""A ranking in words and tables of plain text, which each format then sets in its own way."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from longlist.evaluate.compare.failures import reasons
from longlist.evaluate.compare.intervals import CONFIDENCE, Change
from longlist.evaluate.rank.agreement import Agreement
from longlist.evaluate.rank.contenders import Contender
from longlist.evaluate.rank.ranking import COST, Gap, Ranking, Slice
from longlist.support.display import counted, figure, percent

UNKNOWN = "unknown"
KINDS = {"family": "Family", "stressor": "Switch or stressor", "trait": "Trait"}
METHOD = (
    "Recall is the share of records that are exactly right, and a failed call scores zero. Intervals are "
    f"{CONFIDENCE:.0%}, for other documents like these. Differences are paired by document, so they can be "
    "beyond noise where intervals overlap. Each is judged alone: among many slices, a few will seem so by chance."
)


class Exhibit(NamedTuple):
    """A table whose first column names its rows."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def about(ranking: Ranking) -> str:
    documents = ranking.contenders[0].documents
    pages = sum(one.entry.pdf_page_count for one in ranking.corpus.instances)
    records = sum(repeats[0].ground_truth_count for repeats in documents)
    sizes = {"document": len(documents), "page": pages, "record": records}
    return ", ".join(counted(count, noun) for noun, count in sizes.items() if count)


def verdict(ranking: Ranking) -> str:
    first, *others = ranking.contenders
    recall = percent(first.recall.value)
    if not first.recall.value:
        return "No system got a record right."
    if not others:
        return f"{first.name} gets {recall} of the records exactly right."
    if first.recall.low is None or ranking.gaps[first, others[0]].change.low is None:
        return f"{first.name} comes first at {recall}, but one document cannot show what is noise."
    if not (peers := ranking.peers(first)):
        return f"{first.name} leads at {recall}, beyond noise."
    text = f"{first.name} comes first at {recall}, within noise of {_listed(peers)}."
    costs = {one: cost for one in (first, *peers) if (cost := one.spending.cost_per_page) is not None}
    if len(set(costs.values())) > 1:
        among = "these" if len(costs) > len(peers) else "those with a known cost"
        text += f" Of {among}, {min(costs, key=costs.__getitem__).name} is the cheapest."
    return text


def standings(ranking: Ranking, currency: str) -> Exhibit:
    headings = ["System", "Recall", "Interval", "Precision", "Complete", "Failed calls", "Median time"]
    rows = [
        [
            f"{ranking.place(one)}. {one.name}",
            percent(one.recall.value),
            interval(one.recall),
            percent(one.totals["exact_record_precision"]),
            f"{figure(one.complete_documents)} of {len(one.documents):,}",
            f"{one.calls.failed:,} of {one.calls.made:,}",
            amount(one.spending.median_seconds, " s"),
            amount(one.spending.tokens_per_page),
            amount(one.spending.cost_per_page),
        ]
        for one in ranking.contenders
    ]
    return Exhibit([*headings, "Tokens a page", f"{currency or 'Cost'} a page"], rows)


def differences(ranking: Ranking) -> Exhibit:
    """Neighbours, and every pair that is within noise. The rest follow from these."""
    neighbours = set(pairwise(ranking.contenders))
    rows = [
        [f"{gap.ahead.name} over {gap.behind.name}", str(gap.change), noise(gap)]
        for pair, gap in ranking.gaps.items()
        if pair in neighbours or not gap.is_clear
    ]
    return Exhibit(["Difference in recall", "Points", "Verdict"], rows)


def value_for_money(ranking: Ranking) -> str:
    if sum(one.spending.cost_per_page is not None for one in ranking.contenders) < 2:
        return ""
    return f"Unbeaten in accuracy against cost: {_listed(ranking.frontier(COST))}."


def best(kind: str, slices: Sequence[Slice]) -> Exhibit:
    rows = [
        [one.name, f"{one.documents:,}", percent(max(one.recalls.values())), winners(one)] for one in slices
    ]
    return Exhibit([KINDS[kind], "Documents", "Recall", "Best"], rows)


def upsets(ranking: Ranking, slices: Sequence[Slice]) -> list[Slice]:
    """The slices on which the first of the ranking is not among the best."""
    return [one for one in slices if one.best and ranking.contenders[0] not in one.best]


def winners(one: Slice) -> str:
    if not one.best:
        return "none"
    if not one.lead:
        return "all alike" if one.best[1:] else one.best[0].name
    return _listed(one.best) + ("" if one.lead.change.low is None else f" (lead {noise(one.lead)})")


def remarks(ranking: Ranking) -> Iterator[str]:
    """Each once, with the systems that it concerns."""
    found: dict[str, list[Contender]] = {}
    for one in ranking.contenders:
        failures = reasons(one.scores)
        own = [*one.spending.remarks, *(f"a call failed, {why}" for why in failures[:1])]
        if any(score.unscored for score in one.scores):
            own.append("gave the main list alone, so nothing else counts towards its complete documents")
        if one.run and one.run.condition:
            own.append(f"was given the {one.run.condition} transcript, whose time and cost are not counted")
        for remark in own:
            found.setdefault(remark, []).append(one)
    return (f"{_listed(some)}: {remark}" for remark, some in found.items())


def likeness(agreement: Agreement) -> list[str]:
    """A verdict, and then each pair that changes places."""
    corpora = f"{agreement.first.name} and {agreement.second.name}"
    if len(agreement.systems) < 2:
        return [f"{corpora} have fewer than two extractors in common, so their orders cannot be compared."]
    count, swapped = counted(len(agreement.systems), "extractor"), agreement.swapped
    if agreement.same_order is None:
        return [f"{corpora} do not both tell any of the {count} apart."]
    ties = f", {agreement.tied:,} tied" if agreement.tied else ""
    figures = f"{counted(agreement.alike, 'pair')} alike, {len(swapped):,} reversed{ties}"
    clear = any(swap.first.is_clear and swap.second.is_clear for swap in swapped)
    how = "alike" if not swapped else "differently" if clear else "differently, but within noise"
    return [
        f"{corpora} order the {count} {how}: {figures}; Kendall's tau {agreement.tau:.2f}.",
        *(
            f"{swap.first.ahead.name} is above {swap.first.behind.name} on {agreement.first.name} "
            f"({noise(swap.first)}), and below it on {agreement.second.name} ({noise(swap.second)})."
            for swap in swapped
        ),
    ]


def side_by_side(agreement: Agreement) -> Exhibit:
    rankings = agreement.first, agreement.second
    rows = [
        [
            pair[0].name,
            *(
                f"{percent(one.recall.value)} (#{on.place(one)})"
                for one, on in zip(pair, rankings, strict=True)
            ),
            pair[1].name,
        ]
        for pair in agreement.systems.items()
    ]
    return Exhibit(["System", *(f"On {one.name}" for one in rankings), "Run there"], rows)


def noise(gap: Gap) -> str:
    if gap.change.low is None:
        return "too few documents"
    return "beyond noise" if gap.is_clear else "within noise"


def interval(recall: Change) -> str:
    return "-" if recall.low is None else f"{percent(recall.low)[:-1]}-{percent(recall.high)}"


def amount(value: float | None, unit: str = "") -> str:
    return UNKNOWN if value is None else figure(value) + unit


def _listed(contenders: Sequence[Contender]) -> str:
    *others, last = (one.name for one in contenders)
    return f"{', '.join(others)} and {last}" if others else last
