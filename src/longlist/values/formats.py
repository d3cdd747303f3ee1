"""The former names of `numbers` and `dates`."""

from decimal import Decimal
from typing import Any

from longlist.values import numbers
from longlist.values.conventions import BY_DECIMAL
from longlist.values.dates import as_date, reads_as_date, write_date
from longlist.values.numbers import as_number, places_of

__all__ = ["as_date", "as_number", "places_of", "reads_as_date", "write_date"]


def write_number(number: Decimal, places: int, *, decimal: str, **options: Any) -> str:
    return numbers.write_number(number, places, BY_DECIMAL[decimal], **options)


def read_number(text: str, decimal: str) -> Decimal | None:
    return numbers.read_number(text, BY_DECIMAL[decimal], any_symbol=True)
