"""Printing a value so that a reader works it out: as a tick, a ditto mark, a code, or a figure to a scale."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from longlist.corpus.derived import (
    BETWEEN,
    DITTO,
    LEGEND,
    SCALED,
    SCALES,
    STATED_SCALE,
    TICK,
    ditto_signs,
    in_full,
    tick_signs,
)
from longlist.generator.markup.composition import Composition, Way
from longlist.generator.markup.marks import Claim
from longlist.generator.markup.printing import number, number_conventions
from longlist.generator.markup.usage import Derivation
from longlist.generator.markup.views import Value, raw
from longlist.support.errors import Error, unknown
from longlist.values.locales import HOME, load_locale
from longlist.values.numbers import as_number, places_of
from longlist.values.text import as_text, squeezed

_UNBROKEN = 32  # characters: a longer entry of a legend may wrap


class Scale(NamedTuple):
    """A column's power of ten and its figures' decimal places. `mark` is the word that says so, in its `note`."""

    power: int
    places: int
    mark: int
    note: str


def scale_of(composition: Composition, values: Sequence[Any]) -> Scale | None:
    """The scale at which one decimal place shows every value exactly, if they are large enough to call for it."""
    for name in ("millions", composition.pick("thousands", "thousands", "000s")):
        key = "cell.thousands_sign" if name == "000s" else f"cell.{name}"
        figures = [as_number(value).scaleb(-SCALES[key]) for value in values]
        places = max(map(places_of, figures))
        if places <= 1 and max(map(abs, figures)) >= 10:
            design, ledger = composition.design, composition.ledger
            case = str.upper if design.typed or design.heading_capitals else str
            marked = ledger.mark(case(composition.locale[key]), ())
            ledger.usage.notations[SCALED] = ()
            has_opening = name != "000s" and composition.pick("in ", "")
            opening = case(composition.say("cell.in_units") if has_opening else "")
            return Scale(SCALES[key], places, len(ledger.marks) - 1, f"({opening}{marked})")
    return None


def scaled(composition: Composition, value: Any, scale: Scale, write: Callable[[Any], Markup]) -> Markup:
    """`write` prints a figure, and marks it if it is a value."""
    amount = as_number(raw(value))
    figure: Decimal = amount.scaleb(-scale.power)
    if not isinstance(value, Value):
        return write(figure)
    html, ledger = write(Value(value.ledger, value.claims, figure)), value.ledger
    text = in_full(amount, number_conventions(composition))
    ledger.usage.derived[len(ledger.marks) - 1] = Derivation(SCALED, text, (scale.mark,))
    return html


@dataclass(frozen=True)
class Scaler:
    """What `scale()` gives. It prints as its words, and called with a number it prints the figure."""

    composition: Composition = field(repr=False)
    scale: Scale

    @property
    def options(self) -> dict[str, Any]:
        """Those of `number`. Implied decimals take no separators, which would stand in the wrong places."""
        return {"places": self.scale.places} | ({"grouped": False} if self.scale.power < 0 else {})

    def __html__(self) -> Markup:
        return Markup(self.scale.note)

    def __call__(self, value: Any) -> Markup:
        write = partial(number, self.composition, **self.options)
        if isinstance(value, Value):
            self.composition.ways[len(value.ledger.marks)] = Way("number", self)
        return Markup() if value is None else scaled(self.composition, value, self.scale, write)


def scale(composition: Composition, words: str, *, places: int = 0) -> Scaler:
    """`words` are in English, and print in the document's language."""
    keys = {load_locale(HOME)[key]: key for key in SCALES}
    if words not in keys:
        raise unknown("scale", words, keys)
    ledger = composition.ledger
    ledger.usage.notations[STATED_SCALE] = ()
    note = _unbroken(ledger.mark(composition.locale[keys[words]], ()))
    return Scaler(composition, Scale(SCALES[keys[words]], places, len(ledger.marks) - 1, note))


@dataclass(frozen=True)
class Legend:
    """What `legend()` gives. It prints as its `entries`, and called with a value it prints the code."""

    composition: Composition = field(repr=False)
    codes: Mapping[str, tuple[str, int]] = field(repr=False)
    """By its meaning, a code and the mark of its entry."""
    entries: Sequence[Markup]

    def __html__(self) -> Markup:
        return Markup("; ").join(self.entries)

    def __call__(self, value: Any) -> Any:
        meaning = as_text(raw(value))
        if value is None or meaning not in self.codes:
            if isinstance(value, Value) and value.is_target:
                raise Error(f"{value.label} is {value.raw!r}, which the legend has no code for; add one")
            return value
        code, entry = self.codes[meaning]
        if not isinstance(value, Value):
            return escape(code)
        self.composition.ledger.usage.notations[LEGEND] = ()
        self.composition.ways[len(value.ledger.marks)] = Way(None, self)
        return _derived(self.composition, code, value.claims, Derivation(LEGEND, meaning, (entry,)))


def legend(composition: Composition, meanings: Mapping[Any, Any], *, between: str = "=") -> Legend:
    """`meanings` go by code. Of two codes with one meaning, the first is used."""
    if between not in BETWEEN:
        raise unknown("sign between a code and its meaning", between, BETWEEN)
    if not isinstance(meanings, Mapping) or not meanings:
        raise Error('legend() takes each code with its meaning, as in legend({"O": "Open", "C": "Closed"})')
    pairs = [(str(code).strip(), as_text(raw(meaning))) for code, meaning in meanings.items()]
    if len({squeezed(code) for code, _ in pairs} - {""}) < len(pairs):
        raise Error(
            "a legend has an empty code, or two that differ only in case or spacing; make each distinct"
        )
    codes: dict[str, tuple[str, int]] = {}
    entries, sign = [], ": " if between == ":" else f" {between} "
    for code, meaning in pairs:
        codes.setdefault(meaning, (code, len(composition.ledger.marks)))
        entries.append(stated(composition, LEGEND, code + sign + meaning))
    return Legend(composition, codes, entries)


def stated(composition: Composition, subject: str, text: str) -> Markup:
    """Mark the words that tell a reader how to read something."""
    ledger = composition.ledger
    ledger.usage.statements[len(ledger.marks)] = subject
    html = ledger.mark(text, ())
    return _unbroken(html) if len(text) <= _UNBROKEN else html


def _unbroken(mark: Markup) -> Markup:
    tag, end, rest = str(mark).partition(">")
    return Markup(tag + end + rest.replace(" ", "\u00a0"))


def tick(composition: Composition, value: Value) -> Markup:
    design = composition.design
    signs = tick_signs(composition.locale)[
        "boxes" if design.typed and design.booleans == "ticks" else design.booleans
    ]
    composition.ledger.usage.notations[TICK] = signs
    html = _derived(composition, signs[not value.raw], value.claims, Derivation(TICK, as_text(value.raw)))
    return Markup(html.replace("[ ]", "[\u00a0]"))


def ditto(composition: Composition, mark: int, source: int) -> Markup:
    """What stands in the place of a mark that repeats the mark `source`."""
    ledger, sign = composition.ledger, ditto_signs(composition.locale)[composition.design.dittos]
    ledger.usage.notations[DITTO] = (sign,)
    text, claims = ledger.marks[mark]
    return _derived(composition, sign, claims, Derivation(DITTO, text, (source,)))


def _derived(composition: Composition, text: str, claims: tuple[Claim, ...], how: Derivation) -> Markup:
    ledger = composition.ledger
    ledger.usage.derived[len(ledger.marks)] = how
    return ledger.mark(text, claims)
