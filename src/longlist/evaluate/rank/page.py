"""Rankings as one HTML page, which needs no script and no other file."""

from collections.abc import Sequence
from importlib.resources import files

from longlist.evaluate.compare.intervals import points
from longlist.evaluate.rank import exhibits
from longlist.evaluate.rank.agreement import Agreement
from longlist.evaluate.rank.ranking import COST, TIME, Amount, Ranking
from longlist.support import charts
from longlist.support.webpages import page_templates

OUR_PAGE = r"\s*<!doctype html>.{0,4000}? · longlist rank</title>"


def render(rankings: Sequence[Ranking], agreements: Sequence[Agreement], currency: str) -> str:
    environment = page_templates(__package__)
    environment.filters.update(points=points)
    cost = f"{currency or 'cost'} a page"
    return environment.get_template("rank.html").render(
        rankings=rankings,
        agreements=agreements,
        currency=currency,
        exhibits=exhibits,
        by_cost=lambda ranking: _chart(ranking, COST, cost),
        by_time=lambda ranking: _chart(ranking, TIME, "seconds a page"),
        shared_style=files("longlist.evaluate.report").joinpath("report.css").read_text("utf-8"),
    )


def _chart(ranking: Ranking, amount: Amount, axis: str) -> str:
    frontier = ranking.frontier(amount)
    spots = [
        charts.Spot(one.name, x, one.recall.value, one.recall.at_worst, one.recall.at_best, one in frontier)
        for one in ranking.contenders
        if (x := amount(one)) is not None
    ]
    return charts.scatter(f"Recall against {axis}", spots, axis=f"{axis}, on a log scale") if spots else ""
