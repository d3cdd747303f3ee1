"""Families made from a user's JSON Schema, with no code.

`loading` reads a schema file, which `dialects` and `flattening` reduce to the form that `nodes` describes. `inventing`
makes an answer or `data` reads one. `outline` turns its lists into tables, whose columns `arranging` chooses, `header`
places its other fields, and `family` puts these together.
"""

from longlist.schemas.family import family_from_schema

__all__ = ["family_from_schema"]
