"""The pen marks that can be asked for."""

CORRECTIONS = (
    "struck_rows",
    "added_rows",
    "braces",
    "boxes",
    "margin_corrections",
    "stet",
    "rewritten_values",
)
"""A reader must follow these to get the answer."""
HARMLESS = ("punch_holes", "stamps", "initials", "circles", "ticks", "highlighter")
MARKS = (*CORRECTIONS, *HARMLESS)
