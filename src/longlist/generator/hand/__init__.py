"""Handwriting and pen strokes, as seeded outlines. Nothing here knows a page or a record."""
