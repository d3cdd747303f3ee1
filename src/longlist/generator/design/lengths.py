"""The lengths that every design shares, in points."""

PIXEL = 0.75
"""One CSS pixel. No renderer rounds a multiple of it, so heights that are made of them add up exactly."""
RULE = PIXEL
GUTTER = 18  # between blocks that stand side by side
PARTING = 4.5  # between records of two lines that no rule parts
GAP = 9  # beneath a table, a card or a run of prose


def in_pixels(points: float) -> float:
    return round(points / PIXEL) * PIXEL
