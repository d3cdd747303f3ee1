"""Families made from a user's JSON Schema, with no code.

`loading` finds the list in a schema file, `flattening` reduces it to the form that `nodes` describes, `inventing`
makes records up or `data` reads them, `arranging` chooses their columns, and `family` puts these together.
"""

from longlist.schemas.family import family_from_schema

__all__ = ["family_from_schema"]
