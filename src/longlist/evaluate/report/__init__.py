"""Scores for people: as text, and as one self-contained HTML page."""
