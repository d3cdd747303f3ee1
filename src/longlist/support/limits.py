"""How large a user's schema and data may be. docs/schemas.md states each limit."""

from pathlib import Path

from longlist.support.errors import Error

SCHEMA_BYTES = 4 * 2**20
SCHEMA_PARTS = 5_000
"""With a copy of its target in place of each `$ref`."""
SCHEMA_ALTERNATIVES = 20_000
"""Parts, choices and stretches of description, once unions are multiplied out."""
CHOICES = 2_000
"""Of one `enum`."""
FIELDS = 1_000
VALUES = 5_000
"""That a schema demands of one record and all that stands around it."""
CHARACTERS = 100_000
"""Likewise."""
TEXT_LENGTH = 10_000
"""The characters that `minLength` or a pattern demands of one value."""
PATTERN_SECONDS = 1
"""Of processor time, to match one value."""

DATA_BYTES = 64 * 2**20
ROWS = 500_000
"""Of any table. A prediction may have many more than its document has records."""
CELLS = 5_000_000
UNPACKED_BYTES = 256 * 2**20
PACKING_RATIO = 200
"""Of a workbook that unpacks to more than SMALL_WORKBOOK_BYTES. Real ones stay far below it."""
SMALL_WORKBOOK_BYTES = 4 * 2**20


class TooLarge(Error):
    """The input passes a limit."""


def read_bytes(file: Path, most: int, fix: str) -> bytes:
    with file.open("rb") as stream:
        content = stream.read(most + 1)
    if len(content) > most:
        raise TooLarge(f"it is larger than {most >> 20} MiB; {fix}")
    return content
