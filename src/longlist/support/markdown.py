"""Others' text inside our Markdown, where it must stay text."""

import json
import re

# An underscore within a word, and a `#` or `&` that begins nothing, are text already.
_MARKUP = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|#(?=#| |$)")
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def inline(text: str) -> str:
    """The text on one line, to follow words of ours or fill a table's cell."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(_UNSEEN.sub(" ", text).split()))


def code(text: str, *, in_table: bool = False) -> str:
    """A code span of exactly this text, but for line ends and control characters, which are written as in JSON."""
    text = _UNSEEN.sub(lambda found: json.dumps(found[0])[1:-1], text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " if not text or {text[0], text[-1]} & {"`", " "} else ""
    span = f"{fence}{pad}{text}{pad}{fence}"
    return span.replace("|", "\\|") if in_table else span
