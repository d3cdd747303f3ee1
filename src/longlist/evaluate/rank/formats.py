"""Rankings as text, Markdown and JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from textwrap import fill
from typing import Any

from longlist.evaluate.compare.intervals import CONFIDENCE, Change
from longlist.evaluate.rank import exhibits
from longlist.evaluate.rank.agreement import Agreement
from longlist.evaluate.rank.contenders import Contender
from longlist.evaluate.rank.exhibits import Exhibit
from longlist.evaluate.rank.ranking import COST, Gap, Ranking, Slice
from longlist.support.display import aligned, counted, printable
from longlist.support.markdown import inline

FORMAT_VERSION = 1
OUR_MARKDOWN = r"### Ranking on "
_UPSETS = 12  # Traits, in a terminal.
_WIDTH = 100


def as_text(rankings: Sequence[Ranking], agreements: Sequence[Agreement], currency: str) -> str:
    blocks = [block for ranking in rankings for block in _text_blocks(ranking, currency)]
    for one in agreements:
        blocks += [_lines(*exhibits.likeness(one)), _plain(exhibits.side_by_side(one))]
    return "\n\n".join(filter(None, [*blocks, fill(exhibits.METHOD, _WIDTH)]))


def _text_blocks(ranking: Ranking, currency: str) -> Iterator[str]:
    yield _lines(f"{ranking.name}: {exhibits.about(ranking)}", exhibits.verdict(ranking))
    yield _plain(exhibits.standings(ranking, currency), ends_in_words=False)
    yield _lines(exhibits.value_for_money(ranking), *exhibits.remarks(ranking))
    if len(ranking.contenders) < 2:
        return
    yield _plain(exhibits.differences(ranking))
    yield from (_plain(exhibits.best(kind, ranking.slices[kind])) for kind in ("family", "stressor"))
    if traits := ranking.slices["trait"]:
        upsets = sorted(exhibits.upsets(ranking, traits), key=lambda one: -one.documents)
        yield _lines(
            f"Another system beats {ranking.contenders[0].name} on {len(upsets):,} of "
            f"{counted(len(traits), 'trait')}; --html, --markdown and --json list them all."
        )
        yield _plain(exhibits.best("trait", upsets[:_UPSETS]))


def _lines(*texts: str) -> str:
    return "\n".join(printable(text, 1000) for text in texts if text)


def _plain(exhibit: Exhibit, *, ends_in_words: bool = True) -> str:
    rows = [[printable(cell, 100) for cell in row] for row in (exhibit.headings, *exhibit.rows)]
    return aligned(rows, ends_in_words=ends_in_words) if exhibit.rows else ""


def as_markdown(rankings: Sequence[Ranking], agreements: Sequence[Agreement], currency: str) -> str:
    blocks = [block for ranking in rankings for block in _markdown_blocks(ranking, currency)]
    for one in agreements:
        verdict, *swaps = exhibits.likeness(one)
        heading = f"### On {inline(one.first.name)} and on {inline(one.second.name)}"
        blocks += [heading, _bold(verdict), _bullets(swaps), _piped(exhibits.side_by_side(one))]
    return "\n\n".join(filter(None, [*blocks, exhibits.METHOD])) + "\n"


def _markdown_blocks(ranking: Ranking, currency: str) -> Iterator[str]:
    yield f"### Ranking on {inline(ranking.name)}"
    yield f"{exhibits.about(ranking)}. {_bold(exhibits.verdict(ranking))}"
    yield _piped(exhibits.standings(ranking, currency), ends_in_words=False)
    yield inline(exhibits.value_for_money(ranking))
    yield _bullets(list(exhibits.remarks(ranking)))
    if len(ranking.contenders) < 2:
        return
    yield _piped(exhibits.differences(ranking))
    for kind, slices in ranking.slices.items():
        if slices:
            summary = f"<summary>The best for each {exhibits.KINDS[kind].lower()}</summary>"
            yield f"<details>{summary}\n\n{_piped(exhibits.best(kind, slices))}\n\n</details>"


def _bold(text: str) -> str:
    return f"**{inline(text)}**"


def _bullets(texts: Sequence[str]) -> str:
    return "\n".join(f"- {inline(text)}" for text in texts)


def _piped(exhibit: Exhibit, *, ends_in_words: bool = True) -> str:
    sides = [":--", *["--:"] * (len(exhibit.headings) - 2), ":--" if ends_in_words else "--:"]
    rows = [list(map(inline, exhibit.headings)), sides, *(list(map(inline, row)) for row in exhibit.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows) if exhibit.rows else ""


def as_json(rankings: Sequence[Ranking], agreements: Sequence[Agreement], currency: str) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "confidence": CONFIDENCE,
        "currency": currency or None,
        "runs": [_run(ranking, one) for ranking in rankings for one in ranking.contenders],
        "corpora": [_corpus(ranking) for ranking in rankings],
        "agreement": [_agreement(one) for one in agreements],
    }


def _run(ranking: Ranking, one: Contender) -> dict[str, Any]:
    return {
        "name": one.name,
        "corpus": ranking.name,
        "place": ranking.place(one),
        "extractor": one.run.extractor if one.run else None,
        "condition": one.run.condition if one.run else None,
        "repeats": one.repeats,
        "exact_record_recall": one.recall.value,
        "interval": _ends(one.recall),
        **{name: one.totals[name] for name in ("exact_record_precision", "exact_record_f1", "weighted_f1")},
        "documents": len(one.documents),
        "complete_documents": one.complete_documents,
        "calls": one.calls.made,
        "failed_calls": one.calls.failed,
        "tokens_per_page": one.spending.tokens_per_page,
        **asdict(one.spending),
        "on_cost_frontier": None if one.spending.cost_per_page is None else one in ranking.frontier(COST),
        "within_noise_of": [peer.name for peer in ranking.peers(one)],
    }


def _corpus(ranking: Ranking) -> dict[str, Any]:
    return {
        "name": ranking.name,
        "digest": ranking.corpus.digest(),
        "rules": ranking.contenders[0].scores[0].rules,
        "differences": [_gap(gap) for gap in ranking.gaps.values()],
        **{f"by_{kind}": {one.name: _slice(one) for one in some} for kind, some in ranking.slices.items()},
    }


def _slice(one: Slice) -> dict[str, Any]:
    return {
        "documents": one.documents,
        "best": [system.name for system in one.best],
        "lead": _gap(one.lead) if one.lead else None,
        "exact_record_recall": {system.name: recall for system, recall in one.recalls.items()},
    }


def _gap(gap: Gap) -> dict[str, Any]:
    return {
        "ahead": gap.ahead.name,
        "behind": gap.behind.name,
        "difference": gap.change.value,
        "interval": _ends(gap.change),
        "within_noise": not gap.is_clear,
    }


def _agreement(one: Agreement) -> dict[str, Any]:
    return {
        "corpora": [one.first.name, one.second.name],
        "systems": [[here.name, there.name] for here, there in one.systems.items()],
        "same_order": one.same_order,
        "kendall_tau": one.tau,
        "pairs_alike": one.alike,
        "pairs_tied": one.tied,
        "reversed": [[_gap(swap.first), _gap(swap.second)] for swap in one.swapped],
    }


def _ends(change: Change) -> list[float | None] | None:
    return None if change.low is None else [change.low, change.high]
