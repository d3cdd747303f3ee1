"""Rebuilding a `<table>` that a template writes itself as a `Table`, on which every switch acts."""
