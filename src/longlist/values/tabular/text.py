"""Bytes to text, whichever editor or shell wrote them."""

import codecs
import re

from longlist.support.errors import Error

# UTF-32 comes first, as its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252 text, without its byte-order mark and with `\\n` line ends."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked(data[:512])
    if encoding:
        # Only output that was cut off in mid-character needs replacing.
        text = data.decode(encoding, "replace")
    else:
        text = _STRAY_BYTE.sub(_windows, data.decode("utf-8", "surrogateescape"))
    text = tidy(text)
    if len(_CONTROL.findall(text, 0, 4096)) * 8 > min(len(text), 1024) or text.startswith("%PDF-"):
        raise Error("it is binary data, not text; save it as JSON, CSV or xlsx")
    return text


def tidy(text: str) -> str:
    """Text without byte-order marks at the start of a line, NUL padding, DOS's end marker, or `\\r`."""
    text = text.replace("\0", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a")


def _unmarked(start: bytes) -> str | None:
    """Mostly Latin text in UTF-16 has a zero in every other byte."""
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) * 4 > len(start) and min(even, odd) * 8 < len(start):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _windows(match: re.Match[str]) -> str:
    return bytes([ord(match[0]) - 0xDC00]).decode("cp1252", "replace")
