"""The transcript file: each page opens with `# Page N` and a blank line."""

import re
from collections.abc import Mapping

_HEADING = re.compile(r"^# Page (\d{1,9})[ \t]*$", re.MULTILINE)
# A page may itself hold such a line. A backslash, as in Markdown, keeps readers from starting a page there.
_LOOKALIKE = re.compile(r"^(?=\\*# Page \d)", re.MULTILINE)
_ESCAPE = re.compile(r"^\\(?=\\*# Page \d)", re.MULTILINE)


def tidy(text: str) -> str:
    """A page's text with one kind of line end, and no blank lines or spaces trailing."""
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")


def join(pages: Mapping[int, str]) -> str:
    """The transcript of these pages, given by number."""
    escaped = {number: _LOOKALIKE.sub(r"\\", tidy(text)) for number, text in pages.items()}
    return "\n".join(f"# Page {number}\n\n{text}\n" for number, text in escaped.items())


def split(transcript: str) -> dict[int, str]:
    """Each page's text, by number: the inverse of `join`."""
    _, *parts = _HEADING.split(tidy(transcript.removeprefix("\ufeff")))
    pages: dict[int, str] = {}
    for number, text in zip(map(int, parts[::2]), parts[1::2], strict=True):
        pages[number] = tidy(pages.get(number, "") + _ESCAPE.sub("", text))
    return pages
