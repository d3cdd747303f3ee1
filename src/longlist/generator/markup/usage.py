"""How a template printed its values, beyond their text: what a reader must be told or shown to read them."""

from dataclasses import dataclass, field

from longlist.values.conventions import US, Conventions


@dataclass
class Usage:
    """`numbers` and `dates` are the document's own ways, and `declared` the date patterns of its columns.
    `printed` is the date of printing, as the running texts have it.

    The rest go by the number of a mark: the pattern of a date, the heading that `column()` gave a value, and
    whether a number was left without its sign.
    """

    numbers: Conventions = US
    dates: str = "MM/DD/YYYY"
    printed: str = ""
    declared: list[str] = field(default_factory=list)
    patterns: dict[int, str] = field(default_factory=dict)
    headings: dict[int, str] = field(default_factory=dict)
    unsigned: list[int] = field(default_factory=list)
