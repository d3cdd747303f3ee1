"""Column headings: how they are worded."""

from html import escape, unescape

from longlist.generator.design.definition import Design


def worded(html: str, design: Design) -> str:
    return escape(unescape(html).upper()) if design.heading_capitals and "<" not in html else html
