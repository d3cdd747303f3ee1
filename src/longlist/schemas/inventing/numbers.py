"""Plausible numbers for a field, within its bounds."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from longlist.schemas.inventing.scenes import Scene
from longlist.schemas.inventing.texts import IDENTIFIER, Maker
from longlist.schemas.nodes import Schema, words


@dataclass(frozen=True)
class Quantity:
    """A usual range. `adds` says that a column of it has a total; `signed` that some values are credits."""

    low: float
    high: float
    places: int = 2
    adds: bool = False
    signed: bool = False
    is_money: bool = False


_UNKNOWN = Quantity(1, 1000)
_QUANTITIES = {
    "years?$|yr|fy": Quantity(2008, 2025, 0),
    "month|quarter|day|rank|rating|level|priority|floor|page|version": Quantity(1, 4, 0),
    "zip|postal": Quantity(10_000, 99_999, 0),
    "line( no| num| number)?$|position|index|seq|sequence": Quantity(1, 999, 0),
    f"{IDENTIFIER}|phone": Quantity(100_000, 999_999, 0),
    "age": Quantity(19, 80, 0),
    "lat|latitude": Quantity(26, 48, 4),
    "lon|lng|longitude": Quantity(-122, -71, 4),
    "confidence|probability|ratio|fraction": Quantity(0, 1),
    "percent|percentage|pct|(tax|vat|interest|discount) rate": Quantity(0, 25, 1),
    "score|temperature": Quantity(20, 100, 1),
    "price|rate|unit cost|per|average|avg|mean|min|max": Quantity(2, 400, is_money=True),
    "balance|limit|deductible|cumulative|running|ytd": Quantity(200, 50_000, is_money=True),
    "odometer": Quantity(5000, 400_000, 0),
    "quantity|qty|count|units|pieces|shares|number of": Quantity(1, 60, 0, adds=True),
    "hours|days": Quantity(1, 60, 1, adds=True),
    "miles|distance|km|weight|kg|lbs?|gallons|lit(er|re)s|volume": Quantity(5, 4000, 1, adds=True),
    "salary|wages?|income|revenue": Quantity(30_000, 160_000, adds=True, is_money=True),
    "tax|vat|fees?|discount|freight|shipping|tip|commission": Quantity(1, 250, adds=True, is_money=True),
    "amount|adjustment|net|profit": Quantity(10, 9000, adds=True, signed=True, is_money=True),
    "total|subtotal|cost|charges?|paid|payment|premium|debit|credit|deposit|withdrawal|reserve|incurred|billed"
    "|gross|pay|sales|dollars|usd": Quantity(10, 9000, adds=True, is_money=True),
}


def quantity(name: str, description: str = "") -> Quantity:
    for text in (words(name), words(description)):
        for pattern, found in _QUANTITIES.items():
            if re.search(rf"\b(?:{pattern})\b", text):
                return found
    return _UNKNOWN


def maker(node: Schema, name: str, *, distinct: int = 0) -> Maker:
    """`distinct` is how many different values are needed."""
    usual = quantity(name, node.get("description", ""))
    lows = [Fraction(str(node[key])) for key in ("minimum", "exclusiveMinimum") if key in node]
    highs = [Fraction(str(node[key])) for key in ("maximum", "exclusiveMaximum") if key in node]
    floor, ceiling = max(lows, default=None), min(highs, default=None)
    low, high = _within(Fraction(usual.low), Fraction(usual.high + 20 * distinct), floor, ceiling)

    if "multipleOf" in node:
        step = Fraction(str(node["multipleOf"]))
        step *= step.denominator if "integer" in node["type"] else 1
    elif "integer" in node["type"]:
        step = Fraction(1)
    else:
        step = Fraction(1, 10**usual.places)
        while 0 < high - low < 10 * step or (high == low and low % step):
            step /= 10
    first, last = math.ceil(low / step), math.floor(high / step)
    if last - first < 3:  # The step is coarse: go as far as the bounds allow.
        first = first - 1 if floor is None else max(first - 9, math.ceil(floor / step))
        last = last + 9 if ceiling is None else min(last + 9, math.floor(ceiling / step))

    def make(scene: Scene) -> int | float:
        # Small amounts are commoner than large ones.
        share = scene.source.random() ** (2.5 if usual.adds or usual.is_money else 1)
        value = (first + int(Fraction(share) * (last - first + 1))) * step
        if usual.signed and scene.source.random() < 0.08:
            value = -value
        return int(value) if step.denominator == 1 else float(value)

    return make


def _within(
    low: Fraction, high: Fraction, floor: Fraction | None, ceiling: Fraction | None
) -> tuple[Fraction, Fraction]:
    """The usual range, cut or moved to fit the bounds. Bounds that are close together say more than a name."""
    span = high - low
    if floor is not None and ceiling is not None and ceiling - floor <= 10 * span:
        return floor, ceiling
    if floor is not None and floor > low:
        low, high = floor, max(high, floor + span / 2)
    if ceiling is not None and ceiling < high:
        low, high = min(low, ceiling - span / 2) if ceiling <= low else low, ceiling
    return low if floor is None else max(low, floor), high
