"""The locales that documents are printed in, and the words of each.

A locale is one TOML file in this folder, named as Babel and Faker name it. Its numbers, dates and currency are Babel's.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from longlist.support.errors import Error, unknown
from longlist.values.conventions import US, Conventions
from longlist.values.toml import read_toml

HOME = US.locale
FOLDER = Path(__file__).parent

_CURRENCIES_OF = date(2025, 1, 1)  # fixed, since no result may depend on the clock


@dataclass(frozen=True, eq=False)
class Locale:
    """`entries` are those of its file, by dotted key, with tuples for lists."""

    name: str
    entries: Mapping[str, Any] = field(repr=False)

    def __getitem__(self, key: str) -> Any:
        if key in self.entries:
            return self.entries[key]
        if key in load_locale(HOME).entries:
            raise Error(f'{FOLDER / self.name}.toml has no "{key}"; add it, as {HOME}.toml has it')
        raise unknown("entry of the catalogue", key, self.entries)

    def __reduce__(self) -> tuple[Any, ...]:
        return load_locale, (self.name,)

    def table(self, name: str) -> dict[str, Any]:
        """The entries under a heading; none if the file does not have it."""
        return dict(_table(self, name))

    @property
    def is_home(self) -> bool:
        return self.name == HOME

    @property
    def language(self) -> str:
        return self.name.partition("_")[0]

    @property
    def country(self) -> str:
        return self.name.rpartition("_")[2]

    @cached_property
    def conventions(self) -> Conventions:
        return US if self.is_home else Conventions.of(self.name)

    @cached_property
    def currency(self) -> str:
        """Its code, such as EUR."""
        from babel.numbers import get_territory_currencies

        return str(get_territory_currencies(self.country, _CURRENCIES_OF)[0])

    @cached_property
    def symbol(self) -> str:
        from babel.numbers import get_currency_symbol

        return "$" if self.is_home else get_currency_symbol(self.currency, self.name)

    @cached_property
    def _money(self) -> str:
        from babel import Locale as Cldr

        return str(Cldr.parse(self.name).currency_formats["standard"].pattern).partition(";")[0]

    def around_amount(self, symbol: str) -> tuple[str, str]:
        """What stands before and after an amount that has this currency sign."""
        if self.is_home or not symbol.strip():
            return symbol, ""
        gap = " " if any(map(str.isspace, self._money)) else ""
        if self._money.startswith("¤"):
            return symbol.rstrip() + gap if gap else symbol, ""
        return "", gap + symbol.strip()

    def pattern_written(self, pattern: str) -> str:
        """A pattern of dates in this language's letters: DD.MM.YY is TT.MM.JJ in German."""
        return pattern.translate(str.maketrans("DMY", self["report.letters"]))

    def pattern_read(self, text: str) -> str:
        return text.translate(str.maketrans(self["report.letters"], "DMY"))

    def truth(self, value: bool) -> str:
        return str(self["cell.yes" if value else "cell.no"])


def locale_names() -> tuple[str, ...]:
    return tuple(sorted((path.stem for path in FOLDER.glob("*.toml")), key=lambda name: (name != HOME, name)))


def locale_named(wanted: object) -> str:
    """The locale that is meant by `de_DE`, `de-de` or `de_DE.UTF-8`."""
    names = {name.lower(): name for name in locale_names()}
    spelling = str(wanted).strip().partition(".")[0].replace("-", "_").lower()
    if spelling not in names:
        raise Error(f'unknown locale "{wanted}"; choose from {", ".join(names.values())}')
    return names[spelling]


@cache
def load_locale(name: str) -> Locale:
    file = FOLDER / f"{locale_named(name)}.toml"
    entries = dict(_flattened(read_toml(file, str(file), "name a locale")))
    if base := entries.pop("based_on", None):
        entries = {**load_locale(base).entries, **entries}
    return Locale(file.stem, entries)


@cache
def words_of(conventions: Conventions) -> Locale:
    """The words by which to read a document: English ones if it was made with a locale that is not installed here."""
    return load_locale(conventions.locale if conventions.locale in locale_names() else HOME)


@cache
def _table(locale: Locale, name: str) -> dict[str, Any]:
    start = f"{name}."
    return {key.removeprefix(start): one for key, one in locale.entries.items() if key.startswith(start)}


def _flattened(table: Mapping[str, Any], start: str = "") -> Iterator[tuple[str, Any]]:
    for key, entry in table.items():
        if isinstance(entry, dict):
            yield from _flattened(entry, f"{start}{key}.")
        else:
            yield start + key, _frozen(entry)


def _frozen(entry: Any) -> Any:
    return tuple(map(_frozen, entry)) if isinstance(entry, list) else entry
