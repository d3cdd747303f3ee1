"""Values as text: what we hand to a page, and what may be compared with what comes back."""

import re
import unicodedata
from decimal import Decimal
from typing import Any


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return format(Decimal(str(value)), "f") if isinstance(value, float) else str(value)


def printable(text: str) -> str:
    """Text that looks the same and that a PDF gives back: composed accents, plain spaces and no ligatures."""
    if text.isascii():
        return text
    composed = unicodedata.normalize("NFC", text)
    return re.sub(r"[\s\ufb00-\ufb06]", lambda match: unicodedata.normalize("NFKC", match[0]), composed)


def squeezed(text: str) -> str:
    """Text without what printing may change: spacing, letter case and the composition of accents."""
    if not text.isascii():
        text = "".join(
            c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf"
        ).upper()
    return "".join(text.casefold().split())
