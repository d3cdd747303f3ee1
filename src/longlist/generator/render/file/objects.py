"""Making pypdf's objects from plain values."""

from typing import Any

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    IndirectObject,
    NameObject,
    NumberObject,
    PdfObject,
)


def dictionary(**entries: Any) -> DictionaryObject:
    """Text stands for a name."""
    return DictionaryObject({NameObject(f"/{key}"): _object(value) for key, value in entries.items()})


def stream(writer: PdfWriter, data: bytes, **entries: Any) -> IndirectObject:
    made = DecodedStreamObject()
    made.set_data(data)
    made.update(dictionary(**entries))
    return writer._add_object(made.flate_encode())


def _object(value: Any) -> PdfObject:
    if isinstance(value, PdfObject):
        return value
    if isinstance(value, str):
        return NameObject(f"/{value}")
    if isinstance(value, list):
        return ArrayObject(map(_object, value))
    return NumberObject(value) if isinstance(value, int) else FloatObject(value)
