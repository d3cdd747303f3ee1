"""The built-in ways to read a page."""
