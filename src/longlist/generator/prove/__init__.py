"""Proving from the finished PDF that every answer is on the page."""
