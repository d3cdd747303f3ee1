"""What a run took in time, tokens and money. What is not known is None, and never zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from statistics import median
from typing import NamedTuple

from longlist.corpus.reader import Corpus
from longlist.evaluate.rank.prices import Price, Prices
from longlist.evaluate.run.store import Call, Run
from longlist.support.display import counted, show
from longlist.support.usage import Usage, total

_SLOW = 0.9  # The share of calls that `p90_seconds` covers.


@dataclass(frozen=True)
class Spending:
    """Times are of the calls that returned. Tokens and cost count every attempt. `remarks` explain the gaps."""

    median_seconds: float | None = None
    p90_seconds: float | None = None
    seconds_per_page: float | None = None
    input_tokens_per_page: float | None = None
    output_tokens_per_page: float | None = None
    cost_per_page: float | None = None
    models: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()

    @property
    def tokens_per_page(self) -> float | None:
        if self.input_tokens_per_page is None or self.output_tokens_per_page is None:
            return None
        return self.input_tokens_per_page + self.output_tokens_per_page


class _Made(NamedTuple):
    call: Call
    pages: int
    usages: list[Usage]


class _Unknown(Exception):
    """Why a cost is not known."""


def of_saved(price: Price | None) -> Spending:
    """For predictions that were made elsewhere, of which only a price by the page can be known."""
    if price and not price.needs_usage:
        return Spending(cost_per_page=price.page)
    return Spending(remarks=("time and cost unknown, as the predictions were made elsewhere",))


def of_run(run: Run, corpus: Corpus, prices: Prices, own: Price | None) -> Spending:
    """`own` is the price under the run's name, which goes before that of a model and before a reported cost."""
    made = [
        _Made(call, one.entry.pdf_page_count, slot.usage())
        for one in corpus.instances
        for slot in (run.slot(one.id, repeat) for repeat in range(1, run.repeats + 1))
        if (call := slot.call()).status != "no_input"
    ]
    returned = [one for one in made if one.call.has_returned]
    seconds = sorted(one.call.seconds for one in returned)
    # A call that failed and reported nothing may or may not have been paid for.
    metered = [one for one in made if one.usages or one.call.has_returned]
    usages = [usage for one in metered for usage in one.usages]
    has_tokens = all(any(u.input_tokens or u.output_tokens for u in one.usages) for one in metered)
    remarks, cost = [], None
    try:
        cost = _per_page(sum(_cost(one, prices, own) for one in metered), metered)
    except _Unknown as why:
        silent = sum(not one.usages for one in metered)
        partly = f"{silent:,} of {counted(len(metered), 'call')} reported no usage"
        remarks.append(f"cost unknown, as {partly if 0 < silent < len(metered) else why}")
    if usages and len(metered) < len(made):
        left_out = counted(len(made) - len(metered), "failed call")
        remarks.append(f"tokens and cost leave out {left_out} that reported no usage")
    return Spending(
        median_seconds=median(seconds) if seconds else None,
        p90_seconds=seconds[ceil(_SLOW * len(seconds)) - 1] if seconds else None,
        seconds_per_page=_per_page(sum(seconds), returned),
        input_tokens_per_page=_per_page(total(usages).input_tokens, metered) if has_tokens else None,
        output_tokens_per_page=_per_page(total(usages).output_tokens, metered) if has_tokens else None,
        cost_per_page=cost,
        models=tuple(sorted({usage.model for usage in usages} - {""})),
        remarks=tuple(remarks),
    )


def _per_page(amount: float, calls: Sequence[_Made]) -> float | None:
    return amount / sum(one.pages for one in calls) if calls and all(one.pages for one in calls) else None


def _cost(made: _Made, prices: Prices, own: Price | None) -> float:
    if own and not own.needs_usage:
        return (own.page or 0) * made.pages
    if not made.usages:
        raise _Unknown("it reported no usage, and has no price by the page")
    listed = [own or prices.named.get(usage.model) for usage in made.usages]
    cost = sum(price.page or 0 for price in set(listed) if price) * made.pages
    for usage, price in zip(made.usages, listed, strict=True):
        priced = price.of(usage) if price else None
        if priced is None and usage.cost is None:
            model = f"the model {show(usage.model)}" if usage.model else "it"
            raise _Unknown(f"{model} reported no tokens" if price else f"{model} has no price")
        cost += (usage.cost or 0) if priced is None else priced
    return cost
