"""The pieces of not quite JSON that models and scripts write: Python's values, comments and dots."""

import ast
import json
import re
import warnings
from datetime import date, datetime

PYTHON = (
    r"'(?:[^'\\\n]++|\\.)*+'|(?:True|False|None|nan)\b"
    r"|Decimal\('[^'\n]{1,99}'\)|datetime\.date(?:time)?\([\d, ]{1,50}\)"
)
# Dots take the words and the comma after them along. They end at a bracket or a quote, where JSON resumes.
REMARK = r"""(?://|\#)[^\n]*+|/\*.{0,2000}?\*/|(?:\.{3,}+|…)[^\n\[\]{}"']*+|\{\s*+(?:\.{3}|…)\s*+\}\s*+,?"""

_WORDS = {"True": "true", "False": "false", "None": "null", "nan": "NaN"}
_OMISSION = re.compile(
    r"\.\.\.|…|\b(?:so on|so forth|etc|more|remaining|rest of|omitted|truncated|continues?|brevity)\b",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"[\s(\[]*+(?:\.{3}|…|⋮|and so on\b|etc\b|(?:and )?\d++ more\b)", re.IGNORECASE)


def as_json(token: str) -> str:
    """A Python string, constant, decimal or date as JSON. One that Python would refuse is left as it is."""
    if token in _WORDS:
        return _WORDS[token]
    try:
        return json.dumps(_text(token))
    except (ValueError, TypeError, SyntaxError, OverflowError):
        return token


def _text(token: str) -> str:
    name, _, arguments = token.removesuffix(")").partition("(")
    if name == "Decimal":
        return arguments.strip("'")
    if name.startswith("datetime."):
        kind = date if name == "datetime.date" else datetime
        return kind(*ast.literal_eval(arguments)).isoformat()
    if "\\" not in token:
        return token[1:-1]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An unknown escape stands for itself.
        return str(ast.literal_eval(token))


def elides(remark: str) -> bool:
    """Whether a comment says that items were left out."""
    return bool(_OMISSION.search(remark))


def is_placeholder(item: object) -> bool:
    """Whether a line, an item or a row stands for further records, as `"..."` and `{"sku": "..."}` do."""
    if isinstance(item, dict):
        return is_placeholder(next(iter(item.values()), None)) and all(map(is_placeholder, item.values()))
    return isinstance(item, str) and bool(_PLACEHOLDER.match(item))
