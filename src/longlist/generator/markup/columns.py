"""A column of a table, or a labelled value on a card."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any

from longlist.generator.markup import deriving, issuing, printing
from longlist.generator.markup.composition import Composition
from longlist.generator.markup.sums import Sum
from longlist.generator.markup.views import Value, View, also, lookup, raw
from longlist.support.errors import Error, unknown
from longlist.values.numbers import places_of

FORMATS: dict[str, Callable[..., Any]] = {
    "number": printing.number,
    "money": printing.money,
    "date": printing.date,
}


@dataclass(frozen=True)
class Column:
    """`pick` seeds itself with the repr of its options, which may be columns: a new field here changes pages."""

    source: str | Callable[[Any], Any]
    heading: str
    format: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    total: bool = False
    align: str | None = None
    over: str = ""
    below: bool = False
    also: str = ""
    scale: deriving.Scale | None = field(default=None, repr=False)
    sign: str = field(default="", repr=False)
    """A currency sign that is set apart from the figure."""
    legend: deriving.Legend | None = field(default=None, repr=False)
    line: int = field(default=0, repr=False)
    """Neighbours with the same share a line beneath their row."""

    @property
    def name(self) -> str:
        """The field that the column shows; empty if a macro fills it."""
        return self.source if isinstance(self.source, str) else ""

    @property
    def full_heading(self) -> str:
        return f"{self.over} {self.heading}" if self.over else self.heading

    @property
    def label(self) -> str:
        """What names the column away from its table."""
        return self.heading

    @property
    def inline_label(self) -> str:
        """What stands before its value on a line beneath a row."""
        return self.heading

    def cell(self, composition: Composition, row: Any) -> str:
        ledger, first = composition.ledger, len(composition.ledger.marks)
        value = lookup(row, self.source) if isinstance(self.source, str) else self.source(row)
        # A line of totals holds only the fields that were added up.
        if self.also and value is not None and isinstance(row, View) and self.also in row.fields():
            value = also(lookup(row, self.also), value)
        html = printing.shown(self._written(composition, value))
        for mark in range(first, len(ledger.marks)):
            ledger.usage.headings.setdefault(mark, self.full_heading)
        return self.sign + html if html else html

    def _written(self, composition: Composition, value: Any) -> Any:
        if self.legend:
            return self.legend(value)
        if not self.format:
            is_boolean = isinstance(value, Value) and isinstance(value.raw, bool)
            if isinstance(value, bool | float):
                return composition.ledger.written(value)
            return (
                deriving.tick(composition, value)
                if is_boolean and composition.design.booleans != "words"
                else value
            )
        write = partial(FORMATS[self.format], composition, **self.options)
        if self.scale and value is not None:
            return deriving.scaled(composition, value, self.scale, write)
        return write(value)

    def settled(self, rows: Sequence[Any]) -> "Column":
        """The column with what its values imply: numbers go right and share their decimal places."""
        if self.legend:
            return replace(self, align=self.align or "left")
        values = [value for row in rows if self.name and (value := raw(lookup(row, self.name))) is not None]
        numeric = bool(values) and all(type(value) in (int, float, Decimal, Sum) for value in values)
        format = self.format
        if numeric and not format and (self.total or any(type(value) is not int for value in values)):
            format = "number"
        options = self.options
        if numeric and format == "number" and "places" not in options:
            options = {**options, "places": max(map(places_of, values))}
        align = self.align or ("right" if numeric or format in ("number", "money") else "left")
        return replace(self, format=format, options=options, align=align)


def column(
    composition: Composition,
    source: str | Callable[[Any], Any],
    heading: str | Sequence[str] | None = None,
    format: str | deriving.Legend | deriving.Scaler | None = None,
    *,
    total: bool = False,
    align: str | None = None,
    over: str = "",
    below: bool = False,
    also: str = "",
    **options: Any,
) -> Column:
    scale = legend = None
    if isinstance(format, deriving.Scaler):
        scale, options, format = format.scale, format.options | options, "number"
    elif isinstance(format, deriving.Legend):
        format, legend = None, format
    if format is not None and format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if align not in (None, "left", "center", "right"):
        raise unknown("alignment", align, ("left", "center", "right"))
    if options and not format:
        raise Error(f'column() got "{next(iter(options))}" without a format; add "number", "money" or "date"')
    if total and not isinstance(source, str):
        raise Error("only a column that shows a field can have a total")
    if also and not isinstance(source, str):
        raise Error("`also` goes with a column that shows a field; name the field in place of the macro")
    if heading is None:
        heading = source.replace("_", " ").replace(".", " ").capitalize() if isinstance(source, str) else ""
    if format == "date" and options.get("pattern"):
        composition.ledger.usage.declared.append(options["pattern"])
    label = heading if isinstance(heading, str) else composition.pick(*heading)
    if composition.share and not composition.share.is_first and type(heading) is str:
        label = issuing.reworded(composition, heading)
    return Column(
        source,
        printing.shown(label),
        format,
        options,
        total,
        align,
        printing.shown(over),
        bool(below),
        also,
        scale,
        legend=legend,
    )


def as_columns(composition: Composition, given: Any, rows: Sequence[Any]) -> list[Column]:
    """Columns from one or a list of them, where a field's name stands for a plain column of it."""
    listed = [] if given is None else [given] if isinstance(given, str | Column) else list(given)
    return [(one if isinstance(one, Column) else column(composition, one)).settled(rows) for one in listed]
